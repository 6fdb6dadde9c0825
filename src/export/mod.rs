//! Everything that leaves hotloop: JSON, reports, excerpts, pictures, pages and links.

mod bundle;
mod comparison;
mod demo;
mod excerpt;
mod json;
mod masking;
mod page;
pub mod parallel;
mod prose;
mod share;
mod summary;
mod svg;

pub use bundle::{Bundle, LONGEST_LINK, Packed, Received};
pub use comparison::{changes, compared, comparison};
pub use demo::{DEMO, demo_view};
pub use excerpt::Excerpt;
pub use json::{ComparisonJson, Json};
pub use masking::{Masked, Masker};
pub use page::{bundle_in_page, page};
pub use prose::{Prose, is_obeyed, printable};
pub use share::{Part, Scope, Share};
pub use summary::{summary, verdicts};
pub use svg::{box_picture, edges_picture};
