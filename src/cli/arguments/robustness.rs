//! The flags of `robust` and `sample`.

use super::by_name;
use super::input::Input;
use crate::cli::files;
use crate::engine::robust::confidence::IntervalRule;
use crate::engine::robust::experiment::Sampler;
use crate::formats::measurements;
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{JobKind, Race, Robustness, Sampling, Scenario, Uncertainty};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
struct Common {
    #[command(flatten)]
    input: Input,
    /// How many seeds
    #[arg(short, value_name = "N")]
    k: u32,
    /// The most cascades behind a spread
    #[arg(long, value_name = "N", default_value_t = Sampling::default().runs)]
    runs: u32,
    /// How counts become intervals: anytime, or slides as published
    #[arg(long, default_value = "anytime", value_parser = by_name::<IntervalRule>)]
    interval_rule: IntervalRule,
    /// The chance allowed that any interval from counts misses its probability
    #[arg(long, value_name = "GAMMA", default_value_t = Robustness::default().failure)]
    failure: f64,
}

#[derive(Args)]
pub struct RobustFlags {
    #[command(flatten)]
    common: Common,
    /// The width of every interval [default: intervals from the model or the file, else 0.1]
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    width: Option<f64>,
    /// Take the width as a multiple of each probability
    #[arg(long, requires = "width")]
    relative: bool,
    /// Also give the gap ratio at a range of widths
    #[arg(long)]
    sweep: bool,
    /// New counts: a table of source, target, successes and trials
    #[arg(long, value_name = "FILE")]
    measured: Option<PathBuf>,
    /// Your own seeds, to score the same way
    #[arg(long, value_name = "A,B", allow_hyphen_values = true)]
    pub seeds: Option<String>,
    /// The same, from a file with one label a line
    #[arg(long, value_name = "FILE", conflicts_with = "seeds")]
    pub seeds_file: Option<PathBuf>,
}

#[derive(Args)]
pub struct SampleFlags {
    #[command(flatten)]
    common: Common,
    /// us, oes, ics or ics-both. Several race each other
    #[arg(long, value_name = "S,S", default_value = "ics-both", value_delimiter = ',', value_parser = by_name::<Sampler>)]
    sampler: Vec<Sampler>,
    /// The gap ratio to stop at
    #[arg(long, value_name = "A", default_value_t = Race::default().target)]
    target: f64,
    /// The samples of every arc to start with
    #[arg(long, value_name = "N", default_value_t = Race::default().initial)]
    initial: u32,
    /// The mean samples per arc to give up at
    #[arg(long, value_name = "N", default_value_t = Race::default().budget)]
    budget: u32,
    /// A floor under all probabilities, for Theorem 6 [default: the model's least]
    #[arg(long, value_name = "P")]
    least_probability: Option<f64>,
}

impl Common {
    fn scenario(&self, job: JobKind) -> Outcome<Scenario> {
        let mut scenario = self.input.scenario(job)?;
        (scenario.selection.k, scenario.sampling.runs) = (self.k, self.runs);
        (scenario.robustness.rule, scenario.robustness.failure) =
            (self.interval_rule, self.failure);
        Ok(scenario)
    }
}

impl RobustFlags {
    /// The sweep is what a plot shows.
    pub fn scenario(&self, plots: bool) -> Outcome<Scenario> {
        let mut scenario = self.common.scenario(JobKind::Robust)?;
        let robustness = &mut scenario.robustness;
        robustness.intervals = self.width.map_or(
            Uncertainty::Auto,
            if self.relative { Uncertainty::Relative } else { Uncertainty::Width },
        );
        robustness.sweep = self.sweep || plots;
        if let Some(path) = &self.measured {
            robustness.measured = measurements::read(&files::read_text(path)?)
                .map_err(|error| Problem::reading(&path.to_string_lossy(), &error))?;
        }
        Ok(scenario)
    }
}

impl SampleFlags {
    pub fn scenario(&self) -> Outcome<Scenario> {
        let Self { target, initial, budget, least_probability, .. } = *self;
        let race =
            Race { samplers: self.sampler.clone(), target, initial, budget, least_probability };
        Ok(Scenario { race, ..self.common.scenario(JobKind::Sample)? })
    }
}
