//! What the views of code say.
