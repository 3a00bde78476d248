//! What each column of a table is for.

use super::ReadError;
use super::text::quoted;

/// A role that a column can have.
pub struct Meaning {
    pub label: &'static str,
    /// What headers call it, best first. The first is the role's own name.
    pub names: &'static [&'static str],
}

/// Letter case, punctuation and a final `id` do not count.
pub fn plain_name(name: &str) -> String {
    let name: String = name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    name.strip_suffix("id").filter(|stem| !stem.is_empty()).unwrap_or(&name).to_owned()
}

/// The earliest of `known` wins.
pub fn column_named(names: &[String], known: &[&str]) -> Option<usize> {
    let names: Vec<String> = names.iter().map(|name| plain_name(name)).collect();
    known.iter().find_map(|known| names.iter().position(|name| name == known))
}

/// For each column the name of its role, which is empty if it has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roles(pub Vec<String>);

impl Roles {
    pub fn none(width: usize) -> Self {
        Self(vec![String::new(); width])
    }

    /// Earlier meanings choose their column first.
    pub fn by_name(names: &[String], meanings: &[Meaning]) -> Self {
        let (mut roles, mut left) = (Self::none(names.len()), names.to_vec());
        for meaning in meanings {
            if let Some(column) = column_named(&left, meaning.names) {
                roles.give(column, meaning.names[0]);
                left[column].clear();
            }
        }
        roles
    }

    pub fn column(&self, role: &str) -> Option<usize> {
        self.0.iter().position(|own| own == role)
    }

    pub fn has(&self, role: &str) -> bool {
        self.column(role).is_some()
    }

    pub fn give(&mut self, column: usize, role: &str) {
        self.0.resize(self.0.len().max(column + 1), String::new());
        role.clone_into(&mut self.0[column]);
    }

    pub fn withdraw(&mut self, role: &str) {
        self.0.iter_mut().filter(|own| *own == role).for_each(String::clear);
    }

    pub fn unused(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&column| self.0[column].is_empty()).collect()
    }

    /// Refuses names from the user that ask for a role and do not get it.
    pub fn check(&self, told: &[String], offered: &[(String, String)]) -> Result<(), ReadError> {
        let denied = self.unused().into_iter().find_map(|column| {
            let name = plain_name(told.get(column)?);
            offered.iter().any(|(role, _)| *role == name).then_some((column + 1, name))
        });
        let Some((column, role)) = denied else { return Ok(()) };
        Err(match self.column(&role) {
            Some(other) => ReadError::new(
                format!("columns {} and {column} both have the role {}", other + 1, quoted(&role)),
                "Give it to one of them.",
            ),
            None => ReadError::new(
                format!("the role {} of column {column} does not fit the others", quoted(&role)),
                "Add the role that goes with it, remove the one that rivals it, or leave the column unused.",
            ),
        })
    }
}

/// Each role's name and label.
pub fn offered(meanings: &[Meaning]) -> Vec<(String, String)> {
    meanings.iter().map(|meaning| (meaning.names[0].to_owned(), meaning.label.to_owned())).collect()
}
