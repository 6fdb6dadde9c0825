//! Values that one trip of a loop hands to the next.
//!
//! The loop is turned into a graph of values, as in SSA form: one node per instruction, and one *merge* per
//! written location wherever paths join. A cycle of values is a carried dependency. In
//!
//! ```text
//! top: cmp   %ecx,%edx      the flags need %edx
//!      cmovl %ecx,%edx      %edx needs the flags
//!      add   $4,%r10d
//!      cmp   %esi,%r10d
//!      jl    top
//! ```
//!
//! there are two: `cmp`/`cmovl` through `%edx`, and the `add`. The second only adds a constant and decides
//! the exit, so it is the index. Locations are registers, flags and stack slots; fields are not followed.

use super::Loop;
use crate::legacy::analysis::code::Code;
use crate::legacy::analysis::graph::grouped;
use crate::legacy::analysis::scc::Components;
use crate::legacy::isa::{self, FLAGS, Kind, Op, RegSet};
use crate::legacy::model::Flow;

/// Beyond these sizes a loop is not followed.
const MOST_ROWS: usize = 3000;
const MOST_MERGES: usize = 60_000;

/// Registers are locations 0 to [`FLAGS`]; stack slots follow.
const FIRST_SLOT: usize = FLAGS as usize + 1;
/// In place of a value: it is from before the loop, or from a call.
const NOTHING: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    pub rows: Vec<usize>,
    /// The register that holds it between trips, as the listing spells it, or "the stack".
    pub through: String,
}

#[derive(Default)]
pub struct Carried {
    pub step: Option<i64>,
    /// Without counters, and without values that are only moved about.
    pub chains: Vec<Chain>,
}

struct Values<'a> {
    code: Code<'a>,
    rows: &'a [usize],
    /// The locations that the loop both writes and reads. No other can carry a value.
    carriers: Vec<usize>,
    /// The values that each value needs. Nodes are the rows, then each block's merges.
    needed: Vec<u32>,
    first_edge: Vec<u32>,
}

pub fn carried(code: Code, found: &Loop) -> Carried {
    let Some(values) = Values::new(code, found) else { return Carried::default() };
    let size = values.first_edge.len() - 1;
    let mut carried = Carried::default();
    let mut steps = Vec::new();
    let mut components = Components::new(size);
    (0..size).for_each(|node| components.admit(node));
    // Most merges are of values that nothing reads, and a search from the rows leaves them out.
    for cycle in components.find(0..found.rows.len(), |node| values.needs(node)) {
        let count = cycle.partition_point(|&node| node < found.rows.len());
        let rows: Vec<usize> = cycle[..count].iter().map(|&node| found.rows[node]).collect();
        let only = |wanted: fn(&Op) -> bool| rows.iter().all(|&row| wanted(&code.ops[row]));
        // The header's merges come first.
        let Some(&merge) = cycle.get(count).filter(|&&merge| merge < found.rows.len() + values.carriers.len()) else {
            continue;
        };
        let location = values.carriers[merge - found.rows.len()];
        if location == usize::from(code.stack) || only(is_copy) {
            continue;
        } else if only(|op| is_copy(op) || op.constant_add().is_some()) {
            steps.extend(values.exit_on(&cycle).and_then(|branch| Some((branch, values.step(&cycle, merge)?))));
        } else {
            let id = u8::try_from(location).ok().filter(|_| location < FIRST_SLOT);
            let spelled =
                |id| rows.iter().find_map(|&row| isa::spelling(code.profile.arch, code.profile.operands(row), id));
            let through = id.map_or("the stack", |id| spelled(id).unwrap_or("a register")).to_owned();
            carried.chains.push(Chain { rows, through });
        }
    }
    carried.step = steps.into_iter().max().map(|(_, step)| step);
    carried
}

fn is_copy(op: &Op) -> bool {
    op.kind == Kind::Move
        && op.mem.is_none_or(|mem| mem.index.is_none())
        && !(op.loads && op.reads.ids().any(|id| op.writes.has(id)))
}

