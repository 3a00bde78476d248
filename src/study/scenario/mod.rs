//! One experiment, whole: the share link, the saved file and the command line's input.
//!
//! It names nodes by label, writes out its defaults and refuses unknown keys. Some of its parts
//! travel to workers through postcard, so none may be flattened, untagged or skipped.

mod drawing;
mod files;
mod learning;
mod model;
mod rival;
mod robustness;
mod selection;

pub use drawing::Drawing;
pub use files::{FileSource, Role};
pub use learning::{Learning, LogSource, Weights};
pub use model::{AirSpec, Item, ModelSpec, Probabilities};
pub use rival::Rival;
pub use robustness::{DEFAULT_WIDTH, Race, Robustness, Uncertainty};
pub use selection::{Method, Selection};

use super::built_in::BuiltIn;
use super::link;
use super::problem::{Outcome, Problem};
use crate::engine::generate::Generator;
use crate::engine::log::Split;
use crate::engine::planted::Planting;
use crate::engine::topics::ModelKind;
use crate::formats::text::grouped;
use crate::limits;

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
pub const DEFAULT_RNG_SEED: u64 = 1;

const LIGHT_ARCS: f64 = 5_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    #[serde(default)]
    pub job: JobKind,
    pub network: Source,
    /// A table of the nodes of the network's file.
    #[serde(default)]
    pub nodes: Option<FileSource>,
    #[serde(default)]
    pub model: ModelSpec,
    /// The seeds to simulate.
    #[serde(default)]
    pub seeds: Vec<String>,
    #[serde(default)]
    pub rival: Rival,
    #[serde(default)]
    pub selection: Selection,
    #[serde(default)]
    pub sampling: Sampling,
    #[serde(default)]
    pub model_file: Option<FileSource>,
    #[serde(default)]
    pub planting: Planting,
    #[serde(default)]
    pub log: LogSource,
    /// The tags of the log's items.
    #[serde(default)]
    pub tags: Option<FileSource>,
    #[serde(default)]
    pub learning: Learning,
    /// For the predictive tests.
    #[serde(default)]
    pub split: Split,
    #[serde(default)]
    pub robustness: Robustness,
    #[serde(default)]
    pub race: Race,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    #[default]
    Spread,
    Select,
    Learn,
    Evaluate,
    Robust,
    Sample,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Source {
    BuiltIn(BuiltIn),
    Generated { generator: Generator, rng_seed: u64 },
    File(FileSource),
    Drawn(Drawing),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sampling {
    /// The cascades behind each reported spread.
    pub runs: u32,
    pub rng_seed: u64,
    /// Reports the exact spread, and refuses where that is out of reach.
    pub exact: bool,
    /// Which single cascade is played.
    pub cascade: u32,
    /// Also reports the estimate as it stood after fewer runs.
    pub settling: bool,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { runs: 10_000, rng_seed: DEFAULT_RNG_SEED, exact: false, cascade: 0, settling: false }
    }
}

impl Source {
    /// Whether a label means the same node in both.
    pub fn is_related_to(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => one.name == other.name,
            (Self::Generated { generator: one, .. }, Self::Generated { generator: other, .. }) => {
                std::mem::discriminant(one) == std::mem::discriminant(other)
            }
            (Self::Drawn(_), Self::Drawn(_)) => true,
            _ => self == other,
        }
    }
}

impl Scenario {
    pub fn new(job: JobKind, network: Source) -> Self {
        Self {
            version: VERSION,
            job,
            network,
            model: ModelSpec::default(),
            seeds: Vec::new(),
            rival: Rival::default(),
            selection: Selection::default(),
            sampling: Sampling::default(),
            nodes: None,
            model_file: None,
            planting: Planting::default(),
            log: LogSource::None,
            tags: None,
            learning: Learning::default(),
            split: Split::default(),
            robustness: Robustness::default(),
            race: Race::default(),
        }
    }

    /// What a visitor sees first.
    pub fn first_screen() -> Self {
        Self::from_json(include_str!("../../../static/scenarios/first-screen.json"))
            .expect("the shipped scenario is valid")
    }

    /// Whether the top of a file looks like a scenario or a link to one.
    pub fn is_in(top: &str) -> bool {
        let top = top.trim_start();
        let is_link = top.starts_with("http") && top.contains(link::MARKER);
        is_link
            || (top.starts_with('{')
                && ["\"version\"", "\"network\""].iter().any(|key| top.contains(key)))
    }

