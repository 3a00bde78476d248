//! The inside of a web worker.

use crate::study::task::{Order, Reply, Task};
use crate::study::worker::{Memory, Worker};
use gloo_events::EventListener;
use gloo_worker::{HandlerId, Registrable, WorkerScope};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, XmlHttpRequest, XmlHttpRequestResponseType};

/// Trunk does not hash a worker's file name, so a new page can meet a cached old worker.
pub const BUILD: Option<&str> = option_env!("KINDLING_BUILD");

#[derive(Serialize, Deserialize)]
pub enum Signal {
    /// Stays first and unchanged, so that any page can read it from any worker.
    Ready(Option<String>),
    Crashed(String),
    Reply(Reply),
}

/// A `STARTER` knows only the first screen's tasks, and is a fraction of the size.
pub struct WebWorker<const STARTER: bool>(Worker);

type LastWords = Box<dyn FnOnce(String)>;

thread_local! {
    /// gloo-worker reports no errors, so the panic hook answers in the worker's place.
    static ON_PANIC: RefCell<Option<LastWords>> = const { RefCell::new(None) };
}

pub fn run_worker() {
    register::<false>();
}

pub fn run_starter() {
    register::<true>();
}

/// Tells the page, and then frees all of the worker's memory.
fn die(cause: String) {
    ON_PANIC.take().into_iter().for_each(|tell| tell(cause.clone()));
    js_sys::global().unchecked_into::<DedicatedWorkerGlobalScope>().close();
}

fn register<const STARTER: bool>() {
    std::panic::set_hook(Box::new(|panic| die(panic.to_string())));
    // Running out of memory stops wasm with no panic.
    for kind in ["error", "unhandledrejection"] {
        let cause =
            "It most likely ran out of memory, so try a smaller job or the kindling command";
        EventListener::new(js_sys::global().unchecked_ref(), kind, |_| die(cause.to_owned()))
            .forget();
    }
    WebWorker::<STARTER>::registrar().register();
}

impl<const STARTER: bool> gloo_worker::Worker for WebWorker<STARTER> {
    type Message = ();
    type Input = Order;
    type Output = Signal;

    fn create(_: &WorkerScope<Self>) -> Self {
        let unreadable = |_| {
            "The browser could not read the file, perhaps for lack of memory. Open it again."
                .to_owned()
        };
        let fetch = move |address: &str| read_blob(address).map_err(unreadable);
        Self(Worker::new(if STARTER {
            Memory::without_files()
        } else {
            Memory::new(Box::new(fetch))
        }))
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn connected(&mut self, scope: &WorkerScope<Self>, page: HandlerId) {
        let own = scope.clone();
        ON_PANIC.set(Some(Box::new(move |cause| own.respond(page, Signal::Crashed(cause)))));
        scope.respond(page, Signal::Ready(BUILD.map(str::to_owned)));
    }

    fn received(&mut self, scope: &WorkerScope<Self>, order: Order, page: HandlerId) {
        let run = if STARTER { Task::run_light } else { Task::run };
        scope.respond(page, Signal::Reply(self.0.carry_out_by(run, order)));
    }
}

/// Each worker reads a file straight from its blob, so the bytes never pass through the page.
fn read_blob(address: &str) -> Result<Vec<u8>, JsValue> {
    let request = XmlHttpRequest::new()?;
    request.open_with_async("GET", &super::browser::asset(address), false)?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send()?;
    Ok(js_sys::Uint8Array::new(&request.response()?).to_vec())
}
