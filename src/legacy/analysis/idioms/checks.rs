//! Range, type and null checks.

use super::calls::trap_reason_at;
use super::{IMPLICIT_NULL_CHECK, Idiom, IdiomKind, class_of};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Cond, Kind, Operand, RegSet};
use crate::legacy::model::Flow;

/// `taken` marks the rows that other idioms explain.
pub(super) fn find(code: Code, taken: &[bool], idioms: &mut Vec<Idiom>) {
    let commented = code.rows_where(|it| (it.loads | it.stores) & it.has_comment);
    for row in commented.filter(|&row| code.says(row, "implicit exception")) {
        let explanation = "This access doubles as the null check: a null reference faults here. It adds no instruction, so its heat is not the check's cost.";
        idioms.push(Idiom::new(IdiomKind::NullCheck, row, explanation).labelled(IMPLICIT_NULL_CHECK));
    }
    // The last sure range check, whose length is one for the checks after it too.
    let mut known: Option<usize> = None;
    for branch in code.rows_where(|it| it.flow == Flow::Branch) {
        let Some(test) = code.test_of(branch).filter(|&test| !taken[test]) else { continue };
        let check = Check { code, test, branch };
        let found = if code.ops[branch].cond.is_equality() {
            check.type_check().or_else(|| check.null_check())
        } else {
            check.range_check(known)
        };
        if let Some(idiom) = found {
            known = (idiom.kind == IdiomKind::RangeCheck && !idiom.likely).then_some(test).or(known);
            idioms.push(idiom);
        }
    }
}

#[derive(Clone, Copy)]
struct Check<'a> {
    code: Code<'a>,
    test: usize,
    branch: usize,
}

impl Check<'_> {
    fn idiom(self, kind: IdiomKind, explanation: impl Into<std::borrow::Cow<'static, str>>) -> Idiom {
        Idiom::new(kind, self.test, explanation).with([self.branch])
    }

    /// Where control goes when the check passes, and when it fails.
    fn outcomes(self, taken_is_pass: bool) -> (Option<usize>, Option<usize>) {
        let (taken, not_taken) = (self.code.graph.target(self.branch), self.code.graph.next(self.branch));
        if taken_is_pass { (taken, not_taken) } else { (not_taken, taken) }
    }

    /// The first access from `start` on whose address needs `register` or something computed from it.
    fn access(self, start: usize, register: u8, length: usize) -> Option<(usize, RegSet)> {
        let mut derived = RegSet::default();
        derived.add(register);
        for at in std::iter::once(start).chain(self.code.after(start)).take(length) {
            let op = &self.code.ops[at];
            let mut address = op.mem.into_iter().flat_map(|mem| [mem.base, mem.index]).flatten();
            if (op.loads || op.stores) && address.any(|id| derived.has(id)) {
                return Some((at, derived));
            }
            let derives = matches!(op.kind, Kind::Move | Kind::Add | Kind::ShiftLeft | Kind::Address)
                && !op.loads
                && op.reads.meets(derived);
            derived = derived.minus(op.writes);
            op.dst.reg().filter(|_| derives).into_iter().for_each(|id| derived.add(id));
        }
        None
    }

    /// One unsigned comparison covers both `index < 0` and `index >= length`.
    fn range_check(self, known: Option<usize>) -> Option<Idiom> {
        let (code, op) = (self.code, &self.code.ops[self.test]);
        let (index, length, taken_is_pass) = match code.ops[self.branch].cond {
            _ if op.kind != Kind::Compare => return None,
            Cond::AboveOrEqual => (op.a, op.b, false),
            Cond::Below => (op.a, op.b, true),
            Cond::BelowOrEqual => (op.b, op.a, false),
            Cond::Above => (op.b, op.a, true),
            _ => return None,
        };
        let (pass, fail) = self.outcomes(taken_is_pass);
        let reason = fail.and_then(|fail| trap_reason_at(code, fail));
        let throws = fail.is_some_and(|fail| code.after(fail).take(4).any(|at| code.says(at, "range_check")));
        // The length follows the header: at 8 with compact headers, at 16 with uncompressed class pointers.
        let is_length = code.load_of(self.test, length).is_some_and(|load| {
            let op = &code.ops[load];
            op.bytes == 4 && !code.is_stack_access(load) && op.mem.is_some_and(|mem| [8, 12, 16].contains(&mem.offset))
        });
        let mut unchanged =
            code.before(self.test).take_while(|&at| length.reg().is_some_and(|id| !code.ops[at].writes.has(id)));
        let is_length =
            is_length || known.is_some_and(|known| code.ops[known].b == length && unchanged.any(|at| at == known));
        let access =
            pass.zip(index.reg()).filter(|_| op.bytes == 4).and_then(|(pass, index)| self.access(pass, index, 24));
        let indexes = access.is_some_and(|(at, derived)| {
            let mem = code.ops[at].mem.unwrap_or_default();
            let is_element =
                mem.index.is_some_and(|index| derived.has(index)) && mem.base.is_some() && !code.is_stack_access(at);
            mem.offset >= 12 && (is_element || !code.profile.arch.is_x86()) && code.flow(at) == Flow::Next
        });
        let names_array = || {
            let bytecode = code.profile.bytecode(code.profile.code[self.test].run_scope);
            bytecode.len() > 5 && (bytecode.ends_with("aload") || bytecode.ends_with("astore"))
        };
        let is_sure = throws
            || reason.as_deref() == Some("range check")
            || (indexes && (is_length || names_array() || reason.is_some()));
        let explanation =
            "Checks an array index against the length. One unsigned comparison also catches a negative index.";
        let is_likely = (indexes && length.imm().is_none())
            || (is_length && index.imm().is_some_and(|index| index >= 0) && names_array());
        (is_sure || is_likely).then(|| self.idiom(IdiomKind::RangeCheck, explanation).likely_if(!is_sure))
    }

    fn type_check(self) -> Option<Idiom> {
        let class = Some(self.test)
            .filter(|&test| self.code.ops[test].kind == Kind::Compare)
            .and_then(|test| class_of(self.code, test))?;
        let explanation =
            format!("Compares an object's class with {class}, for a cast, an instanceof or an inlined call.");
        Some(Idiom { class: Some(class), ..self.idiom(IdiomKind::TypeCheck, explanation) })
    }

    /// Without its trap, a null check is the same as any comparison with zero.
    fn null_check(self) -> Option<Idiom> {
        let code = self.code;
        let Operand::Reg(reference) = code.zero_tested(self.test)? else { return None };
        let (pass, fail) = self.outcomes(code.ops[self.branch].cond == Cond::NotEqual);
        let is_sure = fail.and_then(|fail| trap_reason_at(code, fail)).as_deref() == Some("null check");
        let reads_object = || {
            let (at, _) = self.access(pass?, reference.id, 4)?;
            // The compressed form is `(%r12,reference,8)`.
            code.ops[at].mem.filter(|mem| {
                mem.offset >= 8
                    && (mem.base == Some(reference.id) || (mem.base == Some(12) && code.profile.arch.is_x86()))
            })
        };
        let explanation = "Compares a reference with null before it is used.";
        (is_sure || (fail.is_none() && reads_object().is_some()))
            .then(|| self.idiom(IdiomKind::NullCheck, explanation).likely_if(!is_sure))
    }
}
