//! What benchmarks and pieces of code are called.

use crate::model::{Benchmark, Origin, Owner, class_and_method, method_label};
use cpp_demangle::{DemangleOptions, Symbol};

impl Benchmark {
    /// `Class.method`, or what the text is when it has no name.
    pub fn short_name(&self) -> &str {
        if let Some(name) = &self.name {
            return class_and_method(name);
        }
        self.caption.as_deref().unwrap_or(match self.reports.first().map(|report| report.origin) {
            Some(Origin::SavedLog) => "Saved log",
            Some(Origin::Listing) => "Compiled code",
            Some(Origin::Fragment) => "Fragment",
            Some(Origin::Report | Origin::Stacks) | None => "Unnamed benchmark",
        })
    }

    pub fn param_text(&self) -> String {
        self.params.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
    }

    /// What tells it from its namesakes: `size=10, run 2`.
    pub fn variant(&self) -> String {
        let run = self.run.map(|run| format!("run {run}"));
        let params = Some(self.param_text()).filter(|params| !params.is_empty());
        params.into_iter().chain(run).collect::<Vec<_>>().join(", ")
    }

    pub fn title(&self) -> String {
        if let Some(number) = self.caption.as_ref().and_then(|caption| caption.strip_prefix('#')) {
            return format!("Excerpt {number}");
        }
        match self.variant().as_str() {
            "" => self.short_name().to_owned(),
            variant => format!("{} ({variant})", self.short_name()),
        }
    }
}

impl Owner {
    /// `C2` for `c2, level 4`; other sources as printed.
    pub fn compiler(&self) -> String {
        let source = self.source.split(", level").next().unwrap_or("");
        if ["c1", "c2", "jvmci"].contains(&source) { source.to_ascii_uppercase() } else { source.to_owned() }
    }

    /// `C2 OSR #490`
    pub fn compilation(&self) -> String {
        let id = self.compile_id.map(|id| format!(" #{id}")).unwrap_or_default();
        format!("{}{}{id}", self.compiler(), if self.osr { " OSR" } else { "" }).trim().to_owned()
    }

    /// The whole name, with a C++ symbol demangled.
    pub fn display_name(&self) -> String {
        demangled(&self.name, DemangleOptions::new()).unwrap_or_else(|| self.name.clone())
    }

    pub fn short_name(&self) -> String {
        if let Some(name) = demangled(&self.name, DemangleOptions::new().no_params().no_return_type()) {
            return name;
        }
        match self.name.as_str() {
            "" if self.source.is_empty() => "unnamed code".to_owned(),
            "" | "[unknown]" | "<unknown>" if !["", "[unknown]"].contains(&self.source.as_str()) => {
                format!("unknown code in {}", self.source)
            }
            "[unknown]" | "<unknown>" => "unknown code".to_owned(),
            // A vtable stub's name ends in a raw pointer.
            name if name.starts_with("VtableStub") => name.split('@').next().unwrap_or(name).to_owned(),
            // The interpreter calls its code `iaload 46 iaload`.
            name if let [first, _, last] = name.split(' ').collect::<Vec<_>>()[..]
                && first == last =>
            {
                first.to_owned()
            }
            name => method_label(name).to_owned(),
        }
    }
}

fn demangled(name: &str, options: DemangleOptions) -> Option<String> {
    if !name.starts_with("_Z") {
        return None;
    }
    Symbol::new(name).ok()?.demangle_with_options(&options).ok()
}
