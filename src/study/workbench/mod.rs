//! The state behind the page: a scenario, and results that follow it.
//!
//! A change is first a draft. It becomes the scenario only once it has proved valid, so bad input
//! leaves the user's work as it was.

mod action;
pub mod camera;
mod cost;
mod draft;
mod place;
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
use super::crew::{Crew, Progress};
use super::jobs::intake::Peeked;
use super::jobs::open::{self, Known, Ready};
use super::jobs::robust::Origin;
use super::problem::{Fix, Outcome, Problem};
use super::report::Subject;
use super::request::Request;
use super::scenario::{FileSource, JobKind, Method, Role, Scenario, Source};
use super::scheduler::{Job, Scheduler};
use super::setup::{FileKey, FitKey, Fitted, Parcel, Setup, Sources};
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::engine::robust::experiment::Sampler;
use draft::Draft;
use review::Review;
use serde::{Deserialize, Serialize};
use slot::Controls;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// The workers' copies of a network may take about this many bytes together.
const POOL_MEMORY: f64 = 1.5e9;
const MEMORY_PER_ARC: f64 = 60.0;
const FILE_BYTES_PER_ARC: f64 = 12.0;
/// A worker can address 4 GB, and needs several times a network's size.
const MAX_PAGE_ARCS: f64 = 40e6;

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

