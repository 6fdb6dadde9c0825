//! Learns the names of users, and replaces them wherever they stand.

use super::{Removals, paths, prompts};
use rustc_hash::FxHashMap;

/// A shorter name would match registers and units.
const SHORTEST_NAME: usize = 3;

/// Accounts that are nobody in particular, and words without which a log would read differently.
const KEPT: &str = "root user users admin administrator guest public shared default ubuntu debian centos ec2-user runner \
    runneradmin jenkins vagrant docker conda build test dev app java jdk openjdk jmh perf bench benchmark demo bin lib \
    min avg max result iteration fork score error mode warmup column region version level line method compile \
    runtime kernel interpreter stub entry code call type event events sample count time main thread task";

/// What precedes a user's name outside of paths: a system property, the version of a self-built JDK, HotSpot's
/// temporary folder, and a path among the parameters in a side file's name.
const MARKERS: [(&str, &[char]); 6] = [
    ("-Duser.name=", &[' ', '"', ',']),
    ("adhoc.", &['.', ' ', ',']),
    ("hsperfdata_", &['/', '\\', ' ']),
    ("-_home_", &['_', ' ']),
    ("-_Users_", &['_', ' ']),
    ("%2Fhome%2F", &['%', ' ']),
];

struct User {
    name: String,
    /// `user1`. It can stand in a Java name, and keeps different users apart.
    alias: String,
}

#[derive(Default)]
pub struct Users {
    /// By the first word of the name, in lower case. Longer names come first.
    by_first_word: FxHashMap<String, Vec<User>>,
    count: usize,
}

impl Users {
    pub fn learn_from(&mut self, line: &str) {
        if let Some(name) = prompts::find(line).and_then(prompts::user) {
            self.learn(name);
        }
        for path in paths::find_all(line) {
            if let Some(name) = paths::user(&line[path]) {
                self.learn(&name.replace("%20", " "));
            }
        }
        for (marker, ends) in MARKERS {
            if let Some((_, rest)) = line.split_once(marker) {
                self.learn(rest.split(ends).next().unwrap_or_default());
            }
        }
    }

    /// `Jane Doe` is learnt whole and in parts.
    fn learn(&mut self, name: &str) {
        for name in std::iter::once(name).chain(name.split(' ')) {
            let is_kept = KEPT.split(' ').any(|kept| kept.eq_ignore_ascii_case(name));
            if is_kept || name.len() < SHORTEST_NAME || !name.starts_with(char::is_alphabetic) {
                continue;
            }
            let namesakes = self.by_first_word.entry(first_word(name).to_ascii_lowercase()).or_default();
            if !namesakes.iter().any(|user| user.name.eq_ignore_ascii_case(name)) {
                self.count += 1;
                namesakes.push(User { name: name.to_owned(), alias: format!("user{}", self.count) });
                namesakes.sort_by_key(|user| std::cmp::Reverse(user.name.len()));
            }
        }
    }

    /// Replaces whole words in any case. Machine code is left alone, for a user can be called `sal` or `abe`.
    pub fn replace(&self, line: &str, removals: &mut Removals) -> String {
        if self.count == 0 {
            return line.to_owned();
        }
        let (code, mut rest) = line.split_at(machine_code_length(line));
        let mut out = code.to_owned();
        while let Some(start) = rest.find(char::is_alphanumeric) {
            out += &rest[..start];
            rest = &rest[start..];
            let word = match self.user_at(rest) {
                Some(user) => {
                    removals.insert(user.name.clone(), user.alias.clone());
                    out += &user.alias;
                    user.name.as_str()
                }
                None => {
                    out += first_word(rest);
                    first_word(rest)
                }
            };
            rest = &rest[word.len()..];
        }
        out + rest
    }

    fn user_at(&self, text: &str) -> Option<&User> {
        self.by_first_word.get(&first_word(text).to_ascii_lowercase())?.iter().find(|user| {
            text.split_at_checked(user.name.len()).is_some_and(|(start, after)| {
                start.eq_ignore_ascii_case(&user.name) && !after.starts_with(char::is_alphanumeric)
            })
        })
    }
}

fn first_word(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default()
}

/// In a line of a listing, all that comes before the comment.
fn machine_code_length(line: &str) -> usize {
    let Some((before, address)) = line.split_once("0x") else { return 0 };
    let is_listing = !before.contains(|character: char| character.is_ascii_alphabetic())
        && address.trim_start_matches(|digit: char| digit.is_ascii_hexdigit()).starts_with(':');
    if is_listing { line.find(';').unwrap_or(line.len()) } else { 0 }
}
