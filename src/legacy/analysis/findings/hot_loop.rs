//! Findings about the hottest loops.

use super::Finding;
use crate::legacy::analysis::advice::rerun_under;
use crate::legacy::analysis::{IdiomKind, Loop, Role, Study};
use crate::legacy::isa::{self, Kind};
use crate::legacy::model::format::{capitalised, counted, estimate, listed, listed_with, percent, short_address};
use crate::legacy::model::{Benchmark, Flow};

/// A loop is worth a finding from this share of the samples.
pub(super) const HOT: f64 = 10.0;

pub fn find(study: &Study, benchmark: &Benchmark) -> Vec<Finding> {
    let profile = &study.profile;
    let is_measured = profile.is_measured();
    let ranked = study.ranked_loops();
    let hot = ranked
        .iter()
        .map(|&index| &study.loops[index])
        .filter(|found| !is_measured || profile.percent(found.own_heat, 0) >= HOT);
    let mut findings = Vec::new();
    for (rank, found) in hot.take(if is_measured { 2 } else { 1 }).enumerate() {
        let share = is_measured.then(|| profile.percent(found.own_heat, 0));
        let weight = share.unwrap_or(50.0);
        findings.push(summary(study, found, share, rank));
        if rank == 0 && found.is_body() {
            findings.extend(checks(study, found, weight));
            findings.extend(chain(study, found, share));
            findings.extend(branches(study, benchmark, found, weight).filter(|_| is_measured));
            findings.extend(registers(study, found, weight));
        }
    }
    findings
}

/// `share` is that of the rows outside inner loops.
fn summary(study: &Study, found: &Loop, share: Option<f64>, rank: usize) -> Finding {
    let (profile, facts) = (&study.profile, &found.facts);
    let subject = match facts.role {
        Role::Measurement => "The benchmark, inside JMH's measurement loop,".to_owned(),
        _ if found.has_children => "An outer loop".to_owned(),
        _ if rank > 0 => format!("Another loop, {},", found.width()),
        _ if share.is_none() && !profile.heat_is_partial() => return unmeasured(study, found),
        _ if found.is_partly_vector() => format!("One loop, {},", found.width()),
        _ => format!("One {} loop", found.width()),
    };
    let title = share.map_or_else(
        || format!("{subject} has the most placed samples"),
        |share| format!("{subject} takes {}", percent(share)),
    );
    let mut sentences = Vec::new();
    if let Some((timing, share)) = study.timing_for(0).zip(share) {
        sentences.push(format!("About {} of {}.", estimate(timing.part(share)), timing.print(100.0)));
    }
    let owner =
        profile.listing_of(found.header).map(|listing| profile.owner(listing)).filter(|_| profile.listings.len() > 1);
    sentences.extend(
        owner.filter(|_| facts.role != Role::Measurement).map(|owner| format!("It is in {}.", owner.short_name())),
    );
    if found
        .rows
        .iter()
        .filter(|&&row| study.ops[row].stores)
        .map(|&row| study.idiom_of(row).is_some_and(|idiom| idiom.kind == IdiomKind::Zeroing))
        .reduce(|a, b| a && b)
        == Some(true)
        && facts.loads == 0
    {
        sentences.push("It zeroes newly allocated memory.".to_owned());
    }
    if found.has_children {
        sentences.push("That is without the loops inside it.".to_owned());
    }
    if facts.role == Role::Measurement {
        sentences.push(harness_share(study, found));
    }
    if let Some(start) = found.starts_at {
        let bytes = profile.code[found.header].address - start;
        sentences.push(format!(
            "The loop starts outside the listing: it jumps back to {}, {} above the first printed line, so only a part of it is described.",
            short_address(start),
            counted(bytes as usize, "byte")
        ));
    } else if !found.has_children {
        sentences.extend(shape(study, found));
    }
    let kind = if found.starts_at.is_some() { "loop_starts_outside" } else { "hot_loop" };
    let weight = share.unwrap_or(50.0) * if facts.role == Role::Measurement { 0.7 } else { 1.0 } + 5.0;
    Finding::new(kind, weight, title, sentences.join(" ")).at(found.rows.iter().copied())
}

