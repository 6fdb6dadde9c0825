//! Takes local paths, shell prompts and the names of users out of what is shared.

mod paths;
mod prompts;
mod users;

use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use users::Users;

/// What goes, each with what takes its place.
pub type Removals = BTreeMap<String, String>;

/// One scrubber serves all the texts of a page or a link, so that equal paths stay equal and different ones different.
#[derive(Default)]
pub struct Scrubber {
    users: Users,
    /// How many different paths have been shortened to each ending.
    endings: FxHashMap<String, usize>,
    removals: Removals,
}

impl Scrubber {
    /// Learns the names of users from the logs. Each name is then removed from any text that is scrubbed.
    pub fn new<'a>(logs: impl IntoIterator<Item = &'a str>) -> Self {
        let mut scrubber = Self::default();
        for line in logs.into_iter().flat_map(str::lines) {
            scrubber.users.learn_from(line);
        }
        scrubber
    }

    /// For a log, a note or a source file. Every line stays a line.
    pub fn scrub(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let line = self.without_prompt(line);
            let line = self.without_paths(&line);
            let line = self.without_encoded_paths(&line);
            out += &self.users.replace(&line, &mut self.removals);
        }
        out
    }

    /// For the name of a log or a side file, which can have a folder.
    pub fn scrub_name(&mut self, name: &str) -> String {
        match name.rsplit_once(['/', '\\']) {
            Some((_, file)) => {
                let shortened = self.shorten(name, &format!("/{file}"));
                self.scrub(&shortened)
            }
            None => self.scrub(name),
        }
    }

    /// All that has been taken out so far.
    pub fn removals(&self) -> &Removals {
        &self.removals
    }

    fn without_prompt(&mut self, line: &str) -> String {
        let Some(prompt) = prompts::find(line) else { return line.to_owned() };
        self.removals.insert(prompt.to_owned(), "$".to_owned());
        let command = &line[prompt.len()..];
        let gap = if command.is_empty() || command.starts_with(char::is_whitespace) { "" } else { " " };
        format!("${gap}{command}")
    }

    fn without_paths(&mut self, line: &str) -> String {
        let mut out = String::new();
        let mut copied = 0;
        for path in paths::find_all(line) {
            out += &line[copied..path.start];
            out += &self.shorten(&line[path.clone()], &paths::ending(&line[path.clone()]));
            copied = path.end;
        }
        out + &line[copied..]
    }

    /// JMH puts a benchmark's parameters into the names of its side files, URL-encoded.
    fn without_encoded_paths(&mut self, line: &str) -> String {
        const SEPARATORS: [&str; 2] = ["%2F", "%5C"];
        if !SEPARATORS.iter().any(|separator| line.contains(separator)) {
            return line.to_owned();
        }
        let mut out = String::new();
        for word in line.split_inclusive(' ') {
            let first = SEPARATORS.iter().filter_map(|separator| word.find(separator)).min();
            let last = SEPARATORS.iter().filter_map(|separator| word.rfind(separator)).max();
            match first.zip(last) {
                Some((first, last)) if first < last => {
                    out.extend([&word[..first], &self.shorten(&word[first..last], ""), &word[last..]]);
                }
                _ => out += word,
            }
        }
        out
    }

    /// `…/a.jar`, and `…2/a.jar` for the next path that ends so.
    fn shorten(&mut self, path: &str, ending: &str) -> String {
        if let Some(shortened) = self.removals.get(path) {
            return shortened.clone();
        }
        let ending = self.users.replace(ending, &mut self.removals);
        let count = self.endings.entry(ending.clone()).or_default();
        *count += 1;
        let shortened = if *count == 1 { format!("…{ending}") } else { format!("…{count}{ending}") };
        self.removals.insert(path.to_owned(), shortened.clone());
        shortened
    }
}

/// For a text that travels alone.
pub fn without_paths(text: &str) -> String {
    Scrubber::new([text]).scrub(text)
}

#[cfg(test)]
mod tests;
