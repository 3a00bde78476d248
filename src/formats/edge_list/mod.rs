//! Edge lists: one arc a row, as `source target` and perhaps a probability.

mod assemble;
mod columns;
mod origins;
mod plan;
mod values;

use super::ReadError;
use super::ids::{check_id, plain_id};
use super::interner::{Batch, Interner};
use super::network::{Direction, Network};
use super::preview::Preview;
use super::reading::Reading;
use super::rows::Row;
use super::table::{Top, repeats_header, too_many_fields};
use super::text::{counted, quoted};
use crate::engine::graph::{Graph, Node};
use crate::engine::matrix::Matrix;
use crate::limits::{ARCS, NODES};
pub(super) use columns::offered_roles;
use plan::Plan;
pub(super) use plan::outline;
use std::fmt::Write;
use std::ops::ControlFlow;
use values::{Group, ValueColumn};

/// Few enough that what they fetch stays in the nearest caches.
const ROWS_PER_BATCH: usize = 256;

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
    /// Two for each row.
    ends: Vec<Node>,
    /// The rows whose nodes are not yet in `ends`, and where each starts.
    waiting: Batch,
    offsets: Vec<usize>,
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
            ends: Vec::new(),
            waiting: Batch::default(),
            offsets: Vec::new(),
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

    /// Working this out again could take a pass over the text, to check a header of counts.
    pub fn preview(&self) -> Option<Preview> {
        self.plan.preview.clone()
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
            let added = self.gathered.add(row, plan, text);
            added.map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
        });
        // A fault in a waiting row comes before one that stopped the reading.
        self.gathered.number_nodes(plan, text)?;
        self.position = stop.break_value().unwrap_or(Ok(text.len()))?;
        Ok(self.position as f64 / text.len() as f64)
    }

    /// Call once [`Self::advance`] has returned 1.
    pub fn finish(self) -> Result<Network, ReadError> {
        assemble::network(&self.text, self.plan, self.gathered)
    }
}

impl Gathered {
    #[inline]
    fn add(&mut self, row: Row, plan: &Plan, text: &str) -> Result<(), ReadError> {
        if repeats_header(row, plan.header.as_deref()) {
            return Ok(());
        }
        let names = [plain_id(row.get(plan.nodes[0])), plain_id(row.get(plan.nodes[1]))];
        if names[0].is_empty() || names[1].is_empty() || row.fields.len() > plan.width {
            return Err(misshapen(row, plan).at(text, row.offset));
        }
        if self.offsets.len() == ROWS_PER_BATCH {
            self.number_nodes(plan, text)?;
        }
        self.offsets.push(row.offset);
        for (&name, &prefix) in names.iter().zip(&plan.prefixes) {
            match prefix {
                "" => self.names.enqueue(&mut self.waiting, name),
                _ => self.names.enqueue(&mut self.waiting, &[prefix, name].concat()),
            }
        }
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
        for (group, columns) in &mut self.groups {
            group.add(columns, row, text).map_err(|error| error.at(text, row.offset))?;
        }
        Ok(())
    }

    /// Looks up the nodes of the waiting rows, and checks the new ones.
    fn number_nodes(&mut self, plan: &Plan, text: &str) -> Result<(), ReadError> {
        let (done, mut next) = (self.ends.len(), self.names.labels().len() as Node);
        self.names.intern_batch(&mut self.waiting, &mut self.ends);
        let offsets = self.offsets.drain(..);
        for (end, &node) in self.ends[done..].iter().enumerate() {
            if node == next {
                let label = &self.names.labels().get(node)[plan.prefixes[end % 2].len()..];
                check_label(label).map_err(|error| error.at(text, offsets.as_slice()[end / 2]))?;
                next += 1;
            }
        }
        if self.names.labels().len() > NODES || self.ends.len() > 2 * ARCS {
            let most = format!("{} and {}", counted(NODES, "node"), counted(ARCS, "row"));
            return Err(ReadError::new("the network is too large", format!("The most is {most}.")));
        }
        Ok(())
    }
}

fn misshapen(row: Row, plan: &Plan) -> ReadError {
    let (shown, separator) = (quoted(&row.fields.join(" ")), plan.separator.name());
    if row.fields.len() > plan.width {
        return too_many_fields(row, plan.width, plan.separator);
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
