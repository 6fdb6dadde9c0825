//! The ledger, the causes and the verdict. The right answers are model-labelled.

use super::assembly::{Assembly, scored};
use super::side_files::{HSDIS, STOCK, analyse_with_side_files};
use super::{analyse, analyse_benchmark, analyse_in, bytes, reading, text};
use crate::explain::Analysis;
use crate::explain::bound::{Bound, Resource};
use crate::explain::ledger::CauseKind::{self, *};
use crate::explain::ledger::Certainty;
use crate::model::CompilationId;
use crate::words::causes::verdict;

const FIRST: &str = "library/jdk25-hsdis.log.gz";
const SECOND: &str = "library/jdk25-hsdis-2.log.gz";
const FRAMES: &str = "library/jdk21-hsdis-printinlining.log.gz";
const COLLECTORS: &str = "library/jdk25-hsdis-collectors.log.gz";

fn first_cause(analysis: &Analysis) -> Option<CauseKind> {
    analysis.causes().first().map(|cause| cause.kind)
}

#[track_caller]
fn assert_verdict(analysis: &Analysis, kind: Option<CauseKind>, words: &str) {
    let message = verdict(analysis).unwrap().message();
    assert_eq!(first_cause(analysis), kind, "{message}");
    assert!(message.contains(words), "“{words}” is not in: {message}");
}

/// Beside each line stands the cause that its time is given to.
#[track_caller]
fn check_ledger(source: &str) {
    let assembly = Assembly::new(source);
    let analysis = analyse(&assembly.log);
    let compiled = analysis.compiled(CompilationId::new(0));
    let lines = analysis.ledger().lines();
    let kind_of = |inst| {
        let line = lines.iter().find(|line| line.kind.is_cause() && line.insts.contains(&compiled.reference(inst)));
        line.map(|line| format!("{:?}", line.kind)).unwrap_or_default()
    };
    assembly.assert(compiled.code.ids().map(kind_of));
}

fn bound(source: &str) -> Bound {
    analyse(Assembly::new(source).log).main_loop().unwrap().bound().unwrap().clone()
}

#[test]
fn small_cases_have_their_verdicts() {
    let cases = [
        ("01a-no-spills.log", None, "ordinary work"),
        ("01b-spills.log", Some(Spills), "3 stores to the frame and 3 reloads (Crate::pack, near line 20)"),
        ("02a-branch-never-taken.log", None, "ordinary work"),
        ("02b-branch-on-data.log", Some(BranchMisprediction), "likely mispredicted"),
        ("03a-fused.log", None, "ordinary work"),
        ("04a-loop.log", None, "ordinary work"),
        ("04b-recursion.log", Some(Recursion), "Ladder::climb calls itself"),
        ("05a-chain-unrolled.log", None, "ordinary work"),
        ("05b-chain-single.log", None, "ordinary work"),
        ("06a-chain-in-memory.log", Some(DependencyChain), "what the one before it stored"),
        ("06b-chain-in-register.log", None, "ordinary work"),
        ("07b-check-in-callee.log", Some(CallOverhead), "calls of Zoo::serve"),
        ("08a-no-calls.log", None, "No cause found"),
        ("08b-calls-to-empty-method.log", Some(CallOverhead), "calls of Drain::ignore"),
        ("09b-byte-loads.log", None, "ordinary work"),
        ("10-jmh-loop-spills.log", None, "JMH's own"),
        ("11-compiler-threads.log", None, "JMH's own"),
        ("12-grouped-allocation.log", Some(Allocation), "demo.Pair and demo.Egg"),
        ("15-vector-zeroing.log", Some(Zeroing), "zeroed"),
        ("17-range-checks-missed.log", Some(RangeChecks), "3 range checks"),
        ("18-class-list-cut.log", Some(TypeChecks), "demo.Ant, demo.Bee, demo.Cat and demo.Dog"),
        ("19-divisions.log", Some(Division), "About 78% of the samples are in 2 hardware divisions"),
        ("20-exceptions-in-jvm.log", Some(Exceptions), "fills in their stack traces"),
        ("21-hot-spot-after-load-op.log", Some(MemoryLatency), "About 77% of the samples are in the load at …1106"),
        ("22-supertype-scan-c2.log", Some(SupertypeScan), "secondary supertypes for demo.Shiny"),
        ("23-supertype-cache-graal.log", Some(SupertypeScan), "the 4 threads likely contend"),
        ("24-monitor-enter.log", Some(Locking), "locks a monitor"),
        ("25-biased-lock.log", Some(Locking), "with a biased lock"),
        ("26-g1-post-barrier-graal.log", Some(GcBarriers), "G1 post-barrier"),
        ("27-fast-throw.log", Some(Exceptions), "preallocated java.lang.NullPointerException"),
        ("28-class-in-constant-pool.log", Some(TypeChecks), "1 type check"),
        ("29-zing-allocation.log", Some(Allocation), "(Nest::egg)"),
        ("30-zing-read-barrier.log", Some(GcBarriers), "read barrier"),
        ("32-nameless-stub.log", Some(LibraryCall), "a stub that JMH has no name for"),
        ("34b-blackhole-frame.log", None, "JMH's own"),
        ("35-vector-zeroing-c2.log", Some(Zeroing), "zeroed"),
        ("36-middle-of-a-loop.txt", Some(DependencyChain), "chain of 6 imul/add instructions"),
    ];
    for (name, kind, words) in cases {
        assert_verdict(&analyse(bytes(&format!("cases/causes/{name}"))), kind, words);
    }
}

