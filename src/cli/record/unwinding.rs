//! Gets a copy of the stack with each of perf's samples, without a change to JMH or to the JIT's code.
//!
//! JMH runs the program that `JMH_PERF` names, and before 1.37 the `perf` on `PATH`. That is a link to this program, which
//! adds the options to the real one's, and keeps the data that JMH would delete.

use crate::link::{Profile, Snapshot, Unwinder};
use crate::model::{Arch, Benchmark, Stacks};
use linux_perf_data::linux_perf_event_reader::EventRecord;
use linux_perf_data::{PerfFileReader, PerfFileRecord};
use rustc_hash::FxHashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

/// About a hundred compiled frames. Compressed, a second of samples takes under 1 MB.
/// An ordinary user is refused if the kernel's callers are asked for too.
pub const RECORD_OPTIONS: [&str; 4] = ["-z", "--call-graph", "dwarf,12288", "--user-callchains"];
const REAL_PERF: &str = "HOTLOOP_PERF";
const REAL_PATH: &str = "HOTLOOP_PATH";
const DATA: &str = "HOTLOOP_PERF_DATA";

pub fn data_in(scratch: &Path) -> PathBuf {
    scratch.join("fork.data")
}

/// The variables that make JMH run this program as its perf.
pub fn environment(scratch: &Path) -> io::Result<Vec<(&'static str, OsString)>> {
    let link = scratch.join("perf");
    #[cfg(unix)]
    std::os::unix::fs::symlink(env::current_exe()?, &link)?;
    let path = env::var_os("PATH").unwrap_or_default();
    let with_link =
        env::join_paths([scratch.to_owned()].into_iter().chain(env::split_paths(&path))).map_err(io::Error::other)?;
    Ok(vec![
        ("JMH_PERF", link.into()),
        ("PATH", with_link),
        (REAL_PERF, super::sampler::perf()),
        (REAL_PATH, path),
        (DATA, data_in(scratch).into()),
    ])
}

/// `None` unless this process was started as JMH's perf.
pub fn stand_in_for_perf() -> Option<ExitCode> {
    let mut arguments = env::args_os();
    if Path::new(&arguments.next()?).file_name()? != "perf" {
        return None;
    }
    let mut perf = Command::new(env::var_os(REAL_PERF)?);
    let (action, rest): (_, Vec<OsString>) = (arguments.next().unwrap_or_default(), arguments.collect());
    perf.env("PATH", env::var_os(REAL_PATH)?).arg(&action);
    if action == "record" {
        perf.args(RECORD_OPTIONS);
    } else if action == "script" {
        perf.arg("--hide-call-graph");
        if let Some((input, kept)) = rest.iter().skip_while(|word| *word != "--input").nth(1).zip(env::var_os(DATA)) {
            // Without the data the fork has no stacks, and `record` says so.
            let _ = fs::copy(input, kept);
        }
    }
    let status = perf.args(rest).status();
    Some(status.ok().and_then(|status| status.code()).map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}

/// The stacks of the samples that a profile has. `None` when the data is another fork's.
pub fn stacks(data: &Path, profile: &Profile, benchmark: &Benchmark) -> Option<Stacks> {
    // perf's numbers of the frame pointer, the stack pointer, the program counter and the link register.
    let (fp, sp, pc, link) = match profile.arch {
        Arch::Aarch64 => (29, 31, 32, Some(30)),
        arch if arch.is_x86() => (6, 7, 8, None),
        _ => return None,
    };
    let mut unwinder = Unwinder::new(profile);
    let (start, end) = unwinder.window()?;
    let file = io::BufReader::new(fs::File::open(data).ok()?);
    let PerfFileReader { mut perf_file, mut record_iter } = PerfFileReader::parse_file(file).ok()?;
    let mut workers = FxHashSet::default();
    while let Some(record) = record_iter.next_record(&mut perf_file).ok()? {
        let PerfFileRecord::EventRecord { attr_index, record } = record else { continue };
        match record.parse().ok()? {
            EventRecord::Comm(named) if is_worker(&String::from_utf8_lossy(&named.name.as_slice()), benchmark) => {
                workers.insert(named.tid);
            }
            EventRecord::Sample(sample) if attr_index == 0 => {
                let seconds = sample.timestamp? as f64 / 1e9;
                // `perf script` cuts times to microseconds.
                if !(start..end + 1e-6).contains(&seconds) {
                    continue;
                }
                let Some((registers, (stack, size))) = sample.user_regs.zip(sample.user_stack) else { continue };
                let stack = stack.as_slice();
                unwinder.add(&Snapshot {
                    thread: sample.tid?,
                    seconds,
                    address: sample.ip?,
                    pc: registers.get(pc)?,
                    sp: registers.get(sp)?,
                    fp: registers.get(fp)?,
                    link: link.and_then(|link| registers.get(link)),
                    stack: &stack[..stack.len().min(size as usize)],
                });
            }
            _ => {}
        }
    }
    let stacks = unwinder.finish(|thread| workers.contains(&thread));
    (!stacks.samples.is_empty()).then_some(stacks)
}

/// Linux keeps 15 bytes of `demo.Sum.ints-jmh-worker-1`: the first, or from JDK 25 on the first and the last.
fn is_worker(thread: &str, benchmark: &Benchmark) -> bool {
    let name = format!("{}-jmh-worker-", benchmark.name.as_deref().unwrap_or_default());
    match thread.split_once("..") {
        Some((start, end)) => name.starts_with(start) && end.contains("er-"),
        None => thread.len() == 15 && name.starts_with(thread),
    }
}
