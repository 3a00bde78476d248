//! Gives each distinct label a number.

use super::ids::whole_number;
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use xxhash_rust::xxh3::xxh3_128;

const UNSEEN: Node = Node::MAX;

pub struct Interner {
    labels: Labels,
    /// Small whole numbers, the usual labels, need no hashing.
    by_number: Vec<Node>,
    number_limit: usize,
    /// Open addressing, at most half full. Its length is a power of two.
    by_hash: Vec<Slot>,
    hashed: usize,
}

/// 96 bits of hash stand for a label, as fetching its text to compare would miss the cache twice.
/// The chance that any two of a hundred million labels share them is below 1e-13.
type Hash = [u32; 3];

#[derive(Clone, Copy)]
struct Slot {
    hash: Hash,
    node: Node,
}

const EMPTY: Slot = Slot { hash: [0; 3], node: UNSEEN };

#[derive(Clone, Copy)]
enum Key {
    Number(u32),
    Text(Hash),
}

/// Labels that wait to be looked up together, so that their cache misses overlap.
#[derive(Default)]
pub struct Batch {
    keys: Vec<Key>,
    /// Of those that are not numbers.
    texts: Labels,
}

impl Interner {
    /// The size of the text bounds the memory spent on the table of numbers.
    pub fn for_text_of(bytes: usize) -> Self {
        Self {
            labels: Labels::default(),
            by_number: Vec::new(),
            number_limit: (65_536 + bytes / 4).min(u32::MAX as usize),
            by_hash: vec![EMPTY; 16],
            hashed: 0,
        }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn intern(&mut self, label: &str) -> Node {
        self.node_of(self.key(label), |labels| labels.push_str(label))
    }

    #[inline]
    pub fn enqueue(&self, batch: &mut Batch, label: &str) {
        let key = self.key(label);
        if let Key::Text(_) = key {
            batch.texts.push_str(label);
        }
        batch.keys.push(key);
    }

    /// Empties the batch, and appends the node of each of its labels to `nodes`.
    pub fn intern_batch(&mut self, batch: &mut Batch, nodes: &mut Vec<Node>) {
        // No load here waits for another, so the processor fetches many at once.
        let fetch = |key: &Key| match *key {
            Key::Number(number) => self.by_number.get(number as usize).copied().unwrap_or(0),
            Key::Text(hash) => self.by_hash[hash[0] as usize & (self.by_hash.len() - 1)].node,
        };
        std::hint::black_box(batch.keys.iter().map(fetch).fold(0, |all, node| all ^ node));
        let mut texts = 0;
        for key in batch.keys.drain(..) {
            nodes.push(self.node_of(key, |labels| match key {
                Key::Number(number) => labels.push(number),
                Key::Text(_) => labels.push_str(batch.texts.get(texts)),
            }));
            texts += Node::from(matches!(key, Key::Text(_)));
        }
        batch.texts.clear();
    }

    #[inline]
    fn key(&self, label: &str) -> Key {
        match whole_number(label) {
            Some(number) if number < self.number_limit as u64 => Key::Number(number as u32),
            _ => {
                let hash = xxh3_128(label.as_bytes());
                Key::Text([hash as u32, (hash >> 32) as u32, (hash >> 64) as u32])
            }
        }
    }

    #[inline]
    fn node_of(&mut self, key: Key, add: impl FnOnce(&mut Labels) -> Node) -> Node {
        let node = match key {
            Key::Number(number) => {
                if number as usize >= self.by_number.len() {
                    self.by_number.resize(number as usize + 1, UNSEEN);
                }
                &mut self.by_number[number as usize]
            }
            Key::Text(hash) => {
                if 2 * self.hashed >= self.by_hash.len() {
                    self.grow();
                }
                let slot = slot_for(&mut self.by_hash, hash);
                self.hashed += usize::from(slot.node == UNSEEN);
                slot.hash = hash;
                &mut slot.node
            }
        };
        if *node == UNSEEN {
            *node = add(&mut self.labels);
        }
        *node
    }

    fn grow(&mut self) {
        let mut larger = vec![EMPTY; 2 * self.by_hash.len()];
        for &slot in self.by_hash.iter().filter(|slot| slot.node != UNSEEN) {
            *slot_for(&mut larger, slot.hash) = slot;
        }
        self.by_hash = larger;
    }

    /// The labels in order, numbers first, and the new number of each old one.
    /// Numbering by label keeps results independent of the order of a file's rows.
    pub fn into_sorted(self) -> (Labels, Vec<Node>) {
        let Self { labels, by_number, number_limit, .. } = self;
        let (mut sorted, mut renumbered) = (Labels::default(), vec![0; labels.len()]);
        for (number, &old) in by_number.iter().enumerate().filter(|&(_, &old)| old != UNSEEN) {
            renumbered[old as usize] = sorted.push(number);
        }
        // The first bytes settle most comparisons with no visit to the text.
        let place = |(old, label): (Node, &str)| {
            let (number, mut start) = (whole_number(label).unwrap_or(u64::MAX), [0; 16]);
            start.iter_mut().zip(label.bytes()).for_each(|(byte, own)| *byte = own);
            (number >= number_limit as u64).then_some(((number, u128::from_be_bytes(start)), old))
        };
        let mut hashed: Vec<_> = (0..).zip(labels.iter()).filter_map(place).collect();
        hashed.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| labels.get(a.1).cmp(labels.get(b.1)))
        });
        for (_, old) in hashed {
            renumbered[old as usize] = sorted.push_str(labels.get(old));
        }
        (sorted, renumbered)
    }
}

/// The slot that holds `hash`, or the empty one where it belongs.
#[inline]
fn slot_for(slots: &mut [Slot], hash: Hash) -> &mut Slot {
    let mask = slots.len() - 1;
    let mut at = hash[0] as usize & mask;
    while slots[at].hash != hash && slots[at].node != UNSEEN {
        at = (at + 1) & mask;
    }
    &mut slots[at]
}
