//! Works out from the top of a file what its columns are, and where its arcs start.

use super::columns::{ends, is_header, offered_roles, roles_of, stands_out, topic_role};
use super::values::{Group, Role, ValuePlan};
use crate::engine::topics::MAX_TOPICS;
use crate::formats::ReadError;
use crate::formats::ids::whole_number;
use crate::formats::network::Direction;
use crate::formats::preview::Preview;
use crate::formats::reading::{Answer, Reading};
use crate::formats::roles::Roles;
use crate::formats::rows::{Separator, is_comment};
use crate::formats::table::{Outline, Top, holds_unix_times, usual_width};
use crate::formats::text::{counted, lines, number, quoted};
use std::ops::{ControlFlow, Range};

pub struct Plan {
    pub separator: Separator,
    /// The bytes that hold the arcs.
    pub body: Range<usize>,
    pub header: Option<Vec<String>>,
    pub width: usize,
    pub nodes: [usize; 2],
    /// Put before the labels of each node column, where the two number different things.
    pub prefixes: [&'static str; 2],
    /// What the file says a row means, and what the user does.
    pub stated: Option<Direction>,
    pub told: Option<Direction>,
    /// A column that calls each row directed or undirected.
    pub kind: Option<usize>,
    pub value: Option<ValuePlan>,
    pub groups: Vec<(Group, Vec<ValuePlan>)>,
    pub declared_nodes: Option<u64>,
    /// Nothing says whether the first row is an arc.
    pub may_have_header: bool,
    pub notes: Vec<String>,
    pub preview: Option<Preview>,
}

/// What a file says about itself, other than in its rows.
#[derive(Default)]
struct Declared {
    direction: Option<Direction>,
    nodes: Option<u64>,
    /// KONECT's third column is a weight.
    is_konect: bool,
    is_bipartite: bool,
    /// The columns after the nodes have no names.
    is_unnamed: bool,
}

impl Declared {
    /// Takes in a SNAP or KONECT comment.
    fn heed(&mut self, comment: &str) {
        let words: Vec<&str> = comment.split_whitespace().collect();
        match words[..] {
            ["undirected", ..] => self.direction = Some(Direction::Both),
            ["nodes:", count, ..] => self.nodes = whole_number(count),
            ["asym", ..] => self.is_konect = true,
            [shape @ ("sym" | "bip"), ..] => {
                (self.direction, self.is_konect) = (Some(Direction::Both), true);
                self.is_bipartite = shape == "bip";
            }
            _ => {}
        }
    }
}

pub fn outline(text: &str, reading: &Reading) -> Outline {
    survey(text, reading).0
}

fn survey(text: &str, reading: &Reading) -> (Outline, Declared) {
    let preamble = lines(text).take_while(|(_, line)| is_comment(line) || line.trim().is_empty());
    let preamble: Vec<(usize, &str)> = preamble.collect();
    let top = Top::from(text, preamble.last().map_or(0, |(offset, line)| offset + line.len()));
    let comments = preamble.iter().map(|(_, line)| line.trim_start_matches(['#', '%', ' ']));
    let mut declared = Declared::default();
    let counts = counts_header(text, &top, reading.header);
    let has_header = if counts == Ok(None) { reading.header } else { Some(true) };
    let mut outline =
        top.clone().outline(text, has_header, |names| is_header(names, &top.rows), stands_out);
    let mut names = outline.header.clone();
    if counts != Ok(None) {
        (outline.roles, names) = (Roles::none(usual_width(&outline.rows)), None);
    }
    match counts {
        Ok(Some([nodes, rows])) => {
            declared.nodes = Some(nodes);
            outline.notes.push(format!(
                "The first row gives counts, not an arc: {nodes} nodes and {rows} rows."
            ));
        }
        Ok(None) => outline.notes.extend(
            names.iter().map(|names| format!("The header is {}.", quoted(&names.join(", ")))),
        ),
        Err(question) => outline.fault = Some(question),
    }
    comments.clone().for_each(|comment| declared.heed(&comment.to_lowercase()));
    let commented = comments.clone().next_back().map(|line| Separator::detect(line).split(line));
    let names =
        names.or(commented.filter(|names| names.len() == outline.width() && ends(names).is_some()));
    let implied = |names: &Option<Vec<String>>| ends(names.as_ref()?)?.1;
    declared.direction = declared.direction.or(implied(&reading.columns)).or(implied(&names));
    match (&reading.columns, names) {
        (Some(told), _) => {
            outline.name_columns(Some(told), roles_of, &offered_roles(2 + told.len()))
        }
        (None, Some(names)) => {
            outline.roles = roles_of(&names);
            guess_ends(&mut outline);
        }
        (None, None) => declared.is_unnamed = guess_all(&mut outline, declared.is_konect),
    }
    (outline, declared)
}

/// The ends that a header does not name are its first other columns.
fn guess_ends(outline: &mut Outline) {
    let mut free = outline.roles.unused();
    // A data frame's row numbers have no heading.
    free.retain(|&column| {
        outline
            .header
            .as_ref()
            .and_then(|names| names.get(column))
            .is_none_or(|name| !name.is_empty())
    });
    if free.len() > 2 && counts_rows(outline, free[0]) {
        free.remove(0);
    }
    let missing = ["source", "target"].into_iter().filter(|role| !outline.roles.has(role));
    outline.guess(&free.into_iter().zip(missing).collect::<Vec<_>>());
}

/// Whether a column with a heading such as `No.` just numbers the rows.
fn counts_rows(outline: &Outline, column: usize) -> bool {
    let numbers: Option<Vec<u64>> =
        outline.rows.iter().map(|row| whole_number(row.get(column))).collect();
    let is_text = |column| outline.rows.iter().all(|row| number(row.get(column)).is_none());
    numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a + 1 == *b))
        && is_text(column + 1)
        && is_text(column + 2)
}

