//! One sentence on what an instruction does, with its constants in decimal.

mod tables;

use super::numbers::counted;
use crate::explain::Compiled;
use crate::isa::{self, Cond, Kind, Op, Operand, Reg, RegId, Special, VectorWidth};
use crate::model::{Annotation, Arch, Code, Flow, InstId};
use tables::{LANES, SCALAR, lookup};

/// `None` for an instruction that is not known here.
pub fn describe(compiled: Compiled, inst: InstId) -> Option<String> {
    let code = compiled.code;
    sentence(code.arch, compiled.flow(inst), code.mnemonic(inst), code.operands(inst), &compiled.ops[inst])
}

fn sentence(arch: Arch, flow: Flow, mnemonic: &str, operands: &str, op: &Op) -> Option<String> {
    let instruction = Instruction { arch, name: isa::without_prefixes(mnemonic), operands, op };
    match flow {
        Flow::Next => instruction.memory_or_copy().or_else(|| instruction.computation()),
        _ => Some(instruction.control(flow)),
    }
}

/// What the JVM's comment names, in a word or two: a class, a constant object's class, or a routine.
pub fn remark(code: &Code, inst: InstId) -> Option<String> {
    let named = code.instructions[inst].annotations.iter().find_map(|annotation| match annotation {
        Annotation::Class(class) | Annotation::Object(class) => class.rsplit('.').next(),
        Annotation::RuntimeCall(Some(routine)) => Some(&routine.name),
        Annotation::MethodData => Some("method data"),
        Annotation::BarrierMask => Some("GC phase mask"),
        _ => None,
    });
    // A reader's `<-- remark`, or the disassembler's `<symbol>`.
    let remarked = || code.comment(inst).split("; ").find(|comment| comment.starts_with('<'));
    named.or_else(remarked).map(str::to_owned)
}

struct Instruction<'a> {
    arch: Arch,
    name: &'a str,
    operands: &'a str,
    op: &'a Op,
}

