//! One experiment, whole: the share link, the saved file and the command line's input.
//!
//! It names nodes by label, writes out its defaults and refuses unknown keys. Some of its parts
//! travel to workers through postcard, so none may be flattened, untagged or skipped.

use super::built_in::BuiltIn;
use super::link;
use super::problem::{Outcome, Problem};
use crate::engine::diffusion::Model;
use crate::engine::generate::Generator;
use crate::engine::select::certificate::GREEDY_RATIO;
use crate::formats::network::Reading;
use crate::formats::text::grouped;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
pub const DEFAULT_RNG_SEED: u64 = 1;
/// Keeps each node's count of runs within 32 bits.
pub const MAX_RUNS: u32 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    #[serde(default)]
    pub job: JobKind,
    pub network: Source,
    #[serde(default)]
    pub model: ModelSpec,
    /// The seeds to simulate.
    #[serde(default)]
    pub seeds: Vec<String>,
    #[serde(default)]
    pub selection: Selection,
    #[serde(default)]
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    #[default]
    Spread,
    Select,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Source {
    BuiltIn(BuiltIn),
    Generated { generator: Generator, rng_seed: u64 },
    File(FileSource),
}

/// Names a file. Its contents never enter a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileSource {
    pub name: String,
    /// A hash of the text, to tell whether a file of this name is the same one.
    #[serde(default)]
    pub fingerprint: Option<String>,
    #[serde(default)]
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSpec {
    pub kind: Model,
    pub probabilities: Probabilities,
    /// Draws the trivalency levels. It is apart from the sampling seed, so that fresh samples
    /// never mean different probabilities.
    pub trivalency_seed: u64,
    /// Under LT, scales the weights into a node down if they sum to more than 1.
    pub normalize: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Probabilities {
    /// The file's if it has them, else weighted cascade.
    Auto,
    File,
    Wc,
    Trivalency,
    Constant(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub k: u32,
    /// The first one gives the answer, and the others are compared with it.
    pub methods: Vec<Method>,
    /// Stops reverse sampling once it has certified `1 - 1/e - epsilon`.
    pub epsilon: Option<f64>,
    /// The worlds in which greedy and CELF measure each gain.
    pub greedy_runs: u32,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub ranking: Vec<String>,
}

/// In order of the time that they take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Rr,
    Degree,
    DegreeDiscount,
    Pagerank,
    Random,
    Ranking,
    Celf,
    Greedy,
    Optimum,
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
}

impl Default for ModelSpec {
    fn default() -> Self {
        Self {
            kind: Model::Ic,
            probabilities: Probabilities::Auto,
            trivalency_seed: DEFAULT_RNG_SEED,
            normalize: false,
        }
    }
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            k: 5,
            methods: vec![Method::Rr],
            epsilon: None,
            greedy_runs: 1_000,
            include: Vec::new(),
            exclude: Vec::new(),
            ranking: Vec::new(),
        }
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self { runs: 10_000, rng_seed: DEFAULT_RNG_SEED, exact: false, cascade: 0 }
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
            _ => self == other,
        }
    }
}

impl Selection {
    /// Keeps the quick methods first, so that their results need not wait.
    pub fn set_method(&mut self, method: Method, wanted: bool) {
        self.methods.retain(|&listed| listed != method);
        self.methods.extend(wanted.then_some(method));
        self.methods.sort();
    }
}

impl Method {
    pub const ALL: [Self; 9] = [
        Self::Rr,
        Self::Degree,
        Self::DegreeDiscount,
        Self::Pagerank,
        Self::Random,
        Self::Ranking,
        Self::Celf,
        Self::Greedy,
        Self::Optimum,
    ];

    pub fn is_slow(self) -> bool {
        self >= Self::Celf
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
            selection: Selection::default(),
            sampling: Sampling::default(),
        }
    }

    /// What a visitor sees first.
    pub fn first_screen() -> Self {
        Self::from_json(include_str!("../../static/scenarios/first-screen.json"))
            .expect("the shipped scenario is valid")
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

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a scenario is plain data") + "\n"
    }

    pub fn file(&self) -> Option<&FileSource> {
        match &self.network {
            Source::File(file) => Some(file),
            _ => None,
        }
    }

    /// Records the fingerprint of the file that was loaded. Returns a notice if it had another.
    pub fn adopt_fingerprint(&mut self, actual: Option<&str>) -> Option<String> {
        let Source::File(file) = &mut self.network else { return None };
        let expected = std::mem::replace(&mut file.fingerprint, actual.map(str::to_owned))?;
        let notice = || {
            format!(
                "{} differs from the file that this scenario was made with, so results may too.",
                file.name
            )
        };
        (Some(expected.as_str()) != actual).then(notice)
    }

    /// Checks all that can be checked without the network.
    pub fn check(&self) -> Outcome<()> {
        let refuse = |message: String| Err(Problem::new(message));
        if let Source::Generated { generator, .. } = &self.network {
            generator.check()?;
        }
        if let Probabilities::Constant(p) = self.model.probabilities
            && !(0.0..=1.0).contains(&p)
        {
            return refuse(format!(
                "Probability: {p} is not a probability. Use a number from 0 to 1, such as 0.3 for 30%."
            ));
        }
        for (name, runs) in
            [("Runs", self.sampling.runs), ("Greedy runs", self.selection.greedy_runs)]
        {
            if !(2..=MAX_RUNS).contains(&runs) {
                return refuse(format!(
                    "{name}: {runs} is out of range. Use 2 to {}.",
                    grouped(MAX_RUNS.into())
                ));
            }
        }
        if self.selection.k == 0 {
            return refuse("Number of seeds: k is 0. Ask for at least 1.".to_owned());
        }
        if self.selection.methods.is_empty() {
            return refuse("Methods: none is chosen. Keep at least one.".to_owned());
        }
        match self.selection.epsilon {
            Some(epsilon) if !(epsilon > 0.0 && epsilon < GREEDY_RATIO) => refuse(format!(
                "Epsilon: {epsilon} is out of range. Use a number above 0 and below 0.63, such as 0.1."
            )),
            _ => Ok(()),
        }
    }
}
