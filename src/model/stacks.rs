//! Call stacks, as two tables. A *frame* is a line of a method. A *stack* is a frame on top of another stack, so stacks
//! that begin alike share their beginning. Every view of them is a query on these tables.

use super::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use serde::Serialize;

index_vec::define_index_type! {
    pub struct FrameId = u32;
}

index_vec::define_index_type! {
    /// A caller's stack has a lower id than its callee's.
    pub struct StackId = u32;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StackSource {
    /// From the copies of the stack that perf took with the profile's own samples.
    Unwound,
    Jfr,
    #[default]
    Collapsed,
    /// From the scopes of the listing. Each stack starts at its compiled method.
    Inlined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameKind {
    Real,
    Inlined,
    /// A stub, the JVM, a library or the kernel.
    Native,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// `java.util.ArrayList::contains`
    pub method: String,
    pub line: Option<u32>,
    pub kind: FrameKind,
}

impl Frame {
    /// The root of a stack whose outer frames are not known.
    pub const INCOMPLETE: &str = "[incomplete]";
    /// The root of what JMH's tables name, and its listing lacks.
    pub const UNLISTED: &str = "[no listing]";
    /// A copy of the stack does not tell which method the interpreter runs.
    pub const INTERPRETED: &str = "[interpreted]";
    /// The top of a stack whose thread was blocked.
    pub const WAITING: &str = "[waiting]";

    pub fn native(name: &str) -> Self {
        Self { method: name.to_owned(), line: None, kind: FrameKind::Native }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StackSample {
    pub stack: StackId,
    pub weight: f64,
    /// Of the instruction that it waited for, in generated code.
    pub address: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub struct Stacks {
    pub source: StackSource,
    /// The percentage of the benchmark's time that whole stacks account for, if it is known.
    pub coverage: Option<f64>,
    /// How many samples of running code there were.
    pub count: Option<u64>,
    /// The [signature](super::Benchmark::signature) of the fork that they were recorded in.
    pub fork: Option<String>,
    pub frames: IndexVec<FrameId, Frame>,
    pub nodes: IndexVec<StackId, (Option<StackId>, FrameId)>,
    pub samples: Vec<StackSample>,
}

impl Stacks {
    /// Innermost first.
    pub fn callers(&self, stack: StackId) -> impl Iterator<Item = StackId> {
        std::iter::successors(Some(stack), |&stack| self.nodes[stack].0)
    }

    pub fn top(&self, stack: StackId) -> &Frame {
        &self.frames[self.nodes[stack].1]
    }

    /// For each stack, whether it goes through such a frame.
    pub fn through(&self, is_wanted: impl Fn(&Frame) -> bool) -> IndexVec<StackId, bool> {
        let wanted: IndexVec<FrameId, bool> = self.frames.iter().map(is_wanted).collect();
        self.scan(false, |&above, stack| above || wanted[self.nodes[stack].1])
    }

    pub fn total(&self) -> f64 {
        self.samples.iter().map(|sample| sample.weight).sum()
    }

    /// The weight of each stack, with all that it calls.
    pub fn totals(&self) -> IndexVec<StackId, f64> {
        let mut totals = index_vec![0.0; self.nodes.len()];
        for sample in &self.samples {
            totals[sample.stack] += sample.weight;
        }
        for (stack, &(caller, _)) in self.nodes.iter_enumerated().rev() {
            if let Some(caller) = caller {
                totals[caller] += totals[stack];
            }
        }
        totals
    }

    /// Computes a value for each stack from its caller's, in one pass.
    pub fn scan<T: Clone>(&self, root: T, mut step: impl FnMut(&T, StackId) -> T) -> IndexVec<StackId, T> {
        let mut values: IndexVec<StackId, T> = IndexVec::with_capacity(self.nodes.len());
        for (stack, &(caller, _)) in self.nodes.iter_enumerated() {
            let value = step(caller.map_or(&root, |caller| &values[caller]), stack);
            values.push(value);
        }
        values
    }

    /// `demo.Sum.ints`, from the name of JMH's loop: `demo.jmh_generated.Sum_ints_jmhTest::ints_avgt_jmhStub`.
    pub fn benchmark(&self) -> Option<String> {
        let stub = self.frames.iter().find(|frame| super::is_harness(&frame.method))?;
        let (class, method) = (super::class_of(&stub.method), super::benchmark_of_stub(&stub.method)?);
        let class = class.strip_suffix("_jmhTest")?.strip_suffix(method)?.strip_suffix('_')?;
        Some(format!("{}.{method}", class.replace("jmh_generated.", "").replace("generated.", "")))
    }
}

/// Stores each frame, stack and sample once.
#[derive(Default)]
pub struct StacksBuilder {
    pub stacks: Stacks,
    frames: FxHashMap<Frame, FrameId>,
    nodes: FxHashMap<(Option<StackId>, FrameId), StackId>,
    samples: FxHashMap<(StackId, Option<u64>), usize>,
}

impl StacksBuilder {
    pub fn new(source: StackSource) -> Self {
        Self { stacks: Stacks { source, ..Stacks::default() }, ..Self::default() }
    }

    pub fn frame(&mut self, frame: Frame) -> FrameId {
        *self.frames.entry(frame).or_insert_with_key(|frame| self.stacks.frames.push(frame.clone()))
    }

    pub fn call(&mut self, caller: Option<StackId>, frame: FrameId) -> StackId {
        *self.nodes.entry((caller, frame)).or_insert_with(|| self.stacks.nodes.push((caller, frame)))
    }

    /// `frames` are outermost first.
    pub fn extend(&mut self, caller: Option<StackId>, frames: impl IntoIterator<Item = Frame>) -> Option<StackId> {
        frames.into_iter().fold(caller, |caller, frame| {
            let frame = self.frame(frame);
            Some(self.call(caller, frame))
        })
    }

    pub fn sample(&mut self, stack: StackId, weight: f64, address: Option<u64>) {
        let samples = &mut self.stacks.samples;
        let index = *self.samples.entry((stack, address)).or_insert_with(|| {
            samples.push(StackSample { stack, weight: 0.0, address });
            samples.len() - 1
        });
        samples[index].weight += weight;
    }

    pub fn add_all(&mut self, other: &Stacks) {
        let copies = other.scan(None, |&caller, stack| self.extend(caller, [other.top(stack).clone()]));
        for sample in &other.samples {
            if let Some(stack) = copies[sample.stack] {
                self.sample(stack, sample.weight, sample.address);
            }
        }
    }
}
