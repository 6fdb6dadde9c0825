//! What the boxes of a graph say.

use super::NodeId;
use super::fold::{Group, Nodes};
use crate::explain::Compiled;
use crate::explain::inlining::outcomes;
use crate::layout::{Gauge, Labels};
use crate::model::{DecisionKind, IndexVec, InstId, descending};
use crate::words::numbers::counted;
use crate::words::{code_view, decisions, loops};

pub const BOX_WIDTH: f64 = 328.0;
/// The heights of a box's heading, and of each line below it.
pub const HEADING: f64 = 24.0;
pub const LINE: f64 = 17.0;
const BOTTOM_PADDING: f64 = 4.0;
/// A longer block shows its first and last instructions, and the hottest between them.
const MOST_LINES: usize = 12;
const HOTTEST_SHOWN: usize = 4;

pub struct BlockBox {
    /// Ascending.
    pub insts: Vec<InstId>,
    pub is_fold: bool,
    pub title: String,
    pub heat: Option<String>,
    pub weight: f64,
    /// From 0 to 1, against the heaviest box.
    pub level: f64,
    pub lines: Vec<BoxLine>,
}

pub enum BoxLine {
    Instruction { inst: InstId, count: String, level: f64, mnemonic: String, operands: String, jumps: bool },
    Remark(String),
}

impl BlockBox {
    pub fn height(&self) -> f64 {
        if self.lines.is_empty() { HEADING } else { HEADING + LINE * self.lines.len() as f64 + BOTTOM_PADDING }
    }

    pub(super) fn count_width(&self) -> usize {
        let width = |line: &BoxLine| if let BoxLine::Instruction { count, .. } = line { count.len() } else { 0 };
        self.lines.iter().map(width).max().unwrap_or(0)
    }

    /// The line that shows an instruction.
    pub fn line_of(&self, wanted: InstId) -> Option<usize> {
        self.lines.iter().position(|line| matches!(line, BoxLine::Instruction { inst, .. } if *inst == wanted))
    }
}

pub fn write(compiled: Compiled, nodes: &Nodes, labels: &Labels, gauge: &Gauge) -> IndexVec<NodeId, BlockBox> {
    let writer = Writer { compiled, labels, gauge };
    let mut boxes: IndexVec<NodeId, BlockBox> = nodes.groups.iter().map(|group| writer.block_box(group)).collect();
    let heaviest = boxes.iter().map(|block| block.weight).fold(f64::MIN_POSITIVE, f64::max);
    for block in &mut boxes {
        block.level = block.weight / heaviest;
    }
    boxes
}

struct Writer<'a> {
    compiled: Compiled<'a>,
    labels: &'a Labels,
    gauge: &'a Gauge,
}

impl Writer<'_> {
    fn block_box(&self, group: &Group) -> BlockBox {
        let compiled = self.compiled;
        let insts: Vec<InstId> = group.blocks.iter().flat_map(|&block| compiled.graph.blocks[block].insts()).collect();
        let heat = self.gauge.sum(compiled, &insts).map(|sum| code_view::sum_of_lines(compiled.heat.coverage(), sum));
        let weight = compiled.heat.weight_of(self.gauge.event, &insts);
        if group.is_fold {
            let title = format!("⋯ {}", code_view::folded_blocks(group.blocks.len(), heat));
            return BlockBox { insts, is_fold: true, title, heat: None, weight, level: 0.0, lines: Vec::new() };
        }
        BlockBox {
            title: self.title(insts[0]),
            lines: self.lines(&insts),
            insts,
            is_fold: false,
            heat,
            weight,
            level: 0.0,
        }
    }

    /// `L2 b555 · Inner loop`
    fn title(&self, first: InstId) -> String {
        let mut title = self.labels.address(self.compiled.code.address(first));
        if let Some(label) = self.labels.of(first) {
            title = format!("{label} {title}");
        }
        match self.compiled.loop_around(first) {
            Some(around) if around.shape.header == first => format!("{title} · {}", loops::name(&around)),
            _ => title,
        }
    }

    fn lines(&self, insts: &[InstId]) -> Vec<BoxLine> {
        let mut lines = Vec::new();
        let mut next = insts[0];
        let calls = insts.iter().copied().filter(|&inst| self.compiled.is_java_call(inst)).take(HOTTEST_SHOWN);
        for inst in calls.chain(self.shown(insts)).collect::<std::collections::BTreeSet<_>>() {
            match inst.index() - next.index() {
                0 => {}
                1 => lines.push(self.line(next)),
                skipped => lines.push(BoxLine::Remark(format!("⋯ {}", counted(skipped, "instruction")))),
            }
            lines.push(self.line(inst));
            next = inst + 1;
        }
        lines.extend(self.unplaced_counts(insts[insts.len() - 1]));
        lines
    }

    /// The counts of a branch stand in its box where they cannot be put on its edges.
    fn unplaced_counts(&self, last: InstId) -> Option<BoxLine> {
        let mut decided = self.compiled.analysis.profile.decisions_at(self.compiled.reference(last));
        let counts = decided.find(|decision| matches!(decision.kind, DecisionKind::Branch { .. }))?;
        if outcomes(self.compiled, last).is_some() { None } else { Some(BoxLine::Remark(decisions::label(counts))) }
    }

    /// Ascending. The last two are the test and the branch.
    fn shown(&self, insts: &[InstId]) -> Vec<InstId> {
        if insts.len() <= MOST_LINES {
            return insts.to_vec();
        }
        let weight = |inst: InstId| self.compiled.heat.weight(self.gauge.event, inst);
        let (middle, end) = insts[1..].split_at(insts.len() - 3);
        let mut shown = middle.to_vec();
        shown.sort_by_cached_key(|&own| descending(weight(own)));
        shown.truncate(HOTTEST_SHOWN);
        shown.extend(end.iter().chain(&insts[..1]));
        shown.sort_unstable();
        shown
    }

    fn line(&self, inst: InstId) -> BoxLine {
        let (heat, event) = (self.compiled.heat, self.gauge.event);
        let weight = heat.weight(event, inst);
        BoxLine::Instruction {
            inst,
            count: heat.hottest(event, [inst]).map(|_| self.gauge.cell(event, weight)).unwrap_or_default(),
            level: self.gauge.level(weight),
            mnemonic: self.compiled.code.mnemonic(inst).to_owned(),
            operands: self.labels.operands(self.compiled, inst),
            jumps: self.compiled.flow(inst).jumps(),
        }
    }
}
