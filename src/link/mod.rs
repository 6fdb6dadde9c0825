//! Joins the sources of one fork into a profile, or says why not.

mod profile;

pub use profile::Profile;
