//! Causes that lie in the shape of the compiled code.

use super::{Case, Story, some_of, without_compiler};
use crate::explain::Compiled;
use crate::explain::bound::CriticalChain;
use crate::explain::idioms::{Idiom, IdiomKind, Meaning, SpillPlace};
use crate::explain::ledger::{Evidence, invoked, listed_callees, reads_of_new_result, takers_of_quotient};
use crate::isa::{Class, Kind};
use crate::model::{InstId, Tier, lambda_class};
use crate::words::decisions::simple_class;
use crate::words::loops::mnemonics;
use crate::words::numbers::{counted, grouped, listed, short_address};
use rustc_hash::FxHashSet;

/// The largest chain among a cause's entries.
fn largest_chain(case: Case<'_>) -> Option<(Compiled<'_>, &CriticalChain)> {
    let entry = case.entries().next()?;
    let Evidence::Chain(chain) = &entry.evidence else { return None };
    Some((case.analysis.compiled(entry.compilation()?), chain))
}

pub fn chain(case: Case) -> Story {
    let Some((compiled, chain)) = largest_chain(case) else {
        return Story::new("Each trip waits for the one before it.", "a carried chain");
    };
    let has = |wanted: &dyn Fn(InstId) -> bool| chain.links.iter().any(|&link| wanted(link));
    let only_float_adds = !has(&|link| !matches!(compiled.ops[link].class, Class::FloatAdd | Class::FusedMultiplyAdd));
    let is_sum = only_float_adds
        && has(&|link| {
            compiled.code.mnemonic(link).contains("add") || compiled.ops[link].class == Class::FusedMultiplyAdd
        });
    let (headline, remedy) = if chain.is_through_memory {
        (
            "Each trip waits for what the one before it stored.",
            "Keep the running value in a local variable, so that it does not pass through memory.",
        )
    } else if is_sum && has(&|link| compiled.ops[link].vector.is_some()) {
        ("Each add waits for the one before it.", "Keep several vector sums, and add them up at the end.")
    } else if has(&|link| compiled.ops[link].class == Class::Transfer) {
        (
            "The running value is parked in a vector register on every trip.",
            "The registers ran out. Keep fewer values alive in the loop, or split it.",
        )
    } else if is_sum {
        (
            "Each add waits for the one before it.",
            "Java's floating-point order forbids reordering them. Keep several sums, or use the Vector API.",
        )
    } else if has(&|link| compiled.ops[link].kind == Kind::Select) {
        (
            "Each conditional move waits for the one before it.",
            "Keep several running values, or use a branch if the outcome seldom changes.",
        )
    } else {
        // Most such chains are the algorithm itself, as in a hash.
        ("Each trip waits for the result of the one before it.", "")
    };
    let is_loop = compiled.loop_of(chain.links[0]).is_some();
    let links = counted(chain.links.len(), &format!("{} instruction", mnemonics(compiled, &chain.links)));
    let remedy = Some(remedy.to_owned()).filter(|remedy| !remedy.is_empty());
    let story = Story { remedy, ..Story::new(headline, format!("a carried chain of {links}")) };
    if !is_loop {
        return story.fact("The loop's back edge is not listed.".to_owned());
    }
    story.fact(format!("It needs an estimated {} cycles per trip.", grouped(chain.cycles, 0)))
}

/// `…a5f0, …a61c and 2 more`
fn addresses(case: Case, inst_of: impl Fn(&Evidence) -> Option<InstId>) -> (usize, String) {
    let addresses: Vec<String> = case
        .entries()
        .filter_map(|entry| Some(case.analysis.compiled(entry.compilation()?).code.address(inst_of(&entry.evidence)?)))
        .map(short_address)
        .collect();
    (addresses.len(), some_of(addresses).unwrap_or_default())
}

pub fn memory(case: Case) -> Story {
    if let Some((compiled, chain)) = largest_chain(case) {
        let places =
            some_of(chain.chased.iter().map(|&load| short_address(compiled.code.address(load)))).unwrap_or_default();
        let loads = if chain.chased.len() == 1 { "load" } else { "loads" };
        return Story::new(
            "Each load waits for the one before it.",
            format!("a pointer chase, through the {loads} at {places}"),
        )
        .fact("Each address comes from the load before, so nothing hides a cache miss.".to_owned())
        .remedy("Keep the data in an array, or allocate it in the order in which it is visited.");
    }
    let (loads, places) =
        addresses(case, |evidence| if let Evidence::Load(load) = evidence { Some(*load) } else { None });
    let subject = if loads == 1 { format!("the load at {places}") } else { format!("the loads at {places}") };
    let headline = if loads == 1 {
        "The code waits on a load whose address follows the data."
    } else {
        "The code waits on loads whose addresses follow the data."
    };
    Story::new(headline, subject)
        .remedy("Make the data smaller or flatter, or visit it in the order in which it lies in memory.")
}

