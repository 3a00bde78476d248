//! What the results mean, in the words that the page and the command line share.

mod learning;
mod robustness;

pub use learning::*;
pub use robustness::*;
