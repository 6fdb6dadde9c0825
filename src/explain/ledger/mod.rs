//! Every sample of a profile, given to exactly one kind of cause.
//!
//! Listed code is read instruction by instruction, after [`late`] has given each sample to what it waited for.
//! What has no listing is read from JMH's [`tables`], by the [`families`] of its names. The shares are estimates:
//! unlike the listing, the ledger moves numbers.

mod account;
mod branches;
mod calls;
mod chains;
mod entailed;
mod families;
mod idioms;
mod kinds;
mod late;
mod loads;
mod roles;
mod sharing;
mod skid;
mod tables;
pub mod untimed;
mod vectors;
pub mod waiting;

pub use branches::follows_data;
pub use calls::{invoked, may_be_java, warm_calls};
pub use entailed::{listed_callees, reads_of_new_result, takers_of_quotient};
pub use families::builds_stack_trace;
pub use idioms::shows_pressure;
pub use kinds::{CauseKind, Certainty};
pub use skid::{Skid, Wait};
pub use vectors::fallen_back;

use super::Analysis;
use super::bound::CriticalChain;
use super::idioms::IdiomId;
use crate::model::{CompilationId, InstId, InstRef, LoopId, Owner, Share, descending};
use account::Account;
use roles::Roles;

/// Entries below this are rounding.
const NEGLIGIBLE: Share = Share(0.005);

#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: CauseKind,
    /// Of all samples of the first event.
    pub share: Share,
    pub holder: Holder,
    pub evidence: Evidence,
}

/// Where an entry's samples fell.
#[derive(Clone, Debug)]
pub enum Holder {
    /// `insts` ascend. The samples themselves landed on the instructions after them.
    Listed { compilation: CompilationId, insts: Vec<InstId> },
    /// The part of a table's row that has no listing.
    Row(Owner),
    /// What the tables count, but do not name.
    Rest,
}

/// Why an entry has its kind.
#[derive(Clone, Debug)]
pub enum Evidence {
    Idiom(IdiomId),
    Chain(CriticalChain),
    /// A load whose address follows the data.
    Load(InstId),
    /// A branch on data that goes both ways.
    Branch(InstId),
    /// The ordinary code of a loop without those inside it, or the code outside all loops.
    Code(Option<LoopId>),
    /// The name of the function, or of the inlined method.
    Name,
    /// Calls and timestamps for reading the time.
    Clock,
    /// The kernel hands out pages of a heap that was not touched before.
    PageFault,
    /// Common code of the JVM or the C library, counted with the family that is hottest there.
    Helper,
    None,
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    /// Largest first. Their shares add up to 100%. Empty when the profile has no shares.
    pub entries: Vec<Entry>,
}

/// The entries of one kind, summed.
#[derive(Clone, Debug)]
pub struct Line {
    pub kind: CauseKind,
    pub share: Share,
    /// Ascending.
    pub insts: Vec<InstRef>,
}

impl Entry {
    pub fn insts(&self) -> Vec<InstRef> {
        match &self.holder {
            Holder::Listed { compilation, insts } => {
                insts.iter().map(|&inst| InstRef { compilation: *compilation, inst }).collect()
            }
            Holder::Row(_) | Holder::Rest => Vec::new(),
        }
    }

    pub fn compilation(&self) -> Option<CompilationId> {
        match self.holder {
            Holder::Listed { compilation, .. } => Some(compilation),
            Holder::Row(_) | Holder::Rest => None,
        }
    }

    pub fn owner<'a>(&'a self, analysis: &'a Analysis) -> Option<&'a Owner> {
        match &self.holder {
            Holder::Listed { compilation, .. } => Some(&analysis.profile.compilations[*compilation].owner),
            Holder::Row(owner) => Some(owner),
            Holder::Rest => None,
        }
    }
}

impl Ledger {
    pub(super) fn new(analysis: &Analysis) -> Self {
        // A part of a profile would give other figures than its sender saw.
        if analysis.profile.scale.main_share(0.0).is_none() || analysis.profile.quoted.verdict.is_some() {
            return Self::default();
        }
        let mut entries = match &analysis.profile.stacks {
            Some(stacks) if analysis.profile.origin == crate::model::Origin::Stacks => waiting::of_stacks(stacks),
            _ => Self::of_samples(analysis),
        };
        waiting::add(analysis, &mut entries);
        entries.sort_by_cached_key(|own| descending(own.share.0));
        Self { entries }
    }

    fn of_samples(analysis: &Analysis) -> Vec<Entry> {
        let roles = Roles::new(analysis);
        let mut entries = Vec::new();
        for compiled in analysis.relevant() {
            entries.extend(Account::new(compiled).into_iter().flat_map(|account| account.settle(&roles)));
        }
        entries.extend(tables::unlisted(analysis, &roles, &entries));

        let total: Share = entries.iter().map(|entry| entry.share).sum();
        if total < Share::ALL {
            let share = Share::ALL - total;
            entries.push(Entry { kind: CauseKind::Unknown, share, holder: Holder::Rest, evidence: Evidence::None });
        }
        entries.retain(|entry| entry.share >= NEGLIGIBLE);
        // JMH rounds each line, and the margins of a region hold samples that the tables count elsewhere.
        let total: Share = entries.iter().map(|entry| entry.share).sum();
        for entry in &mut entries {
            entry.share = entry.share.times(Share::ALL.0 / total.0);
        }
        entries
    }

    /// Largest first.
    pub fn entries_of(&self, kind: CauseKind) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    pub fn share_of(&self, kind: CauseKind) -> Share {
        self.entries_of(kind).map(|entry| entry.share).sum()
    }

    /// The samples in which the kernel hands out the pages of a fresh heap. That is no fault of the code.
    pub fn page_faults(&self) -> Share {
        self.entries.iter().filter(|entry| matches!(entry.evidence, Evidence::PageFault)).map(|entry| entry.share).sum()
    }

    /// The samples that the score's time is spread over: all but those of other threads.
    pub fn benchmark_share(&self) -> Share {
        Share::ALL - self.share_of(CauseKind::OtherThreads)
    }

    /// Largest first.
    pub fn lines(&self) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        for entry in &self.entries {
            match lines.iter_mut().find(|line| line.kind == entry.kind) {
                Some(line) => {
                    line.share += entry.share;
                    line.insts.extend(entry.insts());
                }
                None => lines.push(Line { kind: entry.kind, share: entry.share, insts: entry.insts() }),
            }
        }
        for line in &mut lines {
            line.insts.sort_unstable();
        }
        lines.sort_by_cached_key(|own| descending(own.share.0));
        lines
    }
}
