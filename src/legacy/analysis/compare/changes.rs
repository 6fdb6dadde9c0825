//! What changed in the code.

use super::pairing::{BENCHMARK_ROLE, is_benchmark_method, listing_pairs, without_lambda_id};
use super::{Breakdown, Difference, Part, PartKind, Side, align};
use crate::legacy::analysis::{IdiomKind, Loop, Study};
use crate::legacy::isa::Kind;
use crate::legacy::model::format::{counted, listed, percent};
use crate::legacy::model::{is_harness, short_method};

/// One property, on both sides.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub label: &'static str,
    pub values: [String; 2],
}

impl Fact {
    pub fn differs(&self) -> bool {
        self.values[0] != self.values[1]
    }
}

/// Something that runs on one side, and is nowhere in the other side's listed code.
#[derive(Clone, Debug, PartialEq)]
pub struct OneSided {
    pub side: usize,
    pub is_inlined_method: bool,
    pub name: String,
    pub rows: Vec<usize>,
}

impl<'a> Side<'a> {
    fn covers(&self, row: usize) -> bool {
        self.study
            .zip(self.listing)
            .is_none_or(|(study, listing)| study.profile.listings[listing].rows.binary_search(&row).is_ok())
    }

    pub(super) fn main_loop(&self) -> Option<(&'a Study, &'a Loop)> {
        let study = self.study?;
        let mut ranked =
            study.ranked_loops().into_iter().map(|index| &study.loops[index]).filter(|found| self.covers(found.header));
        let hottest = ranked.next()?;
        // A second compilation of the loop that is listed whole tells more than a part of the first.
        let whole = ranked.next().filter(|next| {
            hottest.starts_at.is_some() && next.starts_at.is_none() && next.own_heat * 2.0 >= hottest.own_heat
        });
        let found = whole.unwrap_or(hottest);
        (study.profile.events.is_empty()
            || study.profile.heat_is_partial()
            || study.profile.percent(found.own_heat, 0) >= 3.0)
            .then_some((study, found))
    }
}

const WIDTH: &str = "Width";
const STEP: &str = "Index step";
const CHAIN: &str = "Carried chain";
const NONE: &str = "none found";

pub(super) fn loop_facts(sides: [Side; 2]) -> Vec<Fact> {
    let loops = sides.map(|side| side.main_loop());
    let fact = |label, value: &dyn Fn(&Study, &Loop) -> String| Fact {
        label,
        values: loops.map(|found| found.map_or("no hot loop".to_owned(), |(study, found)| value(study, found))),
    };
    let idioms = |label, kind| fact(label, &|study, found| found.idioms(study, kind).count().to_string());
    let unknown =
        |found: &Loop| if found.starts_at.is_some() || found.has_children { "unknown" } else { NONE }.to_owned();
    let chain = |study: &Study, found: &Loop| {
        let longest = found.facts.chains.iter().max_by_key(|chain| chain.links(study).len());
        longest.map_or_else(
            || unknown(found),
            |chain| format!("{} × {}", chain.mnemonics(study), chain.links(study).len()),
        )
    };
    let share = |study: &Study, found: &Loop| {
        let is_hottest = study.loops.iter().all(|other| other.own_heat <= found.own_heat);
        let why = if is_hottest { "" } else { " (the hottest loop is only partly listed)" };
        format!("{}{why}", percent(study.profile.percent(found.own_heat, 0)))
    };

    let mut facts = vec![
        fact("Kind", &|_, found| if found.name() == "Inner loop" { "Loop" } else { found.name() }.to_owned()),
        fact("Instructions", &|_, found| found.rows.len().to_string()),
        fact(WIDTH, &|_, found| found.width()),
        fact(STEP, &|_, found| found.facts.step.map_or_else(|| unknown(found), |step| format!("{step:+}"))),
        fact("Loads", &|_, found| found.facts.loads.to_string()),
        fact("Stores", &|_, found| found.facts.stores.to_string()),
        fact("Calls", &|_, found| found.facts.calls.to_string()),
        fact("Stack accesses", &|_, found| found.facts.stack_accesses.to_string()),
        fact("Inner branches", &|_, found| found.facts.forks.len().to_string()),
        fact("Conditional moves", &|study, found| {
            found.rows.iter().filter(|&&row| study.ops[row].kind == Kind::Select).count().to_string()
        }),
        idioms("Range checks", IdiomKind::RangeCheck),
        idioms("Type checks", IdiomKind::TypeCheck),
        idioms("GC barriers", IdiomKind::GcBarrier),
        fact(CHAIN, &chain),
    ];
    if loops.iter().flatten().all(|(study, _)| study.profile.is_measured()) {
        facts.insert(1, fact("Samples", &share));
    }
    facts
        .into_iter()
        .filter(|fact| {
            loops.iter().any(Option::is_some)
                && (fact.values != ["0", "0"] || ["Loads", "Stores", "Calls"].contains(&fact.label))
        })
        .collect()
}

