//! What a disassembler reads in the x86-64 back end's code.

use camshaft_masm::{Alu, Cond, FloatOp, Fpr, Gpr, Masm, Mem, Size, Test, W32, W64, regs};
use iced_x86::{
    Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, MemorySizeOptions, NumberBase, Register,
};

fn decode(code: &[u8]) -> Vec<Instruction> {
    Decoder::new(64, code, DecoderOptions::NONE).into_iter().collect()
}

/// Checks the listing, and returns the length.
#[track_caller]
fn check(expected: &str, emit: impl FnOnce(&mut Masm)) -> usize {
    let mut masm = Masm::new();
    emit(&mut masm);
    let code = masm.finish().code;
    let mut formatter = IntelFormatter::new();
    formatter.options_mut().set_number_base(NumberBase::Decimal);
    formatter.options_mut().set_memory_size_options(MemorySizeOptions::Always);
    formatter.options_mut().set_branch_leading_zeros(false);
    let mut listing = String::new();
    for instruction in decode(&code) {
        formatter.format(&instruction, &mut listing);
        listing.push_str("; ");
    }
    assert_eq!(listing.trim_end_matches("; "), expected);
    code.len()
}

fn gprs() -> impl Iterator<Item = Gpr> {
    (0..16).map(Gpr::from_index)
}

fn name(register: Gpr, bytes: u8) -> String {
    let index = u32::from(register.index());
    let named = match bytes {
        1 if index >= 4 => Register::SPL + (index - 4),
        1 => Register::AL + index,
        2 => Register::AX + index,
        4 => Register::EAX + index,
        _ => Register::RAX + index,
    };
    let text = format!("{named:?}").to_lowercase();
    if bytes == 1 && index >= 8 { text.replace('l', "b") } else { text }
}

/// Every base and index, with displacements on either side of each change of form.
fn addresses() -> Vec<(Mem, String)> {
    let mut all = Vec::new();
    for base in gprs() {
        for (disp, scale) in [(0, 1), (127, 2), (128, 4), (-128, 8), (-129, 1), (i32::MIN, 8)] {
            let disp_text = if disp == 0 { String::new() } else { format!("{disp:+}") };
            let scale_text = if scale == 1 { String::new() } else { format!("*{scale}") };
            all.push((Mem::at(base, disp), format!("[{}{disp_text}]", name(base, 8))));
            all.extend(gprs().filter(|&index| index != regs::SP).map(|index| {
                let text = format!("[{}+{}{scale_text}{disp_text}]", name(base, 8), name(index, 8));
                (Mem::indexed(base, index, scale, disp), text)
            }));
        }
    }
    all
}

const SIZES: [(Size, &str); 4] = [(Size::U8, "byte"), (Size::U16, "word"), (Size::U32, "dword"), (Size::U64, "qword")];

#[test]
fn every_register_with_every_address() {
    for (mem, address) in addresses() {
        for register in gprs() {
            for (size, word) in SIZES {
                let source = name(register, size.bytes());
                check(&format!("mov {word} ptr {address},{source}"), |m| m.store(size, mem, register));
            }
            let (wide, float) = (name(register, 8), register.index());
            check(&format!("movsx {wide},byte ptr {address}"), |m| m.load(Size::I8, register, mem));
            check(&format!("movsd xmm{float},qword ptr {address}"), |m| m.fload(Fpr::from_index(float), mem));
        }
        for (size, word) in SIZES {
            check(&format!("or {word} ptr {address},5"), |m| m.alu_mem(Alu::Or, size, mem, 5));
        }
        check(&format!("call qword ptr {address}"), |m| m.call_to(mem));
    }
}

