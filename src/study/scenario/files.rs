//! The files that a scenario names. Their contents never enter it.

use super::{JobKind, LogSource, Probabilities, Scenario, Source};
use crate::formats::reading::Reading;
use crate::formats::workbook::Holding;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileSource {
    pub name: String,
    /// A hash of the text, to tell whether a file of this name is the same one.
    #[serde(default)]
    pub fingerprint: Option<String>,
    #[serde(default)]
    pub reading: Reading,
    /// Where the user fetched it from.
    #[serde(default)]
    pub url: Option<String>,
}

impl FileSource {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), fingerprint: None, reading: Reading::default(), url: None }
    }
}

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Network,
    /// The labels, groups and positions of a network's nodes.
    Nodes,
    Log,
    Tags,
    Model,
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Network, Self::Nodes, Self::Log, Self::Tags, Self::Model];

    pub fn name(self) -> &'static str {
        match self {
            Self::Network => "network",
            Self::Nodes => "nodes",
            Self::Log => "log",
            Self::Tags => "tags",
            Self::Model => "model",
        }
    }

    /// What to look for in a workbook.
    pub fn holding(self) -> Holding {
        match self {
            Self::Network | Self::Model => Holding::Network,
            Self::Nodes => Holding::Nodes,
            Self::Log => Holding::Log,
            Self::Tags => Holding::Tags,
        }
    }
}

impl From<Holding> for Role {
    fn from(holding: Holding) -> Self {
        Self::ALL.into_iter().find(|role| role.holding() == holding).expect("each has a role")
    }
}

impl Scenario {
    pub fn file(&self, role: Role) -> Option<&FileSource> {
        match (role, &self.network, &self.log) {
            (Role::Network, Source::File(file), _) | (Role::Log, _, LogSource::File(file)) => {
                Some(file)
            }
            (Role::Nodes, Source::File(_), _) => self.nodes.as_ref(),
            (Role::Tags, ..) => self.tags.as_ref(),
            (Role::Model, ..) => self.model_file.as_ref(),
            _ => None,
        }
    }

    pub fn set_file(&mut self, role: Role, file: FileSource) {
        match role {
            Role::Network => self.network = Source::File(file),
            Role::Nodes => self.nodes = Some(file),
            Role::Log => self.log = LogSource::File(file),
            Role::Tags => self.tags = Some(file),
            Role::Model => self.model_file = Some(file),
        }
    }

    /// Takes out a file that the network can do without, and what depends on it.
    pub fn remove_file(&mut self, role: Role) {
        match role {
            Role::Network => {}
            Role::Nodes => self.nodes = None,
            Role::Log => (self.log, self.tags) = (LogSource::None, None),
            Role::Tags => self.tags = None,
            Role::Model => self.model_file = None,
        }
        let source = match self.model.probabilities {
            Probabilities::Learned => Some(Role::Log),
            Probabilities::ModelFile => Some(Role::Model),
            _ => None,
        };
        if source == Some(role) {
            self.model.probabilities = Probabilities::Auto;
            self.set_kind(self.model.kind.blind().into());
        }
        if role == Role::Log && !self.job.runs_model() {
            self.job = JobKind::Select;
        }
    }

    /// Changes a file's entry, if there is one.
    pub fn edit_file(&mut self, role: Role, change: impl FnOnce(&mut FileSource)) {
        if let Some(mut file) = self.file(role).cloned() {
            change(&mut file);
            self.set_file(role, file);
        }
    }

    pub fn needs_log(&self) -> bool {
        !self.job.runs_model() || self.model.probabilities == Probabilities::Learned
    }

    /// The files without which the job cannot run.
    pub fn needed_files(&self) -> impl Iterator<Item = (Role, &FileSource)> {
        let needed = |role: &Role| match role {
            Role::Network | Role::Nodes => true,
            Role::Log => self.needs_log(),
            Role::Tags => self.needs_log() && self.file(Role::Log).is_some(),
            Role::Model => {
                self.job.runs_model() && self.model.probabilities == Probabilities::ModelFile
            }
        };
        Role::ALL.into_iter().filter(needed).filter_map(|role| Some((role, self.file(role)?)))
    }

    /// Records the fingerprints of the files that were loaded. Returns a notice for each that had another.
    pub fn adopt_fingerprints(&mut self, actual: Vec<(Role, String)>) -> Vec<String> {
        let mut notices = Vec::new();
        for (role, actual) in actual {
            self.edit_file(role, |file| {
                if file.fingerprint.replace(actual.clone()).is_some_and(|expected| expected != actual) {
                    let name = &file.name;
                    notices.push(format!("{name} differs from the file that this scenario was made with, so results may too."));
                }
            });
        }
        notices
    }
}

impl JobKind {
    /// Otherwise it learns one.
    pub fn runs_model(self) -> bool {
        !matches!(self, Self::Learn | Self::Evaluate)
    }
}
