//! Edge lists: one arc a row, as `source target` and perhaps a probability.

mod assemble;
mod columns;
mod plan;
mod values;

use super::ReadError;
use super::interner::{Interner, check_id, plain_id};
use super::network::{Direction, Network};
use super::reading::Reading;
use super::rows::Row;
use super::table::Top;
use super::text::{counted, quoted};
use crate::engine::graph::{Graph, MAX_ARCS, MAX_NODES, Node};
use crate::engine::matrix::Matrix;
pub(super) use columns::offered_roles;
use plan::Plan;
pub(super) use plan::outline;
use std::fmt::Write;
use std::ops::ControlFlow;
use values::{Group, ValueColumn};

/// Reads a whole edge list.
///
/// ```
/// let network = kindling::formats::edge_list::read("a b 0.5\nb c 0.25", &Default::default())?;
/// assert_eq!((network.graph.node_count(), network.graph.arc_count()), (3, 2));
/// # Ok::<(), kindling::formats::ReadError>(())
/// ```
pub fn read(text: &str, reading: &Reading) -> Result<Network, ReadError> {
    let mut reader = Reader::new(text.to_owned(), reading)?;
    reader.advance(usize::MAX)?;
    reader.finish()
}

/// One arc a row, with any probabilities by topic. The comment keeps nodes with no arcs, and other
/// tools skip it.
pub fn write(graph: &Graph, by_topic: &Matrix, title: &str) -> String {
    let (nodes, arcs) = (graph.node_count(), graph.arc_count());
    let mut text = format!("# {title}\n# Nodes: {nodes} Edges: {arcs}\n");
    if by_topic.width() > 0 {
        text += "# source target";
        text.extend((1..=by_topic.width()).map(|topic| format!(" p{topic}")));
        text.push('\n');
    }
    for (arc, (source, target)) in graph.arcs().enumerate() {
        write!(text, "{source} {target}").expect("writing to a string cannot fail");
        text.extend(by_topic.row(arc).iter().map(|p| format!(" {p}")));
        text.push('\n');
    }
    text
}

/// Whether a header names the two nodes of an arc.
pub(super) fn has_named_ends(top: &Top) -> bool {
    top.find_header(|names| columns::is_header(names, &top.rows)).is_some()
}

/// Reads a slice at a time, so that a caller can show progress and give up.
pub struct Reader {
    text: String,
    plan: Plan,
    position: usize,
    gathered: Gathered,
}

/// The rows as they stand in the file, before direction and merging.
struct Gathered {
    names: Interner,
    pairs: Vec<(Node, Node)>,
    /// Per row, where a column says whether the row is undirected.
    mutual: Vec<bool>,
    column: Option<ValueColumn>,
    groups: Vec<(Group, Vec<ValueColumn>)>,
}

impl Reader {
    pub fn new(text: String, reading: &Reading) -> Result<Self, ReadError> {
        Ok(Self::following(Plan::new(&text, reading)?, text))
    }

    /// For bare rows of fields between tabs.
    pub(super) fn with_columns(
        text: String,
        names: Vec<String>,
        direction: Option<Direction>,
    ) -> Result<Self, ReadError> {
        Ok(Self::following(Plan::named(&text, names, direction)?, text))
    }

    fn following(plan: Plan, mut text: String) -> Self {
        text.truncate(plan.body.end);
        let gathered = Gathered {
            names: Interner::for_text_of(text.len()),
            pairs: Vec::new(),
            mutual: Vec::new(),
            column: plan.value.clone().map(ValueColumn::new),
            groups: (plan.groups.iter())
                .map(|(group, plans)| {
                    (*group, plans.iter().cloned().map(ValueColumn::new).collect())
                })
                .collect(),
        };
        Self { position: plan.body.start, text, plan, gathered }
    }

    /// Adds nodes, whether or not a row names them.
    pub fn declare<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        names.for_each(|name| _ = self.gathered.names.intern(plain_id(name)));
    }

    /// Reads about `bytes` more. Returns the share of the text that is read, which ends at 1.
    pub fn advance(&mut self, bytes: usize) -> Result<f64, ReadError> {
        let limit = self.position.saturating_add(bytes);
        let (text, plan) = (&self.text, &self.plan);
        let stop = plan.separator.for_each_row(text, self.position, |row| {
            if row.offset > limit {
                return ControlFlow::Break(Ok(row.offset));
            }
            match self.gathered.add(row, plan, text) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(Err(error.at(text, row.offset))),
            }
        });
        self.position = stop.break_value().unwrap_or(Ok(text.len()))?;
        Ok(self.position as f64 / text.len() as f64)
    }

    /// Call once [`Self::advance`] has returned 1.
    pub fn finish(self) -> Result<Network, ReadError> {
        assemble::network(&self.text, self.plan, self.gathered)
    }
}

impl Gathered {
    fn add(&mut self, row: Row, plan: &Plan, text: &str) -> Result<(), ReadError> {
        let names = plan.nodes.map(|column| plain_id(row.get(column)));
        if names.contains(&"") || row.fields.len() > plan.width {
            return Err(misshapen(row, plan));
        }
        let known = self.names.labels().len();
        let pair =
            (self.intern(names[0], plan.prefixes[0]), self.intern(names[1], plan.prefixes[1]));
        if self.names.labels().len() > known {
            names.into_iter().try_for_each(check_label)?;
        }
        if known + 2 > MAX_NODES || 2 * self.pairs.len() >= MAX_ARCS {
            let most =
                format!("{} and {}", counted(MAX_NODES, "node"), counted(MAX_ARCS / 2, "row"));
            return Err(ReadError::new("the network is too large", format!("The most is {most}.")));
        }
        self.pairs.push(pair);
        if let Some(column) = plan.kind {
            self.mutual.push(
                ["undirected", "mutual"]
                    .iter()
                    .any(|kind| row.get(column).eq_ignore_ascii_case(kind)),
            );
        }
        if let Some(column) = &mut self.column {
            column.add(row, text);
        }
        self.groups.iter_mut().try_for_each(|(group, columns)| group.add(columns, row, text))
    }

    fn intern(&mut self, name: &str, prefix: &str) -> Node {
        match prefix {
            "" => self.names.intern(name),
            _ => self.names.intern(&format!("{prefix}{name}")),
        }
    }
}

fn misshapen(row: Row, plan: &Plan) -> ReadError {
    let (shown, separator) = (quoted(&row.fields.join(" ")), plan.separator.name());
    if row.fields.len() > plan.width {
        let what = format!(
            "{shown} has {} fields, where the other rows have {}",
            row.fields.len(),
            plan.width
        );
        let remedy = format!(
            "Give every row the same columns, and put quotes around a field that holds {separator}."
        );
        return ReadError::new(what, remedy);
    }
    let remedy =
        format!("Write a source and a target, separated by {separator}, or delete the line.");
    ReadError::new(format!("{shown} does not name two nodes"), remedy)
}

/// A probability where a node should be means that a field is missing.
fn check_label(name: &str) -> Result<(), ReadError> {
    if name.starts_with("0.") && name.parse::<f64>().is_ok() {
        let what = format!("{} looks like a probability, not a node", quoted(name));
        return Err(ReadError::new(what, "Write the source, the target and then the probability."));
    }
    check_id(name)
}