fn unmeasured(study: &Study, found: &Loop) -> Finding {
    let title = format!(
        "The main loop is {}",
        if found.facts.vector_bits == 0 || found.is_partly_vector() {
            found.width()
        } else {
            format!("vectorised ({})", found.width())
        }
    );
    let why = if study.profile.events.is_empty() {
        "Without samples, the most unrolled loop is taken as the main one."
    } else {
        ""
    };
    let detail = shape(study, found).into_iter().chain([why.to_owned()]).collect::<Vec<_>>().join(" ");
    Finding::new("hot_loop", 55.0, title, detail.trim()).at(found.rows.iter().copied())
}

fn shape(study: &Study, found: &Loop) -> Vec<String> {
    let facts = &found.facts;
    let mut sentences: Vec<String> = facts
        .step
        .iter()
        .map(|step| {
            format!("The index {} by {} per trip.", if *step < 0 { "falls" } else { "advances" }, step.unsigned_abs())
        })
        .collect();
    let absent =
        [(facts.loads, "loads"), (facts.stores, "stores"), (facts.calls, "calls")].into_iter().filter(|(n, _)| *n == 0);
    let mut absent: Vec<&str> = absent.map(|(_, noun)| noun).collect();
    let indexes =
        found.rows.iter().any(|&row| study.ops[row].loads && study.ops[row].mem.is_some_and(|mem| mem.index.is_some()));
    let has_unsigned_branch = found.rows.iter().any(|&row| {
        matches!(
            study.ops[row].cond,
            isa::Cond::Below | isa::Cond::AboveOrEqual | isa::Cond::Above | isa::Cond::BelowOrEqual
        )
    });
    if indexes && !has_unsigned_branch && facts.step.is_some() && !study.profile.attributed(found.header).is_empty() {
        absent.push("range checks");
    }
    if !absent.is_empty() {
        sentences.push(format!("It has no {}.", listed_with(&absent, " or ")));
    }
    sentences
}

fn harness_share(study: &Study, found: &Loop) -> String {
    let is_overhead = |row: usize| {
        study.idiom_of(row).is_some_and(|idiom| {
            matches!(idiom.kind, IdiomKind::Harness | IdiomKind::SafepointPoll | IdiomKind::Padding)
        })
    };
    let own = found.rows.iter().filter(|&&row| is_overhead(row)).count();
    if own == found.rows.len() {
        "All of its instructions are JMH's own. Was the benchmark's work optimised away?".to_owned()
    } else {
        format!("Of its {}, {own} are JMH's own or polls.", counted(found.rows.len(), "instruction"))
    }
}

fn checks(study: &Study, found: &Loop, weight: f64) -> Vec<Finding> {
    let finding = |kind: IdiomKind, name: &'static str, factor: f64| {
        let checks: Vec<_> = found.idioms(study, kind).collect();
        checks.first()?;
        let likely = if checks.iter().all(|check| check.likely) { "likely " } else { "" };
        let number = counted(checks.len(), &format!("{likely}{}", kind.noun()));
        let title = match (found.facts.role, checks.len()) {
            (Role::Measurement, _) => format!("The benchmark's code has {number}"),
            (_, 1) => format!("{number} stays in the loop"),
            _ => format!("{number} stay in the loop"),
        };
        let mut classes: Vec<String> = checks.iter().filter_map(|check| check.class.clone()).collect();
        classes.sort();
        classes.dedup();
        classes.truncate(3);
        let detail = if classes.is_empty() {
            "The compiler could not prove the indexes to be in range.".to_owned()
        } else {
            format!("Objects are checked against {}.", listed(&classes))
        };
        let rows = checks.iter().flat_map(|check| check.rows.iter().copied());
        Some(Finding::new(name, weight * factor, title, detail).at(rows))
    };
    finding(IdiomKind::RangeCheck, "range_checks", 0.6)
        .into_iter()
        .chain(finding(IdiomKind::TypeCheck, "type_checks", 0.4))
        .collect()
}

