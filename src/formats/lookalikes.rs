//! Labels that are probably one node typed in two ways. Only the user can tell, so none is merged.

use super::text::{counted, quoted};
use crate::engine::labels::Labels;
use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

pub fn notice(labels: &Labels) -> Option<String> {
    let plain = |label: &str| label.trim_end_matches('.').nfkd().collect::<String>().to_lowercase();
    let mut seen = HashMap::new();
    let names = labels.iter().filter(|label| !label.bytes().all(|byte| byte.is_ascii_digit()));
    let mut twins = names.filter_map(|label| Some([seen.insert(plain(label), label)?, label]));
    let [one, other] = twins.next()?.map(quoted);
    Some(format!(
        "Found {} of labels that look alike, such as {one} and {other}. They are separate nodes. \
         Spell them the same to join them.",
        counted(1 + twins.count(), "pair")
    ))
}
