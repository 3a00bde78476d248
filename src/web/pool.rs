//! The scheduler's workers as web workers.

use super::browser;
use super::worker::{BUILD, Signal, WebWorker};
use crate::study::problem::Problem;
use crate::study::task::{Order, Reply};
use gloo_timers::callback::Timeout;
use gloo_worker::{Spawnable, WorkerBridge};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

const START_MILLISECONDS: u32 = 30_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    /// Small enough not to hold up the first screen.
    Starter,
    Full,
}

/// Told of each worker's replies, and of its death.
pub type Listener = Rc<dyn Fn(usize, Result<Reply, Problem>)>;

pub struct Pool {
    pub grade: Grade,
    /// A dead worker is replaced when it is next needed.
    members: Vec<Member>,
    /// Workers in reserve are not listened to.
    listener: Rc<OnceCell<Listener>>,
}

struct Member {
    /// Both grades speak alike.
    bridge: WorkerBridge<WebWorker<false>>,
    state: Rc<Cell<State>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Starting,
    Ready,
    Dead,
}

impl Pool {
    pub fn new(grade: Grade, size: usize) -> Self {
        let mut pool = Self { grade, members: Vec::new(), listener: Rc::default() };
        pool.members = (0..size).map(|index| pool.spawn(index)).collect();
        pool
    }

    pub fn listen(&self, listener: Listener) {
        self.listener.get_or_init(|| listener);
    }

    /// No more is heard of them. This may run inside one's own callback, which must outlive it.
    pub fn dismiss(self) {
        self.members.iter().for_each(|member| member.state.set(State::Dead));
        Timeout::new(0, move || drop(self)).forget();
    }

    pub fn is_ready(&self) -> bool {
        self.members.iter().all(|member| member.state.get() == State::Ready)
    }

    pub fn send(&mut self, worker: usize, order: Order) {
        if self.members[worker].state.get() == State::Dead {
            self.members[worker] = self.spawn(worker);
        }
        self.members[worker].bridge.send(order);
    }

    fn spawn(&self, index: usize) -> Member {
        let (state, listener) =
            (Rc::new(Cell::new(State::Starting)), Rc::downgrade(&self.listener));
        let tell = {
            let state = state.clone();
            Rc::new(move |news: Result<Reply, String>| {
                let was = state.replace(if news.is_ok() { state.get() } else { State::Dead });
                if let Some(slot) = listener.upgrade().filter(|_| was != State::Dead)
                    && let Some(listener) = slot.get()
                {
                    listener(index, news.map_err(Problem::new));
                }
            })
        };
        let on_timeout = tell.clone();
        let deadline = Cell::new(Some(Timeout::new(START_MILLISECONDS, move || {
            on_timeout(Err(
                "A worker did not start, and your settings are kept. Check the connection."
                    .to_owned(),
            ));
        })));
        let own = state.clone();
        let on_signal = move |signal| match signal {
            Signal::Ready(build) => {
                deadline.take();
                if build.as_deref() != BUILD {
                    tell(Err("The browser has kept part of an older Kindling. Reload the page with Shift held down.".to_owned()));
                } else if own.get() == State::Starting {
                    own.set(State::Ready);
                }
            }
            Signal::Reply(reply) => tell(Ok(reply)),
            Signal::Crashed(cause) => tell(Err(format!(
                "A worker crashed, and your settings are kept. Run it again. ({cause})"
            ))),
        };
        let script = if self.grade == Grade::Starter { "starter.js" } else { "worker.js" };
        // The build in the address keeps a cache from serving an older worker.
        let script = if browser::is_single_file() {
            browser::asset(script)
        } else {
            format!("{script}?{}", BUILD.unwrap_or(""))
        };
        // Plain scripts, as a page that was opened from a file cannot start a module.
        let bridge = WebWorker::spawner()
            .callback(on_signal)
            .with_loader(true)
            .as_module(false)
            .spawn(&script);
        Member { bridge, state }
    }
}
