//! Joins the sources of one fork into a profile.
