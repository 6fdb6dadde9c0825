//! A typical core of each instruction set. A log does not name its CPU, and cores of one decade differ by less than
//! the causes do. The numbers are near those of Intel's Skylake and Arm's Neoverse N1.

use crate::flow::Body;
use crate::isa::{Class, Kind, Op, VectorWidth};
use crate::model::{Arch, Flow, InstId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// The slots for starting instructions of any kind.
    Issue,
    Loads,
    Stores,
    Branches,
    Multiplier,
    Divider,
    VectorUnits,
}

/// Latencies, in cycles.
pub struct Machine {
    /// From the first cache, and also from a store to a load of the same address.
    pub load: f64,
    divide: f64,
    float_add: f64,
    float_multiply: f64,
    vector_integer: f64,
    vector_multiply: f64,
    /// How many vector or floating-point instructions can start in a cycle.
    vector_units: f64,
    /// A comparison and the branch after it take one slot.
    fuses_branches: bool,
}

const X86: Machine = Machine {
    load: 5.0,
    divide: 24.0,
    float_add: 4.0,
    float_multiply: 4.0,
    vector_integer: 1.0,
    vector_multiply: 8.0,
    vector_units: 2.5,
    fuses_branches: true,
};

const AARCH64: Machine = Machine {
    load: 4.0,
    divide: 12.0,
    float_add: 2.0,
    float_multiply: 3.0,
    vector_integer: 2.0,
    vector_multiply: 4.0,
    vector_units: 2.0,
    fuses_branches: false,
};

const ISSUE_WIDTH: f64 = 4.0;

impl Machine {
    pub fn of(arch: Arch) -> Option<&'static Self> {
        match arch {
            Arch::X86Att | Arch::X86Intel => Some(&X86),
            Arch::Aarch64 => Some(&AARCH64),
            Arch::Riscv | Arch::Unknown => None,
        }
    }

    /// Without any access to memory.
    pub fn latency(&self, op: &Op) -> f64 {
        match op.class {
            // Copies are done by renaming.
            Class::Move | Class::Branch => 0.0,
            Class::Integer | Class::Shuffle | Class::Other => 1.0,
            Class::Transfer => 2.0,
            Class::Multiply | Class::BitCount | Class::CrossLane => 3.0,
            Class::FusedMultiplyAdd | Class::Convert => 4.0,
            Class::FloatDivide => 13.0,
            Class::Gather => 20.0,
            Class::Divide => self.divide,
            Class::FloatAdd => self.float_add,
            Class::FloatMultiply => self.float_multiply,
            Class::VectorInteger => self.vector_integer,
            Class::VectorMultiply => self.vector_multiply,
        }
    }

    /// The cycles that the busiest resource needs for a path.
    pub fn throughput(&self, body: Body, path: &[InstId]) -> (f64, Resource) {
        use Resource::*;
        let busy = |resource: Resource| (path.iter().map(|&inst| self.occupies(body, inst, resource)).sum(), resource);
        let resources = [VectorUnits, Divider, Multiplier, Branches, Stores, Loads, Issue];
        let busiest = resources.map(busy).into_iter().max_by(|a: &(f64, Resource), b| a.0.total_cmp(&b.0));
        busiest.map_or((1.0, Issue), |(cycles, resource)| (cycles.max(1.0), resource))
    }

    /// For how many cycles an instruction keeps all units of a resource busy.
    fn occupies(&self, body: Body, inst: InstId, resource: Resource) -> f64 {
        let op = &body.ops[inst];
        let halves = match op.vector {
            Some(VectorWidth::Bits(bits)) => f64::from(bits.max(128)) / 128.0,
            _ => 1.0,
        };
        match (resource, op.class) {
            (Resource::Issue, _) if self.is_fused(body, inst) => 0.0,
            (Resource::Issue, _) => 1.0 / ISSUE_WIDTH,
            (Resource::Loads, Class::Gather) => 2.0 * halves,
            (Resource::Loads, _) if op.loads => 0.5,
            (Resource::Stores, _) if op.stores => 1.0,
            (Resource::Branches, Class::Branch) => 0.5,
            (Resource::Multiplier, Class::Multiply | Class::BitCount) => 1.0,
            (Resource::Divider, Class::Divide) => 8.0,
            (Resource::Divider, Class::FloatDivide) => 4.0 * halves,
            (Resource::VectorUnits, Class::Shuffle | Class::CrossLane | Class::VectorMultiply) => 1.0,
            (Resource::VectorUnits, class) if class != Class::Move && op.dst.is_vector() => 1.0 / self.vector_units,
            _ => 0.0,
        }
    }

    fn is_fused(&self, body: Body, inst: InstId) -> bool {
        let compares = |test: InstId| matches!(body.ops[test].kind, Kind::Compare | Kind::Test);
        self.fuses_branches && body.flow(inst) == Flow::Branch && body.graph.previous(inst).is_some_and(compares)
    }
}
