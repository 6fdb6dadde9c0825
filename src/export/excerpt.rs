//! Some rows of a listing, as text that people and hotloop can both read.

use super::{Prose, printable};
use crate::layout::{Row, Sheet};
use crate::legacy::analysis::Study;
use crate::legacy::model::CountMode;
use crate::workspace::Note;
use std::fmt::Write;

pub struct Excerpt<'a> {
    pub study: &'a Study,
    pub title: String,
    /// Ascending.
    pub rows: &'a [usize],
    pub event: usize,
    /// The notes on these rows.
    pub notes: Vec<&'a Note>,
}

impl Excerpt<'_> {
    pub(super) fn sheet(&self) -> Sheet {
        Sheet::new(self.study, self.rows.iter().map(|&row| Row::Instruction(row)).collect(), self.event)
    }

    pub(super) fn note_lines(&self) -> impl Iterator<Item = String> {
        self.notes
            .iter()
            .map(|note| printable(&format!("Note on {}: {}", note.rows_text().unwrap_or_default(), note.text)))
    }

    pub fn text(&self) -> String {
        format!(
            "{}\n\n{}{}",
            printable(&self.title),
            self.listing(),
            self.note_lines().map(|note| format!("\n{note}\n")).collect::<String>()
        )
    }

    pub fn markdown(&self) -> String {
        let mut prose = Prose::default();
        prose.paragraph(&self.title);
        prose.code(self.listing());
        self.note_lines().for_each(|note| prose.item(note, None));
        prose.markdown()
    }

    /// In JMH's own layout, with only the innermost frame of each scope.
    pub fn listing(&self) -> String {
        let profile = &self.study.profile;
        let mut out = String::new();
        for (at, event) in profile.events.iter().enumerate().filter(|(_, event)| event.name.is_some()) {
            let samples = event.samples.map(|samples| format!(" ({samples} events)")).unwrap_or_default();
            let _ = writeln!(out, " Column {}: {}{samples}", at + 1, printable(&profile.event_name(at)));
        }
        out += match profile.mode {
            _ if out.is_empty() => "",
            CountMode::Percent => "",
            CountMode::Raw => " Unaltered event counts are printed.\n",
            CountMode::Normalised => " Event counts are normalized per @Benchmark call.\n",
        };
        let sheet = self.sheet();
        let cells = |row: usize| {
            profile.counts(row).iter().map(|count| count.map(|count| profile.print(count)).unwrap_or_default())
        };
        let width = if profile.mode == CountMode::Percent {
            8
        } else {
            self.rows.iter().flat_map(|&row| cells(row)).map(|cell| cell.len() + 2).max().unwrap_or(0)
        };
        for (at, &row) in self.rows.iter().enumerate() {
            let instruction = &profile.code[row];
            let mut line: String = cells(row).map(|cell| format!("{cell:>width$}  ")).collect();
            // Zing and some Capstone builds print offsets, which mean nothing without their comments.
            let operands = match (sheet.jump_text(self.study, row), instruction.target()) {
                (Some((before, ..)), Some(target)) => format!("{before}{target:#018x}"),
                _ => profile.operands(row).to_owned(),
            };
            let _ = write!(
                line,
                "{}  {:#018x}:  {:7} {operands:34}",
                gutter(&sheet, at),
                instruction.address,
                profile.mnemonic(row)
            );
            for comment in
                profile.comment(row).split("; ").filter(|comment| !comment.is_empty() && !comment.contains("OopMap"))
            {
                let _ = write!(line, " ; {comment}");
            }
            if let Some(frame) = profile.frames_of(instruction.scope).first() {
                let source = frame.line.map(|line| format!(" (line {line})")).unwrap_or_default();
                let _ = write!(
                    line,
                    " ;*{} ; - {}@{}{source}",
                    profile.bytecode(instruction.scope),
                    profile.method(frame),
                    frame.bci
                );
            }
            let _ = writeln!(out, "{}", printable(line.trim_end()));
        }
        out
    }
}

/// JMH's glyphs for the arrows that cross a row.
fn gutter(sheet: &Sheet, at: usize) -> String {
    let mut lanes = vec![' '; sheet.lanes];
    for (arrow, lane) in sheet.arrows.iter().filter_map(|arrow| Some((arrow, sheet.lanes - 1 - arrow.lane?))) {
        let forward = arrow.to > arrow.from;
        lanes[lane] = match at {
            _ if at == arrow.from => {
                if forward {
                    '╭'
                } else {
                    '╰'
                }
            }
            _ if at == arrow.to => {
                if forward {
                    '↘'
                } else {
                    '↗'
                }
            }
            _ if lanes[lane] == ' ' && (arrow.span().0..arrow.span().1).contains(&at) => '│',
            _ => lanes[lane],
        };
    }
    lanes.into_iter().collect()
}
