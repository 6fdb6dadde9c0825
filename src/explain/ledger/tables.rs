//! The samples that have no listing, from JMH's tables.
//!
//! The table of methods names the hottest twenty. The distribution tells how much more each source has. A function
//! of the JVM seldom says whom it works for: `CodeCache::find_blob` serves stack traces and the compilers alike. So
//! such helpers are counted with the family that leads there, if one does.

use super::families::{self, Family};
use super::roles::Roles;
use super::{CauseKind, Entry, Evidence, Holder};
use crate::explain::Analysis;
use crate::explain::counters::allocated_bytes;
use crate::model::{CompilationId, Library, Owner, Share, TableRow, Tier};
use rustc_hash::FxHashMap;

/// A family leads if it has this part of the named samples in the JVM.
const LEADING: f64 = 0.2;
/// Printing assembly costs up to this many times as much in writing as in the JVM's own named functions.
const WRITING_PER_PRINTING: f64 = 15.0;

/// `listed` has the entries of the listed code.
pub fn unlisted(analysis: &Analysis, roles: &Roles, listed: &[Entry]) -> Vec<Entry> {
    let rows = rows_without_listing(analysis, listed);
    let context = Context::new(analysis, roles, listed, &rows);
    let mut entries: Vec<Entry> = Vec::new();
    for Row { owner, family, share } in rows {
        let (kind, evidence) = context.classify(owner, family);
        entries.push(Entry { kind, share, holder: Holder::Row(owner.clone()), evidence });
    }

    let mut unnamed: FxHashMap<Source, Share> = FxHashMap::default();
    for row in &analysis.profile.distribution.rows {
        *unnamed.entry(Source::of(&row.owner)).or_default() += share_of(analysis, row);
    }
    for entry in listed.iter().chain(&entries) {
        if let Some(rest) = entry.owner(analysis).and_then(|owner| unnamed.get_mut(&Source::of(owner))) {
            *rest = *rest - entry.share;
        }
    }
    for source in [Source::Interpreter, Source::Jvm, Source::CLibrary, Source::Kernel] {
        if let Some(&share) = unnamed.get(&source).filter(|&&share| share > Share::NONE) {
            let (kind, evidence) = context.classify_unnamed(source);
            entries.push(Entry { kind, share, holder: Holder::Rest, evidence });
        }
    }
    entries
}

/// A function's samples that no listing has.
struct Row<'a> {
    owner: &'a Owner,
    family: Family,
    share: Share,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Interpreter,
    Jvm,
    CLibrary,
    Kernel,
    Other,
}

impl Source {
    fn of(owner: &Owner) -> Self {
        match owner.tier() {
            Tier::Interpreter => Self::Interpreter,
            Tier::Jvm => Self::Jvm,
            Tier::Kernel => Self::Kernel,
            _ if owner.symbol.library == Library::C => Self::CLibrary,
            _ => Self::Other,
        }
    }
}

fn share_of(analysis: &Analysis, row: &TableRow) -> Share {
    analysis.profile.scale.main_share_of(&row.counts).unwrap_or_default()
}

/// Each row of the table of methods, less what the listing has of it. Without that table, the regions stand in.
fn rows_without_listing<'a>(analysis: &'a Analysis, listed: &[Entry]) -> Vec<Row<'a>> {
    let profile = &analysis.profile;
    let mut rows: Vec<(&Owner, Share)> =
        profile.table_of_methods().rows.iter().map(|row| (&row.owner, share_of(analysis, row))).collect();
    if !profile.native_functions.is_empty() {
        // Exact samples name all native code, and not just the top of the table.
        rows.retain(|(owner, _)| !profile.native_functions.iter().any(|native| native.owner.source == owner.source));
        rows.extend(profile.native_functions.iter().map(|row| (&row.owner, share_of(analysis, row))));
    }
    if rows.is_empty() {
        let totals = profile.regions.iter().filter_map(|region| Some((&region.owner, region.total.as_ref()?)));
        rows.extend(totals.filter_map(|(owner, total)| Some((owner, profile.scale.main_share_of(total)?))));
    }
    let mut covered: FxHashMap<(&str, Option<u32>), Share> = FxHashMap::default();
    let key =
        |id: CompilationId| (profile.compilations[id].owner.name.as_str(), profile.compilations[id].owner.compile_id);
    for entry in listed {
        if let Some(compilation) = entry.compilation() {
            *covered.entry(key(compilation)).or_default() += entry.share;
        }
    }
    for (owner, share) in &mut rows {
        if let Some(covered) = covered.get_mut(&(owner.name.as_str(), owner.compile_id)) {
            let common = Share(covered.0.min(share.0));
            *covered = *covered - common;
            *share = *share - common;
        }
    }
    rows.retain(|&(_, share)| share > Share::NONE);
    rows.into_iter().map(|(owner, share)| Row { owner, family: families::of(owner), share }).collect()
}

