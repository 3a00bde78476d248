//! Steers the learners: restarts side by side, each at a desk of its own, and for AIR the shards of
//! each pass on all workers.

use super::log::LogOverview;
use crate::engine::air::Influence;
use crate::engine::diffusion::Model;
use crate::engine::learn::air::{self, Climber, Point, Shard, Sums};
use crate::engine::learn::arcs::{self, Learner, Trials, Window};
use crate::engine::learn::{Ending, Iteration, Recipe};
use crate::engine::log::Split;
use crate::engine::random::{Purpose, Stream};
use crate::engine::recovery::planted_order;
use crate::engine::topics::{ModelKind, TopicModel};
use crate::formats::text::counted;
use crate::study::crew::{Crew, all};
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{Learning, Weights};
use crate::study::setup::{Fitted, LogKey};
use crate::study::task::Work;
use crate::study::wording;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::sync::Arc;

const WORK_PER_SLICE: usize = 12_000_000;
const WORK_PER_SHARD: u64 = 40_000_000;
/// Each shard sends back a whole gradient, so more would cost more than they save.
const MOST_SHARDS: u64 = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct LearnRequest {
    pub learning: Learning,
    pub log: Rc<LogOverview>,
    /// The fit sees only the training part of each of these in turn.
    pub splits: Vec<Split>,
}

/// One restart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub iterations: Vec<Iteration>,
    pub ending: Option<Ending>,
}

pub struct Fit {
    pub fitted: Fitted,
    pub runs: Vec<Run>,
    pub best: usize,
    /// The window that was used. It may be infinite.
    pub window: f64,
    /// The limit that gives this same fit, if the user cut it short.
    pub kept_at: Option<u32>,
}

/// `watch` sees the restarts after each round, and returns whether to stop and keep the fit.
pub async fn fit(
    crew: &Crew,
    request: &LearnRequest,
    topics: u32,
    watch: impl FnMut(&[Run]) -> bool,
) -> Outcome<Fit> {
    let learning = request.learning;
    if learning.model != ModelKind::Air {
        return fit_arcs(
            crew,
            request,
            if learning.model.has_topics() { topics } else { 1 },
            watch,
        )
        .await;
    }
    // Topic-blind seeds are chosen under IC.
    let blind =
        Learning { model: ModelKind::Ic, recipe: Recipe::Default, iterations: None, ..learning };
    let blind =
        fit_arcs(crew, &LearnRequest { learning: blind, ..request.clone() }, 1, |_| false).await?;
    fit_air(crew, request, topics, blind, watch).await
}

/// The restarts, and how far they may go.
struct Race {
    desks: Vec<Crew>,
    runs: Vec<Run>,
    limit: usize,
    kept_at: Option<u32>,
}

impl Race {
    fn new(crew: &Crew, restarts: u32, limit: Option<u32>) -> Self {
        let desks: Vec<Crew> = (0..restarts as usize).map(|restart| crew.desk(restart)).collect();
        let limit = limit.map_or(usize::MAX, |limit| limit as usize);
        Self { runs: vec![Run::default(); desks.len()], desks, limit, kept_at: None }
    }

    /// Those still running. On a stop all catch up with the leader, so that a limit repeats the fit.
    fn runners(&mut self, watch: impl FnOnce(&[Run]) -> bool) -> Vec<usize> {
        let stop = watch(&self.runs);
        let unfinished = |run: &Run, limit| run.ending.is_none() && run.iterations.len() < limit;
        if stop && self.kept_at.is_none() && self.runs.iter().any(|run| unfinished(run, self.limit))
        {
            self.limit = self.runs.iter().fold(1, |most, run| most.max(run.iterations.len()));
            self.kept_at = Some(self.limit as u32);
        }
        (0..self.runs.len()).filter(|&run| unfinished(&self.runs[run], self.limit)).collect()
    }

    fn report(&self, crew: &Crew, usual: usize) {
        let done = self.runs[0].iterations.len();
        let doing = if done == 0 {
            "Finding a start".to_owned()
        } else {
            format!("Learning, iteration {done}")
        };
        crew.report(doing, (done as f64 / usual.min(self.limit) as f64).min(0.95));
    }

    fn best(&self) -> usize {
        let rank = |run: &usize| {
            self.runs[*run].iterations.last().map(|last| (last.phase as u8, last.objective))
        };
        (1..self.runs.len()).fold(0, |best, run| if rank(&run) > rank(&best) { run } else { best })
    }
}

