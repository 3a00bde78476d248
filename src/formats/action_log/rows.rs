//! The actions of a log as they stand in its file: a table, or one cascade a line.

use super::cascades::words;
use super::columns::{DATE_PARTS, outline, time_role};
use super::tags::tags_in;
use crate::formats::ReadError;
use crate::formats::ids::{check_id, plain_id};
use crate::formats::interner::Interner;
use crate::formats::network::Network;
use crate::formats::reading::Reading;
use crate::formats::rows::{Row, is_comment};
use crate::formats::text::{counted, lines, number, quoted};
use crate::formats::times::{Times, with_clock};

pub struct Actions {
    pub users: Interner,
    pub items: Interner,
    /// A user and an item for each of `times`.
    pub pairs: Vec<[u32; 2]>,
    pub times: Vec<f64>,
    pub tag_names: Interner,
    /// An item and a tag.
    pub tags: Vec<[u32; 2]>,
    pub notes: Vec<String>,
}

/// From the columns of year, month, day, hour, minute and second, as far as there are any.
fn joined_date(row: Row, parts: [Option<usize>; 6]) -> String {
    let part = |at: usize, usual| parts[at].map_or(usual, |column| plain_id(row.get(column)));
    let [year, month, day] = [0, 1, 2].map(|at| part(at, "1"));
    let clock = [3, 4, 5].map(|at| part(at, "0")).join(":");
    match number(month) {
        Some(_) => format!("{year}/{month}/{day} {clock}"),
        None => format!("{day} {month} {year} {clock}"),
    }
}

impl Actions {
    pub fn read(text: &str, reading: &Reading, network: &Network) -> Result<Self, ReadError> {
        let [users, items, tag_names] = [(); 3].map(|()| Interner::for_text_of(text.len()));
        let (pairs, times, tags, notes) = Default::default();
        let mut actions = Self { users, items, pairs, times, tag_names, tags, notes };
        let Some(outline) = outline(text, reading, Some(network)) else {
            return actions.read_cascades(text).map(|()| actions);
        };
        let (roles, mut times) = (&outline.roles, Times::default());
        let [user, item, time] = outline.require(text, ["user", "item", time_role(roles)])?;
        let [tag, clock] = ["tag", "clock"].map(|role| roles.column(role));
        let (thousands, doubt) = outline.thousands(time);
        let parts = DATE_PARTS.map(|part| roles.column(part));
        let mut nameless = 0;
        outline.for_each_row(text, [item, time], |[item, time], row| {
            // Shops log their guests' orders with no customer.
            let user = row.get(user);
            if user.is_empty() {
                nameless += 1;
                return Ok(());
            }
            let joined = match parts[0] {
                Some(_) => Some(joined_date(row, parts)),
                None => clock.and_then(|column| with_clock(time, row.get(column), thousands)),
            };
            times.add(joined.as_deref().unwrap_or(time), thousands, row.offset)?;
            let [_, item] = actions.add(user, item)?;
            let tags = tag.into_iter().flat_map(|column| tags_in(row.get(column)));
            actions.tags.extend(tags.map(|tag| [item, actions.tag_names.intern(&tag)]));
            Ok(())
        })?;
        if actions.pairs.is_empty() {
            return Err(ReadError::new(
                "no row has a user",
                format!("Fill in {}.", outline.column_name(user)),
            ));
        }
        let note;
        (actions.times, note) = times.finish(text, reading.day_first)?;
        actions.notes = outline.notes.into_iter().chain(doubt).chain(note).collect();
        actions.notes.extend(
            (nameless > 0).then(|| format!("Left out {} with no user.", counted(nameless, "row"))),
        );
        Ok(actions)
    }

    fn add(&mut self, user: &str, item: &str) -> Result<[u32; 2], ReadError> {
        [user, item].into_iter().try_for_each(check_id)?;
        let pair = [self.users.intern(plain_id(user)), self.items.intern(plain_id(item))];
        self.pairs.push(pair);
        Ok(pair)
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
