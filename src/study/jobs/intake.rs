//! Tells what the user's files are, and shows how they will be read.

use super::export::{LAYOUT, LEARNED, SCENARIO};
use super::picture::Positions;
use crate::engine::topics::ModelKind;
use crate::formats::network::Network;
use crate::formats::preview::{self, Preview};
use crate::formats::project::{self, Project};
use crate::formats::workbook::{self, Holding};
use crate::formats::{ReadError, decoding, documents, model_file};
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{Role, Scenario};
use crate::study::setup::{FileKey, Fitted};
use crate::study::task::Work;
use crate::study::worker::{Context, Text};
use serde::{Deserialize, Serialize};

/// Enough of a file to tell what it is for.
pub const TOP_BYTES: usize = 4_096;

#[derive(Serialize, Deserialize)]
pub struct Identify {
    pub name: String,
    pub locator: String,
    #[serde(with = "serde_bytes")]
    pub top: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub enum Identity {
    /// With what its first lines give away. A network gives nothing away.
    Data(Option<Role>),
    /// Its sheets may serve several roles.
    Workbook,
    Model(ModelKind),
    /// As JSON or a link.
    Scenario(String),
    Project(Unpacked),
}

/// The small parts of a project. Workers take the others from it as they need them.
#[derive(Serialize, Deserialize)]
pub struct Unpacked {
    pub scenario: String,
    pub roles: Vec<Role>,
    pub has_learned: bool,
    pub layout: Positions,
}

impl Unpacked {
    pub fn read(name: &str, bytes: &[u8]) -> Outcome<Self> {
        let unpack = || -> Result<_, ReadError> {
            let mut project = Project::open(bytes)?;
            Ok(Self {
                scenario: decoding::decode(project.part(SCENARIO)?, None)?,
                roles: Role::ALL.into_iter().filter(|role| project.has(role.name())).collect(),
                has_learned: project.has(LEARNED),
                layout: Positions(
                    serde_json::from_slice(&project.part(LAYOUT)?).map_err(project::damaged)?,
                ),
            })
        };
        unpack().map_err(|error| Problem::reading(name, &error))
    }
}

impl Work for Identify {
    type Output = Identity;

    fn run(self, context: &mut Context) -> Outcome<Identity> {
        let whole = || context.fetch()?(&self.locator).map_err(Problem::new);
        if project::is_project(&self.top) {
            return Unpacked::read(&self.name, &whole()?).map(Identity::Project);
        }
        if workbook::is_workbook(&self.top) {
            return Ok(Identity::Workbook);
        }
        let top = decoding::preview(&self.top);
        if let Some(kind) = model_file::kind_of(&top) {
            return Ok(Identity::Model(kind));
        }
        if Scenario::is_in(&top) && !documents::is_json_network(&top) {
            let text = decoding::decode(whole()?, None);
            return text
                .map(Identity::Scenario)
                .map_err(|error| Problem::reading(&self.name, &error));
        }
        Ok(Identity::Data(Holding::of_text(&top).map(Role::from)))
    }
}

/// The learned model in the project at this locator.
#[derive(Serialize, Deserialize)]
pub struct Recall(pub String);

impl Work for Recall {
    type Output = Fitted;

    fn run(self, context: &mut Context) -> Outcome<Fitted> {
        let (bytes, loaded) = (context.fetch()?(&self.0).map_err(Problem::new)?, context.loaded()?);
        let read = || {
            model_file::read(
                &decoding::decode(Project::open(&bytes)?.part(LEARNED)?, None)?,
                &loaded.network,
            )
        };
        let (kind, origin, model) =
            read().map_err(|error| Problem::reading("The project's model", &error))?;
        Ok(Fitted::new(kind, origin, model, &loaded.network.graph))
    }
}

/// Reads the file only if it is not loaded, as after a refusal. The key is that of the setup's scenario.
#[derive(Serialize, Deserialize)]
pub struct Peek(pub Role, pub FileKey);

/// It is empty for a file that has no text yet. The refusal then says why.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Peeked {
    pub preview: Option<Preview>,
    /// The roles that a column may have, each with its label.
    pub roles: Vec<(String, String)>,
    /// The sheet's name, and those of all the sheets of its workbook.
    pub sheets: Option<(String, Vec<String>)>,
}

impl Peeked {
    pub fn new(role: Role, preview: Option<Preview>, source: &Text) -> Self {
        let width = preview.as_ref().map_or(0, |preview| preview.roles.len());
        Self {
            preview,
            roles: preview::roles(role.holding(), width),
            sheets: source.sheets.clone(),
        }
    }

    pub fn of(role: Role, key: &FileKey, source: &Text, network: Option<&Network>) -> Self {
        Self::new(
            role,
            preview::preview(&source.text, role.holding(), &key.file.reading, network),
            source,
        )
    }
}

impl Work for Peek {
    type Output = Peeked;

    fn run(self, context: &mut Context) -> Outcome<Peeked> {
        let Self(role, key) = self;
        if let Some(peeked) = context.peeked(role) {
            return Ok(peeked);
        }
        let Ok(source) = context.read_text(role, &key) else { return Ok(Peeked::default()) };
        let loaded = (role != Role::Network).then(|| context.loaded().ok()).flatten();
        Ok(Peeked::of(role, &key, &source, loaded.as_ref().map(|loaded| &loaded.network)))
    }
}
