//! What to run next, and the commands that do it.

use super::findings::remarks;
use super::{bytes, reading, text};
use crate::explain::rerun::{Change, command};
use crate::words::advice::messages;
use crate::words::reading::Message;

fn advice(log: impl AsRef<[u8]>) -> Vec<Message> {
    let log = reading::log(log.as_ref());
    let benchmark = reading::benchmark(&log, "");
    let profile = benchmark.reports.first().map(|_| reading::profile_of(&log, ""));
    messages(benchmark, 0, profile.as_ref())
}

fn commands(log: &str) -> Vec<String> {
    let advised = advice(log).into_iter().map(|message| message.command);
    advised.chain(remarks(log, "").into_iter().map(|remark| remark.command)).flatten().collect()
}

fn rerun(log: &str, change: Change) -> String {
    command(reading::benchmark(&reading::log(log.as_bytes()), ""), 0, &change)
}

#[test]
fn a_command_repeats_the_run_with_one_change() {
    let log = text("cases/jmh/rerun.log");
    let same = "java -jar benchmarks.jar \"^quince.Loom.weave$\" -p yarn=5000 -bm avgt -tu ns -t 4 -f 1 -wi 0 -i 5 -r 2s \
                -jvmArgsAppend \"--add-modules=jdk.incubator.vector -XX:+UseParallelGC\" -prof perfasm:events=cpu-clock";
    assert_eq!(rerun(&log, Change::None), same);
    let changes = [
        (Change::LongerMeasurement, "-r 2s", "-r 10s"),
        (Change::LongerWarmup, "-wi 0", "-wi 5"),
        (Change::Threads(1), "-t 4", "-t 1"),
        (Change::VmOptions("-Xmx4g"), "GC\"", "GC -Xmx4g\""),
        (Change::Allocations, "-prof", "-prof gc -prof"),
        (Change::Counters, "-prof", "-prof perfnorm -prof"),
        (Change::SaveLog, "perfasm:events=cpu-clock", "\"perfasm:events=cpu-clock;saveLog=true\""),
    ];
    for (change, old, new) in changes {
        assert_eq!(rerun(&log, change), same.replace(old, new));
    }
    let suggested = commands(&log);
    assert!(suggested.contains(&same.replace("-r 2s", "-r 10s")), "{suggested:?}");
}

/// The arguments that `sh` makes of a command.
#[cfg(unix)]
fn arguments(command: &str) -> Vec<String> {
    let script = format!("java() {{ printf '%s\\n' \"$@\"; }}; {command}");
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
#[cfg(unix)]
fn a_value_reaches_jmh_as_it_is_or_not_at_all() {
    let kept = ["a b", "a.B$C::m", "B$C", "x;y&z|<>()*'", r"C:\tmp\x", "日本"];
    let left_out = ["$(echo)", "`echo`", "a\"b", "%PATH%", "a!b", r"ends\", "a$"];
    for value in kept.into_iter().chain(left_out) {
        let command =
            rerun(&text("cases/jmh/rerun.log").replace("yarn = 5000", &format!("yarn = {value}")), Change::None);
        let arguments = arguments(&command);
        assert_eq!(arguments[2], "^quince.Loom.weave$");
        let passed = arguments.iter().find_map(|argument| argument.strip_prefix("yarn="));
        assert_eq!(passed, kept.into_iter().find(|&kept| kept == value), "{command}");
        // cmd.exe knows only double quotes, and takes two in a row for a character.
        assert!(!command.contains("\"\"") && command.matches('"').count().is_multiple_of(2), "{command}");
    }
}

#[test]
fn commands_use_the_profiler_of_the_log() {
    let log = text("own/nohsdis-jdk17.log");
    for (class, name) in [("XCTraceAsm", "xctraceasm"), ("DTraceAsm", "dtraceasm"), ("WinPerfAsm", "xperfasm")] {
        let commands = commands(&log.replace("LinuxPerfAsm", class));
        assert!(!commands.is_empty());
        assert!(commands.iter().all(|command| command.starts_with("java ") && command.contains(name)), "{commands:?}");
    }
    assert!(commands(&log)[0].starts_with("LD_LIBRARY_PATH="));
}

#[test]
fn a_run_that_names_its_profiler_in_any_way_is_not_said_to_lack_one() {
    let log = text("own/single-default.log");
    let before_report = &log[..log.find("Secondary result").unwrap()];
    let names = [
        ("LinuxPerfAsmProfiler", "cut_off"),
        ("perfasm", "cut_off"),
        ("zingperfasm", "cut_off"),
        ("GCProfiler", "no_perfasm"),
    ];
    for (name, kind) in names {
        assert_eq!(advice(before_report.replace("LinuxPerfAsmProfiler", name))[0].kind, kind, "{name}");
    }
}

#[test]
fn one_command_lists_both_the_cool_and_the_too_big_regions() {
    let log = text("own/c1-only.log");
    let (start, end) = (log.find("....[Hottest Region 1]").unwrap(), log.find("<total for region 1>").unwrap());
    let lines: Vec<&str> = log[start..end].lines().collect();
    let too_big = " <region is too big to display, has 1500 lines, but threshold is 1000>";
    let emptied = [&lines[..2], &[too_big], &lines[lines.len() - 2..]].concat().join("\n");
    let commands = commands(&[&log[..start], &emptied, &log[end..]].concat());
    let lists_both = |command: &String| command.contains("tooBigThreshold=3000") && command.contains("hotThreshold=");
    assert!(commands.iter().any(lists_both), "{commands:?}");
}

#[test]
fn no_samples_at_all_are_not_a_short_run() {
    let log = bytes("cases/jmh/zero-samples.log");
    let [message] = &advice(&log)[..] else { panic!("{:?}", advice(&log)) };
    assert!(message.message.starts_with("perf recorded no “cycles”") && message.message.contains("hybrid"));
    assert!(message.command.as_ref().unwrap().ends_with("-r 2s -prof perfasm:events=cpu-clock"));
    assert_eq!(remarks(&log, ""), []);
}
