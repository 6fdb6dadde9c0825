//! A short, ranked list of what an expert would point at.

use super::Analysis;

pub enum Finding {}

pub(super) fn find(_analysis: &Analysis) -> Vec<Finding> {
    Vec::new()
}
