//! Whole numbers from their digits. Nearly every line of a log has several.

use super::scan::Wanted;

/// Whether all of them are hexadecimal digits, as in an address.
#[inline]
pub fn are_hex(digits: &[u8; 16]) -> bool {
    (b'0'..=b'9', (b'a'..=b'f', b'A'..=b'F')).bits(digits) == 0xffff
}

/// `None` unless there are only digits, and their number fits.
#[inline]
pub fn hex(digits: &[u8]) -> Option<u64> {
    if let Some((zeros, last)) = digits.split_last_chunk() {
        let fits = are_hex(last) && zeros.iter().all(|&digit| digit == b'0');
        return fits.then(|| last.as_chunks().0.iter().fold(0, |sum, &group| sum << 32 | joined(group)));
    }
    let add = |sum: u64, &digit: &u8| Some(sum << 4 | u64::from(char::from(digit).to_digit(16)?));
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// The same in base 10.
#[inline]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    let add = |sum: u64, &digit: &u8| sum.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into());
    digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())
}

/// Eight hexadecimal digits are joined at once, in pairs of growing size.
fn joined(digits: [u8; 8]) -> u64 {
    let text = u64::from_be_bytes(digits);
    let nibbles = (text & 0x0f0f_0f0f_0f0f_0f0f) + 9 * (text >> 6 & 0x0101_0101_0101_0101);
    let bytes = (nibbles | nibbles >> 4) & 0x00ff_00ff_00ff_00ff;
    let halves = (bytes | bytes >> 8) & 0x0000_ffff_0000_ffff;
    (halves | halves >> 16) & 0xffff_ffff
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_agree_with_the_standard_library() {
        let digits = "0018446744073709551616fedcba9876543210ABCDEF/:@G`g";
        for text in (0..digits.len()).flat_map(|start| (start..=digits.len()).map(move |end| &digits[start..end])) {
            assert_eq!(super::hex(text.as_bytes()), u64::from_str_radix(text, 16).ok(), "{text}");
            assert_eq!(super::decimal(text.as_bytes()), text.parse().ok(), "{text}");
        }
    }
}
