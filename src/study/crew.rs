//! A job's view of the worker pool: post a task, await its output.

use super::problem::Outcome;
use super::scheduler::ORDERS_PER_WORKER;
use super::setup::Setup;
use super::task::{Message, Order, Reply, SessionId, Task};
use super::worker::Release;
use crate::engine::kernel::{FEWEST_LANES, MOST_LANES};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::task::Poll;

/// The work in one slice, in the kernels' units. That is 10 to 40 ms.
pub const SLICE_WORK: u64 = 6_000_000;

pub(super) type Mailbox = RefCell<Option<Reply>>;

#[derive(Clone, Copy)]
pub(super) enum Place {
    Anywhere,
    Worker(usize),
}

pub(super) struct Posted {
    pub place: Place,
    /// The worker that has the order's session.
    pub home: usize,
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
    sessions: Cell<SessionId>,
}

impl Board {
    pub fn new(workers: usize, shared_memory: bool) -> Self {
        Self {
            queue: RefCell::default(),
            workers: Cell::new(workers),
            shared_memory,
            now: Cell::new(0.0),
            sessions: Cell::new(0),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub doing: String,
    pub share: f64,
}

/// Its tasks share one setup, and may keep state in one worker, its home, for as long as it lives.
#[derive(Clone)]
pub struct Crew(Rc<Shared>);

struct Shared {
    board: Rc<Board>,
    session: SessionId,
    home: usize,
    setup: Arc<Setup>,
    went_home: Cell<bool>,
    line: Rc<Line>,
}

/// Between a job and its user.
#[derive(Default)]
struct Line {
    progress: RefCell<Progress>,
    asked_to_finish: Cell<bool>,
}

impl Shared {
    fn post(&self, place: Place, task: Task, mailbox: Option<Weak<Mailbox>>) {
        let (session, setup) = (self.session, self.setup.clone());
        let order = Order { session, setup, contents: None, at_home: false, task };
        self.board.queue.borrow_mut().push_back(Posted { place, home: self.home, order, mailbox });
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if self.went_home.get() {
            self.setup = Arc::new(Setup { parcel: None, ..(*self.setup).clone() });
            self.post(Place::Worker(self.home), Release.into(), None);
        }
    }
}

/// Awaits futures side by side, up to the first failure. The scheduler polls without waiting to be
/// woken, which the combinators of the futures crate rely on.
pub async fn all<T>(
    futures: impl IntoIterator<Item = impl Future<Output = Outcome<T>>>,
) -> Outcome<Vec<T>> {
    let mut entries: Vec<_> = futures.into_iter().map(|future| (Box::pin(future), None)).collect();
    std::future::poll_fn(move |context| {
        for (future, output) in entries.iter_mut().filter(|(_, output)| output.is_none()) {
            if let Poll::Ready(outcome) = future.as_mut().poll(context) {
                *output = Some(outcome?);
            }
        }
        match entries.iter().all(|(_, output)| output.is_some()) {
            true => Poll::Ready(Ok(entries.drain(..).filter_map(|(_, output)| output).collect())),
            false => Poll::Pending,
        }
    })
    .await
}

/// An output, with the work that it took.
#[derive(Serialize, Deserialize)]
pub struct Metered<T> {
    output: T,
    work: u64,
    /// The items at the end of the slice that were left for another task.
    left: u64,
}

impl<T> Metered<T> {
    pub fn whole((output, work): (T, u64)) -> Self {
        Self { output, work, left: 0 }
    }

    pub fn leaving(self, left: u64) -> Self {
        Self { left, ..self }
    }
}

/// Learns how many items make a slice. It shapes tasks, and never their results.
pub struct Pace {
    items: f64,
    work: f64,
    worst_case: f64,
    is_self_limiting: bool,
}

impl Pace {
    /// `worst_case` is the most work that one item can take.
    pub fn new(worst_case: usize) -> Self {
        Self {
            items: 0.0,
            work: 0.0,
            worst_case: worst_case.max(1) as f64,
            is_self_limiting: false,
        }
    }

    /// For tasks that stop when they have done enough, so that the first need not fear the worst.
    pub fn self_limiting() -> Self {
        Self { is_self_limiting: true, ..Self::new(1) }
    }

    /// Enough items for a slice, and few enough that each worker gets some of `total`.
    fn slice(&self, total: u64, workers: usize) -> u64 {
        // Counting one worst case guards against a rare giant cascade that has not shown up yet.
        let fitting = SLICE_WORK as f64 * (self.items + 1.0) / (self.work + self.worst_case);
        // Before the first reply, an even share for each order keeps every worker from waiting.
        let fair = match self.is_self_limiting && self.items == 0.0 {
            true => total as f64 / (workers * ORDERS_PER_WORKER) as f64,
            false => (total as f64 / workers as f64).max(fitting / 16.0),
        };
        match fitting.min(fair).ceil() as u64 {
            few if few < FEWEST_LANES as u64 => few,
            some if some < 4 * MOST_LANES as u64 => some.next_multiple_of(FEWEST_LANES as u64),
            many => many.next_multiple_of(MOST_LANES as u64),
        }
    }
}

impl Crew {
    pub(super) fn new(board: &Rc<Board>, setup: Arc<Setup>) -> Self {
        Self::at(board, 0, setup, Rc::default())
    }

    fn at(board: &Rc<Board>, home: usize, setup: Arc<Setup>, line: Rc<Line>) -> Self {
        let (session, went_home) =
            (board.sessions.replace(board.sessions.get() + 1), Cell::new(false));
        Self(Rc::new(Shared { board: board.clone(), session, home, setup, went_home, line }))
    }

    /// A crew with state of its own, `offset` workers along. Its progress is not shown.
    pub fn desk(&self, offset: usize) -> Self {
        let Shared { board, home, setup, .. } = &*self.0;
        Self::at(board, (home + offset) % board.workers.get(), setup.clone(), Rc::default())
    }

    pub fn setup(&self) -> &Setup {
        &self.0.setup
    }

    /// A crew for the same job under a changed setup.
    pub fn with(&self, change: impl FnOnce(&mut Setup)) -> Self {
        let mut setup = (*self.0.setup).clone();
        change(&mut setup);
        Self::at(&self.0.board, self.0.home, Arc::new(setup), self.0.line.clone())
    }

    /// Asks the job to wind up and keep what it has. Dropping it would cancel it instead.
    pub fn ask_to_finish(&self) {
        self.0.line.asked_to_finish.set(true);
    }

    pub fn is_asked_to_finish(&self) -> bool {
        self.0.line.asked_to_finish.get()
    }

    /// Seconds on the adapter's clock, for reporting only.
    pub fn now(&self) -> f64 {
        self.0.board.now.get()
    }

    pub fn progress(&self) -> Progress {
        self.0.line.progress.borrow().clone()
    }

    pub fn report(&self, doing: impl Into<String>, share: f64) {
        self.0.line.progress.replace(Progress { doing: doing.into(), share });
    }

    /// Posts the task at once. Dropping the future withdraws it.
    pub fn anywhere<W: Message>(
        &self,
        work: W,
    ) -> impl Future<Output = Outcome<W::Output>> + use<W> {
        self.submit(Place::Anywhere, work)
    }

    /// On the worker that keeps this crew's state. These tasks run in the order posted.
    pub fn at_home<W: Message>(
        &self,
        work: W,
    ) -> impl Future<Output = Outcome<W::Output>> + use<W> {
        self.0.went_home.set(true);
        self.submit(Place::Worker(self.0.home), work)
    }

    /// Once for each separate memory.
    pub async fn everywhere<W: Message + Clone>(&self, work: W) -> Outcome<Vec<W::Output>> {
        let board = &self.0.board;
        let memories = if board.shared_memory { 1 } else { board.workers.get() };
        all((0..memories).map(|worker| self.submit(Place::Worker(worker), work.clone()))).await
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
        let (total, mut todo) = (items.end - items.start, vec![items.clone()]);
        let (mut posted, mut done, mut total_work) = (VecDeque::new(), items.start, 0);
        loop {
            while posted.len() < workers * ORDERS_PER_WORKER
                && let Some(rest) = todo.pop()
            {
                let end = rest.end.min(rest.start + pace.slice(total, workers));
                todo.extend((end < rest.end).then_some(end..rest.end));
                if rest.start < end {
                    posted.push_back((rest.start..end, self.anywhere(task_for(rest.start..end))));
                }
            }
            let Some((slice, output)) = posted.pop_front() else {
                return Ok(total_work);
            };
            let Metered { output, work, left } = output.await?;
            todo.push(slice.end - left..slice.end);
            let count = slice.end - slice.start - left;
            (pace.items, pace.work) = (pace.items + count as f64, pace.work + work as f64);
            (done, total_work) = (done + count, total_work + work);
            absorb(output, done);
        }
    }

    fn submit<W: Message>(
        &self,
        place: Place,
        work: W,
    ) -> impl Future<Output = Outcome<W::Output>> + use<W> {
        let mailbox = Rc::new(Mailbox::default());
        self.0.post(place, work.into(), Some(Rc::downgrade(&mailbox)));
        std::future::poll_fn(move |_| match mailbox.take() {
            Some(reply) => Poll::Ready(reply.map(W::unpack)),
            None => Poll::Pending,
        })
    }
}
