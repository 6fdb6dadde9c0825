//! Findings about the hottest loops.

use super::Remark;
use super::code::time_taken;
use crate::explain::findings::{HotLoop, Overhead, Recompiled};
use crate::explain::idioms::{Idiom, IdiomKind};
use crate::explain::{Compiled, ExplainedLoop, Role};
use crate::flow::Chain;
use crate::isa;
use crate::model::{Coverage, InstId, Share, short_method};
use crate::words::idioms::noun;
use crate::words::loops::{chain_holder, chain_mnemonics, estimate, width};
use crate::words::numbers::{self, capitalised, counted, listed, listed_with, short_address};

/// A longer list of classes is cut, and says so.
const MOST_CLASSES: usize = 4;

pub(super) fn hot_loop(explained: ExplainedLoop, hot: &HotLoop) -> Remark {
    let ExplainedLoop { compiled, shape, facts, .. } = explained;
    let has_inlined_code = || shape.insts.iter().any(|&inst| compiled.code.attributed(inst).nth(1).is_some());
    let subject = match facts.role {
        Role::Measurement if facts.work.calls > 0 && !has_inlined_code() => "JMH's own loop".to_owned(),
        Role::Measurement => "The benchmark, inside JMH's measurement loop,".to_owned(),
        _ if shape.has_children => "An outer loop".to_owned(),
        _ if !hot.is_hottest => format!("Another loop, {},", width(&explained)),
        _ if hot.share.is_none() && compiled.heat.coverage() != Coverage::Partial => return unmeasured(explained, hot),
        _ if explained.is_partly_vector() => format!("One loop, {},", width(&explained)),
        _ => format!("One {} loop", width(&explained)),
    };
    let title = match hot.share {
        Some(share) => format!("{subject} takes {}", numbers::share(share)),
        None => format!("{subject} has the most placed samples"),
    };
    let mut sentences = Vec::from_iter(hot.share.and_then(|share| time_taken(compiled.analysis, share)));
    if compiled.analysis.profile.compilations.len() > 1 && facts.role != Role::Measurement {
        sentences.push(format!("It is in {}.", compiled.owner().short_name()));
    }
    if hot.only_zeroes {
        sentences.push("It zeroes newly allocated memory.".to_owned());
    }
    if shape.has_children {
        sentences.push("That is without the loops inside it.".to_owned());
    }
    sentences.extend(hot.overhead.map(|own| overhead(own, shape.insts.len())));
    let Some(start) = shape.starts_at else {
        if !shape.has_children {
            sentences.extend(body(explained, hot));
        }
        return Remark::new("hot_loop", title, sentences.join(" "));
    };
    sentences.push(format!(
        "The loop starts outside the listing: it jumps back to {}, {} above the first printed line, so only a part of \
         it is described.",
        short_address(start),
        counted(compiled.code.address(shape.header).abs_diff(start) as usize, "byte")
    ));
    Remark::new("loop_starts_outside", title, sentences.join(" "))
}

fn unmeasured(explained: ExplainedLoop, hot: &HotLoop) -> Remark {
    let width = width(&explained);
    let is_vector = explained.facts.work.vector.is_some() && !explained.is_partly_vector();
    let title = format!("The main loop is {}", if is_vector { format!("vectorised ({width})") } else { width });
    let mut sentences = body(explained, hot);
    if explained.compiled.heat.coverage() == Coverage::None {
        sentences.push("Without samples, the most unrolled loop is taken as the main one.".to_owned());
    }
    Remark::new("hot_loop", title, sentences.join(" "))
}

fn body(explained: ExplainedLoop, hot: &HotLoop) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(step) = explained.facts.carried.step() {
        let moves = if step < 0 { "falls" } else { "advances" };
        sentences.push(format!("The index {moves} by {} per trip.", step.unsigned_abs()));
    }
    let work = &explained.facts.work;
    let lacks = [
        (work.loads == 0, "loads"),
        (work.stores == 0, "stores"),
        (work.calls == 0, "calls"),
        (hot.lacks_range_checks, "range checks"),
    ];
    let absent: Vec<&str> = lacks.into_iter().filter(|&(is_absent, _)| is_absent).map(|(_, noun)| noun).collect();
    if !absent.is_empty() {
        sentences.push(format!("It has no {}.", listed_with(&absent, " or ")));
    }
    sentences.extend(estimate(&explained));
    sentences
}

