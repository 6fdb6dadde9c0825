//! What the name of a function says about its samples. Old JMH prints C++ names mangled, so no pattern for native
//! code spans a `::`.

use super::CauseKind;
use crate::model::{Library, Owner, Role, Tier, bare_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Of(CauseKind),
    /// The adapters behind a `MethodHandle` or `VarHandle`. Constant handles can leave some of them standing too.
    Handle,
    /// The classes of the Vector API, which vanish where its intrinsics apply.
    VectorApi,
    Java,
    /// The C library's `memset` and `memcpy`.
    Fill,
    Copy,
    Clock,
    PageFault,
    /// Both the collector's threads and a contended monitor spin here.
    Spin,
    /// What writing a file costs. `PrintAssembly` does that all the time.
    Writing,
    /// Any other function of the JVM, the C library or the kernel.
    Helper,
    Nameless,
}

const STUBS: &[(CauseKind, &[&str])] = &[
    (CauseKind::MegamorphicCall, &["VtableStub", "itable stub", "vtable stub", "itable_stub", "vtable_stub"]),
    (CauseKind::SupertypeScan, &["secondary_super", "partial_subtype", "slow_subtype_check"]),
    (CauseKind::Copying, &["arraycopy", "copy_longs"]),
    (CauseKind::Zeroing, &["zero_blocks", "zero_aligned_words"]),
    (CauseKind::Exceptions, &["exception", "Exception", "rethrow", "throw_", "handler_segv"]),
    (CauseKind::Locking, &["monitorenter", "monitorexit", "complete_monitor"]),
    (CauseKind::GcBarriers, &["barrier_slow", "load_reference_barrier", "WriteBarrier"]),
    (CauseKind::Allocation, &["new_instance", "new_array", "multianewarray", "new_type_array", "new_object_array"]),
    (CauseKind::CallOverhead, &["I2C/C2I adapters"]),
];

#[rustfmt::skip]
const JVM: &[(CauseKind, &[&str])] = &[
    (CauseKind::OtherThreads, &[
        // PrintAssembly, and the compilation log that JMH turns on with it.
        "ElfSymbolTable", "ElfFile", "ElfDecoder", "xmlStream", "xmlTextStream", "defaultStream", "fileStream",
        "decode_env", "Disassembler", "RelocIterator", "print_code_comment", "CompileLog",
        // The compilers.
        "Phase", "Matcher", "IndexSet", "NodeHash", "Node_", "RegMask", "LinearScan", "GraphBuilder", "GraphKit",
        "ConnectionGraph", "ciObjectFactory", "ciTypeFlow", "MethodLiveness", "CompileBroker", "CompileQueue",
        "IntervalWalker", "LIR_", "TypeInstPtr", "TypeOopPtr",
    ]),
    (CauseKind::Exceptions, &[
        "fill_in_stack_trace", "Backtrace", "Throwable", "StackTraceElement", "Exception", "exception", "rethrow",
    ]),
    (CauseKind::Locking, &["ObjectMonitor", "Synchronizer", "complete_monitor", "monitorenter", "monitorexit", "BiasedLocking", "monitor_enter", "monitor_exit"]),
    (CauseKind::GcBarriers, &["ZBarrierSetRuntime", "ShenandoahRuntime", "G1BarrierSetRuntime", "write_ref_array", "g1_wb_"]),
    (CauseKind::Copying, &["Copy_conjoint", "Copy_arrayof", "copy_array", "JVM_ArrayCopy", "JVM_Clone", "arraycopy"]),
    (CauseKind::Allocation, &["Allocator", "new_array_", "new_instance_", "multianewarray", "multi_allocate", "allocate_common", "allocate_instance", "ThreadLocalAllocBuffer", "allocate_new_tlab", "mem_allocate"]),
    (CauseKind::SupertypeScan, &["search_secondary_supers", "is_subtype_of"]),
    (CauseKind::Gc, &[
        "G1", "PSPromotion", "PSScavenge", "PSParallel", "ParCompact", "ParallelTask", "TaskTerminator", "ZMark",
        "ZBarrier", "ZRelocate", "ZForwarding", "XMark", "Shenandoah", "DefNew", "ParNew", "MarkSweep", "oop_iterate",
        "OopOopIterate", "TaskQueue", "CardTable", "HeapRegion", "StealTask", "oop_push_contents",
    ]),
];

/// The runtime reads references through these, and native code asks whether anything was thrown. They name the
/// collector or exceptions, and are not that work.
const ACCESSORS: &[&str] = &["AccessInternal", "oop_access_barrier", "AccessBarrier", "jni_Exception"];
const CLOCKS: &[&str] = &["clock_gettime", "javaTimeNanos", "javaTimeMillis", "gettimeofday", "mach_absolute_time"];
#[rustfmt::skip]
const PAGE_FAULTS: &[&str] = &[
    "page_fault", "do_user_addr_fault", "handle_mm_fault", "clear_page", "clear_huge_page", "post_alloc_hook",
    "do_anonymous_page", "do_pte_missing", "get_page_from_freelist", "alloc_pages", "alloc_frozen_pages", "charge_memcg",
];
#[rustfmt::skip]
const WRITING: &[&str] = &[
    "write", "syscall", "pipe", "fput", "fdget", "rw_verify_area", "_raw_spin_unlock", "finish_task_switch",
    "__task_pid_nr_ns", "asynccancel", "_IO_", "printf",
];
const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

