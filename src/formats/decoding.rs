//! From a file's bytes to its text.

use super::reading::Answer;
use super::text::{lines, quoted};
use super::{ReadError, bounded};
use flate2::read::MultiGzDecoder;
use std::borrow::Cow;
use std::io::Read;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Offered for text that is not UTF-8: Western, Central European and Cyrillic Windows, and old Macs.
const USUAL_ENCODINGS: [&str; 4] = ["windows-1252", "windows-1250", "windows-1251", "macintosh"];

/// Unpacks gzip, then decodes what a byte-order mark names, or else `encoding`, or else UTF-8.
pub fn decode(mut bytes: Vec<u8>, encoding: Option<&str>) -> Result<String, ReadError> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = bounded::gunzip(&bytes)?;
    }
    let label = encoding.unwrap_or("utf-8");
    let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| {
        ReadError::new(
            format!("{} is not an encoding", quoted(label)),
            "Name one such as windows-1252.",
        )
    })?;
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if malformed || memchr::memchr(0, text.as_bytes()).is_some() {
        let offset = text.find([char::REPLACEMENT_CHARACTER, '\0']).unwrap_or(0);
        let remedy =
            "Choose its encoding, or save it as UTF-8. In a spreadsheet, that is \"CSV UTF-8\".";
        let error = ReadError::new(format!("this is not {} text", encoding.name()), remedy)
            .at(&text, offset);
        return Err(
            error.answered_by(USUAL_ENCODINGS.map(|label| Answer::Encoding(label.to_owned())))
        );
    }
    Ok(as_it_looks(match text {
        // Reusing the allocation halves the peak memory for a large file.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).expect("it was just decoded")
        }
        text => text.into_owned(),
    }))
}

/// Gives text that looks the same the same characters, so that labels match within and between files.
/// Accents are composed, no-break spaces and wide digits become plain, and marks of no width go. The joiners stay,
/// as they change how Persian and emoji look.
pub fn as_it_looks(text: String) -> String {
    let seen = |c: char| match c {
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => Some(' '),
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        '０'..='９' => char::from_digit(u32::from(c) - u32::from('０'), 10),
        _ => Some(c),
    };
    let is_plain =
        |part: &str| part.is_ascii() || (part.chars().all(|c| seen(c) == Some(c)) && is_nfc(part));
    if text.is_ascii() || lines(&text).all(|(_, line)| is_plain(line)) {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match is_plain(line) {
            true => plain += line,
            false => plain.extend(line.chars().filter_map(seen).nfc()),
        }
    }
    plain
}

/// What can be made out of the first bytes of a file.
pub fn preview(top: &[u8]) -> String {
    let mut unpacked = Vec::new();
    // The stream is cut short, so this ends in an error, after unpacking what it can.
    let _ = MultiGzDecoder::new(top).take(1 << 16).read_to_end(&mut unpacked);
    let top = if unpacked.is_empty() { top } else { &unpacked };
    as_it_looks(encoding_rs::UTF_8.decode(top).0.into_owned())
}
