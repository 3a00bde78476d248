//! What the names of an edge list's columns say.

use crate::engine::topics::MAX_TOPICS;
use crate::formats::network::Direction;
use crate::formats::roles::{self, Meaning, Roles, column_named, plain_name};
use crate::formats::table::Sampled;
use crate::formats::text::number;

const SOURCE: &[&str] = &["source", "src", "from", "fromnode", "sender", "node1", "nodea", "user1"];
const TARGET: &[&str] = &[
    "target",
    "dst",
    "dest",
    "destination",
    "to",
    "tonode",
    "receiver",
    "recipient",
    "node2",
    "nodeb",
    "user2",
];
const FOLLOWER: &[&str] = &["follower", "fan", "subscriber"];
const FOLLOWED: &[&str] = &["followed", "followee", "following", "follows", "leader", "influencer"];
/// Either end, so the other column decides.
const SOMEONE: &[&str] = &["user", "username", "account", "creator", "channel", "person", "name"];

/// Names of the two node columns, and what they say about a row.
const ENDS: [(&[&str], &[&str], Option<Direction>); 7] = [
    (SOURCE, TARGET, None),
    (&["influencer"], &["influenced", "influencee"], Some(Direction::Influences)),
    (FOLLOWER, FOLLOWED, Some(Direction::Follows)),
    (FOLLOWER, SOMEONE, Some(Direction::Follows)),
    (SOMEONE, &["followed", "followee", "follows"], Some(Direction::Follows)),
    (&["influencer"], TARGET, Some(Direction::Influences)),
    (SOURCE, &["influenced"], Some(Direction::Influences)),
];

const VALUES: &[Meaning] = &[
    Meaning { label: "Probability", names: &["p", "prob", "probability"] },
    Meaning { label: "Weight", names: &["weight"] },
    Meaning { label: "Directed or undirected", names: &["type"] },
    Meaning { label: "Lowest probability", names: &["lower", "low"] },
    Meaning { label: "Highest probability", names: &["upper", "high"] },
    Meaning { label: "Successes", names: &["successes"] },
    Meaning { label: "Trials", names: &["trials"] },
];

/// Words that head a column of nodes far more often than they name a node.
const HEADINGS: &[&str] = &[
    "id", "node", "vertex", "friend", "contact", "member", "customer", "client", "employee",
    "manager", "author", "actor", "ego", "alter", "parent", "child", "referrer", "referred",
    "origin", "start", "end", "head", "tail", "who", "whom",
];

pub fn topic_role(topic: usize) -> String {
    format!("p{}", topic + 1)
}

pub fn offered_roles(width: usize) -> Vec<(String, String)> {
    let ends =
        [Meaning { label: "Source", names: SOURCE }, Meaning { label: "Target", names: TARGET }];
    let topics = (0..width.saturating_sub(2).min(MAX_TOPICS))
        .map(|topic| (topic_role(topic), format!("Topic {}", topic + 1)));
    [roles::offered(&ends), roles::offered(VALUES), topics.collect()].concat()
}

/// The columns of source and target, and the direction if the names imply one.
pub fn ends(names: &[String]) -> Option<([usize; 2], Option<Direction>)> {
    ENDS.iter().find_map(|&(first, second, direction)| {
        let (first, second) = (column_named(names, first)?, column_named(names, second)?);
        // With the followed first, the row as it stands reads "a influences b".
        Some(match direction {
            Some(Direction::Follows) if first > second => {
                ([second, first], Some(Direction::Influences))
            }
            _ => ([first, second], direction),
        })
    })
}

pub fn roles_of(names: &[String]) -> Roles {
    let mut roles = Roles::by_name(names, VALUES);
    if roles.has("p") {
        roles.withdraw("weight");
    }
    for pair in [["lower", "upper"], ["successes", "trials"]] {
        if !pair.iter().all(|role| roles.has(role)) {
            pair.iter().for_each(|role| roles.withdraw(role));
        }
    }
    for role in (0..MAX_TOPICS).map(topic_role) {
        let Some(column) = column_named(names, &[&role]) else { break };
        roles.give(column, &role);
    }
    let found = match ends(names) {
        Some((columns, _)) => columns.map(Some),
        None => [SOURCE, TARGET].map(|known| column_named(names, known)),
    };
    for (column, role) in found.into_iter().zip(["source", "target"]) {
        column.into_iter().for_each(|column| roles.give(column, role));
    }
    roles
}

/// What `Person A` and `person_2` have in common.
fn stem(name: &str) -> String {
    let first_word = name.split([' ', '_', '-', '.']).next().unwrap_or("");
    plain_name(first_word.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Whether `names` head the two ends. Among `user3` and `user4`, `user1` and `user2` are nodes.
pub fn is_header(names: &[String], rows: &[Sampled]) -> bool {
    ends(names).is_some_and(|([source, _], _)| {
        let (name, own) = (&names[source], stem(&names[source]));
        !name.ends_with('1')
            || !rows.iter().any(|row| row.fields != names && stem(row.get(source)) == own)
    })
}

/// Whether the first row is a header, though it does not say which columns are the two ends.
pub fn stands_out(rows: &[Sampled]) -> bool {
    let [Sampled { fields: names, .. }, rest @ ..] = rows else {
        return false;
    };
    let numeric = |column: usize| rest.iter().all(|row| number(row.get(column)).is_some());
    let is_word = |name: &String| name.parse::<f64>().is_err() && number(name).is_none();
    let reappears =
        |name: &String| !name.is_empty() && rest.iter().any(|row| row.fields.contains(name));
    let is_heading = |(column, name): (usize, &String)| {
        let own = stem(name);
        [SOURCE, TARGET, FOLLOWER, FOLLOWED, SOMEONE, HEADINGS].concat().contains(&own.as_str())
            && ["", "name"].iter().any(|end| {
                plain_name(name).strip_suffix(end).is_some_and(|start| start.len() <= own.len() + 1)
            })
            && rest.iter().all(|row| stem(row.get(column)) != own)
    };
    let names_values = roles_of(names).0.iter().skip(2).any(|role| !role.is_empty());
    let differs = (numeric(0) && numeric(1))
        || (2..names.len()).any(numeric) && names.iter().all(|name| !name.is_empty())
        || names.iter().enumerate().any(is_heading);
    names.len() >= 2
        && names.iter().all(is_word)
        && (names_values || (!rest.is_empty() && differs && !names.iter().any(reappears)))
}