/// What to do to the workbench once a job that the user asked for has ended.
type Sequel = Box<dyn FnOnce(&mut Workbench)>;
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

    /// The scenario for the address bar. There is none while a draft is on trial.
    pub fn settled_scenario(&self) -> Option<&Scenario> {
        match &self.pending {
            None => self.opened.as_ref().map(|opened| &opened.scenario),
            Some(Pending::AwaitingFile(draft) | Pending::AwaitingClick(draft, _)) => {
                Some(&draft.scenario)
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

    /// Starts the jobs under way afresh, as the adapter has put new workers in place.
    pub fn change_workers(&mut self) {
        self.results.pause(true);
        self.scheduler.forget_workers();
        if let Some(Pending::Loading(draft, ..)) =
            self.pending.take_if(|pending| matches!(pending, Pending::Loading(..)))
        {
            let refusal = self.refusal.take();
            self.propose(draft);
            self.refusal = refusal;
        }
    }

    /// The parameters whose topics colour the picture.
    pub fn fitted(&self) -> Option<&Fitted> {
        let learned = self.results.learn.current().and_then(|learned| learned.kept.as_ref());
        learned.map(|kept| kept.fitted()).or(self.opened()?.ready.fitted())
    }

    fn run_errand<T: 'static>(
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
    fn finish_errand(&mut self) -> bool {
        let Some(outcome) = self.errands.first().and_then(Job::take_outcome) else { return false };
        self.errands.remove(0);
        match outcome {
            Ok(sequel) => sequel(self),
            Err(problem) => self.apply(Action::Refuse(problem)),
        }
        true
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

    fn draft(&self) -> Draft {
        // Files under review stay on show when they are refused, to be corrected.
        if let (Some(_), Some((_, Some(refused)))) = (&self.review, &self.refusal) {
            return refused.clone();
        }
        match (&self.pending, &self.opened) {
            (
                Some(
                    Pending::Loading(draft, ..)
                    | Pending::AwaitingFile(draft)
                    | Pending::AwaitingClick(draft, _),
                ),
                _,
            ) => draft.clone(),
            (None, Some(opened)) => opened.draft(),
            (None, None) => Draft::new(Scenario::first_screen(), BTreeMap::new()),
        }
    }

    fn propose(&mut self, draft: Draft) {
        self.refusal = None;
        let arcs = match (&draft.scenario.network, draft.files.get(&Role::Network)) {
            (Source::Generated { generator, .. }, _) => {
                generator.expected_arcs().max(generator.node_count() as f64 * 4.0)
            }
            (_, Some(file)) => file.bytes as f64 / FILE_BYTES_PER_ARC,
            _ => 0.0,
        };
        if let Err(problem) = draft.scenario.check() {
            return self.refuse(problem, draft);
        }
        if arcs > MAX_PAGE_ARCS {
            let message = "Network: this is too large for a browser tab, which holds about 40 million arcs or \
                           10 million nodes. Use a smaller one, or the kindling command.";
            return self.refuse(Problem::new(message), draft);
        }
        if draft.awaited().is_some() {
            self.pending = Some(Pending::AwaitingFile(draft));
            return;
        }
        let sources = draft.sources();
        let same_network =
            self.opened.as_ref().filter(|opened| opened.sources.network == sources.network);
        match (same_network, &mut self.pending) {
            (Some(opened), _) if opened.sources == sources => {
                self.commit(draft, opened.ready.clone())
            }
            (_, Some(Pending::Loading(earlier, loading, _))) if **loading == sources => {
                *earlier = draft
            }
            _ => {
                self.scheduler.limit_workers((POOL_MEMORY / (arcs * MEMORY_PER_ARC)) as usize);
                let same_fit =
                    self.last_fit.as_ref().filter(|(key, _)| Some(key) == sources.fit.as_ref());
                let saved = self.saved.as_ref().filter(|saved| {
                    (&saved.sources.network, &saved.sources.fit) == (&sources.network, &sources.fit)
                });
                let mut known = same_network.map_or_else(Known::default, |opened| Known {
                    project: None,
                    overview: Some(opened.ready.overview.clone()),
                    log: opened.ready.log.clone().filter(|_| opened.sources.log == sources.log),
                    parcel: same_fit.map(|(_, parcel)| parcel.clone()),
                });
                known.project = saved.and_then(|saved| saved.model.clone());
                let own = sources.clone();
                let job = self
                    .scheduler
                    .start(sources.setup(None), async |crew, _| open::open(crew, own, known).await);
                self.pending = Some(Pending::Loading(draft, sources.into(), job));
            }
        }
    }

    fn finish_loading(&mut self) -> bool {
        let Some(Pending::Loading(draft, _, job)) = &self.pending else { return false };
        let Some(outcome) = job.take_outcome() else { return false };
        let mut draft = draft.clone();
        self.pending = None;
        match outcome {
            Ok(ready) if draft.add_sheets(&ready.overview.other_sheets) => self.propose(draft),
            Ok(ready) => self.commit(draft, ready),
            Err(problem) => self.refuse(problem, draft),
        }
        true
    }

    fn commit(&mut self, mut draft: Draft, ready: Ready) {
        let (notices, sources) = (draft.settle(&ready), draft.sources());
        let request = match Request::new(&draft.scenario, &ready) {
            Ok(request) => request,
            Err(problem) => return self.refuse(problem, draft),
        };
        if self.opened.as_ref().is_none_or(|opened| opened.sources.network != sources.network) {
            (self.results, self.last_fit) = (Results::default(), None);
        }
        if !matches!(draft.scenario.network, Source::Drawn(_)) {
            self.put_pen_down();
        }
        self.last_fit =
            sources.fit.clone().zip(ready.setup.parcel.clone()).or(self.last_fit.take());
        let Draft { scenario, files, .. } = draft;
        let held = |(role, fingerprint)| Some((fingerprint, files.get(&role)?.clone()));
        self.files.extend(ready.fingerprints().into_iter().filter_map(held));
        self.pending = None;
        self.opened = Some(Opened { scenario, ready, request, notices, sources, files });
    }

    fn refuse(&mut self, problem: Problem, draft: Draft) {
        let awaiting = Draft { files: BTreeMap::new(), ..draft.clone() };
        if self.opened.is_none() && self.pending.is_none() && awaiting.awaited().is_some() {
            self.pending = Some(Pending::AwaitingFile(awaiting));
        } else if draft.scenario != Scenario::first_screen()
            && !problem.fixes.contains(&Fix::TryAgain)
        {
            self.fall_back();
        }
        self.refusal = Some((problem, Some(draft)));
    }

    /// Opens the first screen if there is nothing else to show.
    fn fall_back(&mut self) {
        if self.opened.is_none() && self.pending.is_none() {
            self.propose(self.draft());
        }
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
