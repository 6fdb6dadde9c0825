//! Jumps as arrows in lanes. Lane 0 is next to the code.

use crate::model::InstId;
use std::collections::BTreeMap;

/// Jumps beyond these lanes are stubs until they are pointed at, so that the code keeps its room.
pub const MOST_LANES: usize = 13;
/// Cooler loops leave this many of them free.
const LANES_FOR_HOT_LOOPS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ArrowKind {
    /// The back edge of a loop that holds much of the listing's heat.
    Hot,
    Loop,
    Quiet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    pub jump: InstId,
    /// Rows of the listing.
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

/// The rows that some arrows take up in one lane.
#[derive(Clone, Copy)]
struct Stretch {
    last: usize,
    /// The row that they go to, if more jumps to it may join them.
    shared_target: Option<usize>,
}

/// Disjoint stretches, by their first row.
#[derive(Clone, Default)]
struct Lane(BTreeMap<usize, Stretch>);

impl Lane {
    fn overlapping(&self, first: usize, last: usize) -> impl Iterator<Item = (usize, Stretch)> {
        let earlier = self.0.range(..=last).rev().map(|(&start, &stretch)| (start, stretch));
        earlier.take_while(move |(_, stretch)| stretch.last >= first)
    }

    fn has_room(&self, first: usize, wanted: Stretch) -> bool {
        let can_share = |taken: Stretch| wanted.shared_target.is_some() && taken.shared_target == wanted.shared_target;
        self.overlapping(first, wanted.last).all(|(_, taken)| can_share(taken))
    }

    fn take(&mut self, mut first: usize, mut wanted: Stretch) {
        let joined = self.overlapping(first, wanted.last).next();
        if let Some((start, stretch)) = joined {
            self.0.remove(&start);
            first = first.min(start);
            wanted.last = wanted.last.max(stretch.last);
        }
        self.0.insert(first, wanted);
    }
}

/// Gives arrows their lanes, and returns how many are used. Loops come first, so they always get one,
/// and short arrows before long ones, so inner loops lie nearest the code. Quiet jumps to one row share a lane.
pub fn pack(arrows: &mut [Arrow]) -> usize {
    arrows.sort_by_cached_key(|arrow| (arrow.kind == ArrowKind::Quiet, arrow.from.abs_diff(arrow.to), arrow.from));
    let mut lanes = vec![Lane::default(); MOST_LANES];
    let reserved = arrows.iter().filter(|arrow| arrow.kind == ArrowKind::Hot).count().min(LANES_FOR_HOT_LOOPS);
    for arrow in arrows {
        let (first, last) = arrow.span();
        let shared_target = if arrow.kind == ArrowKind::Quiet { Some(arrow.to) } else { None };
        let wanted = Stretch { last, shared_target };
        let usable = if arrow.kind == ArrowKind::Loop { MOST_LANES - reserved } else { MOST_LANES };
        arrow.lane = lanes[..usable].iter().position(|lane| lane.has_room(first, wanted));
        if let Some(lane) = arrow.lane {
            lanes[lane].take(first, wanted);
        }
    }
    lanes.iter().filter(|lane| !lane.0.is_empty()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lanes(jumps: impl IntoIterator<Item = (usize, usize, ArrowKind)>) -> Vec<Option<usize>> {
        let mut arrows: Vec<Arrow> = jumps
            .into_iter()
            .enumerate()
            .map(|(jump, (from, to, kind))| Arrow { jump: InstId::new(jump), from, to, kind, lane: None })
            .collect();
        pack(&mut arrows);
        arrows.sort_by_cached_key(|arrow| arrow.jump);
        arrows.iter().map(|arrow| arrow.lane).collect()
    }

    #[test]
    fn inner_loops_lie_nearest_and_jumps_to_one_row_share() {
        use ArrowKind::*;
        let packed =
            lanes([(30, 0, Loop), (20, 5, Hot), (7, 40, Quiet), (9, 40, Quiet), (10, 12, Quiet), (50, 45, Loop)]);
        assert_eq!(packed, [1, 0, 3, 3, 2, 0].map(Some));
    }

    #[test]
    fn forty_overlapping_jumps_leave_the_hot_loop_its_lane() {
        let packed = lanes((0..40).map(|n| (100 + n, n + 1, ArrowKind::Loop)).chain([(200, 0, ArrowKind::Hot)]));
        assert_eq!(packed.iter().flatten().count(), MOST_LANES);
        assert!(packed[40].is_some());
    }
}
