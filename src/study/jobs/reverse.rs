//! Steers the default selector: grows a pool of reverse-reachable sets until it is fine enough,
//! then certifies the seeds on a second pool.
//!
//! Every decision rests on counts at fixed pool sizes, so it is the same for any number of workers.

use super::compare::Comparison;
use super::heuristics::{Heuristic, Rank};
use crate::engine::curve::SeedSets;
use crate::engine::graph::Node;
use crate::engine::random::{Purpose, Stream};
use crate::engine::select::Budget;
use crate::engine::select::certificate::{Certificate, GREEDY_RATIO, MAX_RESTARTS, Share};
use crate::engine::select::cover::{Cover, Pool};
use crate::engine::select::growth::{Effort, seeds_to_settle};
use crate::engine::select::reverse::{POOL_SIZES, Sets, pool_size_for, sample};
use crate::study::crew::{Crew, Metered, Pace};
use crate::study::problem::Outcome;
use crate::study::request::ChoiceRequest;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The default's second pool is large enough for its seeds to meet about this many sets.
const CERTIFYING_HITS: f64 = 12_000.0;
const MAX_PLAY_OFF_RUNS: u64 = 16_384;
/// A rival this many standard errors behind has lost the play-off.
const CLEAR_LEAD: f64 = 4.0;

pub struct Chosen {
    pub seeds: Vec<Node>,
    pub certificate: Certificate,
    pub sets: u64,
}

pub async fn reverse_sampling(crew: &Crew, request: &ChoiceRequest) -> Outcome<Chosen> {
    let settled = request.budget.clone();
    let mut search = Search { crew, request, settled, sets: POOL_SIZES[0], restarts: 0, looks: 0 };
    loop {
        if let Some(chosen) = search.grow_pool().await? {
            return Ok(chosen);
        }
        search.restarts += 1;
    }
}

struct Search<'a> {
    crew: &'a Crew,
    request: &'a ChoiceRequest,
    /// The budget, with the seeds that earlier pools settled counted as forced.
    settled: Budget,
    /// The size that the pool is to have next. Settling seeds makes a pool of that size cheaper.
    sets: u64,
    restarts: u64,
    looks: u64,
}

