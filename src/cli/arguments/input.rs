//! The flags that name a network and its model.

use super::by_name;
use crate::cli::files;
use crate::engine::air::Rule;
use crate::engine::topics::ModelKind;
use crate::formats::model_file;
use crate::formats::network::Direction;
use crate::formats::reading::Reading;
use crate::formats::text::number;
use crate::study::built_in::BuiltIn;
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{
    AirSpec, DEFAULT_RNG_SEED, FileSource, Item, JobKind, ModelSpec, Probabilities, Scenario,
    Source,
};
use crate::study::wording::model_name;
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Graph {
    /// A network file, or one of karate, les-miserables and florentine
    graph: PathBuf,
    /// What the row "a b" means: a influences b, or a follows b [default: as the file says, else influences]
    #[arg(long, value_name = "influences|follows", value_parser = by_name::<Direction>)]
    direction: Option<Direction>,
    /// Read each row as two arcs
    #[arg(long, conflicts_with = "direction")]
    undirected: bool,
    /// Whether the first row is a header [default: judged from the file]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    header: Option<bool>,
    /// A name for each of the network's columns, such as -,follower,followed,p
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    columns: Option<Vec<String>>,
    /// The encoding of the network's files, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The network's sheet in a workbook [default: the one that is no log]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// A table of the nodes, with an id and a label, and perhaps x, y and a group
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
}

#[derive(Args)]
pub struct Input {
    #[command(flatten)]
    graph: Graph,
    /// ic, lt, tic, tlt or air [default: that of --params, else tic for an item, else ic]
    #[arg(long, value_parser = by_name::<ModelKind>)]
    model: Option<ModelKind>,
    /// Where probabilities come from: file, wc, weights, trivalency, planted or a number [default: the file's, else wc]
    #[arg(long, value_name = "RULE", value_parser = probabilities, allow_negative_numbers = true)]
    prob: Option<Probabilities>,
    /// A model file from `kindling learn` or the page
    #[arg(long, value_name = "FILE", conflicts_with = "prob")]
    params: Option<PathBuf>,
    /// Seed that draws the trivalency levels
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RNG_SEED)]
    trivalency_seed: u64,
    /// Under lt and tlt, scale the weights into a node down if they sum to more than 1
    #[arg(long)]
    normalize: bool,
    /// The item to spread, as its share of each topic [default: an average item]
    #[arg(
        long,
        value_name = "0.7,0.3",
        value_delimiter = ',',
        group = "what",
        allow_negative_numbers = true
    )]
    mix: Option<Vec<f64>>,
    /// The item to spread, as one that the model knows
    #[arg(long, value_name = "NAME", group = "what")]
    item: Option<String>,
    /// The item to spread, as its tags
    #[arg(long, value_name = "A,B", value_delimiter = ',', group = "what")]
    tags: Option<Vec<String>>,
    /// Under air: hazard, or threshold as published
    #[arg(long, default_value = "hazard", value_parser = by_name::<Rule>)]
    rule: Rule,
    /// Under air, let only users with an active neighbour adopt
    #[arg(long)]
    gated: bool,
    /// Under air, the steps in an item's life [default: as learned]
    #[arg(long, value_name = "N")]
    steps: Option<u32>,
    /// Under air, the share who adopt the item with no influence [default: as for the known items]
    #[arg(long, value_name = "SHARE")]
    unaided: Option<f64>,
    /// Under air, take a new item's mix for its relevance, as published
    #[arg(long, conflicts_with = "unaided")]
    published_relevance: bool,
}

fn probabilities(rule: &str) -> Result<Probabilities, &'static str> {
    let rule = number(rule).map(Probabilities::Constant).or_else(|| by_name(rule).ok());
    rule.ok_or("use file, wc, weights, trivalency, planted or a number from 0 to 1")
}

pub fn named(path: &Path) -> FileSource {
    FileSource::named(path.to_string_lossy())
}

impl Graph {
    pub fn scenario(&self, job: JobKind) -> Scenario {
        let direction = if self.undirected { Some(Direction::Both) } else { self.direction };
        let encoded = Reading { encoding: self.encoding.clone(), ..Reading::default() };
        let (header, columns, sheet) = (self.header, self.columns.clone(), self.sheet.clone());
        let file = FileSource {
            reading: Reading { direction, header, columns, sheet, ..encoded.clone() },
            ..named(&self.graph)
        };
        let nodes =
            self.nodes.as_deref().map(|nodes| FileSource { reading: encoded, ..named(nodes) });
        let network = match by_name::<BuiltIn>(&file.name) {
            Ok(built_in) if !self.graph.is_file() => Source::BuiltIn(built_in),
            _ => Source::File(file),
        };
        Scenario { nodes, ..Scenario::new(job, network) }
    }
}

impl Input {
    pub fn scenario(&self, job: JobKind) -> Outcome<Scenario> {
        let tags = self
            .tags
            .as_ref()
            .map(|tags| Item::Tags(tags.iter().map(|tag| tag.trim().to_owned()).collect()));
        let item = self.mix.clone().map(Item::Mix).or(self.item.clone().map(Item::Like)).or(tags);
        let kind = match (self.model, &self.params) {
            (Some(kind), _) => kind,
            (None, Some(path)) => model_file::kind_of(&files::read_text(path)?).unwrap_or_default(),
            (None, None) if item.is_some() => ModelKind::Tic,
            (None, None) => ModelKind::Ic,
        };
        let Self { rule, gated, steps, unaided, published_relevance, .. } = *self;
        let air = AirSpec { rule, gated, steps, unaided, published_relevance };
        for (given, applies, flags, models) in [
            (item.is_some(), kind.has_topics(), "--mix, --item and --tags", "tic, tlt or air"),
            (
                air != AirSpec::default(),
                kind == ModelKind::Air,
                "--rule, --gated, --steps and --unaided",
                "air",
            ),
        ] {
            if given && !applies {
                return Err(Problem::new(format!(
                    "{flags} have no effect under {}. Use --model {models}.",
                    model_name(kind)
                )));
            }
        }
        let model = ModelSpec {
            kind,
            probabilities: self
                .params
                .as_ref()
                .map(|_| Probabilities::ModelFile)
                .or(self.prob)
                .unwrap_or(Probabilities::Auto),
            trivalency_seed: self.trivalency_seed,
            normalize: self.normalize,
            item: item.unwrap_or_default(),
            air,
        };
        Ok(Scenario {
            model,
            model_file: self.params.as_deref().map(named),
            ..self.graph.scenario(job)
        })
    }
}
