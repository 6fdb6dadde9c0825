//! Exact samples and the compiler's decisions, from the trimmed side files in tests/logs/library.

use super::reading::{benchmark, log, profile, source};
use super::{bytes, text};
use crate::explain::ledger::CauseKind;
use crate::explain::{Analysis, decisions};
use crate::formats::Source;
use crate::link::{self, Profile, SideFile};
use crate::model::{
    CompilationId, Coverage, Decision, DecisionKind, EventId, Flow, InlineReason, InstId, InstRef, Log, Share,
};
use crate::words::decisions::{label, remedy, sentence};
use crate::words::reading::message;

pub const STOCK: &str = "library/jdk25-stock.log.gz";
pub const HSDIS: &str = "library/jdk25-hsdis.log.gz";

/// The side files that a benchmark's report names, as far as the tests have them.
pub fn named_files(log: &Log, title: &str) -> Vec<(String, Source)> {
    let report = &benchmark(log, title).reports[0];
    let paths = report.saved_log.iter().chain(&report.saved_samples).map(|path| format!("library/{path}.gz"));
    let is_there =
        |path: &String| std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/logs").join(path).exists();
    paths.filter(is_there).map(|path| (path.clone(), source(bytes(&path)))).collect()
}

pub fn join(log: &Log, title: &str, files: &[(String, Source)]) -> Profile {
    let files: Vec<SideFile> = files.iter().map(|(name, source)| SideFile { name, source }).collect();
    link::join(log, &benchmark(log, title).reports[0], &files)
}

/// A benchmark of [`STOCK`] or [`HSDIS`], with its side files.
pub fn analyse_with_side_files(name: &str, title: &str) -> Analysis {
    let log = log(bytes(name));
    super::analyse_fork(join(&log, title, &named_files(&log, title)), benchmark(&log, title))
}

fn side_file(name: &str, path: &str) -> (String, Source) {
    (name.to_owned(), source(bytes(&format!("library/side/{path}.gz"))))
}

fn all_of(profile: &Profile) -> Vec<&Decision> {
    decisions::sampled(profile).map(|(_, decision)| decision).collect()
}

#[test]
fn exact_samples_place_all_the_heat_of_a_hex_dump() {
    let log = log(bytes(STOCK));
    let alone = join(&log, "scattered", &[]);
    assert!(alone.coverage == Coverage::Partial && alone.compilations[0].weights[0] < Some(5.0));

    let profile = join(&log, "scattered", &named_files(&log, "scattered"));
    let listing = profile.listing(CompilationId::new(0));
    let all: Vec<InstId> = listing.code.ids().collect();
    // JMH's total of 86.66% leaves out the margins, and its row for the whole method has 86.74%.
    let Share(placed) = listing.heat.share(EventId::FIRST, &all).unwrap();
    assert!(profile.coverage == Coverage::Exact && (86.66..=86.74).contains(&placed), "{placed}");
    let all_samples = profile.scale.events[0].samples.unwrap() as f64;
    assert_eq!(listing.heat.samples(EventId::FIRST, &all), Some((placed / 100.0 * all_samples).round() as u64));
    assert_eq!(listing.heat.printed_sum(&all)[0], alone.compilations[0].weights[0].map(|sum| alone.scale.rounded(sum)));
}

#[test]
fn exact_samples_find_the_loops_and_the_causes_that_hsdis_shows() {
    let share = analyse_with_side_files(STOCK, "Dot.fast").main_loop().unwrap().share().unwrap();
    assert_eq!(share.0.round(), 61.0);
    let cases: [(&str, &[CauseKind]); 5] = [
        ("scattered", &[CauseKind::MemoryLatency]),
        ("Dot.slow", &[CauseKind::DependencyChain]),
        ("Frames.slow", &[CauseKind::CallOverhead, CauseKind::Allocation]),
        ("Csv.slow", &[CauseKind::Copying]),
        ("LongMap.slow", &[CauseKind::Boxing, CauseKind::MemoryLatency, CauseKind::GcBarriers]),
    ];
    for (title, expected) in cases {
        let first = analyse_with_side_files(STOCK, title).causes().first().map(|cause| cause.kind);
        assert!(first.is_some_and(|kind| expected.contains(&kind)), "{title}: {first:?}");
    }
}

#[test]
fn exact_samples_name_every_native_function() {
    let profile = analyse_with_side_files(STOCK, "Csv.slow").profile;
    assert!(profile.native_functions.len() > 100);
    let printed = profile.hottest_methods.rows.iter().find(|row| row.owner.name == "SpinPause").unwrap();
    let counted = profile.native_functions.iter().find(|row| row.owner == printed.owner).unwrap();
    assert_eq!(counted.counts[0].map(|count| profile.scale.rounded(count)), printed.counts[0]);
}

