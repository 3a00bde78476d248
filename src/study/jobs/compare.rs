//! Scores several methods' seeds in the same worlds.

use crate::engine::curve::{Curves, SeedSets};
use crate::engine::extremes::Extremes;
use crate::engine::random::Stream;
use crate::study::crew::{Crew, Metered, Pace};
use crate::study::problem::Outcome;
use crate::study::request::Size;
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

pub struct Comparison {
    methods: Arc<Vec<SeedSets>>,
    stream: Stream,
    pace: Pace,
    pub curves: Curves,
}

impl Comparison {
    pub fn new(methods: Vec<SeedSets>, stream: Stream, size: Size) -> Self {
        let pace = Pace::new(methods.len() * size.worst_cascade());
        Self { methods: Arc::new(methods), stream, pace, curves: Curves::default() }
    }

    /// Scores more worlds, up to `runs` in all. Returns the work that took.
    pub async fn extend(
        &mut self,
        crew: &Crew,
        runs: u64,
        mut on_progress: impl FnMut(&Curves),
    ) -> Outcome<u64> {
        let worlds = self.curves.runs()..runs;
        let task = |worlds| Score { methods: self.methods.clone(), stream: self.stream, worlds };
        let absorb = |more: Curves, _| {
            self.curves.add(&more);
            on_progress(&self.curves);
        };
        crew.share_out(worlds, &mut self.pace, task, absorb).await
    }

    /// Narrows the margins of the runs so far to the sizes that the seeds can have.
    pub async fn bound(&mut self, crew: &Crew) -> Outcome<()> {
        self.curves.extremes = crew.anywhere(BoundCurves(self.methods.clone())).await?;
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct BoundCurves(Arc<Vec<SeedSets>>);

impl Work for BoundCurves {
    type Output = Vec<Extremes>;

    fn run(self, context: &mut Context) -> Outcome<Vec<Extremes>> {
        Ok(Extremes::by_point(&context.prepared()?.dynamics, &self.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Score {
    methods: Arc<Vec<SeedSets>>,
    stream: Stream,
    worlds: Range<u64>,
}

impl Work for Score {
    type Output = Metered<Curves>;

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        Ok(Metered::whole(context.prepared()?.dynamics.score(
            &self.methods,
            self.stream,
            self.worlds,
            context.flood,
        )))
    }
}
