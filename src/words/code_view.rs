//! What the views of code say: the listing, its cards, the source beside it, the graph and the inlined methods.

use super::causes::{self, Worded};
use super::numbers::{self, counted, grouped, short_address};
use super::{advice, findings, loops, reading};
use crate::explain::idioms::Zeroed;
use crate::explain::inlining::Outcomes;
use crate::explain::ledger::Line;
use crate::explain::ledger::{Skid, Wait};
use crate::explain::{Analysis, Compiled, ExplainedLoop};
use crate::flow::Carried;
use crate::isa::Kind;
use crate::model::{Code, CountMode, Coverage, EventId, InlineSite, InstId, Scale, Share};
use crate::model::{is_harness, method_label, short_method};

/// Code that is further apart than this is not one method with a hole in it.
const LARGEST_GAP: u64 = 1 << 20;

pub const APPROXIMATE_SOURCE: &str = "Each instruction counts for the next scope comment, which C2 can misplace";
pub const UNCERTAIN_EVENT: &str = "The text lost its columns: this number may belong to another event";
pub const EXACT_HEAT: &str = "Counted from perf's own samples";
pub const PRINTED_HEAT: &str = "As JMH printed it";
pub const NO_TIME: &str = "There is no time per operation for this event and benchmark";
pub const NO_FRAMES: &str =
    "This profile has no inline frames. They come from the comments in listings of compiled Java code.";
pub const FLAME_KEY: &str = "Your code is orange, and inlined frames are in italics.";
pub const KINDS_KEY: &str = "A frame has the colour of its largest kind in the bar above.";
pub const INTERPRETED_ROOT: &str = "JMH's loop and other interpreted callers";
pub const FLAME_HINT: &str = "Point at a frame for its whole name, and click it to zoom.";
pub const GAINS_KEY: &str = "Red methods take more time than on the other side, and blue ones less.";

pub fn stacks_are_from(stacks: &crate::model::Stacks) -> String {
    use crate::model::StackSource::*;
    let source = match stacks.source {
        Unwound => "These stacks are perf's. The shares are of the benchmark's threads, without the JVM's others.",
        Jfr => "These stacks are JFR's.",
        Collapsed => "These stacks are those of the file.",
        Inlined => {
            "The log has no stacks, so each compiled method is a root, with what it inlines. hotloop record gets the callers."
        }
    };
    let coverage = stacks.coverage.map(|own| format!(" They cover about {own:.0}% of the time.")).unwrap_or_default();
    format!("{source}{coverage} Inlined frames and lines are approximate.")
}
pub const PARTIAL_HEAT: &str = "A hex dump has only a part of its samples.";
pub const OTHER_VERSION: &str =
    "The profile names lines beyond the end of this file, so it is not the version that ran.";
pub const NOT_IN_FILE: &str = "No listed code of this benchmark is from this file.";
pub const ASK_FOR_SOURCE: &str = "Drop .java, .kt or .scala files on the page to see them beside the code.";

/// `15 cool instructions · 0.14%`
pub fn fold(compiled: Compiled, insts: &[InstId], heat: Option<String>) -> String {
    let is_padding = insts.iter().all(|&inst| compiled.ops[inst].kind == Kind::Nop);
    let noun = match heat {
        _ if is_padding => "padding instruction",
        Some(_) => "cool instruction",
        None => "unsampled instruction",
    };
    with_heat(counted(insts.len(), noun), heat)
}

/// `3 cold blocks · 0.14%`
pub fn folded_blocks(blocks: usize, heat: Option<String>) -> String {
    with_heat(counted(blocks, "cold block"), heat)
}

fn with_heat(text: String, heat: Option<String>) -> String {
    match heat {
        Some(heat) => format!("{text} · {heat}"),
        None => text,
    }
}

/// What lies between an instruction and the one that is listed before it.
pub fn gap(code: &Code, after: InstId) -> String {
    match code.address(after) - code.address(after - 1) {
        bytes if bytes < LARGEST_GAP => format!("about {} bytes are not in the log", grouped(bytes as f64, 0)),
        _ => "other code, elsewhere in memory".to_owned(),
    }
}

/// An instruction's innermost frame: `kept:30`. Its class is named if it is not that of the outermost method.
pub fn origin(code: &Code, inst: InstId) -> Option<String> {
    let innermost = code.attributed(inst).next()?;
    let method = code.method(innermost);
    let (class, bare_name) = method.rsplit_once("::").unwrap_or(("", method));
    let outermost = code.attributed(inst).map(|site| code.method(site)).filter(|method| !is_harness(method)).last();
    let name = match outermost.and_then(|outer| outer.rsplit_once("::")) {
        None if is_harness(method) => "JMH stub",
        Some((outer_class, _)) if outer_class == class => bare_name,
        _ => short_method(method),
    };
    Some(innermost.line.map_or_else(|| name.to_owned(), |line| format!("{name}:{line}")))
}

