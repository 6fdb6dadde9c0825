//! Regions, instructions and the rows of tables in the JSON model.

use super::{Address, present};
use crate::explain::{Analysis, Compiled};
use crate::link::Profile;
use crate::model::{Body, Coverage, Flow, InstId, Owner, RegionId, TableRow};
use serde::Serialize;

#[derive(Serialize)]
pub struct RowJson<'a> {
    name: Option<String>,
    source: Option<&'a str>,
    compile_id: Option<u32>,
    counts: &'a [Option<f64>],
    uncertain: bool,
}

impl<'a> RowJson<'a> {
    pub fn new(profile: &Profile, row: &'a TableRow) -> Self {
        Self {
            name: name_of(profile, &row.owner),
            source: present(&row.owner.source),
            compile_id: row.owner.compile_id,
            counts: &row.counts,
            uncertain: row.uncertain,
        }
    }
}

/// The name that JMH printed is kept, so that a program finds the same text as in the log.
fn name_of(profile: &Profile, owner: &Owner) -> Option<String> {
    match profile.misnamed.iter().find(|(stub, _)| stub == owner) {
        Some((_, printed)) => Some(format!("{} (printed as {printed})", owner.name)),
        None => present(&owner.name).map(str::to_owned),
    }
}

#[derive(Serialize)]
pub struct RegionJson<'a> {
    rank: Option<u32>,
    method: Option<String>,
    source: Option<&'a str>,
    compile_id: Option<u32>,
    body: &'static str,
    total: Option<&'a [Option<f64>]>,
    instructions: Vec<InstructionJson<'a>>,
}

impl<'a> RegionJson<'a> {
    pub fn new(analysis: &'a Analysis, id: RegionId) -> Self {
        let region = &analysis.profile.regions[id];
        let instructions = analysis.profile.instructions_of(id).into_iter();
        Self {
            rank: region.rank,
            method: name_of(&analysis.profile, &region.owner),
            source: present(&region.owner.source),
            compile_id: region.owner.compile_id,
            body: match region.body {
                Body::Assembly => "assembly",
                Body::HexDump => "hex_dump",
                Body::TooBig { .. } => "too_big",
                Body::Nothing => "none",
            },
            total: region.total.as_deref(),
            instructions: instructions
                .map(|inst| InstructionJson::new(analysis.compiled(inst.compilation), inst.inst))
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct InstructionJson<'a> {
    address: Address,
    mnemonic: &'a str,
    operands: &'a str,
    counts: &'a [Option<f64>],
    samples: Option<Vec<u64>>,
    uncertain: bool,
    target: Option<Address>,
    call: Option<Address>,
    comment: Option<&'a str>,
    bytecode: Option<&'a str>,
    frames: Vec<FrameJson<'a>>,
}

#[derive(Serialize)]
pub struct FrameJson<'a> {
    pub method: &'a str,
    pub bci: i32,
    pub line: Option<u32>,
}

impl<'a> InstructionJson<'a> {
    fn new(compiled: Compiled<'a>, inst: InstId) -> Self {
        let code = compiled.body.code;
        let heat = compiled.body.heat;
        let instruction = &code.instructions[inst];
        let is_call = matches!(instruction.flow, Flow::Call | Flow::Trap);
        Self {
            address: Address(instruction.address),
            mnemonic: code.mnemonic(inst),
            operands: code.operands(inst),
            counts: heat.printed(inst),
            samples: if heat.coverage() == Coverage::Exact {
                heat.scale().events.indices().map(|event| heat.samples(event, &[inst])).collect()
            } else {
                None
            },
            uncertain: heat.is_uncertain(inst),
            target: instruction.target().map(Address),
            call: if is_call { instruction.destination.map(Address) } else { None },
            comment: present(code.comment(inst)),
            bytecode: present(code.bytecode_text(instruction.scope)),
            frames: code
                .frames(instruction.scope)
                .map(|site| FrameJson { method: code.method(site), bci: site.bci, line: site.line })
                .collect(),
        }
    }
}
