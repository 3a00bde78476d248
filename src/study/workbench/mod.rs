//! The state behind the page: a scenario, and results that follow it.
//!
//! A change is first a draft. It becomes the scenario only once it has proved valid, so bad input
//! leaves the user's work as it was.

mod action;
pub mod camera;
mod draft;
mod results;
mod slot;
pub mod timeline;

pub use action::Action;
pub use draft::HeldFile;
pub use results::Results;
pub use slot::{Slot, Status};

use super::crew::Progress;
use super::jobs::open::{self, Overview};
use super::jobs::select::Entry;
use super::model::ModelSummary;
use super::problem::Problem;
use super::report::Subject;
use super::request::Request;
use super::scenario::{FileSource, JobKind, Method, Scenario, Source};
use super::scheduler::{Job, Scheduler};
use super::task::{NetworkKey, Setup};
use crate::engine::graph::Node;
use draft::Draft;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Cascade,
    Chances,
}

/// A scenario that has proved valid.
pub struct Opened {
    pub scenario: Scenario,
    pub overview: Rc<Overview>,
    pub model: ModelSummary,
    pub request: Request,
    pub notices: Vec<String>,
    setup: Arc<Setup>,
    file: Option<HeldFile>,
}

enum Pending {
    Loading(Draft, Arc<Setup>, Job<(Rc<Overview>, ModelSummary)>),
    /// The draft names a file that the user has yet to hand over.
    AwaitingFile(Draft),
}

pub struct Workbench {
    pub scheduler: Scheduler,
    pub results: Results,
    pub overlay: Overlay,
    pub focus: Option<Method>,
    /// The last node that the user asked to see. Each request is a new allocation.
    pub revealed: Option<Rc<Node>>,
    opened: Option<Opened>,
    pending: Option<Pending>,
    /// With the draft that it turned down, which one of its fixes may mend.
    refusal: Option<(Problem, Option<Draft>)>,
    /// By fingerprint, so that going back in the history finds them.
    files: BTreeMap<String, HeldFile>,
}

impl Workbench {
    pub fn new(scheduler: Scheduler) -> Self {
        Self {
            scheduler,
            results: Results::default(),
            overlay: Overlay::Cascade,
            focus: None,
            revealed: None,
            opened: None,
            pending: None,
            refusal: None,
            files: BTreeMap::new(),
        }
    }

