//! Lists of nodes as people type or save them: one a line, or all on one line.

use super::ReadError;
use super::export::sheet::unguarded;
use super::ids::plain_id;
use super::rows::{Separator, is_comment, unquote};
use super::table::TITLE_ROWS;
use super::text::{lines, quoted};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use hashbrown::HashSet;
use std::ops::ControlFlow;

/// The nodes in order, each once.
///
/// Only a lone line is split. In a longer list, `12,45` may be a node and its score.
pub fn read(text: &str, labels: &Labels) -> Result<Vec<Node>, ReadError> {
    if let Some(names) = exported_seeds(text) {
        return resolve(&names, labels);
    }
    let tidy = |line: &str| plain_id(unquote(line.trim().trim_end_matches([',', ';']))).to_owned();
    let (offsets, whole_lines): (Vec<usize>, Vec<String>) = lines(text)
        .map(|(offset, line)| (offset, tidy(line)))
        .filter(|(_, name)| !name.is_empty())
        .unzip();
    let mut entries =
        offsets.iter().zip(&whole_lines).zip(find_all(&whole_lines, labels)).collect::<Vec<_>>();
    entries
        .retain(|((_, name), node)| node.is_some() || whole_lines.len() == 1 || !is_comment(name));
    if let [((&offset, _), None)] = entries[..] {
        let line = lines(&text[offset..]).next().map_or("", |(_, line)| line);
        let line = line.trim().trim_start_matches('[').trim_end_matches(']');
        let separator = if line.contains(',') { Separator::COMMA } else { Separator::detect(line) };
        let mut names = separator.split(line);
        names.retain(|name| !name.is_empty());
        if names.len() < 2 {
            names = vec![tidy(line)];
        }
        return resolve(&names, labels);
    }
    let known = entries
        .into_iter()
        .map(|((&offset, name), node)| node.ok_or_else(|| unknown(name, labels).at(text, offset)));
    Ok(distinct(known.collect::<Result<_, _>>()?))
}

/// The node of each name, each once.
pub fn resolve(names: &[String], labels: &Labels) -> Result<Vec<Node>, ReadError> {
    resolve_each(names, labels).map(distinct)
}

pub fn resolve_each(names: &[String], labels: &Labels) -> Result<Vec<Node>, ReadError> {
    names
        .iter()
        .zip(find_all(names, labels))
        .map(|(name, node)| node.ok_or_else(|| unknown(name, labels)))
        .collect()
}

/// The seeds of a list that Kindling wrote.
fn exported_seeds(text: &str) -> Option<Vec<String>> {
    let (separator, mut lines) = (Separator::detect(text), lines(text));
    let seed_column = |(_, line): (usize, &str)| {
        let header = separator.split(line);
        let column = |name| header.iter().position(|own| own.eq_ignore_ascii_case(name));
        column("rank").and(column("seed"))
    };
    let column = lines.by_ref().take(TITLE_ROWS).find_map(seed_column)?;
    let mut names = Vec::new();
    let _: ControlFlow<()> = separator.for_each_row(text, lines.next()?.0, |row| {
        names.push(plain_id(row.get(column)).to_owned());
        ControlFlow::Continue(())
    });
    Some(names)
}

/// A name may have come back from a spreadsheet with the apostrophe that kept it text.
fn find_all(names: &[String], labels: &Labels) -> Vec<Option<Node>> {
    let bare: Vec<String> = names.iter().map(|name| unguarded(name).to_owned()).collect();
    let exact = labels.find_all(names);
    if bare == names {
        return exact;
    }
    exact.into_iter().zip(labels.find_all(&bare)).map(|(exact, bare)| exact.or(bare)).collect()
}

fn distinct(mut nodes: Vec<Node>) -> Vec<Node> {
    let mut seen = HashSet::new();
    nodes.retain(|&node| seen.insert(node));
    nodes
}

fn unknown(name: &str, labels: &Labels) -> ReadError {
    let list = |nodes: Vec<Node>| {
        nodes.into_iter().map(|node| quoted(labels.get(node))).collect::<Vec<_>>().join(", ")
    };
    let similar = labels.search(name, 3);
    let remedy = if similar.is_empty() {
        let examples = list((0..labels.len().min(3) as Node).collect());
        format!(
            "Use labels as the network spells them, one a line or between commas, such as {examples}."
        )
    } else {
        format!("Did you mean {}?", list(similar))
    };
    ReadError::new(format!("the network has no node named {}", quoted(name)), remedy)
}
