//! Adjacency matrices: square tables, and Matrix Market's lists of entries. A row influences its columns.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::interner::whole_number;
use crate::formats::rows::Separator;
use crate::formats::table;
use crate::formats::text::{counted, lines, number, quoted};
use crate::formats::{ReadError, edge_list};
use std::ops::ControlFlow;

/// Each declared node takes memory, whether or not the file goes on to use it.
const MOST_DECLARED: u64 = 10_000_000;

/// A table this few rows from square may be a matrix with a title, a total or a stray column.
const SLACK: usize = 3;

pub fn check_size(field: &str) -> Result<usize, ReadError> {
    let refuse = || {
        ReadError::new(
            format!("{} is not a number of nodes", quoted(field)),
            "Use up to ten million, or an edge list.",
        )
    };
    whole_number(field)
        .filter(|&count| count <= MOST_DECLARED)
        .map(|count| count as usize)
        .ok_or_else(refuse)
}

pub fn read_market(text: &str) -> Result<Listing, ReadError> {
    let mut lines = lines(text)
        .map(|(offset, line)| (offset, line.trim()))
        .filter(|(_, line)| !line.is_empty());
    let banner = lines.next().map(|(_, banner)| banner.to_lowercase()).unwrap_or_default();
    if !banner.contains("coordinate") || banner.contains("complex") {
        return Err(ReadError::new(
            "this Matrix Market file is dense or complex",
            "Save it in coordinate form, with real values.",
        ));
    }
    let (mut listing, mut size) = (Listing::new("Matrix Market"), None);
    for (offset, line) in lines {
        let fields: Vec<&str> = line.trim_start_matches('%').split_whitespace().collect();
        let numbers: Option<Vec<u64>> = fields.iter().map(|field| whole_number(field)).collect();
        let broken = |what: String| {
            Err(ReadError::new(what, "Correct it there, or export the matrix again.")
                .at(text, offset))
        };
        // Some collections put the sizes in a comment.
        match (size, numbers.as_deref(), line.starts_with('%')) {
            (None, Some(&[rows, columns, _]), false) if rows != columns => {
                return broken(format!("the matrix is {rows} by {columns}, not square"));
            }
            (None, Some(&[rows, columns, entries]), is_comment)
                if rows == columns && (!is_comment || banner.starts_with("%m")) =>
            {
                let nodes = 1..=check_size(fields[0]).map_err(|error| error.at(text, offset))?;
                listing.nodes = nodes.map(|id| (id.to_string(), Attributes::default())).collect();
                size = Some((rows, entries));
            }
            (.., true) => {}
            (Some((rows, _)), ..)
                if fields.len() >= 2
                    && fields[..2]
                        .iter()
                        .all(|id| whole_number(id).is_some_and(|id| (1..=rows).contains(&id))) =>
            {
                listing.edges.push(Edge::weighted(
                    [fields[0], fields[1]],
                    banner.contains("general"),
                    fields.get(2).unwrap_or(&""),
                ));
            }
            _ => return broken(format!("{} is not an entry of the matrix", quoted(line))),
        }
    }
    match size.filter(|&(_, entries)| entries != listing.edges.len() as u64) {
        None => Ok(listing),
        Some((_, entries)) => Err(ReadError::new(
            format!("it promises {entries} entries, and has {}", listing.edges.len()),
            "Check that the file is complete.",
        )),
    }
}

/// Nothing unless the table is square and numeric, perhaps with names above it and down its side.
/// With no names it must be wider than an edge list usually is.
pub fn read_square(text: &str) -> Option<Result<Listing, ReadError>> {
    let separator = Separator::detect(text);
    let sample = table::sample(text, separator, 0);
    let (top, below) = sample.split_first().filter(|(_, below)| !below.is_empty())?;
    let top = Some(&top.fields).filter(|_| !edge_list::has_named_ends(&sample))?;
    let width = below.iter().map(|row| row.fields.len()).fold(top.len(), usize::max);
    let mut rows: Vec<(usize, Vec<String>)> = Vec::new();
    let too_long = separator.for_each_row(text, 0, |row| {
        rows.push((row.offset, row.fields.iter().map(|&field| field.to_owned()).collect()));
        if rows.len() > width + SLACK { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let side: Vec<&String> = rows[1..].iter().map(|(_, fields)| &fields[0]).collect();
    // The rows of a tiny edge list can repeat its first row by chance, as a triangle's do.
    let named = side.iter().all(|label| number(label).is_none());
    let has_side = too_long.is_continue()
        && width > side.len()
        && (side.len() > 3 || named || top[0].is_empty())
        && side.len() > 1
        && top.len() >= side.len()
        && top[top.len() - side.len()..].iter().eq(side.iter().copied());
    let has_top = has_side || rows.len() == width + 1;
    let (size, body) = (rows.len() - usize::from(has_top), &rows[usize::from(has_top)..]);
    let is_numeric = |(_, fields): &(usize, Vec<String>)| {
        fields.len() == size && fields.iter().all(|field| number(field).is_some())
    };
    if !has_side && (size < 5 || top.len() != size || !body.iter().all(is_numeric)) {
        let nearly = width >= 8 && rows.len().abs_diff(width) <= SLACK;
        let what = format!(
            "with {} rows and {width} columns, this is nearly an adjacency matrix",
            rows.len()
        );
        let remedy = "Make it a square of numbers. If it is an edge list, give it a header with source and target.";
        return nearly.then(|| Err(ReadError::new(what, remedy)));
    }
    let names: Vec<String> = if has_top {
        top[top.len() - size..].to_vec()
    } else {
        (1..=size).map(|id| id.to_string()).collect()
    };
    let mut listing = Listing::new("an adjacency matrix, in which each row influences its columns");
    listing.nodes = names.iter().map(|name| (name.clone(), Attributes::default())).collect();
    for ((offset, fields), source) in body.iter().zip(&names) {
        let cells = &fields[usize::from(has_side)..];
        if cells.len() > size {
            let what = format!(
                "this row has {}, and there are {size} nodes",
                counted(cells.len(), "value")
            );
            return Some(Err(ReadError::new(what, "Give it one for each.").at(text, *offset)));
        }
        let linked = names
            .iter()
            .zip(cells)
            .filter(|(_, cell)| !cell.is_empty() && number(cell) != Some(0.0));
        listing
            .edges
            .extend(linked.map(|(target, cell)| Edge::weighted([source, target], true, cell)));
    }
    Some(Ok(listing))
}
