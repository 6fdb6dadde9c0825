//! The searchable text of a profile, made once for all keystrokes.

use super::query::{Query, normalised};
use super::{Hit, Hits, Target};
use crate::explain::inlining::{Attribution, LineHeat};
use crate::explain::{Analysis, Compiled};
use crate::layout::{Gauge, Labels};
use crate::model::{Benchmark, CompilationId, EventId, InstId, InstRef, descending, method_label};
use crate::session::Unit;
use crate::words::{self, code_view};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write;

struct Instruction {
    reference: InstRef,
    weight: f64,
    text: String,
}

/// It covers the instructions of the compilations that the profile is judged by, and of the one on screen. The others
/// are found by name or by address, so that a saved log stays unparsed.
pub struct Index {
    event: EventId,
    unit: Unit,
    /// Benchmarks and methods, each with its normalised name.
    names: Vec<(String, Hit)>,
    /// Hottest first.
    instructions: Vec<Instruction>,
    /// Of the compilation on screen.
    labelled: Vec<(String, InstRef)>,
    /// How many compilations are found only by name or address.
    pub skipped: usize,
}

impl Index {
    /// `shown` is the compilation on screen.
    pub fn new(
        benchmarks: &[Benchmark],
        analysis: Option<&Analysis>,
        shown: Option<CompilationId>,
        event: EventId,
        unit: Unit,
    ) -> Self {
        let mut index =
            Self { event, unit, names: Vec::new(), instructions: Vec::new(), labelled: Vec::new(), skipped: 0 };
        for (number, benchmark) in benchmarks.iter().enumerate() {
            let Some(name) = &benchmark.name else { continue };
            let hit =
                Hit { target: Target::Benchmark(number), text: benchmark.title(), detail: "benchmark".to_owned() };
            index.names.push((normalised(&format!("{name} {}", benchmark.param_text())), hit));
        }
        let Some(analysis) = analysis else { return index };
        let mut covered: Vec<CompilationId> = analysis.relevant().map(|compiled| compiled.id).chain(shown).collect();
        covered.sort_unstable();
        covered.dedup();
        index.skipped = analysis.profile.compilations.len() - covered.len();
        index.add_methods(analysis, &covered);
        for &id in &covered {
            index.add_instructions(analysis.compiled(id), Some(id) == shown);
        }
        index.instructions.sort_by_cached_key(|own| descending(own.weight));
        index
    }

    /// Those that were compiled, then those that were only inlined, then those without a listing.
    fn add_methods(&mut self, analysis: &Analysis, covered: &[CompilationId]) {
        let profile = &analysis.profile;
        let mut named: FxHashSet<&str> = FxHashSet::default();
        for (id, compilation) in profile.compilations.iter_enumerated() {
            let owner = &compilation.owner;
            named.insert(&owner.name);
            let hit = Hit { target: Target::Compilation(id), text: owner.short_name(), detail: owner.compilation() };
            self.names.push((normalised(&format!("{} {} {}", owner.name, hit.text, hit.detail)), hit));
        }
        let attribution = Attribution { profile, compilations: covered, event: self.event };
        let by_method = attribution.heat_by(|position| position.line.and(Some(position.method)));
        let mut inlined: Vec<(&str, LineHeat)> = by_method.into_iter().collect();
        inlined.sort_by(|(one_name, one), (name, other)| other.total.total_cmp(&one.total).then(one_name.cmp(name)));
        for (method, heat) in inlined {
            let is_inlined = |inst: &InstRef| profile.compilations[inst.compilation].owner.name != method;
            let insts: Vec<InstRef> = heat.insts.into_iter().filter(is_inlined).collect();
            if !insts.is_empty() {
                named.insert(method);
                let text = method_label(method).to_owned();
                let hit = Hit { target: Target::Inlined(insts), text, detail: "inlined".to_owned() };
                self.names.push((normalised(method), hit));
            }
        }
        for row in profile.hottest_methods.rows.iter().chain(&profile.hottest_regions.rows) {
            if named.insert(&row.owner.name) {
                let text = row.owner.short_name();
                let name = normalised(&format!("{} {text}", row.owner.name));
                self.names.push((name, Hit { target: Target::Unlisted, text, detail: "no listing".to_owned() }));
            }
        }
    }

