//! The page's workbench without the page: separate workers, and every message through the codec.

use kindling::study::jobs::export::Export;
use kindling::study::jobs::intake::TOP_BYTES;
use kindling::study::request::NodeList;
use kindling::study::scenario::{JobKind, Method, Scenario};
use kindling::study::scheduler::Scheduler;
use kindling::study::task::Order;
use kindling::study::workbench::{Action, Arrival, HeldFile, Revision, Workbench};
use kindling::study::worker::{Memory, Worker};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Rig {
    pub bench: Workbench,
    pub memories: Vec<Arc<Memory>>,
    /// How often a worker has read a file.
    pub fetches: Arc<AtomicUsize>,
    workers: Vec<(Worker, VecDeque<Order>)>,
    /// Decides which worker answers next.
    rng: Xoshiro256PlusPlus,
    now: f64,
}

fn sent<T: Serialize + DeserializeOwned>(message: &T) -> T {
    postcard::from_bytes(&postcard::to_stdvec(message).unwrap()).unwrap()
}

/// Files by name and text, as if dropped on the page together.
pub fn dropped(files: &[(&str, &str)]) -> Action {
    Action::OpenFiles(files.iter().map(|(name, text)| arrival(name, text.as_bytes())).collect())
}

/// A file's locator here is its bytes, each as one character.
pub fn arrival(name: &str, bytes: &[u8]) -> Arrival {
    let locator = bytes.iter().copied().map(char::from).collect();
    let file = HeldFile {
        name: name.into(),
        locator,
        bytes: bytes.len() as u64,
        url: None,
        is_workbook: false,
    };
    Arrival { file, role: None, top: bytes[..bytes.len().min(TOP_BYTES)].to_vec() }
}

impl Rig {
    pub fn new(workers: usize) -> Self {
        let fetches = Arc::<AtomicUsize>::default();
        let count = fetches.clone();
        let fetch = move |locator: &str| {
            count.fetch_add(1, Ordering::Relaxed);
            Ok(locator.chars().map(|byte| byte as u8).collect())
        };
        let memories: Vec<_> = (0..workers).map(|_| Memory::new(Box::new(fetch.clone()))).collect();
        Self {
            bench: Workbench::new(Scheduler::new(workers, false)),
            workers: memories
                .iter()
                .map(|memory| (Worker::new(memory.clone()), VecDeque::new()))
                .collect(),
            memories,
            fetches,
            rng: Xoshiro256PlusPlus::seed_from_u64(workers as u64),
            now: 0.0,
        }
    }

    pub fn showing(scenario: Scenario, workers: usize) -> Self {
        let mut rig = Self::new(workers);
        rig.act(Action::Restore(scenario.into()));
        rig
    }

    /// In the Simulate view, with no seeds.
    pub fn with_file(text: &str) -> Self {
        let mut rig = Self::new(2);
        rig.bench.apply(Action::edit(|scenario| scenario.job = JobKind::Spread));
        rig.open("net.txt", text);
        rig
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.act(dropped(&[(name, text)]));
    }

    /// Delivers one reply. Returns whether there was one to deliver.
    pub fn step(&mut self) -> bool {
        self.now += 0.05;
        self.bench.advance(self.now);
        for (worker, order) in self.bench.scheduler.dispatch() {
            self.workers[worker].1.push_back(sent(&order));
        }
        let busy: Vec<usize> =
            (0..self.workers.len()).filter(|&index| !self.workers[index].1.is_empty()).collect();
        if busy.is_empty() {
            return false;
        }
        let index = busy[self.rng.random_range(0..busy.len())];
        let (worker, orders) = &mut self.workers[index];
        let reply = worker.carry_out(orders.pop_front().unwrap());
        self.bench.scheduler.receive(index, sent(&reply));
        true
    }

    pub fn drop_orders(&mut self, worker: usize) {
        self.workers[worker].1.clear();
    }

    /// Applies an action, and runs all jobs to their end. Files that open are accepted as they are read.
    pub fn act(&mut self, action: Action) {
        self.review(action);
        if self.bench.problem().is_none() {
            self.review(Action::Review(Revision::Accept));
        }
    }

    /// The same, but leaves the files under review.
    pub fn review(&mut self, action: Action) {
        self.bench.apply(action);
        while self.step() {}
    }

    pub fn export(&mut self, what: Export) -> Vec<u8> {
        self.act(Action::Export(what));
        assert_eq!(self.bench.problem(), None);
        self.bench.downloads.pop().unwrap().bytes
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Scenario) + 'static) {
        self.act(Action::edit(change));
    }

    pub fn set(&mut self, list: NodeList, text: &str) {
        self.act(Action::SetList(list, text.into()));
    }

    pub fn select(&mut self, k: u32, methods: &[Method]) -> Value {
        let methods = methods.to_vec();
        self.edit(move |scenario| {
            (scenario.job, scenario.selection.k, scenario.selection.methods) =
                (JobKind::Select, k, methods)
        });
        self.report()
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        assert_eq!(self.bench.problem(), None);
        timeless(
            self.bench.report().unwrap_or_else(|| panic!("{:?}", self.bench.results.statuses())),
        )
    }

    #[track_caller]
    pub fn problem(&self) -> &str {
        &self.bench.problem().expect("it is refused").message
    }
}

pub fn timeless(mut report: Value) -> Value {
    report.as_object_mut().unwrap().remove("seconds");
    let nested = report.as_object_mut().unwrap().values_mut();
    for part in nested.flat_map(|value| match value {
        Value::Array(parts) => &mut parts[..],
        other => std::slice::from_mut(other),
    }) {
        if part.is_object() {
            *part = timeless(part.take());
        }
    }
    report
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}
