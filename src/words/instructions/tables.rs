//! What instructions do that the common operation does not tell, by how their mnemonic begins.

type Table = &'static [(&'static [&'static str], &'static str)];

/// The first match counts.
pub fn lookup(table: Table, name: &str) -> Option<&'static str> {
    table.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start))).map(|(_, text)| *text)
}

/// Vector and floating-point instructions, without their `v`, `p`, `f`, `s` or `u`.
pub const LANES: Table = &[
    (&["hadd", "addp"], "Adds neighbouring lanes"),
    (&["addv", "addlv", "adda"], "Adds up the lanes"),
    (&["fmaddsub", "fmsubadd"], "Multiplies, and adds and subtracts in alternate lanes"),
    (&["fnmadd", "fnmsub", "fnml"], "Multiplies, negates the product, and adds or subtracts"),
    (&["fmadd", "madd", "mla", "mad"], "Multiplies and adds"),
    (&["fmsub", "mls", "msb"], "Multiplies and subtracts"),
    (&["add"], "Adds"),
    (&["sub"], "Subtracts"),
    (&["mul"], "Multiplies"),
    (&["div"], "Divides"),
    (&["sqrt"], "Takes the square root"),
    (&["min"], "Takes the minimum"),
    (&["max"], "Takes the maximum"),
    (&["abs"], "Takes the absolute value"),
    (&["and", "or", "xor", "eor", "ternlog", "bic"], "Combines bits"),
    (&["sll", "srl", "sra", "shl", "shr"], "Shifts"),
    (&["cmp", "cm", "test"], "Compares"),
    (&["blend", "bsl", "bit", "bif", "sel"], "Picks from two sources by a mask"),
    (&["broadcast", "dup"], "Copies one value to every lane"),
    (&["extr"], "Extracts a part"),
    (&["ins"], "Replaces a part"),
    (&["perm", "shuf", "unpck", "align", "tbl", "zip", "uzp"], "Rearranges lanes"),
    (&["gather"], "Loads each lane from its own address"),
    (&["scatter"], "Stores each lane at its own address"),
    (&["movmsk"], "Collects the lanes' sign bits"),
    (&["cvt", "movsx", "movzx"], "Converts to another type"),
    (&["opcnt", "cnt"], "Counts the set bits"),
];

pub const SCALAR: Table = &[
    (
        &["cltd", "cqto", "cltq", "cdq", "cqo"],
        "Extends the sign of the accumulator, as a signed division or a long needs.",
    ),
    (&["popcnt"], "Counts the set bits."),
    (&["lzcnt", "clz"], "Counts the leading zero bits."),
    (&["tzcnt"], "Counts the trailing zero bits."),
    (&["bsf", "bsr"], "Finds the lowest or highest set bit."),
    (&["neg"], "Negates its operand."),
    (&["not", "mvn"], "Inverts every bit."),
    (&["andn", "bic"], "Clears the bits that are set in a mask."),
    (&["rol", "ror"], "Rotates bits."),
    (&["bswap", "rev", "movbe"], "Reverses the order of bytes."),
    (&["xchg"], "Swaps two registers."),
    (&["adc", "sbb", "sbc"], "Adds or subtracts, with the carry of the instruction before."),
    (&["madd", "smaddl", "umaddl"], "Multiplies two registers, and adds the product to a third."),
    (&["msub", "smsubl", "umsubl"], "Multiplies two registers, and subtracts the product from a third."),
    (&["mulx"], "Multiplies by rdx, and keeps both halves of the product."),
    (&["scas"], "Searches memory from rdi on for the value in rax."),
    (&["while"], "Sets a predicate for the lanes that are still within the loop's limit."),
    (&[".inst"], "An instruction that the disassembler does not know."),
    (&["movk"], "Replaces 16 bits of a register, as one step in building a constant."),
    (&["adr"], "Computes an address near the code."),
    (&["ubfx", "sbfx", "bextr"], "Extracts a field of bits."),
    (&["vucomis", "ucomis", "vcomis", "fcmp"], "Compares two floating-point values, and sets the flags."),
    (&["vcvt", "cvt", "fcvt"], "Converts a floating-point value to an integer."),
    (&["vzeroupper"], "Clears the upper halves of the vector registers, so that SSE code does not stall."),
    (&["pause", "yield"], "Tells the CPU that this is a spin loop."),
    (&["leave"], "Removes the stack frame."),
];
