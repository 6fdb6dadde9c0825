//! All that was read from a log, as JSON, so that tests can look into it and compare two readings.

use crate::link::{self, Profile};
use crate::model::{Benchmark, InstRef, Log, RegionId, Table};
use crate::words::reading::message;
use serde_json::{Map, Value, json};

pub fn benchmarks(log: &Log) -> Value {
    log.benchmarks.iter().map(|benchmark| self::benchmark(log, benchmark)).collect()
}

fn benchmark(log: &Log, benchmark: &Benchmark) -> Value {
    let secondary = benchmark.secondary.iter().map(|result| json!({"label": result.label, "score": result.score}));
    json!({
        "name": benchmark.name,
        "params": benchmark.params.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<Map<_, _>>(),
        "mode": benchmark.mode.map(|mode| mode.label()),
        "setup": *benchmark.setup,
        "score": benchmark.score,
        "forks": benchmark.forks,
        "secondary": secondary.collect::<Value>(),
        "failure": benchmark.failure,
        "profiles": benchmark.reports.iter().map(|report| profile(&link::join(log, report, &[]))).collect::<Value>(),
    })
}

pub fn profile(profile: &Profile) -> Value {
    json!({
        "origin": profile.origin,
        "arch": profile.arch,
        "count_mode": profile.scale.mode,
        "events": profile.scale.events,
        "regions": profile.regions.indices().map(|id| region(profile, id)).collect::<Value>(),
        "hottest_regions": table(&profile.hottest_regions),
        "hottest_methods": table(&profile.hottest_methods),
        "distribution": table(&profile.distribution),
        "diagnostics": profile.diagnostics.iter().map(|diagnostic| message(diagnostic).kind).collect::<Value>(),
    })
}

fn table(table: &Table) -> Value {
    let rows = table.rows.iter().chain(&table.rest).map(|row| {
        let owner = &row.owner;
        json!({"name": owner.name, "source": owner.source, "compile_id": owner.compile_id, "counts": row.counts[..]})
    });
    rows.collect()
}

fn region(profile: &Profile, id: RegionId) -> Value {
    let region = &profile.regions[id];
    json!({
        "rank": region.rank,
        "method": region.owner.name,
        "source": region.owner.source,
        "compile_id": region.owner.compile_id,
        "total": region.total.as_deref(),
        "instructions": profile.instructions_of(id).into_iter().map(|place| instruction(profile, place)).collect::<Value>(),
    })
}

fn instruction(profile: &Profile, InstRef { compilation, inst }: InstRef) -> Value {
    let listing = profile.listing(compilation);
    let code = &listing.code;
    let scope = code.instructions[inst].scope;
    let frames =
        code.frames(scope).map(|site| json!({"method": code.method(site), "bci": site.bci, "line": site.line}));
    json!({
        "address": format!("{:#x}", code.address(inst)),
        "mnemonic": code.mnemonic(inst),
        "operands": code.operands(inst),
        "counts": listing.heat.printed(inst),
        "uncertain": listing.heat.is_uncertain(inst),
        "target": code.instructions[inst].target().map(|target| format!("{target:#x}")),
        "comment": code.comment(inst),
        "bytecode": code.bytecode_text(scope),
        "frames": frames.collect::<Value>(),
    })
}

/// Panics at the first place where two values differ.
#[track_caller]
pub fn assert_same(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) if actual.keys().eq(expected.keys()) => {
            for (key, value) in expected {
                assert_same(&actual[key], value, &format!("{path}/{key}"));
            }
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                assert_same(actual, expected, &format!("{path}/{index}"));
            }
        }
        _ => {
            assert!(actual == expected, "{path}: {:.300} instead of {:.300}", actual.to_string(), expected.to_string())
        }
    }
}
