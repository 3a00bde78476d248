//! How files reach the workbench: from the user, from a URL, or from this device's storage.

use super::shell::Shell;
use super::{browser, storage};
use crate::formats::bounded::check_file;
use crate::study::jobs::intake::TOP_BYTES;
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{Role, Scenario};
use crate::study::workbench::{Action, Arrival, HeldFile};
use std::collections::BTreeMap;
use std::rc::Rc;
use web_sys::{Blob, Url};

const NOT_KEPT: &str = "The browser will not store your files, as its storage is full or blocked. \
                        A reload will ask for them again. Export a project to keep your work.";

const TOO_NEW: &str = "What this browser has stored is in a format newer than version 1, so this Kindling leaves it \
                       alone and keeps nothing. Reload with a connection, to get the newer release.";

#[derive(Default)]
pub struct Intake {
    /// By locator.
    blobs: BTreeMap<String, Blob>,
    /// The last address that was fetched unasked, so that a failure is not repeated.
    fetched: Option<String>,
    last_kept: Option<Scenario>,
    /// From a wipe until the next file is opened.
    is_wiped: bool,
    pub kept: Vec<Scenario>,
    pub warning: Option<&'static str>,
}

impl Intake {
    fn hold(&mut self, name: String, blob: Blob, url: Option<String>) -> HeldFile {
        let (locator, bytes) = (browser::locate(&blob), blob.size() as u64);
        self.blobs.insert(locator.clone(), blob);
        HeldFile { name, locator, bytes, url, is_workbook: false }
    }
}

/// Nothing unless it is an address on the web, whole or relative to the page.
pub fn parse_url(address: &str) -> Option<Url> {
    let url = Url::new_with_base(address, &browser::window().location().href().ok()?).ok()?;
    ["http:", "https:"].contains(&url.protocol().as_str()).then_some(url)
}

fn is_beside_page(address: &str) -> bool {
    parse_url(address).is_some_and(|url| Ok(url.origin()) == browser::window().location().origin())
}

impl Shell {
    /// Opens data files, a scenario or a project. `role` is what the files are for, if the user has said.
    pub fn open(self: &Rc<Self>, role: Option<Role>, files: Vec<(String, Blob)>) {
        self.attend(async move |shell| {
            let mut arrivals = Vec::new();
            for (name, blob) in files {
                arrivals.push(shell.receive(role, name, blob, None).await?);
            }
            Ok(Some(Action::OpenFiles(arrivals)))
        });
    }

    pub fn open_url(self: &Rc<Self>, role: Option<Role>, address: String) {
        self.attend(async move |shell| {
            let address = address.trim();
            let refuse = |why: &str| Problem::new(format!("{address}: {why}"));
            let url = parse_url(address).ok_or_else(|| {
                refuse("this is no address on the web. Give one that starts with https://.")
            })?;
            let blob = browser::fetch(&url.href(), !is_beside_page(address)).await;
            let blob = blob.map_err(|why| {
                refuse(&format!("{why}. Check the address, or download the file and drop it here."))
            })?;
            let name = url
                .pathname()
                .rsplit('/')
                .find(|part| !part.is_empty())
                .map_or(url.host(), str::to_owned);
            let name = js_sys::decode_uri_component(&name).map_or(name, String::from);
            Ok(Some(Action::OpenFiles(vec![
                shell.receive(role, name, blob, Some(address.to_owned())).await?,
            ])))
        });
    }

    async fn receive(
        &self,
        role: Option<Role>,
        name: String,
        blob: Blob,
        url: Option<String>,
    ) -> Outcome<Arrival> {
        let unreadable = |_| {
            Problem::new(format!(
                "{name}: the browser could not read it. Check that it is a file, and choose it again."
            ))
        };
        check_file(blob.size() as u64).map_err(|error| Problem::reading(&name, &error))?;
        let copy = browser::snapshot(&blob).await.map_err(unreadable)?;
        let top = copy.slice_with_i32_and_i32(0, TOP_BYTES as i32).map_err(unreadable)?;
        let top = browser::bytes(&top).await.map_err(unreadable)?;
        let mut intake = self.intake.borrow_mut();
        intake.is_wiped = false;
        Ok(Arrival { file: intake.hold(name, copy, url), role, top })
    }

