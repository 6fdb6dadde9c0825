//! A loop's facts, the same on the page and in the terminal.

use super::numbers::{counted, significant};
use crate::explain::bound::Resource;
use crate::explain::idioms::IdiomKind;
use crate::explain::{Compiled, ExplainedLoop, Role, Stage};
use crate::flow::{Chain, Location};
use crate::isa::{self, VectorWidth};
use crate::model::{Arch, InstId};

/// A chain is named by at most this many mnemonics.
const MOST_MNEMONICS: usize = 4;

pub fn name(explained: &ExplainedLoop) -> &'static str {
    match explained.facts.role {
        Role::Measurement => "JMH measurement loop",
        Role::StripMining => "Strip-mining loop",
        Role::Plain if explained.shape.is_open() => "Partly listed loop",
        Role::Plain if let Some((own, _)) = explained.stages().into_iter().find(|own| own.1.id == explained.id) => {
            stage(own)
        }
        Role::Plain if explained.shape.has_children => "Outer loop",
        Role::Plain if explained.shape.parent.is_some() => "Inner loop",
        Role::Plain => "Loop",
    }
}

pub fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Pre => "Pre-loop",
        Stage::Main => "Main loop",
        Stage::Post => "Post-loop",
    }
}

/// `scalar`, `512-bit` or `partly 128-bit`.
pub fn width(explained: &ExplainedLoop) -> String {
    let partly = if explained.is_partly_vector() { "partly " } else { "" };
    match explained.facts.work.vector {
        None => "scalar".to_owned(),
        Some(VectorWidth::Scalable) => format!("{partly}scalable"),
        Some(VectorWidth::Bits(bits)) => format!("{partly}{bits}-bit"),
    }
}

/// One fact of a loop, in a few words.
pub struct Phrase {
    pub text: String,
    pub deserves_attention: bool,
}

/// Absences are stated too.
pub fn phrases(explained: &ExplainedLoop) -> Vec<Phrase> {
    let plain = |text: String| Phrase { text, deserves_attention: false };
    let ExplainedLoop { shape, facts, .. } = explained;
    let noun = if shape.is_open() { "listed instruction" } else { "instruction" };
    let mut phrases = vec![plain(counted(shape.insts.len(), noun))];
    if explained.compiled.code.arch == Arch::Unknown {
        return phrases;
    }
    if let Some(step) = facts.carried.step() {
        phrases.push(plain(format!("index {step:+}")));
    }
    if !explained.is_body() {
        return phrases;
    }
    let work = &facts.work;
    phrases.push(plain(if work.vector.is_none() { width(explained) } else { format!("{} vectors", width(explained)) }));
    for (count, noun) in [(work.loads, "load"), (work.stores, "store"), (work.calls, "call")] {
        phrases.push(plain(counted(count, noun)));
    }
    let checks = [
        (IdiomKind::RangeCheck, "range check"),
        (IdiomKind::TypeCheck, "type check"),
        (IdiomKind::NullCheck, "null check"),
    ];
    let others = [(IdiomKind::Allocation, "allocation"), (IdiomKind::GcBarrier, "GC barrier")];
    for (kind, noun) in checks.into_iter().chain(others) {
        let count = explained.idioms(kind).count();
        if count > 0 {
            phrases.push(Phrase { text: counted(count, noun), deserves_attention: true });
        }
    }
    // A check leaves the loop when it fails, so a loop with one exit has none, recognised or not.
    let has_checks = checks.iter().any(|&(kind, _)| explained.idioms(kind).next().is_some());
    if !has_checks && facts.exits <= 1 && !shape.is_open() {
        phrases.push(plain("no checks".to_owned()));
    }
    phrases.push(plain(match work.stack_accesses {
        0 => "no stack traffic".to_owned(),
        accesses => counted(accesses, "stack access"),
    }));
    phrases
}

/// `cmp/cmovl`
pub fn chain_mnemonics(compiled: Compiled, chain: &Chain) -> String {
    mnemonics(compiled, &chain.links)
}

pub fn mnemonics(compiled: Compiled, links: &[InstId]) -> String {
    let mut names: Vec<&str> = Vec::new();
    for &link in links {
        let name = compiled.code.mnemonic(link);
        if names.contains(&name) {
            continue;
        }
        if names.len() == MOST_MNEMONICS {
            names.push("…");
            break;
        }
        names.push(name);
    }
    names.join("/")
}

/// The register that holds a chain between trips, as the listing spells it, or "the stack".
pub fn chain_holder<'a>(compiled: Compiled<'a>, chain: &Chain) -> &'a str {
    let Location::Register(register) = chain.through else { return "the stack" };
    let code = compiled.body.code;
    let mut spellings =
        chain.insts.iter().filter_map(|&inst| isa::of(code.arch).spelling(code.operands(inst), register));
    spellings.next().unwrap_or("a register")
}

/// What bounds a loop. `None` when that cannot be estimated.
pub fn estimate(explained: &ExplainedLoop) -> Option<String> {
    let bound = explained.bound()?;
    let cycles = |cycles: f64| significant(cycles, 2);
    let per_element = match bound.cycles_per_element() {
        Some(each) if bound.elements > Some(1) => format!(", {} per element", cycles(each)),
        _ => String::new(),
    };
    let resource = match bound.resource {
        Resource::Issue => "the number of its instructions",
        Resource::Loads => "its loads",
        Resource::Stores => "its stores",
        Resource::Branches => "its branches",
        Resource::Multiplier => "its multiplications and bit counts",
        Resource::Divider => "the divider",
        Resource::VectorUnits => "the vector units",
    };
    let limit = match &bound.chain {
        Some(chain) if bound.is_latency_bound() => {
            format!(
                "the latency of a chain of {} ({resource} would allow {})",
                mnemonics(explained.compiled, &chain.links),
                cycles(bound.throughput)
            )
        }
        _ => resource.to_owned(),
    };
    let path = if explained.facts.forks.is_empty() { "" } else { " on the hottest path" };
    let listed = if explained.shape.is_open() { " of the listed part" } else { "" };
    Some(format!(
        "An estimated {} cycles per trip{listed}{path}{per_element}, bound by {limit}. That assumes no cache misses or mispredictions.{}",
        cycles(bound.cycles_per_trip()),
        measured(explained).unwrap_or_default()
    ))
}

/// JMH does not print how many elements an operation has, so the sentence says what it takes for granted.
fn measured(explained: &ExplainedLoop) -> Option<String> {
    const SIZES: [&str; 6] = ["size", "length", "len", "count", "n", "elements"];
    let analysis = explained.compiled.analysis;
    analysis.main_loop().filter(|main| main.reference() == explained.reference() && main.facts.role == Role::Plain)?;
    let nanos = analysis.sampled_timing()?.nanos * explained.share()?.0 / analysis.ledger().benchmark_share().0;
    if analysis.is_batched() {
        return Some(format!(
            " If an operation is one element, each takes a measured {} ns here.",
            significant(nanos, 2)
        ));
    }
    let mut sizes = analysis.benchmark()?.params.iter().filter(|(name, _)| SIZES.contains(&&*name.to_lowercase()));
    let (name, size) =
        sizes.find_map(|(name, value)| Some((name, value.parse::<u32>().ok().filter(|&size| size > 0)?)))?;
    Some(format!(
        " If an operation has “{name}” elements, each takes a measured {} ns here.",
        significant(nanos / f64::from(size), 2)
    ))
}
