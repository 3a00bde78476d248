//! The actions of a log as they stand in its file: a table, or one cascade a line.

use super::{ITEM, TAG, TIME, USER, tags_in};
use crate::formats::ReadError;
use crate::formats::interner::{Interner, check_id, plain_id};
use crate::formats::reading::Reading;
use crate::formats::rows::{Separator, is_comment};
use crate::formats::table::{self, Layout, Sampled, column_named, find_header, holds_unix_times};
use crate::formats::text::{lines, number, quoted};
use crate::formats::times::Times;

pub struct Actions {
    pub users: Interner,
    pub items: Interner,
    /// A user and an item for each of `times`.
    pub pairs: Vec<[u32; 2]>,
    pub times: Vec<f64>,
    pub tag_names: Interner,
    /// An item and a tag.
    pub tags: Vec<[u32; 2]>,
    /// The columns of user, item and time, where no header names them. The first two may be swapped.
    pub guessed: Option<[usize; 3]>,
    pub notes: Vec<String>,
}

/// The words of a line that lists a cascade.
fn words(line: &str) -> Vec<&str> {
    line.split([' ', '\t', ',', ';', ':']).filter(|word| !word.is_empty()).collect()
}

impl Actions {
    pub fn read(text: &str, reading: &Reading) -> Result<Self, ReadError> {
        let [users, items, tag_names] = [(); 3].map(|()| Interner::for_text_of(text.len()));
        let (pairs, times, tags, notes) = Default::default();
        let mut actions =
            Self { users, items, pairs, times, tag_names, tags, guessed: None, notes };
        let separator = Separator::detect(text);
        let sample = table::sample(text, separator, 0);
        let found = find_header(&sample, [USER, ITEM, TIME]).map(|(index, _)| index);
        let skipped = found.map_or(usize::from(reading.header == Some(true)), |index| index + 1);
        let Some(first) = sample.get(skipped) else {
            return Err(ReadError::new(
                "there are no rows",
                "Give the columns user, item and time.",
            ));
        };
        let names =
            match reading.columns.clone().or(found.map(|index| sample[index].fields.clone())) {
                Some(names) => names,
                None if lists_cascades(text, &sample) => {
                    return actions.read_cascades(text).map(|()| actions);
                }
                None => actions
                    .guess_names(&sample[skipped..])
                    .map_err(|error| error.at(text, first.offset))?,
            };
        let [Some(user), Some(item), Some(time)] =
            [USER, ITEM, TIME].map(|known| column_named(&names, known))
        else {
            return Err(ReadError::new(
                format!("the columns {} lack one of user, item and time", quoted(&names.join(","))),
                "Name all three.",
            ));
        };
        let named = |known: &str| column_named(&names, &[known]);
        let (tag, mut times) = (column_named(&names, TAG), Times::default());
        let parts = [
            named("year"),
            named("month"),
            named("day"),
            named("hour"),
            named("minute"),
            named("second"),
        ];
        let clock = named("time").filter(|&clock| clock != time);
        let is_split = parts[0] == Some(time) && parts[1].is_some();
        Layout::at(separator, first.offset, names, [user, item, time]).for_each_row(
            text,
            |[user, item, time], row| {
                let part =
                    |at: usize, usual| parts[at].map_or(usual, |column| plain_id(row.get(column)));
                match clock.map(|column| row.get(column)).filter(|clock| clock.contains(':')) {
                    _ if is_split => {
                        let (day, clock) =
                            ([0, 1, 2].map(|at| part(at, "1")), [3, 4, 5].map(|at| part(at, "0")));
                        let day = if number(day[1]).is_some() {
                            day.join("/")
                        } else {
                            [day[2], day[1], day[0]].join(" ")
                        };
                        times.add(&format!("{day} {}", clock.join(":")), row.offset)?
                    }
                    Some(clock) => times.add(
                        &format!("{} {clock}", time.trim_end_matches(" 00:00:00")),
                        row.offset,
                    )?,
                    None => times.add(time, row.offset)?,
                }
                let [_, item] = actions.add(user, item)?;
                let tags = tag.into_iter().flat_map(|column| tags_in(row.get(column)));
                actions.tags.extend(tags.map(|tag| [item, actions.tag_names.intern(&tag)]));
                Ok(())
            },
        )?;
        let note;
        (actions.times, note) = times.finish(text, reading.day_first)?;
        actions.notes.extend(note);
        Ok(actions)
    }

    fn add(&mut self, user: &str, item: &str) -> Result<[u32; 2], ReadError> {
        [user, item].into_iter().try_for_each(check_id)?;
        let pair = [self.users.intern(plain_id(user)), self.items.intern(plain_id(item))];
        self.pairs.push(pair);
        Ok(pair)
    }

    /// With three columns, the time is the one that looks like it, or else the last.
    fn guess_names(&mut self, rows: &[Sampled]) -> Result<Vec<String>, ReadError> {
        let first = &rows[0].fields;
        if first.len() != 3
            || [USER, ITEM, TIME].iter().any(|known| column_named(first, known).is_some())
        {
            let what = format!(
                "{} does not say which columns are user, item, time",
                quoted(&first.join(" "))
            );
            return Err(ReadError::new(what, "Give it a header with those names."));
        }
        let is_date =
            |field: &str| number(field).is_none() && Times::default().add(field, 0).is_ok();
        let time = (0..3)
            .rev()
            .find(|&column| is_date(&first[column]) || holds_unix_times(rows, column))
            .unwrap_or(2);
        let mut names = vec!["user".to_owned(), "item".to_owned()];
        names.insert(time, "time".to_owned());
        self.guessed = Some([usize::from(time == 0), if time == 2 { 1 } else { 2 }, time]);
        Ok(names)
    }

    /// Each line has users and their times in turn. A first user with no time started it.
    fn read_cascades(&mut self, text: &str) -> Result<(), ReadError> {
        let cascades = lines(text).filter(|(_, line)| !is_comment(line) && !words(line).is_empty());
        for (item, (offset, line)) in (1..).zip(cascades) {
            let (words, item, start) = (words(line), format!("{item}"), self.times.len());
            let (starter, timed) = words.split_at(words.len() % 2);
            for [user, time] in timed.as_chunks().0 {
                let not_a_time = || {
                    ReadError::new(
                        format!("{} is not a time", quoted(time)),
                        "List a user and then a number, in turn.",
                    )
                };
                self.times.push(number(time).ok_or_else(|| not_a_time().at(text, offset))?);
                self.add(user, &item).map_err(|error| error.at(text, offset))?;
            }
            if let [starter] = starter {
                let earliest = self.times[start..].iter().copied().reduce(f64::min).unwrap_or(1.0);
                self.times.push(earliest - 1.0);
                self.add(starter, &item).map_err(|error| error.at(text, offset))?;
            }
        }
        self.notes.push("Each line is read as one cascade. A first user with no time adopts just before the rest.".to_owned());
        Ok(())
    }
}

/// Lines that differ in length, and are all users with times that never fall.
fn lists_cascades(text: &str, sample: &[Sampled]) -> bool {
    let lines: Vec<_> = lines(text)
        .filter(|(_, line)| !is_comment(line))
        .take(sample.len())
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
