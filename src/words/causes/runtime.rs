//! Causes that lie in what the JVM does for the code.

use super::{Case, Story, rough, some_of};
use crate::explain::causes::{has_serial_collector, has_warmed_up};
use crate::explain::idioms::{Exception, Fence, Idiom, Meaning};
use crate::explain::ledger::{CauseKind, Entry, Evidence, Holder, fallen_back};
use crate::model::{Share, Tier, short_method};
use crate::words::idioms::label;

/// The hottest functions that are counted whole, by their names. Where they are only a part of the cause, each has its
/// own share beside it.
fn functions(case: Case) -> Option<String> {
    /// Cooler ones would only lengthen the list.
    const NOTICEABLE: Share = Share(2.0);
    let named = case.entries().filter(|entry| matches!(entry.evidence, Evidence::Name | Evidence::Clock));
    let named: Vec<&Entry> = named
        .enumerate()
        .filter(|(rank, entry)| *rank == 0 || entry.share >= NOTICEABLE)
        .map(|(_, entry)| entry)
        .collect();
    let rest = case.analysis.ledger().share_of(case.kind) - named.iter().map(|entry| entry.share).sum();
    let is_part = rest >= NOTICEABLE || is_notable(case, rest);
    let name = |entry: &&Entry| {
        let name = entry.owner(case.analysis)?.short_name();
        Some(if is_part { format!("{name} ({})", crate::words::numbers::share(entry.share)) } else { name })
    };
    let names = some_of(named.iter().filter_map(name))?;
    Some(if is_part { format!("{names}, among others") } else { names })
}

/// Whether a part of a cause is worth its own sentence.
fn is_notable(case: Case, part: Share) -> bool {
    part >= case.analysis.ledger().share_of(case.kind).times(0.1)
}

pub fn handle(case: Case) -> Story {
    let subject = functions(case)
        .map_or("the handle's linkage".to_owned(), |functions| format!("the handle's own code: {functions}"));
    Story::new("A MethodHandle or VarHandle is not a constant to the compiler.", subject)
        .remedy(if case.analysis.runs_through("jdk.internal.reflect.") {
            "The handle is the JDK's, inside reflection. Keep the Method or Field in a static final field, or avoid reflection."
        } else {
            "Keep the handle in a static final field, so that its target is inlined."
        })
}

pub fn vector_fallback(case: Case) -> Story {
    let inlined = case.entries().filter(|entry| matches!(entry.evidence, Evidence::Code(_))).flat_map(Entry::insts);
    let intrinsics = inlined.filter_map(|inst| fallen_back(case.analysis.compiled(inst.compilation), inst.inst));
    let subject = match some_of(intrinsics.map(|method| short_method(method).to_owned())) {
        Some(intrinsics) => format!("scalar loops that stand in for {intrinsics}"),
        None => functions(case).unwrap_or_default(),
    };
    Story::new("Operations of the Vector API run their fallback in Java.", subject).remedy(
        "Keep the species in a static final field. If it is one, this compiler or CPU lacks the operation for this \
         type and shape.",
    )
}

pub fn allocation(case: Case) -> Story {
    let objects = case.idioms().filter_map(|(_, idiom)| match &idiom.meaning {
        Meaning::Allocation(allocation) => Some(&allocation.objects),
        _ => None,
    });
    let classes = some_of(objects.flatten().filter_map(|object| object.class.clone()));
    let story = if case.kind == CauseKind::Boxing {
        let subject =
            classes.map_or("opening boxes".to_owned(), |classes| format!("making and opening boxes of {classes}"));
        let fences = case.entries().filter(
            |entry| matches!(case.idiom_of(entry), Some((_, idiom)) if idiom.meaning == Meaning::Fence(Fence::G1)),
        );
        let fences: Share = fences.map(|entry| entry.share).sum();
        let storing = format!(
            "{} of the samples are in the slow path of G1's post-barrier, which a new box takes when it is stored in an \
             old object.",
            rough(fences)
        );
        Story::new("The code works on boxed primitives.", subject)
            .fact(if is_notable(case, fences) { Some(storing) } else { None })
            .remedy(if case.analysis.runs_through("java.util.Optional::") {
                "The box goes into an Optional. Use OptionalInt, or its twin for the type."
            } else {
                "Use primitive arrays or collections, or a mutable holder for a counter."
            })
    } else {
        let subject = classes.map_or("allocation".to_owned(), |classes| format!("the allocation of {classes}"));
        Story::new("The code allocates.", subject)
            .remedy("Reuse the objects, or keep them from escaping, so that the compiler can remove them.")
    };
    story.fact(case.bytes())
}

