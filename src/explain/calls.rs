//! Where the time leaves the user's code: the innermost line of theirs in each stack, and the method that it calls there.

use super::Analysis;
use super::causes::SourceLine;
use super::ledger::{CauseKind, Holder};
use crate::model::{Frame, FrameKind, IndexVec, InstRef, Share, StackId, StackSample, StackSource, lambda_class};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub source: SourceLine,
    /// `None` for the line's own work.
    pub callee: Option<String>,
    /// Of the benchmark's samples.
    pub share: Share,
}

/// Where one stack leaves the user's code. Both are stacks that it goes through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub line: StackId,
    /// The next frame, past the class of a lambda.
    pub next: Option<StackId>,
}

pub struct Calls {
    pub exits: IndexVec<StackId, Option<Exit>>,
    /// Largest first.
    pub all: Vec<Call>,
    /// The weight of all of the benchmark's samples.
    whole: f64,
}

impl Calls {
    pub(super) fn new(analysis: &Analysis) -> Self {
        let stacks = analysis.stacks();
        let is_own = |frame: &Frame| frame.kind != FrameKind::Native && analysis.own.holds(&frame.method);
        let own_frames: IndexVec<_, bool> = stacks.frames.iter().map(is_own).collect();
        let exits = stacks.scan(None, |exit: &Option<Exit>, stack| match *exit {
            _ if own_frames[stacks.nodes[stack].1] => Some(Exit { line: stack, next: None }),
            // The method may be the user's, and no line above it is then the innermost.
            _ if stacks.top(stack).method == Frame::INTERPRETED && exit.is_some_and(|exit| exit.next.is_none()) => None,
            Some(Exit { line, next: None }) if lambda_class(&stacks.top(stack).method).is_none() => {
                Some(Exit { line, next: Some(stack) })
            }
            exit => exit,
        });
        let is_inlined = stacks.source == StackSource::Inlined;
        let whole = if is_inlined { analysis.ledger().benchmark_share().0 } else { stacks.total() };
        let mut calls = Self { exits, all: Vec::new(), whole };
        if !is_inlined || stacks.coverage.is_some() {
            calls.all = calls.among(analysis, stacks.samples.iter().map(|sample| (sample.stack, sample.weight)));
        }
        calls
    }

    pub fn share(&self, weight: f64) -> Share {
        Share((Share::ALL.0 * weight / self.whole.max(f64::EPSILON)).min(Share::ALL.0))
    }

    /// The share of the samples that have no line of the user's.
    pub fn without_line(&self) -> Share {
        Share(Share::ALL.0 - self.all.iter().map(|call| call.share.0).sum::<f64>())
    }

    /// The calls of some stacks with their weights, largest first.
    pub fn among(&self, analysis: &Analysis, weighed: impl Iterator<Item = (StackId, f64)>) -> Vec<Call> {
        let stacks = analysis.stacks();
        let mut weights: FxHashMap<(&str, Option<u32>, Option<&str>), f64> = FxHashMap::default();
        for (exit, weight) in weighed.filter_map(|(stack, weight)| Some((self.exits[stack]?, weight))) {
            let line = stacks.top(exit.line);
            let callee = exit.next.map(|next| stacks.top(next)).filter(|frame| is_callee(frame));
            *weights.entry((&line.method, line.line, callee.map(|frame| &*frame.method))).or_default() += weight;
        }
        let mut weights = Vec::from_iter(weights);
        weights.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        let call = |((method, line, callee), weight): ((&str, _, Option<&str>), _)| Call {
            source: SourceLine { method: method.to_owned(), line },
            callee: callee.map(str::to_owned),
            share: self.share(weight),
        };
        weights.into_iter().map(call).collect()
    }
}

/// The JVM's stubs, and the handles behind a `+` of strings, are the line's own work.
pub(super) fn is_callee(frame: &Frame) -> bool {
    let is_adapter = ["$Holder::", "LambdaForm$", "VarHandleGuards"].iter().any(|part| frame.method.contains(part));
    // The compiler's blackhole has no code. What carries its scope computes the value.
    let is_blackhole = frame.kind == FrameKind::Inlined && frame.method.ends_with("Blackhole::consume");
    frame.kind != FrameKind::Native && !is_adapter && !is_blackhole
}

impl Analysis {
    /// Whether sampled code comes from a class or a package.
    pub fn runs_through(&self, prefix: &str) -> bool {
        self.stacks().frames.iter().any(|frame| frame.method.starts_with(prefix))
    }

    /// The share of the benchmark's samples under each method. One that calls itself counts once.
    pub fn method_totals(&self) -> FxHashMap<String, f64> {
        let (stacks, mut shares) = (self.stacks(), FxHashMap::default());
        for (stack, &total) in stacks.totals().iter_enumerated() {
            let method = &stacks.top(stack).method;
            if stacks.callers(stack).skip(1).all(|caller| stacks.top(caller).method != *method) {
                *shares.entry(method.clone()).or_default() += self.calls().share(total).0;
            }
        }
        shares
    }

