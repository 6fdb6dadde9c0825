use super::*;

fn split(text: &str) -> (&str, &str) {
    text.split_once("  ").unwrap_or((text, ""))
}

fn decode(arch: Arch, text: &str) -> Op {
    let (mnemonic, operands) = split(text);
    let (flow, _) = of(arch).flow(0x1000, mnemonic, operands, "");
    of(arch).decode(flow, mnemonic, operands)
}

fn registers(arch: Arch, names: &str) -> RegSet {
    let id = |name| if name == "flags" { RegId::FLAGS } else { of(arch).register(name).unwrap().id };
    names.split_whitespace().map(id).collect()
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
        ("cmp  -0x54(%rip),%rcx", "cmp  rcx,QWORD PTR [rip-0x54]"),
        ("add  %r16d,%r17d,%r18d", "add  r18d,r17d,r16d"),
        ("fxch  %st(1)", "fxch  st(1)"),
        ("call  *0x8(%rbx)", "call  [rbx+0x8]"),
    ];
    for (att, intel) in pairs {
        assert_eq!(decode(Arch::X86Att, att), decode(Arch::X86Intel, intel), "{att}");
    }
}

#[test]
fn x86_registers_have_their_numbers_and_sizes() {
    let read = |name| of(Arch::X86Att).register(name).map(|reg| (reg.id.index(), reg.bytes));
    let general = ["%rax", "ecx", "dx", "bl", "ah", "spl", "edi", "r8", "r15d", "r31w"];
    let known = [(0, 8), (1, 4), (2, 2), (3, 1), (0, 1), (4, 1), (7, 4), (8, 8), (15, 4), (31, 2)];
    assert_eq!(general.map(read), known.map(Some));
    assert_eq!(["xmm0", "ymm15", "zmm31", "k7"].map(read), [(32, 16), (47, 32), (63, 64), (71, 8)].map(Some));
    assert_eq!(["", "rip", "r7", "r32", "xmm32", "k8", "axl", "some_long_name_rax"].map(read), [None; 8]);
}

#[test]
fn instructions_read_and_write_their_registers() {
    let cases = [
        (Arch::X86Att, "add  %ecx,%eax", "eax ecx", "eax flags"),
        (Arch::X86Att, "xor  %eax,%eax", "", "eax flags"),
        (Arch::X86Att, "idiv  %r9d", "eax edx r9d", "eax edx flags"),
        (Arch::X86Att, "imul  $0x1f,%ecx,%eax", "ecx", "eax flags"),
        (Arch::X86Att, "mulx  %rsi,%rbx,%rcx", "rdx rsi", "rbx rcx"),
        (Arch::X86Att, "lock cmpxchg  %rdi,(%rsi)", "rax rdi rsi", "rax flags"),
        (Arch::X86Att, "vfmadd231ps  %ymm1,%ymm2,%ymm3", "ymm1 ymm2 ymm3", "ymm3"),
        (Arch::X86Att, "shl  $0x3,%r18d,%r19d", "r18d", "r19d flags"),
        (Arch::X86Att, "{nf} inc  %r18d,%r19d", "r18d", "r19d"),
        (Arch::X86Att, "cmovl  %eax,%ecx,%r20d", "eax ecx flags", "r20d"),
        (Arch::X86Att, "pop2p  %r16,%r17", "rsp", "r16 r17 rsp"),
        (Arch::Aarch64, "ldp  x29, x30, [sp], #16", "sp", "x29 x30 sp"),
        (Arch::Aarch64, "csel  w0, w1, w2, lt", "w1 w2 flags", "w0"),
        (Arch::Aarch64, "movk  x9, #0x77, lsl #16", "x9", "x9"),
        (Arch::Aarch64, "ld1w  {z20.s}, p7/z, [x9]", "p7 x9", "z20"),
        (Arch::Aarch64, "fmla  z0.s, p7/m, z1.s, z2.s", "z0 z1 z2 p7", "z0"),
        (Arch::Aarch64, "stlxr  w8, x2, [x1]", "x1 x2", "w8"),
        (Arch::Riscv, "c.add  a0,a1", "a0 a1", "a0"),
    ];
    for (arch, text, reads, writes) in cases {
        let op = decode(arch, text);
        assert_eq!((op.reads, op.writes), (registers(arch, reads), registers(arch, writes)), "{text}");
    }
}

