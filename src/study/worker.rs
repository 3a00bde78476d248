//! What runs inside a web worker or a native thread: carries out orders, and remembers the network.

use super::model::{self, ModelSummary};
use super::problem::{Outcome, Problem};
use super::scenario::Source;
use super::task::{JobId, NetworkKey, Order, Reply, Setup, Work};
use super::wording::source_name;
use crate::engine::diffusion::Diffusion;
use crate::engine::graph::Node;
use crate::engine::kernel::Flood;
use crate::formats::network::Network;
use crate::formats::{edge_list, text};
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

const BYTES_PER_SLICE: usize = 3 << 20;

/// Gets the bytes at a locator, or says why not.
pub type Fetch = Box<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

pub struct Loaded {
    pub network: Network,
    pub fingerprint: Option<String>,
    /// The nodes in the picture, worked out on first use.
    pub drawn: OnceLock<Vec<Node>>,
}

pub struct Prepared {
    pub diffusion: Diffusion,
    pub summary: ModelSummary,
}

/// The last network and model used, and jobs' state. Native threads share one.
pub struct Memory {
    fetch: Fetch,
    network: Mutex<NetworkCache>,
    model: Mutex<Option<(Arc<Setup>, Arc<Prepared>)>>,
    sessions: Mutex<hashbrown::HashMap<JobId, Box<dyn Any + Send>>>,
}

#[derive(Default)]
struct NetworkCache {
    /// Stays until another has loaded, so that a bad file costs nothing.
    loaded: Option<(NetworkKey, Arc<Loaded>)>,
    reading: Option<(NetworkKey, edge_list::Reader, String)>,
}

/// Every entry is replaced whole, so a panic elsewhere cannot leave one half written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub enum Loading {
    Partly(f64),
    Done(Arc<Loaded>),
}

impl Memory {
    pub fn new(fetch: Fetch) -> Arc<Self> {
        Arc::new(Self {
            fetch,
            network: Mutex::default(),
            model: Mutex::default(),
            sessions: Mutex::default(),
        })
    }

    /// How many jobs have state here.
    pub fn sessions(&self) -> usize {
        lock(&self.sessions).len()
    }

    fn load_slice(&self, key: &NetworkKey) -> Outcome<Loading> {
        let mut cache = lock(&self.network);
        if let Some((_, loaded)) = cache.loaded.as_ref().filter(|(known, _)| known == key) {
            return Ok(Loading::Done(loaded.clone()));
        }
        let name = source_name(&key.source);
        let unreadable = |error| Problem::reading(&name, &error);
        let unfinished = cache.reading.take().filter(|(known, ..)| known == key);
        let (network, fingerprint) = match &key.source {
            Source::BuiltIn(built_in) => {
                let network = edge_list::read(built_in.edge_list(), Default::default())
                    .map_err(unreadable)?;
                (Network { notes: Vec::new(), ..network }, None)
            }
            Source::Generated { generator, rng_seed } => {
                (generator.generate(*rng_seed)?.into(), None)
            }
            Source::File(file) => {
                let (_, mut reader, fingerprint) = match unfinished {
                    Some(unfinished) => unfinished,
                    None => {
                        let bytes = (self.fetch)(&key.locator).map_err(Problem::new)?;
                        let text = text::decode(bytes).map_err(unreadable)?;
                        let fingerprint =
                            format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
                        (
                            key.clone(),
                            edge_list::Reader::new(text, file.reading).map_err(unreadable)?,
                            fingerprint,
                        )
                    }
                };
                let share = reader.advance(BYTES_PER_SLICE).map_err(unreadable)?;
                if share < 1.0 {
                    cache.reading = Some((key.clone(), reader, fingerprint));
                    return Ok(Loading::Partly(share));
                }
                (reader.finish().map_err(unreadable)?, Some(fingerprint))
            }
        };
        let loaded = Arc::new(Loaded { network, fingerprint, drawn: OnceLock::new() });
        cache.loaded = Some((key.clone(), loaded.clone()));
        Ok(Loading::Done(loaded))
    }
}

pub struct Worker {
    memory: Arc<Memory>,
    flood: Flood,
}

impl Worker {
    pub fn new(memory: Arc<Memory>) -> Self {
        Self { memory, flood: Flood::default() }
    }

    pub fn carry_out(&mut self, order: Order) -> Reply {
        order.task.run(&mut Context {
            memory: &self.memory,
            job: order.job,
            setup: order.setup,
            at_home: order.at_home,
            flood: &mut self.flood,
        })
    }
}

/// What a task may use.
pub struct Context<'a> {
    memory: &'a Memory,
    job: JobId,
    setup: Arc<Setup>,
    pub at_home: bool,
    pub flood: &'a mut Flood,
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

    pub fn prepared(&self) -> Outcome<Arc<Prepared>> {
        let mut cache = lock(&self.memory.model);
        if let Some((_, prepared)) = cache.as_ref().filter(|(known, _)| *known == self.setup) {
            return Ok(prepared.clone());
        }
        *cache = None;
        let name = source_name(&self.setup.network.source);
        let (diffusion, summary) = model::apply(&self.setup.model, &self.loaded()?.network, &name)?;
        let prepared = Arc::new(Prepared { diffusion, summary });
        *cache = Some((self.setup.clone(), prepared.clone()));
        Ok(prepared)
    }

    /// Keeps state for this job's later tasks at home, until the job ends.
    pub fn start_session(&self, state: impl Any + Send) {
        lock(&self.memory.sessions).insert(self.job, Box::new(state));
    }

    pub fn with_session<State: Any, T>(&self, work: impl FnOnce(&mut State) -> T) -> Outcome<T> {
        let mut sessions = lock(&self.memory.sessions);
        let state = sessions.get_mut(&self.job).and_then(|state| state.downcast_mut());
        let lost = || Problem::new("A worker was restarted during this job. Run it again.");
        state.map(work).ok_or_else(lost)
    }
}

/// Frees the state of a job that has ended.
#[derive(Serialize, Deserialize)]
pub struct Release;

impl Work for Release {
    type Output = ();

    fn run(self, context: &mut Context) -> Outcome<()> {
        lock(&context.memory.sessions).remove(&context.job);
        Ok(())
    }
}
