//! Finding a node by its label.

use crate::engine::graph::Node;
use crate::study::jobs::open::Overview;
use crate::web::Shared;
use web_sys::HtmlInputElement;
use yew::prelude::*;

const MOST_MATCHES: usize = 7;

#[derive(PartialEq, Properties)]
pub struct SearchProps {
    pub overview: Shared<Overview>,
    pub picks: &'static [(&'static str, bool)],
    pub on_reveal: Callback<Node>,
    pub on_pick: Callback<(Node, bool)>,
}

#[component]
pub fn Search(props: &SearchProps) -> Html {
    let query = use_state_eq(String::new);
    let matches = use_memo((props.overview.clone(), (*query).clone()), |(overview, query)| {
        overview.labels.search(query, MOST_MATCHES)
    });
    let choose = {
        let (query, on_reveal, on_pick) =
            (query.setter(), props.on_reveal.clone(), props.on_pick.clone());
        Callback::from(move |(node, pick): (Node, Option<bool>)| {
            query.set(String::new());
            on_reveal.emit(node);
            pick.into_iter().for_each(|modified| on_pick.emit((node, modified)));
        })
    };
    let oninput = {
        let query = query.setter();
        move |event: InputEvent| {
            query.set(event.target_unchecked_into::<HtmlInputElement>().value())
        }
    };
    let first = matches.first().copied();
    let onkeydown = choose.filter_reform(move |event: KeyboardEvent| {
        first.filter(|_| event.key() == "Enter").map(|node| (node, None))
    });
    html! {
        <div class="search">
            <input type="search" aria-label="Find a node" placeholder="Find a node" value={(*query).clone()} {oninput}
                onkeydown={move |event| _ = onkeydown.emit(event)} />
            if !query.trim().is_empty() {
                <ul class="matches">
                    for &node in matches.iter() {
                        <li>
                            <button class="plain name" onclick={choose.reform(move |_| (node, None))}>{ props.overview.labels.get(node) }</button>
                            for &(name, modified) in props.picks {
                                <button class="link" onclick={choose.reform(move |_| (node, Some(modified)))}>{ name }</button>
                            }
                        </li>
                    }
                    if matches.is_empty() { <li class="help">{ "No node has that in its label." }</li> }
                </ul>
            }
        </div>
    }
}