#[test]
fn instructions_have_their_class() {
    let cases = [
        (Class::Move, "mov  0x10(%rsi),%eax", "ldr  w0, [x1, #16]"),
        (Class::Integer, "lea  0x1(%rax,%rcx,2),%edx", "add  w0, w1, w2, lsl #1"),
        (Class::Multiply, "imul  %ecx,%eax", "madd  w0, w1, w2, w3"),
        (Class::Divide, "idivl  %ecx", "sdiv  w0, w1, w2"),
        (Class::BitCount, "popcnt  %rax,%rcx", "cnt  v0.8b, v0.8b"),
        (Class::FloatAdd, "vaddss  %xmm0,%xmm1,%xmm1", "fadd  s0, s0, s1"),
        (Class::FloatMultiply, "mulsd  %xmm0,%xmm1", "fmul  v0.2d, v0.2d, v1.2d"),
        (Class::FusedMultiplyAdd, "vfmadd231ps  %ymm1,%ymm2,%ymm3", "fmla  v0.4s, v1.4s, v2.4s"),
        (Class::FloatDivide, "vsqrtsd  %xmm0,%xmm0,%xmm0", "fdiv  d0, d1, d2"),
        (Class::Convert, "vcvttsd2si  %xmm0,%eax", "scvtf  d0, w1"),
        (Class::VectorInteger, "vpminsd  %ymm0,%ymm1,%ymm1", "add  v0.4s, v1.4s, v2.4s"),
        (Class::VectorMultiply, "vpmulld  %ymm0,%ymm1,%ymm1", "mul  z20.s, p7/m, z20.s, z21.s"),
        (Class::Shuffle, "vpshufd  $0x1,%xmm0,%xmm1", "zip1  v0.4s, v1.4s, v2.4s"),
        (Class::CrossLane, "vextracti128  $0x1,%ymm0,%xmm1", "addv  s0, v1.4s"),
        (Class::Transfer, "vmovq  %rax,%xmm0", "mov  x9, v20.d[0]"),
        (Class::Gather, "vpgatherdd  %ymm2,(%rax,%ymm1,4),%ymm0", "ld1w  {z0.s}, p0/z, [x1, z1.s, uxtw #2]"),
        (Class::Branch, "jl  0x1000", "cbz  w0, 0x1000"),
        (Class::Other, "lock xadd  %eax,(%rsi)", "dmb  ish"),
    ];
    for (class, x86, aarch64) in cases {
        assert_eq!(decode(Arch::X86Att, x86).class, class, "{x86}");
        assert_eq!(decode(Arch::Aarch64, aarch64).class, class, "{aarch64}");
    }
}

#[test]
fn only_packed_instructions_have_a_vector_width() {
    let cases = [
        (Arch::X86Att, "vaddss  0x10(%rcx),%xmm1,%xmm0", None),
        (Arch::X86Att, "vmovq  %rbx,%xmm0", None),
        (Arch::X86Att, "vmovapd  %xmm1,%xmm0", None),
        (Arch::X86Att, "vpxor  %ymm0,%ymm0,%ymm0", None),
        (Arch::X86Att, "vxorps  -0x7a(%rip),%xmm0,%xmm0", None),
        (Arch::X86Att, "vcvtsi2sd  %rbp,%xmm0,%xmm0", None),
        (Arch::X86Att, "vpminsd  %xmm1,%xmm2,%xmm0", Some(VectorWidth::Bits(128))),
        (Arch::X86Att, "vmovdqu32  %zmm1,0x10(%rsi){%k1}", Some(VectorWidth::Bits(512))),
        (Arch::X86Intel, "vaddpd  ymm0,ymm1,YMMWORD PTR [rax]", Some(VectorWidth::Bits(256))),
        (Arch::Aarch64, "fadd  d0, d1, d2", None),
        (Arch::Aarch64, "ldr  q16, [x1, #16]", Some(VectorWidth::Bits(128))),
        (Arch::Aarch64, "ld1w  {z16.s}, p7/z, [x10]", Some(VectorWidth::Scalable)),
    ];
    for (arch, text, width) in cases {
        assert_eq!(decode(arch, text).vector, width, "{text}");
    }
}

