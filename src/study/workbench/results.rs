//! The results on screen, and which jobs should be running for them.

use super::slot::{Controls, Slot, Status};
use super::{Focus, Opened, Overlay};
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::engine::topics::ModelKind;
use crate::study::crew::{Crew, Progress};
use crate::study::jobs::cascade::{Cascade, Play};
use crate::study::jobs::evaluate::{Contender, Evaluated, evaluate};
use crate::study::jobs::fit::LearnRequest;
use crate::study::jobs::learn::{Learned, learn};
use crate::study::jobs::picture::{Picture, picture};
use crate::study::jobs::race::{RaceRequest, Raced, race};
use crate::study::jobs::robust::{Robust, RobustRequest, robust};
use crate::study::jobs::select::{Choice, Entry, Selected, select};
use crate::study::jobs::spread::{Spread, spread};
use crate::study::problem::Outcome;
use crate::study::request::{SelectRequest, SpreadRequest};
use crate::study::scenario::{JobKind, Learning, Method};
use crate::study::scheduler::{Partials, Scheduler};
use crate::study::setup::Setup;
use std::rc::Rc;
use std::sync::Arc;

/// All are about one network, and are dropped with it.
#[derive(Default)]
pub struct Results {
    pub picture: Slot<(), Picture>,
    pub select: Slot<(Arc<Setup>, SelectRequest), Selected>,
    pub spread: Slot<(Arc<Setup>, SpreadRequest), Spread>,
    pub cascade: Slot<(Arc<Setup>, Play), Cascade>,
    pub rival_cascade: Slot<(Arc<Setup>, Play), Cascade>,
    pub learn: Slot<(Arc<Setup>, LearnRequest), Learned>,
    pub evaluate: Slot<(Arc<Setup>, LearnRequest), Evaluated>,
    pub robust: Slot<(Arc<Setup>, RobustRequest), Robust>,
    pub race: Slot<(Arc<Setup>, RaceRequest), Raced>,
}

impl Results {
    fn slots(&mut self) -> [&mut dyn Controls; 9] {
        [
            &mut self.robust,
            &mut self.race,
            &mut self.learn,
            &mut self.evaluate,
            &mut self.select,
            &mut self.spread,
            &mut self.rival_cascade,
            &mut self.cascade,
            &mut self.picture,
        ]
    }

    pub(super) fn collect(&mut self) -> bool {
        self.slots().into_iter().fold(false, |any, slot| any | slot.collect())
    }

    /// `saved` is a project's layout. Returns whether it started anything.
    pub(super) fn pursue_picture(
        &mut self,
        scheduler: &mut Scheduler,
        opened: &Opened,
        saved: &[Point],
    ) -> bool {
        self.picture.want(Some(()), |()| {
            let saved = saved.to_vec();
            scheduler.start(opened.ready.setup.clone(), async |crew, partials| {
                picture(crew, saved, |so_far| partials.show(so_far)).await
            })
        })
    }

