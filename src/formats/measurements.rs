//! The outcomes of experiments on arcs: rows of source, target, successes and trials.

use super::ReadError;
use super::delimited;
use super::export::sheet::{guarded, unguarded};
use super::ids::plain_id;
use super::roles::{Meaning, Roles};
use super::table::Top;
use super::typed::Typed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurement {
    pub source: String,
    pub target: String,
    pub successes: u32,
    pub trials: u32,
}

const COLUMNS: &[Meaning] = &[
    Meaning { label: "Source", names: &["source", "from"] },
    Meaning { label: "Target", names: &["target", "to"] },
    Meaning { label: "Successes", names: &["successes"] },
    Meaning { label: "Trials", names: &["trials"] },
];

pub fn read(text: &str) -> Result<Vec<Measurement>, ReadError> {
    let mut all = Vec::new();
    if text.trim().is_empty() {
        return Ok(all);
    }
    let roles_of = |names: &[String]| Roles::by_name(names, COLUMNS);
    let names_some = |names: &[String]| roles_of(names).unused().len() < names.len();
    let (mut outline, wanted) = (
        Top::of(text).outline(text, None, names_some, |_| false),
        ["source", "target", "successes", "trials"],
    );
    outline.name_columns(None, roles_of, &[]);
    if outline.header.is_none() && outline.width() == wanted.len() {
        outline.roles = Roles(wanted.map(String::from).into());
    }
    outline.for_each_row(
        text,
        outline.require(text, wanted)?,
        |[source, target, successes, trials], _| {
            let [source, target] =
                [source, target].map(|label| plain_id(unguarded(label)).to_owned());
            let (successes, trials) =
                (u32::read(plain_id(successes))?, u32::read(plain_id(trials))?);
            if successes > trials {
                return Err(too_many_successes(successes.into(), trials.into()));
            }
            all.push(Measurement { source, target, successes, trials });
            Ok(())
        },
    )?;
    Ok(all)
}

pub fn too_many_successes(successes: f64, trials: f64) -> ReadError {
    ReadError::new(
        format!("there are {successes} successes in only {trials} trials"),
        "Count the successes among the trials.",
    )
}

pub fn write(measurements: &[Measurement]) -> String {
    let row = |one: &Measurement| {
        [
            guarded(&one.source),
            guarded(&one.target),
            one.successes.to_string(),
            one.trials.to_string(),
        ]
    };
    delimited::write_rows(measurements.iter().map(row))
}
