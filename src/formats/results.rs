//! JMH's result files, `-rf json` and `-rf csv`. They are rewritten as the console output that has the same facts, so that
//! there is one kind of log.

use crate::model::Diagnostic;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

const NANOS: [(&str, f64); 5] = [("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9), ("min", 6e10)];
const MODES: [(&str, &str); 4] = [
    ("thrpt", "Throughput, ops/time"),
    ("avgt", "Average time, time/op"),
    ("sample", "Sampling time"),
    ("ss", "Single shot invocation time"),
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    benchmark: String,
    mode: String,
    threads: u32,
    jmh_version: Option<String>,
    jvm_args: Option<Vec<String>>,
    jdk_version: Option<String>,
    vm_name: String,
    vm_version: String,
    warmup_iterations: Option<u32>,
    warmup_time: String,
    measurement_iterations: u32,
    measurement_time: String,
    params: BTreeMap<String, String>,
    primary_metric: Metric,
    secondary_metrics: BTreeMap<String, Metric>,
}

/// A number can be the text `NaN`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metric {
    score: Value,
    score_error: Value,
    score_unit: String,
    /// Per fork and iteration.
    raw_data: Vec<Vec<Value>>,
    /// The same in sample mode: times, each with its count.
    raw_data_histogram: Vec<Vec<Vec<(f64, f64)>>>,
}

pub fn starts(head: &str) -> bool {
    let head = head.trim_start();
    (head.starts_with('[') && head.contains("\"benchmark\""))
        || head.trim_start_matches('"').starts_with("Benchmark\",")
        || head.starts_with("\"Benchmark\";")
        || head.starts_with("Benchmark,Mode")
}

pub fn as_console_output(text: &str) -> Result<String, Diagnostic> {
    let rows = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map_err(|error| error.to_string())
    } else {
        csv_rows(text.trim_start())
    };
    Ok(rows.map_err(Diagnostic::BadResults)?.iter().map(Row::console_output).collect())
}

/// Each other profiler's result is a row of its own, after its benchmark's.
fn csv_rows(text: &str) -> Result<Vec<Row>, String> {
    let delimiter = if text.starts_with("\"Benchmark\";") { b';' } else { b',' };
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
    let headings = reader.headers().map_err(|error| error.to_string())?.clone();
    let mut rows: Vec<Row> = Vec::new();
    for record in reader.records() {
        let record = record.map_err(|error| error.to_string())?;
        let cell = |column: usize| record.get(column).unwrap_or("");
        let number = |column: usize| cell(column).replace(',', ".").parse::<f64>().map_or(Value::Null, Value::from);
        let metric =
            Metric { score: number(4), score_error: number(5), score_unit: cell(6).to_owned(), ..Metric::default() };
        if let Some(((_, label), row)) = cell(0).split_once(':').zip(rows.last_mut()) {
            row.secondary_metrics.insert(label.to_owned(), metric);
            continue;
        }
        let params = headings.iter().zip(&record).filter(|(_, value)| !value.is_empty());
        let params =
            params.filter_map(|(heading, value)| Some((heading.strip_prefix("Param: ")?.to_owned(), value.to_owned())));
        rows.push(Row {
            benchmark: cell(0).to_owned(),
            mode: cell(1).to_owned(),
            threads: cell(2).parse().unwrap_or(1),
            measurement_iterations: cell(3).parse().unwrap_or(0),
            params: params.collect(),
            primary_metric: metric,
            ..Row::default()
        });
    }
    Ok(rows)
}

impl Row {
    fn console_output(&self) -> String {
        let mut lines = Vec::from_iter(self.jmh_version.iter().map(|version| format!("# JMH version: {version}")));
        lines.extend(
            self.jdk_version
                .iter()
                .map(|jdk| format!("# VM version: JDK {jdk}, {}, {}", self.vm_name, self.vm_version)),
        );
        lines.extend(
            self.jvm_args.iter().map(|own| {
                format!("# VM options: {}", if own.is_empty() { "<none>".to_owned() } else { own.join(" ") })
            }),
        );
        let each = |time: &str| if time.is_empty() { String::new() } else { format!(", {time} each") };
        lines.extend(
            self.warmup_iterations.map(|count| format!("# Warmup: {count} iterations{}", each(&self.warmup_time))),
        );
        lines.push(format!(
            "# Measurement: {} iterations{}",
            self.measurement_iterations,
            each(&self.measurement_time)
        ));
        let threads = if self.threads == 1 { "thread" } else { "threads" };
        lines.push(format!("# Threads: {} {threads}, will synchronize iterations", self.threads));
        lines.extend(
            MODES.iter().filter(|mode| mode.0 == self.mode).map(|mode| format!("# Benchmark mode: {}", mode.1)),
        );
        lines.push(format!("# Benchmark: {}", self.benchmark));
        let params: Vec<String> = self.params.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        lines.extend((!params.is_empty()).then(|| format!("# Parameters: ({})", params.join(", "))));

        let (factor, unit) = self.primary_metric.fine_unit();
        let forks = self.primary_metric.forks();
        for (number, fork) in forks.iter().enumerate() {
            lines.extend([String::new(), format!("# Fork: {} of {}", number + 1, forks.len())]);
            lines.extend(
                fork.iter()
                    .zip(1..)
                    .map(|(value, number)| format!("Iteration {number:3}: {:.3} {unit}", value * factor)),
            );
        }
        lines.extend([
            String::new(),
            format!("Result \"{}\":", self.benchmark),
            self.primary_metric.line(factor, &unit),
        ]);
        for (label, metric) in self.secondary_metrics.iter().filter(|(_, metric)| metric.score.is_number()) {
            lines.extend([
                String::new(),
                format!("Secondary result \"{}:{label}\":", self.benchmark),
                metric.line(1.0, &metric.score_unit),
            ]);
        }
        lines.iter().map(|line| line.replace(['\n', '\r'], " ") + "\n").collect::<String>() + "\n"
    }
}

impl Metric {
    fn forks(&self) -> Vec<Vec<f64>> {
        let mean = |times: &Vec<(f64, f64)>| {
            times.iter().map(|(time, count)| time * count).sum::<f64>() / times.iter().map(|own| own.1).sum::<f64>()
        };
        let plain = self.raw_data.iter().map(|fork| fork.iter().filter_map(Value::as_f64).collect());
        plain.chain(self.raw_data_histogram.iter().map(|fork| fork.iter().map(mean).collect())).collect()
    }

    /// The console has three decimals. A score that needs more gets a finer unit, and the factor that leads to it.
    fn fine_unit(&self) -> (f64, String) {
        let nanos = |time: &str| NANOS.iter().find(|own| own.0 == time).map(|own| own.1);
        let finer = match (
            self.score_unit.strip_suffix("/op").and_then(nanos),
            self.score_unit.strip_prefix("ops/").and_then(nanos),
        ) {
            (Some(nanos), _) => Some((nanos, "ns/op")),
            (_, nanos) => nanos.map(|nanos| (6e10 / nanos, "ops/min")),
        };
        let (factor, unit) = finer.filter(|_| self.score.as_f64() < Some(0.05)).unwrap_or((1.0, &self.score_unit));
        (factor, unit.to_owned())
    }

    fn line(&self, factor: f64, unit: &str) -> String {
        let error =
            self.score_error.as_f64().map(|error| format!(" ±(99.9%) {:.3}", error * factor)).unwrap_or_default();
        self.score.as_f64().map(|score| format!("  {:.3}{error} {unit}", score * factor)).unwrap_or_default()
    }
}
