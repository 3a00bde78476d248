//! Logs of who adopted what and when, and lists of items' tags.

mod rows;

use super::ReadError;
use super::interner::{Interner, plain_id};
use super::network::Network;
use super::reading::{Answer, Reading};
use super::rows::Separator;
use super::table::{self, Layout, column_named, find_header};
use super::text::{counted, grouped, number, quoted};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::engine::log::{Adoption, Log};
use hashbrown::HashMap;
use rows::Actions;

const USER: &[&str] =
    &["user", "username", "node", "adopter", "customer", "buyer", "voter", "person", "member"];
const ITEM: &[&str] =
    &["item", "cascade", "product", "sku", "story", "artist", "movie", "url", "hashtag"];
const TIME: &[&str] = &[
    "timestamp",
    "datetime",
    "date",
    "orderdate",
    "orderedat",
    "createdat",
    "time",
    "step",
    "t",
    "when",
    "year",
    "day",
];
const TAG: &[&str] = &["tag", "tags", "category", "categories", "genre", "genres", "keyword"];

/// Whether the top of a file names the columns of a log.
pub fn is_log(top: &str) -> bool {
    find_header(&table::sample(top, Separator::detect(top), 0), [USER, ITEM, TIME]).is_some()
}

pub fn is_tags(top: &str) -> bool {
    find_header(&table::sample(top, Separator::detect(top), 0), [ITEM, TAG]).is_some()
}

fn index(labels: &Labels) -> HashMap<&str, Node> {
    labels.iter().zip(0..).collect()
}

/// The tags in one field, which may list several.
fn tags_in(field: &str) -> impl Iterator<Item = String> {
    field
        .split(['|', ';'])
        .map(|tag| plain_id(tag.trim()).to_lowercase())
        .filter(|tag| !tag.is_empty())
}

/// Each user's node, by the network's labels or its ids, whichever more of them have.
fn match_users(users: &Labels, network: &Network, fold: bool) -> Vec<Option<Node>> {
    let key = |name: &str| {
        if fold { name.trim_start_matches('@').to_lowercase() } else { name.to_owned() }
    };
    let by_names = |names: &Labels| {
        let mut nodes = HashMap::new();
        for (node, name) in (0..).zip(names.iter()) {
            // Two nodes that fold to one name are both left out.
            nodes.entry(key(name)).and_modify(|found| *found = None).or_insert(Some(node));
        }
        users.iter().map(|user| *nodes.get(&key(user))?).collect::<Vec<_>>()
    };
    let candidates = network.ids.iter().chain([&network.labels]).map(by_names);
    candidates.max_by_key(|nodes| nodes.iter().flatten().count()).expect("a network has labels")
}

/// The log of the users who are in the network, and notes on how it was read.
pub fn read(
    text: &str,
    network: &Network,
    reading: &Reading,
) -> Result<(Log, Vec<String>), ReadError> {
    let mut read = Actions::read(text, reading)?;
    let matched = |names: &Interner, fold| {
        match_users(names.labels(), network, fold).iter().flatten().count()
    };
    if let Some([user, item, time]) = read.guessed {
        let swapped =
            matched(&read.items, reading.fold_ids) > matched(&read.users, reading.fold_ids);
        let [user, item] =
            if swapped { [item, user] } else { [user, item] }.map(|column| column + 1);
        read.notes.push(format!("The log has no header. Column {user} is read as the user, {item} as the item and {} as the time.", time + 1));
        if swapped {
            std::mem::swap(&mut read.users, &mut read.items);
            read.pairs.iter_mut().for_each(|pair| pair.reverse());
        }
    }
    let folding_helps =
        !reading.fold_ids && matched(&read.users, true) > matched(&read.users, false);
    let Actions { users, items, pairs, times, tag_names, tags, mut notes, .. } = read;
    let (users, nodes) = (users.labels(), match_users(users.labels(), network, reading.fold_ids));
    let strangers: Vec<&str> =
        users.iter().zip(&nodes).filter(|(_, node)| node.is_none()).map(|(user, _)| user).collect();
    if strangers.len() == users.len() || (folding_helps && 2 * strangers.len() > users.len()) {
        let what = format!(
            "the network lacks {} of its {}: the log has {}, and the network {}",
            if strangers.len() == users.len() { "all" } else { "most" },
            counted(users.len(), "user"),
            quoted(strangers[0]),
            quoted(network.labels.get(0))
        );
        return Err(ReadError::new(what, "Use the same labels in both files.")
            .answered_by(folding_helps.then_some(Answer::FoldIds)));
    }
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
            "Left out {} of {} actions, by {} whom the network lacks, such as {}.{}",
            grouped((pairs.len() - actions.len()) as u64),
            grouped(pairs.len() as u64),
            counted(strangers.len(), "user"),
            quoted(stranger),
            if folding_helps { " Some differ only in letter case or an @." } else { "" }
        ));
    }
    if let repeats @ 1.. = actions.len() - log.actions().len() {
        notes.push(format!(
            "Kept the earliest where a user repeats an item, and dropped {}.",
            counted(repeats, "action")
        ));
    }
    Ok((log, notes))
}

/// Gives `log` its tags: rows of an item, a tag and perhaps a count.
pub fn read_tags(text: &str, log: Log) -> Result<(Log, Vec<String>), ReadError> {
    let (layout, items) = (Layout::new(text, [ITEM, TAG])?, index(log.items()));
    let counts = layout.header.as_ref().and_then(|names| column_named(names, &["count", "uses"]));
    let (mut names, mut uses, mut skipped) = (Interner::for_text_of(text.len()), Vec::new(), 0);
    layout.for_each_row(text, |[item, tag], row| {
        let count = counts.map_or("1", |column| row.get(column));
        let count = number(count).filter(|count| (0.0..1e9).contains(count)).ok_or_else(|| {
            ReadError::new(format!("{} is not a count", quoted(count)), "Write a number such as 3.")
        })?;
        match items.get(plain_id(item)) {
            Some(&item) => uses.extend(tags_in(tag).map(|tag| (item, (names.intern(&tag), count)))),
            None => skipped += 1,
        }
        Ok(())
    })?;
    if uses.is_empty() {
        let what =
            format!("none of its items is in the log, which has {}", quoted(log.items().get(0)));
        return Err(ReadError::new(what, "Use the same labels in both files."));
    }
    drop(items);
    let (names, renumbered) = names.into_sorted();
    uses.iter_mut().for_each(|(_, (tag, _))| *tag = renumbered[*tag as usize]);
    let note = format!("Left out {} on items that the log lacks.", counted(skipped, "tag"));
    Ok((log.with_tags(names, uses), Vec::from_iter((skipped > 0).then_some(note))))
}

pub fn write(log: &Log, nodes: &Labels) -> String {
    let rows = log.items().iter().zip(log.cascades()).flat_map(|(item, cascade)| {
        cascade
            .iter()
            .map(move |by| [nodes.get(by.user).to_owned(), item.to_owned(), by.time.to_string()])
    });
    table::write_rows(std::iter::once(["user", "item", "time"].map(String::from)).chain(rows))
}

pub fn write_tags(log: &Log) -> String {
    let rows = log.items().iter().enumerate().flat_map(|(item, name)| {
        let tags = log.tags(item).iter();
        tags.map(move |&(tag, uses)| {
            [name.to_owned(), log.tag_names().get(tag).to_owned(), uses.to_string()]
        })
    });
    table::write_rows(std::iter::once(["item", "tag", "count"].map(String::from)).chain(rows))
}
