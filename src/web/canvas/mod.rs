//! The network picture. It is drawn outside the virtual DOM, at most once a frame.

mod backdrop;
mod figure;
mod gestures;
mod overlay;
mod pen;
mod scene;
mod surface;

pub use figure::{Key, Shape};
pub use pen::{ATTENTION_LEVELS, CHANCE_LEVELS, Palette};
pub use scene::{Layer, Scene};

use super::browser::{self, SizeWatch};
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::study::jobs::picture::DotId;
use crate::study::workbench::Hit;
use crate::study::workbench::camera::Camera;
use crate::study::workbench::timeline::Timeline;
use backdrop::Backdrop;
use gloo_events::EventListener;
use gloo_render::AnimationFrame;
use scene::View;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use surface::Screen;
use web_sys::HtmlCanvasElement;

/// What the controls around the picture need to know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readout {
    pub step: usize,
    pub playing: bool,
    pub zoomed: bool,
    /// The dot under the pointer or found by a search, its place on screen and its pane.
    pub marked: Option<(DotId, Point, usize)>,
}

#[derive(Clone, Copy)]
pub struct Pick {
    pub hit: Hit,
    pub pane: usize,
    /// Whether a modifier key was down.
    pub modified: bool,
}

pub struct Canvas {
    state: RefCell<State>,
    on_readout: Box<dyn Fn(Readout)>,
    on_pick: Box<dyn Fn(Pick)>,
    _listeners: Vec<EventListener>,
    _size_watch: SizeWatch,
}

struct State {
    element: HtmlCanvasElement,
    screen: Screen,
    size: Point,
    /// None, one, or two side by side. They have one picture, one camera and one timeline.
    scenes: Vec<Scene>,
    camera: Camera,
    backdrops: [Backdrop; 2],
    timeline: Timeline,
    /// With its pane.
    marked: Option<(DotId, usize)>,
    frame: Option<AnimationFrame>,
    last_frame: Option<f64>,
    told: Readout,
}