    /// Hands the workbench those of a scenario's files that this device has kept.
    pub(super) async fn recall(&self, scenario: &Scenario) {
        let is_held = |role| {
            let fingerprint = scenario.file(role).and_then(|file| file.fingerprint.as_ref());
            fingerprint.is_none_or(|fingerprint| self.bench.borrow().holds(fingerprint))
        };
        if Role::ALL.into_iter().all(is_held) {
            return;
        }
        let held = |(role, blob)| {
            let file = scenario.file(role).filter(|_| !is_held(role))?;
            Some((
                file.fingerprint.clone()?,
                self.intake.borrow_mut().hold(file.name.clone(), blob, file.url.clone()),
            ))
        };
        let files = storage::files_of(scenario)
            .await
            .unwrap_or_default()
            .into_iter()
            .filter_map(held)
            .collect();
        self.bench.borrow_mut().apply(Action::Recall(files));
    }

    /// A file on another site waits for a click.
    pub(super) fn fetch_what_is_beside(self: &Rc<Self>) {
        let bench = self.bench.borrow();
        let wanted = bench.awaited_file().and_then(|(role, file)| Some((role, file.url.clone()?)));
        let before = std::mem::replace(
            &mut self.intake.borrow_mut().fetched,
            wanted.clone().map(|(_, url)| url),
        );
        if let Some((role, url)) =
            wanted.filter(|(_, url)| Some(url) != before.as_ref() && is_beside_page(url))
        {
            self.open_url(Some(role), url);
        }
    }

    /// Lets go of the files that were refused or cancelled.
    pub(super) fn release_files(&self) {
        let bench = self.bench.borrow();
        self.intake.borrow_mut().blobs.retain(|locator, _| {
            bench.may_read(locator) || Url::revoke_object_url(locator).is_err()
        });
    }

    pub(super) fn keep_work(self: &Rc<Self>) {
        let (bench, mut intake) = (self.bench.borrow(), self.intake.borrow_mut());
        let (files, is_own) =
            (bench.held_files(), bench.place.route.embed.is_none() && bench.place.lesson.is_none());
        let is_news = |scenario: &&Scenario| intake.last_kept.as_ref() != Some(*scenario);
        let Some(scenario) = bench.settled_scenario().filter(is_news).cloned() else { return };
        if files.is_empty() || !is_own || intake.is_wiped {
            return;
        }
        let blob = |(fingerprint, file): (String, HeldFile)| {
            Some((fingerprint, intake.blobs.get(&file.locator)?.clone()))
        };
        let blobs = files.into_iter().filter_map(blob).collect();
        intake.last_kept = Some(scenario.clone());
        self.attend(async move |shell| {
            let warning = match storage::keep(&scenario, blobs).await {
                Ok(true) => None,
                Err(error) if storage::is_from_newer_release(&error) => Some(TOO_NEW),
                _ => Some(NOT_KEPT),
            };
            shell.intake.borrow_mut().warning = warning;
            shell.list_kept().await;
            Ok(None)
        });
    }

    pub(super) async fn list_kept(&self) {
        let kept = storage::list().await.unwrap_or_default();
        self.intake.borrow_mut().kept = kept;
    }

    pub fn wipe(self: &Rc<Self>) {
        self.attend(async |shell| {
            shell.intake.borrow_mut().is_wiped = true;
            let remedy =
                "The browser did not wipe its storage. Clear this site's data in its settings.";
            storage::wipe().await.map_err(|_| Problem::new(remedy))?;
            let mut intake = shell.intake.borrow_mut();
            (intake.kept, intake.last_kept) = (Vec::new(), None);
            Ok(None)
        });
    }
}
