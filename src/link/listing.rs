//! Printed instructions to the [`Listing`] of a compilation.

use super::Profile;
use crate::formats::hotspot::annotation::{annotation, called_stub};
use crate::formats::hotspot::{PrintedBody, PrintedInstruction, PrintedScope, bytecode};
use crate::isa::{self, Isa};
use crate::model::{
    Arch, Body, Code, Counts, Coverage, EventId, Flow, Heat, InlineSite, InstId, Instruction, Listing, MethodId, Scale,
    Scope, SiteId, Span,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

/// An instruction that is about to join a compilation.
pub struct Entry<'a> {
    pub printed: PrintedInstruction<'a>,
    /// Where its line starts in the text of the profile's log.
    pub offset: Option<u32>,
    /// The address that was printed after it.
    pub next: Option<u64>,
}

/// The instructions of one body, in printed order.
pub fn entries(instructions: Vec<PrintedInstruction>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::with_capacity(instructions.len());
    for printed in instructions {
        if let Some(previous) = entries.last_mut() {
            previous.next = Some(printed.address);
        }
        entries.push(Entry { offset: Some(printed.offset), printed, next: None });
    }
    entries
}

/// Decodes those of the bodies that are hex dumps. Exact samples tell where more of their instructions start.
pub fn decode(mut bodies: Vec<&mut PrintedBody>, is_live: bool, profile: &Profile) {
    bodies.retain(|body| body.kind == Body::HexDump);
    let mut starts = BTreeSet::new();
    if is_live && let Some(counted) = &profile.samples {
        starts
            .extend(bodies.iter().filter_map(|body| body.addresses()).flat_map(|addresses| counted.starts(&addresses)));
    }
    PrintedBody::decode(bodies, profile.arch, starts);
}

/// Orders entries by address, and keeps each address once.
pub fn unite(entries: &mut Vec<Entry>) {
    entries.sort_by_cached_key(|entry| entry.printed.address);
    entries.dedup_by(|copy, kept| {
        if copy.printed.address != kept.printed.address {
            return false;
        }
        // The edge of a region can cut off an instruction's comments, so the fullest copy is kept.
        let has_counts = kept.printed.placed.counts.iter().any(Option::is_some);
        let placed = if has_counts { kept.printed.placed.clone() } else { copy.printed.placed.clone() };
        if fullness(copy) > fullness(kept) {
            std::mem::swap(copy, kept);
        }
        kept.printed.placed = placed;
        true
    });
}

fn fullness(entry: &Entry) -> (bool, bool, usize) {
    let is_instruction = entry.printed.mnemonic.starts_with(|first: char| first.is_ascii_alphabetic());
    (is_instruction, entry.next.is_some(), entry.printed.scope.as_ref().map_or(0, |scope| scope.frames.len()))
}

/// `entries` are [united](unite). `coverage` is that of their printed counts. Code that is not live has lost its
/// addresses, and their samples, to later code.
pub fn listing(entries: &[Entry], coverage: Coverage, is_live: bool, profile: &Profile) -> Listing {
    // A missing operand would be taken for none, so such code is left as text.
    let arch = if entries.iter().any(|entry| entry.printed.is_cut) { Arch::Unknown } else { profile.arch };
    let mut builder = Builder { code: Code { arch, ..Code::default() }, ..Builder::default() };
    builder.code.instructions.reserve(entries.len());
    let isa = isa::of(arch);
    for (index, entry) in entries.iter().enumerate() {
        let mut instruction = builder.instruction(entry, isa);
        instruction.adjoins_next = entries.get(index + 1).is_some_and(|next| adjoins(entry, next, isa));
        builder.code.instructions.push(instruction);
    }
    let mut code = builder.code;
    attribute_runs(&mut code);
    let mut heat = heat(entries, &profile.scale, coverage);
    if let Some(counted) = &profile.samples {
        let samples = entries.iter().flat_map(|entry| counted.at(entry.printed.address));
        heat = heat.with_samples(samples.map(|samples| if is_live { samples } else { 0 }).collect());
    }
    Listing { code, heat }
}

