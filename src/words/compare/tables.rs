//! The tables of a comparison: settings, main loops, and what only one side has.

use crate::explain::ExplainedLoop;
use crate::explain::compare::{ChainLength, Feature, MainLoop, OneSided, Setting, Side};
use crate::explain::idioms::IdiomKind;
use crate::model::InstRef;
use crate::words::numbers::{self, plural};
use crate::words::{idioms, loops};

const NOT_LOGGED: &str = "not in the log";

/// One property, on both sides.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub label: &'static str,
    pub values: [String; 2],
}

impl Row {
    pub fn differs(&self) -> bool {
        self.values[0] != self.values[1]
    }
}

pub fn setting(setting: &Setting) -> Row {
    let lines = |lines: &[Option<String>; 2]| lines.clone().map(|line| line.unwrap_or_else(|| NOT_LOGGED.to_owned()));
    let (label, values) = match setting {
        Setting::Jvm(versions) => ("JVM", lines(versions)),
        Setting::Options(options) => {
            let joined = |own: &Vec<String>| if own.is_empty() { "none".to_owned() } else { own.join(" ") };
            ("Extra JVM options", options.each_ref().map(joined))
        }
        Setting::Masked(both) => ("Masked, so they may differ", [both.join(" "), both.join(" ")]),
        Setting::Jmh(versions) => ("JMH", lines(versions)),
        Setting::Threads(threads) => ("Threads", lines(threads)),
        Setting::Blackhole(modes) => ("Blackhole", lines(modes)),
        Setting::Mode(modes) => ("Mode", modes.map(|mode| mode.map_or(NOT_LOGGED, |mode| mode.label()).to_owned())),
        Setting::Compiler(owners) => ("Compiled by", owners.each_ref().map(|owner| owner.compiler())),
    };
    Row { label, values }
}

pub(super) fn main_loops(sides: [Side; 2], main_loops: &[Option<MainLoop>; 2]) -> Vec<Row> {
    let loops = [0, 1].map(|side| {
        let main = main_loops[side].as_ref()?;
        Some((sides[side].analysis?.explained_loop(main.id), main))
    });
    if loops.iter().all(Option::is_none) {
        return Vec::new();
    }
    let row = |label, value: &dyn Fn(&ExplainedLoop, &MainLoop) -> String| {
        let cell = |side: usize| match &loops[side] {
            Some((explained, main)) => value(explained, main),
            None if sides[side].has_code() => "no hot loop".to_owned(),
            None => "no listing".to_owned(),
        };
        Row { label, values: [0, 1].map(cell) }
    };
    let mut rows = vec![row("Kind", &|explained, _| kind(explained).to_owned())];
    if loops.iter().flatten().all(|(explained, _)| explained.own_share().is_some()) {
        let has_inner = loops.iter().flatten().any(|(explained, _)| explained.shape.has_children);
        let label = if has_inner { "Samples without inner loops" } else { "Samples" };
        rows.push(row(label, &|explained, _| explained.own_share().map(numbers::share).unwrap_or_default()));
    }
    rows.extend([
        row("Instructions", &|explained, _| explained.shape.insts.len().to_string()),
        row("Width", &|explained, _| loops::width(explained)),
        row("Index step", &|explained, main| step(explained, main)),
        row("Loads", &|explained, _| explained.facts.work.loads.to_string()),
        row("Stores", &|explained, _| explained.facts.work.stores.to_string()),
        row("Calls", &|explained, _| explained.facts.work.calls.to_string()),
    ]);
    type Count = fn(&ExplainedLoop, &MainLoop) -> usize;
    let if_any: [(&str, Count); 6] = [
        ("Stack accesses", |explained, _| explained.facts.work.stack_accesses),
        ("Inner branches", |explained, _| explained.facts.forks.len()),
        ("Conditional moves", |_, main| main.selects),
        ("Range checks", |_, main| main.range_checks),
        ("Type checks", |_, main| main.type_checks),
        ("GC barriers", |_, main| main.barriers),
    ];
    for (label, count) in if_any {
        if loops.iter().flatten().any(|(explained, main)| count(explained, main) > 0) {
            rows.push(row(label, &|explained, main| count(explained, main).to_string()));
        }
    }
    if loops.iter().all(|own| own.as_ref().is_some_and(|(explained, _)| mix(explained).is_some())) {
        rows.push(row("Per element", &|explained, _| mix(explained).unwrap_or_default()));
    }
    rows.push(row("Carried chain", &|explained, main| chain(explained, main)));
    rows
}

