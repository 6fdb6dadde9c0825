//! Shapes of input that were once misread without a word.

use super::{analyse, analyse_benchmark, bytes, reading, text};
use crate::explain::ledger::CauseKind::{self, *};
use crate::explain::rerun::{self, Change};
use crate::explain::{Analysis, Shortfall};
use crate::model::{EventId, Repair};
use crate::words;

fn case(name: &str) -> Analysis {
    analyse(bytes(&format!("cases/field/{name}")))
}

fn first_cause(analysis: &Analysis) -> Option<CauseKind> {
    analysis.causes().first().map(|cause| cause.kind)
}

fn all_that_is_said(analysis: &Analysis) -> String {
    let run = analysis.run.as_ref().unwrap();
    let advice = words::advice::messages(&run.benchmark, 0, Some(&analysis.profile)).into_iter().map(|own| own.message);
    let findings = words::findings::of_profile(analysis).into_iter().map(|remark| remark.message());
    words::causes::verdict(analysis)
        .map(|verdict| verdict.message())
        .into_iter()
        .chain(advice)
        .chain(findings)
        .collect()
}

#[test]
fn jumps_are_found_by_offsets_ends_of_addresses_and_arrows() {
    let cases = [
        ("01-relative-jumps.log", DependencyChain),
        ("03a-short-addresses.md", DependencyChain),
        ("03b-no-addresses.md", Division),
    ];
    for (name, kind) in cases {
        let analysis = case(name);
        assert_eq!((analysis.ranked_loops().count(), first_cause(&analysis)), (1, Some(kind)), "{name}");
    }
    let analysis = case("01-relative-jumps.log");
    let code = analysis.relevant().next().unwrap().body.code;
    assert_eq!(code.instructions.last().unwrap().target(), Some(0x7f41_c8a0_3b50 + 0x400));
}

#[test]
fn a_total_needs_no_rule_and_a_second_report_is_no_fork() {
    let profile = case("08-ellipsis-before-total.txt").profile;
    assert_eq!(profile.regions.raw[0].total.as_deref(), Some(&[Some(93.8)][..]));
    let log = reading::log(bytes("cases/field/09-two-runs.txt"));
    let shapes: Vec<_> = log.benchmarks.iter().map(|own| (own.reports.len(), own.score.is_some())).collect();
    assert_eq!(shapes, [(1, true), (1, false)]);
}

#[test]
fn another_threads_output_changes_no_ledger_wherever_it_lands() {
    let log = text("own/head-native-stubs.log");
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let ledgers = |text: &str| {
        let log = reading::log(text);
        let of = |benchmark: &crate::model::Benchmark| {
            let analysis = super::analyse_in(&log, &benchmark.title());
            let names: Vec<_> =
                analysis.profile.regions.iter().map(|own| (own.owner.clone(), own.total.clone())).collect();
            (names, analysis.ledger().lines().iter().map(|line| (line.kind, line.share)).collect::<Vec<_>>())
        };
        log.benchmarks.iter().map(of).collect::<Vec<_>>()
    };
    let expected = ledgers(&log);
    let is_frame = |line: &str| line.starts_with("....") || line.contains("<total") || line.contains("  libc.so");
    for line in (1..lines.len()).filter(|&line| is_frame(lines[line]) || is_frame(lines[line - 1])) {
        for stray in ["Loading fixtures 42%\r", "[feeder-2] tick "] {
            let damaged = [&lines[..line].concat(), stray, &lines[line..].concat()].concat();
            assert_eq!(ledgers(&damaged), expected, "{stray} before line {}", line + 1);
        }
    }
}

#[test]
fn samples_that_miss_time_give_no_time() {
    let [user_only, few] = ["13a-user-only-event.log", "13b-without-root.log"].map(case);
    assert_eq!(user_only.shortfall, Some(Shortfall::UserOnly));
    assert!(all_that_is_said(&few).contains("only about 12% of the time"), "{}", all_that_is_said(&few));
    assert!(user_only.timing_for(EventId::FIRST).is_none() && few.timing_for(EventId::FIRST).is_none());
    let command = rerun::command(user_only.benchmark().unwrap(), 0, &Change::Counters);
    assert!(command.ends_with("-prof perfnorm -prof perfasm:events=cycles:u"), "{command}");
    assert_eq!(analyse_benchmark("demo", "").shortfall, None);
}

#[test]
fn names_of_libraries_collectors_and_events_are_not_mistaken() {
    let said = |name| all_that_is_said(&case(name));
    assert!(!said("14a-library-named-kernel.log").contains("the kernel"));
    assert!(said("14b-serial-gc.log").contains("all of its time is in the score"));
    assert!(said("14c-eight-bytes.log").contains("measured by -prof gc"));
    assert_eq!(first_cause(&case("14d-hybrid-event.log")), Some(Division));
    assert!(said("14e-hybrid-no-samples.log").contains("events=cpu_core/cycles/u"));
}

#[test]
fn a_command_says_what_it_lacks() {
    for value in ["100%", "a,b", "say \"hi\"", "a!b"] {
        let log = text("own/single-default.log").replace("size = 4096", &format!("size = {value}"));
        assert!(all_that_is_said(&analyse(log)).contains("The command lacks -p size"), "{value}");
    }
}

#[test]
fn dockers_lines_read_as_the_log_in_them() {
    let plain = text("own/single-default.log");
    let wrap = |line| format!("{}\n", serde_json::json!({"log": line, "stream": "stdout"}));
    let log = reading::log(plain.split_inclusive('\n').map(wrap).collect::<String>());
    assert!(log.text.as_str() == plain && log.text.repairs == [Repair::DockerLines]);
}
