use crate::rig::{Rig, assert_mentions, dropped, number};
use kindling::engine::topics::ModelKind;
use kindling::formats::network::Direction;
use kindling::study::built_in::BuiltIn;
use kindling::study::problem::{Fix, Problem};
use kindling::study::request::NodeList;
use kindling::study::scenario::{JobKind, Method, Probabilities, Scenario, Source};
use kindling::study::workbench::{Action, Focus, Overlay};
use serde_json::json;

const CHAIN: &str = "a b 0.5\nb c 0.5\n";

fn chain_from_a() -> Rig {
    let mut rig = Rig::with_file(CHAIN);
    rig.set(NodeList::Seeds, "a");
    rig
}

fn file(text: &str) -> Action {
    dropped(&[("bad.txt", text)])
}

#[test]
fn own_seeds_are_scored_beside_the_exact_value() {
    let report = chain_from_a().report();
    assert_eq!(report["exact"], 1.75);
    assert!((number(&report["spread"]) - 1.75).abs() < 4.0 * number(&report["std_error"]));
    assert_eq!(report["probabilities"], "the file (column 3)");
}

#[test]
fn bad_input_names_the_place_and_the_remedy_and_changes_nothing() {
    let cases: Vec<(Action, &[&str])> = vec![
        (
            Action::SetList(NodeList::Seeds, "a\nzed".into()),
            &["Seeds, line 2", "\"zed\"", "such as \"a\""],
        ),
        (Action::SetList(NodeList::Seeds, "a, B".into()), &["\"B\"", "Did you mean \"b\"?"]),
        (
            Action::edit(|s| s.model.probabilities = Probabilities::Constant(30.0)),
            &["Probability: 30", "0.3 for 30%"],
        ),
        (
            Action::edit(|s| s.model.probabilities = Probabilities::Constant(f64::NAN)),
            &["Probability: NaN"],
        ),
        (Action::edit(|s| s.selection.k = 0), &["k is 0", "at least 1"]),
        (Action::edit(|s| s.sampling.runs = 1), &["Runs: 1", "Use 2 to"]),
        (Action::edit(|s| s.selection.epsilon = Some(0.7)), &["Epsilon: 0.7"]),
        (Action::edit(|s| s.selection.methods.clear()), &["Keep at least one"]),
        (
            Action::edit(|s| {
                (s.selection.k, s.selection.include) = (1, vec!["a".into(), "b".into()])
            }),
            &["Forced in", "Raise k"],
        ),
        (
            Action::edit(|s| {
                (s.selection.exclude, s.selection.include) = (vec!["a".into()], vec!["a".into()])
            }),
            &["both forced in"],
        ),
        (file("x y\nbroken\ny z"), &["bad.txt, line 2", "\"broken\"", "source and a target"]),
        (file("x y 0.1\ny z 30"), &["bad.txt, line 2", "\"30\"", "from 0 to 1"]),
        (file(""), &["bad.txt", "no arcs"]),
    ];
    let mut rig = chain_from_a();
    let (scenario, report) = (rig.bench.scenario(), rig.report());
    for (action, parts) in cases {
        rig.act(action);
        assert_mentions(rig.problem(), parts);
        rig.act(Action::Dismiss);
        assert_eq!((rig.bench.scenario(), rig.report()), (scenario.clone(), report.clone()));
    }
}

#[test]
fn overweight_nodes_are_refused_under_lt_until_the_user_has_them_scaled() {
    let mut rig = Rig::with_file("a c 0.7\nb c 0.7");
    rig.set(NodeList::Seeds, "a");
    rig.edit(|scenario| scenario.model.kind = ModelKind::Lt);
    assert_mentions(rig.problem(), &["node \"c\"", "sum to 1.4"]);
    assert_eq!(rig.bench.scenario().model.kind, ModelKind::Ic);
    rig.act(Action::Fix(Fix::Normalize));
    assert_eq!((&rig.report()["model"], &rig.report()["exact"]), (&json!("lt"), &json!(1.5)));
}

#[test]
fn weights_that_pass_one_by_rounding_are_accepted() {
    let mut rig =
        Rig::with_file(&(0..6).map(|source| format!("{source} z 0.167\n")).collect::<String>());
    rig.edit(|scenario| scenario.model.kind = ModelKind::Lt);
    rig.set(NodeList::Seeds, "0 1 2 3 4 5");
    assert_eq!(rig.report()["spread"], 7.0);
}

