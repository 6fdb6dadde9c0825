//! An excerpt as a picture for slides and posts. It uses only attributes, because sites strip style sheets.

use super::Excerpt;
use super::prose::html as escape;
use crate::layout::ArrowKind;
use std::fmt::Write;

const ROW: f64 = 22.0;
/// The advance of a 13px monospace glyph, with some room for wide fonts.
const GLYPH: f64 = 7.9;
const MARGIN: f64 = 16.0;
const BAR: f64 = 56.0;
const HEAT: &str = "#d9400f";
const MUTED: &str = "#6b6862";

impl Excerpt<'_> {
    pub fn svg(&self) -> String {
        let (study, profile, sheet) = (self.study, &self.study.profile, self.sheet());
        let count = |row: usize| profile.counts(row).get(self.event).copied().flatten();
        let peak = self.rows.iter().filter_map(|&row| count(row)).fold(f64::MIN_POSITIVE, f64::max);
        let operands = |row: usize| {
            sheet
                .jump_text(study, row)
                .map_or_else(|| profile.operands(row).to_owned(), |(before, target, _)| format!("{before}{target}"))
        };
        let label = |row: usize| {
            study.idiom_of(row).filter(|idiom| idiom.anchor == row).map(|idiom| idiom.caption()).unwrap_or_default()
        };
        let widest = |text: &dyn Fn(usize) -> String| {
            GLYPH * (self.rows.iter().map(|&row| text(row).chars().count()).max().unwrap_or(0) + 1) as f64
        };

        let counts_end = MARGIN
            + if profile.events.is_empty() {
                0.0
            } else {
                BAR + widest(&|row| count(row).map(|count| profile.print(count)).unwrap_or_default())
            };
        let labels = counts_end + 8.0 + sheet.gutter_width() + 6.0;
        let addresses = labels + GLYPH * (sheet.label_width() + 1) as f64;
        let mnemonics = addresses + GLYPH * (sheet.address_digits + 2) as f64;
        let arguments = mnemonics + widest(&|row| profile.mnemonic(row).to_owned());
        let idioms = arguments + widest(&operands) + GLYPH;
        let caption = if profile.events.is_empty() {
            self.title.clone()
        } else {
            format!("{} · {}", self.title, profile.event_name(self.event))
        };
        let notes: Vec<String> = self
            .note_lines()
            .flat_map(|note| note.chars().collect::<Vec<_>>().chunks(100).map(String::from_iter).collect::<Vec<_>>())
            .collect();
        let longest_line = notes.iter().chain([&caption]).map(|line| line.chars().count()).max().unwrap_or(0);
        let width = ((idioms + widest(&label)).max(MARGIN + GLYPH * longest_line as f64) + MARGIN).ceil();
        let top = MARGIN + 1.5 * ROW;
        let height = top + ROW * (self.rows.len() + notes.len()) as f64 + MARGIN;

        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"JetBrains Mono,Menlo,Consolas,DejaVu Sans Mono,monospace\" font-size=\"13\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        text(&mut out, MARGIN, MARGIN, "#1f1e1b", " font-weight=\"bold\"", &caption);
        for (at, &row) in self.rows.iter().enumerate() {
            let y = top + at as f64 * ROW;
            if let Some(count) = count(row) {
                let bar = (BAR * count / peak).max(1.0);
                let _ = writeln!(
                    out,
                    "<rect y=\"{y}\" width=\"{width}\" height=\"{ROW}\" fill=\"{HEAT}\" opacity=\"{:.3}\"/>",
                    0.18 * (count / peak).sqrt()
                );
                let _ = writeln!(
                    out,
                    "<rect x=\"{:.1}\" y=\"{}\" width=\"{bar:.1}\" height=\"10\" rx=\"2\" fill=\"{HEAT}\"/>",
                    MARGIN + BAR - bar,
                    y + 6.0
                );
                text(&mut out, counts_end, y, "#1f1e1b", " text-anchor=\"end\"", &profile.print(count));
            }
            text(&mut out, labels, y, "#1a56c4", "", &sheet.label_of(row).unwrap_or_default());
            text(&mut out, addresses, y, MUTED, "", &sheet.address(profile.code[row].address));
            text(
                &mut out,
                mnemonics,
                y,
                if profile.code[row].flow.jumps() { "#1a56c4" } else { "#1f1e1b" },
                " font-weight=\"bold\"",
                profile.mnemonic(row),
            );
            text(&mut out, arguments, y, "#0b6b63", "", &operands(row));
            text(&mut out, idioms, y, MUTED, " font-style=\"italic\"", &label(row));
        }
        for arrow in sheet.arrows.iter().rev().filter(|arrow| arrow.lane.is_some()) {
            let (colour, stroke) = match arrow.kind {
                ArrowKind::Hot => (HEAT, 2.5),
                ArrowKind::Loop => ("#d98a1f", 1.5),
                ArrowKind::Quiet => ("#aaa69e", 1.0),
            };
            let path = arrow.path(sheet.lanes, 0, self.rows.len(), ROW);
            let _ = writeln!(
                out,
                "<g transform=\"translate({:.1} {top})\"><path d=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{stroke}\"/><path d=\"{}\" fill=\"{colour}\"/></g>",
                counts_end + 8.0,
                path.line,
                path.head
            );
        }
        for (at, note) in notes.iter().enumerate() {
            text(&mut out, MARGIN, top + ROW * (self.rows.len() + at) as f64 + 6.0, MUTED, "", note);
        }
        out + "</svg>\n"
    }
}

fn text(out: &mut String, x: f64, top: f64, colour: &str, attributes: &str, content: &str) {
    if !content.is_empty() {
        let _ = writeln!(
            out,
            "<text x=\"{x:.1}\" y=\"{}\" fill=\"{colour}\"{attributes}>{}</text>",
            top + 15.5,
            escape(content)
        );
    }
}
