//! Monte Carlo under AIR. Users adopt with no seeds too, so every world also gives that baseline.
//! Each function returns its result with the work that it took.

use super::Process;
use super::world::World;
use crate::engine::curve::{Curves, SeedSets};
use crate::engine::graph::Node;
use crate::engine::random::Stream;
use crate::engine::simulate::Batch;
use crate::engine::statistics::{Lift, Moments};
use crate::engine::trace::{Attempt, NOBODY, Step, Trace};
use std::ops::Range;

pub fn simulate(
    process: &Process,
    seeds: &[Node],
    stream: Stream,
    worlds: Range<u64>,
    most_work: u64,
) -> (Batch, u64) {
    let (mut world, users) = (World::new(process), process.graph().node_count());
    let (mut hits, mut each) = (vec![0; users], Vec::new());
    let (mut growth, mut lift, mut by_step) = (Vec::new(), Lift::default(), Vec::new());
    for number in worlds {
        let baseline = world.begin(stream, number);
        let total = world.seed(seeds);
        lift += Lift::of(baseline, total);
        each.push(total);
        by_step.clear();
        for (user, step) in world.adoptions() {
            hits[user as usize] += 1;
            by_step.resize(by_step.len().max(step as usize + 1), 0);
            by_step[step as usize] += 1;
        }
        growth.resize(growth.len().max(by_step.len()), Moments::default());
        let mut size = 0;
        for (grown, newcomers) in growth.iter_mut().zip(&by_step) {
            *grown += Moments::one(size + newcomers).minus(Moments::one(size));
            size += newcomers;
        }
        if world.work > most_work {
            break;
        }
    }
    (Batch::new(each, &hits, growth, Some(lift)), world.work)
}

pub fn score(
    process: &Process,
    methods: &[SeedSets],
    stream: Stream,
    worlds: Range<u64>,
) -> (Curves, u64) {
    let mut world = World::new(process);
    let mut curves = Curves::new(methods, &worlds, process.graph().node_count());
    let mut reference = vec![0; methods.first().map_or(0, SeedSets::points)];
    for number in worlds {
        let baseline = world.begin(stream, number);
        for (method, sets) in methods.iter().enumerate() {
            for (point, reference) in reference[..sets.points()].iter_mut().enumerate() {
                let (afresh, added) = sets.step(point);
                if afresh {
                    world.remove_seeds();
                }
                let size = world.seed(added);
                if method == 0 {
                    *reference = size;
                }
                curves.record(method, point, &[size], &[*reference]);
                curves.record_lift(method, point, Lift::of(baseline, size));
            }
        }
    }
    (curves, world.work)
}

/// How many more adopters each candidate brings beside `seeds`, summed over the worlds.
pub fn gains(
    process: &Process,
    seeds: &[Node],
    candidates: &[Node],
    stream: Stream,
    worlds: Range<u64>,
) -> (Vec<i64>, u64) {
    let (mut world, mut gains) = (World::new(process), vec![0; candidates.len()]);
    for number in worlds {
        world.begin(stream, number);
        world.seed(seeds);
        for (gain, &candidate) in gains.iter_mut().zip(candidates) {
            *gain += world.gain(candidate);
        }
    }
    (gains, world.work)
}

/// Each adoption is put down to the neighbour who adopted last before it, if there is one.
pub fn trace(process: &Process, seeds: &[Node], stream: Stream, number: u64) -> Trace {
    let (mut world, mut steps) = (World::new(process), Vec::new());
    world.begin(stream, number);
    world.seed(seeds);
    for (target, step) in world.adoptions().filter(|&(_, step)| step > 0) {
        steps.resize(steps.len().max(step as usize), Step::default());
        let source = world.last_heard(target).unwrap_or(NOBODY);
        steps[step as usize - 1].successes.push(Attempt { source, target, filled: 0.0 });
    }
    Trace { seeds: seeds.to_vec(), steps }
}
