//! Registers, under ids that are the same in every syntax.

/// A whole register. Its parts, such as `%eax` and `%al`, share the id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegId(u8);

const FIRST_VECTOR: u8 = 32;
const FIRST_MASK: u8 = 64;

impl RegId {
    pub const FLAGS: Self = Self(96);
    /// x86's segments, which act as the base of an address.
    pub(super) const FS: Self = Self(97);
    pub(super) const GS: Self = Self(98);
    /// Every [`RegId::index`] is below this.
    pub const COUNT: usize = 99;

    pub(super) const fn general(number: u8) -> Self {
        Self(number)
    }

    pub(super) const fn vector(number: u8) -> Self {
        Self(FIRST_VECTOR + number)
    }

    /// A mask of AVX-512, a predicate of SVE, or a vector register of RISC-V.
    pub(super) const fn mask(number: u8) -> Self {
        Self(FIRST_MASK + number)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn is_general(self) -> bool {
        self.0 < FIRST_VECTOR
    }

    /// Scalar floating point uses these too.
    pub fn is_vector(self) -> bool {
        (FIRST_VECTOR..FIRST_MASK).contains(&self.0)
    }

    pub fn is_mask(self) -> bool {
        (FIRST_MASK..Self::FLAGS.0).contains(&self.0)
    }

    pub fn is_segment(self) -> bool {
        self == Self::FS || self == Self::GS
    }
}

/// A register as an operand names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg {
    pub id: RegId,
    /// 0 when the text does not hold the size.
    pub bytes: u8,
}

impl Reg {
    pub fn is_vector(self) -> bool {
        self.id.is_vector()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet(u128);

impl RegSet {
    pub const VECTORS: Self = Self(0xffff_ffff << FIRST_VECTOR);

    pub const fn of(ids: &[RegId]) -> Self {
        match ids {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << first.0 | Self::of(rest).0),
        }
    }

    pub fn add(&mut self, id: RegId) {
        self.0 |= 1 << id.0;
    }

    pub fn has(self, id: RegId) -> bool {
        self.0 >> id.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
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

    pub fn ids(mut self) -> impl Iterator<Item = RegId> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let lowest = RegId(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

impl FromIterator<RegId> for RegSet {
    fn from_iter<I: IntoIterator<Item = RegId>>(ids: I) -> Self {
        ids.into_iter().fold(Self::default(), |set, id| set.union(Self::of(&[id])))
    }
}
