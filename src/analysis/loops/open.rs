//! Loops whose top JMH did not print.
//!
//! A region starts ten lines above its first sample, so it can start inside a loop. The code then jumps back
//! to just above the first line. No cycle is listed, and these are kept apart from the loops that are.

use super::Loop;
use crate::analysis::code::Code;
use crate::model::Origin;
use std::ops::Range;

/// How far above the first listed line the jump may land, in bytes.
const REACH: u64 = 512;

pub fn find(code: Code, closed: &[Option<u32>]) -> Vec<Loop> {
    let profile = code.profile;
    if profile.filled_in || matches!(profile.origin, Origin::Listing | Origin::SavedLog) {
        return Vec::new();
    }
    let mut start = 0;
    let ends = (0..code.ops.len()).filter(|&row| !profile.code[row].adjoins_next);
    ends.filter_map(|last| in_run(code, std::mem::replace(&mut start, last + 1)..last + 1, closed)).collect()
}

fn in_run(code: Code, run: Range<usize>, closed: &[Option<u32>]) -> Option<Loop> {
    let profile = code.profile;
    let top = profile.code[run.start].address;
    let lands_above = |row: usize| {
        let target = profile.code[row].target().filter(|&target| target < top && top - target <= REACH);
        target
            .filter(|_| code.graph.target(row).is_none() && !code.says(row, "runtime_call"))
            .map(|target| (top - target, row))
    };
    let mut jumps: Vec<(u64, usize)> = run.clone().filter_map(lands_above).collect();
    jumps.first()?;
    jumps.sort();
    let mut reached = vec![false; run.len()];
    flood(run.start, &run, &mut reached, |row| code.graph.successors(row));

    // The nearest landing closes the innermost loop. Farther ones are added while they bring in real heat.
    let mut inside: Vec<bool> = reached.iter().map(|reached| !reached).collect();
    let heat = |rows: &[usize]| rows.iter().map(|&row| profile.count(row, 0)).sum::<f64>();
    let stages = jumps
        .iter()
        .map(|&(distance, jump)| (distance, flood(jump, &run, &mut inside, |row| code.graph.predecessors(row))));
    let stages: Vec<(u64, Vec<usize>)> = stages.filter(|(_, rows)| !rows.is_empty()).collect();
    let most: f64 = stages.iter().map(|(_, rows)| heat(rows)).sum();
    let (mut rows, mut distance, mut gathered) = (Vec::new(), 0, 0.0);
    for (next, more) in stages {
        if !rows.is_empty() && next > distance && gathered >= 0.9 * most {
            break;
        }
        (distance, gathered) = (next, gathered + heat(&more));
        rows.extend(more);
    }
    rows.sort();
    let own: Vec<usize> = rows.iter().copied().filter(|&row| closed[row].is_none()).collect();
    let is_hot =
        !rows.is_empty() && heat(&own) * 2.0 >= gathered && gathered * 2.0 >= heat(&run.clone().collect::<Vec<_>>());
    is_hot.then(|| Loop { header: run.start, rows, starts_at: Some(top - distance), ..Loop::default() })
}

/// Marks and returns the unmarked rows of the run that can be reached from `from`.
fn flood<I: Iterator<Item = usize>>(
    from: usize,
    run: &Range<usize>,
    marked: &mut [bool],
    neighbours: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut found = Vec::new();
    let mut pending = vec![from];
    while let Some(row) = pending.pop() {
        if run.contains(&row) && !std::mem::replace(&mut marked[row - run.start], true) {
            found.push(row);
            pending.extend(neighbours(row));
        }
    }
    found
}
