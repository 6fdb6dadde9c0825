//! Finds the callers of a sample in the copy of the stack that perf took with it.
//!
//! A compiled frame has a fixed size, which its prologue gives, and ends in its caller's frame pointer and the return
//! address. An interpreted frame has a frame pointer. Of other code nothing is known, so the copy is searched for the first
//! return address from which the walk reaches the end.
//!
//! Stale return addresses lie there too. A walk from one of them must pass the true one, which follows a call of the
//! runtime, where it expects a call of Java code, and so it fails. Or it ends in the very slot of a true one, whose call
//! then names another method.

use super::Profile;
use super::stacks::{awaited, frames};
use crate::isa::{self, Kind, Op};
use crate::model::{
    Arch, Code, CompilationId, Flow, Frame, InstId, InstRef, SAMPLES_PER_SECOND, Scope, StackId, StackSource, Stacks,
    StacksBuilder, Tier, bare_name, is_harness,
};
use rustc_hash::FxHashMap;

const WORD: u64 = 8;
/// The check of the receiver, the entry barrier and the stack bangs come before the frame is built.
const LONGEST_PROLOGUE: usize = 48;
/// From the first instruction that takes the frame down to the return.
const LONGEST_EPILOGUE: usize = 6;
/// An interpreted frame's locals and operands. A frame pointer that is further away is another frame's.
const LARGEST_INTERPRETED: u64 = 2048;

/// A thread as perf saw it.
pub struct Snapshot<'a> {
    pub thread: i32,
    pub seconds: f64,
    /// The sampled address, which can be in the kernel. The registers are those of user mode.
    pub address: u64,
    pub pc: u64,
    pub sp: u64,
    pub fp: u64,
    /// AArch64's link register.
    pub link: Option<u64>,
    /// From `sp` upwards.
    pub stack: &'a [u8],
}

impl Snapshot<'_> {
    fn word(&self, address: u64) -> Option<u64> {
        let offset = usize::try_from(address.checked_sub(self.sp)?).ok()?;
        Some(u64::from_le_bytes(*self.stack.get(offset..)?.first_chunk()?))
    }

    /// The caller of a frame that ends at `end`.
    fn above(&self, end: u64) -> Option<Registers> {
        Some(Registers { pc: self.word(end.checked_sub(WORD)?)?, sp: end, fp: self.word(end.checked_sub(2 * WORD)?)? })
    }

    /// The caller of code that has not built its frame, or has only saved the frame pointer.
    fn frameless(&self, pushed: u64) -> Option<Registers> {
        match self.link {
            Some(link) => Some(Registers { pc: link, sp: self.sp + pushed, fp: self.fp }),
            None if pushed == 0 => Some(Registers { pc: self.word(self.sp)?, sp: self.sp + WORD, fp: self.fp }),
            None => self.above(self.sp + pushed + WORD),
        }
    }
}

#[derive(Clone, Copy)]
struct Registers {
    pc: u64,
    sp: u64,
    fp: u64,
}

/// What a return address leads back to.
#[derive(Clone, Copy)]
enum Caller {
    Compiled {
        call: InstRef,
        is_java_call: bool,
    },
    Interpreted,
    /// The stub through which the JVM starts a thread's Java code.
    Entry,
}

#[derive(Clone, Copy)]
struct Layout {
    /// With the return address.
    size: u64,
    /// The instructions that move the stack pointer first and last.
    prologue: (InstId, InstId),
}

pub struct Unwinder<'a> {
    profile: &'a Profile,
    functions: FxHashMap<u64, &'a str>,
    callers: FxHashMap<u64, Option<Caller>>,
    layouts: FxHashMap<CompilationId, Option<Layout>>,
    builder: StacksBuilder,
    samples: Vec<(i32, StackId, Option<u64>, bool)>,
    threads: FxHashMap<i32, Thread>,
}

#[derive(Default)]
struct Thread {
    samples: usize,
    in_harness: usize,
    /// The times of its first and its last sample.
    span: Option<(f64, f64)>,
}

impl<'a> Unwinder<'a> {
    /// `profile` has all of its saved log.
    pub fn new(profile: &'a Profile) -> Self {
        Self {
            profile,
            functions: profile.samples.as_ref().map(|samples| samples.functions_by_address()).unwrap_or_default(),
            callers: FxHashMap::default(),
            layouts: FxHashMap::default(),
            builder: StacksBuilder::new(StackSource::Unwound),
            samples: Vec::new(),
            threads: FxHashMap::default(),
        }
    }

