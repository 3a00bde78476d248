//! Gives each distinct label a number.

use super::ReadError;
use super::text::{number, quoted};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use hashbrown::{HashTable, hash_table::Entry};
use xxhash_rust::xxh3::xxh3_64;

const UNSEEN: Node = Node::MAX;

pub struct Interner {
    labels: Labels,
    /// Small whole numbers, the usual labels, need no hashing.
    by_number: Vec<Node>,
    number_limit: usize,
    by_hash: HashTable<Node>,
}

/// The value of a label that is a whole number in its plainest spelling.
pub fn whole_number(label: &str) -> Option<u64> {
    let digits = label.as_bytes();
    if !(1..=19).contains(&digits.len()) || (digits[0] == b'0' && digits.len() > 1) {
        return None;
    }
    let append = |value: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0'))
    };
    digits.iter().try_fold(0, append)
}

/// A spreadsheet or a data frame may have turned the id `7` into `7.0`.
pub fn plain_id(label: &str) -> &str {
    let whole = label.strip_suffix(".0").filter(|whole| whole_number(whole).is_some());
    whole.unwrap_or(label)
}

/// Refuses what is far more likely a slip than a name.
pub fn check_id(name: &str) -> Result<(), ReadError> {
    let (what, remedy) = if name.contains(['\n', '\r']) {
        ("runs over several lines", "Close the quotation mark that opens on this line.")
    } else if name.contains("E+") && number(name).is_some() {
        (
            "is an id that a spreadsheet has rounded",
            "Export it again with that column formatted as text.",
        )
    } else {
        return Ok(());
    };
    Err(ReadError::new(format!("{} {what}", quoted(name)), remedy))
}

impl Interner {
    /// The size of the text bounds the memory spent on the table of numbers.
    pub fn for_text_of(bytes: usize) -> Self {
        Self {
            labels: Labels::default(),
            by_number: Vec::new(),
            number_limit: 65_536 + bytes / 4,
            by_hash: HashTable::new(),
        }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn intern(&mut self, label: &str) -> Node {
        let labels = &mut self.labels;
        if let Some(number) =
            whole_number(label).filter(|&number| number < self.number_limit as u64)
        {
            let number = number as usize;
            if number >= self.by_number.len() {
                self.by_number.resize(number + 1, UNSEEN);
            }
            if self.by_number[number] == UNSEEN {
                self.by_number[number] = labels.push(label);
            }
            return self.by_number[number];
        }
        let hash = |label: &str| xxh3_64(label.as_bytes());
        let same = |&node: &Node| labels.get(node) == label;
        match self.by_hash.entry(hash(label), same, |&node| hash(labels.get(node))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(labels.push(label)).get(),
        }
    }

    /// The labels in order, numbers first, and the new number of each old one.
    /// Numbering by label keeps results independent of the order of a file's rows.
    pub fn into_sorted(self) -> (Labels, Vec<Node>) {
        let mut hashed: Vec<Node> = self.by_hash.into_iter().collect();
        hashed.sort_by_cached_key(|&node| {
            let label = self.labels.get(node);
            (whole_number(label).unwrap_or(u64::MAX), label)
        });
        let numbered = self.by_number.into_iter().filter(|&node| node != UNSEEN);
        let (mut sorted, mut renumbered) = (Labels::default(), vec![0; self.labels.len()]);
        for old in numbered.chain(hashed) {
            renumbered[old as usize] = sorted.push(self.labels.get(old));
        }
        (sorted, renumbered)
    }
}
