//! What runs inside a web worker or a native thread: carries out orders, and remembers the network.

use super::jobs::intake::Peeked;
use super::jobs::log::Logged;
use super::loading::{self, Unfinished};
use super::model::{self, ModelSummary};
use super::problem::{Outcome, Problem};
use super::scenario::{Role, Source};
use super::setup::{Contents, FileKey, Fitted, LogKey, NetworkKey, Setup};
use super::task::{Order, Reply, SessionId, Task, Work};
use super::wording::source_name;
use crate::engine::diffusion::Diffusion;
use crate::engine::dynamics::Dynamics;
use crate::engine::graph::Node;
use crate::engine::kernel::Flood;
use crate::engine::log::{Log, Split};
use crate::formats::network::Network;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use loading::Text;

/// Jobs that compare models go back and forth between a few.
const MODELS_KEPT: usize = 3;
/// Above this, a second model in memory costs more than building it again.
const ARCS_FOR_ONE_MODEL: usize = 3_000_000;

/// Gets the bytes at a locator, or says why not.
pub type Fetch = Box<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

type ReadSlice = fn(&Fetch, &NetworkKey, &mut Option<Unfinished>) -> Outcome<Loading>;

pub struct Loaded {
    pub network: Network,
    pub fingerprints: Vec<(Role, String)>,
    /// What the other sheets of its workbook seem to be for.
    pub other_sheets: Vec<Role>,
    /// The nodes in the picture, worked out on first use.
    pub drawn: OnceLock<Vec<Node>>,
    /// A doubt about the labels.
    pub notice: Option<String>,
    pub peeks: Vec<(Role, Peeked)>,
}

impl Loaded {
    pub(super) fn new(network: Network) -> Self {
        let (fingerprints, other_sheets, drawn, notice, peeks) = Default::default();
        Self { network, fingerprints, other_sheets, drawn, notice, peeks }
    }
}

pub struct Prepared {
    pub dynamics: Dynamics,
    pub summary: ModelSummary,
}

impl Prepared {
    pub fn diffusion(&self) -> Outcome<&Diffusion> {
        match &self.dynamics {
            Dynamics::Arcs(diffusion) => Ok(diffusion),
            Dynamics::Air(_) => Err(Problem::new(
                "AIR: this needs a probability on each arc. Choose another model.",
            )),
        }
    }
}

/// The parcels last used. The scheduler keeps a copy without the contents, to know what to send.
#[derive(Clone)]
pub struct Shelf<T>(Vec<(u64, T)>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Shelf<T> {
    /// Puts the parcel in front, if it is here or `delivered`.
    pub fn keep(&mut self, id: u64, delivered: Option<T>) -> Option<T> {
        let held = self.0.iter().position(|&(held, _)| held == id).map(|at| self.0.remove(at).1);
        let contents = held.or(delivered)?;
        self.0.truncate(MODELS_KEPT - 1);
        self.0.insert(0, (id, contents.clone()));
        Some(contents)
    }
}

type Session = Arc<Mutex<dyn Any + Send>>;

/// The last network, log and models used, and crews' state. Native threads share one.
pub struct Memory {
    files: Option<(Fetch, ReadSlice)>,
    network: Mutex<NetworkCache>,
    log: Mutex<Option<(NetworkKey, LogKey, Arc<Logged>)>>,
    models: Mutex<Vec<(Arc<Setup>, Arc<Prepared>)>>,
    sessions: Mutex<hashbrown::HashMap<SessionId, Session>>,
}

#[derive(Default)]
struct NetworkCache {
    /// Stays until another has loaded, so that a bad file costs nothing.
    loaded: Option<(NetworkKey, Arc<Loaded>)>,
    reading: Option<Unfinished>,
}

/// Every entry is replaced whole, so a panic elsewhere cannot leave one half written.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub enum Loading {
    Partly(f64),
    Done(Arc<Loaded>),
}

impl Memory {
    pub fn new(fetch: Fetch) -> Arc<Self> {
        Self::with(Some((fetch, loading::read_slice)))
    }

    /// For generated and drawn networks only. A program that uses this links no reader.
    pub fn without_files() -> Arc<Self> {
        Self::with(None)
    }

    fn with(files: Option<(Fetch, ReadSlice)>) -> Arc<Self> {
        Arc::new(Self {
            files,
            network: Mutex::default(),
            log: Mutex::default(),
            models: Mutex::default(),
            sessions: Mutex::default(),
        })
    }

    /// How many crews have state here.
    pub fn sessions(&self) -> usize {
        lock(&self.sessions).len()
    }

    fn files(&self) -> Outcome<&(Fetch, ReadSlice)> {
        self.files.as_ref().ok_or_else(lost)
    }

    fn load_slice(&self, key: &NetworkKey) -> Outcome<Loading> {
        let mut cache = lock(&self.network);
        if let Some((_, loaded)) = cache.loaded.as_ref().filter(|(known, _)| known == key) {
            return Ok(Loading::Done(loaded.clone()));
        }
        let loading = match &key.source {
            Source::Generated { generator, rng_seed } => {
                Loading::Done(Loaded::new(generator.generate(*rng_seed)?.into()).into())
            }
            Source::Drawn(drawing) => Loading::Done(Loaded::new(drawing.network()).into()),
            Source::BuiltIn(_) | Source::File(_) => {
                let (fetch, read_slice) = self.files()?;
                read_slice(fetch, key, &mut cache.reading)?
            }
        };
        if let Loading::Done(loaded) = &loading {
            cache.loaded = Some((key.clone(), loaded.clone()));
        }
        Ok(loading)
    }
}