/// A side's idioms and inlined methods: a name, whether it is a method, a row, and whether samples show it running.
fn features(side: &Side) -> Vec<(String, bool, usize, bool)> {
    use IdiomKind::*;
    let Some(study) = side.study else { return Vec::new() };
    let profile = &study.profile;
    let telling = study.idioms.iter().filter(|idiom| {
        matches!(idiom.kind, Allocation | Zeroing | GcBarrier | RangeCheck | TypeCheck | Atomic | Fence | Division)
            || idiom.label == "virtual call"
    });
    let mut found: Vec<_> = telling
        .filter(|idiom| side.covers(idiom.anchor))
        .map(|idiom| {
            let name = match idiom.kind {
                Allocation | Zeroing => idiom.kind.noun().to_owned(),
                Atomic => "atomic updates".to_owned(),
                _ => format!("{}s", idiom.label),
            };
            let in_hot_loop =
                study.loop_of(idiom.anchor).is_some_and(|found| profile.percent(found.own_heat, 0) >= 10.0);
            (
                name,
                false,
                idiom.anchor,
                study.is_warm(idiom)
                    && (in_hot_loop
                        || idiom.kind != RangeCheck
                        || profile.events.is_empty()
                        || study.loop_at[idiom.anchor].is_none()),
            )
        })
        .collect();
    for row in (0..profile.code.len()).filter(|&row| side.covers(row)) {
        let Some((_, inlined)) = profile.attributed(row).split_last() else { continue };
        let is_warm = profile.events.is_empty() || profile.percent(profile.count(row, 0), 0) >= 0.5;
        let methods = inlined
            .iter()
            .map(|frame| profile.method(frame))
            .filter(|method| !is_harness(method) && !is_benchmark_method(method, side.benchmark));
        found.extend(
            methods
                .filter(|_| is_warm || profile.code[row].scope.is_some())
                .map(|method| (without_lambda_id(short_method(method)), true, row, is_warm)),
        );
    }
    found
}

pub(super) fn one_sided(sides: [Side; 2]) -> Vec<OneSided> {
    if sides.iter().any(|side| side.study.is_none_or(|study| study.profile.code.is_empty())) {
        return Vec::new();
    }
    let features = sides.each_ref().map(features);
    let mut found: Vec<OneSided> = Vec::new();
    for side in 0..2 {
        let others: rustc_hash::FxHashSet<&String> = features[1 - side].iter().map(|feature| &feature.0).collect();
        for (name, is_inlined_method, row, _) in
            features[side].iter().filter(|feature| feature.3 && !others.contains(&feature.0))
        {
            match found.iter().position(|known| known.name == *name) {
                Some(known) => found[known].rows.push(*row),
                None => found.push(OneSided {
                    side,
                    is_inlined_method: *is_inlined_method,
                    name: name.clone(),
                    rows: vec![*row],
                }),
            }
        }
    }
    found
}

pub(super) fn summary(
    sides: [Side; 2],
    names: &[String; 2],
    facts: &[Fact],
    one_sided: &[OneSided],
    breakdown: Option<&Breakdown>,
) -> Vec<String> {
    if let Some(bare) = sides.iter().position(|side| side.study.is_none_or(|study| study.profile.code.is_empty())) {
        return vec![format!("{} has no listing, so the code cannot be compared.", names[bare])];
    }
    let mut sentences = Vec::from_iter(loop_sentence(sides, names, facts));
    let only = |side: usize| {
        let mut things: Vec<String> = one_sided
            .iter()
            .filter(|found| found.side == side && !found.is_inlined_method)
            .map(|found| found.name.clone())
            .take(4)
            .collect();
        things.extend(own_chain(sides, side));
        (!things.is_empty()).then(|| format!("only {} has {}", names[side], listed(&things)))
    };
    let clauses: Vec<String> = (0..2).filter_map(only).collect();
    sentences.extend((!clauses.is_empty()).then(|| format!("In the listed code, {}.", clauses.join("; "))));
    if sentences.is_empty() {
        let same = listing_pairs(sides).into_iter().all(|pair| {
            match (sides[0].study.zip(pair[0]), sides[1].study.zip(pair[1])) {
                (Some(a), Some(b)) => align([a, b]).iter().all(|pair| pair.difference == Difference::Same),
                _ => false,
            }
        });
        sentences.push(
            if same {
                "The listed code shows no difference."
            } else {
                "The listed code differs, but not in the shape of its main loop or in its idioms."
            }
            .to_owned(),
        );
    }
    sentences.extend(breakdown.and_then(|breakdown| time_sentence(breakdown, names)));
    sentences
}

