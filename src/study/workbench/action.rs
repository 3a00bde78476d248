//! All that a user can do, and the one function that applies it.

use super::draft::{Draft, HeldFile, drop_empty_ranking};
use super::{Download, Focus, Overlay, Workbench};
use crate::engine::graph::Node;
use crate::engine::topics::ModelKind;
use crate::formats::{measurements, node_list};
use crate::study::jobs::parameters::WriteModel;
use crate::study::problem::{Fix, Problem};
use crate::study::request::NodeList;
use crate::study::scenario::{JobKind, Method, Probabilities, Role, Scenario};
use std::rc::Rc;

pub enum Action {
    /// A change to the settings on screen.
    Edit(Box<dyn FnOnce(&mut Scenario)>),
    /// A whole scenario, from a link, a saved file or the browser's history.
    Restore(Box<Scenario>),
    /// Each with what it is for, if the user has said.
    OpenFiles(Vec<(Option<Role>, HeldFile)>),
    /// Replaces a list with what the user typed or pasted.
    SetList(NodeList, String),
    Toggle(NodeList, Node),
    /// Switches view. Simulate starts from the chosen seeds if it has none of its own.
    View(JobKind),
    /// Changes the model. One with topics gets planted ones if nothing else can supply them.
    Model(ModelKind),
    Focus(Focus),
    /// Replaces the measured arcs with what the user typed or pasted.
    SetMeasured(String),
    /// Simulates the seeds in focus.
    AdoptSeeds,
    Show(Overlay),
    /// Brings a node into view.
    Reveal(Node),
    /// Turns to choosing seeds under the model that was learned.
    UseLearned,
    /// Ends learning here, and keeps the fit.
    KeepFit,
    SaveModel,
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
                let held = |role| {
                    Some((
                        role,
                        self.files.get(scenario.file(role)?.fingerprint.as_ref()?)?.clone(),
                    ))
                };
                let files = Role::ALL.into_iter().filter_map(held).collect();
                self.propose(Draft { scenario: *scenario, files, inherits_lists: false });
            }
            Action::OpenFiles(files) => self.open_files(files),
            Action::SetList(list, text) => self.set_list(list, &text),
            Action::Toggle(list, node) => self.toggle(list, node),
            Action::View(JobKind::Spread) if self.scenario().seeds.is_empty() => {
                self.apply(Action::AdoptSeeds)
            }
            Action::View(job) => self.edit(|scenario| scenario.job = job),
            Action::Model(kind) => self.set_model(kind),
            Action::Focus(focus) => self.focus = focus,
            Action::SetMeasured(text) => match measurements::read(&text) {
                Ok(measured) => self.edit(|scenario| scenario.robustness.measured = measured),
                Err(error) => self.apply(Action::Refuse(Problem::reading("Measured arcs", &error))),
            },
            Action::AdoptSeeds => {
                let seeds = self
                    .opened()
                    .map(|opened| opened.ready.overview.labels.names(self.seeds_on_screen()));
                self.edit(|scenario| {
                    (scenario.job, scenario.seeds) = (JobKind::Spread, seeds.unwrap_or_default())
                });
            }
            Action::Show(overlay) => self.overlay = overlay,
            Action::Reveal(node) => self.revealed = Some(Rc::new(node)),
            Action::UseLearned => self.edit(|scenario| {
                scenario.set_kind(scenario.learning.model);
                (scenario.job, scenario.model.probabilities) =
                    (JobKind::Select, Probabilities::Learned);
            }),
            Action::KeepFit => self.results.learn.ask_to_finish(),
            Action::SaveModel => self.save_model(),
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
        let mut draft = self.draft();
        let before = draft.scenario.learning;
        draft.edit(change);
        let learning = &mut draft.scenario.learning;
        // The point at which the user stopped one fit says nothing about the next.
        if *learning != before
            && std::mem::take(&mut self.limit_is_a_stop)
            && learning.iterations == before.iterations
        {
            learning.iterations = None;
        }
        self.propose(draft);
    }

    fn set_model(&mut self, kind: ModelKind) {
        let in_file = self.opened().is_some_and(|opened| opened.ready.overview.has_topics);
        self.edit(|scenario| {
            let is_generated = scenario.file(Role::Network).is_none();
            match scenario.model.probabilities {
                _ if !kind.has_topics() => {}
                Probabilities::Planted | Probabilities::ModelFile => {}
                Probabilities::Learned => {
                    let learned = scenario.learning.model;
                    if !learned.has_topics()
                        || (learned == ModelKind::Air) != (kind == ModelKind::Air)
                    {
                        scenario.learning.model = kind;
                    }
                }
                _ if in_file && kind != ModelKind::Air => {
                    scenario.model.probabilities = Probabilities::File
                }
                // Inventing topics for the user's own network takes their consent.
                _ if is_generated => scenario.model.probabilities = Probabilities::Planted,
                _ => {}
            }
            scenario.set_kind(kind);
        });
    }

    fn open_files(&mut self, files: Vec<(Option<Role>, HeldFile)>) {
        let mut draft = self.draft();
        let unsure = draft.awaited().map_or(Role::Network, |(role, _)| role);
        let with_role = |(role, file): (Option<Role>, HeldFile)| {
            (role.or_else(|| Role::of_text(&file.top)).unwrap_or(unsure), file)
        };
        let mut files: Vec<_> = files.into_iter().map(with_role).collect();
        files.sort_by_key(|&(role, _)| role);
        if let Some([(_, one), (_, other)]) =
            files.array_windows().find(|[one, other]| one.0 == other.0)
        {
            return self.apply(Action::Refuse(Problem::new(format!(
                "{} and {} look like the same kind of file. Open them one at a time, or give the log a header \
                 with user, item and time.",
                one.name, other.name
            ))));
        }
        for (role, file) in files {
            let owner = match role {
                Role::Nodes => Some((
                    Role::Network,
                    "a table of nodes belongs to a table of edges. Open that first",
                )),
                Role::Tags => {
                    Some((Role::Log, "tags belong to the items of a log. Open the log first"))
                }
                _ => None,
            };
            if let Some((_, why)) = owner.filter(|&(owner, _)| draft.scenario.file(owner).is_none())
            {
                return self.apply(Action::Refuse(Problem::new(format!("{}: {why}.", file.name))));
            }
            draft.add_file(role, file);
        }
        self.propose(draft);
    }

    /// The model that was just learned, or else the one in use.
    fn save_model(&mut self) {
        let Some(opened) = self.opened() else { return };
        let learned = self
            .results
            .learn
            .current()
            .and_then(|learned| Some(learned.kept.as_ref()?.parcel.clone()));
        let setup = opened.sources.setup(learned.or(opened.ready.setup.parcel.clone()));
        self.export = Some(self.scheduler.start(setup, async |crew, _| {
            Ok(Download {
                name: "kindling-model.json".to_owned(),
                text: crew.anywhere(WriteModel).await?,
            })
        }));
    }

    fn set_list(&mut self, list: NodeList, text: &str) {
        let Some(opened) = self.opened() else { return };
        let labels = &opened.ready.overview.labels;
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
        let label = opened.ready.overview.labels.get(node).to_owned();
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
