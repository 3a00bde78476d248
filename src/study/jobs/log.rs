//! Loads a log into a worker, and sums it up.

use crate::engine::graph::Graph;
use crate::engine::log::Log;
use crate::formats::action_log;
use crate::formats::network::Network;
use crate::study::problem::{Outcome, Problem};
use crate::study::setup::{FileKey, LogKey};
use crate::study::task::Work;
use crate::study::worker::Context;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogOverview {
    pub name: String,
    pub users: usize,
    pub items: usize,
    pub actions: usize,
    pub tags: usize,
    /// The out-arcs of all adopters of all items, which learning's cost grows with.
    pub exposures: u64,
    pub notes: Vec<String>,
    /// Of the log's file, and of the tags'.
    pub fingerprints: [Option<String>; 2],
}

pub struct Logged {
    pub log: Arc<Log>,
    pub overview: LogOverview,
}

impl Logged {
    /// `read` gives a file's text and fingerprint.
    pub fn load(
        key: &LogKey,
        network: &Network,
        read: impl Fn(&FileKey) -> Outcome<(String, String)>,
    ) -> Outcome<Self> {
        let graph = &network.graph;
        let (file, tags) = match key {
            LogKey::Files { log, tags } => (log, tags),
            LogKey::Planted(planting) => {
                let truth = planting.plant(graph, network.groups.as_deref());
                return Ok(Self::new("the generated log", planting.log(graph, &truth), graph));
            }
        };
        let (name, (text, fingerprint)) = (&file.file.name, read(file)?);
        let (mut log, mut notes) = action_log::read(&text, &network.labels)
            .map_err(|error| Problem::reading(name, &error))?;
        let mut fingerprints = [Some(fingerprint), None];
        if let Some(tags) = tags {
            let more;
            let (text, fingerprint) = read(tags)?;
            (log, more) = action_log::read_tags(&text, log)
                .map_err(|error| Problem::reading(&tags.file.name, &error))?;
            notes.extend(more);
            fingerprints[1] = Some(fingerprint);
        }
        let Self { log, overview } = Self::new(name, log, graph);
        Ok(Self { log, overview: LogOverview { notes, fingerprints, ..overview } })
    }

    fn new(name: &str, log: Log, graph: &Graph) -> Self {
        let overview = LogOverview {
            name: name.to_owned(),
            users: log.activity(graph.node_count()).iter().filter(|&&count| count > 0).count(),
            items: log.items().len(),
            actions: log.actions().len(),
            tags: log.tag_names().len(),
            exposures: log.actions().iter().map(|by| graph.out_degree(by.user) as u64).sum(),
            notes: Vec::new(),
            fingerprints: [None, None],
        };
        Self { log: Arc::new(log), overview }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DescribeLog;

impl Work for DescribeLog {
    type Output = LogOverview;

    fn run(self, context: &mut Context) -> Outcome<LogOverview> {
        Ok(context.logged()?.overview.clone())
    }
}
