//! What an instruction does, in a form that is the same for every instruction set and syntax.

use super::{Reg, RegId, RegSet};

/// The address `base + index × scale + offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mem {
    pub base: Option<RegId>,
    pub index: Option<RegId>,
    pub scale: u8,
    pub offset: i32,
    /// It lies at a fixed distance from the instruction, as the method's constants do.
    pub is_near_code: bool,
}

impl Mem {
    pub fn registers(self) -> RegSet {
        self.base.into_iter().chain(self.index).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operand {
    #[default]
    None,
    Reg(Reg),
    Imm(i64),
    /// The instruction's one memory operand, [`Op::mem`].
    Mem,
}

impl Operand {
    /// All 64 bits of a general register.
    pub fn whole(id: RegId) -> Self {
        Self::Reg(Reg { id, bytes: 8 })
    }

    pub fn reg(self) -> Option<RegId> {
        if let Self::Reg(reg) = self { Some(reg.id) } else { None }
    }

    pub fn imm(self) -> Option<i64> {
        if let Self::Imm(value) = self { Some(value) } else { None }
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::Reg(reg) if reg.is_vector())
    }

    /// A 32-bit operation's `0xfffffffd` is -3.
    pub(super) fn sign_extended(self, bytes: u8) -> Self {
        match self {
            Self::Imm(value @ 0x8000_0000..=0xffff_ffff) if bytes == 4 => Self::Imm(i64::from(value as i32)),
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A copy, load or store, with or without extension.
    Move,
    /// The address of [`Op::mem`], without touching memory.
    Address,
    Add,
    Sub,
    Mul,
    Div,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Compare,
    Test,
    Select,
    Push,
    Pop,
    /// A jump, branch, call or return.
    Control,
    Nop,
    Prefetch,
    Fence,
    Atomic,
    /// `rep stos`, `dc zva`.
    Fill,
    #[default]
    Other,
}

/// The condition of a branch or a select, as a relation of `a` to `b` in the comparison before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cond {
    #[default]
    None,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
    Other,
}

impl Cond {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

/// Instructions of one class take about equally long, apart from any access to memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Class {
    /// A copy within one register file, a constant, a plain load or store, or a no-op.
    Move,
    /// Simple arithmetic, logic, shifts, comparisons and selects on general registers.
    Integer,
    Multiply,
    Divide,
    /// Counts or finds bits; also `pdep`, `pext` and `crc32`.
    BitCount,
    /// Also floating-point minimum, maximum and comparison.
    FloatAdd,
    FloatMultiply,
    FusedMultiplyAdd,
    /// Also the square root.
    FloatDivide,
    /// Also rounding.
    Convert,
    /// Simple integer arithmetic, logic and blends in vector registers.
    VectorInteger,
    VectorMultiply,
    /// Rearranges lanes within 128 bits.
    Shuffle,
    /// Moves lanes across 128-bit halves, or reduces them to one.
    CrossLane,
    /// A copy between general, vector and mask registers.
    Transfer,
    /// Also a scatter.
    Gather,
    /// A jump, branch, call or return.
    Branch,
    /// Atomics, fences, string instructions, and what is not known here.
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VectorWidth {
    Bits(u16),
    /// The CPU decides, and the text does not hold the width.
    Scalable,
}

/// What AArch64 does to [`Op::b`] on the way in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Left(u8),
    Right(u8),
}

/// What sets an instruction apart from the others of its [`Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// A load that later accesses cannot pass: `ldar`.
    Acquire,
    /// A store that earlier accesses cannot pass: `stlr`.
    Release,
    /// The load that opens an atomic update: `ldaxr`.
    Exclusive,
    CompareAndSwap,
    /// A fence for loads alone or stores alone: `dmb ishst`.
    PartialFence,
    /// A later step in building a constant: `movk`.
    ConstantPart,
    /// Searches memory for a value: `repnz scas`.
    Scan,
    /// A branch on the bit of [`Op::a`] that [`Op::b`] numbers: `tbz`. Its condition compares that bit with zero.
    BitTest,
    /// A packed instruction that compilers also use on a single value. See [`mark_scalars`](super::mark_scalars).
    MayBeScalar,
}

/// `dst = a <kind> b`. A comparison has no `dst`; a store has [`Operand::Mem`] there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Op {
    pub kind: Kind,
    pub class: Class,
    pub special: Option<Special>,
    pub dst: Operand,
    pub a: Operand,
    pub b: Operand,
    pub shift: Option<Shift>,
    pub mem: Option<Mem>,
    pub cond: Cond,
    pub reads: RegSet,
    pub writes: RegSet,
    pub loads: bool,
    pub stores: bool,
    /// Of the memory access, or else of the operation. 0 when unknown.
    pub bytes: u8,
    /// `None` for scalar code.
    pub vector: Option<VectorWidth>,
}

