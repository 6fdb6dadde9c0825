//! Names of code, and what they tell about it.

/// The code that a region or a table row stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Owner {
    /// `c2, level 4`, `runtime stub`, `libjvm.so`; empty when the log has none.
    pub source: String,
    pub name: String,
    pub compile_id: Option<u32>,
    /// An on-stack-replacement compilation. Only HotSpot's own listings tell.
    pub osr: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    Interpreter,
    C1,
    /// C2, Graal, Falcon, or Java code whose compiler the log does not name.
    Optimised,
    Stub,
    Jvm,
    Kernel,
    Other,
}

impl Tier {
    /// Whether the JVM generated the code, so that JMH can print it.
    pub fn is_generated(self) -> bool {
        matches!(self, Self::Optimised | Self::C1 | Self::Stub | Self::Interpreter)
    }
}

impl Owner {
    /// JMH's names for the sources of code that no compiler made.
    pub const STUB: &str = "runtime stub";
    pub const INTERPRETER: &str = "interpreter";

    pub fn tier(&self) -> Tier {
        let source = &self.source;
        let is = |word: &str| {
            source.as_bytes().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
        };
        let has = |word: &str| source.contains(word);
        if is(Self::INTERPRETER) {
            Tier::Interpreter
        } else if is("c1") || self.name.ends_with("[C1]") {
            Tier::C1
        } else if is(Self::STUB) || self.name.starts_with("StubRoutines::") || self.name.starts_with("<stub") {
            Tier::Stub
        } else if is_kernel(source) || self.name == "<kernel>" {
            Tier::Kernel
        } else if has("libjvm") || has("jvm.dll") {
            Tier::Jvm
        } else if is("c2") || is("jvmci") || ((source.is_empty() || is("unknown")) && self.name.contains("::")) {
            Tier::Optimised
        } else {
            Tier::Other
        }
    }
}

/// The names that JMH, perf, DTrace and xperf have for the system's kernel. A library can have the word in its name too.
pub fn is_kernel(source: &str) -> bool {
    let images = ["[kernel", "[guest.kernel", "vmlinux", "kernel.release", "mach_kernel", "ntoskrnl"];
    source == "kernel" || images.iter().any(|image| source.starts_with(image))
}

/// `Class::method` without the package.
pub fn short_method(name: &str) -> &str {
    let Some((class, _)) = name.split_once("::") else { return name };
    // A hidden class ends in `.0x…`, which is no class name.
    let class = class.find(".0x").map_or(class, |suffix| &class[..suffix]);
    class.rfind('.').map_or(name, |dot| &name[dot + 1..])
}

/// The same, but JMH's stub loses its generated class too.
pub fn method_label(name: &str) -> &str {
    if is_harness(name) { name.rsplit("::").next().unwrap_or(name) } else { short_method(name) }
}

/// A lambda's class, without the number and address that it gets anew in every run.
pub fn lambda_class(name: &str) -> Option<&str> {
    const LAMBDA: &str = "$$Lambda";
    name.find(LAMBDA).map(|start| &name[..start + LAMBDA.len()])
}

/// Whether JMH generated this method to call the benchmark in a loop.
pub fn is_harness(method: &str) -> bool {
    method.trim_end_matches("[Falcon]").ends_with("_jmhStub")
}
