//! One scenario on the command line: load it, run its job, write what was asked for.

use super::arguments::Extras;
use super::threads::Threads;
use super::{files, prose};
use crate::formats::node_list;
use crate::study::charts;
use crate::study::crew::Crew;
use crate::study::jobs::cascade::Play;
use crate::study::jobs::open::{self, Overview};
use crate::study::jobs::{select::select, spread::spread};
use crate::study::model::ModelSummary;
use crate::study::problem::{Outcome, Problem};
use crate::study::report::{self, Subject};
use crate::study::request::{NodeList, Request};
use crate::study::scenario::{JobKind, Scenario, Source};
use crate::study::scheduler::Partials;
use crate::study::task::{NetworkKey, Setup};
use crate::study::worker::Memory;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result for programs and for people.
pub type Printed = (Value, Vec<String>);

pub struct Session {
    runner: Runner,
    scenario: Scenario,
    graph: PathBuf,
    overview: Overview,
}

struct Runner {
    threads: Threads,
    setup: Arc<Setup>,
}

impl Runner {
    /// Shows a progress bar if standard error is a terminal.
    fn run<T: 'static>(
        &mut self,
        job: impl AsyncFnOnce(&Crew, &mut Partials<T>) -> Outcome<T> + 'static,
    ) -> Outcome<T> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")
            .expect("the template is valid");
        let bar = ProgressBar::new(1_000).with_style(style);
        let outcome = self.threads.run(&self.setup, job, |progress| {
            bar.set_message(progress.doing);
            bar.set_position((progress.share * 1e3) as u64);
        });
        bar.finish_and_clear();
        outcome
    }
}

fn notify<'a>(notices: impl IntoIterator<Item = &'a String>) {
    notices.into_iter().for_each(|notice| eprintln!("Note: {notice}"));
}

impl Session {
    /// `graph` is where the scenario's file is, if it has one.
    pub fn open(mut scenario: Scenario, graph: &Path, threads: usize) -> Outcome<Self> {
        scenario.check()?;
        let memory = Memory::new(Box::new(|locator| files::read_bytes(Path::new(locator))));
        let network = NetworkKey::new(&scenario.network, &graph.to_string_lossy());
        let setup = Arc::new(Setup { network, model: scenario.model.clone() });
        let mut runner = Runner { threads: Threads::new(threads, &memory), setup };
        let overview = runner.run(async |crew, _| open::load(crew).await)?;
        notify(&scenario.adopt_fingerprint(overview.fingerprint.as_deref()));
        Ok(Self { runner, scenario, graph: graph.to_owned(), overview })
    }

    /// Fills a list from a flag's value or from a file, if either is given.
    pub fn read_list(
        &mut self,
        list: NodeList,
        typed: Option<&str>,
        file: Option<&Path>,
    ) -> Outcome<()> {
        let (place, text) = match (typed, file) {
            (Some(typed), _) => (list.name().to_owned(), typed.to_owned()),
            (None, Some(file)) => (file.display().to_string(), files::read_text(file)?),
            (None, None) => return Ok(()),
        };
        let labels = &self.overview.labels;
        let nodes =
            node_list::read(&text, labels).map_err(|error| Problem::reading(&place, &error))?;
        *list.of_mut(&mut self.scenario) = labels.names(&nodes);
        Ok(())
    }

    fn apply_model(&mut self) -> Outcome<ModelSummary> {
        let model = self.runner.run(async |crew, _| open::apply_model(crew).await)?;
        notify(&model.notices);
        Ok(model)
    }

    /// The counts hold even if the probabilities do not, so they are printed before that refusal.
    pub fn inspect(mut self) -> (Printed, Option<Problem>) {
        let model = self.apply_model();
        let known = model.as_ref().ok();
        (
            (report::inspect(&self.overview, known), prose::inspect(&self.overview, known)),
            model.err(),
        )
    }

    pub fn cascade(mut self) -> Outcome<Printed> {
        let seeds = Request::new(&self.scenario, &self.overview)?.spread.seeds;
        let (model, sampling) = (self.apply_model()?, self.scenario.sampling);
        let play = Play {
            seeds,
            rng_seed: sampling.rng_seed,
            cascade: sampling.cascade,
            for_picture: false,
        };
        let cascade = self.runner.run(async |crew, _| crew.anywhere(play).await)?;
        let subject = Subject { scenario: &self.scenario, overview: &self.overview, model: &model };
        Ok((subject.cascade(&cascade), prose::cascade(subject, &cascade)))
    }

    /// Also returns a failure to write one of the extras, which must not cost the result.
    pub fn run_job(mut self, extras: &Extras) -> Outcome<(Printed, Outcome<()>)> {
        let request = Request::new(&self.scenario, &self.overview)?;
        let model = self.apply_model()?;
        let subject = Subject { scenario: &self.scenario, overview: &self.overview, model: &model };
        let (printed, chart) = match self.scenario.job {
            JobKind::Spread => {
                let result = self
                    .runner
                    .run(async |crew, partials| spread(crew, request.spread, partials).await)?;
                let chart = (result.tally.runs() > 0).then(|| charts::sizes(&result.tally));
                (
                    (
                        subject.spread(&result, extras.chances),
                        prose::spread(subject, &result, extras.chances),
                    ),
                    chart,
                )
            }
            JobKind::Select => {
                notify(&request.select.notices);
                let result = self.runner.run(async |crew, partials| {
                    select(crew, request.select, Vec::new(), partials).await
                })?;
                (
                    (subject.select(&result), prose::select(subject, &result)),
                    Some(charts::spread_by_seeds(&result)),
                )
            }
        };
        let written = extras.plot.iter().try_for_each(|path| {
            let exact_only =
                || Problem::new("--plot: an exact spread has no chart. Simulate it instead.");
            files::write_chart(path, chart.as_ref().ok_or_else(exact_only)?)
        });
        Ok((printed, written.and(extras.save.iter().try_for_each(|path| self.save(path)))))
    }

    /// Names the network file as `kindling run` will look for it: from the scenario's folder.
    fn save(&self, path: &Path) -> Outcome<()> {
        let mut scenario = self.scenario.clone();
        if let Source::File(file) = &mut scenario.network
            && let (Ok(graph), Ok(folder)) =
                (self.graph.canonicalize(), files::folder_of(path).canonicalize())
            && let Some(relative) = pathdiff::diff_paths(graph, folder)
        {
            file.name = relative.to_string_lossy().into_owned();
        }
        files::write(path, &scenario.to_json())
    }
}
