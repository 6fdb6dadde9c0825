//! Findings about methods, instructions and idioms.

use super::Remark;
use crate::explain::counters::allocated_bytes;
use crate::explain::findings::{Dispatch, HotSpot, Landing, Skid, Wait};
use crate::explain::idioms::{IdiomId, NewObject, Zeroed};
use crate::explain::rerun::counts_allocations;
use crate::explain::{Analysis, Compiled};
use crate::model::{CompilationId, EventId, Share, lambda_class};
use crate::words::idioms;
use crate::words::numbers::{
    self, counted, estimate, grouped, listed, printed_share, short_address, sized, time, with_article,
};

/// A longer name of a class loses its package.
const LONGEST_CLASS: usize = 32;

/// Below this share of the benchmark's own samples, a share times the score is too far from the truth.
const MOSTLY_BENCHMARK: Share = Share(75.0);

/// `About 7.72 of 8.75 ns/op.`
pub(super) fn time_taken(analysis: &Analysis, share: Share) -> Option<String> {
    let timing = analysis.timing_for(EventId::FIRST)?;
    let whole = time(timing, Share::ALL);
    let of_benchmark = analysis.ledger().benchmark_share();
    if of_benchmark >= MOSTLY_BENCHMARK || of_benchmark < share.times(0.9) {
        return Some(format!("About {} of {whole}.", estimate(timing.part(share))));
    }
    let part = Share::ALL.times((share.0 / of_benchmark.0).min(1.0));
    Some(format!("With other threads set aside, about {} of {whole}.", estimate(timing.part(part))))
}

pub(super) fn hot_method(compiled: Compiled, share: Share) -> Remark {
    let owner = compiled.owner();
    // JMH has the code of some of the JVM's stubs, but not their headings.
    let is_nameless = owner.name == "<unknown>" && owner.source.is_empty();
    let subject =
        if is_nameless { "A nameless stub".to_owned() } else { format!("The listed code of {}", owner.short_name()) };
    let title = format!("{subject} takes {}", numbers::share(share));
    let mut sentences = Vec::from_iter(time_taken(compiled.analysis, share));
    sentences.push("No listed loop in it reaches 10%.".to_owned());
    Remark::new("hot_method", title, sentences.join(" "))
}

pub(super) fn megamorphic_call(dispatch: Dispatch, share: Share) -> Remark {
    let (stub, call) = match dispatch {
        Dispatch::Interface => ("an itable", "interface"),
        Dispatch::Virtual => ("a vtable", "virtual"),
    };
    Remark::new(
        "megamorphic_call",
        format!("{:.2}% is in {stub} stub: a megamorphic {call} call", share.0),
        "The call site has seen too many receiver classes to inline or cache its target, so every call looks the method up.",
    )
}

/// What late samples waited for: `the idiv`, `the array load`.
pub fn wait(compiled: Compiled, skid: &Skid) -> Option<String> {
    let mnemonic = compiled.code.mnemonic(skid.inst);
    let fill = if compiled.code.arch.is_x86() { "rep stos" } else { "dc zva" };
    Some(match skid.wait? {
        Wait::Division => format!("the {mnemonic}"),
        Wait::Fill(Some(Zeroed::Array)) => format!("the {fill} that zeroes the new array"),
        Wait::Fill(Some(Zeroed::Object)) => format!("the {fill} that zeroes the new object"),
        Wait::Fill(_) => format!("the {fill}"),
        Wait::G1Fence => "the fence of G1's post-barrier".to_owned(),
        Wait::Fence => "a memory fence".to_owned(),
        Wait::Atomic => format!("the atomic {mnemonic}"),
        Wait::Call => "a call".to_owned(),
        Wait::ArrayLoad => "the array load".to_owned(),
        Wait::Load => "the load".to_owned(),
    })
}

pub(super) fn hot_spot(compiled: Compiled, spot: &HotSpot) -> Remark {
    let address = |inst| short_address(compiled.code.address(inst));
    let mut title = format!(
        "The {} at {} follows {}",
        printed_share(compiled.heat.scale(), spot.share),
        address(spot.inst.inst),
        wait(compiled, &spot.skid).unwrap_or_default()
    );
    let owner = match spot.skid.wait {
        Some(Wait::ArrayLoad | Wait::Load) => {
            title += &format!(" at {}", address(spot.skid.inst));
            "that load"
        }
        Some(Wait::Call) => "the return from it",
        _ => "it",
    };
    let mistake = match spot.landing {
        _ if spot.skid.wait == Some(Wait::G1Fence) => {
            " It is no volatile store: G1 fences when an old object gets a reference to another region."
        }
        Landing::NullCheck => " They are not the cost of the null check on this line.",
        Landing::Bookkeeping => " The instruction that they landed on is only bookkeeping.",
        Landing::Plain => "",
    };
    Remark::new("hot_spot", title, format!("Samples land late, so they most likely belong to {owner}.{mistake}"))
}

pub(super) fn allocation(analysis: &Analysis, objects: &[NewObject], sites: usize) -> Remark {
    let mut things: Vec<String> = Vec::new();
    for object in objects {
        let thing = match (object.bytes, object.class.as_deref().map(brief_class)) {
            (Some(bytes), class) => format!("{} {}", sized(bytes), class.unwrap_or("object")),
            (None, Some(class)) => with_article(class),
            (None, None) => "an array".to_owned(),
        };
        if !things.contains(&thing) {
            things.push(thing);
        }
    }
    if things.len() > 3 {
        things.splice(2.., [counted(things.len() - 2, "other kind")]);
    }
    let sites =
        if sites == 1 { String::new() } else { format!("There are {} in the listed code. ", counted(sites, "site")) };
    let title = format!("The code allocates {}", listed(&things));
    let benchmark = analysis.benchmark();
    let bytes = match benchmark.and_then(allocated_bytes) {
        Some(bytes) => &format!("An operation allocates {} bytes.", grouped(bytes, 0)),
        None if benchmark.is_some_and(counts_allocations) => "By -prof gc, few operations allocate.",
        None => "-prof gc gives the bytes per operation.",
    };
    Remark::new("allocation", title, sites + bytes)
}

/// A lambda loses its number and address, and a long name its package.
fn brief_class(class: &str) -> &str {
    let class = lambda_class(class).unwrap_or(class);
    if class.len() > LONGEST_CLASS { class.rsplit('.').next().unwrap_or(class) } else { class }
}

pub(super) fn barriers(analysis: &Analysis, barriers: &[(CompilationId, IdiomId)], share: Share) -> Remark {
    let caption =
        |&(compilation, id): &(CompilationId, IdiomId)| idioms::caption(&analysis.compiled(compilation).idioms.all[id]);
    let mut captions: Vec<String> = barriers.iter().map(caption).collect();
    captions.sort();
    let counts: Vec<String> = captions.chunk_by(PartialEq::eq).map(|same| counted(same.len(), &same[0])).collect();
    let detail = format!(
        "Barrier instructions hold {} of the samples. Samples land late, so some of that belongs to the loads and \
         stores before them.",
        numbers::share(share)
    );
    Remark::new("gc_barriers", format!("The sampled code has {}", listed(&counts)), detail)
}

pub(super) fn doubtful_scopes(wrong: usize, judged: usize) -> Remark {
    let detail = format!(
        "{wrong} of {judged} checked scopes name a bytecode that does not fit their instructions. C2 can misplace them \
         (JDK-8201516), so trust the instructions over the source lines and the Inlining view."
    );
    Remark::new("doubtful_debug_info", "The source positions are doubtful", detail)
}
