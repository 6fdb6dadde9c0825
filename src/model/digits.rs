//! Whole numbers from their digits. Nearly every line of a log has several.

use super::scan::Wanted;

const HEX: (std::ops::RangeInclusive<u8>, (std::ops::RangeInclusive<u8>, std::ops::RangeInclusive<u8>)) =
    (b'0'..=b'9', (b'a'..=b'f', b'A'..=b'F'));

/// Whether all of them are hexadecimal digits, as in an address.
#[inline]
pub fn are_hex(digits: &[u8; 16]) -> bool {
    HEX.bits(digits) == 0xffff
}

/// `None` unless there are 1 to 16 digits, and nothing else.
#[inline]
pub fn hex(digits: &[u8]) -> Option<u64> {
    if let Ok(all) = digits.try_into() {
        return are_hex(all).then(|| digits.as_chunks().0.iter().fold(0, |sum, &group| sum << 32 | joined(group)));
    }
    let value = || digits.iter().try_fold(0, |sum, &digit| Some(sum << 4 | u64::from(char::from(digit).to_digit(16)?)));
    (1..16).contains(&digits.len()).then(value)?
}

/// Eight hexadecimal digits are joined at once, in pairs of growing size.
fn joined(digits: [u8; 8]) -> u64 {
    let text = u64::from_be_bytes(digits);
    let nibbles = (text & 0x0f0f_0f0f_0f0f_0f0f) + 9 * (text >> 6 & 0x0101_0101_0101_0101);
    let bytes = (nibbles | nibbles >> 4) & 0x00ff_00ff_00ff_00ff;
    let halves = (bytes | bytes >> 8) & 0x0000_ffff_0000_ffff;
    (halves | halves >> 16) & 0xffff_ffff
}

/// `None` unless there are only digits, and their number fits.
#[inline]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    let add = |sum: u64, &digit: &u8| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into());
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}
