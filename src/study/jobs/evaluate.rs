//! Learns each model from the training part of a log, and tests it on the rest.

use super::fit::{LearnRequest, fit};
use crate::engine::evaluate::{Judge, Predictor, Results};
use crate::engine::learn::plsa::Plsa;
use crate::engine::log::Split;
use crate::engine::random::{Purpose, Stream};
use crate::engine::topics::{ModelKind, TopicModel};
use crate::formats::text::counted;
use crate::study::crew::{Crew, all};
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::Learning;
use crate::study::scheduler::Partials;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::sync::Arc;

const TOPIC_COUNTS: [u32; 11] = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30];
/// More topics must raise the AUC by this much to be worth it.
const LEAST_GAIN: f64 = 0.002;
const WORK_PER_SLICE: usize = 400_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contender {
    Air,
    Tic,
    Ic,
    Plsa,
    PlsaActivity,
    Popularity,
    PopularityActivity,
}

impl Contender {
    pub const ALL: [Self; 7] = [
        Self::Air,
        Self::Tic,
        Self::Ic,
        Self::Plsa,
        Self::PlsaActivity,
        Self::Popularity,
        Self::PopularityActivity,
    ];

    /// A baseline has none.
    pub fn model(self) -> Option<ModelKind> {
        match self {
            Self::Air => Some(ModelKind::Air),
            Self::Tic => Some(ModelKind::Tic),
            Self::Ic => Some(ModelKind::Ic),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tested {
    pub contender: Contender,
    pub results: Results,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluated {
    /// In the order of [`Contender::ALL`].
    pub tested: Vec<Tested>,
    /// For TIC, and for AIR and pLSA.
    pub topics: [u32; 2],
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub topics: u32,
    /// Each number tried, with its mean AUC over the first three tests.
    pub tried: Vec<(u32, f64)>,
}

/// The request's last split is the one that is tested.
pub async fn evaluate(
    crew: &Crew,
    request: LearnRequest,
    partials: &mut Partials<Evaluated>,
) -> Outcome<Evaluated> {
    request.check_topics()?;
    let (started, mut topics) = (crew.now(), [0; 2]);
    for (topics, model) in topics.iter_mut().zip([ModelKind::Tic, ModelKind::Air]) {
        let request =
            LearnRequest { learning: Learning { model, ..request.learning }, ..request.clone() };
        *topics = match request.learning.topics {
            Some(given) => given,
            None => suggest_topics(crew, &request).await?.topics,
        };
    }
    let state = RefCell::new((Evaluated { topics, ..Evaluated::default() }, partials));
    crew.report("Learning from the training actions", 0.0);
    let run = async |contender: Contender| {
        let topics = topics[usize::from(contender != Contender::Tic)];
        let results = test(&crew.desk(contender as usize), &request, contender, topics).await?;
        let (evaluated, partials) = &mut *state.borrow_mut();
        evaluated.tested.push(Tested { contender, results });
        evaluated.tested.sort_by_key(|tested| tested.contender);
        evaluated.seconds = crew.now() - started;
        crew.report(
            "Learning and testing",
            evaluated.tested.len() as f64 / Contender::ALL.len() as f64,
        );
        partials.show(evaluated.clone());
        Ok(())
    };
    all(Contender::ALL.map(run)).await?;
    let (evaluated, _) = state.into_inner();
    match evaluated.tested[0].results[0] {
        Some(_) => Ok(evaluated),
        None => Err(nothing_to_test()),
    }
}

fn nothing_to_test() -> Problem {
    Problem::new(
        "Log: there is nothing to test on. That takes actions after the first 80% by users and on items that were \
         seen before, and some pairs that never adopt. Use a longer log, the other split, or a fixed number of topics.",
    )
}

/// Tries more and more topics on a further split of what `request` may see, until two in a row bring nothing.
pub async fn suggest_topics(crew: &Crew, request: &LearnRequest) -> Outcome<Suggestion> {
    let mut inner = request.clone();
    inner.splits.push(request.splits.last().copied().unwrap_or_default());
    (inner.learning.restarts, inner.learning.iterations) = (1, None);
    let contender =
        if request.learning.model == ModelKind::Air { Contender::Air } else { Contender::Tic };
    let counts: Vec<u32> =
        TOPIC_COUNTS.into_iter().filter(|&count| count as usize <= request.log.items).collect();
    let (mut tried, mut best): (Vec<(u32, f64)>, _) = (Vec::new(), 0);
    for pair in counts.chunks(2) {
        if tried.len() > best + 2 {
            break;
        }
        crew.report(
            format!("Trying {}", counted(pair[0] as usize, "topic")),
            tried.len() as f64 / counts.len() as f64,
        );
        let run = async |(desk, &topics): (usize, &u32)| {
            test(&crew.desk(desk), &inner, contender, topics).await
        };
        for (&topics, results) in pair.iter().zip(all(pair.iter().enumerate().map(run)).await?) {
            let aucs: Vec<f64> = results[..3].iter().flatten().map(|roc| roc.auc).collect();
            if aucs.is_empty() {
                return Err(nothing_to_test());
            }
            tried.push((topics, aucs.iter().sum::<f64>() / aucs.len() as f64));
            if tried[tried.len() - 1].1 > tried[best].1 + LEAST_GAIN {
                best = tried.len() - 1;
            }
        }
    }
    Ok(Suggestion { topics: tried[best].0, tried })
}

async fn test(
    desk: &Crew,
    request: &LearnRequest,
    contender: Contender,
    topics: u32,
) -> Outcome<Results> {
    let learned = match contender.model() {
        None => None,
        Some(model) => {
            let request = LearnRequest {
                learning: Learning { model, ..request.learning },
                ..request.clone()
            };
            let fit = fit(desk, &request, topics, |_| false).await?;
            Some((fit.fitted.model, fit.window))
        }
    };
    let (splits, rng_seed) = (request.splits.clone(), request.learning.rng_seed);
    desk.at_home(OpenJudge { contender, learned, topics, splits, rng_seed }).await?;
    loop {
        if let Some(results) = desk.at_home(JudgeSome).await? {
            return Ok(results);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct OpenJudge {
    contender: Contender,
    /// With its window.
    learned: Option<(Arc<TopicModel>, f64)>,
    topics: u32,
    splits: Vec<Split>,
    rng_seed: u64,
}

impl Work for OpenJudge {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        let graph = context.loaded()?.network.graph.clone();
        let stream = Stream::new(self.rng_seed, Purpose::Evaluate);
        let by_activity =
            matches!(self.contender, Contender::PlsaActivity | Contender::PopularityActivity);
        let predictor = match (self.contender, self.learned) {
            (Contender::Air, Some((model, _))) => Predictor::Air(model),
            (_, Some((model, window))) => Predictor::Arcs { model, window },
            (Contender::Plsa | Contender::PlsaActivity, None) => {
                let (training, rng) = (context.log(&self.splits)?, &mut stream.fork(0).rng());
                let plsa = Plsa::fit(graph.node_count(), &training, self.topics as usize, rng);
                Predictor::Plsa { plsa, by_activity }
            }
            (_, None) => Predictor::Popularity { by_activity },
        };
        let (&split, outer) = self.splits.split_last().expect("a test has a split");
        context.start_session(Judge::new(graph, context.log(outer)?, split, predictor, stream));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct JudgeSome;

impl Work for JudgeSome {
    /// Nothing until all items are done.
    type Output = Option<Results>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        context.with_session(|judge: &mut Judge| {
            (judge.advance(WORK_PER_SLICE) >= 1.0).then(|| judge.results())
        })
    }
}
