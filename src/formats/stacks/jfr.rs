//! Recordings of JDK Flight Recorder and of async-profiler. Only samples and waits are read, so the environment and the
//! system properties that the stock settings record go no further.

use super::java_method;
use crate::model::{Diagnostic, Frame, FrameKind, StackId, StackSource, Stacks, StacksBuilder, is_harness};
use jfrs::reader::JfrReader;
use jfrs::reader::event::Accessor;
use jfrs::reader::value_descriptor::ValueDescriptor;
use rustc_hash::{FxHashMap, FxHashSet};

pub const MAGIC: &[u8] = b"FLR\0";
const HEADER: usize = 68;
const SAMPLE: &str = "jdk.ExecutionSample";
const WAITS: [&str; 5] =
    ["jdk.ThreadSleep", "jdk.ThreadPark", "jdk.JavaMonitorWait", "jdk.JavaMonitorEnter", "jdk.SocketRead"];

/// One thread's events. Times are in seconds.
#[derive(Default)]
struct Thread {
    running: FxHashMap<StackId, u64>,
    /// In native methods, where a thread can also be idle.
    native: FxHashMap<StackId, u64>,
    waiting: FxHashMap<StackId, f64>,
    span: Option<(f64, f64)>,
}

#[derive(Default)]
struct Recording {
    builder: StacksBuilder,
    threads: FxHashMap<i64, Thread>,
    /// Between two samples of a thread that runs Java, and of one in a native method.
    periods: [Option<f64>; 2],
}

pub fn read(bytes: &[u8]) -> Result<Stacks, Diagnostic> {
    check_chunks(bytes)?;
    // jfrs trusts the lengths that it reads, and panics at a negative one.
    std::panic::catch_unwind(|| read_chunks(bytes)).unwrap_or_else(|_| Err(damaged()))
}

fn read_chunks(bytes: &[u8]) -> Result<Stacks, Diagnostic> {
    let refused = |error| Diagnostic::BadStacks(format!("the recording is damaged ({error})"));
    let mut recording = Recording { builder: StacksBuilder::new(StackSource::Jfr), ..Recording::default() };
    for chunk in JfrReader::new(std::io::Cursor::new(bytes)).chunks() {
        let (mut reader, chunk) = chunk.map_err(refused)?;
        let tick = 1.0 / chunk.header.ticks_per_second.max(1) as f64;
        let mut known = FxHashMap::default();
        for event in reader.events(&chunk) {
            let event = event.map_err(refused)?;
            if event.class.name() == "jdk.ActiveSetting" {
                let of = number(&event.value(), "id").and_then(|id| chunk.metadata.type_pool.get(id));
                recording.take_setting(of.map_or("", |class| class.name()), &event.value());
            } else {
                recording.take_event(event.class.name(), &event.value(), tick, &mut known);
            }
        }
    }
    Ok(recording.finish())
}

/// A file is a row of chunks, each of which begins with its size.
fn check_chunks(mut bytes: &[u8]) -> Result<(), Diagnostic> {
    while !bytes.is_empty() {
        let size =
            bytes.get(8..).and_then(<[u8]>::first_chunk).and_then(|size| u64::from_be_bytes(*size).try_into().ok());
        let parts = size
            .filter(|&size: &usize| size >= HEADER && bytes.starts_with(MAGIC))
            .and_then(|size| bytes.split_at_checked(size));
        let (chunk, rest) =
            parts.ok_or(Diagnostic::BadStacks("the recording is cut off, or was still being written".to_owned()))?;
        check_events(&chunk[HEADER..]).ok_or_else(damaged)?;
        bytes = rest;
    }
    Ok(())
}

/// Each event begins with its size too, in groups of seven bits. jfrs would read one of size 0 for ever.
fn check_events(mut events: &[u8]) -> Option<()> {
    // The JVM pads the size of a constant pool to eight bytes.
    const LONGEST_SIZE: usize = 9;
    while !events.is_empty() {
        let last = events.iter().take(LONGEST_SIZE).position(|&byte| byte < 0x80)?;
        let size = events[..=last].iter().rfold(0u64, |size, byte| size << 7 | u64::from(byte & 0x7f));
        events = events.get(usize::try_from(size).ok().filter(|&size| size > 0)?..)?;
    }
    Some(())
}