/// A side's chain of several links, if the other side's main loop surely has none of the same instructions.
fn own_chain(sides: [Side; 2], side: usize) -> Option<String> {
    let ((study, found), (other_study, other)) = (sides[side].main_loop()?, sides[1 - side].main_loop()?);
    let chain = found
        .facts
        .chains
        .iter()
        .max_by_key(|chain| chain.links(study).len())
        .filter(|chain| chain.links(study).len() >= 2)?;
    let other_is_known = other.starts_at.is_none() && !other.has_children;
    let other_has_one = other.facts.chains.iter().any(|chain| chain.links(other_study).len() >= 2);
    (other_is_known && !other_has_one)
        .then(|| format!("a chain of {} carried through {}", chain.mnemonics(study), chain.through))
}

fn loop_sentence(sides: [Side; 2], names: &[String; 2], facts: &[Fact]) -> Option<String> {
    sides.iter().all(|side| side.main_loop().is_some()).then_some(())?;
    let clause = |fact: &Fact| {
        let [a, b] = &fact.values;
        let count = |value: &String| value.parse::<usize>().ok();
        match fact.label {
            WIDTH => Some(format!("from {a} to {b}")),
            STEP if a.starts_with(['+', '-']) && b.starts_with(['+', '-']) => {
                Some(format!("from an index step of {} to {}", a.trim_start_matches('+'), b.trim_start_matches('+')))
            }
            "Inner branches" if count(a)?.max(count(b)?) < 3 => None,
            "Range checks" | "Type checks" | "Calls" | "Inner branches" | "Conditional moves"
                if count(a) == Some(0) || count(b) == Some(0) =>
            {
                let noun = fact.label.to_lowercase();
                Some(format!(
                    "from {} to {b}",
                    counted(
                        count(a)?,
                        noun.strip_suffix("es").filter(|noun| noun.ends_with("ch")).unwrap_or(&noun[..noun.len() - 1])
                    )
                ))
            }
            _ => None,
        }
    };
    let is_partial = sides.iter().filter_map(Side::main_loop).any(|(_, found)| found.starts_at.is_some());
    let what = if is_partial { "listed part of the main loop" } else { "main loop" };
    let clauses: Vec<String> = facts.iter().filter(|fact| fact.differs()).filter_map(clause).take(4).collect();
    (!clauses.is_empty()).then(|| format!("From {} to {}, the {what} goes {}.", names[0], names[1], listed(&clauses)))
}

/// Points out a method whose share and time move in opposite directions, or else the largest change among several methods.
fn time_sentence(breakdown: &Breakdown, names: &[String; 2]) -> Option<String> {
    let unit = breakdown.unit?;
    let large = || {
        breakdown.parts.iter().filter(|part| {
            part.kind == PartKind::Method
                && part.change() != 0.0
                && part.shares.iter().flatten().any(|&share| share >= 15.0)
        })
    };
    let share_change = |part: &Part| part.shares[1].unwrap_or(0.0) - part.shares[0].unwrap_or(0.0);
    let misleading = large().find(|part| {
        share_change(part).abs() >= 3.0
            && share_change(part) * part.change() < 0.0
            && part.change().abs() >= 0.1 * part.values[0]
    });
    let part = misleading.or(large().find(|part| part.name != BENCHMARK_ROLE)).filter(|_| large().count() > 1)?;
    let moves = |change: f64| if change < 0.0 { "falls" } else { "rises" };
    let [from, to] = part.values.map(|value| breakdown.print(value));
    let name = if part.name == BENCHMARK_ROLE { "The benchmark method" } else { &part.name };
    Some(match (part.shares, misleading) {
        ([Some(a), Some(b)], Some(_)) => format!(
            "{name} {} from about {from} to {to} {unit}, although its share {} from {a:.0}% to {b:.0}%.",
            moves(part.change()),
            moves(b - a)
        ),
        ([Some(_), Some(_)], None) => format!("{name} {} from about {from} to {to} {unit}.", moves(part.change())),
        ([Some(_), None], _) => format!(
            "{name} takes about {from} {unit} in {}, and is not among the hot methods of {}.",
            names[0], names[1]
        ),
        ([None, _], _) => {
            format!("{name} takes about {to} {unit} in {}, and is not among the hot methods of {}.", names[1], names[0])
        }
    })
}