/// What the profile as a whole says about a function whose name does not tell.
struct Context<'a> {
    roles: &'a Roles<'a>,
    /// The family that the JVM's helpers work for.
    leader: Option<CauseKind>,
    /// The writing is no more than the printing of assembly explains.
    prints_assembly: bool,
    /// The C library does more than that.
    is_busy_in_c: bool,
    /// The kind of what takes fresh memory, if anything does.
    allocates: Option<CauseKind>,
}

impl<'a> Context<'a> {
    fn new(analysis: &Analysis, roles: &'a Roles, listed: &[Entry], rows: &[Row]) -> Self {
        use CauseKind::*;
        let sum =
            |wanted: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| wanted(row)).map(|row| row.share).sum::<Share>();
        let of_kind =
            |kind: CauseKind| sum(&|row| row.family == Family::Of(kind) && !families::is_graal(&row.owner.name));
        let named_in_jvm = sum(&|row| row.owner.tier() == Tier::Jvm && row.family != Family::Nameless);
        let candidates = [OtherThreads, Gc, Allocation, Locking, Exceptions].map(|kind| (kind, of_kind(kind)));
        let leader = candidates.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let leader = leader.filter(|&(_, share)| share > Share::NONE && share >= named_in_jvm.times(LEADING));

        let in_listing =
            |kind: CauseKind| listed.iter().filter(|entry| entry.kind == kind).map(|entry| entry.share).sum::<Share>();
        let has_bytes = analysis.benchmark().and_then(allocated_bytes).is_some();
        let allocates = if in_listing(Boxing) > in_listing(Allocation) {
            Some(Boxing)
        } else if has_bytes || in_listing(Allocation) + of_kind(Allocation) > Share::NONE {
            Some(Allocation)
        } else {
            None
        };
        let writing = sum(&|row| row.family == Family::Writing);
        Self {
            roles,
            leader: leader.map(|(kind, _)| kind),
            prints_assembly: writing < of_kind(OtherThreads).times(WRITING_PER_PRINTING),
            is_busy_in_c: sum(&|row| row.owner.symbol.library == Library::C && row.family != Family::Writing)
                > of_kind(OtherThreads).times(2.0),
            allocates,
        }
    }

    fn classify(&self, owner: &Owner, family: Family) -> (CauseKind, Evidence) {
        if let Some(kind) = self.roles.kind_in_family(owner, family).or_else(|| self.roles.kind_of_unlisted(owner)) {
            return (kind, Evidence::Name);
        }
        let source = Source::of(owner);
        match (family, self.allocates) {
            (Family::Java | Family::Handle | Family::VectorApi, _) => (CauseKind::Unknown, Evidence::None),
            (Family::Clock, _) if self.roles.jmh_reads_clock() => (CauseKind::Harness, Evidence::Clock),
            (Family::Clock, _) => (CauseKind::LibraryCall, Evidence::Clock),
            (Family::PageFault, Some(_)) => (CauseKind::OtherThreads, Evidence::PageFault),
            (Family::Spin, _) if self.leader == Some(CauseKind::Locking) => (CauseKind::Locking, Evidence::Name),
            (Family::Spin, _) => (CauseKind::Gc, Evidence::Name),
            (Family::Writing, _) if self.prints_assembly => (CauseKind::OtherThreads, Evidence::Helper),
            (Family::Fill, Some(_)) if !self.formats_messages() => (CauseKind::Zeroing, Evidence::Name),
            (Family::Copy, _) if !self.formats_messages() => (CauseKind::Copying, Evidence::Name),
            (Family::Nameless, _) => self.classify_unnamed(source),
            _ => match self.classify_unnamed(source) {
                (CauseKind::Unknown, _) => (CauseKind::LibraryCall, Evidence::Name),
                by_context => by_context,
            },
        }
    }

    /// The JVM formats a message for each exception that it creates, and for each line of assembly.
    fn formats_messages(&self) -> bool {
        self.leader == Some(CauseKind::Exceptions)
            || (self.leader == Some(CauseKind::OtherThreads) && !self.is_busy_in_c)
    }

    fn classify_unnamed(&self, source: Source) -> (CauseKind, Evidence) {
        let interpreter = Owner::new(Owner::INTERPRETER, "");
        let kind = match (source, self.leader) {
            (Source::Interpreter, _) => {
                return (self.roles.kind_by_name(&interpreter).unwrap_or(CauseKind::NotCompiled), Evidence::Name);
            }
            (Source::Jvm, Some(leader)) => leader,
            (Source::CLibrary, Some(leader)) if self.formats_messages() => leader,
            (Source::Jvm | Source::CLibrary | Source::Kernel, _)
                if self.roles.is_self_contained && self.allocates.is_none() =>
            {
                CauseKind::OtherThreads
            }
            _ => return (CauseKind::Unknown, Evidence::None),
        };
        (kind, Evidence::Helper)
    }
}
