//! The labels of idioms, and what each one does.

use super::numbers::{listed, sized, with_article};
use crate::explain::Compiled;
use crate::explain::idioms::{
    Allocation, Barrier, Call, Callee, Exception, Fence, Idiom, IdiomKind, Meaning, NewObject, Side, SpillPlace,
    Target, TrapReason, Zeroed,
};
use crate::model::{CallKind, short_method};

pub fn noun(kind: IdiomKind) -> &'static str {
    match kind {
        IdiomKind::Padding => "padding",
        IdiomKind::Spill => "spill",
        IdiomKind::Frame => "frame",
        IdiomKind::NullCheck => "null check",
        IdiomKind::Harness => "JMH",
        IdiomKind::TypeCheck => "type check",
        IdiomKind::RangeCheck => "range check",
        IdiomKind::Allocation => "allocation",
        IdiomKind::GcBarrier => "GC barrier",
        IdiomKind::Zeroing => "zeroing",
        IdiomKind::Call => "call",
        IdiomKind::Exception => "exception",
        IdiomKind::UncommonTrap => "uncommon trap",
        IdiomKind::InlineCache => "inline cache",
        IdiomKind::EntryBarrier => "entry barrier",
        IdiomKind::StackBang => "stack bang",
        IdiomKind::SafepointPoll => "safepoint poll",
        IdiomKind::Division => "division",
        IdiomKind::Atomic => "atomic",
        IdiomKind::Fence => "fence",
        IdiomKind::Lock => "lock",
    }
}

/// The label, with "likely" where the rule had only the shape.
pub fn caption(idiom: &Idiom) -> String {
    format!("{}{}", if idiom.is_likely { "likely " } else { "" }, label(idiom))
}

pub fn label(idiom: &Idiom) -> String {
    let fixed = match &idiom.meaning {
        Meaning::Allocation(allocation) => return allocation_label(allocation),
        Meaning::Trap(Some(known)) => return format!("trap: {}", reason(*known)),
        Meaning::PostCallNop => "post-call nop",
        Meaning::Spill { is_reload: true, .. } => "reload",
        Meaning::Frame(Side::Enter) => "prologue",
        Meaning::Frame(Side::Exit) => "epilogue",
        Meaning::ImplicitNullCheck => "implicit null check",
        Meaning::Blackhole => "Blackhole",
        Meaning::SupertypeScan { .. } => "supertype scan",
        Meaning::Call(Call { target: Target::Runtime(_), .. }) => "runtime call",
        Meaning::Call(_) if idiom.is_virtual_call() => "virtual call",
        Meaning::Barrier(Barrier::CardMark) => "card mark",
        Meaning::Barrier(Barrier::G1Pre) => "G1 pre-barrier",
        Meaning::Barrier(Barrier::G1Post) => "G1 post-barrier",
        Meaning::Barrier(Barrier::Shenandoah) => "Shenandoah barrier",
        Meaning::Barrier(Barrier::ZLoad) => "ZGC load barrier",
        Meaning::Barrier(Barrier::ZStore) => "ZGC store barrier",
        Meaning::Barrier(Barrier::ZingRead) => "read barrier",
        Meaning::Exception(Exception::Preallocated { .. }) => "fast throw",
        Meaning::DeoptimisationHandler => "deoptimisation handler",
        Meaning::Fence(Fence::G1) => "G1 fence",
        Meaning::Fence(Fence::VolatileLoad) => "volatile load",
        Meaning::Fence(Fence::VolatileStore) => "volatile store",
        Meaning::Lock { side: Side::Enter, is_biased: true } => "biased lock",
        Meaning::Lock { side: Side::Exit, is_biased: true } => "biased unlock",
        Meaning::Lock { side: Side::Exit, .. } => "unlock",
        _ => noun(idiom.kind()),
    };
    fixed.to_owned()
}

fn allocation_label(allocation: &Allocation) -> String {
    let classes = allocation.objects.iter().filter_map(|object| object.class.as_deref());
    let names: Vec<&str> = classes.filter_map(|class| class.rsplit('.').next()).collect();
    match names[..] {
        [] => "allocation".to_owned(),
        [name] => format!("new {name}"),
        [first, ..] => format!("new {first} and {} more", names.len() - 1),
    }
}

