//! Connects the workbench to the workers, the address bar and the screen.

use super::address::{Address, worker_count};
use super::browser;
use super::intake::Intake;
use super::library::Library;
use super::pool::{Grade, Pool};
use crate::study::problem::Outcome;
use crate::study::scheduler::Scheduler;
use crate::study::task::Reply;
use crate::study::workbench::{Action, Workbench};
use gloo_timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A change of progress alone is shown no more often than this.
const PROGRESS_SECONDS: f64 = 0.25;
/// After an action the screen waits this long for the jobs. A short one is then drawn once, and does
/// not have to share the processor with the drawing.
const HOLD_SECONDS: f64 = 0.07;
/// While a slider is dragged, the last result stays on screen for this long as the next is worked out.
const NUDGE_SECONDS: f64 = 0.25;
/// The first screen has the connection and the processor to itself for this long.
const SETTLE_MILLISECONDS: u32 = 400;

pub struct Shell {
    pub bench: RefCell<Workbench>,
    pub intake: RefCell<Intake>,
    pub library: RefCell<Library>,
    /// There is none until there is work, which decides its grade.
    pool: RefCell<Option<Pool>>,
    /// The full workers, while they load behind the starters.
    reserve: RefCell<Option<Pool>>,
    address: RefCell<Address>,
    render: Box<dyn Fn()>,
    next_render: Cell<Option<Timeout>>,
    held_until: Cell<Option<f64>>,
    /// The latest move of a slider, while an earlier one is worked on.
    next_nudge: Cell<Vec<Action>>,
    /// How many things the browser is fetching or storing.
    attending: Cell<u32>,
    visits: Cell<u32>,
    /// Whether the address is ahead of the workbench, and so must not be overwritten.
    is_arriving: Cell<bool>,
    has_settled: Cell<bool>,
}

impl Shell {
    pub fn new(render: impl Fn() + 'static) -> Rc<Self> {
        Rc::new(Self {
            bench: RefCell::new(Workbench::new(Scheduler::new(worker_count(), false))),
            intake: RefCell::default(),
            library: RefCell::default(),
            pool: RefCell::default(),
            reserve: RefCell::default(),
            address: RefCell::default(),
            render: Box::new(render),
            next_render: Cell::default(),
            held_until: Cell::default(),
            next_nudge: Cell::default(),
            attending: Cell::default(),
            visits: Cell::default(),
            is_arriving: Cell::default(),
            has_settled: Cell::default(),
        })
    }

    pub fn act(self: &Rc<Self>, action: Action) {
        self.apply(self.next_nudge.take().into_iter().chain([action]), HOLD_SECONDS);
    }

    /// One of a stream of changes, as from a slider. Acting on each would cancel every result
    /// before it showed, so only the latest waits its turn.
    pub fn nudge(self: &Rc<Self>, actions: Vec<Action>) {
        if self.held_until.get().is_some() {
            return self.next_nudge.set(actions);
        }
        self.next_nudge.take();
        self.apply(actions, NUDGE_SECONDS);
    }

    fn apply(self: &Rc<Self>, actions: impl IntoIterator<Item = Action>, hold: f64) {
        actions.into_iter().for_each(|action| self.bench.borrow_mut().apply(action));
        self.held_until.set(self.held_until.get().or(Some(browser::seconds() + hold)));
        self.next_render.take();
        self.pump(true);
    }

    /// Waits for the browser, and then acts on what came of it.
    pub fn attend(
        self: &Rc<Self>,
        work: impl AsyncFnOnce(&Rc<Self>) -> Outcome<Option<Action>> + 'static,
    ) {
        let shell = self.clone();
        shell.attending.update(|count| count + 1);
        mark_busy(true);
        wasm_bindgen_futures::spawn_local(async move {
            let action = work(&shell).await.unwrap_or_else(|problem| Some(Action::Refuse(problem)));
            shell.attending.update(|count| count - 1);
            match action {
                Some(action) => shell.act(action),
                None => shell.pump(true),
            }
        });
    }

    pub fn follow_address(self: &Rc<Self>) {
        let route = self.address.borrow_mut().read();
        self.visits.update(|count| count + 1);
        self.is_arriving.set(true);
        let visit = self.visits.get();
        self.attend(async move |shell| {
            let arrive = async {
                let route = route?;
                let lesson = match &route.lesson {
                    Some(name) => Some(shell.lesson(name).await?),
                    None => None,
                };
                if let Some(scenario) = &route.scenario {
                    shell.recall(scenario).await;
                }
                route.shelf.into_iter().for_each(|shelf| shell.stock(shelf));
                Ok(Some(Action::Visit(route.into(), lesson)))
            };
            let outcome = arrive.await;
            if shell.visits.get() != visit {
                return Ok(None);
            }
            shell.is_arriving.set(false);
            outcome
        });
    }

