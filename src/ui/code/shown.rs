//! A listing, laid out and ready to draw.

use crate::explain::Compiled;
use crate::layout::{Gauge, ListingLayout, Row};
use crate::model::{CompilationId, Coverage, EventId, InstRef};
use crate::session::{Examined, Unit};
use std::sync::Arc;

/// The height of every row, as in code.css.
pub const ROW: f64 = 24.0;
/// In characters: room for `12.34%`, or for an event's name where there are several.
const NARROWEST_COUNT: usize = 6;
const NARROWEST_NAMED_COUNT: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// The best that is known of an event.
    Heat(EventId),
    /// What JMH printed, where the exact samples say something else.
    Printed(EventId),
}

pub struct ShownListing {
    examined: Arc<Examined>,
    compilation: CompilationId,
    pub layout: ListingLayout,
    pub gauge: Gauge,
    pub columns: Vec<Column>,
    /// Widths, as CSS variables.
    pub style: String,
}

impl ShownListing {
    /// `examined` must have that compilation. Without `all_events`, only the gauge's event gets a column.
    pub fn new(
        examined: Arc<Examined>,
        compilation: CompilationId,
        rows: Vec<Row>,
        gauge: Gauge,
        all_events: bool,
    ) -> Self {
        let compiled = compiled_in(&examined, compilation);
        let layout = ListingLayout::new(compiled, rows, gauge.event);
        let columns = columns(compiled, &gauge, all_events);
        let style = widths(compiled, &layout, &gauge, columns.len());
        Self { examined, compilation, layout, gauge, columns, style }
    }

    pub fn compiled(&self) -> Compiled<'_> {
        compiled_in(&self.examined, self.compilation)
    }

    /// The instruction that a row shows, or says something about.
    pub fn inst_at(&self, row: usize) -> Option<InstRef> {
        match *self.layout.rows.get(row)? {
            Row::Instruction(inst) | Row::Frame { inst, .. } | Row::Label(inst) => {
                Some(InstRef { compilation: self.compilation, inst })
            }
            _ => None,
        }
    }

    /// From 0 to 1, for the hottest instruction that a row shows or hides.
    pub fn level_at(&self, row: usize) -> f64 {
        let heat = self.compiled().heat;
        let weights = self.layout.rows[row].insts().iter().map(|&inst| heat.weight(self.gauge.event, inst));
        self.gauge.level(weights.fold(0.0, f64::max))
    }
}

fn compiled_in(examined: &Examined, compilation: CompilationId) -> Compiled<'_> {
    examined.analysis.as_ref().expect("only an analysis has compilations").compiled(compilation)
}

fn columns(compiled: Compiled, gauge: &Gauge, all_events: bool) -> Vec<Column> {
    let events = compiled.heat.scale().events.indices().filter(|&event| all_events || event == gauge.event);
    let mut columns: Vec<Column> = events.map(Column::Heat).collect();
    let is_exact = compiled.heat.coverage() == Coverage::Exact;
    if all_events && is_exact && gauge.unit == Unit::Printed && printed_differs(compiled, gauge.event) {
        columns.push(Column::Printed(gauge.event));
    }
    columns
}

fn printed_differs(compiled: Compiled, event: EventId) -> bool {
    let heat = compiled.heat;
    let last_digit = 0.1f64.powi(heat.scale().decimals as i32);
    let printed = |inst| heat.printed(inst)[event.index()].unwrap_or(0.0);
    compiled.code.ids().any(|inst| (heat.weight(event, inst) - printed(inst)).abs() > last_digit)
}

fn widths(compiled: Compiled, layout: &ListingLayout, gauge: &Gauge, columns: usize) -> String {
    let widest_count = |event: EventId| {
        let peak = layout.insts.iter().map(|&inst| compiled.heat.weight(event, inst)).fold(0.0, f64::max);
        gauge.cell(event, peak).chars().count()
    };
    let narrowest = if columns > 1 { NARROWEST_NAMED_COUNT } else { NARROWEST_COUNT };
    let count = compiled.heat.scale().events.indices().map(widest_count).fold(narrowest, usize::max) + 2;
    // A few long mnemonics may stick out, so that all the others need not leave a gap.
    let mut lengths: Vec<usize> = layout.insts.iter().map(|&inst| compiled.code.mnemonic(inst).len()).collect();
    lengths.sort_unstable();
    let mnemonic = lengths.get(lengths.len() * 9 / 10).map_or(7, |&length| length.clamp(6, 10) + 1);
    format!(
        "--events:{};--count:{count}ch;--counts:{}ch;--bar:{};--gutter:{}px;--label:{}ch;--address:{}ch;\
         --mnemonic:{mnemonic}ch",
        columns.max(1),
        count * columns,
        if columns == 0 { "8px" } else { "var(--bar-width)" },
        layout.gutter_width(),
        layout.labels.width() + 2,
        layout.labels.address_digits + 2,
    )
}