pub fn reason(reason: TrapReason) -> String {
    let name = match reason {
        TrapReason::Numbered(number) => return format!("reason {number}"),
        TrapReason::NullCheck => "null check",
        TrapReason::NullAssert => "null assert",
        TrapReason::RangeCheck => "range check",
        TrapReason::ClassCheck => "class check",
        TrapReason::ArrayStoreCheck => "array store check",
        TrapReason::Intrinsic => "intrinsic",
        TrapReason::Bimorphic => "bimorphic",
        TrapReason::ProfilePredicate => "profile predicate",
        TrapReason::VectorisationCheck => "vectorisation check",
        TrapReason::Unloaded => "unloaded class",
        TrapReason::Uninitialised => "uninitialised class",
        TrapReason::Initialised => "initialised class",
        TrapReason::Unreached => "unreached code",
        TrapReason::Unhandled => "unhandled case",
        TrapReason::Constraint => "constraint",
        TrapReason::DivisionByZero => "division by zero",
        TrapReason::Age => "age",
        TrapReason::Predicate => "loop predicate",
        TrapReason::LoopLimitCheck => "loop limit check",
        TrapReason::SpeculatedClass => "speculated class",
        TrapReason::SpeculatedNonNull => "speculated non-null",
        TrapReason::SpeculatedNull => "speculated null",
        TrapReason::TransactionState => "RTM state change",
        TrapReason::UnstableIf => "unstable if",
        TrapReason::UnstableFusedIf => "unstable fused if",
    };
    name.to_owned()
}

fn spill(compiled: Compiled, idiom: &Idiom, place: SpillPlace) -> String {
    let mut text = match place {
        SpillPlace::Stack => {
            "Stack traffic: a value is kept in the frame, because registers ran out or a call would destroy it."
        }
        SpillPlace::VectorRegister => {
            "A general value is parked in a vector register, because the general registers ran out."
        }
    }
    .to_owned();
    let (code, spilled) = (compiled.code, compiled.spilled(idiom.anchor));
    if let Some(origin) = spilled.origin {
        let bytecode = Some(code.bytecode_text(code.instructions[origin].scope)).filter(|own| !own.is_empty());
        let about: Vec<String> =
            bytecode.map(str::to_owned).into_iter().chain(super::code_view::origin(code, origin)).collect();
        let about = if about.is_empty() { String::new() } else { format!(" ({})", about.join(", ")) };
        text += &format!(
            " It comes from the {} at {}{about}.",
            code.mnemonic(origin),
            super::numbers::short_address(code.address(origin))
        );
    }
    if let Some(live) = spilled.live {
        text += &format!(
            " The loop has {} values alive here in general registers, {} in vector registers and {} in the frame.",
            live.general, live.vector, live.in_frame
        );
    }
    text
}

pub fn explanation(compiled: Compiled, idiom: &Idiom) -> String {
    let fixed = match &idiom.meaning {
        Meaning::Allocation(allocation) => return allocates(allocation),
        Meaning::Call(call) => return calls(compiled, call),
        Meaning::Spill { place, .. } => return spill(compiled, idiom, *place),
        Meaning::TypeCheck { class } => {
            let class = class.as_deref().unwrap_or("a class that the listing does not name");
            return format!("Compares an object's class with {class}, for a cast, an instanceof or an inlined call.");
        }
        Meaning::SupertypeScan { class, .. } => {
            let class = class.as_deref().unwrap_or("an interface");
            return format!(
                "Searches the secondary supertypes of an object's class for {class}, after the class's one-entry cache missed. A hit is written to that cache, which all threads share."
            );
        }
        Meaning::Exception(Exception::Preallocated { class }) => {
            return format!(
                "Throws a shared {class} without a stack trace, as C2 does where a check has often failed."
            );
        }
        Meaning::Exception(Exception::Throw(routine)) => {
            return format!("Throws an exception or passes one on, through the JVM: {}.", routine.name);
        }
        Meaning::Barrier(barrier) => barrier_explanation(*barrier),
        Meaning::Fence(fence) => fence_explanation(*fence),
        Meaning::Padding => "No-ops that align the code after them.",
        Meaning::PostCallNop => "A no-op that marks a call's return address for stack walking. It touches no memory.",
        Meaning::Frame(Side::Enter) => "Builds the method's stack frame. An inlined method needs none.",
        Meaning::Frame(Side::Exit) => "Removes the method's stack frame, and returns.",
        Meaning::NullCheck => "Compares a reference with null before it is used.",
        Meaning::ImplicitNullCheck => {
            "This access doubles as the null check: a null reference faults here. It adds no instruction, so its heat is not the check's cost."
        }
        Meaning::Harness => {
            "JMH's measurement loop counts an operation, and checks whether the iteration is over. The score includes it."
        }
        Meaning::Blackhole => {
            "Passes a value to JMH's Blackhole, so that the JIT must compute it. The score includes it."
        }
        Meaning::RangeCheck => {
            "Checks an array index against the length. One unsigned comparison also catches a negative index."
        }
        Meaning::Zeroing(Zeroed::Object) => "Zeroes the new object, as Java requires.",
        Meaning::Zeroing(Zeroed::Array) => "Zeroes the new array, as Java requires.",
        Meaning::Zeroing(Zeroed::Block) => "Clears a block of memory, as is done for a new array.",
        Meaning::Trap(_) => {
            "Leaves compiled code for the interpreter when an assumption fails. That it is there does not mean that it was taken."
        }
        Meaning::DeoptimisationHandler => {
            "Where a frame of this method continues after the JVM has discarded the code. Every method has one."
        }
        Meaning::InlineCache => {
            "Checks that the receiver has the class that the caller's inline cache expects. Direct calls enter below it."
        }
        Meaning::EntryBarrier => {
            "Compares the method's guard with the thread's, so that the collector can act before the method runs."
        }
        Meaning::StackBang => {
            "Writes far below the stack pointer, so that a stack overflow is found here and not deep in a callee."
        }
        Meaning::Poll => {
            "Lets the JVM stop this thread here. It is one load that hits the cache; samples on it usually belong to the instructions before it."
        }
        Meaning::Division => "A hardware division, which takes many times as long as a multiplication.",
        Meaning::Atomic => {
            "An atomic update, as in atomics and locks. Its time shows on the next instruction; the listing cannot show contention."
        }
        Meaning::Lock { side: Side::Enter, is_biased: false } => {
            "Enters a monitor, as synchronized does, with an atomic update of the object's header. Under contention the JVM takes over."
        }
        Meaning::Lock { side: Side::Exit, is_biased: false } => {
            "Leaves a monitor, with an atomic update of the object's header, or with a fence if the monitor was inflated."
        }
        Meaning::Lock { side: Side::Enter, is_biased: true } => {
            "Enters a monitor, as synchronized does. An object that is biased to this thread needs no atomic update."
        }
        Meaning::Lock { side: Side::Exit, is_biased: true } => {
            "Leaves a monitor. For an object that is biased to this thread, that is only a test."
        }
    };
    fixed.to_owned()
}

