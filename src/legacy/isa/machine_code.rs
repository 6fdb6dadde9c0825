//! Bytes to instruction text, for JVMs that have no disassembler plug-in.

use crate::legacy::model::Arch;
use iced_x86::{Decoder, DecoderOptions, Formatter, GasFormatter, Instruction};
use std::collections::BTreeSet;
use yaxpeax_arch::{Decoder as _, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

const LONGEST_X86: usize = 15;

pub struct Decoded {
    pub address: u64,
    pub length: usize,
    /// An instruction, or `.byte …` for bytes that stay undecided.
    pub text: String,
}

/// `starts` are addresses known to begin an instruction: entry points, and wherever a sample fell.
pub fn disassemble(arch: Arch, address: u64, bytes: &[u8], starts: &BTreeSet<u64>) -> Vec<Decoded> {
    let each = |size: usize, decode: fn(u64, &[u8]) -> Option<String>| {
        let piece = |(n, bytes): (usize, &[u8])| {
            let address = address + (n * size) as u64;
            decode(address, bytes).map_or_else(|| data(address, bytes), |text| Decoded { address, length: size, text })
        };
        bytes.chunks(size).enumerate().map(piece).collect()
    };
    match arch {
        Arch::X86Att | Arch::X86Intel => x86(Dump { address, bytes, starts }),
        Arch::Aarch64 => each(4, aarch64),
        Arch::Riscv | Arch::Unknown => each(4, |_, _| None),
    }
}

/// Nearly any bytes decode as something, so this asks whether they decode as what compilers emit.
pub fn guess_arch(bytes: &[u8]) -> Arch {
    let sample = &bytes[..bytes.len().min(2048)];
    let mostly = |texts: Vec<String>, common: &[&str]| {
        texts.iter().filter(|text| common.iter().any(|start| text.starts_with(start))).count() * 2 > texts.len()
    };
    let words: Vec<String> = sample.chunks(4).map(|word| aarch64(0, word).unwrap_or_default()).collect();
    let valid = words.iter().filter(|word| !word.is_empty()).count();
    if valid * 10 >= words.len() * 9
        && mostly(words, &["mov", "ld", "st", "add", "sub", "cmp", "b", "cb", "nop", "ls", "f", "ret"])
    {
        return Arch::Aarch64;
    }
    let mut formatter = formatter();
    let texts = Decoder::new(64, sample, DecoderOptions::NONE).into_iter().map(|i| text(&mut formatter, &i)).collect();
    let common = [
        "mov", "v", "cmp", "j", "test", "lea", "nop", "call", "sh", "sub", "imul", "hlt", "add $", "add %r", "xor %r",
        "xor %e",
    ];
    if mostly(texts, &common) { Arch::X86Att } else { Arch::Unknown }
}

fn data(address: u64, bytes: &[u8]) -> Decoded {
    let list: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
    Decoded { address, length: bytes.len(), text: format!(".byte {}", list.join(",")) }
}

fn aarch64(address: u64, word: &[u8]) -> Option<String> {
    let text = InstDecoder::default().decode(&mut U8Reader::new(word)).ok()?.to_string();
    // The decoder prints targets as `$+0x10`.
    let Some((head, offset)) = text.split_once('$') else { return Some(text).filter(|text| !text.starts_with("udf")) };
    let origin = if head.starts_with("adrp") { address & !0xfff } else { address };
    Some(format!("{head}{:#018x}", origin.wrapping_add_signed(super::number(offset.trim_start_matches('+'))?)))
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

fn text(formatter: &mut GasFormatter, instruction: &Instruction) -> String {
    let mut text = String::new();
    formatter.format(instruction, &mut text);
    text
}

#[derive(Clone, Copy)]
struct Dump<'a> {
    address: u64,
    bytes: &'a [u8],
    starts: &'a BTreeSet<u64>,
}

impl Dump<'_> {
    /// `None` for bytes that are invalid, cut off, or run across a known start.
    fn at(self, offset: usize) -> Option<Instruction> {
        let address = self.address + offset as u64;
        let instruction = Decoder::with_ip(64, self.bytes.get(offset..)?, address, DecoderOptions::NONE).decode();
        (!instruction.is_invalid() && self.starts.range(address + 1..instruction.next_ip()).next().is_none())
            .then_some(instruction)
    }

    /// The first offset from `from` on that surely starts an instruction.
    ///
    /// One of the next 15 bytes starts one. Decoding from each of them either fails or falls into step with
    /// the others, and where a single decoding is left it is the true one.
    fn synchronise(self, from: usize) -> usize {
        let mut readings: BTreeSet<usize> = (from..from + LONGEST_X86).collect();
        let mut reached = from + 1;
        while let Some(offset) = readings.pop_first().filter(|&offset| offset < self.bytes.len()) {
            if readings.is_empty() || self.starts.contains(&(self.address + offset as u64)) {
                return offset;
            }
            readings.extend(self.at(offset).map(|instruction| offset + instruction.len()));
            reached = offset + 1;
        }
        reached
    }

    /// The targets of the jumps from `offset` on.
    fn jump_targets(self, offset: usize) -> impl Iterator<Item = u64> {
        let instructions =
            std::iter::successors(self.at(offset), move |last| self.at((last.next_ip() - self.address) as usize));
        instructions.map(|instruction| instruction.near_branch_target()).filter(|&target| target != 0)
    }
}

/// A dump can begin in the middle of an instruction.
fn x86(dump: Dump) -> Vec<Decoded> {
    let sure = dump.synchronise(0);
    let head = dump.address..dump.address + sure as u64;
    let jumped_to = dump
        .jump_targets(sure)
        .filter(|target| head.contains(target))
        .min()
        .map(|target| (target - dump.address) as usize);
    // A reading that comes to a jump back to its own start confirms itself.
    let is_loop =
        |&offset: &usize| dump.jump_targets(offset).take(64).any(|target| target == dump.address + offset as u64);
    let mut offset = (0..jumped_to.unwrap_or(sure).min(4 * LONGEST_X86))
        .find(is_loop)
        .or(jumped_to)
        .unwrap_or(sure)
        .min(dump.bytes.len());
    let mut formatter = formatter();
    let mut decoded = Vec::new();
    let mut done = 0;
    loop {
        for (n, bytes) in dump.bytes[done..offset].chunks(8).enumerate() {
            decoded.push(data(dump.address + (done + n * 8) as u64, bytes));
        }
        while let Some(instruction) = dump.at(offset) {
            decoded.push(Decoded {
                address: instruction.ip(),
                length: instruction.len(),
                text: text(&mut formatter, &instruction),
            });
            offset += instruction.len();
        }
        if offset >= dump.bytes.len() {
            return decoded;
        }
        (done, offset) = (offset, dump.synchronise(offset + 1).min(dump.bytes.len()));
    }
}