#[test]
fn samples_of_several_events_are_counted_by_jmhs_rule() {
    let samples = "\
Warning: perf has something to say
 10.000000: cycles:ppp:      7f0000001000 [unknown] (/tmp/perf-1.map)
 10.500000: cycles:ppp:      7f0000001002 [unknown] (/tmp/perf-1.map)
 11.000000: cycles:ppp:      7f0000001002 [unknown] (/tmp/perf-1.map)
 11.100000: branches:        7f0000001002 [unknown] (/tmp/perf-1.map)
 11.200000: instructions:    7f0000001000 [unknown] (/tmp/perf-1.map)
 11.300000: cycles:ppp:      7f0000009000 Klass::is_a(Klass*) const (/opt/my jdk (x64)/libjvm.so)
 11.400000: cycles:ppp:      7f0000001002 [unknown] (/tmp/perf-1.map)
 19.000000: cycles:ppp:      7f0000001000 [unknown] (/tmp/perf-1.map)
";
    let report = "\
Perf output processed (skipped 1.000 seconds):
 Column 1: cycles (cycles:ppp) (4 events)
 Column 2: instructions (1 events)
....[Hottest Region 1]....
c2, level 4, a.B::c, version 1, compile id 5
  25.00%   100.00%    0x00007f0000001000:   inc %eax
  50.00%              0x00007f0000001002:   inc %ebx
";
    let profile = join(&log(report), "", &[("samples".to_owned(), source(samples))]);
    let heat = &profile.listing(CompilationId::new(0)).heat;
    let at = |inst: usize| [0, 1].map(|event| heat.samples(EventId::new(event), &[InstId::new(inst)]).unwrap());
    assert_eq!([at(0), at(1)], [[1, 1], [2, 0]]);
    let native = &profile.native_functions[0].owner;
    assert_eq!([&native.source, &native.name], ["libjvm.so", "Klass::is_a(Klass*) const"]);
}

#[test]
fn a_hex_dumps_total_can_hold_samples_just_behind_its_last_line() {
    let joins = |stray: u64| {
        let report = format!(
            "# Benchmark: a.B.get\nSecondary result \"a.B.get:asm\":\nPerf output processed (skipped 0.000 seconds):\n \
             Column 1: cpu-clock (4 events)\n....[Hottest Region 1]....\nruntime stub, StubRoutines::jbyte_arraycopy\n\n          \
             [MachCode]\n            0x00007f0000001000: 5548 8bec | 488b cac3\n{}\n 100.00%  <total for region 1>\n",
            ".".repeat(100)
        );
        let sample = |(time, offset): (usize, &u64)| {
            format!(" 1.00{time}000: cpu-clock:      {:x} [unknown] (/tmp/perf-7.map)\n", 0x7f00_0000_1000 + offset)
        };
        let samples: String = [1, 4, 4, stray].iter().enumerate().map(sample).collect();
        !join(&log(report), "get", &[("a.perf".to_owned(), source(samples))]).joined.is_empty()
    };
    assert!(joins(0x21) && !joins(0x400));
}

#[test]
fn samples_that_do_not_give_the_printed_counts_are_refused_with_the_reason() {
    let log = log(bytes(STOCK));
    let own_name = "lib.Dot.fast-AverageTime.perf";
    let (_, own) = side_file(own_name, "s25/lib.Dot.fast-AverageTime.perf");
    let samples = own.text().unwrap().as_str();
    let cut = samples.lines().take(1000).collect::<Vec<_>>().join("\n");
    let cases = [
        ((own_name.to_owned(), source(samples.replace(" 7f", " 7e"))), "0.00% there"),
        ((own_name.to_owned(), source(cut)), "from another run"),
    ];
    for (file, why) in cases {
        let profile = join(&log, "Dot.fast", &[file]);
        let message = message(&profile.diagnostics[0]);
        assert!(
            profile.coverage == Coverage::Partial
                && message.kind == "samples_mismatch"
                && message.message.contains(why),
            "{message:?}"
        );
    }
}

#[test]
fn another_benchmarks_files_are_passed_over_in_silence() {
    let log = log(bytes(STOCK));
    let files = [
        side_file("lib.Frames.fast-AverageTime.log.gz", "s25/lib.Frames.fast-AverageTime.log"),
        side_file("renamed.log", "s25/lib.Frames.fast-AverageTime.log"),
        side_file(
            "side/lib.Postings.walk-AverageTime-layout-scattered.perf",
            "s25/lib.Postings.walk-AverageTime-layout-scattered.perf",
        ),
    ];
    for title in ["Frames.slow", "sequential"] {
        let profile = join(&log, title, &files);
        assert_eq!((profile.joined, profile.diagnostics), (vec![], vec![]), "{title}");
    }
    assert_eq!(join(&log, "Frames.fast", &files).joined, [0]);
    assert_eq!(join(&log, "scattered", &files).joined, [2]);
}

