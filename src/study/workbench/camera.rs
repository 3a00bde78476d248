//! Which part of the picture is on screen. Screen lengths are in CSS pixels.

use crate::engine::layout::{Point, bounds};

/// Clear space around a picture that is shown whole.
const BORDER: f32 = 36.0;
/// A few nodes would otherwise be pulled apart to the corners.
const LARGEST_FIT: f32 = 75.0;
const ZOOM_RANGE: (f32, f32) = (0.4, 400.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the picture in the middle of the screen.
    centre: Point,
    /// Relative to the scale at which the picture just fits.
    zoom: f32,
    extent: (Point, Point),
    screen: Point,
}

impl Camera {
    pub fn fitting(positions: &[Point], screen: Point) -> Self {
        let extent @ (low, high) = bounds(positions);
        let centre = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        Self { centre, zoom: 1.0, extent, screen }
    }

    pub fn resized(self, screen: Point) -> Self {
        Self { screen, ..self }
    }

    pub fn screen(&self) -> Point {
        self.screen
    }

    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// Pixels per unit of the picture.
    pub fn scale(&self) -> f32 {
        let (low, high) = self.extent;
        let fit = |axis: usize| {
            (self.screen[axis] - 2.0 * BORDER).max(1.0) / (high[axis] - low[axis]).max(2.0)
        };
        self.zoom * fit(0).min(fit(1)).min(LARGEST_FIT)
    }

    /// A function from the picture to the screen.
    pub fn projection(&self) -> impl Fn(Point) -> Point + use<> {
        let (scale, centre, screen) = (self.scale(), self.centre, self.screen);
        move |point| [0, 1].map(|axis| (point[axis] - centre[axis]) * scale + screen[axis] / 2.0)
    }

    pub fn to_picture(self, pixel: Point) -> Point {
        [0, 1]
            .map(|axis| (pixel[axis] - self.screen[axis] / 2.0) / self.scale() + self.centre[axis])
    }

    /// Moves the picture by some pixels, but never right off the screen.
    pub fn pan(&mut self, by: Point) {
        let ((low, high), scale) = (self.extent, self.scale());
        self.centre = [0, 1].map(|axis| {
            let slack = 0.45 * self.screen[axis] / scale;
            (self.centre[axis] - by[axis] / scale).clamp(low[axis] - slack, high[axis] + slack)
        });
    }

    /// Zooms so that the point under `pixel` stays there.
    pub fn zoom_at(&mut self, pixel: Point, factor: f32) {
        let anchor = self.to_picture(pixel);
        self.zoom = (self.zoom * factor).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1);
        let moved = self.projection()(anchor);
        self.pan([pixel[0] - moved[0], pixel[1] - moved[1]]);
    }

    pub fn look_at(&mut self, point: Point, least_zoom: f32) {
        (self.centre, self.zoom) = (point, self.zoom.max(least_zoom));
    }

    /// The line nearest to `pixel`, if it is within `reach` pixels.
    pub fn pick_line(
        &self,
        lines: impl Iterator<Item = [Point; 2]>,
        pixel: Point,
        reach: f32,
    ) -> Option<usize> {
        let at = self.to_picture(pixel);
        let squared = |[from, to]: [Point; 2]| {
            let ([dx, dy], [x, y]) =
                ([to[0] - from[0], to[1] - from[1]], [at[0] - from[0], at[1] - from[1]]);
            let along =
                ((x * dx + y * dy) / (dx * dx + dy * dy).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            (x - along * dx).powi(2) + (y - along * dy).powi(2)
        };
        let (index, nearest) = lines.map(squared).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (nearest.sqrt() * self.scale() <= reach).then_some(index)
    }

    /// The position nearest to `pixel`, if it is within `reach` pixels.
    pub fn pick(&self, positions: &[Point], pixel: Point, reach: f32) -> Option<usize> {
        self.pick_line(positions.iter().map(|&point| [point; 2]), pixel, reach)
    }
}
