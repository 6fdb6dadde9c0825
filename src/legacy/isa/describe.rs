//! One sentence on what an instruction does, with its constants in decimal.

use super::{Cond, Kind, Op, Operand, spelling};
use crate::legacy::model::scan::starts_with_any;
use crate::legacy::model::{Arch, Flow, format::counted};

/// `None` for an instruction that is not known here.
pub fn describe(arch: Arch, flow: Flow, mnemonic: &str, operands: &str, op: &Op) -> Option<String> {
    let words = Words { arch, operands, op };
    let name = super::syntax::without_prefixes(mnemonic);
    let (dst, a, b) = (words.operand(op.dst), words.operand(op.a), words.operand(op.b));
    let bytes = if op.bytes == 0 { "a value".to_owned() } else { counted(op.bytes.into(), "byte") };
    let binary = |sign: &str| format!("Sets {dst} to {a} {sign} {b}{}.", words.modifier());
    let text = match (flow, op.kind) {
        (Flow::Data, _) => "Bytes that are not known to be an instruction.".to_owned(),
        (Flow::Halt, _) => "Stops the thread if reached. The JVM fills unreachable space with it.".to_owned(),
        (Flow::Return, _) => "Returns to the caller.".to_owned(),
        (Flow::Trap, _) => "Calls the JVM to leave compiled code. It does not come back.".to_owned(),
        (Flow::Call, _) if op.a.reg().is_some() => format!("Calls the code whose address is in {a}."),
        (Flow::Call, _) => "Calls other code, and continues below when that returns.".to_owned(),
        (Flow::Jump, _) if op.a.reg().is_some() || op.loads => format!("Jumps to the address in {a}."),
        (Flow::Jump, _) => "Always jumps.".to_owned(),
        (Flow::Branch, _) if name.starts_with("tb") => {
            format!("Jumps if one bit of {a} is {}.", if name == "tbz" { "clear" } else { "set" })
        }
        (Flow::Branch, _) if op.a.reg().is_some() => {
            format!("Jumps if {a} is {} {}.", relation(op.cond), if op.b.reg().is_some() { &b } else { "0" })
        }
        (Flow::Branch, _) => format!("Jumps if {}.", condition(op.cond)),
        (_, Kind::Nop) => "Does nothing. It aligns or marks the code around it.".to_owned(),
        (_, Kind::Fence) => "Orders the memory accesses before it against those after it.".to_owned(),
        (_, Kind::Atomic) => format!("Updates {} atomically.", words.operand(Operand::Mem)),
        (_, Kind::Fill) => "Fills a block of memory with one value.".to_owned(),
        (_, Kind::Prefetch) => format!("Asks the CPU to fetch the cache line at {}.", words.address()),
        (_, Kind::Move) if op.loads => format!("Loads {bytes} from {}{}.", words.address(), extension(name)),
        (_, Kind::Move) if op.stores && op.a.imm().is_some() => {
            format!("Stores {a}, as {bytes}, at {}.", words.address())
        }
        (_, Kind::Move) if op.stores => format!("Stores {bytes} at {}.", words.address()),
        (_, Kind::Move) if op.a.imm().is_some() => format!("Sets {dst} to {a}."),
        (_, Kind::Move) if op.a.reg().is_some() => format!("Copies {a} to {dst}{}.", extension(name)),
        _ if op.vector_bits > 0 || op.dst.is_vector() => return lanes(name, op),
        (_, Kind::Address) => format!("Sets {dst} to {}, without touching memory.", words.address()),
        (_, Kind::Add) => binary("+"),
        (_, Kind::Sub) => binary("−"),
        (_, Kind::Mul) if name.ends_with('h') => format!("Sets {dst} to the upper half of {a} × {b}."),
        (_, Kind::Mul) => binary("×"),
        (_, Kind::Div) if arch.is_x86() => {
            format!("Divides rdx:rax by {b}. The quotient goes to rax, the remainder to rdx.")
        }
        (_, Kind::Div) => binary(if name.starts_with("rem") { "%" } else { "÷" }),
        (_, Kind::And) => binary("&"),
        (_, Kind::Or) => binary("|"),
        (_, Kind::Xor) => binary("^"),
        (_, Kind::ShiftLeft) => binary("<<"),
        (_, Kind::ShiftRight) => binary(if name.starts_with("sar") || name == "asr" { ">>" } else { ">>>" }),
        (_, Kind::Compare) => format!("Compares {a} with {b}{}, and sets the flags.", words.modifier()),
        (_, Kind::Test) if op.a == op.b => format!("Compares {a} with 0, and sets the flags."),
        (_, Kind::Test) => format!("Sets the flags from {a} & {b}, and keeps no result."),
        (_, Kind::Select) if arch.is_x86() => {
            format!("Copies {b} to {dst} if {}. It does not branch.", condition(op.cond))
        }
        (_, Kind::Select) => format!("Sets {dst} to {a} if {}, else to {b}. It does not branch.", condition(op.cond)),
        (_, Kind::Push) => format!("Pushes {a} on the stack."),
        (_, Kind::Pop) => format!("Pops the top of the stack into {dst}."),
        _ if op.cond != Cond::None && name.trim_start_matches('c').starts_with("set") => {
            format!("Sets {dst} from whether {}.", condition(op.cond))
        }
        _ => return lookup(SCALAR, name).map(str::to_owned),
    };
    Some(text)
}