pub struct Worker {
    memory: Arc<Memory>,
    shelf: Shelf<Arc<Contents>>,
    flood: Flood,
}

impl Worker {
    pub fn new(memory: Arc<Memory>) -> Self {
        Self { memory, shelf: Shelf::default(), flood: Flood::default() }
    }

    pub fn carry_out(&mut self, order: Order) -> Reply {
        self.carry_out_by(Task::run, order)
    }

    pub fn carry_out_by(&mut self, run: fn(Task, &mut Context) -> Reply, order: Order) -> Reply {
        let parcel = order.setup.parcel.as_ref();
        run(
            order.task,
            &mut Context {
                memory: &self.memory,
                session: order.session,
                contents: parcel.and_then(|parcel| self.shelf.keep(parcel.id, order.contents)),
                setup: order.setup.clone(),
                at_home: order.at_home,
                flood: &mut self.flood,
            },
        )
    }
}

/// What a task may use.
pub struct Context<'a> {
    memory: &'a Memory,
    session: SessionId,
    setup: Arc<Setup>,
    contents: Option<Arc<Contents>>,
    pub at_home: bool,
    pub flood: &'a mut Flood,
}

pub(super) fn lost() -> Problem {
    Problem::new("A worker was restarted during this job. Run it again.")
}

impl Context<'_> {
    pub fn load_slice(&self) -> Outcome<Loading> {
        self.memory.load_slice(&self.setup.network)
    }

    pub fn loaded(&self) -> Outcome<Arc<Loaded>> {
        loop {
            if let Loading::Done(loaded) = self.load_slice()? {
                return Ok(loaded);
            }
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn read_text(&self, role: Role, key: &FileKey) -> Outcome<Text> {
        loading::read_text(self.fetch()?, role, &key.file, &key.locator)
    }

    /// A file as the user gave it, even if it is now part of a project.
    pub fn read_bytes(&self, role: Role, key: &FileKey) -> Outcome<Vec<u8>> {
        loading::read_bytes(self.fetch()?, role, &key.file, &key.locator)
    }

    pub fn fetch(&self) -> Outcome<&Fetch> {
        Ok(&self.memory.files()?.0)
    }

    pub fn logged(&self) -> Outcome<Arc<Logged>> {
        let (network, key) =
            (&self.setup.network, self.setup.log.as_ref().expect("the job has a log"));
        let mut cache = lock(&self.memory.log);
        if let Some((.., logged)) =
            cache.as_ref().filter(|known| (&known.0, &known.1) == (network, key))
        {
            return Ok(logged.clone());
        }
        let logged = Arc::new(Logged::load(key, &self.loaded()?.network, |role, key| {
            self.read_text(role, key)
        })?);
        *cache = Some((network.clone(), key.clone(), logged.clone()));
        Ok(logged)
    }

    /// How a file of the setup looked as it was loaded, if it was.
    pub fn peeked(&self, role: Role) -> Option<Peeked> {
        let Setup { network, log, .. } = &*self.setup;
        let find =
            |peeks: &[(Role, Peeked)]| Some(peeks.iter().find(|peek| peek.0 == role)?.1.clone());
        if role <= Role::Nodes {
            let cache = lock(&self.memory.network);
            return find(&cache.loaded.as_ref().filter(|known| known.0 == *network)?.1.peeks);
        }
        let cache = lock(&self.memory.log);
        find(
            &cache
                .as_ref()
                .filter(|known| (&known.0, Some(&known.1)) == (network, log.as_ref()))?
                .2
                .peeks,
        )
    }

    /// What is left for training after each split in turn.
    pub fn log(&self, splits: &[Split]) -> Outcome<Arc<Log>> {
        Ok(splits
            .iter()
            .fold(self.logged()?.log.clone(), |log, &split| Arc::new(log.training(split))))
    }

    pub fn fitted(&self) -> Outcome<&Fitted> {
        self.contents.as_deref().and_then(Contents::fitted).ok_or_else(lost)
    }

    pub fn prepared(&self) -> Outcome<Arc<Prepared>> {
        let mut cache = lock(&self.memory.models);
        if let Some(at) = cache.iter().position(|(known, _)| *known == self.setup) {
            cache[..=at].rotate_right(1);
            return Ok(cache[0].1.clone());
        }
        let network = &self.loaded()?.network;
        cache.retain(|(known, _)| {
            known.network == self.setup.network && network.graph.arc_count() < ARCS_FOR_ONE_MODEL
        });
        cache.truncate(MODELS_KEPT - 1);
        let (name, fitted) = (source_name(&self.setup.network.source), self.fitted().ok());
        let (dynamics, summary) = match self.contents.as_deref() {
            Some(Contents::Probabilities(given)) => model::cascade(network, given.0.clone())?,
            _ => model::apply(&self.setup.model, network, &name, fitted)?,
        };
        let prepared = Arc::new(Prepared { dynamics, summary });
        cache.insert(0, (self.setup.clone(), prepared.clone()));
        Ok(prepared)
    }

    /// Keeps state for this crew's later tasks at home.
    pub fn start_session(&self, state: impl Any + Send) {
        lock(&self.memory.sessions).insert(self.session, Arc::new(Mutex::new(state)));
    }

    pub fn with_session<State: Any, T>(&self, work: impl FnOnce(&mut State) -> T) -> Outcome<T> {
        let session = lock(&self.memory.sessions).get(&self.session).cloned().ok_or_else(lost)?;
        lock(&session).downcast_mut().map(work).ok_or_else(lost)
    }
}

/// Frees the state of a crew that has ended.
#[derive(Serialize, Deserialize)]
pub struct Release;

impl Work for Release {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        lock(&context.memory.sessions).remove(&context.session);
        Ok(())
    }
}
