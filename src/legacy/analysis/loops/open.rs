//! Loops whose top JMH did not print.
//!
//! A region starts ten lines above its first sample, so it can start inside a loop. The code then jumps back
//! to just above the first line. No cycle is listed, and these are kept apart from the loops that are.

use super::Loop;
use crate::legacy::analysis::code::Code;
use crate::legacy::model::Origin;
use std::ops::Range;

/// How far above the first listed line the jump may land, in bytes.
const REACH: u64 = 512;

pub fn find(code: Code, closed: &[Option<u32>]) -> Vec<Loop> {
    let profile = code.profile;
    if profile.filled_in || matches!(profile.origin, Origin::Listing | Origin::SavedLog) {
        return Vec::new();
    }
    let unlisted = code.rows_where(|it| it.flow.jumps()).filter(|&row| code.graph.target(row).is_none());
    let unlisted: Vec<usize> = unlisted.collect();
    let mut start = 0;
    let ends = (0..code.ops.len()).filter(|&row| !profile.code[row].adjoins_next);
    let runs = ends.map(|last| std::mem::replace(&mut start, last + 1)..last + 1);
    let among = |run: &Range<usize>| [run.start, run.end].map(|bound| unlisted.partition_point(|&row| row < bound));
    runs.filter_map(|run| {
        let [from, to] = among(&run);
        in_run(code, run, &unlisted[from..to], closed)
    })
    .collect()
}

/// `unlisted` holds the jumps of the run whose targets are not listed.
fn in_run(code: Code, run: Range<usize>, unlisted: &[usize], closed: &[Option<u32>]) -> Option<Loop> {
    let profile = code.profile;
    let (header, top) = (run.start, profile.code[run.start].address);
    let lands_above = |row: usize| {
        let target = profile.code[row].target().filter(|&target| target < top && top - target <= REACH);
        target.filter(|_| !code.says(row, "runtime_call")).map(|target| (top - target, row))
    };
    let mut jumps: Vec<(u64, usize)> = unlisted.iter().copied().filter_map(lands_above).collect();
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
    let is_hot = !rows.is_empty()
        && heat(&own) * 2.0 >= gathered
        && gathered * 2.0 >= run.map(|row| profile.count(row, 0)).sum();
    is_hot.then(|| Loop { header, rows, starts_at: Some(top - distance), ..Loop::default() })
}

/// Marks and returns the unmarked rows of the run that can be reached from `from`.
fn flood<I: Iterator<Item = usize>>(
    from: usize,
    run: &Range<usize>,
    marked: &mut [bool],
    neighbours: impl Fn(usize) -> I,
) -> Vec<usize> {
    let mut found = Vec::new();
    let mut visit = |row: usize, found: &mut Vec<usize>| {
        if run.contains(&row) && !std::mem::replace(&mut marked[row - run.start], true) {
            found.push(row);
        }
    };
    visit(from, &mut found);
    let mut followed = 0;
    while let Some(&row) = found.get(followed) {
        neighbours(row).for_each(|next| visit(next, &mut found));
        followed += 1;
    }
    found
}
