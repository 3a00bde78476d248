//! The commands and flags, and the scenario that they describe.

mod generate;
mod input;
mod learning;
mod robustness;

pub use generate::Planted;
pub use input::named;

use crate::engine::log::Split;
use crate::engine::topics::ModelKind;
use crate::study::jobs::export::Export;
use crate::study::scenario::{Method, Sampling, Selection};
use clap::{Args, Parser, Subcommand};
use generate::Family;
use input::Input;
use learning::Lesson;
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use std::ffi::OsStr;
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
    /// Say how a network and a log are read
    Inspect {
        #[command(flatten)]
        input: Input,
        /// A table of user, item and time
        log: Option<PathBuf>,
        #[command(flatten)]
        flags: learning::LogFlags,
    },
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
    /// Fit a model to a log of who adopted what and when
    Learn {
        #[command(flatten)]
        lesson: Lesson,
        /// ic, lt, tic, tlt or air [default: tic with --topics, else ic]
        #[arg(long, value_parser = by_name::<ModelKind>)]
        model: Option<ModelKind>,
        #[command(flatten)]
        extras: Extras,
    },
    /// Test how well each model predicts held-out actions, beside simple baselines
    Evaluate {
        #[command(flatten)]
        lesson: Lesson,
        /// item: the last 20% of each item is held out. global: the last 20% of the log
        #[arg(long, default_value = "item", value_parser = by_name::<Split>)]
        split: Split,
        #[command(flatten)]
        extras: Extras,
    },
    /// Choose seeds that hold up when each probability is known only within an interval
    Robust {
        #[command(flatten)]
        flags: robustness::RobustFlags,
        #[command(flatten)]
        extras: Extras,
    },
    /// Narrow the intervals by sampling arcs against a simulated truth
    Sample {
        #[command(flatten)]
        flags: robustness::SampleFlags,
        #[command(flatten)]
        extras: Extras,
    },
    /// Write a random network as an edge list, perhaps with planted topics and their log
    Generate {
        #[command(subcommand)]
        family: Family,
        /// Where to write it [default: standard output]
        #[arg(short, long, global = true, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        planted: Planted,
    },
    /// Run a saved scenario, a project or a share link
    Run {
        /// A scenario or project file, or an address from the page
        scenario: String,
        /// The network file that it names [default: that name, beside the scenario]
        #[arg(long, value_name = "FILE")]
        graph: Option<PathBuf>,
        /// The log that it names [default: that name, beside the scenario]
        #[arg(long, value_name = "FILE")]
        log: Option<PathBuf>,
        #[command(flatten)]
        extras: Extras,
    },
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
    /// rr (reverse sampling), celf, greedy, optimum, authorities, topic-blind, degree, degree-discount, pagerank,
    /// random or ranking [default: greedy under air, else rr]
    #[arg(long, value_parser = by_name::<Method>)]
    method: Option<Method>,
    /// More methods, scored in the same runs
    #[arg(long, value_name = "M,M", value_delimiter = ',', value_parser = by_name::<Method>)]
    compare: Vec<Method>,
    /// Stop reverse sampling once it has certified 1 - 1/e - E [default: go on to near-best seeds]
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// Cascades behind each gain of greedy and celf [default: 1000, or fewer for air on a large network]
    #[arg(long, value_name = "N")]
    greedy_runs: Option<u32>,
    /// Also choose seeds for a popular item and a niche one
    #[arg(long)]
    popular_and_niche: bool,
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
    /// Write the page's chart as SVG, or its numbers if the name ends in .csv
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Write the scenario, for `kindling run` or the page
    #[arg(long, value_name = "FILE.json")]
    pub save: Option<PathBuf>,
    /// Write the seed list or a spread's chances (.csv), the network with results (.graphml, .gexf), its
    /// probabilities (.edgelist) or a project (.kindling). It may be repeated
    #[arg(long, value_name = "FILE", value_parser = exported)]
    pub export: Vec<(PathBuf, Option<Export>)>,
    /// With a spread, list each node's chance of being reached
    #[arg(long)]
    pub chances: bool,
    /// After learning, write the model, for --params or the page
    #[arg(short, long, value_name = "FILE.json")]
    pub output: Option<PathBuf>,
}

/// With what its extension asks for. A list takes no network to write, and is no [`Export`].
fn exported(name: &str) -> Result<(PathBuf, Option<Export>), &'static str> {
    let extension = |name: &str| Path::new(name).extension().map(OsStr::to_ascii_lowercase);
    let kinds = [Export::GraphMl, Export::Gexf, Export::Probabilities, Export::Project];
    match kinds.into_iter().find(|kind| extension(kind.file_name()) == extension(name)) {
        None if extension(name) != extension("list.csv") => {
            Err("end the name in .csv, .graphml, .gexf, .edgelist or .kindling")
        }
        kind => Ok((name.into(), kind)),
    }
}

/// Flags take the names that scenario files use.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.to_lowercase().into_deserializer())
}

impl Choice {
    /// The lists of nodes follow once the network is read.
    pub fn selection(&self, kind: ModelKind) -> Selection {
        let ranking = self.ranking.as_ref().map(|_| Method::Ranking);
        Selection {
            k: self.k,
            methods: [self.method.unwrap_or(Method::best_for(kind))]
                .into_iter()
                .chain(self.compare.clone())
                .chain(ranking)
                .collect(),
            epsilon: self.epsilon,
            greedy_runs: self.greedy_runs,
            popular_and_niche: self.popular_and_niche,
            ..Selection::default()
        }
    }
}
