//! Where rows start in a collapsed table of regions, methods or sources.

use super::{Breaks, Cells, anchors, tokens};

/// Returns how much of `text` is the table.
pub fn find(text: &str, cells: Cells, breaks: &mut Breaks) -> usize {
    let mut in_row = 0;
    let mut previous = "";
    for (at, token) in tokens(text) {
        if token == "#" && anchors::is_setting(&text[at..]) {
            return at;
        }
        // Names hold bare numbers too: `level 4`, `compile id 513`, `interpreter iaload 46 iaload`.
        let in_name =
            || ["level", "id", "version", "<...other"].contains(&previous) || is_codelet(previous, &text[at..]);
        if cells.is_count(token) && !(cells.bare && in_name()) {
            // Rows whose tag-like names were stripped leave only numbers, so a full row ends too.
            if in_row == 0 || in_row == cells.most() {
                breaks.before(at);
                in_row = 0;
            }
            in_row += 1;
        } else {
            in_row = 0;
        }
        previous = token;
    }
    text.len()
}

/// The interpreter names its code `iaload 46 iaload`.
fn is_codelet(before: &str, number: &str) -> bool {
    before.starts_with(|c: char| c.is_ascii_lowercase()) && number.split(' ').nth(1) == Some(before)
}
