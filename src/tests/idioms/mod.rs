//! Idioms in whole logs. Each rule's own file has its tests on short assembly.

mod cases;
mod real_code;

use crate::explain::idioms::testing::{analyse, hottest};
use crate::explain::idioms::{Idiom, IdiomKind};
use crate::explain::{Analysis, Compiled};
use crate::words::idioms::caption;

fn open(name: &str, title: &str) -> Analysis {
    analyse(&super::bytes(name), title)
}

fn of_kind(compiled: Compiled<'_>, kind: IdiomKind) -> Vec<&Idiom> {
    compiled.idioms.all.iter().filter(|idiom| idiom.kind() == kind).collect()
}