    /// The share of all samples in what a call instruction calls, where the stacks are of the listing's own samples.
    pub fn callee_total(&self, call: InstRef) -> Option<Share> {
        let stacks = self.profile.unwound_stacks()?;
        let (code, scale) = (&self.profile.listing(call.compilation).code, &self.profile.scale);
        let site = code.frames(code.instructions[call.inst].scope).next()?;
        let is_call = |&(_, &(caller, callee)): &(StackId, &(Option<StackId>, crate::model::FrameId))| {
            let caller = caller.map(|caller| stacks.top(caller));
            stacks.frames[callee].kind == FrameKind::Real
                && caller.is_some_and(|own| own.line == site.line && own.method == code.method(site))
        };
        let totals = stacks.totals();
        // In a recursion, the outermost holds the others.
        let below = stacks.nodes.iter_enumerated().filter(is_call).map(|(stack, _)| stack);
        let outermost =
            below.filter(|&stack| !stacks.callers(stack).skip(1).any(|above| is_call(&(above, &stacks.nodes[above]))));
        let samples: f64 = outermost.map(|stack| totals[stack]).sum();
        Some(Share::ALL.times(samples / scale.main_event()?.samples? as f64)).filter(|&share| share > Share::NONE)
    }

    /// Whether much of the time has no line of the user's, because perf's stacks cannot name interpreted methods.
    pub fn lacks_interpreted_lines(&self) -> bool {
        // Other frames then lack their names too, and no mistake can be told.
        const MUCH: f64 = 0.25;
        let stacks = self.stacks();
        let is_interpreted = stacks.through(|frame| frame.method == Frame::INTERPRETED);
        let nameless =
            stacks.samples.iter().filter(|own| is_interpreted[own.stack] && self.calls().exits[own.stack].is_none());
        stacks.source == StackSource::Unwound
            && nameless.map(|sample| sample.weight).sum::<f64>() > MUCH * stacks.total()
    }

    /// The line of the ledger that each sample of the stacks is in, where that is known.
    pub fn sample_kinds(&self) -> impl Iterator<Item = (&StackSample, Option<CauseKind>)> {
        let mut listed: FxHashMap<InstRef, CauseKind> = FxHashMap::default();
        let mut named: FxHashMap<&str, CauseKind> = FxHashMap::default();
        for entry in &self.ledger().entries {
            listed.extend(entry.insts().into_iter().map(|inst| (inst, entry.kind)));
            if let Holder::Row(owner) = &entry.holder {
                named.entry(&owner.name).or_insert(entry.kind);
            }
        }
        let stacks = self.stacks();
        stacks.samples.iter().map(move |sample| {
            let kind = match sample.address {
                Some(address) => self.profile.find(address).and_then(|inst| listed.get(&inst)),
                None => named.get(&*stacks.top(sample.stack).method),
            };
            (sample, kind.copied())
        })
    }

    /// The calls under which one line of the ledger lies, largest first.
    pub fn calls_of(&self, kind: CauseKind) -> Vec<Call> {
        let samples = self.sample_kinds().filter(|(_, own)| *own == Some(kind));
        self.calls().among(self, samples.map(|(sample, _)| (sample.stack, sample.weight)))
    }

    /// The methods inside a call, outermost first, for as long as one holds half of its time. Each has its share.
    pub fn hottest_path(&self, source: &SourceLine, callee: &str) -> Vec<(&str, Share)> {
        let (stacks, calls) = (self.stacks(), self.calls());
        let is_inside = |sample: &&StackSample| {
            calls.exits[sample.stack].is_some_and(|Exit { line, next }| {
                let line = stacks.top(line);
                (&line.method, line.line) == (&source.method, source.line)
                    && next.is_some_and(|next| stacks.top(next).method == callee)
            })
        };
        let below_callee = |sample: &StackSample| {
            let next = calls.exits[sample.stack].and_then(|exit| exit.next);
            let inner = stacks.callers(sample.stack).take_while(|&stack| Some(stack) != next);
            (inner.map(|stack| &*stacks.top(stack).method).collect::<Vec<_>>(), sample.weight)
        };
        let mut inside: Vec<(Vec<&str>, f64)> = stacks.samples.iter().filter(is_inside).map(below_callee).collect();
        let whole: f64 = inside.iter().map(|(_, weight)| weight).sum();
        let mut path = Vec::new();
        loop {
            let mut weights: FxHashMap<&str, f64> = FxHashMap::default();
            for (methods, weight) in &inside {
                methods.last().into_iter().for_each(|method| *weights.entry(method).or_default() += weight);
            }
            let Some((method, weight)) = weights.into_iter().find(|&(_, weight)| 2.0 * weight > whole) else {
                return path;
            };
            inside.retain_mut(|(methods, _)| methods.pop() == Some(method));
            path.push((method, calls.share(weight)));
        }
    }
}
