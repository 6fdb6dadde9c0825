//! One report, parsed in full.

use super::{Arch, Body, CountMode, Diagnostic, Event, Frame, Instruction, LazyTable, Origin, Owner, Scope, Table};

/// A profile's regions share one address space, so each instruction is stored once, in `code`.
/// Everything else names an instruction by its index there.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub origin: Origin,
    /// A report whose code comes from its saved log.
    pub filled_in: bool,
    pub arch: Arch,
    /// Empty for a listing without heat.
    pub events: Vec<Event>,
    pub mode: CountMode,
    /// How many decimals the count cells have.
    pub decimals: usize,
    /// Per event, the count that equals all samples. `None` when the text does not tell.
    pub whole: Vec<Option<f64>>,
    /// Ordered by epoch and address.
    pub code: Vec<Instruction>,
    /// One cell per event and instruction.
    pub cells: Vec<Option<f64>>,
    pub regions: Vec<Region>,
    pub listings: Vec<Listing>,
    /// Most profiles have no finding that needs it.
    pub hottest_regions: LazyTable,
    pub hottest_methods: Table,
    pub distribution: Table,
    pub scopes: Vec<Scope>,
    pub frames: Vec<Frame>,
    pub methods: Vec<String>,
    pub strings: String,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    pub rank: Option<u32>,
    pub owner: Owner,
    pub body: Body,
    pub total: Option<Vec<Option<f64>>>,
    /// Ascending.
    pub rows: Vec<usize>,
    /// Where its title starts in the log's text.
    pub offset: u32,
}

/// The regions of one compilation, shown as one piece of code.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub regions: Vec<usize>,
    /// Ascending.
    pub rows: Vec<usize>,
}

impl Profile {
    pub fn mnemonic(&self, row: usize) -> &str {
        self.code[row].mnemonic.of(&self.strings)
    }

    pub fn operands(&self, row: usize) -> &str {
        self.code[row].operands.of(&self.strings)
    }

    pub fn comment(&self, row: usize) -> &str {
        self.code[row].comment.of(&self.strings)
    }

    pub fn label(&self, row: usize) -> &str {
        self.code[row].label.of(&self.strings)
    }

    pub fn counts(&self, row: usize) -> &[Option<f64>] {
        &self.cells[row * self.events.len()..][..self.events.len()]
    }

    pub fn count(&self, row: usize, event: usize) -> f64 {
        let events = self.events.len();
        let cell = if event < events { &self.cells[row * events + event] } else { &None };
        // Blank cells follow no pattern, so a branch on them is often mispredicted.
        std::hint::select_unpredictable(cell.is_some(), cell, &Some(0.0)).unwrap_or(0.0)
    }

    /// The sum of the printed counts, per event; `None` where every cell is blank.
    pub fn sum(&self, rows: &[usize]) -> Vec<Option<f64>> {
        let scale = 10f64.powi(self.decimals as i32);
        let column = |event: usize| rows.iter().filter_map(|&row| self.counts(row)[event]).reduce(|a, b| a + b);
        (0..self.events.len()).map(|event| column(event).map(|sum| (sum * scale).round() / scale)).collect()
    }

    /// A printed count as a percentage of all samples of its event; 0 when their number is unknown.
    pub fn percent(&self, count: f64, event: usize) -> f64 {
        self.whole.get(event).copied().flatten().map_or(0.0, |whole| count * (100.0 / whole))
    }

    pub fn percent_of(&self, counts: &[Option<f64>], event: usize) -> f64 {
        self.percent(counts.get(event).copied().flatten().unwrap_or(0.0), event)
    }

    /// The percentage of the first event's samples that these rows hold.
    pub fn share(&self, rows: &[usize]) -> f64 {
        self.percent(rows.iter().map(|&row| self.count(row, 0)).sum(), 0)
    }

    /// A count as JMH printed it, with a decimal point.
    pub fn print(&self, count: f64) -> String {
        format!("{count:.*}{}", self.decimals, if self.mode == CountMode::Percent { "%" } else { "" })
    }