struct Words<'a> {
    arch: Arch,
    operands: &'a str,
    op: &'a Op,
}

impl Words<'_> {
    fn register(&self, id: u8) -> &str {
        spelling(self.arch, self.operands, id).unwrap_or("rax").trim_start_matches('%')
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => {
                // One instruction can name a register in two sizes.
                let mut names = super::tokens(self.arch, self.operands).map(|(_, text)| text);
                let exact = names.find(|text| super::register(self.arch, text) == Some(reg));
                exact.map_or(self.register(reg.id), |text| text.trim_start_matches('%')).to_owned()
            }
            Operand::Imm(value) if value.unsigned_abs() >> 32 > 0 => format!("{value:#x}"),
            Operand::Imm(value) => value.to_string(),
            Operand::Mem => format!("the value at {}", self.address()),
            Operand::None => "its operand".to_owned(),
        }
    }

    fn address(&self) -> String {
        let Some(mem) = self.op.mem.filter(|mem| mem.base.or(mem.index).is_some()) else {
            return if self.operands.contains("s:") { "a thread-local address" } else { "a fixed address" }.to_owned();
        };
        let scale = if mem.scale > 1 { format!("×{}", mem.scale) } else { String::new() };
        let base = mem.base.map(|id| self.register(id).to_owned());
        let terms: Vec<String> =
            base.into_iter().chain(mem.index.map(|id| format!("{}{scale}", self.register(id)))).collect();
        match mem.offset {
            0 => terms.join(" + "),
            offset => format!("{} {} {}", terms.join(" + "), if offset < 0 { '−' } else { '+' }, offset.unsigned_abs()),
        }
    }

    /// AArch64 can shift or extend a register operand on the way in.
    fn modifier(&self) -> String {
        let last = self.operands.rsplit(',').next().unwrap_or("").trim();
        let modifies =
            self.op.b.reg().is_some() && ["ls", "asr", "ror", "sxt", "uxt"].iter().any(|start| last.starts_with(start));
        if modifies { format!(" (after {last})") } else { String::new() }
    }
}

fn extension(name: &str) -> &'static str {
    let starts = |prefixes: &[&str]| starts_with_any(name, prefixes);
    if starts(&["movsb", "movsw", "movsl", "movsx", "ldrs", "sxt"]) {
        ", extending the sign"
    } else if starts(&["movzb", "movzw", "movzx", "uxt"]) {
        ", extending with zeros"
    } else {
        ""
    }
}

fn relation(cond: Cond) -> &'static str {
    match cond {
        Cond::Equal => "equal to",
        Cond::NotEqual => "not equal to",
        Cond::Less => "less than",
        Cond::LessOrEqual => "at most",
        Cond::Greater => "greater than",
        Cond::GreaterOrEqual => "at least",
        Cond::Below => "(unsigned) less than",
        Cond::BelowOrEqual => "(unsigned) at most",
        Cond::Above => "(unsigned) greater than",
        Cond::AboveOrEqual => "(unsigned) at least",
        Cond::None | Cond::Other => "compared with",
    }
}

fn condition(cond: Cond) -> String {
    match cond {
        Cond::Equal => "the last comparison gave equal, or zero".to_owned(),
        Cond::NotEqual => "the last comparison gave not equal, or not zero".to_owned(),
        Cond::None | Cond::Other => "a sign, overflow or parity flag says so".to_owned(),
        _ => format!("the last comparison gave “{}”", relation(cond)),
    }
}

fn lookup(table: &[(&[&str], &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start))).map(|(_, text)| *text)
}

/// Vector and floating-point instructions.
fn lanes(name: &str, op: &Op) -> Option<String> {
    let stem = name.strip_prefix('v').unwrap_or(name);
    let action = lookup(LANES, stem).or_else(|| lookup(LANES, stem.strip_prefix(['p', 'f', 's', 'u'])?))?;
    let what = match op.vector_bits {
        0 if op.bytes == 4 => "one float".to_owned(),
        0 if op.bytes == 8 => "one double".to_owned(),
        0 => "scalar".to_owned(),
        Op::SCALABLE => "a vector of the CPU's width".to_owned(),
        bits => format!("a {bits}-bit vector"),
    };
    Some(format!("{action} ({what})."))
}

const LANES: &[(&[&str], &str)] = &[
    (&["hadd", "addv"], "Adds neighbouring lanes"),
    (&["fmadd", "fmsub", "fnmadd", "madd", "mla"], "Multiplies and adds"),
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

const SCALAR: &[(&[&str], &str)] = &[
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
    (&["madd", "msub", "smaddl"], "Multiplies two registers, and adds to or subtracts from a third."),
    (&["movk"], "Replaces 16 bits of a register, as one step in building a constant."),
    (&["adr"], "Computes an address near the code."),
    (&["ubfx", "sbfx", "bextr"], "Extracts a field of bits."),
    (&["vucomis", "ucomis", "vcomis", "fcmp"], "Compares two floating-point values, and sets the flags."),
    (&["vcvt", "cvt", "fcvt"], "Converts a floating-point value to an integer."),
    (&["vzeroupper"], "Clears the upper halves of the vector registers, so that SSE code does not stall."),
    (&["pause", "yield"], "Tells the CPU that this is a spin loop."),
    (&["leave"], "Removes the stack frame."),
];
