//! Chooses five seeds by reverse sampling, and scores them on fresh runs.
//!
//! Run it with `cargo run --example choose_seeds`.

use kindling::engine::diffusion::{Diffusion, Model, weighted_cascade};
use kindling::engine::dynamics::Dynamics;
use kindling::engine::generate::Generator;
use kindling::engine::kernel::Flood;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::select::{Budget, cover::Pool, reverse};
use kindling::engine::simulate::Tally;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // For a file of your own, see `kindling::formats::edge_list::read`.
    let graph = Generator::BarabasiAlbert { nodes: 2_000, links: 3 }.generate(1)?.graph;
    let (nodes, probabilities) = (graph.node_count(), weighted_cascade(&graph));
    let diffusion = Diffusion::new(graph.into(), Model::Ic, probabilities)?;
    let flood = &mut Flood::default();

    let budget = Budget { k: 5, ..Budget::default() };
    let (mut pool, choosing) = (Pool::new(nodes, budget.k), Stream::new(1, Purpose::Choose));
    pool.add(reverse::sample(&diffusion, choosing, 0..65_536, &[], true, flood));
    let picks = pool.cover(&diffusion, &budget, budget.k).picks;
    let seeds: Vec<_> = picks.into_iter().map(|(node, _)| node).collect();

    // Another purpose gives other coins, so the seeds are not scored on the samples that chose them.
    let (mut tally, scoring) = (Tally::new(nodes), Stream::new(1, Purpose::Score));
    let (runs, _) = Dynamics::Arcs(diffusion).simulate(&seeds, scoring, 0..10_000, u64::MAX, flood);
    tally.add(&runs);
    let spread = tally.spread();
    println!("Seeds {seeds:?} reach {:.1} ± {:.1} of {nodes} nodes.", spread.mean, spread.margin());
    Ok(())
}