pub fn of(owner: &Owner) -> Family {
    let name = owner.name.as_str();
    match owner.tier() {
        Tier::Interpreter | Tier::C1 | Tier::Optimised => of_java(name),
        Tier::Stub => Family::Of(look_up(name, STUBS).unwrap_or(CauseKind::LibraryCall)),
        _ if owner.symbol.library == Library::JitTool => Family::Of(CauseKind::OtherThreads),
        _ if has_any(name, CLOCKS) || owner.symbol.library == Library::Clock => Family::Clock,
        _ if !owner.symbol.is_named => Family::Nameless,
        Tier::Jvm if has_any(name, ACCESSORS) => Family::Helper,
        Tier::Jvm if name.contains("SpinPause") => Family::Spin,
        Tier::Jvm => look_up(name, JVM).map_or(Family::Helper, Family::Of),
        Tier::Kernel if has_any(name, PAGE_FAULTS) => Family::PageFault,
        _ if has_any(name, WRITING) => Family::Writing,
        Tier::Kernel => Family::Helper,
        Tier::Other if has_any(name, &["memset", "bzero"]) => Family::Fill,
        Tier::Other if has_any(name, &["memcpy", "memmove"]) => Family::Copy,
        Tier::Other if owner.symbol.library == Library::C => Family::Helper,
        Tier::Other => Family::Of(CauseKind::LibraryCall),
    }
}

fn of_java(name: &str) -> Family {
    let adapters = ["LambdaForm$", "Invokers$Holder", "MethodHandle$Holder", "VarHandle"];
    if is_graal(name) {
        Family::Of(CauseKind::OtherThreads)
    } else if name.starts_with("org.openjdk.jmh.infra.Blackhole::consumeCPU") {
        Family::Of(CauseKind::LibraryCall)
    } else if name.starts_with("org.openjdk.jmh.infra.") || name.starts_with("org.openjdk.jmh.util.") {
        Family::Of(CauseKind::Harness)
    } else if name.starts_with("java.lang.invoke.")
        && (links_handle(bare_name(name)) || name.contains("VarHandleGuards"))
    {
        Family::Of(CauseKind::NonConstantHandle)
    } else if name.starts_with("java.lang.invoke.") && has_any(name, &adapters) {
        Family::Handle
    } else if is_vector_intrinsic(name) {
        Family::Of(CauseKind::NotVectorised)
    } else if name.starts_with("jdk.incubator.vector.") {
        Family::VectorApi
    } else if name.starts_with("java.lang.Throwable::") {
        Family::Of(CauseKind::Exceptions)
    } else if is_boxing(name) {
        Family::Of(CauseKind::Boxing)
    } else {
        Family::Java
    }
}

pub fn is_vector_intrinsic(method: &str) -> bool {
    method.starts_with("jdk.internal.vm.vector.VectorSupport::")
}

pub fn builds_stack_trace(owner: &Owner) -> bool {
    has_any(&owner.name, &["fill_in_stack_trace", "fillInStackTrace", "Backtrace"])
}

pub fn is_graal(method: &str) -> bool {
    ["org.graalvm.compiler.", "jdk.graal.compiler.", "jdk.vm.ci.", "com.oracle.graal."]
        .iter()
        .any(|package| method.starts_with(package))
}

/// The JIT replaces a call of these with the handle's target, if the handle is a constant.
pub fn links_handle(bare_name: &str) -> bool {
    bare_name == "invokeBasic"
        || bare_name
            .strip_prefix("linkTo")
            .is_some_and(|kind| ["Static", "Virtual", "Special", "Interface"].contains(&kind))
}

pub fn is_box(class: &str) -> bool {
    class.strip_prefix("java.lang.").is_some_and(|name| BOXES.contains(&name))
}

/// The methods that make a box, or that need one opened.
pub fn is_boxing(method: &str) -> bool {
    let Some((class, name)) = method.strip_prefix("java.lang.").and_then(|rest| rest.split_once("::")) else {
        return false;
    };
    BOXES.contains(&class) && (["valueOf", "<init>", "equals"].contains(&name) || name.ends_with("Value"))
}

pub fn kind_of_routine(role: Role) -> CauseKind {
    match role {
        Role::NewInstance | Role::NewArray => CauseKind::Allocation,
        Role::Zeroing => CauseKind::Zeroing,
        Role::Copy => CauseKind::Copying,
        Role::MonitorEnter | Role::MonitorExit => CauseKind::Locking,
        Role::GcBarrier => CauseKind::GcBarriers,
        Role::SupertypeScan => CauseKind::SupertypeScan,
        Role::ThrowRangeCheck | Role::ThrowNullPointer | Role::Throw | Role::Exception => CauseKind::Exceptions,
        Role::ResolveCall | Role::InlineCacheMiss | Role::EntryBarrier => CauseKind::CallOverhead,
        Role::UncommonTrap | Role::Deoptimise | Role::Safepoint | Role::Other => CauseKind::LibraryCall,
    }
}

fn has_any(name: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| name.contains(part))
}

fn look_up(name: &str, table: &[(CauseKind, &[&str])]) -> Option<CauseKind> {
    table.iter().find(|(_, parts)| has_any(name, parts)).map(|&(kind, _)| kind)
}
