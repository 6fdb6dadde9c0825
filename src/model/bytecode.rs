//! The bytecodes that a scope can name, as far as a rule tells them apart.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bytecode {
    Invoke,
    If(Relation),
    GetField,
    PutField,
    PutStatic,
    ArrayLoad,
    ArrayStore {
        of_reference: bool,
    },
    /// Of an object or of an array.
    New,
    /// Also where the scope names none.
    #[default]
    Other,
}

/// What a branch tests, whichever way round its operands stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Strict,
    OrEqual,
}

impl Bytecode {
    pub fn is_element(self) -> bool {
        matches!(self, Self::ArrayLoad | Self::ArrayStore { .. })
    }

    pub fn is_if(self) -> bool {
        matches!(self, Self::If(_))
    }
}
