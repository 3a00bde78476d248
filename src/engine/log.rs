//! Who adopted which item, and when.

use super::graph::{Node, Rows};
use super::labels::Labels;
use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

const TRAINING_SHARE: f64 = 0.8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Adoption {
    pub user: Node,
    pub time: f64,
}

/// Every item has at least one adoption.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    items: Labels,
    adoptions: Rows<Adoption>,
    tag_names: Labels,
    tags: Rows<(u32, f64)>,
}

/// Where a log is cut into training and test actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// The first 80% of each item's actions, as in the paper. Other items' futures stay visible.
    #[default]
    Item,
    /// The first 80% of all actions.
    Global,
}

impl Log {
    /// Keeps each user's earliest action on an item.
    pub fn new(items: Labels, actions: &[(u32, Adoption)]) -> Self {
        let grouped = Rows::group(items.len(), actions.iter().copied());
        let (mut adoptions, mut seen) = (Rows::default(), HashSet::new());
        for row in grouped.rows() {
            let mut row = row.to_vec();
            row.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(a.user.cmp(&b.user)));
            seen.clear();
            adoptions.push(row.into_iter().filter(|adoption| seen.insert(adoption.user)));
        }
        let tags = Rows::group(items.len(), std::iter::empty());
        Self { items, adoptions, tag_names: Labels::default(), tags }
    }

    /// `uses` has an item, a tag and a count. Repeats add up.
    pub fn with_tags(self, tag_names: Labels, mut uses: Vec<(u32, (u32, f64))>) -> Self {
        uses.sort_by_key(|&(item, (tag, _))| (item, tag));
        uses.dedup_by(|(item, (tag, count)), (earlier_item, (earlier_tag, total))| {
            let repeats = (*item, *tag) == (*earlier_item, *earlier_tag);
            *total += if repeats { *count } else { 0.0 };
            repeats
        });
        Self { tag_names, tags: Rows::group(self.items.len(), uses.into_iter()), ..self }
    }

    pub fn items(&self) -> &Labels {
        &self.items
    }

    pub fn tag_names(&self) -> &Labels {
        &self.tag_names
    }

    /// In order of time.
    pub fn adoptions(&self, item: usize) -> &[Adoption] {
        self.adoptions.row(item as u32)
    }

    /// Each item's adoptions.
    pub fn cascades(&self) -> impl Iterator<Item = &[Adoption]> + Clone {
        self.adoptions.rows()
    }

    pub fn actions(&self) -> &[Adoption] {
        self.adoptions.values()
    }

    /// Each tag of an item, with its count.
    pub fn tags(&self, item: usize) -> &[(u32, f64)] {
        self.tags.row(item as u32)
    }

    /// How many items each user adopted.
    pub fn activity(&self, user_count: usize) -> Vec<u32> {
        let mut counts = vec![0; user_count];
        self.actions().iter().for_each(|action| counts[action.user as usize] += 1);
        counts
    }

    /// For each item, the last time that belongs to training and the last that is observed.
    pub fn cuts(&self, split: Split) -> Vec<(f64, f64)> {
        let cut = |actions: &[Adoption]| {
            let mut times: Vec<f64> = actions.iter().map(|action| action.time).collect();
            times.sort_unstable_by(f64::total_cmp);
            let training = (TRAINING_SHARE * times.len() as f64 - 1e-9).ceil() as usize;
            (times[training - 1], times[times.len() - 1])
        };
        match split {
            Split::Item => self.cascades().map(cut).collect(),
            Split::Global => vec![cut(self.actions()); self.items.len()],
        }
    }

    /// All that was known at the cut. Items that had not started are left out, tags and all.
    pub fn training(&self, split: Split) -> Self {
        let (mut items, mut adoptions) = (Labels::default(), Rows::default());
        let (mut tag_names, mut tags) = (Labels::default(), Rows::default());
        let mut renamed = vec![None; self.tag_names.len()];
        for (item, (cut, _)) in self.cuts(split).into_iter().enumerate() {
            let all = self.adoptions(item);
            if all[0].time <= cut {
                items.push(self.items.get(item as u32));
                adoptions.push(all.iter().copied().take_while(|action| action.time <= cut));
                tags.push(self.tags(item).iter().map(|&(tag, count)| {
                    let name = || tag_names.push(self.tag_names.get(tag));
                    (*renamed[tag as usize].get_or_insert_with(name), count)
                }));
            }
        }
        Self { items, adoptions, tag_names, tags }
    }
}