    /// The times of the first and the last sample that JMH counted, in perf's seconds.
    pub fn window(&self) -> Option<(f64, f64)> {
        self.profile.samples.as_ref()?.window()
    }

    pub fn add(&mut self, snapshot: &Snapshot) {
        let top = self.profile.find(snapshot.pc);
        let mut path: Vec<Frame> = Vec::new();
        let mut address = None;
        if snapshot.address != snapshot.pc || top.is_none() {
            path.push(Frame::native(self.functions.get(&snapshot.address).copied().unwrap_or("[unknown]")));
        }
        if let Some(InstRef { compilation, inst }) = top {
            let code = self.code(compilation);
            let awaited = awaited(code, inst);
            address = path.is_empty().then(|| code.address(awaited));
            path.extend(frames(
                code,
                code.instructions[awaited].run_scope,
                &self.profile.compilations[compilation].owner,
            ));
        }
        let is_rooted = |path: &[Frame]| path.last().is_some_and(|frame| is_harness(&frame.method));
        let callers = if is_rooted(&path) { Some(Vec::new()) } else { self.callers_of(snapshot, top) };
        for caller in callers.iter().flatten() {
            match *caller {
                Caller::Compiled { call, .. } => {
                    let code = self.code(call.compilation);
                    let owner = &self.profile.compilations[call.compilation].owner;
                    path.extend(frames(code, scope_of_call(code, call.inst), owner));
                }
                Caller::Interpreted => path.push(Frame::native(Frame::INTERPRETED)),
                Caller::Entry => {}
            }
        }
        path.dedup_by(|one, other| one.method == Frame::INTERPRETED && other.method == Frame::INTERPRETED);
        let thread = self.threads.entry(snapshot.thread).or_default();
        thread.samples += 1;
        thread.in_harness += usize::from(is_rooted(&path));
        thread.span = Some((thread.span.map_or(snapshot.seconds, |span| span.0), snapshot.seconds));
        path.extend(callers.is_none().then(|| Frame::native(Frame::INCOMPLETE)));
        if let Some(stack) = self.builder.extend(None, path.into_iter().rev()) {
            self.samples.push((snapshot.thread, stack, address, callers.is_some()));
        }
    }

    /// Keeps the samples of the benchmark's threads. JMH's loop can be interpreted, and then only their names tell them.
    /// The collector's threads have copies of the benchmark's return addresses, so one stack alone proves nothing.
    pub fn finish(mut self, is_worker: impl Fn(i32) -> bool) -> Stacks {
        self.threads.retain(|&id, thread| 2 * thread.in_harness > thread.samples || is_worker(id));
        self.samples.retain(|(thread, ..)| self.threads.contains_key(thread));
        let seconds: f64 =
            self.threads.values().filter_map(|thread| thread.span).map(|(first, last)| last - first).sum();
        for &(_, stack, address, _) in &self.samples {
            self.builder.sample(stack, 1.0, address);
        }
        let count = self.samples.len() as f64;
        let whole = self.samples.iter().filter(|&&(.., is_whole)| is_whole).count() as f64;
        let coverage = 100.0 * whole / (seconds * SAMPLES_PER_SECOND).max(count).max(1.0);
        Stacks { coverage: Some(coverage), count: Some(count as u64), ..self.builder.stacks }
    }

