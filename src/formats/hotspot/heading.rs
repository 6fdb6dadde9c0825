//! The lines with which HotSpot starts a compiled method, a stub or a piece of the interpreter.

use crate::formats::names::method_name;
use crate::formats::number::address;
use crate::formats::{Parsed, parse};
use crate::input::unescape_xml;
use crate::model::Owner;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_until, take_while_m_n};
use nom::character::complete::{alpha1, char, digit1, space0, space1, u32};
use nom::combinator::{eof, map_opt, opt, recognize, rest, value, verify};
use nom::sequence::{delimited, preceded, terminated};

/// The owner that a heading names. A heading of a Java method that names no compiler has no source: HotSpot prints
/// these after the heading that does.
pub fn heading(line: &str) -> Option<Owner> {
    let nameless = value(Owner::default(), tag("Decoding compiled method"));
    parse(alt((compiled_method, nameless, argument_handler, decoded_stub, with_address_range)), line)
}

/// `Compiled method (c2)  4616  490 %  4  demo.Max::branchy @ 10 (61 bytes)`
///
/// The JDK 17.0.7 of GraalVM prints no timestamp before the id. Only the distance of the next number tells: an id has a
/// column of four digits, and a level follows five columns of flags.
fn compiled_method(input: &str) -> Parsed<'_, Owner> {
    let compiler = delimited(tag("Compiled method ("), take_until(")"), (char(')'), space1));
    let timestamp = (digit1, take_while_m_n(1, 4, |character| character == ' '));
    let (_, (compiler, id, tail)) = (compiler, alt((preceded(timestamp, u32), u32)), rest).parse(input)?;
    // Between the id and the name stand flags, of which `%` means OSR, and the level if compilation is tiered.
    let words: Vec<&str> = tail.split_whitespace().collect();
    let name = words.iter().position(|word| word.contains("::")).unwrap_or(words.len());
    let level = words[..name].iter().rfind(|word| matches!(word.as_bytes(), [b'0'..=b'9']));
    let compiler = if compiler == "n/a" { "native wrapper" } else { compiler };
    let source = level.map_or_else(|| compiler.to_owned(), |level| format!("{compiler}, level {level}"));
    let name = method_name(words.get(name).unwrap_or(&""));
    Ok(("", Owner { compile_id: Some(id), osr: words.contains(&"%"), ..Owner::new(&source, &name) }))
}

fn owner(source: &str, name: &str) -> Owner {
    Owner::new(source, &method_name(name))
}

/// `i2c argument handler #3 for: static (II)V (fingerprint = 0x…, 47 bytes generated)`
fn argument_handler(input: &str) -> Parsed<'_, Owner> {
    (opt(tag("i2c ")), tag("argument handler #")).parse(input)?;
    let name = alt((take_until(" (fingerprint"), rest));
    name.map(|name| owner(Owner::STUB, name)).parse(input)
}

/// `Decoding RuntimeStub - resolve_static_call 0x… [0x…, 0x…] (568 bytes)`. JDK 17.0.7 prints no range.
fn decoded_stub(input: &str) -> Parsed<'_, Owner> {
    // JDK 8 says `Decoding CodeBlob` below the heading of a Java method.
    let is_stub = |kind: &str| kind.ends_with("Stub") || (kind.ends_with("Blob") && kind != "CodeBlob");
    if !input.ends_with(" bytes)") {
        preceded(tag("Decoding "), verify(alpha1, is_stub)).parse(input)?;
    }
    let name = alt((take_until(" 0x"), rest)).map(|name: &str| name.split(" [0x").next().unwrap_or(name));
    preceded(tag("Decoding "), name).map(|name| owner(Owner::STUB, name)).parse(input)
}

