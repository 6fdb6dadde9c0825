//! Listings for tests, written as assembly with the expectation beside the line:
//!
//! ```text
//!       top:  cmp %edx,%ecx      // range check
//! 40.0%       jae @fail          // range check
//!             jmp @top
//! ```
//!
//! A line is one instruction, four bytes after the last. It can start with a share and a label. `@label` is that
//! label's address, and an address far away if no line has it. HotSpot's comments follow a `;`, as in a log.

const START: u64 = 0x7f00_0000_1000;
const FAR_AWAY: u64 = START + 0x10_0000;

pub struct Assembly {
    /// As JMH would print it.
    pub log: String,
    /// Per instruction, what stands after `//`.
    pub expected: Vec<String>,
    sources: Vec<String>,
}

/// A run of one benchmark that takes `nanos`, and whose only hot region is this listing.
pub fn scored(nanos: u32, source: &str) -> String {
    format!(
        "# Benchmark: a.B.get\nResult \"a.B.get\":\n {nanos}.000 ns/op\n Column 1: cycles (9000 events)\n\
         ....[Hottest Region 1]\nc2, level 4, a.B::get, version 1\n{}{}\n 100.00%  <total>\n",
        Assembly::new(source).log,
        ".".repeat(100)
    )
}

impl Assembly {
    pub fn new(source: &str) -> Self {
        let lines: Vec<Line> = source.lines().filter(|line| !line.trim().is_empty()).map(Line::new).collect();
        let address_of =
            |label: &str| lines.iter().position(|line| line.label == Some(label)).map_or(FAR_AWAY, address);
        let has_shares = lines.iter().any(|line| line.share.is_some());
        let mut log = String::new();
        for (number, line) in lines.iter().enumerate() {
            let resolve = |word: &&str| match word.strip_prefix('@') {
                Some(label) => format!("{:#018x}", address_of(label)),
                None => word.to_string(),
            };
            let text: Vec<String> = line.words.iter().map(resolve).collect();
            let share = line.share.unwrap_or(if has_shares { "" } else { "1.00%" });
            log += &format!("{share:>8}  {:#018x}:  {}\n", address(number), text.join(" "));
        }
        let expected = lines.iter().map(|line| line.expected.to_owned()).collect();
        Self { log, expected, sources: lines.iter().map(|line| line.words.join(" ")).collect() }
    }

    /// Takes what was found for each instruction, in order.
    #[track_caller]
    pub fn assert(&self, actual: impl IntoIterator<Item = String>) {
        let beside = |notes: &[String]| -> String {
            self.sources.iter().zip(notes).map(|(source, note)| format!("{source:60} // {note}\n")).collect()
        };
        let actual: Vec<String> = actual.into_iter().collect();
        assert!(actual == self.expected, "expected:\n{}\nfound:\n{}", beside(&self.expected), beside(&actual));
    }
}

fn address(line: usize) -> u64 {
    START + 4 * line as u64
}

struct Line<'a> {
    share: Option<&'a str>,
    label: Option<&'a str>,
    words: Vec<&'a str>,
    expected: &'a str,
}

impl<'a> Line<'a> {
    fn new(line: &'a str) -> Self {
        let (code, expected) = line.split_once("//").unwrap_or((line, ""));
        let mut words = code.split_whitespace().peekable();
        let share = words.next_if(|word| word.ends_with('%'));
        let label = words.next_if(|word| word.ends_with(':')).map(|word| word.trim_end_matches(':'));
        Self { share, label, words: words.collect(), expected: expected.trim() }
    }
}
