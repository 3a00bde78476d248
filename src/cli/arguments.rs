//! The commands and flags, and the scenario that they describe.

use crate::engine::diffusion::Model;
use crate::engine::generate::Generator;
use crate::formats::network::{Direction, Reading};
use crate::formats::text::number;
use crate::study::built_in::BuiltIn;
use crate::study::scenario::{
    DEFAULT_RNG_SEED, FileSource, JobKind, Method, ModelSpec, Probabilities, Sampling, Scenario,
    Selection, Source,
};
use clap::{Args, Parser, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use std::path::{Path, PathBuf};

/// Simulate how things spread through a network, and choose whom to tell first.
#[derive(Parser)]
#[command(name = "kindling", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print JSON for programs
    #[arg(long, global = true)]
    pub json: bool,
    /// Worker threads, which never change a result [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Seed of the random numbers [default: 1]
    #[arg(long, global = true, value_name = "N")]
    pub rng_seed: Option<u64>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say how a network file is read
    Inspect(Input),
    /// Estimate how many nodes some seeds reach, themselves included
    Spread {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        seeds: Seeds,
        /// Cascades to simulate
        #[arg(long, value_name = "N", default_value_t = Sampling::default().runs)]
        runs: u32,
        /// Work out the exact value, on a small network
        #[arg(long, conflicts_with_all = ["runs", "plot"])]
        exact: bool,
        #[command(flatten)]
        extras: Extras,
    },
    /// Choose seeds, and score them on fresh samples
    Select {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        choice: Choice,
        /// Cascades that score the seeds
        #[arg(long, value_name = "N", default_value_t = Sampling::default().runs)]
        runs: u32,
        #[command(flatten)]
        extras: Extras,
    },
    /// Print one cascade, try by try
    Cascade {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        seeds: Seeds,
        /// Which cascade, as the page numbers them
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        number: u32,
    },
    /// Write a random network as an edge list
    Generate {
        #[command(subcommand)]
        family: Family,
        /// Where to write it [default: standard output]
        #[arg(short, long, global = true, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Run a saved scenario or a share link
    Run {
        /// A scenario file, or an address from the page
        scenario: String,
        /// The network file that it names [default: that name, beside the scenario]
        #[arg(long, value_name = "FILE")]
        graph: Option<PathBuf>,
        #[command(flatten)]
        extras: Extras,
    },
}

#[derive(Args)]
pub struct Input {
    /// An edge list, or one of karate, les-miserables and florentine
    pub graph: PathBuf,
    /// ic (Independent Cascade) or lt (Linear Threshold)
    #[arg(long, default_value = "ic", value_parser = by_name::<Model>)]
    model: Model,
    /// Where probabilities come from: file, wc, trivalency or a number [default: the file's, else wc]
    #[arg(long, value_name = "RULE", value_parser = probabilities, allow_negative_numbers = true)]
    prob: Option<Probabilities>,
    /// Seed that draws the trivalency levels
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RNG_SEED)]
    trivalency_seed: u64,
    /// Under lt, scale the weights into a node down if they sum to more than 1
    #[arg(long)]
    normalize: bool,
    /// What the row "a b" means: a influences b, or a follows b [default: as the file says, else influences]
    #[arg(long, value_name = "influences|follows", value_parser = by_name::<Direction>)]
    direction: Option<Direction>,
    /// Read each row as two arcs
    #[arg(long, conflicts_with = "direction")]
    undirected: bool,
    /// Whether the first row is a header [default: judged from the file]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    header: Option<bool>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Seeds {
    /// Labels between commas
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub seeds: Option<String>,
    /// A file with one label a line
    #[arg(long, value_name = "FILE")]
    pub seeds_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Choice {
    /// How many seeds
    #[arg(short, value_name = "N")]
    k: u32,
    /// rr (reverse sampling), celf, greedy, optimum, degree, degree-discount, pagerank, random or ranking
    #[arg(long, default_value = "rr", value_parser = by_name::<Method>)]
    method: Method,
    /// More methods, scored in the same runs
    #[arg(long, value_name = "M,M", value_delimiter = ',', value_parser = by_name::<Method>)]
    compare: Vec<Method>,
    /// Stop reverse sampling once it has certified 1 - 1/e - E [default: go on to near-best seeds]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// Cascades behind each gain of greedy and celf
    #[arg(long, value_name = "N", default_value_t = Selection::default().greedy_runs)]
    greedy_runs: u32,
    /// Labels that must be seeds. They count towards k
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub include: Option<String>,
    /// Labels that must not be seeds
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub exclude: Option<String>,
    /// Your own ranking, best first, one label a line. It is compared, unless it is the method
    #[arg(long, value_name = "FILE")]
    pub ranking: Option<PathBuf>,
}