/// One frame of an instruction's printed scope: `iaload in RangeCheck::kept line 30, bci 21`.
pub fn frame(code: &Code, inst: InstId, depth: usize) -> String {
    let scope = code.instructions[inst].scope;
    let Some(site) = code.frames(scope).nth(depth) else { return String::new() };
    let lead = match code.bytecode_text(scope) {
        _ if depth > 0 => "called from".to_owned(),
        "" => "in".to_owned(),
        bytecode => format!("{bytecode} in"),
    };
    let line = site.line.map(|line| format!(" line {line}")).unwrap_or_default();
    format!("{lead} {}{line}, bci {}", short_method(code.method(site)), site.bci)
}

/// `line 30`, or the bytecode index where the class has no lines.
pub fn line_or_bci(site: &InlineSite) -> String {
    site.line.map_or_else(|| format!("bci {}", site.bci), |line| format!("line {line}"))
}

/// Where an instruction's frames come from.
pub fn basis_of_frames(code: &Code, inst: InstId) -> String {
    let instruction = &code.instructions[inst];
    let comment = if instruction.scope.is_some() { "this line's" } else { "the next" };
    match code.bytecode_text(instruction.run_scope) {
        "" => format!("From {comment} scope comment. Approximate."),
        bytecode => format!("From {comment} scope comment ({bytecode}). Approximate."),
    }
}

/// A method of the inline frames.
pub fn method(name: &str) -> String {
    if name.is_empty() { "code without frames".to_owned() } else { method_label(name).to_owned() }
}

/// A sum over lines of a hex dump is only a lower bound.
pub fn sum_of_lines(coverage: Coverage, sum: String) -> String {
    if coverage == Coverage::Partial { format!("{sum} placed") } else { sum }
}

pub fn no_heat(coverage: Coverage) -> &'static str {
    if coverage == Coverage::Partial { "not printed" } else { "none" }
}

/// What a loop's heading says. What deserves attention comes first, so that a narrow window does not cut it off.
pub fn loop_phrases(explained: &ExplainedLoop) -> Vec<loops::Phrase> {
    let mut phrases = loops::phrases(explained);
    if let Some(address) = explained.shape.starts_at {
        let text = format!("starts outside the listing, at {}", short_address(address));
        phrases.insert(0, loops::Phrase { text, deserves_attention: true });
    }
    phrases.sort_by_cached_key(|phrase| !phrase.deserves_attention);
    phrases
}

/// What to say of a loop in place of a list of chains.
pub fn no_chains(carried: &Carried) -> Option<&'static str> {
    match carried {
        Carried::Found { step: Some(_), chains } if chains.is_empty() => Some(
            "Apart from counters and plain copies such as spills, no register or stack slot depends on its own value \
             from the trip before.",
        ),
        Carried::NotFollowed(crate::flow::NotFollowed::TooLarge) => {
            Some("This method is too large for its values to be followed, so chains were not looked for.")
        }
        _ => None,
    }
}

/// What late samples waited for: `the idiv`, `the array load`.
fn wait(compiled: Compiled, skid: &Skid) -> Option<String> {
    let mnemonic = compiled.code.mnemonic(skid.inst);
    let fill = if compiled.code.arch.is_x86() { "rep stos" } else { "dc zva" };
    Some(match skid.wait? {
        Wait::Division => format!("the {mnemonic}"),
        Wait::Fill(Some(Zeroed::Array)) => format!("the {fill} that zeroes the new array"),
        Wait::Fill(Some(Zeroed::Object)) => format!("the {fill} that zeroes the new object"),
        Wait::Fill(_) => format!("the {fill}"),
        Wait::G1Fence => "the fence of G1's post-barrier".to_owned(),
        Wait::Fence => "a memory fence".to_owned(),
        Wait::Atomic => format!("the atomic {mnemonic}"),
        Wait::Call => "a call".to_owned(),
        Wait::ArrayLoad => "the array load".to_owned(),
        Wait::Load => "the load".to_owned(),
    })
}

/// The sentence on late samples, up to the address of the instruction that they waited for.
pub fn late_samples(compiled: Compiled, inst: InstId) -> Option<(String, InstId)> {
    let skid = compiled.skid(inst)?;
    let sentence = match wait(compiled, &skid) {
        Some(wait) => format!("They most likely belong to {wait}, at "),
        None => "They may belong to the instructions just before this one, ending at ".to_owned(),
    };
    Some((sentence, skid.inst))
}

pub fn candidates(count: usize) -> &'static str {
    if count == 1 {
        "The log does not say where this call goes. This listed method has its name:"
    } else {
        "The log does not say where this call goes. These listed methods have its name:"
    }
}

pub fn sampling_error(share: Share, all_samples: u64) -> String {
    format!(
        "{} of {} samples. The range is two standard deviations of sampling error.",
        numbers::share(share),
        grouped(all_samples as f64, 0)
    )
}

pub fn region_unit(total: &str) -> String {
    format!("Derived: shares of this method's listed regions, which hold {total}")
}

pub fn time_unit(whole: &str) -> String {
    format!("Estimated: each share of the samples times {whole}")
}