#[test]
fn an_old_result_is_never_current() {
    let mut rig = chain_from_a();
    for change in [
        |s: &mut Scenario| s.seeds = vec!["b".into()],
        |s: &mut Scenario| s.model.kind = ModelKind::Lt,
    ] {
        rig.bench.apply(Action::edit(change));
        rig.bench.advance(0.0);
        let results = &rig.bench.results;
        assert!(results.spread.latest().is_some() && results.spread.current().is_none());
        assert!(results.cascade.current().is_none() && rig.bench.report().is_none());
        while rig.step() {}
        assert_eq!(rig.report()["exact"], 1.5);
    }
}

#[test]
fn a_link_to_a_file_waits_for_it_and_then_gives_the_same_numbers() {
    let original = chain_from_a();
    let mut rig = Rig::showing(original.bench.scenario(), 1);
    assert_eq!(rig.bench.awaited_file().unwrap().1.name, "net.txt");
    rig.open("net.txt", "oops");
    assert!(rig.bench.awaited_file().is_some());
    rig.open("renamed.txt", CHAIN);
    assert_eq!(rig.report(), original.report());
    assert_eq!(rig.bench.opened().unwrap().all_notices().count(), 0);

    let mut rig = Rig::showing(original.bench.scenario(), 1);
    rig.open("net.txt", "a b 0.9");
    assert_mentions(
        rig.bench.opened().unwrap().all_notices().next().unwrap(),
        &["differs from the file"],
    );
}

#[test]
fn going_back_finds_a_file_again() {
    let mut rig = chain_from_a();
    let (scenario, report) = (rig.bench.scenario(), rig.report());
    rig.edit(|scenario| scenario.network = Source::BuiltIn(BuiltIn::Karate));
    assert!(rig.bench.scenario().seeds.is_empty());
    rig.act(Action::Restore(scenario.into()));
    assert_eq!(rig.report(), report);
}

#[test]
fn a_new_file_brings_its_own_probabilities() {
    let mut rig = chain_from_a();
    rig.edit(|scenario| scenario.model.probabilities = Probabilities::Constant(1.0));
    rig.open("other.txt", "a b 0.25");
    rig.set(NodeList::Seeds, "a");
    assert_eq!(rig.report()["exact"], 1.25);
}

#[test]
fn turning_the_direction_keeps_the_seeds() {
    let mut rig = chain_from_a();
    rig.edit(|scenario| {
        let Source::File(file) = &mut scenario.network else { panic!() };
        file.reading.direction = Some(Direction::Follows);
    });
    assert_eq!((&rig.report()["seeds"], &rig.report()["exact"]), (&json!(["a"]), &json!(1.0)));
}

#[test]
fn a_damaged_link_falls_back_on_the_first_screen() {
    let mut rig = Rig::new(1);
    rig.act(Action::Refuse(Problem::new("The link is damaged.")));
    assert_mentions(rig.problem(), &["damaged"]);
    assert_eq!(rig.bench.seeds_on_screen().len(), 6);
}

#[test]
fn chosen_seeds_carry_over_to_simulate_with_the_same_spread() {
    let mut rig = Rig::showing(Scenario::first_screen(), 2);
    let degree = rig.report()["compared"][1].clone();
    rig.act(Action::Focus(Focus { method: Some(Method::Degree), ..Focus::default() }));
    rig.act(Action::Show(Overlay::Chances));
    assert_eq!(rig.bench.results.spread.current().unwrap().estimate().mean, degree["spread"]);
    rig.act(Action::View(JobKind::Spread));
    assert_eq!(
        (&rig.report()["seeds"], &rig.report()["spread"]),
        (&degree["seeds"], &degree["spread"])
    );
}

#[test]
fn clicking_moves_a_node_between_lists() {
    let mut rig = chain_from_a();
    rig.act(Action::Toggle(NodeList::Include, 2));
    rig.act(Action::Toggle(NodeList::Exclude, 2));
    rig.act(Action::Toggle(NodeList::Seeds, 1));
    rig.act(Action::Toggle(NodeList::Seeds, 0));
    let scenario = rig.bench.scenario();
    assert_eq!(
        json!([scenario.seeds, scenario.selection.include, scenario.selection.exclude]),
        json!([["b"], [], ["c"]])
    );
}
