//! Takes what is private out of all that is made to travel. The command and the page share it.
//!
//! What happens to a line follows from what it is to the reader:
//!
//! | Line | Loses |
//! |---|---|
//! | Code: regions, tables, side files | String constants, and the folders of paths. Never an identifier |
//! | JMH's own | Options and parameters that are not known to be harmless, and paths |
//! | Any other, and notes and names of files | All of these, shell prompts, and the names of users |

mod constants;
mod options;
mod paths;
mod prompts;
mod users;

use crate::formats::Source;
use crate::input::is_setting;
use crate::model::{Log, MASK, Span, is_masked};
use crate::session::{Document, Workspace};
use crate::words::masking::Private;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use users::Users;

/// A shorter value of an option could be any word of a note, so it is masked only where it follows its name.
const SHORTEST_RECOGNISED: usize = 6;

/// What was taken out, each with what took its place.
pub type Masked = BTreeMap<(Private, String), String>;

/// One serves all the texts of a page or a link, so that different values stay different.
#[derive(Default)]
pub struct Masker {
    users: Users,
    /// The private values of options and of parameters. They are masked wherever they stand.
    values: BTreeSet<String>,
    parameters: BTreeSet<String>,
    /// The highest number that a mask has, also among those that the logs came with.
    last_mask: usize,
    /// How many different paths have been shortened to each ending.
    endings: FxHashMap<String, usize>,
    masked: Masked,
    /// How often a value or a constant has been taken out.
    secrets: usize,
}

impl Masker {
    /// Learns from all logs, also from those that stay behind.
    pub fn new(workspace: &Workspace) -> Self {
        let mut masker = Self::default();
        for log in workspace.documents.iter().filter_map(|document| document.log()) {
            masker.learn_from(log);
        }
        masker
    }

    fn learn_from(&mut self, log: &Log) {
        let text = log.text.as_str();
        for (span, _) in stretches(log, Span::new(0, text.len())).into_iter().filter(|(_, is_code)| !is_code) {
            for line in span.of(text).lines() {
                self.users.learn_from(line);
                let values = options::private_in(line).into_iter().map(|value| &line[value]);
                self.values.extend(values.filter(|value| value.len() >= SHORTEST_RECOGNISED).map(str::to_owned));
                self.last_mask = line.split(MASK).skip(1).filter_map(number_of_mask).fold(self.last_mask, usize::max);
            }
        }
        let parameters = log.benchmarks.iter().flat_map(|benchmark| &benchmark.params);
        let private = parameters.filter(|(name, value)| options::is_private_parameter(name, value));
        self.parameters.extend(private.map(|(_, value)| value.clone()));
    }

    pub fn secrets(&self) -> usize {
        self.secrets
    }

    pub fn into_masked(self) -> Masked {
        self.masked
    }

    /// A part of a log or a side file. Every line stays a line.
    pub fn document(&mut self, document: &Document, span: Span) -> String {
        let text = document.text().as_str();
        let (Source::Log(log) | Source::Experiment(log)) = &document.source else {
            return self.side_file(span.of(text));
        };
        let failures: BTreeSet<&str> = log.benchmarks.iter().filter_map(|failed| failed.failure.as_deref()).collect();
        let mut out = String::with_capacity(span.range().len());
        for (stretch, is_code) in stretches(log, span) {
            if is_code {
                out += &self.code(stretch.of(text));
                continue;
            }
            let mut start = stretch.start;
            for line in stretch.of(text).split_inclusive('\n') {
                let is_free = log.unread.binary_search(&start).is_ok() || failures.contains(line.trim());
                out += &if is_free { self.prose(line) } else { self.of_jmh(line) };
                start += line.len() as u32;
            }
        }
        out
    }