pub const STACKS_WITHOUT_ASSEMBLY: &str = "This profile has call stacks and no assembly. Assembly comes from JMH's \
    perfasm profiler, which “hotloop record” uses wherever perf works.";

pub fn unlisted(share: Share) -> String {
    format!("{} of samples have no listing", numbers::share(share))
}

/// The line below the hits of a search.
pub fn hit_count(shown: usize, total: usize) -> String {
    if shown < total {
        format!("{} of {}", grouped(shown as f64, 0), counted(total, "hit"))
    } else {
        counted(total, "hit")
    }
}

pub fn no_hits(is_raw: bool) -> &'static str {
    if is_raw {
        "Not in the text. Case matters here."
    } else {
        "Not in this benchmark's code. The raw log searches all text."
    }
}

pub fn unsearched(compilations: usize) -> String {
    format!("{} without samples: found only by name or address", counted(compilations, "method"))
}

/// Why a line of the raw log leads nowhere.
pub fn no_instruction_on(line: usize) -> String {
    format!("Line {} is no listed instruction.", line + 1)
}

pub const NOT_IN_TEXT: &str = "This instruction has no line of its own in the open files.";

/// `Sum.ints (size=4096) · 153.500 ± 1.200 ns/op`
pub fn excerpt_title(title: &str, compiled: Compiled) -> String {
    match compiled.analysis.benchmark().and_then(|benchmark| benchmark.score.as_ref()) {
        Some(score) => format!("{title} · {}", numbers::score(score)),
        None => title.to_owned(),
    }
}

/// The method, the JVM, and what the numbers are.
pub fn excerpt_context(compiled: Compiled, jvm: Option<String>, measure: Option<String>) -> String {
    let owner = compiled.owner();
    let mut parts = Vec::new();
    if !owner.name.is_empty() {
        parts.push(format!("{} {}", owner.short_name(), owner.compilation()));
    }
    parts.extend(jvm);
    parts.extend(measure);
    parts.join(" · ")
}

/// What the numbers of a listing are, in the unit that JMH printed.
pub fn printed_measure(scale: &Scale, event: EventId) -> String {
    let name = scale.events[event].name.as_ref().map(|name| format!("{name} ")).unwrap_or_default();
    match scale.mode {
        CountMode::Percent => format!("% of all {name}samples"),
        CountMode::Raw => format!("numbers of {name}samples"),
        CountMode::Normalised => format!("{name}samples per operation"),
    }
}

/// The warnings that go along with every excerpt of a profile.
pub fn qualifications(analysis: &Analysis) -> Vec<String> {
    let advice = match &analysis.run {
        Some(run) => advice::messages(&run.benchmark, run.fork, Some(&analysis.profile)),
        None => analysis.profile.diagnostics.iter().map(reading::message).collect(),
    };
    let warnings = findings::of_profile(analysis).into_iter();
    advice.into_iter().map(|advice| advice.message).chain(warnings.map(|remark| remark.message())).collect()
}

pub const GRAPH_LEGEND: &str = "Red: the hottest path, estimated.";

pub fn graph_too_large(blocks: usize) -> String {
    format!("{} are too many to draw. Fold the cold ones, or show only a loop.", counted(blocks, "block"))
}

pub const LEDGER_IS_ESTIMATED: &str = "Estimated: late samples are given to the instructions that they waited for";

/// A line of the ledger that is no cause.
pub fn ledger_line(analysis: &Analysis, line: &Line) -> Worded {
    let mut detail =
        format!("About {} of the samples. {}", numbers::share(line.share), causes::kind_meaning(line.kind));
    let unlisted = analysis.ledger().entries_of(line.kind).filter(|entry| entry.compilation().is_none());
    let names: Vec<String> = unlisted.filter_map(|entry| Some(entry.owner(analysis)?.short_name())).take(3).collect();
    if !names.is_empty() {
        detail += &format!(" The largest parts without a listing: {}.", names.join(", "));
    }
    Worded {
        kind: None,
        headline: format!("{}.", numbers::capitalised(causes::kind_name(line.kind))),
        detail,
        certainty: None,
        remedy: None,
        command: None,
        source: None,
        insts: line.insts.clone(),
    }
}

/// The counts of a bytecode's branch, for the instruction that it became.
pub fn outcomes(outcomes: Outcomes) -> String {
    let times = |count: u64| counted(count as usize, "time");
    format!(
        "For this instruction, that means to jump {} and to fall through {}.",
        times(outcomes.jumped),
        times(outcomes.fell_through)
    )
}

/// Beside an edge of the graph: `4,102×`.
pub fn edge_count(count: u64) -> String {
    format!("{}×", grouped(count as f64, 0))
}

pub const EDGE_COUNTS: &str = "Counts: the compiler's profile.";
pub const DECISIONS_ARE_FROM: &str = "from the saved log, hottest first";
pub const CALLEE_HEAT: &str = "The callee's own compiled code, from all of its callers";
pub const ASK_FOR_DECISIONS: &str = "To see why the compiler inlined a call or did not, run with hotloop record, or open \
    the file of perfasm's saveLog=true beside this log.";
