//! Every sentence.
