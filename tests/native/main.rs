//! The native tests, as one program so that they are linked once.

mod air;
mod command_line;
mod documents;
mod edge_lists;
mod evaluation;
mod exact;
mod exports;
mod generators;
mod kernels;
mod layers;
mod learning;
mod logs;
mod oracles;
mod picture;
mod previews;
mod real_data;
mod review;
mod rig;
mod robustness;
mod scenarios;
mod scheduling;
mod selection;
mod teaching;
mod topics;
mod user_cases;
mod workbench;
