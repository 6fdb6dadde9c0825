//! Which code is the user's: that whose source was given, and that under the benchmark's top-level packages.

use super::java::JavaFile;
use crate::model::{is_harness, lambda_class};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Packages whose code the user cannot change.
#[rustfmt::skip]
const PLATFORM: [&str; 11] = [
    "java.", "javax.", "jdk.", "sun.", "com.sun.", "scala.", "kotlin.", "org.openjdk.jmh.infra.", "org.openjdk.jmh.runner.",
    "org.openjdk.jmh.util.", "org.openjdk.jmh.results.",
];

/// Source files, by the classes that they declare.
#[derive(Default)]
pub struct JavaFiles(FxHashMap<String, Arc<JavaFile>>);

impl JavaFiles {
    /// Takes names and texts. A later file wins.
    pub fn new<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let files = files.map(|(name, text)| Arc::new(JavaFile::new(name, text)));
        Self(
            files
                .flat_map(|file| file.declarations.classes().into_iter().map(move |class| (class, file.clone())))
                .collect(),
        )
    }
}

#[derive(Clone, Default)]
pub struct OwnCode {
    /// Beginnings of names.
    prefixes: Vec<String>,
    /// The user has named them, and nothing else counts.
    is_chosen: bool,
    files: Arc<JavaFiles>,
}

impl OwnCode {
    pub fn new(benchmark: Option<&str>, chosen: &[String], files: Arc<JavaFiles>) -> Self {
        let prefixes =
            if chosen.is_empty() { Vec::from_iter(benchmark.and_then(top_packages)) } else { chosen.to_vec() };
        Self { prefixes, is_chosen: !chosen.is_empty(), files }
    }

    /// Without a benchmark's package to go by, all that is not the platform's counts.
    pub fn holds(&self, method: &str) -> bool {
        let has_prefix = || self.prefixes.iter().any(|prefix| method.starts_with(prefix));
        if is_harness(method) || lambda_class(method).is_some() || method.contains("_jmh") || !method.contains("::") {
            false
        } else if self.is_chosen {
            has_prefix()
        } else {
            !PLATFORM.iter().any(|package| method.starts_with(package))
                && (self.prefixes.is_empty() || has_prefix() || self.file_of(method).is_some())
        }
    }

    pub fn file_of(&self, method: &str) -> Option<&JavaFile> {
        self.files.0.get(method.split(['$', ':']).next()?).map(Arc::as_ref)
    }
}

/// `shop.` for `shop.cart.Price.total`. A reversed domain has more: `com.acme.`, `io.github.name.`.
fn top_packages(benchmark: &str) -> Option<String> {
    let packages: Vec<&str> = benchmark.rsplitn(3, '.').nth(2)?.split('.').collect();
    let depth = match packages[..] {
        [_, "github" | "gitlab" | "co", ..] => 3,
        [first, ..] if first.len() == 2 || ["com", "org", "net", "dev", "edu"].contains(&first) => 2,
        _ => 1,
    };
    Some(packages[..depth.min(packages.len())].join(".") + ".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_benchmarks_packages_and_the_given_source() {
        let files = Arc::new(JavaFiles::new([("Tax.java", "package gov.rates; class Tax {}")].into_iter()));
        let own = OwnCode::new(Some("com.acme.bench.Cart.total"), &[], files.clone());
        assert!(own.holds("com.acme.cart.Cart::total") && own.holds("gov.rates.Tax$Band::of"));
        for other in ["com.google.gson.Gson::toJson", "com.acme.Cart$$Lambda::get", "java.util.List::of"] {
            assert!(!own.holds(other), "{other}");
        }
        let chosen = OwnCode::new(Some("com.acme.bench.Cart.total"), &["java.util.".to_owned()], files);
        assert!(chosen.holds("java.util.List::of") && !chosen.holds("com.acme.cart.Cart::total"));
    }
}
