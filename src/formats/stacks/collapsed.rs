//! Collapsed stacks: a line per stack, outermost frame first, and then its weight.
//!
//! ```text
//! shop/Cart.price:38;java/util/ArrayList.contains_[i] 94
//! ```
//!
//! hotloop's own files add a heading and three abbreviations. `^3` stands for the first three frames of the line before,
//! `#7` for the eighth frame that was spelled out, and a last `@7f3a…` is the sampled instruction.

use super::java_method;
use crate::model::{Diagnostic, Frame, FrameId, FrameKind, StackId, StackSource, Stacks, StacksBuilder, is_harness};
use rustc_hash::FxHashMap;

const HEADING: &str = "# hotloop stacks";
const SOURCES: [(&str, StackSource); 3] =
    [("unwound", StackSource::Unwound), ("jfr", StackSource::Jfr), ("collapsed", StackSource::Collapsed)];

/// By the start of a file. Unless that is all of it, its last line is cut.
pub fn starts(head: &str, is_all: bool) -> bool {
    /// No line of a log or of assembly has this many semicolons, and fewer spaces.
    const MANY: usize = 8;
    let is_stack = |line: &str| weighed(line).is_some_and(|(frames, _)| !frames.starts_with([' ', '#', '0']));
    let lines: Vec<&str> = head.lines().filter(|line| !line.trim().is_empty()).collect();
    match lines[..] {
        _ if head.starts_with(HEADING) => true,
        [only] if !is_all => only.matches(';').count() >= MANY.max(only.matches(' ').count()),
        [only] => only.contains(';') && is_stack(only),
        [ref whole @ .., _] => whole.iter().any(|line| line.contains(';')) && whole.iter().all(|line| is_stack(line)),
        [] => false,
    }
}

fn weighed(line: &str) -> Option<(&str, f64)> {
    let (frames, weight) = line.trim_end().rsplit_once([' ', '\t'])?;
    Some((frames.trim_end(), weight.parse().ok().filter(|weight: &f64| (0.0..1e19).contains(weight))?))
}

pub fn read(text: &str) -> Result<Stacks, Diagnostic> {
    let mut builder = StacksBuilder::new(StackSource::Collapsed);
    let is_own = text.starts_with(HEADING);
    // A profiler samples every thread of a fork, and only those in JMH's loop run the benchmark.
    let has_harness = !is_own && text.contains("_jmhStub");
    let mut known: FxHashMap<&str, FrameId> = FxHashMap::default();
    let mut path: Vec<StackId> = Vec::new();
    for (number, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        if let Some(setting) = line.strip_prefix("# ") {
            take_setting(&mut builder.stacks, setting);
            continue;
        }
        let damaged =
            || Diagnostic::BadStacks(format!("line {} is no stack with a count, so it may be cut", number + 1));
        let (frames, weight) = weighed(line).ok_or_else(damaged)?;
        let mut words = frames.split(';').peekable();
        let shared = words.next_if(|word| is_own && word.starts_with('^')).map(|word| word[1..].parse());
        path.truncate(shared.unwrap_or(Ok(0)).map_err(|_| damaged())?);
        let mut address = None;
        for word in words.filter(|word| !word.is_empty() && !word.contains("tid=")) {
            let frame = match word.split_at_checked(1).filter(|_| is_own) {
                Some(("@", hex)) => {
                    address = Some(u64::from_str_radix(hex, 16).map_err(|_| damaged())?);
                    continue;
                }
                Some(("#", index)) => FrameId::new(
                    index.parse().ok().filter(|&index| index < builder.stacks.frames.len()).ok_or_else(damaged)?,
                ),
                _ => *known.entry(word).or_insert_with(|| builder.frame(frame(word, is_own))),
            };
            path.push(builder.call(path.last().copied(), frame));
        }
        let counts = !has_harness || path.iter().any(|&stack| is_harness(&builder.stacks.top(stack).method));
        if let Some(&stack) = path.last().filter(|_| counts && weight > 0.0) {
            builder.sample(stack, weight, address);
        }
    }
    let mut stacks = builder.stacks;
    stacks.count = stacks.count.or(Some(stacks.total() as u64));
    Ok(stacks)
}

fn take_setting(stacks: &mut Stacks, setting: &str) {
    match setting.split_once(": ") {
        Some(("Source", name)) => stacks.source = SOURCES.iter().find(|own| own.0 == name).unwrap_or(&SOURCES[2]).1,
        Some(("Coverage", value)) => stacks.coverage = value.parse().ok().filter(|own| (0.0..=100.0).contains(own)),
        Some(("Samples", count)) => stacks.count = count.parse().ok(),
        Some(("Fork", signature)) => stacks.fork = Some(signature.to_owned()),
        _ => {}
    }
}

/// async-profiler ends a frame in `_[i]` if it was inlined, `_[k]` in the kernel, and `_[j]`, `_[0]` or `_[1]` by its tier.
fn frame(word: &str, is_own: bool) -> Frame {
    let (name, mark) = word.strip_suffix(']').and_then(|word| word.rsplit_once("_[")).unwrap_or((word, ""));
    let with_line = name.rsplit_once(':').and_then(|(name, line)| Some((name, Some(line.parse().ok()?))));
    let (name, line) = with_line.unwrap_or((name, None));
    let is_class = |class: &str| class.split(['/', '.']).any(|part| part.starts_with(char::is_uppercase));
    let kind = if mark == "i" { FrameKind::Inlined } else { FrameKind::Real };
    let line = line.filter(|&line| line > 0);
    match name.split('(').next().and_then(|name| name.rsplit_once('.')) {
        _ if mark == "n" || mark == "k" => Frame::native(name),
        _ if is_own => Frame { method: name.to_owned(), line, kind },
        _ if name.starts_with('/') => Frame::native(name.rsplit('/').next().unwrap_or(name)),
        Some((class, method)) if is_class(class) && !name.contains("::") => {
            Frame { method: java_method(class, method), line, kind }
        }
        _ => Frame::native(name),
    }
}

