//! Line prefixes of build tools, CI servers, mail and source comments.
//!
//! There is no list of them. Whatever stands before an anchor is a prefix, and the lines that follow lose any text of
//! the same shape. After `12:00:01 [info] # Fork: 1`, so does `12:00:09 [info] Iteration 1`.

use super::anchors;

/// Anything longer before an anchor is a line of its own.
const LONGEST_PREFIX: usize = 160;
const LONGEST_ANCHOR: usize = 32;
/// Most lines of a log are assembly with a blank count cell, and need no search for an anchor.
const BLANK_CELL: &str = "          ";

#[derive(Default)]
pub struct Stripper {
    /// The prefix of the last anchor. `None` before the first.
    sample: Option<String>,
}

impl Stripper {
    pub fn is_active(&self) -> bool {
        self.sample.as_ref().is_some_and(|sample| !sample.is_empty())
    }

    /// Of the last prefix, in characters.
    pub fn width(&self) -> usize {
        self.sample.as_ref().map_or(0, |sample| sample.chars().count())
    }

    pub fn strip(&mut self, block: &str) -> Option<String> {
        if self.sample.is_none() {
            // The lines above the first anchor have its prefix too.
            self.sample = block.lines().find_map(prefix_of).map(str::to_owned);
        }
        let sample = self.sample.as_mut()?;
        let mut clean = String::with_capacity(block.len());
        for line in block.split_inclusive('\n') {
            let stripped = same_shape(sample.as_bytes(), line.as_bytes()).and_then(|length| line.get(length..));
            let is_assembly = stripped.is_some_and(|rest| rest.starts_with(BLANK_CELL));
            if !is_assembly && let Some(prefix) = prefix_of(line) {
                prefix.clone_into(sample);
                clean.push_str(&line[prefix.len()..]);
            } else {
                clean.push_str(stripped.unwrap_or(line));
            }
        }
        if clean.len() < block.len() { Some(clean) } else { None }
    }
}

fn prefix_of(line: &str) -> Option<&str> {
    let head = &line[..line.floor_char_boundary(LONGEST_PREFIX + LONGEST_ANCHOR)];
    let prefix = &line[..anchors::first_in(head)?];
    // A benchmark's own output lands behind the iteration's heading.
    if prefix.len() > LONGEST_PREFIX || prefix.contains("Iteration ") { None } else { Some(prefix) }
}

/// The length of the start of `line` that has the shape of `sample`. Numbers match numbers, whatever their padding, and
/// a line that was blank may have lost the prefix's last spaces.
fn same_shape(mut sample: &[u8], line: &[u8]) -> Option<usize> {
    let mut rest = line;
    while let Some(expected) = sample.first() {
        if let Some(after) = after_number(sample) {
            sample = after;
            rest = after_number(rest)?;
        } else if rest.first() == Some(expected) {
            sample = &sample[1..];
            rest = &rest[1..];
        } else if rest.trim_ascii().is_empty() && sample.trim_ascii().is_empty() {
            break;
        } else {
            return None;
        }
    }
    Some(line.len() - rest.len())
}

fn after_number(text: &[u8]) -> Option<&[u8]> {
    let padding = text.iter().take_while(|&&byte| byte == b' ').count();
    let digits = text[padding..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 { None } else { Some(&text[padding + digits..]) }
}
