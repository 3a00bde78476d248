//! Times as people write them: plain numbers, or dates, which become Unix seconds.

use super::ReadError;
use super::reading::Answer;
use super::text::{number, quoted};
use super::thousands::Thousands;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::{rfc2822, strtime};
use jiff::tz::Offset;
use std::ops::Range;

/// With `/` for any of the usual marks between numbers.
const CLEAR_DATES: [&str; 9] = [
    "%Y/%m/%d",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%d/%b/%Y",
    "%d/%b/%y",
    "%a %d %b %Y",
    "%A %B %d %Y",
];
const DAY_FIRST: [&str; 2] = ["%d/%m/%Y", "%d/%m/%y"];
const MONTH_FIRST: [&str; 2] = ["%m/%d/%Y", "%m/%d/%y"];
const CLOCKS: [&str; 5] = ["", " %H:%M", " %H:%M:%S%.f", " %I:%M %p", " %I:%M:%S %p"];
/// A spreadsheet's numbers for the days from 1970 to 2064.
const SERIAL_DAYS: Range<f64> = 25_569.0..60_000.0;
const DAY_SECONDS: f64 = 86_400.0;

/// A column of times. Which of day and month comes first is settled for all rows together.
#[derive(Default)]
pub struct Times {
    /// As read with the day first, and with the month first. NaN where that is no date.
    readings: [Vec<f64>; 2],
    /// For each order, the first row that rules it out.
    rules_out: [Option<(usize, String)>; 2],
    /// The first row that the order changes.
    in_doubt: Option<(usize, String)>,
    first_kind: Option<&'static str>,
    last: (String, [f64; 2]),
}

fn seconds(moment: DateTime) -> Option<f64> {
    Some(Offset::UTC.to_timestamp(moment).ok()?.as_duration().as_secs_f64())
        .filter(|_| moment.year() >= 1000)
}

fn date(field: &str) -> [Option<f64>; 2] {
    let zoned = field.parse::<Timestamp>().ok();
    let zoned = zoned.or_else(|| rfc2822::DateTimeParser::new().parse_timestamp(field).ok());
    let zoned = zoned.or_else(|| Timestamp::strptime("%a %b %d %H:%M:%S %z %Y", field).ok());
    let clear = zoned.map(|moment| moment.as_duration().as_secs_f64());
    let field = field.trim_end_matches(" UTC").trim_end_matches(" GMT");
    if let Some(clear) = clear.or_else(|| seconds(field.parse().ok()?)) {
        return [Some(clear); 2];
    }
    let (day, clock) = field.split_at(
        field.find(':').map_or(field.len(), |colon| field[..colon].rfind(' ').unwrap_or(0)),
    );
    let field = day.replace(['.', '-'], "/").replace(',', "") + clock;
    let parse = |days: &[&str]| {
        let mut formats = days.iter().flat_map(|day| CLOCKS.map(|clock| format!("{day}{clock}")));
        formats.find_map(|format| seconds(strtime::parse(format, &field).ok()?.to_datetime().ok()?))
    };
    match [DAY_FIRST, MONTH_FIRST].map(|days| parse(&days)) {
        [None, None] => [parse(&CLEAR_DATES); 2],
        either => either,
    }
}

pub fn is_date(field: &str) -> bool {
    number(field).is_none() && date(field) != [None; 2]
}

/// A day and the time of day from another column, as one field. Nothing if that column adds nothing.
pub fn with_clock(day: &str, clock: &str, thousands: Thousands) -> Option<String> {
    let at = |day: &str| clock.contains(':').then(|| format!("{day} {clock}"));
    let Some(serial) = thousands.number(day).filter(|day| SERIAL_DAYS.contains(day)) else {
        return at(day.trim_end_matches(" 00:00:00"));
    };
    let share = match at("1970-01-01").map(|moment| date(&moment)[0]) {
        Some(Some(seconds)) => seconds / DAY_SECONDS,
        Some(None) => return at(day),
        None => number(clock).filter(|share| (0.0..1.0).contains(share))?,
    };
    Some((serial.floor() + share).to_string())
}

impl Times {
    /// `offset` is where the row starts in its text.
    pub fn add(
        &mut self,
        field: &str,
        thousands: Thousands,
        offset: usize,
    ) -> Result<(), ReadError> {
        let (kind, values) = match thousands.number(field) {
            Some(value) if value >= 1e11 => ("a time in milliseconds", [value; 2]),
            Some(value) => ("a plain number", [value; 2]),
            None if field == self.last.0 => ("a date", self.last.1),
            None => {
                self.last = (field.to_owned(), date(field).map(|value| value.unwrap_or(f64::NAN)));
                ("a date", self.last.1)
            }
        };
        if values.iter().all(|value| value.is_nan()) {
            let remedy = "Write a number of steps or seconds, or a date such as 2025-03-02 14:30.";
            return Err(ReadError::new(format!("{} is not a time", quoted(field)), remedy));
        }
        if let first = *self.first_kind.get_or_insert(kind)
            && first != kind
        {
            let what = format!("{} is {kind}, and the first row has {first}", quoted(field));
            return Err(ReadError::new(what, "Write all times the same way."));
        }
        for (order, value) in values.into_iter().enumerate() {
            self.readings[order].push(value);
            if value.is_nan() {
                self.rules_out[order].get_or_insert_with(|| (offset, quoted(field)));
            }
        }
        if values[0] != values[1] {
            self.in_doubt.get_or_insert_with(|| (offset, quoted(field)));
        }
        Ok(())
    }

    /// The times, and a note on their unit.
    pub fn finish(
        mut self,
        text: &str,
        day_first: Option<bool>,
    ) -> Result<(Vec<f64>, Option<String>), ReadError> {
        let order = match (day_first, &self.rules_out, &self.in_doubt) {
            (Some(day_first), ..) => usize::from(!day_first),
            (None, [None, None], Some((offset, field))) => {
                let error = ReadError::new(
                    format!("{field} could have the day or the month first"),
                    "Say which.",
                );
                return Err(error
                    .answered_by([true, false].map(Answer::DayFirst))
                    .at(text, *offset));
            }
            (None, [day_first, _], _) => usize::from(day_first.is_some()),
        };
        let first = ["day", "month"][order];
        if let Some((offset, field)) = &self.rules_out[order] {
            let what = format!("{field} cannot have the {first} first, as the other dates do");
            return Err(ReadError::new(what, "Write all dates the same way, best as 2025-03-02.")
                .at(text, *offset));
        }
        let note = (self.first_kind == Some("a date")).then(|| {
            let order =
                self.in_doubt.map(|_| format!(", with the {first} first")).unwrap_or_default();
            format!("Times are dates{order}, so a window is in seconds.")
        });
        let times = std::mem::take(&mut self.readings[order]);
        let serial = times.iter().all(|time| SERIAL_DAYS.contains(time)).then(|| {
            "Times look like a spreadsheet's numbers for days. If so, a window is in days."
                .to_owned()
        });
        Ok((times, note.or(serial)))
    }
}