/// Per event, the sum of all weights. `None` where no instruction has a sample.
pub fn weights(listing: &Listing) -> Counts {
    let all: Vec<InstId> = listing.code.ids().collect();
    let heat = &listing.heat;
    let sum = |event: EventId| heat.hottest(event, listing.code.ids()).map(|_| heat.weight_of(event, &all));
    heat.scale().events.indices().map(sum).collect()
}

fn heat(entries: &[Entry], scale: &Arc<Scale>, coverage: Coverage) -> Heat {
    let events = scale.events.len();
    let mut printed = Vec::with_capacity(entries.len() * events);
    let mut uncertain = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        // An event without a sample in generated code leaves no column in a saved log.
        printed.extend((0..events).map(|event| entry.printed.placed.counts.get(event).copied().flatten()));
        if entry.printed.placed.is_uncertain {
            uncertain.push(InstId::new(index));
        }
    }
    Heat::new(scale.clone(), coverage, printed, uncertain)
}

/// Whether no instruction is missing between two: they were printed as neighbours, or nothing fits between them.
fn adjoins(entry: &Entry, next: &Entry, isa: &dyn Isa) -> bool {
    /// An x86 instruction with operands takes two bytes, and so does the shortest that could follow it in hot code.
    const NO_ROOM_BETWEEN: u64 = 3;
    const FIXED_LENGTH: u64 = 4;
    let distance = next.printed.address - entry.printed.address;
    let longest = isa.longest_instruction();
    let is_within_reach = |printed: u64| printed >= next.printed.address && printed - entry.printed.address <= longest;
    let closest = if longest == FIXED_LENGTH { FIXED_LENGTH } else { NO_ROOM_BETWEEN };
    entry.next.is_some_and(is_within_reach) || (distance <= closest && !entry.printed.operands.is_empty())
}

/// HotSpot prints a scope on the last instruction of the run that it describes.
fn attribute_runs(code: &mut Code) {
    let mut scope = None;
    for instruction in code.instructions.iter_mut().rev() {
        if instruction.scope.is_some() || !instruction.adjoins_next {
            scope = instruction.scope;
        }
        instruction.run_scope = scope;
    }
}

#[derive(Default)]
struct Builder<'a> {
    code: Code,
    methods: FxHashMap<&'a str, MethodId>,
    sites: FxHashMap<InlineSite, SiteId>,
}

impl<'a> Builder<'a> {
    fn instruction(&mut self, entry: &Entry<'a>, isa: &dyn Isa) -> Instruction {
        let printed = &entry.printed;
        let comment = printed.comments.join("; ");
        let (flow, destination) = isa.flow(printed.address, &printed.mnemonic, &printed.operands, &comment);
        let next = entry.next.filter(|next| next.wrapping_sub(printed.address) <= isa.longest_instruction());
        let is_direct = flow.jumps() || flow == Flow::Call;
        let by_offset =
            if is_direct { isa.destination_by_offset(printed.address, next, flow, &printed.operands) } else { None };
        let destination = by_offset.or(destination);
        let callee = if flow == Flow::Call { called_stub(&printed.operands) } else { None };
        Instruction {
            address: printed.address,
            destination,
            mnemonic: self.store(&printed.mnemonic),
            operands: self.store(&printed.operands),
            comment: self.store(&comment),
            annotations: callee
                .into_iter()
                .chain(printed.comments.iter().filter_map(|comment| annotation(comment)))
                .collect(),
            label: self.store(&printed.label),
            scope: printed.scope.as_ref().map(|scope| self.scope(scope)),
            run_scope: None,
            offset: entry.offset,
            flow,
            adjoins_next: false,
        }
    }

    fn store(&mut self, text: &str) -> Span {
        let start = self.code.strings.len();
        self.code.strings.push_str(text);
        Span::new(start, self.code.strings.len())
    }

    fn scope(&mut self, printed: &PrintedScope<'a>) -> Scope {
        let mut parent = None;
        for frame in printed.frames.iter().rev() {
            let method =
                *self.methods.entry(frame.method).or_insert_with(|| self.code.methods.push(frame.method_name()));
            let site = InlineSite { parent, method, bci: frame.bci, line: frame.line };
            parent = Some(*self.sites.entry(site).or_insert_with(|| self.code.sites.push(site)));
        }
        Scope { bytecode: bytecode(&printed.bytecode), text: self.store(&printed.bytecode), site: parent }
    }
}
