//! What a spill or a reload moves: where the value comes from, and how many others are alive there.

use super::Compiled;
use crate::isa::{Kind, RegId, RegSet};
use crate::model::InstId;

pub struct Spilled {
    /// The instruction that computes the value, past all copies. `None` for one from outside the listing.
    pub origin: Option<InstId>,
    /// On the hot path of the loop around it, if that has one.
    pub live: Option<Live>,
}

/// The values that a later instruction reads before it writes them.
pub struct Live {
    pub general: usize,
    pub vector: usize,
    pub in_frame: usize,
}

impl Compiled<'_> {
    pub fn spilled(self, spill: InstId) -> Spilled {
        Spilled { origin: self.computed_by(spill), live: self.live_at(spill) }
    }

    fn computed_by(self, copy: InstId) -> Option<InstId> {
        /// A value passes one merge for each block of a loop.
        const MOST_VISITS: usize = 400;
        let values = self.values()?;
        let mut pending = std::collections::VecDeque::from([values.of(copy)]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(value) = pending.pop_front().filter(|_| seen.len() < MOST_VISITS) {
            let is_copy = |inst: InstId| {
                let op = &self.ops[inst];
                op.kind == Kind::Move && op.a.imm().is_none() && (op.mem.is_none() || self.is_stack_access(inst))
            };
            match values.def(value) {
                Some(inst) if !is_copy(inst) => return Some(inst),
                _ if seen.insert(value) => pending.extend(values.inputs(value)),
                _ => {}
            }
        }
        None
    }

    fn live_at(self, inst: InstId) -> Option<Live> {
        let path = &self.loop_around(inst)?.bound()?.path;
        let (before, after) = path.split_at(path.iter().position(|&own| own == inst)?);
        let (mut live, mut written) = (RegSet::default(), RegSet::default());
        let mut slots = rustc_hash::FxHashMap::default();
        for &later in after.iter().chain(before) {
            let op = &self.ops[later];
            op.reads.ids().filter(|&register| !written.has(register)).for_each(|register| live.add(register));
            written = written.union(op.writes);
            self.stack_offset(later).into_iter().for_each(|offset| _ = slots.entry(offset).or_insert(op.loads));
        }
        let is_value =
            |register: &RegId| ![self.abi.stack, self.abi.thread, self.abi.heap_base].contains(&Some(*register));
        Some(Live {
            general: live.ids().filter(is_value).filter(|register| register.is_general()).count(),
            vector: live.ids().filter(|register| register.is_vector()).count(),
            in_frame: slots.values().filter(|&&is_read| is_read).count(),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::model::InstId;

    #[test]
    fn a_reload_leads_back_to_what_computed_its_value() {
        let analysis = crate::tests::analyse(
            "0x00007f0000001000: mov 0x8(%rsp),%eax\n0x00007f0000001004: imul %ecx,%eax\n0x00007f0000001007: mov %eax,0x8(%rsp)\n\
             0x00007f000000100b: dec %edx\n0x00007f000000100d: jne 0x00007f0000001000\n",
        );
        let spilled = analysis.relevant().next().unwrap().spilled(InstId::new(0));
        let live = spilled.live.unwrap();
        assert_eq!((spilled.origin, live.general, live.in_frame), (Some(InstId::new(1)), 2, 1));
    }
}
