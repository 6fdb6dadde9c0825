//! Typed facts about a profile.
