//! Everything that leaves hotloop: JSON, reports, excerpts, pictures, pages and links.

mod bundle;
mod comparison;
mod demo;
mod excerpt;
mod json;
mod page;
pub mod parallel;
mod prose;
mod scrub;
mod share;
mod summary;
mod svg;

pub use bundle::{Bundle, LONGEST_LINK};
pub use comparison::comparison;
pub use demo::DEMO;
pub use excerpt::Excerpt;
pub use json::Json;
pub use page::{bundle_in_page, is_page, page};
pub use prose::{Prose, is_obeyed, printable};
pub use scrub::{Removals, Scrubber};
pub use share::{Scope, Share};
pub use summary::summary;
