//! Where rows start in a collapsed table of regions, methods or sources.

use super::{Breaks, Cells, anchors, words};

/// Returns how much of `text` is the table.
pub fn find(text: &str, cells: Cells, breaks: &mut Breaks) -> usize {
    let mut counts_in_row = 0;
    let mut previous = "";
    for (offset, word) in words(text) {
        let rest = &text[offset..];
        if anchors::is_setting(rest) {
            return offset;
        }
        if cells.is_count(word) && !(cells.are_bare && is_in_name(previous, rest)) {
            // Rows whose tag-like names were stripped leave only numbers, so a full row ends too.
            if counts_in_row == 0 || counts_in_row == cells.most() {
                breaks.before(offset);
                counts_in_row = 0;
            }
            counts_in_row += 1;
        } else {
            counts_in_row = 0;
        }
        previous = word;
    }
    text.len()
}

/// Names hold bare numbers too: `level 4`, `compile id 513`, and the interpreter's `iaload 46 iaload`.
fn is_in_name(previous: &str, from_number: &str) -> bool {
    let is_bytecode = previous.starts_with(|first: char| first.is_ascii_lowercase())
        && from_number.split(' ').nth(1) == Some(previous);
    is_bytecode || ["level", "id", "version", "<...other"].contains(&previous)
}
