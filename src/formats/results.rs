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
    let rows: Result<Vec<Row>, String> = if text.trim_start().starts_with('[') {
        serde_json::from_str(text).map_err(|error| error.to_string())
    } else {
        csv_rows(text.trim_start())
    };
    rows.and_then(|rows| rows.iter().map(|row| Ok(row.checked()?.console_output())).collect())
        .map_err(Diagnostic::BadResults)
}

/// Each other profiler's result is a row of its own, after its benchmark's.
fn csv_rows(text: &str) -> Result<Vec<Row>, String> {
    let delimiter = if text.starts_with("\"Benchmark\";") { b';' } else { b',' };
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    let headings = reader.headers().map_err(|error| error.to_string())?.clone();
    let mut rows: Vec<Row> = Vec::new();
    for (index, record) in reader.records().enumerate() {
        let record = record.map_err(|error| error.to_string())?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        if record.len() != headings.len() {
            return Err(format!("row {} has not one cell for each heading", index + 2));
        }
        // The error's heading ends in "(99.9%)", with the locale's decimal sign.
        let column = |heading: &str| headings.iter().position(|own| own.split(" (").next() == Some(heading));
        let cell = |heading: &str| column(heading).map_or("", |column| &record[column]);
        let number = |heading: &str| {
            let finite = cell(heading).replace(',', ".").parse::<f64>().ok().filter(|own| own.is_finite());
            finite.map_or(Value::from(cell(heading)), Value::from)
        };
        let metric = Metric {
            score: number("Score"),
            score_error: number("Score Error"),
            score_unit: cell("Unit").to_owned(),
            ..Metric::default()
        };
        if let Some(((_, label), row)) = cell("Benchmark").split_once(':').zip(rows.last_mut()) {
            row.secondary_metrics.insert(label.to_owned(), metric);
            continue;
        }
        let params = headings.iter().zip(&record).filter(|(_, value)| !value.is_empty());
        let params =
            params.filter_map(|(heading, value)| Some((heading.strip_prefix("Param: ")?.to_owned(), value.to_owned())));
        rows.push(Row {
            benchmark: cell("Benchmark").to_owned(),
            mode: cell("Mode").to_owned(),
            threads: cell("Threads").parse().unwrap_or(1),
            measurement_iterations: cell("Samples").parse().unwrap_or(0),
            params: params.collect(),
            primary_metric: metric,
            ..Row::default()
        });
    }
    Ok(rows)
}

impl Row {
    /// A row that is passed over would pass a gate.
    fn checked(&self) -> Result<&Self, String> {
        let score = &self.primary_metric.score;
        if !MODES.iter().any(|mode| mode.0 == self.mode) {
            Err(format!("the mode of {:?} is {:?}, which JMH does not have", self.benchmark, self.mode))
        } else if !score.is_number() && score != "NaN" {
            Err(format!("the score of {:?} is {score}, which is no number", self.benchmark))
        } else {
            Ok(self)
        }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    const CSV: &str = "\"Benchmark\",\"Mode\",\"Threads\",\"Samples\",\"Score\",\"Score Error (99.9%)\",\"Unit\",\"Param: size\"\r\n\
                       \"a.B.c\",\"avgt\",1,5,1234.567000,12.500000,\"ns/op\",10\r\n\
                       \"a.B.c:gc.count\",\"avgt\",1,5,7.000000,NaN,\"counts\",10\r\n";

    #[test]
    fn a_table_reads_the_same_in_any_locale_and_with_empty_rows() {
        let clean = as_console_output(CSV).unwrap();
        for fact in
            ["# Parameters: (size = 10)", "  1234.567 ±(99.9%) 12.500 ns/op", "a.B.c:gc.count\":\n  7.000 counts"]
        {
            assert!(clean.contains(fact), "{clean}");
        }
        let german = CSV.replace(',', ";").replace("4.5", "4,5").replace("2.5", "2,5").replace("9.9", "9,9");
        for text in [german, CSV.replace("\r\n", "\n  \n,,,,,,,\n")] {
            assert!(starts(&text));
            assert_eq!(as_console_output(&text).unwrap(), clean);
        }
    }

    #[test]
    fn a_row_that_cannot_be_read_is_refused() {
        let json = r#"[{"benchmark": "a.B.c", "mode": "avgt", "primaryMetric": {"score": null}}]"#;
        for (text, cause) in [
            (CSV.replace("1234.567000", "\"1,234.567\""), "the score of \"a.B.c\" is \"1,234.567\""),
            (CSV.replace("avgt", "Total"), "the mode of \"a.B.c\""),
            (CSV.replace(",12.500000", ""), "row 2"),
            (json.to_owned(), "is null"),
        ] {
            let refusal = as_console_output(&text);
            assert!(matches!(&refusal, Err(Diagnostic::BadResults(why)) if why.contains(cause)), "{refusal:?}");
        }
    }
}
