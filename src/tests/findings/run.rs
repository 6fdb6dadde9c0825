//! Warnings about a score.

use super::{message, remarks};
use crate::tests::{bytes, text};

#[test]
fn a_debug_jvm_is_a_warning() {
    let at = |home: &str| text("own/single-default.log").replace("/opt/jdk-17", home);
    assert!(message(at("/jdk/linux-x86_64-server-fastdebug"), "", "debug_jvm").is_some());
    assert!(message(at("/home/debug/jdk"), "", "debug_jvm").is_none());
}

/// The first eight scores are the warm-up.
fn shift(scores: &[u32]) -> Option<String> {
    let mut log = "# Benchmark: a.B.c\n".to_owned();
    for (index, score) in scores.iter().enumerate() {
        log += &match index {
            ..8 => format!("# Warmup Iteration {}: {score}.0 us/op\n", index + 1),
            _ => format!("Iteration {}: {score}.0 us/op\n", index - 7),
        };
    }
    let remarks = remarks(log + "Result \"c\":\n 600.0 us/op\n", "");
    remarks.into_iter().find(|remark| remark.kind == "score_shift").map(|remark| remark.title)
}

#[test]
fn a_shift_is_a_step_between_two_levels() {
    assert_eq!(
        shift(&[700, 501, 499, 498, 500, 617, 618, 613, 616, 617, 619]).unwrap(),
        "The score shifted from about 500 to 617 us/op at warm-up iteration 6"
    );
    assert_eq!(
        shift(&[900, 620, 617, 618, 616, 615, 617, 618, 616, 500, 501, 499]).unwrap(),
        "The score shifted from about 617 to 500 us/op at iteration 2"
    );
    assert_eq!(
        shift(&[253, 258, 559, 553, 546, 546, 546, 548, 534, 557, 563]).unwrap(),
        "The score shifted from about 258 to 548 us/op at warm-up iteration 3"
    );
    assert_eq!(shift(&[450, 455, 559, 553, 546, 546, 546, 548, 534, 557, 563]), None);
    assert_eq!(shift(&[900, 620, 617, 618, 616, 500, 501, 499, 500, 502, 498]), None);
    assert_eq!(shift(&[500, 620, 480, 610, 505, 640, 490, 600, 510, 630, 495]), None);
}

#[test]
fn a_coarse_unit_is_neither_noise_nor_a_shift() {
    for (log, unit) in
        [("clamped-error", "ms"), ("rounded-step", "ms"), ("sample-default-unit", "us"), ("rounded-a", "ms")]
    {
        let remarks = remarks(bytes(&format!("cases/jmh/{log}.log")), "");
        assert_eq!(remarks.iter().map(|remark| remark.kind).collect::<Vec<_>>(), ["coarse_unit"], "{log}");
        assert!(remarks[0].command.as_ref().unwrap().contains(&format!(" -tu {unit} ")), "{remarks:?}");
    }
}

#[test]
fn a_coarse_rate_needs_a_longer_unit() {
    let remarks = remarks(text("cases/jmh/clamped-error.log").replace("s/op", "ops/ns"), "");
    assert!(remarks[0].command.as_ref().unwrap().contains(" -tu us "), "{remarks:?}");
}
