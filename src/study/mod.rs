//! The whole application without a screen. Like the layers below, it knows no browser, file,
//! thread or source of entropy, and is told the time only to report it.

pub mod built_in;
pub mod chart;
pub mod charts;
pub mod conclusion;
pub mod crew;
pub mod figure;
pub mod item;
pub mod jobs;
pub mod lesson;
pub mod link;
mod loading;
pub mod model;
pub mod problem;
pub mod report;
pub mod request;
pub mod route;
pub mod scenario;
pub mod scheduler;
pub mod setup;
pub mod summary;
pub mod task;
pub mod verdicts;
pub mod wording;
pub mod workbench;
pub mod worker;
