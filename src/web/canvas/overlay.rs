//! The moving part of the picture: a cascade, the seeds, labels and the marked dot.

use super::pen::{Pen, distance, towards};
use super::scene::{Layer, View};
use crate::engine::layout::Point;
use crate::engine::trace::{Attempt, NOBODY, Trace};
use crate::study::jobs::picture::DotId;
use crate::study::workbench::timeline::Timeline;
use std::collections::BTreeMap;

/// These keep a frame short however large the cascade.
const MOST_ARCS: usize = 1_500;
const MOST_FINE_SHAPES: usize = 400;
/// With more dots than this on screen, only seeds are labelled.
const MOST_LABELS: usize = 130;
const MOST_SEED_LABELS: usize = 20;
const LABEL_LETTERS: usize = 22;

pub fn paint(pen: &Pen, view: &View, timeline: &Timeline, marked: Option<DotId>) {
    let palette = view.palette;
    if let Layer::Cascade(cascade) = &view.scene.layer {
        paint_cascade(pen, view, &cascade.trace, timeline);
    }
    if let Some(dot) = marked {
        let (place, lines) = (view.places(), view.scene.picture.shape.lines.iter());
        let own = lines.filter(|line| line.from == dot || line.to == dot).take(MOST_ARCS);
        pen.lines(own.map(|line| (place(line.from), place(line.to))), palette.ink, 0.5, 1.0);
        pen.rings(
            view.discs([dot].into_iter()).map(|(at, radius)| (at, radius + 6.0, 1.0)),
            palette.ink,
            1.0,
            1.5,
        );
    }
    let (seeds, excluded) = (view.dots_of(&view.scene.seeds), view.dots_of(&view.scene.excluded));
    let enlarged = |(at, radius): (Point, f32)| (at, seed_reach(radius));
    pen.crosses(
        view.discs(excluded.into_iter()).map(|(at, radius)| (at, radius + 2.0)),
        palette.ink,
        0.9,
        1.6,
    );
    pen.diamonds(
        view.discs(seeds.iter().copied().take(MOST_ARCS)).map(enlarged),
        palette.seed,
        palette.paper,
    );
    pen.discs(view.discs(seeds.iter().copied().skip(MOST_ARCS)), palette.seed, 1.0);
    for (nodes, side) in view.scene.ends.iter().zip([1.0, -1.0]) {
        pen.pointers(
            view.discs(view.dots_of(nodes).into_iter().take(MOST_ARCS)).map(enlarged),
            palette.ink,
            side,
        );
    }
    paint_labels(pen, view, &seeds);
}

fn seed_reach(radius: f32) -> f32 {
    1.3 * radius + 3.6
}

fn paint_cascade(pen: &Pen, view: &View, trace: &Trace, timeline: &Timeline) {
    let (palette, flight) = (view.palette, timeline.flight() as f32);
    let (past, future) = trace.steps.split_at(timeline.step().min(trace.steps.len()));
    let successes: Vec<Attempt> =
        past.iter().flat_map(|step| step.successes.iter().copied()).collect();
    let all_successes: usize = trace.steps.iter().map(|step| step.successes.len()).sum();
    let fine = all_successes <= MOST_FINE_SHAPES;
    let width = if fine { (0.35 * view.unit).clamp(1.1, 2.2) } else { (1.0 / pen.ratio) as f32 };

    // The failures on show are those under way, or else those of the step just taken.
    let moving = future.first().filter(|_| flight > 0.0);
    if let Some(step) = moving.or(past.last()) {
        let tries = arcs(view, &step.failures, if moving.is_some() { 0.72 * flight } else { 0.72 });
        let few = tries.len() <= MOST_FINE_SHAPES && view.unit > 1.5;
        pen.lines(
            tries.iter().copied(),
            palette.failed,
            if few { 0.6 } else { 0.25 },
            width.min(1.0),
        );
        if few && (moving.is_none() || flight > 0.8) {
            pen.crosses(
                tries.iter().map(|&(_, end)| (end, 1.2 + 0.25 * view.unit)),
                palette.failed,
                0.9,
                1.0,
            );
        }
    }
    let mut won = arcs(view, &successes, 1.0);
    won.extend(moving.into_iter().flat_map(|step| arcs(view, &step.successes, flight)));
    pen.lines(won.iter().copied(), palette.reached, if fine { 0.85 } else { 0.6 }, width);
    if fine {
        pen.arrowheads(won.into_iter(), palette.reached, 1.0, 3.2 + 0.8 * view.unit);
    }

    if view.unit > 2.0 {
        let failures =
            past.iter().flat_map(|step| &step.failures).filter(|tried| tried.filled > 0.0);
        let mut filled: BTreeMap<DotId, f32> =
            failures.map(|tried| (tried.target, tried.filled)).collect();
        successes.iter().for_each(|tried| _ = filled.remove(&tried.target));
        let place = view.places();
        let rings = filled.iter().map(|(&dot, &share)| (place(dot), view.radius(dot) + 1.8, share));
        pen.rings(
            rings.filter(|&(at, ..)| view.may_show(at, at)).take(MOST_ARCS),
            palette.reached,
            0.9,
            1.8,
        );
    }
    let reached = |attempts: &[Attempt], extra: f32| {
        let discs = view.discs(attempts.iter().map(|tried| tried.target));
        discs.map(|(at, radius)| (at, radius + extra)).collect::<Vec<_>>().into_iter()
    };
    if let Some(newest) = past.last().filter(|step| step.successes.len() <= MOST_FINE_SHAPES) {
        let glow = reached(&newest.successes, 1.5 + view.unit * (0.8 + flight));
        pen.discs(glow, palette.reached, 0.28 * f64::from(1.0 - flight));
    }
    pen.discs(
        reached(&successes, if all_successes > 5_000 { 0.0 } else { 0.7 }),
        palette.reached,
        1.0,
    );
}

