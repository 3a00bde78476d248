//! A chart that stands alone in a file: as a figure, or as its numbers.

use super::chart::{Chart, Drawn, FONT, Kind, Theme, marker_at};
use crate::formats::export::sheet::{self, Cell};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const SIZE: (u32, u32) = (680, 400);

impl Chart {
    /// With its title and legend, on white.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw_figure(&SVGBackend::with_string(&mut svg, SIZE).into_drawing_area())
            .expect("drawing to a string cannot fail");
        svg
    }

    /// One row for each point, with the ends of its 95% interval if it has one.
    pub fn csv(&self) -> String {
        let bar_end = |x: f64| match self.kind {
            Kind::Bars(width) => Some(x + width - 1.0),
            Kind::Bins(width) => Some(x + width),
            Kind::Lines | Kind::Points => None,
        };
        let up_to = bar_end(0.0).map(|_| "up to");
        let names = ["series", &self.x_label].into_iter().chain(up_to);
        let header = names.chain([&*self.y_label, "lower", "upper"]).map(Cell::from).collect();
        let rows = self.series.iter().flat_map(|series| {
            series.points.iter().map(|datum| {
                let x = match self.is_logarithmic() {
                    true => (libm::exp10(datum.x) * 1e6).round() / 1e6,
                    false => datum.x,
                };
                let numbers = [x].into_iter().chain(bar_end(x)).chain([datum.y]).map(Cell::Number);
                let ends = [-datum.margin, datum.margin]
                    .map(|by| (by != 0.0).then_some(datum.y + by).into());
                [series.name.as_str().into()].into_iter().chain(numbers).chain(ends).collect()
            })
        });
        sheet::write([header].into_iter().chain(rows))
    }

    /// A name for its files, with no extension.
    pub fn file_stem(&self) -> String {
        let title = self.title.to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        ["kindling"].into_iter().chain(words).collect::<Vec<_>>().join("-")
    }

    fn draw_figure<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<(), B> {
        let theme = &Theme::LIGHT;
        area.fill(&theme.paper)?;
        let text = |size| {
            (FONT, size).into_font().color(&theme.ink).pos(Pos::new(HPos::Left, VPos::Center))
        };
        area.draw(&Text::new(self.title.as_str(), (14, 22), text(20)))?;
        let legend = if self.series.len() > 1 { 180 } else { 0 };
        let left = area.dim_in_pixel().0 as i32 - legend;
        self.draw(&area.margin(42, 10, 12, legend), theme, 1.3)?;
        for (row, series) in (0..).zip(&self.series).filter(|_| legend > 0) {
            let (y, colour) = (64 + 24 * row, theme.colour(series.style));
            area.draw(&marker_at((left + 8, y), area, series.style, colour, 1.5))?;
            area.draw(&Text::new(series.name.as_str(), (left + 22, y), text(15)))?;
        }
        Ok(())
    }
}
