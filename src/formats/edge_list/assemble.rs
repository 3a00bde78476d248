//! From rows to a network: declared nodes, direction, merged repeats and one value per arc.

use super::Gathered;
use super::origins::{Origins, listed};
use super::plan::Plan;
use super::values::{Group, Role, ValueColumn};
use crate::engine::graph::{Graph, Node};
use crate::engine::matrix::Matrix;
use crate::formats::ReadError;
use crate::formats::bounded::check_declared;
use crate::formats::ids::whole_number;
use crate::formats::interner::Interner;
use crate::formats::network::{ArcValues, Direction, Network};
use crate::formats::reading::Answer;
use crate::formats::table::repeats_header;
use crate::formats::text::{counted, line_number, number, quoted};
use std::ops::ControlFlow;
use std::sync::Arc;

pub fn network(text: &str, mut plan: Plan, gathered: Gathered) -> Result<Network, ReadError> {
    let Gathered { mut names, mut ends, mutual, column, groups, .. } = gathered;
    let pairs = ends.as_chunks_mut().0;
    let mut notes = std::mem::take(&mut plan.notes);
    let first_row = pairs.iter().find(|[a, b]| a != b);
    let first_row = first_row.map(|pair| pair.map(|node| names.labels().get(node).to_owned()));
    if plan.may_have_header {
        notes.extend(
            doubt_first_row(&names, pairs).map_err(|error| error.at(text, plan.body.start))?,
        );
    }
    let all_mutual = !mutual.is_empty() && !mutual.contains(&false);
    let stated = if all_mutual { Some(Direction::Both) } else { plan.stated };
    let direction = plan.told.or(stated).unwrap_or(Direction::Influences);
    if let Some(declared) = plan.declared_nodes {
        notes.extend(add_declared_nodes(&mut names, declared, text.len())?);
    }
    let (labels, renumbered) = names.into_sorted();
    for pair in &mut *pairs {
        let (a, b) = (renumbered[pair[0] as usize], renumbered[pair[1] as usize]);
        *pair = if direction == Direction::Follows { [b, a] } else { [a, b] };
    }
    let is_mutual = |row: usize| {
        direction == Direction::Both || (plan.told.is_none() && mutual.get(row) == Some(&true))
    };
    let (column, arcs) = (column.filter(|column| column.any_given), listed(pairs, is_mutual));
    let (graph, origins) = match column.is_some() || !groups.is_empty() {
        true => Origins::with_graph(labels.len(), arcs.clone()),
        false => {
            (Graph::from_arcs(labels.len(), arcs.clone().map(|(arc, _)| arc)), Origins::default())
        }
    };

    let loops = pairs.iter().filter(|[a, b]| a == b).count();
    let listed = arcs.filter(|((a, b), _)| a != b).count();
    if loops > 0 {
        notes.push(format!("Dropped {}.", counted(loops, "self-loop")));
    }
    if listed > graph.arc_count() {
        notes.push(format!("Merged {}.", counted(listed - graph.arc_count(), "repeated arc")));
    }
    let arrange = |by_row: &[f64]| {
        origins.values(by_row).map_err(|rows| {
            let [source, target] = pairs[rows[1]];
            let arc = format!("{} → {}", quoted(labels.get(source)), quoted(labels.get(target)));
            conflict(text, &plan, &arc, rows, by_row)
        })
    };
    let is_weight =
        |column: &ValueColumn| matches!(column.plan.role, Role::Weight | Role::Dictionary);
    let by_row = column.as_ref().and_then(|column| match column.fault {
        None => (column.all_whole && is_weight(column)).then_some(&column.values),
        Some(_) => column.weights.as_ref(),
    });
    let weights = by_row.map(|by_row| origins.sums(by_row));
    let mut values = match column {
        None => ArcValues::None,
        Some(column) if is_weight(&column) && (column.all_whole || weights.is_some()) => {
            ArcValues::Counts { column: column.plan.name }
        }
        Some(ValueColumn { fault: Some(fault), .. }) => ArcValues::Unusable(fault),
        Some(column) => match arrange(&column.values) {
            Ok(values) => ArcValues::Probabilities { column: column.plan.name, values },
            Err(conflict) => ArcValues::Unusable(conflict),
        },
    };
    let (mut topics, mut bounds, mut counts) = (None, None, None);
    for (group, columns) in
        groups.iter().filter(|(_, all)| all.iter().all(|one| one.fault.is_none()))
    {
        let arranged = columns.iter().map(|column| arrange(&column.values));
        let table = match arranged.collect::<Result<Vec<_>, _>>() {
            Err(_) if *group == Group::Unnamed => continue,
            arranged => Matrix::from_columns(&arranged?),
        };
        if !matches!(values, ArcValues::Probabilities { .. } | ArcValues::Unusable(_)) {
            values = point_estimates(*group, &table);
        }
        *match group {
            Group::Topics | Group::Unnamed => &mut topics,
            Group::Bounds => &mut bounds,
            Group::Counts => &mut counts,
        } = Some(table);
    }
    Ok(Network {
        graph: Arc::new(graph),
        labels,
        ids: None,
        values,
        weights,
        topics,
        bounds,
        counts,
        direction,
        direction_stated: stated.is_some(),
        first_row,
        groups: None,
        positions: None,
        notes,
    })
}

