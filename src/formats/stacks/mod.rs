//! Files of call stacks. Whatever they were read from, only the stacks are kept, as text.

pub mod collapsed;
pub mod jfr;

use crate::model::{Diagnostic, Stacks, Text};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct StackFile {
    pub text: Arc<Text>,
    pub stacks: Arc<Stacks>,
}

impl StackFile {
    pub fn new(stacks: Stacks) -> Result<Self, Diagnostic> {
        if stacks.samples.is_empty() {
            return Err(Diagnostic::BadStacks("it has no sample of Java code".to_owned()));
        }
        let mut text = Text::default();
        text.push(&collapsed::write(&stacks));
        Ok(Self { text: Arc::new(text), stacks: Arc::new(stacks) })
    }
}

/// `java.util.ArrayList::contains`. A lambda's class loses the number and the address that it has in one run only.
fn java_method(class: &str, method: &str) -> String {
    format!("{}::{method}", crate::model::lambda_class(class).unwrap_or(class).replace('/', "."))
}
