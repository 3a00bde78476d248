//! Runs jobs on a pool of workers, without knowing what a worker is.
//!
//! A job is an `async` function that hands tasks to its [`Crew`] and awaits their outputs. An
//! adapter calls [`Scheduler::advance`], delivers the orders from [`Scheduler::dispatch`], and
//! brings back each reply. Dropping a [`Job`] cancels it.

use super::crew::{Board, Crew, Mailbox, Place, Posted};
use super::problem::{Fix, Outcome, Problem};
use super::setup::Setup;
use super::task::{Order, Reply};
use super::worker::Shelf;
use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::task::{Context, Waker};

/// A second order waits at each worker, so that none idles while a message is under way.
pub const ORDERS_PER_WORKER: usize = 2;
/// The pause between partial results doubles from the first to the longest. They change less and
/// less, and drawing them takes time from the workers.
const FIRST_PAUSE_SECONDS: f64 = 0.2;
const LONGEST_PAUSE_SECONDS: f64 = 0.8;

pub struct Scheduler {
    board: Rc<Board>,
    running: Vec<Running>,
    /// For each worker, where its replies go, in order.
    under_way: Vec<VecDeque<Weak<Mailbox>>>,
    /// For each worker, the parcels that it holds.
    shelves: Vec<Shelf<()>>,
}

struct Running {
    handle: Weak<dyn Any>,
    future: Pin<Box<dyn Future<Output = ()>>>,
}

/// The caller's end of a job.
pub struct Job<T> {
    crew: Crew,
    news: Rc<News<T>>,
}

struct News<T> {
    partial: Cell<Option<T>>,
    outcome: Cell<Option<Outcome<T>>>,
}

/// Lets a job show a result before it is done.
pub struct Partials<T> {
    crew: Crew,
    news: Weak<News<T>>,
    last: f64,
    pause: f64,
}

impl Scheduler {
    /// With `shared_memory`, every worker is at home and a network is loaded only once.
    pub fn new(workers: usize, shared_memory: bool) -> Self {
        Self {
            board: Rc::new(Board::new(workers, shared_memory)),
            running: Vec::new(),
            under_way: vec![VecDeque::new(); workers],
            shelves: vec![Shelf::default(); workers],
        }
    }

    /// Uses only the first `workers` from now on. Each holds a copy of the network.
    pub fn limit_workers(&mut self, workers: usize) {
        self.board.workers.set(workers.clamp(1, self.under_way.len()));
    }

    pub fn start<T: 'static>(
        &mut self,
        setup: Arc<Setup>,
        job: impl AsyncFnOnce(&Crew, &mut Partials<T>) -> Outcome<T> + 'static,
    ) -> Job<T> {
        let crew = Crew::new(&self.board, setup);
        let news = Rc::new(News { partial: Cell::new(None), outcome: Cell::new(None) });
        let handle = Rc::downgrade(&news);
        let (own_crew, own_news) = (crew.clone(), handle.clone());
        let future = Box::pin(async move {
            let (last, pause) = (own_crew.now(), FIRST_PAUSE_SECONDS);
            let mut partials = Partials { crew: own_crew.clone(), news: own_news, last, pause };
            let outcome = job(&own_crew, &mut partials).await;
            if let Some(news) = partials.news.upgrade() {
                news.outcome.set(Some(outcome));
            }
        });
        self.running.push(Running { handle, future });
        Job { crew, news }
    }

    /// Lets every job take in its replies. `now` is in seconds, and never affects a result.
    pub fn advance(&mut self, now: f64) {
        self.board.now.set(now);
        let context = &mut Context::from_waker(Waker::noop());
        self.running.retain_mut(|job| {
            job.handle.strong_count() > 0 && job.future.as_mut().poll(context).is_pending()
        });
    }

    /// The orders to send now, each with its worker.
    pub fn dispatch(&mut self) -> Vec<(usize, Order)> {
        let mut orders = Vec::new();
        let mut queue = self.board.queue.borrow_mut();
        for posted in std::mem::take(&mut *queue).into_iter().filter(Posted::is_wanted) {
            let load = |worker: &usize| self.under_way[*worker].len();
            let worker = match posted.place {
                Place::Worker(worker) => Some(worker),
                Place::Anywhere => (0..self.board.workers.get()).min_by_key(load),
            };
            match worker.filter(|worker| load(worker) < ORDERS_PER_WORKER) {
                Some(worker) => {
                    let at_home = worker == posted.home || self.board.shared_memory;
                    let mut order = Order { at_home, ..posted.order };
                    if let Some(parcel) = &order.setup.parcel
                        && self.shelves[worker].keep(parcel.id, None).is_none()
                    {
                        self.shelves[worker].keep(parcel.id, Some(()));
                        order.contents = parcel.contents.clone();
                    }
                    self.under_way[worker].push_back(posted.mailbox.unwrap_or_default());
                    orders.push((worker, order));
                }
                None => queue.push_back(posted),
            }
        }
        orders
    }

    pub fn receive(&mut self, worker: usize, reply: Reply) {
        if let Some(mailbox) = self.under_way[worker].pop_front().and_then(|weak| weak.upgrade()) {
            mailbox.replace(Some(reply));
        }
    }

    /// For when fresh workers take the place of all. Jobs with orders under way must be dropped.
    pub fn forget_workers(&mut self) {
        self.under_way.iter_mut().for_each(VecDeque::clear);
        self.shelves.fill(Shelf::default());
    }

    /// Fails all that a dead worker was given. The adapter then puts a fresh one in its place.
    pub fn lose_worker(&mut self, worker: usize, problem: &Problem) {
        self.shelves[worker] = Shelf::default();
        while !self.under_way[worker].is_empty() {
            self.receive(worker, Err(problem.clone().with(Fix::TryAgain)));
        }
    }
}

impl<T> Job<T> {
    /// The latest partial result that has not been taken yet.
    pub fn take_partial(&self) -> Option<T> {
        self.news.partial.take()
    }

    pub fn take_outcome(&self) -> Option<Outcome<T>> {
        self.news.outcome.take()
    }

    pub fn crew(&self) -> &Crew {
        &self.crew
    }
}

impl<T> Partials<T> {
    /// Shows `partial`, unless one was shown a moment ago.
    pub fn offer(&mut self, partial: impl FnOnce() -> T) {
        if self.crew.now() - self.last >= self.pause {
            self.pause = LONGEST_PAUSE_SECONDS.min(2.0 * self.pause);
            self.show(partial());
        }
    }

    pub fn show(&mut self, partial: T) {
        self.last = self.crew.now();
        if let Some(news) = self.news.upgrade() {
            news.partial.set(Some(partial));
        }
    }
}