fn stream(learning: &Learning, restart: usize) -> Stream {
    Stream::new(learning.rng_seed, Purpose::Learn).fork(restart as u64)
}

async fn fit_arcs(
    crew: &Crew,
    request: &LearnRequest,
    topics: u32,
    mut watch: impl FnMut(&[Run]) -> bool,
) -> Outcome<Fit> {
    let learning = request.learning;
    let is_random = topics > 1 || learning.recipe == Recipe::Published;
    let mut race =
        Race::new(crew, if is_random { learning.restarts } else { 1 }, learning.iterations);
    race.report(crew, 1);
    let starts = race.desks.iter().enumerate().map(|(restart, desk)| {
        let plan = arcs::Plan {
            topics: topics as usize,
            recipe: learning.recipe,
            shrinkage: learning.shrinkage,
            blend: learning.blend,
            weights: learning.model.blind() == Model::Lt && learning.weights == Weights::Em,
            stream: stream(&learning, restart),
        };
        desk.at_home(OpenLearner { plan, window: learning.window, splits: request.splits.clone() })
    });
    let window = all(starts).await?[0];
    while let runners @ [_, ..] = &race.runners(&mut watch)[..] {
        let most = |run: usize| (race.limit - race.runs[run].iterations.len()).min(1_000) as u32;
        let slices =
            all(runners.iter().map(|&run| race.desks[run].at_home(Climb { most: most(run) })))
                .await?;
        for (&run, (iterations, ending)) in runners.iter().zip(slices) {
            race.runs[run].iterations.extend(iterations);
            race.runs[run].ending = ending;
        }
        race.report(crew, 60);
    }
    let best = race.best();
    let origin = wording::fit_origin(request, topics, &race.runs[best]);
    let fitted = race.desks[best]
        .at_home(CollectArcs { kind: learning.model, origin, splits: request.splits.clone() })
        .await?;
    Ok(Fit { fitted, runs: race.runs, best, window, kept_at: race.kept_at })
}

async fn fit_air(
    crew: &Crew,
    request: &LearnRequest,
    topics: u32,
    blind: Fit,
    mut watch: impl FnMut(&[Run]) -> bool,
) -> Outcome<Fit> {
    let (learning, log, splits) = (request.learning, &request.log, || request.splits.clone());
    let Learning { recipe, influence, iterations: limit, .. } = learning;
    let work = (8 * log.exposures + 2 * log.users as u64 * log.items as u64)
        * u64::from(topics.div_ceil(4));
    // The count depends on the data alone, so that sums fold alike on any number of workers.
    let count = (2 * work.div_ceil(WORK_PER_SHARD)).clamp(2, MOST_SHARDS) as usize;
    let shards: Vec<Crew> = (0..count).map(|index| crew.desk(index)).collect();
    let open = |(index, desk): (usize, &Crew)| {
        desk.at_home(OpenShard { influence, index, count, splits: splits() })
    };
    all(shards.iter().enumerate().map(open)).await?;
    let mut race = Race::new(crew, learning.restarts, limit);
    let starts = race.desks.iter().enumerate().map(|(restart, desk)| {
        let plan = air::Plan {
            topics: topics as usize,
            recipe,
            influence,
            limit,
            stream: stream(&learning, restart),
        };
        desk.at_home(OpenClimber { plan, splits: splits() })
    });
    let mut points = all(starts).await?;
    while let runners @ [_, ..] = &race.runners(&mut watch)[..] {
        let pass = async |run: usize| {
            let sums =
                all(shards.iter().map(|shard| shard.at_home(PassShard(points[run].clone()))))
                    .await?;
            race.desks[run].at_home(Tell(sums)).await
        };
        let told = all(runners.iter().map(|&run| pass(run))).await?;
        for (&run, (iteration, ending, point)) in runners.iter().zip(told) {
            race.runs[run].iterations.push(iteration);
            (race.runs[run].ending, points[run]) = (ending, point);
        }
        race.report(crew, air::usual_passes(recipe) as usize);
    }
    let best = race.best();
    let origin = wording::fit_origin(request, topics, &race.runs[best]);
    let collect = CollectAir { blind: blind.fitted.model, origin, splits: splits() };
    let fitted = race.desks[best].at_home(collect).await?;
    Ok(Fit { fitted, runs: race.runs, best, window: blind.window, kept_at: race.kept_at })
}

#[derive(Serialize, Deserialize)]
pub struct OpenLearner {
    plan: arcs::Plan,
    window: Window,
    splits: Vec<Split>,
}

