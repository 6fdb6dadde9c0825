//! Names of code, and what they tell about it.

/// The code that a region or a table row stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Owner {
    /// `c2, level 4`, `runtime stub`, `libjvm.so`; empty when the log has none.
    pub source: String,
    pub name: String,
    pub symbol: Symbol,
    pub compile_id: Option<u32>,
    /// An on-stack-replacement compilation. Only HotSpot's own listings tell.
    pub osr: bool,
}

/// What a source and a name tell. Rules read this, and not the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub tier: Tier,
    /// Of HotSpot's tiered compilation.
    pub level: Option<u8>,
    pub library: Library,
    pub is_named: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Library {
    C,
    /// The page that the kernel maps into each process, for reading the time.
    Clock,
    /// A disassembler, or a compiler that is a library.
    JitTool,
    /// Generated code, for which perf looks in `perf-PID.map`.
    PerfMap,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tier {
    Interpreter,
    C1,
    /// C2, Graal, Falcon, or Java code whose compiler the log does not name.
    Optimised,
    Stub,
    Jvm,
    Kernel,
    #[default]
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
    /// JMH's name for generated code that HotSpot printed without a heading.
    pub const NAMELESS_STUB: &str = "<unknown>";

    pub fn tier(&self) -> Tier {
        self.symbol.tier
    }

    /// HotSpot leaves a trivial method at level 1 for good.
    pub fn is_final_c1(&self) -> bool {
        self.symbol.level == Some(1)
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
    without_compiler(method).ends_with("_jmhStub")
}

/// Zing appends its compiler's name to a method's: `demo.Dot::sum[Falcon]`.
pub fn without_compiler(method: &str) -> &str {
    method.strip_suffix("[Falcon]").or(method.strip_suffix("[C1]")).unwrap_or(method)
}

/// `sum` out of `demo.Dot::sum`.
pub fn bare_name(method: &str) -> &str {
    without_compiler(method.rsplit("::").next().unwrap_or(method))
}

/// `demo.Dot` out of `demo.Dot::sum`.
pub fn class_of(method: &str) -> &str {
    method.split("::").next().unwrap_or(method)
}

/// `sum` out of the name of JMH's loop, `…::sum_avgt_jmhStub`.
pub fn benchmark_of_stub(method: &str) -> Option<&str> {
    if is_harness(method) { bare_name(method).rsplitn(3, '_').nth(2) } else { None }
}
