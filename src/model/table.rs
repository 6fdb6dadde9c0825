//! The tables below a report's regions.

use super::Owner;

/// One per event.
pub type Counts = smallvec::SmallVec<[Option<f64>; 1]>;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub rows: Vec<TableRow>,
    /// The `<...other N warm regions...>` row.
    pub rest: Option<TableRow>,
    pub totals: Option<Counts>,
}

#[derive(Clone, Debug, Default)]
pub struct TableRow {
    pub owner: Owner,
    pub counts: Counts,
    pub uncertain: bool,
}
