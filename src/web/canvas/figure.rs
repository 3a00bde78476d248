//! The picture as an SVG file, with its legend.

use super::pen::{Palette, Pen, text_width};
use super::scene::{Scene, View};
use super::surface::Svg;
use super::{backdrop, overlay};
use crate::engine::layout::Point;
use crate::study::workbench::camera::Camera;
use crate::study::workbench::timeline::Timeline;

const ROW: f32 = 20.0;
const FONT_SIZE: f32 = 11.0;
const MARGIN: f32 = 14.0;

/// One entry of the legend.
#[derive(Clone, PartialEq)]
pub struct Key {
    pub shape: Shape,
    pub colour: &'static str,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Diamond,
    Disc,
    Dot,
    Dash,
    Cross,
    Ring,
    Down,
    Up,
    /// For a remark.
    Nothing,
}

impl Key {
    fn draw(&self, pen: &Pen, [x, y]: Point, palette: &Palette) {
        let (colour, at) = (self.colour, |radius| [([x, y], radius)].into_iter());
        match self.shape {
            Shape::Diamond => pen.diamonds(at(6.5), colour, palette.paper),
            Shape::Disc => pen.discs(at(5.0), colour, 1.0),
            Shape::Dot => pen.discs(at(3.5), colour, 1.0),
            Shape::Dash => pen.lines([([x - 5.0, y], [x + 5.0, y])].into_iter(), colour, 1.0, 3.0),
            Shape::Cross => pen.crosses(at(3.5), colour, 1.0, 1.5),
            Shape::Ring => pen.rings([([x, y], 4.0, 0.75)].into_iter(), colour, 1.0, 2.0),
            Shape::Down => pen.pointers(at(-4.5), colour, 1.0),
            Shape::Up => pen.pointers(at(-4.5), colour, -1.0),
            Shape::Nothing => {}
        }
        pen.label(&self.name, [x + 11.0, y], FONT_SIZE, false, palette);
    }
}

/// Each pane comes with its corner. It is always on light paper.
pub fn svg(panes: &[(Scene, Point)], camera: Camera, timeline: &Timeline, keys: &[Key]) -> String {
    let (palette, size) = (Palette::of(false), camera.screen());
    let [width, top] =
        [0, 1].map(|axis| panes.last().map_or(0.0, |(_, corner)| corner[axis]) + size[axis]);
    let pane = |(scene, corner): &(Scene, Point)| {
        let (scene, sheet) =
            (Scene { dark: false, selected: Vec::new(), ..scene.clone() }, Svg::new());
        let view = View::new(&scene, camera);
        backdrop::paint_whole(&sheet.pen(), &view);
        overlay::paint(&sheet.pen(), &view, timeline, None);
        sheet.finish(*corner, size)
    };
    let (legend, [mut x, mut y]) = (Svg::new(), [MARGIN, ROW / 2.0]);
    for key in keys {
        let length = text_width(&key.name, FONT_SIZE) + 22.0;
        if x + length > width && x > MARGIN {
            [x, y] = [MARGIN, y + ROW];
        }
        key.draw(&legend.pen(), [x, y], palette);
        x += length;
    }
    let height = top + y + ROW;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}\n{}\n</svg>\n",
        panes.iter().map(pane).collect::<String>(),
        legend.finish([0.0, top], [width, y + ROW])
    )
}
