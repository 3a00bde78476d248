//! A job's view of the worker pool: post a task, await its output.

use super::problem::Outcome;
use super::scheduler::ORDERS_PER_WORKER;
use super::task::{JobId, Message, Order, Reply, Setup, Task};
use crate::engine::kernel::LANES;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::task::Poll;

/// The work in one slice, in the kernels' units. That is 10 to 40 ms.
const SLICE_WORK: f64 = 6e6;

pub(super) type Mailbox = RefCell<Option<Reply>>;

#[derive(Clone, Copy)]
pub(super) enum Place {
    Anywhere,
    Worker(usize),
}

pub(super) struct Posted {
    pub place: Place,
    pub order: Order,
    /// `None` for an order that nobody awaits.
    pub mailbox: Option<Weak<Mailbox>>,
}

impl Posted {
    pub fn is_wanted(&self) -> bool {
        self.mailbox.as_ref().is_none_or(|mailbox| mailbox.strong_count() > 0)
    }
}

/// What the scheduler and all crews share.
pub(super) struct Board {
    pub queue: RefCell<VecDeque<Posted>>,
    pub workers: Cell<usize>,
    pub shared_memory: bool,
    pub now: Cell<f64>,
}

impl Board {
    pub fn new(workers: usize, shared_memory: bool) -> Self {
        Self {
            queue: RefCell::default(),
            workers: Cell::new(workers),
            shared_memory,
            now: Cell::new(0.0),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub doing: String,
    pub share: f64,
}

#[derive(Clone)]
pub struct Crew(Rc<Shared>);

struct Shared {
    board: Rc<Board>,
    job: JobId,
    setup: Arc<Setup>,
    went_home: Cell<bool>,
    progress: RefCell<Progress>,
}

/// An output, with the work that it took.
pub type Metered<T> = (T, u64);

/// Learns how many items make a slice. It shapes tasks, and never their results.
pub struct Pace {
    items: f64,
    work: f64,
    worst_case: f64,
}

impl Pace {
    /// `worst_case` is the most work that one item can take.
    pub fn new(worst_case: usize) -> Self {
        Self { items: 0.0, work: 0.0, worst_case: worst_case.max(1) as f64 }
    }

    /// Enough items for a slice, and few enough that each worker gets some of `total`.
    fn slice(&self, total: u64, workers: usize) -> u64 {
        // Counting one worst case guards against a rare giant cascade that has not shown up yet.
        let fitting = SLICE_WORK * (self.items + 1.0) / (self.work + self.worst_case);
        let fair = (total as f64 / workers as f64).max(fitting / 16.0);
        match fitting.min(fair).ceil() as u64 {
            few if few < LANES as u64 => few,
            many => many.next_multiple_of(LANES as u64),
        }
    }
}

impl Crew {
    pub(super) fn new(board: Rc<Board>, job: JobId, setup: Arc<Setup>) -> Self {
        Self(Rc::new(Shared {
            board,
            job,
            setup,
            went_home: Cell::new(false),
            progress: RefCell::default(),
        }))
    }

    /// Seconds on the adapter's clock, for reporting only.
    pub fn now(&self) -> f64 {
        self.0.board.now.get()
    }

    pub fn progress(&self) -> Progress {
        self.0.progress.borrow().clone()
    }

    pub fn report(&self, doing: impl Into<String>, share: f64) {
        self.0.progress.replace(Progress { doing: doing.into(), share });
    }

    /// Posts the task at once. Dropping the future withdraws it.
    pub fn anywhere<W: Message>(
        &self,
        work: W,
    ) -> impl Future<Output = Outcome<W::Output>> + use<W> {
        self.submit(Place::Anywhere, work)
    }

    /// On the worker that keeps jobs' state. These tasks run in the order posted.
    pub fn at_home<W: Message>(
        &self,
        work: W,
    ) -> impl Future<Output = Outcome<W::Output>> + use<W> {
        self.0.went_home.set(true);
        self.submit(Place::Worker(0), work)
    }

    /// Once for each separate memory.
    pub async fn everywhere<W: Message + Clone>(&self, work: W) -> Outcome<Vec<W::Output>> {
        let board = &self.0.board;
        let memories = if board.shared_memory { 1 } else { board.workers.get() };
        let posted: Vec<_> =
            (0..memories).map(|worker| self.submit(Place::Worker(worker), work.clone())).collect();
        let mut outputs = Vec::new();
        for output in posted {
            outputs.push(output.await?);
        }
        Ok(outputs)
    }

    /// Cuts `items` into slices for all the workers, and absorbs their outputs in order.
    /// Returns the work done. The cuts vary, so the outputs must add up alike however they fall.
    pub async fn share_out<T, W: Message<Output = Metered<T>>>(
        &self,
        items: Range<u64>,
        pace: &mut Pace,
        task_for: impl Fn(Range<u64>) -> W,
        mut absorb: impl FnMut(T, u64),
    ) -> Outcome<u64> {
        let workers = self.0.board.workers.get();
        let (mut posted, mut next, mut total_work) = (VecDeque::new(), items.start, 0);
        loop {
            while next < items.end && posted.len() < workers * ORDERS_PER_WORKER {
                let slice =
                    next..items.end.min(next + pace.slice(items.end - items.start, workers));
                next = slice.end;
                posted.push_back((slice.clone(), self.anywhere(task_for(slice))));
            }
            let Some((slice, output)) = posted.pop_front() else {
                return Ok(total_work);
            };
            let (output, work) = output.await?;
            pace.items += (slice.end - slice.start) as f64;
            pace.work += work as f64;
            total_work += work;
            absorb(output, slice.end);
        }
    }

    fn submit<W: Message>(
        &self,
        place: Place,
        work: W,
    ) -> impl Future<Output = Outcome<W::Output>> + use<W> {
        let mailbox = Rc::new(Mailbox::default());
        self.post(place, work.into(), Some(Rc::downgrade(&mailbox)));
        std::future::poll_fn(move |_| match mailbox.take() {
            Some(reply) => Poll::Ready(reply.map(W::unpack)),
            None => Poll::Pending,
        })
    }

    pub(super) fn post(&self, place: Place, task: Task, mailbox: Option<Weak<Mailbox>>) {
        let order = Order { job: self.0.job, setup: self.0.setup.clone(), at_home: false, task };
        self.0.board.queue.borrow_mut().push_back(Posted { place, order, mailbox });
    }

    pub(super) fn went_home(&self) -> bool {
        self.0.went_home.get()
    }
}
