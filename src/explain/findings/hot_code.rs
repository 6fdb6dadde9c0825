//! Findings about single instructions and idioms, in a loop or not.

use super::{Fact, Finding, Skid};
use crate::explain::counters::allocated_bytes;
use crate::explain::idioms::{Idiom, IdiomId, IdiomKind, Meaning, NewObject};
use crate::explain::ledger::CauseKind;
use crate::explain::{Analysis, Compiled};
use crate::isa::Kind;
use crate::model::{Annotation, Arch, EventId, Flow, InstId, InstRef, Origin, Role, Share};

const LEAST_HOT_SPOT: Share = Share(10.0);
const MOST_HOT_SPOTS: usize = 2;
const LEAST_BARRIERS: Share = Share(3.0);

/// In an unrolled loop every load has a like share. With more such loads than this, none stands out.
const MOST_PEERS: usize = 3;

/// This much on or beside an idiom shows that it runs.
const WARM: Share = Share(0.1);

/// How many instructions above an idiom are asked whether its block runs.
const NEAR: usize = 8;

/// "No allocation" is said only of code that holds this much.
const ENOUGH_LISTED: Share = Share(50.0);

/// With this much in the collector or in allocation without a listing, it would mislead all the same.
const SIGN_OF_ALLOCATION: Share = Share(1.0);

/// An instruction far hotter than those around it, right after one that can take long.
#[derive(Clone, Debug)]
pub struct HotSpot {
    pub inst: InstRef,
    pub share: Share,
    pub skid: Skid,
    pub landing: Landing,
}

/// What the instruction that has the samples could be mistaken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    Plain,
    NullCheck,
    Bookkeeping,
}

pub(super) fn find(analysis: &Analysis) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for compiled in analysis.relevant() {
        findings.extend(compiled.code.ids().filter_map(|inst| hot_spot(compiled, inst)));
    }
    findings.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    findings.truncate(MOST_HOT_SPOTS);
    findings.extend(allocation(analysis));
    findings.extend(barriers(analysis));
    findings
}

impl Compiled<'_> {
    /// Whether an idiom's code runs, as far as the samples on it and next to it can tell.
    pub fn is_warm(self, idiom: &Idiom) -> bool {
        let block = self.graph.block_of(idiom.anchor);
        let runs_as_often = |&inst: &InstId| self.graph.block_of(inst) == block && self.flow(inst) == Flow::Next;
        let mut near: Vec<InstId> = self.before(idiom.anchor).take(NEAR).take_while(runs_as_often).collect();
        for &inst in &idiom.insts {
            near.push(inst);
            near.extend(self.graph.next(inst));
        }
        self.share(&near).is_none_or(|share| share >= WARM)
    }
}

fn warm_idioms(analysis: &Analysis, kind: IdiomKind) -> Vec<(Compiled<'_>, IdiomId)> {
    let mut warm = Vec::new();
    for compiled in analysis.relevant() {
        for (id, idiom) in compiled.idioms.all.iter_enumerated() {
            if idiom.kind() == kind && compiled.is_warm(idiom) {
                warm.push((compiled, id));
            }
        }
    }
    warm
}

/// The idioms' instructions, each once, and their share if it is known.
fn extent(analysis: &Analysis, idioms: &[(Compiled, IdiomId)]) -> (Vec<InstRef>, Option<Share>) {
    let mut insts = Vec::new();
    for &(compiled, id) in idioms {
        insts.extend(compiled.idioms.all[id].insts.iter().map(|&inst| compiled.reference(inst)));
    }
    insts.sort();
    insts.dedup();
    let share = insts.iter().map(|inst| analysis.compiled(inst.compilation).share(&[inst.inst])).sum();
    (insts, share)
}

