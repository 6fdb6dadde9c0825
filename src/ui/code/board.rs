//! A listing, laid out and ready to draw.

use crate::layout::{Heat, Row, Sheet};
use crate::legacy::analysis::Study;
use crate::workspace::Opened;
use std::rc::Rc;

/// The height of every row, as in code.css.
pub const ROW: f64 = 24.0;

pub struct Board {
    opened: Rc<Opened>,
    pub sheet: Sheet,
    pub heat: Heat,
    /// The events that get a column.
    pub events: Vec<usize>,
    /// Widths, as CSS variables.
    pub style: String,
}

impl Board {
    /// `opened` must have a study. With `all_events` off, only the event that drives the heat gets a column.
    pub fn new(opened: Rc<Opened>, rows: Vec<Row>, heat: Heat, all_events: bool) -> Self {
        let study = opened.study.as_ref().expect("only a study has rows");
        let (profile, sheet) = (&study.profile, Sheet::new(study, rows, heat.event));
        let events: Vec<usize> = (0..profile.events.len()).filter(|&event| all_events || event == heat.event).collect();
        let peak = |event: usize| sheet.instructions().map(|row| profile.count(row, event)).fold(0.0, f64::max);
        let least = if events.len() > 1 { 8 } else { 6 };
        let count_width =
            events.iter().map(|&event| heat.print(study, peak(event), event).chars().count()).fold(least, usize::max)
                + 2;
        // A few long mnemonics may stick out, so that all the others need not leave a gap.
        let mut lengths: Vec<usize> = sheet.instructions().map(|row| profile.mnemonic(row).len()).collect();
        lengths.sort_unstable();
        let mnemonic_width = lengths.get(lengths.len() * 9 / 10).map_or(7, |&length| length.clamp(6, 10) + 1);
        let style = format!(
            "--events:{};--count:{count_width}ch;--counts:{}ch;--bar:{};--gutter:{}px;--label:{}ch;--address:{}ch;--mnemonic:{mnemonic_width}ch",
            events.len().max(1),
            count_width * events.len(),
            if events.is_empty() { "8px" } else { "var(--bar-width)" },
            sheet.gutter_width(),
            sheet.label_width() + 2,
            sheet.address_digits + 2,
        );
        Self { opened, sheet, heat, events, style }
    }

    pub fn study(&self) -> &Study {
        self.opened.study.as_ref().expect("checked in new")
    }

    pub fn instruction_at(&self, at: usize) -> Option<usize> {
        match self.sheet.rows.get(at)? {
            Row::Instruction(row) | Row::Frame(row, _) | Row::Label(row) => Some(*row),
            _ => None,
        }
    }

    /// The heat that a row of the sheet shows or hides.
    pub fn count_at(&self, at: usize) -> f64 {
        let count = |row: &usize| self.study().profile.count(*row, self.heat.event);
        match &self.sheet.rows[at] {
            Row::Instruction(row) => count(row),
            Row::Fold(rows) => rows.iter().map(count).fold(0.0, f64::max),
            _ => 0.0,
        }
    }

    /// A sum in the current unit, with that unit.
    pub fn print_sum(&self, rows: &[usize]) -> Option<String> {
        let study = self.study();
        let sum = study.profile.sum(rows).get(self.heat.event).copied().flatten()?;
        let unit = study
            .timing_for(self.heat.event)
            .filter(|_| self.heat.unit == crate::workspace::Unit::Time)
            .map(|timing| format!(" {}", timing.unit.0));
        Some(self.heat.print(study, sum, self.heat.event) + &unit.unwrap_or_default())
    }
}
