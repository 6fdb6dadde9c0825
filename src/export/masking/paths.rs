//! Finds the paths in a line. No syntax marks where one ends, so in doubt more is taken for a path.

use std::ops::Range;

pub const SEPARATORS: [char; 2] = ['/', '\\'];
/// These end a path wherever they stand.
const DELIMITERS: [char; 13] = [':', ',', ';', '=', '"', '`', '<', '>', '|', '&', '\t', '\r', '\n'];
/// These can be in a folder's name, but end the path when no separator follows.
const LOOSE_DELIMITERS: [char; 8] = [' ', '\'', '(', ')', '[', ']', '{', '}'];
/// File systems allow no longer name.
const LONGEST_NAME: usize = 255;
/// As in `OneDrive - Big Company Ltd`.
const MOST_WORDS_IN_NAME: usize = 5;

/// Each path that has a root and a folder.
pub fn find_all(line: &str) -> Vec<Range<usize>> {
    let mut paths: Vec<Range<usize>> = Vec::new();
    for separator in memchr::memchr2_iter(b'/', b'\\', line.as_bytes()) {
        let free_from = paths.last().map_or(0, |path| path.end);
        if separator < free_from {
            continue;
        }
        let Some(root) = root(&line[free_from..separator], &line[separator..]) else { continue };
        let end = separator + length(&line[separator..]);
        let names = line[separator..end].split(SEPARATORS).filter(|name| !matches!(*name, "" | "." | "..")).count();
        // `/x` is more often an option or a tag's end, and `./x` tells nothing.
        if names >= 2 || (names == 1 && root.starts_with(|first: char| first == '~' || first.is_ascii_alphabetic())) {
            paths.push(separator - root.len()..end);
        }
    }
    paths
}

/// What stands before a path's first separator: a drive, `~`, `~name`, dots or nothing. `None` where no path starts.
fn root<'a>(before: &'a str, rest: &str) -> Option<&'a str> {
    let word_length = before.bytes().rev().take(LONGEST_NAME).take_while(is_name_byte).count();
    let (head, word) = before.split_at_checked(before.len() - word_length)?;
    if let Some(head) = before.strip_suffix(':')
        && let Some(outside) = head.strip_suffix(|letter: char| letter.is_ascii_alphabetic())
        && !outside.ends_with(char::is_alphanumeric)
    {
        return Some(&before[outside.len()..]);
    }
    if head.ends_with('~') {
        return Some(&before[head.len() - 1..]);
    }
    let is_web_address = before.ends_with(':') && rest.starts_with("//") && !before.ends_with("file:");
    let is_escape = rest.starts_with('\\') && !rest.starts_with("\\\\");
    match word {
        _ if head.ends_with(SEPARATORS) || is_web_address => None,
        "." | ".." => Some(word),
        "" if is_escape || head.ends_with(['<', '*', '$', '…']) => None,
        "" => Some(""),
        // As in `-I/usr/include`.
        _ if word.len() == 2 && word.starts_with('-') => Some(""),
        _ => None,
    }
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-') || !byte.is_ascii()
}

/// The length of the path that `text` starts with, from its first separator.
fn length(text: &str) -> usize {
    let mut rest = text;
    let mut parent = "";
    loop {
        rest = rest.trim_start_matches(SEPARATORS);
        let window = &rest[..rest.floor_char_boundary(LONGEST_NAME + 1)];
        let name = window.split(DELIMITERS).next().unwrap_or_default().split(SEPARATORS).next().unwrap_or_default();
        if rest[name.len()..].starts_with(SEPARATORS) && is_folder_name(name) {
            parent = name;
            rest = &rest[name.len()..];
        } else if is_drive(rest) {
            // As in `file:/C:/Users`.
            rest = &rest[2..];
        } else {
            return text.len() - rest.len() + last_name(name, parent).len();
        }
    }
}

pub fn is_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic())
}

/// Whether the text between two separators is one name, and not the end of a path and something after it.
fn is_folder_name(name: &str) -> bool {
    let words: Vec<&str> = name.split(' ').collect();
    let starts_something_else = |word: &&str| {
        let is_option = word.len() > 1 && word.starts_with('-');
        let is_score = word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('.');
        word.is_empty() || is_option || is_score || word.starts_with(['@', '~', '.', '±', '≈'])
    };
    let opens_path = name.ends_with(['(', '[', '{', '\'']);
    let follows_file = words.len() > 1 && has_extension(words[0]);
    words.len() <= MOST_WORDS_IN_NAME
        && !name.starts_with(' ')
        && !opens_path
        && !follows_file
        && !words[1..].iter().any(starts_something_else)
}

/// The name that ends a path. A home folder can be `Jane Doe` or `O'Neil`.
fn last_name<'a>(text: &'a str, parent: &str) -> &'a str {
    let mut end = text.len();
    for (index, delimiter) in text.match_indices(LOOSE_DELIMITERS) {
        let goes_on = matches!(delimiter, " " | "'") && text[index + 1..].starts_with(char::is_uppercase);
        if !(holds_homes(parent) && goes_on) {
            end = index;
            break;
        }
    }
    text[..end].trim_end_matches('.')
}

/// As `a.jar` has, and `libc.so.6`, but not `jdk-21.0.1`.
fn has_extension(name: &str) -> bool {
    name.trim_start_matches('.').split('.').skip(1).any(|extension| extension.starts_with(char::is_alphabetic))
}

fn holds_homes(folder: &str) -> bool {
    matches!(folder, "home" | "Users" | "users" | "Documents and Settings")
}

fn names(path: &str) -> Vec<&str> {
    path.split(SEPARATORS).filter(|name| !name.is_empty()).collect()
}

/// The owner of the home folder that a path lies in.
pub fn user(path: &str) -> Option<&str> {
    let names = names(path);
    if let Some(user) = names.first()?.strip_prefix('~') {
        return Some(user);
    }
    names.windows(2).find(|pair| holds_homes(pair[0])).map(|pair| pair[1])
}

/// The folders of a path that may be named after a person: `/home/ann`, but also `/data/ann` and `/home/corp/ann`.
pub fn possible_owners(path: &str) -> Vec<&str> {
    const SYSTEM: [&str; 12] =
        ["usr", "opt", "lib", "etc", "tmp", "var", "proc", "nix", "Library", "System", "Applications", "Windows"];
    let mut names = names(path);
    names.retain(|name| !name.ends_with(':'));
    let is_system = names.first().is_some_and(|root| SYSTEM.contains(root) || root.starts_with("Program Files"));
    let folders = if is_system { &[] } else { names.get(1..names.len().saturating_sub(1).min(3)).unwrap_or_default() };
    let is_name =
        |name: &&str| name.trim_end_matches(|last: char| last.is_ascii_digit()).chars().all(char::is_alphabetic);
    user(path).into_iter().chain(folders.iter().copied().filter(is_name)).collect()
}

pub fn last(path: &str) -> &str {
    names(path).last().copied().filter(|&name| Some(name) != user(path)).unwrap_or_default()
}

/// What is kept of a path: the name of a file or a program, and the kind of build, which the findings need.
/// A folder's name could be anyone's.
pub fn ending(path: &str) -> String {
    let build = ["/fastdebug", "/slowdebug"].into_iter().find(|build| path.contains(&build[1..])).unwrap_or_default();
    match names(path)[..] {
        [.., parent, name] if !holds_homes(parent) && (parent == "bin" || has_extension(name)) => {
            format!("{build}/{name}")
        }
        _ => format!("{build}/"),
    }
}
