//! The small inputs in tests/cases that are about an idiom or an instruction set.

use super::*;
use crate::explain::idioms::{Meaning, NewObject, TrapReason};
use crate::isa::VectorWidth;
use crate::model::Arch;
use crate::words::idioms::explanation;

fn case(name: &str) -> Analysis {
    open(&format!("cases/{name}"), "")
}

/// Each idiom's caption with the number of its instructions, in the order of the code.
fn outline(analysis: &Analysis) -> String {
    let idioms = hottest(analysis).idioms.all.iter().filter(|idiom| !idiom.is_free());
    idioms.map(|idiom| format!("{} ×{}", caption(idiom), idiom.insts.len())).collect::<Vec<_>>().join(", ")
}

#[test]
fn each_case_has_its_idioms_and_no_others() {
    let traps = "null check ×2, range check ×2, epilogue ×1, trap: range check ×2, trap: null check ×2";
    let cases = [
        ("causes/12-grouped-allocation.log", "new Pair and 2 more ×12, epilogue ×1"),
        ("causes/13-allocation-by-call.log", "new int[][] ×2, epilogue ×1"),
        ("causes/15-vector-zeroing.log", "new long[] ×8, zeroing ×5, epilogue ×1"),
        ("causes/16-field-load.log", "epilogue ×1"),
        ("causes/17-range-checks-missed.log", "range check ×2, range check ×4, range check ×3"),
        ("causes/18-class-list-cut.log", "type check ×3, type check ×3, type check ×3, type check ×3"),
        ("causes/22-supertype-scan-c2.log", "type check ×4, supertype scan ×6, epilogue ×1"),
        ("causes/23-supertype-cache-graal.log", "type check ×3, supertype scan ×9, epilogue ×1"),
        ("causes/24-monitor-enter.log", "lock ×8, epilogue ×1"),
        ("causes/25-biased-lock.log", "biased lock ×10, epilogue ×1"),
        ("causes/26-g1-post-barrier-graal.log", "G1 post-barrier ×11, epilogue ×1"),
        ("causes/27-fast-throw.log", "null check ×2, fast throw ×2"),
        ("causes/28-class-in-constant-pool.log", "type check ×5"),
        ("causes/29-zing-allocation.log", "allocation ×7, epilogue ×1"),
        ("causes/30-zing-read-barrier.log", "read barrier ×3, epilogue ×1"),
        ("causes/31-zing-range-check-and-step.log", "likely range check ×3, epilogue ×1"),
        ("causes/35-vector-zeroing-c2.log", "new long[] ×7, zeroing ×10, epilogue ×1"),
        ("causes/37-first-element.txt", "range check ×3"),
        ("hotspot/linux-trap.log", traps),
        ("hotspot/windows-trap.log", traps),
        ("hotspot/windows-jdk8-trap.log", traps),
        ("hotspot/jep522.log", "G1 pre-barrier ×2, G1 post-barrier ×10, epilogue ×1, deoptimisation handler ×2"),
        ("hotspot/compact-headers.log", "new Bobbin ×12, epilogue ×1"),
        ("hotspot/instanceof.log", "type check ×11, epilogue ×1"),
        ("hotspot/false-card-mark.log", "epilogue ×1"),
        ("hotspot/zgc-store.log", "ZGC store barrier ×5, epilogue ×1"),
        ("hotspot/a64-return.log", "volatile store ×1, safepoint poll ×3, epilogue ×3"),
        (
            "hotspot/a64-zgc.log",
            "prologue ×1, entry barrier ×10, ZGC load barrier ×2, volatile store ×1, safepoint poll ×3, epilogue ×1",
        ),
        ("hotspot/jdk26-entry-hex.txt", "padding ×1, inline cache ×3, prologue ×2, epilogue ×3"),
        ("hotspot/jdk11-heading.txt", "spill ×1, epilogue ×1"),
    ];
    let wrong: Vec<String> = cases
        .iter()
        .map(|&(name, expected)| (name, expected, outline(&case(name))))
        .filter(|(_, expected, actual)| actual != expected)
        .map(|(name, expected, actual)| format!("{name}: {actual}, not {expected}"))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn one_bump_can_hold_several_objects() {
    let analysis = case("causes/12-grouped-allocation.log");
    let idiom = of_kind(hottest(&analysis), IdiomKind::Allocation)[0];
    let Meaning::Allocation(allocation) = &idiom.meaning else { unreachable!() };
    let object = |class: &str, bytes| NewObject { class: Some(class.to_owned()), bytes: Some(bytes) };
    assert_eq!(allocation.objects, [object("demo.Pair", 24), object("demo.Egg", 16), object("demo.Egg", 16)]);
    assert_eq!(allocation.bytes, Some(56));
    assert!(
        explanation(hottest(&analysis), idiom).starts_with("Allocates a 24-byte demo.Pair, a 16-byte demo.Egg and")
    );
}

#[test]
fn idioms_know_their_class_and_size() {
    let cases = [
        ("causes/13-allocation-by-call.log", IdiomKind::Allocation, Some("int[][]"), None),
        ("causes/29-zing-allocation.log", IdiomKind::Allocation, None, Some(24)),
        ("hotspot/compact-headers.log", IdiomKind::Allocation, Some("quince.Bobbin"), Some(16)),
        ("hotspot/instanceof.log", IdiomKind::TypeCheck, Some("quince.Glaze"), None),
        ("causes/28-class-in-constant-pool.log", IdiomKind::TypeCheck, None, None),
        ("causes/27-fast-throw.log", IdiomKind::Exception, Some("java.lang.NullPointerException"), None),
    ];
    for (name, kind, class, bytes) in cases {
        let analysis = case(name);
        let idiom = of_kind(hottest(&analysis), kind)[0];
        assert_eq!((idiom.class(), idiom.bytes()), (class, bytes), "{name}");
    }
}

#[test]
fn a_scan_ends_with_the_store_to_the_cache() {
    for name in ["causes/22-supertype-scan-c2.log", "causes/23-supertype-cache-graal.log"] {
        let analysis = case(name);
        let expected = Meaning::SupertypeScan { class: Some("demo.Shiny".to_owned()), writes_cache: true };
        assert_eq!(of_kind(hottest(&analysis), IdiomKind::TypeCheck)[1].meaning, expected, "{name}");
    }
}

#[test]
fn windows_passes_the_request_in_another_register() {
    let analysis = case("hotspot/windows-jdk8-trap.log");
    let reasons: Vec<_> = hottest(&analysis).idioms.all.iter().filter_map(Idiom::trap_reason).collect();
    assert_eq!(reasons, [TrapReason::RangeCheck, TrapReason::NullCheck]);
}

/// The widest vector of each loop.
fn loop_widths(analysis: &Analysis) -> Vec<Option<VectorWidth>> {
    let compiled = hottest(analysis);
    let loops = compiled.loops.all.iter();
    loops.map(|shape| shape.insts.iter().filter_map(|&inst| compiled.ops[inst].vector).max()).collect()
}

#[test]
fn sve_is_a_vector_and_one_lane_is_not() {
    for name in ["sve-text.log", "sve-hex.log", "sve-hex-short.log"] {
        let analysis = case(&format!("hotspot/{name}"));
        assert_eq!(analysis.profile.arch, Arch::Aarch64, "{name}");
        let mut widths = loop_widths(&analysis);
        widths.sort_unstable();
        assert_eq!(widths, [None, Some(VectorWidth::Scalable)], "{name}");
    }
    for name in ["scalar-max.log", "scalar-bitcount-a64.log"] {
        assert_eq!(loop_widths(&case(&format!("hotspot/{name}"))), [None], "{name}");
    }
}

#[test]
fn apx_has_one_loop_without_a_chain() {
    for name in ["apx-text.log", "apx-hex.log"] {
        let analysis = case(&format!("hotspot/{name}"));
        let loops: Vec<_> = hottest(&analysis).explained_loops().collect();
        assert_eq!(loops.len(), 1, "{name}");
        let crate::flow::Carried::Found { step, chains, .. } = &loops[0].facts.carried else { panic!("{name}") };
        assert_eq!((*step, chains.len()), (Some(1), 0), "{name}");
    }
}

#[test]
fn entry_code_and_an_unlinked_stub_are_no_loops() {
    for name in ["jdk26-entry-hex.txt", "static-stub.txt"] {
        assert_eq!(hottest(&case(&format!("hotspot/{name}"))).loops.all.len(), 0, "{name}");
    }
}

#[test]
fn jdk_11_names_a_method_in_its_own_way() {
    let analysis = case("hotspot/jdk11-heading.txt");
    let owner = hottest(&analysis).owner();
    assert_eq!((owner.name.as_str(), owner.compilation().as_str()), ("quince.Loom::twist", "C2 #7"));
}
