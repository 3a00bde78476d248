//! Results for other programs. Whatever a label holds, it stays text in each of them.

pub mod graph;
pub mod sheet;

/// For XML and SVG, which cannot hold control characters at all.
pub fn escaped(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(forbidden, "\u{fffd}")).into_owned()
}
