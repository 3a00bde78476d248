//! The messages between the scheduler and its workers.

use super::jobs::{cascade, compare, greedy, heuristics, open, optimum, picture, reverse, spread};
use super::problem::Outcome;
use super::scenario::{ModelSpec, Source};
use super::worker::{Context, Release};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub type JobId = u64;

/// Says which network a task is about. Each worker builds its own copy from this, once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetworkKey {
    pub source: Source,
    /// Where the adapter finds a file's bytes: a path, or a blob's address.
    pub locator: String,
}

impl NetworkKey {
    pub fn new(source: &Source, locator: &str) -> Self {
        let mut source = source.clone();
        // The fingerprint is learned by loading, and must not make the network look like another.
        if let Source::File(file) = &mut source {
            file.fingerprint = None;
        }
        Self { source, locator: locator.to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub network: NetworkKey,
    pub model: ModelSpec,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub job: JobId,
    pub setup: Arc<Setup>,
    /// Whether the worker can reach the memory in which jobs keep state between tasks.
    pub at_home: bool,
    pub task: Task,
}

/// A worker answers its orders in turn, so a reply needs no address.
pub type Reply = Outcome<Output>;

/// One slice of a job.
pub trait Work {
    type Output;

    fn run(self, context: &mut Context) -> Outcome<Self::Output>;
}

/// Ties a kind of work to its variants of [`Task`] and [`Output`].
pub trait Message: Work + Into<Task> + 'static {
    fn unpack(output: Output) -> Self::Output;
}

macro_rules! tasks {
    ($($name:ident: $work:ty),* $(,)?) => {
        #[derive(Serialize, Deserialize)]
        pub enum Task { $($name($work)),* }

        #[derive(Serialize, Deserialize)]
        pub enum Output { $($name(<$work as Work>::Output)),* }

        impl Task {
            pub fn run(self, context: &mut Context) -> Reply {
                match self { $(Self::$name(work) => work.run(context).map(Output::$name)),* }
            }
        }

        $(
            impl From<$work> for Task {
                fn from(work: $work) -> Self { Self::$name(work) }
            }

            impl Message for $work {
                fn unpack(output: Output) -> Self::Output {
                    match output {
                        Output::$name(output) => output,
                        _ => unreachable!("a worker answers its orders in turn"),
                    }
                }
            }
        )*
    };
}

tasks! {
    Release: Release,
    Load: open::Load,
    Describe: open::Describe,
    ApplyModel: open::ApplyModel,
    Sketch: picture::Sketch,
    Relax: picture::Relax,
    Play: cascade::Play,
    Simulate: spread::Simulate,
    Solve: spread::Solve,
    Score: compare::Score,
    Rank: heuristics::Rank,
    Iterate: heuristics::Iterate,
    Measure: greedy::Measure,
    Enumerate: optimum::Enumerate,
    NewPool: reverse::NewPool,
    Draw: reverse::Draw,
    Deliver: reverse::Deliver,
    Choose: reverse::Choose,
}
