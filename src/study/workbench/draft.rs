//! A scenario that has been proposed. It replaces the present one only if it proves valid.

use super::Opened;
use crate::formats::text::counted;
use crate::study::jobs::open::Ready;
use crate::study::request::NodeList;
use crate::study::scenario::{
    FileSource, Item, JobKind, LogSource, Method, Probabilities, Rival, Role, Scenario, Source,
    Uncertainty,
};
use crate::study::setup::{FileKey, Sources};
use std::collections::BTreeMap;

/// A file that the user has handed over, and where the adapter keeps it.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldFile {
    pub name: String,
    pub locator: String,
    pub bytes: u64,
    /// Where the user fetched it from.
    pub url: Option<String>,
    /// False until a worker has looked at its bytes.
    pub is_workbook: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Draft {
    pub scenario: Scenario,
    pub files: BTreeMap<Role, HeldFile>,
    /// Its lists of nodes were made for an earlier version of the network.
    pub inherits_lists: bool,
    /// Its network's file is new, and may be a workbook with more to offer.
    pub seeks_sheets: bool,
    /// A log came first, and the network only stands in for the file that goes with it.
    pub lacks_network: bool,
}

impl Draft {
    pub fn new(scenario: Scenario, files: BTreeMap<Role, HeldFile>) -> Self {
        Self { scenario, files, inherits_lists: false, seeks_sheets: false, lacks_network: false }
    }

