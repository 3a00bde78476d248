//! A lesson or a gallery entry: text and scenarios, read from a file under lessons/.

use super::link;
use super::problem::{Outcome, Problem};
use super::route::Part;
use super::scenario::Scenario;
use super::wording::rounded;
use super::workbench::Overlay;
use crate::formats::typed::Typed;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// The names of the files, in order.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Index {
    pub lessons: Vec<String>,
    pub gallery: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub title: String,
    pub summary: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub title: String,
    /// Paragraphs, with `**` around what is bold.
    pub text: Vec<String>,
    #[serde(rename = "try")]
    pub things_to_try: Vec<String>,
    /// A scenario, or a link to one. Left out, it is the last step's.
    scenario: Value,
    /// New values in the scenario, by JSON pointer.
    set: Map<String, Value>,
    /// For each pointer, where in the student's last scenario its value comes from.
    keep: Map<String, Value>,
    /// Left out, the whole workbench shows.
    pub show: Option<Vec<Part>>,
    pub picture: Option<Overlay>,
    pub question: Option<Question>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub ask: String,
    pub check: Check,
    /// Shown once it is right.
    pub because: String,
    /// Shown while it is wrong.
    pub hint: String,
}

/// Pointers lead into `{"scenario": …, "result": …}`, with the result as "Save results" gives it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Check {
    /// `right` counts from 1.
    Choice {
        options: Vec<String>,
        right: usize,
    },
    /// `of` is a pointer, or the number itself.
    Number {
        of: Value,
        within: f64,
    },
    Goal(Vec<Condition>),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// A list counts as its length.
    of: String,
    least: Option<f64>,
    most: Option<f64>,
    /// What to say if it fails, with `{}` for the value.
    otherwise: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub answer: String,
    pub is_right: bool,
    pub text: String,
}

/// Where a name's file is. A name from a link must not lead anywhere else.
pub fn path(name: &str) -> Outcome<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    match !name.is_empty() && name.chars().all(is_plain) {
        true => Ok(format!("lessons/{name}.json")),
        false => Err(Problem::new(
            "Lesson: its name may have only letters, digits, - and _. Check the link.",
        )),
    }
}

pub fn parse<T: DeserializeOwned>(path: &str, text: &str) -> Outcome<T> {
    serde_json::from_str(text)
        .map_err(|error| Problem::new(format!("{path} is not valid: {error}. Correct it there.")))
}

impl Lesson {
    /// Checks every step, so that a teacher hears of a slip before a class does.
    pub fn read(path: &str, text: &str) -> Outcome<Self> {
        let lesson: Self = parse(path, text)?;
        let in_step =
            |step: usize, what| Problem::new(format!("{path}, step {}: {what}", step + 1));
        if lesson.steps.is_empty() {
            return Err(Problem::new(format!("{path} has no steps. Add one.")));
        }
        for (index, step) in lesson.steps.iter().enumerate() {
            let scenario =
                lesson.scenario(index, None).map_err(|problem| in_step(index, problem.message))?;
            lesson
                .scenario(index, Some(&scenario))
                .map_err(|problem| in_step(index, problem.message))?;
            if let Some(Question { check: Check::Choice { options, right }, .. }) = &step.question
                && !(1..=options.len()).contains(right)
            {
                return Err(in_step(
                    index,
                    format!("there is no option {right}. Count them from 1."),
                ));
            }
        }
        Ok(lesson)
    }

    /// As a step opens. `before` is what the student left the step before it with.
    pub fn scenario(&self, step: usize, before: Option<&Scenario>) -> Outcome<Scenario> {
        let steps = &self.steps[..=step];
        let first = steps.iter().rposition(|step| !step.scenario.is_null());
        let first =
            first.ok_or_else(|| Problem::new("it has no scenario. Give it one, or a link."))?;
        let start = match &steps[first].scenario {
            Value::String(address) => link::decode(address)?,
            json => Scenario::from_json(&json.to_string())?,
        };
        let mut scenario = start.to_value();
        let missing = |pointer: &str| {
            Problem::new(format!("a scenario has no {pointer}. Save one to see its names."))
        };
        let mut changes: Vec<(&String, Value)> = steps[first..]
            .iter()
            .flat_map(|step| &step.set)
            .map(|(to, value)| (to, value.clone()))
            .collect();
        if let Some(before) = before.map(Scenario::to_value) {
            for (to, from) in &steps[step].keep {
                let from = from.as_str().unwrap_or_default();
                let kept = before.pointer(from).ok_or_else(|| missing(from))?;
                changes.extend((*kept != Value::Array(Vec::new())).then(|| (to, kept.clone())));
            }
        }
        for (pointer, value) in changes {
            *scenario.pointer_mut(pointer).ok_or_else(|| missing(pointer))? = value;
        }
        Scenario::from_json(&scenario.to_string())
    }
}

impl Question {
    /// `answer` is an option's text or a typed number. A goal takes none.
    pub fn judge(&self, answer: &str, state: &Value) -> Verdict {
        let value = |pointer: &str| {
            let value = state.pointer(pointer);
            let length = value.and_then(Value::as_array).map(|list| list.len() as f64);
            let absent =
                || format!("There is no {pointer} yet. Let the result finish, and check again.");
            length.or(value.and_then(Value::as_f64)).ok_or_else(absent)
        };
        let or_hint = |is_right: bool| is_right.then_some(()).ok_or_else(|| self.hint.clone());
        let outcome = match &self.check {
            Check::Choice { options, right } => or_hint(options[right - 1] == answer),
            Check::Number { of, within } => {
                let right = of.as_f64().map_or_else(|| value(of.as_str().unwrap_or_default()), Ok);
                let typed = f64::read(answer).map_err(|error| error.to_string());
                typed.and_then(|typed| or_hint((typed - right?).abs() <= *within))
            }
            Check::Goal(conditions) => conditions.iter().try_for_each(|condition| {
                let (value, Condition { least, most, otherwise, .. }) =
                    (value(&condition.of)?, condition);
                let holds = least.is_none_or(|least| value >= least)
                    && most.is_none_or(|most| value <= most);
                or_hint(holds).map_err(|hint| {
                    format!("{} {hint}", otherwise.replace("{}", &rounded(value, 3)))
                })
            }),
        };
        Verdict {
            answer: answer.to_owned(),
            is_right: outcome.is_ok(),
            text: outcome.err().unwrap_or_else(|| self.because.clone()),
        }
    }
}