    /// HotSpot opens a saved log with its arguments and all system properties.
    pub fn side_file(&mut self, text: &str) -> String {
        let Some((head, code)) = text.split_once("</vm_arguments>") else { return self.code(text) };
        let mut out = String::with_capacity(text.len());
        let mut element = "";
        for line in head.split_inclusive('\n') {
            match (line.trim(), element) {
                (tag, _) if tag.starts_with('<') && !tag.contains(' ') && !is_masked(tag) => {
                    element = tag;
                    out += line;
                }
                (_, "<command>" | "<properties>") => {
                    self.secrets += 1;
                    self.masked.insert((Private::Properties, "<command>, <properties>".to_owned()), String::new());
                    out.push('\n');
                }
                _ => out += &self.prose(line),
            }
        }
        out + "</vm_arguments>" + &self.code(code)
    }

    /// Lines of assembly, tables or samples.
    pub fn code(&mut self, text: &str) -> String {
        let text = replaced(text, constants::find_all(text), |constant| {
            self.secrets += 1;
            self.masked.insert((Private::Constant, constant.to_owned()), format!("{MASK}>"));
            format!("{MASK}>{}", "\n".repeat(constant.matches('\n').count()))
        });
        // The last name of a path is that of a library.
        let shorten = |line| self.without_paths(line, |path| format!("/{}", paths::last(path)));
        text.split_inclusive('\n').map(shorten).collect()
    }

    /// A line that JMH printed, or a sentence that hotloop made of such lines.
    pub fn of_jmh(&mut self, line: &str) -> String {
        if line.starts_with("# VM version") || line.contains(" saved to ") {
            return self.prose(line);
        }
        let line = if is_setting(line) { self.without_options(line) } else { line.to_owned() };
        let line = self.without_parameters(line);
        let line = self.without_paths(&line, paths::ending);
        self.without_encoded_paths(&line)
    }

    /// What a person or a program wrote: a note, or what stands around a run.
    pub fn prose(&mut self, text: &str) -> String {
        let mut out = String::new();
        for line in self.code_in_prose(text).split_inclusive('\n') {
            let line = self.without_prompt(line);
            let line = self.without_options(&line);
            let line = self.without_values(line);
            let line = self.without_parameters(line);
            let line = self.without_paths(&line, paths::ending);
            let line = self.without_encoded_paths(&line);
            out += &self.users.replace(&line, &mut self.masked);
        }
        out
    }

    fn code_in_prose(&mut self, text: &str) -> String {
        if constants::find_all(text).is_empty() { text.to_owned() } else { self.code(text) }
    }

