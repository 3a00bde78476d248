//! The still part of the picture: all lines and dots.
//!
//! It is drawn off screen, for a few milliseconds a frame. Until it is ready, the last one is
//! stretched into place, so that panning and zooming never wait for it.

use super::pen::{ATTENTION_LEVELS, CHANCE_LEVELS, Palette, Pen, towards};
use super::scene::{Layer, View};
use super::surface::Screen;
use crate::study::jobs::picture::{Dot, DotId, Line, Shape};
use crate::study::jobs::spread::Spread;
use crate::study::workbench::camera::Camera;
use crate::web::{Shared, browser};
use std::ops::Range;
use std::sync::Arc;
use wasm_bindgen::UnwrapThrowExt;

const SECONDS_PER_FRAME: f64 = 0.007;
/// Shapes drawn between looks at the clock.
const BATCH: usize = 400;

/// All that a backdrop depends on, besides the picture itself.
#[derive(Clone, PartialEq)]
struct Look {
    camera: Camera,
    ratio: f64,
    dark: bool,
    chances: Option<Shared<Spread>>,
    leanings: Option<Arc<Vec<u32>>>,
    attention: Option<Arc<Vec<f32>>>,
}

impl Look {
    fn of(view: &View, ratio: f64) -> Self {
        let chances = match &view.scene.layer {
            Layer::Chances(spread) => Some(spread.clone()),
            _ => None,
        };
        let (leanings, attention) = (view.scene.leanings.clone(), view.scene.attention.clone());
        Self { camera: view.camera, ratio, dark: view.scene.dark, chances, leanings, attention }
    }

    /// In the order of drawing.
    fn batches(&self, shape: &Shape) -> impl Iterator<Item = Batch<'_>> {
        let batches = |count: usize| {
            (0..count).step_by(BATCH).map(move |start| start..count.min(start + BATCH))
        };
        let (lines, dots) = (shape.lines.len(), shape.dots.len());
        let shades = self
            .chances
            .iter()
            .flat_map(move |spread| batches(dots).map(move |dots| Batch::Chances(dots, spread)));
        let sampled = self.attention.iter().flat_map(move |attention| {
            let level = move |level| {
                batches(lines).map(move |lines| Batch::Sampled(lines, attention, level))
            };
            (0..ATTENTION_LEVELS.len()).flat_map(level)
        });
        batches(lines)
            .map(Batch::Lines)
            .chain(sampled)
            .chain(batches(dots).map(Batch::Dots))
            .chain(shades)
    }

    fn is_muted(&self) -> bool {
        self.chances.is_some() || self.attention.is_some()
    }
}

/// All at once, for a file.
pub fn paint_whole(pen: &Pen, view: &View) {
    let look = Look::of(view, pen.ratio);
    look.batches(&view.scene.picture.shape)
        .for_each(|batch| batch.draw(pen, view, look.is_muted()));
}

struct Sheet {
    screen: Screen,
    look: Option<Look>,
}

pub struct Backdrop {
    finished: Sheet,
    unfinished: Sheet,
    batches_done: usize,
}

impl Backdrop {
    pub fn new() -> Self {
        let sheet = || Sheet { screen: Screen::new(&browser::create("canvas"), true), look: None };
        Self { finished: sheet(), unfinished: sheet(), batches_done: 0 }
    }

    pub fn clear(&mut self) {
        (self.finished.look, self.unfinished.look) = (None, None);
    }

    /// Returns whether what it painted is up to date.
    pub fn paint(&mut self, screen: &Screen, view: &View) -> bool {
        let wanted = Some(Look::of(view, screen.ratio));
        if self.finished.look != wanted {
            // One that is under way is finished first, or a long drag would never get a new one.
            if self.unfinished.look.is_none() {
                self.start(Look::of(view, screen.ratio));
            }
            self.work(view);
        }
        let sheet = if self.finished.look.is_some() { &self.finished } else { &self.unfinished };
        if let Some(Look { camera, .. }) = &sheet.look {
            let project = view.camera.projection();
            let [[left, top], [right, bottom]] = [[0.0; 2], camera.screen()]
                .map(|corner| project(camera.to_picture(corner)).map(f64::from));
            screen.context.set_global_alpha(1.0);
            let (image, width, height) = (sheet.screen.canvas(), right - left, bottom - top);
            screen
                .context
                .draw_image_with_html_canvas_element_and_dw_and_dh(&image, left, top, width, height)
                .unwrap_throw();
        }
        self.finished.look == wanted
    }

    fn start(&mut self, look: Look) {
        let sheet = self.unfinished.screen.canvas();
        let [width, height] = look
            .camera
            .screen()
            .map(|length| (f64::from(length) * look.ratio).round().max(1.0) as u32);
        if (sheet.width(), sheet.height()) != (width, height) {
            sheet.set_width(width);
            sheet.set_height(height);
        }
        self.unfinished.screen.ratio = look.ratio;
        self.unfinished.screen.clear();
        (self.unfinished.look, self.batches_done) = (Some(look), 0);
    }

