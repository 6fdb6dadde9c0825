//! Stacks from copies that are laid out by hand.

use super::reading::log;
use crate::link::{self, Profile, Snapshot, Unwinder};
use crate::model::short_method;

const CODE: u64 = 0x7f00_0000_0000;
const SP: u64 = 0x7e00_0000_0000;
const NATIVE: u64 = 0x5500_0000_0000;
const JUNK: u64 = 7;
/// Return addresses: into JMH's loop from the benchmark and from the clock, and into the caller of that loop.
const FROM_WORK: u64 = CODE + 0x200c;
const FROM_CLOCK: u64 = CODE + 0x2010;
const FROM_LOOP: u64 = CODE + 0x300c;
const WHOLE: &str = "B::work < B::run_avgt_jmhStub";

/// Each method starts on a page of its own, and each instruction takes four bytes.
fn profile(methods: [&str; 3]) -> Profile {
    let mut text = String::new();
    for (page, (name, body)) in (1..).zip(["a.B::work", "a.B::run_avgt_jmhStub", "a.Runner::call"].iter().zip(methods))
    {
        text += &format!("Compiled method (c2)  100  {page}       4  {name} (9 bytes)\n");
        for (offset, instruction) in (0..).step_by(4).zip(body.split(" / ")) {
            text += &format!("  {:#018x}:   {instruction}\n", CODE + 0x1000 * page + offset);
        }
    }
    let log = log(text);
    link::join(&log, &log.benchmarks[0].reports[0], &[])
}

fn x86() -> Profile {
    profile([
        "push %rbp / sub $0x10,%rsp / imul %eax,%eax / imul %eax,%eax / add $0x10,%rsp / pop %rbp / ret",
        "push %rbp / sub $0x10,%rsp / call 0x7f0000001000 ; {static_call} / call *%r10 / nop",
        "push %rbp / sub $0x10,%rsp / call 0x7f0000002000 ; {static_call} / nop",
    ])
}

/// `words` lie below the frame of JMH's loop, which has `frame` words.
fn unwound(profile: &Profile, pc: u64, link: Option<u64>, words: &[u64], frame: usize) -> String {
    let words = [words, &vec![JUNK; frame - 1], &[FROM_LOOP]].concat();
    let stack: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut unwinder = Unwinder::new(profile);
    unwinder.add(&Snapshot { thread: 1, seconds: 0.0, address: pc, pc, sp: SP, fp: JUNK, link, stack: &stack });
    let stacks = unwinder.finish(|_| true);
    let methods = stacks.callers(stacks.samples[0].stack).map(|stack| short_method(&stacks.top(stack).method));
    methods.collect::<Vec<_>>().join(" < ")
}

#[test]
fn every_instruction_of_an_x86_method_finds_its_caller() {
    let profile = x86();
    for (offset, pushed) in (0..).step_by(4).zip([0, 1, 3, 3, 3, 1, 0]) {
        let words = [&vec![JUNK; pushed][..], &[FROM_WORK]].concat();
        assert_eq!(unwound(&profile, CODE + 0x1000 + offset, None, &words, 4), WHOLE, "at {offset}");
    }
}

#[test]
fn every_instruction_of_an_aarch64_method_finds_its_caller() {
    let entry = "sub sp, sp, #0x20 / stp x29, x30, [sp, #16]";
    let profile = profile([
        &format!("{entry} / mul w0, w0, w0 / ldp x29, x30, [sp, #16] / add sp, sp, #0x20 / ret"),
        &format!("{entry} / bl 0x7f0000001000 ; {{static_call}} / blr x8 / nop"),
        &format!("{entry} / bl 0x7f0000002000 ; {{static_call}} / nop"),
    ]);
    let (built, unsaved) = ([JUNK, JUNK, JUNK, FROM_WORK], [JUNK; 4]);
    let states: [(&[u64], u64); 6] = [
        (&[], FROM_WORK),
        (&unsaved, FROM_WORK),
        (&built, JUNK),
        (&built, JUNK),
        (&built, FROM_WORK),
        (&[], FROM_WORK),
    ];
    for (offset, (words, link)) in (0..).step_by(4).zip(states) {
        assert_eq!(unwound(&profile, CODE + 0x1000 + offset, Some(link), words, 4), WHOLE, "at {offset}");
    }
}

#[test]
fn a_stale_return_address_in_native_code_is_no_caller() {
    let profile = x86();
    let stale = [JUNK, JUNK, FROM_CLOCK, JUNK, JUNK, JUNK, JUNK, JUNK];
    assert_eq!(unwound(&profile, NATIVE, None, &[JUNK, JUNK, FROM_CLOCK], 4), "[unknown] < B::run_avgt_jmhStub");
    assert_eq!(unwound(&profile, NATIVE, None, &stale, 4), "[unknown] < [incomplete]");
}

#[test]
fn the_frames_of_an_earlier_call_are_not_put_under_a_later_one() {
    let under = |called: &str, after_call: &str| {
        let call = format!(
            "call 0x7f0000001000 ; {{static_call}}{after_call} ;*invokestatic {called}\n ; - a.B::run_avgt_jmhStub@1 (line 3)"
        );
        let profile = profile([
            "push %rbp / sub $0x10,%rsp / call *%r10 / nop",
            &format!("push %rbp / sub $0x10,%rsp / {call} / nop"),
            "push %rbp / sub $0x10,%rsp / call 0x7f0000002000 ; {static_call} / nop",
        ]);
        unwound(&profile, NATIVE, None, &[JUNK, JUNK, CODE + 0x100c, JUNK, JUNK, JUNK, FROM_WORK], 4)
    };
    // From JDK 21 the scope is on a no-op.
    for after_call in ["\n", " / nop"] {
        assert_eq!(under("work", after_call), format!("[unknown] < {WHOLE}"));
        assert_eq!(under("sleep", after_call), "[unknown] < [incomplete]");
    }
}