pub fn branches(case: Case) -> Story {
    let (count, places) =
        addresses(case, |evidence| if let Evidence::Branch(branch) = evidence { Some(*branch) } else { None });
    let (headline, subject) = match count {
        1 => ("A branch follows the data, and is likely mispredicted.", format!("the branch at {places}")),
        _ => ("Branches follow the data, and are likely mispredicted.", format!("the branches at {places}")),
    };
    Story::new(headline, format!("the first instructions after {subject}"))
        .remedy("Compute the result without a branch, or order the data so that outcomes come in runs.")
}

pub fn division(case: Case) -> Story {
    let count = count_of(case, IdiomKind::Division);
    let is_float =
        case.idioms().next().is_some_and(|(compiled, idiom)| compiled.ops[idiom.anchor].class == Class::FloatDivide);
    let feeds_chain = case.idioms().next().is_some_and(|(compiled, idiom)| {
        let chain = compiled.loop_around(idiom.anchor).and_then(|around| around.facts.carried.longest_chain());
        chain.is_some_and(|chain| {
            takers_of_quotient(compiled, idiom.anchor).iter().any(|taker| chain.links.contains(taker))
        })
    });
    let remedy = if is_float {
        "Multiply by the reciprocal where the divisor repeats, if the rounding may differ."
    } else {
        "A constant divisor becomes a multiplication. For a power of two, shift or mask."
    };
    let chain = if feeds_chain { Some("The results feed a carried chain.".to_owned()) } else { None };
    if case.idioms().next().is_some_and(|(compiled, idiom)| compiled.code.mnemonic(idiom.anchor).contains("sqrt")) {
        return Story::new("The code waits for square roots.", counted(count, "instruction") + " of the divider")
            .fact(chain)
            .remedy("To compare distances, compare their squares.");
    }
    Story::new("The code waits for the divider.", counted(count, "hardware division")).fact(chain).remedy(remedy)
}

/// One loop can stand in several compilations, which must not multiply what it is said to have.
fn in_hottest_compilation(case: Case<'_>) -> impl Iterator<Item = &Meaning> {
    let hottest = case.idioms().next().map(|(compiled, _)| compiled.id);
    case.idioms().filter(move |(compiled, _)| Some(compiled.id) == hottest).map(|(_, idiom)| &idiom.meaning)
}

/// Those in the hottest one's loop count even without a sample of their own.
fn count_of(case: Case, kind: IdiomKind) -> usize {
    let hottest_loop = case.idioms().next().and_then(|(compiled, idiom)| compiled.loop_around(idiom.anchor));
    hottest_loop.map_or(0, |around| around.idioms(kind).count()).max(in_hottest_compilation(case).count())
}

pub fn range_checks(case: Case) -> Story {
    Story::new("Range checks stay in the hot code.", counted(count_of(case, IdiomKind::RangeCheck), "range check"))
        .remedy("The compiler removes a check whose index is the loop's counter plus a constant, or is masked with the array's length − 1.")
}

fn checked_classes(case: Case) -> Option<String> {
    some_of(
        case.idioms()
            .filter_map(|(_, idiom)| idiom.class().map(|class| lambda_class(class).unwrap_or(class).to_owned())),
    )
}

pub fn type_checks(case: Case) -> Story {
    let against = checked_classes(case).map(|classes| format!(" against {classes}")).unwrap_or_default();
    let subject = format!("{}{against}", counted(count_of(case, IdiomKind::TypeCheck), "type check"));
    Story::new("The code checks the classes of its objects.", subject).remedy(
        "Use exact or final types, so that casts and inlined calls need no check, or check once outside the loop.",
    )
}

pub fn supertype_scan(case: Case) -> Story {
    let writes_cache =
        case.idioms().any(|(_, idiom)| matches!(idiom.meaning, Meaning::SupertypeScan { writes_cache: true, .. }));
    let for_class = checked_classes(case).map(|classes| format!(" for {classes}")).unwrap_or_default();
    let contention = if writes_cache && case.threads() > 1.0 {
        Some(format!(
            "A hit is stored in the class's one-entry cache, which the {} threads likely contend for.",
            case.threads()
        ))
    } else {
        None
    };
    Story::new("A type check misses the supertype cache, and scans the class's interfaces.", format!("the search of the secondary supertypes{for_class}"))
        .fact(contention)
        .remedy("Test for the concrete class first, or keep one object from being checked against several interfaces. JDK 23 hashes them.")
}

