//! Kindling simulates how things spread through a network, and chooses whom to tell first.
//!
//! Imports run one way: `web` and `cli` → [`study`] → [`formats`] → [`engine`].
//!
//! `examples/choose_seeds.rs` chooses and scores seeds. This works out a spread exactly:
//!
//! ```
//! use kindling::engine::diffusion::{Diffusion, Model, weighted_cascade};
//! use kindling::engine::exact::{Exact, MAX_WORK};
//! use kindling::engine::graph::Graph;
//!
//! let graph = Graph::from_arcs(3, [(0, 2), (1, 2)].into_iter());
//! let probabilities = weighted_cascade(&graph);
//! let diffusion = Diffusion::new(graph.into(), Model::Ic, probabilities)?;
//! assert_eq!(Exact::solve(&diffusion, &[0, 1], MAX_WORK)?.spread(), 2.75);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod engine;
pub mod formats;
pub mod limits;
pub mod study;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
#[cfg(feature = "web")]
pub mod web;
