//! Keeps the user's files and the settings for each in IndexedDB, so that work survives a reload.

use crate::study::link;
use crate::study::scenario::{Role, Scenario};
use idb::{Database, DatabaseEvent, Error, Factory, ObjectStoreParams, TransactionMode};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

const DATABASE: &str = "kindling";
/// A browser refuses to open a database with an older version than it has.
const VERSION: u32 = 1;
/// From a fingerprint to a blob.
const FILES: &str = "files";
/// From a network's fingerprint to a pair: when it was last used, and its scenario as a link.
const WORK: &str = "work";
const MOST_KEPT: usize = 8;

/// It is opened for each use, so that another tab can always wipe or upgrade it.
async fn with_database<T>(
    work: impl AsyncFnOnce(&Database) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut request = Factory::new()?.open(DATABASE, Some(VERSION))?;
    request.on_upgrade_needed(|event| {
        for store in [FILES, WORK] {
            // A failure shows when the store is first used.
            let _ = event
                .database()
                .and_then(|database| database.create_object_store(store, ObjectStoreParams::new()));
        }
    });
    let database = request.await?;
    let outcome = work(&database).await;
    database.close();
    outcome
}

fn fingerprints(scenario: &Scenario) -> impl Iterator<Item = &String> {
    Role::ALL.into_iter().filter_map(|role| scenario.file(role)?.fingerprint.as_ref())
}

/// The latest first.
fn scenarios(records: Vec<JsValue>) -> Vec<Scenario> {
    let read = |record: JsValue| {
        let pair: Array = record.dyn_into().ok()?;
        Some((pair.get(0).as_f64()?, link::decode(&pair.get(1).as_string()?).ok()?))
    };
    let mut dated: Vec<(f64, Scenario)> = records.into_iter().filter_map(read).collect();
    dated.sort_by(|a, b| b.0.total_cmp(&a.0));
    dated.into_iter().map(|(_, scenario)| scenario).collect()
}

pub async fn list() -> Result<Vec<Scenario>, Error> {
    with_database(async |database| {
        let work = database.transaction(&[WORK], TransactionMode::ReadOnly)?.object_store(WORK)?;
        Ok(scenarios(work.get_all(None, None)?.await?))
    })
    .await
}

/// Those of a scenario's files that are kept.
pub async fn files_of(scenario: &Scenario) -> Result<Vec<(Role, Blob)>, Error> {
    with_database(async |database| {
        let files =
            database.transaction(&[FILES], TransactionMode::ReadOnly)?.object_store(FILES)?;
        let mut found = Vec::new();
        for role in Role::ALL {
            let Some(fingerprint) = scenario.file(role).and_then(|file| file.fingerprint.as_ref())
            else {
                continue;
            };
            let blob = files.get(JsValue::from(fingerprint))?.await?;
            found.extend(blob.and_then(|blob| Some((role, blob.dyn_into().ok()?))));
        }
        Ok(found)
    })
    .await
}

/// Returns whether it was stored, which it is not when the disk is full. The oldest work makes room.
pub async fn keep(scenario: &Scenario, blobs: Vec<(String, Blob)>) -> Result<bool, Error> {
    with_database(async |database| {
        let transaction = database.transaction(&[FILES, WORK], TransactionMode::ReadWrite)?;
        let (files, work) = (transaction.object_store(FILES)?, transaction.object_store(WORK)?);
        let key = |scenario: &Scenario| {
            JsValue::from(fingerprints(scenario).next().cloned().unwrap_or_default())
        };
        let record = Array::of2(&js_sys::Date::now().into(), &link::encode(scenario).into());
        work.put(&record, Some(&key(scenario)))?.await?;
        let mut kept = scenarios(work.get_all(None, None)?.await?);
        for old in kept.split_off(kept.len().min(MOST_KEPT)) {
            work.delete(key(&old))?.await?;
        }
        let stored: Vec<String> =
            files.get_all_keys(None, None)?.await?.iter().filter_map(JsValue::as_string).collect();
        for unused in stored
            .iter()
            .filter(|&stored| !kept.iter().flat_map(fingerprints).any(|used| used == stored))
        {
            files.delete(JsValue::from(unused))?.await?;
        }
        for (fingerprint, blob) in
            blobs.iter().filter(|(fingerprint, _)| !stored.contains(fingerprint))
        {
            files.put(blob, Some(&fingerprint.into()))?.await?;
        }
        Ok(transaction.commit()?.await?.is_committed())
    })
    .await
}

pub async fn wipe() -> Result<(), Error> {
    Factory::new()?.delete(DATABASE)?.await
}

pub fn is_from_newer_release(error: &Error) -> bool {
    matches!(error, Error::DomException(exception) if exception.name() == "VersionError")
}
