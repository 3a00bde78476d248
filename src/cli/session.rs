//! One scenario on the command line: load it, run its job, write what was asked for.

use super::arguments::Extras;
use super::files;
use super::interrupt::leftovers;
use super::threads::Threads;
use crate::formats::node_list;
use crate::study::conclusion::{Conclusion, Finished};
use crate::study::crew::Crew;
use crate::study::jobs::cascade::Play;
use crate::study::jobs::export::{Export, Materials, export};
use crate::study::jobs::intake::Unpacked;
use crate::study::jobs::open::{Known, Ready, open};
use crate::study::jobs::picture::picture;
use crate::study::jobs::{
    evaluate::evaluate, learn::learn, race::race, robust::robust, select::select, spread::spread,
};
use crate::study::problem::{Outcome, Problem};
use crate::study::report::Subject;
use crate::study::request::{NodeList, Request, SpreadRequest};
use crate::study::scenario::{JobKind, Role, Scenario};
use crate::study::scheduler::Partials;
use crate::study::setup::{FileKey, Setup, Sources};
use crate::study::summary;
use crate::study::worker::Memory;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A result for programs and for people.
pub type Printed = (Value, Vec<String>);

/// A project file's path, and what is in it.
pub type Project = (String, Unpacked);

/// The scenario names its files by their paths, unless the project holds them.
pub struct Session {
    project: Option<Project>,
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
        leftovers().bar = Some(bar.clone());
        let outcome = self.0.run(setup, job, |progress| {
            bar.set_message(progress.doing);
            bar.set_position((progress.share * 1e3) as u64);
        });
        bar.finish_and_clear();
        outcome
    }

    fn open(&mut self, scenario: &Scenario, project: Option<&Project>) -> Outcome<Ready> {
        scenario.check()?;
        let sources = Sources::new(scenario, |role| locator(scenario, project, role));
        let project =
            project.filter(|(_, unpacked)| unpacked.has_learned).map(|(path, _)| path.clone());
        let known = Known { project, ..Known::default() };
        self.run(&sources.setup(None), async |crew, _| open(crew, sources, known).await)
    }
}

fn locator(scenario: &Scenario, project: Option<&Project>, role: Role) -> String {
    let packed =
        project.filter(|(_, unpacked)| unpacked.roles.contains(&role)).map(|(path, _)| path);
    packed.or(scenario.file(role).map(|file| &file.name)).cloned().unwrap_or_default()
}

fn notify<'a>(notices: impl IntoIterator<Item = &'a String>) {
    notices.into_iter().for_each(|notice| files::tell("Note", notice));
}

impl Session {
    pub fn open(mut scenario: Scenario, project: Option<Project>, threads: usize) -> Outcome<Self> {
        let memory = Memory::new(Box::new(|locator| files::read_bytes(Path::new(locator))));
        let mut runner = Runner(Threads::new(threads, &memory));
        let ready = runner.open(&scenario, project.as_ref())?;
        notify(&scenario.adopt_fingerprints(ready.fingerprints()));
        notify(&ready.overview.notice);
        notify(ready.model.iter().flat_map(|model| &model.notices));
        Ok(Self { project, runner, scenario, ready })
    }

