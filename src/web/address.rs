//! Keeps the scenario in the address bar.

use super::browser::{seconds, window};
use crate::study::link;
use crate::study::problem::Outcome;
use crate::study::scenario::Scenario;
use wasm_bindgen::JsValue;

/// Changes closer together than this make one step of the history.
const BURST_SECONDS: f64 = 0.8;
const MOST_WORKERS: usize = 8;

#[derive(Default)]
pub struct Address {
    /// What the address holds. `None` after a visit or a jump, whose entry is then rewritten.
    written: Option<Scenario>,
    written_at: f64,
}

impl Address {
    /// Reads the address, and takes the next write to be the same entry of the history.
    pub fn read(&mut self) -> Outcome<Scenario> {
        self.written = None;
        match window().location().hash().unwrap_or_default() {
            fragment if fragment.starts_with(link::MARKER) => link::decode(&fragment),
            _ => Ok(Scenario::first_screen()),
        }
    }

    pub fn write(&mut self, scenario: &Scenario) {
        if self.written.as_ref() == Some(scenario) {
            return;
        }
        let Ok(history) = window().history() else { return };
        let (fragment, now) = (link::encode(scenario), seconds());
        let written = if self.written.is_some() && now - self.written_at > BURST_SECONDS {
            history.push_state_with_url(&JsValue::NULL, "", Some(&fragment))
        } else {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&fragment))
        };
        // Browsers limit how often the address may change. The next write tries again.
        if written.is_ok() {
            self.written_at = if self.written.is_some() { now } else { f64::MIN };
            self.written = Some(scenario.clone());
        }
    }
}

/// One for each core, or as `?workers=N` says.
pub fn worker_count() -> usize {
    let query =
        web_sys::UrlSearchParams::new_with_str(&window().location().search().unwrap_or_default());
    let asked = query.ok().and_then(|query| query.get("workers")?.parse().ok());
    asked.unwrap_or(window().navigator().hardware_concurrency() as usize).clamp(1, MOST_WORKERS)
}
