//! The scheduler's workers as native threads.

use crate::study::crew::{Crew, Progress};
use crate::study::problem::{Outcome, Problem};
use crate::study::scheduler::{Partials, Scheduler};
use crate::study::setup::Setup;
use crate::study::task::{Order, Reply};
use crate::study::worker::{Memory, Worker};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

pub struct Threads {
    scheduler: Scheduler,
    orders: Vec<Sender<Order>>,
    replies: Receiver<(usize, Reply)>,
    started: Instant,
}

impl Threads {
    /// The threads end when this is dropped.
    pub fn new(count: usize, memory: &Arc<Memory>) -> Self {
        let (reply_to, replies) = channel();
        let spawn = |index| {
            let (orders, inbox) = channel::<Order>();
            let (mut worker, reply_to) = (Worker::new(memory.clone()), reply_to.clone());
            std::thread::spawn(move || {
                for order in inbox {
                    let crashed = |_| {
                        Err(Problem::new(
                            "A worker crashed. This is a fault in Kindling: please report it.",
                        ))
                    };
                    let reply = catch_unwind(AssertUnwindSafe(|| worker.carry_out(order)));
                    // Nobody listens once the job has ended.
                    let _ = reply_to.send((index, reply.unwrap_or_else(crashed)));
                }
            });
            orders
        };
        Self {
            scheduler: Scheduler::new(count, true),
            orders: (0..count).map(spawn).collect(),
            replies,
            started: Instant::now(),
        }
    }

    /// Runs one job to its end.
    pub fn run<T: 'static>(
        &mut self,
        setup: &Arc<Setup>,
        job: impl AsyncFnOnce(&Crew, &mut Partials<T>) -> Outcome<T> + 'static,
        mut on_progress: impl FnMut(Progress),
    ) -> Outcome<T> {
        let job = self.scheduler.start(setup.clone(), job);
        loop {
            self.scheduler.advance(self.started.elapsed().as_secs_f64());
            for (worker, order) in self.scheduler.dispatch() {
                self.orders[worker].send(order).expect("a thread outlives its channel");
            }
            if let Some(outcome) = job.take_outcome() {
                return outcome;
            }
            on_progress(job.crew().progress());
            let (worker, reply) = self.replies.recv().expect("a thread outlives its channel");
            self.scheduler.receive(worker, reply);
        }
    }
}
