//! Some instructions of a listing, as text that people and hotloop can both read.
//!
//! An excerpt travels alone, so it opens with what qualifies it, in the form of JMH's own header:
//!
//! ```text
//! # VM version: JDK 17.0.9, OpenJDK 64-Bit Server VM, 17.0.9+9
//! # Benchmark: demo.Sum.ints
//! # Excerpt score: 153.500 ± 1.200 ns/op
//! # Excerpt of: c2, level 4, demo.Sum::ints, compile id 491
//! # Excerpt heat: partial
//! # Excerpt verdict: …
//! # Warning: …
//!  Column 1: cpu-clock (16269 events)
//! ```

use super::{Masker, Prose, printable};
use crate::explain::Compiled;
use crate::layout::{Arrow, ListingLayout, Row};
use crate::model::{Benchmark, CountMode, Coverage, EventId, InstId, Mode, Owner};
use crate::session::Note;
use crate::words::{causes, code_view, numbers};
use std::cell::RefCell;

/// The width of a count in percent, as JMH prints it.
const PERCENT_WIDTH: usize = 8;

pub struct Excerpt<'a> {
    pub compiled: Compiled<'a>,
    pub title: String,
    /// Ascending.
    pub insts: &'a [InstId],
    /// The event that a picture shows. The text has all of them.
    pub event: EventId,
    /// The notes on these instructions.
    pub notes: Vec<&'a Note>,
    /// `None` keeps what is private.
    pub masker: Option<RefCell<Masker>>,
}

impl<'a> Excerpt<'a> {
    /// Without notes, and with nothing masked.
    pub fn new(compiled: Compiled<'a>, title: String, insts: &'a [InstId]) -> Self {
        Self { compiled, title, insts, event: EventId::FIRST, notes: Vec::new(), masker: None }
    }

    pub(super) fn masked(&self, text: &str, mask: fn(&mut Masker, &str) -> String) -> String {
        self.masker.as_ref().map_or_else(|| text.to_owned(), |masker| mask(&mut masker.borrow_mut(), text))
    }

    /// With a gap wherever two instructions are not neighbours.
    pub(super) fn layout(&self) -> ListingLayout {
        let instructions = &self.compiled.code.instructions;
        let mut rows = Vec::new();
        for run in self.insts.chunk_by(|&inst, &next| next == inst + 1 && instructions[inst].adjoins_next) {
            if !rows.is_empty() {
                rows.push(Row::Gap(run[0]));
            }
            rows.extend(run.iter().map(|&inst| Row::Instruction(inst)));
        }
        ListingLayout::new(self.compiled, rows, self.event)
    }

    pub(super) fn note_subject(note: &Note) -> String {
        format!("Note on {}", note.rows_text().unwrap_or_default())
    }

