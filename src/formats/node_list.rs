//! Lists of nodes as people type or save them: one a line, or all on one line.

use super::ReadError;
use super::interner::plain_id;
use super::rows::{Separator, is_comment, unquote};
use super::text::{lines, quoted};
use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use hashbrown::HashSet;

/// The nodes in order, each once.
///
/// Only a lone line is split. In a longer list, `12,45` may be a node and its score.
pub fn read(text: &str, labels: &Labels) -> Result<Vec<Node>, ReadError> {
    let tidy = |line: &str| plain_id(unquote(line.trim().trim_end_matches([',', ';']))).to_owned();
    let (offsets, whole_lines): (Vec<usize>, Vec<String>) = lines(text)
        .map(|(offset, line)| (offset, tidy(line)))
        .filter(|(_, name)| !name.is_empty())
        .unzip();
    let mut entries =
        offsets.iter().zip(&whole_lines).zip(labels.find_all(&whole_lines)).collect::<Vec<_>>();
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
        .zip(labels.find_all(names))
        .map(|(name, node)| node.ok_or_else(|| unknown(name, labels)))
        .collect()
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