/// With no header. Returns whether it is unclear which columns hold probabilities.
fn guess_all(outline: &mut Outline, is_konect: bool) -> bool {
    let (rows, width) = (&outline.rows, outline.width());
    let is_flag = |column: usize| rows.iter().all(|row| ["0", "1"].contains(&row.get(column)));
    let others: Vec<usize> =
        (0..width).filter(|&column| !is_flag(column) && !holds_unix_times(rows, column)).collect();
    // First columns that are flags or times cannot be the nodes.
    if let [source, target] = others[..]
        && (source >= 2 || (source == 1 && holds_unix_times(rows, 0)))
    {
        outline.guess(&[(source, "source"), (target, "target")]);
        return false;
    }
    let is_probability = |field: &String| number(field).is_some_and(|p| (0.0..=1.0).contains(&p));
    let by_topic = rows.iter().all(|row| row.fields.iter().skip(2).all(is_probability));
    let roles = &mut outline.roles;
    roles.give(0, "source");
    roles.give(1, "target");
    match width {
        2 => {}
        _ if is_konect => roles.give(2, "weight"),
        3 if rows[0].get(2).starts_with('{') => roles.give(2, "weight"),
        3 => roles.give(2, "p"),
        _ if by_topic && width <= 2 + MAX_TOPICS => {
            (2..width).for_each(|column| roles.give(column, &topic_role(column - 2)));
        }
        _ => {}
    }
    width > 3 && !is_konect
}

