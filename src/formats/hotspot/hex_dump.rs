//! Turns the lines of a hex dump into instructions.
//!
//! A dump's lines ignore instruction boundaries. HotSpot prints a comment above the four bytes that it falls into, and
//! JMH repeats the count of a line's first byte on both.

use super::PrintedInstruction;
use crate::formats::counts::{Lead, Placed};
use crate::isa::{self, Decoded};
use crate::model::Arch;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// The bytes between two `|`.
const GROUP: u64 = 4;
/// At most.
pub const BYTES_PER_LINE: u64 = 32;
/// No code lies at the very end of the address space, and sums of addresses would overflow there.
const HIGHEST_ADDRESS: u64 = u64::MAX << 32;

fn has_bytes(line: &PrintedInstruction) -> bool {
    line.mnemonic.is_empty() && !line.operands.is_empty()
}

/// Whether the lines are mostly bytes.
pub fn is_dump(lines: &[PrintedInstruction]) -> bool {
    lines.iter().filter(|line| has_bytes(line)).count() > lines.iter().filter(|line| !line.mnemonic.is_empty()).count()
}

/// Leaves the counts of an address on its last line.
pub fn drop_repeated_counts(lines: &mut [PrintedInstruction]) {
    for next in 1..lines.len() {
        if lines[next - 1].address == lines[next].address && !lines[next].lead.cells.is_empty() {
            lines[next - 1].lead = lines[next - 1].lead.without_cells();
        }
    }
}

pub fn guess_arch(lines: &[PrintedInstruction]) -> Arch {
    let longest = runs(lines.iter()).into_iter().max_by_key(|run| run.bytes.len());
    longest.map_or(Arch::Unknown, |run| isa::guess_arch(&run.bytes))
}

/// `starts` are addresses that begin an instruction. So do entry points, and wherever a sample fell.
pub fn disassemble(mut lines: Vec<&PrintedInstruction>, arch: Arch, mut starts: BTreeSet<u64>) -> Vec<Decoded> {
    let known = lines.iter().filter(|line| !line.lead.cells.is_empty() || !line.label.is_empty());
    starts.extend(known.map(|line| line.address));
    lines.retain(|line| has_bytes(line));
    lines.sort_by_cached_key(|line| line.address);
    lines.dedup_by_key(|line| line.address);
    let runs = runs(lines.into_iter());
    let mut decoded: Vec<Decoded> =
        runs.iter().flat_map(|run| isa::of(arch).disassemble(run.address, &run.bytes, &starts)).collect();
    decoded.sort_by_cached_key(|piece| piece.address);
    decoded
}

/// Those of the `decoded` instructions that start in these lines, with the lines' counts and comments.
pub fn instructions<'a>(mut lines: Vec<PrintedInstruction<'a>>, decoded: &[Decoded]) -> Vec<PrintedInstruction<'a>> {
    lines.sort_by_cached_key(|line| line.address);
    let runs = runs(lines.iter());
    let (Some(first), Some(last)) = (runs.first(), runs.last()) else { return Vec::new() };
    let index_of = |address: u64| decoded.partition_point(|piece| piece.address < address);
    let decoded = &decoded[index_of(first.address)..index_of(last.end())];

    let mut instructions: Vec<PrintedInstruction> = decoded.iter().map(|piece| instruction(piece, &lines)).collect();
    for line in lines {
        for comment in line.comments {
            if let Some(commented) = commented(decoded, line.address, &comment) {
                instructions[commented].comments.push(comment);
            }
        }
        if line.scope.is_some()
            && let Some(scoped) = ending_in(decoded, line.address)
        {
            instructions[scoped].scope = line.scope;
        }
    }
    instructions
}

/// With the place, the counts and the label of the line that it starts in.
fn instruction<'a>(piece: &Decoded, lines: &[PrintedInstruction<'a>]) -> PrintedInstruction<'a> {
    let lines = &lines[..lines.partition_point(|line| line.address <= piece.address).max(1)];
    let line = &lines[lines.len() - 1];
    let same_address = || lines.iter().rev().take_while(|line| line.address == piece.address);
    let sampled = same_address().find(|line| !line.lead.cells.is_empty());
    let labelled = same_address().find(|line| !line.label.is_empty());
    let parts = super::line::parts(&piece.text);
    PrintedInstruction {
        address: piece.address,
        offset: line.offset,
        lead: Lead::default(),
        placed: sampled.map_or_else(|| Placed::blank(line.placed.counts.len()), |line| line.placed.clone()),
        mnemonic: Cow::Owned(parts.mnemonic.to_owned()),
        operands: Cow::Owned(parts.operands.to_owned()),
        comments: Vec::new(),
        label: labelled.map(|line| line.label.clone()).unwrap_or_default(),
        is_cut: false,
        scope: None,
    }
}

/// Consecutive bytes.
struct Run {
    address: u64,
    bytes: Vec<u8>,
}

impl Run {
    fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }
}

fn runs<'a>(lines: impl Iterator<Item = &'a PrintedInstruction<'a>>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for line in lines.filter(|line| has_bytes(line) && line.address < HIGHEST_ADDRESS) {
        let digits: Vec<u8> = line.operands.chars().filter_map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        let bytes = digits.chunks_exact(2).map(|pair| pair[0] << 4 | pair[1]);
        match runs.last_mut() {
            Some(run) if run.end() == line.address => run.bytes.extend(bytes),
            _ => runs.push(Run { address: line.address, bytes: bytes.collect() }),
        }
    }
    runs
}

/// The instruction that ends within a group. Scopes and oop maps describe the address after their instruction.
fn ending_in(decoded: &[Decoded], group: u64) -> Option<usize> {
    let end = |piece: &Decoded| piece.address + piece.length as u64;
    let first = decoded.partition_point(|piece| end(piece) <= group);
    if end(decoded.get(first)?) <= group.saturating_add(GROUP) { Some(first) } else { None }
}

/// The instruction that a comment is about. Relocations name an instruction's start, and where two start in one group,
/// the kind of relocation picks one.
fn commented(decoded: &[Decoded], group: u64, comment: &str) -> Option<usize> {
    if comment.contains("OopMap") {
        return ending_in(decoded, group);
    }
    let first = decoded.partition_point(|piece| piece.address < group);
    let mut starting = first..decoded.partition_point(|piece| piece.address < group.saturating_add(GROUP));
    starting.clone().rfind(|&index| suits(comment, &decoded[index].text)).or(starting.next())
}

fn suits(relocation: &str, instruction: &str) -> bool {
    match relocation {
        _ if relocation.contains("_call") => instruction.starts_with("call") || instruction.contains(" 0x0000"),
        "{poll}" => instruction.starts_with("test") || instruction.starts_with("ldr"),
        "{poll_return}" => instruction.starts_with("cmp") || instruction.starts_with("test"),
        _ if relocation.starts_with("implicit") => instruction.contains('('),
        _ => instruction.contains("$0x") || instruction.contains("%rip"),
    }
}
