//! Line prefixes of build tools, CI servers, mail and source comments.
//!
//! There is no list of them. Whatever stands before an anchor is a prefix, and the lines that follow lose
//! any text of the same shape. After `12:00:01 [info] # Fork: 1`, so does `12:00:09 [info] Iteration 1`.

use super::anchors;

const LONGEST: usize = 160;

#[derive(Clone, Default, PartialEq)]
pub struct Stripper {
    /// The prefix of the last anchor.
    sample: String,
    /// Whether any anchor has been seen.
    learned: bool,
}

impl Stripper {
    pub fn active(&self) -> bool {
        !self.sample.is_empty()
    }

    pub fn strip(&mut self, block: &str) -> Option<String> {
        if !self.learned {
            // The lines above the first anchor have its prefix too.
            self.sample = block.lines().find_map(prefix_of)?.to_owned();
            self.learned = true;
        }
        let mut clean = String::with_capacity(block.len());
        for line in block.split_inclusive('\n') {
            let shaped = matched(self.sample.as_bytes(), line.as_bytes()).and_then(|length| line.get(length..));
            // Assembly lines are most of a log, and hold no anchor.
            let is_assembly = shaped.is_some_and(|rest| rest.starts_with("          "));
            match (!is_assembly).then(|| prefix_of(line)).flatten() {
                Some(prefix) => {
                    prefix.clone_into(&mut self.sample);
                    clean.push_str(&line[prefix.len()..]);
                }
                None => clean.push_str(shaped.unwrap_or(line)),
            }
        }
        (clean.len() < block.len()).then_some(clean)
    }
}

fn prefix_of(line: &str) -> Option<&str> {
    let head = (0..=line.len().min(LONGEST + 32)).rev().find_map(|end| line.get(..end))?;
    let prefix = &line[..anchors::in_line(head).next()?];
    // A benchmark's own output lands behind the iteration's heading.
    (prefix.len() <= LONGEST && !prefix.contains("Iteration ")).then_some(prefix)
}

/// The length of the start of `line` that has the shape of `sample`. Numbers match numbers, whatever their
/// padding, and a line that was blank may have lost the prefix's last spaces.
fn matched(sample: &[u8], line: &[u8]) -> Option<usize> {
    let number = |text: &[u8]| {
        let padding = text.iter().take_while(|&&byte| byte == b' ').count();
        let digits = text[padding..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then_some(padding + digits)
    };
    let (mut from, mut at) = (0, 0);
    while from < sample.len() {
        if let Some(length) = number(&sample[from..]) {
            (from, at) = (from + length, at + number(&line[at..])?);
        } else if line.get(at) == Some(&sample[from]) {
            (from, at) = (from + 1, at + 1);
        } else {
            return (line[at..].trim_ascii().is_empty() && sample[from..].trim_ascii().is_empty()).then_some(at);
        }
    }
    Some(at)
}