/// The numbers of nodes and rows, if a first row of two whole numbers counts those below it.
fn counts_header(text: &str, top: &Top, told: Option<bool>) -> Result<Option<[u64; 2]>, ReadError> {
    let [first, below @ ..] = top.below_title() else { return Ok(None) };
    let (2, Some(nodes), Some(rows)) =
        (first.fields.len(), whole_number(first.get(0)), whole_number(first.get(1)))
    else {
        return Ok(None);
    };
    let (Some(second), None) = (below.first(), told) else {
        return Ok((told == Some(true)).then_some([nodes, rows]));
    };
    let (mut found, mut highest) = (0, 0);
    let outgrown = top.separator.for_each_row(text, second.offset, |row| {
        found += 1;
        let ids = [0, 1].map(|column| whole_number(row.get(column)).unwrap_or(0));
        highest = highest.max(ids[0]).max(ids[1]);
        if highest > nodes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let plausible = outgrown.is_continue() && nodes >= 2;
    // Some files count each undirected edge once and list it twice.
    let long = found >= 50;
    if plausible && (found == rows || (long && found == rows.saturating_mul(2))) {
        return Ok(Some([nodes, rows]));
    }
    if plausible && (usual_width(below) > 2 || (long && rows > nodes && highest > 0)) {
        let what = format!(
            "\"{nodes} {rows}\" looks like a header that promises {}, but the file has {found}",
            counted(rows as usize, "row")
        );
        let remedy = "Check that the file is complete, or say whether the first row is a header.";
        let error = ReadError::new(what, remedy).answered_by([true, false].map(Answer::Header));
        return Err(error.at(text, first.offset));
    }
    Ok(None)
}

impl Plan {
    pub fn new(text: &str, reading: &Reading) -> Result<Self, ReadError> {
        let (mut outline, declared) = survey(text, reading);
        let preview = Preview::of(&outline);
        let may_have_header = outline.header.is_none() && reading.header.is_none();
        if outline.header.as_ref().is_some_and(|names| whole_number(&names[0]).is_some()) {
            // Counts are no names for the columns.
            outline.header = None;
        }
        let plan = Self::following(text, outline, declared)?;
        Ok(Self { told: reading.direction, may_have_header, preview, ..plan })
    }

    /// For rows of fields between tabs, with nothing above or below them.
    pub fn named(
        text: &str,
        names: Vec<String>,
        told: Option<Direction>,
    ) -> Result<Self, ReadError> {
        let outline = Top::of(text).outline(text, Some(false), |_| false, |_| false);
        let outline = Outline { roles: roles_of(&names), header: Some(names), ..outline };
        Ok(Self { told, ..Self::following(text, outline, Declared::default())? })
    }

    fn following(text: &str, outline: Outline, declared: Declared) -> Result<Self, ReadError> {
        let Some(first) = outline.rows.first() else {
            let remedy = "Write one arc a line, as a source, a target and perhaps a probability.";
            return Err(ReadError::new("there are no arcs", remedy));
        };
        let (nodes, roles) = (outline.require(text, ["source", "target"])?, &outline.roles);
        let at = |column, role| ValuePlan {
            column,
            role,
            name: outline.column_name(column),
            thousands: outline.thousands(column).0,
        };
        let plan = |name: &str, role| roles.column(name).map(|column| at(column, role));
        let value = match plan("p", Role::Probability).or(plan("weight", Role::Weight)) {
            _ if declared.is_unnamed => Some(at(2, Role::Ambiguous)),
            Some(plan) if first.get(plan.column).starts_with('{') => Some(ValuePlan {
                role: Role::Dictionary,
                name: "the weight attribute".to_owned(),
                ..plan
            }),
            value => value,
        };
        let topics = (0..).map_while(|topic| plan(&topic_role(topic), Role::Probability));
        let pair =
            |names: [&str; 2], role| names.iter().filter_map(|name| plan(name, role)).collect();
        let mut groups: Vec<(Group, Vec<ValuePlan>)> = vec![
            (if declared.is_unnamed { Group::Unnamed } else { Group::Topics }, topics.collect()),
            (Group::Bounds, pair(["lower", "upper"], Role::Probability)),
            (Group::Counts, pair(["successes", "trials"], Role::Count)),
        ];
        groups.retain(|(_, plans)| !plans.is_empty());
        let mut notes = vec![format!("Fields are separated by {}.", outline.separator.name())];
        notes.extend_from_slice(&outline.notes);
        notes.extend(value.as_ref().and_then(|plan| outline.thousands(plan.column).1));
        let unused: Vec<String> =
            roles.unused().iter().map(|&column| outline.column_name(column)).collect();
        if !unused.is_empty() && !declared.is_unnamed {
            let has_values = value.is_some() || !groups.is_empty();
            let hint = if has_values { "" } else { " A column of probabilities must be named p." };
            notes.push(format!("Not used: {}.{hint}", unused.join(", ")));
        }
        if declared.is_bipartite {
            notes.push(
                "The two columns number different things, so their labels start with L and R."
                    .to_owned(),
            );
        }
        Ok(Self {
            separator: outline.separator,
            body: first.offset..outline.end,
            header: outline.header.clone(),
            width: outline.width(),
            nodes,
            prefixes: if declared.is_bipartite { ["L", "R"] } else { ["", ""] },
            stated: declared.direction,
            told: None,
            kind: roles.column("type"),
            value,
            groups,
            declared_nodes: declared.nodes,
            may_have_header: false,
            notes,
            preview: None,
        })
    }
}
