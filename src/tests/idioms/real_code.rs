//! Idioms in what real JVMs compiled: the demo, and `tests/logs/hotspot/Kiln.java`, which has one idiom per method.

use super::*;
use crate::explain::idioms::{Callee, Meaning, TrapReason};
use crate::isa::{self, VectorWidth};
use crate::model::{Code, InstId};
use crate::tests::assembly::Assembly;
use crate::words::idioms::label;
use IdiomKind::*;
use proptest::test_runner::TestRunner;

/// Each listing, and the barriers that it has for a store and for a load of a reference.
const KILNS: &[(&str, &[&str], &[&str])] = &[
    ("x64-jdk8-g1", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("x64-jdk8-par", &["card mark"], &[]),
    ("x64-jdk11-g1", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("x64-jdk17-shen", &["Shenandoah barrier"], &["Shenandoah barrier"]),
    ("x64-jdk21-g1", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("x64-jdk21-z", &[], &["ZGC load barrier"]),
    ("x64-jdk21-genz", &["ZGC store barrier"], &["ZGC load barrier"]),
    ("x64-jdk25-coh", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("x64-jdk25-z", &["ZGC store barrier"], &["ZGC load barrier"]),
    ("x64-jdk26-g1", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("x64-jdk26-hex", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("aarch64-jdk21-c1", &["card mark"], &[]),
    ("aarch64-jdk21-z", &[], &["ZGC load barrier"]),
    ("aarch64-jdk26-g1", &["G1 pre-barrier", "G1 post-barrier"], &[]),
    ("aarch64-jdk26-z", &["ZGC store barrier"], &["ZGC load barrier"]),
    ("aarch64-jdk26-sve-hex", &["G1 pre-barrier", "G1 post-barrier"], &[]),
];

fn kiln(name: &str) -> Analysis {
    open(&format!("hotspot/{name}.log.gz"), "")
}

/// The last compilation of a method that is no OSR.
fn method<'a>(analysis: &'a Analysis, name: &str) -> Compiled<'a> {
    let compilations = analysis.profile.compilations.iter_enumerated();
    let named = compilations.filter(|(_, it)| it.owner.name.ends_with(&format!("::{name}")) && !it.owner.osr);
    analysis.compiled(named.max_by_key(|(_, it)| it.owner.compile_id).unwrap().0)
}

fn labels(compiled: Compiled, kind: IdiomKind) -> Vec<String> {
    of_kind(compiled, kind).into_iter().map(label).collect()
}

/// Pieces of real methods, spliced at random and with their jumps led anywhere, look a little like every idiom.
#[test]
fn spliced_code_does_not_upset_the_rules() {
    for name in ["x64-jdk21-g1", "aarch64-jdk26-g1"] {
        let analysis = kiln(name);
        let methods = ["kLock", "kStore", "kNewArray", "kIface"].map(|name| method(&analysis, name).code);
        let lines: Vec<(&Code, InstId)> =
            methods.iter().flat_map(|&code| code.ids().map(move |inst| (code, inst))).collect();
        let pieces = proptest::collection::vec((0..lines.len(), 1..30usize, 0..60usize), 1..6);
        let outcome = TestRunner::new(crate::tests::seeded(150)).run(&pieces, |pieces| {
            let mut source = String::new();
            let chosen = pieces
                .iter()
                .flat_map(|&(start, length, aim)| lines[start..].iter().take(length).map(move |line| (line, aim)));
            for (number, (&(code, inst), aim)) in chosen.enumerate() {
                let operands = match code.instructions[inst].target() {
                    Some(_) => {
                        format!("{} @l{}", isa::of(code.arch).before_target(code.operands(inst)), (number + aim) % 60)
                    }
                    None => code.operands(inst).to_owned(),
                };
                source += &format!("l{number}: {} {operands} ; {}\n", code.mnemonic(inst), code.comment(inst));
            }
            let spliced = analyse(Assembly::new(&format!("{source} nop\n nop\n nop")).log.as_bytes(), "");
            for idiom in &hottest(&spliced).idioms.all {
                assert!(idiom.insts.is_sorted_by(|a, b| a < b) && idiom.insts.contains(&idiom.anchor), "{idiom:?}");
            }
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
fn each_collector_has_its_barriers_and_no_others() {
    for &(name, on_store, on_load) in KILNS {
        let analysis = kiln(name);
        assert_eq!(labels(method(&analysis, "kStore"), GcBarrier), on_store, "{name}");
        assert_eq!(labels(method(&analysis, "kLoad"), GcBarrier), on_load, "{name}");
        for plain in ["kByte", "kLock", "kGather", "kBits", "kVolatile"] {
            assert_eq!(labels(method(&analysis, plain), GcBarrier), [""; 0], "{name} {plain}");
        }
    }
}

#[test]
fn each_method_has_its_idiom_in_every_jdk() {
    for &(name, ..) in KILNS {
        let analysis = kiln(name);
        let labels = |method_name, kind| labels(method(&analysis, method_name), kind);
        assert_eq!(labels("kNew", Allocation), ["new Kiln$Pot"], "{name}");
        assert_eq!(labels("kNewArray", Allocation), ["new int[]"], "{name}");
        assert_eq!(labels("kNewArray", Zeroing), ["zeroing"], "{name}");
        assert_eq!(labels("kIndex", RangeCheck), ["range check"], "{name}");
        assert_eq!(labels("kCast", TypeCheck), ["type check"], "{name}");
        assert_eq!(labels("kDiv", Division), ["division"], "{name}");
        assert_eq!(labels("kEntry", InlineCache), ["inline cache"], "{name}");
        assert_eq!(labels("kEntry", Frame), ["prologue", "epilogue"], "{name}");
        assert_eq!(labels("kEntry", SafepointPoll), ["safepoint poll"], "{name}");
        assert_eq!(labels("kIndex", StackBang), ["stack bang"], "{name}");
        assert!(!labels("kVolatile", Fence).is_empty(), "{name}");
        let iface = of_kind(method(&analysis, "kIface"), TypeCheck);
        assert!(iface.iter().any(|idiom| idiom.class() == Some("quince.Kiln$Glaze")), "{name}");
        let locks = labels("kLock", Lock);
        assert!(locks[0].ends_with("lock") && !locks[0].ends_with("unlock") && locks[1].ends_with("unlock"), "{name}");
        assert_eq!((labels("kLock", Atomic), labels("kLock", Fence)), (vec![], vec![]), "{name}");
    }
}

#[test]
fn a_gather_keeps_a_range_check_and_only_the_sum_is_a_vector() {
    for &(name, ..) in KILNS.iter().filter(|(name, ..)| !name.ends_with("c1")) {
        let analysis = kiln(name);
        let is_vector = |method_name| method(&analysis, method_name).ops.iter().any(|op| op.vector.is_some());
        assert_eq!(["kAdd", "kMax", "kBits"].map(is_vector), [true, false, false], "{name}");
        for inner in method(&analysis, "kGather").explained_loops().filter(|it| !it.shape.has_children) {
            assert!(inner.idioms(RangeCheck).any(|idiom| !idiom.is_likely), "{name}");
        }
    }
    let analysis = kiln("aarch64-jdk26-sve-hex");
    assert!(method(&analysis, "kAdd").ops.iter().any(|op| op.vector == Some(VectorWidth::Scalable)));
}

/// The mnemonics up to the first return that belong to no idiom.
fn programs_own(compiled: Compiled) -> String {
    let code = compiled.code;
    let is_own = |&inst: &InstId| compiled.idioms.of(inst).is_none_or(Idiom::is_free);
    let main_path = code.ids().take_while(|&inst| code.mnemonic(inst) != "ret");
    main_path.filter(is_own).map(|inst| code.mnemonic(inst)).collect::<Vec<_>>().join(" ")
}

#[test]
fn what_is_left_over_is_the_programs() {
    let cases = [
        // Copies of the argument and the result, around `++p.a`.
        ("x64-jdk21-g1", "kLock", "mov mov inc mov mov"),
        ("x64-jdk26-g1", "kLock", "mov mov inc mov mov"),
        ("aarch64-jdk26-g1", "kLock", "ldr add str mov"),
        // The field's address, the compressed value, and the store.
        ("x64-jdk26-g1", "kStore", "lea mov mov"),
        ("aarch64-jdk26-g1", "kStore", "add mov str"),
        ("x64-jdk25-z", "kStore", "mov"),
        ("aarch64-jdk26-z", "kStore", "str"),
        // A copy of an argument, and the two fields.
        ("x64-jdk25-coh", "kNew", "mov mov mov"),
        ("aarch64-jdk26-g1", "kNew", "mov str str"),
        ("aarch64-jdk26-g1", "kNewArray", ""),
        ("x64-jdk26-g1", "kIndex", "mov"),
        ("x64-jdk26-g1", "kCast", "mov"),
    ];
    for (name, method_name, expected) in cases {
        assert_eq!(programs_own(method(&kiln(name), method_name)), expected, "{name} {method_name}");
    }
}

#[test]
fn a_reason_above_seven_is_named_only_when_the_jdk_is_known() {
    let listing = kiln("x64-jdk26-g1");
    let reasons = |compiled: Compiled| compiled.idioms.all.iter().filter_map(Idiom::trap_reason).collect::<Vec<_>>();
    assert_eq!(reasons(method(&listing, "kDiv")), [TrapReason::Numbered(16)]);
    assert!(reasons(hottest(&open("demo", "Sum.floats"))).contains(&TrapReason::Predicate));
}

fn short_address(compiled: Compiled, inst: InstId) -> u64 {
    compiled.code.address(inst) & 0xffff
}

#[test]
fn the_demo_has_its_idioms_where_they_stand() {
    let cases = [
        ("RangeCheck.kept", 0xb5aa, SafepointPoll, "safepoint poll"),
        ("types=3", 0x4fc8, SafepointPoll, "safepoint poll"),
        ("types=3", 0x4fac, EntryBarrier, "entry barrier"),
        ("types=3", 0x4f91, InlineCache, "inline cache"),
        ("Escape.escaping", 0xe604, Allocation, "new Escape$Point"),
        ("Escape.escaping", 0xe632, Zeroing, "zeroing"),
        ("Escape.escaping", 0xe64c, GcBarrier, "G1 pre-barrier"),
        ("Escape.escaping", 0xe6ac, GcBarrier, "G1 post-barrier"),
        ("Escape.escaping", 0xe69d, Fence, "G1 fence"),
        ("RangeCheck.kept", 0xb590, RangeCheck, "range check"),
        ("types=1", 0x12da, NullCheck, "implicit null check"),
        ("types=1", 0x136c, TypeCheck, "type check"),
        ("Sum.floats", 0xa692, UncommonTrap, "likely trap: loop predicate"),
        ("RangeCheck.kept", 0xb563, Spill, "spill"),
        ("types=3", 0xd110, Spill, "reload"),
        ("Divide.byVariable", 0xcb4d, Division, "division"),
        ("types=3", 0xd103, Call, "virtual call"),
        ("Divide.byConstant", 0xd4b4, Harness, "JMH"),
        ("Sum.floats", 0xa5e4, Padding, "padding"),
        ("types=3", 0xd108, Padding, "post-call nop"),
    ];
    for (title, address, kind, expected) in cases {
        let analysis = open("demo", title);
        let in_compilation = |compiled| {
            let holds_address =
                |idiom: &&Idiom| idiom.insts.iter().any(|&inst| short_address(compiled, inst) == address);
            of_kind(compiled, kind).into_iter().find(holds_address).map(caption)
        };
        assert_eq!(analysis.relevant().find_map(in_compilation).as_deref(), Some(expected), "{title} {address:x}");
    }
}

#[test]
fn other_compilers_and_syntaxes_have_idioms_too() {
    let cases = [
        ("own/c1-only.log", StackBang),
        ("own/c1-only.log", RangeCheck),
        ("own/group.log", Atomic),
        ("own/intel-syntax.log", RangeCheck),
        ("own/printassembly-jdk17-binutils.log", StackBang),
    ];
    for (name, kind) in cases {
        let analysis = open(name, "");
        let is_sure = |compiled| of_kind(compiled, kind).iter().any(|idiom| !idiom.is_likely);
        assert!(analysis.relevant().any(is_sure), "{name} {kind:?}");
    }
}

#[test]
fn an_allocation_has_its_class_and_size() {
    let analysis = open("demo", "Escape.escaping");
    let allocations = of_kind(hottest(&analysis), Allocation);
    let found: Vec<_> = allocations.iter().map(|idiom| (idiom.class(), idiom.bytes())).collect();
    assert_eq!(found, [(Some("demo.Escape$Point"), Some(24))]);
    assert_eq!(of_kind(hottest(&analysis), GcBarrier).len(), 2);
}

#[test]
fn a_virtual_call_has_only_candidates() {
    let analysis = open("demo", "types=3");
    let call = analysis.relevant().flat_map(|compiled| &compiled.idioms.all).find(|idiom| idiom.is_virtual_call());
    let call = call.unwrap();
    let Some(Callee::Candidates(candidates)) = call.callee() else { panic!("{call:?}") };
    assert!(candidates.iter().all(|&id| analysis.profile.compilations[id].owner.name.ends_with("::area")));
    assert_eq!(call.callee_address(), None);
}

#[test]
fn a_scope_does_not_make_the_benchmarks_code_jmhs() {
    // The scope of a `sub` says isDone, but it is the benchmark's division.
    let analysis = open("demo", "Divide.byConstant");
    let compiled = hottest(&analysis);
    let harness = compiled.idioms.all.iter().find(|idiom| idiom.meaning == Meaning::Harness).unwrap();
    let addresses: Vec<u64> = harness.insts.iter().map(|&inst| short_address(compiled, inst)).collect();
    assert_eq!(addresses, [0xd4b4, 0xd4bc, 0xd4e9, 0xd4ec]);
    // With the two instructions of its poll.
    assert_eq!(compiled.code.ids().filter(|&inst| compiled.idioms.is_bookkeeping(compiled.body, inst)).count(), 6);
}
