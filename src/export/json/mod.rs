//! The JSON model. docs/json.md describes it; keys are only ever added.

mod profile;

use crate::legacy::model::{Diagnostic, Fork, Score, Setup};
use crate::workspace::{Opened, Workspace};
use serde::ser::{Serialize, SerializeStruct, Serializer};
use std::cell::RefCell;

const SCHEMA: u32 = 1;

/// One log of a workspace. Its benchmarks are parsed a few at a time, as they are written.
pub struct Json<'a> {
    pub workspace: &'a Workspace,
    pub log: usize,
}

/// A sequence that is computed while it is written.
struct Each<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Each<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(serde::Serialize)]
struct Message {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    benchmark: Option<usize>,
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.workspace.open_all(self.log, usize::MAX, |_, opened| opened, |all| self.write(all, serializer))
    }
}

impl Json<'_> {
    fn write<S: Serializer>(&self, all: &mut dyn Iterator<Item = Opened>, serializer: S) -> Result<S::Ok, S::Error> {
        let log = &self.workspace.documents[self.log].log;
        let messages = RefCell::new(Vec::from_iter(
            log.diagnostics.iter().map(|found| Message { diagnostic: found.clone(), benchmark: None }),
        ));
        let all = RefCell::new(all);
        let benchmark = |at: usize| {
            let benchmark = &log.benchmarks[at];
            let opened: Vec<Opened> = (&mut *all.borrow_mut()).take(benchmark.reports.len().max(1)).collect();
            let mut advice: Vec<&Diagnostic> = opened.iter().flat_map(|opened| &opened.advice).collect();
            advice.dedup();
            messages
                .borrow_mut()
                .extend(advice.into_iter().map(|found| Message { diagnostic: found.clone(), benchmark: Some(at) }));
            BenchmarkJson {
                name: benchmark.name.as_deref(),
                params: Params(&benchmark.params),
                mode: benchmark.mode.map(|mode| mode.label()),
                score: benchmark.score.as_ref(),
                setup: &benchmark.setup,
                forks: &benchmark.forks,
                secondary: benchmark
                    .secondary
                    .iter()
                    .map(|found| SecondaryJson { label: &found.label, score: found.score.as_ref() })
                    .collect(),
                failure: benchmark.failure.as_deref(),
                profiles: opened.into_iter().filter(|opened| opened.study.is_some()).map(ProfileJson).collect(),
            }
        };
        let mut object = serializer.serialize_struct("Log", 4)?;
        object.serialize_field("schema", &SCHEMA)?;
        object.serialize_field("repairs", &log.text.repairs)?;
        object.serialize_field("benchmarks", &Each(|| (0..log.benchmarks.len()).map(benchmark)))?;
        object.serialize_field("diagnostics", &*messages.borrow())?;
        object.end()
    }
}

#[derive(serde::Serialize)]
struct BenchmarkJson<'a> {
    name: Option<&'a str>,
    params: Params<'a>,
    mode: Option<&'static str>,
    score: Option<&'a Score>,
    setup: &'a Setup,
    forks: &'a [Fork],
    secondary: Vec<SecondaryJson<'a>>,
    failure: Option<&'a str>,
    profiles: Vec<ProfileJson>,
}

struct Params<'a>(&'a [(String, String)]);

impl Serialize for Params<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(serde::Serialize)]
struct SecondaryJson<'a> {
    label: &'a str,
    score: Option<&'a Score>,
}

struct ProfileJson(Opened);

impl Serialize for ProfileJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.study.as_ref().map(profile::profile).serialize(serializer)
    }
}