impl Search<'_> {
    /// Returns `None` if it settled some seeds, and should start again with smaller sets.
    async fn grow_pool(&mut self) -> Outcome<Option<Chosen>> {
        let (crew, ChoiceRequest { size, budget, epsilon, rng_seed, .. }) =
            (self.crew, self.request);
        let stream = Stream::new(*rng_seed, Purpose::Choose).fork(self.restarts);
        crew.at_home(NewPool { picks: self.settled.free_places() }).await?;
        let mut effort = Effort::new(size.nodes, size.arcs);
        let mut pace = Pace::new(size.worst_cascade());
        let mut deliveries = Vec::new();
        loop {
            let (stops, target) = (&self.settled.forced, self.sets);
            let task = |numbers| Draw { stream, numbers, stops: stops.clone(), for_pool: true };
            let absorb = |sets: Option<Sets>, done| {
                deliveries.extend(sets.map(|sets| crew.at_home(Deliver(sets))));
                crew.report("Sampling who could reach whom", done as f64 / target as f64);
            };
            effort.work += crew.share_out(effort.sets..target, &mut pace, task, absorb).await?;
            effort.sets = target;
            if let Some(next) = effort.next_unseen() {
                self.sets = next;
                continue;
            }
            let choose = crew.at_home(Choose {
                budget: self.settled.clone(),
                rival_places: budget.free_places(),
            });
            for delivery in deliveries.drain(..) {
                delivery.await?;
            }
            let cover = choose.await?;
            let picks = || cover.picks.iter().map(|&(node, _)| node);
            let mut seeds: Vec<Node> = stops.iter().copied().chain(picks()).collect();

            let (next, certified) = match epsilon {
                None => (effort.next_for_quality(&cover), None),
                Some(epsilon) => {
                    let certificate =
                        self.certify(&seeds, &cover, effort.sets, effort.sets).await?;
                    (
                        effort.next_for_ratio(&cover, certificate.ratio, GREEDY_RATIO - epsilon),
                        Some(certificate),
                    )
                }
            };
            let settling = seeds_to_settle(&cover, effort.sets);
            if settling > 0
                && self.restarts < MAX_RESTARTS
                && (next.is_some() || certified.is_none())
            {
                self.settled.forced.extend(picks().take(settling));
                return Ok(None);
            }
            if let Some(next) = next {
                self.sets = next;
                continue;
            }
            let certificate = match certified {
                Some(certificate) => certificate,
                None => {
                    seeds = self.play_off(seeds, effort.most_work() / 4).await?;
                    let share = (CERTIFYING_HITS / cover.covered.max(1) as f64).min(1.0);
                    self.certify(
                        &seeds,
                        &cover,
                        effort.sets,
                        pool_size_for(share * effort.sets as f64),
                    )
                    .await?
                }
            };
            return Ok(Some(Chosen { seeds, certificate, sets: effort.sets }));
        }
    }

    /// Tests the seeds on `fresh` sets that nothing has seen yet.
    async fn certify(
        &mut self,
        seeds: &[Node],
        cover: &Cover,
        pool: u64,
        fresh: u64,
    ) -> Outcome<Certificate> {
        let ChoiceRequest { size, rng_seed, .. } = *self.request;
        self.looks += 1;
        let stream = Stream::new(rng_seed, Purpose::Certify).fork(self.looks);
        let mut met = 0;
        let task = |numbers| Draw { stream, numbers, stops: seeds.to_vec(), for_pool: false };
        let absorb = |sets: Option<Sets>, done| {
            met += sets.map_or(0, |sets| sets.stopped);
            self.crew.report("Certifying the seeds", done as f64 / fresh as f64);
        };
        self.crew
            .share_out(0..fresh, &mut Pace::new(size.worst_cascade() / 8), task, absorb)
            .await?;
        let bound = Share { met: cover.bound, of: pool };
        Ok(Certificate::new(size.nodes, seeds.len(), Share { met, of: fresh }, bound))
    }

    /// Where cascades barely leave the seeds, a ranking by degree is nearly perfect, and a pool of
    /// any affordable size is noisier. So the seeds must beat two such rankings in paired runs.
    async fn play_off(&self, seeds: Vec<Node>, most_work: u64) -> Outcome<Vec<Node>> {
        let ChoiceRequest { size, budget, rng_seed, .. } = self.request;
        let rivals = [Heuristic::Degree, Heuristic::DirectReach]
            .map(|rule| self.crew.anywhere(Rank(rule, budget.clone())));
        let mut entrants = vec![seeds];
        for rival in rivals {
            let rival = rival.await?;
            if !entrants.contains(&rival) {
                entrants.push(rival);
            }
        }
        let sets = entrants.iter().map(|seeds| SeedSets::Separate(vec![seeds.clone()])).collect();
        let mut comparison = Comparison::new(sets, Stream::new(*rng_seed, Purpose::PlayOff), *size);
        let (mut runs, mut work) = (4, 0);
        loop {
            self.crew.report("Checking against simple rankings", work as f64 / most_work as f64);
            work += comparison.extend(self.crew, runs, |_| {}).await?;
            let leads: Vec<_> = (0..entrants.len())
                .map(|entrant| comparison.curves.differences(entrant)[0])
                .collect();
            let beaten = runs >= 32
                && leads[1..].iter().all(|lead| lead.mean + CLEAR_LEAD * lead.std_error < 0.0);
            if beaten || runs >= MAX_PLAY_OFF_RUNS || 2 * work > most_work {
                // A handful of runs is too few to overturn the pool on.
                let doubt = if runs < 256 { 2.0 } else { 0.0 };
                let edge =
                    |entrant: &usize| leads[*entrant].mean - doubt * leads[*entrant].std_error;
                let winner = (0..entrants.len()).rev().max_by(|a, b| edge(a).total_cmp(&edge(b)));
                return Ok(entrants.swap_remove(winner.unwrap_or(0)));
            }
            runs *= if runs < 32 && 16 * work < most_work { 8 } else { 2 };
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct NewPool {
    picks: usize,
}

impl Work for NewPool {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        context.start_session(Pool::new(context.loaded()?.network.graph.node_count(), self.picks));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Draw {
    stream: Stream,
    numbers: Range<u64>,
    stops: Vec<Node>,
    /// Otherwise the sets are only counted.
    for_pool: bool,
}

impl Work for Draw {
    /// Nothing, if the sets went straight into the pool.
    type Output = Metered<Option<Sets>>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let prepared = context.prepared()?;
        let diffusion = prepared.diffusion()?;
        let sets =
            sample(diffusion, self.stream, self.numbers, &self.stops, self.for_pool, context.flood);
        let work = context.flood.take_work();
        if self.for_pool && context.at_home {
            Deliver(sets).run(context)?;
            return Ok(Metered::whole((None, work)));
        }
        Ok(Metered::whole((Some(sets), work)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Deliver(Sets);

impl Work for Deliver {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        context.with_session(|pool: &mut Pool| pool.add(self.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Choose {
    budget: Budget,
    rival_places: usize,
}

impl Work for Choose {
    type Output = Cover;

    fn run(self, context: &mut Context) -> Outcome<Cover> {
        let prepared = context.prepared()?;
        let diffusion = prepared.diffusion()?;
        context
            .with_session(|pool: &mut Pool| pool.cover(diffusion, &self.budget, self.rival_places))
    }
}
