//! A scenario checked against its network: labels become nodes, and the budget fits.

use super::jobs::fit::LearnRequest;
use super::jobs::intervals::OpenIntervals;
use super::jobs::lu_greedy::Goal;
use super::jobs::open::{Overview, Ready};
use super::jobs::race::RaceRequest;
use super::jobs::robust::RobustRequest;
use super::problem::{Outcome, Problem};
use super::scenario::{
    DEFAULT_WIDTH, JobKind, Method, Probabilities, Robustness, Sampling, Scenario, Uncertainty,
};
use super::setup::Setup;
use super::wording::{method_name, model_name};
use crate::engine::graph::Node;
use crate::engine::select::Budget;
use crate::engine::topics::ModelKind;
use crate::formats::node_list;
use crate::formats::text::{counted, quoted};
use std::sync::Arc;

const GREEDY_RUNS: usize = 1_000;
/// Under AIR each run reworks every node for every seed, so by default their product is held to this.
const AIR_GREEDY_WORK: usize = 15_000_000;
const LEAST_GREEDY_RUNS: usize = 20;

/// The lists of nodes in a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeList {
    Seeds,
    Include,
    Exclude,
    Ranking,
    Rival,
}

impl NodeList {
    pub const ALL: [Self; 5] =
        [Self::Seeds, Self::Include, Self::Exclude, Self::Ranking, Self::Rival];

    pub fn name(self) -> &'static str {
        match self {
            Self::Seeds => "Seeds",
            Self::Include => "Forced in",
            Self::Exclude => "Kept out",
            Self::Ranking => "Your ranking",
            Self::Rival => "Seeds of B",
        }
    }

    pub fn of(self, scenario: &Scenario) -> &Vec<String> {
        match self {
            Self::Seeds => &scenario.seeds,
            Self::Include => &scenario.selection.include,
            Self::Exclude => &scenario.selection.exclude,
            Self::Ranking => &scenario.selection.ranking,
            Self::Rival => &scenario.rival.seeds,
        }
    }

    pub fn of_mut(self, scenario: &mut Scenario) -> &mut Vec<String> {
        match self {
            Self::Seeds => &mut scenario.seeds,
            Self::Include => &mut scenario.selection.include,
            Self::Exclude => &mut scenario.selection.exclude,
            Self::Ranking => &mut scenario.selection.ranking,
            Self::Rival => &mut scenario.rival.seeds,
        }
    }

    fn resolve(self, scenario: &Scenario, overview: &Overview) -> Outcome<Vec<Node>> {
        node_list::resolve(self.of(scenario), &overview.labels)
            .map_err(|error| Problem::reading(self.name(), &error))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub nodes: usize,
    pub arcs: usize,
}

