//! What to say about text that holds no benchmark.

use crate::legacy::input::CUT_GZIP;
use crate::legacy::model::{Diagnostic, RECORD_COMMAND, Text};

pub(super) fn explain(log: &Text) -> Diagnostic {
    let text = log.as_str();
    let head = &text[..text.floor_char_boundary(1 << 20)];
    let software_event = "java -jar benchmarks.jar -f 1 -prof perfasm:events=cpu-clock > perfasm.log";
    if let Some((_, rest)) = head.split_once("Unsupported event") {
        let event = rest.lines().next().unwrap_or("").trim_start_matches([':', 's']).trim();
        let message = format!(
            "JMH did not start: perf cannot count the event “{}” on that machine. Virtual machines often have no hardware counters. \
             Sample the CPU clock instead.",
            &event[..event.floor_char_boundary(80)]
        );
        Diagnostic::new("unsupported_event", message).run(software_event)
    } else if head.contains("Profilers failed to initialize") {
        let message = "JMH did not start, because its profiler failed. On Linux, install perf and allow it to sample; then run JMH again.";
        Diagnostic::new("profiler_failed", message).run("sudo sysctl kernel.perf_event_paranoid=1 && perf stat echo 1")
    } else if head.contains("\"primaryMetric\"") || head.starts_with("\"Benchmark\"") {
        let message = "This is a JMH result file (-rf), which never holds assembly. Open the text that JMH prints to the console.";
        Diagnostic::new("result_file", message).run(RECORD_COMMAND)
    } else if log.repairs.contains(&CUT_GZIP) {
        Diagnostic::new("cut_off", "The gzip file is cut off or damaged before any JMH output. Copy it again.")
    } else {
        Diagnostic::new(
            "no_jmh_output",
            "No JMH output or HotSpot assembly was found. Record a log with the perfasm profiler.",
        )
        .run(RECORD_COMMAND)
    }
}