fn damaged() -> Diagnostic {
    Diagnostic::BadStacks("the recording is damaged".to_owned())
}

fn number(object: &Accessor, field: &str) -> Option<i64> {
    let value = object.get_field(field)?.value;
    i64::try_from(value).ok().or_else(|| i32::try_from(value).ok().map(i64::from))
}

fn text<'a>(object: &Accessor<'a>, path: &[&str]) -> Option<&'a str> {
    let first = object.get_field(path.first()?)?;
    let last = path[1..].iter().try_fold(first, |object, field| object.get_field(field))?;
    <&str>::try_from(last.value).ok()
}

fn pool_index(object: &Accessor, field: &str) -> Option<i64> {
    match object.get_field_raw(field)?.value {
        ValueDescriptor::ConstantPool { constant_index, .. } => Some(*constant_index),
        _ => None,
    }
}

fn frame(frame: &Accessor) -> Option<Frame> {
    let name = text(frame, &["method", "name", "string"])?;
    let class = text(frame, &["method", "type", "name", "string"]).unwrap_or("");
    // async-profiler gives a native function this descriptor, and its library in the place of a class.
    let is_function = class.is_empty() || text(frame, &["method", "descriptor", "string"]) == Some("()L;");
    let kind = match text(frame, &["type", "description"]) {
        Some("Inlined") => FrameKind::Inlined,
        Some("C++" | "Kernel") => return Some(Frame::native(name)),
        _ if is_function => return Some(Frame::native(name.rsplit('/').next()?)),
        _ => FrameKind::Real,
    };
    let line = number(frame, "lineNumber").and_then(|line| u32::try_from(line).ok()).filter(|&line| line > 0);
    Some(Frame { method: java_method(class, name), line, kind })
}

impl Recording {
    fn take_setting(&mut self, event: &str, setting: &Accessor) -> Option<()> {
        let which = [SAMPLE, "jdk.NativeMethodSample"].iter().position(|own| *own == event)?;
        let (amount, unit) = text(setting, &["value"])?.split_once(' ')?;
        let seconds = [("ms", 1e-3), ("s", 1.0), ("us", 1e-6), ("ns", 1e-9)].iter().find(|own| own.0 == unit)?.1;
        if text(setting, &["name"])? == "period" {
            self.periods[which] = Some(amount.parse::<f64>().ok().filter(|&amount| amount > 0.0)? * seconds);
        }
        Some(())
    }

    /// `known` has the chunk's stacks by their numbers.
    fn take_event(
        &mut self,
        name: &str,
        event: &Accessor,
        tick: f64,
        known: &mut FxHashMap<i64, Option<StackId>>,
    ) -> Option<()> {
        let is_wait = WAITS.contains(&name);
        if !is_wait && ![SAMPLE, "jdk.NativeMethodSample", "jdk.CPUTimeSample"].contains(&name) {
            return None;
        }
        let stack = (*known.entry(pool_index(event, "stackTrace")?).or_insert_with(|| self.stack(event)))?;
        let thread = pool_index(event, "sampledThread").or_else(|| pool_index(event, "eventThread"))?;
        let thread = self.threads.entry(thread).or_default();
        let start = number(event, "startTime")? as f64 * tick;
        let duration = if is_wait { number(event, "duration")?.max(0) as f64 * tick } else { 0.0 };
        let (first, last) = thread.span.unwrap_or((start, start));
        thread.span = Some((first.min(start), last.max(start + duration)));
        match name {
            _ if is_wait => *thread.waiting.entry(stack).or_default() += duration,
            "jdk.NativeMethodSample" => *thread.native.entry(stack).or_default() += 1,
            _ => *thread.running.entry(stack).or_default() += 1,
        }
        Some(())
    }

    fn stack(&mut self, event: &Accessor) -> Option<StackId> {
        let trace = event.get_field("stackTrace")?;
        let mut frames: Vec<Frame> = trace.get_field("frames")?.as_iter()?.filter_map(|own| frame(&own)).collect();
        match frames.iter().position(|frame| is_harness(&frame.method)) {
            Some(stub) => frames.truncate(stub + 1),
            None if bool::try_from(trace.get_field("truncated")?.value) == Ok(true) => {
                frames.push(Frame::native(Frame::INCOMPLETE));
            }
            None => {}
        }
        self.builder.extend(None, frames.into_iter().rev())
    }