#[test]
fn every_pair_of_registers() {
    for (a, b) in gprs().flat_map(|a| gprs().map(move |b| (a, b))) {
        for (op, mnemonic) in [(Alu::Add, "add"), (Alu::Sub, "sub"), (Alu::Mul, "imul"), (Alu::Xor, "xor")] {
            for (width, bytes) in [(W32, 4), (W64, 8)] {
                check(&format!("{mnemonic} {},{}", name(a, bytes), name(b, bytes)), |m| m.alu(op, width, a, a, b));
            }
        }
        check(&format!("movzx {},{}", name(a, 4), name(b, 1)), |m| m.extend(Size::U8, a, b));
        check(&format!("push {}; push {}", name(a, 8), name(b, 8)), |m| m.push_pair(a, b));
        let (x, y) = (Fpr::from_index(a.index()), Fpr::from_index(b.index()));
        check(&format!("divsd xmm{},xmm{}", a.index(), b.index()), |m| m.fop(FloatOp::Div, x, x, y));
        check(&format!("movq {},xmm{}", name(a, 8), b.index()), |m| m.float_to_bits(a, y));
        let (from, to) = (b.index(), a.index());
        check(&format!("movq xmm{to},{}; cvtss2sd xmm{to},xmm{to}", name(b, 8)), |m| m.single_bits_to_float(x, b));
        let copy = if from == 15 { String::new() } else { format!("movaps xmm15,xmm{from}; ") };
        check(&format!("{copy}cvtsd2ss xmm15,xmm15; movq {},xmm15", name(a, 8)), |m| m.float_to_single_bits(a, y));
        for (width, bytes) in [(W32, 4), (W64, 8)].into_iter().filter(|_| a != b) {
            check(&format!("mov {0},{1}; bswap {0}", name(a, bytes), name(b, bytes)), |m| m.byte_swap(width, a, b));
        }
    }
}

#[test]
fn the_shortest_forms_are_chosen() {
    let [rax, rcx, rdx, ..] = regs::TEMPS;
    assert_eq!(check("xor eax,eax", |m| m.mov(W64, rax, 0)), 2);
    assert_eq!(check("mov eax,4294967295", |m| m.mov(W64, rax, u32::MAX)), 5);
    assert_eq!(check("mov rax,18446744073709551615", |m| m.mov(W64, rax, -1)), 7);
    assert_eq!(check("mov rax,qword ptr [rcx]", |m| m.load(Size::U64, rax, Mem::at(rcx, 0))), 3);
    assert_eq!(check("add eax,127", |m| m.alu(Alu::Add, W32, rax, rax, 127)), 3);
    assert_eq!(check("add eax,128", |m| m.alu(Alu::Add, W32, rax, rax, 128)), 5);
    assert_eq!(check("lea eax,[rcx+rdx]", |m| m.alu(Alu::Add, W32, rax, rcx, rdx)), 3);
    check("test ecx,ecx; jl short 0; test byte ptr [rax+1],2; je short 0", |m| {
        let top = m.here();
        m.branch(Cond::Lt, W32, rcx, 0, top);
        m.branch_test_mem(Test::Zero, Size::U64, Mem::at(rax, 0), 0x200, top);
    });
}

#[test]
fn jumps_are_short_exactly_when_in_range() {
    for gap in 120..135 {
        let mut masm = Masm::new();
        let (top, bottom) = (masm.here(), masm.label());
        (0..gap).for_each(|_| masm.ret());
        masm.jump(top);
        masm.jump(bottom);
        (0..gap).for_each(|_| masm.ret());
        masm.bind(bottom);
        let jumps = &decode(&masm.finish().code)[gap..gap + 2];
        assert_eq!([jumps[0].len() == 2, jumps[1].len() == 2], [gap <= 126, gap <= 127]);
    }
}

#[test]
fn relaxation_keeps_targets_and_alignment() {
    let mut masm = Masm::new();
    let labels: Vec<_> = (0..2000).map(|_| masm.label()).collect();
    let target = |index: usize| labels[(index + index * index % 61).saturating_sub(30).min(labels.len() - 1)];
    let alignment = |index: usize| if index.is_multiple_of(7) { 1 << (index % 6) } else { 1 };
    for (index, &label) in labels.iter().enumerate() {
        masm.align(alignment(index));
        masm.bind(label);
        match index % 3 {
            0 => masm.jump(target(index)),
            1 => masm.call(target(index)),
            _ => masm.branch(Cond::Eq, W32, regs::RETURN, 1, target(index)),
        }
    }
    let assembled = masm.finish();
    let branches: Vec<_> =
        decode(&assembled.code).into_iter().filter(|i| i.op0_kind() == iced_x86::OpKind::NearBranch64).collect();
    assert_eq!(branches.len(), labels.len());
    for (index, branch) in branches.iter().enumerate() {
        assert_eq!(branch.near_branch_target(), assembled.offset_of(target(index)).into());
        assert_eq!(assembled.offset_of(labels[index]) % alignment(index), 0);
    }
}
