//! How many seeds to choose, and by which methods.

use super::{check_runs, refuse_unless};
use crate::engine::select::certificate::GREEDY_RATIO;
use crate::engine::topics::ModelKind;
use crate::study::problem::Outcome;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub k: u32,
    /// The first one gives the answer, and the others are compared with it.
    pub methods: Vec<Method>,
    /// Stops reverse sampling once it has certified `1 - 1/e - epsilon`.
    pub epsilon: Option<f64>,
    /// The worlds in which greedy and CELF measure each gain. The default depends on the model.
    pub greedy_runs: Option<u32>,
    /// Also chooses seeds for a popular item and a niche one.
    pub popular_and_niche: bool,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub ranking: Vec<String>,
}

/// The recommended ones first, and the slow ones last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Rr,
    Authorities,
    TopicBlind,
    Degree,
    DegreeDiscount,
    Pagerank,
    Random,
    Ranking,
    Celf,
    Greedy,
    Optimum,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            k: 5,
            methods: vec![Method::Rr],
            epsilon: None,
            greedy_runs: None,
            popular_and_niche: false,
            include: Vec::new(),
            exclude: Vec::new(),
            ranking: Vec::new(),
        }
    }
}

impl Selection {
    /// Keeps the quick methods first, so that their results need not wait.
    pub fn set_method(&mut self, method: Method, wanted: bool) {
        self.methods.retain(|&listed| listed != method);
        self.methods.extend(wanted.then_some(method));
        self.methods.sort();
    }

    /// Swaps the methods that do not suit a model for its recommended ones.
    pub(super) fn adapt(&mut self, before: ModelKind, kind: ModelKind) {
        if (before == ModelKind::Air) != (kind == ModelKind::Air) {
            self.set_method(Method::Rr, true);
            self.set_method(Method::Authorities, true);
            self.set_method(Method::Greedy, kind == ModelKind::Air);
        }
        if kind.has_topics() && !before.has_topics() {
            self.set_method(Method::TopicBlind, true);
        }
        self.methods.retain(|method| method.suits(kind));
        if self.methods.is_empty() {
            self.methods.push(Method::best_for(kind));
        }
    }

    pub(super) fn check(&self) -> Outcome<()> {
        self.greedy_runs.into_iter().try_for_each(|runs| check_runs("Greedy runs", runs))?;
        refuse_unless(self.k > 0, || "Number of seeds: k is 0. Ask for at least 1.".to_owned())?;
        refuse_unless(!self.methods.is_empty(), || {
            "Methods: none is chosen. Keep at least one.".to_owned()
        })?;
        let epsilon = self.epsilon.unwrap_or(0.1);
        refuse_unless(epsilon > 0.0 && epsilon < GREEDY_RATIO, || {
            format!(
                "Epsilon: {epsilon} is out of range. Use a number above 0 and below 0.63, such as 0.1."
            )
        })
    }
}

impl Method {
    pub const ALL: [Self; 11] = [
        Self::Rr,
        Self::Authorities,
        Self::TopicBlind,
        Self::Degree,
        Self::DegreeDiscount,
        Self::Pagerank,
        Self::Random,
        Self::Ranking,
        Self::Celf,
        Self::Greedy,
        Self::Optimum,
    ];

    pub fn best_for(kind: ModelKind) -> Self {
        if kind == ModelKind::Air { Self::Greedy } else { Self::Rr }
    }

    pub fn suits(self, kind: ModelKind) -> bool {
        match self {
            Self::Rr | Self::Celf | Self::Optimum => kind != ModelKind::Air,
            Self::Authorities => kind == ModelKind::Air,
            Self::TopicBlind => kind.has_topics(),
            _ => true,
        }
    }

    pub fn is_slow(self) -> bool {
        self >= Self::Celf
    }
}
