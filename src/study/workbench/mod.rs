//! The state behind the page: a scenario, and results that follow it.
//!
//! A change is first a draft. It becomes the scenario only once it has proved valid, so bad input
//! leaves the user's work as it was.

mod action;
pub mod camera;
mod cost;
mod draft;
mod errands;
mod place;
mod proposal;
mod results;
mod review;
mod sketching;
mod slot;
pub mod timeline;

pub use action::Action;
pub use draft::HeldFile;
pub use place::Place;
pub use results::Results;
pub use review::{Arrival, Revision};
pub use sketching::{Hit, Sketching, Stroke, Tool};
pub use slot::{Slot, Status};

use super::conclusion::{Conclusion, Finished};
use super::crew::Progress;
use super::jobs::intake::Peeked;
use super::jobs::open::Ready;
use super::jobs::robust::Origin;
use super::problem::Problem;
use super::report::Subject;
use super::request::Request;
use super::scenario::{FileSource, JobKind, Method, Role, Scenario};
use super::scheduler::{Job, Scheduler};
use super::setup::{FileKey, FitKey, Fitted, Parcel, Setup, Sources};
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::engine::robust::experiment::Sampler;
use draft::Draft;
use errands::Sequel;
use review::Review;
use serde::{Deserialize, Serialize};
use slot::Controls;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// What the picture shows over the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    Cascade,
    Chances,
    /// One reverse-reachable set.
    Reverse,
}

/// Whose seeds the picture shows, in each view that compares several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    pub method: Option<Method>,
    pub set: Origin,
    pub sampler: Option<Sampler>,
}

/// A scenario that has proved valid.
pub struct Opened {
    pub scenario: Scenario,
    pub ready: Ready,
    pub request: Request,
    pub notices: Vec<String>,
    sources: Sources,
    files: BTreeMap<Role, HeldFile>,
}

/// A file for the adapter to hand to the user.
pub struct Download {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

/// What the last project file holds besides its scenario and files.
struct Saved {
    sources: Sources,
    /// The project's locator, if it has a learned model.
    model: Option<String>,
    layout: Vec<Point>,
}

type Previews = Slot<(Arc<Setup>, Vec<(Role, FileKey)>), Vec<Peeked>>;

enum Pending {
    Loading(Draft, Box<Sources>, Job<Ready>),
    /// The draft names a file that the user has yet to hand over.
    AwaitingFile(Draft),
    /// The draft came from a link, and is large in this way.
    AwaitingClick(Draft, String),
}

pub struct Workbench {
    pub scheduler: Scheduler,
    pub results: Results,
    pub overlay: Overlay,
    pub focus: Focus,
    /// The last node that the user asked to see. Each request is a new allocation.
    pub revealed: Option<Rc<Node>>,
    pub place: Place,
    pub sketching: Sketching,
    /// For the adapter to take.
    pub downloads: Vec<Download>,
    opened: Option<Opened>,
    pending: Option<Pending>,
    /// With the draft that it turned down, which one of its fixes may mend.
    refusal: Option<(Problem, Option<Draft>)>,
    /// By fingerprint, so that going back in the history finds them.
    files: BTreeMap<String, HeldFile>,
    /// The last parameters used, which may have taken long to learn.
    last_fit: Option<(FitKey, Parcel)>,
    /// Whether the scenario's limit on iterations is where the user stopped a fit.
    limit_is_a_stop: bool,
    review: Option<Review>,
    previews: Previews,
    saved: Option<Saved>,
    errands: Vec<Job<Sequel>>,
}

impl Workbench {
    pub fn new(scheduler: Scheduler) -> Self {
        Self {
            scheduler,
            results: Results::default(),
            overlay: Overlay::Cascade,
            focus: Focus::default(),
            revealed: None,
            opened: None,
            pending: None,
            refusal: None,
            files: BTreeMap::new(),
            last_fit: None,
            limit_is_a_stop: false,
            place: Place::default(),
            sketching: Sketching::default(),
            downloads: Vec::new(),
            review: None,
            previews: Slot::default(),
            saved: None,
            errands: Vec::new(),
        }
    }

