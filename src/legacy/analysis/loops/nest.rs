//! The nest of loops.
//!
//! A loop is a strongly connected component. Cutting the edges into its *header* leaves the cycles of the loops
//! inside it. That is the textbook method, but a listing often lacks a loop's real entry, and C2 lays out
//! two different things in the same shape:
//!
//! ```text
//! top:  mov              top:  mov
//! body: …                body: …
//!       jl   top               jge  top
//!       poll; jge exit         jmp  body
//!       jmp  body
//! ```
//!
//! On the left is an inner loop in a strip-mining one, on the right a single loop with two tails. Two rules
//! tell them apart. A *tight* cycle, one that avoids all polls and whose counted exit leads on to more of the
//! component, is an inner loop wherever the header falls. And an inner cycle is no loop of its own if the rest
//! of the component has neither an exit nor a poll.

use super::Loop;
use super::cycles::Cycles;
use crate::legacy::analysis::code::Code;
use crate::legacy::isa::{Cond, Kind};
use crate::legacy::model::Flow;

/// Cycles nested deeper than this count as part of the loop around them, which keeps the work linear.
const DEEPEST: usize = 24;

struct Search<'a> {
    code: Code<'a>,
    cycles: Cycles<'a>,
    /// Per row. Each level of the nest reads these again, and they stay in the cache where the instructions do not.
    polls: Vec<bool>,
    counted: Vec<bool>,
    /// Per row, the first row of its tight cycle.
    tight: Vec<Option<u32>>,
    /// Per row, the last component that was marked with it inside.
    marks: Vec<u32>,
    mark: u32,
}

pub fn find(code: Code, polls: &[usize]) -> Vec<Loop> {
    let size = code.ops.len();
    let mut cycles = Cycles::new(code.graph, size);
    let outermost = cycles.among(&(0..size).collect::<Vec<_>>(), |_, _| true);
    if outermost.is_empty() {
        return Vec::new();
    }
    let mut search = Search {
        code,
        cycles,
        polls: vec![false; size],
        counted: vec![false; size],
        tight: vec![None; size],
        marks: vec![0; size],
        mark: 0,
    };
    polls.iter().for_each(|&row| search.polls[row] = true);
    for row in code.rows_where(|it| it.flow == Flow::Branch).filter(|&row| is_counted(code, row)) {
        search.counted[row] = true;
    }
    outermost.iter().for_each(|rows| search.find_tight(rows));

    let mut loops: Vec<Loop> = Vec::new();
    let mut pending: Vec<_> = outermost.into_iter().rev().map(|rows| (rows, None, 0)).collect();
    while let Some((rows, parent, mut depth)) = pending.pop() {
        let (mut header, mut inner, mut is_sure) = search.split(&rows);
        let mut around = rows.clone();
        while !is_sure && inner.len() == 1 && depth < DEEPEST && !search.has_own_test(&around, &inner[0]) {
            around = inner.remove(0);
            (header, inner, is_sure) = search.split(&around);
            depth += 1;
        }
        inner.retain(|_| depth < DEEPEST);
        loops.push(Loop { header, rows, parent, has_children: !inner.is_empty(), ..Loop::default() });
        pending.extend(inner.into_iter().rev().map(|rows| (rows, Some(loops.len() - 1), depth + 1)));
    }
    loops
}

/// A backward counted branch.
fn is_latch(code: Code, counted: &[bool], row: usize) -> bool {
    counted[row] && code.graph.target(row).is_some_and(|target| target <= row)
}

/// Whether a branch is on a counter that was just advanced.
fn is_counted(code: Code, row: usize) -> bool {
    let Some(test) = code.ops[row].cond.is_signed().then(|| code.test_of(row)).flatten() else { return false };
    let op = &code.ops[test];
    let advanced =
        |operand| code.origin(test, operand).is_some_and(|at| at != test && code.ops[at].constant_add().is_some());
    op.constant_add().is_some()
        || (matches!(op.kind, Kind::Compare | Kind::Control) && (advanced(op.a) || advanced(op.b)))
}

impl Search<'_> {
    fn find_tight(&mut self, rows: &[usize]) {
        let code = self.code;
        let mut free = rows.to_vec();
        free.retain(|&row| !self.polls[row] && !code.is_java_call(row));
        let counted = &self.counted;
        for cycle in self.cycles.among(&free, |row, next| !is_latch(code, counted, row) || next != row + 1) {
            cycle.iter().for_each(|&row| self.tight[row] = Some(cycle[0] as u32));
        }
    }

    fn enter(&mut self, rows: &[usize]) {
        self.mark += 1;
        rows.iter().for_each(|&row| self.marks[row] = self.mark);
    }

    fn holds(&self, row: usize) -> bool {
        self.marks[row] == self.mark
    }

    /// The header, the cycles inside, and whether they are surely loops of their own.
    fn split(&mut self, rows: &[usize]) -> (usize, Vec<Vec<usize>>, bool) {
        self.enter(rows);
        let (graph, tight) = (self.code.graph, &self.tight);
        let has_poll = rows.iter().any(|&row| self.polls[row]);
        let leads_on = |&&row: &&usize| {
            is_latch(self.code, &self.counted, row)
                && graph.next(row).is_some_and(|next| self.holds(next) && tight[next] != tight[row])
        };
        let mut counted: Vec<u32> = rows.iter().filter(leads_on).filter_map(|&row| tight[row]).collect();
        counted.sort();
        let is_inner = |row: usize| tight[row].is_some_and(|cycle| has_poll || counted.binary_search(&cycle).is_ok());

        let mut entries = Vec::new();
        for &row in rows.iter().filter(|&&row| !self.cycles.is_inside_run(row)) {
            let outside = graph.predecessors(row).filter(|&from| !self.holds(from));
            // A jump from below is usually a cold block that rejoins, and not the way in.
            outside.for_each(|from| entries.push((is_inner(row), from > row, row)));
        }
        let unlisted =
            || rows.iter().copied().find(|&row| !is_inner(row) && graph.jumps_to(row).iter().any(|&from| from >= row));
        let header = entries.iter().min().map(|best| best.2).or_else(unlisted).unwrap_or(rows[0]);
        let protected = tight[header].filter(|_| is_inner(header));
        let is_cut = |from: usize, to: usize| {
            if protected.is_some() { tight[to] == protected && tight[from] != protected } else { to == header }
        };
        let mut inner = self.cycles.among(rows, |from, to| !is_cut(from, to));
        inner.retain(|cycle| cycle.len() < rows.len());
        (header, inner, protected.is_some())
    }

    /// Whether the rows of the last split component that are not in `inner` can end the loop, or poll.
    fn has_own_test(&self, rows: &[usize], inner: &[usize]) -> bool {
        let code = self.code;
        let leaves =
            |row: usize| code.flow(row) == Flow::Branch && !code.graph.stays_within(row, |next| self.holds(next));
        // When the inner cycle's counter ends the whole component, the rest needs a counter of its own: its other
        // exits are checks. An unsigned comparison that leaves is always one.
        let is_ended_inside = inner.iter().any(|&row| self.counted[row] && leaves(row));
        let exits = |row: usize| {
            leaves(row) && if is_ended_inside { self.counted[row] } else { code.ops[row].cond != Cond::AboveOrEqual }
        };
        rows.iter().any(|&row| (self.polls[row] || exits(row)) && inner.binary_search(&row).is_err())
    }
}
