//! Bytes in, bytes out. Nothing here opens a file.

pub mod action_log;
pub mod edge_list;
mod interner;
pub mod measurements;
pub mod model_file;
pub mod network;
pub mod node_list;
mod rows;
mod table;
pub mod text;
pub mod typed;

use serde::{Deserialize, Serialize};

/// What is wrong with an input, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}{what}. {remedy}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    pub line: Option<usize>,
    pub what: String,
    pub remedy: String,
    /// The remedy is to say whether the first row is a header.
    pub header_in_doubt: bool,
}

impl ReadError {
    fn new(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { line: None, what: what.into(), remedy: remedy.into(), header_in_doubt: false }
    }

    /// Places the error on the line that holds byte `offset` of `text`.
    fn at(mut self, text: &str, offset: usize) -> Self {
        self.line = Some(text::line_number(text, offset));
        self
    }
}