    /// Brings jobs and results in line with the scenario, after an action or a reply.
    /// Returns whether more than the progress has changed.
    pub fn advance(&mut self, now: f64) -> bool {
        let mut changed = false;
        loop {
            self.scheduler.advance(now);
            let news = self.finish_errand()
                | self.finish_loading()
                | self.results.collect()
                | self.previews.collect();
            if news {
                self.adopt_fit();
            }
            let started = match (&self.opened, &self.pending) {
                (Some(opened), None) => {
                    let saved = self
                        .saved
                        .as_ref()
                        .filter(|saved| saved.sources.network == opened.sources.network);
                    let layout = saved.map_or(&[][..], |saved| &saved.layout);
                    let started = self.results.pursue_picture(&mut self.scheduler, opened, layout);
                    // Nothing is worked out from new files until the user has agreed to how they were read.
                    if self.review.as_ref().is_some_and(Review::has_new_files) {
                        self.results.pause(false);
                        started
                    } else {
                        started
                            | self.results.pursue(
                                &mut self.scheduler,
                                opened,
                                self.focus,
                                self.overlay,
                            )
                    }
                }
                (Some(opened), Some(Pending::Loading(_, sources, _))) => {
                    self.results.pause(sources.network != opened.sources.network);
                    false
                }
                _ => {
                    self.results.pause(true);
                    false
                }
            };
            if !(news | started | self.pursue_previews()) {
                return changed;
            }
            changed = true;
        }
    }

    /// The settings to show, which may still be on trial.
    pub fn scenario(&self) -> Scenario {
        self.draft().scenario
    }

    /// The scenario for the address bar. There is none while a draft is on trial or has a stand-in.
    pub fn settled_scenario(&self) -> Option<&Scenario> {
        match &self.pending {
            None => self.opened.as_ref().map(|opened| &opened.scenario),
            Some(Pending::AwaitingFile(draft) | Pending::AwaitingClick(draft, _)) => {
                (!draft.lacks_network).then_some(&draft.scenario)
            }
            Some(Pending::Loading(..)) => None,
        }
    }

    pub fn opened(&self) -> Option<&Opened> {
        self.opened.as_ref().filter(|_| matches!(self.pending, None | Some(Pending::Loading(..))))
    }

    /// What makes a link's job so large that it waits for a click.
    pub fn awaited_click(&self) -> Option<&str> {
        match &self.pending {
            Some(Pending::AwaitingClick(_, excess)) => Some(excess),
            _ => None,
        }
    }

    pub fn awaited_file(&self) -> Option<(Role, &FileSource)> {
        match &self.pending {
            Some(Pending::AwaitingFile(draft)) => draft.awaited(),
            _ => None,
        }
    }

    pub fn problem(&self) -> Option<&Problem> {
        self.refusal.as_ref().map(|(problem, _)| problem)
    }

    /// What is under way, if anything.
    pub fn progress(&self) -> Option<Progress> {
        match &self.pending {
            Some(Pending::Loading(_, _, job)) => Some(job.crew().progress()),
            _ => {
                let errand = self.errands.first().map(|job| job.crew().progress());
                errand.or(self.previews.status().progress()).or_else(|| self.results.progress())
            }
        }
    }

    /// The seeds to draw: the user's in Simulate, and the chosen ones in Maximize.
    pub fn seeds_on_screen(&self) -> &[Node] {
        self.opened().map_or(&[], |opened| self.results.seeds_on_screen(opened, self.focus))
    }

