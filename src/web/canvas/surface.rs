//! What a pen draws on: a canvas for the screen, or SVG for a file.

use super::pen::Pen;
use crate::engine::layout::Point;
use crate::formats::export::escaped;
use std::cell::RefCell;
use std::f64::consts::TAU;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{CanvasRenderingContext2d, ContextAttributes2d, HtmlCanvasElement};

pub trait Surface {
    fn style(&self, fill: &str, stroke: &str, alpha: f64, width: f32);
    fn line(&self, from: Point, to: Point);
    fn disc(&self, centre: Point, radius: f32);
    /// Clockwise from the top, for a share of a turn.
    fn ring(&self, centre: Point, radius: f32, share: f32);
    fn polygon(&self, corners: &[Point], outlined: bool);
    /// From the middle of its left edge, with its outline behind it.
    fn text(&self, text: &str, at: Point, font: &str);
}

pub struct Screen {
    pub context: CanvasRenderingContext2d,
    /// Device pixels per CSS pixel.
    pub ratio: f64,
}

impl Screen {
    /// A canvas `in_memory` is drawn by the processor, so that its drawing can be timed.
    pub fn new(canvas: &HtmlCanvasElement, in_memory: bool) -> Self {
        let options = ContextAttributes2d::new();
        options.set_will_read_frequently(in_memory);
        let context = canvas.get_context_with_context_options("2d", &options).ok().flatten();
        Self { context: context.expect_throw("the browser can draw").unchecked_into(), ratio: 1.0 }
    }

    pub fn pen(&self) -> Pen<'_> {
        Pen { surface: self, ratio: self.ratio }
    }

    pub fn canvas(&self) -> HtmlCanvasElement {
        self.context.canvas().unwrap_throw()
    }

    pub fn clear(&self) {
        let canvas = self.canvas();
        self.context.reset_transform().unwrap_throw();
        self.context.clear_rect(0.0, 0.0, canvas.width().into(), canvas.height().into());
        self.context.scale(self.ratio, self.ratio).unwrap_throw();
    }

    /// Draws within a rectangle, from its corner.
    pub fn within<T>(&self, [x, y]: Point, [width, height]: Point, draw: impl FnOnce() -> T) -> T {
        self.context.save();
        self.context.translate(x.into(), y.into()).unwrap_throw();
        self.context.begin_path();
        self.context.rect(0.0, 0.0, width.into(), height.into());
        self.context.clip();
        let drawn = draw();
        self.context.restore();
        drawn
    }

    fn arc(&self, [x, y]: Point, radius: f32, share: f32) {
        self.context.begin_path();
        let start = -TAU / 4.0;
        self.context
            .arc(x.into(), y.into(), radius.into(), start, start + TAU * f64::from(share))
            .unwrap_throw();
    }
}

impl Surface for Screen {
    fn style(&self, fill: &str, stroke: &str, alpha: f64, width: f32) {
        self.context.set_global_alpha(alpha);
        self.context.set_fill_style_str(fill);
        self.context.set_stroke_style_str(stroke);
        self.context.set_line_width(width.into());
    }

    /// One path of crossing lines would cost far more to fill than each line alone.
    fn line(&self, [x, y]: Point, [to_x, to_y]: Point) {
        self.context.begin_path();
        self.context.move_to(x.into(), y.into());
        self.context.line_to(to_x.into(), to_y.into());
        self.context.stroke();
    }

    fn disc(&self, [x, y]: Point, radius: f32) {
        // At this size a square looks the same, and is several times as fast.
        if f64::from(radius) * self.ratio < 1.4 {
            let half = 0.89 * f64::from(radius);
            self.context.fill_rect(
                f64::from(x) - half,
                f64::from(y) - half,
                2.0 * half,
                2.0 * half,
            );
        } else {
            self.arc([x, y], radius, 1.0);
            self.context.fill();
        }
    }

    fn ring(&self, centre: Point, radius: f32, share: f32) {
        self.arc(centre, radius, share);
        self.context.stroke();
    }

    fn polygon(&self, corners: &[Point], outlined: bool) {
        self.context.begin_path();
        corners.iter().for_each(|&[x, y]| self.context.line_to(x.into(), y.into()));
        self.context.close_path();
        self.context.fill();
        if outlined {
            self.context.stroke();
        }
    }

    fn text(&self, text: &str, [x, y]: Point, font: &str) {
        self.context.set_font(font);
        self.context.set_text_baseline("middle");
        self.context.set_line_join("round");
        self.context.stroke_text(text, x.into(), y.into()).unwrap_throw();
        self.context.fill_text(text, x.into(), y.into()).unwrap_throw();
    }
}

/// Its text is always inside an open group, which the next style closes.
pub struct Svg(RefCell<String>);

impl Svg {
    pub fn new() -> Self {
        Self(RefCell::new("<g>".to_owned()))
    }

    /// It has no pixels, so hairlines are as on a sharp screen.
    pub fn pen(&self) -> Pen<'_> {
        Pen { surface: self, ratio: 2.0 }
    }

    /// As an element that cuts off what falls outside it.
    pub fn finish(self, [x, y]: Point, [width, height]: Point) -> String {
        format!(
            r#"<svg x="{x}" y="{y}" width="{width}" height="{height}">{}</g></svg>"#,
            self.0.into_inner()
        )
    }

    fn add(&self, element: String) {
        self.0.borrow_mut().push_str(&element);
    }
}

impl Surface for Svg {
    fn style(&self, fill: &str, stroke: &str, alpha: f64, width: f32) {
        self.add(format!(
            "</g>\n<g fill=\"{fill}\" stroke=\"{stroke}\" fill-opacity=\"{alpha:.3}\" stroke-opacity=\"{alpha:.3}\" stroke-width=\"{width:.2}\">"
        ));
    }

    fn line(&self, [x, y]: Point, [to_x, to_y]: Point) {
        self.add(format!(r#"<path d="M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}"/>"#));
    }

    fn disc(&self, [x, y]: Point, radius: f32) {
        self.add(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.2}" stroke="none"/>"#));
    }

    fn ring(&self, [x, y]: Point, radius: f32, share: f32) {
        let dash = TAU as f32 * radius * share;
        self.add(format!(
            r#"<circle r="{radius:.2}" fill="none" stroke-dasharray="{dash:.1} 9999" transform="translate({x:.1} {y:.1}) rotate(-90)"/>"#
        ));
    }

    fn polygon(&self, corners: &[Point], outlined: bool) {
        let points: String = corners.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
        self.add(format!(
            r#"<polygon points="{points}"{}/>"#,
            if outlined { "" } else { r#" stroke="none""# }
        ));
    }

    fn text(&self, text: &str, [x, y]: Point, font: &str) {
        self.add(format!(
            r#"<text x="{x:.1}" y="{y:.1}" dy=".35em" paint-order="stroke" stroke-linejoin="round" style="font:{font}">{}</text>"#,
            escaped(text)
        ));
    }
}
