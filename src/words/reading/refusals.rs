//! Why an input is refused, and what to do next.

use super::{Message, RECORD_COMMAND};
use crate::model::{BinaryKind, Profiler, ProfilerFailure};

pub fn empty() -> Message {
    let text = "The input is empty. When a profiler cannot start, JMH says why on standard error only, so record both streams.";
    Message::new("empty", text).run(format!("{RECORD_COMMAND} 2>&1"))
}

pub fn binary(kind: BinaryKind) -> Message {
    let what = match kind {
        BinaryKind::PerfData => "perf's binary data. hotloop reads the text that JMH prints",
        BinaryKind::Zstd => "compressed with zstd. Unpack it first; only gzip, zip and tar are read",
        BinaryKind::Xz => "compressed with xz. Unpack it first; only gzip, zip and tar are read",
        BinaryKind::Bzip2 => "compressed with bzip2. Unpack it first; only gzip, zip and tar are read",
        BinaryKind::Other => {
            "binary data. hotloop reads the text that JMH prints, as UTF-8, or as UTF-16 with a byte-order mark"
        }
    };
    Message::new("binary", format!("The input is {what}.")).run(RECORD_COMMAND)
}

pub fn no_jmh_output() -> Message {
    let text = "No JMH output or HotSpot assembly was found. Record a log with the perfasm profiler.";
    Message::new("no_jmh_output", text).run(RECORD_COMMAND)
}

pub fn crash_log() -> Message {
    let text = "This is the report of a JVM that crashed (hs_err_pid), and holds no profile. Open the text that JMH prints to \
                the console.";
    Message::new("crash_log", text).run(RECORD_COMMAND)
}

pub fn log_without_code() -> Message {
    let text = "This is HotSpot's compilation log, but it holds no assembly. Let perfasm save the log, on a JVM that has hsdis or is JDK 17 or later.";
    Message::new("no_jmh_output", text).run("java -jar benchmarks.jar -f 1 -prof perfasm:saveLog=true > perfasm.log")
}

pub fn task_skipped(task: &str) -> Message {
    // The name goes into a shell, and comes from a log.
    let is_plain = task.chars().all(|character| character.is_ascii_alphanumeric() || ":._-".contains(character));
    let task = if is_plain { task } else { "jmh" };
    let text = format!("Gradle skipped the task {task} as up to date, so JMH did not run. Add --rerun.");
    Message::new("task_skipped", text).run(format!("./gradlew {task} --rerun"))
}

pub fn locked(reason: &str) -> Message {
    let text = format!(
        "JMH did not start, because it could not take its lock: “{reason}” Wait for the other run to end. If none is running, \
         delete the lock file, which may be another user's."
    );
    Message::new("locked", text)
}

pub fn unsupported_event(event: &str) -> Message {
    let text = format!(
        "JMH did not start: perf cannot count the event “{event}” on that machine. Virtual machines often have no hardware \
         counters. Sample the CPU clock instead."
    );
    Message::new("unsupported_event", text)
        .run("java -jar benchmarks.jar -f 1 -prof perfasm:events=cpu-clock > perfasm.log")
}

pub fn profiler_failed(reason: &str, cause: ProfilerFailure) -> Message {
    let list = "java -jar benchmarks.jar -lprof";
    let (advice, command) = match cause {
        ProfilerFailure::NoSuchProfiler(Some(Profiler::Xctrace)) => (
            "No JMH up to 1.37 has xctraceasm. On macOS, use dtraceasm, which needs sudo, or a later JMH.",
            "sudo java -jar benchmarks.jar -f 1 -prof dtraceasm > perfasm.log",
        ),
        ProfilerFailure::NoSuchProfiler(_) => ("This JMH has no profiler of that name. List those that it has.", list),
        ProfilerFailure::BadOption => (
            "The profiler did not take its options. They follow a colon, and are separated by semicolons, inside quotes.",
            "java -jar benchmarks.jar -prof perfasm:help",
        ),
        ProfilerFailure::Tool(Profiler::Perf) => (
            "On Linux, install perf and allow it to sample; then run JMH again. On Windows use xperfasm, and on macOS dtraceasm.",
            "sudo sysctl kernel.perf_event_paranoid=1 && perf stat echo 1",
        ),
        ProfilerFailure::Tool(Profiler::Xperf) => (
            "xperf is a part of the Windows Performance Toolkit. Run JMH in an administrator's console, and stop any trace that \
             is still running.",
            "xperf -stop",
        ),
        ProfilerFailure::Tool(Profiler::Xctrace) => {
            ("xctrace is a part of Xcode, and not of its command-line tools. Check that it runs.", "xctrace version")
        }
        ProfilerFailure::Tool(Profiler::Dtrace) => (
            "On macOS, dtrace needs sudo, and System Integrity Protection must allow it.",
            "sudo java -jar benchmarks.jar -f 1 -prof dtraceasm > perfasm.log",
        ),
        ProfilerFailure::NoCounters => (
            "perfnorm needs hardware counters, and virtual machines often have none. Check that perf can count cycles.",
            "perf stat -e cycles echo 1",
        ),
        ProfilerFailure::Unknown => {
            ("JMH can list the profilers that work on this machine, and why others do not.", list)
        }
    };
    let failure = if reason.is_empty() { ".".to_owned() } else { format!(": “{reason}”") };
    Message::new("profiler_failed", format!("JMH did not start, because its profiler failed{failure} {advice}"))
        .run(command)
}

pub fn too_large(limit: usize) -> Message {
    let size = if limit >= 1 << 30 { format!("{} GB", limit >> 30) } else { format!("{} MB", limit >> 20) };
    let text = format!(
        "It is too large: it holds more than the limit of {size}, after decompression. Split it, and open the parts."
    );
    Message::new("too_large", text).run("split -C 400m perfasm.log part-")
}

fn share(is_link: bool) -> &'static str {
    if is_link { "link" } else { "saved page" }
}

pub fn damaged_share(is_link: bool) -> Message {
    Message::new("damaged_share", format!("The {} is cut off or damaged. Ask for it again.", share(is_link)))
}

pub fn newer_format(is_link: bool, format: u32, known: u32) -> Message {
    let text = format!(
        "This {} has format {format}, and this hotloop reads up to format {known}. Update hotloop. A saved page also opens by \
         itself in a browser.",
        share(is_link)
    );
    Message::new("newer_format", text)
}
