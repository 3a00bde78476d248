//! Tells a log with one cascade a line from a table.

use crate::formats::rows::is_comment;
use crate::formats::table::SAMPLE_ROWS;
use crate::formats::text::{lines, number};

/// The words of a line that lists a cascade.
pub fn words(line: &str) -> Vec<&str> {
    line.split([' ', '\t', ',', ';', ':']).filter(|word| !word.is_empty()).collect()
}

/// Lines that differ in length, and are all users with times that never fall.
pub fn lists_cascades(text: &str) -> bool {
    let lines: Vec<_> = lines(text)
        .filter(|(_, line)| !is_comment(line))
        .take(SAMPLE_ROWS)
        .map(|(_, line)| words(line))
        .collect();
    let in_order = |words: &Vec<&str>| {
        let times: Option<Vec<f64>> =
            words.iter().rev().step_by(2).take(words.len() / 2).map(|time| number(time)).collect();
        times.is_some_and(|times| times.iter().rev().is_sorted())
    };
    lines.iter().any(|words| words.len() > 4)
        && lines.iter().any(|words| words.len() != lines[0].len())
        && lines.iter().all(in_order)
}

/// From the top of a file that could be anything, and whose last line may be cut short.
pub fn plainly_lists_cascades(top: &str) -> bool {
    let whole_lines = &top[..top.rfind(['\n', '\r']).unwrap_or(0)];
    // A node and its neighbours in order would rise as times do.
    let is_mixed = |words: Vec<&str>| {
        words.len() > 6 && !words[1..].iter().map(|word| number(word)).is_sorted()
    };
    lists_cascades(whole_lines)
        && lines(whole_lines).any(|(_, line)| !is_comment(line) && is_mixed(words(line)))
}
