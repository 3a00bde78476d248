//! The moving part of the picture: a cascade, the seeds, labels and the marked dot.

use super::pen::{Pen, distance, text_width, towards};
use super::scene::{Layer, View};
use crate::engine::layout::Point;
use crate::engine::trace::{Attempt, NOBODY};
use crate::formats::text::shortened;
use crate::study::jobs::cascade::Cascade;
use crate::study::jobs::picture::DotId;
use crate::study::wording::rounded;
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
        paint_cascade(pen, view, cascade, timeline);
    }
    paint_drawing(pen, view);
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
    if let Some(caption) = view.scene.caption {
        pen.label(caption, [12.0, 16.0], 16.0, true, palette);
    }
}

/// Each arc's arrow and probability, and what is selected.
fn paint_drawing(pen: &Pen, view: &View) {
    let (place, palette, selected) =
        (view.places(), view.palette, view.dots_of(&view.scene.selected));
    if let [one, other] = selected[..] {
        pen.lines([(place(one), place(other))].into_iter(), palette.failed, 0.45, 6.0);
    }
    pen.rings(
        view.discs(selected.into_iter()).map(|(at, radius)| (at, radius + 8.0, 1.0)),
        palette.failed,
        1.0,
        2.0,
    );
    let arcs = view.scene.arcs.iter().map(|&(from, to, _)| {
        (place(from), towards(place(to), place(from), view.radius(to) + 1.0))
    });
    pen.arrowheads(arcs.clone(), palette.line, 0.8, 3.0 + 0.7 * view.unit);
    for ((from, tip), (.., p)) in
        arcs.zip(&view.scene.arcs).filter(|((from, tip), _)| distance(*from, *tip) > 45.0)
    {
        let (text, size, length) = (rounded(*p, 2), view.font_size() - 1.0, distance(from, tip));
        let [x, y] = towards(from, tip, 0.5 * length);
        // To the left of its arrow, so that the two arcs of a link keep theirs apart.
        let width = text_width(&text, size);
        let [x, y] = [
            x + (width / 2.0 + 3.0) * (tip[1] - from[1]) / length,
            y - 0.8 * size * (tip[0] - from[0]) / length,
        ];
        pen.label(&text, [x - width / 2.0, y], size, false, palette);
    }
}

fn seed_reach(radius: f32) -> f32 {
    1.3 * radius + 3.6
}

