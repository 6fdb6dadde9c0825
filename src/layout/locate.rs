//! From a line of the raw log to its instruction, and back.

use crate::link::Profile;
use crate::model::{CompilationId, InstRef, Text};
use std::cmp::Reverse;

/// Compiler threads interleave their output, so a line can belong to any of the last few methods that were begun.
const MOST_INTERLEAVED: usize = 16;

/// The instruction whose line starts at this offset of the profile's text.
pub fn instruction_at(profile: &Profile, line_start: usize) -> Option<InstRef> {
    let mut begun: Vec<(usize, CompilationId)> = Vec::new();
    for region in &profile.regions {
        if let (Some(offset), Some(compilation)) = (region.offset, region.compilation)
            && offset as usize <= line_start
        {
            begun.push((offset as usize, compilation));
        }
    }
    begun.sort_by_cached_key(|&(offset, _)| Reverse(offset));
    begun.into_iter().take(MOST_INTERLEAVED).find_map(|(_, compilation)| {
        let instructions = &profile.listing(compilation).code.instructions;
        let inst = instructions.position(|instruction| instruction.offset == Some(line_start as u32))?;
        Some(InstRef { compilation, inst })
    })
}

/// The zero-based line on which HotSpot's own listing has an instruction or, in a hex dump, the bytes that it starts
/// in. Where an address was reused, it is the last such line.
pub fn line_of_address(text: &Text, address: u64) -> Option<usize> {
    // All but the last two digits, which leaves the lines of 256 bytes, or of 512 with the block before them.
    let mut best: Option<(u64, usize)> = None;
    for block in [address >> 8, (address >> 8).wrapping_sub(1)] {
        let prefix = format!("0x{block:014x}");
        for offset in memchr::memmem::find_iter(text.as_str().as_bytes(), &prefix) {
            let Some(start) = line_address(&text.as_str()[offset..]) else { continue };
            if start <= address && best.is_none_or(|(known, _)| start >= known) {
                best = Some((start, offset));
            }
        }
    }
    best.map(|(_, offset)| text.line_of(offset))
}

/// Only the address at the start of a line has a colon after it.
fn line_address(text: &str) -> Option<u64> {
    let digits = text.get(2..19)?.strip_suffix(':')?;
    u64::from_str_radix(digits, 16).ok()
}
