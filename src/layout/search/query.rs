//! What the words of a search match.

/// People spell a method as Java, HotSpot, a stack trace or Javadoc does. These all become `a.b.square.area`.
pub fn normalised(text: &str) -> String {
    text.to_lowercase().replace("::", ".").replace(['$', '#', '/'], ".")
}

pub struct Query {
    words: Vec<String>,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let word = |typed: &str| {
            let mut word = normalised(typed.trim_start_matches('…').trim_end_matches("()"));
            // `a.Dispatch.area(Dispatch.java:32)` and `Dispatch.java:32`, as in a stack trace.
            if let Some((method, place)) = word.strip_suffix(')').and_then(|frame| frame.split_once('('))
                && let Some((_, line)) = place.rsplit_once(':')
            {
                word = format!("{method}:{line}");
            }
            for extension in [".java:", ".kt:", ".scala:"] {
                word = word.replace(extension, ":");
            }
            word
        };
        let typed = typed.trim_start().strip_prefix("at ").unwrap_or(typed);
        Self { words: typed.split_whitespace().map(word).filter(|word| !word.is_empty()).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether a [`normalised`] text holds every word.
    pub fn matches(&self, text: &str) -> bool {
        self.words.iter().all(|word| holds(text, word))
    }

    /// Whether the query is this word and nothing else.
    pub fn is(&self, word: &str) -> bool {
        matches!(&self.words[..], [only] if only.eq_ignore_ascii_case(word))
    }

    /// The whole address that the query is, if it is one.
    pub fn address(&self) -> Option<u64> {
        let [word] = &self.words[..] else { return None };
        u64::from_str_radix(word.trim_start_matches("0x").trim_end_matches(':'), 16).ok()
    }
}

/// `L3` is not in `L31` or `mul3`, and `area:3` is not in `area:32`.
fn holds(text: &str, word: &str) -> bool {
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if stem.len() == word.len() || !(stem == "l" || stem.ends_with(':')) {
        return text.contains(word);
    }
    text.split(' ').any(|part| if stem == "l" { part == word } else { part.ends_with(word) })
}