/// Frames.slow as JMH prints it when no region is hot enough, with these changes.
fn report_without_code(change: impl Fn(&str) -> String) -> Log {
    let stock = log(bytes(STOCK));
    let whole = stock.text.as_str();
    let run = &whole[whole.find("# Benchmark: lib.Frames.slow").unwrap()..];
    let head = &run[..run.find("....[Hottest Region 1]").unwrap()];
    let tables = &run[run.find("....[Hottest Regions]").unwrap()..run.find("Perf output saved").unwrap()];
    log(change(&[head, tables].concat()))
}

#[test]
fn a_report_without_code_takes_its_own_samples() {
    let own = [side_file("own", "s25/lib.Frames.slow-AverageTime.perf")];
    let other = [side_file("other", "s25/lib.Dot.slow-AverageTime.perf")];
    let changes: [fn(&str) -> String; 3] = [
        str::to_owned,
        |report| report.replace("[kernel.kallsyms]", "kernel"),
        |report| report.replace("3.23%  ", "1.23%  ").replace("0.53%  ", "2.53%  "),
    ];
    for log in changes.map(report_without_code) {
        assert_eq!(join(&log, "Frames.slow", &own).joined, [0]);
        assert_eq!(join(&log, "Frames.slow", &other).joined, [0; 0]);
    }
}

#[test]
fn a_report_without_code_takes_no_saved_log_of_another_class_or_fork() {
    let log = report_without_code(str::to_owned);
    let own = side_file("own", "s25/lib.Frames.slow-AverageTime.log");
    let changed = |from: &str, to: &str| ("other".to_owned(), source(own.1.text().unwrap().as_str().replace(from, to)));
    assert_eq!(join(&log, "Frames.slow", &[changed("Frames_slow_jmhTest", "Other_slow_jmhTest")]).joined, [0; 0]);

    let other_fork = changed("0x00007f", "0x00007e");
    let samples = side_file("samples", "s25/lib.Frames.slow-AverageTime.perf");
    let profile = join(&log, "Frames.slow", &[other_fork, own, samples]);
    assert_eq!((profile.joined, profile.coverage), (vec![1, 2], Coverage::Exact));
}

#[test]
fn a_file_that_a_later_fork_overwrote_is_that_forks() {
    let report = text("own/savelog.log");
    let start = report.find("PrintAssembly processed").unwrap();
    let first_fork = report[start..report.find("# Run complete").unwrap()].replace("3.79%", "3.70%");
    let log = log(format!("{}{first_fork}{}", &report[..start], &report[start..]));
    let saved = source(bytes("own/savelog.hotspot-annotated.txt.gz"));
    let forks = &log.benchmarks[0].reports;
    let files = [SideFile { name: forks[0].saved_log.as_ref().unwrap(), source: &saved }];
    assert_eq!([0, 1].map(|fork| link::belongs(&log, &forks[fork], &saved)), [false, true]);
    assert_eq!(link::join(&log, &forks[0], &files).diagnostics, []);
}

#[test]
fn a_call_that_is_not_inlined_has_its_size_and_the_limit() {
    let profile = analyse_with_side_files(STOCK, "Frames.slow").profile;
    let compilation = CompilationId::new(0);
    let code = &profile.listing(compilation).code;
    let calls = code.ids().filter(|&inst| code.instructions[inst].flow == Flow::Call);
    let decision = calls.flat_map(|inst| profile.decisions_at(InstRef { compilation, inst })).next().unwrap();
    assert_eq!(
        sentence(decision),
        "Frames::decodeBig has 326 bytes of bytecode, over the limit of 325 for a hot call, so it is not inlined."
    );
    assert!(remedy(decision).unwrap().contains("-XX:FreqInlineSize=326"));
    assert_eq!((&*decision.frames[0].method, decision.frames[0].line), ("lib.Frames::slow", Some(25)));

    let parent = &profile.decisions(compilation)[decision.parent.unwrap()];
    assert_eq!(parent.kind.callee(), Some("lib.Frames::slow"));
    let listing = profile.listing(compilation);
    assert!(listing.heat.share(EventId::FIRST, &decisions::instructions(&listing.code, parent)) > Some(Share(30.0)));
}

