//! Learns a model from the whole log, and describes it.

use super::evaluate::{Suggestion, suggest_topics};
use super::findings::{Findings, Survey};
use super::fit::{LearnRequest, Run, fit};
use crate::engine::learn::{Ending, Iteration};
use crate::formats::text::counted;
use crate::study::crew::Crew;
use crate::study::problem::{Outcome, Problem};
use crate::study::scheduler::Partials;
use crate::study::setup::{Contents, Fitted, Parcel};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learned {
    /// Where the number of topics was left open.
    pub suggestion: Option<Suggestion>,
    pub runs: Vec<Run>,
    /// There is none while it is still learning.
    pub kept: Option<Kept>,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    pub parcel: Parcel,
    pub best: usize,
    pub window: f64,
    /// The limit on iterations that gives this same fit, if the user cut it short.
    pub kept_at: Option<u32>,
    /// They follow a moment after the model.
    pub findings: Option<Findings>,
}

impl Kept {
    pub fn fitted(&self) -> &Fitted {
        self.parcel.fitted().expect("it was learned here")
    }
}

impl Learned {
    /// The best restart's iterations, and whether it converged.
    pub fn outcome(&self) -> (&[Iteration], Ending) {
        let run = self.runs.get(self.kept.as_ref().map_or(0, |kept| kept.best));
        run.map_or((&[], Ending::Limit), |run| {
            (&run.iterations, run.ending.unwrap_or(Ending::Limit))
        })
    }
}

impl LearnRequest {
    /// Refuses more topics than the log can tell apart.
    pub fn check_topics(&self) -> Outcome<()> {
        match self.learning.topics.filter(|&topics| topics as usize > self.log.items) {
            None => Ok(()),
            Some(topics) => Err(Problem::new(format!(
                "Topics: {topics} cannot be learned from {}, as each topic needs items of its own. Use at most \
                 {}, and better far fewer.",
                counted(self.log.items, "item"),
                self.log.items
            ))),
        }
    }
}

/// Stops at the model. `show` is given a way to build each partial result.
pub async fn learn_model(
    crew: &Crew,
    request: &LearnRequest,
    mut show: impl FnMut(&dyn Fn() -> Learned),
) -> Outcome<Learned> {
    let (started, mut learned) = (crew.now(), Learned::default());
    let topics = match request.learning.topics {
        _ if !request.learning.model.has_topics() => 1,
        Some(topics) => request.check_topics().map(|()| topics)?,
        None => learned.suggestion.insert(suggest_topics(crew, request).await?).topics,
    };
    let watch = |runs: &[Run]| {
        show(&|| Learned { runs: runs.to_vec(), seconds: crew.now() - started, ..learned.clone() });
        crew.is_asked_to_finish()
    };
    let fit = fit(crew, request, topics, watch).await?;
    let parcel = Parcel::new(Contents::Fitted(fit.fitted));
    let kept =
        Kept { parcel, best: fit.best, window: fit.window, kept_at: fit.kept_at, findings: None };
    Ok(Learned { runs: fit.runs, kept: Some(kept), seconds: crew.now() - started, ..learned })
}

pub async fn learn(
    crew: &Crew,
    request: LearnRequest,
    partials: &mut Partials<Learned>,
) -> Outcome<Learned> {
    let mut learned = learn_model(crew, &request, |partial| partials.offer(partial)).await?;
    partials.show(learned.clone());
    if let Some(kept) = &mut learned.kept {
        crew.report("Simulating the learned model", 1.0);
        let survey = Survey { window: kept.window, rng_seed: request.learning.rng_seed };
        let crew = crew.with(|setup| setup.parcel = Some(kept.parcel.clone()));
        kept.findings = Some(crew.at_home(survey).await?);
    }
    Ok(learned)
}
