//! Connects the workbench to the workers, the address bar, files and the screen.

use super::address::{Address, worker_count};
use super::browser;
use super::pool::Pool;
use crate::formats::{documents, model_file, text};
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{Role, Scenario};
use crate::study::scheduler::Scheduler;
use crate::study::task::Reply;
use crate::study::workbench::{Action, HeldFile, Overlay, Workbench};
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use web_sys::{Blob, Url};

/// A change of progress alone is shown no more often than this.
const PROGRESS_MILLISECONDS: u32 = 250;
/// While a slider is dragged, the last result stays on screen for this long as the next is worked out.
const NUDGE_SECONDS: f64 = 0.25;
const MAX_SCENARIO_BYTES: f64 = 32e6;
/// Enough of a file to tell what it is for.
const TOP_BYTES: i32 = 4_096;

pub struct Shell {
    pub bench: RefCell<Workbench>,
    pool: RefCell<Pool>,
    address: RefCell<Address>,
    render: Box<dyn Fn()>,
    next_render: Cell<Option<Timeout>>,
    /// When the nudge that is being worked on came, and the latest one since.
    nudged_at: Cell<Option<f64>>,
    next_nudge: Cell<Option<Action>>,
}

impl Shell {
    pub fn new(render: impl Fn() + 'static) -> Rc<Self> {
        let workers = worker_count();
        Rc::new_cyclic(|shell: &Weak<Self>| {
            let shell = shell.clone();
            let listener = Rc::new(move |worker, news| {
                shell.upgrade().map_or((), |shell| shell.hear(worker, news))
            });
            Self {
                bench: RefCell::new(Workbench::new(Scheduler::new(workers, false))),
                pool: RefCell::new(Pool::new(workers, listener)),
                address: RefCell::default(),
                render: Box::new(render),
                next_render: Cell::new(None),
                nudged_at: Cell::new(None),
                next_nudge: Cell::new(None),
            }
        })
    }

    pub fn act(self: &Rc<Self>, action: Action) {
        self.nudged_at.take();
        for action in self.next_nudge.take().into_iter().chain([action]) {
            self.bench.borrow_mut().apply(action);
        }
        self.pump(true);
    }

    /// One of a stream of actions, as from a slider. Acting on each would cancel every result
    /// before it showed, so only the latest waits its turn.
    pub fn nudge(self: &Rc<Self>, action: Action) {
        if self.nudged_at.get().is_some() {
            return self.next_nudge.set(Some(action));
        }
        self.next_nudge.take();
        self.nudged_at.set(Some(browser::seconds()));
        for action in [Action::Show(Overlay::Chances), action] {
            self.bench.borrow_mut().apply(action);
        }
        self.pump(true);
    }

    pub fn follow_address(self: &Rc<Self>) {
        let scenario = self.address.borrow_mut().read();
        self.act(restore(scenario));
    }

    /// Opens data files or a saved scenario. `role` is what the files are for, if the user has said.
    pub fn open(self: &Rc<Self>, role: Option<Role>, files: Vec<(String, Blob)>) {
        let shell = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let mut held = Vec::new();
            for (name, blob) in files {
                match take_in(name, blob).await {
                    Ok(Dropped::Data(file)) => held.push((role, file)),
                    Ok(Dropped::Scenario(scenario)) => shell.act(Action::Restore(scenario)),
                    Err(problem) => return shell.act(Action::Refuse(problem)),
                }
            }
            if !held.is_empty() {
                shell.act(Action::OpenFiles(held));
            }
        });
    }

    fn hear(self: &Rc<Self>, worker: usize, news: Outcome<Reply>) {
        match news {
            Ok(reply) => self.bench.borrow_mut().scheduler.receive(worker, reply),
            Err(death) => self.bench.borrow_mut().scheduler.lose_worker(worker, &death),
        }
        self.pump(false);
    }

    fn pump(self: &Rc<Self>, acted: bool) {
        let mut bench = self.bench.borrow_mut();
        let now = browser::seconds();
        let mut changed = bench.advance(now) || acted;
        for (worker, order) in bench.scheduler.dispatch() {
            self.pool.borrow_mut().send(worker, order);
        }
        if let Some(download) = bench.take_download() {
            browser::download(&download.name, &download.text);
        }
        if let Some(nudged_at) = self.nudged_at.get() {
            changed = bench.progress().is_none() || now - nudged_at > NUDGE_SECONDS;
            if changed {
                self.nudged_at.take();
                // Rendering reads the workbench a moment from now, and must come first.
                let shell = self.clone();
                Timeout::new(0, move || {
                    shell.next_nudge.take().map_or((), |next| shell.nudge(next))
                })
                .forget();
            }
        }
        if changed {
            bench
                .settled_scenario()
                .into_iter()
                .for_each(|scenario| self.address.borrow_mut().write(scenario));
            self.next_render.take();
            drop(bench);
            return (self.render)();
        }
        let shell = self.clone();
        let render = move || {
            shell.next_render.take();
            shell.pump(shell.nudged_at.get().is_none());
        };
        let waiting = self.next_render.take();
        self.next_render.set(waiting.or_else(|| Some(Timeout::new(PROGRESS_MILLISECONDS, render))));
    }
}

enum Dropped {
    Scenario(Box<Scenario>),
    Data(HeldFile),
}

async fn take_in(name: String, blob: Blob) -> Outcome<Dropped> {
    let unreadable = |_| {
        Problem::new(format!(
            "{name}: the browser could not read it. Check that it is a file, and choose it again."
        ))
    };
    let top = blob.slice_with_i32_and_i32(0, TOP_BYTES).map_err(unreadable)?;
    let top = text::preview(&browser::bytes(&top).await.map_err(unreadable)?);
    let is_json = name.to_lowercase().ends_with(".json") && blob.size() < MAX_SCENARIO_BYTES;
    if is_json && model_file::kind_of(&top).is_none() && !documents::is_json_network(&top) {
        let text = text::decode(browser::bytes(&blob).await.map_err(unreadable)?, None);
        let text = text.map_err(|error| Problem::reading(&name, &error))?;
        return Ok(Dropped::Scenario(Scenario::from_file(&name, &text)?.into()));
    }
    let copy = browser::snapshot(&blob).await.map_err(unreadable)?;
    let locator = Url::create_object_url_with_blob(&copy).map_err(unreadable)?;
    Ok(Dropped::Data(HeldFile { name, locator, bytes: blob.size() as u64, top }))
}

fn restore(scenario: Outcome<Scenario>) -> Action {
    scenario.map_or_else(Action::Refuse, |scenario| Action::Restore(scenario.into()))
}