/// A first row of two words that no other row uses may be a header. If it alone is like that, ask.
fn doubt_first_row(names: &Interner, pairs: &[[Node; 2]]) -> Result<Option<String>, ReadError> {
    let words = pairs[0].map(|node| names.labels().get(node));
    let is_used = |&[a, b]: &[Node; 2]| a.min(b) <= pairs[0][1];
    if pairs.len() < 2
        || words.iter().any(|word| number(word).is_some())
        || pairs[1..].iter().any(is_used)
    {
        return Ok(None);
    }
    let mut uses = vec![0u32; names.labels().len()];
    pairs.iter().flatten().for_each(|&node| uses[node as usize] += 1);
    let apart = pairs.iter().filter(|&&[a, b]| uses[a as usize] + uses[b as usize] == 2).count();
    let what = format!("{} and {} are in no other row", quoted(words[0]), quoted(words[1]));
    if apart > 1 || pairs.len() < 5 {
        return Ok(Some(format!("The first row is read as an arc, but may be a header: {what}.")));
    }
    let error = ReadError::new(what, "Say whether the first row is a header.");
    Err(error.answered_by([true, false].map(Answer::Header)))
}

/// One probability for each arc, from a group of columns.
fn point_estimates(group: Group, table: &Matrix) -> ArcValues {
    let mean = |row: &[f64]| row.iter().sum::<f64>() / row.len() as f64;
    let (column, estimate): (_, fn(&[f64]) -> f64) = match group {
        Group::Unnamed => return ArcValues::None,
        Group::Topics => ("the mean of its topic columns", mean),
        Group::Bounds => ("midway between lower and upper", mean),
        Group::Counts => ("successes over trials, or 0 with none", |row| row[0] / row[1].max(1.0)),
    };
    ArcValues::Probabilities {
        column: column.to_owned(),
        values: table.rows().map(estimate).collect(),
    }
}

/// Adds the nodes that a count declares and no arc names, if the ids say which those are.
fn add_declared_nodes(
    names: &mut Interner,
    declared: u64,
    file_bytes: usize,
) -> Result<Option<String>, ReadError> {
    let missing = declared.saturating_sub(names.labels().len() as u64);
    if missing == 0 {
        return Ok(None);
    }
    let ids = || names.labels().iter().map(|label| whole_number(label).unwrap_or(u64::MAX));
    let numbering = [0..declared, 1..declared + 1]
        .into_iter()
        .find(|range| ids().all(|id| range.contains(&id)));
    let missing = counted(missing as usize, "node");
    Ok(Some(match numbering {
        Some(ids) => {
            check_declared(declared, file_bytes)?;
            ids.for_each(|id| _ = names.intern(&id.to_string()));
            format!("Added {missing} that the header counts and no arc names.")
        }
        None => format!(
            "The header counts {missing} more than the arcs name. They have no labels, and are left out."
        ),
    }))
}

fn conflict(
    text: &str,
    plan: &Plan,
    arc: &str,
    [first, second]: [usize; 2],
    by_row: &[f64],
) -> ReadError {
    let mut offsets = Vec::new();
    let _ = plan.separator.for_each_row(text, plan.body.start, |row| {
        offsets.extend((!repeats_header(row, plan.header.as_deref())).then_some(row.offset));
        if offsets.len() > second { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let what = format!(
        "the arc {arc} has {} here and {} on line {}",
        by_row[second],
        by_row[first],
        line_number(text, offsets[first])
    );
    ReadError::new(what, "Keep one of the two lines.").at(text, offsets[second])
}
