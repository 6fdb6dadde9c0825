//! The cycles of a part of the control-flow graph. Straight runs of instructions are searched as one node.

use crate::legacy::analysis::graph::Graph;
use crate::legacy::analysis::scc::Components;

pub struct Cycles<'a> {
    graph: &'a Graph,
    components: Components,
    /// Per row: it leads only to the next one, and nothing else does.
    is_straight: Vec<bool>,
    /// Per row that starts a run, the run's last row.
    ends: Vec<u32>,
}

impl<'a> Cycles<'a> {
    pub fn new(graph: &'a Graph, size: usize) -> Self {
        let is_straight =
            |row| graph.target(row).is_none() && graph.next(row).is_some_and(|next| graph.jumps_to(next).is_empty());
        let is_straight = (0..size).map(is_straight).collect();
        Self { graph, components: Components::new(size), is_straight, ends: vec![0; size] }
    }

    pub fn is_inside_run(&self, row: usize) -> bool {
        row > 0 && self.is_straight[row - 1]
    }

    /// The cycles among ascending `rows`, over the edges that `keeps`. Each is ascending, and so are their first rows.
    pub fn among(&mut self, rows: &[usize], keeps: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let (graph, keeps) = (self.graph, &keeps);
        let runs = rows.chunk_by(|&row, &next| self.is_straight[row] && next == row + 1 && keeps(row, next));
        let runs: Vec<[usize; 2]> = runs.map(|run| [run[0], run[run.len() - 1]]).collect();
        // All cycles lie within the span of the backward jumps.
        let back = |&[_, end]: &[usize; 2]| {
            Some((graph.target(end).filter(|&to| (rows[0]..=end).contains(&to) && keeps(end, to))?, end))
        };
        let Some((top, bottom)) = runs.iter().filter_map(back).reduce(|a, b| (a.0.min(b.0), b.1)) else {
            return Vec::new();
        };
        let span = &runs[runs.partition_point(|run| run[0] < top)..runs.partition_point(|run| run[0] <= bottom)];
        for &[start, end] in span {
            self.components.admit(start);
            self.ends[start] = end as u32;
        }
        let end = |start: usize| self.ends[start] as usize;
        let successors = |start| {
            let end = end(start);
            graph.successors(end).filter(move |&next| keeps(end, next))
        };
        let mut cycles = self.components.find(span.iter().map(|run| run[0]), successors);
        for cycle in &mut cycles {
            let size = cycle.iter().map(|&start| end(start) + 1 - start).sum();
            for start in std::mem::replace(cycle, Vec::with_capacity(size)) {
                cycle.extend(start..end(start) + 1);
            }
        }
        cycles
    }
}
