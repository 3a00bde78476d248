//! A chart on canvas, with a read-out under the pointer and its numbers as a table.

use super::Ui;
use super::export::save_figure;
use crate::study::chart::{Chart, Frame, Theme, marker};
use crate::study::route::Part;
use crate::web::browser::{SizeWatch, download, fit_to_screen, place_in};
use plotters::prelude::{IntoDrawingArea, RGBColor};
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

const MOST_ROWS: usize = 200;

fn theme(dark: bool) -> &'static Theme {
    if dark { &Theme::DARK } else { &Theme::LIGHT }
}

/// A series' marker, for legends and tables.
pub fn swatch(style: usize, dark: bool) -> Html {
    let RGBColor(red, green, blue) = theme(dark).colour(style);
    let points: String = marker(style).iter().map(|(x, y)| format!("{x},{y} ")).collect();
    html! {
        <svg class="swatch" viewBox="-1 -1 2 2" aria-hidden="true">
            <polygon {points} fill={format!("rgb({red} {green} {blue})")} />
        </svg>
    }
}

impl Ui<'_> {
    /// Unless a lesson or an embedded figure leaves charts out. It has a legend where no table serves as one.
    pub(super) fn chart(&self, chart: Chart, with_legend: bool) -> Html {
        let legend = (with_legend && chart.series.len() > 1).then(|| legend(&chart, self.dark));
        html! { if self.shows(Part::Charts) { <div><ChartView {chart} dark={self.dark} />{ legend }</div> } }
    }
}

fn legend(chart: &Chart, dark: bool) -> Html {
    html! { <ul class="legend">for series in &chart.series { <li>{ swatch(series.style, dark) }{ &series.name }</li> }</ul> }
}

#[derive(PartialEq, Properties)]
pub struct ChartViewProps {
    pub chart: Chart,
    pub dark: bool,
}

#[component]
pub fn ChartView(ChartViewProps { chart, dark }: &ChartViewProps) -> Html {
    let (element, frame) = (use_node_ref(), use_mut_ref(|| (Frame::default(), 1.0)));
    let (hovered, as_table) = (use_state_eq(|| None::<f64>), use_state_eq(|| false));
    {
        let (element, frame) = (element.clone(), frame.clone());
        use_effect_with((chart.clone(), *dark), move |(chart, dark)| {
            let canvas: HtmlCanvasElement = element.cast().expect("the canvas is mounted");
            let (chart, theme, target) = (chart.clone(), theme(*dark), canvas.clone());
            let watch = SizeWatch::new(&canvas, move || {
                let (_, ratio) = fit_to_screen(&target);
                let area = CanvasBackend::with_canvas_object(target.clone())
                    .map(IntoDrawingArea::into_drawing_area);
                // Only a canvas with no room fails, and there is then nothing to see.
                if let Some(Ok(drawn)) = area.map(|area| chart.draw(&area, theme, ratio)) {
                    frame.replace((drawn, ratio));
                }
            });
            move || drop(watch)
        });
    }
    let onpointermove = {
        let (hovered, frame, chart) = (hovered.setter(), frame.clone(), chart.clone());
        Callback::from(move |event: PointerEvent| {
            let ([x, _], (frame, ratio)) =
                (place_in(&event.target_unchecked_into(), &event), &*frame.borrow());
            hovered.set(chart.nearest(frame.value_at(f64::from(x) * ratio)));
        })
    };
    let onpointerleave = {
        let hovered = hovered.setter();
        move |event: PointerEvent| {
            if event.pointer_type() != "touch" {
                hovered.set(None);
            }
        }
    };
    let toggle = {
        let as_table = as_table.clone();
        move |_| as_table.set(!*as_table)
    };
    let readout = hovered.map(|x| {
        let (frame, ratio) = &*frame.borrow();
        html! {
            <div class="readout" style={format!("--x:{}px", frame.pixel_of(chart.centre(x)) / ratio)}>
                <div class="tooltip">
                    <strong>{ format!("{}: {}", chart.x_label, chart.x_text(x)) }</strong>
                    for (series, text) in chart.series.iter().zip(chart.y_texts(x)) {
                        <span class="pair">{ swatch(series.style, *dark) }{ &series.name }<b>{ text }</b></span>
                    }
                </div>
            </div>
        }
    });
    html! {
        <figure>
            <figcaption>
                <h3>{ &chart.title }</h3>
                <button class="link" aria-expanded={as_table.to_string()} onclick={toggle}>{ if *as_table { "Close" } else { "Table, save" } }</button>
            </figcaption>
            <div class="chart">
                <canvas ref={element} role="img" aria-label={chart.title.clone()} onpointerdown={onpointermove.clone()} {onpointermove} {onpointerleave} />
                { readout.unwrap_or_default() }
            </div>
            if *as_table { { savers(chart) }{ table(chart) } }
        </figure>
    }
}

fn savers(chart: &Chart) -> Html {
    let button = |label: &str, save: fn(&Chart)| {
        let chart = chart.clone();
        html! { <button onclick={move |_| save(&chart)}>{ label }</button> }
    };
    html! {
        <div class="row savers">
            { button("Save SVG", |chart| save_figure(chart.file_stem(), chart.svg(), false)) }
            { button("Save PNG", |chart| save_figure(chart.file_stem(), chart.svg(), true)) }
            { button("Save CSV", |chart| download(&format!("{}.csv", chart.file_stem()), chart.csv())) }
        </div>
    }
}

fn table(chart: &Chart) -> Html {
    let longest = chart.series.iter().max_by_key(|series| series.points.len());
    let points = longest.map_or(&[][..], |series| &series.points);
    let stride = points.len().div_ceil(MOST_ROWS).max(1);
    html! {
        <div class="scroller" tabindex="0">
            <table>
                <thead><tr><th>{ &chart.x_label }</th>for series in &chart.series { <th class="figure">{ &series.name }</th> }</tr></thead>
                <tbody>
                    for datum in points.iter().rev().step_by(stride).rev() {
                        <tr><td>{ chart.x_text(datum.x) }</td>for text in chart.y_texts(datum.x) { <td class="figure">{ text }</td> }</tr>
                    }
                </tbody>
            </table>
        </div>
    }
}