impl Canvas {
    pub fn new(
        element: HtmlCanvasElement,
        on_readout: impl Fn(Readout) + 'static,
        on_pick: impl Fn(Pick) + 'static,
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
                    screen: Screen::new(&element, false),
                    element,
                    size: [1.0; 2],
                    scenes: Vec::new(),
                    camera: Camera::fitting(&[[0.0; 2]], [1.0; 2]),
                    backdrops: [Backdrop::new(), Backdrop::new()],
                    timeline: Timeline::default(),
                    marked: None,
                    frame: None,
                    last_frame: None,
                    told: Readout::default(),
                }),
            }
        })
    }

    pub fn show(self: &Rc<Self>, scenes: Vec<Scene>) {
        self.change(|state| {
            let before = std::mem::replace(&mut state.scenes, scenes);
            let Some(scene) = state.scenes.first() else { return state.marked = None };
            let is_kept = before.first().is_some_and(|old| old.picture == scene.picture);
            if !is_kept || before.len() != state.scenes.len() {
                state.marked = None;
                state.backdrops.iter_mut().for_each(Backdrop::clear);
            }
            if !before.iter().map(|old| &old.layer).eq(state.scenes.iter().map(|new| &new.layer)) {
                let animated = !browser::media("(prefers-reduced-motion: reduce)").matches();
                let steps = state.scenes.iter().map(Scene::steps).max();
                state.timeline = Timeline::new(steps.unwrap_or(0), animated);
            }
            state.camera = match is_kept || scene.is_being_drawn {
                true => state.camera.resized(state.pane_size()),
                false => Camera::fitting(&scene.picture.positions, state.pane_size()),
            };
        });
    }

    /// What is on screen, as a file. A cascade that is still playing is shown at its end.
    pub fn svg(&self, keys: &[Key]) -> String {
        let state = self.state.borrow();
        let timeline = if state.timeline.is_playing() {
            Timeline::new(state.timeline.steps(), false)
        } else {
            state.timeline
        };
        let panes: Vec<_> =
            state.scenes.iter().cloned().zip([0, 1].map(|pane| state.corner(pane))).collect();
        figure::svg(&panes, state.camera, &timeline, keys)
    }

    pub fn steer_timeline(self: &Rc<Self>, steer: impl FnOnce(&mut Timeline)) {
        self.change(|state| steer(&mut state.timeline));
    }

    pub fn zoom(self: &Rc<Self>, factor: f32) {
        self.steer_camera(|camera| {
            camera.zoom_at(camera.screen().map(|length| length / 2.0), factor)
        });
    }

    pub fn fit(self: &Rc<Self>) {
        self.change(|state| {
            if let Some(scene) = state.scenes.first() {
                state.camera = Camera::fitting(&scene.picture.positions, state.pane_size());
            }
        });
    }

    /// Centres on a node and marks it, if it is in the picture.
    pub fn reveal(self: &Rc<Self>, node: Node) {
        self.change(|state| {
            let Some(Scene { picture, .. }) = state.scenes.first() else { return };
            state.marked = picture.shape.dot_of(node).map(|dot| (dot, 0));
            if let Some((dot, _)) = state.marked {
                let positions = &picture.positions;
                state
                    .camera
                    .look_at(positions[dot as usize], (positions.len() as f32 / 150.0).sqrt());
            }
        });
    }

    fn steer_camera(self: &Rc<Self>, steer: impl FnOnce(&mut Camera)) {
        self.change(|state| steer(&mut state.camera));
    }

    /// The pane at a place on screen, and its corner.
    fn pane_at(&self, place: Point) -> (usize, Point) {
        let state = self.state.borrow();
        let second = state.corner(1);
        let pane =
            usize::from(state.scenes.len() > 1 && place[0] >= second[0] && place[1] >= second[1]);
        (pane, state.corner(pane))
    }

    /// What is at a place on screen, and in which pane.
    fn hit(&self, place: Point, reach: f32) -> Option<(Hit, usize)> {
        let (state, (pane, corner)) = (self.state.borrow(), self.pane_at(place));
        let (scene, place) =
            (state.scenes.get(pane)?, [0, 1].map(|axis| place[axis] - corner[axis]));
        let (shape, positions) = (&scene.picture.shape, &scene.picture.positions);
        if let Some(dot) = state.camera.pick(positions, place, reach) {
            return Some((Hit::Node(shape.dots[dot].node), pane));
        }
        let lines = if scene.is_being_drawn { &shape.lines[..] } else { &[] };
        let ends = lines.iter().map(|line| [line.from, line.to].map(|dot| positions[dot as usize]));
        let link = state.camera.pick_line(ends, place, 0.6 * reach).map(|line| {
            Hit::Link(
                shape.dots[lines[line].from as usize].node,
                shape.dots[lines[line].to as usize].node,
            )
        });
        Some((link.unwrap_or(Hit::Blank(state.camera.to_picture(place))), pane))
    }

    fn mark_at(self: &Rc<Self>, place: Option<Point>, reach: f32) {
        let marked = match place.and_then(|place| self.hit(place, reach)) {
            Some((Hit::Node(node), pane)) => {
                self.state.borrow().scenes[pane].picture.shape.dot_of(node).zip(Some(pane))
            }
            _ => None,
        };
        if self.state.borrow().marked != marked {
            self.change(|state| state.marked = marked);
        }
    }

    fn resize(self: &Rc<Self>) {
        self.change(|state| {
            (state.size, state.screen.ratio) = browser::fit_to_screen(&state.element);
            state.camera = state.camera.resized(state.pane_size());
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
    /// Two panes share the longer side.
    fn pane_size(&self) -> Point {
        let (mut size, longer) = (self.size, usize::from(self.size[1] > self.size[0]));
        size[longer] = (size[longer] / self.scenes.len().max(1) as f32).floor().max(1.0);
        size
    }

    fn corner(&self, pane: usize) -> Point {
        let size = self.pane_size();
        [0, 1].map(|axis| pane as f32 * (self.size[axis] - size[axis]))
    }

    /// Returns whether the picture is complete.
    fn paint(&mut self) -> bool {
        self.screen.clear();
        let mut complete = true;
        for (pane, scene) in self.scenes.iter().enumerate() {
            let (view, screen, corner) =
                (View::new(scene, self.camera), &self.screen, self.corner(pane));
            complete &= screen.within(corner, self.camera.screen(), || {
                let complete = self.backdrops[pane].paint(screen, &view);
                overlay::paint(
                    &screen.pen(),
                    &view,
                    &self.timeline,
                    self.marked.map(|(dot, _)| dot),
                );
                complete
            });
            if pane > 0 {
                let end = [0, 1]
                    .map(|axis| if corner[axis] > 0.0 { corner[axis] } else { self.size[axis] });
                screen.pen().lines([(corner, end)].into_iter(), view.palette.line, 0.3, 1.0);
            }
        }
        complete
    }

    fn readout(&self) -> Readout {
        let placed = |(dot, pane): (DotId, usize)| {
            let at =
                self.camera.projection()(self.scenes.get(pane)?.picture.positions[dot as usize]);
            Some((dot, [0, 1].map(|axis| at[axis] + self.corner(pane)[axis]), pane))
        };
        Readout {
            step: self.timeline.step(),
            playing: self.timeline.is_playing(),
            zoomed: self.camera.zoom() > 1.0,
            marked: self.marked.and_then(placed),
        }
    }
}
