//! One result of the workbench, kept in step with its inputs.

use crate::study::crew::Progress;
use crate::study::problem::Problem;
use crate::study::scheduler::Job;
use std::rc::Rc;

/// A result is keyed by all that it depends on, so an old one can never pass for current.
pub struct Slot<Key, T> {
    wanted: Option<Key>,
    /// The key of the last job started, and how that job stands.
    attempt: Option<(Key, Attempt<T>)>,
    shown: Option<(Key, Rc<T>)>,
}

enum Attempt<T> {
    Running(Job<T>),
    Done,
    Stopped,
    Failed(Problem),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// Nothing is wanted.
    Idle,
    Running(Progress),
    Done,
    Stopped,
    Failed(Problem),
}

impl Status {
    pub fn progress(self) -> Option<Progress> {
        if let Self::Running(progress) = self { Some(progress) } else { None }
    }
}

impl<Key, T> Default for Slot<Key, T> {
    fn default() -> Self {
        Self { wanted: None, attempt: None, shown: None }
    }
}

impl<Key: Clone + PartialEq, T> Slot<Key, T> {
    /// Cancels a job for any other key, and starts one for this key unless it has had one.
    /// Returns whether it started one.
    pub(super) fn want(&mut self, key: Option<Key>, start: impl FnOnce(&Key) -> Job<T>) -> bool {
        let Some(key) = key else {
            self.pause();
            return false;
        };
        let is_new = self.attempt.as_ref().is_none_or(|(attempted, _)| *attempted != key);
        if is_new {
            self.attempt = Some((key.clone(), Attempt::Running(start(&key))));
        }
        self.wanted = Some(key);
        is_new
    }

    pub(super) fn ask_to_finish(&self) {
        if let Some((_, Attempt::Running(job))) = &self.attempt {
            job.crew().ask_to_finish();
        }
    }

    /// Files the present job and result under settings that are known to give the same.
    pub(super) fn rekey(&mut self, change: impl Fn(&mut Key)) {
        let (attempted, shown) =
            (self.attempt.as_mut().map(|(key, _)| key), self.shown.as_mut().map(|(key, _)| key));
        [attempted, shown, self.wanted.as_mut()].into_iter().flatten().for_each(change);
    }

    pub fn status(&self) -> Status {
        match self.attempt.as_ref().filter(|_| self.wanted.is_some()) {
            None => Status::Idle,
            Some((_, Attempt::Running(job))) => Status::Running(job.crew().progress()),
            Some((_, Attempt::Done)) => Status::Done,
            Some((_, Attempt::Stopped)) => Status::Stopped,
            Some((_, Attempt::Failed(problem))) => Status::Failed(problem.clone()),
        }
    }

    /// The result, whole or partial, for the present settings.
    pub fn current(&self) -> Option<&Rc<T>> {
        self.latest()
            .filter(|(key, _)| Some(*key) == self.wanted.as_ref())
            .map(|(_, result)| result)
    }

    pub fn finished(&self) -> Option<&Rc<T>> {
        self.current().filter(|_| self.status() == Status::Done)
    }

    /// The last result, which may be for older settings.
    pub fn latest(&self) -> Option<(&Key, &Rc<T>)> {
        self.shown.as_ref().map(|(key, result)| (key, result))
    }
}

/// What can be done to a slot of any kind.
pub(super) trait Controls {
    /// Takes in what the job has come up with. Returns whether there was anything.
    fn collect(&mut self) -> bool;
    /// Wants nothing for now. A finished result is kept, in case it is wanted again.
    fn pause(&mut self);
    fn stop(&mut self);
    /// Lets a stopped or failed job start again.
    fn retry(&mut self);
}

impl<Key: Clone, T> Controls for Slot<Key, T> {
    fn collect(&mut self) -> bool {
        let Some((key, attempt)) = &mut self.attempt else { return false };
        let Attempt::Running(job) = attempt else { return false };
        let (mut result, outcome) = (job.take_partial(), job.take_outcome());
        let any = result.is_some() || outcome.is_some();
        match outcome {
            Some(Ok(whole)) => (result, *attempt) = (Some(whole), Attempt::Done),
            Some(Err(problem)) => *attempt = Attempt::Failed(problem),
            None => {}
        }
        if let Some(result) = result {
            self.shown = Some((key.clone(), Rc::new(result)));
        }
        any
    }

    fn pause(&mut self) {
        self.wanted = None;
        self.attempt.take_if(|(_, attempt)| matches!(attempt, Attempt::Running(_)));
    }

    fn stop(&mut self) {
        if let Some((_, attempt @ Attempt::Running(_))) = &mut self.attempt {
            *attempt = Attempt::Stopped;
        }
    }

    fn retry(&mut self) {
        self.attempt
            .take_if(|(_, attempt)| matches!(attempt, Attempt::Stopped | Attempt::Failed(_)));
    }
}
