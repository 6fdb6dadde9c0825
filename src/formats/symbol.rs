//! What the source and the name of some code tell about it. They are read here, once.

use crate::model::{Library, Owner, Symbol, Tier, is_kernel};

const C_LIBRARIES: [&str; 6] = ["libc.", "libc-", "libpthread", "libstdc++", "ld-", "libsystem"];
const JIT_TOOLS: [&str; 7] =
    ["hsdis", "libhsdis", "libcapstone", "libopcodes", "libLLVM", "libjvmcicompiler", "liborca"];

impl Owner {
    pub fn new(source: &str, name: &str) -> Self {
        let symbol = Symbol {
            tier: tier(source, name),
            level: source
                .rsplit_once(' ')
                .filter(|(start, _)| start.ends_with(", level"))
                .and_then(|(_, level)| level.parse().ok()),
            library: library(source),
            is_named: !matches!(name, "" | "[unknown]" | Self::NAMELESS_STUB | "<kernel>"),
        };
        Self { source: source.to_owned(), name: name.to_owned(), symbol, compile_id: None, osr: false }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { compile_id: self.compile_id, osr: self.osr, ..Self::new(&self.source, name) }
    }
}

fn tier(source: &str, name: &str) -> Tier {
    let is = |word: &str| source.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if is(Owner::INTERPRETER) {
        Tier::Interpreter
    } else if is("c1") || name.ends_with("[C1]") {
        Tier::C1
    } else if is(Owner::STUB) || name.starts_with("StubRoutines::") || name.starts_with("<stub") {
        Tier::Stub
    } else if is_kernel(source) || name == "<kernel>" {
        Tier::Kernel
    } else if source.contains("libjvm") || source.contains("jvm.dll") {
        Tier::Jvm
    } else if is("c2") || is("jvmci") || ((source.is_empty() || is("unknown")) && name.contains("::")) {
        Tier::Optimised
    } else {
        Tier::Other
    }
}

fn library(source: &str) -> Library {
    let file = source.rsplit(['/', '\\']).next().unwrap_or(source);
    let has_any = |starts: &[&str]| starts.iter().any(|start| file.starts_with(start));
    if has_any(&JIT_TOOLS) {
        Library::JitTool
    } else if has_any(&C_LIBRARIES) {
        Library::C
    } else if source.contains("vdso") {
        Library::Clock
    } else if source.ends_with(".map") {
        Library::PerfMap
    } else {
        Library::Other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_gives_the_tier_the_level_and_the_library() {
        let symbol = |source, name| Owner::new(source, name).symbol;
        assert_eq!(symbol("", ""), Symbol::default());
        assert!(matches!(symbol("c1, level 1", "a.B::c"), Symbol { tier: Tier::C1, level: Some(1), .. }));
        assert!(matches!(symbol("libc.so.6", "[unknown]"), Symbol { library: Library::C, is_named: false, .. }));
        assert!(matches!(symbol("libworld-map.so", "x"), Symbol { library: Library::Other, .. }));
        assert!(matches!(symbol("libjvmcicompiler.so", "x"), Symbol { library: Library::JitTool, .. }));
    }
}
