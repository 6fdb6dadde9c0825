//! The rows of a listing: instructions, loop headers, labels, and folds over cold code.

use crate::legacy::analysis::Study;
use crate::legacy::analysis::compare::Pair;
use crate::legacy::isa::Kind;
use std::collections::BTreeSet;

/// A row is warm from this fraction of its listing's heat.
const WARM: f64 = 0.004;
/// A hot inner loop of up to this many instructions is never folded.
const WHOLE_LOOP: usize = 120;
/// Samples land late, so the instructions before a warm one matter too.
const CONTEXT_BEFORE: usize = 3;
const SHORTEST_FOLD: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Instruction(usize),
    /// The heading above a loop's first instruction.
    Loop(usize),
    /// An instruction's label.
    Label(usize),
    /// A frame of an instruction's printed scope, innermost first.
    Frame(usize, usize),
    Fold(Vec<usize>),
    /// Code between two regions that JMH did not print, up to this instruction.
    Gap(usize),
    /// Indexes the notes.
    Note(usize),
    /// Beside a row that only the other side of a comparison has.
    Blank,
}

pub struct Folding<'a> {
    pub enabled: bool,
    pub frames: bool,
    pub event: usize,
    /// A fold that holds one of these addresses is open.
    pub opened: &'a BTreeSet<u64>,
    /// Each note's index, and the address that it stands below.
    pub notes: &'a [(usize, u64)],
}

pub fn listing_rows(study: &Study, rows: &[usize], folding: &Folding) -> Vec<Row> {
    let profile = &study.profile;
    let shown = shown(study, rows, folding);
    let mut starts: Vec<(usize, usize)> =
        study.loops.iter().enumerate().map(|(index, found)| (found.rows[0], index)).collect();
    starts.sort_by_key(|&(row, index)| (row, std::cmp::Reverse(study.loops[index].rows.len())));
    let mut laid_out = Vec::with_capacity(rows.len());
    let mut at = 0;
    while at < rows.len() {
        let adjoins = |at: usize| rows[at] == rows[at - 1] + 1 && profile.code[rows[at - 1]].adjoins_next;
        laid_out.extend((at > 0 && !adjoins(at)).then_some(Row::Gap(rows[at])));
        let length = 1 + (at + 1..rows.len()).take_while(|&next| shown[next] == shown[at] && adjoins(next)).count();
        let run = &rows[at..at + length];
        let is_padding = run.iter().all(|&row| study.ops[row].kind == Kind::Nop);
        let is_opened = || run.iter().any(|&row| folding.opened.contains(&profile.code[row].address));
        if !shown[at] && length >= if is_padding { 2 } else { SHORTEST_FOLD } && !is_opened() {
            laid_out.push(Row::Fold(run.to_vec()));
        } else {
            for &row in run {
                laid_out.extend((!profile.code[row].label.is_empty()).then_some(Row::Label(row)));
                let starting =
                    starts[starts.partition_point(|start| start.0 < row)..].iter().take_while(|start| start.0 == row);
                laid_out.extend(starting.map(|start| Row::Loop(start.1)));
                laid_out.push(Row::Instruction(row));
                let frames = if folding.frames { profile.frames_of(profile.code[row].scope).len() } else { 0 };
                laid_out.extend((0..frames).map(|depth| Row::Frame(row, depth)));
                laid_out.extend(
                    folding
                        .notes
                        .iter()
                        .filter(|note| note.1 == profile.code[row].address)
                        .map(|note| Row::Note(note.0)),
                );
            }
        }
        at += length;
    }
    laid_out
}

/// For each of the rows, whether it stays out of folds.
fn shown(study: &Study, rows: &[usize], folding: &Folding) -> Vec<bool> {
    let profile = &study.profile;
    let count = |row: usize| profile.count(row, folding.event);
    let total: f64 = rows.iter().map(|&row| count(row)).sum();
    if !folding.enabled || total <= 0.0 || profile.heat_is_partial() {
        return rows
            .iter()
            .map(|&row| !folding.enabled || study.ops[row].kind != Kind::Nop || count(row) > 0.0)
            .collect();
    }
    // In a flat profile no row stands out, and all that are sampled like the others count as warm.
    let sampled = rows.iter().filter(|&&row| count(row) > 0.0).count();
    let warm = (total * WARM).min(total / sampled as f64 / 2.0);
    let mut shown = vec![false; rows.len()];
    for (at, &row) in rows.iter().enumerate().filter(|&(_, &row)| count(row) >= warm) {
        let before = (at.saturating_sub(CONTEXT_BEFORE)..at).rev().take_while(|&earlier| {
            profile.code[rows[earlier]].flow.continues() && study.ops[rows[earlier]].kind != Kind::Nop
        });
        before
            .chain([at])
            .chain((at + 1 < rows.len() && profile.code[row].flow.continues()).then_some(at + 1))
            .for_each(|at| shown[at] = true);
    }
    let mut show = |row: usize| rows.binary_search(&row).into_iter().for_each(|at| shown[at] = true);
    for found in
        study.loops.iter().filter(|found| found.rows.iter().map(|&row| count(row)).sum::<f64>() >= total / 100.0)
    {
        show(found.rows[0]);
        for &row in &found.rows {
            let back = study
                .target_of(row)
                .filter(|&target| target <= row && study.loop_at[row] == study.loop_at[target].or(study.loop_at[row]));
            if (!found.has_children && found.rows.len() <= WHOLE_LOOP) || Some(&row) == found.rows.last() {
                show(row);
            }
            back.into_iter().flat_map(|target| [row, target]).for_each(&mut show);
        }
    }
    for &row in rows.iter().filter(|&&row| folding.notes.iter().any(|note| note.1 == profile.code[row].address)) {
        show(row);
    }
    shown
}

/// The two columns of a comparison, and for each row of them its pair of instructions.
pub fn side_rows(studies: [Option<&Study>; 2], pairs: &[Pair]) -> ([Vec<Row>; 2], Vec<Option<Pair>>) {
    let (mut columns, mut paired) = ([Vec::new(), Vec::new()], Vec::new());
    for pair in pairs {
        let heading = |side: usize| {
            let (study, row) = (studies[side]?, pair.rows[side]?);
            study.loop_at[row]
                .map(|index| index as usize)
                .filter(|&index| study.loops[index].rows[0] == row)
                .map(Row::Loop)
        };
        let headings = [heading(0), heading(1)];
        if headings.iter().any(Option::is_some) {
            columns.iter_mut().zip(headings).for_each(|(column, heading)| column.push(heading.unwrap_or(Row::Blank)));
            paired.push(None);
        }
        columns
            .iter_mut()
            .zip(pair.rows)
            .for_each(|(column, row)| column.push(row.map_or(Row::Blank, Row::Instruction)));
        paired.push(Some(*pair));
    }
    (columns, paired)
}
