//! Questions about a run of names and signs.

pub(super) fn pieces(name: &str) -> impl Iterator<Item = &str> {
    let is_number = name.starts_with(|first: char| first.is_ascii_digit());
    name.split(move |letter| letter == '.' && !is_number)
        .flat_map(|piece| [".", piece])
        .skip(1)
        .filter(|piece| !piece.is_empty())
}

pub(super) fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn depth_step(word: &str) -> i32 {
    match word {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// What stands between the bracket that `words` begin with and its partner.
pub fn enclosed<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let is_inside = |word: &&&str| {
        depth += depth_step(word);
        depth > 0
    };
    words.get(1..words.iter().take_while(is_inside).count()).unwrap_or_default()
}

/// The statement that `words` begin with.
pub fn statement<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let mut depth = 0;
    let is_last = |index: &usize| {
        depth += depth_step(words[*index]);
        let goes_on = words.get(index + 1).is_some_and(|next| ["else", "catch", "finally"].contains(next));
        depth < 0 || (depth == 0 && [";", "}"].contains(&words[*index]) && !goes_on)
    };
    (0..words.len()).find(is_last).map_or(words, |last| &words[..=last])
}

/// The chain of names, calls and indices that some words end in, before a dot.
pub(super) fn receiver<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let Some(words) = words.strip_suffix(&["."]) else { return &[] };
    let (mut depth, mut after) = (0, ".");
    let is_part = |&&word: &&&'a str| {
        let was_inside = depth < 0;
        depth += depth_step(word);
        let is_joined = [".", "(", "["].contains(&std::mem::replace(&mut after, word));
        depth < 0 || (was_inside && depth == 0) || word == "." || (is_name(word) && is_joined)
    };
    &words[words.len() - words.iter().rev().take_while(is_part).count()..]
}

/// A field of the same name does not count.
pub fn names_any(words: &[&str], names: &[String]) -> bool {
    let before = std::iter::once(&"").chain(words);
    before.zip(words).any(|(&before, word)| before != "." && names.iter().any(|name| name == word))
}

/// The names that get a value: `x` of `x = …`, and of `for (T x : …)`.
pub fn assigned<'a>(words: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    words.windows(3).filter_map(|words| match *words {
        [name, "=" | ":", next] if is_name(name) && !["=", ":"].contains(&next) => Some(name),
        _ => None,
    })
}

/// Those too that are updated, stored into or taken from.
pub fn changed<'a>(words: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    let is_update =
        |after: &[&str]| matches!(after, ["+" | "-" | "*" | "/", "=", ..] | ["+", "+", ..] | ["-", "-", ..]);
    let is_changed = move |&index: &usize| match &words[index + 1..] {
        [".", "poll" | "pop" | "next" | "take", ..] => true,
        after @ ["[", ..] => {
            let after = after.get(enclosed(after).len() + 2..).unwrap_or_default();
            is_update(after) || matches!(after, ["=", next, ..] if *next != "=")
        }
        after => is_update(after) || words[..index].ends_with(&["+", "+"]),
    };
    assigned(words)
        .chain((0..words.len()).filter(|&index| is_name(words[index])).filter(is_changed).map(|index| words[index]))
}

/// Of the parenthesis that `words` begin with.
pub(super) fn arguments<'a>(words: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let mut depth = 0;
    let is_comma = |word: &&str| {
        depth += depth_step(word);
        depth == 0 && *word == ","
    };
    enclosed(words).split(is_comma).collect()
}
