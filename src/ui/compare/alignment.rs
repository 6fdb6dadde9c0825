//! Two compilations, laid out row against row.

use crate::explain::Compiled;
use crate::explain::compare::{Difference, Pair, align, compilation_pairs};
use crate::layout::{Gauge, side_rows};
use crate::model::{CompilationId, EventId};
use crate::session::{Place, Shared, Unit, Workspace};
use crate::ui::code::ShownListing;

/// A longer loop is shown from its hottest line, and not from its start.
const LONGEST_SHOWN_LOOP: usize = 400;

#[derive(Default)]
pub struct Alignment {
    /// A caption for each pair of compilations that can be shown.
    pub choices: Vec<String>,
    pub listings: [Option<Shared<ShownListing>>; 2],
    /// Per row. `None` for headings and labels.
    pub pairs: Vec<Option<Pair>>,
    /// The rows at which a run of differences starts.
    pub differences: Vec<usize>,
    pub hot_loop: usize,
}

impl Alignment {
    /// The work is done in one order of the sides, so that swapping them mirrors it exactly.
    pub fn new(workspace: &Workspace, places: [Place; 2], choice: usize, unit: Unit) -> Self {
        let order = if places[0] <= places[1] { [0, 1] } else { [1, 0] };
        let examined = places.map(|place| workspace.open(place));
        let candidates = compilation_pairs(order.map(|side| workspace.side(places[side], &examined[side])));
        let candidates: Vec<[Option<CompilationId>; 2]> =
            candidates.iter().map(|ids| order.map(|side| ids[side])).collect();
        let Some(ids) = candidates.get(choice).or(candidates.first()) else { return Self::default() };
        let compiled = [0, 1].map(|side| Some(examined[side].analysis.as_ref()?.compiled(ids[side]?)));
        let mut pairs = pairs_of(order.map(|side| compiled[side]));
        for pair in &mut pairs {
            pair.insts = order.map(|side| pair.insts[side]);
        }
        let (mut columns, pairs) = side_rows(compiled, &pairs);
        let listings = [0, 1].map(|side| {
            let compiled = compiled[side]?;
            let gauge = Gauge::new(compiled, EventId::FIRST, unit);
            let rows = std::mem::take(&mut columns[side]);
            Some(Shared::new(ShownListing::new(examined[side].clone(), compiled.id, rows, gauge, false)))
        });
        let name = |side: usize, id: Option<CompilationId>| {
            let Some((analysis, id)) = examined[side].analysis.as_ref().zip(id) else { return "nothing".to_owned() };
            let owner = &analysis.profile.compilations[id].owner;
            format!("{} {}", owner.short_name(), owner.compilation())
        };
        Self {
            choices: candidates.iter().map(|ids| format!("{}  ↔  {}", name(0, ids[0]), name(1, ids[1]))).collect(),
            differences: differences(&pairs),
            hot_loop: listings.iter().flatten().filter_map(|listing| hot_row(listing)).min().unwrap_or(0),
            listings,
            pairs,
        }
    }

    pub fn is_aligned(&self) -> bool {
        self.pairs.iter().flatten().all(|pair| pair.difference != Difference::Unaligned)
    }
}

fn pairs_of(compiled: [Option<Compiled>; 2]) -> Vec<Pair> {
    if let [Some(first), Some(second)] = compiled {
        return align([first, second]);
    }
    let insts = compiled.iter().flatten().flat_map(|only| only.code.ids());
    insts
        .map(|inst| Pair { insts: compiled.map(|side| side.and(Some(inst))), difference: Difference::Unaligned })
        .collect()
}

/// A heading within a run of differences does not end it.
fn differences(pairs: &[Option<Pair>]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut is_in_run = false;
    for (row, pair) in pairs.iter().enumerate() {
        let Some(pair) = pair else { continue };
        let differs = matches!(pair.difference, Difference::Changed | Difference::OneSided);
        if differs && !is_in_run {
            starts.push(row);
        }
        is_in_run = differs;
    }
    starts
}

fn hot_row(listing: &ShownListing) -> Option<usize> {
    let compiled = listing.compiled();
    let focus = compiled.focus(EventId::FIRST)?;
    let start = match compiled.loop_around(focus) {
        Some(around) if around.shape.insts.len() < LONGEST_SHOWN_LOOP => around.shape.insts[0],
        _ => focus,
    };
    listing.layout.row_of(start)
}
