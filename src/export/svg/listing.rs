//! An excerpt as a picture of its rows.

use super::{ADVANCE, BOLD, FAINT, HEAT, JUMP, MARGIN, MUTED, OPERAND, PLAIN, Picture, RIGHT, TEXT_SIZE, WARM};
use crate::export::{Excerpt, printable};
use crate::layout::{ArrowKind, Gauge, ListingLayout, Row};
use crate::model::InstId;
use crate::session::Unit;
use crate::words::idioms;

const ROW: f64 = 22.0;
const BASELINE: f64 = 15.5;
const GLYPH: f64 = TEXT_SIZE * ADVANCE;
const BAR: f64 = 56.0;

/// Where each column starts. The counts end where the arrows start.
struct Columns {
    arrows: f64,
    labels: f64,
    addresses: f64,
    mnemonics: f64,
    operands: f64,
    idioms: f64,
    end: f64,
}

impl Excerpt<'_> {
    pub fn svg(&self) -> String {
        let layout = self.layout();
        let columns = self.columns_of(&layout);
        let mut picture = Picture { width: columns.end, height: ROW * layout.rows.len() as f64, ..Picture::default() };
        let weight = |inst: InstId| self.compiled.heat.weight(self.event, inst);
        let peak = self.insts.iter().map(|&inst| weight(inst)).fold(f64::MIN_POSITIVE, f64::max);
        for (number, row) in layout.rows.iter().enumerate() {
            let top = number as f64 * ROW;
            let Row::Instruction(inst) = *row else {
                picture.text(columns.addresses, top + BASELINE, MUTED, "", "⋯");
                continue;
            };
            if weight(inst) > 0.0 {
                draw_heat(&mut picture, top, weight(inst) / peak);
            }
            self.draw_instruction(&mut picture, &layout, &columns, inst, top + BASELINE);
        }
        draw_arrows(&mut picture, &layout, columns.arrows);
        let gauge = Gauge::new(self.compiled, self.event, Unit::Printed);
        self.captioned(gauge.measure(self.compiled), &picture)
    }

    fn idiom_caption(&self, inst: InstId) -> String {
        match self.compiled.idioms.of(inst) {
            Some(idiom) if idiom.anchor == inst => idioms::caption(idiom),
            _ => String::new(),
        }
    }

    fn columns_of(&self, layout: &ListingLayout) -> Columns {
        let widest = |text_of: &dyn Fn(InstId) -> String| {
            let lengths = self.insts.iter().map(|&inst| printable(&text_of(inst)).chars().count());
            GLYPH * (lengths.max().unwrap_or(0) + 1) as f64
        };
        let has_heat = !self.compiled.heat.scale().events.is_empty();
        let counts = if has_heat { BAR + widest(&|inst| self.count(self.event, inst)) } else { 0.0 };
        let arrows = MARGIN + counts + GLYPH;
        let labels = arrows + layout.gutter_width() + GLYPH;
        let addresses = labels + GLYPH * (layout.labels.width() + 1) as f64;
        let mnemonics = addresses + GLYPH * (layout.labels.address_digits + 2) as f64;
        let operands = mnemonics + widest(&|inst| self.compiled.code.mnemonic(inst).to_owned());
        let idioms = operands + widest(&|inst| layout.labels.operands(self.compiled, inst)) + GLYPH;
        let end = idioms + widest(&|inst| self.idiom_caption(inst)) + MARGIN;
        Columns { arrows, labels, addresses, mnemonics, operands, idioms, end }
    }

    fn draw_instruction(&self, picture: &mut Picture, layout: &ListingLayout, columns: &Columns, inst: InstId, y: f64) {
        let code = self.compiled.code;
        let labels = &layout.labels;
        let mnemonic_ink = if self.compiled.flow(inst).jumps() { JUMP } else { PLAIN };
        picture.text(columns.arrows - GLYPH, y, PLAIN, RIGHT, &self.count(self.event, inst));
        picture.text(columns.labels, y, JUMP, "", &labels.of(inst).unwrap_or_default());
        picture.text(columns.addresses, y, MUTED, "", &labels.address(code.address(inst)));
        picture.text(columns.mnemonics, y, mnemonic_ink, BOLD, code.mnemonic(inst));
        picture.text(columns.operands, y, OPERAND, "", &labels.operands(self.compiled, inst));
        picture.text(columns.idioms, y, MUTED, " font-style=\"italic\"", &self.idiom_caption(inst));
    }
}

fn draw_heat(picture: &mut Picture, top: f64, level: f64) {
    let colour = HEAT.colour;
    let opacity = 0.18 * level.sqrt();
    let bar = (BAR * level).max(1.0);
    let (left, bar_top) = (MARGIN + BAR - bar, top + 6.0);
    picture.add(&format!(r#"<rect y="{top}" width="100%" height="{ROW}" fill="{colour}" opacity="{opacity:.3}"/>"#));
    picture.add(&format!(r#"<rect x="{left:.1}" y="{bar_top}" width="{bar:.1}" height="10" rx="2" fill="{colour}"/>"#));
}

fn draw_arrows(picture: &mut Picture, layout: &ListingLayout, left: f64) {
    picture.add(&format!(r#"<g transform="translate({left:.1} 0)">"#));
    for arrow in layout.arrows.iter().rev().filter(|arrow| arrow.lane.is_some()) {
        let (colour, stroke) = match arrow.kind {
            ArrowKind::Hot => (HEAT.colour, 2.5),
            ArrowKind::Loop => (WARM.colour, 1.5),
            ArrowKind::Quiet => (FAINT.colour, 1.0),
        };
        let path = arrow.path(layout.lanes, 0, layout.rows.len(), ROW);
        picture.add(&format!(r#"<path d="{}" fill="none" stroke="{colour}" stroke-width="{stroke}"/>"#, path.line));
        picture.add(&format!(r#"<path d="{}" fill="{colour}"/>"#, path.head));
    }
    picture.add("</g>");
}
