//! The inside of a web worker.

use crate::study::task::{Order, Reply};
use crate::study::worker::{Memory, Worker};
use gloo_worker::{HandlerId, Registrable, WorkerScope};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use wasm_bindgen::JsValue;
use web_sys::{XmlHttpRequest, XmlHttpRequestResponseType};

/// Trunk does not hash a worker's file name, so a new page can meet a cached old worker.
pub const BUILD: Option<&str> = option_env!("KINDLING_BUILD");

#[derive(Serialize, Deserialize)]
pub enum Signal {
    /// Stays first and unchanged, so that any page can read it from any worker.
    Ready(Option<String>),
    Crashed(String),
    Reply(Reply),
}

pub struct WebWorker(Worker);

thread_local! {
    /// gloo-worker reports no errors, so the panic hook answers in the worker's place.
    static PAGE: RefCell<Option<(WorkerScope<WebWorker>, HandlerId)>> = const { RefCell::new(None) };
}

pub fn run_worker() {
    std::panic::set_hook(Box::new(|panic| {
        if let Some((scope, page)) = PAGE.take() {
            scope.respond(page, Signal::Crashed(panic.to_string()));
        }
    }));
    WebWorker::registrar().register();
}

impl gloo_worker::Worker for WebWorker {
    type Message = ();
    type Input = Order;
    type Output = Signal;

    fn create(_: &WorkerScope<Self>) -> Self {
        let unreadable = |_| {
            "The browser could not read the file, perhaps for lack of memory. Open it again."
                .to_owned()
        };
        Self(Worker::new(Memory::new(Box::new(move |address| {
            read_blob(address).map_err(unreadable)
        }))))
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn connected(&mut self, scope: &WorkerScope<Self>, page: HandlerId) {
        PAGE.set(Some((scope.clone(), page)));
        scope.respond(page, Signal::Ready(BUILD.map(str::to_owned)));
    }

    fn received(&mut self, scope: &WorkerScope<Self>, order: Order, page: HandlerId) {
        scope.respond(page, Signal::Reply(self.0.carry_out(order)));
    }
}

/// Each worker reads a file straight from its blob, so the bytes never pass through the page.
fn read_blob(address: &str) -> Result<Vec<u8>, JsValue> {
    let request = XmlHttpRequest::new()?;
    request.open_with_async("GET", address, false)?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send()?;
    Ok(js_sys::Uint8Array::new(&request.response()?).to_vec())
}
