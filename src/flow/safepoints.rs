//! The two kinds of safepoint that shape the control flow: traps end it, and polls tell loops apart.

use super::Body;
use crate::isa::{Abi, Kind, Op, Operand};
use crate::model::{Annotation, Code, Flow, IndexVec, InstId, Role};

/// Between setting a trap's request and calling it, C2 saves the live values. This many instructions cover that.
const LONGEST_TRAP_SETUP: usize = 24;

/// The request that an instruction passes to an uncommon trap: a small negative constant in an argument register.
pub fn trap_request(op: &Op, abi: &Abi) -> Option<i32> {
    if op.kind != Kind::Move || op.bytes != 4 || !abi.trap_arguments.contains(&op.dst.reg()?) {
        return None;
    }
    let request = op.a.imm()? as i32;
    if (-256..-8).contains(&request) { Some(request) } else { None }
}

/// Each instruction's flow, with [`Flow::Trap`] for the calls that deoptimise.
pub(super) fn flows_with_traps(code: &Code, ops: &IndexVec<InstId, Op>, abi: &Abi) -> IndexVec<InstId, Flow> {
    // JDK 8 names no callee, so there only the request tells.
    let has_request = |call: InstId| {
        let earlier = code.ids().take(call.index()).rev().take(LONGEST_TRAP_SETUP);
        earlier
            .take_while(|&inst| code.instructions[inst].flow == Flow::Next)
            .any(|inst| trap_request(&ops[inst], abi).is_some())
    };
    let flow = |inst: InstId| {
        let instruction = &code.instructions[inst];
        let is_trap = instruction.flow == Flow::Call
            && (instruction.role().is_some_and(Role::deoptimises)
                || (instruction.has(&Annotation::RuntimeCall(None)) && has_request(inst)));
        if is_trap { Flow::Trap } else { instruction.flow }
    };
    code.ids().map(flow).collect()
}

pub(super) fn polls(body: Body) -> Vec<InstId> {
    // In a hex dump the comment can land on a neighbour that computes something.
    let is_marked = |inst: InstId| body.has(inst, &Annotation::Poll) && body.ops[inst].kind != Kind::Other;
    body.code.ids().filter(|&inst| is_marked(inst) || reads_polling_page(body, inst)).collect()
}

/// ```text
/// mov  0x348(%r15),%r10      ldr x8,[x28,#840]
/// test %eax,(%r10)           ldr wzr,[x8]
/// ```
fn reads_polling_page(body: Body, inst: InstId) -> bool {
    let op = &body.ops[inst];
    let tests = op.kind == Kind::Test && op.bytes == 4 && op.b.reg().is_some() && op.b.reg() == body.abi.poll_scratch;
    let drops_value = tests || (op.is_load() && op.dst == Operand::Imm(0));
    let Some(mem) = op.mem else { return false };
    let Some(page) = mem.base else { return false };
    drops_value
        && mem.index.is_none()
        && mem.offset == 0
        && body.register_origin(inst, page).is_some_and(|load| body.thread_offset(load).is_some())
}