/// Each try on screen, from its source to `share` of the way to its target's edge.
fn arcs(view: &View, attempts: &[Attempt], share: f32) -> Vec<(Point, Point)> {
    let place = view.places();
    let drawn = attempts.iter().filter(|tried| tried.source != NOBODY);
    let shown = drawn.filter(|tried| view.may_show(place(tried.source), place(tried.target)));
    let arc = |tried: &Attempt| {
        let (from, to) = (place(tried.source), place(tried.target));
        (from, towards(from, to, share * (distance(from, to) - view.radius(tried.target)).max(0.0)))
    };
    shown.take(MOST_ARCS).map(arc).collect()
}

/// Seeds first and then hubs, leaving out any label that would touch an earlier one.
fn paint_labels(pen: &Pen, view: &View, seeds: &[DotId]) {
    let (dots, place) = (&view.scene.picture.shape.dots, view.places());
    let on_screen = |dot: &DotId| view.may_show(place(*dot), place(*dot));
    let mut others: Vec<DotId> =
        (0..dots.len() as DotId).filter(on_screen).take(MOST_LABELS + 1).collect();
    if others.len() > MOST_LABELS {
        others.clear();
    }
    others.retain(|dot| !seeds.contains(dot));
    others.sort_by_key(|&dot| std::cmp::Reverse(dots[dot as usize].out_degree));
    let mut seeds: Vec<DotId> = seeds.iter().copied().filter(on_screen).collect();
    if seeds.len() > MOST_SEED_LABELS && others.is_empty() {
        seeds.clear();
    }
    pen.context.set_text_baseline("middle");
    pen.context.set_line_join("round");
    let mut taken: Vec<(Point, f32)> = Vec::new();
    for (dots_to_label, font) in
        [(&seeds, "600 12px system-ui, sans-serif"), (&others, "11px system-ui, sans-serif")]
    {
        pen.context.set_font(font);
        for &dot in dots_to_label {
            let label = view.scene.overview.labels.get(dots[dot as usize].node);
            let text: String = label
                .chars()
                .take(LABEL_LETTERS)
                .chain(label.chars().nth(LABEL_LETTERS).map(|_| '…'))
                .collect();
            let ([x, y], width) = (place(dot), 6.4 * text.chars().count() as f32);
            let gap = 2.5
                + if seeds.contains(&dot) {
                    seed_reach(view.radius(dot))
                } else {
                    view.radius(dot)
                };
            let left =
                if x + gap + width < view.camera.screen()[0] { x + gap } else { x - gap - width };
            let touches = |&([other, row], length): &(Point, f32)| {
                (row - y).abs() < 12.0 && other < left + width && left < other + length
            };
            if !taken.iter().any(touches) {
                taken.push(([left, y], width));
                pen.label(&text, [left, y], view.palette);
            }
        }
    }
}