#[test]
fn the_compiler_tells_of_allocations_handles_receivers_and_branches() {
    let has = |name: &str, title: &str, is_wanted: &dyn Fn(&Decision) -> bool| {
        all_of(&analyse_with_side_files(name, title).profile).into_iter().any(is_wanted)
    };
    let removes_header = |decision: &Decision| label(decision) == "Frames$Header not allocated";
    assert!(has(STOCK, "Frames.fast", &removes_header) && !has(STOCK, "Frames.slow", &removes_header));
    assert!(has(HSDIS, "Segments.slow", &|decision| {
        matches!(&decision.kind, DecisionKind::NotInlined(call)
            if call.reason == "member_name not constant" && call.why == InlineReason::HandleNotConstant)
    }));
    assert!(has(HSDIS, "Orders.slow", &|decision| {
        decision.site.is_some()
            && sentence(decision).contains("Predicate::test has met Orders$$Lambda")
            && sentence(decision).contains("other classes")
    }));
    assert!(has(HSDIS, "Varint.slow", &|decision| {
        decision.frames[0].line == Some(38) && sentence(decision).contains("taken in 60% of 1,377,425")
    }));
}

#[test]
fn late_inlining_retries_failures_and_traps_are_read() {
    let profile = profile(
        "\
<hotspot_log>
<args>
-XX:MaxInlineSize=10 -XX:MaxInlineSize=20 </args>
Compiled method (c2) 3 9 4 a.B::run (9 bytes)
  9.00%  0x00007f0000001000: ret
<uncommon_trap thread='1' reason='class_check' action='maybe_recompile' compile_id='7'>
<jvms bci='4' method='a/B run ()V'/>
</uncommon_trap>
<uncommon_trap thread='2' reason='class_check' action='maybe_recompile' compile_id='7'>
<jvms bci='4' method='a/B run ()V'/>
</uncommon_trap>
<task compile_id='7' method='a/B run ()V'>
</task>
<task compile_id='8' method='a/B run ()V'>
<failure reason='out of nodes during split'/>
</task>
<task compile_id='9' method='a/B run ()V'>
<klass id='1' name='a/B'/>
<method id='2' holder='1' name='run' bytes='9'/>
<method id='3' holder='1' name='&lt;init&gt;' bytes='30'/>
<method id='4' holder='1' name='late' bytes='5'/>
<parse method='2'>
<bc bci='1'/>
<branch taken='1' not_taken='1'/>
</parse>
<parse method='2'>
<bc bci='1'/>
<call method='3' count='5'/>
<inline_fail reason='too big'/>
<bc bci='4'/>
<call method='4' count='5'/>
<inline_fail reason='receiver not constant'/>
</parse>
<late_inline method='4'>
<jvms bci='4' method='2'/>
</late_inline>
<parse method='4'>
<bc bci='2'/>
<branch taken='999' not_taken='1'/>
</parse>
<eliminate_lock class_id='lock' kind='NonEscObj'>
<jvms bci='-1' method='4'/>
<jvms bci='4' method='2'/>
</eliminate_lock>
</task>
",
    );
    let decisions: Vec<_> =
        all_of(&profile).into_iter().map(|decision| (decision.compile_id, decision.parent, label(decision))).collect();
    let expected = [
        (9, None, "not inlined: 30 bytes, over 20"),
        (9, None, "inlined"),
        (9, Some(1), "bytecode jumps over 99%"),
        (9, Some(1), "lock removed"),
        (7, None, "deoptimised: class_check"),
        (8, None, "failed: out of nodes during split"),
    ];
    assert_eq!(decisions, expected.map(|(id, parent, label)| (id, parent, label.to_owned())));
    assert_eq!(all_of(&profile)[0].kind.callee(), Some("a.B::<init>"));
    assert!(matches!(all_of(&profile)[4].kind, DecisionKind::Deoptimisation { times: 2, .. }));
}

#[test]
fn a_trimmed_file_reads_back_with_the_same_results() {
    let whole = [("saved".to_owned(), source(bytes("own/savelog.hotspot-annotated.txt.gz")))];
    let (own, stock) = (log(bytes("own/savelog.log")), log(bytes(STOCK)));
    for (log, title, files) in [(&own, "", &whole[..]), (&stock, "Frames.slow", &named_files(&stock, "Frames.slow"))] {
        let trim = |files: &[(String, Source)]| -> Vec<(String, Source)> {
            let profile = join(log, title, files);
            files.iter().map(|(name, file)| (name.clone(), source(link::trim(file, &profile).unwrap()))).collect()
        };
        let results = |files: &[(String, Source)]| {
            let profile = join(log, title, files);
            assert_eq!(profile.joined.len(), files.len());
            let of = |id: CompilationId| {
                format!("{:?}", (&profile.compilations[id].weights, profile.listing(id), profile.decisions(id)))
            };
            profile.sampled_compilations().map(of).collect::<Vec<_>>()
        };
        let size = |files: &[(String, Source)]| {
            files.iter().map(|(_, file)| file.text().unwrap().as_str().len()).sum::<usize>()
        };
        let trimmed = trim(files);
        assert!(results(&trimmed) == results(files), "{title}");
        assert!(size(&trimmed) < 1 << 20 && size(&trim(&trimmed)) == size(&trimmed), "{title}: {}", size(&trimmed));
    }
}
