//! The yew components. They show the workbench and emit actions, and decide nothing themselves.

mod app;
mod chart;
mod controls;
mod dialog;
mod drawing_setup;
mod evaluate;
mod export;
mod files_setup;
mod guide;
mod header;
mod icons;
mod item_setup;
mod learn;
mod learn_setup;
mod legend;
mod maximize;
mod model_setup;
mod network_setup;
mod node_table;
mod race;
mod report;
mod results;
mod review;
mod rival_setup;
mod robust;
mod robust_setup;
mod search;
mod seeds_setup;
mod setup;
mod share;
mod shelf;
mod simulate;
mod stage;
mod timeline;

pub use app::App;

use super::shell::Shell;
use crate::study::route::Part;
use crate::study::scenario::Scenario;
use crate::study::workbench::{Action, Workbench};
use dialog::Dialog;
use stage::Remote;
use std::rc::Rc;
use yew::{Callback, UseStateSetter};

/// What every part of the page is drawn from.
struct Ui<'a> {
    shell: &'a Rc<Shell>,
    bench: &'a Workbench,
    scenario: Scenario,
    dark: bool,
    /// Nothing where everything shows.
    parts: Option<Vec<Part>>,
    canvas: &'a Remote,
    set_dialog: UseStateSetter<Option<Dialog>>,
}

impl Ui<'_> {
    fn shows(&self, part: Part) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts.contains(&part))
    }

    fn open<T>(&self, dialog: Option<Dialog>) -> Callback<T> {
        let set_dialog = self.set_dialog.clone();
        Callback::from(move |_| set_dialog.set(dialog))
    }

    fn on<T: 'static>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let shell = self.shell.clone();
        Callback::from(move |input| shell.act(action(input)))
    }

    fn edit<T: 'static>(&self, change: impl Fn(&mut Scenario, T) + Clone + 'static) -> Callback<T> {
        self.on(move |input| {
            let change = change.clone();
            Action::edit(move |scenario| change(scenario, input))
        })
    }
}
