//! The picture's colours, and the few shapes that it is made of. Lengths are in CSS pixels.

use super::surface::Surface;
use crate::engine::layout::Point;

/// The least chance of each shade of [`Palette::chances`].
pub const CHANCE_LEVELS: [f64; 6] = [0.01, 0.05, 0.1, 0.25, 0.5, 0.75];

/// The least multiple of the mean samples that gets a shade, and that shade of [`Palette::chances`].
pub const ATTENTION_LEVELS: [(f32, usize); 3] = [(0.5, 1), (3.0, 3), (30.0, 5)];

pub struct Palette {
    pub paper: &'static str,
    pub ink: &'static str,
    pub line: &'static str,
    /// For a node in no group, then for the groups in turn.
    pub idle: [&'static str; 6],
    pub reached: &'static str,
    pub seed: &'static str,
    pub failed: &'static str,
    pub chances: [&'static str; 6],
}

impl Palette {
    /// Further groups are grey.
    pub const GROUPS: usize = 5;

    pub fn group(&self, group: usize) -> &'static str {
        self.idle.get(group + 1).unwrap_or(&self.idle[0])
    }

    pub fn of(dark: bool) -> &'static Self {
        const LIGHT: Palette = Palette {
            paper: "#fbfaf8",
            ink: "#1c2026",
            line: "#66707e",
            idle: ["#9aa5b3", "#5b9bd5", "#55b39b", "#a386d0", "#d98cb3", "#a3ad55"],
            reached: "#e2690f",
            seed: "#a83208",
            failed: "#2f6fa8",
            chances: ["#f6d98a", "#f7bb55", "#f39434", "#e2690f", "#b8400c", "#74220a"],
        };
        const DARK: Palette = Palette {
            paper: "#121418",
            ink: "#eef1f4",
            line: "#8b96a6",
            idle: ["#66717f", "#4c8cc7", "#3f9c85", "#8f74c2", "#b56a92", "#87914a"],
            reached: "#ff8a3d",
            seed: "#ffd75e",
            failed: "#7db8ee",
            chances: ["#7a3d22", "#a84c1c", "#d9641a", "#ff8a3d", "#ffb95a", "#ffe9a8"],
        };
        if dark { &DARK } else { &LIGHT }
    }
}

pub struct Pen<'a> {
    pub surface: &'a dyn Surface,
    /// Device pixels per CSS pixel.
    pub ratio: f64,
}

impl Pen<'_> {
    pub fn lines(
        &self,
        lines: impl Iterator<Item = (Point, Point)>,
        colour: &str,
        alpha: f64,
        width: f32,
    ) {
        self.style(colour, alpha, width);
        lines.for_each(|(from, to)| self.surface.line(from, to));
    }

    pub fn discs(&self, discs: impl Iterator<Item = (Point, f32)>, colour: &str, alpha: f64) {
        self.style(colour, alpha, 1.0);
        discs.for_each(|(centre, radius)| self.surface.disc(centre, radius));
    }

    /// Each ring goes clockwise from the top, for the share of a turn given.
    pub fn rings(
        &self,
        rings: impl Iterator<Item = (Point, f32, f32)>,
        colour: &str,
        alpha: f64,
        width: f32,
    ) {
        self.style(colour, alpha, width);
        for (centre, radius, share) in rings {
            self.surface.ring(centre, radius, share);
        }
    }

    pub fn crosses(
        &self,
        discs: impl Iterator<Item = (Point, f32)>,
        colour: &str,
        alpha: f64,
        width: f32,
    ) {
        let strokes = |([x, y], reach): (Point, f32)| {
            [reach, -reach].map(|rise| ([x - reach, y - rise], [x + reach, y + rise]))
        };
        self.lines(discs.flat_map(strokes), colour, alpha, width);
    }

    pub fn diamonds(&self, discs: impl Iterator<Item = (Point, f32)>, colour: &str, outline: &str) {
        self.surface.style(colour, outline, 1.0, 1.5);
        for ([x, y], reach) in discs {
            self.surface
                .polygon(&[[x, y - reach], [x + reach, y], [x, y + reach], [x - reach, y]], true);
        }
    }

    /// Clear of each disc: below it and pointing down for a `side` of 1, and above for -1.
    pub fn pointers(&self, discs: impl Iterator<Item = (Point, f32)>, colour: &str, side: f32) {
        self.style(colour, 1.0, 1.0);
        for ([x, y], reach) in discs {
            let base = y + side * (reach + 1.5);
            self.polygon(&[[x - 4.0, base], [x + 4.0, base], [x, base + side * 6.0]]);
        }
    }

    /// A head at the end of each line.
    pub fn arrowheads(
        &self,
        lines: impl Iterator<Item = (Point, Point)>,
        colour: &str,
        alpha: f64,
        size: f32,
    ) {
        self.style(colour, alpha, 1.0);
        for (from, tip) in lines.filter(|&(from, tip)| distance(from, tip) > 2.0 * size) {
            let base = towards(tip, from, size);
            let across = [0.42 * (tip[1] - base[1]), 0.42 * (base[0] - tip[0])];
            self.polygon(&[
                tip,
                [base[0] + across[0], base[1] + across[1]],
                [base[0] - across[0], base[1] - across[1]],
            ]);
        }
    }

    /// With a halo, to stay legible over lines.
    pub fn label(&self, text: &str, at: Point, size: f32, bold: bool, palette: &Palette) {
        self.surface.style(palette.ink, palette.paper, 1.0, 3.0);
        self.surface.text(
            text,
            at,
            &format!("{} {size}px system-ui, sans-serif", if bold { 600 } else { 400 }),
        );
    }

    fn style(&self, colour: &str, alpha: f64, width: f32) {
        self.surface.style(colour, colour, alpha, width);
    }

    fn polygon(&self, corners: &[Point]) {
        self.surface.polygon(corners, false);
    }
}

/// Near enough to keep labels apart, with no need to ask the browser.
pub fn text_width(text: &str, size: f32) -> f32 {
    0.6 * size * text.chars().count() as f32
}

pub fn distance(one: Point, other: Point) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

/// The point `length` along the way from one point to another, and no further than the other.
pub fn towards(from: Point, to: Point, length: f32) -> Point {
    let share = (length / distance(from, to)).min(1.0);
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}
