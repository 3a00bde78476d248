//! The messages between the scheduler and its workers.

use super::jobs::{
    cascade, compare, evaluate, export, findings, fit, greedy, heuristics, intake, intervals, log,
    open, optimum, parameters, picture, race, reverse, spread,
};
use super::problem::Outcome;
use super::setup::{Contents, Setup};
use super::worker::{Context, Release, lost};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Names the state that a crew keeps in its home worker.
pub type SessionId = u64;

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub session: SessionId,
    pub setup: Arc<Setup>,
    /// Those of the setup's parcel, if the worker does not have them.
    pub contents: Option<Arc<Contents>>,
    /// Whether the worker can reach the session.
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
    (light { $($light:ident: $light_work:ty,)* } others { $($other:ident: $other_work:ty,)* }) => {
        tasks! { $($light: $light_work,)* $($other: $other_work,)* }

        impl Task {
            /// Only the first screen's tasks, so that a worker which uses this is small.
            pub fn run_light(self, context: &mut Context) -> Reply {
                match self {
                    $(Self::$light(work) => work.run(context).map(Output::$light),)*
                    _ => Err(lost()),
                }
            }
        }
    };
    ($($name:ident: $work:ty,)*) => {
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
    light {
        Release: Release,
        Load: open::Load,
        Describe: open::Describe,
        ApplyModel: open::ApplyModel,
        Sketch: picture::Sketch,
        Relax: picture::Relax,
        Play: cascade::Play,
        Simulate: spread::Simulate,
        Solve: spread::Solve,
        BoundSteps: spread::BoundSteps,
        Score: compare::Score,
        BoundCurves: compare::BoundCurves,
        Rank: heuristics::Rank,
        Iterate: heuristics::Iterate,
        NewPool: reverse::NewPool,
        Draw: reverse::Draw,
        Deliver: reverse::Deliver,
        Choose: reverse::Choose,
        Plant: parameters::Plant,
    }
    others {
        Measure: greedy::Measure,
        Enumerate: optimum::Enumerate,
        DescribeLog: log::DescribeLog,
        Obtain: parameters::Obtain,
        WriteModel: parameters::WriteModel,
        OpenLearner: fit::OpenLearner,
        Climb: fit::Climb,
        CollectArcs: fit::CollectArcs,
        OpenShard: fit::OpenShard,
        PassShard: fit::PassShard,
        OpenClimber: fit::OpenClimber,
        Tell: fit::Tell,
        CollectAir: fit::CollectAir,
        Survey: findings::Survey,
        OpenJudge: evaluate::OpenJudge,
        JudgeSome: evaluate::JudgeSome,
        OpenIntervals: intervals::OpenIntervals,
        Pick: intervals::Pick,
        Suspects: intervals::Suspects,
        TrueRatios: intervals::TrueRatios,
        OpenExperiment: race::OpenExperiment,
        Observe: race::Observe,
        Identify: intake::Identify,
        Peek: intake::Peek,
        Recall: intake::Recall,
        WriteNetwork: export::WriteNetwork,
        Pack: export::Pack,
        ListArcs: export::ListArcs,
    }
}
