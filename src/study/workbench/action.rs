//! All that a user can do, and the one function that applies it.

use super::draft::{Draft, HeldFile, drop_empty_ranking};
use super::{Overlay, Workbench};
use crate::engine::graph::Node;
use crate::formats::node_list;
use crate::study::problem::{Fix, Problem};
use crate::study::request::NodeList;
use crate::study::scenario::{FileSource, JobKind, Method, Scenario, Source};

use std::rc::Rc;

pub enum Action {
    /// A change to the settings on screen.
    Edit(Box<dyn FnOnce(&mut Scenario)>),
    /// A whole scenario, from a link, a saved file or the browser's history.
    Restore(Box<Scenario>),
    OpenFile(HeldFile),
    /// Replaces a list with what the user typed or pasted.
    SetList(NodeList, String),
    Toggle(NodeList, Node),
    /// Switches view. Simulate starts from the chosen seeds if it has none of its own.
    View(JobKind),
    /// Shows one method's seeds on the picture.
    Focus(Method),
    /// Simulates the seeds in focus.
    AdoptSeeds,
    Show(Overlay),
    /// Brings a node into view.
    Reveal(Node),
    Stop,
    Resume,
    Fix(Fix),
    /// Something that the adapter could not do.
    Refuse(Problem),
    Dismiss,
}

impl Action {
    pub fn edit(change: impl FnOnce(&mut Scenario) + 'static) -> Self {
        Self::Edit(Box::new(change))
    }
}

impl Workbench {
    /// Follow it with [`Self::advance`].
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Edit(change) => self.edit(change),
            Action::Restore(scenario) => {
                let wanted = scenario.file().and_then(|file| file.fingerprint.as_ref());
                let file = wanted.and_then(|fingerprint| self.files.get(fingerprint)).cloned();
                self.propose(Draft { scenario: *scenario, file, inherits_lists: false });
            }
            Action::OpenFile(file) => self.open_file(file),
            Action::SetList(list, text) => self.set_list(list, &text),
            Action::Toggle(list, node) => self.toggle(list, node),
            Action::View(JobKind::Spread) if self.scenario().seeds.is_empty() => {
                self.apply(Action::AdoptSeeds)
            }
            Action::View(job) => self.edit(|scenario| scenario.job = job),
            Action::Focus(method) => self.focus = Some(method),
            Action::AdoptSeeds => {
                let seeds =
                    self.opened().map(|opened| opened.overview.labels.names(self.chosen_seeds()));
                self.edit(|scenario| {
                    (scenario.job, scenario.seeds) = (JobKind::Spread, seeds.unwrap_or_default())
                });
            }
            Action::Show(overlay) => self.overlay = overlay,
            Action::Reveal(node) => self.revealed = Some(Rc::new(node)),
            Action::Stop => self.stop(),
            Action::Resume => self.results.retry(),
            Action::Fix(fix) => {
                if let Some((_, Some(mut draft))) = self.refusal.take() {
                    fix.apply(&mut draft.scenario);
                    self.propose(draft);
                }
            }
            Action::Refuse(problem) => {
                self.fall_back();
                self.refusal = Some((problem, None));
            }
            Action::Dismiss => self.refusal = None,
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Scenario)) {
        let before = self.draft();
        let mut scenario = before.scenario.clone();
        change(&mut scenario);
        let file = before.file.filter(|_| scenario.file().is_some());
        let mut draft = Draft::edited(scenario, &before.scenario, file);
        draft.inherits_lists |= before.inherits_lists;
        self.propose(draft);
    }

    fn open_file(&mut self, file: HeldFile) {
        let before = self.draft().scenario;
        let mut scenario = before.clone();
        let awaited = self.awaited_file().cloned();
        let blank =
            FileSource { name: String::new(), fingerprint: None, reading: Default::default() };
        scenario.network = Source::File(FileSource {
            name: file.name.clone(),
            ..awaited.clone().unwrap_or(blank)
        });
        let file = Some(file);
        self.propose(match awaited {
            Some(_) => Draft { scenario, file, inherits_lists: true },
            None => Draft { inherits_lists: true, ..Draft::edited(scenario, &before, file) },
        });
    }

    fn set_list(&mut self, list: NodeList, text: &str) {
        let Some(opened) = self.opened() else { return };
        let labels = &opened.overview.labels;
        match node_list::read(text, labels).map(|nodes| labels.names(&nodes)) {
            Ok(names) => self.edit(|scenario| {
                *list.of_mut(scenario) = names;
                if list == NodeList::Ranking {
                    scenario.selection.set_method(Method::Ranking, true);
                }
                drop_empty_ranking(scenario);
            }),
            Err(error) => self.refusal = Some((Problem::reading(list.name(), &error), None)),
        }
    }

    fn toggle(&mut self, list: NodeList, node: Node) {
        let Some(opened) = self.opened() else { return };
        let label = opened.overview.labels.get(node).to_owned();
        self.edit(|scenario| {
            let was_listed = list.of(scenario).contains(&label);
            let rival = match list {
                NodeList::Include => NodeList::Exclude,
                NodeList::Exclude => NodeList::Include,
                _ => list,
            };
            for list in [list, rival] {
                list.of_mut(scenario).retain(|listed| *listed != label);
            }
            if !was_listed {
                list.of_mut(scenario).push(label);
            }
        });
    }

    fn stop(&mut self) {
        // With no network to go back to, stopping the load would leave nothing.
        if self.opened.is_some() {
            self.pending = None;
        }
        self.results.stop();
    }
}