/// The longest chain, if it has several links or follows pointers.
fn chain(study: &Study, found: &Loop, loop_share: Option<f64>) -> Option<Finding> {
    let chain = found.facts.chains.iter().max_by_key(|chain| chain.links(study).len())?;
    let links = chain.links(study);
    let chases = links.iter().any(|&row| study.ops[row].is_load());
    let share = study.profile.share(&chain.rows);
    if !chases && (links.len() < 2 || loop_share.is_some_and(|_| share < 15.0)) {
        return None;
    }
    let title = format!("A chain of {} is carried through {}", chain.mnemonics(study), chain.through);
    let mut detail = if chases {
        "A load's address depends on what the trip before loaded.".to_owned()
    } else {
        format!("Its {} depend on one another, from trip to trip.", counted(links.len(), "instruction"))
    };
    if loop_share.is_some() {
        detail += &format!(" They hold {} of the samples.", percent(share));
    }
    Some(
        Finding::new("carried_chain", loop_share.map_or(30.0, |_| share.max(10.0) * 0.9), title, detail)
            .at(chain.rows.iter().copied()),
    )
}

/// Branches whose conditional code is sampled about as much as the rest.
fn branches(study: &Study, benchmark: &Benchmark, found: &Loop, weight: f64) -> Option<Finding> {
    let (code, profile) = (study.code(), &study.profile);
    let typical = profile.share(&found.rows) / found.rows.len() as f64;
    let is_arm = |start: usize| study.graph.predecessors(start).count() == 1;
    let arm_heat = |start: usize| {
        let rest = code.after(start).take_while(|&at| {
            is_arm(at) && study.graph.previous(at).is_some_and(|before| code.flow(before) == Flow::Next)
        });
        profile.share(&std::iter::once(start).chain(rest).collect::<Vec<_>>())
    };
    let is_live = |&branch: &usize| {
        study.idiom_of(branch).is_none()
            && study
                .graph
                .successors(branch)
                .filter(|&next| is_arm(next))
                .map(arm_heat)
                .reduce(f64::min)
                .is_some_and(|heat| heat >= typical / 4.0)
    };
    let live: Vec<usize> = found.facts.forks.iter().copied().filter(is_live).collect();
    if live.len() < 2 {
        return None;
    }
    let title = format!("The hottest loop has {}", counted(found.facts.forks.len(), "inner branch"));
    let detail = format!(
        "The conditional code of {} of them has a fair share of the samples. If the outcome follows the data, mispredictions may be the cost; samples of time alone cannot tell.",
        if live.len() == found.facts.forks.len() { "all".to_owned() } else { live.len().to_string() }
    );
    let command = benchmark.profiler.unwrap_or_default().counters().map(|name| rerun_under(benchmark, "-f 1", name));
    Some(Finding { command, ..Finding::new("branches", weight * 0.55, title, detail).at(live) })
}

fn registers(study: &Study, found: &Loop, weight: f64) -> Option<Finding> {
    let spills: Vec<_> = found.idioms(study, IdiomKind::Spill).collect();
    let parked: Vec<usize> =
        spills.iter().map(|spill| spill.anchor).filter(|&row| study.ops[row].mem.is_none()).collect();
    let on_stack = spills.len() - parked.len();
    let calls = found.facts.calls > 0;
    let (title, detail) = match parked[..] {
        [first, second] if on_stack == 0 && study.ops[first].reads == study.ops[second].writes => {
            let name = |vector: bool| {
                let op = &study.ops[first];
                let id = if op.a.is_vector() == vector { op.a } else { op.dst }.reg()?;
                isa::spelling(study.profile.arch, study.profile.operands(first), id)
            };
            (
                format!("A register is parked in {}", name(true)?),
                format!("{} is spilled and reloaded on every trip.", name(false)?),
            )
        }
        _ if spills.len() >= 4 && spills.len() * 10 >= found.rows.len() => {
            let places =
                [(on_stack, "the stack"), (parked.len(), "vector registers")].into_iter().filter(|(n, _)| *n > 0);
            let places: Vec<String> =
                places.map(|(n, place)| format!("{} to or from {place}", counted(n, "move"))).collect();
            let cause = if calls {
                "It makes calls, and almost no register survives a call to Java code."
            } else {
                "It needs more registers than there are."
            };
            ("The hottest loop spills registers".to_owned(), format!("{}. {cause}", capitalised(&listed(&places))))
        }
        _ => return None,
    };
    let moves = spills.iter().map(|spill| spill.anchor).filter(|&row| study.ops[row].kind == Kind::Move);
    Some(Finding::new("spills", weight * 0.25, title, detail).at(moves))
}
