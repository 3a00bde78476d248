//! Finds a log's users in the network.

use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::formats::ReadError;
use crate::formats::network::Network;
use crate::formats::reading::Answer;
use crate::formats::text::{counted, grouped, quoted};
use hashbrown::HashMap;

/// Each user's node, by the network's labels or its ids, whichever more of them have.
/// With `fold`, letter case and a leading `@` do not count for a user who has no exact match.
pub fn match_users(users: &Labels, network: &Network, fold: bool) -> Vec<Option<Node>> {
    let key = |name: &str| name.trim_start_matches('@').to_lowercase();
    let users: Vec<String> = users.iter().map(str::to_owned).collect();
    let by_names = |names: &Labels| {
        let (exact, mut folded) = (names.find_all(&users), HashMap::new());
        if fold && exact.contains(&None) {
            for (node, name) in (0..).zip(names.iter()) {
                // Neither of two nodes that fold to one name can be meant.
                folded.entry(key(name)).and_modify(|found| *found = None).or_insert(Some(node));
            }
        }
        let or_folded =
            |(node, user): (Option<Node>, &String)| node.or_else(|| *folded.get(&key(user))?);
        exact.into_iter().zip(&users).map(or_folded).collect::<Vec<_>>()
    };
    let candidates = network.ids.iter().chain([&network.labels]).map(by_names);
    candidates.max_by_key(|nodes| nodes.iter().flatten().count()).expect("a network has labels")
}

/// As [`match_users`]. It fails if none matches, or if folding would save some from being left out and the
/// user has not said.
pub fn find_users(
    users: &Labels,
    network: &Network,
    fold: Option<bool>,
) -> Result<Vec<Option<Node>>, ReadError> {
    let nodes = match_users(users, network, fold == Some(true));
    let missing = nodes.iter().filter(|node| node.is_none()).count();
    if missing == 0 {
        return Ok(nodes);
    }
    let folded = if fold.is_some() && missing < users.len() {
        Vec::new()
    } else {
        match_users(users, network, true)
    };
    let saved = (0..).zip(nodes.iter().zip(folded)).find_map(|(user, nodes)| match nodes {
        (None, Some(node)) => Some((user, node)),
        _ => None,
    });
    if saved.is_none() && missing < users.len() {
        return Ok(nodes);
    }
    let (user, node) = saved.unwrap_or((0, 0));
    let what = format!(
        "the network lacks {} of its {}: the log has {}, and the network {}",
        if missing == users.len() { "all".to_owned() } else { grouped(missing as u64) },
        counted(users.len(), "user"),
        quoted(users.get(user)),
        quoted(network.labels.get(node))
    );
    let error = ReadError::new(what, "Use the same labels in both files.");
    let answers = [true, false]
        .into_iter()
        .filter(|&fold| saved.is_some() && (fold || missing < users.len()));
    Err(error.answered_by(answers.map(Answer::FoldIds)))
}
