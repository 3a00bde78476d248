//! Chooses seeds by each method, then scores them all in the same fresh worlds.

use super::compare::Comparison;
use super::greedy::greedy;
use super::heuristics::{Heuristic, Rank, page_rank};
use super::open::ApplyModel;
use super::optimum::optimum;
use super::reverse::reverse_sampling;
use super::spread::Solve;
use crate::engine::curve::{Curves, SeedSets};
use crate::engine::graph::Node;
use crate::engine::matrix::leader;
use crate::engine::random::{Purpose, Stream};
use crate::engine::select::certificate::Certificate;
use crate::engine::statistics::{Estimate, Lift};
use crate::engine::topics::ModelKind;
use crate::formats::text::counted;
use crate::study::crew::Crew;
use crate::study::problem::Outcome;
use crate::study::request::SelectRequest;
use crate::study::scenario::{Item, Method};
use crate::study::scheduler::Partials;

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub method: Method,
    pub sets: SeedSets,
    pub certificate: Option<Certificate>,
    /// What it took, as a phrase. Empty for the heuristics.
    pub effort: String,
    pub seconds: f64,
    /// False while greedy is still adding seeds.
    pub complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub choice: Choice,
    /// By number of seeds, from 1. Empty until it is scored.
    pub spreads: Vec<Estimate>,
    /// The same, less the first entry's in the same worlds.
    pub differences: Vec<Estimate>,
    /// Under AIR, by number of seeds.
    pub lifts: Vec<Lift<Estimate>>,
    pub exact: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selected {
    /// In the order asked for.
    pub entries: Vec<Entry>,
    pub runs: u64,
    /// The first method on a popular item, and then on a niche one.
    pub by_appeal: Vec<Entry>,
}

/// `known` holds choices that an earlier job made for the same [`SelectRequest::choice`].
pub async fn select(
    crew: &Crew,
    request: SelectRequest,
    known: Vec<Choice>,
    partials: &mut Partials<Selected>,
) -> Outcome<Selected> {
    let mut selected = Selected::default();
    for &method in &request.methods {
        let reusable = |choice: &&Choice| {
            choice.method == method && choice.complete && method != Method::Ranking
        };
        let choice = match known.iter().find(reusable) {
            Some(choice) => choice.clone(),
            None => {
                // What is there already need not wait for a slow method.
                if method.is_slow() && selected.entries.iter().any(|entry| entry.spreads.is_empty())
                {
                    selected
                        .score(crew, &request, |selected, curves| {
                            partials.offer(|| selected.clone().scored(curves))
                        })
                        .await?;
                    partials.show(selected.clone());
                }
                let so_far = |choice| partials.offer(|| selected.clone().with(choice));
                choose(crew, &request, method, so_far).await?
            }
        };
        selected = selected.with(choice);
        partials.offer(|| selected.clone());
    }
    selected
        .score(crew, &request, |selected, curves| {
            partials.offer(|| selected.clone().scored(curves))
        })
        .await?;
    for entry in &mut selected.entries {
        let exact = crew.anywhere(Solve::new(entry.choice.sets.largest().to_vec(), false)).await?;
        entry.exact = exact.map(|exact| exact.spread());
    }
    if request.popular_and_niche {
        partials.show(selected.clone());
        let mix = crew.anywhere(ApplyModel).await?.item.map(|item| item.mix).unwrap_or_default();
        for item in [Item::Popular, Item::Niche(leader(&mix) as u32)] {
            let crew = &crew.with(|setup| setup.model.item = item);
            let mut alone =
                Selected::default().with(choose(crew, &request, request.methods[0], |_| {}).await?);
            alone.score(crew, &request, |_, _| {}).await?;
            selected.by_appeal.extend(alone.entries);
        }
    }
    Ok(selected)
}