impl<'a> Values<'a> {
    fn new(code: Code<'a>, found: &'a Loop) -> Option<Self> {
        let rows = &found.rows[..];
        if rows.len() > MOST_ROWS {
            return None;
        }
        let mut slots: Vec<i32> = rows
            .iter()
            .filter(|&&row| code.ops[row].stores)
            .filter_map(|&row| code.ops[row].offset_from(code.stack))
            .collect();
        slots.sort();
        slots.dedup();
        let slot = |op: &Op| {
            // A fence adds zero to some slot, and carries nothing.
            let offset = op.offset_from(code.stack).filter(|_| op.kind != Kind::Fence)?;
            Some(FIRST_SLOT + slots.binary_search(&offset).ok()?)
        };
        let all =
            |of: fn(&Op) -> RegSet| rows.iter().fold(RegSet::default(), |set, &row| set.union(of(&code.ops[row])));
        let registers = all(|op| op.writes).and(all(|op| op.reads)).ids().map(usize::from);
        let carriers: Vec<usize> = registers.chain(FIRST_SLOT..FIRST_SLOT + slots.len()).collect();

        let node = |row: usize| rows.binary_search(&row).ok();
        let is_start = |at: usize| {
            at == 0
                || code.graph.previous(rows[at]) != Some(rows[at - 1])
                || code.graph.jumps_to(rows[at]).iter().any(|&from| node(from).is_some())
        };
        let header = node(found.header)?;
        let mut blocks = vec![None; rows.len()];
        let starts = std::iter::once(header).chain((0..rows.len()).filter(|&at| at != header && is_start(at)));
        let block_count = starts.enumerate().map(|(block, at)| blocks[at] = Some(block)).count();
        if block_count * carriers.len() > MOST_MERGES {
            return None;
        }

        let mut values = Self {
            code,
            rows,
            needed: Vec::with_capacity(rows.len() * 4),
            first_edge: Vec::with_capacity(rows.len() + block_count * carriers.len() + 1),
            carriers,
        };
        let mut holder = vec![NOTHING; FIRST_SLOT + slots.len()];
        // What holds each carrier on the way into a block, and per way its block and its start in `held`.
        let (mut held, mut ways) = (Vec::with_capacity(2 * block_count * values.carriers.len()), Vec::new());
        for (at, &row) in rows.iter().enumerate() {
            if let Some(block) = blocks[at] {
                let merges = rows.len() + block * values.carriers.len();
                values.carriers.iter().zip(merges..).for_each(|(&location, merge)| holder[location] = merge as u32);
            }
            let op = &code.ops[row];
            let slot = slot(op);
            let reads = op.reads.ids().filter(|&id| id != code.stack).map(usize::from).chain(slot.filter(|_| op.loads));
            values.add_node(reads.map(|location| holder[location]));
            let value = if code.flow(row) == Flow::Call { NOTHING } else { at as u32 };
            op.writes
                .ids()
                .map(usize::from)
                .chain(slot.filter(|_| op.stores))
                .for_each(|location| holder[location] = value);
            let stays = code.graph.next(row).filter(|next| rows.get(at + 1) == Some(next)).map(|_| at + 1);
            for next in [stays, code.graph.target(row).and_then(node)] {
                if let Some(block) = next.and_then(|next| blocks[next]) {
                    ways.push((block as u32, held.len() as u32));
                    held.extend(values.carriers.iter().map(|&location| holder[location]));
                }
            }
        }
        let (first_way, ways) = grouped(&ways, block_count);
        for bounds in first_way.windows(2) {
            let ways = &ways[bounds[0] as usize..bounds[1] as usize];
            (0..values.carriers.len()).for_each(|n| values.add_node(ways.iter().map(|way| held[way + n])));
        }
        values.add_node(std::iter::empty());
        Some(values)
    }

    fn add_node(&mut self, needs: impl Iterator<Item = u32>) {
        self.first_edge.push(self.needed.len() as u32);
        needs.filter(|&value| value != NOTHING).for_each(|value| self.needed.push(value));
    }

    fn needs(&self, node: usize) -> impl Iterator<Item = usize> {
        self.needed[self.first_edge[node] as usize..self.first_edge[node + 1] as usize]
            .iter()
            .map(|&value| value as usize)
    }

    /// The last branch that leaves the loop on a comparison of this counter. A signed one ranks above the others.
    fn exit_on(&self, cycle: &[usize]) -> Option<(bool, usize)> {
        let (code, rows) = (self.code, self.rows);
        let in_cycle = |node: usize| cycle.binary_search(&node).is_ok();
        let is_derived = |node: usize| {
            rows.get(node).is_some_and(|&row| {
                !code.ops[row].loads && (is_copy(&code.ops[row]) || code.ops[row].constant_add().is_some())
            })
        };
        let counts = |node: usize| in_cycle(node) || (is_derived(node) && self.needs(node).any(in_cycle));
        let compares = |node: usize| {
            let is_test = rows.get(node).is_some_and(|&row| {
                matches!(code.ops[row].kind, Kind::Compare | Kind::Test | Kind::Control)
                    && (code.is_stack_access(row) || code.ops[row].mem.is_none_or(|mem| mem.index.is_none()))
            });
            in_cycle(node) || (is_test && self.needs(node).any(counts))
        };
        let leaves = |row: usize| {
            code.flow(row) == Flow::Branch && !code.graph.stays_within(row, |next| rows.binary_search(&next).is_ok())
        };
        let test = |row: usize| rows.binary_search(&code.test_of(row)?).ok();
        let exits = (0..rows.len()).filter(|&at| leaves(rows[at]) && test(rows[at]).is_some_and(compares));
        exits.map(|at| (code.ops[rows[at]].cond.is_signed(), at)).max()
    }

    /// What a trip adds to a counter, if all paths agree.
    fn step(&self, cycle: &[usize], merge: usize) -> Option<i64> {
        // Walking back from the end of the trip: how much is added after each value.
        let mut later: Vec<Option<i64>> = vec![None; cycle.len()];
        let mut step = None;
        let mut pending: Vec<(usize, i64)> = self.needs(merge).map(|node| (node, 0)).collect();
        while let Some((node, added)) = pending.pop() {
            // A value from outside the cycle means that some path resets the counter.
            let known = if node == merge { &mut step } else { &mut later[cycle.binary_search(&node).ok()?] };
            match known.replace(added) {
                Some(other) if other != added => return None,
                None if node != merge => {
                    let op = self.rows.get(node).map(|&row| &self.code.ops[row]);
                    // A load through a counter is no copy of it.
                    if op.is_some_and(|op| op.loads && op.offset_from(self.code.stack).is_none()) {
                        return None;
                    }
                    let constant = op.and_then(Op::constant_add).map_or(0, |(_, constant)| constant);
                    pending.extend(self.needs(node).map(|source| (source, added.wrapping_add(constant))));
                }
                _ => {}
            }
        }
        step.filter(|&step| step != 0)
    }
}