pub fn false_sharing() -> Story {
    Story::new("Threads likely write to one cache line.", "a loop of plain stores that takes several times its estimate")
        .remedy("Keep what different threads write 128 bytes apart, by padding or @Contended, or give each thread its own object.")
}

pub fn zeroing(case: Case) -> Story {
    Story::new("New arrays are zeroed before they are used.", "clearing fresh memory").fact(case.bytes()).remedy(
        "Reuse the array, or make it with Arrays.copyOf or clone, which can skip the zeroing of what they overwrite.",
    )
}

pub fn copying(case: Case) -> Story {
    Story::new("The code copies arrays.", functions(case).unwrap_or("array copies".to_owned()))
        .fact(case.bytes())
        .remedy("If the copy can be avoided, append to one buffer of the right size, or share the data.")
}

pub fn barriers(case: Case) -> Story {
    let name = |idiom: &Idiom| {
        if matches!(idiom.meaning, Meaning::Spill { .. }) {
            "the spills around their slow paths".to_owned()
        } else {
            label(idiom)
        }
    };
    let kinds = some_of(case.idioms().map(|(_, idiom)| name(idiom))).or_else(|| functions(case));
    let has_fence = case.idioms().any(|(_, idiom)| idiom.meaning == Meaning::Fence(Fence::G1));
    let fence = "G1 fences when an old object gets a reference to another region. That is no volatile store.";
    Story::new("The collector's barriers are a large part of the code.", format!("barriers: {}", kinds.unwrap_or_default()))
        .fact(if has_fence { Some(fence.to_owned()) } else { None })
        .remedy("Store and load fewer references, such as by keeping indexes or primitives in their place. Collectors differ in their barriers.")
}

pub fn collector(case: Case) -> Story {
    let subject = functions(case).map_or("the collector".to_owned(), |functions| format!("the collector: {functions}"));
    Story::new("The garbage collector is busy.", subject)
        .fact(if has_serial_collector(case.analysis) {
            "Serial GC has one thread and stops the benchmark, so all of its time is in the score.".to_owned()
        } else {
            "Its threads run side by side, so its share of the score is smaller.".to_owned()
        })
        .fact(case.bytes())
        .remedy("Allocate less, keep fewer objects alive, or give the JVM a larger heap.")
}

pub fn locking(case: Case) -> Story {
    if let Some(in_jvm) = crate::explain::causes::contention(case.analysis) {
        return Story::new("Threads contend for a monitor.", "entering and leaving it")
            .fact(
                functions(case).map(|functions| {
                    format!("{} of the samples are in the JVM's slow path: {functions}.", rough(in_jvm))
                }),
            )
            .remedy("Share less: give each thread its own state, or use a striped structure such as LongAdder.");
    }
    let is_biased =
        case.idioms().next().is_some_and(|(_, idiom)| matches!(idiom.meaning, Meaning::Lock { is_biased: true, .. }));
    let subject =
        if is_biased { "entering and leaving a monitor, with a biased lock" } else { "entering and leaving a monitor" };
    Story::new("The code locks a monitor.", subject)
        .fact(if case.threads() > 1.0 {
            Some("With several threads, some of that can be contention.".to_owned())
        } else {
            None
        })
        .remedy("Lock once around more work, or not at all where the object stays in one thread.")
}

pub fn atomics(case: Case) -> Story {
    let mnemonics = some_of(case.idioms().map(|(compiled, idiom)| compiled.code.mnemonic(idiom.anchor).to_owned()));
    let only_fences = case.idioms().all(|(_, idiom)| matches!(idiom.meaning, Meaning::Fence(_)));
    let (headline, remedy) = if only_fences {
        (
            "The code waits at memory fences.",
            "A volatile store needs a full fence. Store less often, or use setRelease where that is enough.",
        )
    } else {
        ("The code waits for atomic updates.", "Update less often, or keep a count per thread and add them up.")
    };
    Story::new(headline, mnemonics.unwrap_or_default())
        .fact(if case.threads() > 1.0 {
            Some("With several threads, some of that can be contention.".to_owned())
        } else {
            None
        })
        .remedy(remedy)
}

