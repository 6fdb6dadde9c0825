//! HotSpot's idioms in machine code. A missing label is better than a wrong one, so every rule wants
//! a relocation comment or data flow, and says "likely" when it has only the shape.

mod allocation;
mod barriers;
mod calls;
mod checks;
mod entry;
mod harness;
mod simple;
mod spills;

use super::code::Code;
use super::loops::Loop;
use crate::legacy::model::{Arch, Setup};
use std::borrow::Cow;

/// From the least specific to the most: where two share a row, the later kind labels it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum IdiomKind {
    Padding,
    Spill,
    NullCheck,
    Harness,
    TypeCheck,
    RangeCheck,
    Allocation,
    GcBarrier,
    Zeroing,
    Call,
    UncommonTrap,
    InlineCache,
    EntryBarrier,
    StackBang,
    SafepointPoll,
    Division,
    Atomic,
    Fence,
}

impl IdiomKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Padding => "padding",
            Self::Spill => "spill",
            Self::NullCheck => "null check",
            Self::Harness => "JMH",
            Self::TypeCheck => "type check",
            Self::RangeCheck => "range check",
            Self::Allocation => "allocation",
            Self::GcBarrier => "GC barrier",
            Self::Zeroing => "zeroing",
            Self::Call => "call",
            Self::UncommonTrap => "uncommon trap",
            Self::InlineCache => "inline cache",
            Self::EntryBarrier => "entry barrier",
            Self::StackBang => "stack bang",
            Self::SafepointPoll => "safepoint poll",
            Self::Division => "division",
            Self::Atomic => "atomic",
            Self::Fence => "fence",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Idiom {
    pub kind: IdiomKind,
    /// Ascending.
    pub rows: Vec<usize>,
    /// The row that carries the label.
    pub anchor: usize,
    pub label: Cow<'static, str>,
    pub explanation: Cow<'static, str>,
    pub likely: bool,
    /// The class that is allocated or checked for.
    pub class: Option<String>,
    /// An allocation's size, when it is constant.
    pub bytes: Option<i64>,
    /// A trap's reason.
    pub reason: Option<String>,
    /// The row that a call goes to.
    pub callee: Option<usize>,
}

const IMPLICIT_NULL_CHECK: &str = "implicit null check";

impl Idiom {
    fn new(kind: IdiomKind, anchor: usize, explanation: impl Into<Cow<'static, str>>) -> Self {
        let (label, explanation) = (kind.noun().into(), explanation.into());
        Self {
            kind,
            rows: vec![anchor],
            anchor,
            label,
            explanation,
            likely: false,
            class: None,
            bytes: None,
            reason: None,
            callee: None,
        }
    }

    fn with(mut self, rows: impl IntoIterator<Item = usize>) -> Self {
        self.rows.extend(rows);
        self.rows.sort();
        self.rows.dedup();
        self
    }

    fn labelled(self, label: impl Into<Cow<'static, str>>) -> Self {
        Self { label: label.into(), ..self }
    }

    fn likely_if(self, likely: bool) -> Self {
        Self { likely, ..self }
    }

    /// It is a property of an instruction that would be there anyway.
    pub fn is_free(&self) -> bool {
        self.label == IMPLICIT_NULL_CHECK
    }

    pub fn caption(&self) -> String {
        format!("{}{}", if self.likely { "likely " } else { "" }, self.label)
    }
}

/// The idioms by address, and for each row the one that labels it.
pub(super) fn find(
    code: Code,
    polls: &[usize],
    loops: &[Loop],
    loop_at: &[Option<u32>],
    setup: &Setup,
) -> (Vec<Idiom>, Vec<Option<u32>>) {
    let mut idioms = Vec::with_capacity(code.ops.len() / 4);
    simple::find(code, polls, &mut idioms);
    calls::find(code, &mut idioms);
    // The other rules know the register conventions of these two only.
    if code.profile.arch.is_x86() || code.profile.arch == Arch::Aarch64 {
        entry::find(code, &mut idioms);
        allocation::find(code, &mut idioms);
        barriers::find(code, setup, &mut idioms);
        harness::find(code, loops, loop_at, &mut idioms);
        let mut taken = vec![false; code.ops.len()];
        idioms.iter().flat_map(|idiom| &idiom.rows).for_each(|&row| taken[row] = true);
        checks::find(code, &taken, &mut idioms);
        spills::find(code, &taken, &mut idioms);
    }
    idioms.sort_by_cached_key(|idiom| idiom.anchor);
    let mut idiom_at: Vec<Option<u32>> = vec![None; code.ops.len()];
    for (index, idiom) in idioms.iter().enumerate() {
        for &row in &idiom.rows {
            if idiom_at[row].is_none_or(|other| idioms[other as usize].kind < idiom.kind) {
                idiom_at[row] = Some(index as u32);
            }
        }
    }
    (idioms, idiom_at)
}

/// The class in a comment such as `{metadata('demo/Point')}`, `{metadata('demo/Point'[])}` or `{metadata({type array int})}`.
fn class_in(comment: &str) -> Option<String> {
    let (_, rest) = comment.split_once("{metadata(")?;
    if let Some(element) = rest.strip_prefix("{type array ") {
        return Some(format!("{}[]", element.split('}').next()?).replace("bool[", "boolean["));
    }
    let (name, suffix) = rest.strip_prefix('\'')?.split_once('\'')?;
    Some(name.replace('/', ".") + suffix.split(')').next()?)
}

/// The class that an instruction has as a constant, in itself or in a register.
fn class_of(code: Code, row: usize) -> Option<String> {
    let op = &code.ops[row];
    let loaded = |operand: crate::legacy::isa::Operand| {
        // AArch64 builds the constant in steps, and only the first has the comment.
        let register = operand.reg()?;
        let mut steps = code.before(row).filter(|&at| code.ops[at].writes.has(register));
        let first = steps.find(|&at| code.profile.mnemonic(at) != "movk")?;
        class_in(code.profile.comment(first)).filter(|_| code.ops[first].a.imm().is_some())
    };
    class_in(code.profile.comment(row)).or_else(|| loaded(op.b)).or_else(|| loaded(op.a))
}