impl Instruction<'_> {
    fn control(&self, flow: Flow) -> String {
        let op = self.op;
        let source = self.operand(op.a);
        let names_register = op.a.reg().is_some();
        match flow {
            Flow::Halt => "Stops the thread if reached. The JVM fills unreachable space with it.".to_owned(),
            Flow::Return => "Returns to the caller.".to_owned(),
            Flow::Trap => "Calls the JVM to leave compiled code. It does not come back.".to_owned(),
            Flow::Call if names_register => format!("Calls the code whose address is in {source}."),
            Flow::Call => "Calls other code, and continues below when that returns.".to_owned(),
            Flow::Jump if op.loads => format!("Jumps to the address that is stored at {}.", self.address()),
            Flow::Jump if names_register => format!("Jumps to the address in {source}."),
            Flow::Jump => "Always jumps.".to_owned(),
            Flow::Branch if op.special == Some(Special::BitTest) => {
                let state = if op.cond == Cond::Equal { "clear" } else { "set" };
                format!("Jumps if bit {} of {source} is {state}.", self.operand(op.b))
            }
            Flow::Branch if names_register => {
                let other = if op.b.reg().is_some() { self.operand(op.b) } else { "0".to_owned() };
                format!("Jumps if {source} is {} {other}.", relation(op.cond))
            }
            Flow::Branch => format!("Jumps if {}.", condition(op.cond)),
            Flow::Data | Flow::Next => "Bytes that are not known to be an instruction.".to_owned(),
        }
    }

    fn memory_or_copy(&self) -> Option<String> {
        let op = self.op;
        let (target, source, address) = (self.operand(op.dst), self.operand(op.a), self.address());
        let bytes = if op.bytes == 0 { "a value".to_owned() } else { counted(op.bytes.into(), "byte") };
        let order = match op.special {
            Some(Special::Acquire) => " It acquires: later accesses cannot move before it.",
            Some(Special::Release) => " It releases: earlier accesses cannot move after it.",
            Some(Special::Exclusive) => " It opens an atomic update.",
            _ => "",
        };
        Some(match op.kind {
            Kind::Nop => "Does nothing. It aligns or marks the code around it.".to_owned(),
            Kind::Fence => "Orders the memory accesses before it against those after it.".to_owned(),
            Kind::Atomic => format!("Updates the value at {address} atomically."),
            Kind::Fill => "Fills a block of memory with one value.".to_owned(),
            Kind::Prefetch => format!("Asks the CPU to fetch the cache line at {address}."),
            Kind::Move if op.loads => format!("Loads {bytes} from {address}{}.{order}", extension(self.name)),
            Kind::Move if op.stores && op.a.imm().is_some() && op.b.reg().is_none() => {
                format!("Stores {source}, as {bytes}, at {address}.{order}")
            }
            Kind::Move if op.stores => format!("Stores {bytes} at {address}.{order}"),
            Kind::Move if op.a.imm().is_some() => format!("Sets {target} to {source}."),
            Kind::Move if op.a.reg().is_some() => format!("Copies {source} to {target}{}.", extension(self.name)),
            Kind::Push => format!("Pushes {source} on the stack."),
            Kind::Pop => format!("Pops the top of the stack into {target}."),
            _ => return None,
        })
    }

    fn computation(&self) -> Option<String> {
        let op = self.op;
        if (op.vector.is_some() || op.dst.is_vector()) && self.name != ".inst" {
            return self.lanes();
        }
        let (target, left, right) = (self.operand(op.dst), self.term(op.a), self.term(op.b));
        let modifier = self.modifier();
        let binary = |sign: &str| format!("Sets {target} to {left} {sign} {right}{modifier}.");
        let is_x86 = self.arch.is_x86();
        Some(match op.kind {
            Kind::Address => format!("Sets {target} to {}, without touching memory.", self.address()),
            Kind::Add => binary("+"),
            Kind::Sub => binary("−"),
            Kind::Mul if is_x86 && op.writes.ids().filter(|id| id.is_general()).count() == 2 => {
                let (high, low) = accumulator(op.bytes);
                format!("Sets {high}:{low} to {low} × {right}.")
            }
            Kind::Mul if self.name.ends_with('h') => format!("Sets {target} to the upper half of {left} × {right}."),
            Kind::Mul => binary("×"),
            Kind::Div if is_x86 => {
                let (high, low) = accumulator(op.bytes);
                let divisor = self.operand(op.b);
                format!("Divides {high}:{low} by {divisor}. The quotient goes to {low}, the remainder to {high}.")
            }
            Kind::Div => binary(if self.name.starts_with("rem") { "%" } else { "÷" }),
            Kind::And => binary("&"),
            Kind::Or => binary("|"),
            Kind::Xor => binary("^"),
            Kind::ShiftLeft if self.name.ends_with("bfiz") => self.shifted_field()?,
            Kind::ShiftLeft => binary("<<"),
            Kind::ShiftRight => binary(if self.name.starts_with("sar") || self.name == "asr" { ">>" } else { ">>>" }),
            Kind::Compare => {
                format!("Compares {} with {}{modifier}, and sets the flags.", self.operand(op.a), self.operand(op.b))
            }
            Kind::Test if op.a == op.b => format!("Compares {left} with 0, and sets the flags."),
            Kind::Test => format!("Sets the flags from {left} & {right}, and keeps no result."),
            Kind::Select if is_x86 && op.dst == op.a => {
                format!("Copies {} to {target} if {}. It does not branch.", self.operand(op.b), condition(op.cond))
            }
            Kind::Select => {
                let (chosen, other) = if is_x86 { (right, left) } else { (left, right) };
                format!("Sets {target} to {chosen} if {}, else to {other}. It does not branch.", condition(op.cond))
            }
            _ if op.cond != Cond::None && self.name.trim_start_matches('c').starts_with("set") => {
                format!("Sets {target} from whether {}.", condition(op.cond))
            }
            _ => lookup(SCALAR, self.name)?.to_owned(),
        })
    }

    /// `ubfiz x9, x7, #3, #8` takes 8 bits, and shifts them by 3.
    fn shifted_field(&self) -> Option<String> {
        let bits = isa::number(self.operands.rsplit(',').next()?.trim())?;
        let source = self.operand(self.op.a);
        let field = match bits {
            1..64 if self.name.starts_with('u') => format!("{source} & {}", (1u64 << bits) - 1),
            _ => format!("the low {bits} bits of {source}, with their sign"),
        };
        Some(format!("Sets {} to ({field}) << {}.", self.operand(self.op.dst), self.operand(self.op.b)))
    }

    /// Vector and floating-point instructions.
    fn lanes(&self) -> Option<String> {
        let stem = self.name.strip_prefix('v').unwrap_or(self.name);
        let action = lookup(LANES, stem).or_else(|| lookup(LANES, stem.strip_prefix(['p', 'f', 's', 'u'])?))?;
        let what = match self.op.vector {
            Some(VectorWidth::Scalable) => "a vector of the CPU's width".to_owned(),
            Some(VectorWidth::Bits(bits)) => format!("a {bits}-bit vector"),
            None if self.op.special == Some(Special::MayBeScalar) => "one value in a vector register".to_owned(),
            None if self.op.bytes == 4 => "one float".to_owned(),
            None if self.op.bytes == 8 => "one double".to_owned(),
            None => "scalar".to_owned(),
        };
        Some(format!("{action} ({what})."))
    }

    /// How `text` names the first register that `is_meant` accepts.
    fn spelling<'t>(&self, text: &'t str, is_meant: impl Fn(Reg) -> bool) -> Option<&'t str> {
        let isa = isa::of(self.arch);
        let mut names = isa.tokens(text).into_iter().map(|(_, name)| name);
        Some(names.find(|name| isa.register(name).is_some_and(&is_meant))?.trim_start_matches('%'))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            // One instruction can name a register in two sizes.
            Operand::Reg(reg) => self.spelling(self.operands, |named| named == reg).unwrap_or("a register").to_owned(),
            Operand::Imm(value) if value.unsigned_abs() > u32::MAX.into() => format!("{value:#x}"),
            Operand::Imm(value) => value.to_string(),
            Operand::Mem => format!("the value at {}", self.address()),
            Operand::None => "its operand".to_owned(),
        }
    }

    /// An operand within a formula, where an address must not run into what stands beside it.
    fn term(&self, operand: Operand) -> String {
        if operand == Operand::Mem { format!("({})", self.operand(operand)) } else { self.operand(operand) }
    }

    fn address(&self) -> String {
        let mem = self.op.mem.unwrap_or_default();
        if mem.base.is_some_and(RegId::is_segment) {
            return "a thread-local address".to_owned();
        } else if mem.registers().is_empty() {
            return "a fixed address".to_owned();
        }
        let bracketed = &self.operands[self.operands.find(['(', '[']).unwrap_or(0)..];
        let name = |id| self.spelling(bracketed, |named| named.id == id).unwrap_or("a register").to_owned();
        let scale = if mem.scale > 1 { format!("×{}", mem.scale) } else { String::new() };
        let terms: Vec<String> = mem.base.map(name).into_iter().chain(mem.index.map(|id| name(id) + &scale)).collect();
        let registers = terms.join(" + ");
        match mem.offset {
            0 => registers,
            1.. => format!("{registers} + {}", mem.offset),
            _ => format!("{registers} − {}", mem.offset.unsigned_abs()),
        }
    }

    /// AArch64 can shift or extend a register operand on the way in.
    fn modifier(&self) -> String {
        match (self.op.shift, self.operands.rsplit_once(',')) {
            (Some(_), Some((_, last))) => format!(" (after {})", last.trim()),
            _ => String::new(),
        }
    }
}

/// The two registers that x86's widening instructions imply.
fn accumulator(bytes: u8) -> (&'static str, &'static str) {
    match bytes {
        1 => ("ah", "al"),
        2 => ("dx", "ax"),
        4 => ("edx", "eax"),
        _ => ("rdx", "rax"),
    }
}

fn extension(name: &str) -> &'static str {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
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

#[cfg(test)]
mod tests;