#[test]
fn the_interpreter_beside_a_loop_without_calls_is_another_thread() {
    let analysis = analyse(bytes("cases/causes/11-compiler-threads.log"));
    assert_eq!(analysis.ledger().share_of(OtherThreads).0.round(), 69.0);
    assert_eq!(analysis.ledger().share_of(NotCompiled).0, 0.0);
}

#[test]
fn real_runs_have_their_verdicts() {
    let cases = [
        (SECOND, "Csv.slow", Some(Copying), "(Csv::slow, near line 20). An operation allocates 329,304 bytes"),
        (SECOND, "Dot.slow", Some(DependencyChain), "chain of 64 vaddss instructions (Dot::slow, near line 21)"),
        (SECOND, "Dot.fast", None, "ordinary work"),
        (SECOND, "LongMap.slow", Some(Boxing), "G1's post-barrier"),
        ("demo", "Escape.escaping", Some(GcBarriers), "(Escape::escaping"),
        (SECOND, "LongMap.fast", None, "ordinary work"),
        (SECOND, "Metrics.slow", Some(Locking), "Threads contend for a monitor"),
        (FIRST, "Metrics.slow", Some(Locking), "The code locks a monitor"),
        (FIRST, "Mask.fast", None, "ordinary work"),
        (FIRST, "Orders.slow", Some(MegamorphicCall), "VtableStub itbl[0]"),
        (FIRST, "Ports.slow", Some(Exceptions), "fill_in_stack_trace"),
        (FIRST, "scattered", Some(MemoryLatency), "(Postings::walk, near line 31)"),
        (FIRST, "Segments.slow", Some(NonConstantHandle), "(Segments::slow, near line 21)"),
        (FIRST, "Varint.slow", Some(BranchMisprediction), "(Varint::slow, near line 38)"),
        (FRAMES, "Frames.slow", Some(CallOverhead), "calls of Frames::decodeBig"),
        (FRAMES, "Frames.fast", None, "ordinary work"),
        (COLLECTORS, "Lru.parallel", Some(GcBarriers), "card mark"),
        (COLLECTORS, "Lru.shenandoah", Some(GcBarriers), "Shenandoah barrier"),
        (COLLECTORS, "Lru.zgc", Some(GcBarriers), "ZGC store barrier"),
        ("demo", "RangeCheck.kept", None, "ordinary work"),
        ("own/jmh-1.21-jdk8.log", "types=3", Some(MegamorphicCall), "too many receiver classes"),
        ("own/showcounts-norm.log", "Divide.byVariable", Some(Division), "1 hardware division"),
        ("own/head-native-stubs.log", "nanoTime", Some(LibraryCall), "reading the clock"),
        ("own/xint.log", "", Some(NotCompiled), "runs in the interpreter"),
        ("own/c1-only.log", "", Some(NotCompiled), "was not optimised"),
        ("own/nohsdis-jdk17.log", "", None, "Without hsdis"),
    ];
    for (log, title, kind, words) in cases {
        assert_verdict(&analyse_benchmark(log, title), kind, words);
    }
}

