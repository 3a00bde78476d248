//! Matrix Market's lists of entries. A row influences its columns.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::ReadError;
use crate::formats::bounded::document_nodes;
use crate::formats::ids::whole_number;
use crate::formats::text::{lines, quoted};

pub fn read(text: &str) -> Result<Listing, ReadError> {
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
                let nodes = 1..=document_nodes(fields[0], text.len())
                    .map_err(|error| error.at(text, offset))?;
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
