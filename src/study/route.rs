//! All that an address says: a scenario, and after it `&name=value` for how the page shows it.

use super::jobs::robust::Origin;
use super::link;
use super::problem::{Outcome, Problem};
use super::scenario::{Method, Scenario};
use super::workbench::Overlay;
use crate::engine::robust::experiment::Sampler;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

/// Unknown names are ignored, as other sites append their own to links.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Route {
    #[serde(skip)]
    pub scenario: Option<Scenario>,
    /// The name of a file of lessons/, which may be a gallery entry.
    pub lesson: Option<String>,
    /// From 1.
    pub step: Option<usize>,
    pub shelf: Option<Shelf>,
    pub picture: Option<Overlay>,
    pub method: Option<Method>,
    pub set: Option<Origin>,
    pub sampler: Option<Sampler>,
    /// The parts to show, between dots.
    pub embed: Option<String>,
    pub size: Option<Size>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shelf {
    Lessons,
    Gallery,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Presenter,
}

/// What a lesson or an embedded figure may show, besides the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Views,
    Network,
    Drawing,
    Model,
    Probability,
    Item,
    Seeds,
    Rival,
    Count,
    Methods,
    Runs,
    Topics,
    Width,
    Toolbar,
    Timeline,
    Results,
    Charts,
    Tables,
    Effort,
}

impl Part {
    /// Each with its plain name.
    pub const ALL: [(Self, &'static str); 19] = [
        (Self::Timeline, "Timeline"),
        (Self::Toolbar, "Search and picture switch"),
        (Self::Item, "Topic mix"),
        (Self::Results, "Main result"),
        (Self::Charts, "Charts"),
        (Self::Tables, "Tables"),
        (Self::Effort, "Work done"),
        (Self::Views, "Views"),
        (Self::Network, "Network"),
        (Self::Drawing, "Drawing tools"),
        (Self::Model, "Model"),
        (Self::Probability, "Probability"),
        (Self::Seeds, "Picking seeds"),
        (Self::Rival, "Side by side"),
        (Self::Count, "Number of seeds"),
        (Self::Methods, "Methods"),
        (Self::Runs, "Runs"),
        (Self::Topics, "Topics to learn"),
        (Self::Width, "Intervals"),
    ];

    pub fn join(parts: &[Self]) -> String {
        parts.iter().map(|part| format!("{part:?}").to_lowercase()).collect::<Vec<_>>().join(".")
    }
}

impl Route {
    /// With its `#`, or empty.
    pub fn read(fragment: &str) -> Outcome<Self> {
        let route: Self =
            serde_urlencoded::from_str(fragment.trim_start_matches('#')).map_err(invalid)?;
        route.parts()?;
        let scenario = fragment.starts_with(link::MARKER).then(|| link::decode(fragment));
        Ok(Self { scenario: scenario.transpose()?, ..route })
    }

    pub fn write(&self) -> String {
        let rest = serde_urlencoded::to_string(self).expect("it is plain data");
        match self.scenario.as_ref().map(link::encode) {
            Some(link) if rest.is_empty() => link,
            Some(link) => format!("{link}&{rest}"),
            None => format!("#{rest}"),
        }
    }

    /// Nothing unless it is embedded.
    pub fn parts(&self) -> Outcome<Option<Vec<Part>>> {
        let part = |name: &str| Part::deserialize(name.into_deserializer()).map_err(invalid);
        let parts = |list: &String| {
            list.split(['.', ',']).filter(|name| !name.is_empty()).map(part).collect()
        };
        self.embed.as_ref().map(parts).transpose()
    }
}

fn invalid(error: serde::de::value::Error) -> Problem {
    Problem::new(format!("The link is not valid: {error}. Correct it, or copy the address again."))
}
