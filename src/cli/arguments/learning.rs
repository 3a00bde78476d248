//! The flags of `learn` and `evaluate`.

use super::by_name;
use super::input::{Graph, named};
use crate::engine::air::{Influence, Scaling};
use crate::engine::learn::Recipe;
use crate::engine::learn::arcs::{DEFAULT_SHRINKAGE, Window};
use crate::formats::reading::Reading;
use crate::formats::text::number;
use crate::study::scenario::{FileSource, JobKind, Learning, LogSource, Scenario, Weights};
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct LogFlags {
    /// A table of item, tag and perhaps count, or of tag and name for the log's own tags
    #[arg(long, value_name = "FILE", requires = "log")]
    item_tags: Option<PathBuf>,
    /// A name for each of the log's columns, such as time,user,item,-
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true,
        requires = "log"
    )]
    log_columns: Option<Vec<String>>,
    /// The encoding of the log and its tags [default: UTF-8]
    #[arg(long, value_name = "NAME", requires = "log")]
    log_encoding: Option<String>,
    /// The log's sheet in a workbook [default: the one with its columns]
    #[arg(long, value_name = "NAME", requires = "log")]
    log_sheet: Option<String>,
    /// Whether 02/03/2025 is in March [default: as the other dates show]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), requires = "log")]
    day_first: Option<bool>,
    /// Match users with nodes whatever their letter case and any leading @
    #[arg(long, requires = "log", value_name = "no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = clap::builder::BoolishValueParser::new())]
    fold_ids: Option<bool>,
}

impl LogFlags {
    pub fn name(&self, log: &Path, scenario: &mut Scenario) {
        let encoded = Reading { encoding: self.log_encoding.clone(), ..Reading::default() };
        let (columns, sheet) = (self.log_columns.clone(), self.log_sheet.clone());
        let reading = Reading {
            columns,
            sheet,
            day_first: self.day_first,
            fold_ids: self.fold_ids,
            ..encoded.clone()
        };
        scenario.log = LogSource::File(FileSource { reading, ..named(log) });
        scenario.tags =
            self.item_tags.as_deref().map(|tags| FileSource { reading: encoded, ..named(tags) });
    }
}

#[derive(Args)]
pub struct Lesson {
    #[command(flatten)]
    graph: Graph,
    /// A table of user, item and time
    log: PathBuf,
    #[command(flatten)]
    flags: LogFlags,
    /// The number of topics [default: as an inner validation split suggests]
    #[arg(long, value_name = "K")]
    topics: Option<u32>,
    /// How long an adoption can cause others, in the log's units, or unlimited [default: 1 for steps, else unlimited]
    #[arg(long, value_name = "D", value_parser = window, allow_negative_numbers = true)]
    window: Option<Window>,
    /// Learn as the paper prints it: a random start and no priors, or for air its GEM
    #[arg(long)]
    as_published: bool,
    /// The trials that each arc starts with, at the topic-blind rate
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SHRINKAGE, conflicts_with = "as_published")]
    shrinkage: f64,
    /// Under tic and tlt, go on to let each item blend topics
    #[arg(long)]
    blend: bool,
    /// Under lt and tlt: scaled (a heuristic) or em
    #[arg(long, default_value = "scaled", value_parser = by_name::<Weights>)]
    weights: Weights,
    /// Under air, how neighbours' authority combines: mean or sum
    #[arg(long, default_value = "mean", value_parser = by_name::<Scaling>)]
    scaling: Scaling,
    /// Under air, let influence decay exponentially
    #[arg(long)]
    decay: bool,
    /// Starts to try side by side. The best is kept
    #[arg(long, value_name = "N", default_value_t = 1)]
    restarts: u32,
    /// The most iterations [default: 200 for each EM, 60 for air, 1400 for air as published]
    #[arg(long, value_name = "N")]
    iterations: Option<u32>,
}

fn window(typed: &str) -> Result<Window, &'static str> {
    let window = number(typed).map(Window::Within).or_else(|| by_name(typed).ok());
    window.or((typed == "inf").then_some(Window::Unlimited)).ok_or("use a number or unlimited")
}

impl Lesson {
    pub fn scenario(&self, job: JobKind) -> Scenario {
        let Self {
            topics, shrinkage, blend, weights, scaling, decay, restarts, iterations, ..
        } = *self;
        let learning = Learning {
            recipe: if self.as_published { Recipe::Published } else { Recipe::Default },
            window: self.window.unwrap_or_default(),
            influence: Influence { scaling, decay },
            topics,
            shrinkage,
            blend,
            weights,
            restarts,
            iterations,
            ..Learning::default()
        };
        let mut scenario = Scenario { learning, ..self.graph.scenario(job) };
        self.flags.name(&self.log, &mut scenario);
        scenario
    }
}
