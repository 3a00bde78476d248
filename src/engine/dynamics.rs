//! Any of the five models, ready to run for one item. Each result comes with the work that it took.

use super::air::{Process, runs};
use super::curve::{self, Curves, SeedSets};
use super::diffusion::Diffusion;
use super::graph::{Graph, Node};
use super::kernel::Flood;
use super::random::Stream;
use super::select::greedy;
use super::simulate::{Batch, simulate};
use super::trace::Trace;
use std::ops::Range;

#[derive(Debug)]
pub enum Dynamics {
    /// IC, LT, TIC or TLT. Only these are submodular.
    Arcs(Diffusion),
    Air(Process),
}

impl Dynamics {
    pub fn graph(&self) -> &Graph {
        match self {
            Self::Arcs(diffusion) => diffusion.graph(),
            Self::Air(process) => process.graph(),
        }
    }

    /// Leaves out the last worlds once it has done `most_work`.
    pub fn simulate(
        &self,
        seeds: &[Node],
        stream: Stream,
        worlds: Range<u64>,
        most_work: u64,
        flood: &mut Flood,
    ) -> (Batch, u64) {
        match self {
            Self::Arcs(arcs) => {
                (simulate(arcs, seeds, stream, worlds, most_work, flood), flood.take_work())
            }
            Self::Air(process) => runs::simulate(process, seeds, stream, worlds, most_work),
        }
    }

    pub fn score(
        &self,
        methods: &[SeedSets],
        stream: Stream,
        worlds: Range<u64>,
        flood: &mut Flood,
    ) -> (Curves, u64) {
        match self {
            Self::Arcs(arcs) => {
                (curve::score(arcs, methods, stream, worlds, flood), flood.take_work())
            }
            Self::Air(process) => runs::score(process, methods, stream, worlds),
        }
    }

    pub fn gains(
        &self,
        seeds: &[Node],
        candidates: &[Node],
        stream: Stream,
        worlds: Range<u64>,
        flood: &mut Flood,
    ) -> (Vec<i64>, u64) {
        match self {
            Self::Arcs(arcs) => {
                (greedy::gains(arcs, seeds, candidates, stream, worlds, flood), flood.take_work())
            }
            Self::Air(process) => runs::gains(process, seeds, candidates, stream, worlds),
        }
    }

    pub fn trace(&self, seeds: &[Node], stream: Stream, number: u64) -> Trace {
        match self {
            Self::Arcs(diffusion) => Trace::new(diffusion, seeds, stream.world(number)),
            Self::Air(process) => runs::trace(process, seeds, stream, number),
        }
    }
}
