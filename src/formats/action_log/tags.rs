//! A table that gives a log's items their tags, or its tags their names.

use super::columns::{ITEM, TAG};
use crate::engine::labels::Labels;
use crate::engine::log::Log;
use crate::formats::ReadError;
use crate::formats::delimited;
use crate::formats::ids::plain_id;
use crate::formats::interner::Interner;
use crate::formats::reading::Reading;
use crate::formats::roles::{Meaning, Roles, offered};
use crate::formats::table::{Outline, Sampled, Top};
use crate::formats::text::{counted, grouped, number, quoted};
use hashbrown::HashMap;

pub const TAG_COLUMNS: &[Meaning] = &[
    Meaning { label: "Item", names: ITEM },
    Meaning { label: "Tags", names: TAG },
    Meaning { label: "Count", names: &["count", "uses"] },
    Meaning { label: "Name of the tag", names: &["name", "tagvalue", "tagname", "categoryname"] },
];

/// An item, and a tag with how often it is used.
type Use = (u32, (u32, f64));

/// The tags in one field, which may list several.
pub fn tags_in(field: &str) -> impl Iterator<Item = String> {
    field
        .split(['|', ';'])
        .map(|tag| plain_id(tag.trim()).to_lowercase())
        .filter(|tag| !tag.is_empty())
}

fn roles_of(names: &[String]) -> Roles {
    let mut roles = Roles::by_name(names, TAG_COLUMNS);
    // Beside an item or an id, a name is not the tag's.
    let names_tags = !roles.has("item") && roles.column("tag") < roles.column("name");
    roles.withdraw(if names_tags && roles.has("name") { "count" } else { "name" });
    roles
}

fn names_all(names: &[String]) -> bool {
    let roles = roles_of(names);
    roles.has("tag") && (roles.has("item") || roles.has("name"))
}

pub fn is_tags(top: &Top) -> bool {
    top.find_header(names_all).is_some()
}

pub fn outline_tags(text: &str, reading: &Reading) -> Outline {
    let names_some = |rows: &[Sampled]| {
        rows.first().is_some_and(|row| roles_of(&row.fields).unused().len() < row.fields.len())
    };
    let mut outline = Top::of(text).outline(text, reading.header, names_all, names_some);
    outline.name_columns(reading.columns.as_deref(), roles_of, &offered(TAG_COLUMNS));
    if reading.columns.is_none() && !outline.roles.has("name") {
        let mut missing = vec!["item", "tag"];
        missing.retain(|role| !outline.roles.has(role));
        let free = outline.roles.unused();
        let is_counted = |column| outline.rows.iter().all(|row| number(row.get(column)).is_some());
        if outline.header.is_none() && free.len() == 3 && is_counted(2) {
            missing.push("count");
        }
        if free.len() == missing.len() {
            outline.guess(&free.into_iter().zip(missing).collect::<Vec<_>>());
        }
    }
    outline
}

fn index(labels: &Labels) -> HashMap<&str, u32> {
    labels.iter().zip(0..).collect()
}

/// Gives `log` its tags, from rows of an item, a tag and perhaps a count. Rows of a tag and a name
/// rename the tags that it has.
pub fn read_tags(text: &str, log: Log, reading: &Reading) -> Result<(Log, Vec<String>), ReadError> {
    Top::of(text).check_width(text)?;
    let (outline, mut names) = (outline_tags(text, reading), Interner::for_text_of(text.len()));
    let read = if outline.roles.has("name") { renamed_uses } else { listed_uses };
    let (mut uses, notes) = read(text, &outline, &log, &mut names)?;
    let (names, renumbered) = names.into_sorted();
    uses.iter_mut().for_each(|(_, (tag, _))| *tag = renumbered[*tag as usize]);
    Ok((log.with_tags(names, uses), [outline.notes, notes].concat()))
}

fn listed_uses(
    text: &str,
    outline: &Outline,
    log: &Log,
    names: &mut Interner,
) -> Result<(Vec<Use>, Vec<String>), ReadError> {
    let [item, tag] = outline.require(text, ["item", "tag"])?;
    let (items, counts) = (index(log.items()), outline.roles.column("count"));
    let (mut uses, mut skipped) = (Vec::new(), 0);
    let (thousands, doubt) = counts.map(|column| outline.thousands(column)).unzip();
    outline.for_each_row(text, [item], |[item], row| {
        let count = counts.map_or("", |column| row.get(column));
        let count = thousands
            .map_or(Some(1.0), |thousands| thousands.number(count))
            .filter(|count| (0.0..1e9).contains(count))
            .ok_or_else(|| {
                ReadError::new(
                    format!("{} is not a count", quoted(count)),
                    "Write a number such as 3.",
                )
            })?;
        let tags = tags_in(row.get(tag));
        match items.get(plain_id(item)) {
            Some(&item) => uses.extend(tags.map(|tag| (item, (names.intern(&tag), count)))),
            None => skipped += tags.count(),
        }
        Ok(())
    })?;
    if uses.is_empty() {
        let what =
            format!("none of its items is in the log, which has {}", quoted(log.items().get(0)));
        return Err(ReadError::new(what, "Use the same labels in both files."));
    }
    let note = format!("Left out {} on items that the log lacks.", counted(skipped, "tag"));
    Ok((uses, doubt.flatten().into_iter().chain((skipped > 0).then_some(note)).collect()))
}

fn renamed_uses(
    text: &str,
    outline: &Outline,
    log: &Log,
    names: &mut Interner,
) -> Result<(Vec<Use>, Vec<String>), ReadError> {
    let (tags, mut renamed) = (index(log.tag_names()), vec![None; log.tag_names().len()]);
    outline.for_each_row(text, outline.require(text, ["tag", "name"])?, |[tag, name], _| {
        if let Some(&tag) = tags.get(plain_id(tag).to_lowercase().as_str()) {
            renamed[tag as usize] = Some(names.intern(&name.to_lowercase()));
        }
        Ok(())
    })?;
    let named = renamed.iter().flatten().count();
    if named == 0 {
        let remedy =
            "Give the log a column of these tags, or give a table of items and their tags.";
        return Err(ReadError::new("it names tags, and the log has none of them", remedy));
    }
    let kept = |(new, old): (Option<u32>, &str)| new.unwrap_or_else(|| names.intern(old));
    let renamed: &Vec<u32> = &renamed.into_iter().zip(log.tag_names().iter()).map(kept).collect();
    let uses = (0..log.items().len()).flat_map(|item| {
        let own = log.tags(item).iter();
        own.map(move |&(tag, count)| (item as u32, (renamed[tag as usize], count)))
    });
    let note =
        format!("Named {} of the log's {}.", grouped(named as u64), counted(renamed.len(), "tag"));
    Ok((uses.collect(), vec![note]))
}

pub fn write_tags(log: &Log) -> String {
    let rows = log.items().iter().enumerate().flat_map(|(item, name)| {
        let tags = log.tags(item).iter();
        tags.map(move |&(tag, uses)| {
            [name.to_owned(), log.tag_names().get(tag).to_owned(), uses.to_string()]
        })
    });
    delimited::write_rows(std::iter::once(["item", "tag", "count"].map(String::from)).chain(rows))
}