    /// Starts what `opened` calls for. Returns whether it started anything.
    pub(super) fn pursue(
        &mut self,
        scheduler: &mut Scheduler,
        opened: &Opened,
        focus: Focus,
        overlay: Overlay,
    ) -> bool {
        let (setup, request, job) = (&opened.ready.setup, &opened.request, opened.scenario.job);
        let learning = |view| request.learn.as_ref().filter(|_| job == view);
        let mut started =
            follow(&mut self.learn, scheduler, setup, learning(JobKind::Learn), learn);
        started |=
            follow(&mut self.evaluate, scheduler, setup, learning(JobKind::Evaluate), evaluate);
        started |= follow(
            &mut self.robust,
            scheduler,
            setup,
            (job == JobKind::Robust).then_some(&request.robust),
            robust,
        );
        started |= follow(
            &mut self.race,
            scheduler,
            setup,
            (job == JobKind::Sample).then_some(&request.race),
            race,
        );
        let known = self.known_choices(setup, &request.select);
        let select = async |crew: &Crew, request, partials: &mut Partials<_>| {
            select(crew, request, known, partials).await
        };
        started |= follow(
            &mut self.select,
            scheduler,
            setup,
            (job == JobKind::Select).then_some(&request.select),
            select,
        );

        let (seeds, sampling) =
            (self.seeds_on_screen(opened, focus).to_vec(), opened.scenario.sampling);
        let has_seeds = !seeds.is_empty() && job != JobKind::Sample;
        let own = SpreadRequest { seeds: seeds.clone(), ..request.spread.clone() };
        let wanted = has_seeds && (job == JobKind::Spread || overlay == Overlay::Chances);
        started |= follow(&mut self.spread, scheduler, setup, wanted.then_some(&own), spread);
        let backwards = overlay == Overlay::Reverse && opened.scenario.model.kind != ModelKind::Air;
        let (rng_seed, cascade) = (sampling.rng_seed, sampling.cascade);
        let plays = has_seeds && overlay != Overlay::Chances;
        let cases = [Some((setup.clone(), seeds)), request.spread.rival.clone()];
        for (slot, case) in [&mut self.cascade, &mut self.rival_cascade].into_iter().zip(cases) {
            let (setup, seeds) = case.filter(|_| plays).unzip();
            let play =
                seeds.map(|seeds| Play { seeds, rng_seed, cascade, for_picture: true, backwards });
            let setup = setup.as_ref().unwrap_or(&opened.ready.setup);
            started |= follow(slot, scheduler, setup, play.as_ref(), async |crew, play, _| {
                crew.anywhere(play).await
            });
        }
        started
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

    /// A layout with nothing to show yet goes on, and so do the single cascades.
    pub(super) fn stop(&mut self) {
        let has_picture = self.picture.latest().is_some();
        let [slots @ .., _, _, picture] = self.slots();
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
            JobKind::Robust => self.robust.status(),
            JobKind::Sample => self.race.status(),
        }
    }

    pub fn statuses(&self) -> Vec<Status> {
        let views = [
            JobKind::Robust,
            JobKind::Sample,
            JobKind::Learn,
            JobKind::Evaluate,
            JobKind::Select,
            JobKind::Spread,
        ]
        .map(|job| self.status_of(job));
        views
            .into_iter()
            .chain([self.picture.status(), self.cascade.status(), self.rival_cascade.status()])
            .collect()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.statuses().into_iter().find_map(Status::progress)
    }

    /// The predictive tests of the model in use, if it was learned and they have been run.
    pub fn tests_of(&self, opened: &Opened) -> Option<&Rc<Evaluated>> {
        let ((setup, request), evaluated) = self.evaluate.latest()?;
        let same_data =
            (&setup.network, &setup.log) == (&opened.sources.network, &opened.sources.log);
        let settings = Learning { model: opened.scenario.learning.model, ..request.learning };
        let is_whole = evaluated.tested.len() == Contender::ALL.len();
        (same_data && is_whole && settings == opened.scenario.learning).then_some(evaluated)
    }

    /// The current result of the method in focus, or else of the first method.
    pub fn focused(&self, focus: Focus) -> Option<&Entry> {
        self.select.current()?.entry_or_first(focus.method)
    }

    pub(super) fn seeds_on_screen<'a>(&'a self, opened: &'a Opened, focus: Focus) -> &'a [Node] {
        match opened.scenario.job {
            JobKind::Spread => &opened.request.spread.seeds,
            JobKind::Select => self.focused(focus).map_or(&[], Entry::seeds),
            JobKind::Robust => self.robust.current().map_or(&[], |robust| {
                robust.set(focus.set).map_or(robust.gap.seeds(), |set| &set.seeds)
            }),
            JobKind::Sample => self
                .race
                .current()
                .and_then(|raced| raced.lane(focus.sampler))
                .map_or(&[], |lane| lane.gap.seeds()),
            JobKind::Learn | JobKind::Evaluate => &[],
        }
    }
}

/// Keeps a slot's job in step with its request. Returns whether it started one.
fn follow<Request: Clone + PartialEq + 'static, T: 'static>(
    slot: &mut Slot<(Arc<Setup>, Request), T>,
    scheduler: &mut Scheduler,
    setup: &Arc<Setup>,
    request: Option<&Request>,
    job: impl AsyncFnOnce(&Crew, Request, &mut Partials<T>) -> Outcome<T> + 'static,
) -> bool {
    slot.want(request.map(|request| (setup.clone(), request.clone())), |(setup, request)| {
        let request = request.clone();
        scheduler.start(setup.clone(), async |crew, partials| job(crew, request, partials).await)
    })
}
