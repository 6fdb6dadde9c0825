//! What an instruction does, in a form that is the same for every instruction set and syntax.

/// Ids: general registers from 0, vector registers from 32, masks from 64. Sub-registers share an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg {
    pub id: u8,
    pub bytes: u8,
}

pub const FLAGS: u8 = 95;

impl Reg {
    pub fn is_vector(self) -> bool {
        (32..64).contains(&self.id)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(u128);

impl RegSet {
    pub const VECTORS: Self = Self(0xffff_ffff << 32);

    pub fn add(&mut self, id: u8) {
        self.0 |= 1 << id;
    }

    pub fn has(self, id: u8) -> bool {
        self.0 >> id & 1 == 1
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn ids(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let id = (self.0 != 0).then(|| self.0.trailing_zeros() as u8)?;
            self.0 &= self.0 - 1;
            Some(id)
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mem {
    pub base: Option<u8>,
    pub index: Option<u8>,
    pub scale: u8,
    pub offset: i32,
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
    pub fn reg(self) -> Option<u8> {
        if let Self::Reg(reg) = self { Some(reg.id) } else { None }
    }

    pub fn imm(self) -> Option<i64> {
        if let Self::Imm(value) = self { Some(value) } else { None }
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::Reg(reg) if reg.is_vector())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// `dst = a <kind> b`. A comparison has no `dst`; a store has [`Operand::Mem`] there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Op {
    pub kind: Kind,
    pub dst: Operand,
    pub a: Operand,
    pub b: Operand,
    pub mem: Option<Mem>,
    pub cond: Cond,
    pub reads: RegSet,
    pub writes: RegSet,
    pub loads: bool,
    pub stores: bool,
    /// Of the memory access, or else of the operation. 0 when unknown.
    pub bytes: u8,
    /// 0 for scalar code. [`Op::SCALABLE`] when the text does not hold the width.
    pub vector_bits: u16,
}

impl Op {
    pub const SCALABLE: u16 = 1;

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

    pub(super) fn address(&mut self, mem: Mem) {
        self.mem = Some(mem);
        mem.base.into_iter().chain(mem.index).for_each(|id| self.reads.add(id));
    }

    /// `(source, constant)` when this is `dst = source + constant` on a general register or in memory.
    pub fn constant_add(&self) -> Option<(Operand, i64)> {
        match (self.kind, self.mem) {
            _ if self.dst.is_vector() => None,
            (Kind::Add, _) => Some((self.a, self.b.imm()?)),
            (Kind::Sub, _) => Some((self.a, self.b.imm()?.wrapping_neg())),
            (Kind::Address, Some(Mem { base: Some(id), index: None, offset, .. })) => {
                Some((Operand::Reg(Reg { id, bytes: 8 }), offset.into()))
            }
            _ => None,
        }
    }

    /// The offset of an access at a constant distance from register `base`.
    pub fn offset_from(&self, base: u8) -> Option<i32> {
        let mem =
            self.mem.filter(|mem| mem.base == Some(base) && mem.index.is_none() && (self.loads || self.stores))?;
        Some(mem.offset)
    }

    pub fn is_load(&self) -> bool {
        self.kind == Kind::Move && self.loads
    }

    pub fn is_store(&self) -> bool {
        self.kind == Kind::Move && self.stores
    }
}