/// `4 instructions: 1 load, 2 arithmetic, 1 branch`, along the hottest path.
fn mix(explained: &ExplainedLoop) -> Option<String> {
    use crate::isa::{Class, Op};
    type Group = (&'static str, fn(&Op) -> bool);
    let bound = explained.bound()?;
    let elements = bound.elements? as f64;
    let each = |is_wanted: fn(&Op) -> bool| {
        bound.path.iter().filter(|&&inst| is_wanted(&explained.compiled.ops[inst])).count() as f64 / elements
    };
    let groups: [Group; 4] = [
        ("loads", |op| op.loads),
        ("stores", |op| op.stores),
        ("arithmetic", |op| !matches!(op.class, Class::Move | Class::Branch)),
        ("branches", |op| op.class == Class::Branch),
    ];
    let counts = groups.into_iter().map(|(name, is_wanted)| (name, each(is_wanted))).filter(|own| own.1 > 0.0);
    let counts: Vec<String> =
        counts.map(|(name, count)| format!("{} {name}", numbers::significant(count, 2))).collect();
    Some(format!("{} instructions: {}", numbers::significant(each(|_| true), 2), counts.join(", ")))
}

/// Whether a loop is listed inside another depends on JMH's threshold, and is no difference.
fn kind(explained: &ExplainedLoop) -> &'static str {
    let is_plain = explained.facts.role == crate::explain::Role::Plain;
    if is_plain && !explained.shape.is_open() && !explained.shape.has_children {
        "Loop"
    } else {
        loops::name(explained)
    }
}

fn absent(main: &MainLoop) -> String {
    if main.chain == ChainLength::NotFollowed { "unknown" } else { "none found" }.to_owned()
}

fn step(explained: &ExplainedLoop, main: &MainLoop) -> String {
    explained.facts.carried.step().map_or_else(|| absent(main), |step| format!("{step:+}"))
}

fn chain(explained: &ExplainedLoop, main: &MainLoop) -> String {
    match explained.facts.carried.longest_chain() {
        Some(chain) => format!("{} × {}", loops::chain_mnemonics(explained.compiled, chain), chain.links.len()),
        None => absent(main),
    }
}

/// Something that runs on one side, and is nowhere in the other side's listed code.
#[derive(Clone, Debug, PartialEq)]
pub struct OneSidedText {
    pub side: usize,
    pub is_inlined_method: bool,
    pub name: String,
    pub insts: Vec<InstRef>,
}

impl OneSidedText {
    pub(super) fn new(one_sided: &OneSided) -> Self {
        let name = match &one_sided.feature {
            Feature::Idiom(kind @ (IdiomKind::Allocation | IdiomKind::Zeroing)) => idioms::noun(*kind).to_owned(),
            Feature::Idiom(IdiomKind::Atomic) => "atomic updates".to_owned(),
            Feature::Idiom(kind) => plural(idioms::noun(*kind)),
            Feature::G1Fence => "G1 fences".to_owned(),
            Feature::VirtualCall => "virtual calls".to_owned(),
            Feature::Inlined(method) => method.clone(),
        };
        let is_inlined_method = matches!(one_sided.feature, Feature::Inlined(_));
        Self { side: one_sided.side, is_inlined_method, name, insts: one_sided.insts.clone() }
    }
}
