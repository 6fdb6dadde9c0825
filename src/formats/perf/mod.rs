//! The file of `savePerf=true`: what `perf script --fields time,event,ip,sym,dso` printed, mixed with perf's messages.

use super::lines::lines;
use super::number::hex;
use super::{Parsed, parse};
use crate::model::{Span, Text};
use nom::Parser;
use nom::bytes::complete::take_till1;
use nom::character::complete::{char, digit1, space0, space1};
use nom::combinator::{map_opt, map_res, recognize, rest};
use nom::sequence::{preceded, terminated};
use std::sync::Arc;

/// perf's own messages come first, and are fewer than this.
const LINES_BEFORE_SAMPLES: usize = 40;

#[derive(Clone, Debug)]
pub struct Samples {
    text: Arc<Text>,
    /// As perf names them.
    pub events: Vec<String>,
    /// In the file's order.
    pub samples: Arc<Vec<Sample>>,
    addresses: Arc<rustc_hash::FxHashSet<u64>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub seconds: f64,
    pub address: u64,
    /// Indexes [`Samples::events`].
    pub event: u32,
    pub line: Span,
}

impl Samples {
    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    /// Whether any sample fell on an address.
    pub fn has(&self, address: u64) -> bool {
        self.addresses.contains(&address)
    }

    /// The symbol and the path of the library that a sample fell into.
    pub fn symbol(&self, sample: &Sample) -> Option<(&str, &str)> {
        let line = parse(sample_line, sample.line.of(self.text.as_str()).trim_ascii())?;
        Some((line.symbol, line.library))
    }
}

struct SampleLine<'a> {
    seconds: f64,
    event: &'a str,
    address: u64,
    symbol: &'a str,
    library: &'a str,
}

/// `990.380899: cpu-clock:  7f73540e249c [unknown] (/tmp/perf-25179.map)`. A symbol can hold spaces and parentheses.
fn sample_line(input: &str) -> Parsed<'_, SampleLine<'_>> {
    let seconds = terminated(map_res(recognize((digit1, char('.'), digit1)), str::parse), (char(':'), space1));
    let event = terminated(map_opt(take_till1(char::is_whitespace), |word: &str| word.strip_suffix(':')), space1);
    let place = map_opt(preceded(space0, rest), |place: &str| {
        let place = place.strip_suffix(')')?;
        let path = place.rsplit_once(" (/").or(place.rsplit_once(" (…"));
        path.map(|(symbol, _)| (symbol, &place[symbol.len() + 2..])).or(place.rsplit_once('('))
    });
    (seconds, event, hex, place)
        .map(|(seconds, event, address, (symbol, library))| SampleLine {
            seconds,
            event,
            address,
            symbol: symbol.trim_ascii(),
            library,
        })
        .parse(input)
}

/// Whether a text starts as perf's samples do.
pub fn starts(text: &str) -> bool {
    let first_lines = lines(text, Span::new(0, text.len())).take(LINES_BEFORE_SAMPLES);
    let mut before_jmh = first_lines.take_while(|line| !crate::input::is_setting(line.text));
    before_jmh.any(|line| sample_line(line.text).is_ok())
}

#[derive(Default)]
pub struct Indexer {
    events: Vec<String>,
    numbers: rustc_hash::FxHashMap<String, u32>,
    samples: Vec<Sample>,
}

impl Indexer {
    /// Reads the text from `start` on.
    pub fn advance(&mut self, text: &str, start: usize) {
        for line in lines(text, Span::new(start, text.len())) {
            let Some(SampleLine { seconds, event, address, .. }) = parse(sample_line, line.text) else { continue };
            let event = self.number_of(event);
            self.samples.push(Sample { seconds, address, event, line: line.span });
        }
    }

    fn number_of(&mut self, event: &str) -> u32 {
        if let Some(&number) = self.numbers.get(event) {
            return number;
        }
        let number = self.events.len() as u32;
        self.numbers.insert(event.to_owned(), number);
        self.events.push(event.to_owned());
        number
    }

    pub fn finish(self, text: Text) -> Samples {
        let addresses = Arc::new(self.samples.iter().map(|sample| sample.address).collect());
        Samples { text: Arc::new(text), events: self.events, samples: Arc::new(self.samples), addresses }
    }
}
