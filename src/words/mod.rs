//! Every sentence, and the spelling of numbers. Nothing here finds a fact, and no rule reads what is written here.

pub mod advice;
pub mod causes;
pub mod code_view;
pub mod compare;
pub mod decisions;
pub mod findings;
pub mod idioms;
pub mod instructions;
pub mod loops;
pub mod masking;
pub mod numbers;
pub mod page;
pub mod reading;
pub mod rerun;
