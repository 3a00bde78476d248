//! From a draft to the scenario in force: loading it, and then committing or refusing it.

use super::draft::Draft;
use super::{Opened, Pending, Results, Workbench};
use crate::limits;
use crate::study::jobs::open::{self, Known, Ready};
use crate::study::problem::{Fix, Problem};
use crate::study::request::Request;
use crate::study::scenario::{Role, Scenario, Source};
use std::collections::BTreeMap;

/// The workers' copies of a network may take about this many bytes together.
const POOL_MEMORY: f64 = 1.5e9;
const MEMORY_PER_ARC: f64 = 60.0;
const FILE_BYTES_PER_ARC: f64 = 12.0;

impl Workbench {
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

    pub(super) fn draft(&self) -> Draft {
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

    pub(super) fn propose(&mut self, draft: Draft) {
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
        if arcs > limits::PAGE_ARCS as f64 {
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

    pub(super) fn finish_loading(&mut self) -> bool {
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
    pub(super) fn fall_back(&mut self) {
        if self.opened.is_none() && self.pending.is_none() {
            self.propose(self.draft());
        }
    }
}