impl Op {
    pub(super) fn read(&mut self, operand: Operand) {
        match operand {
            Operand::Reg(reg) => self.reads.add(reg.id),
            Operand::Mem => self.loads = true,
            _ => {}
        }
    }

    pub(super) fn write(&mut self, operand: Operand) {
        match operand {
            Operand::Reg(reg) => self.writes.add(reg.id),
            Operand::Mem => self.stores = true,
            _ => {}
        }
    }

    /// Reads them all, and makes the first two `a` and `b`.
    pub(super) fn set_sources(&mut self, sources: &[Operand]) {
        for &source in sources {
            self.read(source);
        }
        self.a = nth(sources, 0);
        self.b = nth(sources, 1);
    }

    pub(super) fn set_destination(&mut self, destination: Operand) {
        self.dst = destination;
        self.write(destination);
    }

    pub(super) fn set_address(&mut self, mem: Mem) {
        self.mem = Some(mem);
        self.reads = self.reads.union(mem.registers());
    }

    /// The class that the kind and the operands imply, where the mnemonic has no say.
    pub(super) fn plain_class(&self) -> Class {
        match self.kind {
            Kind::Move if self.changes_register_file() => Class::Transfer,
            Kind::Move | Kind::Push | Kind::Pop | Kind::Nop | Kind::Prefetch => Class::Move,
            Kind::Control => Class::Branch,
            Kind::Fence | Kind::Atomic | Kind::Fill => Class::Other,
            Kind::Mul if self.dst.is_vector() => Class::VectorMultiply,
            Kind::Mul => Class::Multiply,
            Kind::Div => Class::Divide,
            _ if self.dst.is_vector() => Class::VectorInteger,
            _ => Class::Integer,
        }
    }

    fn changes_register_file(&self) -> bool {
        self.dst.reg().zip(self.a.reg()).is_some_and(|(to, from)| to.is_general() != from.is_general())
    }

    /// `(source, constant)` when this is `dst = source + constant` on a general register or in memory.
    pub fn constant_add(&self) -> Option<(Operand, i64)> {
        match (self.kind, self.mem) {
            _ if self.dst.is_vector() => None,
            (Kind::Add, _) => Some((self.a, self.b.imm()?)),
            (Kind::Sub, _) => Some((self.a, self.b.imm()?.wrapping_neg())),
            (Kind::Address, Some(Mem { base: Some(base), index: None, offset, .. })) => {
                Some((Operand::whole(base), offset.into()))
            }
            _ => None,
        }
    }

    /// The offset of an access at a constant distance from register `base`.
    pub fn offset_from(&self, base: RegId) -> Option<i32> {
        let mem = self.mem?;
        if self.accesses_memory() && mem.base == Some(base) && mem.index.is_none() { Some(mem.offset) } else { None }
    }

    pub fn accesses_memory(&self) -> bool {
        self.loads || self.stores
    }

    pub fn is_load(&self) -> bool {
        self.kind == Kind::Move && self.loads
    }

    pub fn is_store(&self) -> bool {
        self.kind == Kind::Move && self.stores
    }
}

pub(super) fn nth(operands: &[Operand], position: usize) -> Operand {
    operands.get(position).copied().unwrap_or_default()
}
