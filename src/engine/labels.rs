//! The names of the nodes, in one allocation.

use super::{graph::Node, raw};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use std::fmt::{Display, Write};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    text: String,
    #[serde(with = "raw")]
    ends: Vec<u32>,
}

impl Labels {
    pub fn push(&mut self, label: impl Display) -> Node {
        write!(self.text, "{label}").expect("writing to a string cannot fail");
        self.push_str("")
    }

    /// Faster than [`Self::push`].
    #[inline]
    pub fn push_str(&mut self, label: &str) -> Node {
        self.text.push_str(label);
        self.ends.push(self.text.len() as u32);
        self.ends.len() as Node - 1
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn get(&self, node: Node) -> &str {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start as usize..self.ends[node as usize] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as Node).map(|node| self.get(node))
    }

    pub fn names(&self, nodes: &[Node]) -> Vec<String> {
        nodes.iter().map(|&node| self.get(node).to_owned()).collect()
    }

    /// The node of each wanted label. One pass, so that no index has to be kept or sent.
    pub fn find_all(&self, wanted: &[String]) -> Vec<Option<Node>> {
        if wanted.is_empty() {
            return Vec::new();
        }
        let mut found: HashMap<&str, Option<Node>> =
            wanted.iter().map(|label| (label.as_str(), None)).collect();
        for (node, label) in (0..).zip(self.iter()) {
            if let Some(slot) = found.get_mut(label) {
                *slot = Some(node);
            }
        }
        wanted.iter().map(|label| found[label.as_str()]).collect()
    }

    /// Labels that contain `query` in any letter case: whole matches, then prefixes, then the rest.
    pub fn search(&self, query: &str, most: usize) -> Vec<Node> {
        let query = query.trim().to_lowercase();
        if query.is_empty() {
            return Vec::new();
        }
        let mut tiers: [Vec<Node>; 3] = Default::default();
        let mut folded = String::new();
        for (node, label) in (0..).zip(self.iter()) {
            folded.clear();
            folded.extend(label.chars().flat_map(char::to_lowercase));
            if !folded.contains(&query) {
                continue;
            }
            let tier = usize::from(folded != query) + usize::from(!folded.starts_with(&query));
            if tiers[tier].len() < most {
                tiers[tier].push(node);
            }
        }
        tiers.into_iter().flatten().take(most).collect()
    }
}

impl<T: Display> FromIterator<T> for Labels {
    fn from_iter<I: IntoIterator<Item = T>>(labels: I) -> Self {
        let mut all = Self::default();
        for label in labels {
            all.push(label);
        }
        all
    }
}