pub fn exceptions(case: Case) -> Story {
    const REMEDY: &str = "Test for the condition first, and keep exceptions for what is rare.";
    if let Some((_, idiom)) = case.idioms().next()
        && let Meaning::Exception(Exception::Preallocated { class }) = &idiom.meaning
    {
        return Story::new("The code throws exceptions.", format!("throwing a preallocated {class}")).remedy(REMEDY);
    }
    let is_led_by_name = case.entries().next().is_some_and(|entry| matches!(entry.evidence, Evidence::Name));
    let subject = functions(case).map_or("the JVM's handling of them".to_owned(), |functions| {
        format!("the JVM's code for them, {} {functions}", if is_led_by_name { "led by" } else { "to judge by" })
    });
    if case.entries().filter_map(|entry| entry.owner(case.analysis)).any(crate::explain::ledger::builds_stack_trace) {
        let remedy = format!("{REMEDY} An exception class of your own is much cheaper with writableStackTrace=false.");
        return Story::new("The code creates exceptions, and the JVM fills in their stack traces.", subject)
            .remedy(remedy);
    }
    Story::new("The code throws exceptions, and the JVM unwinds the stack.", subject).remedy(REMEDY)
}

pub fn library(case: Case) -> Story {
    let Some(largest) = case.entries().next() else {
        return Story::new("The time is outside the Java code.", "native code");
    };
    let subject = functions(case).unwrap_or("calls of the JVM".to_owned());
    if matches!(largest.evidence, Evidence::Clock) {
        return Story::new("The time goes into reading the clock.", subject).fact(
            "If the benchmark does not, look for a fixture with Level.Invocation: JMH then times every call."
                .to_owned(),
        );
    }
    let tier_of = |entry: &Entry| entry.owner(case.analysis).map(|owner| owner.tier());
    let elsewhere = case.entries().filter(|entry| tier_of(entry) != tier_of(largest)).map(|entry| entry.share).sum();
    match (tier_of(largest), &largest.holder) {
        _ if is_notable(case, elsewhere) => Story::new("The time is outside the Java code.", subject),
        (Some(Tier::Jvm), _) => Story::new("The time is in the JVM itself.", subject),
        (Some(Tier::Kernel), _) => Story::new("The time is in the kernel.", subject),
        (Some(Tier::Stub), _) => Story::new("The time is in a stub of the JVM.", subject),
        (Some(Tier::Other), &Holder::Listed { compilation, .. }) => {
            // A saved log has HotSpot's own heading.
            let profile = &case.analysis.profile;
            let mut owners = profile.compilations[compilation].regions.iter().map(|&id| &profile.regions[id].owner);
            match owners.find(|owner| owner.tier() == Tier::Stub) {
                Some(stub) => Story::new("The time is in a stub of the JVM.", stub.name.clone()),
                None => Story::new("The time is in a stub that JMH has no name for.", "its listed code"),
            }
        }
        _ => Story::new("The time is in library code.", subject),
    }
}

pub fn not_compiled(case: Case) -> Story {
    let is_c1 =
        case.entries().find_map(|entry| entry.owner(case.analysis)).is_some_and(|owner| owner.tier() == Tier::C1);
    let story = if is_c1 {
        let subject = functions(case).map_or("C1 code".to_owned(), |functions| format!("the C1 code of {functions}"));
        Story::new("The hot code was not optimised.", subject)
    } else {
        Story::new("The hot code runs in the interpreter.", "the interpreter")
    };
    story.remedy(if has_warmed_up(case.analysis) {
        "JMH's own loop is optimised already, so the compiler likely gave up on the method, as it does above 8,000 bytes of bytecode."
    } else {
        "Warm up for longer. If that does not help, the compiler gave up on the method, as it does above 8,000 bytes of bytecode."
    })
}
