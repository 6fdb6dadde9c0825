//! A profile in the JSON model.

use crate::legacy::analysis::{Finding, Idiom, IdiomKind, Loop, Role, Study};
use crate::legacy::isa::Op;
use crate::legacy::model::{Arch, Body, CountMode, Event, Flow, Origin, Region, TableRow};
use serde::{Serialize, Serializer};

struct Address(u64);

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:#x}", self.0))
    }
}

#[derive(Serialize)]
pub struct StudyJson<'a> {
    origin: Origin,
    arch: Arch,
    count_mode: CountMode,
    events: &'a [Event],
    listed_percent: Option<f64>,
    regions: Vec<RegionJson<'a>>,
    hottest_regions: Vec<RowJson<'a>>,
    hottest_methods: Vec<RowJson<'a>>,
    distribution: Vec<RowJson<'a>>,
    loops: Vec<LoopJson<'a>>,
    open_loops: Vec<LoopJson<'a>>,
    idioms: Vec<IdiomJson<'a>>,
    findings: Vec<FindingJson<'a>>,
}

pub fn profile(study: &Study) -> StudyJson<'_> {
    let profile = &study.profile;
    let loops = |open: bool| {
        study
            .loops
            .iter()
            .filter(|found| found.starts_at.is_some() == open)
            .map(|found| loop_json(study, found))
            .collect()
    };
    let [hottest_regions, hottest_methods, distribution] =
        [&*profile.hottest_regions, &profile.hottest_methods, &profile.distribution]
            .map(|table| table.rows.iter().map(row).collect());
    StudyJson {
        origin: profile.origin,
        arch: profile.arch,
        count_mode: profile.mode,
        events: &profile.events,
        listed_percent: profile
            .whole
            .first()
            .copied()
            .flatten()
            .map(|_| (profile.listed_percent(0) * 100.0).round() / 100.0),
        regions: profile.regions.iter().map(|found| region(study, found)).collect(),
        hottest_regions,
        hottest_methods,
        distribution,
        loops: loops(false),
        open_loops: loops(true),
        idioms: study.idioms.iter().map(|found| idiom(study, found)).collect(),
        findings: study.findings.iter().map(|found| finding(study, found)).collect(),
    }
}

fn present(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn addresses(study: &Study, rows: &[usize]) -> Vec<Address> {
    rows.iter().map(|&row| Address(study.profile.code[row].address)).collect()
}

#[derive(Serialize)]
struct RowJson<'a> {
    name: Option<&'a str>,
    source: Option<&'a str>,
    compile_id: Option<u32>,
    counts: &'a [Option<f64>],
    uncertain: bool,
}

fn row(row: &TableRow) -> RowJson<'_> {
    RowJson {
        name: present(&row.owner.name),
        source: present(&row.owner.source),
        compile_id: row.owner.compile_id,
        counts: &row.counts,
        uncertain: row.uncertain,
    }
}

#[derive(Serialize)]
struct RegionJson<'a> {
    rank: Option<u32>,
    method: Option<&'a str>,
    source: Option<&'a str>,
    compile_id: Option<u32>,
    body: &'static str,
    total: &'a Option<Vec<Option<f64>>>,
    instructions: Vec<InstructionJson<'a>>,
}

#[derive(Serialize)]
struct InstructionJson<'a> {
    address: Address,
    mnemonic: &'a str,
    operands: &'a str,
    counts: &'a [Option<f64>],
    uncertain: bool,
    target: Option<Address>,
    call: Option<Address>,
    comment: Option<&'a str>,
    bytecode: Option<&'a str>,
    frames: Vec<FrameJson<'a>>,
}

#[derive(Serialize)]
struct FrameJson<'a> {
    method: &'a str,
    bci: i32,
    line: Option<u32>,
}

