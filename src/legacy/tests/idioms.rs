//! Each idiom in real code, and code that only looks like it.

use super::*;
use crate::legacy::analysis::IdiomKind::{self, *};

fn captions(code: &str, options: &str, kind: IdiomKind) -> Vec<String> {
    let header = if options.is_empty() { String::new() } else { format!("# VM options: {options}\n") };
    let opened = benchmark(&read(header + &fragment(code)), "");
    study(&opened).idioms.iter().filter(|idiom| idiom.kind == kind).map(|idiom| idiom.caption()).collect()
}

#[test]
fn real_code_has_every_kind() {
    let cases = [
        ("demo", "RangeCheck.kept", "b5aa", SafepointPoll, "safepoint poll"),
        ("demo", "types=3", "4fc8", SafepointPoll, "safepoint poll"),
        ("own/c1-only.log", "", "bfc0", StackBang, "stack bang"),
        ("demo", "types=3", "4fac", EntryBarrier, "entry barrier"),
        ("demo", "types=3", "4f91", InlineCache, "inline cache"),
        ("demo", "Escape.escaping", "e604", Allocation, "new Escape$Point"),
        ("demo", "Escape.escaping", "e632", Zeroing, "zeroing"),
        ("demo", "Escape.escaping", "e64c", GcBarrier, "G1 pre-barrier"),
        ("demo", "Escape.escaping", "e6ac", GcBarrier, "G1 post-barrier"),
        ("demo", "Escape.escaping", "e69d", Fence, "G1 fence"),
        ("demo", "RangeCheck.kept", "b590", RangeCheck, "range check"),
        ("own/c1-only.log", "", "bff0", RangeCheck, "range check"),
        ("demo", "types=1", "12da", NullCheck, "implicit null check"),
        ("demo", "types=1", "136c", TypeCheck, "type check"),
        ("demo", "Sum.floats", "a692", UncommonTrap, "likely trap: reason 17"),
        ("demo", "RangeCheck.kept", "b563", Spill, "spill"),
        ("demo", "types=3", "d110", Spill, "reload"),
        ("own/group.log", "", "", Atomic, "atomic"),
        ("demo", "Divide.byVariable", "cb4d", Division, "division"),
        ("demo", "types=3", "d103", Call, "virtual call"),
        ("demo", "Divide.byConstant", "d4b4", Harness, "JMH"),
        ("demo", "Sum.floats", "a5e4", Padding, "padding"),
        ("demo", "types=3", "d108", Padding, "post-call nop"),
        ("own/intel-syntax.log", "", "", RangeCheck, "range check"),
        ("own/printassembly-jdk17-binutils.log", "", "", StackBang, "stack bang"),
    ];
    for (log, name, address, kind, caption) in cases {
        let opened = benchmark(&open(&[log]), name);
        let study = study(&opened);
        let found = study
            .idioms
            .iter()
            .find(|idiom| idiom.kind == kind && idiom.rows.iter().any(|&row| at(study, row).ends_with(address)));
        assert_eq!(found.map(|idiom| idiom.caption()).as_deref(), Some(caption), "{log} {name} {address}");
    }
}

#[test]
fn details_are_decoded() {
    let demo = open(&["demo"]);
    let escaping = benchmark(&demo, "Escape.escaping");
    let of_kind = |kind| study(&escaping).idioms.iter().filter(move |idiom| idiom.kind == kind);
    assert_eq!(
        of_kind(Allocation).map(|idiom| (idiom.class.as_deref(), idiom.bytes)).collect::<Vec<_>>(),
        [(Some("demo.Escape$Point"), Some(24))]
    );
    assert_eq!(of_kind(GcBarrier).count(), 2);
    let dispatch = benchmark(&demo, "types=3");
    let callee = study(&dispatch).idioms.iter().find_map(|idiom| idiom.callee).unwrap();
    assert_eq!(at(study(&dispatch), callee), "4f80");
    // The scope of `sub` says isDone, but it is the benchmark's division.
    let divide = benchmark(&demo, "Divide.byConstant");
    let harness = study(&divide).idioms.iter().find(|idiom| idiom.kind == Harness).unwrap();
    assert_eq!(
        harness.rows.iter().map(|&row| at(study(&divide), row)).collect::<Vec<_>>(),
        ["d4b4", "d4bc", "d4e9", "d4ec"]
    );
}

