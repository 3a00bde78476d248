//! Form controls. Each has a plain name, and may have a line of help.

use super::Ui;
use crate::formats::typed::Typed;
use crate::study::problem::Problem;
use crate::study::scenario::Scenario;
use crate::study::workbench::{Action, Focus};
use crate::web::browser;
use gloo_timers::callback::Timeout;
use web_sys::{HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

/// The help is outside the label, so that it is not part of the control's name.
pub fn field(label: &str, control: Html, help: &str) -> Html {
    html! {
        <div class="field">
            <label><span>{ label }</span>{ control }</label>
            if !help.is_empty() { <p class="help">{ help }</p> }
        </div>
    }
}

pub fn fold(summary: &str, contents: Html) -> Html {
    html! { <details><summary>{ summary }</summary><div class="stack">{ contents }</div></details> }
}

/// A row of buttons, one of them pressed.
pub fn switch<T: Copy + PartialEq + 'static>(
    label: &'static str,
    options: &[(T, &str)],
    chosen: T,
    on_choose: Callback<T>,
) -> Html {
    html! {
        <div class="switch" role="group" aria-label={label}>
            for &(value, name) in options {
                <button aria-pressed={(value == chosen).to_string()} onclick={on_choose.reform(move |_| value)}>{ name }</button>
            }
        </div>
    }
}

pub fn checkbox(label: Html, checked: bool, hint: &'static str, on_change: Callback<bool>) -> Html {
    let onchange = on_change
        .reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="check" title={hint}><input type="checkbox" {checked} {onchange} />{ label }</label> }
}

pub fn dropdown<T: Clone + 'static>(
    label: &str,
    options: Vec<(T, String)>,
    chosen: Option<usize>,
    help: &str,
    on_choose: Callback<T>,
) -> Html {
    let (values, names): (Vec<T>, Vec<String>) = options.into_iter().unzip();
    let on_choose = on_choose.reform(move |index: usize| values[index].clone());
    field(label, html! { <Dropdown label={label.to_owned()} {names} {chosen} {on_choose} /> }, help)
}

#[derive(PartialEq, Properties)]
pub struct DropdownProps {
    pub label: String,
    pub names: Vec<String>,
    pub chosen: Option<usize>,
    pub on_choose: Callback<usize>,
}

#[component]
pub fn Dropdown(props: &DropdownProps) -> Html {
    let (element, chosen) = (use_node_ref(), props.chosen.map_or(-1, |index| index as i32));
    // The `selected` attribute stops counting once the user has chosen, and a choice can be refused.
    let select = element.clone();
    use_effect(move || {
        select.cast::<HtmlSelectElement>().map_or((), |select| select.set_selected_index(chosen))
    });
    let onchange = props.on_choose.reform(|event: Event| {
        event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize
    });
    html! {
        <select ref={element} aria-label={props.label.clone()} {onchange}>
            for name in &props.names { <option>{ name }</option> }
        </select>
    }
}

impl Ui<'_> {
    /// The name in a table's row, which puts that row's seeds on the picture.
    pub(super) fn focus_button(&self, name: Html, pressed: bool, focus: Focus) -> Html {
        html! {
            <button class="plain name" aria-pressed={pressed.to_string()} title="Show these seeds" onclick={self.on(move |_| Action::Focus(focus))}>
                { name }
            </button>
        }
    }

    /// A number of the scenario. What is typed counts on Enter, or on leaving the field.
    pub(super) fn number<T: Typed>(
        &self,
        label: &'static str,
        value: T,
        help: &str,
        set: impl Fn(&mut Scenario, T) + Clone + 'static,
    ) -> Html {
        let on_commit = self.on(move |typed: String| match T::read(&typed) {
            Ok(value) => {
                let set = set.clone();
                Action::edit(move |scenario| set(scenario, value))
            }
            Err(error) => Action::Refuse(Problem::reading(label, &error)),
        });
        field(label, number_input(value.write(), on_commit), help)
    }
}

pub fn number_input(value: String, on_commit: Callback<String>) -> Html {
    html! { <LineInput {value} is_number=true {on_commit} /> }
}