    fn code(&self, compilation: CompilationId) -> &'a Code {
        &self.profile.listing(compilation).code
    }

    fn callers_of(&mut self, snapshot: &Snapshot, top: Option<InstRef>) -> Option<Vec<Caller>> {
        let tier = top.map(|top| self.profile.compilations[top.compilation].owner.tier());
        let own = Registers { pc: snapshot.pc, sp: snapshot.sp, fp: snapshot.fp };
        let first = match top.zip(tier) {
            Some((_, Tier::Interpreter)) => above_interpreted(snapshot, own),
            Some((top, tier)) if tier != Tier::Stub => self.above_top(snapshot, top),
            _ => snapshot.frameless(0),
        };
        // A dispatch stub, an adapter and the slow path of a return have no frame.
        let starts = first.into_iter().chain(snapshot.frameless(0));
        if let Some(callers) = starts.into_iter().find_map(|start| self.walk(snapshot, start)) {
            return Some(callers);
        }
        if matches!(tier, Some(Tier::Optimised | Tier::C1 | Tier::Interpreter)) {
            return None;
        }
        let starts = || (2..).map_while(|slot| snapshot.above(snapshot.sp + slot * WORD));
        let from_compiled = starts().find_map(|start| match self.caller(start.pc)? {
            Caller::Compiled { is_java_call, .. } if !is_java_call || self.is_unwinding(snapshot, start) => {
                self.walk(snapshot, start).filter(|callers| self.are_linked(callers))
            }
            _ => None,
        });
        from_compiled.or_else(|| {
            let start = starts().find(|start| self.caller(start.pc).is_some())?;
            self.walk(snapshot, start).filter(|callers| self.are_linked(callers))
        })
    }

    /// Whether each call that names a method names the frame below it. A method handle can lead anywhere.
    fn are_linked(&self, callers: &[Caller]) -> bool {
        callers.windows(2).all(|pair| {
            let [Caller::Compiled { call: inner, .. }, Caller::Compiled { call, .. }] = *pair else { return true };
            let (code, callee) = (self.code(call.compilation), &self.profile.compilations[inner.compilation].owner);
            code.invoked(call.inst).is_none_or(|name| {
                bare_name(&callee.name).starts_with(name)
                    || callee.name.starts_with("java.lang.invoke.")
                    || ["linkTo", "invoke"].iter().any(|handle| name.starts_with(handle))
            })
        })
    }

    /// While it looks for an exception's handler, the JVM runs right on top of a call of Java code. The return address into
    /// its stub, which no listing has, then lies just below.
    fn is_unwinding(&self, snapshot: &Snapshot, caller: Registers) -> bool {
        const CODE_CACHE: u64 = 256 << 20;
        let is_in_stub =
            |address: u64| address.abs_diff(caller.pc) < CODE_CACHE && self.profile.find(address).is_none();
        (2..=4).filter_map(|slot| snapshot.word(caller.sp.checked_sub(slot * WORD)?)).any(is_in_stub)
    }

    /// Innermost first. `None` unless it reaches JMH's loop or the start of the thread.
    fn walk(&mut self, snapshot: &Snapshot, mut registers: Registers) -> Option<Vec<Caller>> {
        let mut callers = Vec::new();
        loop {
            let caller = self.caller(registers.pc)?;
            let next = match caller {
                Caller::Entry => return (!callers.is_empty()).then_some(callers),
                Caller::Compiled { is_java_call: false, .. } if !callers.is_empty() => return None,
                Caller::Compiled { call, .. }
                    if is_harness(&self.profile.compilations[call.compilation].owner.name) =>
                {
                    // The JVM keeps copies of a return address, and nothing but its own caller tells JMH's frame from one.
                    if callers.is_empty() {
                        let above = snapshot.above(registers.sp + self.layout(call.compilation)?.size)?;
                        self.caller(above.pc)?;
                    }
                    callers.push(caller);
                    return Some(callers);
                }
                Caller::Compiled { call, .. } => snapshot.above(registers.sp + self.layout(call.compilation)?.size)?,
                Caller::Interpreted => above_interpreted(snapshot, registers)?,
            };
            callers.push(caller);
            registers = Some(next).filter(|next| next.sp > registers.sp)?;
        }
    }

    fn caller(&mut self, return_address: u64) -> Option<Caller> {
        let profile = self.profile;
        let compilation = profile.unparsed.as_ref()?.compilation_at(return_address)?;
        *self.callers.entry(return_address).or_insert_with(|| {
            let owner = &profile.compilations[compilation].owner;
            match owner.tier() {
                Tier::Interpreter => Some(Caller::Interpreted),
                Tier::Stub => owner.name.contains("call_stub").then_some(Caller::Entry),
                _ => {
                    let code = &profile.listing(compilation).code;
                    let inst = InstId::new(code.find(return_address)?.index().checked_sub(1)?);
                    let instruction = &code.instructions[inst];
                    let call = InstRef { compilation, inst };
                    (instruction.flow == Flow::Call)
                        .then(|| Caller::Compiled { call, is_java_call: instruction.is_java_call() })
                }
            }
        })
    }

    fn layout(&mut self, compilation: CompilationId) -> Option<Layout> {
        let code = self.code(compilation);
        *self.layouts.entry(compilation).or_insert_with(|| {
            let mut growths =
                code.ids().take(LONGEST_PROLOGUE).map(|inst| (inst, growth(code, inst))).filter(|own| own.1 != 0);
            let first = growths.next().filter(|first| first.1 > 0)?;
            let is_push =
                |bytes: i64| bytes == if code.arch.is_x86() { 8 } else { 16 } && op(code, first.0).kind != Kind::Sub;
            let second = growths.next().filter(|second| is_push(first.1) && second.1 > 0 && second.0 <= first.0 + 2);
            let pushed_by_call = if code.arch.is_x86() { WORD } else { 0 };
            let size = (first.1 + second.map_or(0, |second| second.1)).unsigned_abs() + pushed_by_call;
            Some(Layout { size, prologue: (first.0, second.unwrap_or(first).0) })
        })
    }

    /// The sampled frame can be half built, or half taken down.
    fn above_top(&mut self, snapshot: &Snapshot, InstRef { compilation, inst }: InstRef) -> Option<Registers> {
        let code = self.code(compilation);
        let Layout { size, prologue: (first, last) } = self.layout(compilation)?;
        if inst <= last {
            return snapshot.frameless(if inst > first { growth(code, first).unsigned_abs() } else { 0 });
        }
        // AArch64 and C2's short prologue save the registers only after they have moved the stack pointer.
        if inst == last + 1 && first == last {
            let caller = snapshot.above(snapshot.sp + size)?;
            return Some(Registers { pc: snapshot.link.unwrap_or(caller.pc), fp: snapshot.fp, ..caller });
        }
        let before = code.ids().take(inst.index()).rev().take(LONGEST_EPILOGUE);
        let before = before.take_while(|&earlier| {
            earlier > last && matches!(code.instructions[earlier].flow, Flow::Next | Flow::Branch)
        });
        let freed: u64 = before.map(|earlier| growth(code, earlier).min(0).unsigned_abs()).sum();
        if freed == 0 {
            return snapshot.above(snapshot.sp + size);
        }
        snapshot.frameless(size.checked_sub(freed + if code.arch.is_x86() { WORD } else { 0 })?)
    }
}