fn paint_cascade(pen: &Pen, view: &View, cascade: &Cascade, timeline: &Timeline) {
    let trace = &cascade.trace;
    let (palette, flight) = (view.palette, timeline.flight() as f32);
    let (past, future) = trace.steps.split_at(timeline.step().min(trace.steps.len()));
    let successes: Vec<Attempt> =
        past.iter().flat_map(|step| step.successes.iter().copied()).collect();
    let all_successes: usize = trace.steps.iter().map(|step| step.successes.len()).sum();
    let fine = all_successes <= MOST_FINE_SHAPES;
    let width = if fine { (0.35 * view.unit).clamp(1.1, 3.0) } else { (1.0 / pen.ratio) as f32 };

    // The failures on show are those under way, or else those of the step just taken.
    let moving = future.first().filter(|_| flight > 0.0);
    if let Some(step) = moving.or(past.last()) {
        let tries = arcs(view, &step.failures, if moving.is_some() { 0.72 * flight } else { 0.72 });
        let few = tries.len() <= MOST_FINE_SHAPES && view.unit > 1.5;
        pen.lines(
            tries.iter().copied(),
            palette.failed,
            if few { 0.6 } else { 0.25 },
            if view.is_sparse() { width } else { width.min(1.0) },
        );
        if few && (moving.is_none() || flight > 0.8) {
            pen.crosses(
                tries.iter().map(|&(_, end)| (end, 1.2 + 0.45 * view.unit)),
                palette.failed,
                0.9,
                if view.is_sparse() { 2.0 } else { 1.0 },
            );
        }
    }
    let mut won = arcs(view, &successes, 1.0);
    won.extend(moving.into_iter().flat_map(|step| arcs(view, &step.successes, flight)));
    pen.lines(won.iter().copied(), palette.reached, if fine { 0.85 } else { 0.6 }, width);
    if cascade.backwards {
        let roots = view.discs(trace.seeds.iter().copied());
        pen.rings(roots.map(|(at, radius)| (at, radius + 5.0, 1.0)), palette.ink, 1.0, 2.0);
        // The search runs against the arcs, and the arrows show the way that influence would.
        won.iter_mut()
            .for_each(|(from, to)| (*from, *to) = (*to, towards(*from, *to, 2.0 * view.unit)));
    }
    if fine {
        pen.arrowheads(won.into_iter(), palette.reached, 1.0, 3.2 + 0.8 * view.unit);
    }

    if view.unit > 2.0 {
        let failures =
            past.iter().flat_map(|step| &step.failures).filter(|tried| tried.filled > 0.0);
        let mut filled: BTreeMap<DotId, f32> =
            failures.map(|tried| (tried.target, tried.filled)).collect();
        successes.iter().for_each(|tried| _ = filled.remove(&tried.target));
        let (place, thickness) = (view.places(), (0.5 * view.unit).max(1.8));
        let rings =
            filled.iter().map(|(&dot, &share)| (place(dot), view.radius(dot) + thickness, share));
        pen.rings(
            rings.filter(|&(at, ..)| view.may_show(at, at)).take(MOST_ARCS),
            palette.reached,
            0.9,
            thickness,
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

    // No label may cover a seed.
    let marks = view
        .discs(seeds.iter().copied())
        .map(|([x, y], radius)| ([x - seed_reach(radius), y], 2.0 * seed_reach(radius)));
    let mut taken: Vec<(Point, f32)> = marks.collect();
    for (dots_to_label, bold) in [(&seeds, true), (&others, false)] {
        if !bold && !view.is_sparse() {
            // Other labels give way to every dot as well.
            taken.extend(
                view.discs(others.iter().copied())
                    .map(|([x, y], radius)| ([x - radius, y], 2.0 * radius)),
            );
        }
        for &dot in dots_to_label {
            let label = view.scene.overview.labels.get(dots[dot as usize].node);
            let text = shortened(label, LABEL_LETTERS);
            let size = view.font_size() + f32::from(bold);
            let ([x, y], width) =
                (place(dot), text_width(&text, if bold { 1.15 * size } else { size }));
            let gap = if view.is_sparse() { 6.0 } else { 2.5 }
                + if bold { seed_reach(view.radius(dot)) } else { view.radius(dot) };
            let [right, left] = [[x + gap, y], [x - gap - width, y]];
            let [above, below] =
                [-1.0, 1.0].map(|side| [x - width / 2.0, y + side * (gap + 0.7 * size)]);
            let sides = if view.is_sparse() {
                clearest(view, dot, [above, below, right, left])
            } else {
                [right, left, above, below]
            };
            let is_free = |&[left, y]: &Point| {
                let touches = |&([other, row], length): &(Point, f32)| {
                    (row - y).abs() < size + 1.0 && other < left + width && left < other + length
                };
                let [screen_width, screen_height] = view.camera.screen();
                left > 0.0
                    && left + width < screen_width
                    && (size / 2.0..screen_height - size / 2.0).contains(&y)
                    && !taken.iter().any(touches)
            };
            if let Some(at) = sides.into_iter().find(is_free) {
                taken.push((at, width));
                pen.label(&text, at, size, bold, view.palette);
            }
        }
    }
}

/// The places above, below, right and left of a dot, those furthest from its lines first.
fn clearest(view: &View, dot: DotId, places: [Point; 4]) -> [Point; 4] {
    let (place, lines) = (view.places(), &view.scene.picture.shape.lines);
    let crowding = |side: usize| {
        let (axis, sign) = [(1, -1.0), (1, 1.0), (0, 1.0), (0, -1.0)][side];
        let others = lines
            .iter()
            .filter(|line| line.from == dot || line.to == dot)
            .map(|line| place(line.from + line.to - dot));
        others
            .map(|other| sign * (towards(place(dot), other, 1.0)[axis] - place(dot)[axis]))
            .fold(0.3, f32::max)
    };
    let mut sides = [0, 1, 2, 3];
    sides.sort_by(|&a, &b| crowding(a).total_cmp(&crowding(b)));
    sides.map(|side| places[side])
}
