//! Rows with their arrows and jump labels.

use super::Row;
use super::arrows::{self, Arrow, ArrowKind};
use crate::legacy::analysis::Study;
use crate::legacy::model::format::short_address;

#[derive(Debug)]
pub struct Sheet {
    pub rows: Vec<Row>,
    pub arrows: Vec<Arrow>,
    pub lanes: usize,
    /// Each instruction with the row that shows or hides it, ascending.
    places: Vec<(usize, usize)>,
    /// The instructions that are jumped to, ascending. The first is `L1`.
    targets: Vec<usize>,
    /// Hex digits that tell the addresses apart.
    pub address_digits: usize,
}

impl Sheet {
    pub fn new(study: &Study, rows: Vec<Row>, event: usize) -> Self {
        let profile = &study.profile;
        let mut places = Vec::with_capacity(rows.len());
        for (at, row) in rows.iter().enumerate() {
            match row {
                Row::Instruction(row) => places.push((*row, at)),
                Row::Fold(hidden) => places.extend(hidden.iter().map(|&row| (row, at))),
                _ => {}
            }
        }
        let addresses = || places.iter().map(|place| profile.code[place.0].address);
        let extent = addresses().max().unwrap_or(0) - addresses().min().unwrap_or(0);
        let address_digits = (extent.max(0xffff).ilog2() as usize / 4 + 1).min(16);
        let mut sheet = Self { rows, arrows: Vec::new(), lanes: 0, places, targets: Vec::new(), address_digits };

        let total: f64 = sheet.places.iter().map(|place| profile.count(place.0, event)).sum();
        let mut own_heat = vec![0.0; study.loops.len()];
        sheet.places.iter().for_each(|&(row, _)| {
            study.loop_at[row].into_iter().for_each(|index| own_heat[index as usize] += profile.count(row, event))
        });
        for &(jump, from) in &sheet.places {
            let Some((target, to)) = study.target_of(jump).and_then(|target| Some((target, sheet.place_of(target)?)))
            else {
                continue;
            };
            sheet.targets.push(target);
            let kind = match closed_by(study, jump, target) {
                Some(index) if total > 0.0 && own_heat[index] >= total / 5.0 => ArrowKind::Hot,
                Some(_) => ArrowKind::Loop,
                None => ArrowKind::Quiet,
            };
            sheet.arrows.extend(matches!(sheet.rows[from], Row::Instruction(_)).then_some(Arrow {
                jump,
                from,
                to,
                kind,
                lane: None,
            }));
        }
        sheet.targets.sort();
        sheet.targets.dedup();
        sheet.lanes = arrows::pack(&mut sheet.arrows);
        sheet
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.places.iter().map(|place| place.0)
    }

    pub fn place_of(&self, instruction: usize) -> Option<usize> {
        self.places.binary_search_by_key(&instruction, |place| place.0).ok().map(|at| self.places[at].1)
    }

    pub fn label_of(&self, instruction: usize) -> Option<String> {
        self.targets.binary_search(&instruction).ok().map(|at| format!("L{}", at + 1))
    }

    pub fn label_width(&self) -> usize {
        self.targets.len().max(1).ilog10() as usize + 2
    }

    pub fn gutter_width(&self) -> f64 {
        arrows::gutter_width(self.lanes)
    }

    pub fn address(&self, address: u64) -> String {
        format!("{address:016x}").split_off(16 - self.address_digits)
    }

    /// A direct jump's operands before its target, the target as a label or an address, and whether it is on the sheet.
    pub fn jump_text<'a>(&self, study: &'a Study, row: usize) -> Option<(&'a str, String, bool)> {
        let instruction = &study.profile.code[row];
        let target = instruction.target()?;
        let operands = study.profile.operands(row);
        let before = if study.profile.arch.is_x86() { "" } else { operands.trim_end_matches(|c| c != ' ' && c != ',') };
        let label = study.target_of(row).and_then(|target| self.label_of(target));
        let is_near = target.abs_diff(instruction.address) < 0x8000;
        let outside = || {
            format!(
                "{} {}",
                if is_near { short_address(target) } else { format!("{target:#x}") },
                if target < instruction.address { '↑' } else { '↓' }
            )
        };
        Some((before, label.clone().unwrap_or_else(outside), label.is_some()))
    }
}

/// The loop that a jump closes: a backward jump to near the top of the innermost loop that holds both ends.
/// A cold block that rejoins in the middle also jumps backward, and closes nothing.
fn closed_by(study: &Study, jump: usize, target: usize) -> Option<usize> {
    let mut around =
        std::iter::successors(study.loop_at[jump].map(|index| index as usize), |&index| study.loops[index].parent);
    let index =
        around.find(|&index| study.loops[index].rows.binary_search(&target).is_ok()).filter(|_| target <= jump)?;
    let found = &study.loops[index];
    let is_top = found.rows.iter().take(6).any(|&row| row == target)
        || target == found.header
        || Some(&jump) == found.rows.last() && found.has_children;
    (is_top && found.starts_at.is_none()).then_some(index)
}