    /// The counts hold even if the probabilities do not, so they come with that refusal.
    pub fn inspect(scenario: Scenario, threads: usize) -> Outcome<(Printed, Option<Problem>)> {
        let mut session =
            Self::open(Scenario { job: JobKind::Learn, ..scenario.clone() }, None, threads)?;
        let problem = session
            .runner
            .open(&scenario, None)
            .map(|ready| session.ready.model = ready.model)
            .err();
        notify(session.ready.model.iter().flat_map(|model| &model.notices));
        Ok((
            (session.subject().inspect(), summary::lines(&summary::inspect(&session.ready))),
            problem,
        ))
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
            backwards: false,
        };
        let cascade = self.run(async |crew, _| crew.anywhere(play).await)?;
        Ok((
            self.subject().cascade(&cascade),
            summary::lines(&summary::cascade(self.subject(), &cascade)),
        ))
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
        let result = self.finish(request.clone())?;
        let conclusion =
            Conclusion { subject: self.subject(), request: &request, result: result.clone() };
        let printed = (
            conclusion.report(extras.chances),
            summary::lines(&conclusion.summary(extras.chances)),
        );
        let plot = extras.plot.iter().try_for_each(|path| {
            let none = "--plot: this result has no chart. Simulate a spread, or sweep the widths.";
            let chart = conclusion.chart().ok_or_else(|| Problem::new(none))?;
            let as_numbers = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
            files::write(path, if as_numbers { chart.csv() } else { chart.svg() })
        });
        let mut written = vec![plot, extras.save.iter().try_for_each(|path| self.save(path))];
        for (path, _) in extras.export.iter().filter(|(_, what)| what.is_none()) {
            let none = || {
                Problem::new(
                    "--export: this result has no list. Choose seeds, or simulate a spread.",
                )
            };
            written
                .push(conclusion.list().ok_or_else(none).and_then(|list| files::write(path, list)));
        }
        let request = SpreadRequest { seeds: conclusion.seeds().to_vec(), ..request.spread };
        let model = extras.output.iter().map(|path| (path, Export::Model));
        for (path, what) in
            model.chain(extras.export.iter().filter_map(|(path, what)| Some((path, (*what)?))))
        {
            written.push(
                self.export(what, &request, &result).and_then(|bytes| files::write(path, bytes)),
            );
        }
        Ok((printed, written.into_iter().collect()))
    }

    fn finish(&mut self, request: Request) -> Outcome<Finished> {
        let learning =
            || request.learn.ok_or_else(|| Problem::new("Log: the scenario has none. Name one."));
        if matches!(self.scenario.job, JobKind::Select | JobKind::Robust | JobKind::Sample) {
            notify(&request.select.notices);
        }
        Ok(match self.scenario.job {
            JobKind::Spread => Finished::Spread(
                self.run(async |crew, partials| spread(crew, request.spread, partials).await)?
                    .into(),
            ),
            JobKind::Select => {
                let first = request.select.methods[0];
                let selected = self.run(async |crew, partials| {
                    select(crew, request.select, Vec::new(), partials).await
                })?;
                Finished::Selected(selected.into(), Some(first))
            }
            JobKind::Robust => Finished::Robust(
                self.run(async |crew, partials| robust(crew, request.robust, partials).await)?
                    .into(),
            ),
            JobKind::Sample => Finished::Raced(
                self.run(async |crew, partials| race(crew, request.race, partials).await)?.into(),
            ),
            JobKind::Learn => {
                let request = learning()?;
                let learned =
                    self.run(async |crew, partials| learn(crew, request, partials).await)?;
                Arc::make_mut(&mut self.ready.setup).parcel =
                    learned.kept.as_ref().map(|kept| kept.parcel.clone());
                Finished::Learned(learned.into())
            }
            JobKind::Evaluate => {
                let request = learning()?;
                Finished::Evaluated(
                    self.run(async |crew, partials| evaluate(crew, request, partials).await)?
                        .into(),
                )
            }
        })
    }

    fn export(
        &mut self,
        what: Export,
        request: &SpreadRequest,
        result: &Finished,
    ) -> Outcome<Vec<u8>> {
        let (mut scenario, project) = (self.scenario.clone(), self.project.as_ref());
        let is_at_hand = |role: &Role| Path::new(&locator(&scenario, project, *role)).exists();
        let key = |role| {
            Some((
                role,
                FileKey {
                    file: scenario.file(role)?.clone().into(),
                    locator: locator(&scenario, project, role),
                },
            ))
        };
        let files = Role::ALL.into_iter().filter(is_at_hand).filter_map(key).collect();
        // A project is for passing on, and the folders of this machine are nobody else's business.
        for role in Role::ALL {
            scenario.edit_file(role, |file| {
                file.name = Path::new(&file.name)
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
            });
        }
        let spread =
            if let Finished::Spread(spread) = result { Some(spread.clone()) } else { None };
        let mut materials =
            Materials { scenario, files, request: request.clone(), spread, picture: None };
        let saved = project.map(|(_, unpacked)| unpacked.layout.0.clone());
        self.run(async move |crew, _| {
            if let Some(saved) = saved {
                materials.picture = Some(picture(crew, saved, |_| {}).await?.into());
            }
            export(crew, what, materials).await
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
        files::write(path, scenario.to_json())
    }
}
