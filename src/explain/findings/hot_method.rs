//! Findings about whole methods and stubs.

use super::hot_loop::HOT;
use super::shares::share_of_rows;
use super::{Fact, Finding};
use crate::explain::{Analysis, Compiled};
use crate::model::{EventId, Owner, Share};

const LEAST_METHOD: Share = Share(20.0);
const LEAST_DISPATCH: Share = Share(3.0);

/// The stub that a megamorphic call goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    Interface,
    Virtual,
}

impl Dispatch {
    fn of(owner: &Owner) -> Option<Self> {
        let names = [
            ("VtableStub itbl", Self::Interface),
            ("itable stub", Self::Interface),
            ("VtableStub vtbl", Self::Virtual),
            ("vtable stub", Self::Virtual),
        ];
        names.into_iter().find(|(start, _)| owner.name.starts_with(start)).map(|(_, dispatch)| dispatch)
    }
}

pub(super) fn find(analysis: &Analysis) -> Vec<Finding> {
    let dispatches = [Dispatch::Interface, Dispatch::Virtual];
    let mut findings: Vec<Finding> = dispatches.into_iter().filter_map(|kind| megamorphic(analysis, kind)).collect();
    let methods = analysis.relevant().filter(|compiled| Dispatch::of(compiled.owner()).is_none());
    findings.extend(methods.filter_map(without_hot_loop));
    findings
}

fn without_hot_loop(compiled: Compiled) -> Option<Finding> {
    let share = compiled.whole_share()?;
    let has_hot_loop = || compiled.explained_loops().any(|explained| explained.own_share() >= Some(HOT));
    if share < LEAST_METHOD || compiled.owner().name.is_empty() || has_hot_loop() {
        return None;
    }
    let hottest = compiled.heat.hottest(EventId::FIRST, compiled.code.ids());
    Some(Finding::new(Fact::HotMethod { id: compiled.id, share }, share.0).shown_by(compiled, hottest))
}

fn megamorphic(analysis: &Analysis, dispatch: Dispatch) -> Option<Finding> {
    let profile = &analysis.profile;
    let is_stub = |owner: &Owner| Dispatch::of(owner) == Some(dispatch);
    let stubs: Vec<Compiled> = analysis.relevant().filter(|compiled| is_stub(compiled.owner())).collect();
    let mut share = share_of_rows(profile, &profile.hottest_methods, is_stub);
    if share == Share::NONE {
        share = stubs.iter().filter_map(|stub| stub.whole_share()).sum();
    }
    if share < LEAST_DISPATCH {
        return None;
    }
    let mut finding = Finding::new(Fact::MegamorphicCall { dispatch, share }, share.0 * 1.5);
    for stub in stubs {
        finding = finding.shown_by(stub, stub.code.ids());
    }
    Some(finding)
}
