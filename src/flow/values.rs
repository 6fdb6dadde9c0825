//! The graph of values, as in SSA form: which definitions each instruction can read, over all listed paths.
//!
//! An instruction *defines* one value, in all the locations that it writes. What a location holds on entry to a block
//! is a *merge* of what it held at the end of each predecessor. In
//!
//! ```text
//!       xor  %eax,%eax       v0
//! top:  add  %ecx,%eax       v1 reads the merge of %eax at top, and that reads v0 and v1
//!       jmp  top
//! ```
//!
//! the cycle through `v1` and the merge is a value that the loop carries. Locations are registers, flags and stack
//! slots. The heap is not followed here, because only a single path tells whether two addresses are the same.

use super::Body;
use crate::isa::{Kind, RegId};
use crate::model::{BlockId, IndexVec, InstId, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The merges can grow as blocks × locations. HotSpot's largest compilations need a tenth of this.
const MOST_VALUES: usize = 2_000_000;

index_vec::define_index_type! {
    /// A value of one compilation. Those of instructions come first, in their order.
    pub struct ValueId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    Register(RegId),
    /// By its offset from the stack pointer.
    Slot(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Def(InstId),
    Merge(BlockId, Location),
}

type Locations = FxHashMap<Location, ValueId>;

pub struct Values {
    values: IndexVec<ValueId, Value>,
    inputs: IndexVec<ValueId, SmallVec<[ValueId; 3]>>,
    /// Only a location that is read gets one.
    merges: IndexVec<BlockId, Locations>,
}

impl Values {
    pub(super) fn new(body: Body) -> Option<Self> {
        let mut builder = Builder {
            values: Self {
                values: body.code.ids().map(Value::Def).collect(),
                inputs: body.code.ids().map(|_| SmallVec::new()).collect(),
                merges: index_vec![Locations::default(); body.graph.blocks.len()],
            },
            last_defs: index_vec![Locations::default(); body.graph.blocks.len()],
        };
        builder.connect_instructions(body);
        builder.connect_merges(body)?;
        Some(builder.values)
    }

    /// The value that an instruction defines.
    pub fn of(&self, inst: InstId) -> ValueId {
        ValueId::new(inst.index())
    }

    pub fn get(&self, value: ValueId) -> Value {
        self.values[value]
    }

    /// The instruction that defines a value, unless it is a merge.
    pub fn def(&self, value: ValueId) -> Option<InstId> {
        match self.values[value] {
            Value::Def(inst) => Some(inst),
            Value::Merge(..) => None,
        }
    }

    pub fn inputs(&self, value: ValueId) -> &[ValueId] {
        &self.inputs[value]
    }

    /// In no particular order.
    pub fn merges_of(&self, block: BlockId) -> impl Iterator<Item = (Location, ValueId)> {
        self.merges[block].iter().map(|(&location, &merge)| (location, merge))
    }
}

impl Body<'_> {
    /// The value that an instruction finds in a register that it reads.
    pub fn value_read(self, inst: InstId, register: RegId) -> Option<ValueId> {
        let values = self.values()?;
        let place = followed_reads(self, inst).position(|read| read == register)?;
        Some(values.inputs(values.of(inst))[place])
    }
}

/// In the order of the instruction's inputs. The stack pointer is the same throughout a method's body.
fn followed_reads(body: Body<'_>, inst: InstId) -> impl Iterator<Item = RegId> {
    body.ops[inst].reads.ids().filter(move |&register| !body.is_stack_pointer(Some(register)))
}

struct Builder {
    values: Values,
    /// The last definition of each location in a block.
    last_defs: IndexVec<BlockId, Locations>,
}

impl Builder {
    fn connect_instructions(&mut self, body: Body) {
        for inst in body.code.ids() {
            let block = body.graph.block_of(inst);
            let op = &body.ops[inst];
            // A fence adds zero to some slot, and carries nothing.
            let slot = if op.kind == Kind::Fence { None } else { body.stack_offset(inst).map(Location::Slot) };
            let value = self.values.of(inst);

            let registers = followed_reads(body, inst);
            let read_slot = if op.loads { slot } else { None };
            let inputs =
                registers.map(Location::Register).chain(read_slot).map(|read| self.held(block, read)).collect();
            self.values.inputs[value] = inputs;

            let written_slot = if op.stores { slot } else { None };
            for written in op.writes.ids().map(Location::Register).chain(written_slot) {
                self.last_defs[block].insert(written, value);
            }
        }
    }

    /// Connecting a merge can add merges in the blocks before it, which are connected in their turn.
    fn connect_merges(&mut self, body: Body) -> Option<()> {
        let mut value = ValueId::new(body.ops.len());
        while let Some(&Value::Merge(block, location)) = self.values.values.get(value) {
            if value.index() > MOST_VALUES {
                return None;
            }
            let inputs = body.graph.block_predecessors(block).map(|from| self.held(from, location)).collect();
            self.values.inputs[value] = inputs;
            value += 1;
        }
        Some(())
    }

    /// What a location holds after those instructions of a block that are connected so far.
    fn held(&mut self, block: BlockId, location: Location) -> ValueId {
        if let Some(&def) = self.last_defs[block].get(&location) {
            return def;
        }
        *self.values.merges[block].entry(location).or_insert_with(|| {
            self.values.inputs.push(SmallVec::new());
            self.values.values.push(Value::Merge(block, location))
        })
    }
}
