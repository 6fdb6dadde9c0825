use super::*;

fn help(arch: Arch, text: &str) -> String {
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    let (isa, operands) = (isa::of(arch), operands.trim());
    let (flow, _) = isa.flow(0x1000_0000_0000, mnemonic, operands, "");
    sentence(arch, flow, mnemonic, operands, &isa.decode(flow, mnemonic, operands)).unwrap_or_default()
}

/// What is said of each line of a fragment in tests/cases/hotspot.
fn described(arch: Arch, name: &str) -> Vec<String> {
    let text = crate::tests::text(&format!("cases/hotspot/{name}"));
    text.lines().map(|line| help(arch, line.split_once(':').unwrap().1.trim())).collect()
}

#[test]
fn every_x86_spelling_means_the_same() {
    let cases = [
        (
            [
                "mov  0x14(%r10,%r9,4),%r8d",
                "movl  20(%r10, %r9, 4), %r8d",
                "mov  r8d,DWORD PTR [r10+r9*4+0x14]",
                "mov  r8d,dword ptr [r10+r9*4+14h]",
            ],
            "Loads 4 bytes from r10 + r9×4 + 20.",
        ),
        (
            ["add  $0xfffffffd,%esi", "addl  $-3, %esi", "add  esi,0xfffffffd", "add  esi,0fffffffdh"],
            "Sets esi to esi + -3.",
        ),
        (
            ["cmp  %ecx,%r13d", "cmpl  %ecx, %r13d", "cmp  r13d,ecx", "cmp  r13d, ecx"],
            "Compares r13d with ecx, and sets the flags.",
        ),
        (
            [
                "mov  %eax,-0x14000(%rsp)",
                "movl  %eax, -81920(%rsp)",
                "mov  DWORD PTR [rsp-0x14000],eax",
                "mov  dword ptr [rsp - 0x14000], eax",
            ],
            "Stores 4 bytes at rsp − 81920.",
        ),
        (
            ["cmovl  %ecx,%edx", "cmovll  %ecx, %edx", "cmovl  edx,ecx", "cmovl  edx, ecx"],
            "Copies ecx to edx if the last comparison gave “less than”. It does not branch.",
        ),
        (
            [
                "movzbl  0x8(%rsi),%eax",
                "movzbl  8(%rsi), %eax",
                "movzx  eax,BYTE PTR [rsi+0x8]",
                "movzx  eax,byte ptr [rsi+8h]",
            ],
            "Loads 1 byte from rsi + 8, extending with zeros.",
        ),
    ];
    for (spellings, expected) in cases {
        for (text, arch) in spellings.into_iter().zip([Arch::X86Att, Arch::X86Att, Arch::X86Intel, Arch::X86Intel]) {
            assert_eq!(help(arch, text), expected, "{text}");
        }
    }
}

#[test]
fn describes_other_instruction_sets() {
    assert_eq!(help(Arch::Aarch64, "ldr  w11, [x10, w2, sxtw #2]"), "Loads 4 bytes from x10 + w2×4.");
    assert_eq!(help(Arch::Aarch64, "sub  x9, sp, #0x14, lsl #12"), "Sets x9 to sp − 81920.");
    assert_eq!(help(Arch::Aarch64, "add  v0.4s, v1.4s, v2.4s"), "Adds (a 128-bit vector).");
    assert_eq!(help(Arch::Riscv, "blt  t3,t4,0x100000000010"), "Jumps if t3 is less than t4.");
    assert_eq!(help(Arch::Riscv, "sw  t2,16(a1)"), "Stores 4 bytes at a1 + 16.");
}

#[test]
fn x86_names_the_registers_that_it_implies() {
    let expected = [
        "Divides edx:eax by r9d. The quotient goes to eax, the remainder to edx.",
        "Sets rdx:rax to rax × r9.",
        "Multiplies and subtracts (a 256-bit vector).",
        "Sets r18 to r17 + r16.",
        "Returns to the caller.",
    ];
    assert_eq!(described(Arch::X86Att, "descriptions-x86.txt"), expected);
}

#[test]
fn aarch64_tells_fields_and_ordering() {
    let expected = [
        "Loads 1 byte from x7 + 16, extending the sign.",
        "Sets x9 to (x7 & 255) << 3.",
        "Multiplies and subtracts (one double).",
        "Loads 4 bytes from x4. It acquires: later accesses cannot move before it.",
        "Stores 4 bytes at x4. It releases: earlier accesses cannot move after it.",
        "Returns to the caller.",
    ];
    assert_eq!(described(Arch::Aarch64, "descriptions-a64.txt"), expected);
}

#[test]
fn an_address_does_not_run_into_the_formula() {
    assert_eq!(help(Arch::X86Att, "imul $0x19660d,0xc(%r11),%eax"), "Sets eax to (the value at r11 + 12) × 1664525.");
    assert_eq!(help(Arch::X86Att, "add 0x10(%rsi),%eax"), "Sets eax to eax + (the value at rsi + 16).");
}
