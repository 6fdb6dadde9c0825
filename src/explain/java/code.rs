//! The statements around a line: its loops, the arguments of its calls, and what it updates.
//!
//! Nothing is parsed. Brackets and a few keywords give as much structure as the rules need, in all three languages.

use super::words::{arguments, assigned, changed, enclosed, is_name, pieces, receiver, statement};
use super::{JavaFile, token};
use nom::combinator::iterator;
use std::ops::{Range, RangeInclusive};

/// Of the loops or calls that begin before a line, only so many can still be open there.
const MOST_OPEN: usize = 200;

/// A file's names and signs. A dotted name is in pieces, and literals and comments are left out.
pub struct Code<'a> {
    words: Vec<&'a str>,
    lines: Vec<u32>,
}

pub struct Loop<'a> {
    /// Between its parentheses.
    pub head: &'a [&'a str],
    pub body: &'a [&'a str],
    pub lines: RangeInclusive<u32>,
}

impl<'a> Loop<'a> {
    pub fn assigned(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        assigned(self.head).chain(assigned(self.body))
    }

    pub fn changed(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        changed(self.head).chain(changed(self.body))
    }

    /// It does not repeat a call that only starts it: `for (String line : read())`.
    fn repeats(&self, method: &str) -> bool {
        let start = self
            .head
            .split(|&word| word == ";")
            .next()
            .filter(|start| start.contains(&":") || start.len() < self.head.len());
        !start.is_some_and(|start| start.contains(&method)) || self.body.contains(&method)
    }
}

pub struct Invocation<'a> {
    /// What stands before its dot.
    pub receiver: &'a [&'a str],
    pub arguments: Vec<&'a [&'a str]>,
}

impl<'a> Code<'a> {
    pub fn of(file: &'a JavaFile) -> Self {
        let words = file.tokens().into_iter().flat_map(|(name, line)| pieces(name).map(move |piece| (piece, line)));
        let (words, lines) = words.unzip();
        Self { words, lines }
    }

    fn span(&self, lines: RangeInclusive<u32>) -> Range<usize> {
        let before = self.lines.partition_point(|line| line < lines.start());
        before..self.lines.partition_point(|line| line <= lines.end()).max(before)
    }

    pub fn on(&self, lines: RangeInclusive<u32>) -> &[&'a str] {
        &self.words[self.span(lines)]
    }

    /// The line on which the statement begins that reaches into this one.
    pub fn statement_start(&self, line: u32) -> u32 {
        let before = &self.words[..self.span(line..=line).start];
        let end = before.iter().rposition(|word| [";", "{", "}"].contains(word));
        self.line_at(end.map_or(0, |end| end + 1)).min(line)
    }

    /// How often some lines have a piece of code, in which each `$` stands for the same one of the `names`.
    pub fn count(&self, lines: RangeInclusive<u32>, pattern: &str, names: &[&str]) -> usize {
        let pattern: Vec<&str> = iterator(pattern, token).flatten().flat_map(pieces).collect();
        let fits = |words: &&[&str]| {
            let name = pattern.iter().position(|&wanted| wanted == "$").map_or("$", |index| words[index]);
            words.iter().zip(&pattern).all(|(&word, &wanted)| word == if wanted == "$" { name } else { wanted })
                && (name == "$" || (is_name(name) && names.contains(&name)))
        };
        self.on(lines).windows(pattern.len()).filter(fits).count()
    }

    /// The indices of some words that stand on a line or before it, the nearest first.
    fn before(&self, line: u32, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        (0..self.span(0..=line).end).rev().filter(move |&index| is_wanted(self.words[index])).take(MOST_OPEN)
    }

    fn line_at(&self, index: usize) -> u32 {
        self.lines.get(index).copied().unwrap_or(u32::MAX)
    }