#[test]
fn side_files_give_the_same_causes_without_hsdis_and_the_compilers_reasons() {
    let cases = [
        (STOCK, "Frames.slow", CallOverhead, "decodeBig has 326 bytes of bytecode, over the limit of 325"),
        (STOCK, "Frames.slow", CallOverhead, "Header is allocated"),
        (STOCK, "Dot.slow", DependencyChain, "chain of 64 vaddss"),
        (STOCK, "Csv.slow", Copying, "jbyte_disjoint_arraycopy"),
        (STOCK, "LongMap.slow", Boxing, "java.lang.Long"),
        (STOCK, "scattered", MemoryLatency, "pointer chase"),
        (HSDIS, "Segments.slow", NonConstantHandle, "member_name not constant"),
        (HSDIS, "Orders.slow", MegamorphicCall, "has met"),
        (HSDIS, "Varint.slow", BranchMisprediction, "was taken in 60%"),
    ];
    for (log, title, kind, words) in cases {
        assert_verdict(&analyse_with_side_files(log, title), Some(kind), words);
    }
}

#[test]
fn every_ledger_adds_up_and_holds_each_instruction_once() {
    for name in ["demo", FIRST, SECOND, "own/jmh-1.33-jdk11.log", "own/hotthreshold-tiny.log", "own/showcounts-raw.log"]
    {
        let log = reading::log(bytes(name));
        for benchmark in &log.benchmarks {
            let lines = analyse_in(&log, &benchmark.title()).ledger().lines();
            let total: f64 = lines.iter().map(|line| line.share.0).sum();
            assert!((total - 100.0).abs() < 1e-6, "{name}, {}: {total}", benchmark.title());
            let mut insts: Vec<_> = lines.iter().flat_map(|line| line.insts.iter()).collect();
            insts.sort_unstable();
            assert!(insts.windows(2).all(|pair| pair[0] != pair[1]), "{name}, {}", benchmark.title());
        }
    }
}

#[test]
fn printing_the_assembly_is_not_the_benchmark() {
    let analysis = analyse_benchmark(FIRST, "scattered");
    assert!(analysis.ledger().share_of(OtherThreads).0 > 10.0);
    assert!(analysis.ledger().share_of(LibraryCall).0 < 1.0);
}

#[test]
fn counters_confirm_or_refute_a_misprediction() {
    let with_misses = |misses: u32| {
        let counter =
            |name: &str, count: u32| format!("Secondary result \"demo.Sieve.total:{name}\":\n  {count}.000 #/op\n\n");
        let counters = counter("cycles", 12_000) + &counter("branch-misses", misses);
        let analysis =
            analyse(text("cases/causes/02b-branch-on-data.log").replacen("Secondary", &(counters + "Secondary"), 1));
        analysis.causes().first().map(|cause| cause.certainty)
    };
    assert_eq!([500, 100, 2].map(with_misses), [Some(Certainty::Measured), Some(Certainty::Likely), None]);
}

#[test]
fn samples_of_another_event_or_too_few_name_no_cause() {
    let log = text("cases/causes/19-divisions.log");
    assert_verdict(&analyse(log.replace("cycles (", "cache-misses (")), None, "count cache-misses, and not time");
    assert_verdict(&analyse(log.replace("20000 events", "150 events")), None, "too few samples");
}

