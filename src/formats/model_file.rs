//! A learned or planted model as JSON. It lists its nodes and arcs, so that it can never be applied
//! to another network.

use super::network::Network;
use super::text::{counted, quoted};
use super::{ReadError, check_version};
use crate::engine::air::{Air, Influence};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::engine::matrix::Matrix;
use crate::engine::robust::evidence::{Counting, Evidence};
use crate::engine::topics::{MAX_TOPICS, ModelKind, TopicModel};
use crate::limits;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub const VERSION: u32 = 1;
const SAVE_AGAIN: &str = "Save the model again.";
const CHANCES: RangeInclusive<f64> = 0.0..=1.0;
const LOGITS: RangeInclusive<f64> = -1e3..=1e3;

type Table = Vec<Vec<f64>>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    kindling_model: u32,
    kind: ModelKind,
    origin: String,
    topics: Vec<String>,
    prior: Vec<f64>,
    nodes: Vec<String>,
    /// Places in `nodes`.
    arcs: Vec<(Node, Node)>,
    blind: Vec<f64>,
    by_topic: Option<Table>,
    trials: Vec<u32>,
    evidence: Option<EvidenceFile>,
    items: Vec<String>,
    mixes: Table,
    tags: Vec<String>,
    tag_chances: Table,
    air: Option<AirFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EvidenceFile {
    counting: Counting,
    counts: Vec<[u32; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AirFile {
    influence: Influence,
    steps: u32,
    authority: Table,
    interest: Table,
    relevance: Table,
}

/// The kind of model that a file holds, from its first bytes, if it is a model file at all.
pub fn kind_of(top: &str) -> Option<ModelKind> {
    let (_, rest) = top.split_once("\"kindling_model\"")?;
    let value = rest.split_once("\"kind\"").and_then(|(_, rest)| rest.split('"').nth(1));
    let kind = value.and_then(|value| serde_json::from_value(value.into()).ok());
    Some(kind.unwrap_or_default())
}

pub fn write(kind: ModelKind, origin: &str, model: &TopicModel, network: &Network) -> String {
    let names = |labels: &Labels| labels.iter().map(str::to_owned).collect();
    let table = |matrix: &Matrix| matrix.rows().map(<[f64]>::to_vec).collect::<Table>();
    let file = File {
        kindling_model: VERSION,
        kind,
        origin: origin.to_owned(),
        topics: model.names.clone(),
        prior: model.prior.clone(),
        nodes: names(&network.labels),
        arcs: network.graph.arcs().collect(),
        blind: model.blind.clone(),
        by_topic: (model.by_topic.width() > 0).then(|| table(&model.by_topic)),
        trials: model.trials.clone(),
        evidence: model
            .evidence
            .clone()
            .map(|Evidence { counting, counts }| EvidenceFile { counting, counts }),
        items: names(&model.items),
        mixes: table(&model.mixes),
        tags: names(&model.tags),
        tag_chances: table(&model.tag_chances),
        air: model.air.as_ref().map(|air| AirFile {
            influence: air.influence,
            steps: air.steps,
            authority: table(&air.authority),
            interest: table(&air.interest),
            relevance: table(&air.relevance),
        }),
    };
    serde_json::to_string(&file).expect("a model is plain data") + "\n"
}

/// The kind, the origin and the parameters.
pub fn read(text: &str, network: &Network) -> Result<(ModelKind, String, TopicModel), ReadError> {
    let file = parse(text)?;
    check_network(&file, network)?;
    let (topics, nodes, arcs) = (file.topics.len(), file.nodes.len(), file.arcs.len());
    if !(1..=MAX_TOPICS).contains(&topics) {
        return Err(ReadError::new(
            format!("it has {topics} topics, not 1 to {MAX_TOPICS}"),
            SAVE_AGAIN,
        ));
    }
    let damaged = |name: &str| {
        ReadError::new(
            format!("{} has the wrong size, or a value out of range", quoted(name)),
            SAVE_AGAIN,
        )
    };
    let matrix = |name, table: &[Vec<f64>], height, range: RangeInclusive<f64>| {
        let fits =
            |row: &Vec<f64>| row.len() == topics && row.iter().all(|value| range.contains(value));
        let valid = table.len() == height && table.iter().all(fits);
        valid.then(|| Matrix::new(topics, table.concat())).ok_or_else(|| damaged(name))
    };
    let shares = |name, table: &[Vec<f64>], height| {
        let sum_to_one = table.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-3);
        if sum_to_one { matrix(name, table, height, CHANCES) } else { Err(damaged(name)) }
    };
    if file.blind.len() != arcs || !file.blind.iter().all(|p| CHANCES.contains(p)) {
        return Err(damaged("blind"));
    }
    if ![0, arcs].contains(&file.trials.len()) {
        return Err(damaged("trials"));
    }
    let evidence =
        file.evidence.map(|EvidenceFile { counting, counts }| Evidence { counting, counts });
    let adds_up = |counts: &[u32; 3]| counts.is_sorted() && counts[2] as usize <= file.items.len();
    if evidence.iter().any(|evidence| {
        evidence.counts.len() != arcs * topics || !evidence.counts.iter().all(adds_up)
    }) {
        return Err(damaged("evidence"));
    }
    let air = file.air.map(|air| {
        Ok(Arc::new(Air {
            authority: matrix("authority", &air.authority, nodes, LOGITS)?,
            interest: shares("interest", &air.interest, nodes)?,
            relevance: matrix("relevance", &air.relevance, file.items.len(), LOGITS)?,
            influence: air.influence,
            steps: Some(air.steps)
                .filter(|steps| (1..=limits::STEPS).contains(steps))
                .ok_or_else(|| damaged("steps"))?,
        }))
    });
    let by_topic = file.by_topic.map(|table| matrix("by_topic", &table, arcs, CHANCES));
    let model = TopicModel {
        names: file.topics,
        prior: shares("prior", &[file.prior], 1)?.values().to_vec(),
        mixes: shares("mixes", &file.mixes, file.items.len())?,
        tag_chances: matrix("tag_chances", &file.tag_chances, file.tags.len(), CHANCES)?,
        by_topic: by_topic.transpose()?.unwrap_or_default(),
        air: air.transpose()?,
        items: file.items.iter().collect(),
        tags: file.tags.iter().collect(),
        blind: file.blind,
        trials: file.trials,
        evidence,
    };
    Ok((file.kind, file.origin, model))
}

fn parse(text: &str) -> Result<File, ReadError> {
    #[derive(Deserialize)]
    struct Versioned {
        kindling_model: u32,
    }
    let parsed = serde_json::from_str::<File>(text);
    let version = match &parsed {
        Ok(file) => file.kindling_model,
        Err(_) => serde_json::from_str(text).map_or(VERSION, |file: Versioned| file.kindling_model),
    };
    check_version(version, VERSION)?;
    parsed.map_err(|error| {
        ReadError::new(format!("this is not a whole model file ({error})"), SAVE_AGAIN)
    })
}

fn check_network(file: &File, network: &Network) -> Result<(), ReadError> {
    let same_nodes = network.labels.iter().eq(&file.nodes);
    if same_nodes && network.graph.arcs().eq(file.arcs.iter().copied()) {
        return Ok(());
    }
    let size = |nodes, arcs| format!("{} and {}", counted(nodes, "node"), counted(arcs, "arc"));
    let its = size(file.nodes.len(), file.arcs.len());
    let own = size(network.labels.len(), network.graph.arc_count());
    let what = match (its == own, same_nodes) {
        (false, _) => format!("it was made for a network of {its}, and this one has {own}"),
        (true, true) => "it was made for the same nodes with other arcs".to_owned(),
        (true, false) => "it was made for nodes with other labels".to_owned(),
    };
    Err(ReadError::new(
        what,
        "Open the network that it was learned on, read in the same direction.",
    ))
}
