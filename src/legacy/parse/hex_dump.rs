//! Turns the lines of a hex dump into instructions.
//!
//! A dump's lines ignore instruction boundaries. HotSpot prints a comment above the four bytes it falls
//! into, and JMH repeats the count of a line's first byte on both.

use super::region::{Lead, Reader};
use crate::legacy::isa::{self, Decoded};
use crate::legacy::model::{Arch, Instruction};
use std::collections::{BTreeMap, BTreeSet};

const GROUP: u64 = 4;

/// Whether the instructions from `first` on are mostly lines of bytes.
pub fn is_dump(reader: &Reader, first: usize) -> bool {
    let lines = &reader.profile.code[first..];
    let with_text = lines.iter().filter(|line| !line.mnemonic.is_empty()).count();
    lines.iter().filter(|line| line.mnemonic.is_empty() && !line.operands.is_empty()).count() > with_text
}

/// Replaces the lines from `first` on. `arch` is the profile's, which the first dump that tells decides.
pub fn decode(reader: &mut Reader, first: usize, arch: &mut Arch) {
    let lines = reader.profile.code.split_off(first);
    let leads = reader.leads.split_off(first);
    let runs = runs(&lines, &reader.profile.strings);
    if *arch == Arch::Unknown {
        *arch =
            runs.iter().max_by_key(|(_, bytes)| bytes.len()).map_or(Arch::Unknown, |(_, bytes)| isa::guess_arch(bytes));
    }
    let sampled: BTreeMap<u64, Lead> = lines
        .iter()
        .zip(leads)
        .filter(|(_, lead)| !lead.cells.is_empty())
        .map(|(line, lead)| (line.address, lead))
        .collect();
    let labelled = lines.iter().filter(|line| !line.label.is_empty()).map(|line| line.address);
    let starts: BTreeSet<u64> = sampled.keys().copied().chain(labelled).collect();
    let mut decoded: Vec<Decoded> =
        runs.iter().flat_map(|(address, bytes)| isa::disassemble(*arch, *address, bytes, &starts)).collect();
    decoded.sort_by_key(|piece| piece.address);

    let mut lines = lines;
    lines.sort_by_key(|line| line.address);
    let mut comments = vec![Vec::new(); decoded.len()];
    let mut scopes = vec![None; decoded.len()];
    for line in &lines {
        for comment in line.comment.of(&reader.profile.strings).split("; ").filter(|comment| !comment.is_empty()) {
            commented(&decoded, line.address, comment).into_iter().for_each(|at| comments[at].push(comment.to_owned()));
        }
        if let Some(at) = ending_in(&decoded, line.address).filter(|_| line.scope.is_some()) {
            scopes[at] = line.scope;
        }
    }
    for (at, piece) in decoded.iter().enumerate() {
        let through = lines.partition_point(|line| line.address <= piece.address);
        reader.instruction(piece.address, &piece.text, lines[through.saturating_sub(1)].offset as usize);
        comments[at].iter().for_each(|comment| reader.add_comment(comment));
        reader.leads.push(sampled.get(&piece.address).copied().unwrap_or_default());
        let same_address = lines[..through].iter().rev().take_while(|line| line.address == piece.address);
        let label = same_address.map(|line| line.label).find(|label| !label.is_empty()).unwrap_or_default();
        reader.profile.code.last_mut().into_iter().for_each(|last| (last.scope, last.label) = (scopes[at], label));
    }
}

/// Stretches of consecutive bytes, each with its address.
fn runs(lines: &[Instruction], strings: &str) -> Vec<(u64, Vec<u8>)> {
    let mut runs: Vec<(u64, Vec<u8>)> = Vec::new();
    // No code lies at the very end of the address space, and the arithmetic below would overflow there.
    for line in lines
        .iter()
        .filter(|line| line.mnemonic.is_empty() && !line.operands.is_empty() && line.address < u64::MAX << 32)
    {
        let digits: Vec<u8> = line.operands.of(strings).chars().filter_map(|c| Some(c.to_digit(16)? as u8)).collect();
        let bytes = digits.chunks_exact(2).map(|pair| pair[0] << 4 | pair[1]);
        match runs.last_mut().filter(|(start, bytes)| start + bytes.len() as u64 == line.address) {
            Some((_, run)) => run.extend(bytes),
            None => runs.push((line.address, bytes.collect())),
        }
    }
    runs
}

/// Scopes and oop maps describe the address after their instruction.
fn ending_in(decoded: &[Decoded], group: u64) -> Option<usize> {
    let end = |piece: &Decoded| piece.address + piece.length as u64;
    let at = decoded.partition_point(|piece| end(piece) <= group);
    decoded.get(at).filter(|piece| end(piece) <= group.saturating_add(GROUP)).map(|_| at)
}

/// The instruction that a comment is about. Relocations name an instruction's start, and where two start
/// in one group, the kind of relocation picks one.
fn commented(decoded: &[Decoded], group: u64, comment: &str) -> Option<usize> {
    if comment.contains("OopMap") {
        return ending_in(decoded, group);
    }
    let first = decoded.partition_point(|piece| piece.address < group);
    let mut starting = first..decoded.partition_point(|piece| piece.address < group.saturating_add(GROUP));
    let fits = |text: &str| match comment {
        _ if comment.contains("_call") => text.starts_with("call") || text.contains(" 0x0000"),
        "{poll}" => text.starts_with("test") || text.starts_with("ldr"),
        "{poll_return}" => text.starts_with("cmp") || text.starts_with("test"),
        _ if comment.starts_with("implicit") => text.contains('('),
        _ => text.contains("$0x") || text.contains("%rip"),
    };
    starting.clone().rfind(|&at| fits(&decoded[at].text)).or(starting.next())
}
