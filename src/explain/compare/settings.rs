//! What differs in how the two sides were run.

use super::Side;
use crate::model::{CompilationId, Mode, Owner, Setup, Tier, is_masked};
use rustc_hash::FxHashSet;

/// Each has the values of both sides. `None` is a line that the log lacks.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Jvm([Option<String>; 2]),
    /// Those that the other side does not have.
    Options([Vec<String>; 2]),
    /// Options and parameters that read the same on both sides, but whose values were taken out.
    Masked(Vec<String>),
    Jmh([Option<String>; 2]),
    Threads([Option<String>; 2]),
    Blackhole([Option<String>; 2]),
    Mode([Option<Mode>; 2]),
    /// The hottest Java code.
    Compiler([Owner; 2]),
}

pub fn differing(sides: [Side; 2]) -> Vec<Setting> {
    let setups: [&Setup; 2] = sides.map(|side| &*side.benchmark.setup);
    let lines = |line: fn(&Setup) -> &Option<String>| if_different(setups.map(|setup| line(setup).clone()));
    let own_options = |side: usize| {
        let others: FxHashSet<&str> = setups[1 - side].options().collect();
        setups[side].options().filter(|option| !others.contains(option)).map(str::to_owned).collect()
    };
    let settings = [
        lines(|setup| &setup.vm_version).map(Setting::Jvm),
        // A result file in CSV does not tell them.
        if_different([0, 1].map(own_options))
            .filter(|_| setups.iter().all(|setup| setup.vm_options.is_some()))
            .map(Setting::Options),
        Some(masked(sides)).filter(|masked| !masked.is_empty()).map(Setting::Masked),
        lines(|setup| &setup.jmh_version).map(Setting::Jmh),
        lines(|setup| &setup.threads).map(Setting::Threads),
        lines(|setup| &setup.blackhole).map(Setting::Blackhole),
        if_different(sides.map(|side| side.benchmark.mode)).map(Setting::Mode),
        compilers(sides).map(Setting::Compiler),
    ];
    settings.into_iter().flatten().collect()
}

fn masked(sides: [Side; 2]) -> Vec<String> {
    let [first, second] = sides.map(|side| {
        let parameters = side.benchmark.params.iter().map(|(name, value)| format!("{name}={value}"));
        side.benchmark.setup.options().map(str::to_owned).chain(parameters).collect::<Vec<_>>()
    });
    let is_one_run = std::ptr::eq(sides[0].benchmark, sides[1].benchmark);
    first.into_iter().filter(|own| !is_one_run && is_masked(own) && second.contains(own)).collect()
}

fn if_different<T: PartialEq>(values: [T; 2]) -> Option<[T; 2]> {
    if values[0] == values[1] { None } else { Some(values) }
}

fn compilers(sides: [Side; 2]) -> Option<[Owner; 2]> {
    let owners = [hottest_java(sides[0])?, hottest_java(sides[1])?];
    // `c1, level 1` and `c1, level 3` are one compiler.
    if_different(owners.map(|owner| owner.source.split(',').next()))?;
    Some(owners.map(Owner::clone))
}

fn hottest_java(side: Side<'_>) -> Option<&Owner> {
    let owner = &side.analysis?.profile.compilations.get(side.compilation.unwrap_or(CompilationId::new(0)))?.owner;
    let is_java = matches!(owner.tier(), Tier::Optimised | Tier::C1 | Tier::Interpreter);
    if is_java && !owner.source.is_empty() { Some(owner) } else { None }
}
