//! What comes in front of the workbench: one dialog at a time, and a refusal.

use super::icons::Icon;
use super::{Ui, export, report, review, share, shelf};
use crate::study::workbench::Action;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Export,
    Report,
    Share,
}

pub fn view(ui: &Ui, asked: Option<Dialog>) -> Option<Html> {
    if ui.bench.is_reviewing() {
        return Some(review::view(ui));
    }
    ui.bench.place.route.shelf.map(|which| shelf::view(ui, which)).or_else(|| match asked? {
        Dialog::Export => Some(export::view(ui)),
        Dialog::Report => report::view(ui),
        Dialog::Share => Some(share::view(ui)),
    })
}

pub fn refusal(ui: &Ui) -> Html {
    let Some(problem) = ui.bench.problem() else { return html! {} };
    let can_mend = ui.bench.is_review_refused();
    html! {
        <div class="refusal" role="alert">
            <div>
                <p>{ &problem.message }</p>
                <p class="row">
                    for fix in &problem.fixes {
                        <button onclick={let fix = fix.clone(); ui.on(move |_| Action::Fix(fix.clone()))}>{ fix.label() }</button>
                    }
                    <span class="help">{ "Nothing was changed." }</span>
                </p>
            </div>
            if !can_mend { { Icon::Close.button("Dismiss", ui.on(|_| Action::Dismiss)) } }
        </div>
    }
}

impl Ui<'_> {
    /// Nothing behind it can be reached, so a refusal shows inside it.
    pub(super) fn dialog(
        &self,
        title: &'static str,
        class: &'static str,
        on_close: Callback<()>,
        body: Html,
    ) -> Html {
        html! { <Modal key={title} {title} {class} {on_close}>{ refusal(self) }{ body }</Modal> }
    }
}

#[derive(PartialEq, Properties)]
struct ModalProps {
    title: &'static str,
    class: &'static str,
    on_close: Callback<()>,
    children: Html,
}

#[component]
fn Modal(props: &ModalProps) -> Html {
    let element = use_node_ref();
    let dialog = element.clone();
    use_effect_with((), move |()| {
        let dialog: HtmlDialogElement = dialog.cast().expect("it is mounted");
        let _ = dialog.show_modal();
        // Closing it hands the focus back to what opened it.
        move || dialog.close()
    });
    html! {
        <dialog ref={element} class={props.class} aria-label={props.title} oncancel={props.on_close.reform(|_| ())}>
            <div class="title">
                <h2>{ props.title }</h2>
                { Icon::Close.button("Close", props.on_close.reform(|_| ())) }
            </div>
            <div class="stack loose">{ props.children.clone() }</div>
        </dialog>
    }
}
