//! The results on screen, and which jobs should be running for them.

use super::slot::{Slot, Status};
use super::{Opened, Overlay};
use crate::engine::graph::Node;
use crate::study::crew::Progress;
use crate::study::jobs::cascade::{Cascade, Play};
use crate::study::jobs::picture::{Picture, picture};
use crate::study::jobs::select::{Entry, Selected, select};
use crate::study::jobs::spread::{Spread, spread};
use crate::study::request::{SelectRequest, SpreadRequest};
use crate::study::scenario::{JobKind, Method};
use crate::study::scheduler::Scheduler;
use crate::study::task::Setup;
use std::sync::Arc;

/// All are about one network, and are dropped with it.
#[derive(Default)]
pub struct Results {
    pub picture: Slot<(), Picture>,
    pub select: Slot<(Arc<Setup>, SelectRequest), Selected>,
    pub spread: Slot<(Arc<Setup>, SpreadRequest), Spread>,
    pub cascade: Slot<(Arc<Setup>, Play), Cascade>,
}

impl Results {
    pub(super) fn collect(&mut self) -> bool {
        self.picture.collect()
            | self.select.collect()
            | self.spread.collect()
            | self.cascade.collect()
    }

    /// Starts what `opened` calls for. Returns whether it started anything.
    pub(super) fn pursue(
        &mut self,
        scheduler: &mut Scheduler,
        opened: &Opened,
        focus: Option<Method>,
        overlay: Overlay,
    ) -> bool {
        let (setup, request, job) = (&opened.setup, &opened.request, opened.scenario.job);
        let mut started = self.picture.want(Some(()), |()| scheduler.start(setup.clone(), picture));

        let known = self.select.latest().filter(|((known, earlier), _)| {
            known == setup && earlier.choice == request.select.choice
        });
        let known = known.map(|(_, selected)| selected.clone());
        let key = (job == JobKind::Select).then(|| (setup.clone(), request.select.clone()));
        started |= self.select.want(key, |(setup, request)| {
            let known = known
                .iter()
                .flat_map(|selected| &selected.entries)
                .map(|entry| entry.choice.clone())
                .collect();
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

    /// Cancels the jobs that need the workers' present model, and the layout too if `network_goes`.
    pub(super) fn pause(&mut self, network_goes: bool) {
        if network_goes {
            self.picture.pause();
        }
        self.select.pause();
        self.spread.pause();
        self.cascade.pause();
    }

    pub(super) fn stop(&mut self) {
        if self.picture.latest().is_some() {
            self.picture.stop();
        }
        self.select.stop();
        self.spread.stop();
    }

    pub(super) fn retry(&mut self) {
        self.picture.retry();
        self.select.retry();
        self.spread.retry();
        self.cascade.retry();
    }

    pub fn statuses(&self) -> [Status; 4] {
        [self.select.status(), self.spread.status(), self.picture.status(), self.cascade.status()]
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
        }
    }
}
