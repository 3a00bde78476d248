//! Describing the item: by sliders, by tags, or as one that the model knows.

use super::Ui;
use super::controls::{field, text_input};
use crate::study::item::with_share;
use crate::study::scenario::{Item, JobKind};
use crate::study::workbench::{Action, Overlay};
use crate::web::canvas::Palette;
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// Up to this many sliders fit above the picture.
const MOST_ON_STAGE: usize = 4;
const MOST_SUGGESTIONS: usize = 300;

pub fn view(ui: &Ui) -> Html {
    let Some(fitted) = ui.bench.fitted().filter(|_| ui.scenario.model.kind.has_topics()) else {
        return html! {};
    };
    let (model, item) = (&fitted.model, &ui.scenario.model.item);
    let like = if let Item::Like(name) = item { name.clone() } else { String::new() };
    let tags = if let Item::Tags(tags) = item { tags.join(", ") } else { String::new() };
    let set = |read: fn(&str) -> Item| {
        ui.edit(move |scenario, typed: String| {
            scenario.model.item =
                if typed.trim().is_empty() { Item::Average } else { read(typed.trim()) };
        })
    };
    let read_tags = |typed: &str| {
        Item::Tags(
            typed
                .split([',', ';'])
                .map(str::trim)
                .filter(|tag| !tag.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    };
    let examples: Vec<&str> =
        model.tags.iter().step_by(model.tags.len().div_ceil(3).max(1)).collect();
    html! {
        <section class="stack">
            <h2>{ "Item" }</h2>
            { mixer(ui, false) }
            if !model.tags.is_empty() {
                { field("Describe it by tags", text_input(tags, None, set(read_tags)), &format!("Between commas, such as {}.", examples.join(", "))) }
            }
            if !model.items.is_empty() {
                { field("Or like a known item", text_input(like, Some("known-items"), set(|name| Item::Like(name.to_owned()))), "") }
                <datalist id="known-items">for name in model.items.iter().take(MOST_SUGGESTIONS) { <option value={name.to_owned()} /> }</datalist>
            }
            if model.tags.is_empty() && model.items.is_empty() && model.topics() <= MOST_ON_STAGE {
                <p class="help">{ "Set its topic mix above the picture." }</p>
            }
        </section>
    }
}

pub fn has_many_topics(ui: &Ui) -> bool {
    ui.bench.fitted().is_some_and(|fitted| fitted.model.topics() > MOST_ON_STAGE)
}

/// The sliders, if this is their place.
pub fn mixer(ui: &Ui, on_stage: bool) -> Html {
    let ready = ui.bench.opened().map(|opened| &opened.ready);
    let item =
        ready.and_then(|ready| Some((ready.fitted()?, ready.model.as_ref()?.item.as_ref()?)));
    let fits = |topics: usize| topics > 1 && (topics <= MOST_ON_STAGE) == on_stage;
    let Some((fitted, item)) = item.filter(|(_, item)| fits(item.mix.len())) else {
        return html! {};
    };
    let slider = |(topic, (name, &share)): (usize, (&String, &f64))| {
        let (shell, mix) = (ui.shell.clone(), item.mix.clone());
        let on_move = move |share| {
            let mix = with_share(&mix, topic, share);
            shell.nudge(vec![
                Action::Show(Overlay::Chances),
                Action::edit(|scenario| scenario.model.item = Item::Mix(mix)),
            ]);
        };
        html! { <Slider name={name.clone()} colour={Palette::of(ui.dark).group(topic)} {share} {on_move} /> }
    };
    html! {
        <div class="mixer" role="group" aria-label="Topic mix">
            if on_stage { <p class="help">{ format!("What is the item about? Drag, and the {} follow.", if ui.scenario.job == JobKind::Spread { "numbers" } else { "seeds" }) }</p> }
            { for fitted.model.names.iter().zip(&item.mix).enumerate().map(slider) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct SliderProps {
    pub name: AttrValue,
    pub colour: &'static str,
    pub share: f64,
    pub on_move: Callback<f64>,
}

/// Results trail the pointer, so a slider that is held does not take its value from them.
#[component]
pub fn Slider(props: &SliderProps) -> Html {
    let (element, held) = (use_node_ref(), use_state_eq(|| false));
    let (slider, percent, is_held) = (element.clone(), (100.0 * props.share).round(), *held);
    use_effect(move || {
        if let Some(slider) = slider.cast::<HtmlInputElement>().filter(|_| !is_held) {
            slider.set_value_as_number(percent);
        }
    });
    let hold = |down: bool| {
        let held = held.setter();
        move |_: PointerEvent| held.set(down)
    };
    let oninput = props.on_move.reform(|event: InputEvent| {
        event.target_unchecked_into::<HtmlInputElement>().value_as_number() / 100.0
    });
    html! {
        <div class="share" style={format!("--topic:{};--share:{percent}%", props.colour)}>
            <span>{ &props.name }</span><b>{ format!("{percent}%") }</b>
            <input ref={element} type="range" min="0" max="100" aria-label={props.name.clone()} {oninput}
                onpointerdown={hold(true)} onpointerup={hold(false)} onpointercancel={hold(false)} />
        </div>
    }
}