    /// The present view's result, once it is finished.
    pub fn conclusion(&self) -> Option<Conclusion<'_>> {
        let (opened, results) = (self.opened()?, &self.results);
        let result = match opened.scenario.job {
            JobKind::Spread => Finished::Spread(results.spread.finished()?.clone()),
            JobKind::Select => {
                Finished::Selected(results.select.finished()?.clone(), self.focus.method)
            }
            JobKind::Robust => Finished::Robust(results.robust.finished()?.clone()),
            JobKind::Sample => Finished::Raced(results.race.finished()?.clone()),
            JobKind::Learn => Finished::Learned(results.learn.finished()?.clone()),
            JobKind::Evaluate => Finished::Evaluated(results.evaluate.finished()?.clone()),
        };
        Some(Conclusion { subject: opened.subject(), request: &opened.request, result })
    }

    /// The same, as the command line would print it for programs.
    pub fn report(&self) -> Option<serde_json::Value> {
        Some(self.conclusion()?.report(true))
    }

    /// Whether anything may still read the file at a locator.
    pub fn may_read(&self, locator: &str) -> bool {
        let is_undecided = self.review.is_some()
            || self.pending.is_some()
            || self.refusal.is_some()
            || !self.errands.is_empty();
        let in_use =
            self.opened.iter().flat_map(|opened| opened.files.values()).chain(self.files.values());
        let saved = self.saved.as_ref().and_then(|saved| saved.model.as_deref());
        is_undecided
            || saved == Some(locator)
            || in_use.into_iter().any(|file| file.locator == locator)
    }

    pub fn holds(&self, fingerprint: &str) -> bool {
        self.files.contains_key(fingerprint)
    }

    /// The files of the scenario in force, by fingerprint.
    pub fn held_files(&self) -> Vec<(String, HeldFile)> {
        let Some(Opened { scenario, files, .. }) = self.opened().filter(|_| self.review.is_none())
        else {
            return Vec::new();
        };
        let held = |(&role, file): (&Role, &HeldFile)| {
            Some((scenario.file(role)?.fingerprint.clone()?, file.clone()))
        };
        files.iter().filter_map(held).collect()
    }

    /// Whether workers that know only [`Task::run_light`](super::task::Task::run_light) will do.
    pub fn is_light(&self) -> bool {
        self.errands.is_empty() && self.draft().scenario.is_light()
    }

    /// The parameters whose topics colour the picture.
    pub fn fitted(&self) -> Option<&Fitted> {
        let learned = self.results.learn.current().and_then(|learned| learned.kept.as_ref());
        learned.map(|kept| kept.fitted()).or(self.opened()?.ready.fitted())
    }

    /// Keeps a model that was just learned for the other views. If the user cut it short, the
    /// scenario gets the limit that repeats it.
    fn adopt_fit(&mut self) {
        let (Some(opened), Some(learned)) =
            (&mut self.opened, self.results.learn.current().cloned())
        else {
            return;
        };
        let (Some(kept), Some(log), Some(request)) =
            (&learned.kept, &opened.sources.log, &mut opened.request.learn)
        else {
            return;
        };
        if let limit @ Some(_) = kept.kept_at {
            (opened.scenario.learning.iterations, request.learning.iterations) = (limit, limit);
            self.results.learn.rekey(|(_, request)| request.learning.iterations = limit);
            self.limit_is_a_stop = true;
        }
        self.last_fit = Some((FitKey::Learned(log.clone(), request.learning), kept.parcel.clone()));
    }
}

impl Opened {
    pub fn subject(&self) -> Subject<'_> {
        Subject { scenario: &self.scenario, ready: &self.ready }
    }

    /// All that the user should be told beside the results.
    pub fn all_notices(&self) -> impl Iterator<Item = &String> {
        let selecting =
            matches!(self.scenario.job, JobKind::Select | JobKind::Robust | JobKind::Sample);
        let select = self.request.select.notices.iter().filter(move |_| selecting);
        let log = self.ready.log.iter().flat_map(|log| &log.notes);
        let model = self.ready.model.iter().flat_map(|model| &model.notices);
        self.notices.iter().chain(&self.ready.overview.notice).chain(log).chain(model).chain(select)
    }
}
