//! A short, ranked list of what an expert would point at.

mod hot_code;
mod hot_loop;
mod hot_method;
mod run;
mod shares;

pub use run::run_findings;

use super::Study;
use crate::legacy::model::Benchmark;

const MOST_INSIGHTS: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: &'static str,
    /// A short sentence, without its full stop.
    pub title: String,
    pub detail: String,
    /// The rows that show it.
    pub rows: Vec<usize>,
    /// A better way to record the run.
    pub command: Option<String>,
    /// A reason to distrust the run, as opposed to a fact about the code.
    pub is_warning: bool,
    /// About how many percent of the samples it concerns.
    weight: f64,
}

impl Finding {
    fn new(kind: &'static str, weight: f64, title: String, detail: impl Into<String>) -> Self {
        Self { kind, title, detail: detail.into(), rows: Vec::new(), command: None, is_warning: false, weight }
    }

    fn warning(kind: &'static str, weight: f64, title: String, detail: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::new(kind, weight, title, detail) }
    }

    fn at(mut self, rows: impl IntoIterator<Item = usize>) -> Self {
        self.rows.extend(rows);
        self.rows.sort();
        self.rows.dedup();
        self
    }

    fn run(self, command: String) -> Self {
        Self { command: Some(command), ..self }
    }

    pub fn message(&self) -> String {
        format!("{}. {}", self.title, self.detail).trim_end().to_owned()
    }
}

pub(super) fn find(study: &Study, benchmark: &Benchmark, report: usize) -> Vec<Finding> {
    let mut findings = hot_loop::find(study, benchmark);
    findings.extend(hot_method::find(study));
    findings.extend(hot_code::find(study));
    findings.extend(shares::find(study, benchmark));
    findings.extend(run_findings(benchmark, Some(report)));
    findings.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut insights = 0;
    findings.retain(|finding| {
        insights += usize::from(!finding.is_warning);
        finding.is_warning || insights <= MOST_INSIGHTS
    });
    findings
}
