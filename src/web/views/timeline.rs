//! Playing, stepping and scrubbing through one cascade.

use super::icons::Icon;
use super::stage::Remote;
use crate::formats::text::grouped;
use crate::study::workbench::timeline::Timeline;
use crate::web::canvas::{Layer, Readout, Scene};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn view(
    scene: Option<&Scene>,
    readout: Readout,
    number: u32,
    remote: &Remote,
    on_new_run: Callback<MouseEvent>,
) -> Html {
    let steps = scene.map_or(0, Scene::steps);
    let step = readout.step.min(steps);
    let totals = scene.and_then(|scene| match &scene.layer {
        Layer::Cascade(cascade) => Some(cascade.totals[step]),
        _ => None,
    });
    let steer = |steer: fn(&mut Timeline)| remote.on(move |canvas, _| canvas.steer_timeline(steer));
    let oninput = remote.on(|canvas, event: InputEvent| {
        let step = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        canvas.steer_timeline(|timeline| timeline.seek(step as usize));
    });
    let (icon, action) =
        if readout.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    html! {
        <fieldset class="timeline" aria-label="Timeline" disabled={totals.is_none()}>
            <div class="transport">
                { Icon::Back.button("Step back", steer(Timeline::back)) }
                <span class="main">{ icon.button(action, steer(Timeline::play_or_pause)) }</span>
                { Icon::Forward.button("Step forward", steer(Timeline::forward)) }
            </div>
            <div class="track">
                <p>
                    if let Some((active, failures)) = totals {
                        <strong>{ format!("{} reached", grouped(active as u64)) }</strong>
                        { format!(" · step {step} of {steps}") }
                        <span class="wide">{ format!(" · {} failed · cascade {number}", grouped(failures as u64)) }</span>
                    } else {
                        { "A cascade plays once there are seeds." }
                    }
                </p>
                <Scrubber {steps} {step} {oninput} />
            </div>
            <button aria-label="New run" onclick={on_new_run}>{ Icon::Shuffle.view() }<span class="wide">{ "New run" }</span></button>
        </fieldset>
    }
}

#[derive(PartialEq, Properties)]
struct ScrubberProps {
    steps: usize,
    step: usize,
    oninput: Callback<InputEvent>,
}

#[component]
fn Scrubber(props: &ScrubberProps) -> Html {
    let element = use_node_ref();
    // The browser clamps a value to the maximum, so the value is set after that has changed.
    let (slider, step) = (element.clone(), props.step as f64);
    use_effect(move || {
        slider.cast::<HtmlInputElement>().map_or((), |slider| slider.set_value_as_number(step))
    });
    html! { <input ref={element} type="range" aria-label="Step" min="0" max={props.steps.to_string()} oninput={props.oninput.clone()} /> }
}
