//! The flags of `generate`.

use super::by_name;
use crate::engine::generate::Generator;
use crate::engine::planted::Planting;
use crate::engine::topics::ModelKind;
use clap::{Args, Subcommand};
use std::path::PathBuf;

#[derive(Clone, Copy, Subcommand)]
pub enum Family {
    /// Every pair is linked with the same chance
    #[command(visible_alias = "er")]
    ErdosRenyi {
        #[arg(short, long)]
        nodes: u32,
        /// Mean number of neighbours
        #[arg(long, default_value_t = 6.0)]
        degree: f64,
    },
    /// Newcomers prefer those who have many links
    #[command(visible_alias = "ba")]
    BarabasiAlbert {
        #[arg(short, long)]
        nodes: u32,
        /// Links that each newcomer makes
        #[arg(long, default_value_t = 2)]
        links: u32,
    },
    /// A ring with shortcuts
    #[command(visible_alias = "ws")]
    WattsStrogatz {
        #[arg(short, long)]
        nodes: u32,
        /// Neighbours on the ring, an even number
        #[arg(long, default_value_t = 4)]
        neighbours: u32,
        /// Share of links moved at random
        #[arg(long, default_value_t = 0.05)]
        rewire: f64,
    },
    /// Equal groups, each with a few hubs
    Communities {
        #[arg(short, long)]
        nodes: u32,
        #[arg(long, default_value_t = 3)]
        groups: u32,
        /// Mean number of neighbours
        #[arg(long, default_value_t = 5.0)]
        degree: f64,
        /// Share of links between groups
        #[arg(long, default_value_t = 0.04)]
        mixing: f64,
    },
    /// A rectangle of nodes, each linked to the four beside it
    Grid {
        #[arg(long)]
        rows: u32,
        #[arg(long)]
        columns: u32,
    },
}

impl From<Family> for Generator {
    fn from(family: Family) -> Self {
        match family {
            Family::ErdosRenyi { nodes, degree } => Self::ErdosRenyi { nodes, degree },
            Family::BarabasiAlbert { nodes, links } => Self::BarabasiAlbert { nodes, links },
            Family::WattsStrogatz { nodes, neighbours, rewire } => {
                Self::WattsStrogatz { nodes, neighbours, rewire }
            }
            Family::Communities { nodes, groups, degree, mixing } => {
                Self::Communities { nodes, groups, degree, mixing }
            }
            Family::Grid { rows, columns } => Self::Grid { rows, columns },
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Planted topics")]
pub struct Planted {
    /// Plant this many topics, and write each arc's probabilities as columns p1, p2 and so on
    #[arg(long, global = true, value_name = "K")]
    topics: Option<u32>,
    /// Write a log simulated from them
    #[arg(long, global = true, value_name = "FILE", requires = "topics")]
    pub log: Option<PathBuf>,
    /// Write the tags of its items
    #[arg(long, global = true, value_name = "FILE", requires = "topics")]
    pub item_tags: Option<PathBuf>,
    /// Write the true parameters as a model file
    #[arg(long, global = true, value_name = "FILE", requires = "topics")]
    pub params: Option<PathBuf>,
    /// The model that makes the log: ic, lt, tic, tlt or air
    #[arg(long, global = true, default_value = "tic", value_parser = by_name::<ModelKind>, requires = "topics")]
    model: ModelKind,
    #[arg(long, global = true, value_name = "N", default_value_t = Planting::default().items, requires = "topics")]
    items: u32,
    /// The users who start each item
    #[arg(long, global = true, value_name = "N", default_value_t = Planting::default().starters, requires = "topics")]
    starters: u32,
    /// About how many others an adopter convinces, among those who like the topic
    #[arg(long, global = true, default_value_t = Planting::default().strength, requires = "topics")]
    strength: f64,
    /// Let each item mix two topics
    #[arg(long, global = true, requires = "topics")]
    blended: bool,
}

impl Planted {
    pub fn planting(&self, rng_seed: u64) -> Option<Planting> {
        let Self { model, items, starters, strength, blended, .. } = *self;
        Some(Planting { topics: self.topics?, strength, items, starters, blended, model, rng_seed })
    }
}
