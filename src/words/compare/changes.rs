//! What changed in the code, in two or three sentences.

use super::{OneSidedText, breakdown, ratio};
use crate::explain::ExplainedLoop;
use crate::explain::compare::{ChainLength, Comparison, MainLoop, Side};
use crate::words::loops;
use crate::words::numbers::{counted, listed};

pub(super) fn summary(sides: [Side; 2], facts: &Comparison, names: &[String; 2]) -> Vec<String> {
    let mut sentences = Vec::from_iter(ratio::coarse_unit(&facts.ratio));
    if let Some(bare) = sides.iter().position(|side| !side.has_code()) {
        sentences.push(format!("{} has no listing, so the code cannot be compared.", names[bare]));
        return sentences;
    }
    let mut changes = Vec::new();
    let mut chains = [None, None];
    if let ([Some(one), Some(other)], [Some(first), Some(second)]) = (sides.map(Side::main_loop), &facts.main_loops) {
        changes.extend(loop_sentence([one, other], [first, second], names));
        chains = [own_chain(one, second), own_chain(other, first)];
    }
    let only = |(side, chain): (usize, Option<String>)| {
        let own =
            facts.one_sided.iter().map(OneSidedText::new).filter(|own| own.side == side && !own.is_inlined_method);
        let things: Vec<String> = own.map(|own| own.name).take(4).chain(chain).collect();
        if things.is_empty() { None } else { Some(format!("only {} has {}", names[side], listed(&things))) }
    };
    let clauses: Vec<String> = chains.into_iter().enumerate().filter_map(only).collect();
    if !clauses.is_empty() {
        changes.push(format!("In the listed code, {}.", clauses.join("; ")));
    }
    if changes.is_empty() && facts.is_same_code {
        changes.push("The listed code shows no difference.".to_owned());
    } else if changes.is_empty() {
        changes.push("The listed code differs, but not in the shape of its main loop or in its idioms.".to_owned());
    }
    sentences.extend(changes);
    sentences.extend(facts.breakdown.as_ref().and_then(|parts| breakdown::sentence(parts, names)));
    sentences
}

fn own_chain(own: ExplainedLoop, other: &MainLoop) -> Option<String> {
    let chain = own.facts.carried.longest_chain()?;
    if chain.links.len() < 2 || !matches!(other.chain, ChainLength::Links(0 | 1)) {
        return None;
    }
    let (mnemonics, holder) = (loops::chain_mnemonics(own.compiled, chain), loops::chain_holder(own.compiled, chain));
    Some(format!("a chain of {mnemonics} carried through {holder}"))
}

fn loop_sentence(explained: [ExplainedLoop; 2], main: [&MainLoop; 2], names: &[String; 2]) -> Option<String> {
    let mut clauses = Vec::new();
    let [from, to] = explained.each_ref().map(loops::width);
    if from != to {
        clauses.push(format!("from {from} to {to}"));
    }
    if let [Some(from), Some(to)] = explained.map(|explained| explained.facts.carried.step())
        && from != to
    {
        clauses.push(format!("from an index step of {from} to {to}"));
    }
    let counts = [
        ("call", 1, explained.map(|explained| explained.facts.work.calls)),
        ("inner branch", 3, explained.map(|explained| explained.facts.forks.len())),
        ("conditional move", 1, main.map(|main| main.selects)),
        ("range check", 1, main.map(|main| main.range_checks)),
        ("type check", 1, main.map(|main| main.type_checks)),
    ];
    for (noun, least, [from, to]) in counts {
        if from.min(to) == 0 && from.max(to) >= least {
            clauses.push(format!("from {} to {to}", counted(from, noun)));
        }
    }
    clauses.truncate(4);
    if clauses.is_empty() {
        return None;
    }
    let is_partial = explained.iter().any(|explained| explained.shape.is_open());
    let what = if is_partial { "listed part of the main loop" } else { "main loop" };
    Some(format!("From {} to {}, the {what} goes {}.", names[0], names[1], listed(&clauses)))
}
