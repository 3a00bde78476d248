//! Finds a log's users in the network.

use crate::engine::graph::Node;
use crate::engine::labels::Labels;
use crate::formats::network::Network;
use hashbrown::HashMap;

/// Each user's node, by the network's labels or its ids, whichever more of them have.
pub fn match_users(users: &Labels, network: &Network, fold: bool) -> Vec<Option<Node>> {
    let key = |name: &str| {
        if fold { name.trim_start_matches('@').to_lowercase() } else { name.to_owned() }
    };
    let by_names = |names: &Labels| {
        let mut nodes = HashMap::new();
        for (node, name) in (0..).zip(names.iter()) {
            // Two nodes that fold to one name are both left out.
            nodes.entry(key(name)).and_modify(|found| *found = None).or_insert(Some(node));
        }
        users.iter().map(|user| *nodes.get(&key(user))?).collect::<Vec<_>>()
    };
    let candidates = network.ids.iter().chain([&network.labels]).map(by_names);
    candidates.max_by_key(|nodes| nodes.iter().flatten().count()).expect("a network has labels")
}
