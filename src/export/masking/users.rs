//! Learns the names of users, and replaces them in prose and in the names of files.

use super::{Masked, paths, prompts};
use crate::words::masking::Private;

/// A shorter name is too often a word.
const SHORTEST_NAME: usize = 3;
/// A name of this length also goes where it starts a word, as in `annabels-laptop`.
const DISTINCTIVE: usize = 5;
/// A log names a few people. A list of folders must not make each line slow.
const MOST_NAMES: usize = 200;

/// Accounts that are nobody in particular, and the usual names of folders.
const NOBODY: &str = "root user users admin administrator guest public shared default ubuntu debian centos ec2-user runner \
    runneradmin jenkins vagrant docker conda build test tests dev app apps java jdk jre jvm openjdk jmh perf bench \
    benchmark benchmarks demo bin lib src git work workspace projects code target tmp temp data tools home local logs \
    results before after old new base head main";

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

#[derive(Default)]
pub struct Users {
    /// In lower case.
    names: Vec<String>,
}

impl Users {
    pub fn learn_from(&mut self, line: &str) {
        if let Some(name) = prompts::find(line).and_then(prompts::user) {
            self.learn(name);
        }
        for path in paths::find_all(line) {
            for name in paths::possible_owners(&line[path]) {
                self.learn(&name.replace("%20", " "));
            }
        }
        for (marker, ends) in MARKERS {
            if let Some((_, rest)) = line.split_once(marker) {
                self.learn(rest.split(ends).next().unwrap_or_default());
            }
        }
    }

    /// `Jane Doe` is learnt in parts.
    fn learn(&mut self, name: &str) {
        for name in name.to_ascii_lowercase().split(' ') {
            let is_name = name.len() >= SHORTEST_NAME && name.starts_with(char::is_alphabetic);
            let is_known =
                NOBODY.split_whitespace().chain(self.names.iter().map(String::as_str)).any(|own| own == name);
            let is_stand_in = name.trim_end_matches(|character: char| character.is_ascii_digit()) == "user";
            if is_name && !is_stand_in && !is_known && self.names.len() < MOST_NAMES {
                self.names.push(name.to_owned());
            }
        }
    }

    /// In any case. The numbers of `user1` and `user2` keep people apart.
    pub fn replace(&self, text: &str, masked: &mut Masked) -> String {
        let mut text = text.to_owned();
        for (number, name) in (1..).zip(&self.names) {
            let lower = text.to_ascii_lowercase();
            let found = lower.match_indices(name).map(|(start, _)| start..start + name.len());
            let words = found.filter(|word| {
                !lower[..word.start].ends_with(char::is_alphabetic)
                    && (name.len() >= DISTINCTIVE || !lower[word.end..].starts_with(char::is_alphabetic))
            });
            text = super::replaced(&text, words, |_| {
                masked.entry((Private::User, name.clone())).or_insert(format!("user{number}")).clone()
            });
        }
        text
    }
}