    pub fn event_name(&self, event: usize) -> String {
        self.events.get(event).and_then(|e| e.name.clone()).unwrap_or_else(|| format!("event {}", event + 1))
    }

    /// The row at `address`, among the code that was live together with row `near`.
    pub fn find_near(&self, address: u64, near: usize) -> Option<usize> {
        let key = (self.code[near].epoch, address);
        // Rows are at least a byte apart, and most jumps are short.
        let reach = address.abs_diff(self.code[near].address).min(self.code.len() as u64) as usize;
        let first = if address < self.code[near].address { near.saturating_sub(reach) } else { near };
        let rows = &self.code[first..self.code.len().min(first + reach + 1)];
        Some(first + rows.binary_search_by_key(&key, |i| (i.epoch, i.address)).ok()?)
    }

    /// The row at `address` in the code that was live last.
    pub fn find(&self, address: u64) -> Option<usize> {
        self.code.binary_search_by_key(&(0, address), |i| (i.epoch, i.address)).ok()
    }

    pub fn frames_of(&self, scope: Option<u32>) -> &[Frame] {
        scope.map_or(&[], |scope| &self.frames[self.scopes[scope as usize].frames.range()])
    }

    pub fn bytecode(&self, scope: Option<u32>) -> &str {
        scope.map_or("", |scope| self.scopes[scope as usize].bytecode.of(&self.strings))
    }

    /// The frames that a row is attributed to, innermost first. This is approximate.
    pub fn attributed(&self, row: usize) -> &[Frame] {
        self.frames_of(self.code[row].run_scope)
    }

    pub fn method(&self, frame: &Frame) -> &str {
        &self.methods[frame.method as usize]
    }

    /// The first region that lists a row. Regions are ordered by heat.
    pub fn region_of(&self, row: usize) -> Option<usize> {
        self.regions.iter().position(|region| region.rows.binary_search(&row).is_ok())
    }

    /// Whether the rows' shares of the first event are known in full.
    pub fn is_measured(&self) -> bool {
        self.whole.first().is_some_and(Option::is_some) && !self.heat_is_partial()
    }

    pub fn listing_of(&self, row: usize) -> Option<usize> {
        self.listings.iter().position(|listing| listing.rows.binary_search(&row).is_ok())
    }

    pub fn owner(&self, listing: usize) -> &Owner {
        &self.regions[self.listings[listing].regions[0]].owner
    }

    /// A region's printed total, or else the sum of its rows.
    pub fn region_counts(&self, region: usize) -> Vec<Option<f64>> {
        self.regions[region].total.clone().unwrap_or_else(|| self.sum(&self.regions[region].rows))
    }

    /// Hex dumps carry only a part of their samples, so their heat proves little.
    pub fn heat_is_partial(&self) -> bool {
        !self.events.is_empty() && self.regions.iter().any(|region| region.body == Body::HexDump)
    }

    /// The first of the rows with the highest count; `None` when none has samples.
    pub fn hottest(&self, rows: &[usize], event: usize) -> Option<usize> {
        let sampled =
            rows.iter().rev().copied().filter(|&row| self.counts(row).get(event).is_some_and(Option::is_some));
        sampled.max_by(|&a, &b| self.count(a, event).total_cmp(&self.count(b, event)))
    }

    /// The percentage of an event's samples that fall into listed code.
    pub fn listed_percent(&self, event: usize) -> f64 {
        let listed = self.regions.iter().filter(|region| !region.rows.is_empty());
        let totals: f64 = listed.filter_map(|region| *region.total.as_ref()?.get(event)?).sum();
        // Totals leave out the lines of margin, and the lines of a hex dump leave out most samples.
        let lines: f64 = (0..self.code.len()).map(|row| self.count(row, event)).sum();
        self.percent(totals.max(lines), event).clamp(0.0, 100.0) + 0.0
    }
}