impl Size {
    /// The most work that one cascade can take, in the kernels' units.
    pub fn worst_cascade(self) -> usize {
        2 * self.nodes + self.arcs / 2
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpreadRequest {
    pub size: Size,
    pub seeds: Vec<Node>,
    pub sampling: Sampling,
    /// The second case's setup and seeds.
    pub rival: Option<(Arc<Setup>, Vec<Node>)>,
}

/// All that decides which seeds a method chooses, given the network and model.
#[derive(Clone, Debug, PartialEq)]
pub struct ChoiceRequest {
    pub size: Size,
    pub budget: Budget,
    pub epsilon: Option<f64>,
    pub greedy_runs: u32,
    pub rng_seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SelectRequest {
    pub choice: ChoiceRequest,
    pub kind: ModelKind,
    pub popular_and_niche: bool,
    pub methods: Vec<Method>,
    pub ranking: Vec<Node>,
    pub runs: u32,
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub spread: SpreadRequest,
    pub select: SelectRequest,
    /// For learning or testing, once there is a log.
    pub learn: Option<LearnRequest>,
    pub robust: RobustRequest,
    pub race: RaceRequest,
}

impl Request {
    pub fn new(scenario: &Scenario, ready: &Ready) -> Outcome<Self> {
        scenario.check()?;
        check_against_model(scenario)?;
        let (overview, kind) = (&*ready.overview, scenario.model.kind);
        let size = overview.size();
        // Which cascade is played has no bearing on the estimates.
        let settling = scenario.sampling.settling && scenario.job == JobKind::Spread;
        let sampling = Sampling { cascade: 0, settling, ..scenario.sampling };
        let seeds = NodeList::Seeds.resolve(scenario, overview)?;
        let mut notices = Vec::new();
        let budget = budget(scenario, overview, &mut notices)?;
        let ranking = budget.fill(size.nodes, NodeList::Ranking.resolve(scenario, overview)?);
        let mut methods = Vec::new();
        for &method in &scenario.selection.methods {
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        if methods.contains(&Method::Ranking) && ranking.len() < budget.k {
            if ranking.is_empty() || methods[0] == Method::Ranking {
                return Err(Problem::new(format!(
                    "Your ranking: it gives {}, and k is {}. List more nodes, best first, or lower k.",
                    counted(ranking.len(), "seed"),
                    budget.k
                )));
            }
            notices.push(format!(
                "Your ranking gives only {}, so its curve stops there.",
                counted(ranking.len(), "seed")
            ));
        }
        let affordable = match kind {
            ModelKind::Air => AIR_GREEDY_WORK / budget.k / (size.nodes + size.arcs),
            _ => GREEDY_RUNS,
        };
        let splits = Vec::from_iter((scenario.job == JobKind::Evaluate).then_some(scenario.split));
        let learn =
            ready.log.clone().map(|log| LearnRequest { learning: scenario.learning, log, splits });
        let (runs, popular_and_niche) = (sampling.runs, scenario.selection.popular_and_niche);
        let choice = ChoiceRequest {
            size,
            budget,
            epsilon: scenario.selection.epsilon,
            greedy_runs: scenario
                .selection
                .greedy_runs
                .unwrap_or(affordable.clamp(LEAST_GREEDY_RUNS, GREEDY_RUNS) as u32),
            rng_seed: sampling.rng_seed,
        };
        let (goal, intervals) =
            (Goal { choice: choice.clone(), runs }, intervals(scenario, ready)?);
        let Robustness { rule, failure, sweep, .. } = scenario.robustness;
        Ok(Self {
            race: RaceRequest { goal: goal.clone(), race: scenario.race.clone(), rule, failure },
            robust: RobustRequest { goal, intervals, own: seeds.clone(), sweep },
            spread: SpreadRequest { size, rival: rival(scenario, ready, &seeds)?, seeds, sampling },
            select: SelectRequest {
                choice,
                kind,
                popular_and_niche,
                methods,
                ranking,
                runs,
                notices,
            },
            learn,
        })
    }
}

fn rival(
    scenario: &Scenario,
    ready: &Ready,
    first_seeds: &[Node],
) -> Outcome<Option<(Arc<Setup>, Vec<Node>)>> {
    if !scenario.rival.shown || scenario.job != JobKind::Spread {
        return Ok(None);
    }
    let seeds = NodeList::Rival.resolve(scenario, &ready.overview)?;
    let parcel = ready.setup.parcel.clone().filter(|_| scenario.rival.probability.is_none());
    let model = scenario.rival.model(&scenario.model);
    let setup = Arc::new(Setup { model, parcel, ..(*ready.setup).clone() });
    Ok(Some((setup, if seeds.is_empty() { first_seeds.to_vec() } else { seeds })))
}

fn check_against_model(scenario: &Scenario) -> Outcome<()> {
    let (kind, selection) = (scenario.model.kind, &scenario.selection);
    let unsuited = selection.methods.iter().find(|method| !method.suits(kind));
    let message = match (scenario.job, unsuited) {
        (JobKind::Select, Some(&method)) if kind == ModelKind::Air => format!(
            "{}: it relies on gains that only diminish, which AIR does not have. Use greedy or top authorities.",
            method_name(method)
        ),
        (JobKind::Select, Some(&method)) => {
            format!(
                "{}: it has no meaning under {}. Choose another method.",
                method_name(method),
                model_name(kind)
            )
        }
        (JobKind::Select, _) if selection.popular_and_niche && !kind.has_topics() => {
            format!(
                "Popular and niche items: they are the same under {}. Choose a model with topics.",
                model_name(kind)
            )
        }
        (JobKind::Robust | JobKind::Sample, _)
            if !matches!(kind, ModelKind::Ic | ModelKind::Tic) =>
        {
            format!(
                "Robustness: it is defined for a probability on each arc, which {} does not have. Use IC or TIC.",
                model_name(kind)
            )
        }
        (JobKind::Spread, _) if scenario.sampling.exact && kind == ModelKind::Air => {
            "Exact spread: there is none for AIR. Simulate instead, with as many runs as you need."
                .to_owned()
        }
        _ => return Ok(()),
    };
    Err(Problem::new(message))
}

fn intervals(scenario: &Scenario, ready: &Ready) -> Outcome<OpenIntervals> {
    let (robustness, overview) = (&scenario.robustness, &ready.overview);
    let from_file =
        matches!(scenario.model.probabilities, Probabilities::Auto | Probabilities::File);
    let source = match robustness.intervals {
        Uncertainty::Auto
            if ready.fitted().is_some_and(|fitted| fitted.model.evidence.is_some()) =>
        {
            Uncertainty::Learned
        }
        Uncertainty::Auto if from_file && overview.has_bounds => Uncertainty::Columns,
        Uncertainty::Auto if from_file && overview.has_counts => Uncertainty::Counts,
        Uncertainty::Auto => Uncertainty::Width(DEFAULT_WIDTH),
        chosen => chosen,
    };
    let ends: Vec<String> = robustness
        .measured
        .iter()
        .flat_map(|arc| [arc.source.clone(), arc.target.clone()])
        .collect();
    let ends = node_list::resolve_each(&ends, &overview.labels)
        .map_err(|error| Problem::reading("Measured arcs", &error))?;
    let counts = robustness.measured.iter().map(|arc| [arc.successes, arc.trials].map(f64::from));
    let measured = ends.as_chunks().0.iter().copied().zip(counts).collect();
    Ok(OpenIntervals { source, rule: robustness.rule, failure: robustness.failure, measured })
}

fn budget(scenario: &Scenario, overview: &Overview, notices: &mut Vec<String>) -> Outcome<Budget> {
    let forced = NodeList::Include.resolve(scenario, overview)?;
    let excluded = NodeList::Exclude.resolve(scenario, overview)?;
    let kept_out: hashbrown::HashSet<Node> = excluded.iter().copied().collect();
    if let Some(&both) = forced.iter().find(|node| kept_out.contains(*node)) {
        let name = quoted(overview.labels.get(both));
        return Err(Problem::new(format!(
            "Node {name} is both forced in and kept out. Take it off one of the lists."
        )));
    }
    let (asked, eligible) = (scenario.selection.k as usize, overview.labels.len() - excluded.len());
    if forced.len() > asked {
        let forced = counted(forced.len(), "node");
        return Err(Problem::new(format!(
            "Forced in: {forced} do not fit in k = {asked}. Raise k, or force fewer in."
        )));
    }
    if eligible == 0 {
        return Err(Problem::new("Kept out: that is every node. Leave at least one to choose."));
    }
    if asked > eligible {
        notices.push(format!(
            "Number of seeds: k is {asked}, but there are only {} to choose from, so all are seeds. Lower k to get a choice.",
            counted(eligible, "node")
        ));
    }
    Ok(Budget { k: asked.min(eligible), forced, excluded })
}
