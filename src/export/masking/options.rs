//! Finds the private values among a JVM's options. The lists say what may stay, and all else goes.

use super::paths;
use crate::model::is_masked;
use std::ops::Range;

/// The starts of the properties that choose how the JDK, Graal or JMH works.
const KNOWN_PROPERTIES: &str = "jmh.blackhole. jmh.executor jdk.incubator. jdk.graal. jdk.virtualThreadScheduler. graal. \
    jvmci. java.lang. java.util.concurrent. java.security.manager java.locale.providers file.encoding stdout.encoding \
    stderr.encoding sun.jnu.encoding user.language user.country user.variant user.timezone";

/// The starts of the options that stay whole, but for their paths.
const KNOWN_OPTIONS: &str = "-XX: -Xm -Xs -Xint -Xcomp -Xbatch -Xrs -Xlog -Xverify -Xno -Xbootclasspath -Xcheck -mx -ms -ea \
    -da -esa -dsa -server -client -verbose -cp -classpath -jar --add- --enable- --illegal- --module-path --patch-module \
    --class-path --sun-misc-unsafe --finalization @";

const AGENTS: [&str; 3] = ["-javaagent:", "-agentlib:", "-agentpath:"];

/// A name that ends so has a private value, even if that is a number.
const SECRET_NAMES: &str =
    "password passwd pwd passphrase secret token credential credentials apikey accesskey privatekey";

/// A longer parameter is data, and no name of a variant.
const LONGEST_PARAMETER: usize = 32;

/// Ascending.
pub fn private_in(line: &str) -> Vec<Range<usize>> {
    let line = line.trim_end();
    let mut private = match start_of_options(line) {
        Some(start) => in_options(line, start),
        None => in_prose(line),
    };
    private.retain(|value| !value.is_empty() && !is_masked(&line[value.clone()]));
    private
}

/// Where the options start in a line that has nothing else: JMH's, the JVM's about its environment, or a saved log's.
fn start_of_options(line: &str) -> Option<usize> {
    let after = |lead: &str| Some(line.find(lead)? + lead.len());
    let picked_up = || after("Picked up ").and_then(|_| after("OPTIONS: "));
    let of_saved_log = || line.ends_with("</args>").then(|| line.len() - line.trim_start().len());
    after("# VM options: ").or_else(picked_up).or_else(of_saved_log)
}

/// JMH quotes nothing, so a value lasts until the next option.
fn in_options(line: &str, start: usize) -> Vec<Range<usize>> {
    let end = line.strip_suffix("</args>").unwrap_or(line).trim_end().len().max(start);
    let spaces = line[start..end].match_indices(' ').map(|(space, _)| start + space);
    let ends = spaces.filter(|space| line[space + 1..].trim_start_matches(['"', '\'']).starts_with(['-', '@']));
    let mut private = Vec::new();
    let mut option_start = start;
    for option_end in ends.chain([end]) {
        let option = line[option_start..option_end].trim_start_matches(['"', '\'']);
        let is_known = option == "<none>" || starts_with_one_of(option, KNOWN_OPTIONS);
        let value = match value_of(option) {
            Some(value) => value,
            None if is_known || AGENTS.iter().any(|agent| option.starts_with(agent)) => "",
            None if option.starts_with("-D") && !option.contains(' ') => "",
            None => option,
        };
        private.push(option_end - value.len()..option_end);
        option_start = option_end + 1;
    }
    private
}

/// A shell's command, or a program's message: options, settings of the environment, and addresses with a login or a query.
fn in_prose(line: &str) -> Vec<Range<usize>> {
    let mut private = Vec::new();
    let mut start = 0;
    while start < line.len() {
        let end = start + word_length(&line[start..]);
        let word = line[start..end].trim_start_matches(['"', '\'', '`', '[', '(']);
        let assigned = word.split_once('=').filter(|(name, _)| {
            let is_variable = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
            is_variable || is_secret(name) || (name.starts_with("--") && !starts_with_one_of(name, KNOWN_OPTIONS))
        });
        let value = match (value_of(word), assigned) {
            (Some(value), _) => value,
            (None, Some((name, value))) if is_secret(name) || !is_number_or_boolean(value) => value,
            _ if word.contains("://") && word.contains(['@', '?']) => word,
            _ => "",
        };
        private.push(end - value.len()..end);
        start = end + 1;
    }
    private
}

/// A word of a command ends at a space outside quotes.
fn word_length(text: &str) -> usize {
    let first = text.split(' ').next().unwrap_or(text);
    let open_quote = ['"', '\''].into_iter().find(|&quote| first.matches(quote).count() == 1 && first.contains('='));
    let quoted = open_quote.and_then(|quote| text[first.len()..].find(quote)).unwrap_or(0);
    text[first.len() + quoted..].find(' ').map_or(text.len(), |space| first.len() + quoted + space)
}

/// The private end of a property or an agent's option. It is empty if the value may stay.
fn value_of(option: &str) -> Option<&str> {
    let (name, value) = option.split_once('=')?;
    if AGENTS.iter().any(|agent| name.starts_with(agent)) {
        return Some(value);
    }
    let name = name.strip_prefix("-D")?;
    let bare = value.trim_end_matches([',', ')', ']', '"', '\'', '`']);
    let may_stay = is_number_or_boolean(bare) || (starts_with_one_of(name, KNOWN_PROPERTIES) && is_word(bare));
    Some(if may_stay && !is_secret(name) { "" } else { value })
}

/// Parameters name a benchmark's variants, so short words stay. A path is shortened as any other.
pub fn is_private_parameter(name: &str, value: &str) -> bool {
    let is_path = !value.contains("://") && !paths::find_all(value).is_empty();
    !value.is_empty() && !is_masked(value) && (is_secret(name) || !(is_word(value) || is_path))
}

fn starts_with_one_of(text: &str, starts: &str) -> bool {
    starts.split_whitespace().any(|start| text.starts_with(start))
}

fn is_secret(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    SECRET_NAMES.split(' ').any(|secret| letters.ends_with(secret))
}

fn is_number_or_boolean(value: &str) -> bool {
    /// Longer ones are accounts and cards.
    const MOST_DIGITS: usize = 12;
    matches!(value, "true" | "false") || (value.len() <= MOST_DIGITS && value.parse::<f64>().is_ok())
}

fn is_word(value: &str) -> bool {
    value.len() <= LONGEST_PARAMETER
        && value.chars().all(|letter| letter.is_alphanumeric() || "_.,%+-/\\$ ".contains(letter))
}
