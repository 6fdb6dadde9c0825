//! Text from a log as one argument of a command.

/// The spelling that sh and cmd.exe both read as `text`. `None` when there is none.
pub(super) fn quoted(text: &str) -> Option<String> {
    if text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-+=.:/".contains(letter)) {
        return Some(text.to_owned());
    }
    let mut spelling = String::from('"');
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            // One of the shells acts on each of these even between double quotes.
            '"' | '`' | '%' | '!' => return None,
            _ if letter.is_control() => return None,
            '\\' if letters.peek().is_none_or(|next| "\\$ ".contains(*next)) => return None,
            // In `"a.B$"C"::m"`, sh finds no variable after the dollar sign, and both shells join the three pieces.
            '$' => spelling += &format!("$\"{}\"", letters.next_if(char::is_ascii_alphanumeric)?),
            _ => spelling.push(letter),
        }
    }
    Some(match spelling.strip_suffix('"') {
        Some(closed) if spelling.len() > 1 => closed.to_owned(),
        _ => spelling + "\"",
    })
}
