//! The order in which a reader steps through a profile.

use crate::link::Profile;
use crate::model::{EventId, InstRef, descending};

/// The sampled instructions of all compilations, hottest first. Compilations without samples stay unparsed.
pub fn hot_lines(profile: &Profile, event: EventId) -> Vec<InstRef> {
    let mut weighed = Vec::new();
    for (id, compilation) in profile.compilations.iter_enumerated() {
        if compilation.weights.get(event.index()).copied().flatten().is_none() {
            continue;
        }
        let listing = profile.listing(id);
        for inst in listing.code.ids() {
            let weight = listing.heat.weight(event, inst);
            if weight > 0.0 {
                weighed.push((weight, InstRef { compilation: id, inst }));
            }
        }
    }
    weighed.sort_by_cached_key(|&(weight, _)| descending(weight));
    weighed.into_iter().map(|(_, inst)| inst).collect()
}
