//! The grammar of the comments that HotSpot and Zing print beside an instruction.

use crate::model::{Annotation, CallKind, Role, Routine};
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_until};
use nom::character::complete::{alphanumeric1, char, hex_digit1, one_of, space0};
use nom::combinator::{opt, rest, value};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

/// Reads one comment, without its `;` and with XML's entities resolved. `None` when it tells nothing that is used.
pub fn annotation(comment: &str) -> Option<Annotation> {
    let relocation = preceded(char('{'), alt((marker, runtime_call, metadata, object)));
    let (_, annotation) = preceded(space0, alt((relocation, implicit_exception, zing))).parse(comment).ok()?;
    Some(annotation)
}

/// The stub that the operands of a call name, as in `call Stub::zero_blocks`. Up to JDK 24 the comment beside it names
/// only a group of stubs, so this annotation goes first.
pub fn called_stub(operands: &str) -> Option<Annotation> {
    if operands.starts_with("Stub::") { Some(routine(Some(operands))) } else { None }
}

/// The relocations that have no argument worth keeping.
fn marker(text: &str) -> IResult<&str, Annotation> {
    alt((
        value(Annotation::Poll, tag("poll")),
        value(Annotation::Call(CallKind::Static), tag("static_call")),
        value(Annotation::Call(CallKind::Virtual), tag("virtual_call")),
        value(Annotation::Call(CallKind::OptimisedVirtual), tag("optimized virtual_call")),
        value(Annotation::PostCallNop, alt((tag("post_call_nop"), tag("other}")))),
        value(Annotation::EntryGuard, tag("entry_guard")),
        value(Annotation::ConstantSection, tag("section_word")),
        value(Annotation::Barrier, tag("barrier")),
    ))
    .parse(text)
}

/// `runtime_call}` or `runtime_call C2 Runtime new_array}`.
fn runtime_call(text: &str) -> IResult<&str, Annotation> {
    let name = opt(take_till1(|letter| letter == '}'));
    preceded((tag("runtime_call"), space0), name).map(routine).parse(text)
}

fn routine(name: Option<&str>) -> Annotation {
    Annotation::RuntimeCall(name.map(|name| Routine { role: role(name), name: name.into() }))
}

/// Names drift: `_new_array_Java` became `C2 Runtime new_array`, and then `C2 Runtime new_array_blob`. So a part of
/// the name, in lower case, gives the role. The first match counts.
const ROLES: &[(Role, &[&str])] = &[
    (Role::UncommonTrap, &["uncommontrap", "uncommon_trap", "predicate_failed_trap"]),
    (Role::Deoptimise, &["deoptimiz"]),
    (Role::InlineCacheMiss, &["ic_miss"]),
    (Role::Safepoint, &["safepoint"]),
    (Role::EntryBarrier, &["entry_barrier"]),
    (Role::NewInstance, &["new_instance"]),
    (Role::NewArray, &["new_array", "new_type_array", "new_object_array", "new_multi_array", "multianewarray"]),
    (Role::Zeroing, &["zero_blocks"]),
    (Role::Copy, &["arraycopy"]),
    (Role::MonitorEnter, &["monitor_locking", "monitorenter"]),
    (Role::MonitorExit, &["monitor_unlocking", "monitorexit"]),
    (Role::GcBarrier, &["barrier", "lvb_handler", "g1_wb", "shenandoah", "write_ref_field"]),
    (Role::SupertypeScan, &["secondary_supers", "subtype_check"]),
    (Role::ThrowRangeCheck, &["throw_range_check", "throw_index_exception"]),
    (Role::ThrowNullPointer, &["throw_null_pointer"]),
    (Role::Throw, &["throw"]),
    (Role::Exception, &["exception"]),
    (Role::ResolveCall, &["resolve_and_patch"]),
];

fn role(name: &str) -> Role {
    let name = name.to_ascii_lowercase();
    let known = ROLES.iter().find(|(_, parts)| parts.iter().any(|part| name.contains(part)));
    known.map_or(Role::Other, |&(role, _)| role)
}

/// `metadata('demo/Point'[])`, `metadata({type array int})` or `metadata(method data for …)`.
fn metadata(text: &str) -> IResult<&str, Annotation> {
    let class = array_of(alt((quoted_class, primitive_array))).map(|name| Annotation::Class(name.into()));
    preceded(tag("metadata("), alt((class, value(Annotation::MethodData, tag("method data"))))).parse(text)
}

/// `oop(a 'demo/Point'{0x…})`, `oop(a 'demo/Point'[8] {0x…})`, `oop([I{0x…})` or `oop("text"{0x…})`.
fn object(text: &str) -> IResult<&str, Annotation> {
    let instance = (preceded(tag("a "), quoted_class), opt(char('[')));
    let instance = instance.map(|(class, bracket)| if bracket.is_some() { class + "[]" } else { class });
    let primitives = preceded(char('['), one_of("ZBCSIJFD")).map(|letter| format!("{}[]", primitive(letter)));
    let string = value("java.lang.String".to_owned(), char('"'));
    preceded(tag("oop("), alt((instance, primitives, string))).map(|class| Annotation::Object(class.into())).parse(text)
}

fn primitive(descriptor: char) -> &'static str {
    match descriptor {
        'Z' => "boolean",
        'B' => "byte",
        'C' => "char",
        'S' => "short",
        'I' => "int",
        'J' => "long",
        'F' => "float",
        _ => "double",
    }
}