    /// The loops that a line starts or lies within, the innermost first.
    pub fn loops(&self, line: u32) -> impl Iterator<Item = Loop<'_>> {
        self.before(line, |word| ["for", "while", "do"].contains(&word)).filter_map(move |start| {
            let has_head = self.words.get(start + 1) == Some(&"(");
            let head = if has_head { enclosed(&self.words[start + 1..]) } else { &[] };
            let first = start + if has_head { head.len() + 3 } else { 1 };
            let body = statement(self.words.get(first..)?);
            let lines = self.lines[start]..=self.line_at(first + body.len() - 1);
            lines.contains(&line).then_some(Loop { head, body, lines })
        })
    }

    /// The innermost loop that repeats a line's call of a method.
    pub fn loop_of_call(&self, line: u32, method: &str) -> Option<Loop<'_>> {
        self.loops(line).find(|own| own.repeats(method))
    }

    /// The nearest call or declaration of a method that begins on a line or before it, and the line on which it ends.
    pub fn invocation(&self, line: u32, method: &str) -> Option<(Invocation<'_>, u32)> {
        let (start, open) = self.before(line, |word| word == method).find_map(|at| Some((at, self.opening(at)?)))?;
        let call = Invocation { receiver: receiver(&self.words[..start]), arguments: arguments(&self.words[open..]) };
        Some((call, self.line_at(open + enclosed(&self.words[open..]).len() + 1)))
    }

    /// The parenthesis after the name of a method, or after the type arguments of a constructor.
    fn opening(&self, name: usize) -> Option<usize> {
        let is_generic = self.words[..name].last() == Some(&"new");
        let after = self.words[name + 1..].iter().take(if is_generic { MOST_OPEN } else { 1 });
        Some(name + 1 + after.take_while(|word| **word != ";").position(|word| *word == "(")?)
    }

    /// What a call works on: its receiver, or the source of its stream. Without an object, that is its first argument.
    pub fn subject(&self, line: u32, method: &str) -> Option<&[&str]> {
        let (call, _) = self.invocation(line, method)?;
        let is_class = |words: &[&str]| {
            words.first().is_none_or(|name| name.contains(char::is_lowercase) && name.starts_with(char::is_uppercase))
        };
        Some(match call.receiver.iter().position(|word| ["stream", "parallelStream"].contains(word)) {
            Some(stream) if is_class(call.receiver) => enclosed(&call.receiver[stream + 1..]),
            Some(stream) => &call.receiver[..stream],
            None if is_class(call.receiver) && call.receiver.len() <= 1 => call.arguments.first()?,
            None => call.receiver,
        })
    }

    /// Those of the nearest lambda, with the variables that it has set up to a line.
    pub fn lambda_parameters(&self, line: u32) -> impl Iterator<Item = &str> {
        let end = self.span(0..=line).end;
        let arrow = self.before(line, |word| word == ">").find(|&at| self.words[..at].last() == Some(&"-"));
        let (head, body) = self.words[..end].split_at(arrow.map_or(0, |at| at - 1));
        let start = if head.last() == Some(&")") {
            head.iter().rposition(|&word| word == "(")
        } else {
            head.len().checked_sub(1)
        };
        head[start.unwrap_or(0)..].iter().copied().filter(|word| is_name(word)).chain(assigned(body))
    }

    /// Of `name = List.of(…)` or `Arrays.asList(…)`.
    pub fn elements_of(&self, name: &str) -> Option<usize> {
        let is_list =
            |words: &[&str]| matches!(*words, [own, "=", "List" | "Arrays", ".", "of" | "asList"] if own == name);
        Some(arguments(&self.words[self.words.windows(5).position(is_list)? + 5..]).len())
    }

    /// The index of a name's type: in its nearest declaration before a line, or else its first after it.
    fn declaration(&self, name: &str, line: u32) -> Option<usize> {
        let declares = |words: &[&str]| matches!(*words, [of, own, "=" | ";" | ":" | "," | ")"] if own == name && is_name(of) && of != "return");
        let end = self.span(0..=line).end;
        self.words[..end].windows(3).rposition(declares).or_else(|| self.words.windows(3).position(declares))
    }

    /// `x += …`, `x++` or `x = … x …` on a line, for an `x` of one of these types that lives through the line's loop.
    pub fn updates(&self, line: u32, types: &[String]) -> bool {
        let is_wanted = |word: &str| types.iter().any(|own| own == word);
        let has_type = |name: &str| {
            let is_new = self.loops(line).next().is_some_and(|own| {
                own.head.windows(2).any(|pair| pair == [name, ":"])
                    || own.body.windows(2).any(|pair| pair[1] == name && is_wanted(pair[0]))
            });
            !is_new && self.declaration(name, line).is_some_and(|at| is_wanted(self.words[at]))
        };
        let words = self.on(line..=line);
        (0..words.len()).any(|start| match words[start..] {
            [name, "+" | "-" | "*", "=", ..] | [name, "+", "+", ..] | ["+", "+", name, ..] => has_type(name),
            [name, "=", ref value @ ..] => statement(value).contains(&name) && has_type(name),
            _ => false,
        })
    }

    /// Whether a line asks the result of a call for something, and so lets go of it.
    pub fn reads_at_once(&self, line: u32) -> bool {
        self.on(line..=line).windows(2).any(|pair| matches!(pair, [")", "." | "["]))
    }

    /// Whether the value that a line makes is stored or changed in the rest of its loop, and not only read.
    pub fn keeps_value(&self, line: u32) -> bool {
        const STORES: [&str; 4] = [".add(", ".put(", ".offer(", "] ="];
        const LATER_USES: [&str; 8] = ["; $.", "; $[", "{ $.", "} $.", "add($)", "sort($", ", $);", "] = $;"];
        let own = self.statement_start(line)..=line;
        let later = line..=self.loops(line).next().map_or(line, |own| *own.lines.end());
        let variables: Vec<&str> = assigned(self.on(own.clone())).collect();
        let has = |lines: &RangeInclusive<u32>, patterns: &[&str]| {
            patterns.iter().any(|one| self.count(lines.clone(), one, &variables) > 0)
        };
        !self.reads_at_once(line) && (has(&own, &STORES) || has(&later, &LATER_USES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "class B { Long sum; Long i; void run() {
        for (int i = 0; i < n; i++)
            for (Item item : items) { // while (
                sum += small.get(0);
            }
        rest = rest.substring(all.get(\"a, b\", f(1, 2)),
            3);
    } }";

    #[test]
    fn a_loop_reaches_to_the_end_of_its_statement() {
        let file = JavaFile::new("B.java", TEXT);
        let code = Code::of(&file);
        let loops = |line| code.loops(line).map(|own| (own.head[1], own.lines)).collect::<Vec<_>>();
        assert_eq!(loops(4), [("item", 3..=5), ("i", 2..=5)]);
        assert_eq!([loops(1), loops(6)], [[], []]);
    }

    #[test]
    fn a_pattern_matches_whole_words_and_one_name() {
        let file = JavaFile::new("B.java", TEXT);
        let code = Code::of(&file);
        let has = |line, pattern| code.count(line..=line, pattern, &["rest", "all"]) > 0;
        assert!(has(6, "$ = $.substring(") && has(4, "small.get(0)"));
        assert!(!has(6, "$.substring($") && !has(4, "all.get(0)") && !has(4, "$.get(0)"));
        assert!(code.updates(4, &["Long".to_owned()]) && !code.updates(2, &["Long".to_owned()]));
    }

    #[test]
    fn arguments_end_at_their_own_commas() {
        let file = JavaFile::new("B.java", TEXT);
        let code = Code::of(&file);
        let (call, last_line) = code.invocation(7, "substring").unwrap();
        assert_eq!(
            (call.receiver, call.arguments.len(), call.arguments[1], last_line),
            (&["rest"][..], 2, &["3"][..], 7)
        );
    }

    #[test]
    fn a_file_may_end_anywhere() {
        for end in 0..TEXT.len() {
            let file = JavaFile::new("B.java", &TEXT[..end]);
            let code = Code::of(&file);
            assert!(
                code.loops(4).count() <= 2 && code.invocation(7, "get").is_none_or(|(own, _)| own.arguments.len() <= 2)
            );
        }
    }
}
