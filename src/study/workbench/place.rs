//! Where the user is: in a lesson, in an embedded figure or at the whole workbench.

use super::{Action, Focus, Overlay, Pending, Workbench, cost};
use crate::study::jobs::robust::Origin;
use crate::study::lesson::{Lesson, Step, Verdict};
use crate::study::route::{Part, Route};
use crate::study::scenario::Scenario;
use serde_json::json;
use std::rc::Rc;

#[derive(Default)]
pub struct Place {
    /// Without what the workbench itself holds: the scenario, the overlay and the focus.
    pub route: Route,
    pub lesson: Option<Rc<Lesson>>,
    /// On the latest answer to this step's question.
    pub verdict: Option<Verdict>,
}

impl Place {
    pub(super) fn leave_lesson(&mut self) {
        (self.lesson, self.route.lesson, self.route.step) = (None, None, None);
    }

    /// With its place in the lesson, from 0.
    pub fn step(&self) -> Option<(usize, &Step)> {
        let steps = &self.lesson.as_ref()?.steps;
        let index = self.route.step.unwrap_or(1).clamp(1, steps.len()) - 1;
        Some((index, &steps[index]))
    }

    /// Nothing where everything shows. A lesson's choice comes before that of the page that embeds it.
    pub fn parts(&self) -> Option<Vec<Part>> {
        self.step().and_then(|(_, step)| step.show.clone()).or(self.route.parts().ok()?)
    }
}

impl Workbench {
    /// What the address bar should hold. There is none while a draft is on trial.
    pub fn route(&self) -> Option<Route> {
        let usual =
            self.place.step().and_then(|(_, step)| step.picture).unwrap_or(Overlay::Cascade);
        Some(Route {
            scenario: Some(self.settled_scenario()?.clone()),
            picture: Some(self.overlay).filter(|&overlay| overlay != usual),
            method: self.focus.method,
            set: Some(self.focus.set).filter(|&set| set != Origin::default()),
            sampler: self.focus.sampler,
            ..self.place.route.clone()
        })
    }

    pub(super) fn visit(&mut self, mut route: Route, lesson: Option<Rc<Lesson>>) {
        let last_step = self
            .place
            .step()
            .map(|(index, _)| index)
            .filter(|_| self.place.route.lesson == route.lesson);
        let given = route.scenario.take();
        self.focus = Focus {
            method: route.method,
            set: route.set.unwrap_or_default(),
            sampler: route.sampler,
        };
        self.place = Place { route, lesson, verdict: None };
        let step = self.place.step();
        self.overlay = self
            .place
            .route
            .picture
            .or(step.and_then(|(_, step)| step.picture))
            .unwrap_or(Overlay::Cascade);
        let scenario = match (given, self.place.lesson.as_ref().zip(step)) {
            (Some(given), _) => Ok(given),
            (None, Some((lesson, (index, _)))) => {
                let goes_on = last_step.is_some_and(|last| last + 1 == index);
                lesson.scenario(index, goes_on.then(|| self.scenario()).as_ref())
            }
            (None, None) => Ok(Scenario::first_screen()),
        };
        match scenario {
            Ok(scenario) => {
                if !scenario.network.is_related_to(&self.scenario().network)
                    || self.place.lesson.is_some()
                {
                    self.put_pen_down();
                }
                let excess = cost::excess(&scenario).filter(|_| {
                    self.settled_scenario() != Some(&scenario) || self.opened().is_none()
                });
                let draft = self.draft_of(scenario);
                match excess {
                    Some(excess) => {
                        (self.refusal, self.pending) =
                            (None, Some(Pending::AwaitingClick(draft, excess)))
                    }
                    None => self.propose(draft),
                }
            }
            Err(problem) => self.apply(Action::Refuse(problem)),
        }
    }

    pub(super) fn answer(&mut self, answer: &str) {
        let Some(question) = self.place.step().and_then(|(_, step)| step.question.as_ref()) else {
            return;
        };
        let state = json!({ "scenario": self.scenario().to_value(), "result": self.report() });
        self.place.verdict = Some(question.judge(answer, &state));
    }
}
