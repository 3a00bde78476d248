//! Playing, stepping and scrubbing through one cascade.

use super::icons::Icon;
use super::stage::Remote;
use crate::formats::text::grouped;
use crate::study::jobs::cascade::Cascade;
use crate::study::workbench::timeline::Timeline;
use crate::web::canvas::{Layer, Readout, Scene};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn view(
    scenes: &[Scene],
    readout: Readout,
    number: u32,
    remote: &Remote,
    on_new_run: Callback<MouseEvent>,
) -> Html {
    let steps = scenes.iter().map(Scene::steps).max().unwrap_or(0);
    let step = readout.step.min(steps);
    let cascades = scenes.iter().filter_map(|scene| match &scene.layer {
        Layer::Cascade(cascade) => Some((scene.caption, cascade)),
        _ => None,
    });
    let totals = |cascade: &Cascade| cascade.totals[step.min(cascade.totals.len() - 1)];
    let (reached, detail) = match cascades.collect::<Vec<_>>()[..] {
        [] => Default::default(),
        [(None, cascade)] => {
            let (active, failures) = totals(cascade);
            let [count, noun] = if cascade.backwards {
                ["in the sample", "sample"]
            } else {
                ["reached", "cascade"]
            };
            (
                format!("{} {count}", grouped(active as u64)),
                format!(" · {} failed · {noun} {number}", grouped(failures as u64)),
            )
        }
        ref both => {
            let each = both.iter().map(|(caption, cascade)| {
                format!("{} {}", caption.unwrap_or(""), grouped(totals(cascade).0 as u64))
            });
            (
                format!("Reached: {}", each.collect::<Vec<_>>().join(", ")),
                format!(" · cascade {number}"),
            )
        }
    };
    let steer = |steer: fn(&mut Timeline)| remote.on(move |canvas, _| canvas.steer_timeline(steer));
    let oninput = remote.on(|canvas, event: InputEvent| {
        let step = event.target_unchecked_into::<HtmlInputElement>().value_as_number();
        canvas.steer_timeline(|timeline| timeline.seek(step as usize));
    });
    let (icon, action) =
        if readout.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    html! {
        <fieldset class="timeline" aria-label="Timeline" disabled={reached.is_empty()}>
            <div class="transport">
                { Icon::Back.button("Step back", steer(Timeline::back)) }
                <span class="main">{ icon.button(action, steer(Timeline::play_or_pause)) }</span>
                { Icon::Forward.button("Step forward", steer(Timeline::forward)) }
            </div>
            <div class="track">
                <p>
                    if !reached.is_empty() {
                        <strong>{ &reached }</strong>
                        { format!(" · step {step} of {steps}") }
                        <span class="wide">{ detail }</span>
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