async fn choose(
    crew: &Crew,
    request: &SelectRequest,
    method: Method,
    mut so_far: impl FnMut(Choice),
) -> Outcome<Choice> {
    let (started, budget) = (crew.now(), &request.choice.budget);
    crew.report("Choosing seeds", 0.0);
    let choice = |sets, effort| Choice {
        method,
        sets,
        certificate: None,
        effort,
        seconds: crew.now() - started,
        complete: true,
    };
    let listed = |seeds: Vec<Node>| choice(SeedSets::Nested(seeds), String::new());
    // Under AIR, what needs probabilities on the arcs takes those of IC.
    let needs_arcs = matches!(method, Method::DegreeDiscount | Method::Pagerank)
        && request.kind == ModelKind::Air;
    let crew = &match needs_arcs || method == Method::TopicBlind {
        true => crew.with(|setup| setup.model = setup.model.blind()),
        false => crew.clone(),
    };
    let rank = |heuristic| crew.anywhere(Rank(heuristic, budget.clone()));
    Ok(match method {
        Method::Rr | Method::TopicBlind if budget.free_places() == 0 => {
            listed(budget.forced.clone())
        }
        Method::Rr | Method::TopicBlind => {
            let chosen = reverse_sampling(crew, &request.choice).await?;
            let effort = counted(chosen.sets as usize, "reverse-reachable set");
            Choice {
                // A certificate for another model says nothing about this item.
                certificate: (method == Method::Rr).then_some(chosen.certificate),
                ..choice(SeedSets::Nested(chosen.seeds), effort)
            }
        }
        Method::Greedy | Method::Celf => {
            let on_seed =
                |seeds: &[Node]| so_far(Choice { complete: false, ..listed(seeds.to_vec()) });
            let (seeds, gains) =
                greedy(crew, &request.choice, method == Method::Celf, on_seed).await?;
            let runs = counted(request.choice.greedy_runs as usize, "run");
            choice(SeedSets::Nested(seeds), format!("{}, each from {runs}", counted(gains, "gain")))
        }
        Method::Optimum => {
            let (sets, tried) = optimum(crew, &request.choice).await?;
            choice(SeedSets::Separate(sets), counted(tried, "exact spread"))
        }
        Method::Authorities => listed(rank(Heuristic::Authorities).await?),
        Method::Degree => listed(rank(Heuristic::Degree).await?),
        Method::DegreeDiscount => listed(rank(Heuristic::DegreeDiscount).await?),
        Method::Random => {
            listed(rank(Heuristic::Random { rng_seed: request.choice.rng_seed }).await?)
        }
        Method::Pagerank => listed(page_rank(crew, budget).await?),
        Method::Ranking => listed(request.ranking.clone()),
    })
}

impl Selected {
    pub fn entry_or_first(&self, method: Option<Method>) -> Option<&Entry> {
        let scored = |method| {
            self.entries
                .iter()
                .find(|entry| entry.choice.method == method && !entry.spreads.is_empty())
        };
        let asked = self.entries.iter().find(|entry| Some(entry.choice.method) == method);
        // Top authorities only stand in until greedy has finished.
        asked.or(scored(Method::Authorities).and(scored(Method::Greedy))).or(self.entries.first())
    }

    fn with(mut self, choice: Choice) -> Self {
        self.entries.push(Entry {
            choice,
            spreads: Vec::new(),
            differences: Vec::new(),
            lifts: Vec::new(),
            exact: None,
        });
        self
    }

    async fn score(
        &mut self,
        crew: &Crew,
        request: &SelectRequest,
        mut on_curves: impl FnMut(&Self, &Curves),
    ) -> Outcome<()> {
        let sets = self.entries.iter().map(|entry| entry.choice.sets.clone()).collect();
        let stream = Stream::new(request.choice.rng_seed, Purpose::Score);
        let mut comparison = Comparison::new(sets, stream, request.choice.size);
        let on_progress = |curves: &Curves| {
            crew.report("Scoring on fresh runs", curves.runs() as f64 / f64::from(request.runs));
            if curves.runs() >= 2 {
                on_curves(self, curves);
            }
        };
        comparison.extend(crew, request.runs.into(), on_progress).await?;
        comparison.bound(crew).await?;
        *self = std::mem::take(self).scored(&comparison.curves);
        Ok(())
    }

    fn scored(mut self, curves: &Curves) -> Self {
        self.runs = curves.runs();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            (entry.spreads, entry.differences) = (curves.spreads(index), curves.differences(index));
            entry.lifts = curves.lifts(index);
        }
        self
    }
}

impl Entry {
    pub fn seeds(&self) -> &[Node] {
        self.choice.sets.largest()
    }

    /// What each seed adds to those before it. Empty where the sets are not nested.
    pub fn gains(&self) -> Vec<f64> {
        let SeedSets::Nested(_) = self.choice.sets else {
            return Vec::new();
        };
        let effects = self.effects();
        let before = std::iter::once(0.0).chain(effects.iter().map(|effect| effect.mean));
        effects.iter().zip(before).map(|(effect, before)| effect.mean - before).collect()
    }

    pub fn effect_name(&self) -> &'static str {
        if self.lifts.is_empty() { "Spread" } else { "Lift" }
    }

    /// What the seeds bring about, by their number: the lift under AIR, and otherwise the spread.
    pub fn effects(&self) -> Vec<Estimate> {
        match self.lifts.is_empty() {
            true => self.spreads.clone(),
            false => self.lifts.iter().map(|point| point.lift).collect(),
        }
    }
}
