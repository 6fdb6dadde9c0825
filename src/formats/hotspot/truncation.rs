//! Finds out whether a listing was cut off at some column, as a pager, an editor or `cut` leaves it.

use super::line::{AssemblyLine, classify};
use super::{PrintedBody, PrintedInstruction};
use crate::formats::lines::Line;
use crate::input::pieces;
use crate::model::{Body, Span};

/// No window that cuts lines is wider.
const WIDEST: usize = 200;
/// Spaces at the cut may be gone too. At most this many stand between a mnemonic and its operands.
const PADDING: usize = 7;
/// binutils and HotSpot pad an address to this many characters.
const PADDED_ADDRESS: usize = 18;

/// The width of the longest lines, if one of them visibly breaks off.
pub fn cut_width<'a>(text: &str, parts: impl Iterator<Item = &'a Span>) -> Option<usize> {
    let mut widest = 0;
    let mut is_broken = false;
    for part in parts {
        for (offset, line) in pieces(part.of(text), b'\n') {
            // The last line of a run that was stopped breaks off for another reason.
            if line.len() < widest || part.start as usize + offset + line.len() == text.len() {
                continue;
            }
            let width = line.chars().count();
            if width > WIDEST {
                return None;
            }
            if width >= widest {
                is_broken = (is_broken && width == widest) || breaks_off(line);
                widest = width;
            }
        }
    }
    if is_broken { Some(widest) } else { None }
}

fn breaks_off(line: &str) -> bool {
    let is_open = |text: &str, open: char, close: char| text.matches(open).count() > text.matches(close).count();
    let comments = match classify(line) {
        AssemblyLine::Instruction { text, comments: "", .. } => {
            let last = text.rsplit([' ', '\t']).next().unwrap_or("");
            let is_short_address =
                last.starts_with("0x0000") && last.len() < PADDED_ADDRESS && !last.contains([',', '(']);
            let is_remark = text.contains('<') || text.contains("//");
            return !is_remark
                && (is_open(text, '(', ')')
                    || is_open(text, '[', ']')
                    || text.ends_with([',', '%', '$', '…'])
                    || is_short_address);
        }
        AssemblyLine::Instruction { comments, .. } | AssemblyLine::Comments(comments) => comments,
        AssemblyLine::Other => return false,
    };
    match comments.trim_ascii_start().strip_prefix("- ") {
        Some(frame) => !frame.contains('@') || is_open(frame, '(', ')'),
        None => comments.starts_with('*') && is_open(comments, '{', '}'),
    }
}

impl PrintedBody<'_> {
    /// Marks the instructions whose operands reach the column at which the text was cut off.
    pub fn mark_cut(&mut self, text: &str, width: usize) {
        let is_cut = |instruction: &PrintedInstruction| {
            let Some(line) = Line::starting_at(text, instruction.offset as usize) else { return false };
            let line = line.span.of(text);
            let reach = line.chars().count() + if instruction.operands.is_empty() { PADDING } else { 0 };
            !line.contains(';')
                && reach >= width
                && !(line.ends_with(' ') && !instruction.operands.is_empty() && !line.ends_with(", "))
        };
        // The lines of a hex dump that are cut off only leave gaps.
        if self.kind == Body::Assembly {
            for instruction in &mut self.instructions {
                instruction.is_cut = is_cut(instruction);
            }
        }
    }
}
