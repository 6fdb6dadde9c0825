//! Jumps as arrows in lanes. Lane 0 is next to the code.

use std::collections::BTreeMap;

/// Jumps beyond these lanes are stubs until they are pointed at, so that the code keeps its room.
pub const MOST_LANES: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ArrowKind {
    /// The back edge of a loop that holds much of the listing's heat.
    Hot,
    Loop,
    Quiet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    /// The jump instruction.
    pub jump: usize,
    /// Rows of the sheet.
    pub from: usize,
    pub to: usize,
    pub kind: ArrowKind,
    pub lane: Option<usize>,
}

/// Lanes get narrower as they get more.
fn lane_width(lanes: usize) -> f64 {
    (72.0 / lanes as f64).floor().clamp(6.0, 12.0)
}

pub fn gutter_width(lanes: usize) -> f64 {
    if lanes == 0 { 0.0 } else { 14.0 + lanes as f64 * lane_width(lanes) }
}

/// SVG path data.
pub struct Path {
    pub line: String,
    /// Only the two ends of the line.
    pub stub: String,
    pub head: String,
}

impl Arrow {
    pub fn span(&self) -> (usize, usize) {
        (self.from.min(self.to), self.from.max(self.to))
    }

    /// For a gutter of this many lanes. `top` is the row at y = 0, and ends far outside
    /// `rows` rows from there are pulled in.
    pub fn path(&self, lanes: usize, top: usize, rows: usize, row_height: f64) -> Path {
        let width = gutter_width(lanes);
        let y = |row: usize| ((row as f64 - top as f64).clamp(-2.0, rows as f64 + 2.0) + 0.5) * row_height;
        let x = self.lane.map_or(2.0, |lane| width - 16.0 - lane as f64 * lane_width(lanes));
        let (from, to) =
            if self.from == self.to { (y(self.from) + 6.0, y(self.to) - 4.0) } else { (y(self.from), y(self.to)) };
        let turn = if to < from { -5.0 } else { 5.0 };
        Path {
            stub: format!("M{width} {from}h-6q-5 0 -5 {turn}v{turn}M{} {to}h-5", width - 6.0),
            line: format!("M{width} {from}H{}q-5 0 -5 {turn}V{}q0 {turn} 5 {turn}H{}", x + 5.0, to - turn, width - 6.0),
            head: format!("M{width} {to}l-7 -4v8z"),
        }
    }
}

/// Gives arrows their lanes, and returns how many are used. Loops come first, so they always get one,
/// and short arrows before long ones, so inner loops lie nearest the code. Quiet jumps to one row share a lane.
pub fn pack(arrows: &mut [Arrow]) -> usize {
    arrows.sort_by_key(|arrow| (arrow.kind == ArrowKind::Quiet, arrow.span().1 - arrow.span().0, arrow.from));
    // Per lane, its disjoint spans by first row: the last row, and the target that may share it.
    let mut lanes: Vec<BTreeMap<usize, (usize, Option<usize>)>> = vec![BTreeMap::new(); MOST_LANES];
    let hot = arrows.iter().filter(|arrow| arrow.kind == ArrowKind::Hot).count().min(2);
    for arrow in arrows.iter_mut() {
        let (first, last) = arrow.span();
        let shared = Some(arrow.to).filter(|_| arrow.kind == ArrowKind::Quiet);
        let usable = if arrow.kind == ArrowKind::Loop { MOST_LANES - hot } else { MOST_LANES };
        arrow.lane = lanes[..usable].iter().position(|spans| {
            let mut overlapping = spans.range(..=last).rev().take_while(|(_, span)| span.0 >= first);
            overlapping.all(|(_, span)| shared.is_some() && span.1 == shared)
        });
        if let Some(spans) = arrow.lane.map(|lane| &mut lanes[lane]) {
            let joined = spans
                .range(..=last)
                .next_back()
                .filter(|(_, span)| span.0 >= first)
                .map(|(&start, span)| (start, span.0));
            let (start, end) = joined.unwrap_or((first, last));
            spans.remove(&start);
            spans.insert(start.min(first), (end.max(last), shared));
        }
    }
    lanes.iter().filter(|spans| !spans.is_empty()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lanes(jumps: impl IntoIterator<Item = (usize, usize, ArrowKind)>) -> Vec<Option<usize>> {
        let mut arrows: Vec<Arrow> = jumps
            .into_iter()
            .enumerate()
            .map(|(jump, (from, to, kind))| Arrow { jump, from, to, kind, lane: None })
            .collect();
        pack(&mut arrows);
        arrows.sort_by_key(|arrow| arrow.jump);
        arrows.iter().map(|arrow| arrow.lane).collect()
    }

    #[test]
    fn inner_loops_lie_nearest_and_jumps_to_one_row_share() {
        use ArrowKind::*;
        let found =
            lanes([(30, 0, Loop), (20, 5, Hot), (7, 40, Quiet), (9, 40, Quiet), (10, 12, Quiet), (50, 45, Loop)]);
        assert_eq!(found, [1, 0, 3, 3, 2, 0].map(Some));
    }

    #[test]
    fn forty_overlapping_jumps_leave_the_hot_loop_its_lane() {
        let found = lanes((0..40).map(|n| (100 + n, n + 1, ArrowKind::Loop)).chain([(200, 0, ArrowKind::Hot)]));
        assert_eq!(found.iter().flatten().count(), MOST_LANES);
        assert!(found[40].is_some());
    }
}
