//! Mouse, touch and keyboard on the picture.

use super::pen::distance;
use super::{Canvas, Pick};
use crate::engine::layout::Point;
use crate::study::workbench::timeline::Timeline;
use crate::web::browser::place_in;
use gloo_events::{EventListener, EventListenerOptions};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, PointerEvent, WheelEvent};

/// A press that moves further than this is a drag, not a click.
const CLICK_SLACK: f32 = 5.0;
const KEY_PAN: f32 = 60.0;

#[derive(Default)]
struct Presses {
    places: BTreeMap<i32, Point>,
    travelled: f32,
}

pub fn listen(element: &Element, canvas: &Weak<Canvas>) -> Vec<EventListener> {
    let presses = Rc::new(RefCell::new(Presses::default()));
    let kinds = [
        "pointerdown",
        "pointermove",
        "pointerup",
        "pointercancel",
        "pointerleave",
        "wheel",
        "keydown",
    ];
    let listener = |kind| {
        let (canvas, presses, target) = (canvas.clone(), presses.clone(), element.clone());
        let handle = move |event: &Event| {
            let Some(canvas) = canvas.upgrade() else { return };
            if let Some(event) = event.dyn_ref::<PointerEvent>() {
                presses.borrow_mut().follow(&canvas, &target, event);
            } else if let Some(event) = event.dyn_ref::<WheelEvent>() {
                wheel(&canvas, place_in(&target, event), event);
            } else if let Some(event) = event.dyn_ref::<KeyboardEvent>() {
                key(&canvas, event);
            }
        };
        EventListener::new_with_options(
            element,
            kind,
            EventListenerOptions::enable_prevent_default(),
            handle,
        )
    };
    kinds.into_iter().map(listener).collect()
}

impl Presses {
    fn follow(&mut self, canvas: &Rc<Canvas>, element: &Element, event: &PointerEvent) {
        let (id, place) = (event.pointer_id(), place_in(element, event));
        let touch = event.pointer_type() == "touch";
        let reach = if touch { 22.0 } else { 13.0 };
        match event.type_().as_str() {
            "pointerdown" if event.button() == 0 => {
                // A second finger rules a click out.
                self.travelled = if self.places.is_empty() { 0.0 } else { f32::INFINITY };
                self.places.insert(id, place);
                let _ = element.set_pointer_capture(id);
            }
            "pointermove" => match self.places.get(&id) {
                Some(&before) => self.drag(canvas, id, before, place),
                None => canvas.mark_at(Some(place), reach),
            },
            "pointerup" => {
                let clicked = self.places.remove(&id).is_some() && self.travelled <= CLICK_SLACK;
                canvas.mark_at(clicked.then_some(place), reach);
                if let Some((hit, pane)) = canvas.hit(place, reach).filter(|_| clicked) {
                    (canvas.on_pick)(Pick {
                        hit,
                        pane,
                        modified: event.shift_key() || event.alt_key(),
                    });
                }
            }
            "pointercancel" => _ = self.places.remove(&id),
            "pointerleave" if !touch => canvas.mark_at(None, reach),
            _ => {}
        }
    }

    fn drag(&mut self, canvas: &Rc<Canvas>, id: i32, before: Point, place: Point) {
        self.places.insert(id, place);
        self.travelled += distance(before, place);
        if self.travelled <= CLICK_SLACK {
            return;
        }
        canvas.mark_at(None, 0.0);
        let other = self.places.iter().find(|&(&other, _)| other != id).map(|(_, &place)| place);
        let fingers = self.places.len() as f32;
        let (_, corner) = canvas.pane_at(place);
        canvas.steer_camera(|camera| {
            camera.pan([0, 1].map(|axis| (place[axis] - before[axis]) / fingers));
            if let Some(other) = other {
                let middle = [0, 1].map(|axis| (place[axis] + other[axis]) / 2.0 - corner[axis]);
                camera.zoom_at(
                    middle,
                    distance(place, other).max(1.0) / distance(before, other).max(1.0),
                );
            }
        });
    }
}

fn wheel(canvas: &Rc<Canvas>, place: Point, event: &WheelEvent) {
    event.prevent_default();
    let (_, corner) = canvas.pane_at(place);
    let place = [0, 1].map(|axis| place[axis] - corner[axis]);
    let pixels = event.delta_y()
        * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
    // A pinch on a touchpad arrives as a wheel with Ctrl down, in much smaller steps.
    let rate = if event.ctrl_key() { 0.01 } else { 0.002 };
    canvas.steer_camera(|camera| {
        camera.zoom_at(place, (-pixels * rate).clamp(-0.7, 0.7).exp() as f32)
    });
}

fn key(canvas: &Rc<Canvas>, event: &KeyboardEvent) {
    let pan = |by: Point| canvas.steer_camera(|camera| camera.pan(by));
    match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
        "ArrowLeft" => pan([KEY_PAN, 0.0]),
        "ArrowRight" => pan([-KEY_PAN, 0.0]),
        "ArrowUp" => pan([0.0, KEY_PAN]),
        "ArrowDown" => pan([0.0, -KEY_PAN]),
        "+" | "=" => canvas.zoom(1.5),
        "-" => canvas.zoom(1.0 / 1.5),
        "0" => canvas.fit(),
        " " => canvas.steer_timeline(Timeline::play_or_pause),
        _ => return,
    }
    event.prevent_default();
}
