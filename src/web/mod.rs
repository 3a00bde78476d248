//! The page: yew components, the canvas and the pool of web workers, around a
//! [`Workbench`](crate::study::workbench::Workbench).

mod address;
mod browser;
mod canvas;
mod intake;
mod library;
mod pool;
mod shell;
mod storage;
mod views;
mod worker;

pub use worker::{run_starter, run_worker};

use std::ops::Deref;
use std::rc::Rc;

pub fn run_page() {
    yew::Renderer::<views::App>::new().render();
}

/// Compares by identity, so that passing a large result as a property costs nothing.
struct Shared<T>(Rc<T>);

impl<T> From<&Rc<T>> for Shared<T> {
    fn from(value: &Rc<T>) -> Self {
        Self(value.clone())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
