//! Numbers as users type them into a field.

use super::ReadError;
use super::text::{number, quoted};

pub trait Typed: Sized + 'static {
    fn read(typed: &str) -> Result<Self, ReadError>;
    fn write(self) -> String;
}

impl Typed for f64 {
    fn read(typed: &str) -> Result<Self, ReadError> {
        let refuse = || {
            ReadError::new(format!("{} is not a number", quoted(typed)), "Write one such as 0.25.")
        };
        number(typed.trim()).ok_or_else(refuse)
    }

    fn write(self) -> String {
        self.to_string()
    }
}

impl Typed for u64 {
    /// Takes `10000`, `10,000` and `10 000`, but not `1,5`.
    fn read(typed: &str) -> Result<Self, ReadError> {
        let groups: Vec<&str> = typed.trim().split([',', ' ', '_']).collect();
        let value = groups
            .concat()
            .parse()
            .ok()
            .filter(|_| groups[1..].iter().all(|group| group.len() == 3));
        value.ok_or_else(|| {
            ReadError::new(
                format!("{} is not a whole number", quoted(typed)),
                "Write one such as 50.",
            )
        })
    }

    fn write(self) -> String {
        self.to_string()
    }
}

impl Typed for u32 {
    fn read(typed: &str) -> Result<Self, ReadError> {
        let too_large = |_| {
            ReadError::new(format!("{} is too large", quoted(typed)), "Write a smaller number.")
        };
        u64::read(typed)?.try_into().map_err(too_large)
    }

    fn write(self) -> String {
        self.to_string()
    }
}

impl<T: Typed> Typed for Option<T> {
    fn read(typed: &str) -> Result<Self, ReadError> {
        (!typed.trim().is_empty()).then(|| T::read(typed)).transpose()
    }

    fn write(self) -> String {
        self.map(T::write).unwrap_or_default()
    }
}
