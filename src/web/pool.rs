//! The scheduler's workers as web workers.

use super::worker::{BUILD, Signal, WebWorker};
use crate::study::problem::Problem;
use crate::study::task::{Order, Reply};
use gloo_timers::callback::Timeout;
use gloo_worker::{Spawnable, WorkerBridge};
use std::cell::Cell;
use std::rc::Rc;

const SCRIPT: &str = "./worker_loader.js";
const START_MILLISECONDS: u32 = 30_000;

/// Told of each worker's replies, and of its death.
pub type Listener = Rc<dyn Fn(usize, Result<Reply, Problem>)>;

pub struct Pool {
    /// A dead worker is replaced when it is next needed.
    members: Vec<Member>,
    listener: Listener,
}

struct Member {
    bridge: WorkerBridge<WebWorker>,
    alive: Rc<Cell<bool>>,
}

impl Pool {
    pub fn new(size: usize, listener: Listener) -> Self {
        Self {
            members: (0..size).map(|index| Member::spawn(index, listener.clone())).collect(),
            listener,
        }
    }

    pub fn send(&mut self, worker: usize, order: Order) {
        if !self.members[worker].alive.get() {
            self.members[worker] = Member::spawn(worker, self.listener.clone());
        }
        self.members[worker].bridge.send(order);
    }
}

impl Member {
    fn spawn(index: usize, listener: Listener) -> Self {
        let alive = Rc::new(Cell::new(true));
        let tell = {
            let alive = alive.clone();
            Rc::new(move |news: Result<Reply, String>| {
                if alive.replace(alive.get() && news.is_ok()) {
                    listener(index, news.map_err(Problem::new));
                }
            })
        };
        let on_timeout = tell.clone();
        let deadline = Cell::new(Some(Timeout::new(START_MILLISECONDS, move || {
            on_timeout(Err(
                "A worker did not start. Check the connection, then reload the page.".to_owned()
            ));
        })));
        let on_signal = move |signal| match signal {
            Signal::Ready(build) => {
                deadline.take();
                if build.as_deref() != BUILD {
                    tell(Err("The browser has kept part of an older Kindling. Reload the page with Shift held down.".to_owned()));
                }
            }
            Signal::Reply(reply) => tell(Ok(reply)),
            Signal::Crashed(cause) => tell(Err(format!(
                "A worker crashed, and your settings are kept. Run it again. ({cause})"
            ))),
        };
        Self {
            bridge: WebWorker::spawner().callback(on_signal).with_loader(true).spawn(SCRIPT),
            alive,
        }
    }
}