/// A stub's `StubRoutines::call_stub [0x…, 0x…] (249 bytes)`, the interpreter's `iaload  46 iaload  [0x…, 0x…]  64
/// bytes`, or JDK 11's `demo/Hot.sum([I)I  [0x…, 0x…]  24 bytes`.
fn with_address_range(input: &str) -> Parsed<'_, Owner> {
    if !input.ends_with(" bytes") && !input.ends_with(" bytes)") {
        return nom::combinator::fail().parse(input);
    }
    let range = (tag(" ["), address, char(','), space0, address, alt((char(']'), char('['))), space1);
    let (size, name) = terminated(take_until(" [0x"), range).parse(input)?;
    if size.starts_with('(') {
        return Ok(("", owner(Owner::STUB, name)));
    }
    Ok(("", parse(signature, name).unwrap_or_else(|| owner(Owner::INTERPRETER, name))))
}

/// `demo/Hot.sum([I)I`
fn signature(input: &str) -> Parsed<'_, Owner> {
    let name = take_till1(|character| character == '(' || character == ' ');
    let descriptor = recognize((char('('), take_till1(|character| character == ' '), space0, eof));
    map_opt(terminated(name, descriptor), |name: &str| {
        let (class, method) = name.rsplit_once('.')?;
        Some(owner("", &format!("{}::{method}", class.replace('/', "."))))
    })
    .parse(input)
}

/// `# {method} {0x…} 'sum' '([I)I' in 'demo/Hot'`, the only name that some listings have.
pub fn method_note(line: &str) -> Option<String> {
    let note = unescape_xml(line.strip_prefix("# {method}")?);
    let quoted = || preceded(take_until("'"), delimited(char('\''), take_until("'"), char('\'')));
    let (method, _descriptor, class) = parse((quoted(), quoted(), quoted()), &note)?;
    Some(method_name(&format!("{}::{method}", class.replace('/', "."))))
}

/// `Decoding VtableStub itbl[0]@12`. JMH 1.21 takes this for no heading, and so counts the stub as a part of the
/// method that was printed before it.
pub fn dispatch_stub(line: &str) -> Option<Owner> {
    parse(preceded(tag("Decoding "), recognize((tag("VtableStub"), rest))), line).map(|name| owner(Owner::STUB, name))
}

#[cfg(test)]
mod tests {
    use super::heading;

    #[test]
    fn the_id_and_the_level_are_found_with_and_without_a_timestamp() {
        let cases = [
            ("(c2)    4616  490 %     4       ", 490, "c2, level 4", true),
            ("(c2) 4616 490 % 4 ", 490, "c2, level 4", true),
            ("(c2)      61    4             ", 4, "c2", false),
            ("(JVMCI)  648       4       ", 648, "JVMCI, level 4", false),
            ("(JVMCI)  647 %     4       ", 647, "JVMCI, level 4", true),
            ("(c1)    3   !   3       ", 3, "c1, level 3", false),
            ("(n/a)    1     n       ", 1, "native wrapper", false),
        ];
        for (columns, id, source, osr) in cases {
            let owner = heading(&format!("Compiled method {columns}a.B::run (9 bytes)")).unwrap();
            assert_eq!((owner.compile_id, &*owner.source, owner.osr), (Some(id), source, osr), "{columns}");
            assert_eq!(owner.name, "a.B::run");
        }
    }

    #[test]
    fn a_stub_is_named_with_and_without_its_range() {
        for range in ["", " [0x00007f3a6a85a900, 0x00007f3a6a85a940] (64 bytes)"] {
            let name = |text: &str| heading(&format!("Decoding {text}{range}")).unwrap().name;
            assert_eq!(name("RuntimeStub - Stub&lt;pow&gt; 0x00007f3a6a85a890"), "RuntimeStub - Stub<pow>");
            assert_eq!(name("SafepointBlob 0x00007f3a6a85a890"), "SafepointBlob");
            assert_eq!(name("VtableStub itbl[0]@12"), "VtableStub itbl[0]@12");
        }
        assert_eq!(heading("Decoding the input took 12 ms"), None);
        assert_eq!(heading("Decoding CodeBlob 0x00007f3a6a85a890"), None);
    }
}