    /// Brings jobs and results in line with the scenario, after an action or a reply.
    /// Returns whether more than the progress has changed.
    pub fn advance(&mut self, now: f64) -> bool {
        let mut changed = false;
        loop {
            self.scheduler.advance(now);
            let news = self.finish_loading() | self.results.collect();
            let started = match (&self.opened, &self.pending) {
                (Some(opened), None) => {
                    self.results.pursue(&mut self.scheduler, opened, self.focus, self.overlay)
                }
                (Some(opened), Some(Pending::Loading(_, setup, _))) => {
                    self.results.pause(setup.network != opened.setup.network);
                    false
                }
                _ => {
                    self.results.pause(true);
                    false
                }
            };
            if !news && !started {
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
            Some(Pending::AwaitingFile(draft)) => Some(&draft.scenario),
            Some(Pending::Loading(..)) => None,
        }
    }

    pub fn opened(&self) -> Option<&Opened> {
        self.opened.as_ref().filter(|_| self.awaited_file().is_none())
    }

    pub fn awaited_file(&self) -> Option<&FileSource> {
        match &self.pending {
            Some(Pending::AwaitingFile(draft)) => draft.scenario.file(),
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
            _ => self.results.progress(),
        }
    }

    /// The seeds to draw: the user's in Simulate, and the chosen ones in Maximize.
    pub fn seeds_on_screen(&self) -> &[Node] {
        self.opened().map_or(&[], |opened| self.results.seeds_on_screen(opened, self.focus))
    }

    fn chosen_seeds(&self) -> &[Node] {
        self.results.focused(self.focus).map_or(&[], Entry::seeds)
    }

    /// The finished result of the present view, as the command line would print it.
    pub fn report(&self) -> Option<serde_json::Value> {
        let opened = self.opened()?;
        let subject = Subject {
            scenario: &opened.scenario,
            overview: &opened.overview,
            model: &opened.model,
        };
        match opened.scenario.job {
            JobKind::Spread => {
                self.results.spread.finished().map(|result| subject.spread(result, true))
            }
            JobKind::Select => self.results.select.finished().map(|result| subject.select(result)),
        }
    }

    fn draft(&self) -> Draft {
        match (&self.pending, &self.opened) {
            (Some(Pending::Loading(draft, ..) | Pending::AwaitingFile(draft)), _) => draft.clone(),
            (None, Some(opened)) => opened.draft(),
            (None, None) => {
                Draft { scenario: Scenario::first_screen(), file: None, inherits_lists: false }
            }
        }
    }

    fn propose(&mut self, draft: Draft) {
        self.refusal = None;
        let arcs = match (&draft.scenario.network, &draft.file) {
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
        if draft.scenario.file().is_some() && draft.file.is_none() {
            self.pending = Some(Pending::AwaitingFile(draft));
            return;
        }
        let locator = draft.file.as_ref().map_or("", |file| &file.locator);
        let setup = Arc::new(Setup {
            network: NetworkKey::new(&draft.scenario.network, locator),
            model: draft.scenario.model.clone(),
        });
        let known = self.opened.as_ref().filter(|opened| opened.setup.network == setup.network);
        match (known, &mut self.pending) {
            (Some(opened), _) if opened.setup == setup => {
                let (overview, model) = (opened.overview.clone(), opened.model.clone());
                self.commit(draft, setup, overview, model);
            }
            (_, Some(Pending::Loading(earlier, loading, _))) if *loading == setup => {
                *earlier = draft
            }
            _ => {
                self.scheduler.limit_workers((POOL_MEMORY / (arcs * MEMORY_PER_ARC)) as usize);
                let overview = known.map(|opened| opened.overview.clone());
                let job = self.scheduler.start(setup.clone(), async |crew, _| {
                    let overview = match overview {
                        Some(overview) => overview,
                        None => Rc::new(open::load(crew).await?),
                    };
                    Ok((overview, open::apply_model(crew).await?))
                });
                self.pending = Some(Pending::Loading(draft, setup, job));
            }
        }
    }

    fn finish_loading(&mut self) -> bool {
        let Some(Pending::Loading(draft, setup, job)) = &self.pending else { return false };
        let Some(outcome) = job.take_outcome() else { return false };
        let (draft, setup) = (draft.clone(), setup.clone());
        self.pending = None;
        match outcome {
            Ok((overview, model)) => self.commit(draft, setup, overview, model),
            Err(problem) => self.refuse(problem, draft),
        }
        true
    }

    fn commit(
        &mut self,
        mut draft: Draft,
        setup: Arc<Setup>,
        overview: Rc<Overview>,
        model: ModelSummary,
    ) {
        let notices = draft.settle(&overview);
        let request = match Request::new(&draft.scenario, &overview) {
            Ok(request) => request,
            Err(problem) => return self.refuse(problem, draft),
        };
        if self.opened.as_ref().is_none_or(|opened| opened.setup.network != setup.network) {
            self.results = Results::default();
        }
        self.files.extend(overview.fingerprint.clone().zip(draft.file.clone()));
        let Draft { scenario, file, .. } = draft;
        self.pending = None;
        self.opened = Some(Opened { scenario, overview, model, request, notices, setup, file });
    }

    fn refuse(&mut self, problem: Problem, draft: Draft) {
        if self.opened.is_none() && self.pending.is_none() && draft.scenario.file().is_some() {
            self.pending = Some(Pending::AwaitingFile(Draft { file: None, ..draft.clone() }));
        } else if draft.scenario != Scenario::first_screen() {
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
    /// All that the user should be told beside the results.
    pub fn all_notices(&self) -> impl Iterator<Item = &String> {
        let selecting = self.scenario.job == JobKind::Select;
        let select = self.request.select.notices.iter().filter(move |_| selecting);
        self.notices.iter().chain(&self.model.notices).chain(select)
    }
}
