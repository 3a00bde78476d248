//! Jobs that the user asks for once, and that keep no result on screen.

use super::{Action, Download, Workbench};
use crate::study::crew::Crew;
use crate::study::jobs::export::{Export, Materials, export};
use crate::study::problem::Outcome;
use crate::study::request::SpreadRequest;
use crate::study::scheduler::Job;
use crate::study::setup::Setup;
use std::sync::Arc;

/// What to do to the workbench once a job that the user asked for has ended.
pub(super) type Sequel = Box<dyn FnOnce(&mut Workbench)>;

impl Workbench {
    pub(super) fn export(&mut self, what: Export) {
        let (Some(opened), results) = (self.opened(), &self.results) else { return };
        let learned =
            results.learn.current().and_then(|learned| Some(learned.kept.as_ref()?.parcel.clone()));
        let setup = opened.sources.setup(learned.or(opened.ready.setup.parcel.clone()));
        let seeds = self.seeds_on_screen().to_vec();
        let materials = Materials {
            scenario: opened.scenario.clone(),
            files: opened.draft().file_keys(),
            spread: results.spread.finished().filter(|spread| spread.seeds == seeds).cloned(),
            request: SpreadRequest { seeds, ..opened.request.spread.clone() },
            picture: results.picture.finished().cloned(),
        };
        self.run_errand(
            setup,
            async move |crew| export(crew, what, materials).await,
            move |bench, bytes| {
                bench.downloads.push(Download { name: what.file_name(), bytes });
            },
        );
    }

    pub(super) fn run_errand<T: 'static>(
        &mut self,
        setup: Arc<Setup>,
        job: impl AsyncFnOnce(&Crew) -> Outcome<T> + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.errands.push(self.scheduler.start(setup, async |crew, _| {
            let output = job(crew).await?;
            Ok(Box::new(|bench: &mut Self| then(bench, output)) as Sequel)
        }));
    }

    /// They end in the order asked for.
    pub(super) fn finish_errand(&mut self) -> bool {
        let Some(outcome) = self.errands.first().and_then(Job::take_outcome) else { return false };
        self.errands.remove(0);
        match outcome {
            Ok(sequel) => sequel(self),
            Err(problem) => self.apply(Action::Refuse(problem)),
        }
        true
    }
}
