//! Taking in the user's files, and letting them check and correct how each is read.

use super::draft::{Draft, HeldFile};
use super::{Action, Pending, Saved, Workbench};
use crate::engine::topics::ModelKind;
use crate::formats::reading::Reading;
use crate::study::crew::all;
use crate::study::jobs::intake::{Identify, Identity, Peek, Peeked, Unpacked};
use crate::study::jobs::open::Overview;
use crate::study::problem::{Outcome, Problem};
use crate::study::scenario::{Role, Scenario};

const LARGE_BYTES: u64 = 20_000_000;

pub struct Arrival {
    pub file: HeldFile,
    /// What it is for, if the user has said.
    pub role: Option<Role>,
    /// Its first [`TOP_BYTES`](crate::study::jobs::intake::TOP_BYTES).
    pub top: Vec<u8>,
}

pub(super) struct Review {
    /// What cancelling goes back to.
    before: Draft,
    /// The files that have come since, with what each is taken for.
    arrived: Vec<(Role, HeldFile)>,
}

impl Review {
    pub fn has_new_files(&self) -> bool {
        !self.arrived.is_empty()
    }
}

pub enum Revision {
    Open,
    Accept,
    Cancel,
    Read(Role, Box<dyn FnOnce(&mut Reading)>),
    /// Takes the file that has the first role for the second.
    Reassign(Role, Role),
    /// Takes a sheet of the network's workbook for a role.
    AddSheet(Role, String),
    Remove(Role),
}

impl Workbench {
    pub fn is_reviewing(&self) -> bool {
        self.review.is_some() && self.awaited_file().is_none()
    }

    /// Whether the files under review cannot be read as they are set.
    pub fn is_review_refused(&self) -> bool {
        self.review.is_some() && matches!(self.refusal, Some((_, Some(_))))
    }

    /// The latest look at a file under review.
    pub fn peeked(&self, role: Role) -> Option<&Peeked> {
        let ((_, keys), peeked) = self.previews.latest()?;
        let (at, locator) =
            (keys.iter().position(|key| key.0 == role)?, self.draft().files.remove(&role)?.locator);
        (keys[at].1.locator == locator).then(|| &peeked[at])
    }

    pub fn can_reassign(&self, role: Role) -> bool {
        self.review.iter().flat_map(|review| &review.arrived).any(|(own, _)| *own == role)
    }

    /// The network, if it is a file's and nobody has said which way its rows run.
    pub fn direction_in_doubt(&self) -> Option<&Overview> {
        let opened =
            self.opened().filter(|opened| opened.scenario.network == self.scenario().network)?;
        let is_told = opened.scenario.file(Role::Network)?.reading.direction.is_some();
        Some(&*opened.ready.overview).filter(|overview| !is_told && !overview.direction_stated)
    }

    /// Returns whether it started on new previews.
    pub(super) fn pursue_previews(&mut self) -> bool {
        // A look at a large file would hold up the reading of it.
        let is_loading = matches!(self.pending, Some(Pending::Loading(..)));
        let waits =
            |draft: &Draft| is_loading && draft.files.values().any(|file| file.bytes > LARGE_BYTES);
        let key =
            self.is_reviewing().then(|| self.draft()).filter(|draft| !waits(draft)).map(|draft| {
                let mut keys = draft.file_keys();
                keys.retain(|&(role, _)| role != Role::Model);
                (draft.sources().setup(None), keys)
            });
        self.previews.want(key, |(setup, keys)| {
            let peeks: Vec<Peek> =
                keys.iter().map(|(role, key)| Peek(*role, key.clone())).collect();
            self.scheduler.start(setup.clone(), async |crew, _| {
                crew.report("Reading the files", 0.0);
                all(peeks.into_iter().map(|peek| crew.anywhere(peek))).await
            })
        })
    }

    pub(super) fn identify(&mut self, arrivals: Vec<Arrival>) {
        let question = |arrival: &Arrival| Identify {
            name: arrival.file.name.clone(),
            locator: arrival.file.locator.clone(),
            top: arrival.top.clone(),
        };
        let questions: Vec<Identify> = arrivals.iter().map(question).collect();
        self.run_errand(
            self.draft().sources().setup(None),
            async |crew| {
                crew.report("Opening", 0.0);
                all(questions.into_iter().map(|question| crew.anywhere(question))).await
            },
            |bench, identities| {
                if let Err(problem) = bench.take_in(arrivals.into_iter().zip(identities).collect())
                {
                    bench.apply(Action::Refuse(problem));
                }
            },
        );
    }