    pub fn text(&self) -> String {
        let mut text = self.listing();
        for note in &self.notes {
            text +=
                &format!("\n{}: {}\n", Self::note_subject(note), printable(&self.masked(&note.text, Masker::prose)));
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut prose = Prose::default();
        prose.paragraph(self.masked(&code_view::excerpt_title(&self.title, self.compiled), Masker::of_jmh));
        prose.code(self.listing());
        for note in &self.notes {
            prose.note(Self::note_subject(note), &self.masked(&note.text, Masker::prose));
        }
        prose.markdown()
    }

    /// In JMH's own layout, with only the innermost frame of each scope.
    pub fn listing(&self) -> String {
        let mut lines: Vec<String> = self.header().iter().map(|line| self.masked(line, Masker::of_jmh)).collect();
        lines.extend(self.columns());
        if !lines.is_empty() {
            lines.push(String::new());
        }
        lines.extend(self.rows());
        lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
    }

    pub(super) fn rows(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let layout = self.layout();
        let width = self.count_width();
        for (number, row) in layout.rows.iter().enumerate() {
            let gutter = gutter(&layout, number);
            lines.push(match *row {
                Row::Instruction(inst) => {
                    let counts: String = self.counts(inst).map(|count| format!("{count:>width$}  ")).collect();
                    format!("{counts}{gutter}  {}", self.instruction(&layout, inst))
                }
                _ => "  ...".to_owned(),
            });
        }
        lines
    }

    fn header(&self) -> Vec<String> {
        let analysis = self.compiled.analysis;
        let mut fields = analysis.run.as_ref().map(|run| run_fields(&run.benchmark, run.fork)).unwrap_or_default();
        fields.push(("Excerpt of", region_title(self.compiled.owner())));
        match self.compiled.heat.coverage() {
            Coverage::Partial => fields.push(("Excerpt heat", "partial".to_owned())),
            Coverage::Exact => fields.push(("Excerpt heat", "exact".to_owned())),
            Coverage::None | Coverage::Printed => {}
        }
        fields.extend(causes::verdict(analysis).map(|verdict| ("Excerpt verdict", verdict.quotation())));
        fields.extend(code_view::qualifications(analysis).into_iter().map(|warning| ("Warning", warning)));
        fields.retain(|(_, value)| !value.is_empty());
        fields.into_iter().map(|(name, value)| format!("# {name}: {value}")).collect()
    }

    fn columns(&self) -> Vec<String> {
        let scale = self.compiled.heat.scale();
        let mut lines = Vec::new();
        for (id, event) in scale.events.iter_enumerated() {
            let Some(name) = &event.name else { continue };
            let samples = event.samples.map(|samples| format!(" ({samples} events)")).unwrap_or_default();
            let spelling =
                event.spelling().filter(|own| own != name).map(|own| format!(" ({own})")).unwrap_or_default();
            lines.push(format!(" Column {}: {name}{spelling}{samples}", id.index() + 1));
        }
        match scale.mode {
            _ if lines.is_empty() => {}
            CountMode::Percent => {}
            CountMode::Raw => lines.push(" Unaltered event counts are printed.".to_owned()),
            CountMode::Normalised => lines.push(" Event counts are normalized per @Benchmark call.".to_owned()),
        }
        lines
    }

    /// Empty for an instruction without samples.
    pub(super) fn count(&self, event: EventId, inst: InstId) -> String {
        let heat = self.compiled.heat;
        heat.hottest(event, [inst])
            .map(|_| numbers::printed(heat.scale(), heat.weight(event, inst)))
            .unwrap_or_default()
    }

    fn counts(&self, inst: InstId) -> impl Iterator<Item = String> {
        self.compiled.heat.scale().events.indices().map(move |event| self.count(event, inst))
    }

    fn count_width(&self) -> usize {
        if self.compiled.heat.scale().mode == CountMode::Percent {
            return PERCENT_WIDTH;
        }
        self.insts.iter().flat_map(|&inst| self.counts(inst)).map(|count| count.len() + 2).max().unwrap_or(0)
    }

    fn instruction(&self, layout: &ListingLayout, inst: InstId) -> String {
        let code = self.compiled.code;
        let instruction = &code.instructions[inst];
        // Zing and some Capstone builds print offsets, which mean nothing without their comments.
        let operands = match (layout.labels.jump_text(self.compiled, inst), instruction.target()) {
            (Some(jump), Some(target)) => format!("{}{target:#018x}", jump.before),
            _ => code.operands(inst).to_owned(),
        };
        let mut line = format!("{:#018x}:  {:7} {operands:34}", instruction.address, code.mnemonic(inst));
        // A map of references is long, and says nothing to a reader.
        for comment in self
            .masked(code.comment(inst), Masker::code)
            .split("; ")
            .filter(|part| !part.is_empty() && !part.contains("OopMap"))
        {
            line += &format!(" ; {comment}");
        }
        if let Some(site) = code.frames(instruction.scope).next() {
            let source = site.line.map(|line| format!(" (line {line})")).unwrap_or_default();
            line +=
                &format!(" ;*{} ; - {}@{}{source}", code.bytecode_text(instruction.scope), code.method(site), site.bci);
        }
        line
    }
}

fn run_fields(benchmark: &Benchmark, fork: usize) -> Vec<(&'static str, String)> {
    let setup = &benchmark.setup;
    let mode = benchmark.mode.map(|mode| match mode {
        Mode::Throughput => "Throughput, ops/time",
        Mode::AverageTime => "Average time, time/op",
        Mode::Sample => "Sampling time",
        Mode::SingleShot => "Single shot invocation time",
    });
    let params: Vec<String> = benchmark.params.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    let [of_fork, of_all] = [benchmark.fork_score(fork), benchmark.score.clone()]
        .map(|own| own.map(|score| numbers::score(&score).replace(',', "")));
    let forks = of_fork
        .as_ref()
        .and(of_all.as_ref())
        .map(|all| format!("The score is that of fork {}. All forks together have {all}.", fork + 1));
    let score = of_fork.or(of_all);
    vec![
        ("VM version", setup.vm_version.clone().unwrap_or_default()),
        ("VM options", setup.vm_options.clone().unwrap_or_default()),
        ("Threads", setup.threads.clone().unwrap_or_default()),
        ("Benchmark mode", mode.unwrap_or_default().to_owned()),
        ("Benchmark", benchmark.name.clone().unwrap_or_default()),
        ("Parameters", if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) }),
        ("Excerpt score", score.unwrap_or_default()),
        ("Warning", forks.unwrap_or_default()),
    ]
}

/// As JMH spells it above a region.
fn region_title(owner: &Owner) -> String {
    let compile_id = owner.compile_id.map(|id| format!("compile id {id}")).unwrap_or_default();
    let mut parts = vec![owner.source.as_str(), &owner.name, &compile_id];
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

/// JMH's glyphs for the arrows that cross a row.
fn gutter(layout: &ListingLayout, row: usize) -> String {
    let mut glyphs = vec![' '; layout.lanes];
    for arrow in &layout.arrows {
        let (Some(lane), Some(glyph)) = (arrow.lane, glyph(arrow, row)) else { continue };
        let column = layout.lanes - 1 - lane;
        // Of the jumps that share a lane, one that ends here hides those that pass by.
        if glyph != '│' || glyphs[column] == ' ' {
            glyphs[column] = glyph;
        }
    }
    glyphs.into_iter().collect()
}

fn glyph(arrow: &Arrow, row: usize) -> Option<char> {
    let is_forward = arrow.to > arrow.from;
    let (first, last) = arrow.span();
    if row == arrow.from {
        Some(if is_forward { '╭' } else { '╰' })
    } else if row == arrow.to {
        Some(if is_forward { '↘' } else { '↗' })
    } else if (first..last).contains(&row) {
        Some('│')
    } else {
        None
    }
}