/// `suggestions` is the id of a `datalist`.
pub fn text_input(
    value: String,
    suggestions: Option<&'static str>,
    on_commit: Callback<String>,
) -> Html {
    html! { <LineInput {value} {suggestions} is_number=false {on_commit} /> }
}

#[derive(PartialEq, Properties)]
struct LineInputProps {
    value: String,
    is_number: bool,
    #[prop_or_default]
    suggestions: Option<&'static str>,
    on_commit: Callback<String>,
}

/// Keeps what is being typed through redraws, and otherwise shows the value in force.
#[component]
fn LineInput(props: &LineInputProps) -> Html {
    let typed = use_state_eq(|| None::<String>);
    // What was committed stays until the page has been drawn again, which brings a new callback.
    let committed = use_mut_ref(|| None::<(Callback<String>, String)>);
    let read = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| typed.set(Some(read(&event)))
    };
    let onchange = {
        let (typed, committed, on_commit) =
            (typed.setter(), committed.clone(), props.on_commit.clone());
        move |event: Event| {
            committed.replace(Some((on_commit.clone(), read(&event))));
            on_commit.emit(read(&event));
            typed.set(None);
        }
    };
    let onblur = {
        let typed = typed.setter();
        move |_| typed.set(None)
    };
    let waiting =
        committed.borrow().clone().filter(|(to, _)| *to == props.on_commit).map(|(_, text)| text);
    let value = (*typed).clone().or(waiting).unwrap_or_else(|| props.value.clone());
    let (class, inputmode) = if props.is_number { ("number", "decimal") } else { ("line", "text") };
    html! { <input {class} {inputmode} list={props.suggestions} autocomplete="off" {value} {oninput} {onchange} {onblur} /> }
}

#[derive(PartialEq, Properties)]
pub struct TextEditorProps {
    pub label: &'static str,
    pub button: &'static str,
    pub help: &'static str,
    pub value: String,
    #[prop_or(3)]
    pub rows: u8,
    pub on_apply: Callback<String>,
}

/// Text that is refused stays in the box, to be corrected.
#[component]
pub fn TextEditor(props: &TextEditorProps) -> Html {
    let typed = use_state_eq(|| None::<String>);
    let setter = typed.setter();
    use_effect_with(props.value.clone(), move |_| setter.set(None));
    let value = (*typed).clone().unwrap_or_else(|| props.value.clone());
    let oninput = {
        let typed = typed.setter();
        move |event: InputEvent| {
            typed.set(Some(event.target_unchecked_into::<HtmlTextAreaElement>().value()))
        }
    };
    let (changed, text) = (value != props.value, value.clone());
    html! {
        <div class="stack tight">
            { field(props.label, html! { <textarea aria-label={props.label} rows={props.rows.to_string()} spellcheck="false" {value} {oninput} /> }, props.help) }
            <button disabled={!changed} onclick={props.on_apply.reform(move |_| text.clone())}>{ props.button }</button>
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyButtonProps {
    pub label: &'static str,
    pub hint: &'static str,
    pub text: Callback<(), String>,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn CopyButton(props: &CopyButtonProps) -> Html {
    let copied = use_state_eq(|| false);
    let (setter, text) = (copied.setter(), props.text.clone());
    let onclick = move |_| {
        let (setter, text) = (setter.clone(), text.emit(()));
        wasm_bindgen_futures::spawn_local(async move {
            if browser::copy(&text).await.is_err() {
                let _ =
                    browser::window().prompt_with_message_and_default("Copy it from here:", &text);
                return;
            }
            setter.set(true);
            Timeout::new(1_500, move || setter.set(false)).forget();
        });
    };
    html! {
        <button title={props.hint} {onclick} aria-live="polite">
            { props.children.clone() }<span>{ if *copied { "Copied" } else { props.label } }</span>
        </button>
    }
}

/// A dropdown over fixed options.
pub fn pick<T: Copy + PartialEq + 'static>(
    label: &str,
    options: &[(T, &str)],
    chosen: T,
    help: &str,
    on_choose: Callback<T>,
) -> Html {
    let index = options.iter().position(|&(value, _)| value == chosen);
    dropdown(
        label,
        options.iter().map(|&(value, name)| (value, name.to_owned())).collect(),
        index,
        help,
        on_choose,
    )
}