#[derive(Args, Default)]
pub struct Extras {
    /// Write the page's chart as SVG
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Write the scenario, for `kindling run` or the page
    #[arg(long, value_name = "FILE.json")]
    pub save: Option<PathBuf>,
    /// With a spread, list each node's chance of being reached
    #[arg(long)]
    pub chances: bool,
}

#[derive(Clone, Copy, Subcommand)]
pub enum Family {
    /// Every pair is linked with the same chance
    #[command(visible_alias = "er")]
    ErdosRenyi {
        #[arg(short, long)]
        nodes: u32,
        /// Mean number of neighbours
        #[arg(long, default_value_t = 6.0)]
        degree: f64,
    },
    /// Newcomers prefer those who have many links
    #[command(visible_alias = "ba")]
    BarabasiAlbert {
        #[arg(short, long)]
        nodes: u32,
        /// Links that each newcomer makes
        #[arg(long, default_value_t = 2)]
        links: u32,
    },
    /// A ring with shortcuts
    #[command(visible_alias = "ws")]
    WattsStrogatz {
        #[arg(short, long)]
        nodes: u32,
        /// Neighbours on the ring, an even number
        #[arg(long, default_value_t = 4)]
        neighbours: u32,
        /// Share of links moved at random
        #[arg(long, default_value_t = 0.05)]
        rewire: f64,
    },
    /// Equal groups, each with a few hubs
    Communities {
        #[arg(short, long)]
        nodes: u32,
        #[arg(long, default_value_t = 3)]
        groups: u32,
        /// Mean number of neighbours
        #[arg(long, default_value_t = 5.0)]
        degree: f64,
        /// Share of links between groups
        #[arg(long, default_value_t = 0.04)]
        mixing: f64,
    },
    /// A rectangle of nodes, each linked to the four beside it
    Grid {
        #[arg(long)]
        rows: u32,
        #[arg(long)]
        columns: u32,
    },
}

/// Flags take the names that scenario files use.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.to_lowercase().into_deserializer())
}

fn probabilities(rule: &str) -> Result<Probabilities, &'static str> {
    let rule = number(rule).map(Probabilities::Constant).or_else(|| by_name(rule).ok());
    rule.ok_or("use file, wc, trivalency or a number from 0 to 1")
}

impl Input {
    pub fn scenario(&self, job: JobKind) -> Scenario {
        let name = self.graph.to_string_lossy().into_owned();
        let direction = if self.undirected { Some(Direction::Both) } else { self.direction };
        let reading = Reading { direction, header: self.header };
        let network = match by_name::<BuiltIn>(&name) {
            Ok(built_in) if !Path::new(&name).is_file() => Source::BuiltIn(built_in),
            _ => Source::File(FileSource { name, fingerprint: None, reading }),
        };
        let model = ModelSpec {
            kind: self.model,
            probabilities: self.prob.unwrap_or(Probabilities::Auto),
            trivalency_seed: self.trivalency_seed,
            normalize: self.normalize,
        };
        Scenario { model, ..Scenario::new(job, network) }
    }
}

impl Choice {
    /// The lists of nodes follow once the network is read.
    pub fn selection(&self) -> Selection {
        let ranking = self.ranking.as_ref().map(|_| Method::Ranking);
        Selection {
            k: self.k,
            methods: [self.method].into_iter().chain(self.compare.clone()).chain(ranking).collect(),
            epsilon: self.epsilon,
            greedy_runs: self.greedy_runs,
            ..Selection::default()
        }
    }
}

impl From<Family> for Generator {
    fn from(family: Family) -> Self {
        match family {
            Family::ErdosRenyi { nodes, degree } => Self::ErdosRenyi { nodes, degree },
            Family::BarabasiAlbert { nodes, links } => Self::BarabasiAlbert { nodes, links },
            Family::WattsStrogatz { nodes, neighbours, rewire } => {
                Self::WattsStrogatz { nodes, neighbours, rewire }
            }
            Family::Communities { nodes, groups, degree, mixing } => {
                Self::Communities { nodes, groups, degree, mixing }
            }
            Family::Grid { rows, columns } => Self::Grid { rows, columns },
        }
    }
}
