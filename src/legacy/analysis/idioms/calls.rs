//! Calls and uncommon traps.

use super::{Idiom, IdiomKind};
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::Kind;
use crate::legacy::model::{Arch, Flow, short_method};
use rustc_hash::FxHashMap;

/// Reasons 1 to 7 have had these numbers in every JDK. Higher ones move between versions, and stay numbers.
const REASONS: [&str; 7] =
    ["null check", "null assert", "range check", "class check", "array store check", "intrinsic", "bimorphic"];

pub(super) fn find(code: Code, idioms: &mut Vec<Idiom>) {
    let mut callees = None;
    for row in code.rows_where(|it| matches!(it.flow, Flow::Call | Flow::Trap) | it.has_constant) {
        match code.flow(row) {
            Flow::Call => idioms.push(call(code, row, callees.get_or_insert_with(|| methods_by_name(code)))),
            Flow::Trap => idioms.push(trap(code, row)),
            Flow::Next if let Some(request) = request(code, row) => idioms.extend(cut_off_trap(code, row, request)),
            _ => {}
        }
    }
}

/// For each method name that only one listed method has, the hottest listing of that method.
fn methods_by_name<'a>(code: Code<'a>) -> FxHashMap<&'a str, Option<usize>> {
    let mut found = FxHashMap::default();
    for listing in 0..code.profile.listings.len() {
        let name = &code.profile.owner(listing).name;
        let known = found.entry(name.rsplit("::").next().unwrap_or(name)).or_insert(Some(listing));
        *known = known.filter(|&first| code.profile.owner(first).name == *name);
    }
    found
}

fn call(code: Code, row: usize, callees: &FxHashMap<&str, Option<usize>>) -> Idiom {
    let profile = code.profile;
    let address =
        profile.code[row].destination.or_else(|| code.constant(row, code.ops[row].a).map(|address| address as u64));
    let exact = address.and_then(|address| profile.find(address));
    // From JDK 21 the scope is on the no-op after the call.
    let invoked = profile
        .bytecode(profile.code[row].run_scope)
        .strip_prefix("invoke")
        .and_then(|rest| rest.split_once(' '))
        .map(|(_, name)| name);
    let of = invoked.map(|name| format!(" of {name}")).unwrap_or_default();
    let runtime = profile.comment(row).split_once("{runtime_call ").map(|(_, name)| name.trim_end_matches('}'));
    let (label, explanation) = if code.says(row, "{virtual_call") {
        (
            "virtual call",
            format!(
                "A call{of} that was not inlined. It goes through an inline cache or, with many receiver classes, a dispatch stub."
            ),
        )
    } else if code.is_java_call(row) {
        ("call", format!("A direct call{of} that was not inlined."))
    } else if let Some(name) = runtime {
        ("runtime call", format!("A call into the JVM: {name}."))
    } else if let Some(region) = exact
        .and_then(|callee| profile.region_of(callee))
        .filter(|&region| !profile.regions[region].owner.name.is_empty())
    {
        ("call", format!("A call of {}.", short_method(&profile.regions[region].owner.name)))
    } else {
        ("call", "A call of code that the listing does not name, usually a stub or a function of the JVM.".to_owned())
    };
    // Java calls are printed before they are linked, so only the name leads to the callee.
    let by_name = || profile.listings[(*callees.get(invoked?)?)?].rows.first().copied();
    let callee = if code.is_java_call(row) { by_name() } else { exact };
    Idiom { callee, ..Idiom::new(IdiomKind::Call, row, explanation).labelled(label) }
}

/// The request that an instruction passes to a trap: a small negative constant in the first argument register.
fn request(code: Code, row: usize) -> Option<i32> {
    let op = &code.ops[row];
    let argument = if code.profile.arch == Arch::Aarch64 { 1 } else { 6 };
    let value = op.a.imm().filter(|_| op.kind == Kind::Move && op.bytes == 4 && op.dst.reg() == Some(argument))?;
    Some(value as i32).filter(|value| (-256..-8).contains(value))
}

/// The low three bits of the inverted request are the action, and the next five the reason.
fn reason(request: i32) -> String {
    let number = (!request >> 3 & 31) as usize;
    REASONS.get(number.wrapping_sub(1)).map_or_else(|| format!("reason {number}"), |&name| name.to_owned())
}

fn describe(anchor: usize, reason: Option<String>) -> Idiom {
    let explanation = "Leaves compiled code for the interpreter when an assumption fails. That it is there does not mean that it was taken.";
    let label = reason.as_ref().map_or_else(|| "uncommon trap".to_owned(), |reason| format!("trap: {reason}"));
    Idiom { reason, ..Idiom::new(IdiomKind::UncommonTrap, anchor, explanation).labelled(label) }
}

fn trap(code: Code, call: usize) -> Idiom {
    // Graal's deoptimisation blob takes its reason another way.
    let mut block =
        code.before(call).take_while(|&row| code.flow(row) == Flow::Next && !code.says(call, "DeoptimizationBlob"));
    let passed = block.find_map(|row| Some((row, request(code, row)?)));
    describe(call, passed.map(|(_, request)| reason(request))).with(passed.map(|(row, _)| row))
}

/// A trap whose call lies beyond the end of the region: a block that starts with a request.
fn cut_off_trap(code: Code, row: usize, request: i32) -> Option<Idiom> {
    let starts_block = code.graph.previous(row).is_none_or(|previous| code.flow(previous) == Flow::Branch);
    let runs_off = code.after(row).all(|next| code.flow(next) == Flow::Next) && code.after(row).count() < 16;
    (starts_block && runs_off).then(|| describe(row, Some(reason(request))).likely_if(true))
}

/// The reason of the trap that the code at `row` runs into.
pub(super) fn trap_reason_at(code: Code, row: usize) -> Option<String> {
    let mut passed = None;
    for at in std::iter::once(row).chain(code.after(row)) {
        passed = passed.or(request(code, at));
        match code.flow(at) {
            Flow::Trap => break,
            Flow::Next | Flow::Jump => {}
            _ => return None,
        }
    }
    passed.map(reason)
}
