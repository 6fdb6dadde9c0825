//! What an instruction does.
