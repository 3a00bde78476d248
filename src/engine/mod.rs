//! The mathematics. It knows no file, clock, thread or source of entropy.

pub mod air;
pub mod curve;
pub mod diffusion;
pub mod dynamics;
pub mod evaluate;
pub mod exact;
pub mod extremes;
pub mod generate;
pub mod graph;
pub mod kernel;
pub mod labels;
pub mod layout;
pub mod learn;
pub mod log;
pub mod matrix;
pub mod planted;
pub mod random;
pub mod raw;
pub mod recovery;
pub mod robust;
pub mod select;
pub mod simulate;
pub mod statistics;
pub mod topics;
pub mod trace;
