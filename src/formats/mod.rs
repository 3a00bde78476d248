//! Bytes in, bytes out. Nothing here opens a file.

pub mod action_log;
pub mod bounded;
mod cells;
pub mod decoding;
mod delimited;
pub mod documents;
pub mod edge_list;
pub mod export;
mod ids;
mod interner;
pub mod lookalikes;
pub mod measurements;
pub mod model_file;
pub mod network;
pub mod node_list;
pub mod preview;
pub mod project;
pub mod reading;
mod roles;
mod rows;
mod table;
pub mod text;
mod thousands;
mod times;
pub mod typed;
pub mod workbook;

use reading::Answer;
use serde::{Deserialize, Serialize};

/// What is wrong with an input, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}{what}. {remedy}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    pub line: Option<usize>,
    pub what: String,
    pub remedy: String,
    pub answers: Vec<Answer>,
}

impl ReadError {
    fn new(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { line: None, what: what.into(), remedy: remedy.into(), answers: Vec::new() }
    }

    fn answered_by(self, answers: impl IntoIterator<Item = Answer>) -> Self {
        Self { answers: answers.into_iter().collect(), ..self }
    }

    /// Places the error on the line that holds byte `offset` of `text`.
    fn at(mut self, text: &str, offset: usize) -> Self {
        self.line = Some(text::line_number(text, offset));
        self
    }
}

/// For a stored format, of which this release reads version `known`.
fn check_version(version: u32, known: u32) -> Result<(), ReadError> {
    if version == known {
        return Ok(());
    }
    let what = format!("it has format version {version}, and this Kindling reads version {known}");
    Err(ReadError::new(what, "Open it with the release that made it, or a newer one."))
}