    /// JFR drops many samples, and no wait. So a wait weighs as much as its time, and the samples share the rest.
    fn finish(mut self) -> Stacks {
        let stacks = &self.builder.stacks;
        let roots = stacks.scan(None, |root, stack| root.or(Some(stack)));
        let root = |stack: StackId| roots[stack].map_or("", |root| &stacks.top(root).method);
        let in_benchmark = |stack: &StackId| is_harness(root(*stack));
        let is_worker =
            |own: &Thread| own.running.keys().chain(own.native.keys()).chain(own.waiting.keys()).any(in_benchmark);
        let has_workers = self.threads.values().any(is_worker);
        let counted =
            roots.indices().filter(|stack| !has_workers || in_benchmark(stack) || root(*stack) == Frame::INCOMPLETE);
        let counted: FxHashSet<StackId> = counted.collect();
        let threads: Vec<&Thread> = self.threads.values().filter(|own| !has_workers || is_worker(own)).collect();

        let native_weight = self.periods[1].zip(self.periods[0]).map_or(1.0, |(native, java)| native / java);
        let (mut running, mut waiting, mut count) = (Vec::new(), Vec::new(), 0);
        for thread in &threads {
            // Outside a benchmark, most threads only wait for work.
            let native = thread.native.iter().filter(|_| has_workers).map(|own| (own, native_weight));
            for ((&stack, &samples), weight) in thread.running.iter().map(|own| (own, 1.0)).chain(native) {
                if counted.contains(&stack) {
                    running.push((stack, samples as f64 * weight));
                    count += samples;
                }
            }
            waiting.extend(thread.waiting.iter().filter(|(stack, _)| has_workers && counted.contains(stack)));
        }
        running.sort_by_cached_key(|&(stack, _)| stack);
        let time: f64 = threads.iter().filter_map(|thread| thread.span).map(|(first, last)| last - first).sum();
        let waited: f64 = waiting.iter().map(|&(_, seconds)| seconds).sum();
        let sampled: f64 = running.iter().map(|(_, weight)| weight).sum();
        let per_second = sampled.max(1.0) / (time - waited).max(time / 1000.0).max(f64::EPSILON);
        for (stack, weight) in running {
            self.builder.sample(stack, weight, None);
        }
        let blocked = self.builder.frame(Frame::native(Frame::WAITING));
        for (&stack, seconds) in waiting {
            let stack = self.builder.call(Some(stack), blocked);
            self.builder.sample(stack, (seconds * per_second * 100.0).round() / 100.0, None);
        }
        let covered =
            self.periods[0].filter(|_| has_workers && time > 0.0).map(|period| (sampled * period + waited) / time);
        let coverage = covered.map(|part| (1000.0 * part.min(1.0)).round() / 10.0);
        Stacks { coverage, count: Some(count), ..self.builder.stacks }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::Rng;
    use proptest::test_runner::{RngAlgorithm, TestRng};

    #[test]
    fn an_event_of_size_zero_is_refused() {
        let mut bytes = include_bytes!("../../../tests/logs/jfr/search.jfr").to_vec();
        bytes[super::HEADER..][..9].fill(0);
        assert_eq!(super::read(&bytes).err(), Some(super::damaged()));
    }

    /// The size stays, for a recording of another size is refused before it is read.
    #[test]
    fn a_damaged_recording_is_read_or_refused() {
        let recording = include_bytes!("../../../tests/logs/jfr/search.jfr");
        let rounds = std::env::var("HOTLOOP_FUZZ_SECONDS").map_or(40, |seconds| 20 * seconds.parse::<usize>().unwrap());
        let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
        let mut refused = 0;
        for _ in 0..rounds {
            let mut bytes = recording.to_vec();
            for _ in 0..=random.next_u32() % 4 {
                let (start, length) = (random.next_u32() as usize % bytes.len(), 1 + random.next_u32() as usize % 9);
                let value = [0, 0xff, random.next_u32() as u8][random.next_u32() as usize % 3];
                bytes.iter_mut().skip(start).take(length).for_each(|byte| *byte = value);
            }
            refused += usize::from(super::read(&bytes).and_then(super::super::StackFile::new).is_err());
        }
        assert!((1..rounds).contains(&refused), "{refused} of {rounds}");
    }
}