impl Work for OpenLearner {
    /// The window.
    type Output = f64;

    fn run(self, context: &mut Context) -> Outcome<f64> {
        let log = context.log(&self.splits)?;
        let trials = Trials::new(&context.loaded()?.network.graph, &log, self.window);
        let window = trials.window;
        if trials.episode_count() == 0 {
            let part = if self.splits.is_empty() { "" } else { " in its training part" };
            let within =
                if window.is_finite() { format!(" within {window}") } else { String::new() };
            return Err(Problem::new(format!(
                "Log: there is no influence to learn from{part}. Of {}, none comes{within} after an adoption \
                 of the same item by someone with an arc to that user, and equal times do not count. Check the \
                 direction of the network, the times and the window.",
                counted(log.actions().len(), "action")
            )));
        }
        context.start_session(Learner::new(trials, log, self.plan));
        Ok(window)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Climb {
    most: u32,
}

impl Work for Climb {
    type Output = (Vec<Iteration>, Option<Ending>);

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        context.with_session(|learner: &mut Learner| {
            let (mut iterations, mut work) = (Vec::new(), 0);
            while work < WORK_PER_SLICE
                && iterations.len() < self.most as usize
                && learner.ending().is_none()
            {
                work += learner.step_work();
                iterations.extend(learner.step());
            }
            (iterations, learner.ending())
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct CollectArcs {
    kind: ModelKind,
    origin: String,
    splits: Vec<Split>,
}

impl Work for CollectArcs {
    type Output = Fitted;

    fn run(self, context: &mut Context) -> Outcome<Fitted> {
        let model = context.with_session(|learner: &mut Learner| learner.model())?;
        let model = as_planted(model, &self.splits, context)?;
        Ok(Fitted::new(self.kind, self.origin, model, &context.loaded()?.network.graph))
    }
}

/// Topics come out in any order. Those of a whole planted log take the planted ones' places, and
/// so their colours.
fn as_planted(model: TopicModel, splits: &[Split], context: &Context) -> Outcome<TopicModel> {
    let (Some(LogKey::Planted(planting)), []) = (&context.setup().log, splits) else {
        return Ok(model);
    };
    let order = planted_order(&planting.mixes(), &model.mixes);
    Ok(model.reordered(&order, &*context.log(&[])?))
}

#[derive(Serialize, Deserialize)]
pub struct OpenShard {
    influence: Influence,
    index: usize,
    count: usize,
    splits: Vec<Split>,
}

impl Work for OpenShard {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        let (graph, log) = (&context.loaded()?.network.graph, context.log(&self.splits)?);
        context.start_session(Shard::new(graph, &log, self.influence, self.index, self.count));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct PassShard(Arc<Point>);

impl Work for PassShard {
    type Output = Sums;

    fn run(self, context: &mut Context) -> Outcome<Sums> {
        context.with_session(|shard: &mut Shard| shard.pass(&self.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct OpenClimber {
    plan: air::Plan,
    splits: Vec<Split>,
}

impl Work for OpenClimber {
    type Output = Arc<Point>;

    fn run(self, context: &mut Context) -> Outcome<Arc<Point>> {
        let users = context.loaded()?.network.graph.node_count();
        let climber = Climber::new(users, &*context.log(&self.splits)?, self.plan);
        let point = Arc::new(climber.point());
        context.start_session(climber);
        Ok(point)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Tell(Vec<Sums>);

impl Work for Tell {
    type Output = (Iteration, Option<Ending>, Arc<Point>);

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        context.with_session(|climber: &mut Climber| {
            (climber.tell(&self.0), climber.ending(), Arc::new(climber.point()))
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct CollectAir {
    blind: Arc<TopicModel>,
    origin: String,
    splits: Vec<Split>,
}

impl Work for CollectAir {
    type Output = Fitted;

    fn run(self, context: &mut Context) -> Outcome<Fitted> {
        let air = Arc::new(context.with_session(|climber: &mut Climber| climber.air())?);
        let (mixes, blind) = (air.mixes(), Arc::unwrap_or_clone(self.blind));
        let model =
            TopicModel { air: Some(air), evidence: None, by_topic: Default::default(), ..blind };
        let model = model.with_items(&*context.log(&self.splits)?, mixes);
        let model = as_planted(model, &self.splits, context)?;
        Ok(Fitted::new(ModelKind::Air, self.origin, model, &context.loaded()?.network.graph))
    }
}
