//! The list of lessons, or of the gallery's experiments.

use super::Ui;
use super::guide::address_of;
use crate::study::route::Shelf;
use crate::study::workbench::Action;
use yew::prelude::*;

pub fn view(ui: &Ui, shelf: Shelf) -> Html {
    let (title, class, lead) = match shelf {
        Shelf::Lessons => {
            ("Lessons", "cards numbered", "Each takes a few minutes, and every figure is live.")
        }
        Shelf::Gallery => (
            "Gallery",
            "cards",
            "The papers' experiments, run in your browser on built-in or generated data.",
        ),
    };
    let library = ui.shell.library.borrow();
    let body = html! {
        <>
            <p class="help">{ lead }</p>
            <ol {class}>
                for (name, lesson) in library.on(shelf) {
                    <li><a href={address_of(ui, name, 0)}><strong>{ &lesson.title }</strong><span>{ &lesson.summary }</span></a></li>
                }
            </ol>
        </>
    };
    ui.dialog(title, "wide-dialog", ui.on(|()| Action::arrange(|route| route.shelf = None)), body)
}
