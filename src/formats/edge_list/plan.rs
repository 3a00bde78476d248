//! Works out from the top of a file what its columns are, and where its arcs start.

use super::values::{Group, Role, ValuePlan};
use crate::engine::topics::MAX_TOPICS;
use crate::formats::ReadError;
use crate::formats::interner::whole_number;
use crate::formats::network::Direction;
use crate::formats::reading::{Answer, Reading};
use crate::formats::rows::{Separator, is_comment};
use crate::formats::table::{self, Sampled, TITLE_ROWS, column_named, holds_unix_times};
use crate::formats::text::{counted, lines, number, quoted};
use std::ops::ControlFlow;

/// Names of the two node columns, and what a row then means.
const NODE_HEADERS: [(&[&str], &[&str], Direction); 2] = [
    (
        &["source", "src", "from", "fromnode", "influencer", "sender", "node1", "nodea", "user1"],
        &[
            "target",
            "dst",
            "dest",
            "destination",
            "to",
            "tonode",
            "influenced",
            "receiver",
            "recipient",
            "node2",
            "nodeb",
            "user2",
        ],
        Direction::Influences,
    ),
    (&["follower"], &["followed", "followee", "following", "leader"], Direction::Follows),
];
const PROBABILITY_HEADERS: [&str; 3] = ["p", "prob", "probability"];

