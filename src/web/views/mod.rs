//! The yew components. They show the workbench and emit actions, and decide nothing themselves.

mod app;
mod chart;
mod controls;
mod evaluate;
mod header;
mod icons;
mod item_setup;
mod learn;
mod learn_setup;
mod maximize;
mod model_setup;
mod network_setup;
mod node_table;
mod race;
mod results;
mod robust;
mod robust_setup;
mod search;
mod seeds_setup;
mod simulate;
mod stage;
mod timeline;

pub use app::App;

use super::shell::Shell;
use crate::study::scenario::Scenario;
use crate::study::workbench::{Action, Workbench};
use std::rc::Rc;
use yew::Callback;

/// What every part of the page is drawn from.
struct Ui<'a> {
    shell: &'a Rc<Shell>,
    bench: &'a Workbench,
    scenario: Scenario,
    dark: bool,
}

impl Ui<'_> {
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
