//! A scenario that has been proposed. It replaces the present one only if it proves valid.

use super::Opened;
use crate::formats::text::counted;
use crate::study::jobs::open::Overview;
use crate::study::request::NodeList;
use crate::study::scenario::{Method, Probabilities, Scenario};

/// A file that the user has handed over, and where the adapter keeps it.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldFile {
    pub name: String,
    pub locator: String,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Draft {
    pub scenario: Scenario,
    pub file: Option<HeldFile>,
    /// Its lists of nodes were made for an earlier version of the network.
    pub inherits_lists: bool,
}

impl Draft {
    /// `scenario` with the user's edit in it, where `before` is the scenario without.
    pub fn edited(mut scenario: Scenario, before: &Scenario, file: Option<HeldFile>) -> Self {
        let inherits_lists = scenario.network != before.network;
        if !scenario.network.is_related_to(&before.network) {
            NodeList::ALL.into_iter().for_each(|list| list.of_mut(&mut scenario).clear());
            // A new file's own probabilities must not be overridden by a rule chosen for another.
            if scenario.file().is_some() || scenario.model.probabilities == Probabilities::File {
                scenario.model.probabilities = Probabilities::Auto;
            }
        }
        Self { scenario, file, inherits_lists }
    }

    /// Fits the scenario to the network that was loaded for it. Returns what the user should know.
    pub fn settle(&mut self, overview: &Overview) -> Vec<String> {
        let mut notices =
            Vec::from_iter(self.scenario.adopt_fingerprint(overview.fingerprint.as_deref()));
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

impl Opened {
    pub(super) fn draft(&self) -> Draft {
        Draft { scenario: self.scenario.clone(), file: self.file.clone(), inherits_lists: false }
    }
}

pub(super) fn drop_empty_ranking(scenario: &mut Scenario) {
    let selection = &mut scenario.selection;
    if selection.ranking.is_empty() {
        selection.methods.retain(|&method| method != Method::Ranking);
    }
    if selection.methods.is_empty() {
        selection.methods.push(Method::Rr);
    }
}