pub fn write(stacks: &Stacks) -> String {
    let source = SOURCES.iter().find(|own| own.1 == stacks.source).unwrap_or(&SOURCES[2]).0;
    let mut text = format!("{HEADING}\n# Source: {source}\n");
    text.extend(stacks.coverage.map(|coverage| format!("# Coverage: {coverage:.1}\n")));
    text.extend(stacks.count.map(|count| format!("# Samples: {count}\n")));
    text.extend(stacks.fork.iter().map(|fork| format!("# Fork: {fork}\n")));

    let mut callees: FxHashMap<Option<StackId>, Vec<StackId>> = FxHashMap::default();
    for (stack, &(caller, _)) in stacks.nodes.iter_enumerated().rev() {
        callees.entry(caller).or_default().push(stack);
    }
    let mut samples = stacks.samples.clone();
    samples.sort_by_cached_key(|sample| (sample.stack, sample.address));
    let totals = stacks.totals();
    let mut numbers: FxHashMap<FrameId, usize> = FxHashMap::default();
    let mut pending: Vec<(StackId, usize)> = callees.get(&None).into_iter().flatten().map(|&root| (root, 0)).collect();
    let mut is_line_open = false;
    while let Some((stack, depth)) = pending.pop() {
        if totals[stack] <= 0.0 {
            continue;
        }
        if !std::mem::replace(&mut is_line_open, true) {
            text += &format!("^{depth}");
        }
        let next_number = numbers.len();
        match *numbers.entry(stacks.nodes[stack].1).or_insert(next_number) {
            number if number < next_number => text += &format!(";#{number}"),
            _ => text += &format!(";{}", spelled(stacks.top(stack))),
        }
        let first = samples.partition_point(|sample| sample.stack < stack);
        for sample in samples[first..].iter().take_while(|sample| sample.stack == stack) {
            if !std::mem::take(&mut is_line_open) {
                text += &format!("^{}", depth + 1);
            }
            text.extend(sample.address.map(|address| format!(";@{address:x}")));
            text += &format!(" {}\n", sample.weight);
        }
        pending.extend(callees.get(&Some(stack)).into_iter().flatten().map(|&callee| (callee, depth + 1)));
    }
    text
}

fn spelled(frame: &Frame) -> String {
    let name = frame.method.replace(|letter: char| ";#@^=".contains(letter) || letter.is_control(), "?");
    let line = frame.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mark = match frame.kind {
        FrameKind::Real => "j",
        FrameKind::Inlined => "i",
        FrameKind::Native => "n",
    };
    format!("{name}{line}_[{mark}]")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "[main tid=7];a/B.run:3_[j];java/util/ArrayList.contains_[i] 90\n\
                        a/B.run:4;JVM_Sleep;/opt/x/libc.so.6 6\na.B.run:3;a/B$$Lambda/0x01.get 4\n";

    fn lines(stacks: &Stacks) -> Vec<String> {
        let path =
            |stack| stacks.callers(stack).map(|stack| spelled(stacks.top(stack))).collect::<Vec<_>>().join(" < ");
        let mut lines: Vec<_> =
            stacks.samples.iter().map(|own| format!("{} {}", path(own.stack), own.weight)).collect();
        lines.sort_unstable();
        lines
    }

    #[test]
    fn it_reads_the_spellings_of_async_profiler_and_its_own() {
        let stacks = read(FILE).unwrap();
        let expected = [
            "a.B$$Lambda::get_[j] < a.B::run:3_[j] 4",
            "java.util.ArrayList::contains_[i] < a.B::run:3_[j] 90",
            "libc.so.6_[n] < JVM_Sleep_[n] < a.B::run:4_[j] 6",
        ];
        assert_eq!(lines(&stacks), expected);
        assert_eq!(lines(&read(&write(&stacks)).unwrap()), expected);
        assert!(starts(FILE, true) && starts(&FILE[..90], false) && starts(&write(&stacks), true));
    }

    #[test]
    fn any_line_ending_reads_alike() {
        for ending in ["\r", "\r\n", "\r\r\n"] {
            let source = crate::formats::read_bytes("", FILE.replace('\n', ending).as_bytes(), usize::MAX).unwrap();
            assert_eq!(source.text().unwrap().as_str(), write(&read(FILE).unwrap()));
        }
    }

    #[test]
    fn assembly_is_no_stack_and_a_cut_file_is_refused() {
        assert!(!starts("  0x00007f01: mov %eax,%ebx ; line 3\n", true) && !starts("# JMH version: 1.37\n", true));
        assert!(matches!(read("a.B.c;d 1\na.B.c;e"), Err(Diagnostic::BadStacks(why)) if why.starts_with("line 2")));
    }

    #[test]
    fn any_damage_is_read_or_refused() {
        let text = write(&read(FILE).unwrap());
        let mut refused = 0;
        for at in 0..text.len() {
            for stray in ["", "^9", ";#99", ";@", "\n", " -1", "é"] {
                match read(&format!("{}{stray}{}", &text[..at], &text[at + 1..])) {
                    Ok(stacks) => assert_eq!(read(&write(&stacks)).map(|again| again.total()), Ok(stacks.total())),
                    Err(_) => refused += 1,
                }
            }
        }
        assert!(refused > 0);
    }
}