    fn add_instructions(&mut self, compiled: Compiled, is_shown: bool) {
        let labels = if is_shown { Labels::of_whole(compiled) } else { Labels::new(compiled, &[]) };
        for inst in compiled.code.ids() {
            let reference = compiled.reference(inst);
            if let Some(label) = labels.of(inst) {
                self.labelled.push((label, reference));
            }
            let jump_label = compiled.graph.target(inst).and_then(|target| labels.of(target)).unwrap_or_default();
            let text = normalised(&format!("{} {jump_label}", description(compiled, inst)));
            self.instructions.push(Instruction { reference, weight: compiled.heat.weight(self.event, inst), text });
        }
    }

    /// The instruction that the query names, then benchmarks and methods, then instructions by heat.
    pub fn search(&self, analysis: Option<&Analysis>, typed: &str, most: usize) -> Hits {
        let mut hits = Hits::new(most);
        let query = Query::new(typed);
        if query.is_empty() {
            return hits;
        }
        let mut gauges: FxHashMap<CompilationId, Gauge> = FxHashMap::default();
        let mut add_instruction = |hits: &mut Hits, inst: InstRef| {
            let Some(analysis) = analysis else { return };
            hits.add(|| {
                let compiled = analysis.compiled(inst.compilation);
                let gauge = gauges.entry(compiled.id).or_insert_with(|| Gauge::new(compiled, self.event, self.unit));
                instruction_hit(compiled, inst.inst, gauge)
            });
        };
        let by_label = self.labelled.iter().find(|(label, _)| query.is(label)).map(|(_, inst)| *inst);
        let named = by_label.or_else(|| analysis?.profile.find(query.address()?));
        if let Some(inst) = named {
            add_instruction(&mut hits, inst);
        }
        for (_, hit) in self.names.iter().filter(|(name, _)| query.matches(name)) {
            hits.add(|| hit.clone());
        }
        for instruction in &self.instructions {
            if Some(instruction.reference) != named && query.matches(&instruction.text) {
                add_instruction(&mut hits, instruction.reference);
            }
        }
        hits
    }
}

/// All that an instruction is found by.
fn description(compiled: Compiled, inst: InstId) -> String {
    let code = compiled.code;
    let address = code.address(inst);
    let mut text = format!("{address:#018x} {address:#x} {} {}", code.mnemonic(inst), code.operands(inst));
    let _ = write!(text, " {} {}", code.comment(inst), code.bytecode_text(code.instructions[inst].scope));
    if let Some(idiom) = compiled.idioms.of(inst) {
        let _ = write!(text, " {}", words::idioms::caption(idiom));
    }
    for decision in compiled.analysis.profile.decisions_at(compiled.reference(inst)) {
        let _ = write!(text, " {} {}", words::decisions::label(decision), decision.kind.callee().unwrap_or(""));
    }
    if let Some(around) = compiled.loop_around(inst).filter(|around| around.shape.header == inst) {
        let inner = if around.shape.parent.is_some() && !around.shape.has_children { " inner loop" } else { "" };
        let _ = write!(text, " {}{inner}", words::loops::name(&around));
    }
    for site in code.attributed(inst).take(MOST_FRAMES) {
        let method = code.method(site);
        if crate::model::is_harness(method) {
            break;
        }
        let line = site.line.unwrap_or(0);
        let file = method.split([':', '$']).next().unwrap_or(method);
        let _ = write!(text, " {method}:{line} {file}:{line}");
    }
    text
}

/// Stream and collection code is inlined dozens of frames deep. The index would be that many times as large.
const MOST_FRAMES: usize = 8;

fn instruction_hit(compiled: Compiled, inst: InstId, gauge: &Gauge) -> Hit {
    let code = compiled.code;
    let text = format!("{:04x}  {} {}", code.address(inst) & 0xffff, code.mnemonic(inst), code.operands(inst));
    let detail: Vec<String> = code_view::origin(code, inst).into_iter().chain(gauge.sum(compiled, &[inst])).collect();
    Hit { target: Target::Instruction(compiled.reference(inst)), text, detail: detail.join(" · ") }
}
