//! Where the time went. Shares are turned into time per operation first, because a share can rise while its time falls.

use super::{CodeRole, Side};
use crate::explain::{Analysis, TimeUnit};
use crate::model::{EventId, InstRef, Share};
use rustc_hash::FxHashMap;

const MOST_METHODS: usize = 8;
const MOST_LOOPS: usize = 4;
const MOST_LOOPS_OF_A_METHOD: usize = 3;

/// A part needs this share on one of the sides.
const LEAST_PART: Share = Share(1.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Method,
    /// Loops and unlisted code are parts of the methods, and do not add to them.
    Loop,
    Unlisted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Method(CodeRole),
    /// `rank` counts from 0, the hottest in its method.
    Loop {
        role: CodeRole,
        rank: usize,
    },
    Unlisted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub subject: Subject,
    /// `None` where the side's tables or listing do not have it.
    pub shares: [Option<Share>; 2],
    /// In the breakdown's unit.
    pub values: [f64; 2],
    pub insts: [Option<InstRef>; 2],
}

impl Part {
    pub fn kind(&self) -> PartKind {
        match self.subject {
            Subject::Method(_) => PartKind::Method,
            Subject::Loop { .. } => PartKind::Loop,
            Subject::Unlisted => PartKind::Unlisted,
        }
    }

    pub fn change(&self) -> f64 {
        self.values[1] - self.values[0]
    }

    fn share_change(&self) -> f64 {
        (self.shares[1].unwrap_or_default() - self.shares[0].unwrap_or_default()).0
    }

    /// Its share clearly moves one way, and its time the other.
    pub fn share_misleads(&self) -> bool {
        self.share_change().abs() >= 3.0
            && self.share_change() * self.change() < 0.0
            && self.change().abs() >= 0.1 * self.values[0]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakdown {
    /// `None` when the values are shares, because a side has no time per operation.
    pub unit: Option<TimeUnit>,
    /// By the size of the change, with loops under their methods.
    pub parts: Vec<Part>,
}

impl Breakdown {
    pub(super) fn new(sides: [Side; 2]) -> Option<Self> {
        let analyses = [sides[0].analysis?, sides[1].analysis?];
        let entries = [entries(analyses[0], sides[0])?, entries(analyses[1], sides[1])?];
        let (unit, wholes) = match analyses.map(|analysis| analysis.timing_for(EventId::FIRST)) {
            [Some(one), Some(other)] => {
                let unit =
                    if one.unit == other.unit { one.unit } else { TimeUnit::suiting(one.nanos.min(other.nanos)) };
                (Some(unit), [one, other].map(|timing| timing.nanos / unit.nanos()))
            }
            _ => (None, [Share::ALL.0; 2]),
        };
        let mut parts: Vec<Part> = Vec::new();
        let mut indices: FxHashMap<Subject, usize> = FxHashMap::default();
        for (side, entries) in entries.into_iter().enumerate() {
            for Entry { subject, share, inst } in entries {
                let index = *indices.entry(subject.clone()).or_insert(parts.len());
                if index == parts.len() {
                    parts.push(Part { subject, shares: [None; 2], values: [0.0; 2], insts: [None; 2] });
                }
                let part = &mut parts[index];
                *part.shares[side].get_or_insert_default() += share;
                part.values[side] += share.0 * (wholes[side] / 100.0);
                part.insts[side] = part.insts[side].or(inst);
            }
        }
        Some(Self { unit, parts: arranged(parts) })
    }

    /// A method whose share misleads, or else the largest change among several large methods.
    pub fn notable_part(&self) -> Option<&Part> {
        const LARGE: Share = Share(15.0);
        self.unit?;
        let is_large = |part: &&Part| {
            part.kind() == PartKind::Method
                && part.change() != 0.0
                && part.shares.iter().any(|&share| share >= Some(LARGE))
        };
        let large: Vec<&Part> = self.parts.iter().filter(is_large).collect();
        if large.len() < 2 {
            return None;
        }
        let callee = large.iter().find(|part| part.subject != Subject::Method(CodeRole::Benchmark));
        large.iter().find(|part| part.share_misleads()).or(callee).copied()
    }
}

/// The largest changes, with each loop after the method that it is a part of.
fn arranged(mut parts: Vec<Part>) -> Vec<Part> {
    parts.retain(|part| part.shares.iter().any(|&share| share >= Some(LEAST_PART)));
    parts.sort_by(|one, other| {
        other.change().abs().total_cmp(&one.change().abs()).then(other.values[0].total_cmp(&one.values[0]))
    });
    for (kind, most) in [(PartKind::Method, MOST_METHODS), (PartKind::Loop, MOST_LOOPS)] {
        let mut seen = 0;
        parts.retain(|part| {
            seen += usize::from(part.kind() == kind);
            part.kind() != kind || seen <= most
        });
    }
    let subjects: Vec<Subject> = parts.iter().map(|part| part.subject.clone()).collect();
    let position = |subject: &Subject| subjects.iter().position(|other| other == subject);
    parts.sort_by_key(|part| match &part.subject {
        Subject::Loop { role, .. } => (position(&Subject::Method(role.clone())).or(position(&part.subject)), true),
        subject => (position(subject), false),
    });
    parts
}

/// What one side has of a subject.
struct Entry {
    subject: Subject,
    share: Share,
    inst: Option<InstRef>,
}

/// `None` when the side's shares are not known.
fn entries(analysis: &Analysis, side: Side) -> Option<Vec<Entry>> {
    let profile = &analysis.profile;
    let unlisted = Share::ALL - profile.listed_share(EventId::FIRST)?;
    let mut entries = methods(analysis, side);
    let mut ranks: FxHashMap<CodeRole, usize> = FxHashMap::default();
    for explained in analysis.ranked_loops() {
        let Some(share) = explained.own_share().filter(|&share| share > Share::NONE) else { break };
        let compiled = explained.compiled;
        let role = CodeRole::of(compiled.owner(), side.benchmark);
        let rank = ranks.entry(role.clone()).or_default();
        if *rank < MOST_LOOPS_OF_A_METHOD {
            let hottest = compiled.heat.hottest(EventId::FIRST, explained.shape.insts.iter().copied());
            let inst = hottest.map(|inst| compiled.reference(inst));
            entries.push(Entry { subject: Subject::Loop { role, rank: *rank }, share, inst });
        }
        *rank += 1;
    }
    entries.push(Entry { subject: Subject::Unlisted, share: unlisted, inst: None });
    Some(entries)
}

fn methods(analysis: &Analysis, side: Side) -> Vec<Entry> {
    let profile = &analysis.profile;
    let mut listed = Vec::new();
    let mut focuses: FxHashMap<CodeRole, Option<InstRef>> = FxHashMap::default();
    for compiled in analysis.relevant() {
        let role = CodeRole::of(compiled.owner(), side.benchmark);
        let focus = || compiled.focus(EventId::FIRST).map(|inst| compiled.reference(inst));
        let inst = *focuses.entry(role.clone()).or_insert_with(focus);
        let share = profile.scale.share_of(EventId::FIRST, &compiled.compilation().weights).unwrap_or_default();
        listed.push(Entry { subject: Subject::Method(role), share, inst });
    }
    if profile.hottest_methods.rows.is_empty() {
        return listed;
    }
    let mut entries = Vec::new();
    for row in &profile.hottest_methods.rows {
        let role = CodeRole::of(&row.owner, side.benchmark);
        let share = profile.scale.share_of(EventId::FIRST, &row.counts).unwrap_or_default();
        entries.push(Entry { inst: focuses.get(&role).copied().flatten(), subject: Subject::Method(role), share });
    }
    entries
}
