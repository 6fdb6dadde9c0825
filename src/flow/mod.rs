//! The shape of one compilation: its basic blocks, its loops, and the graph of its values.

mod carried;
mod cycles;
mod graph;
mod loops;
mod nest;
mod open;
mod queries;
mod safepoints;
mod values;

pub use carried::{Carried, Chain, NotFollowed};
pub use graph::Graph;
pub use loops::{Loop, Loops};
pub use safepoints::trap_request;
pub use values::{Location, Value, ValueId, Values};

use crate::isa::{self, Abi, Op};
use crate::model::{Code, Heat, IndexVec, InstId, Listing};
use std::sync::OnceLock;

/// What is derived once from a compilation's instructions. Rules read it through a [`Body`].
pub struct Structure {
    abi: Abi,
    ops: IndexVec<InstId, Op>,
    graph: Graph,
    polls: Vec<InstId>,
    loops: Loops,
    values: OnceLock<Option<Values>>,
}

impl Structure {
    /// `is_complete` says that the listing has all of the compilation, so that no loop can start outside it.
    pub fn new(listing: &Listing, abi: Abi, is_complete: bool) -> Self {
        let code = &listing.code;
        let isa = isa::of(code.arch);
        let decode = |inst: InstId| isa.decode(code.instructions[inst].flow, code.mnemonic(inst), code.operands(inst));
        let mut ops: IndexVec<InstId, Op> = code.ids().map(decode).collect();
        isa::mark_scalars(&mut ops.raw);
        let graph = Graph::new(code, &ops, safepoints::flows_with_traps(code, &ops, &abi));
        let mut structure =
            Self { abi, ops, graph, polls: Vec::new(), loops: Loops::default(), values: OnceLock::new() };
        structure.polls = safepoints::polls(structure.body(listing));
        structure.loops = Loops::find(structure.body(listing), is_complete);
        structure
    }

    /// `listing` is the one that this was made from.
    pub fn body<'a>(&'a self, listing: &'a Listing) -> Body<'a> {
        Body {
            code: &listing.code,
            heat: &listing.heat,
            abi: &self.abi,
            ops: &self.ops,
            graph: &self.graph,
            polls: &self.polls,
            loops: &self.loops,
            values: &self.values,
        }
    }
}

/// One compilation's code, heat and structure, with the [questions](queries) that rules ask of them.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub code: &'a Code,
    pub heat: &'a Heat,
    pub abi: &'a Abi,
    pub ops: &'a IndexVec<InstId, Op>,
    pub graph: &'a Graph,
    /// The safepoint polls, ascending.
    pub polls: &'a [InstId],
    pub loops: &'a Loops,
    values: &'a OnceLock<Option<Values>>,
}

impl<'a> Body<'a> {
    /// `None` when the graph would be too large.
    pub fn values(self) -> Option<&'a Values> {
        self.values.get_or_init(|| Values::new(self)).as_ref()
    }
}