#[test]
fn late_samples_go_to_the_chain_that_they_waited_for() {
    check_ledger(
        "
        top:   vmovss 0x10(%rsi,%rcx,4),%xmm1
         1.0%  vaddss %xmm1,%xmm0,%xmm0           // DependencyChain
        45.0%  vmovss 0x14(%rsi,%rcx,4),%xmm1
         1.0%  vaddss %xmm1,%xmm0,%xmm0           // DependencyChain
        45.0%  add $2,%ecx
               cmp %edx,%ecx
               jl @top
        ",
    );
}

#[test]
fn spills_beside_an_allocation_do_not_show_that_the_registers_ran_out() {
    let allocation = "
               mov 0x1b8(%r15),%rax
               mov %rax,%rcx
               add $0x18,%rcx
               cmp 0x1c8(%r15),%rcx
               jae @slow
               mov %rcx,0x1b8(%r15)
         5.0%  prefetchnta 0x100(%rcx)
        10.0%  movq $0x1,(%rax)
        10.0%  movl $0x1084438,0x8(%rax)";
    let first_cause_with = |middle: &str| {
        let source = format!(
            "
        top:   mov 0x18(%rsp),%rdi
        15.0%  mov 0x20(%rsp),%r8d
        15.0%  mov 0x10(%rdi,%r11,4),%ebp
               {middle}
         5.0%  mov %rdi,0x18(%rsp)
        15.0%  mov %r8d,0x20(%rsp)
        15.0%  inc %r11d
               cmp %r8d,%r11d
               jl @top
            "
        );
        first_cause(&analyse(Assembly::new(&source).log))
    };
    assert_eq!([first_cause_with(""), first_cause_with(allocation)], [Some(Spills), Some(Allocation)]);
}

#[test]
fn a_chain_that_the_heat_does_not_confirm_is_no_cause() {
    check_ledger(
        "
        top:   vmovss 0x10(%rsi,%rcx,4),%xmm1
        80.0%  vaddss %xmm1,%xmm0,%xmm0
         5.0%  inc %ecx
               cmp %edx,%ecx
               jl @top
        ",
    );
}

