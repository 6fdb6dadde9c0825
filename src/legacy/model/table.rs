//! The tables below a report's regions.

use super::Owner;
use std::sync::{Arc, LazyLock};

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

/// A table that is parsed when it is first read.
#[derive(Clone, Debug)]
pub struct LazyTable(Arc<LazyLock<Table, Box<dyn FnOnce() -> Table + Send>>>);

impl LazyTable {
    pub fn new(parse: impl FnOnce() -> Table + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(parse))))
    }
}

impl Default for LazyTable {
    fn default() -> Self {
        Self::new(Table::default)
    }
}

impl std::ops::Deref for LazyTable {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.0
    }
}
