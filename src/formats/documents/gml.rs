//! GML: keys with values, which may be lists in square brackets.

use super::listing::{Attributes, Edge, Listing};
use crate::formats::ReadError;
use crate::formats::bounded::too_deep;
use crate::formats::text::quoted;
use crate::limits;

/// Each word, bracket or quoted text with its offset. A comment runs to the end of its line.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once(['\n', '\r']).map_or("", |(_, next)| next.trim_start());
        }
        let length = match rest.chars().next()? {
            '[' | ']' => Some(1),
            '"' => rest[1..].find('"').map(|end| end + 2),
            _ => rest.find(|c: char| c.is_whitespace() || c == '[' || c == ']'),
        };
        let (offset, token);
        (offset, (token, rest)) =
            (text.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
        Some((offset, token))
    })
}

/// GML escapes as XML does.
fn unescaped(value: &str) -> String {
    let bare = value.trim_matches('"');
    quick_xml::escape::unescape(bare).map_or_else(|_| bare.to_owned(), String::from)
}

pub fn read(text: &str) -> Result<Listing, ReadError> {
    let (mut listing, mut tokens) = (Listing::new("GML"), tokens(text));
    let (mut open, mut attributes, mut directed) =
        (Vec::<(usize, &str)>::new(), Attributes::default(), false);
    while let Some((offset, key)) = tokens.next() {
        let broken = |what: String, offset| {
            Err(ReadError::new(what, "Correct it there, or export the network again.")
                .at(text, offset))
        };
        if key == "]" {
            let Some((start, kind)) = open.pop() else {
                return broken("this bracket closes nothing".to_owned(), offset);
            };
            if open.len() != 1 {
                continue;
            }
            let own = std::mem::take(&mut attributes);
            let value = |name| own.get(name).map(str::to_owned);
            match (kind, value("id"), value("source"), value("target")) {
                ("node", Some(id), ..) => listing.nodes.push((id, own)),
                ("edge", _, Some(source), Some(target)) => {
                    listing.edges.push(Edge { ends: [source, target], directed, attributes: own })
                }
                ("node", ..) => return broken("this node has no id".to_owned(), start),
                ("edge", ..) => {
                    return broken("this edge lacks a source or a target".to_owned(), start);
                }
                _ => {}
            }
            continue;
        }
        match (tokens.next().map(|(_, value)| value), open.len()) {
            (None | Some("]"), _) => {
                return broken(format!("{} has no value", quoted(key)), offset);
            }
            (Some("["), limits::NESTING) => return Err(too_deep().at(text, offset)),
            (Some("["), _) => open.push((offset, key)),
            (Some(value), 1) => directed |= key == "directed" && value == "1",
            (Some(value), depth) if depth == 2 || (depth == 3 && ["x", "y"].contains(&key)) => {
                attributes.set(key, unescaped(value))
            }
            _ => {}
        }
    }
    if let Some(&(offset, key)) = open.last() {
        return Err(ReadError::new(
            format!("{} is never closed", quoted(key)),
            "Check that the file is complete.",
        )
        .at(text, offset));
    }
    listing.edges.iter_mut().for_each(|edge| edge.directed = directed);
    Ok(listing)
}