#[test]
fn other_collectors_and_aarch64_are_recognised() {
    let trap = "\n mov $0xfffffff6,%esi\n call @900 ; {runtime_call UncommonTrapBlob}";
    let cases = [
        (
            "shr $0x9,%r10\n movabs $0x7f00b1000000,%r11\n mov %r12b,(%r11,%r10,1)",
            "-XX:+UseParallelGC",
            GcBarrier,
            "card mark",
        ),
        ("mov 0x20(%r10),%r13\n test %r13,0x20(%r15)\n jne @99", "-XX:+UseZGC", GcBarrier, "ZGC load barrier"),
        ("mov 0x10(%rsi),%rax\n shr $0xd,%rax\n ja @99", "-XX:+UseZGC", GcBarrier, "ZGC load barrier"),
        (
            "mov 0xc(%rsi),%eax\n testb $0x1,0x20(%r15)\n jne @99",
            "-XX:+UseShenandoahGC",
            GcBarrier,
            "Shenandoah barrier",
        ),
        (&format!("test %r10d,%r10d\n je @3\n ret{trap}"), "", NullCheck, "null check"),
        (&format!("ret{trap}"), "", UncommonTrap, "trap: null check"),
        ("xor %eax,%eax\n rep rex.W stos %al,%es:(%rdi)", "", Zeroing, "likely zeroing"),
        ("mov %eax,0xc(%rsi)\n lock addl $0x0,-0x40(%rsp)", "", Fence, "fence"),
        ("ldr x7, [x28, #48]\n ldr wzr, [x7]", "", SafepointPoll, "safepoint poll"),
        ("sub x9, sp, #0x14, lsl #12\n str xzr, [x9]", "", StackBang, "stack bang"),
        (
            "ldr x0, [x28, #264]\n ldr x11, [x28, #280]\n add x10, x0, #0x18\n cmp x10, x11\n b.cs @99\n str x10, [x28, #264]",
            "",
            Allocation,
            "allocation",
        ),
        (
            "ldr w10, [x1, #12]\n cmp w2, w10\n b.cs @99\n add x11, x1, w2, sxtw #2\n ldr w0, [x11, #16]",
            "",
            RangeCheck,
            "range check",
        ),
        (
            "ldr w10, [x1, #8]\n mov x11, #0x10000 ; {metadata('a/B')}\n movk x11, #0x20\n cmp w10, w11\n b.ne @99",
            "",
            TypeCheck,
            "type check",
        ),
        ("ldrb w10, [x28, #64]\n cbnz w10, @99\n str w2, [x1, #12]", "", GcBarrier, "G1 pre-barrier"),
        ("str x1, [sp, #16]\n add x1, x1, x2", "", Spill, "spill"),
        ("casal w8, w3, [x10]", "", Atomic, "atomic"),
        ("sdiv w0, w1, w2", "", Division, "division"),
    ];
    for (code, options, kind, caption) in cases {
        assert_eq!(captions(code, options, kind), [caption], "{code}");
    }
}

#[test]
fn look_alikes_get_no_label() {
    let cases = [
        (SafepointPoll, "mov 0x10(%rsi),%r10\n test %eax,(%r10)"),
        (StackBang, "mov %eax,0x14000(%rsp)\n mov %eax,-0x14000(%rsi)"),
        (EntryBarrier, "add %eax,%ecx\n cmpl $0x1,0x20(%r15)\n jne @99"),
        (InlineCache, "mov 0x8(%rsi),%r10d\n cmp %r10,%rax\n jne @99"),
        (
            Allocation,
            "mov 0x48(%r15),%r10\n cmp 0x58(%r15),%r10\n je @99\n add $0xfffffffffffffff8,%r10\n mov %r10,0x48(%r15)",
        ),
        (
            Zeroing,
            "vpxor %ymm0,%ymm0,%ymm0\n vmovdqu %ymm0,0x10(%rsi,%rcx,4)\n mov $0x2a,%eax\n rep stos %al,%es:(%rdi)",
        ),
        (GcBarrier, "xor %r10,%r11\n shr $0x14,%r11\n test %r11,%r11\n je @99\n imul %r11,%rax"),
        (GcBarrier, "shr $0x9,%r10\n mov %al,(%r11,%r10,1)\n testb $0x1,0x340(%r15)\n jne @99"),
        (RangeCheck, "cmp $0xfa0,%r11d\n cmova %r8d,%r11d\n cmp %ecx,%eax\n jae @99\n add %eax,%edx"),
        (RangeCheck, "cmp %ecx,%eax\n jge @99\n mov 0x10(%rsi,%rax,4),%edx"),
        (NullCheck, "test %r10d,%r10d\n je @99\n imul %r10d,%eax"),
        (TypeCheck, "mov 0x8(%rsi),%r10d\n cmp $0x1027a48,%r10d\n jne @99"),
        (UncommonTrap, "jne @99\n mov $0xfffffff6,%esi\n call @900 ; {static_call}"),
        (
            Spill,
            "sub $0x18,%rsp\n mov %rbp,0x10(%rsp)\n vmovd %ecx,%xmm1\n vpaddd %xmm1,%xmm0,%xmm0\n vmovd %xmm0,%ecx",
        ),
        (Atomic, "xchg %rax,%rbx\n lock addl $0x0,-0x40(%rsp)"),
        (Fence, "lock addl $0x1,0xc(%rsi)"),
        (Division, "imul $0xffffffff92492493,%rcx,%rcx\n sar $0x20,%rcx"),
        (Call, "mov %eax,%ecx\n jmp @900 ; {runtime_call SafepointBlob}"),
        (Harness, "movzbl 0x120(%r14),%r8d ;*getfield stop\n add $0x1,%rbp\n test %r8d,%r8d\n je @0"),
        (Padding, "xchg %eax,0xc(%rsi)\n xchg %rax,%rbx"),
    ];
    for (kind, code) in cases {
        assert_eq!(captions(code, "-Xmx1g", kind), [""; 0], "{code}");
    }
}
