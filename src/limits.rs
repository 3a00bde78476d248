//! The most that Kindling takes. `docs/limits.md` gives the same numbers to users.
//!
//! A wasm worker can address 4 GB, so 32-bit targets have lower limits.

use crate::engine::graph::{MAX_ARCS, MAX_NODES};
pub use crate::engine::topics::MAX_TOPICS as TOPICS;

const fn by_target(wide: u64, narrow: u64) -> u64 {
    if usize::BITS < 64 { narrow } else { wide }
}

pub const FILE_BYTES: u64 = by_target(16_000_000_000, 1_500_000_000);
const UNPACKED_BYTES: u64 = by_target(FILE_BYTES, 1_000_000_000);

pub const NODES: usize = by_target(MAX_NODES as u64, 20_000_000) as usize;
/// The rows of an edge list, each of which may be two arcs, or the arcs of a generated network.
pub const ARCS: usize = by_target(MAX_ARCS as u64 / 2, 60_000_000) as usize;
/// What a tab opens, by an estimate made before reading. A worker needs several times a network's size.
pub const PAGE_ARCS: usize = 40_000_000;
/// In the header of Pajek or Matrix Market. A document's node takes far more memory than an edge list's.
pub const DOCUMENT_NODES: u64 = 10_000_000;
/// A screen has no room for more. A larger network shows its best-connected nodes.
pub const DOTS: usize = 30_000;
/// A drawing travels whole in a link.
pub const DRAWN_NODES: usize = 1_000;
pub const DRAWN_ARCS: usize = 5_000;
/// Of a table. A spreadsheet has 16,384.
pub const COLUMNS: usize = 20_000;
/// The levels of XML and GML. It is where `serde_json` stops too.
pub const NESTING: usize = 128;
pub const NAMESPACES: usize = 64;

/// Keeps each node's count of runs within 32 bits.
pub const RUNS: u32 = 1_000_000_000;
/// Where each run's size is kept, to compare two cases or to trace an estimate.
pub const KEPT_RUNS: u32 = 2_000_000;
/// In the life of an item under AIR.
pub const STEPS: u32 = 10_000;
/// Of learning.
pub const RESTARTS: u32 = 32;
pub const ITERATIONS: u32 = 100_000;

pub const PLANTED_ITEMS: u32 = 100_000;
pub const STARTERS: u32 = 10_000;
/// Items times starters.
pub const PLANTED_STARTS: u64 = 20_000_000;
/// Topics times nodes and arcs.
pub const PLANTED_VALUES: u64 = by_target(1_000_000_000, 100_000_000);
/// Items times the nodes that each may reach.
pub const PLANTED_REACH: u64 = by_target(2_000_000_000, 200_000_000);

pub const LINK_BYTES: usize = 8_000_000;
/// Room for a ranking of a million nodes.
pub const LINK_JSON_BYTES: usize = 32_000_000;

/// What `packed` bytes may unpack to. Tables shrink 3 to 30 times, and a run of one byte 1,000 times.
pub fn unpacked_bytes(packed: usize) -> u64 {
    (100_000_000 + 100 * packed as u64).min(UNPACKED_BYTES)
}

/// The nodes that the header of a file may declare. Each takes memory, even if no row names it.
pub fn declared_nodes(file_bytes: usize) -> usize {
    file_bytes.saturating_add(1_000_000).min(NODES)
}

/// The cells, empty ones too, that a workbook's sheets may span.
pub fn spanned_cells(filled: u64) -> u64 {
    (10_000_000 + 10 * filled).min(by_target(200_000_000, 30_000_000))
}