    fn hear(self: &Rc<Self>, worker: usize, news: Outcome<Reply>) {
        match news {
            Ok(reply) => self.bench.borrow_mut().scheduler.receive(worker, reply),
            Err(death) => self.bench.borrow_mut().scheduler.lose_worker(worker, &death),
        }
        self.pump(false);
    }

    fn pump(self: &Rc<Self>, is_due: bool) {
        let now = browser::seconds();
        let (changed, is_working) = self.work(now);
        self.fetch_what_is_beside();
        let held_until = self.held_until.get();
        let wait = match held_until {
            Some(until) if is_working && now < until => Some(until - now),
            None if !changed && !is_due => Some(PROGRESS_SECONDS),
            _ => None,
        };
        let Some(wait) = wait else { return self.show(is_working) };
        mark_busy(is_working || self.attending.get() > 0);
        let (shell, waiting) = (self.clone(), self.next_render.take());
        let pump = move || {
            shell.next_render.take();
            shell.pump(true);
        };
        self.next_render
            .set(waiting.or_else(|| Some(Timeout::new((1e3 * wait).ceil() as u32, pump))));
    }

    /// Returns whether more than the progress has changed, and whether any job is running.
    fn work(self: &Rc<Self>, now: f64) -> (bool, bool) {
        let (mut bench, mut pool) = (self.bench.borrow_mut(), self.pool.borrow_mut());
        let changed = bench.advance(now);
        let is_working = bench.progress().is_some();
        let can_relieve = !is_working && self.reserve.borrow().as_ref().is_some_and(Pool::is_ready);
        let grade = match pool.as_ref().map(|pool| pool.grade) {
            Some(Grade::Full) => None,
            Some(Grade::Starter) => (can_relieve || !bench.is_light()).then_some(Grade::Full),
            None if !is_working => None,
            None if bench.is_light() && !browser::is_single_file() => Some(Grade::Starter),
            None => Some(Grade::Full),
        };
        if let Some(grade) = grade {
            let fresh = self.reserve.take().unwrap_or_else(|| Pool::new(grade, worker_count()));
            let shell = Rc::downgrade(self);
            fresh.listen(Rc::new(move |worker, news| {
                shell.upgrade().map_or((), |shell| shell.hear(worker, news))
            }));
            if let Some(starters) = pool.replace(fresh) {
                starters.dismiss();
                bench.change_workers();
                bench.advance(now);
            }
        }
        if let Some(pool) = pool.as_mut() {
            bench
                .scheduler
                .dispatch()
                .into_iter()
                .for_each(|(worker, order)| pool.send(worker, order));
        }
        bench.downloads.drain(..).for_each(|file| browser::download(file.name, file.bytes));
        (changed, is_working)
    }

    fn show(self: &Rc<Self>, is_working: bool) {
        self.next_render.take();
        if self.held_until.take().is_some() {
            // Rendering reads the workbench a moment from now, and must come first.
            let shell = self.clone();
            let next = move || {
                Some(shell.next_nudge.take())
                    .filter(|next| !next.is_empty())
                    .map_or((), |next| shell.nudge(next))
            };
            Timeout::new(0, next).forget();
        }
        let route = self.bench.borrow().route();
        let is_settled = route.is_some() || self.bench.borrow().problem().is_some();
        if let Some(route) = route.filter(|_| !self.is_arriving.get()) {
            self.address.borrow_mut().write(route);
        }
        if self.attending.get() == 0 {
            self.release_files();
        }
        self.keep_work();
        mark_busy(is_working || !is_settled || self.attending.get() > 0);
        if is_settled && !is_working && !self.has_settled.replace(true) {
            let shell = self.clone();
            Timeout::new(SETTLE_MILLISECONDS, move || shell.load_the_rest()).forget();
        }
        (self.render)();
    }

    /// All that the first screen could do without.
    fn load_the_rest(self: Rc<Self>) {
        if self.pool.borrow().as_ref().is_some_and(|pool| pool.grade == Grade::Starter) {
            self.reserve.replace(Some(Pool::new(Grade::Full, worker_count())));
        }
        browser::keep_offline();
        wasm_bindgen_futures::spawn_local(async move {
            self.list_kept().await;
            if !self.intake.borrow().kept.is_empty() {
                self.pump(true);
            }
        });
    }
}

/// This does not wait for a render, so that assistive tools never take an old result for current.
fn mark_busy(is_busy: bool) {
    if let Some(main) =
        browser::window().document().and_then(|page| page.query_selector("main").ok()?)
    {
        let _ = main.set_attribute("aria-busy", if is_busy { "true" } else { "false" });
    }
}