#[test]
fn a_packed_instruction_is_scalar_when_its_inputs_are() {
    let last_width = |arch, code: &[&str]| {
        let mut ops: Vec<Op> = code.iter().map(|text| decode(arch, text)).collect();
        mark_scalars(&mut ops);
        ops.last().unwrap().vector
    };
    let max = "vmaxpd  %xmm6,%xmm5,%xmm6";
    assert_eq!(last_width(Arch::X86Att, &["vmovsd  (%rsi),%xmm5", max]), None);
    assert_eq!(last_width(Arch::X86Att, &["vmovupd  (%rsi),%xmm5", max]), Some(VectorWidth::Bits(128)));
    let count = "cnt  v20.8b, v20.8b";
    assert_eq!(last_width(Arch::Aarch64, &["mov  v20.d[0], x9", count]), None);
    assert_eq!(last_width(Arch::Aarch64, &["ldr  q20, [x9]", count]), Some(VectorWidth::Bits(64)));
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
        assert_eq!(of(arch).flow(0x1_31c0_a200, split(text).0, split(text).1, comment).1, expected, "{text}");
    }
}

#[test]
fn short_fragments_have_their_instruction_set() {
    let cases: [(Arch, &[&str]); 6] = [
        (Arch::X86Att, &["xor  %r10,%r11", "shr  $0x14,%r11"]),
        (Arch::X86Intel, &["mov  r10,[r11+0x10]", "jne  0x1000", "jmp  0x1010"]),
        (Arch::X86Att, &["jmp  0x1010"]),
        (Arch::Aarch64, &["ldp  x29, x30, [sp, #16]", "add  sp, sp, #0x20", "cmp  sp, x8"]),
        (Arch::Aarch64, &["fadd  v0.2d, v0.2d, v1.2d"]),
        (Arch::Riscv, &["addi  sp,sp,-32", "sd  ra,24(sp)"]),
    ];
    for (arch, code) in cases {
        assert_eq!(detect(code.iter().copied().map(split)), arch, "{code:?}");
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
        of(Arch::X86Att).disassemble(0x1000, &bytes, &BTreeSet::new()).into_iter().map(|line| line.text).collect();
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

#[test]
fn apx_registers_are_read_from_bytes() {
    let bytes = [0xd5, 0x10, 0x03, 0x44, 0x8e, 0x14, 0xd5, 0x5c, 0x8b, 0xc1, 0xd5, 0xc0, 0xaf, 0xc0, 0xc3];
    let lines = of(Arch::X86Att).disassemble(0x1000, &bytes, &BTreeSet::from([0x1000]));
    let texts: Vec<&str> = lines.iter().map(|line| line.text.as_str()).collect();
    assert_eq!(texts, ["add 0x14(%r22,%rcx,4),%eax", "mov %r17,%r24", "imul %eax,%r16d", "ret"]);
}

#[test]
fn sve_is_read_from_bytes_and_an_unknown_word_does_not_end_the_flow() {
    let words: [u32; 7] = [0xa540_bd34, 0xa5ee_bc41, 0x0490_1eb4, 0xe540_fd34, 0x6598_3c41, 0x05a0_3820, 0x0000_0007];
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let lines = of(Arch::Aarch64).disassemble(0x1000, &bytes, &BTreeSet::new());
    let expected = [
        ("ld1w {z20.s}, p7/z, [x9]", true),
        ("ld1d {z1.d}, p7/z, [x2, #-2, mul vl]", true),
        ("mul z20.s, p7/m, z20.s, z21.s", true),
        ("st1w {z20.s}, p7, [x9]", true),
        ("fadda s1, p7, s1, z2.s", true),
        (".inst 0x05a03820", false),
        (".byte 0x07,0x00,0x00,0x00", false),
    ];
    assert_eq!(lines.iter().map(|line| (line.text.as_str(), line.is_understood)).collect::<Vec<_>>(), expected);
    assert_eq!(of(Arch::Aarch64).flow(0x1014, ".inst", "0x05a03820", "").0, Flow::Next);
    assert_eq!(decode(Arch::Aarch64, ".inst  0x05a03820").vector, Some(VectorWidth::Scalable));
}
