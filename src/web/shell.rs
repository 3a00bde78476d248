//! Connects the workbench to the workers, the address bar, files and the screen.

use super::address::{Address, worker_count};
use super::browser;
use super::pool::Pool;
use crate::formats::text;
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::Scenario;
use crate::study::scheduler::Scheduler;
use crate::study::task::Reply;
use crate::study::workbench::{Action, HeldFile, Workbench};
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use web_sys::{Blob, Url};

/// A change of progress alone is shown no more often than this.
const PROGRESS_MILLISECONDS: u32 = 120;
const MAX_SCENARIO_BYTES: f64 = 32e6;

pub struct Shell {
    pub bench: RefCell<Workbench>,
    pool: RefCell<Pool>,
    address: RefCell<Address>,
    render: Box<dyn Fn()>,
    next_render: Cell<Option<Timeout>>,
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
            }
        })
    }

    pub fn act(self: &Rc<Self>, action: Action) {
        self.bench.borrow_mut().apply(action);
        self.pump(true);
    }

    pub fn follow_address(self: &Rc<Self>) {
        let scenario = self.address.borrow_mut().read();
        self.act(restore(scenario));
    }

    /// Opens a network, or a saved scenario.
    pub fn open(self: &Rc<Self>, name: String, blob: Blob) {
        let shell = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let unreadable = || {
                Problem::new(format!(
                    "{name}: the browser could not read it. Check that it is a file, and choose it again."
                ))
            };
            let action =
                if name.to_lowercase().ends_with(".json") && blob.size() < MAX_SCENARIO_BYTES {
                    let bytes = browser::bytes(&blob).await.map_err(|_| unreadable());
                    let text = bytes.and_then(|bytes| {
                        text::decode(bytes).map_err(|error| Problem::reading(&name, &error))
                    });
                    restore(text.and_then(|text| Scenario::from_file(&name, &text)))
                } else {
                    match browser::snapshot(&blob)
                        .await
                        .and_then(|copy| Url::create_object_url_with_blob(&copy))
                    {
                        Ok(locator) => {
                            Action::OpenFile(HeldFile { name, locator, bytes: blob.size() as u64 })
                        }
                        Err(_) => Action::Refuse(unreadable()),
                    }
                };
            shell.act(action);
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
        let changed = bench.advance(browser::seconds()) || acted;
        for (worker, order) in bench.scheduler.dispatch() {
            self.pool.borrow_mut().send(worker, order);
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
            (shell.render)();
        };
        let waiting = self.next_render.take();
        self.next_render.set(waiting.or_else(|| Some(Timeout::new(PROGRESS_MILLISECONDS, render))));
    }
}

fn restore(scenario: Outcome<Scenario>) -> Action {
    scenario.map_or_else(Action::Refuse, |scenario| Action::Restore(scenario.into()))
}
