//! Adjacency matrices as square tables. A row influences its columns.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::bounded::check_unpacked;
use crate::formats::ids::plain_id;
use crate::formats::table::{Sampled, TITLE_ROWS, Top, is_total, note_title};
use crate::formats::text::{number, quoted};
use crate::formats::thousands::Thousands;
use crate::formats::{ReadError, edge_list};
use hashbrown::{HashMap, HashSet};
use std::ops::ControlFlow;

/// A table this few rows from square may be a matrix with a stray row or column.
const SLACK: usize = 3;
/// Roughly what an empty cell takes in memory.
const CELL_BYTES: u64 = 16;

/// What people put in a cell for a link, other than a number.
const TICKS: [&str; 5] = ["x", "yes", "y", "true", "✓"];
const BLANKS: [&str; 6] = ["", "-", "–", "no", "n", "false"];

/// A cell as a weight, if it can be one.
fn weight(cell: &str, thousands: Thousands) -> Option<f64> {
    let is_among = |marks: &[&str]| marks.iter().any(|mark| mark.eq_ignore_ascii_case(cell));
    thousands.number(cell).or(is_among(&TICKS).then_some(1.0)).or(is_among(&BLANKS).then_some(0.0))
}

fn key(label: &str) -> String {
    plain_id(label).to_lowercase()
}

pub struct Square {
    thousands: Thousands,
    names: Vec<String>,
    /// Without their names.
    rows: Vec<Sampled>,
    notes: Vec<String>,
}