fn barrier_explanation(barrier: Barrier) -> &'static str {
    match barrier {
        Barrier::CardMark => {
            "Marks the card of an object that was given a reference, so that a young collection scans it."
        }
        Barrier::G1Pre => {
            "Before a reference is overwritten, G1 checks whether it is marking, and if so records the old value."
        }
        Barrier::G1Post => {
            "After a reference is stored, G1 checks whether it points into another region, and if so dirties the card."
        }
        Barrier::Shenandoah => "Tests the collector's state, and takes a slow path while objects are marked or moved.",
        Barrier::ZLoad => "Tests the colour bits of a loaded reference, and takes a slow path if they are stale.",
        Barrier::ZStore => {
            "Tests the colour of the reference that is about to be overwritten, and colours the new one."
        }
        Barrier::ZingRead => {
            "Zing tests each loaded reference against the collector's phase, and takes a slow path if it is stale."
        }
        Barrier::SlowPath => "Calls the collector, in the slow path of a barrier.",
    }
}

fn fence_explanation(fence: Fence) -> &'static str {
    match fence {
        Fence::Full => {
            "A memory fence. Volatile stores, unlocking and GC barriers all use one, and its time shows on the next instruction."
        }
        Fence::G1 => {
            "The fence in the slow path of G1's post-barrier, taken when an old object gets a reference to another region. It is no volatile store."
        }
        Fence::Partial => "Orders only loads or only stores, as after a volatile read or a constructor.",
        Fence::VolatileLoad => "A volatile or acquiring load. Later accesses cannot move before it.",
        Fence::VolatileStore => "A volatile or releasing store. Earlier accesses cannot move after it.",
    }
}

fn allocates(allocation: &Allocation) -> String {
    let object = |object: &NewObject| match (object.class.as_deref(), object.bytes) {
        (class, Some(bytes)) => format!("{} {}", sized(bytes), class.unwrap_or("object")),
        (Some(class), None) => with_article(class),
        (None, None) => if allocation.is_call { "an object" } else { "an array" }.to_owned(),
    };
    let objects = listed(&allocation.objects.iter().map(object).collect::<Vec<_>>());
    match allocation.objects.len() {
        _ if allocation.is_call => format!("Allocates {objects}, by a call into the JVM."),
        1 => format!("Allocates {objects}, by advancing the top of the thread's buffer and writing the header."),
        _ => format!("Allocates {objects}, by advancing the top of the thread's buffer once and writing the headers."),
    }
}

fn calls(compiled: Compiled, call: &Call) -> String {
    let exact = match call.callee {
        Callee::Exact(id) => compiled.analysis.profile.compilations[id].owner.name.as_str(),
        _ => "",
    };
    match &call.target {
        Target::Java { kind, method } => {
            let name = if exact.is_empty() { method.as_deref() } else { Some(short_method(exact)) };
            let of = name.map(|name| format!(" of {name}")).unwrap_or_default();
            match kind {
                Some(CallKind::Virtual) => format!(
                    "A call{of} that was not inlined. It goes through an inline cache or, with many receiver classes, a dispatch stub."
                ),
                Some(_) => format!("A direct call{of} that was not inlined."),
                None if name.is_none() => "A call of a Java method that was not inlined.".to_owned(),
                None => format!("A call{of} that was not inlined."),
            }
        }
        Target::Runtime(routine) => format!("A call into the JVM: {}.", routine.name),
        Target::Unnamed if exact.is_empty() => {
            "A call of code that the listing does not name, usually a stub or a function of the JVM.".to_owned()
        }
        Target::Unnamed => format!("A call of {}.", short_method(exact)),
    }
}