pub struct Plan {
    pub separator: Separator,
    /// The byte at which the arcs start.
    pub start: usize,
    pub width: usize,
    pub nodes: [usize; 2],
    /// Put before the labels of each node column, where the two number different things.
    pub prefixes: [&'static str; 2],
    pub direction: Direction,
    /// A column that calls each row directed or undirected.
    pub kind: Option<usize>,
    pub value: Option<ValuePlan>,
    pub groups: Vec<(Group, Vec<ValuePlan>)>,
    pub declared_nodes: Option<u64>,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn new(text: &str, reading: &Reading) -> Result<Self, ReadError> {
        let preamble =
            lines(text).take_while(|(_, line)| is_comment(line) || line.trim().is_empty());
        let preamble: Vec<(usize, &str)> = preamble.collect();
        let body = preamble.last().map_or(0, |(offset, line)| offset + line.len());
        let separator = Separator::detect(text);
        let sample = table::sample(text, separator, body);
        let mut plan = Self {
            separator,
            start: body,
            width: 2,
            nodes: [0, 1],
            prefixes: ["", ""],
            direction: Direction::Influences,
            kind: None,
            value: None,
            groups: Vec::new(),
            declared_nodes: None,
            notes: vec![format!("Fields are separated by {}.", separator.name())],
        };
        let (skipped, header) = plan.find_header(text, &sample, reading.header)?;
        let rows = &sample[skipped..];
        let Some(first) = rows.first() else {
            let remedy = "Write one arc a line, as a source, a target and perhaps a probability.";
            return Err(ReadError::new("there are no arcs", remedy));
        };
        plan.start = first.offset;
        plan.width = usual_width(rows);
        let comments = preamble.iter().map(|(_, line)| line.trim_start_matches(['#', '%', ' ']));
        let commented =
            comments.clone().next_back().map(|line| Separator::detect(line).split(line));
        let commented =
            commented.filter(|names| names.len() == plan.width && node_columns(names).is_some());
        let told =
            reading.columns.clone().map(|names| check_names(names, plan.width)).transpose()?;
        match told.or(header).or(commented).or_else(|| plan.guess_names(rows)) {
            Some(names) => plan.name_columns(&names),
            None => {
                plan.value = ValuePlan::unnamed(plan.width, first.fields.get(2));
                let column =
                    |column| ValuePlan { column, role: Role::Probability, name: String::new() };
                if (4..=2 + MAX_TOPICS).contains(&plan.width) {
                    plan.groups.push((Group::Unnamed, (2..plan.width).map(column).collect()));
                }
            }
        }
        comments.for_each(|comment| plan.heed(&comment.to_lowercase()));
        if let Some(direction) = reading.direction {
            (plan.direction, plan.kind) = (direction, None);
        }
        Ok(plan)
    }

    /// How many rows come before the arcs, and the column names if one of them has those.
    fn find_header(
        &mut self,
        text: &str,
        sample: &[Sampled],
        told: Option<bool>,
    ) -> Result<(usize, Option<Vec<String>>), ReadError> {
        let (Some(first), None | Some(true)) = (sample.first(), told) else {
            return Ok((0, None));
        };
        if let [nodes, rows] = &first.fields[..]
            && let (Some(nodes), Some(rows)) = (whole_number(nodes), whole_number(rows))
        {
            if told.is_none() && !self.counts_match(text, sample, nodes, rows)? {
                return Ok((0, None));
            }
            self.declared_nodes = Some(nodes);
            self.notes.push(format!(
                "The first row gives counts, not an arc: {nodes} nodes and {rows} rows."
            ));
            return Ok((1, None));
        }
        let named =
            sample.iter().take(TITLE_ROWS).position(|row| node_columns(&row.fields).is_some());
        let Some(index) = named.or((told.is_some() || stands_out(sample)).then_some(0)) else {
            return Ok((0, None));
        };
        let names = sample[index].fields.clone();
        if index > 0 {
            self.notes.push(format!("Skipped {} above the header.", counted(index, "row")));
        }
        self.notes.push(format!("The header is {}.", quoted(&names.join(", "))));
        Ok((index + 1, Some(names)))
    }

    /// Whether a first row of two whole numbers counts the nodes and rows below it.
    fn counts_match(
        &self,
        text: &str,
        sample: &[Sampled],
        nodes: u64,
        rows: u64,
    ) -> Result<bool, ReadError> {
        let Some(second) = sample.get(1) else {
            return Ok(false);
        };
        let (mut found, mut highest) = (0, 0);
        let outgrown = self.separator.for_each_row(text, second.offset, |row| {
            found += 1;
            let ids = [0, 1].map(|column| whole_number(row.get(column)).unwrap_or(0));
            highest = highest.max(ids[0]).max(ids[1]);
            if highest > nodes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let plausible = outgrown.is_continue() && nodes >= 2;
        // Some files count each undirected edge once and list it twice.
        let long = found >= 50;
        if plausible && (found == rows || (long && found == 2 * rows)) {
            return Ok(true);
        }
        if plausible && (usual_width(&sample[1..]) > 2 || (long && rows > nodes && highest > 0)) {
            let what = format!(
                "\"{nodes} {rows}\" looks like a header that promises {}, but the file has {found}",
                counted(rows as usize, "row")
            );
            let remedy =
                "Check that the file is complete, or say whether the first row is a header.";
            let error = ReadError::new(what, remedy).answered_by([true, false].map(Answer::Header));
            return Err(error.at(text, sample[0].offset));
        }
        Ok(false)
    }

    /// For a table with no header whose first columns are flags or times, and so cannot be its nodes.
    fn guess_names(&mut self, rows: &[Sampled]) -> Option<Vec<String>> {
        let is_flag = |column: usize| {
            rows.iter()
                .all(|row| row.fields.get(column).is_some_and(|field| field == "0" || field == "1"))
        };
        let others: Vec<usize> = (0..self.width)
            .filter(|&column| !is_flag(column) && !holds_unix_times(rows, column))
            .collect();
        let &[source, target] = &others[..] else { return None };
        if source < 2 && (source == 0 || !holds_unix_times(rows, 0)) {
            return None;
        }
        let mut names: Vec<String> =
            (1..=self.width).map(|number| format!("column {number}")).collect();
        self.notes.push(format!(
            "There is no header. The nodes are taken to be in {} and {}.",
            names[source], names[target]
        ));
        (names[source], names[target]) = ("source".to_owned(), "target".to_owned());
        Some(names)
    }

    fn name_columns(&mut self, names: &[String]) {
        self.width = names.len();
        if let Some((nodes, direction)) = node_columns(names) {
            (self.nodes, self.direction) = (nodes, direction);
        }
        // With the followed first, the row as it stands reads "a influences b".
        if self.direction == Direction::Follows && self.nodes[0] > self.nodes[1] {
            self.nodes.reverse();
            self.direction = Direction::Influences;
        }
        self.kind = column_named(names, &["type"]);
        let probability =
            column_named(names, &PROBABILITY_HEADERS).map(|at| (at, Role::Probability));
        let weight = column_named(names, &["weight"]).map(|at| (at, Role::Weight));
        let plan = |(column, role): (usize, Role)| ValuePlan {
            column,
            role,
            name: format!("column {}", quoted(&names[column])),
        };
        self.value = probability.or(weight).map(plan);
        let topic = |number| column_named(names, &[&format!("p{number}")]);
        let pair = |first: &[&str], second: &[&str]| {
            column_named(names, first).zip(column_named(names, second)).map(|(a, b)| vec![a, b])
        };
        for (group, role, columns) in [
            (Group::Topics, Role::Probability, Some((1..=MAX_TOPICS).map_while(topic).collect())),
            (Group::Bounds, Role::Probability, pair(&["lower", "low"], &["upper", "high"])),
            (Group::Counts, Role::Count, pair(&["successes"], &["trials"])),
        ] {
            let plans: Vec<_> =
                columns.into_iter().flatten().map(|column| plan((column, role))).collect();
            self.groups.extend((!plans.is_empty()).then_some((group, plans)));
        }
        let values = self.value.iter().chain(self.groups.iter().flat_map(|(_, plans)| plans));
        let used: Vec<usize> =
            values.map(|plan| plan.column).chain(self.nodes).chain(self.kind).collect();
        let unused = (0..names.len()).filter(|column| !used.contains(column));
        let unused: Vec<String> = unused.map(|column| quoted(&names[column])).collect();
        if !unused.is_empty() {
            let hint = if self.value.is_none() && self.groups.is_empty() {
                " A column of probabilities must be named p."
            } else {
                ""
            };
            self.notes.push(format!("Columns not used: {}.{hint}", unused.join(", ")));
        }
    }

    /// Takes in what a SNAP or KONECT comment declares.
    fn heed(&mut self, comment: &str) {
        let words: Vec<&str> = comment.split_whitespace().collect();
        match words[..] {
            ["undirected", ..] => self.direction = Direction::Both,
            ["nodes:", count, ..] => self.declared_nodes = whole_number(count),
            [shape @ ("sym" | "asym" | "bip"), ..] => {
                if shape != "asym" {
                    self.direction = Direction::Both;
                }
                if shape == "bip" {
                    self.prefixes = ["L", "R"];
                    self.notes.push("The two columns number different things, so their labels start with L and R.".to_owned());
                }
                self.value = (self.width > 2).then(|| ValuePlan {
                    column: 2,
                    role: Role::Weight,
                    name: "column 3".to_owned(),
                });
            }
            _ => {}
        }
    }
}

fn check_names(names: Vec<String>, width: usize) -> Result<Vec<String>, ReadError> {
    if names.len() >= width && node_columns(&names).is_some() {
        return Ok(names);
    }
    let what = format!("the columns {} do not fit its {width} fields", quoted(&names.join(",")));
    Err(ReadError::new(
        what,
        "Name every column, with source and target or follower and followed among them.",
    ))
}

/// The most common number of fields. A tie goes to the wider rows.
fn usual_width(rows: &[Sampled]) -> usize {
    let widths = || rows.iter().map(|row| row.fields.len().max(2));
    widths()
        .max_by_key(|&width| (widths().filter(|&other| other == width).count(), width))
        .unwrap_or(2)
}

fn node_columns(names: &[String]) -> Option<([usize; 2], Direction)> {
    NODE_HEADERS.iter().find_map(|&(first, second, direction)| {
        Some(([column_named(names, first)?, column_named(names, second)?], direction))
    })
}

/// Whether the first row is a header of unknown names: all words, above columns of numbers.
fn stands_out(sample: &[Sampled]) -> bool {
    let [first, rest @ ..] = sample else {
        return false;
    };
    let numeric = |column: usize| {
        let is_number =
            |row: &Sampled| row.fields.get(column).and_then(|field| number(field)).is_some();
        !rest.is_empty() && rest.iter().all(is_number)
    };
    let names = &first.fields;
    let is_word = |name: &String| name.parse::<f64>().is_err() && number(name).is_none();
    let reappears = |name: &String| rest.iter().any(|row| row.fields.contains(name));
    let names_values = [&PROBABILITY_HEADERS[..], &["weight", "p1", "lower", "successes"]]
        .iter()
        .any(|known| column_named(names, known) > Some(1));
    names.len() >= 2
        && names.iter().all(is_word)
        && (names_values || (numeric(0) && numeric(1) && !names.iter().any(reappears)))
}

/// Whether a header names the two nodes of an arc.
pub fn has_named_ends(sample: &[Sampled]) -> bool {
    NODE_HEADERS
        .iter()
        .any(|&(first, second, _)| table::find_header(sample, [first, second]).is_some())
}
