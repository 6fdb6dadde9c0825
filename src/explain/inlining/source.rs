//! Which methods a file of Java, Kotlin or Scala can hold.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take, take_until, take_while1};
use nom::character::complete::{anychar, char, multispace1, none_of, not_line_ending};
use nom::combinator::{iterator, opt, rest, value};
use nom::multi::many0_count;
use nom::{IResult, Parser};

const DECLARING_WORDS: [&str; 6] = ["class", "object", "trait", "interface", "enum", "record"];

/// A source file's package, and the classes that it compiles to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    package: String,
    /// Without the nested ones.
    classes: Vec<String>,
}

impl Declarations {
    pub fn new(file_name: &str, text: &str) -> Self {
        let base_name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
        let stem = base_name.rsplit_once('.').map_or(base_name, |(stem, _)| stem);
        // Kotlin puts a file's top-level functions into `NameKt`.
        let mut classes = vec![stem.to_owned(), format!("{stem}Kt")];
        // Scala can spell a package in several clauses, and each can open a block.
        let mut packages: Vec<&str> = Vec::new();
        let mut depth = 0usize;
        let tokens: Vec<&str> = iterator(text, token).flatten().collect();
        for (index, pair) in tokens.windows(2).enumerate() {
            let opens_package = index >= 2 && tokens[index - 2] == "package";
            match *pair {
                ["{", _] if !opens_package => depth += 1,
                ["}", _] => depth = depth.saturating_sub(1),
                ["package", name] if depth == 0 && name != "object" => packages.push(name),
                [word, name] if depth == 0 && DECLARING_WORDS.contains(&word) => classes.push(name.to_owned()),
                _ => {}
            }
        }
        Self { package: packages.join(".").replace('`', ""), classes }
    }

    /// Takes a method as HotSpot names it: `demo.Dispatch$Square::area`.
    pub fn holds(&self, method: &str) -> bool {
        let class = method.split("::").next().unwrap_or(method);
        let outer_class = class.split('$').next().unwrap_or(class);
        let (package, name) = outer_class.rsplit_once('.').unwrap_or(("", outer_class));
        package == self.package && self.classes.iter().any(|declared| declared == name)
    }
}

/// A dotted name or a sign. Blanks, comments and literals are `None`.
fn token(text: &str) -> IResult<&str, Option<&str>> {
    let name = take_while1(|letter: char| letter.is_alphanumeric() || "_.`".contains(letter));
    alt((value(None, alt((value((), multispace1), comment, literal))), name.map(Some), take(1usize).map(Some)))
        .parse(text)
}

fn comment(text: &str) -> IResult<&str, ()> {
    let line = value((), (tag("//"), alt((not_line_ending, rest))));
    let block = value((), (tag("/*"), alt((take_until("*/"), rest)), opt(tag("*/"))));
    alt((line, block)).parse(text)
}

fn literal(text: &str) -> IResult<&str, ()> {
    let escape = || value((), (char('\\'), anychar));
    let text_block = value((), (tag("\"\"\""), take_until("\"\"\""), tag("\"\"\"")));
    let string = value((), (char('"'), many0_count(alt((escape(), value((), is_not("\"\\\n"))))), opt(char('"'))));
    let character = value((), (char('\''), alt((escape(), value((), none_of("'\n")))), char('\'')));
    alt((text_block, string, character)).parse(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(file_name: &str, text: &str, method: &str) -> bool {
        Declarations::new(file_name, text).holds(method)
    }

    #[test]
    fn a_file_matches_by_package_and_name() {
        assert!(holds("Util.java", "package a.b;\nclass Util {}", "a.b.Util$Inner::f"));
        assert!(holds("src/main/java/Util.java", "", "Util::f"));
        assert!(holds("Util.kt", "package a.b\nfun f() = 1", "a.b.UtilKt::f"));
        assert!(holds("Util.scala", "package a\npackage b\nobject Other {}", "a.b.Other$::f"));
        assert!(holds("Util.scala", "package a {\n  object Other {}\n}", "a.Other$::f"));
        assert!(!holds("Util.java", "package a.b;\nclass Util {}", "c.Util::f"));
    }

    #[test]
    fn comments_and_literals_declare_nothing() {
        let text = "/* licence\npackage old.name;\n*/\n/* x */ package a.b; // the class Other\n\
                    class Util { char open = '{'; String text = \"\\\" { class Quoted\"; }\nclass Second {}";
        assert!(holds("Util.java", text, "a.b.Util::f"));
        assert!(holds("Util.java", text, "a.b.Second::f"));
        assert!(!holds("Util.java", text, "a.b.Other::f"));
        assert!(!holds("Util.java", text, "a.b.Quoted::f"));
    }

    #[test]
    fn a_nested_class_does_not_claim_the_file_of_its_namesake() {
        assert!(!holds("Tree.java", "package a;\nclass Tree { static class Node {} }", "a.Node::next"));
    }
}
