//! The jobs. Each file holds an `async` function that steers one, and the tasks that it hands out.

pub mod cascade;
pub mod compare;
pub mod greedy;
pub mod heuristics;
pub mod open;
pub mod optimum;
pub mod picture;
pub mod reverse;
pub mod select;
pub mod spread;