pub fn spills(case: Case) -> Story {
    let count = |wanted: fn(SpillPlace, bool) -> bool| {
        in_hottest_compilation(case)
            .filter(|meaning| matches!(meaning, Meaning::Spill { place, is_reload } if wanted(*place, *is_reload)))
            .count()
    };
    let moves = [
        (count(|place, is_reload| place == SpillPlace::Stack && !is_reload), "store", " to the frame"),
        (count(|place, is_reload| place == SpillPlace::Stack && is_reload), "reload", ""),
        (count(|place, _| place == SpillPlace::VectorRegister), "move", " to or from vector registers"),
    ];
    let moves: Vec<String> =
        moves.iter().filter(|(count, ..)| *count > 0).map(|(count, noun, rest)| counted(*count, noun) + rest).collect();
    Story::new("The code needs more registers than there are.", format!("spills: {}", listed(&moves)))
        .remedy("Keep fewer values alive at once: use each soon after it is loaded, or split the loop or the method.")
}

/// The methods that are called, hottest first: by their own frames where those are listed, else by the calls' names.
fn callees(case: Case) -> Option<String> {
    let is_entry = |meaning: &Meaning| matches!(meaning, Meaning::Frame(_) | Meaning::StackBang);
    let entered =
        case.idioms().filter(|(_, idiom)| is_entry(&idiom.meaning)).map(|(compiled, _)| compiled.owner().short_name());
    some_of(entered.map(|method| without_compiler(&method).to_owned()))
        .or_else(|| some_of(case.idioms().filter_map(|(compiled, idiom)| invoked(compiled, idiom).map(str::to_owned))))
}

pub fn calls(case: Case) -> Story {
    let of = callees(case).map(|callees| format!(" of {callees}")).unwrap_or_default();
    let advice =
        if case.analysis.profile.has_decisions() { "" } else { " hotloop record shows the compiler's reason." };
    let story =
        Story::new("A hot call was not inlined.", format!("calls{of}, with their frames and spills")).remedy(format!(
            "If nothing such as @CompilerControl forbids it, the usual reason is the callee's size: move its rare \
             paths into a method of their own.{advice}"
        ));
    let Some((compiled, call)) =
        case.idioms().find(|(compiled, idiom)| !reads_of_new_result(*compiled, idiom).is_empty())
    else {
        return story;
    };
    let allocations =
        listed_callees(call).iter().flat_map(|&callee| compiled.analysis.compiled(callee).idioms.all.iter());
    let classes: FxHashSet<&str> =
        allocations.filter(|idiom| idiom.kind() == IdiomKind::Allocation).filter_map(Idiom::class).collect();
    let object = match Vec::from_iter(classes)[..] {
        [class] => simple_class(class).to_string(),
        _ => "an object".to_owned(),
    };
    story.fact(format!("So {object} is allocated, and the caller reads it back from memory.")).fact(case.bytes())
}

pub fn recursion(case: Case) -> Story {
    let method = case
        .entries()
        .find_map(|entry| entry.owner(case.analysis))
        .map_or("A method".to_owned(), |owner| owner.short_name());
    Story::new(format!("{method} calls itself."), "its calls, frames and returns")
        .remedy("If calls repeat their arguments, keep the results in a table. Otherwise write it as a loop, as the JIT removes no tail call.")
}

pub fn megamorphic(case: Case) -> Story {
    let stubs =
        case.entries().filter_map(|entry| entry.owner(case.analysis)).filter(|owner| owner.tier() == Tier::Stub);
    let stubs = some_of(stubs.map(|owner| owner.short_name()));
    let names = some_of(case.idioms().filter_map(|(compiled, idiom)| invoked(compiled, idiom).map(str::to_owned)));
    let subject = match (names, stubs) {
        (Some(names), Some(stubs)) => format!("virtual calls of {names}, through {stubs}"),
        (Some(names), None) => format!("virtual calls of {names}, which has several hot targets"),
        (None, Some(stubs)) => format!("dispatch stubs: {stubs}"),
        (None, None) => "virtual calls".to_owned(),
    };
    Story::new("A call has too many receiver classes to be inlined.", subject)
        .remedy("Let each call site see at most two classes: split it by type, or use your own loop where a library's call site is shared.")
}
