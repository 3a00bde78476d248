//! A scenario in the fragment of an address: `#s=` and its JSON, deflated, in base64url.
//! Browsers never send a fragment to a server.

use super::problem::{Outcome, Problem};
use super::scenario::Scenario;
use crate::limits::{LINK_BYTES, LINK_JSON_BYTES};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibDecoder, read::ZlibEncoder};
use std::io::Read;

pub const MARKER: &str = "#s=";

pub fn encode(scenario: &Scenario) -> String {
    let json = serde_json::to_vec(scenario).expect("a scenario is plain data");
    let mut packed = Vec::new();
    ZlibEncoder::new(json.as_slice(), Compression::default())
        .read_to_end(&mut packed)
        .expect("packing in memory cannot fail");
    format!("{MARKER}{}", URL_SAFE_NO_PAD.encode(packed))
}

/// Takes a whole address or just its fragment.
pub fn decode(address: &str) -> Outcome<Scenario> {
    let too_long = || Problem::new("The link holds too much. Ask for the scenario as a file.");
    if address.len() > LINK_BYTES {
        return Err(too_long());
    }
    let unpack = || {
        let (_, payload) = address.trim().split_once(MARKER)?;
        let packed = URL_SAFE_NO_PAD.decode(payload.split('&').next()?).ok()?;
        let json = ZlibDecoder::new(packed.as_slice()).take(LINK_JSON_BYTES as u64);
        std::io::read_to_string(json).ok()
    };
    let damaged = "The link is damaged, most likely cut short. Copy the whole address again.";
    let json = unpack().ok_or_else(|| Problem::new(damaged))?;
    if json.len() == LINK_JSON_BYTES { Err(too_long()) } else { Scenario::from_json(&json) }
}
