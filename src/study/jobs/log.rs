//! Loads a log into a worker, and sums it up.

use super::intake::Peeked;
use crate::engine::graph::Graph;
use crate::engine::log::Log;
use crate::formats::network::Network;
use crate::formats::{action_log, lookalikes};
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::Role;
use crate::study::setup::{FileKey, LogKey};
use crate::study::task::Work;
use crate::study::worker::{Context, Text};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogOverview {
    pub name: String,
    pub users: usize,
    pub items: usize,
    pub actions: usize,
    pub tags: usize,
    /// The users, items and actions of its file, with those that the network lacks.
    pub in_file: Option<[usize; 3]>,
    /// The out-arcs of all adopters of all items, which learning's cost grows with.
    pub exposures: u64,
    pub notes: Vec<String>,
    pub fingerprints: Vec<(Role, String)>,
}

pub struct Logged {
    pub log: Arc<Log>,
    pub overview: LogOverview,
    pub peeks: Vec<(Role, Peeked)>,
}

impl Logged {
    pub fn load(
        key: &LogKey,
        network: &Network,
        read: impl Fn(Role, &FileKey) -> Outcome<Text>,
    ) -> Outcome<Self> {
        let graph = &network.graph;
        let (file, tags) = match key {
            LogKey::Files { log, tags } => (log, tags),
            LogKey::Planted(planting) => {
                let (nodes, arcs) = (graph.node_count(), graph.arc_count());
                planting.check_size(nodes, arcs, true).map_err(Problem::planting)?;
                let truth = planting.plant(graph, network.groups.as_deref());
                return Ok(Self::new("the generated log", planting.log(graph, &truth), graph));
            }
        };
        let (name, source) = (&file.file.name, read(Role::Log, file)?);
        let action_log::Read { mut log, mut notes, in_file } =
            action_log::read(&source.text, network, &file.file.reading)
                .map_err(|error| Problem::in_file(Role::Log, name, &error))?;
        let mut peeks = vec![(Role::Log, Peeked::of(Role::Log, file, &source, Some(network)))];
        let mut fingerprints = vec![(Role::Log, source.fingerprint)];
        if let Some(tags) = tags {
            let source = read(Role::Tags, tags)?;
            let more;
            (log, more) = action_log::read_tags(&source.text, log, &tags.file.reading)
                .map_err(|error| Problem::in_file(Role::Tags, &tags.file.name, &error))?;
            notes.extend(more);
            peeks.push((Role::Tags, Peeked::of(Role::Tags, tags, &source, None)));
            fingerprints.push((Role::Tags, source.fingerprint));
        }
        notes.extend(lookalikes::twins(log.tag_names().iter(), "tags"));
        let Self { log, overview, .. } = Self::new(name, log, graph);
        Ok(Self {
            log,
            overview: LogOverview { notes, fingerprints, in_file: Some(in_file), ..overview },
            peeks,
        })
    }

    fn new(name: &str, log: Log, graph: &Graph) -> Self {
        let overview = LogOverview {
            name: name.to_owned(),
            users: log.activity(graph.node_count()).iter().filter(|&&count| count > 0).count(),
            items: log.items().len(),
            actions: log.actions().len(),
            tags: log.tag_names().len(),
            exposures: log.actions().iter().map(|by| graph.out_degree(by.user) as u64).sum(),
            in_file: None,
            notes: Vec::new(),
            fingerprints: Vec::new(),
        };
        Self { log: Arc::new(log), overview, peeks: Vec::new() }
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
