//! The instructions of SVE that vectorised loops are made of. The decoder knows none of SVE.

use crate::isa::syntax::pieces;

/// A word is the instruction when `word & mask == bits`. [`field`] explains the capitals.
const FORMS: &[(u32, u32, &str)] = &[
    (0xfff0_e000, 0xa400_a000, "ld1b {ZD_B}, PG/z, [XN OFFSET]"),
    (0xfff0_e000, 0xa4a0_a000, "ld1h {ZD_H}, PG/z, [XN OFFSET]"),
    (0xfff0_e000, 0xa540_a000, "ld1w {ZD_S}, PG/z, [XN OFFSET]"),
    (0xfff0_e000, 0xa5e0_a000, "ld1d {ZD_D}, PG/z, [XN OFFSET]"),
    (0xffe0_e000, 0xa400_4000, "ld1b {ZD_B}, PG/z, [XN, XM]"),
    (0xffe0_e000, 0xa4a0_4000, "ld1h {ZD_H}, PG/z, [XN, XM, lsl #1]"),
    (0xffe0_e000, 0xa540_4000, "ld1w {ZD_S}, PG/z, [XN, XM, lsl #2]"),
    (0xffe0_e000, 0xa5e0_4000, "ld1d {ZD_D}, PG/z, [XN, XM, lsl #3]"),
    (0xfff0_e000, 0xe400_e000, "st1b {ZD_B}, PG, [XN OFFSET]"),
    (0xfff0_e000, 0xe4a0_e000, "st1h {ZD_H}, PG, [XN OFFSET]"),
    (0xfff0_e000, 0xe540_e000, "st1w {ZD_S}, PG, [XN OFFSET]"),
    (0xfff0_e000, 0xe5e0_e000, "st1d {ZD_D}, PG, [XN OFFSET]"),
    (0xffe0_e000, 0xe400_4000, "st1b {ZD_B}, PG, [XN, XM]"),
    (0xffe0_e000, 0xe4a0_4000, "st1h {ZD_H}, PG, [XN, XM, lsl #1]"),
    (0xffe0_e000, 0xe540_4000, "st1w {ZD_S}, PG, [XN, XM, lsl #2]"),
    (0xffe0_e000, 0xe5e0_4000, "st1d {ZD_D}, PG, [XN, XM, lsl #3]"),
    (0xff20_fc00, 0x0420_0000, "add ZD, ZN, ZM"),
    (0xff20_fc00, 0x0420_0400, "sub ZD, ZN, ZM"),
    (0xff20_fc00, 0x0420_6000, "mul ZD, ZN, ZM"),
    (0xffe0_fc00, 0x0420_3000, "and ZD_D, ZN_D, ZM_D"),
    (0xffe0_fc00, 0x0460_3000, "orr ZD_D, ZN_D, ZM_D"),
    (0xffe0_fc00, 0x04a0_3000, "eor ZD_D, ZN_D, ZM_D"),
    (0xff3f_e000, 0x0400_0000, "add ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x0401_0000, "sub ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x0408_0000, "smax ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x040a_0000, "smin ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x0410_0000, "mul ZD, PG/m, ZD, ZN"),
    (0xff20_e000, 0x0400_4000, "mla ZD, PG/m, ZN, ZM"),
    (0xff3f_e000, 0x0401_2000, "uaddv DD, PG, ZN"),
    (0xff3f_e000, 0x0408_2000, "smaxv VD, PG, ZN"),
    (0xff3f_e000, 0x040a_2000, "sminv VD, PG, ZN"),
    (0xff20_fc00, 0x6500_0000, "fadd ZD, ZN, ZM"),
    (0xff20_fc00, 0x6500_0400, "fsub ZD, ZN, ZM"),
    (0xff20_fc00, 0x6500_0800, "fmul ZD, ZN, ZM"),
    (0xff3f_e000, 0x6500_8000, "fadd ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x6501_8000, "fsub ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x6502_8000, "fmul ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x6506_8000, "fmax ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x6507_8000, "fmin ZD, PG/m, ZD, ZN"),
    (0xff3f_e000, 0x650d_8000, "fdiv ZD, PG/m, ZD, ZN"),
    (0xff20_e000, 0x6520_0000, "fmla ZD, PG/m, ZN, ZM"),
    (0xff3f_e000, 0x6518_2000, "fadda VD, PG, VD, ZN"),
    (0xff3f_fff0, 0x2518_e3e0, "ptrue PD"),
];

/// Whether a word lies in SVE's part of the encoding.
pub fn holds(word: u32) -> bool {
    word >> 25 & 0b1111 == 0b0010
}

pub fn text(word: u32) -> Option<String> {
    let (_, _, form) = FORMS.iter().find(|&&(mask, bits, _)| word & mask == bits)?;
    let spelled: String = pieces(form).map(|piece| field(word, piece).unwrap_or_else(|| piece.to_owned())).collect();
    Some(spelled.replace(" ]", "]").replace(" ,", ","))
}

/// A register is named by its file and by its field, as Arm's manual does. `_S` fixes the size of its lanes, which
/// otherwise stands in bits 22 and 23.
fn field(word: u32, name: &str) -> Option<String> {
    let bits = |lowest: u32, count: u32| word >> lowest & ((1 << count) - 1);
    let (name, lanes) = match name.split_once('_') {
        Some((name, lanes)) => (name, lanes.to_ascii_lowercase()),
        None => (name, ["b", "h", "s", "d"][bits(22, 2) as usize].to_owned()),
    };
    Some(match name {
        "ZD" => format!("z{}.{lanes}", bits(0, 5)),
        "ZN" => format!("z{}.{lanes}", bits(5, 5)),
        "ZM" => format!("z{}.{lanes}", bits(16, 5)),
        "VD" => format!("{lanes}{}", bits(0, 5)),
        "DD" => format!("d{}", bits(0, 5)),
        "PD" => format!("p{}.{lanes}", bits(0, 4)),
        "PG" => format!("p{}", bits(10, 3)),
        "XN" if bits(5, 5) == 31 => "sp".to_owned(),
        "XN" => format!("x{}", bits(5, 5)),
        "XM" => format!("x{}", bits(16, 5)),
        // Four bits with a sign, counted in vectors.
        "OFFSET" if bits(16, 4) == 0 => String::new(),
        "OFFSET" => format!(", #{}, mul vl", (bits(16, 4) as i32) << 28 >> 28),
        _ => return None,
    })
}
