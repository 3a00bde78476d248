//! Logs of who adopted what and when, and lists of items' tags.

use super::ReadError;
use super::interner::{Interner, plain_id};
use super::rows::Separator;
use super::table::{self, Layout, column_named, find_header};
use super::text::{counted, grouped, number, quoted};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::engine::log::{Adoption, Log};
use hashbrown::{HashMap, HashSet};

const USER: &[&str] = &["user", "node", "adopter", "customer", "voter", "person", "member"];
const ITEM: &[&str] = &["item", "cascade", "product", "story", "artist", "movie", "url"];
const TIME: &[&str] = &["time", "timestamp", "step", "t", "date"];
const TAG: &[&str] = &["tag", "category", "genre", "keyword"];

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

/// The log of the users whom `nodes` names, and notes on what was left out.
pub fn read(text: &str, nodes: &Labels) -> Result<(Log, Vec<String>), ReadError> {
    let (layout, users) = (Layout::new(text, [USER, ITEM, TIME])?, index(nodes));
    let (mut items, mut actions) = (Interner::for_text_of(text.len()), Vec::new());
    let (mut strangers, mut first_stranger, mut skipped) = (HashSet::new(), None, 0);
    layout.for_each_row(text, |[user, item, time], _| {
        let time = number(time).ok_or_else(|| {
            let remedy = "Write times as numbers: steps, days or Unix seconds.";
            ReadError::new(format!("{} is not a time", quoted(time)), remedy)
        })?;
        match users.get(plain_id(user)) {
            Some(&user) => actions.push((items.intern(plain_id(item)), Adoption { user, time })),
            None => {
                first_stranger.get_or_insert_with(|| quoted(user));
                strangers.get_or_insert_with(user, str::to_owned);
                skipped += 1;
            }
        }
        Ok(())
    })?;
    let stranger = first_stranger.unwrap_or_default();
    if actions.is_empty() {
        let what = format!(
            "none of its {} is in the network: the log has {stranger}, and the network {}",
            counted(strangers.len(), "user"),
            quoted(nodes.get(0))
        );
        return Err(ReadError::new(what, "Use the same labels in both files."));
    }
    let (items, renumbered) = items.into_sorted();
    actions.iter_mut().for_each(|(item, _)| *item = renumbered[*item as usize]);
    let (log, mut notes) = (Log::new(items, &actions), Vec::new());
    if layout.header.is_none() {
        notes.push(
            "The log has no header, so its columns are read as user, item and time.".to_owned(),
        );
    }
    if skipped > 0 {
        notes.push(format!(
            "Left out {} of {} actions, by {} whom the network lacks, such as {stranger}.",
            grouped(skipped),
            grouped(skipped + actions.len() as u64),
            counted(strangers.len(), "user")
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
            Some(&item) => uses.push((item, (names.intern(&tag.to_lowercase()), count))),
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
