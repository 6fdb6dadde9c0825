//! What the rules ask of a file of Java, Kotlin or Scala: which classes it has, and a few things about its lines.

mod code;
mod words;

pub use code::{Code, Loop};
pub use words::{assigned, enclosed, names_any, statement};

use crate::model::class_of;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take, take_until, take_while1};
use nom::character::complete::{anychar, char, none_of, not_line_ending};
use nom::combinator::{consumed, iterator, opt, rest, value};
use nom::multi::many0_count;
use nom::{IResult, Parser};
use rustc_hash::FxHashMap;
use std::ops::{Range, RangeInclusive};

const DECLARING_WORDS: [&str; 6] = ["class", "object", "trait", "interface", "enum", "record"];

/// A source file's package, and the classes that it compiles to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    package: String,
    /// Without the nested ones.
    classes: Vec<String>,
}

impl Declarations {
    pub fn new(file_name: &str, text: &str) -> Self {
        let base_name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
        let stem = base_name.rsplit_once('.').map_or(base_name, |(stem, _)| stem);
        // Kotlin puts a file's top-level functions into `NameKt`.
        let mut classes = vec![stem.to_owned(), format!("{stem}Kt")];
        // Scala can spell a package in several clauses, and each can open a block.
        let mut packages: Vec<&str> = Vec::new();
        let mut depth = 0usize;
        let tokens: Vec<&str> = iterator(text, token).flatten().collect();
        for (index, pair) in tokens.windows(2).enumerate() {
            let opens_package = index >= 2 && tokens[index - 2] == "package";
            match *pair {
                ["{", _] if !opens_package => depth += 1,
                ["}", _] => depth = depth.saturating_sub(1),
                ["package", name] if depth == 0 && name != "object" => packages.push(name),
                [word, name] if depth == 0 && DECLARING_WORDS.contains(&word) => classes.push(name.to_owned()),
                _ => {}
            }
        }
        Self { package: packages.join(".").replace('`', ""), classes }
    }

    /// With their package.
    pub fn classes(&self) -> Vec<String> {
        let dot = if self.package.is_empty() { "" } else { "." };
        self.classes.iter().map(|class| format!("{}{dot}{class}", self.package)).collect()
    }

    /// Takes a method as HotSpot names it: `demo.Dispatch$Square::area`.
    pub fn holds(&self, method: &str) -> bool {
        let class = class_of(method);
        let outer_class = class.split('$').next().unwrap_or(class);
        let (package, name) = outer_class.rsplit_once('.').unwrap_or(("", outer_class));
        package == self.package && self.classes.iter().any(|declared| declared == name)
    }
}

pub struct JavaFile {
    pub declarations: Declarations,
    text: String,
}

impl JavaFile {
    pub fn new(name: &str, text: &str) -> Self {
        Self { declarations: Declarations::new(name, text), text: text.to_owned() }
    }

    /// Lines count from 1.
    pub fn line(&self, line: u32) -> &str {
        self.text.lines().nth((line as usize).wrapping_sub(1)).unwrap_or("")
    }

    /// Each with its line.
    fn tokens(&self) -> Vec<(&str, u32)> {
        let mut line = 1;
        let with_line = |(text, token): (&str, _)| {
            line += text.matches('\n').count() as u32;
            Option::zip(token, Some(line))
        };
        iterator(self.text.as_str(), consumed(token)).filter_map(with_line).collect()
    }

    /// The tokens between the braces of the first method of that name.
    fn method(&self, name: &str) -> Vec<(&str, u32)> {
        let tokens = self.tokens();
        bodies(&tokens, name).next().map_or(Vec::new(), |(_, body)| tokens[body].to_vec())
    }

    /// Whether one of these lines lies outside every method of its bare name, though the file has such a method.
    pub fn contradicts(&self, lines_by_name: &FxHashMap<&str, Vec<u32>>) -> bool {
        let tokens = self.tokens();
        lines_by_name.iter().any(|(name, lines)| {
            let spans: Vec<_> = spans(&tokens, name).collect();
            // A record's accessor has the line of the record.
            let fits =
                |line: &u32| spans.iter().any(|span| span.contains(line)) || self.line(*line).contains("record ");
            !spans.is_empty() && !lines.iter().all(fits)
        })
    }

    /// The lines of a method that have code.
    pub fn body(&self, name: &str) -> impl Iterator<Item = u32> + use<> {
        let mut lines: Vec<u32> = self.method(name).into_iter().map(|(_, line)| line).collect();
        lines.dedup();
        lines.into_iter()
    }

    /// Whether a method has a statement that is only a call of `callee`.
    pub fn drops_result(&self, method: &str, callee: &str) -> bool {
        let tokens: Vec<&str> = [";"].into_iter().chain(self.method(method).into_iter().map(|token| token.0)).collect();
        let mut statements = tokens.split(|token| [";", "{", "}"].contains(token));
        statements
            .any(|words| matches!(*words, [name, "(", ref inner @ .., ")"] if name == callee && !inner.contains(&"(")))
    }

    pub fn returns_value(&self, method: &str) -> bool {
        self.method(method).windows(2).any(|pair| pair[0].0 == "return" && pair[1].0 != ";")
    }

    /// The lines of the method of that name that holds a line.
    pub fn lines_of(&self, name: &str, line: u32) -> Option<RangeInclusive<u32>> {
        spans(&self.tokens(), name).find(|span| span.contains(&line))
    }

