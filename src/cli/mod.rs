//! The `kindling` command: arguments, files and threads around the same jobs as the page.

mod arguments;
mod files;
mod prose;
mod session;
pub mod threads;

use crate::engine::generate::Generator;
use crate::formats::edge_list;
use crate::study::problem::{Fix, Outcome, Problem};
use crate::study::request::NodeList;
use crate::study::scenario::{DEFAULT_RNG_SEED, JobKind, Scenario};
use crate::study::{link, wording};
use arguments::{Arguments, Command};
use clap::Parser;
use session::{Printed, Session};
use std::path::Path;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("Error: {}", explain(&problem));
            ExitCode::FAILURE
        }
    }
}

fn explain(problem: &Problem) -> String {
    let fixes = problem.fixes.iter().map(|&fix| {
        let flag = match fix {
            Fix::WeightedCascade => "--prob wc",
            Fix::Normalize => "--normalize",
            Fix::Header(true) => "--header yes",
            Fix::Header(false) => "--header no",
        };
        format!("\n  {}: {flag}", fix.label())
    });
    problem.message.clone() + &fixes.collect::<String>()
}

fn run(arguments: &Arguments) -> Outcome<()> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = arguments.threads.map_or_else(cores, usize::from);
    let open = |mut scenario: Scenario, graph: &Path| {
        scenario.sampling.rng_seed = arguments.rng_seed.unwrap_or(scenario.sampling.rng_seed);
        Session::open(scenario, graph, threads)
    };
    let print = |(json, lines): Printed| match arguments.json {
        true => files::print(&format!("{json}\n")),
        false => files::print(&(lines.join("\n") + "\n")),
    };
    let (session, extras) = match &arguments.command {
        Command::Inspect(input) => {
            let (printed, problem) = open(input.scenario(JobKind::Spread), &input.graph)?.inspect();
            problem.iter().for_each(|problem| eprintln!("Note: {}", explain(problem)));
            return print(printed);
        }
        Command::Spread { input, seeds, runs, exact, extras } => {
            let mut scenario = input.scenario(JobKind::Spread);
            (scenario.sampling.runs, scenario.sampling.exact) = (*runs, *exact);
            let mut session = open(scenario, &input.graph)?;
            session.read_list(
                NodeList::Seeds,
                seeds.seeds.as_deref(),
                seeds.seeds_file.as_deref(),
            )?;
            (session, extras)
        }
        Command::Select { input, choice, runs, extras } => {
            let mut scenario = input.scenario(JobKind::Select);
            (scenario.sampling.runs, scenario.selection) = (*runs, choice.selection());
            let mut session = open(scenario, &input.graph)?;
            session.read_list(NodeList::Include, choice.include.as_deref(), None)?;
            session.read_list(NodeList::Exclude, choice.exclude.as_deref(), None)?;
            session.read_list(NodeList::Ranking, None, choice.ranking.as_deref())?;
            (session, extras)
        }
        Command::Cascade { input, seeds, number } => {
            let mut scenario = input.scenario(JobKind::Spread);
            scenario.sampling.cascade = number - 1;
            let mut session = open(scenario, &input.graph)?;
            session.read_list(
                NodeList::Seeds,
                seeds.seeds.as_deref(),
                seeds.seeds_file.as_deref(),
            )?;
            return print(session.cascade()?);
        }
        Command::Generate { family, output } => {
            let rng_seed = arguments.rng_seed.unwrap_or(DEFAULT_RNG_SEED);
            return generate((*family).into(), rng_seed, output.as_deref(), print);
        }
        Command::Run { scenario, graph, extras } => {
            let (scenario, folder) = match scenario.contains(link::MARKER) {
                true => (link::decode(scenario)?, Path::new(".")),
                false => {
                    (read_scenario(Path::new(scenario))?, files::folder_of(Path::new(scenario)))
                }
            };
            let named = scenario.file().map(|file| folder.join(&file.name));
            if named.is_none() && graph.is_some() {
                return Err(Problem::new(
                    "--graph: this scenario has a network of its own. Leave the flag out.",
                ));
            }
            (open(scenario, &graph.clone().or(named).unwrap_or_default())?, extras)
        }
    };
    let (printed, written) = session.run_job(extras)?;
    print(printed).and(written)
}

fn read_scenario(path: &Path) -> Outcome<Scenario> {
    Scenario::from_file(&path.to_string_lossy(), &files::read_text(path)?)
}

fn generate(
    generator: Generator,
    rng_seed: u64,
    output: Option<&Path>,
    print: impl Fn(Printed) -> Outcome<()>,
) -> Outcome<()> {
    let graph = generator.generate(rng_seed)?.graph;
    let settings = serde_json::to_string(&generator).expect("a generator is plain data");
    let text = edge_list::write(
        &graph,
        &format!("Generated by Kindling from {settings} and random seed {rng_seed}"),
    );
    let Some(path) = output else {
        return files::print(&text);
    };
    files::write(path, &text)?;
    let (nodes, arcs) = (graph.node_count(), graph.arc_count());
    let line = format!(
        "Wrote {}: {}, {nodes} nodes, {arcs} arcs.",
        path.display(),
        wording::generator_name(&generator)
    );
    print((serde_json::json!({ "nodes": nodes, "arcs": arcs }), vec![line]))
}
