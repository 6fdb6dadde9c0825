//! Why a benchmark has less to show than it could.

use super::numbers::{counted, share};
use super::reading::{self, Message};
use super::rerun::suggest;
use crate::explain::advice::{self, Advice};
use crate::link::Profile;
use crate::model::{Arch, Benchmark, Profiler};

/// All that is to be said about one fork before its findings, the profile's diagnostics included.
pub fn messages(benchmark: &Benchmark, fork: usize, profile: Option<&Profile>) -> Vec<Message> {
    let worded = |advice: Advice| {
        let (kind, mut text) = kind_and_text(&advice);
        let command = advice.rerun().map(|change| suggest(benchmark, fork, &change, &mut text));
        Message { command, ..Message::new(kind, text) }
    };
    let mut messages = Vec::from_iter(
        advice::of_benchmark(benchmark).filter(|advice| profile.is_none() || *advice != Advice::NoPerfasm).map(worded),
    );
    if let Some((report, profile)) = benchmark.reports.get(fork).zip(profile) {
        messages.extend(profile.diagnostics.iter().map(reading::message));
        messages.extend(advice::of_report(benchmark, report, profile).into_iter().map(worded));
    }
    messages
}

fn kind_and_text(advice: &Advice) -> (&'static str, String) {
    let (kind, text) = match advice {
        Advice::Failed(failure) => return ("failed", format!("The benchmark failed: {failure}")),
        Advice::EndsBeforeResult => {
            ("cut_off", "The log ends before this benchmark's result. The run was stopped, or only a part was copied.")
        }
        Advice::EndsBeforeReport => {
            ("cut_off", "The profiler ran, but its report is not in this text. It comes after the result.")
        }
        Advice::EndsBeforeRegions => ("cut_off", "The report's regions are not in this text."),
        Advice::NoPerfasm => ("no_perfasm", "This run has scores but no assembly, because it ran without perfasm."),
        Advice::ScoreBesideExcerpts => {
            ("score_only", "This is a row of scores. The code in this text stands apart, and is not tied to it.")
        }
        Advice::NoPerfData(Profiler::Perf) => (
            "no_perf_data",
            "perf recorded no samples. Check that “perf stat echo 1” works. Without hardware counters, sample the CPU clock.",
        ),
        Advice::NoPerfData(_) => (
            "no_perf_data",
            "The profiler recorded no samples. Check that it has the rights it needs, and measure for longer.",
        ),
        Advice::NoSamplesOf { event } => {
            let hybrid = match event.split('/').nth(1) {
                Some(counted) => format!(
                    "Without root, perf adds a modifier that JMH must be given too: events=cpu_core/{counted}/u."
                ),
                None => format!("On a hybrid CPU, name the core's event, such as events=cpu_core/{event}/."),
            };
            let text = format!(
                "perf recorded no “{event}” in the whole measurement. Without hardware counters, as in many virtual \
                 machines, sample the CPU clock. {hybrid}"
            );
            return ("no_perf_data", text);
        }
        Advice::SkippedAssembly => {
            ("skip_asm", "The run had skipAsm=true, so JMH could neither print nor name Java code.")
        }
        Advice::NoHsdis => (
            "no_hsdis",
            "The JVM printed no assembly, because it has no hsdis plug-in. Install hsdis, or run on JDK 17 or later: \
             that prints the bytes, which hotloop decodes.",
        ),
        Advice::TooShort => {
            ("below_threshold", "The measurement was too short to collect samples in any compiled code.")
        }
        Advice::BelowThreshold { threshold, .. } => {
            let text = format!("No region reached the threshold of {threshold}%, so JMH printed no assembly.");
            return ("below_threshold", text);
        }
        Advice::NativeCode => (
            "native_code",
            "JMH has no assembly for the hottest code: it is native, or was not printed by the JVM. A lower threshold \
             lists cooler Java code.",
        ),
        Advice::Bytes(arch) => return ("hex_dump", decoded(*arch)),
        Advice::HexDump { arch, placed } => {
            let placed = placed
                .map(|[placed, all]| format!(": {} of this code's {} could be placed", share(placed), share(all)));
            let text = format!(
                "{} JMH prints only the samples on the first byte of each line of bytes{}. A blank cell here does not \
                 mean cold. For all of the heat, put hsdis on the JVM's library path.",
                decoded(*arch),
                placed.unwrap_or_default()
            );
            return ("hex_dump", text);
        }
        Advice::TooBig { rank, lines } => {
            let lines = counted(*lines as usize, "line");
            return ("too_big", format!("Region {rank} has {lines}, more than JMH was allowed to print."));
        }
        Advice::ReusedAddresses => {
            ("reused_addresses", "The JVM reused code addresses during the run, so samples may be on the wrong method.")
        }
    };
    (kind, text.to_owned())
}

fn decoded(arch: Arch) -> String {
    let outcome = match arch {
        Arch::X86Att | Arch::X86Intel => "hotloop decoded as x86-64",
        Arch::Aarch64 => "hotloop decoded as AArch64",
        Arch::Riscv | Arch::Unknown => "are neither x86-64 nor AArch64",
    };
    format!("The JVM has no hsdis plug-in and printed bytes, which {outcome}.")
}