    fn work(&mut self, view: &View) {
        let Sheet { screen, look: Some(look) } = &self.unfinished else { return };
        let (view, deadline) =
            (View::new(view.scene, look.camera), browser::seconds() + SECONDS_PER_FRAME);
        for batch in look.batches(&view.scene.picture.shape).skip(self.batches_done) {
            if browser::seconds() > deadline {
                return;
            }
            batch.draw(&screen.pen(), &view, look.is_muted());
            // Reading a pixel makes the browser draw now, where the clock can see it.
            screen.context.get_image_data(0.0, 0.0, 1.0, 1.0).unwrap_throw();
            self.batches_done += 1;
        }
        std::mem::swap(&mut self.finished, &mut self.unfinished);
        self.unfinished.look = None;
    }
}

enum Batch<'a> {
    Lines(Range<usize>),
    Dots(Range<usize>),
    Chances(Range<usize>, &'a Spread),
    /// The lines at one level of attention.
    Sampled(Range<usize>, &'a [f32], usize),
}

impl Batch<'_> {
    fn draw(self, pen: &Pen, view: &View, muted: bool) {
        let (shape, palette) = (&view.scene.picture.shape, view.palette);
        let ids = |dots: &Range<usize>| dots.start as DotId..dots.end as DotId;
        match self {
            Self::Lines(range) => {
                let (place, count) = (view.places(), shape.lines.len() as f64);
                let lines = shape.lines[range]
                    .iter()
                    .filter(|line| view.may_show(place(line.from), place(line.to)));
                let alpha =
                    (3.4 * f64::from(view.camera.zoom()).powf(0.4) / count.powf(0.37)).min(0.45);
                // Lines no wider than a device pixel take a much faster path.
                let width = if count > 2_000.0 {
                    (1.0 / pen.ratio) as f32
                } else if view.is_sparse() {
                    1.5
                } else {
                    1.0
                };
                let ends = lines.clone().map(|line| (place(line.from), place(line.to)));
                pen.lines(ends, palette.line, (alpha / f64::from(width.min(1.0))).min(1.0), width);
                if view.unit > 2.5 && view.scene.arcs.is_empty() {
                    let one_way = lines.filter(|line| line.one_way == 1);
                    let tips = one_way.map(|line| {
                        (
                            place(line.from),
                            towards(place(line.to), place(line.from), view.radius(line.to)),
                        )
                    });
                    pen.arrowheads(
                        tips,
                        palette.line,
                        (1.6 * alpha).min(1.0),
                        3.0 + 0.7 * view.unit,
                    );
                }
            }
            Self::Sampled(range, attention, level) => {
                let (place, of) =
                    (view.places(), |dot: DotId| attention[shape.dots[dot as usize].node as usize]);
                let level_of = |line: &Line| {
                    let most = if line.one_way == 1 {
                        of(line.from)
                    } else {
                        of(line.from).max(of(line.to))
                    };
                    ATTENTION_LEVELS.iter().rposition(|&(least, _)| most >= least)
                };
                let lines = shape.lines[range].iter().filter(|line| level_of(line) == Some(level));
                let ends = lines
                    .map(|line| (place(line.from), place(line.to)))
                    .filter(|&(from, to)| view.may_show(from, to));
                let (alpha, width) = if shape.lines.len() > 2_000 {
                    (0.4, (1.0 / pen.ratio) as f32)
                } else {
                    (0.8, 1.2)
                };
                pen.lines(ends, palette.chances[ATTENTION_LEVELS[level].1], alpha, width);
            }
            Self::Dots(range) => {
                let group = |dot: &Dot| {
                    view.scene.leanings.as_ref().map_or(dot.group, |all| all[dot.node as usize] + 1)
                };
                let shade = |dot: DotId| match group(&shape.dots[dot as usize]) as usize {
                    group if group > Palette::GROUPS || muted => 0,
                    group => group,
                };
                for (index, colour) in palette.idle.iter().enumerate() {
                    pen.discs(
                        view.discs(ids(&range).filter(|&dot| shade(dot) == index)),
                        colour,
                        if muted { 0.55 } else { 1.0 },
                    );
                }
            }
            Self::Chances(range, spread) => {
                let level = |dot: DotId| {
                    let chance = spread.chance(shape.dots[dot as usize].node);
                    CHANCE_LEVELS.iter().rposition(|&least| chance >= least)
                };
                for (index, colour) in palette.chances.iter().enumerate() {
                    let discs = view.discs(ids(&range).filter(|&dot| level(dot) == Some(index)));
                    pen.discs(
                        discs.map(|(at, radius)| (at, radius + 0.2 + 0.25 * index as f32)),
                        colour,
                        1.0,
                    );
                }
            }
        }
    }
}