    /// Applies the user's edit, and drops what it leaves without meaning.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scenario)) {
        let (before, scenario) = (self.scenario.clone(), &mut self.scenario);
        change(scenario);
        self.inherits_lists |= scenario.network != before.network;
        self.lacks_network &= scenario.network == before.network;
        if !scenario.network.is_related_to(&before.network) {
            NodeList::ALL.into_iter().for_each(|list| list.of_mut(scenario).clear());
            let is_own = scenario.file(Role::Network).is_some();
            if is_own || scenario.log != LogSource::Planted {
                scenario.log = LogSource::None;
            }
            (scenario.nodes, scenario.tags, scenario.model_file) = (None, None, None);
            scenario.rival = Rival::default();
            (scenario.robustness.intervals, scenario.robustness.measured) =
                (Uncertainty::Auto, Vec::new());
            // A new file's own probabilities must not be overridden by a rule chosen for another.
            let carries_over = match scenario.model.probabilities {
                Probabilities::Auto
                | Probabilities::File
                | Probabilities::Weights
                | Probabilities::ModelFile => false,
                Probabilities::Learned => scenario.log == LogSource::Planted,
                _ => !is_own && !matches!(scenario.network, Source::Drawn(_)),
            };
            if !carries_over {
                scenario.model.probabilities = Probabilities::Auto;
                scenario.set_kind(scenario.model.kind.blind().into());
            }
        }
        self.files.retain(|&role, _| scenario.file(role).is_some());
        let topics_from = |scenario: &Scenario| match scenario.model.probabilities {
            Probabilities::Planted => (0, Some(scenario.planting), None),
            Probabilities::Learned => (1, Some(scenario.planting), Some(scenario.learning)),
            Probabilities::ModelFile => (2, None, None),
            _ => (3, None, None),
        };
        // Other topics need another mix.
        if topics_from(scenario) != topics_from(&before) {
            scenario.model.item = Item::Average;
        }
    }

    /// Takes in a file, in place of one that the scenario waits for or as something new.
    /// Returns whether it is new.
    pub fn add_file(&mut self, role: Role, held: HeldFile) -> bool {
        // A user's log is about people whom a generated network only seems to have.
        if let (Role::Log, Source::Generated { .. }) = (role, &self.scenario.network) {
            let stand_in = FileSource::named("the network that goes with your log");
            self.edit(|scenario| scenario.set_file(Role::Network, stand_in));
            self.lacks_network = true;
        }
        let named = self.scenario.needed_files().find(|&(needed, _)| needed == role);
        let awaited =
            named.filter(|_| !self.files.contains_key(&role)).map(|(_, file)| file.clone());
        // The stand-in for a log's network has never been read, so it is as good as new.
        let is_new =
            awaited.is_none() || (role == Role::Network && std::mem::take(&mut self.lacks_network));
        let (name, url) = (held.name.clone(), held.url.clone());
        match awaited {
            Some(file) => {
                // One workbook may serve several roles, and is asked for once.
                let shares = |other: &Role| {
                    self.scenario
                        .file(*other)
                        .is_some_and(|own| own.name == file.name && own.url == file.url)
                };
                let roles: Vec<Role> = Role::ALL
                    .into_iter()
                    .filter(|other| *other == role || (held.is_workbook && shares(other)))
                    .collect();
                for role in roles {
                    self.scenario.edit_file(role, |own| {
                        (own.name, own.url) = (name.clone(), url.clone().or(own.url.take()))
                    });
                    self.files.insert(role, held.clone());
                }
            }
            None => self.edit(|scenario| {
                bring_in(scenario, role, FileSource { url, ..FileSource::named(name) })
            }),
        }
        self.inherits_lists |= role <= Role::Nodes;
        self.seeks_sheets |= is_new && role == Role::Network;
        self.files.insert(role, held);
        is_new
    }

    /// Takes in the workbook's other sheets, where one alone serves a purpose that no file does.
    /// Returns whether there were any.
    pub fn add_sheets(&mut self, sheets: &[Role]) -> bool {
        let book =
            self.files.get(&Role::Network).filter(|_| std::mem::take(&mut self.seeks_sheets));
        let Some(book) = book.cloned() else { return false };
        let is_alone = |role: &Role| sheets.iter().filter(|sheet| *sheet == role).count() == 1;
        let wanted = [Role::Nodes, Role::Log, Role::Tags].into_iter().filter(is_alone);
        let new: Vec<Role> = wanted.filter(|&role| self.scenario.file(role).is_none()).collect();
        new.iter().for_each(|&role| _ = self.add_file(role, book.clone()));
        !new.is_empty()
    }

    /// The first file that is needed and not held.
    pub fn awaited(&self) -> Option<(Role, &FileSource)> {
        self.scenario.needed_files().find(|(role, _)| !self.files.contains_key(role))
    }

    pub fn sources(&self) -> Sources {
        Sources::new(&self.scenario, |role| {
            self.files.get(&role).map(|file| file.locator.clone()).unwrap_or_default()
        })
    }

    pub fn file_keys(&self) -> Vec<(Role, FileKey)> {
        let key = |(&role, held): (&Role, &HeldFile)| {
            Some((role, FileKey::new(&self.scenario, role, held.locator.clone())?))
        };
        self.files.iter().filter_map(key).collect()
    }

    /// Fits the scenario to what was loaded for it. Returns what the user should know.
    pub fn settle(&mut self, ready: &Ready) -> Vec<String> {
        let (overview, mut notices) =
            (&ready.overview, self.scenario.adopt_fingerprints(ready.fingerprints()));
        if !self.inherits_lists {
            return notices;
        }
        for list in NodeList::ALL {
            let names = list.of_mut(&mut self.scenario);
            let (before, mut found) = (names.len(), overview.labels.find_all(names).into_iter());
            names.retain(|_| found.next().flatten().is_some());
            if names.len() < before {
                let gone = counted(before - names.len(), "node");
                notices.push(format!(
                    "{}: left out {gone} that this network does not have.",
                    list.name()
                ));
            }
        }
        drop_empty_ranking(&mut self.scenario);
        notices
    }
}

/// Names a new file, and turns to the view that uses it.
fn bring_in(scenario: &mut Scenario, role: Role, file: FileSource) {
    scenario.set_file(role, file);
    match role {
        Role::Network | Role::Nodes => {}
        Role::Log | Role::Tags => {
            scenario.tags.take_if(|_| role == Role::Log);
            if scenario.job.runs_model() {
                scenario.job = JobKind::Learn;
            }
            scenario.model.item = Item::Average;
        }
        Role::Model => {
            (scenario.model.probabilities, scenario.model.item) =
                (Probabilities::ModelFile, Item::Average);
            if !scenario.job.runs_model() {
                scenario.job = JobKind::Select;
            }
        }
    }
}

impl Opened {
    pub(super) fn draft(&self) -> Draft {
        Draft::new(self.scenario.clone(), self.files.clone())
    }
}

pub(super) fn drop_empty_ranking(scenario: &mut Scenario) {
    let selection = &mut scenario.selection;
    if selection.ranking.is_empty() {
        selection.methods.retain(|&method| method != Method::Ranking);
    }
    if selection.methods.is_empty() {
        selection.methods.push(Method::best_for(scenario.model.kind));
    }
}
