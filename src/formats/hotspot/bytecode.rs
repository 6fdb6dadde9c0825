//! The bytecode of a scope comment: `;*iaload`, `;*invokevirtual area`.

use crate::model::{Bytecode, Relation};

pub fn bytecode(comment: &str) -> Bytecode {
    let name = comment.split(' ').next().unwrap_or("");
    if let Some(test) = name.strip_prefix("if") {
        return match test.trim_start_matches("_icmp").trim_start_matches("_acmp") {
            "eq" | "null" => Bytecode::If(Relation::Equal),
            "ne" | "nonnull" => Bytecode::If(Relation::NotEqual),
            "lt" | "gt" => Bytecode::If(Relation::Strict),
            "le" | "ge" => Bytecode::If(Relation::OrEqual),
            _ => Bytecode::Other,
        };
    }
    match name {
        "getfield" => Bytecode::GetField,
        "putfield" => Bytecode::PutField,
        "putstatic" => Bytecode::PutStatic,
        "new" | "newarray" | "anewarray" | "multianewarray" => Bytecode::New,
        _ if name.starts_with("invoke") => Bytecode::Invoke,
        // The first letter is the element's type. A plain `aload` reads a local variable.
        _ if name.get(1..) == Some("aload") => Bytecode::ArrayLoad,
        _ if name.get(1..) == Some("astore") => Bytecode::ArrayStore { of_reference: name == "aastore" },
        _ => Bytecode::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_is_told_from_a_local_variable() {
        let expected = [
            ("iaload", Bytecode::ArrayLoad),
            ("aload", Bytecode::Other),
            ("aload_0", Bytecode::Other),
            ("aastore", Bytecode::ArrayStore { of_reference: true }),
            ("if_icmpge", Bytecode::If(Relation::OrEqual)),
            ("invokevirtual area", Bytecode::Invoke),
            ("", Bytecode::Other),
        ];
        assert_eq!(expected.map(|(comment, _)| (comment, bytecode(comment))), expected);
    }
}
