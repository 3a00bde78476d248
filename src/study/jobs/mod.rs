//! The jobs. Each file holds an `async` function that steers one, and the tasks that it hands out.

pub mod cascade;
pub mod compare;
pub mod evaluate;
pub mod export;
pub mod findings;
pub mod fit;
pub mod greedy;
pub mod heuristics;
pub mod intake;
pub mod intervals;
pub mod learn;
pub mod log;
pub mod lu_greedy;
pub mod open;
pub mod optimum;
pub mod parameters;
pub mod picture;
pub mod race;
pub mod reverse;
pub mod robust;
pub mod select;
pub mod spread;
