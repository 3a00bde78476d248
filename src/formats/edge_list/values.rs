//! The columns that hold numbers for each arc.

use crate::formats::ReadError;
use crate::formats::measurements::too_many_successes;
use crate::formats::rows::Row;
use crate::formats::text::quoted;
use crate::formats::thousands::{self, Thousands};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Probability,
    /// Probabilities, unless every one is a whole number.
    Weight,
    /// A weight inside networkx's `{'weight': 0.5}`.
    Dictionary,
    /// One of several columns with no header to tell them apart.
    Ambiguous,
    /// Of successes or trials.
    Count,
}

/// Columns that mean something together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Topics,
    /// With no header. They are topics if the user asks for those, and all are probabilities.
    Unnamed,
    Bounds,
    Counts,
}

impl Group {
    /// Takes in a row. Unlike a lone column's, a group's faults refuse the file.
    pub fn add(self, columns: &mut [ValueColumn], row: Row, text: &str) -> Result<(), ReadError> {
        for column in &mut *columns {
            column.add(row, text);
            if let Some(fault) = column.fault.as_ref().filter(|_| self != Self::Unnamed) {
                return Err(fault.clone());
            }
        }
        let ([low, high], Self::Bounds | Self::Counts) = (columns, self) else { return Ok(()) };
        match [low, high].map(|column| column.values[column.values.len() - 1]) {
            [low, high] if low <= high => Ok(()),
            [low, high] if self == Self::Bounds => Err(ReadError::new(
                format!("the lower end, {low}, is above the upper, {high}"),
                "Swap or correct them.",
            )),
            [successes, trials] => Err(too_many_successes(successes, trials)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ValuePlan {
    pub column: usize,
    pub role: Role,
    pub name: String,
    pub thousands: Thousands,
}

impl ValuePlan {
    /// The text of a row's value. It is empty if there is none.
    #[inline]
    pub fn field<'a>(&self, row: Row<'a>) -> &'a str {
        let field = row.get(self.column);
        if self.role != Role::Dictionary {
            return field;
        }
        let attribute = |key: &str| {
            field.trim_matches(['{', '}']).split(',').find_map(|entry| {
                let (name, value) = entry.split_once(':')?;
                let value = value.trim().trim_start_matches("np.float64(").trim_end_matches(')');
                (name.trim_matches([' ', '\'', '"']) == key).then_some(value)
            })
        };
        ["p", "probability", "weight"].into_iter().find_map(attribute).unwrap_or("")
    }
}

pub struct ValueColumn {
    pub plan: ValuePlan,
    /// One for each row, up to the first fault.
    pub values: Vec<f64>,
    /// Once there is a fault: one for each row, if all are numbers of at least 0.
    pub weights: Option<Vec<f64>>,
    pub fault: Option<ReadError>,
    pub any_given: bool,
    pub all_whole: bool,
}

impl ValueColumn {
    pub fn new(plan: ValuePlan) -> Self {
        Self {
            plan,
            values: Vec::new(),
            weights: None,
            fault: None,
            any_given: false,
            all_whole: true,
        }
    }

    pub fn add(&mut self, row: Row, text: &str) {
        let field = self.plan.field(row);
        let value = match self.plan.role {
            Role::Count => thousands::count(field),
            _ => self.plan.thousands.number(field),
        };
        self.any_given |= !field.is_empty();
        self.all_whole &= value.map_or(field.is_empty(), |value| value == value.trunc());
        let weight = value.filter(|&value| value >= 0.0 && self.plan.role != Role::Ambiguous);
        if self.fault.is_some() {
            self.weights = self.weights.take().zip(weight).map(|(mut all, weight)| {
                all.push(weight);
                all
            });
            return;
        }
        let fits = |value: f64| match self.plan.role {
            Role::Ambiguous => false,
            Role::Count => (0.0..1e15).contains(&value) && value.fract() == 0.0,
            _ => (0.0..=1.0).contains(&value),
        };
        match value {
            Some(value) if fits(value) => self.values.push(value),
            _ => {
                self.fault = Some(self.describe_fault(row, field).at(text, row.offset));
                self.weights = weight.map(|weight| [&self.values[..], &[weight]].concat());
            }
        }
    }

    fn describe_fault(&self, row: Row, field: &str) -> ReadError {
        let name = &self.plan.name;
        if self.plan.role == Role::Ambiguous {
            let what = format!(
                "there are {} columns, and no header says which holds the probability",
                row.fields.len()
            );
            ReadError::new(
                what,
                "Add a header that names them source, target and p, or p1, p2 and so on for topics.",
            )
        } else if self.plan.role == Role::Count {
            ReadError::new(
                format!("{} in {name} is not a count", quoted(field)),
                "Write a whole number such as 12.",
            )
        } else if field.is_empty() {
            ReadError::new(
                format!("this arc has no probability in {name}"),
                "Give it one, from 0 to 1.",
            )
        } else {
            let what = format!("{} in {name} is not a probability", quoted(field));
            ReadError::new(what, "Write a number from 0 to 1, such as 0.3 for 30%.")
        }
    }
}
