//! The results on screen, and which jobs should be running for them.

use super::slot::{Controls, Slot, Status};
use super::{Opened, Overlay};
use crate::engine::graph::Node;
use crate::study::crew::Progress;
use crate::study::jobs::cascade::{Cascade, Play};
use crate::study::jobs::evaluate::{Evaluated, evaluate};
use crate::study::jobs::fit::LearnRequest;
use crate::study::jobs::learn::{Learned, learn};
use crate::study::jobs::picture::{Picture, picture};
use crate::study::jobs::select::{Choice, Entry, Selected, select};
use crate::study::jobs::spread::{Spread, spread};
use crate::study::request::{SelectRequest, SpreadRequest};
use crate::study::scenario::{JobKind, Method};
use crate::study::scheduler::Scheduler;
use crate::study::setup::Setup;
use std::sync::Arc;

/// All are about one network, and are dropped with it.
#[derive(Default)]
pub struct Results {
    pub picture: Slot<(), Picture>,
    pub select: Slot<(Arc<Setup>, SelectRequest), Selected>,
    pub spread: Slot<(Arc<Setup>, SpreadRequest), Spread>,
    pub cascade: Slot<(Arc<Setup>, Play), Cascade>,
    pub learn: Slot<(Arc<Setup>, LearnRequest), Learned>,
    pub evaluate: Slot<(Arc<Setup>, LearnRequest), Evaluated>,
}

impl Results {
    fn slots(&mut self) -> [&mut dyn Controls; 6] {
        [
            &mut self.learn,
            &mut self.evaluate,
            &mut self.select,
            &mut self.spread,
            &mut self.cascade,
            &mut self.picture,
        ]
    }

    pub(super) fn collect(&mut self) -> bool {
        self.slots().into_iter().fold(false, |any, slot| any | slot.collect())
    }

    /// Starts what `opened` calls for. Returns whether it started anything.
    pub(super) fn pursue(
        &mut self,
        scheduler: &mut Scheduler,
        opened: &Opened,
        focus: Option<Method>,
        overlay: Overlay,
    ) -> bool {
        let (setup, request, job) = (&opened.ready.setup, &opened.request, opened.scenario.job);
        let mut started = self.picture.want(Some(()), |()| scheduler.start(setup.clone(), picture));

        let learning = |view| Some((setup.clone(), request.learn.clone().filter(|_| job == view)?));
        started |= self.learn.want(learning(JobKind::Learn), |(setup, request)| {
            let request = request.clone();
            scheduler
                .start(setup.clone(), async |crew, partials| learn(crew, request, partials).await)
        });
        started |= self.evaluate.want(learning(JobKind::Evaluate), |(setup, request)| {
            let request = request.clone();
            scheduler.start(setup.clone(), async |crew, partials| {
                evaluate(crew, request, partials).await
            })
        });

        let known = self.known_choices(setup, &request.select);
        let key = (job == JobKind::Select).then(|| (setup.clone(), request.select.clone()));
        started |= self.select.want(key, |(setup, request)| {
            let request = request.clone();
            scheduler.start(setup.clone(), async |crew, partials| {
                select(crew, request, known, partials).await
            })
        });

        let seeds = self.seeds_on_screen(opened, focus).to_vec();
        let key = (!seeds.is_empty() && (job == JobKind::Spread || overlay == Overlay::Chances))
            .then(|| {
                (setup.clone(), SpreadRequest { seeds: seeds.clone(), ..request.spread.clone() })
            });
        started |= self.spread.want(key, |(setup, request)| {
            let request = request.clone();
            scheduler
                .start(setup.clone(), async |crew, partials| spread(crew, request, partials).await)
        });

        let sampling = opened.scenario.sampling;
        let play = Play {
            seeds,
            rng_seed: sampling.rng_seed,
            cascade: sampling.cascade,
            for_picture: true,
        };
        let key =
            (!play.seeds.is_empty() && overlay == Overlay::Cascade).then(|| (setup.clone(), play));
        started
            | self.cascade.want(key, |(setup, play)| {
                let play = play.clone();
                scheduler.start(setup.clone(), async |crew, _| crew.anywhere(play).await)
            })
    }

    /// The earlier choices that the present settings would make again.
    fn known_choices(&self, setup: &Setup, request: &SelectRequest) -> Vec<Choice> {
        let Some(((known, earlier), selected)) = self.select.latest() else { return Vec::new() };
        let blind = |setup: &Setup| Setup { model: setup.model.blind(), ..setup.clone() };
        let holds = |choice: &&Choice| match choice.method {
            _ if earlier.choice != request.choice => false,
            Method::TopicBlind => blind(known) == blind(setup),
            _ => **known == *setup,
        };
        selected.entries.iter().map(|entry| &entry.choice).filter(holds).cloned().collect()
    }

    /// Cancels the jobs that need the workers' present model, and the layout too if `network_goes`.
    pub(super) fn pause(&mut self, network_goes: bool) {
        let [slots @ .., picture] = self.slots();
        slots.into_iter().chain(network_goes.then_some(picture)).for_each(Controls::pause);
    }

    /// A layout with nothing to show yet goes on, and so does the single cascade.
    pub(super) fn stop(&mut self) {
        let has_picture = self.picture.latest().is_some();
        let [slots @ .., _, picture] = self.slots();
        slots.into_iter().chain(has_picture.then_some(picture)).for_each(Controls::stop);
    }

    pub(super) fn retry(&mut self) {
        self.slots().into_iter().for_each(Controls::retry);
    }

    pub fn status_of(&self, job: JobKind) -> Status {
        match job {
            JobKind::Spread => self.spread.status(),
            JobKind::Select => self.select.status(),
            JobKind::Learn => self.learn.status(),
            JobKind::Evaluate => self.evaluate.status(),
        }
    }

    pub fn statuses(&self) -> Vec<Status> {
        let views = [JobKind::Learn, JobKind::Evaluate, JobKind::Select, JobKind::Spread]
            .map(|job| self.status_of(job));
        views.into_iter().chain([self.picture.status(), self.cascade.status()]).collect()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.statuses().into_iter().find_map(|status| match status {
            Status::Running(progress) => Some(progress),
            _ => None,
        })
    }

    /// The current result of the method in focus, or else of the first method.
    pub fn focused(&self, focus: Option<Method>) -> Option<&Entry> {
        self.select.current()?.entry_or_first(focus)
    }

    pub(super) fn seeds_on_screen<'a>(
        &'a self,
        opened: &'a Opened,
        focus: Option<Method>,
    ) -> &'a [Node] {
        match opened.scenario.job {
            JobKind::Spread => &opened.request.spread.seeds,
            JobKind::Select => self.focused(focus).map_or(&[], Entry::seeds),
            JobKind::Learn | JobKind::Evaluate => &[],
        }
    }
}