impl Square {
    /// Nothing, if the table is not a matrix. An error, if it nearly is.
    pub fn find(text: &str, top: &Top) -> Result<Option<Self>, ReadError> {
        let width = top.rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let mut rows = Vec::new();
        let whole = top.separator.for_each_row(text, 0, |row| {
            rows.push(Sampled::of(row));
            let too_long = rows.len() > width + TITLE_ROWS + SLACK;
            if too_long { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if whole.is_break() || edge_list::has_named_ends(top) {
            return Ok(None);
        }
        // Short rows stand for empty cells, each of which takes memory.
        let remedy = "Write the network as an edge list.";
        check_unpacked(CELL_BYTES * rows.len() as u64 * width as u64, text.len(), remedy)?;
        let title = top.title_rows();
        let totals = drop_totals(&mut rows, title).then(|| "Skipped its totals.".to_owned());
        let cells = top.rows[title..].iter().flat_map(|row| &row.fields).map(String::as_str);
        let (thousands, doubt) = Thousands::of(cells, top.separator);
        let labelled =
            |skipped| Some((skipped, Self::with_labels(text, rows.get(skipped..)?, thousands)?));
        let unlabelled = || Some((title, Ok(Self::of_numbers(&rows[title..], thousands)?)));
        if let Some((skipped, square)) = (0..TITLE_ROWS).find_map(labelled).or_else(unlabelled) {
            let mut square = square?;
            square.notes.extend(note_title(skipped).into_iter().chain(totals).chain(doubt));
            return Ok(Some(square));
        }
        let height = rows.len() - title;
        if width < 8 || height.abs_diff(width) > SLACK {
            return Ok(None);
        }
        Err(ReadError::new(
            format!("with {height} rows and {width} columns, this is nearly an adjacency matrix"),
            "Make it a square of numbers. If it is an edge list, give it a header with source and target.",
        ))
    }

    /// The same labels stand above the columns and beside the rows, in any order. If only most do,
    /// it is a matrix with a slip in it.
    fn with_labels(
        text: &str,
        rows: &[Sampled],
        thousands: Thousands,
    ) -> Option<Result<Self, ReadError>> {
        let (header, below) = rows.split_first().filter(|(_, below)| below.len() > 1)?;
        // R leaves out the corner.
        let lacks_corner =
            header.fields.len() == below.len() && below[0].fields.len() > below.len();
        let top = [&[String::new()][..usize::from(lacks_corner)], &header.fields].concat();
        let has_words =
            |column: usize| below.iter().all(|row| weight(row.get(column), thousands).is_none());
        let columns: HashMap<String, usize> = top.iter().map(|name| key(name)).zip(0..).collect();
        let column_of = |row: &Sampled, side: usize| {
            columns.get(&key(row.get(side))).copied().filter(|&column| column != side)
        };
        let side = (0..top.len())
            .find(|&side| has_words(side) && below.iter().any(|row| column_of(row, side).is_some()))
            .unwrap_or(0);
        let order: Vec<usize> = below.iter().filter_map(|row| column_of(row, side)).collect();
        let is_clear = |row: &Sampled| {
            order.iter().filter(|&&column| weight(row.get(column), thousands).is_some()).count()
        };
        // The rows of a tiny edge list can repeat its first row by chance, as a triangle's do.
        let is_plain =
            top[side].is_empty() || has_words(side) || (order.len() > 3 && order.is_sorted());
        let is_matrix = is_plain
            && 3 * order.len() >= 2 * below.len().max(3)
            && 4 * below.iter().map(is_clear).sum::<usize>() > 3 * order.len() * below.len()
            && order.iter().collect::<HashSet<_>>().len() == order.len();
        if !is_matrix {
            return None;
        }
        let others = (0..top.len()).filter(|column| *column != side && !order.contains(column));
        let is_remark = |&column: &usize| below.iter().all(|row| number(row.get(column)).is_none());
        let (remarks, rowless): (Vec<usize>, Vec<usize>) = others.partition(is_remark);
        let slip = |what: String, row: &Sampled| {
            let remedy = "Give the rows and the columns of the matrix the same labels.";
            Some(Err(ReadError::new(what, remedy).at(text, row.offset)))
        };
        if let Some(row) = below.iter().find(|row| column_of(row, side).is_none()) {
            return slip(format!("the row {} has no column", quoted(row.get(side))), row);
        } else if let Some(row) = below.iter().find(|row| row.fields.len() > top.len()) {
            return slip("this row has more cells than the header".to_owned(), row);
        } else if let Some(&column) = rowless.first() {
            return slip(format!("the column {} has no row", quoted(&top[column])), header);
        }
        let in_order = |row: &Sampled| Sampled {
            offset: row.offset,
            fields: order.iter().map(|&column| row.get(column).to_owned()).collect(),
        };
        Some(Ok(Self {
            thousands,
            names: below.iter().map(|row| row.get(side).to_owned()).collect(),
            rows: below.iter().map(in_order).collect(),
            notes: remarks
                .iter()
                .map(|&column| format!("Not used: column {}.", quoted(&top[column])))
                .collect(),
        }))
    }

    /// With no labels down its side, it must be wider than an edge list usually is.
    fn of_numbers(rows: &[Sampled], thousands: Thousands) -> Option<Self> {
        let top = &rows.first()?.fields;
        let (size, body) = (top.len(), &rows[usize::from(rows.len() > top.len())..]);
        let is_numeric = |row: &Sampled| {
            row.fields.len() == size && row.fields.iter().all(|field| number(field).is_some())
        };
        (size >= 5 && body.len() == size && body.iter().all(is_numeric)).then(|| {
            let numbered = || (1..=size).map(|id| id.to_string()).collect();
            let names = if rows.len() > size { top.clone() } else { numbered() };
            Self { thousands, names, rows: body.to_vec(), notes: Vec::new() }
        })
    }

    pub fn listing(self, text: &str) -> Result<Listing, ReadError> {
        let Self { thousands, names, rows, notes } = self;
        let mut listing =
            Listing::new("an adjacency matrix, in which each row influences its columns");
        listing.nodes = names.iter().map(|name| (name.clone(), Attributes::default())).collect();
        listing.notes = notes;
        // Each arc gets its own copy of two labels.
        let copied = |(row, source): (&Sampled, &String)| {
            let arcs = row
                .fields
                .iter()
                .zip(&names)
                .filter(|(cell, _)| weight(cell, thousands) != Some(0.0));
            arcs.map(|(_, target)| (source.len() + target.len()) as u64).sum::<u64>()
        };
        check_unpacked(
            rows.iter().zip(&names).map(copied).sum(),
            text.len(),
            "Give the nodes shorter labels.",
        )?;
        for (Sampled { offset, fields }, source) in rows.iter().zip(&names) {
            for (target, cell) in names.iter().zip(fields) {
                let weight = weight(cell, thousands).ok_or_else(|| {
                    let what = format!("{} under {} is not a number", quoted(cell), quoted(target));
                    ReadError::new(what, "Write a weight, or 0 for no arc.").at(text, *offset)
                })?;
                listing.edges.extend(
                    (weight != 0.0)
                        .then(|| Edge::weighted([source, target], true, &weight.to_string())),
                );
            }
        }
        Ok(listing)
    }
}

/// Removes a last row and a last column of totals, as a pivot table has. Returns whether it did.
fn drop_totals(rows: &mut Vec<Sampled>, header: usize) -> bool {
    let has_row = rows.len() > header + 1 && rows.pop_if(|last| is_total(last.get(0))).is_some();
    let totals = rows
        .iter()
        .take(TITLE_ROWS)
        .find(|row| row.fields.len() > 2 && row.fields.last().is_some_and(|last| is_total(last)));
    let column = totals.map(|row| row.fields.len() - 1);
    column
        .into_iter()
        .for_each(|column| rows.iter_mut().for_each(|row| row.fields.truncate(column)));
    has_row || column.is_some()
}
