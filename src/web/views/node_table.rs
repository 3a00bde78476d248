//! Each node's chance of being reached: the table behind the picture.

use crate::engine::graph::Node;
use crate::formats::text::grouped;
use crate::study::jobs::open::Overview;
use crate::study::jobs::spread::{Order, Spread};
use crate::study::wording;
use crate::web::Shared;
use yew::prelude::*;

const PAGE: usize = 8;

#[derive(PartialEq, Properties)]
pub struct NodeTableProps {
    pub spread: Shared<Spread>,
    pub overview: Shared<Overview>,
    pub on_reveal: Callback<Node>,
}

#[component]
pub fn NodeTable(NodeTableProps { spread, overview, on_reveal }: &NodeTableProps) -> Html {
    let (order, shown) = (use_state_eq(|| Order::Likeliest), use_state_eq(|| PAGE));
    let count = overview.labels.len() - spread.seeds.len();
    let rows = use_memo((spread.clone(), *order, *shown), |(spread, order, shown)| {
        spread.others(*order, *shown)
    });
    let sort = |next: Order| {
        let order = order.setter();
        move |_| order.set(next)
    };
    let (by_node, by_chance, flipped) = match *order {
        Order::Likeliest => ("none", "descending", Order::Unlikeliest),
        Order::Unlikeliest => ("none", "ascending", Order::Likeliest),
        Order::Label => ("ascending", "none", Order::Likeliest),
    };
    let more = {
        let shown = shown.clone();
        move |_| shown.set(*shown + 100)
    };
    html! {
        <div class="stack tight">
            <h3>{ "Who else is reached" }</h3>
            <table>
                <thead><tr>
                    <th aria-sort={by_node}><button class="plain" onclick={sort(Order::Label)}>{ "Node" }</button></th>
                    <th class="figure" aria-sort={by_chance}><button class="plain" onclick={sort(flipped)}>{ "Chance (95% interval)" }</button></th>
                </tr></thead>
                <tbody>
                    for &node in rows.iter() {
                        <tr>
                            <td>{ node_link(overview, node, on_reveal) }</td>
                            <td class="figure">{ wording::chance(spread, node) }</td>
                        </tr>
                    }
                </tbody>
            </table>
            if rows.len() < count {
                <button class="link" onclick={more}>{ format!("Show more of {}", grouped(count as u64)) }</button>
            }
        </div>
    }
}

pub fn node_link(overview: &Overview, node: Node, on_reveal: &Callback<Node>) -> Html {
    html! {
        <button class="plain name" title="Show it in the picture" onclick={on_reveal.reform(move |_| node)}>
            { overview.labels.get(node) }
        </button>
    }
}
