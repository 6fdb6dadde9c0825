//! Loops, idioms and findings in the JSON model.

use super::{Address, rounded};
use crate::explain::idioms::IdiomKind;
use crate::explain::{Compiled, ExplainedLoop, Role};
use crate::isa::VectorWidth;
use crate::model::InstId;
use crate::words::{self, findings::Remark};
use serde::Serialize;

fn addresses(compiled: Compiled, insts: &[InstId]) -> Vec<Address> {
    insts.iter().map(|&inst| Address(compiled.code.address(inst))).collect()
}

#[derive(Serialize)]
pub struct LoopJson<'a> {
    header: Address,
    addresses: Vec<Address>,
    counts: Vec<Option<f64>>,
    parent: Option<usize>,
    role: Role,
    step: Option<i64>,
    vector_bits: Option<u16>,
    scalable_vectors: bool,
    loads: usize,
    stores: usize,
    calls: usize,
    stack_accesses: usize,
    range_checks: usize,
    chains: Vec<ChainJson<'a>>,
    estimate: Option<EstimateJson>,
}

#[derive(Serialize)]
struct EstimateJson {
    cycles_per_trip: f64,
    cycles_per_element: Option<f64>,
    latency: f64,
    throughput: f64,
    bound: &'static str,
    path: Vec<Address>,
}

impl EstimateJson {
    fn of(explained: ExplainedLoop) -> Option<Self> {
        let bound = explained.bound()?;
        Some(Self {
            cycles_per_trip: rounded(bound.cycles_per_trip()),
            cycles_per_element: bound.cycles_per_element().map(rounded),
            latency: rounded(bound.latency()),
            throughput: rounded(bound.throughput),
            bound: if bound.is_latency_bound() { "latency" } else { "throughput" },
            path: addresses(explained.compiled, &bound.path),
        })
    }
}

#[derive(Serialize)]
struct ChainJson<'a> {
    through: &'a str,
    addresses: Vec<Address>,
    counts: Vec<Option<f64>>,
}

/// The cycles, and the loops that start outside the listing. A parent is an index into the cycles.
pub fn loops<'a>(compilations: &[Compiled<'a>]) -> (Vec<LoopJson<'a>>, Vec<LoopJson<'a>>) {
    let mut cycles = Vec::new();
    let mut open = Vec::new();
    for compiled in compilations {
        // A compilation numbers its cycles first.
        let first_cycle = cycles.len();
        for explained in compiled.explained_loops() {
            let parent = explained.shape.parent.map(|parent| first_cycle + parent.index());
            let list = if explained.shape.is_open() { &mut open } else { &mut cycles };
            list.push(LoopJson::new(explained, parent));
        }
    }
    (cycles, open)
}

impl<'a> LoopJson<'a> {
    fn new(explained: ExplainedLoop<'a>, parent: Option<usize>) -> Self {
        let ExplainedLoop { compiled, shape, facts, .. } = explained;
        let chains = facts.carried.chains().unwrap_or_default().iter().map(|chain| ChainJson {
            through: words::loops::chain_holder(compiled, chain),
            addresses: addresses(compiled, &chain.insts),
            counts: compiled.heat.printed_sum(&chain.insts).into_vec(),
        });
        Self {
            header: Address(shape.starts_at.unwrap_or(compiled.code.address(shape.header))),
            addresses: addresses(compiled, &shape.insts),
            counts: compiled.heat.printed_sum(&shape.insts).into_vec(),
            parent,
            role: facts.role,
            step: facts.carried.step(),
            vector_bits: if let Some(VectorWidth::Bits(bits)) = facts.work.vector { Some(bits) } else { None },
            scalable_vectors: facts.work.vector == Some(VectorWidth::Scalable),
            loads: facts.work.loads,
            stores: facts.work.stores,
            calls: facts.work.calls,
            stack_accesses: facts.work.stack_accesses,
            range_checks: explained.idioms(IdiomKind::RangeCheck).count(),
            chains: chains.collect(),
            estimate: EstimateJson::of(explained),
        }
    }
}

#[derive(Serialize)]
pub struct IdiomJson<'a> {
    kind: IdiomKind,
    addresses: Vec<Address>,
    label: String,
    explanation: String,
    likely: bool,
    #[serde(rename = "type")]
    class: Option<&'a str>,
    size: Option<i64>,
    reason: Option<String>,
    callee: Option<Address>,
}

pub fn idioms(compiled: Compiled<'_>) -> impl Iterator<Item = IdiomJson<'_>> {
    compiled.idioms.all.iter().map(move |idiom| IdiomJson {
        kind: idiom.kind(),
        addresses: addresses(compiled, &idiom.insts),
        label: words::idioms::label(idiom),
        explanation: words::idioms::explanation(compiled, idiom),
        likely: idiom.is_likely,
        class: idiom.class(),
        size: idiom.bytes(),
        reason: idiom.trap_reason().map(words::idioms::reason),
        callee: idiom.callee_address().map(Address),
    })
}

#[derive(Serialize)]
pub struct FindingJson {
    kind: &'static str,
    message: String,
    addresses: Vec<Address>,
    warning: bool,
    command: Option<String>,
}

impl FindingJson {
    pub fn new(remark: Remark, addresses: Vec<Address>) -> Self {
        Self { kind: remark.kind, message: remark.message(), addresses, warning: true, command: remark.command }
    }
}
