//! Turns a log's times into the steps of AIR.

use super::log::{Adoption, Log};

/// The steps that AIR gives each item of a log in continuous time.
const CLOCK_STEPS: u32 = 50;
/// Whole-number times that run past this are a calendar, not the steps of a cascade.
const MOST_GIVEN_STEPS: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub steps: u32,
    /// The time of step 0, where the log's times are steps already.
    origin: Option<f64>,
}

impl Clock {
    /// Times are steps if they are small whole numbers, and every item starts at the same 0 or 1.
    pub fn of(log: &Log) -> Self {
        let origin = log.actions().first().map_or(0.0, |action| action.time);
        let is_step = |action: &Adoption| action.time.fract() == 0.0;
        let last = log.actions().iter().fold(origin, |last, action| last.max(action.time));
        let given = (origin == 0.0 || origin == 1.0)
            && last <= MOST_GIVEN_STEPS
            && log.cascades().all(|cascade| cascade[0].time == origin)
            && log.actions().iter().all(is_step);
        match given {
            true => Self { steps: ((last - origin) as u32).max(1), origin: Some(origin) },
            false => Self { steps: CLOCK_STEPS, origin: None },
        }
    }

    pub fn is_given(self) -> bool {
        self.origin.is_some()
    }

    /// In continuous time the steps are equal shares of the item's `known` adoptions.
    pub fn step(self, cascade: &[Adoption], known: usize, time: f64) -> u32 {
        if let Some(origin) = self.origin {
            return (time - origin).ceil() as u32;
        }
        let earlier = cascade.partition_point(|adoption| adoption.time < time) as u64;
        (u64::from(self.steps) * earlier).div_ceil(known as u64) as u32
    }
}
