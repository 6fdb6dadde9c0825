//! The chain that keeps the trips of a loop from overlapping.
//!
//! Several trips are run on a machine without limits, where an instruction starts as soon as its inputs are ready.
//! The instructions that finish later with each trip by the most are on the chain, or wait for it. Addresses are
//! followed as *symbol + constant*, so that in
//!
//! ```text
//! top: add 0xc(%rdx,%rbx,4),%r8d      a[i - 1]
//!      mov %r8d,0x10(%rdx,%rbx,4)     a[i]
//!      inc %ebx
//! ```
//!
//! the load is seen to read what the trip before stored.

use super::machine::Machine;
use crate::flow::Body;
use crate::isa::{Class, Kind, Mem, Op, Operand, RegId};
use crate::model::{InstId, descending};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Enough for a chain to overtake the work that is done once, and for a store to reach a load some trips later.
const TRIPS: usize = 8;
/// The growth is averaged over this many of the last trips, since a chain can take two or four to close.
const MEASURED_TRIPS: usize = 4;
/// Chains that run side by side, as with several sums, all count if they are this near to the slowest.
const NEARLY: f64 = 0.9;

#[derive(Clone, Debug)]
pub struct CriticalChain {
    /// Per trip.
    pub cycles: f64,
    /// The instructions that take time on the slowest chain, in the order of execution.
    pub links: Vec<InstId>,
    /// With the copies between them, and with the chains beside it that are as slow. Ascending.
    pub insts: Vec<InstId>,
    /// A load on it reads what a store on it wrote.
    pub is_through_memory: bool,
    /// The loads on it that wait for their address.
    pub chased: Vec<InstId>,
}

/// `None` when no trip waits for an earlier one.
pub fn critical_chain(body: Body, machine: &Machine, path: &[InstId]) -> Option<CriticalChain> {
    let mut run = Run::new(machine, body.abi.stack);
    let mut trips: Vec<Vec<Step>> = Vec::new();
    for _ in 0..TRIPS {
        trips.push(path.iter().enumerate().map(|(place, &inst)| run.execute(place, &body.ops[inst])).collect());
    }
    let last = &trips[TRIPS - 1];
    let earlier = &trips[TRIPS - 1 - MEASURED_TRIPS];
    let growth = |place: usize| (last[place].ready - earlier[place].ready) / MEASURED_TRIPS as f64;

    let mut rings = rings(last);
    rings.sort_by_cached_key(|ring| descending(growth(ring[0])));
    let slowest = rings.first()?;
    let cycles = growth(slowest[0]);
    if cycles <= 0.0 {
        return None;
    }
    let critical = || rings.iter().filter(|ring| growth(ring[0]) >= NEARLY * cycles).flatten();
    let waits_for = |place: usize, reason: Wait| last[place].waited_for.is_some_and(|(_, wait)| wait == reason);
    let takes_time =
        |&&place: &&usize| machine.latency(&body.ops[path[place]]) > 0.0 || !waits_for(place, Wait::Operand);
    let mut insts: Vec<InstId> = critical().map(|&place| path[place]).collect();
    insts.sort_unstable();
    Some(CriticalChain {
        cycles,
        links: slowest.iter().filter(takes_time).map(|&place| path[place]).collect(),
        insts,
        is_through_memory: slowest.iter().any(|&place| waits_for(place, Wait::Store)),
        chased: critical().filter(|&&place| waits_for(place, Wait::Address)).map(|&place| path[place]).collect(),
    })
}

/// The cycles of "waited for", each as ascending places in the path.
fn rings(steps: &[Step]) -> Vec<Vec<usize>> {
    let mut reached_from: Vec<Option<usize>> = vec![None; steps.len()];
    let mut rings = Vec::new();
    for start in 0..steps.len() {
        let mut walk = Vec::new();
        let mut next = Some(start);
        while let Some(place) = next
            && reached_from[place].is_none()
        {
            reached_from[place] = Some(start);
            walk.push(place);
            next = steps[place].waited_for.map(|(producer, _)| producer);
        }
        if let Some(closing) = walk.iter().position(|&place| Some(place) == next) {
            let mut ring = walk.split_off(closing);
            ring.sort_unstable();
            rings.push(ring);
        }
    }
    rings
}

/// One execution of an instruction.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The cycle in which its result is there.
    ready: f64,
    /// The place in the path of what it had to wait for longest.
    waited_for: Option<(usize, Wait)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Wait {
    Operand,
    Address,
    Store,
}

/// An unknown number plus a known one. Equal symbols stand for equal numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Symbolic {
    symbol: usize,
    offset: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    base: Option<usize>,
    index: Option<(usize, u8)>,
    offset: i64,
}

