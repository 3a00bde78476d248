//! One scenario on the command line: load it, run its job, write what was asked for.

use super::arguments::Extras;
use super::threads::Threads;
use super::{files, prose};
use crate::formats::node_list;
use crate::study::chart::Chart;
use crate::study::charts;
use crate::study::crew::Crew;
use crate::study::jobs::cascade::Play;
use crate::study::jobs::open::{Known, Ready, open};
use crate::study::jobs::parameters::WriteModel;
use crate::study::jobs::{
    evaluate::evaluate, learn::learn, race::race, robust::robust, select::select, spread::spread,
};
use crate::study::problem::{Outcome, Problem};
use crate::study::report::Subject;
use crate::study::request::{NodeList, Request};
use crate::study::scenario::{JobKind, Role, Scenario, Uncertainty};
use crate::study::scheduler::Partials;
use crate::study::setup::{Setup, Sources};
use crate::study::worker::Memory;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result for programs and for people.
pub type Printed = (Value, Vec<String>);

/// The scenario names its files by their paths.
pub struct Session {
    runner: Runner,
    scenario: Scenario,
    ready: Ready,
}

struct Runner(Threads);

impl Runner {
    /// Shows a progress bar if standard error is a terminal.
    fn run<T: 'static>(
        &mut self,
        setup: &Arc<Setup>,
        job: impl AsyncFnOnce(&Crew, &mut Partials<T>) -> Outcome<T> + 'static,
    ) -> Outcome<T> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")
            .expect("the template is valid");
        let bar = ProgressBar::new(1_000).with_style(style);
        let outcome = self.0.run(setup, job, |progress| {
            bar.set_message(progress.doing);
            bar.set_position((progress.share * 1e3) as u64);
        });
        bar.finish_and_clear();
        outcome
    }

    fn open(&mut self, scenario: &Scenario) -> Outcome<Ready> {
        scenario.check()?;
        let sources = Sources::new(scenario, |role| {
            scenario.file(role).map(|file| file.name.clone()).unwrap_or_default()
        });
        self.run(&sources.setup(None), async |crew, _| open(crew, sources, Known::default()).await)
    }
}

fn notify<'a>(notices: impl IntoIterator<Item = &'a String>) {
    notices.into_iter().for_each(|notice| eprintln!("Note: {notice}"));
}

impl Session {
    pub fn open(mut scenario: Scenario, threads: usize) -> Outcome<Self> {
        let memory = Memory::new(Box::new(|locator| files::read_bytes(Path::new(locator))));
        let mut runner = Runner(Threads::new(threads, &memory));
        let ready = runner.open(&scenario)?;
        notify(&scenario.adopt_fingerprints(ready.fingerprints()));
        notify(&ready.overview.notice);
        notify(ready.model.iter().flat_map(|model| &model.notices));
        Ok(Self { runner, scenario, ready })
    }

    /// The counts hold even if the probabilities do not, so they come with that refusal.
    pub fn inspect(scenario: Scenario, threads: usize) -> Outcome<(Printed, Option<Problem>)> {
        let mut session =
            Self::open(Scenario { job: JobKind::Learn, ..scenario.clone() }, threads)?;
        let problem =
            session.runner.open(&scenario).map(|ready| session.ready.model = ready.model).err();
        notify(session.ready.model.iter().flat_map(|model| &model.notices));
        Ok(((session.subject().inspect(), prose::inspect(&session.ready)), problem))
    }

    pub fn read_seeds(&mut self, typed: &Option<String>, file: &Option<PathBuf>) -> Outcome<()> {
        self.read_list(NodeList::Seeds, typed.as_deref(), file.as_deref())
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
        let labels = &self.ready.overview.labels;
        let nodes =
            node_list::read(&text, labels).map_err(|error| Problem::reading(&place, &error))?;
        *list.of_mut(&mut self.scenario) = labels.names(&nodes);
        Ok(())
    }

    pub fn cascade(mut self) -> Outcome<Printed> {
        let (seeds, sampling) =
            (Request::new(&self.scenario, &self.ready)?.spread.seeds, self.scenario.sampling);
        let play = Play {
            seeds,
            rng_seed: sampling.rng_seed,
            cascade: sampling.cascade,
            for_picture: false,
        };
        let cascade = self.run(async |crew, _| crew.anywhere(play).await)?;
        Ok((self.subject().cascade(&cascade), prose::cascade(self.subject(), &cascade)))
    }

