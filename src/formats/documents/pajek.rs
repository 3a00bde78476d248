//! Pajek's `.net`: numbered vertices, then sections of arcs and edges.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::ReadError;
use crate::formats::bounded::document_nodes;
use crate::formats::ids::whole_number;
use crate::formats::rows::{Row, Separator};
use crate::formats::text::{number, quoted};
use std::ops::ControlFlow;

pub fn read(text: &str) -> Result<Listing, ReadError> {
    let mut reader = Reader { listing: Listing::new("Pajek"), section: String::new(), rows: 0 };
    let fault = Separator::Blanks.for_each_row(text, 0, |row| {
        reader.add(row, text.len()).map_or_else(
            |error| ControlFlow::Break(error.at(text, row.offset)),
            ControlFlow::Continue,
        )
    });
    fault.break_value().map_or(Ok(reader.listing), Err)
}

struct Reader {
    listing: Listing,
    section: String,
    /// Of the present section.
    rows: usize,
}

impl Reader {
    fn add(&mut self, row: Row, file_bytes: usize) -> Result<(), ReadError> {
        let Listing { nodes, edges, .. } = &mut self.listing;
        if let Some(section) = row.get(0).strip_prefix('*') {
            (self.section, self.rows) = (section.to_lowercase(), 0);
            if self.section == "vertices" && nodes.is_empty() {
                *nodes = (1..=document_nodes(row.get(1), file_bytes)?)
                    .map(|id| (id.to_string(), Attributes::default()))
                    .collect();
            } else if self.section == "vertices" {
                // A project file goes on with partitions and vectors.
                self.section.clear();
            }
            return Ok(());
        }
        let count = nodes.len();
        let vertex = |field: &str| {
            let known = whole_number(field)
                .filter(|id| (1..=count as u64).contains(id))
                .map(|id| id as usize);
            known.ok_or_else(|| {
                ReadError::new(
                    format!("{} is not one of the {count} vertices", quoted(field)),
                    "Use their numbers, from 1.",
                )
            })
        };
        self.rows += 1;
        let directed = !self.section.starts_with("edges");
        match self.section.as_str() {
            "vertices" => {
                let attributes = &mut nodes[vertex(row.get(0))? - 1].1;
                attributes.set("label", row.get(1));
                if let (Some(x), Some(y)) = (number(row.get(2)), number(row.get(3))) {
                    attributes.set("x", x);
                    attributes.set("y", -y);
                }
            }
            "arcs" | "edges" => {
                let weight =
                    Some(row.get(2)).filter(|weight| number(weight).is_some()).unwrap_or("1");
                edges.push(Edge::weighted(
                    [vertex(row.get(0))?, vertex(row.get(1))?],
                    directed,
                    weight,
                ));
            }
            "arcslist" | "edgeslist" => {
                for target in &row.fields[1..] {
                    edges.push(Edge::weighted(
                        [vertex(row.get(0))?, vertex(target)?],
                        directed,
                        "1",
                    ));
                }
            }
            "matrix" if row.fields.len() != count || self.rows > count => {
                return Err(ReadError::new(
                    format!("the matrix is not {count} by {count}"),
                    "Export the network as arcs.",
                ));
            }
            "matrix" => {
                let linked =
                    (1..).zip(row.fields).filter(|(_, weight)| number(weight) != Some(0.0));
                edges.extend(
                    linked
                        .map(|(target, weight)| Edge::weighted([self.rows, target], true, weight)),
                );
            }
            _ => {}
        }
        Ok(())
    }
}
