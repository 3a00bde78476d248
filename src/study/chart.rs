//! A chart as data, and its drawing on any plotters backend: canvas in the page, SVG for files.

use super::wording::{decimal, places_for, rounded};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub kind: Kind,
    /// Whether the x axis counts things, and so has no ticks between whole numbers.
    pub whole_x: bool,
    pub scale: Scale,
    pub series: Vec<Series>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    FromZero,
    /// The y axis spans only the data.
    Fitted,
    /// Both axes alike, with the line on which they are equal.
    Diagonal,
    /// Each `x` is the logarithm to base 10 of its value.
    PowersOfTen {
        fitted: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Lines,
    /// Each bar covers this many whole numbers, from its `x` on.
    Bars(f64),
    /// Each bar is this wide, from its `x` on.
    Bins(f64),
    Points,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    /// Picks the colour and the marker.
    pub style: usize,
    pub points: Vec<Datum>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datum {
    pub x: f64,
    pub y: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub paper: RGBColor,
    pub ink: RGBColor,
    /// After Okabe and Ito's palette, which colour-blind readers can tell apart.
    pub series: [u32; 10],
}

impl Theme {
    pub const LIGHT: Self = Self {
        paper: WHITE,
        ink: RGBColor(0x4b, 0x52, 0x5c),
        series: [
            0xd55e00, 0x0072b2, 0x3aa0da, 0x009e73, 0x7d8590, 0xc0609b, 0xc98a00, 0x6a51a3,
            0x8c5a2b, 0x1c2026,
        ],
    };
    pub const DARK: Self = Self {
        paper: RGBColor(0x1a, 0x1d, 0x22),
        ink: RGBColor(0xa9, 0xb1, 0xbc),
        series: [
            0xff8a3d, 0x4aa3e8, 0x9bd7fa, 0x2fc79a, 0x8f98a3, 0xe092c2, 0xf0c23c, 0xab97e6,
            0xc9a27a, 0xeef1f4,
        ],
    };

    pub fn colour(&self, style: usize) -> RGBColor {
        let [_, red, green, blue] = self.series[style % self.series.len()].to_be_bytes();
        RGBColor(red, green, blue)
    }
}

/// Marker outlines within a square from -1 to 1, so that colour is never the only cue.
pub fn marker(style: usize) -> &'static [(f64, f64)] {
    const MARKERS: [&[(f64, f64)]; 5] = [
        &[
            (-0.4, -0.9),
            (0.4, -0.9),
            (0.9, -0.4),
            (0.9, 0.4),
            (0.4, 0.9),
            (-0.4, 0.9),
            (-0.9, 0.4),
            (-0.9, -0.4),
        ],
        &[(-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)],
        &[(-1.0, -0.8), (1.0, -0.8), (0.0, 1.0)],
        &[(0.0, -1.0), (1.0, 0.8), (-1.0, 0.8)],
        &[(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
    ];
    MARKERS[style % MARKERS.len()]
}

/// Where the x axis ended up, to turn a pointer's position into a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pixels: Range<i32>,
    values: Range<f64>,
}

impl Frame {
    pub fn value_at(&self, pixel: f64) -> f64 {
        let share = (pixel - f64::from(self.pixels.start)) / self.pixels.len() as f64;
        self.values.start + share * (self.values.end - self.values.start)
    }

    pub fn pixel_of(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        f64::from(self.pixels.start) + share * self.pixels.len() as f64
    }
}

pub(super) type Drawn<T, B> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub(super) const FONT: &str = "system-ui, sans-serif";
const MARKERS_PER_LINE: usize = 10;
/// A curve with more points than this is thinned for drawing.
const POINTS_PER_LINE: usize = 600;

impl Chart {
    fn data(&self) -> impl Iterator<Item = &Datum> {
        self.series.iter().flat_map(|series| &series.points)
    }

    pub(super) fn is_logarithmic(&self) -> bool {
        matches!(self.scale, Scale::PowersOfTen { .. })
    }

    /// Where a datum's line or the middle of its bar stands.
    pub fn centre(&self, x: f64) -> f64 {
        match self.kind {
            Kind::Lines | Kind::Points => x,
            Kind::Bars(width) => x + (width - 1.0) / 2.0,
            Kind::Bins(width) => x + width / 2.0,
        }
    }

    /// The `x` of the datum nearest to a place on the axis.
    pub fn nearest(&self, place: f64) -> Option<f64> {
        let distance = |x: &f64| (self.centre(*x) - place).abs();
        self.data().map(|datum| datum.x).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub fn x_text(&self, x: f64) -> String {
        match self.kind {
            Kind::Bars(width) if width > 1.0 => {
                format!("{} to {}", decimal(x, 0), decimal(x + width - 1.0, 0))
            }
            Kind::Bins(width) => {
                let [from, to] = [x, x + width].map(|edge| decimal(edge, places_for(width, 1)));
                format!("{from} to {to}")
            }
            _ if self.is_logarithmic() => decimal(libm::exp10(x), 0),
            _ => rounded(x, 4),
        }
    }

    /// Each series' value at `x`, with its margin. It is empty where a series has none.
    pub fn y_texts(&self, x: f64) -> Vec<String> {
        let text = |datum: &Datum| match places_for(datum.margin, 2) {
            _ if datum.margin == 0.0 => rounded(datum.y, 4),
            places => format!("{} ± {}", decimal(datum.y, places), decimal(datum.margin, places)),
        };
        let at = |series: &Series| series.points.iter().find(|datum| datum.x == x).map(text);
        self.series.iter().map(|series| at(series).unwrap_or_default()).collect()
    }

    /// `scale` is device pixels per CSS pixel.
    pub fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        theme: &Theme,
        scale: f64,
    ) -> Drawn<Frame, B> {
        let px = |length: f64| (length * scale).round() as i32;
        let (xs, ys) = self.ranges();
        // Steps that add up to nearly 0 would otherwise show their rounding.
        let tick = |value: &f64| rounded((*value * 1e9).round() / 1e9, 6);
        let text = (FONT, 11.5 * scale).into_font().color(&theme.ink);
        let places = places_for((ys.end - ys.start) / 5.0, 1);
        let widest_tick = [ys.start, ys.end].map(|end| decimal(end, places).chars().count());
        let widest_tick = widest_tick[0].max(widest_tick[1]);
        let mut chart = ChartBuilder::on(area)
            .margin_top(px(8.0))
            .margin_right(px(16.0))
            .x_label_area_size(px(38.0))
            .y_label_area_size(px(30.0 + 6.5 * widest_tick as f64))
            .build_cartesian_2d(xs.clone(), ys.clone())?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .x_labels(if self.whole_x {
                (xs.end - xs.start + 1.0).clamp(2.0, 7.0) as usize
            } else {
                7
            })
            .y_labels(6)
            .bold_line_style(theme.ink.mix(0.14))
            .axis_style(theme.ink.mix(0.45))
            .set_all_tick_mark_size(px(3.0))
            .label_style(text.clone())
            .axis_desc_style(text)
            .x_desc(&self.x_label)
            .y_desc(&self.y_label)
            .x_label_formatter(&|x| match self.scale {
                _ if self.whole_x && x.fract() != 0.0 => String::new(),
                Scale::PowersOfTen { .. } => self.x_text(*x),
                _ => tick(x),
            })
            .y_label_formatter(&tick)
            .draw()?;
        if self.scale == Scale::Diagonal {
            let ends = vec![(xs.start, xs.start), (xs.end, xs.end)];
            chart.draw_series([PathElement::new(
                ends,
                theme.ink.mix(0.45).stroke_width(px(1.0) as u32),
            )])?;
        }
        // The first series matters most, so it is drawn last.
        for series in self.series.iter().rev() {
            let colour = theme.colour(series.style);
            if self.kind == Kind::Points {
                let dot = |datum: &Datum| {
                    Circle::new((datum.x, datum.y), px(2.2), colour.mix(0.45).filled())
                };
                chart.draw_series(series.points.iter().map(dot))?;
                continue;
            }
            if let Kind::Bars(width) | Kind::Bins(width) = self.kind {
                let bar = |datum: &Datum| {
                    let (left, gap) = (self.centre(datum.x) - width / 2.0, width * 0.08);
                    Rectangle::new(
                        [(left + gap, datum.y), (left + width - gap, 0.0)],
                        colour.mix(0.85).filled(),
                    )
                };
                chart.draw_series(series.points.iter().filter(|datum| datum.y > 0.0).map(bar))?;
                continue;
            }
            let every = |most: usize| {
                series.points.iter().rev().step_by(series.points.len().div_ceil(most).max(1))
            };
            let points: Vec<&Datum> = every(POINTS_PER_LINE).chain(series.points.first()).collect();
            let edge = |side: f64| {
                points
                    .iter()
                    .map(move |datum| (datum.x, (datum.y + side * datum.margin).max(ys.start)))
            };
            let band: Vec<_> = edge(1.0).chain(edge(-1.0).rev()).collect();
            chart.draw_series([Polygon::new(band, colour.mix(0.2))])?;
            chart.draw_series([PathElement::new(
                edge(0.0).collect::<Vec<_>>(),
                colour.stroke_width(px(1.8) as u32),
            )])?;
            for datum in every(MARKERS_PER_LINE) {
                area.draw(&marker_at(
                    chart.backend_coord(&(datum.x, datum.y)),
                    area,
                    series.style,
                    colour,
                    scale,
                ))?;
            }
        }
        Ok(Frame { pixels: chart.plotting_area().get_pixel_range().0, values: xs })
    }

    fn ranges(&self) -> (Range<f64>, Range<f64>) {
        let span = |values: &mut dyn Iterator<Item = f64>| {
            values
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let (left, right) = span(&mut self.data().map(|datum| datum.x));
        let xs = match self.kind {
            _ if left > right => 0.0..1.0,
            Kind::Bars(width) => left - 1.0..right + width,
            Kind::Bins(width) => left..right + width,
            _ if self.is_logarithmic() => left.floor()..right.max(left.floor() + 1.0),
            _ if left == right => left - 1.0..right + 1.0,
            _ => left..right,
        };
        let fitted = matches!(self.scale, Scale::Fitted | Scale::PowersOfTen { fitted: true });
        let zero = (!fitted || left > right).then_some(0.0);
        let lower_end = |datum: &Datum| datum.y - if fitted { datum.margin } else { 0.0 };
        let (low, high) = span(
            &mut self
                .data()
                .flat_map(|datum| [lower_end(datum), datum.y + datum.margin])
                .chain(zero),
        );
        let room = if high > low { 0.05 * (high - low) } else { 1.0 };
        match self.scale {
            Scale::Diagonal => {
                let both = low.min(xs.start)..high.max(xs.end);
                (both.clone(), both)
            }
            _ => (xs, if low == 0.0 { 0.0 } else { low - room }..high + room),
        }
    }
}

/// `centre` is in the backend's pixels.
pub(super) fn marker_at<B: DrawingBackend>(
    centre: (i32, i32),
    area: &DrawingArea<B, Shift>,
    style: usize,
    colour: RGBColor,
    scale: f64,
) -> Polygon<(i32, i32)> {
    let (left, top) = area.get_base_pixel();
    let reach = |along: f64| (along * 3.6 * scale).round() as i32;
    let corner = |&(x, y): &(f64, f64)| (centre.0 - left + reach(x), centre.1 - top + reach(y));
    Polygon::new(marker(style).iter().map(corner).collect::<Vec<_>>(), colour)
}