    /// The first line of a method that adds to something that it has not declared, and takes nothing from.
    pub fn adds_to_field(&self, method: &str) -> Option<u32> {
        const ADDING: [&str; 8] = ["add", "addAll", "addLast", "addFirst", "put", "append", "offer", "push"];
        const TAKING: [&str; 5] = ["remove", "clear", "poll", "pop", "setLength"];
        let tokens = self.method(method);
        tokens.iter().find_map(|&(token, line)| {
            let (receiver, _) = token.rsplit_once('.').filter(|(_, call)| ADDING.contains(call))?;
            let takes = |call: &str| TAKING.iter().any(|taking| call.starts_with(taking));
            let is_kept = !tokens
                .iter()
                .any(|other| other.0.rsplit_once('.').is_some_and(|own| own.0 == receiver && takes(own.1)));
            let is_local = tokens.windows(2).any(|pair| (pair[0].0, pair[1].0) == (receiver, "="));
            (is_kept && !is_local && !receiver.is_empty()).then_some(line)
        })
    }
}

/// For each method of that name, the index of the name and those of the tokens between its braces.
fn bodies<'a>(tokens: &'a [(&str, u32)], name: &'a str) -> impl Iterator<Item = (usize, Range<usize>)> {
    (0..tokens.len()).filter(move |&index| tokens[index].0 == name).filter_map(move |index| {
        tokens.get(index + 1).filter(|next| next.0 == "(")?;
        let mut rest = (index..tokens.len()).skip_while(|&later| tokens[later].0 != ")").skip(1);
        let is_clause = |word: &str| word.starts_with(char::is_alphabetic) || word == ",";
        let brace = rest.find(|&later| !is_clause(tokens[later].0)).filter(|&later| tokens[later].0 == "{")?;
        let mut depth = 1;
        let is_inside = |token: &&(&str, u32)| {
            depth += i32::from(token.0 == "{") - i32::from(token.0 == "}");
            depth > 0
        };
        Some((index, brace + 1..brace + 1 + tokens[brace + 1..].iter().take_while(is_inside).count()))
    })
}

/// The lines of each method of that name.
fn spans<'a>(tokens: &'a [(&str, u32)], name: &'a str) -> impl Iterator<Item = RangeInclusive<u32>> {
    bodies(tokens, name).map(|(start, body)| tokens[start].1..=tokens.get(body.end).map_or(u32::MAX, |end| end.1))
}

/// A dotted name or a sign. Blanks, comments and literals are `None`.
fn token(text: &str) -> IResult<&str, Option<&str>> {
    let name = take_while1(|letter: char| letter.is_alphanumeric() || "_.`".contains(letter));
    alt((
        value(None, alt((value((), take_while1(char::is_whitespace)), comment, literal))),
        name.map(Some),
        take(1usize).map(Some),
    ))
    .parse(text)
}

fn comment(text: &str) -> IResult<&str, ()> {
    let line = value((), (tag("//"), alt((not_line_ending, rest))));
    let block = value((), (tag("/*"), alt((take_until("*/"), rest)), opt(tag("*/"))));
    alt((line, block)).parse(text)
}

fn literal(text: &str) -> IResult<&str, ()> {
    let escape = || value((), (char('\\'), anychar));
    let text_block = value((), (tag("\"\"\""), take_until("\"\"\""), tag("\"\"\"")));
    let string = value((), (char('"'), many0_count(alt((escape(), value((), is_not("\"\\\n"))))), opt(char('"'))));
    let character = value((), (char('\''), alt((escape(), value((), none_of("'\n")))), char('\'')));
    alt((text_block, string, character)).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(file_name: &str, text: &str, method: &str) -> bool {
        Declarations::new(file_name, text).holds(method)
    }

    #[test]
    fn a_file_matches_by_package_and_name() {
        assert!(holds("Util.java", "package a.b;\nclass Util {}", "a.b.Util$Inner::f"));
        assert!(holds("src/main/java/Util.java", "", "Util::f"));
        assert!(holds("Util.java", "package\u{a0}a.b;", "a.b.Util::f"));
        assert!(holds("Util.kt", "package a.b\nfun f() = 1", "a.b.UtilKt::f"));
        assert!(holds("Util.scala", "package a\npackage b\nobject Other {}", "a.b.Other$::f"));
        assert!(holds("Util.scala", "package a {\n  object Other {}\n}", "a.Other$::f"));
        assert!(!holds("Util.java", "package a.b;\nclass Util {}", "c.Util::f"));
    }

    #[test]
    fn comments_and_literals_declare_nothing() {
        let text = "/* licence\npackage old.name;\n*/\n/* x */ package a.b; // the class Other\n\
                    class Util { char open = '{'; String text = \"\\\" { class Quoted\"; }\nclass Second {}";
        assert!(holds("Util.java", text, "a.b.Util::f"));
        assert!(holds("Util.java", text, "a.b.Second::f"));
        assert!(!holds("Util.java", text, "a.b.Other::f"));
        assert!(!holds("Util.java", text, "a.b.Quoted::f"));
    }

    #[test]
    fn a_nested_class_does_not_claim_the_file_of_its_namesake() {
        assert!(!holds("Tree.java", "package a;\nclass Tree { static class Node {} }", "a.Node::next"));
    }
}
