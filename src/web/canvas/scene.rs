//! What the picture shows, and where each dot falls on screen.

use super::pen::Palette;
use crate::engine::graph::Node;
use crate::engine::layout::Point;
use crate::study::jobs::cascade::Cascade;
use crate::study::jobs::open::Overview;
use crate::study::jobs::picture::{DotId, Picture};
use crate::study::jobs::spread::Spread;
use crate::study::workbench::camera::Camera;
use crate::web::Shared;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Scene {
    pub picture: Shared<Picture>,
    pub overview: Shared<Overview>,
    pub seeds: Vec<Node>,
    pub excluded: Vec<Node>,
    /// The best seeds under the lowest probabilities, and under the highest.
    pub ends: [Vec<Node>; 2],
    /// How much each node's out-arcs were sampled, over the mean.
    pub attention: Option<Arc<Vec<f32>>>,
    pub layer: Layer,
    /// Each node's favourite topic, which then colours it in place of its group.
    pub leanings: Option<Arc<Vec<u32>>>,
    pub dark: bool,
    /// Names one of two panes.
    pub caption: Option<&'static str>,
    /// Those of a small drawing, with their probabilities.
    pub arcs: Vec<(DotId, DotId, f64)>,
    /// A node or the ends of a link, while drawing.
    pub selected: Vec<Node>,
    /// While the user draws, a new picture is no reason to move the camera.
    pub is_being_drawn: bool,
}

#[derive(Clone, PartialEq)]
pub enum Layer {
    Bare,
    Cascade(Shared<Cascade>),
    Chances(Shared<Spread>),
}

impl Scene {
    pub fn steps(&self) -> usize {
        match &self.layer {
            Layer::Cascade(cascade) => cascade.trace.steps.len(),
            _ => 0,
        }
    }
}

/// A scene through a camera.
pub struct View<'a> {
    pub scene: &'a Scene,
    pub camera: Camera,
    pub palette: &'static Palette,
    /// The radius of a dot with few links.
    pub unit: f32,
    most_links: f32,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene, camera: Camera) -> Self {
        let (dots, [width, height]) = (&scene.picture.shape.dots, camera.screen());
        let spacing = width.min(height) / (dots.len() as f32).sqrt();
        Self {
            scene,
            camera,
            palette: Palette::of(scene.dark),
            unit: (0.16 * spacing.powf(0.8) * camera.zoom().powf(0.62)).clamp(0.6, 9.0),
            most_links: scene.overview.hub.1.max(12) as f32,
        }
    }

    /// Whether there are so few dots that they can be drawn for the back of a room.
    pub fn is_sparse(&self) -> bool {
        self.scene.picture.shape.dots.len() <= 20
    }

    pub fn font_size(&self) -> f32 {
        if self.is_sparse() { (1.7 * self.unit).clamp(12.0, 15.0) } else { 11.0 }
    }

    /// A function from a dot to its place on screen.
    pub fn places(&self) -> impl Fn(DotId) -> Point + use<'a> {
        let (project, positions) = (self.camera.projection(), &self.scene.picture.positions);
        move |dot| project(positions[dot as usize])
    }

    pub fn radius(&self, dot: DotId) -> f32 {
        let links = self.scene.picture.shape.dots[dot as usize].out_degree as f32;
        self.unit * (0.7 + 1.5 * (links / self.most_links).sqrt())
    }

    /// Whether any of the box between two places may be on screen.
    pub fn may_show(&self, one: Point, other: Point) -> bool {
        const MARGIN: f32 = 24.0;
        let screen = self.camera.screen();
        [0, 1].iter().all(|&axis| {
            one[axis].max(other[axis]) > -MARGIN
                && one[axis].min(other[axis]) < screen[axis] + MARGIN
        })
    }

    /// The place and radius of those of `dots` that are on screen.
    pub fn discs(&self, dots: impl Iterator<Item = DotId>) -> impl Iterator<Item = (Point, f32)> {
        let place = self.places();
        dots.map(move |dot| (place(dot), self.radius(dot))).filter(|&(at, _)| self.may_show(at, at))
    }

    pub fn dots_of(&self, nodes: &[Node]) -> Vec<DotId> {
        nodes.iter().filter_map(|&node| self.scene.picture.shape.dot_of(node)).collect()
    }
}
