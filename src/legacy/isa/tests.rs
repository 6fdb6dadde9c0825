use super::*;
use std::collections::BTreeSet;

fn split(text: &str) -> (&str, &str) {
    text.split_once("  ").unwrap_or((text, ""))
}

fn decode(arch: Arch, flow: Flow, mnemonic: &str, operands: &str) -> Op {
    let mut op = Op::default();
    op.decode(arch, flow, mnemonic, operands);
    op
}

fn help(arch: Arch, text: &str) -> String {
    let (mnemonic, operands) = split(text);
    let (flow, _) = flow(arch, 0x1000_0000_0000, mnemonic, operands, "");
    describe(arch, flow, mnemonic, operands, &decode(arch, flow, mnemonic, operands)).unwrap_or_default()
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
fn both_x86_syntaxes_give_the_same_operation() {
    let pairs = [
        ("vaddps  {rn-sae},%zmm1,%zmm2,%zmm3", "vaddps  zmm3,zmm2,zmm1{rn-sae}"),
        ("vaddps  (%rax){1to16},%zmm2,%zmm3{%k1}{z}", "vaddps  zmm3{k1}{z},zmm2,[rax]{1to16}"),
        ("vmovdqu32  %zmm31, -64(%r8, %r15, 8) {%k7}", "vmovdqu32  zmmword ptr [r8 + r15*8 - 64] {k7}, zmm31"),
        ("lea  0x0(,%r10,4),%r11", "lea  r11,[r10*4+0x0]"),
        ("mov  %gs:0x68,%rax", "mov  rax,QWORD PTR gs:0x68"),
        ("and  $0xfffffffffffffff8,%rsp", "and  rsp,0fffffffffffffff8h"),
        ("mov  %eax,0x10(%rsi)   ← the store, says a reader", "mov  [rsi+0x10],eax"),
        ("mov  %sil,%r9b", "mov  r9l,sil"),
        ("fxch  %st(1)", "fxch  st(1)"),
        ("call  *0x8(%rbx)", "call  [rbx+0x8]"),
    ];
    for (att, intel) in pairs {
        let [a, b] = [(Arch::X86Att, att), (Arch::X86Intel, intel)]
            .map(|(arch, text)| format!("{:?}", decode(arch, Flow::Next, split(text).0, split(text).1)));
        assert_eq!(a, b, "{att}");
    }
}

#[test]
fn x86_registers_have_their_numbers_and_sizes() {
    let read = |name| register(Arch::X86Att, name).map(|reg| (reg.id, reg.bytes));
    let names = ["%rax", "ecx", "dx", "bl", "ah", "spl", "edi", "r8", "r15d", "r31w", "xmm0", "ymm15", "zmm31", "k7"];
    let known = [
        (0, 8),
        (1, 4),
        (2, 2),
        (3, 1),
        (0, 1),
        (4, 1),
        (7, 4),
        (8, 8),
        (15, 4),
        (31, 2),
        (32, 16),
        (47, 32),
        (63, 64),
        (71, 8),
    ];
    assert_eq!(names.map(read), known.map(Some));
    assert_eq!(["", "rip", "r7", "r32", "xmm32", "k8", "axl", "some_long_name_rax"].map(read), [None; 8]);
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
fn only_packed_instructions_have_a_vector_width() {
    let cases = [
        (Arch::X86Att, "vaddss  0x10(%rcx),%xmm1,%xmm0", 0),
        (Arch::X86Att, "vmovq  %rbx,%xmm0", 0),
        (Arch::X86Att, "vmovapd  %xmm1,%xmm0", 0),
        (Arch::X86Att, "vpxor  %ymm0,%ymm0,%ymm0", 0),
        (Arch::X86Att, "vxorps  -0x7a(%rip),%xmm0,%xmm0", 0),
        (Arch::X86Att, "vcvtsi2sd  %rbp,%xmm0,%xmm0", 0),
        (Arch::X86Att, "vpminsd  %xmm1,%xmm2,%xmm0", 128),
        (Arch::X86Att, "vmovdqu32  %zmm1,0x10(%rsi){%k1}", 512),
        (Arch::X86Intel, "vaddpd  ymm0,ymm1,YMMWORD PTR [rax]", 256),
        (Arch::Aarch64, "fadd  d0, d1, d2", 0),
        (Arch::Aarch64, "ldr  q16, [x1, #16]", 128),
        (Arch::Aarch64, "ld1w  {z16.s}, p7/z, [x10]", Op::SCALABLE),
    ];
    for (arch, text, bits) in cases {
        assert_eq!(decode(arch, Flow::Next, split(text).0, split(text).1).vector_bits, bits, "{text}");
    }
}

#[test]
fn finds_destinations() {
    let cases = [
        (Arch::X86Att, "jne  Stub::checkcast_arraycopy+62 0x00007f42ad8091de", "", Some(0x7f42_ad80_91de)),
        (Arch::X86Att, "jg  Stub::jbyte_arraycopy+101 0x0x7fd8b1052445", "", Some(0x7fd8_b105_2445)),
        (Arch::X86Att, "jne  62", "0x3002faeb", Some(0x3002_faeb)),
        (Arch::X86Att, "jmp  *0x40(%rbx)", "", None),
        (Arch::X86Intel, "jmp  QWORD PTR [rip+0x10]", "0x7f0000000000", None),
        (Arch::X86Intel, "je  2a2b6d0h", "", Some(0x2a2_b6d0)),
        (Arch::Aarch64, "tbnz  w10, #1, 0x0000000131c0a100", "", Some(0x1_31c0_a100)),
        (Arch::Aarch64, "b.eq  #0xffffffffffffffe0", "", Some(0x1_31c0_a1e0)),
        (Arch::Aarch64, "br  x8", "", None),
        (Arch::Riscv, "jalr  ra,16(t0)", "", None),
    ];
    for (arch, text, comment, expected) in cases {
        assert_eq!(flow(arch, 0x1_31c0_a200, split(text).0, split(text).1, comment).1, expected, "{text}");
    }
}

#[test]
fn other_instruction_sets_are_unknown() {
    let power = ["ld  r10,8(r3)", "add  r9,r9,r10", "cmpw  cr0,r9,r4", "blt  0x00007fff70001000"];
    let s390 = ["lg  %r10,8(%r3)", "agr  %r9,%r10", "cr  %r9,%r4", "brc  4,0x000003ff70001000"];
    assert_eq!([power, s390].map(|code| detect(code.into_iter().map(split))), [Arch::Unknown; 2]);
}

#[test]
fn a_dump_that_starts_inside_an_instruction_synchronises_on_a_jump_target() {
    // The tail of a `mov`, then: inc %ecx; add %ecx,%eax; movabs; cmp %edx,%ecx; jl to the inc; half a `mov`.
    let bytes =
        [0x24, 0x08, 0xff, 0xc1, 0x03, 0xc1, 0x49, 0xba, 1, 2, 3, 4, 5, 6, 0, 0, 0x3b, 0xca, 0x7c, 0xee, 0x44, 0x8b];
    let texts: Vec<String> =
        disassemble(Arch::X86Att, 0x1000, &bytes, &BTreeSet::new()).into_iter().map(|d| d.text).collect();
    let expected = [
        ".byte 0x24,0x08",
        "inc %ecx",
        "add %ecx,%eax",
        "movabs $0x60504030201,%r10",
        "cmp %edx,%ecx",
        "jl 0x0000000000001002",
        ".byte 0x44,0x8b",
    ];
    assert_eq!(texts, expected);
}
