//! The mathematics. It knows no file, clock, thread or source of entropy.

pub mod curve;
pub mod diffusion;
pub mod exact;
pub mod generate;
pub mod graph;
pub mod kernel;
pub mod labels;
pub mod layout;
pub mod random;
pub mod raw;
pub mod select;
pub mod simulate;
pub mod statistics;
pub mod trace;
