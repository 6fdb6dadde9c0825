//! A loop's hot path as assembly that llvm-mca accepts.

use crate::explain::ExplainedLoop;
use crate::isa::{self, Kind};
use crate::model::{Arch, InstId};

/// Every jump goes to the top, since llvm-mca follows none. `None` for a loop that has no one path, or that calls.
pub fn for_llvm_mca(explained: &ExplainedLoop) -> Option<String> {
    let (compiled, code) = (explained.compiled, explained.compiled.body.code);
    let heading = match code.arch {
        Arch::X86Att => "# llvm-mca -mtriple=x86_64 -mcpu=native",
        Arch::X86Intel => "# llvm-mca -mtriple=x86_64 -mcpu=native\n.intel_syntax noprefix",
        Arch::Aarch64 => "// llvm-mca -mtriple=aarch64 -mcpu=native",
        Arch::Riscv | Arch::Unknown => return None,
    };
    let line = |&inst: &InstId| match (code.mnemonic(inst), code.operands(inst)) {
        _ if compiled.ops[inst].kind == Kind::Nop => "nop".to_owned(),
        (mnemonic, operands) if compiled.flow(inst).jumps() => {
            format!("{} {}top", mnemonic.replace("jmpq", "jmp"), isa::of(code.arch).before_target(operands))
        }
        (mnemonic, operands) => format!("{mnemonic} {operands}"),
    };
    let lines: String =
        explained.bound()?.path.iter().map(|inst| format!("  {}\n", super::printable(&line(inst)))).collect();
    Some(format!("{heading}\ntop:\n{lines}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_loop_has_its_label_and_no_address() {
        let analysis = crate::tests::analyse(include_str!("../../tests/cases/field/05-excerpt-share.txt"));
        let text = super::for_llvm_mca(&analysis.main_loop().unwrap()).unwrap();
        assert!(text.contains("top:\n  mov 0x10(%rbp,%r10,4),%eax\n") && text.ends_with("  jl top\n"), "{text}");
    }
}