    fn take_in(&mut self, arrivals: Vec<(Arrival, Identity)>) -> Outcome<()> {
        let (mut files, mut kind) = (Vec::new(), None);
        for (Arrival { file, role, .. }, identity) in arrivals {
            match identity {
                Identity::Project(unpacked) => self.open_project(file, unpacked)?,
                Identity::Scenario(text) => {
                    self.restore(Scenario::from_file(&file.name, &text)?);
                    self.place.leave_lesson();
                }
                Identity::Data(seeming) => files.push((role.or(seeming), file)),
                Identity::Workbook => files.push((role, HeldFile { is_workbook: true, ..file })),
                Identity::Model(own) => {
                    kind = Some(own);
                    files.push((Some(Role::Model), file));
                }
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        let before = self.draft();
        let mut taken: Vec<Role> = files.iter().filter_map(|(role, _)| *role).collect();
        let mut arrived = Vec::new();
        for (role, file) in files {
            let awaited = before.awaited().map(|(role, _)| role);
            // The preview then shows whether this guess is right, and lets the user swap them.
            let free = awaited
                .into_iter()
                .chain([Role::Network, Role::Log])
                .find(|role| !taken.contains(role));
            let Some(role) =
                role.or(free).filter(|role| arrived.iter().all(|(own, _)| own != role))
            else {
                return Err(Problem::new(format!(
                    "{}: another of these files seems to hold the same kind of data. Open them one at a time.",
                    file.name
                )));
            };
            taken.push(role);
            arrived.push((role, file));
        }
        let (draft, is_new) = with_files(before.clone(), &arrived, kind)?;
        if is_new {
            self.place.leave_lesson();
            let review = self.review.get_or_insert(Review { before, arrived: Vec::new() });
            review.arrived.retain(|(role, _)| !taken.contains(role));
            review.arrived.extend(arrived);
        }
        self.propose(draft);
        Ok(())
    }

    fn open_project(&mut self, project: HeldFile, unpacked: Unpacked) -> Outcome<()> {
        let scenario = Scenario::from_file(&project.name, &unpacked.scenario)?;
        let held = |&role: &Role| {
            Some((
                role,
                HeldFile { name: scenario.file(role)?.name.clone(), url: None, ..project.clone() },
            ))
        };
        let draft = Draft::new(scenario.clone(), unpacked.roles.iter().filter_map(held).collect());
        let model = unpacked.has_learned.then_some(project.locator);
        self.saved = Some(Saved { sources: draft.sources(), model, layout: unpacked.layout.0 });
        // A network that is open already would keep its own layout.
        (self.review, self.results.picture) = (None, Default::default());
        self.place.leave_lesson();
        self.propose(draft);
        Ok(())
    }

    pub(super) fn revise(&mut self, revision: Revision) {
        match revision {
            Revision::Open => {
                self.review = Some(Review { before: self.draft(), arrived: Vec::new() })
            }
            Revision::Accept if !self.is_review_refused() => self.review = None,
            Revision::Accept | Revision::Cancel => {
                self.review.take().into_iter().for_each(|review| self.propose(review.before))
            }
            Revision::Read(role, change) => self.edit(|scenario| {
                scenario.edit_file(role, |file| {
                    let source =
                        |reading: &Reading| (reading.sheet.clone(), reading.encoding.clone());
                    let before = source(&file.reading);
                    change(&mut file.reading);
                    // Other text is no surprise when the user has asked for it.
                    file.fingerprint.take_if(|_| source(&file.reading) != before);
                })
            }),
            Revision::Reassign(from, to) => {
                let Some(review) = &mut self.review else { return };
                let mut arrived = review.arrived.clone();
                for (role, _) in arrived.iter_mut().filter(|(role, _)| [from, to].contains(role)) {
                    *role = if *role == from { to } else { from };
                }
                match with_files(review.before.clone(), &arrived, None) {
                    Ok((draft, _)) => {
                        review.arrived = arrived;
                        self.propose(draft);
                    }
                    Err(problem) => self.refusal = Some((problem, Some(self.draft()))),
                }
            }
            Revision::AddSheet(role, sheet) => {
                let mut draft = self.draft();
                let Some(book) = draft.files.get(&Role::Network).cloned() else { return };
                draft.add_file(role, book);
                draft.scenario.edit_file(role, |file| file.reading.sheet = Some(sheet));
                self.propose(draft);
            }
            Revision::Remove(role) => {
                self.review
                    .iter_mut()
                    .for_each(|review| review.arrived.retain(|(own, _)| *own != role));
                self.edit(|scenario| scenario.remove_file(role));
            }
        }
    }
}

/// Also says whether any of them is data that the user has not seen read.
fn with_files(
    mut draft: Draft,
    files: &[(Role, HeldFile)],
    kind: Option<ModelKind>,
) -> Outcome<(Draft, bool)> {
    let (mut files, mut any_is_new) = (files.to_vec(), false);
    files.sort_by_key(|&(role, _)| role);
    for (role, file) in files {
        let owner = match role {
            Role::Nodes => Some((
                Role::Network,
                "a table of nodes belongs to a table of edges. Open that first",
            )),
            Role::Tags => {
                Some((Role::Log, "tags belong to the items of a log. Open the log first"))
            }
            _ => None,
        };
        if let Some((_, why)) = owner.filter(|&(owner, _)| draft.scenario.file(owner).is_none()) {
            return Err(Problem::new(format!("{}: {why}.", file.name)));
        }
        match (draft.add_file(role, file), role) {
            (true, Role::Model) => draft.scenario.set_kind(kind.unwrap_or_default()),
            (is_new, _) => any_is_new |= is_new,
        }
    }
    Ok((draft, any_is_new))
}
