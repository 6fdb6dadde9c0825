//! Source files beside a profile: which of them hold its code, and the heat of their lines.

use crate::explain::inlining::{Attribution, LineHeat, Position};
use crate::explain::{Declarations, JavaFile};
use crate::model::{EventId, Frame, IndexVec, Origin, Share, bare_name};
use crate::session::SourceFile;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A line of one of the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceLine {
    /// Indexes [`SourceLayout::files`].
    pub file: usize,
    /// From 1.
    pub number: usize,
}

pub struct HeatedFile {
    pub source: Arc<SourceFile>,
    /// The lines that have code, by number. Empty for a file that does not match.
    pub lines: BTreeMap<usize, LineHeat>,
    /// The highest total among them.
    pub peak: f64,
    /// The lines do not fit the profile's.
    pub is_other_version: bool,
    declarations: Declarations,
}

impl HeatedFile {
    /// Whether the profile has code on lines that the file lacks, that are blank or comments there, or another method's.
    fn is_contradicted(&self, lines_by_name: &FxHashMap<&str, Vec<u32>>) -> bool {
        let texts: Vec<&str> = self.source.text.lines().map(str::trim).collect();
        let has_no_code =
            |text: &&str| text.is_empty() || ["//", "/**", "import "].iter().any(|start| text.starts_with(start));
        self.lines.keys().any(|&number| texts.get(number - 1).is_none_or(has_no_code))
            || (self.source.name.ends_with(".java") && JavaFile::new("", &self.source.text).contradicts(lines_by_name))
    }

    /// The line whose own instructions are hottest.
    pub fn hottest_line(&self) -> Option<usize> {
        let hottest = self.lines.iter().rev().max_by(|(_, one), (_, other)| one.own.total_cmp(&other.own));
        hottest.map(|(&number, _)| number)
    }
}

pub struct SourceLayout {
    /// Those that match come first, the hottest of them on top.
    pub files: Vec<HeatedFile>,
}

impl SourceLayout {
    pub fn new(sources: &[&Arc<SourceFile>], attribution: Attribution) -> Self {
        let unheated = |source: &Arc<SourceFile>| HeatedFile {
            declarations: Declarations::new(&source.name, &source.text),
            source: source.clone(),
            lines: BTreeMap::new(),
            peak: 0.0,
            is_other_version: false,
        };
        let mut layout = Self { files: sources.iter().copied().map(unheated).collect() };
        if sources.is_empty() {
            return layout;
        }
        let mut files_of_methods = FxHashMap::default();
        let mut lines_by_name: Vec<FxHashMap<&str, Vec<u32>>> = vec![FxHashMap::default(); sources.len()];
        let mut lines = attribution.heat_by(|position| {
            let file = (*files_of_methods.entry(position.method).or_insert_with(|| layout.file_of(position.method)))?;
            let (number, known) =
                (line_number(position)?, lines_by_name[file].entry(bare_name(position.method)).or_default());
            known.extend(position.line.filter(|line| !known.contains(line)));
            Some(SourceLine { file, number })
        });
        for (line, total) in layout.totals_in_stacks(attribution) {
            lines.entry(line).or_default().total = total;
        }
        for (line, heat) in lines {
            let file = &mut layout.files[line.file];
            file.peak = file.peak.max(heat.total);
            file.lines.insert(line.number, heat);
        }
        for (file, lines) in layout.files.iter_mut().zip(lines_by_name).filter(|(file, _)| !file.lines.is_empty()) {
            file.is_other_version = file.is_contradicted(&lines);
        }
        layout.files.sort_by(|one, other| {
            one.lines.is_empty().cmp(&other.lines.is_empty()).then(other.peak.total_cmp(&one.peak))
        });
        layout
    }

    /// The samples under each line, with all that it calls, in the unit of the cells, or else in percent.
    fn totals_in_stacks(&self, Attribution { profile, event, .. }: Attribution) -> FxHashMap<SourceLine, f64> {
        let mut totals: FxHashMap<SourceLine, f64> = FxHashMap::default();
        let has_no_code = profile.origin == Origin::Stacks;
        let stacks = if has_no_code { profile.stacks.as_deref() } else { profile.unwound_stacks() };
        let Some(stacks) = stacks.filter(|_| has_no_code || event == EventId::FIRST) else { return totals };
        let per_sample = if has_no_code { Share::ALL.0 / stacks.total() } else { profile.scale.count_of(event, 1) };
        let line_of = |frame: &Frame| {
            Some(SourceLine {
                file: self.file_of(&frame.method)?,
                number: frame.line.filter(|&line| line > 0)? as usize,
            })
        };
        let lines: IndexVec<_, Option<SourceLine>> = stacks.frames.iter().map(line_of).collect();
        for (stack, &weight) in stacks.totals().iter_enumerated() {
            let is_outermost = |line: &SourceLine| {
                stacks.callers(stack).skip(1).all(|above| lines[stacks.nodes[above].1] != Some(*line))
            };
            if let Some(line) = lines[stacks.nodes[stack].1].filter(is_outermost) {
                *totals.entry(line).or_default() += weight * per_sample;
            }
        }
        totals
    }

    /// The last that can hold it.
    fn file_of(&self, method: &str) -> Option<usize> {
        self.files.iter().rposition(|file| file.declarations.holds(method))
    }

    pub fn has_matches(&self) -> bool {
        self.files.first().is_some_and(|file| !file.lines.is_empty())
    }

    /// `None` for a position in none of the files.
    pub fn line_of(&self, position: Position) -> Option<SourceLine> {
        let number = line_number(position)?;
        let holds = |file: &HeatedFile| file.lines.contains_key(&number) && file.declarations.holds(position.method);
        Some(SourceLine { file: self.files.iter().position(holds)?, number })
    }
}

fn line_number(position: Position) -> Option<usize> {
    match position.line? {
        0 => None,
        line => Some(line as usize),
    }
}

/// A line of source or, where that is too long for the pane, a part of it.
pub struct SourceRow {
    pub number: usize,
    pub is_continuation: bool,
    pub text: String,
}

/// Wraps lines at `columns` characters. The pane is narrow, so indentation is halved.
pub fn source_rows(text: &str, columns: usize) -> Vec<SourceRow> {
    const TAB: &str = "    ";
    const HANGING_INDENT: usize = 2;
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim_end().replace('\t', TAB);
        let mut rest = line.trim_start_matches(' ');
        let indent = (line.len() - rest.len()).div_ceil(2).min(columns / 3);
        for is_continuation in std::iter::once(false).chain(std::iter::repeat(true)) {
            let indent = if is_continuation { indent + HANGING_INDENT } else { indent };
            let (head, tail) = rest.split_at(break_within(rest, columns.saturating_sub(indent).max(1)));
            rows.push(SourceRow { number, is_continuation, text: " ".repeat(indent) + head });
            rest = tail.trim_start_matches(' ');
            if rest.is_empty() {
                break;
            }
        }
    }
    rows
}

/// The offset of the last blank that leaves at most `room` characters before it. A longer word breaks before a dot or
/// after a bracket, or else where it must.
fn break_within(text: &str, room: usize) -> usize {
    let Some((limit, beyond)) = text.char_indices().nth(room) else { return text.len() };
    let head = &text[..limit];
    let in_word =
        || head.rfind('.').max(head.rfind(['(', '[']).map(|bracket| bracket + 1)).filter(|&offset| offset > 0);
    if beyond == ' ' { limit } else { head.rfind(' ').or_else(in_word).unwrap_or(limit) }
}