    /// A source file stays as it was written, but for its string literals: they lose home folders, and the values that
    /// the run was given.
    pub fn source(&mut self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let literals = line.match_indices('"').map(|(quote, _)| quote).collect::<Vec<_>>();
            let literals = literals.as_chunks().0.iter().map(|[open, close]| open + 1..*close);
            out += &replaced(line, literals, |literal| {
                let literal = self.without_values(literal.to_owned());
                let mut homes = paths::find_all(&literal);
                homes.retain(|path| paths::user(&literal[path.clone()]).is_some());
                replaced(&literal, homes, |path| self.shorten(path, &paths::ending(path)))
            });
        }
        out
    }

    /// The name of a source file is that of its class, so only its folders can change.
    pub fn source_name(&mut self, name: &str) -> String {
        let (folders, file) = name.split_at(name.rfind('/').unwrap_or(0));
        self.prose(folders) + file
    }

    fn mask(&mut self, value: &str) -> String {
        self.secrets += 1;
        let next = || {
            self.last_mask += 1;
            format!("{MASK}{}>", self.last_mask)
        };
        self.masked.entry((Private::Value, value.to_owned())).or_insert_with(next).clone()
    }

    fn without_options(&mut self, line: &str) -> String {
        replaced(line, options::private_in(line), |value| self.mask(value))
    }

    fn without_values(&mut self, text: String) -> String {
        let found: Vec<String> = self.values.iter().filter(|&value| text.contains(value)).cloned().collect();
        found.iter().rev().fold(text, |text, value| self.without_word(&text, value, value))
    }

    /// JMH puts parameters into the names of its side files too, URL-encoded.
    fn without_parameters(&mut self, mut line: String) -> String {
        let encoded = |value: &String| form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>();
        let spellings = self.parameters.iter().flat_map(|value| [(value, value.clone()), (value, encoded(value))]);
        let found = spellings.filter(|(_, spelling)| line.contains(spelling));
        let found: Vec<(String, String)> = found.map(|(value, spelling)| (value.clone(), spelling)).collect();
        for (value, spelling) in found.iter().rev() {
            line = self.without_word(&line, spelling, value);
        }
        line
    }

    /// Where `spelling` is no part of a longer word or of a qualified name.
    fn without_word(&mut self, text: &str, spelling: &str, value: &str) -> String {
        let found = text.match_indices(spelling).map(|(start, _)| start..start + spelling.len());
        let whole = found.filter(|word| {
            !text[..word.start].ends_with(|last: char| last.is_alphanumeric() || last == '.')
                && !text[word.end..].starts_with(char::is_alphanumeric)
        });
        replaced(text, whole, |_| self.mask(value))
    }

    fn without_prompt(&mut self, line: &str) -> String {
        let Some(prompt) = prompts::find(line) else { return line.to_owned() };
        self.masked.insert((Private::Prompt, prompt.to_owned()), "$".to_owned());
        let command = &line[prompt.len()..];
        let gap = if command.is_empty() || command.starts_with(char::is_whitespace) { "" } else { " " };
        format!("${gap}{command}")
    }

    fn without_paths(&mut self, line: &str, ending: fn(&str) -> String) -> String {
        replaced(line, paths::find_all(line), |path| self.shorten(path, &ending(path)))
    }

    fn without_encoded_paths(&mut self, line: &str) -> String {
        const SEPARATORS: [&str; 2] = ["%2F", "%5C"];
        let without = |word: &str| {
            let first = SEPARATORS.iter().filter_map(|separator| word.find(separator)).min();
            let last = SEPARATORS.iter().filter_map(|separator| word.rfind(separator)).max();
            let folders = first.zip(last).filter(|(first, last)| first < last).map(|(first, last)| first..last);
            replaced(word, folders, |folders| self.shorten(folders, ""))
        };
        line.split_inclusive(' ').map(without).collect()
    }

    /// `…/a.jar`, and `…2/a.jar` for the next path that ends so.
    fn shorten(&mut self, path: &str, ending: &str) -> String {
        let key = (Private::Path, path.to_owned());
        if let Some(shortened) = self.masked.get(&key) {
            return shortened.clone();
        }
        let is_library = ending.contains(".so") || ending.ends_with(".map");
        let ending = if is_library { ending.to_owned() } else { self.users.replace(ending, &mut self.masked) };
        let count = self.endings.entry(ending.clone()).or_default();
        *count += 1;
        let shortened = if *count == 1 { format!("…{ending}") } else { format!("…{count}{ending}") };
        self.masked.insert(key, shortened.clone());
        shortened
    }
}

fn number_of_mask(after_mask: &str) -> Option<usize> {
    Some(after_mask.split_once('>')?.0.parse::<u32>().ok()? as usize)
}

/// Cuts a span of a log into what is code and what is not.
fn stretches(log: &Log, span: Span) -> Vec<(Span, bool)> {
    let reports = log.benchmarks.iter().filter(|own| own.span.start <= span.end && span.start <= own.span.end);
    let mut stretches = Vec::new();
    let mut start = span.start;
    for code in reports.flat_map(|benchmark| &benchmark.reports).flat_map(|report| report.code_spans()) {
        let code = Span { start: code.start.max(start), end: code.end.min(span.end) };
        if !code.is_empty() {
            stretches.extend([(Span { start, end: code.start }, false), (code, true)]);
            start = code.end;
        }
    }
    stretches.push((Span { start, end: span.end }, false));
    stretches
}

/// `ranges` ascend, and do not overlap.
fn replaced(
    text: &str,
    ranges: impl IntoIterator<Item = std::ops::Range<usize>>,
    mut replacement: impl FnMut(&str) -> String,
) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for range in ranges {
        out += &text[copied..range.start];
        out += &replacement(&text[range.clone()]);
        copied = range.end;
    }
    out + &text[copied..]
}

#[cfg(test)]
mod tests;
