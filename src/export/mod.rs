//! Everything that leaves hotloop: JSON, reports, excerpts, pictures, pages and links.

mod bundle;
mod comparison;
#[cfg(feature = "cli")]
mod demo;
mod excerpt;
mod json;
mod masking;
mod mca;
mod page;
pub mod parallel;
mod prose;
mod regressions;
mod share;
mod summary;
mod svg;

pub use bundle::{Bundle, LONGEST_LINK, Packed, Received};
pub use comparison::{changes, compared, comparison};
#[cfg(feature = "cli")]
pub use demo::DEMO;
pub use excerpt::Excerpt;
pub use json::{ComparisonJson, Json};
pub use masking::{Masked, Masker};
pub use mca::for_llvm_mca;
#[cfg(feature = "cli")]
pub use page::empty_page;
pub use page::{bundle_in_page, page};
pub use prose::{Prose, is_obeyed, printable};
pub use regressions::Regressions;
pub use share::{Part, Scope, Share};
pub use summary::{summary, verdicts};
pub use svg::{box_picture, edges_picture};
