//! Bytes to text. Instructions differ in length, and a dump can begin in the middle of one.

use super::{LONGEST_INSTRUCTION, apx};
use crate::isa::Decoded;
use crate::isa::syntax::starts_with_any;
use iced_x86::{Decoder, DecoderOptions, Formatter, GasFormatter, Instruction};
use std::collections::BTreeSet;

const DATA_BYTES_PER_ROW: usize = 8;

pub fn disassemble(address: u64, bytes: &[u8], starts: &BTreeSet<u64>) -> Vec<Decoded> {
    let dump = Dump { address, bytes, starts };
    let mut formatter = formatter();
    let mut decoded = Vec::new();
    let mut done = 0;
    let mut offset = dump.first_start();
    loop {
        decoded.extend(Decoded::data_in_rows(dump.address_of(done), &bytes[done..offset], DATA_BYTES_PER_ROW));
        while let Some(reading) = dump.read(offset) {
            decoded.push(Decoded::instruction(dump.address_of(offset), reading.length, reading.text(&mut formatter)));
            offset += reading.length;
        }
        if offset >= bytes.len() {
            return decoded;
        }
        done = offset;
        offset = dump.synchronise(offset + 1).min(bytes.len());
    }
}

/// Whether most of it decodes as the instructions that compilers emit.
pub fn looks_compiled(bytes: &[u8]) -> bool {
    const COMMON: &[&str] = &[
        "mov", "v", "cmp", "j", "test", "lea", "nop", "call", "sh", "sub", "imul", "hlt", "add $", "add %r", "xor %r",
        "xor %e", "and $", "sar", "inc", "dec", "idiv", "cltd", "cqto",
    ];
    let lines = disassemble(0, bytes, &BTreeSet::from([0]));
    lines.iter().filter(|line| starts_with_any(&line.text, COMMON)).count() * 2 > lines.len()
}

/// Spelled as binutils spells it, like most listings.
fn formatter() -> GasFormatter {
    let mut formatter = GasFormatter::new();
    let options = formatter.options_mut();
    options.set_uppercase_hex(false);
    options.set_small_hex_numbers_in_decimal(false);
    options.set_rip_relative_addresses(true);
    formatter
}

/// One instruction, read from some offset.
pub struct Reading {
    /// For APX, the older instruction that it extends.
    pub instruction: Instruction,
    pub length: usize,
    pub extension: Option<apx::Extension>,
}

impl Reading {
    fn text(&self, formatter: &mut GasFormatter) -> String {
        let mut text = String::new();
        formatter.format(&self.instruction, &mut text);
        match &self.extension {
            Some(extension) => extension.respell(&self.instruction, &text),
            None => text,
        }
    }
}

#[derive(Clone, Copy)]
struct Dump<'a> {
    address: u64,
    bytes: &'a [u8],
    starts: &'a BTreeSet<u64>,
}

impl Dump<'_> {
    fn address_of(self, offset: usize) -> u64 {
        self.address.wrapping_add(offset as u64)
    }

    /// `None` for bytes that are invalid, cut off, or run across a known start.
    fn read(self, offset: usize) -> Option<Reading> {
        let address = self.address_of(offset);
        let bytes = self.bytes.get(offset..)?;
        let instruction = Decoder::with_ip(64, bytes, address, DecoderOptions::NONE).decode();
        let reading = if instruction.is_invalid() {
            apx::read(bytes, address)?
        } else {
            Reading { instruction, length: instruction.len(), extension: None }
        };
        let next_start = self.starts.range(address.checked_add(1)?..).next();
        let crosses_start = next_start.is_some_and(|start| start - address < reading.length as u64);
        if crosses_start { None } else { Some(reading) }
    }

    /// The first offset from `from` on that surely starts an instruction.
    ///
    /// One of the next 15 bytes starts one. Decoding from each of them either fails or falls into step with
    /// the others, and where a single decoding is left it is the true one.
    fn synchronise(self, from: usize) -> usize {
        let mut candidates: BTreeSet<usize> = (from..from + LONGEST_INSTRUCTION).collect();
        let mut reached = from + 1;
        while let Some(offset) = candidates.pop_first()
            && offset < self.bytes.len()
        {
            if candidates.is_empty() || self.starts.contains(&self.address_of(offset)) {
                return offset;
            }
            candidates.extend(self.read(offset).map(|reading| offset + reading.length));
            reached = offset + 1;
        }
        reached
    }

    /// The targets of the jumps from `offset` on.
    fn jump_targets(self, mut offset: usize) -> impl Iterator<Item = u64> {
        let targets = std::iter::from_fn(move || {
            let reading = self.read(offset)?;
            offset += reading.length;
            Some(reading.instruction.near_branch_target())
        });
        targets.filter(|&target| target != 0)
    }

    /// Where the first instruction starts. A jump into the bytes before the first sure start wins some of them back.
    fn first_start(self) -> usize {
        /// How many offsets are tried, and how many jumps of each reading.
        const EFFORT: usize = 64;
        let sure = self.synchronise(0);
        let targets = self.jump_targets(sure).filter_map(|target| target.checked_sub(self.address));
        let known = targets.fold(sure as u64, u64::min) as usize;
        // A reading that comes to a jump back to its own start confirms itself.
        let is_loop =
            |&offset: &usize| self.jump_targets(offset).take(EFFORT).any(|target| target == self.address_of(offset));
        (0..known.min(EFFORT)).find(is_loop).unwrap_or(known).min(self.bytes.len())
    }
}
