//! Operands in AT&T's syntax: `0x10(%rax,%rbx,4),%ymm0{%k1}`. Most logs use it, so it is read in one pass.

use super::registers::register_in;
use crate::legacy::isa::syntax::number_in;
use crate::legacy::isa::{Mem, Op, Operand, Reg};

/// Returns them in Intel's order, and records address registers and masks in `op`.
pub fn operands<'a>(text: &str, room: &'a mut [Operand], op: &mut Op) -> &'a mut [Operand] {
    let (mut text, mut first) = (Cursor(text.as_bytes()), room.len());
    let mut has_more = !text.0.is_empty();
    while has_more && first > 0 {
        first -= 1;
        room[first] = text.operand(op).unwrap_or_else(|| text.skip_unknown());
        // Whatever follows the last operand is a reader's remark.
        has_more = text.take(b',') || (!text.0.is_empty() && text.masks(op).take(b','));
    }
    &mut room[first..]
}

/// Of the punctuation that can follow a word, only `:` and `{` come after `-` in ASCII.
fn is_in_word(byte: u8) -> bool {
    (byte >= b'-') & (byte != b':') & (byte != b'{')
}

/// The text that is still to be read.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// Also takes the spaces after it.
    fn take(&mut self, wanted: u8) -> bool {
        self.0.strip_prefix(&[wanted]).map(|rest| self.0 = rest.trim_ascii_start()).is_some()
    }

    /// A name or a number.
    fn word(&mut self) -> &'a [u8] {
        let length = self.0.iter().position(|&byte| !is_in_word(byte));
        let (word, rest) = self.0.split_at(length.unwrap_or(self.0.len()));
        self.0 = rest;
        word
    }

    #[inline(always)]
    fn register(&mut self) -> Option<Reg> {
        self.0 = self.0.strip_prefix(b"%")?;
        register_in(self.word())
    }

    fn operand(&mut self, op: &mut Op) -> Option<Operand> {
        self.take(b'*');
        match self.0 {
            [b'%', _, b's', b':', rest @ ..] => self.0 = rest,
            [b'%', ..] => return self.register().map(Operand::Reg),
            [b'$', rest @ ..] => {
                self.0 = rest;
                return number_in(self.word()).map(Operand::Imm);
            }
            _ => {}
        }
        let offset = if self.0.starts_with(b"(") { 0 } else { number_in(self.word())? as i32 };
        let mut mem = Mem { scale: 1, offset, ..Mem::default() };
        if self.take(b'(') {
            mem.base = self.register().map(|reg| reg.id);
            if self.take(b',') {
                mem.index = self.register().map(|reg| reg.id);
            }
            if self.take(b',')
                && let &[scale @ b'1'..=b'8'] = self.word()
            {
                mem.scale = scale - b'0';
            }
            self.take(b')');
        }
        op.address(mem);
        Some(Operand::Mem)
    }

    /// AVX-512's `{%k1}{z}` or `{1to16}`.
    fn masks(&mut self, op: &mut Op) -> &mut Self {
        self.0 = self.0.trim_ascii_start();
        while self.take(b'{') {
            self.take(b'%');
            let mask = self.word().strip_suffix(b"}").and_then(register_in);
            mask.into_iter().for_each(|mask| op.reads.add(mask.id));
            self.0 = self.0.trim_ascii_start();
        }
        self
    }

    /// The rest of an operand such as `%st(1)`, `{rn-sae}` or `table(,%rax,8)`.
    fn skip_unknown(&mut self) -> Operand {
        let mut depth = 0;
        let ends = |&byte: &u8| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            byte == b',' && depth <= 0
        };
        self.0 = &self.0[self.0.iter().position(ends).unwrap_or(self.0.len())..];
        Operand::None
    }
}