fn overhead(own: Overhead, all: usize) -> String {
    if own.is_everything {
        return "All of its instructions are JMH's own. Was the benchmark's work optimised away?".to_owned();
    }
    format!("Of its {}, {} are JMH's own or polls.", counted(all, "instruction"), own.instructions)
}

pub(super) fn recompiled(explained: ExplainedLoop, recompiled: &Recompiled) -> Remark {
    let place = explained
        .position()
        .map(|position| format!(" of {} near line {}", short_method(position.method), position.line));
    let detail = format!(
        "The loop{} has samples in {} compilations, {} in all, so the score mixes them. Warm up for longer.",
        place.unwrap_or_default(),
        recompiled.compilations,
        numbers::share(recompiled.share)
    );
    Remark::new("still_compiling", "The JIT was still at work during the measurement", detail)
}

pub(super) fn checks(explained: ExplainedLoop, kind: IdiomKind) -> Remark {
    let checks: Vec<&Idiom> = explained.idioms(kind).collect();
    let likely = if checks.iter().all(|check| check.is_likely) { "likely " } else { "" };
    let number = counted(checks.len(), &format!("{likely}{}", noun(kind)));
    let title = match (explained.facts.role, checks.len()) {
        (Role::Measurement, _) => format!("The benchmark's code has {number}"),
        (_, 1) => format!("{number} stays in the loop"),
        _ => format!("{number} stay in the loop"),
    };
    if kind == IdiomKind::RangeCheck {
        return Remark::new("range_checks", title, "The compiler could not prove the indexes to be in range.");
    }
    let mut classes: Vec<String> = checks.iter().filter_map(|check| check.class()).map(str::to_owned).collect();
    classes.sort();
    classes.dedup();
    if classes.len() > MOST_CLASSES {
        classes.splice(MOST_CLASSES - 1.., [counted(classes.len() - (MOST_CLASSES - 1), "other class")]);
    }
    let detail =
        if classes.is_empty() { String::new() } else { format!("Objects are checked against {}.", listed(&classes)) };
    Remark::new("type_checks", title, detail)
}

pub(super) fn chain(compiled: Compiled, chain: &Chain, follows_pointers: bool, share: Option<Share>) -> Remark {
    let title =
        format!("A chain of {} is carried through {}", chain_mnemonics(compiled, chain), chain_holder(compiled, chain));
    let mut detail = if follows_pointers {
        "A load's address depends on what the trip before loaded.".to_owned()
    } else {
        format!("Its {} depend on one another, from trip to trip.", counted(chain.links.len(), "instruction"))
    };
    if let Some(share) = share {
        detail += &format!(" They hold {} of the samples.", numbers::share(share));
    }
    Remark::new("carried_chain", title, detail)
}

pub(super) fn branches(explained: ExplainedLoop, live: usize) -> Remark {
    let all = explained.facts.forks.len();
    let detail = format!(
        "The conditional code of {} of them has a fair share of the samples. If the outcome follows the data, \
         mispredictions may be the cost; only a hardware counter can tell.",
        if live == all { "all".to_owned() } else { live.to_string() }
    );
    Remark::new("branches", format!("The hottest loop has {}", counted(all, "inner branch")), detail)
}

pub(super) fn parked_register(compiled: Compiled, inst: InstId) -> Remark {
    let op = &compiled.ops[inst];
    let [vector, general] = if op.a.is_vector() { [op.a, op.dst] } else { [op.dst, op.a] };
    let spelling =
        |operand: isa::Operand| isa::of(compiled.code.arch).spelling(compiled.code.operands(inst), operand.reg()?);
    Remark::new(
        "spills",
        format!("A register is parked in {}", spelling(vector).unwrap_or("a vector register")),
        format!("{} is spilled and reloaded on every trip.", spelling(general).unwrap_or("It")),
    )
}

pub(super) fn spills(explained: ExplainedLoop, on_stack: usize, parked: usize) -> Remark {
    let places = [(on_stack, "the stack"), (parked, "vector registers")].into_iter().filter(|&(moves, _)| moves > 0);
    let places: Vec<String> =
        places.map(|(moves, place)| format!("{} to or from {place}", counted(moves, "move"))).collect();
    let why = if explained.facts.work.calls > 0 {
        "It makes calls, and almost no register survives a call to Java code."
    } else {
        "It needs more registers than there are."
    };
    Remark::new("spills", "The hottest loop spills registers", format!("{}. {why}", capitalised(&listed(&places))))
}
