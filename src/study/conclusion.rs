//! A finished job with what it rests on, and the forms in which it leaves Kindling.

use super::chart::Chart;
use super::charts;
use super::jobs::evaluate::Evaluated;
use super::jobs::learn::Learned;
use super::jobs::race::Raced;
use super::jobs::robust::Robust;
use super::jobs::select::{Entry, Selected};
use super::jobs::spread::{Order, Spread};
use super::report::Subject;
use super::request::Request;
use super::scenario::{Method, Uncertainty};
use super::summary::{self, Block};
use crate::engine::graph::Node;
use crate::engine::statistics::{Estimate, chance_interval};
use crate::formats::export::sheet::{self, Cell};
use serde_json::Value;
use std::rc::Rc;

#[derive(Clone)]
pub enum Finished {
    Spread(Rc<Spread>),
    /// With the method to lead with, if the user has picked one.
    Selected(Rc<Selected>, Option<Method>),
    Robust(Rc<Robust>),
    Raced(Rc<Raced>),
    Learned(Rc<Learned>),
    Evaluated(Rc<Evaluated>),
}

pub struct Conclusion<'a> {
    pub subject: Subject<'a>,
    pub request: &'a Request,
    pub result: Finished,
}

fn leading(selected: &Selected, method: Option<Method>) -> &Entry {
    selected.entry_or_first(method).expect("a method was asked for")
}

impl Conclusion<'_> {
    /// Lists each node's chance only `with_chances`, as that can run to millions of lines.
    pub fn report(&self, with_chances: bool) -> Value {
        let subject = self.subject;
        match &self.result {
            Finished::Spread(spread) => subject.spread(spread, with_chances),
            Finished::Selected(selected, _) => subject.select(selected),
            Finished::Robust(robust) => subject.robust(robust),
            Finished::Raced(raced) => subject.race(&self.request.race, raced),
            Finished::Learned(learned) => subject.learn(learned).unwrap_or_default(),
            Finished::Evaluated(evaluated) => subject.evaluate(evaluated),
        }
    }

    pub fn summary(&self, with_chances: bool) -> Vec<Block> {
        let subject = self.subject;
        match &self.result {
            Finished::Spread(spread) => summary::spread(subject, spread, with_chances),
            Finished::Selected(all, method) => summary::select(subject, all, leading(all, *method)),
            Finished::Robust(robust) => summary::robust(subject, robust),
            Finished::Raced(raced) => summary::race(subject, &self.request.race, raced),
            Finished::Learned(learned) => summary::learn(subject, learned),
            Finished::Evaluated(evaluated) => summary::evaluate(subject, evaluated),
        }
    }

    pub fn title(&self) -> &'static str {
        match self.result {
            Finished::Spread(_) => "How far these seeds reach",
            Finished::Selected(..) => "Whom to tell first",
            Finished::Robust(_) => "Seeds that hold up under uncertainty",
            Finished::Raced(_) => "What sampling buys",
            Finished::Learned(_) => "What the log shows",
            Finished::Evaluated(_) => "Do the models predict unseen actions?",
        }
    }

    /// The one that says most.
    pub fn chart(&self) -> Option<Chart> {
        Some(match &self.result {
            Finished::Spread(spread) if spread.tally.runs() == 0 => return None,
            Finished::Spread(spread) if !spread.settling.is_empty() => charts::settling(spread),
            Finished::Spread(spread) if spread.rival.is_some() => charts::reach_by_step(spread),
            Finished::Spread(spread) => charts::sizes(&spread.tally),
            Finished::Selected(all, _) if all.by_appeal.is_empty() => charts::spread_by_seeds(all),
            Finished::Selected(all, _) => charts::popular_and_niche(all),
            Finished::Robust(robust) if robust.sweep.is_empty() => return None,
            Finished::Robust(robust) => {
                let source = self.request.robust.intervals.source;
                charts::gap_by_width(robust, matches!(source, Uncertainty::Relative(_)))
            }
            Finished::Raced(raced) => charts::race(raced),
            Finished::Learned(learned) => charts::convergence(&learned.runs),
            Finished::Evaluated(evaluated) => charts::roc(evaluated, 0),
        })
    }

    pub fn seeds(&self) -> &[Node] {
        match &self.result {
            Finished::Spread(spread) => &spread.seeds,
            Finished::Selected(all, method) => leading(all, *method).seeds(),
            Finished::Robust(robust) => robust.gap.seeds(),
            Finished::Raced(raced) => raced.lanes[0].gap.seeds(),
            Finished::Learned(_) | Finished::Evaluated(_) => &[],
        }
    }

    /// As CSV: the chosen seeds, or for given seeds everyone's chance of being reached.
    pub fn list(&self) -> Option<String> {
        let (name, gains, totals) = match &self.result {
            Finished::Spread(spread) => return Some(self.chances(spread)),
            Finished::Selected(all, method) => {
                let entry = leading(all, *method);
                (entry.effect_name().to_lowercase(), entry.gains(), entry.effects())
            }
            Finished::Robust(robust) => {
                ("worst_spread".to_owned(), Vec::new(), vec![robust.gap.worst])
            }
            Finished::Raced(raced) => {
                ("worst_spread".to_owned(), Vec::new(), vec![raced.lanes[0].gap.worst])
            }
            Finished::Learned(_) | Finished::Evaluated(_) => return None,
        };
        let seeds = self.seeds();
        let rows = seeds.iter().enumerate().map(|(index, &seed)| {
            // Without gains the seeds are in no order, so only the whole list has a spread.
            let total = match gains.is_empty() {
                true => totals.last().filter(|_| index + 1 == seeds.len()),
                false => totals.get(index),
            };
            let figures = |total: &Estimate| [total.mean, total.interval().0, total.interval().1];
            let figures = total.map_or([None; 3], |total| figures(total).map(Some));
            let numbers = [gains.get(index).copied()].into_iter().chain(figures).map(Cell::from);
            [Cell::Number(index as f64 + 1.0)]
                .into_iter()
                .chain(self.names(seed))
                .chain(numbers)
                .collect()
        });
        let header = self.header(&["rank", "seed"], &["gain", &name, "lower", "upper"]);
        Some(sheet::write([header].into_iter().chain(rows)))
    }

    fn chances(&self, spread: &Spread) -> String {
        let (tally, others) = (&spread.tally, spread.others(Order::Likeliest, usize::MAX));
        let rows = spread.seeds.iter().chain(&others).map(|&node| {
            let chance = spread.chance(node);
            let (lower, upper) = match tally.runs() == 0 || spread.seeds.contains(&node) {
                true => (chance, chance),
                false => chance_interval(tally.hits()[node as usize].into(), tally.runs()),
            };
            self.names(node).chain([chance, lower, upper].map(Cell::Number)).collect()
        });
        sheet::write(
            [self.header(&["node"], &["chance", "lower", "upper"])].into_iter().chain(rows),
        )
    }

    fn header(&self, before: &[&str], after: &[&str]) -> Vec<Cell> {
        let id = self.subject.ready.overview.ids.as_ref().map(|_| &"id");
        before.iter().chain(id).chain(after).map(|&name| name.into()).collect()
    }

    /// Its label, and its id if it has one besides.
    fn names(&self, node: Node) -> impl Iterator<Item = Cell> {
        let overview = &self.subject.ready.overview;
        [&overview.labels].into_iter().chain(&overview.ids).map(move |names| names.get(node).into())
    }
}
