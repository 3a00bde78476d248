//! Keeps the scenario in the address bar.

use super::browser::{seconds, window};
use crate::study::problem::Outcome;
use crate::study::route::Route;
use wasm_bindgen::JsValue;

/// Changes closer together than this make one step of the history.
const BURST_SECONDS: f64 = 0.8;
const MOST_WORKERS: usize = 8;

#[derive(Default)]
pub struct Address {
    /// What the address holds. `None` after a visit or a jump, whose entry is then rewritten.
    written: Option<Route>,
    written_at: f64,
}

impl Address {
    /// Reads the address, and takes the next write to be the same entry of the history.
    pub fn read(&mut self) -> Outcome<Route> {
        self.written = None;
        Route::read(&window().location().hash().unwrap_or_default())
    }

    pub fn write(&mut self, route: Route) {
        if self.written.as_ref() == Some(&route) {
            return;
        }
        let Ok(history) = window().history() else { return };
        let (fragment, now) = (route.write(), seconds());
        // A frame shares its history with the page around it.
        let is_a_step = self.written.is_some() && route.embed.is_none();
        let written = if is_a_step && now - self.written_at > BURST_SECONDS {
            history.push_state_with_url(&JsValue::NULL, "", Some(&fragment))
        } else {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&fragment))
        };
        // Browsers limit how often the address may change. The next write tries again.
        if written.is_ok() {
            self.written_at = if self.written.is_some() { now } else { f64::MIN };
            self.written = Some(route);
        }
    }
}

/// The whole address of a route.
pub fn of(route: &Route) -> String {
    let here = window().location().href().unwrap_or_default();
    format!("{}{}", here.split('#').next().unwrap_or_default(), route.write())
}

/// One for each core, or as `?workers=N` says.
pub fn worker_count() -> usize {
    let query =
        web_sys::UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default());
    let asked = query.ok().and_then(|query| query.get("workers")?.parse().ok());
    asked.unwrap_or(window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS)
}
