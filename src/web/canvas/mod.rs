//! The network picture. It is drawn outside the virtual DOM, at most once a frame.

mod backdrop;
mod gestures;
mod overlay;
mod pen;
mod scene;

pub use pen::{ATTENTION_LEVELS, CHANCE_LEVELS, Palette};
pub use scene::{Layer, Scene};

use super::browser::{self, SizeWatch};
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::study::jobs::picture::DotId;
use crate::study::workbench::camera::Camera;
use crate::study::workbench::timeline::Timeline;
use backdrop::Backdrop;
use gloo_events::EventListener;
use gloo_render::AnimationFrame;
use pen::Pen;
use scene::View;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use web_sys::HtmlCanvasElement;

/// What the controls around the picture need to know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readout {
    pub step: usize,
    pub playing: bool,
    pub zoomed: bool,
    /// The dot under the pointer or found by a search, and its place on screen.
    pub marked: Option<(DotId, Point)>,
}

pub struct Canvas {
    state: RefCell<State>,
    on_readout: Box<dyn Fn(Readout)>,
    /// Told of a clicked node, and whether a modifier key was down.
    on_pick: Box<dyn Fn(Node, bool)>,
    _listeners: Vec<EventListener>,
    _size_watch: SizeWatch,
}

struct State {
    element: HtmlCanvasElement,
    pen: Pen,
    screen: Point,
    shown: Option<(Scene, Camera)>,
    backdrop: Backdrop,
    timeline: Timeline,
    marked: Option<DotId>,
    frame: Option<AnimationFrame>,
    last_frame: Option<f64>,
    told: Readout,
}

impl Canvas {
    pub fn new(
        element: HtmlCanvasElement,
        on_readout: impl Fn(Readout) + 'static,
        on_pick: impl Fn(Node, bool) + 'static,
    ) -> Rc<Self> {
        Rc::new_cyclic(|canvas: &Weak<Self>| {
            let resized = canvas.clone();
            Self {
                on_readout: Box::new(on_readout),
                on_pick: Box::new(on_pick),
                _listeners: gestures::listen(&element, canvas),
                _size_watch: SizeWatch::new(&element, move || {
                    resized.upgrade().map_or((), |canvas| canvas.resize())
                }),
                state: RefCell::new(State {
                    pen: Pen::new(&element, false),
                    element,
                    screen: [1.0; 2],
                    shown: None,
                    backdrop: Backdrop::new(),
                    timeline: Timeline::default(),
                    marked: None,
                    frame: None,
                    last_frame: None,
                    told: Readout::default(),
                }),
            }
        })
    }

    pub fn show(self: &Rc<Self>, scene: Option<Scene>) {
        self.change(|state| {
            let before = state.shown.take();
            let Some(scene) = scene else { return state.marked = None };
            let kept = before.as_ref().filter(|(old, _)| old.picture == scene.picture);
            if kept.is_none() {
                state.marked = None;
                state.backdrop.clear();
            }
            if kept.is_none_or(|(old, _)| old.layer != scene.layer) {
                let animated = !browser::media("(prefers-reduced-motion: reduce)").matches();
                state.timeline = Timeline::new(scene.steps(), animated);
            }
            let camera = kept.map_or_else(
                || Camera::fitting(&scene.picture.positions, state.screen),
                |&(_, camera)| camera,
            );
            state.shown = Some((scene, camera));
        });
    }

    pub fn steer_timeline(self: &Rc<Self>, steer: impl FnOnce(&mut Timeline)) {
        self.change(|state| steer(&mut state.timeline));
    }

    pub fn zoom(self: &Rc<Self>, factor: f32) {
        let middle = self.state.borrow().screen.map(|length| length / 2.0);
        self.steer_camera(|camera| camera.zoom_at(middle, factor));
    }

    pub fn fit(self: &Rc<Self>) {
        self.steer_camera(Camera::reset);
    }

    /// Centres on a node and marks it, if it is in the picture.
    pub fn reveal(self: &Rc<Self>, node: Node) {
        self.change(|state| {
            let Some((scene, camera)) = &mut state.shown else { return };
            state.marked = scene.picture.shape.dot_of(node);
            if let Some(dot) = state.marked {
                let positions = &scene.picture.positions;
                camera.look_at(positions[dot as usize], (positions.len() as f32 / 150.0).sqrt());
            }
        });
    }

    fn steer_camera(self: &Rc<Self>, steer: impl FnOnce(&mut Camera)) {
        self.change(|state| state.shown.as_mut().map_or((), |(_, camera)| steer(camera)));
    }

    /// Marks the dot at a place on screen, and returns its node.
    fn mark_at(self: &Rc<Self>, place: Option<Point>, reach: f32) -> Option<Node> {
        let state = self.state.borrow();
        let (scene, camera) = state.shown.as_ref()?;
        let dot = place.and_then(|place| camera.pick(&scene.picture.positions, place, reach));
        let node = dot.map(|dot| scene.picture.shape.dots[dot].node);
        let (before, marked) = (state.marked, dot.map(|dot| dot as DotId));
        drop(state);
        if before != marked {
            self.change(|state| state.marked = marked);
        }
        node
    }

    fn resize(self: &Rc<Self>) {
        self.change(|state| {
            (state.screen, state.pen.ratio) = browser::fit_to_screen(&state.element);
            if let Some((_, camera)) = &mut state.shown {
                *camera = camera.resized(state.screen);
            }
            // Resizing has wiped the canvas, and waiting for the next frame would show that.
            state.paint();
        });
    }

    fn change(self: &Rc<Self>, change: impl FnOnce(&mut State)) {
        let mut state = self.state.borrow_mut();
        change(&mut state);
        if state.frame.is_none() {
            let canvas = Rc::downgrade(self);
            let on_frame =
                move |time: f64| canvas.upgrade().map_or((), |canvas| canvas.on_frame(time / 1e3));
            state.frame = Some(gloo_render::request_animation_frame(on_frame));
        }
    }

    fn on_frame(self: &Rc<Self>, now: f64) {
        let mut state = self.state.borrow_mut();
        state.frame = None;
        // A hidden tab gets no frames, and should not skip the cascade.
        let passed = state.last_frame.map_or(0.0, |last| (now - last).min(0.1));
        state.timeline.pass(passed);
        let goes_on = !state.paint() || state.timeline.is_playing();
        state.last_frame = goes_on.then_some(now);
        let readout = state.readout();
        let is_news = std::mem::replace(&mut state.told, readout) != readout;
        drop(state);
        if goes_on {
            self.change(|_| {});
        }
        if is_news {
            (self.on_readout)(readout);
        }
    }
}

impl State {
    /// Returns whether the picture is complete.
    fn paint(&mut self) -> bool {
        self.pen.clear();
        let Some((scene, camera)) = &self.shown else { return true };
        let view = View::new(scene, *camera);
        let complete = self.backdrop.paint(&self.pen, &view);
        overlay::paint(&self.pen, &view, &self.timeline, self.marked);
        complete
    }

    fn readout(&self) -> Readout {
        let shown = self.shown.as_ref();
        let place = |dot: DotId| {
            shown.map(|(scene, camera)| camera.projection()(scene.picture.positions[dot as usize]))
        };
        Readout {
            step: self.timeline.step(),
            playing: self.timeline.is_playing(),
            zoomed: shown.is_some_and(|(_, camera)| camera.zoom() > 1.0),
            marked: self.marked.and_then(|dot| Some((dot, place(dot)?))),
        }
    }
}