/// What a register or a place in memory holds.
#[derive(Clone, Copy)]
struct Held {
    value: Symbolic,
    ready: f64,
    /// Its place in the path. `None` for what was there before the loop.
    producer: Option<usize>,
}

struct Run<'a> {
    machine: &'a Machine,
    stack: Option<RegId>,
    registers: Vec<Held>,
    memory: FxHashMap<Address, Held>,
    /// The same instruction gives the same symbol for the same inputs.
    results: FxHashMap<(usize, SmallVec<[Symbolic; 4]>), usize>,
}

impl<'a> Run<'a> {
    fn new(machine: &'a Machine, stack: Option<RegId>) -> Self {
        let unknown = |symbol| Held { value: Symbolic { symbol, offset: 0 }, ready: 0.0, producer: None };
        let registers = (0..RegId::COUNT).map(unknown).collect();
        Self { machine, stack, registers, memory: FxHashMap::default(), results: FxHashMap::default() }
    }

    fn execute(&mut self, place: usize, op: &Op) -> Step {
        let address = op.mem.map(|mem| self.address(mem));
        let stored = if op.loads { address.and_then(|address| self.memory.get(&address).copied()) } else { None };
        let step = self.schedule(op, stored);
        let result = Held { value: self.result(place, op, stored), ready: step.ready, producer: Some(place) };
        for register in op.writes.ids().filter(|&register| Some(register) != self.stack) {
            let advances_base =
                op.loads && op.dst.reg() != Some(register) && op.mem.is_some_and(|mem| mem.base == Some(register));
            if advances_base {
                // AArch64's `ldr x0,[x1],#8` has its next address without waiting for the load.
                let base = &mut self.registers[register.index()];
                *base = Held { value: result.value, ready: base.ready + 1.0, producer: None };
            } else {
                self.registers[register.index()] = result;
            }
        }
        if let Some(address) = address
            && op.stores
        {
            self.memory.insert(address, result);
        }
        step
    }

    fn schedule(&self, op: &Op, stored: Option<Held>) -> Step {
        let latency = self.machine.latency(op);
        let mut step = Step { ready: latency, waited_for: None };
        let mut wait = |input: Held, cycles: f64, reason: Wait| {
            if input.ready + cycles > step.ready || (input.ready + cycles == step.ready && step.waited_for.is_none()) {
                step =
                    Step { ready: input.ready + cycles, waited_for: input.producer.map(|producer| (producer, reason)) };
            }
        };
        for register in op.reads.ids() {
            let input = self.registers[register.index()];
            let is_address = op.kind != Kind::Address && op.mem.is_some_and(|mem| mem.registers().has(register));
            if is_address && op.loads {
                wait(input, self.machine.load + latency, Wait::Address);
            } else if is_addend(op, register) {
                wait(input, 1.0, Wait::Operand);
            } else if !is_address || op.a.reg() == Some(register) {
                wait(input, latency, Wait::Operand);
            }
        }
        if let Some(stored) = stored {
            wait(stored, self.machine.load + latency, Wait::Store);
        }
        step
    }

    fn result(&mut self, place: usize, op: &Op, stored: Option<Held>) -> Symbolic {
        let value_of = |operand: Operand| match operand {
            Operand::Reg(register) => Some(self.registers[register.id.index()].value),
            Operand::Mem => stored.map(|stored| stored.value),
            _ => None,
        };
        let copied = if op.kind == Kind::Move { Some((op.a, 0)) } else { op.constant_add() };
        if let Some((source, constant)) = copied
            && let Some(source) = value_of(source)
        {
            return Symbolic { offset: source.offset.wrapping_add(constant), ..source };
        }
        let registers = op.reads.ids().map(|register| self.registers[register.index()].value);
        let inputs = registers.chain(stored.map(|stored| stored.value)).collect();
        let fresh = RegId::COUNT + self.results.len();
        Symbolic { symbol: *self.results.entry((place, inputs)).or_insert(fresh), offset: 0 }
    }

    fn address(&self, mem: Mem) -> Address {
        let base = mem.base.map(|register| self.registers[register.index()].value);
        let index = mem.index.map(|register| self.registers[register.index()].value);
        let scaled = index.map_or(0, |index| index.offset.wrapping_mul(mem.scale.into()));
        Address {
            base: base.map(|base| base.symbol),
            index: index.map(|index| (index.symbol, mem.scale)),
            offset: base.map_or(0, |base| base.offset).wrapping_add(scaled).wrapping_add(mem.offset.into()),
        }
    }
}

/// AArch64's `madd` needs its third source only for the final add.
fn is_addend(op: &Op, register: RegId) -> bool {
    op.class == Class::Multiply
        && op.mem.is_none()
        && op.b.reg().is_some()
        && ![op.a.reg(), op.b.reg()].contains(&Some(register))
}
