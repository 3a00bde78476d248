//! The Test view's results.

use super::Ui;
use super::chart::{ChartView, swatch};
use super::controls::switch;
use super::results::dated;
use crate::engine::statistics::Z_95;
use crate::formats::text::{counted, grouped};
use crate::study::charts;
use crate::study::jobs::evaluate::{Contender, Evaluated};
use crate::study::route::Part;
use crate::study::verdicts::{self, TESTS, contender_name};
use crate::study::wording::{decimal, duration};
use crate::study::workbench::Action;
use crate::web::Shared;
use yew::prelude::*;

pub fn view(ui: &Ui) -> Html {
    let slot = &ui.bench.results.evaluate;
    let Some(((_, request), evaluated)) = slot.latest() else { return html! {} };
    let [tic, air] = evaluated.topics.map(|topics| counted(topics as usize, "topic"));
    let basis = format!(
        "{} TIC had {tic}, and AIR and pLSA {air}. It took {}.",
        request.splits.last().map_or("", |&split| verdicts::split(split)),
        duration(evaluated.seconds)
    );
    dated(
        slot.current().is_some(),
        html! {
            <>
                <div class="headline stack tight">
                    <p class="lead">{ "Do the models predict actions that they have not seen?" }</p>
                    if evaluated.tested.len() == Contender::ALL.len() {
                        <ul class="guarantee">for verdict in verdicts::comparisons(evaluated) { <li>{ verdict }</li> }</ul>
                    }
                </div>
                <div class="stack tight">
                    { table(evaluated, ui.dark) }
                    <p class="help">{ format!("Area under the ROC curve: 1 is perfect, and 0.5 is chance. {basis}") }</p>
                </div>
                if ui.shows(Part::Charts) { <Curves evaluated={Shared::from(evaluated)} dark={ui.dark} /> }
                <div class="row" hidden={!ui.shows(Part::Views)}><button onclick={ui.on(|_| Action::UseLearned)}>{ "Choose seeds with the learned model" }</button></div>
            </>
        },
    )
}

fn table(evaluated: &Evaluated, dark: bool) -> Html {
    let best = |test: usize| {
        let aucs = evaluated.tested.iter().filter_map(|tested| tested.results[test].as_ref());
        aucs.fold(0.0, |best, roc| roc.auc.max(best))
    };
    html! {
        <table aria-label="Area under the curve" class="compact">
            <thead><tr><th>{ "Model" }</th>for (name, question) in TESTS { <th class="figure" title={question}>{ name }</th> }</tr></thead>
            <tbody>
                for tested in &evaluated.tested {
                    <tr>
                        <td><span class="pair">{ swatch(tested.contender as usize, dark) }{ contender_name(tested.contender) }</span></td>
                        for (test, roc) in tested.results.iter().enumerate() {
                            if let Some(roc) = roc {
                                <td class={classes!("figure", (roc.auc == best(test)).then_some("best"))}
                                    title={format!("± {}", decimal(Z_95 * roc.std_error, 3))}>{ decimal(roc.auc, 3) }</td>
                            } else {
                                <td class="figure help">{ "–" }</td>
                            }
                        }
                    </tr>
                }
            </tbody>
        </table>
    }
}

#[derive(PartialEq, Properties)]
struct CurvesProps {
    evaluated: Shared<Evaluated>,
    dark: bool,
}

#[component]
fn Curves(CurvesProps { evaluated, dark }: &CurvesProps) -> Html {
    let test = use_state_eq(|| 0);
    let (options, setter) = ([0, 1, 2, 3].map(|test| (test, TESTS[test].0)), test.setter());
    let rocs = evaluated.tested.iter().filter_map(|tested| tested.results[*test].as_ref());
    let sample = rocs.max_by(|a, b| a.std_error.total_cmp(&b.std_error)).map(|roc| {
        let [positives, negatives] =
            [roc.positives, roc.negatives].map(|count| grouped(count as u64));
        format!(
            "From {positives} adoptions and {negatives} other pairs, to within about {}.",
            decimal(Z_95 * roc.std_error, 3)
        )
    });
    html! {
        <div class="stack tight">
            { switch("Test", &options, *test, (move |test| setter.set(test)).into()) }
            <ChartView chart={charts::roc(evaluated, *test)} dark={*dark} />
            <p class="help">{ format!("{} {}", TESTS[*test].1, sample.unwrap_or_default()) }</p>
        </div>
    }
}
