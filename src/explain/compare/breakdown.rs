//! Where the time went. Shares are turned into time per operation first, because a share can rise while its time falls.

use super::{CodeRole, Side};
use crate::explain::{Analysis, TimeUnit};
use crate::model::{EventId, InstRef, Owner, Share};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const MOST_METHODS: usize = 8;
const MOST_LOOPS: usize = 4;

/// A cooler loop is left out.
const LEAST_LOOP: Share = Share(0.5);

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
    /// A loop of the source, with all of its copies. `role` is the method that it stands in, and `lines` has its line
    /// on each side that has it.
    SourceLoop {
        role: CodeRole,
        lines: [Option<u32>; 2],
    },
    /// A loop without a position. `rank` counts from 0, the hottest in its method.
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
            Subject::SourceLoop { .. } | Subject::Loop { .. } => PartKind::Loop,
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
    fn share_misleads(&self) -> bool {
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
        let mut entries = [entries(analyses[0], sides[0], 0)?, entries(analyses[1], sides[1], 1)?];
        pair_source_loops(&mut entries);
        let (unit, wholes) = match analyses.map(|analysis| analysis.sampled_timing()) {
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

    /// A callee that is large on both sides, and whose share misleads.
    pub fn misleading_part(&self) -> Option<&Part> {
        const LARGE: Share = Share(15.0);
        self.parts.iter().find(|part| {
            matches!(&part.subject, Subject::Method(CodeRole::Other(owner)) if owner.source.is_empty())
                && part.shares.iter().all(|&share| share >= Some(LARGE))
                && part.share_misleads()
        })
    }
}

/// The largest changes, with each loop after the method that it is a part of.
fn arranged(mut parts: Vec<Part>) -> Vec<Part> {
    parts.retain(|part| part.shares.iter().any(|&share| share >= Some(Share::NOTICEABLE)));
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
    parts.sort_by_cached_key(|part| match &part.subject {
        Subject::SourceLoop { role, .. } | Subject::Loop { role, .. } => {
            (position(&Subject::Method(role.clone())).or(position(&part.subject)), true)
        }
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

/// `None` when the side's shares are not known. `index` says which side it is.
fn entries(analysis: &Analysis, side: Side, index: usize) -> Option<Vec<Entry>> {
    let unlisted = Share::ALL - analysis.listed_share?;
    let mut entries = methods(analysis, side);
    let mut ranks: FxHashMap<CodeRole, usize> = FxHashMap::default();
    for explained in analysis.ranked_loops() {
        let Some(share) = explained.own_share().filter(|&share| share >= LEAST_LOOP) else { break };
        let compiled = explained.compiled;
        let subject = if let Some(position) = explained.position() {
            let mut lines = [None; 2];
            lines[index] = Some(position.line);
            let owner = Owner::new("", position.method);
            Subject::SourceLoop { role: CodeRole::of(&owner, side.benchmark), lines }
        } else {
            let role = CodeRole::of(compiled.owner(), side.benchmark);
            let count = ranks.entry(role.clone()).or_default();
            *count += 1;
            Subject::Loop { role, rank: *count - 1 }
        };
        let hottest = compiled.heat.hottest(EventId::FIRST, explained.shape.insts.iter().copied());
        entries.push(Entry { subject, share, inst: hottest.map(|inst| compiled.reference(inst)) });
    }
    entries.push(Entry { subject: Subject::Unlisted, share: unlisted, inst: None });
    Some(entries)
}

/// Loops of one method pair by their line. An edit moves lines, and siblings have their own, so those that are left pair
/// in their order if both sides have equally many.
fn pair_source_loops(entries: &mut [Vec<Entry>; 2]) {
    let mut methods: FxHashMap<CodeRole, [BTreeSet<u32>; 2]> = FxHashMap::default();
    for (side, entries) in entries.iter().enumerate() {
        for entry in entries {
            if let Subject::SourceLoop { role, lines } = &entry.subject {
                methods.entry(role.clone()).or_default()[side].extend(lines[side]);
            }
        }
    }
    for (side, entries) in entries.iter_mut().enumerate() {
        for entry in entries {
            let Subject::SourceLoop { role, lines } = &mut entry.subject else { continue };
            let (own, others) = (&methods[role][side], &methods[role][1 - side]);
            let Some(line) = lines[side] else { continue };
            if others.contains(&line) {
                lines[1 - side] = Some(line);
            } else if own.len() == others.len() {
                let mut in_order = own.difference(others).zip(others.difference(own));
                lines[1 - side] = in_order.find(|&(&own, _)| own == line).map(|(_, &other)| other);
            }
        }
    }
}

fn methods(analysis: &Analysis, side: Side) -> Vec<Entry> {
    let profile = &analysis.profile;
    let mut listed = Vec::new();
    let mut focuses: FxHashMap<CodeRole, Option<InstRef>> = FxHashMap::default();
    for compiled in analysis.relevant() {
        let role = CodeRole::of(compiled.owner(), side.benchmark);
        let focus = || compiled.focus(EventId::FIRST).map(|inst| compiled.reference(inst));
        let inst = *focuses.entry(role.clone()).or_insert_with(focus);
        let share = profile.scale.main_share_of(&compiled.compilation().weights).unwrap_or_default();
        listed.push(Entry { subject: Subject::Method(role), share, inst });
    }
    if profile.hottest_methods.rows.is_empty() {
        return listed;
    }
    let mut entries = Vec::new();
    for row in &profile.hottest_methods.rows {
        let role = CodeRole::of(&row.owner, side.benchmark);
        let share = profile.scale.main_share_of(&row.counts).unwrap_or_default();
        entries.push(Entry { inst: focuses.get(&role).copied().flatten(), subject: Subject::Method(role), share });
    }
    entries
}
