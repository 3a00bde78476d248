//! The native tests, as one program so that they are linked once.

mod air;
mod command_line;
mod documents;
mod edge_lists;
mod evaluation;
mod exact;
mod exports;
mod generators;
mod intervals;
mod kernels;
mod layers;
mod learning;
#[cfg(target_os = "linux")]
mod limits;
mod logs;
mod mutations;
mod oracles;
mod picture;
mod previews;
mod real_data;
mod review;
mod rig;
mod robustness;
mod round_trips;
mod scenarios;
mod scheduling;
mod selection;
#[cfg(target_os = "linux")]
mod signals;
mod stored;
mod teaching;
mod topics;
mod user_cases;
mod workbench;
