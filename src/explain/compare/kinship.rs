//! How closely two benchmarks of one class are related by their names.
//!
//! A shared word counts the more, the fewer names have it. So `wide_sum` is closer to `plain_sum` than to `wide_max`,
//! where there is also a `wide_count`.

use crate::model::Benchmark;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a word would be worth that only one name has.
const UNIQUE: usize = 1 << 20;

#[derive(Default)]
pub struct Kinship<'a> {
    words: FxHashMap<&'a Option<String>, FxHashSet<String>>,
    names_with: FxHashMap<String, usize>,
}

impl<'a> Kinship<'a> {
    pub fn add(&mut self, benchmark: &'a Benchmark) {
        self.words.entry(&benchmark.name).or_insert_with(|| {
            let words = words_of(benchmark);
            for word in &words {
                *self.names_with.entry(word.clone()).or_default() += 1;
            }
            words
        });
    }

    /// Larger is closer. Both must have been added.
    pub fn between(&self, one: &Benchmark, other: &Benchmark) -> usize {
        let shared = self.words[&one.name].intersection(&self.words[&other.name]);
        shared.map(|word| UNIQUE / self.names_with[word]).sum()
    }
}

/// The method `sum_ofSquares2` has sum, of, squares and 2.
fn words_of(benchmark: &Benchmark) -> FxHashSet<String> {
    let method = benchmark.name.as_deref().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
    let letters: Vec<char> = method.chars().collect();
    let words = letters.chunk_by(|last, next| {
        (last.is_alphabetic() && next.is_lowercase())
            || (last.is_uppercase() && next.is_uppercase())
            || (last.is_numeric() && next.is_numeric())
    });
    words.filter(|word| word[0].is_alphanumeric()).map(|word| String::from_iter(word).to_lowercase()).collect()
}