/// The interpreter keeps its caller's stack pointer below its frame pointer.
fn above_interpreted(snapshot: &Snapshot, Registers { sp, fp, .. }: Registers) -> Option<Registers> {
    if fp.checked_sub(sp)? > LARGEST_INTERPRETED {
        return None;
    }
    Some(Registers { sp: snapshot.word(fp.checked_sub(WORD)?)?, ..snapshot.above(fp + 2 * WORD)? })
}

fn op(code: &Code, inst: InstId) -> Op {
    isa::of(code.arch).decode(code.instructions[inst].flow, code.mnemonic(inst), code.operands(inst))
}

/// By how many bytes an instruction lowers the stack pointer.
fn growth(code: &Code, inst: InstId) -> i64 {
    let op = op(code, inst);
    let stack_pointer = isa::of(code.arch).abi().stack;
    let writes_back =
        code.arch == Arch::Aarch64 && op.accesses_memory() && stack_pointer.is_some_and(|sp| op.writes.has(sp));
    match op.kind {
        _ if writes_back && op.stores => 16,
        _ if writes_back => -16,
        Kind::Push => 8,
        Kind::Pop => -8,
        _ if op.dst.reg().is_some() && op.dst.reg() == stack_pointer => {
            op.constant_add().map_or(0, |(_, added)| -added)
        }
        _ => 0,
    }
}

/// A leaf call, such as that of a copy stub, has no scope. The next one can be its caller's caller, so the deeper of its two
/// neighbours stands in.
fn scope_of_call(code: &Code, call: InstId) -> Option<Scope> {
    let instruction = &code.instructions[call];
    let earlier = code.ids().take(call.index()).rev().take_while(|&inst| code.instructions[inst].flow.continues());
    let before = earlier.take(LONGEST_PROLOGUE).find_map(|inst| code.instructions[inst].scope);
    let neighbours = [before, instruction.run_scope].into_iter().flatten();
    instruction.scope.or_else(|| neighbours.max_by_key(|&scope| code.frames(Some(scope)).count()))
}
