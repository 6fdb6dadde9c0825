//! A profile in the JSON model.

use super::causes::{self, CauseJson, LineJson};
use super::code::{RegionJson, RowJson};
use super::decisions::{DecisionJson, decisions};
use super::facts::{self, FindingJson, IdiomJson, LoopJson};
use super::{Address, rounded};
use crate::explain::{Analysis, Compiled};
use crate::link::Profile;
use crate::model::{Arch, CountMode, Event, EventId, Origin, Table};
use crate::words;
use serde::{Serialize, Serializer};

pub struct ProfileJson {
    analysis: Analysis,
}

impl ProfileJson {
    /// Analyses every compilation now, on this thread, so that only the writing is left.
    pub fn new(analysis: Analysis) -> Self {
        by_address(&analysis);
        analysis.findings();
        analysis.causes();
        Self { analysis }
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    origin: Origin,
    arch: Arch,
    count_mode: CountMode,
    events: &'a [Event],
    listed_percent: Option<f64>,
    regions: Vec<RegionJson<'a>>,
    hottest_regions: Vec<RowJson<'a>>,
    hottest_methods: Vec<RowJson<'a>>,
    distribution: Vec<RowJson<'a>>,
    loops: Vec<LoopJson<'a>>,
    open_loops: Vec<LoopJson<'a>>,
    idioms: Vec<IdiomJson<'a>>,
    findings: Vec<FindingJson>,
    ledger: Vec<LineJson>,
    stacks: Option<causes::StacksJson>,
    calls: Vec<causes::CallJson<'a>>,
    causes: Vec<CauseJson>,
    verdict: Option<String>,
    decisions: Vec<DecisionJson<'a>>,
}

impl Serialize for ProfileJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let analysis = &self.analysis;
        let profile = &analysis.profile;
        let compilations = by_address(analysis);
        let (loops, open_loops) = facts::loops(&compilations);
        let findings = words::findings::of_profile(analysis).into_iter().map(|remark| {
            let addresses = remark.insts.iter().map(|&inst| Address(analysis.address(inst))).collect();
            FindingJson::new(remark, addresses)
        });
        let fields = Fields {
            origin: profile.origin,
            arch: profile.arch,
            count_mode: profile.scale.mode,
            events: &profile.scale.events.raw,
            listed_percent: profile.listed_share(EventId::FIRST).map(|share| rounded(share.0)),
            regions: profile.regions.indices().map(|id| RegionJson::new(analysis, id)).collect(),
            hottest_regions: rows(profile, &profile.hottest_regions),
            hottest_methods: rows(profile, &profile.hottest_methods),
            distribution: rows(profile, &profile.distribution),
            loops,
            open_loops,
            idioms: compilations.iter().flat_map(|&compiled| facts::idioms(compiled)).collect(),
            findings: findings.collect(),
            ledger: causes::ledger(analysis),
            stacks: causes::stacks(analysis),
            calls: causes::calls(analysis),
            causes: causes::causes(analysis),
            verdict: words::causes::verdict(analysis).map(|verdict| verdict.message()),
            decisions: decisions(profile),
        };
        fields.serialize(serializer)
    }
}

fn by_address(analysis: &Analysis) -> Vec<Compiled<'_>> {
    let mut all: Vec<Compiled> = analysis.profile.compilations.indices().map(|id| analysis.compiled(id)).collect();
    all.sort_by_cached_key(|compiled| compiled.code.instructions.first().map(|first| first.address));
    all
}

fn rows<'a>(profile: &Profile, table: &'a Table) -> Vec<RowJson<'a>> {
    table.rows.iter().map(|row| RowJson::new(profile, row)).collect()
}