    /// From a saved file, which holds JSON or a share link.
    pub fn from_file(name: &str, text: &str) -> Outcome<Self> {
        let is_link = text.contains(link::MARKER) && !text.trim_start().starts_with('{');
        let scenario = if is_link { link::decode(text) } else { Self::from_json(text) };
        scenario.map_err(|problem| Problem::new(format!("{name}: {problem}")))
    }

    pub fn from_json(text: &str) -> Outcome<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        if let Ok(Versioned { version }) = serde_json::from_str(text)
            && version != VERSION
        {
            return Err(Problem::new(format!(
                "The scenario has format version {version}, and this Kindling reads version {VERSION}. \
                 Open it with the release that made it, or a newer one."
            )));
        }
        let json = &mut serde_json::Deserializer::from_str(text);
        let scenario: Self = serde_path_to_error::deserialize(json).map_err(|error| {
            Problem::new(format!(
                "The scenario is not valid: {error}. Correct it there, or save it again."
            ))
        })?;
        scenario.check()?;
        Ok(scenario)
    }

    /// For JSON pointers. It goes through text, so that positions keep their short digits.
    pub fn to_value(&self) -> serde_json::Value {
        serde_json::from_str(&self.to_json()).expect("it is JSON")
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a scenario is plain data") + "\n"
    }

    /// Changes the model, and with it the methods that no longer suit.
    pub fn set_kind(&mut self, kind: ModelKind) {
        self.selection.adapt(self.model.kind, kind);
        self.model.kind = kind;
        if !kind.has_topics() {
            (self.model.item, self.selection.popular_and_niche) = (Item::Average, false);
        }
    }

    /// Whether it is as small and plain as the first screen.
    pub fn is_light(&self) -> bool {
        let is_small = match &self.network {
            Source::Generated { generator, .. } => generator.expected_arcs() <= LIGHT_ARCS,
            Source::Drawn(_) => true,
            Source::BuiltIn(_) | Source::File(_) => false,
        };
        let is_quick = match self.job {
            JobKind::Spread => true,
            JobKind::Select => !self.selection.methods.iter().any(|method| method.is_slow()),
            _ => false,
        };
        let needs_no_file = match self.model.probabilities {
            Probabilities::Learned | Probabilities::ModelFile => false,
            Probabilities::Auto | Probabilities::File => !self.model.kind.has_topics(),
            _ => true,
        };
        is_small && is_quick && needs_no_file && self.sampling.runs <= Sampling::default().runs
    }

    /// Checks all that can be checked without the network.
    pub fn check(&self) -> Outcome<()> {
        match &self.network {
            Source::Generated { generator, .. } => generator.check()?,
            Source::Drawn(drawing) => drawing.check()?,
            _ => {}
        }
        self.rival.model(&self.model).check()?;
        self.planting.check().map_err(Problem::planting)?;
        let with_log = self.needs_log() && self.log == LogSource::Planted;
        if let Source::Generated { generator, .. } = &self.network
            && (with_log || self.model.probabilities == Probabilities::Planted)
        {
            let (nodes, arcs) =
                (generator.node_count() as usize, generator.expected_arcs() as usize);
            self.planting.check_size(nodes, arcs, with_log).map_err(Problem::planting)?;
        }
        self.model.check()?;
        self.learning.check()?;
        self.selection.check()?;
        self.robustness.check()?;
        self.race.check()?;
        check_runs("Runs", self.sampling.runs)?;
        let keeps_runs =
            self.job == JobKind::Spread && (self.rival.shown || self.sampling.settling);
        refuse_unless(!keeps_runs || self.sampling.runs <= limits::KEPT_RUNS, || {
            format!(
                "Runs: comparing or tracing an estimate keeps every run, and takes at most {}. Use fewer.",
                grouped(limits::KEPT_RUNS.into())
            )
        })?;
        let lacks = match self.model.probabilities {
            _ if !self.job.runs_model() => None,
            Probabilities::Learned if self.log == LogSource::None => Some("a log"),
            Probabilities::ModelFile if self.model_file.is_none() => Some("a model file"),
            _ => None,
        };
        refuse_unless(lacks.is_none(), || {
            format!(
                "Probabilities: they are to come from {}, and there is none. Open one.",
                lacks.unwrap_or_default()
            )
        })
    }
}

fn refuse_unless(valid: bool, message: impl FnOnce() -> String) -> Outcome<()> {
    if valid { Ok(()) } else { Err(Problem::new(message())) }
}

fn check_runs(name: &str, runs: u32) -> Outcome<()> {
    refuse_unless((2..=limits::RUNS).contains(&runs), || {
        format!("{name}: {runs} is out of range. Use 2 to {}.", grouped(limits::RUNS.into()))
    })
}
