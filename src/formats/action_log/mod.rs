//! Logs of who adopted what and when, and lists of items' tags.

mod cascades;
mod columns;
mod rows;
mod tags;
mod users;

pub(super) use columns::{LOG_COLUMNS, is_log, outline};
pub(super) use tags::{TAG_COLUMNS, is_tags, outline_tags};
pub use tags::{read_tags, write_tags};

use super::interner::Interner;
use super::network::Network;
use super::reading::Reading;
use super::text::{counted, grouped, quoted};
use super::{ReadError, delimited};
use crate::engine::labels::Labels;
use crate::engine::log::{Adoption, Log};
use rows::Actions;
use users::find_users;

pub struct Read {
    /// Of the users who are in the network.
    pub log: Log,
    pub notes: Vec<String>,
    /// The users, items and distinct actions of the whole file.
    pub in_file: [usize; 3],
}

pub fn read(text: &str, network: &Network, reading: &Reading) -> Result<Read, ReadError> {
    let Actions { users, items, pairs, times, tag_names, tags, mut notes } =
        Actions::read(text, reading, network)?;
    let (users, nodes) = (users.labels(), find_users(users.labels(), network, reading.fold_ids)?);
    let strangers: Vec<&str> =
        users.iter().zip(&nodes).filter(|(_, node)| node.is_none()).map(|(user, _)| user).collect();
    let mut left_out: Vec<_> =
        pairs.iter().filter(|[user, _]| nodes[*user as usize].is_none()).collect();
    left_out.sort_unstable();
    left_out.dedup();
    let all_items = items.labels().len();
    // Only the items that a user of the network adopted are kept.
    let (mut kept, mut numbers) =
        (Interner::for_text_of(text.len()), vec![None; items.labels().len()]);
    let mut actions = Vec::new();
    for (&[user, item], time) in pairs.iter().zip(times) {
        if let Some(user) = nodes[user as usize] {
            let item = *numbers[item as usize]
                .get_or_insert_with(|| kept.intern(items.labels().get(item)));
            actions.push((item, Adoption { user, time }));
        }
    }
    let ((items, renumbered), (tag_names, tag_numbers)) =
        (kept.into_sorted(), tag_names.into_sorted());
    actions.iter_mut().for_each(|(item, _)| *item = renumbered[*item as usize]);
    let tag_use = |&[item, tag]: &[u32; 2]| {
        Some((renumbered[numbers[item as usize]? as usize], (tag_numbers[tag as usize], 1.0)))
    };
    let log =
        Log::new(items, &actions).with_tags(tag_names, tags.iter().filter_map(tag_use).collect());
    if let Some(stranger) = strangers.first() {
        notes.push(format!(
            "Left out {} of {} actions, by {} whom the network lacks, such as {}.",
            grouped((pairs.len() - actions.len()) as u64),
            grouped(pairs.len() as u64),
            counted(strangers.len(), "user"),
            quoted(stranger),
        ));
    }
    if let repeats @ 1.. = actions.len() - log.actions().len() {
        notes.push(format!(
            "Kept the earliest where a user repeats an item, and dropped {}.",
            counted(repeats, "action")
        ));
    }
    notes.extend(note_idle_nodes(&log, &network.labels));
    let in_file = [users.len(), all_items, log.actions().len() + left_out.len()];
    Ok(Read { log, notes, in_file })
}

fn note_idle_nodes(log: &Log, labels: &Labels) -> Option<String> {
    let nodes = labels.iter().zip(log.activity(labels.len()));
    let mut idle = nodes.filter(|&(_, actions)| actions == 0).map(|(label, _)| label);
    let example = quoted(idle.next()?);
    let (count, all) = (grouped(1 + idle.count() as u64), counted(labels.len(), "node"));
    Some(format!("The log has no action by {count} of the network's {all}, such as {example}."))
}

pub fn write(log: &Log, nodes: &Labels) -> String {
    let rows = log.items().iter().zip(log.cascades()).flat_map(|(item, cascade)| {
        cascade
            .iter()
            .map(move |by| [nodes.get(by.user).to_owned(), item.to_owned(), by.time.to_string()])
    });
    delimited::write_rows(std::iter::once(["user", "item", "time"].map(String::from)).chain(rows))
}