fn hot_spot(compiled: Compiled, inst: InstId) -> Option<Finding> {
    let share = compiled.share(&[inst])?;
    if share < LEAST_HOT_SPOT {
        return None;
    }
    let skid = compiled.skid(inst)?;
    let is_load = skid.wait?.is_load();
    if is_load && let Some(around) = compiled.loop_around(inst) {
        let is_peer = |&&other: &&InstId| compiled.share(&[other]) > Some(share.times(0.5));
        if around.shape.insts.iter().filter(is_peer).count() > MOST_PEERS {
            return None;
        }
    }
    let checks_for_null = |annotation: &Annotation| matches!(annotation, Annotation::ImplicitException { .. });
    let landing = match compiled.idioms.of(inst).map(|idiom| &idiom.meaning) {
        _ if compiled.annotations(inst).iter().any(checks_for_null) => Landing::NullCheck,
        Some(Meaning::Poll | Meaning::Harness) => Landing::Bookkeeping,
        _ => Landing::Plain,
    };
    let fact = Fact::HotSpot(HotSpot { inst: compiled.reference(inst), share, skid, landing });
    Some(Finding::new(fact, share.0 * if is_load { 1.0 } else { 2.5 }).shown_by(compiled, [skid.inst, inst]))
}

fn allocation(analysis: &Analysis) -> Option<Finding> {
    let mut idioms = warm_idioms(analysis, IdiomKind::Allocation);
    idioms.sort_by_key(|(compiled, id)| compiled.code.address(compiled.idioms.all[*id].anchor));
    let sites = idioms.len();
    if sites == 0 {
        return if surely_allocates_nothing(analysis) { Some(Finding::new(Fact::NoAllocation, 1.0)) } else { None };
    }
    let mut objects: Vec<NewObject> = Vec::new();
    for (compiled, id) in &idioms {
        let Meaning::Allocation(allocation) = &compiled.idioms.all[*id].meaning else { continue };
        for object in &allocation.objects {
            if !objects.contains(object) {
                objects.push(object.clone());
            }
        }
    }
    idioms.extend(warm_idioms(analysis, IdiomKind::Zeroing));
    let (insts, share) = extent(analysis, &idioms);
    Some(Finding { insts, ..Finding::new(Fact::Allocation { objects, sites }, 30.0 + share.unwrap_or_default().0) })
}

fn surely_allocates_nothing(analysis: &Analysis) -> bool {
    let profile = &analysis.profile;
    let hints_at_allocation = |compiled: Compiled| compiled.code.ids().any(|inst| may_allocate(compiled, inst));
    let signs = [CauseKind::Allocation, CauseKind::Boxing, CauseKind::Gc, CauseKind::Exceptions];
    let allocates_elsewhere = analysis.benchmark().and_then(allocated_bytes).is_some()
        || signs.into_iter().any(|kind| analysis.ledger().share_of(kind) >= SIGN_OF_ALLOCATION);
    !allocates_elsewhere
        && (profile.arch.is_x86() || profile.arch == Arch::Aarch64)
        && profile.origin == Origin::Report
        && !profile.is_filled_in
        && profile.listed_share(EventId::FIRST) >= Some(ENOUGH_LISTED)
        && analysis.relevant().any(|compiled| !compiled.code.sites.is_empty())
        && !analysis.relevant().any(hints_at_allocation)
}

/// Any trace of an allocation that no rule recognised.
fn may_allocate(compiled: Compiled, inst: InstId) -> bool {
    let op = &compiled.ops[inst];
    let instruction = &compiled.code.instructions[inst];
    op.kind == Kind::Prefetch
        || matches!(instruction.role(), Some(Role::NewInstance | Role::NewArray))
        || (op.stores
            && op.bytes == 8
            && compiled.thread_offset(inst).is_some()
            && !stores_code_address(compiled, inst))
}

/// The stub of a return poll leaves its own address in the thread.
fn stores_code_address(compiled: Compiled, store: InstId) -> bool {
    let Some(origin) = compiled.origin(store, compiled.ops[store].a) else { return false };
    let op = &compiled.ops[origin];
    !op.loads && (op.a.imm().is_some() || op.mem.is_some_and(|mem| mem.is_near_code))
}

fn barriers(analysis: &Analysis) -> Option<Finding> {
    let idioms = warm_idioms(analysis, IdiomKind::GcBarrier);
    let (insts, share) = extent(analysis, &idioms);
    let share = share.filter(|&share| share >= LEAST_BARRIERS)?;
    let barriers = idioms.iter().map(|&(compiled, id)| (compiled.id, id)).collect();
    Some(Finding { insts, ..Finding::new(Fact::GcBarriers { barriers, share }, 5.0 + share.0 * 0.35) })
}
