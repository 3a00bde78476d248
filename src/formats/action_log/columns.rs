//! Which columns of a log hold its users, items and times.

use super::cascades::{lists_cascades, plainly_lists_cascades};
use super::users::match_users;
use crate::formats::edge_list::has_named_ends;
use crate::formats::ids::plain_id;
use crate::formats::interner::Interner;
use crate::formats::network::Network;
use crate::formats::reading::Reading;
use crate::formats::roles::{Meaning, Roles, column_named, offered};
use crate::formats::table::{Outline, Sampled, Top, holds_unix_times};
use crate::formats::text::number;
use crate::formats::times::is_date;
use hashbrown::HashSet;

const USER: &[&str] = &[
    "user",
    "username",
    "node",
    "adopter",
    "customer",
    "client",
    "buyer",
    "voter",
    "person",
    "member",
    "customername",
    "email",
];
pub const ITEM: &[&str] = &[
    "item",
    "cascade",
    "product",
    "sku",
    "article",
    "story",
    "artist",
    "movie",
    "url",
    "hashtag",
    "productname",
    "itemname",
];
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
];
pub const TAG: &[&str] = &["tag", "tags", "category", "categories", "genre", "genres", "keyword"];
pub const DATE_PARTS: [&str; 6] = ["year", "month", "day", "hour", "minute", "second"];

pub const LOG_COLUMNS: &[Meaning] = &[
    Meaning { label: "User", names: USER },
    Meaning { label: "Item", names: ITEM },
    Meaning { label: "Time", names: &["time"] },
    Meaning { label: "Tags", names: TAG },
    Meaning { label: "Time of day", names: &["clock"] },
    Meaning { label: "Year", names: &["year"] },
    Meaning { label: "Month", names: &["month"] },
    Meaning { label: "Day", names: &["day"] },
    Meaning { label: "Hour", names: &["hour"] },
    Meaning { label: "Minute", names: &["minute"] },
    Meaning { label: "Second", names: &["second"] },
];

fn roles_of(names: &[String]) -> Roles {
    let mut roles = Roles::by_name(names, LOG_COLUMNS);
    let time = column_named(names, TIME);
    if time.is_none() && roles.has("year") && roles.has("month") {
        roles.withdraw("clock");
        return roles;
    }
    // A lone year or day is a plain number.
    let time = time.or(roles.column("year")).or(roles.column("day"));
    DATE_PARTS.iter().for_each(|part| roles.withdraw(part));
    if let Some(beside_date) = roles.column("time").filter(|&column| Some(column) != time) {
        roles.give(beside_date, if roles.has("clock") { "" } else { "clock" });
    }
    time.into_iter().for_each(|column| roles.give(column, "time"));
    roles
}

/// The role without which there are no times.
pub fn time_role(roles: &Roles) -> &'static str {
    if roles.has("year") { "year" } else { "time" }
}

fn names_all(names: &[String]) -> bool {
    let roles = roles_of(names);
    ["user", "item", time_role(&roles)].iter().all(|role| roles.has(role))
}

fn holds_moments(rows: &[Sampled], column: usize) -> bool {
    let dates = rows.iter().take(20).all(|row| is_date(row.get(column)));
    !rows.is_empty() && (dates || holds_unix_times(rows, column))
}

/// Every action has a time, so a first row with none is a header.
fn stands_out(rows: &[Sampled]) -> bool {
    let is_time = |field: &String| number(field).is_some() || is_date(field);
    rows.first().is_some_and(|first| !first.fields.iter().any(is_time))
}

/// Whether the top of a file is plainly a log's.
pub fn is_log(text: &str, top: &Top) -> bool {
    if top.find_header(names_all).is_some() || plainly_lists_cascades(text) {
        return true;
    }
    let outline = top.clone().outline(text, None, |_| false, stands_out);
    let timed = |column| holds_moments(&outline.rows, column);
    match &outline.header {
        Some(names) => {
            let roles = roles_of(names);
            // An item, a tag and a date leave no column for a user.
            let has_user = roles.has("user") || (names.len() > 2 && !roles.has("tag"));
            roles.has("item") && has_user && (0..names.len()).any(timed) && !has_named_ends(top)
        }
        // An edge list with times has them last.
        None => outline.width() == 3 && timed(0) && !timed(1) && !timed(2),
    }
}

/// Nothing, if the log has one cascade a line.
pub fn outline(text: &str, reading: &Reading, network: Option<&Network>) -> Option<Outline> {
    let (top, told) = (Top::of(text), reading.columns.as_deref());
    if told.is_none() && top.find_header(names_all).is_none() && lists_cascades(text) {
        return None;
    }
    let too_wide = top.check_width(text).err();
    let mut outline = top.outline(text, reading.header, names_all, stands_out);
    if too_wide.is_some() {
        return Some(Outline {
            fault: too_wide,
            rows: Vec::new(),
            header: None,
            roles: Roles::default(),
            ..outline
        });
    }
    outline.name_columns(told, roles_of, &offered(LOG_COLUMNS));
    if told.is_none() {
        let guesses = guesses(&outline, network);
        outline.guess(&guesses);
    }
    Some(outline)
}

/// Columns for the roles that no name asks for, where the rows leave little doubt.
fn guesses(outline: &Outline, network: Option<&Network>) -> Vec<(usize, &'static str)> {
    let (rows, mut free) = (&outline.rows, outline.roles.unused());
    let mut missing = vec![time_role(&outline.roles), "user", "item"];
    missing.retain(|role| !outline.roles.has(role));
    let mut guesses = Vec::new();
    for (done, &role) in missing.iter().enumerate() {
        // With no column to spare, the usual order decides what the rows do not.
        let is_tight = free.len() == missing.len() - done;
        let fitting: Vec<usize> = match role {
            "time" => free.iter().copied().filter(|&column| holds_moments(rows, column)).collect(),
            "user" => network.map_or(Vec::new(), |network| user_columns(rows, &free, network)),
            _ => Vec::new(),
        };
        let column = match fitting[..] {
            [only] => Some(only),
            _ if !is_tight => None,
            _ if role == "time" => fitting.last().or(free.last()).copied(),
            _ => fitting.first().or(free.first()).copied(),
        };
        guesses.extend(column.map(|column| (column, role)));
        free.retain(|&other| Some(other) != column);
    }
    guesses.sort_unstable();
    guesses
}

/// The columns that name nodes, less any that another beats in both the number and the share that do.
fn user_columns(rows: &[Sampled], columns: &[usize], network: &Network) -> Vec<usize> {
    let mut names = Interner::for_text_of(0);
    let mut distinct = |&column: &usize| -> HashSet<u32> {
        rows.iter().map(|row| names.intern(plain_id(row.get(column)))).collect()
    };
    let values: Vec<_> = columns.iter().map(&mut distinct).collect();
    let nodes = match_users(names.labels(), network, true);
    let score = |values: &HashSet<u32>| {
        let found = values.iter().filter(|&&name| nodes[name as usize].is_some()).count();
        (found, found as f64 / values.len() as f64)
    };
    let scores: Vec<(usize, f64)> = values.iter().map(score).collect();
    let holds_up = |own: &(usize, f64)| {
        own.0 > 0 && !scores.iter().any(|other| other.0 > own.0 && other.1 > own.1)
    };
    columns
        .iter()
        .zip(&scores)
        .filter(|(_, own)| holds_up(own))
        .map(|(&column, _)| column)
        .collect()
}