    /// Also returns a failure to write one of the extras, which must not cost the result.
    pub fn run_job(mut self, extras: &Extras) -> Outcome<(Printed, Outcome<()>)> {
        let request = Request::new(&self.scenario, &self.ready)?;
        notify(self.ready.log.iter().flat_map(|log| &log.notes));
        if extras.output.is_some() && self.scenario.job != JobKind::Learn {
            return Err(Problem::new(
                "--output: only learning makes a model. Redirect standard output instead.",
            ));
        }
        let (printed, chart) = self.results(request, extras.chances)?;
        let model = extras.output.iter().try_for_each(|path| {
            files::write(path, &self.run(async |crew, _| crew.anywhere(WriteModel).await)?)
        });
        let plot = extras.plot.iter().try_for_each(|path| {
            let exact_only = || {
                Problem::new(
                    "--plot: this result has no chart. Simulate a spread, or sweep the widths.",
                )
            };
            files::write_chart(path, chart.as_ref().ok_or_else(exact_only)?)
        });
        Ok((printed, model.and(plot).and(extras.save.iter().try_for_each(|path| self.save(path)))))
    }

    fn results(
        &mut self,
        request: Request,
        with_chances: bool,
    ) -> Outcome<(Printed, Option<Chart>)> {
        let learning =
            || request.learn.ok_or_else(|| Problem::new("Log: the scenario has none. Name one."));
        Ok(match self.scenario.job {
            JobKind::Spread => {
                let result =
                    self.run(async |crew, partials| spread(crew, request.spread, partials).await)?;
                let (subject, chart) = (
                    self.subject(),
                    (result.tally.runs() > 0).then(|| charts::sizes(&result.tally)),
                );
                (
                    (
                        subject.spread(&result, with_chances),
                        prose::spread(subject, &result, with_chances),
                    ),
                    chart,
                )
            }
            JobKind::Select => {
                notify(&request.select.notices);
                let result = self.run(async |crew, partials| {
                    select(crew, request.select, Vec::new(), partials).await
                })?;
                let chart = if result.by_appeal.is_empty() {
                    charts::spread_by_seeds
                } else {
                    charts::popular_and_niche
                };
                (
                    (self.subject().select(&result), prose::select(self.subject(), &result)),
                    Some(chart(&result)),
                )
            }
            JobKind::Robust => {
                notify(&request.select.notices);
                let is_relative =
                    matches!(request.robust.intervals.source, Uncertainty::Relative(_));
                let result =
                    self.run(async |crew, partials| robust(crew, request.robust, partials).await)?;
                let chart =
                    (!result.sweep.is_empty()).then(|| charts::gap_by_width(&result, is_relative));
                ((self.subject().robust(&result), prose::robust(self.subject(), &result)), chart)
            }
            JobKind::Sample => {
                notify(&request.select.notices);
                let own = request.race.clone();
                let result = self.run(async |crew, partials| race(crew, own, partials).await)?;
                let (subject, request) = (self.subject(), &request.race);
                (
                    (subject.race(request, &result), prose::race(subject, request, &result)),
                    Some(charts::race(&result)),
                )
            }
            JobKind::Learn => {
                let request = learning()?;
                let result =
                    self.run(async |crew, partials| learn(crew, request, partials).await)?;
                Arc::make_mut(&mut self.ready.setup).parcel =
                    result.kept.as_ref().map(|kept| kept.parcel.clone());
                let report = self.subject().learn(&result).unwrap_or_default();
                (
                    (report, prose::learn(self.subject(), &result)),
                    Some(charts::convergence(&result.runs)),
                )
            }
            JobKind::Evaluate => {
                let request = learning()?;
                let result =
                    self.run(async |crew, partials| evaluate(crew, request, partials).await)?;
                (
                    (self.subject().evaluate(&result), prose::evaluate(self.subject(), &result)),
                    Some(charts::roc(&result, 0)),
                )
            }
        })
    }

    fn run<T: 'static>(
        &mut self,
        job: impl AsyncFnOnce(&Crew, &mut Partials<T>) -> Outcome<T> + 'static,
    ) -> Outcome<T> {
        self.runner.run(&self.ready.setup, job)
    }

    fn subject(&self) -> Subject<'_> {
        Subject { scenario: &self.scenario, ready: &self.ready }
    }

    /// Names the files as `kindling run` will look for them: from the scenario's folder.
    fn save(&self, path: &Path) -> Outcome<()> {
        let (mut scenario, folder) =
            (self.scenario.clone(), files::folder_of(path).canonicalize().ok());
        let relative = |name: &str| {
            pathdiff::diff_paths(Path::new(name).canonicalize().ok()?, folder.as_ref()?)
        };
        for role in Role::ALL {
            scenario.edit_file(role, |file| {
                if let Some(relative) = relative(&file.name) {
                    file.name = relative.to_string_lossy().into_owned();
                }
            });
        }
        files::write(path, &scenario.to_json())
    }
}
