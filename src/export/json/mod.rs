//! The JSON model. docs/json.md describes it; keys are only ever added.

mod causes;
mod code;
mod comparison;
mod decisions;
mod facts;
mod profile;

pub use comparison::ComparisonJson;

use super::parallel;
use crate::model::{Benchmark, Fork, Score, Setup};
use crate::session::{Place, Workspace};
use crate::words::{self, reading::Message};
use facts::FindingJson;
use profile::ProfileJson;
use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};
use std::cell::RefCell;

const SCHEMA: u32 = 1;

/// So many benchmarks are analysed at once, and then written and freed.
const BATCH: usize = 16;

/// One log of a workspace. A saved log on its own is one benchmark without a name.
pub struct Json<'a> {
    pub workspace: &'a Workspace,
    pub log: usize,
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = &self.workspace.documents[self.log];
        let repairs: Vec<_> = document.text().repairs.iter().map(|&repair| words::reading::repair(repair)).collect();
        let of_log = document.log().into_iter().flat_map(|log| &log.diagnostics);
        let of_log =
            of_log.map(|diagnostic| DiagnosticJson { message: words::reading::message(diagnostic), benchmark: None });
        let benchmarks = Benchmarks { json: self, diagnostics: RefCell::new(of_log.collect()) };

        let mut object = serializer.serialize_struct("Log", 4)?;
        object.serialize_field("schema", &SCHEMA)?;
        object.serialize_field("repairs", &repairs)?;
        object.serialize_field("benchmarks", &benchmarks)?;
        object.serialize_field("diagnostics", &benchmarks.diagnostics)?;
        object.end()
    }
}

#[derive(Serialize)]
struct DiagnosticJson {
    #[serde(flatten)]
    message: Message,
    benchmark: Option<usize>,
}

/// They are analysed while they are written, which also turns up their diagnostics.
struct Benchmarks<'a> {
    json: &'a Json<'a>,
    diagnostics: RefCell<Vec<DiagnosticJson>>,
}

impl Serialize for Benchmarks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Json { workspace, log } = self.json;
        let nameless = Benchmark::default();
        let numbers: Vec<usize> = (0..workspace.benchmarks(log).len().max(1)).collect();
        let analysed = numbers
            .chunks(BATCH)
            .flat_map(|batch| parallel::map(batch, |&number| (number, analyse(workspace, log, number, &nameless))));
        serializer.collect_seq(analysed.map(|(number, (benchmark, messages))| {
            let diagnostics = messages.into_iter().map(|message| DiagnosticJson { message, benchmark: Some(number) });
            self.diagnostics.borrow_mut().extend(diagnostics);
            benchmark
        }))
    }
}

#[derive(Serialize)]
struct BenchmarkJson<'a> {
    name: Option<&'a str>,
    #[serde(serialize_with = "as_map")]
    params: &'a [(String, String)],
    mode: Option<&'static str>,
    score: Option<&'a Score>,
    setup: &'a Setup,
    forks: &'a [Fork],
    secondary: Vec<SecondaryJson<'a>>,
    failure: Option<&'a str>,
    /// Only for a run without a profile.
    findings: Vec<FindingJson>,
    profiles: Vec<ProfileJson>,
}

#[derive(Serialize)]
struct SecondaryJson<'a> {
    label: &'a str,
    score: Option<&'a Score>,
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// A benchmark, and its diagnostics.
fn analyse<'a>(
    workspace: &'a Workspace,
    log: usize,
    number: usize,
    nameless: &'a Benchmark,
) -> (BenchmarkJson<'a>, Vec<Message>) {
    let known = workspace.benchmark(Place::new(log, number));
    let mut messages: Vec<Message> = Vec::new();
    let mut profiles = Vec::new();
    for place in workspace.places(log, number) {
        let analysis = workspace.examine(place).analysis;
        let profile = analysis.as_ref().map(|analysis| &analysis.profile);
        match known {
            Some(benchmark) => messages.extend(words::advice::messages(benchmark, place.report, profile)),
            None => {
                messages.extend(profile.iter().flat_map(|profile| &profile.diagnostics).map(words::reading::message))
            }
        }
        profiles.extend(analysis.map(ProfileJson::new));
    }
    messages.dedup();

    let benchmark = known.unwrap_or(nameless);
    let warnings = if profiles.is_empty() { words::findings::of_run(benchmark) } else { Vec::new() };
    let json = BenchmarkJson {
        name: benchmark.name.as_deref(),
        params: &benchmark.params,
        mode: benchmark.mode.map(|mode| mode.label()),
        score: benchmark.score.as_ref(),
        setup: &benchmark.setup,
        forks: &benchmark.forks,
        secondary: benchmark
            .secondary
            .iter()
            .map(|result| SecondaryJson { label: &result.label, score: result.score.as_ref() })
            .collect(),
        failure: benchmark.failure.as_deref(),
        findings: warnings.into_iter().map(|remark| FindingJson::new(remark, Vec::new())).collect(),
        profiles,
    };
    (json, messages)
}

/// A hex string, because kernel addresses do not fit a JavaScript number.
struct Address(u64);

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:#x}", self.0))
    }
}

/// Text that the log lacks is `null`.
fn present(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

/// A derived number has the two decimals of a printed percentage.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