fn quoted_class(text: &str) -> IResult<&str, String> {
    let name = delimited(char('\''), take_till1(|letter| letter == '\''), char('\''));
    name.map(|name: &str| name.replace('/', ".")).parse(text)
}

fn primitive_array(text: &str) -> IResult<&str, String> {
    let element = delimited(tag("{type array "), alphanumeric1, char('}'));
    element.map(|element| if element == "bool" { "boolean[]".to_owned() } else { format!("{element}[]") }).parse(text)
}

/// A class, and any `[]` after it.
fn array_of<'a>(
    element: impl Parser<&'a str, Output = String, Error = nom::error::Error<&'a str>>,
) -> impl Parser<&'a str, Output = String, Error = nom::error::Error<&'a str>> {
    (element, many0_count(tag("[]"))).map(|(element, dimensions)| element + &"[]".repeat(dimensions))
}

/// `implicit exception: dispatches to 0x…`, or Graal's `implicit exception: deoptimizes`.
fn implicit_exception(text: &str) -> IResult<&str, Annotation> {
    let address = hex_digit1.map_opt(|digits| u64::from_str_radix(digits, 16).ok());
    let handler = opt(preceded(tag(": dispatches to 0x"), address));
    preceded(tag("implicit exception"), handler).map(|handler| Annotation::ImplicitException { handler }).parse(text)
}

/// Zing names the number in an operand: `0x3001b480 = StubRoutines::deoptimize`, `thread:[104] = _please_self_suspend`.
fn zing(text: &str) -> IResult<&str, Annotation> {
    let call = preceded((tag("0x"), hex_digit1, tag(" = ")), rest).map(|name: &str| routine(Some(name.trim_end())));
    let poll = (terminated(tag("thread:["), take_until(" = ")), tag(" = _please_self_suspend"));
    let mask = (alphanumeric1, tag(" = "), take_until("gc_phase_trap_mask"));
    alt((value(Annotation::BarrierMask, mask), value(Annotation::Poll, poll), call)).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_have_their_meaning() {
        let class = |name: &str| Annotation::Class(name.into());
        let object = |class: &str| Annotation::Object(class.into());
        let cases = [
            ("  {poll_return}", Annotation::Poll),
            ("thread:[104] = _please_self_suspend", Annotation::Poll),
            ("{optimized virtual_call}", Annotation::Call(CallKind::OptimisedVirtual)),
            ("{virtual_call}", Annotation::Call(CallKind::Virtual)),
            ("{metadata('demo/Escape$Point')}", class("demo.Escape$Point")),
            ("{metadata('java/lang/Object'[])}", class("java.lang.Object[]")),
            ("{metadata({type array bool})}", class("boolean[]")),
            ("{metadata({type array int}[])}", class("int[][]")),
            ("{metadata(method data for {method} {0x7f} 'f' '()V' in 'a/B')}", Annotation::MethodData),
            ("{oop(a 'java/lang/NullPointerException'{0x7fe004440})}", object("java.lang.NullPointerException")),
            ("{oop(a 'java/lang/Integer'[256] {0x7fe004440})}", object("java.lang.Integer[]")),
            ("{oop([I{0x7fe004440})}", object("int[]")),
            ("implicit exception: dispatches to 0x7f10", Annotation::ImplicitException { handler: Some(0x7f10) }),
            ("implicit exception: deoptimizes", Annotation::ImplicitException { handler: None }),
            ("{barrier format=4}", Annotation::Barrier),
            ("804782152 = clearable_gc_phase_trap_mask", Annotation::BarrierMask),
            ("{runtime_call}", Annotation::RuntimeCall(None)),
        ];
        for (comment, expected) in cases {
            assert_eq!(annotation(comment), Some(expected), "{comment}");
        }
    }

    #[test]
    fn a_routine_keeps_its_role_when_its_name_drifts() {
        let cases = [
            ("{runtime_call _new_array_Java}", Role::NewArray),
            ("{runtime_call C2 Runtime new_array_blob}", Role::NewArray),
            ("{runtime_call Stub<new_array_or_null(KlassPointer,int)Object>}", Role::NewArray),
            ("{runtime_call Stub::method_entry_barrier}", Role::EntryBarrier),
            ("{runtime_call G1BarrierSetRuntime::write_ref_field_pre_entry(oopDesc*, JavaThread*)}", Role::GcBarrier),
            ("0x3001b480 = StubRoutines::uncommon_trap_for_falcon", Role::UncommonTrap),
            ("{runtime_call throw_range_check_failed Runtime1 stub}", Role::ThrowRangeCheck),
            ("{runtime_call os::javaTimeNanos()}", Role::Other),
        ];
        for (comment, expected) in cases {
            let Some(Annotation::RuntimeCall(Some(routine))) = annotation(comment) else { panic!("{comment}") };
            assert_eq!(routine.role, expected, "{comment}");
        }
    }

    #[test]
    fn other_comments_mean_nothing() {
        for comment in ["", "{no_reloc}", "{metadata({method} {0x7f} 'f')}", "ImmutableOopMap {rbp=Oop }", "0x3002faeb"]
        {
            assert_eq!(annotation(comment), None, "{comment}");
        }
    }
}
