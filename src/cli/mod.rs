//! The `kindling` command: arguments, files and threads around the same jobs as the page.

mod arguments;
mod files;
mod generate;
mod interrupt;
mod session;
pub mod threads;

use crate::engine::topics::ModelKind;
use crate::formats::reading::Answer;
use crate::formats::{decoding, project};
use crate::study::jobs::intake::Unpacked;
use crate::study::link;
use crate::study::problem::{Fix, Outcome, Problem};
use crate::study::request::NodeList;
use crate::study::scenario::{DEFAULT_RNG_SEED, JobKind, Role, Scenario};
use arguments::{Arguments, Command, named};
use clap::Parser;
use session::{Printed, Project, Session};
use std::path::Path;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    interrupt::listen();
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            files::tell("Error", &explain(&problem));
            ExitCode::FAILURE
        }
    }
}

fn explain(problem: &Problem) -> String {
    let fixes = problem.fixes.iter().map(|fix| {
        let flag = match fix {
            Fix::WeightedCascade => "--prob wc".to_owned(),
            Fix::Normalize => "--normalize".to_owned(),
            Fix::ScaleByWeights => "--prob weights".to_owned(),
            Fix::PlantTopics => "--prob planted".to_owned(),
            Fix::TryAgain => "the same command".to_owned(),
            Fix::Answer(role, answer) => {
                let of = if *role <= Role::Nodes { "--" } else { "--log-" };
                match answer {
                    Answer::Header(header) => {
                        format!("--header {}", if *header { "yes" } else { "no" })
                    }
                    Answer::Encoding(label) => format!("{of}encoding {label}"),
                    Answer::Sheet(name) => format!("{of}sheet {name:?}"),
                    Answer::DayFirst(day) => {
                        format!("--day-first {}", if *day { "yes" } else { "no" })
                    }
                    Answer::FoldIds(fold) => {
                        format!("--fold-ids{}", if *fold { "" } else { "=no" })
                    }
                }
            }
        };
        format!("\n  {}: {flag}", fix.label())
    });
    problem.message.clone() + &fixes.collect::<String>()
}

fn run(arguments: &Arguments) -> Outcome<()> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = arguments.threads.map_or_else(cores, usize::from);
    let open_from = |mut scenario: Scenario, project| {
        if let Some(rng_seed) = arguments.rng_seed {
            *match scenario.job.runs_model() {
                true => &mut scenario.sampling.rng_seed,
                false => &mut scenario.learning.rng_seed,
            } = rng_seed;
        }
        Session::open(scenario, project, threads)
    };
    let open = |scenario| open_from(scenario, None);
    let print = |(json, lines): Printed| match arguments.json {
        true => files::print(&format!("{json}\n")),
        false => files::print(&(lines.join("\n") + "\n")),
    };
    let (session, extras) = match &arguments.command {
        Command::Inspect { input, log, flags } => {
            let mut scenario = input.scenario(JobKind::Spread)?;
            log.iter().for_each(|log| flags.name(log, &mut scenario));
            let (printed, problem) = Session::inspect(scenario, threads)?;
            problem.iter().for_each(|problem| files::tell("Note", &explain(problem)));
            return print(printed);
        }
        Command::Spread { input, seeds, runs, exact, extras } => {
            let mut scenario = input.scenario(JobKind::Spread)?;
            (scenario.sampling.runs, scenario.sampling.exact) = (*runs, *exact);
            let mut session = open(scenario)?;
            session.read_seeds(&seeds.seeds, &seeds.seeds_file)?;
            (session, extras)
        }
        Command::Select { input, choice, runs, extras } => {
            let mut scenario = input.scenario(JobKind::Select)?;
            (scenario.sampling.runs, scenario.selection) =
                (*runs, choice.selection(scenario.model.kind));
            let mut session = open(scenario)?;
            session.read_list(NodeList::Include, choice.include.as_deref(), None)?;
            session.read_list(NodeList::Exclude, choice.exclude.as_deref(), None)?;
            session.read_list(NodeList::Ranking, None, choice.ranking.as_deref())?;
            (session, extras)
        }
        Command::Cascade { input, seeds, number } => {
            let mut scenario = input.scenario(JobKind::Spread)?;
            scenario.sampling.cascade = number - 1;
            let mut session = open(scenario)?;
            session.read_seeds(&seeds.seeds, &seeds.seeds_file)?;
            return print(session.cascade()?);
        }
        Command::Learn { lesson, model, extras } => {
            let mut scenario = lesson.scenario(JobKind::Learn);
            let learning = &mut scenario.learning;
            learning.model = model.unwrap_or(if learning.topics > Some(1) {
                ModelKind::Tic
            } else {
                ModelKind::Ic
            });
            (open(scenario)?, extras)
        }
        Command::Evaluate { lesson, split, extras } => {
            (open(Scenario { split: *split, ..lesson.scenario(JobKind::Evaluate) })?, extras)
        }
        Command::Robust { flags, extras } => {
            let mut session = open(flags.scenario(extras.plot.is_some())?)?;
            session.read_seeds(&flags.seeds, &flags.seeds_file)?;
            (session, extras)
        }
        Command::Sample { flags, extras } => (open(flags.scenario()?)?, extras),
        Command::Generate { family, output, planted } => {
            let rng_seed = arguments.rng_seed.unwrap_or(DEFAULT_RNG_SEED);
            return generate::run((*family).into(), planted, rng_seed, output.as_deref())?
                .map_or(Ok(()), print);
        }
        Command::Run { scenario, graph, log, extras } => {
            let (mut scenario, mut project) = read_scenario(scenario)?;
            for (role, flag, path) in [(Role::Network, "--graph", graph), (Role::Log, "--log", log)]
            {
                let Some(path) = path else { continue };
                if scenario.file(role).is_none() {
                    return Err(Problem::new(format!(
                        "{flag}: this scenario names no such file. Leave the flag out."
                    )));
                }
                scenario.edit_file(role, |file| file.name = named(path).name);
                if let Some((_, unpacked)) = &mut project {
                    unpacked.roles.retain(|&own| own != role);
                    (unpacked.has_learned, unpacked.layout) = Default::default();
                }
            }
            (open_from(scenario, project)?, extras)
        }
    };
    let (printed, written) = session.run_job(extras)?;
    print(printed).and(written)
}

/// From a link, a project or a saved scenario, with the names of its own files turned into paths.
fn read_scenario(source: &str) -> Outcome<(Scenario, Option<Project>)> {
    if source.contains(link::MARKER) {
        return Ok((link::decode(source)?, None));
    }
    let path = Path::new(source);
    let bytes = files::read_bytes(path).map_err(Problem::new)?;
    if project::is_project(&bytes) {
        let unpacked = Unpacked::read(source, &bytes)?;
        return Ok((
            Scenario::from_file(source, &unpacked.scenario)?,
            Some((source.to_owned(), unpacked)),
        ));
    }
    let text = decoding::decode(bytes, None).map_err(|error| Problem::reading(source, &error))?;
    let mut scenario = Scenario::from_file(source, &text)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    for role in Role::ALL {
        scenario.edit_file(role, |file| file.name = named(&folder.join(&file.name)).name);
    }
    Ok((scenario, None))
}