#[test]
fn an_unrolled_chase_on_aarch64_waits_for_memory() {
    check_ledger(
        "
        top:   ldr x11, [x10, #16]      // MemoryLatency
        45.0%  ldr x10, [x11, #16]      // MemoryLatency
        45.0%  add w1, w1, #2
         1.0%  cmp w1, w12
               b.lt @top
        ",
    );
}

#[test]
fn only_a_load_whose_address_follows_the_data_is_a_wait_for_memory() {
    check_ledger(
        "
        top:   mov 0x10(%rsi,%rcx,4),%r8d
        40.0%  add 0x10(%rdi,%r8,4),%eax        // MemoryLatency
        50.0%  inc %ecx
         1.0%  cmp %edx,%ecx
               jl @top
        ",
    );
}

#[test]
fn the_cycle_that_a_taken_branch_costs_is_no_misprediction() {
    check_ledger(
        "
        10.0% top:   mov 0x10(%rsi,%rcx,4),%r8d
        10.0%        test $1,%r8d
                     je @even
        10.0%        inc %eax
        10.0%        jmp @latch
        10.0% even:  inc %ebx
        10.0%        add %r8d,%ebp
        10.0% latch: inc %ecx
        10.0%        cmp %edx,%ecx
                     jl @top
        ",
    );
}

#[test]
fn a_chain_through_a_field_or_the_last_element_bounds_its_loop() {
    let field = bound(
        "
        top: add %ecx,0x10(%rbx)
             inc %ecx
             cmp %edx,%ecx
             jl @top",
    );
    let last_element = bound(
        "
        top: mov 0xc(%rdx,%rbx,4),%eax
             imul %esi,%eax
             mov %eax,0x10(%rdx,%rbx,4)
             inc %ebx
             cmp %ecx,%ebx
             jl @top",
    );
    assert_eq!([field.latency(), last_element.latency()], [6.0, 8.0]);
    assert!(
        [field, last_element]
            .iter()
            .all(|bound| bound.is_latency_bound() && bound.chain.as_ref().unwrap().is_through_memory)
    );
}

#[test]
fn independent_elements_are_bound_by_throughput() {
    let bound = bound(
        "
        top: mov 0x10(%rdx,%rbx,4),%eax
             mov %eax,0x10(%rsi,%rbx,4)
             mov 0x14(%rdx,%rbx,4),%eax
             mov %eax,0x14(%rsi,%rbx,4)
             add $2,%ebx
             cmp %ecx,%ebx
             jl @top",
    );
    assert!(!bound.is_latency_bound());
    assert_eq!(
        (bound.resource, bound.cycles_per_trip(), bound.cycles_per_element()),
        (Resource::Stores, 2.0, Some(1.0))
    );
}

#[test]
fn a_loop_that_calls_has_no_estimate() {
    assert!(analyse_benchmark(FRAMES, "Frames.slow").main_loop().unwrap().bound().is_none());
}

#[test]
fn what_runs_outside_the_timestamps_of_an_invocation_is_jmhs() {
    let log = |between: &str| {
        format!(
            "....[Hottest Region 1]....
c2, level 4, demo.jmh_generated.Till_ring_jmhTest::ring_avgt_jmhStub, version 7
   0.10%  0x00007f0000001000:  lock cmpxchg %r10d,0x12c(%r8)
  60.00%  0x00007f0000001004:  call   0x00007f0000900000  ;*invokestatic nanoTime
                                     ; - demo.jmh_generated.Till_ring_jmhTest::ring_avgt_jmhStub@40 (line 190)
   0.10%  0x00007f0000001008:  imul   %r9d,%ebx           ;*imul
                                     ; - demo.Till::ring@4 (line 12)
                                     ; - demo.jmh_generated.Till_ring_jmhTest::ring_avgt_jmhStub@45 (line 191)
  30.00%  0x00007f000000100c:  {between}
                                     ; - demo.jmh_generated.Till_ring_jmhTest::ring_avgt_jmhStub@50 (line 192)
   0.10%  0x00007f0000001010:  lock xadd %r10d,0x10(%r9)  ;*invokevirtual getAndAddInt
                                     ; - demo.Till::refill@2 (line 8)
                                     ; - demo.jmh_generated.Till_ring_jmhTest::ring_avgt_jmhStub@20 (line 180)
   9.70%  0x00007f0000001014:  jne    0x00007f0000001000
....................................................................................................
 100.00%  <total for region 1>
"
        )
    };
    let timed = analyse(log("call   0x00007f0000900000  ;*invokestatic nanoTime"));
    assert_eq!(timed.ledger().share_of(Atomics).0, 0.0);
    assert_verdict(&timed, None, "JMH's own, and 30% the benchmark's ordinary work");
    // With one timestamp, nothing shows that the update is outside the score.
    assert!(analyse(log("add    %ebx,%ecx  ;*iadd")).ledger().share_of(Atomics).0 > 9.0);
}

#[test]
fn an_inlined_fallback_of_the_vector_api_is_not_vectorised() {
    let log = |innermost: &str, instruction: &str| {
        format!(
            "  40.00%  0x00007f0000001000:  {instruction}  ;*iaload
                                     {innermost}
                                     ; - jdk.internal.vm.vector.VectorSupport::load@12 (line 352)
                                     ; - demo.Tally::sum@20 (line 31)
  50.00%  0x00007f0000001004:  add    $0x8,%ecx
   5.00%  0x00007f0000001008:  cmp    %edx,%ecx
          0x00007f000000100c:  jl     0x00007f0000001000
"
        )
    };
    let inside = "; - jdk.incubator.vector.IntVector::ldOp@22 (line 230)";
    let scalar = analyse(log(inside, "add    0x10(%rax,%rcx,4),%r10d"));
    assert_verdict(&scalar, Some(NotVectorised), "VectorSupport::load (Tally::sum, near line 31) takes 90%");
    let vectors = analyse(log(inside, "vpaddd 0x10(%rax,%rcx,4),%ymm0,%ymm0"));
    assert!(vectors.causes().iter().all(|cause| cause.kind == CauseKind::CostlyCall && cause.mistake().is_none()));
}

#[test]
fn a_load_of_what_was_just_read_is_no_miss() {
    let analysis = analyse_benchmark(COLLECTORS, "Lru.shenandoah");
    let loads = analysis.ledger().entries_of(MemoryLatency).flat_map(|entry| entry.insts());
    assert!(loads.map(|load| analysis.address(load)).all(|address| address & 0xffff != 0x438e));
}

#[test]
fn the_hottest_path_passes_a_division_whose_samples_land_on_the_join() {
    let bound = bound(
        " 2.0% top:  cmp $0x80000000,%eax
          1.0%       jne @divide
                     cmp $0xffffffff,%r10d
                     je @join
             divide: cltd
                     idiv %r10d
         90.0% join: add $0x1,%rbp
          2.0%       test %r11d,%r11d
                     je @top",
    );
    assert_eq!(bound.resource, Resource::Divider);
}

#[test]
fn an_option_that_turns_the_optimisation_off_is_the_remedy() {
    let analysis = analyse_benchmark("own/pair-before.log", "Escape.local");
    assert!(verdict(&analysis).unwrap().remedy.unwrap().starts_with("The run has -XX:-DoEscapeAnalysis."));
}

/// A lookup in a hash table, in an operation of `nanos`. `collisions` is the share of its walk along a bucket.
fn lookup(nanos: u32, collisions: &str) -> Analysis {
    let code = format!(
        "
        0.5%  top:  mov 0x10(%rax,%r9,4),%edi
        0.5%        and %ecx,%edi
        0.5%        mov 0x10(%r10,%rdi,4),%esi
        0.5%  node: cmp %edi,0xc(%r12,%rsi,8)
       25.0%        jne @next
        0.5%        mov 0x8(%r12,%rsi,8),%edx
       68.0%        cmp $0x25fd8,%edx ; {{metadata('java/lang/Integer')}}
        0.5%        jne @trap
        0.5%        inc %r9d
        0.5%        cmp %r8d,%r9d
        0.5%        jl @top
                    ret
        {collisions} next: mov 0x18(%r12,%rsi,8),%esi
        {collisions}       jmp @node"
    );
    analyse(scored(nanos, &code))
}

#[test]
fn a_chase_that_never_runs_makes_no_load_a_wait() {
    assert_verdict(&lookup(1000, ""), Some(Boxing), "opening boxes");
    assert_verdict(&lookup(1000, "0.5%"), Some(MemoryLatency), "follow the data");
    assert_verdict(&lookup(1_000_000, ""), Some(MemoryLatency), "follow the data");
}

#[test]
fn the_few_samples_that_the_compilers_leave_name_no_cause() {
    let run = |samples: u32| {
        analyse(format!(
            "# Benchmark: a.B.get\nResult \"a.B.get\":\n 900.000 ns/op\n Column 1: cycles ({samples} events)\n\
             ....[Hottest Methods (after inlining)]....\n  88.00%  libjvm.so  PhaseChaitin::Split\n  \
             12.00%  libjvm.so  G1ParScanThreadState::trim_queue\n{}\n 100.00%  <totals>\n",
            ".".repeat(100)
        ))
    };
    assert_verdict(&run(600), None, "in the compilers");
    assert_eq!(first_cause(&run(60_000)), Some(Gc));
}

#[test]
fn the_kernel_is_no_cause_beside_more_unknown_code() {
    let run = |kernel: u32| {
        analyse(format!(
            "# Benchmark: a.B.get\nResult \"a.B.get\":\n 900.000 ns/op\n Column 1: cycles (9000 events)\n\
             ....[Hottest Methods (after inlining)]....\n  {}.00%  perf-7.map  [unknown]\n  \
             {kernel}.00%  [kernel.kallsyms]  post_alloc_hook\n{}\n 100.00%  <totals>\n",
            100 - kernel,
            ".".repeat(100)
        ))
    };
    assert_verdict(&run(25), None, "without a listing");
    assert_verdict(&run(75), Some(LibraryCall), "in the kernel");
}
