//! The small real networks that ship with Kindling.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BuiltIn {
    Karate,
    LesMiserables,
    Florentine,
}

impl BuiltIn {
    pub const ALL: [Self; 3] = [Self::Karate, Self::LesMiserables, Self::Florentine];

    pub fn name(self) -> &'static str {
        match self {
            Self::Karate => "Karate club",
            Self::LesMiserables => "Les Misérables",
            Self::Florentine => "Florentine families",
        }
    }

    pub fn edge_list(self) -> &'static str {
        match self {
            Self::Karate => include_str!("../../static/networks/karate.txt"),
            Self::LesMiserables => include_str!("../../static/networks/les-miserables.txt"),
            Self::Florentine => include_str!("../../static/networks/florentine.txt"),
        }
    }

    /// What it is and who collected it, which stands on the file's second line.
    pub fn credit(self) -> &'static str {
        self.edge_list().lines().nth(1).map_or("", |line| line.trim_start_matches("# "))
    }
}