fn region<'a>(study: &'a Study, region: &'a Region) -> RegionJson<'a> {
    let profile = &study.profile;
    let instruction = |&row: &usize| {
        let instruction = &profile.code[row];
        InstructionJson {
            address: Address(instruction.address),
            mnemonic: profile.mnemonic(row),
            operands: profile.operands(row),
            counts: profile.counts(row),
            uncertain: instruction.uncertain,
            target: instruction.target().map(Address),
            call: instruction.destination.filter(|_| matches!(instruction.flow, Flow::Call | Flow::Trap)).map(Address),
            comment: present(profile.comment(row)),
            bytecode: present(profile.bytecode(instruction.scope)),
            frames: profile
                .frames_of(instruction.scope)
                .iter()
                .map(|frame| FrameJson { method: profile.method(frame), bci: frame.bci, line: frame.line })
                .collect(),
        }
    };
    RegionJson {
        rank: region.rank,
        method: present(&region.owner.name),
        source: present(&region.owner.source),
        compile_id: region.owner.compile_id,
        body: match region.body {
            Body::Assembly => "assembly",
            Body::HexDump => "hex_dump",
            Body::TooBig { .. } => "too_big",
            Body::Nothing => "none",
        },
        total: &region.total,
        instructions: region.rows.iter().map(instruction).collect(),
    }
}

#[derive(Serialize)]
struct LoopJson<'a> {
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
}

#[derive(Serialize)]
struct ChainJson<'a> {
    through: &'a str,
    addresses: Vec<Address>,
    counts: Vec<Option<f64>>,
}

fn loop_json<'a>(study: &'a Study, found: &'a Loop) -> LoopJson<'a> {
    let (profile, facts) = (&study.profile, &found.facts);
    LoopJson {
        header: Address(found.starts_at.unwrap_or(profile.code[found.header].address)),
        addresses: addresses(study, &found.rows),
        counts: profile.sum(&found.rows),
        parent: found.parent,
        role: facts.role,
        step: facts.step,
        vector_bits: Some(facts.vector_bits).filter(|&bits| bits > Op::SCALABLE),
        scalable_vectors: facts.vector_bits == Op::SCALABLE,
        loads: facts.loads,
        stores: facts.stores,
        calls: facts.calls,
        stack_accesses: facts.stack_accesses,
        range_checks: found.idioms(study, IdiomKind::RangeCheck).count(),
        chains: facts
            .chains
            .iter()
            .map(|chain| ChainJson {
                through: &chain.through,
                addresses: addresses(study, &chain.rows),
                counts: profile.sum(&chain.rows),
            })
            .collect(),
    }
}

#[derive(Serialize)]
struct IdiomJson<'a> {
    kind: IdiomKind,
    addresses: Vec<Address>,
    label: &'a str,
    explanation: &'a str,
    likely: bool,
    #[serde(rename = "type")]
    class: Option<&'a str>,
    size: Option<i64>,
    reason: Option<&'a str>,
    callee: Option<Address>,
}

fn idiom<'a>(study: &Study, idiom: &'a Idiom) -> IdiomJson<'a> {
    IdiomJson {
        kind: idiom.kind,
        addresses: addresses(study, &idiom.rows),
        label: &idiom.label,
        explanation: &idiom.explanation,
        likely: idiom.likely,
        class: idiom.class.as_deref(),
        size: idiom.bytes,
        reason: idiom.reason.as_deref(),
        callee: idiom.callee.map(|row| Address(study.profile.code[row].address)),
    }
}

#[derive(Serialize)]
struct FindingJson<'a> {
    kind: &'static str,
    message: String,
    addresses: Vec<Address>,
    warning: bool,
    command: Option<&'a str>,
}

fn finding<'a>(study: &Study, finding: &'a Finding) -> FindingJson<'a> {
    FindingJson {
        kind: finding.kind,
        message: finding.message(),
        addresses: addresses(study, &finding.rows),
        warning: finding.is_warning,
        command: finding.command.as_deref(),
    }
}
