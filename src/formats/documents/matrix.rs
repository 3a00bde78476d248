//! Adjacency matrices as square tables. A row influences its columns.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::interner::plain_id;
use crate::formats::table::{Sampled, TITLE_ROWS, Top, is_total};
use crate::formats::text::{counted, number};
use crate::formats::{ReadError, edge_list};
use std::ops::ControlFlow;

/// A table this few rows from square may be a matrix with a stray row or column.
const SLACK: usize = 3;

pub struct Square {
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
        let title = top.title_rows();
        let mut notes =
            Vec::from_iter(drop_totals(&mut rows, title).then(|| "Skipped its totals.".to_owned()));
        let labelled = |skipped| Some((skipped, Self::with_labels(rows.get(skipped..)?)?));
        let found = (0..TITLE_ROWS).find_map(labelled);
        if let Some((skipped, square)) =
            found.or_else(|| Some((title, Self::of_numbers(&rows[title..])?)))
        {
            notes.extend(
                (skipped > 0)
                    .then(|| format!("Skipped {} above the table.", counted(skipped, "row"))),
            );
            return Ok(Some(Self { notes, ..square }));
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

    /// The same labels stand above the columns and before the rows, perhaps in another order.
    fn with_labels(rows: &[Sampled]) -> Option<Self> {
        let (Sampled { fields: top, .. }, below) = rows.split_first()?;
        let names = top.get(top.len().checked_sub(below.len()).filter(|&corner| corner < 2)?..)?;
        let row_of =
            |name: &String| below.iter().position(|row| plain_id(row.get(0)) == plain_id(name));
        let order: Vec<usize> = names.iter().map(row_of).collect::<Option<_>>()?;
        // The rows of a tiny edge list can repeat its first row by chance, as a triangle's do.
        let is_named = names.iter().all(|name| number(name).is_none());
        let is_plain =
            top[0].is_empty() || ((names.len() > 3 || is_named) && (order.is_sorted() || is_named));
        let is_wide = rows.iter().any(|row| row.fields.len() > names.len());
        let without_label =
            |&row: &usize| Sampled { fields: below[row].fields[1..].to_vec(), ..below[row] };
        let is_whole = (0..below.len()).all(|row| order.contains(&row));
        (names.len() > 1 && is_plain && is_wide && is_whole).then(|| Self {
            names: names.to_vec(),
            rows: order.iter().map(without_label).collect(),
            notes: Vec::new(),
        })
    }

    /// With no labels down its side, it must be wider than an edge list usually is.
    fn of_numbers(rows: &[Sampled]) -> Option<Self> {
        let top = &rows.first()?.fields;
        let (size, body) = (top.len(), &rows[usize::from(rows.len() > top.len())..]);
        let is_numeric = |row: &Sampled| {
            row.fields.len() == size && row.fields.iter().all(|field| number(field).is_some())
        };
        (size >= 5 && body.len() == size && body.iter().all(is_numeric)).then(|| {
            let numbered = || (1..=size).map(|id| id.to_string()).collect();
            let names = if rows.len() > size { top.clone() } else { numbered() };
            Self { names, rows: body.to_vec(), notes: Vec::new() }
        })
    }

    pub fn listing(self, text: &str) -> Result<Listing, ReadError> {
        let Self { names, rows, notes } = self;
        let mut listing =
            Listing::new("an adjacency matrix, in which each row influences its columns");
        listing.nodes = names.iter().map(|name| (name.clone(), Attributes::default())).collect();
        listing.notes = notes;
        for (Sampled { offset, fields }, source) in rows.iter().zip(&names) {
            if fields.len() > names.len() {
                let (values, size) = (counted(fields.len(), "value"), names.len());
                let what = format!("this row has {values}, and there are {size} nodes");
                return Err(ReadError::new(what, "Give it one for each.").at(text, *offset));
            }
            let is_link = |cell: &str| !["", "-"].contains(&cell) && number(cell) != Some(0.0);
            let linked = names.iter().zip(fields).filter(|(_, cell)| is_link(cell));
            listing
                .edges
                .extend(linked.map(|(target, cell)| Edge::weighted([source, target], true, cell)));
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
