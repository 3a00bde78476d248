//! Labels that are probably one name typed in two ways, or no node at all. Only the user can tell,
//! so none is merged or dropped.

use super::text::{counted, quoted};
use crate::engine::labels::Labels;
use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// What exports write where a value is missing. Some are names too, such as Namibia's.
const MISSING: [&str; 9] = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "\\N"];

pub fn notice(labels: &Labels) -> Option<String> {
    let gap = labels.iter().find(|label| label.len() < 5 && MISSING.contains(label)).map(|label| {
        format!(
            "{} is read as a node. If it marks a missing value, delete those rows.",
            quoted(label)
        )
    });
    let names = labels.iter().filter(|label| !label.bytes().all(|byte| byte.is_ascii_digit()));
    twins(names, "nodes").into_iter().chain(gap).reduce(|twins, gap| format!("{twins} {gap}"))
}

/// `things` is what the labels name.
pub fn twins<'a>(labels: impl Iterator<Item = &'a str>, things: &str) -> Option<String> {
    let (mut plain, mut seen) = (String::new(), HashMap::new());
    let mut key = |label: &str| {
        let label = label.trim_end_matches('.');
        plain.clear();
        match label.is_ascii() {
            true => plain.extend(label.chars().map(|c| c.to_ascii_lowercase())),
            false => plain.extend(label.nfkd().flat_map(char::to_lowercase)),
        }
        xxh3_64(plain.as_bytes())
    };
    let mut twins = labels.filter_map(|label| Some([seen.insert(key(label), label)?, label]));
    let [one, other] = twins.next()?.map(quoted);
    Some(format!(
        "Found {} of labels that look alike, such as {one} and {other}. They are separate {things}. \
         Spell them the same to join them.",
        counted(1 + twins.count(), "pair")
    ))
}
