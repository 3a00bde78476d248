//! What a task is about. Each worker builds its own copy of the data from this, once.

use super::scenario::{
    FileSource, Learning, LogSource, ModelSpec, Probabilities, Role, Scenario, Source,
};
use crate::engine::graph::Graph;
use crate::engine::planted::Planting;
use crate::engine::raw;
use crate::engine::topics::{ModelKind, TopicModel};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub network: NetworkKey,
    pub log: Option<LogKey>,
    pub model: ModelSpec,
    pub parcel: Option<Parcel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetworkKey {
    pub source: Source,
    /// Where the adapter finds a file's bytes: a path, or a blob's address.
    pub locator: String,
    pub nodes: Option<FileKey>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileKey {
    pub file: Box<FileSource>,
    pub locator: String,
}

impl FileKey {
    /// A fingerprint is learned by loading, and must not make a file look like another.
    pub fn new(scenario: &Scenario, role: Role, locator: String) -> Option<Self> {
        let file = FileSource { fingerprint: None, ..scenario.file(role)?.clone() };
        Some(Self { file: file.into(), locator })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogKey {
    Planted(Planting),
    Files { log: FileKey, tags: Option<FileKey> },
}

/// Where parameters with topics come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FitKey {
    Columns,
    Planted(Planting),
    File(FileKey),
    Learned(LogKey, Learning),
}

/// Parameters with topics, for one network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    pub kind: ModelKind,
    /// A phrase, to follow "from".
    pub origin: String,
    pub model: Arc<TopicModel>,
    /// Each node's favourite topic.
    pub leanings: Arc<Vec<u32>>,
    pub fingerprint: Option<String>,
}

impl Fitted {
    pub fn new(kind: ModelKind, origin: String, model: TopicModel, graph: &Graph) -> Self {
        Self {
            kind,
            origin,
            leanings: model.leanings(graph).into(),
            model: Arc::new(model),
            fingerprint: None,
        }
    }
}

/// Large data that a job made, which workers cannot rebuild.
#[derive(Debug, Serialize, Deserialize)]
pub enum Contents {
    Fitted(Fitted),
    /// For Independent Cascade, in place of the setup's model.
    Probabilities(PerArc),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PerArc(#[serde(with = "raw")] pub Vec<f64>);

/// Stands for its contents in a setup. The scheduler sends those to each worker once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parcel {
    pub id: u64,
    #[serde(skip)]
    pub contents: Option<Arc<Contents>>,
}

impl Parcel {
    pub fn new(contents: Contents) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), contents: Some(Arc::new(contents)) }
    }

    pub fn fitted(&self) -> Option<&Fitted> {
        self.contents.as_deref().and_then(Contents::fitted)
    }
}

impl Contents {
    pub fn fitted(&self) -> Option<&Fitted> {
        match self {
            Self::Fitted(fitted) => Some(fitted),
            Self::Probabilities(_) => None,
        }
    }
}

impl PartialEq for Parcel {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// All that must be loaded before a scenario's job can run.
#[derive(Clone, Debug, PartialEq)]
pub struct Sources {
    pub network: NetworkKey,
    pub log: Option<LogKey>,
    pub fit: Option<FitKey>,
    pub model: Option<ModelSpec>,
}

impl Sources {
    pub fn new(scenario: &Scenario, locator: impl Fn(Role) -> String) -> Self {
        let key = |role| FileKey::new(scenario, role, locator(role));
        let log = match scenario.log {
            _ if !scenario.needs_log() => None,
            LogSource::Planted => Some(LogKey::Planted(scenario.planting)),
            _ => key(Role::Log).map(|log| LogKey::Files { log, tags: key(Role::Tags) }),
        };
        let model = scenario.job.runs_model().then(|| scenario.model.clone());
        let fit = model.as_ref().and_then(|model| match model.probabilities {
            Probabilities::Auto | Probabilities::File => {
                model.kind.has_topics().then_some(FitKey::Columns)
            }
            Probabilities::Planted => Some(FitKey::Planted(scenario.planting)),
            Probabilities::Learned => {
                log.clone().map(|log| FitKey::Learned(log, scenario.learning))
            }
            Probabilities::ModelFile => key(Role::Model).map(FitKey::File),
            _ => None,
        });
        let network = NetworkKey {
            source: key(Role::Network)
                .map_or_else(|| scenario.network.clone(), |key| Source::File(*key.file)),
            locator: locator(Role::Network),
            nodes: key(Role::Nodes),
        };
        Self { network, log, fit, model }
    }

    pub fn setup(&self, parcel: Option<Parcel>) -> Arc<Setup> {
        let model = self.model.clone().unwrap_or_default();
        Arc::new(Setup { network: self.network.clone(), log: self.log.clone(), model, parcel })
    }
}
