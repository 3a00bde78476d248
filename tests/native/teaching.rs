use crate::rig::{Rig, assert_mentions, number};
use kindling::engine::diffusion::{Diffusion, Model};
use kindling::engine::graph::Graph;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::topics::ModelKind;
use kindling::engine::trace::Trace;
use kindling::study::lesson::{self, Index, Lesson};
use kindling::study::request::NodeList;
use kindling::study::route::{Part, Route};
use kindling::study::scenario::{JobKind, Scenario, Source};
use kindling::study::workbench::{Action, Hit, Overlay, Stroke, Tool};

fn asks_before(scenario: Scenario) -> Option<String> {
    let mut rig = Rig::new(1);
    rig.bench
        .apply(Action::Visit(Route { scenario: Some(scenario), ..Route::default() }.into(), None));
    let excess = rig.bench.awaited_click().map(str::to_owned);
    assert_eq!(rig.step(), excess.is_none());
    excess
}

#[test]
fn a_link_alone_starts_no_large_job() {
    let karate = r#""network": {"built_in": "karate"}"#;
    let grid = |side| {
        format!(
            r#""network": {{"generated": {{"generator": {{"grid": {{"rows": {side}, "columns": {side}}}}}, "rng_seed": 1}}}}"#
        )
    };
    for (json, named) in [
        (grid(2_000), "4,000,000 nodes"),
        (format!(r#"{karate}, "sampling": {{"runs": 1000000000}}"#), "1,000,000,000 runs"),
        (format!(r#"{}, "job": "select", "selection": {{"k": 9000}}"#, grid(100)), "9,000 seeds"),
        (
            format!(
                r#"{}, "job": "select", "selection": {{"k": 99, "methods": ["greedy"]}}"#,
                grid(100)
            ),
            "greedy",
        ),
        (
            format!(
                r#"{karate}, "job": "learn", "log": "planted", "learning": {{"iterations": 99999, "restarts": 30}}"#
            ),
            "learning",
        ),
        (format!(r#"{karate}, "job": "sample", "race": {{"budget": 900000000}}"#), "samples"),
    ] {
        let scenario = Scenario::from_json(&format!(r#"{{"version": 1, {json}}}"#)).unwrap();
        assert_mentions(&asks_before(scenario).unwrap(), &[named]);
    }
}

#[test]
fn every_file_of_the_library_is_listed_and_valid() {
    let read = |name: &str| {
        let path = lesson::path(name).unwrap();
        (std::fs::read_to_string(format!("static/{path}")).unwrap(), path)
    };
    let Index { lessons, gallery } = lesson::parse("", &read("index").0).unwrap();
    assert_eq!(
        std::fs::read_dir("static/lessons").unwrap().count(),
        1 + lessons.len() + gallery.len()
    );
    for name in lessons.iter().chain(&gallery) {
        let (text, path) = read(name);
        let lesson = Lesson::read(&path, &text).unwrap();
        for step in 0..lesson.steps.len() {
            assert_eq!(asks_before(lesson.scenario(step, None).unwrap()), None, "{name}");
        }
        let steps = lesson.steps;
        assert!(
            steps.iter().all(|step| step.question.is_some() == lessons.contains(name)),
            "{name}"
        );
    }
    assert!(lesson::path("../secret").is_err());
}

#[test]
fn an_address_restores_how_the_page_shows_its_scenario() {
    let mut rig = Rig::showing(Scenario::first_screen(), 1);
    rig.act(Action::Show(Overlay::Chances));
    rig.act(Action::arrange(|route| {
        route.embed = Some(Part::join(&Part::ALL.map(|(part, _)| part)))
    }));
    let (route, mut other) = (rig.bench.route().unwrap(), Rig::new(2));
    other.act(Action::Visit(
        Route::read(&format!("{}&utm_source=mail", route.write())).unwrap().into(),
        None,
    ));
    assert_eq!((other.bench.route().unwrap(), other.report()), (route, rig.report()));
    assert_eq!(other.bench.place.parts().unwrap().len(), Part::ALL.len());
    assert_mentions(
        &Route::read("#embed=timeline.sedes").unwrap_err().message,
        &["`sedes`", "`seeds`"],
    );
}

#[test]
fn a_file_enters_the_link_only_when_the_user_draws_on_it_and_undo_takes_it_out() {
    let mut rig = Rig::with_file("ann secret 0.5\nsecret bo 0.5");
    rig.set(NodeList::Seeds, "ann");
    let before = rig.bench.scenario();
    assert!(!before.to_json().contains("secret"));
    rig.act(Action::Sketch(Stroke::Begin));
    assert_eq!(Rig::showing(rig.bench.scenario(), 1).report()["exact"], 1.75);
    rig.act(Action::Sketch(Stroke::Take(Some(Tool::Cut))));
    for _ in 0..3 {
        rig.act(Action::Sketch(Stroke::Touch(Hit::Node(0))));
    }
    assert_mentions(rig.problem(), &["no nodes"]);
    for _ in 0..2 {
        rig.act(Action::Sketch(Stroke::Undo));
    }
    assert!(
        matches!(rig.bench.scenario().network, Source::Drawn(_)) && rig.report()["exact"] == 1.75
    );
    rig.act(Action::Sketch(Stroke::Undo));
    assert_eq!(rig.bench.scenario(), before);
}

#[test]
fn a_drawing_with_no_arcs_runs_in_every_view_of_a_model() {
    let json = r#"{"version": 1, "network": {"drawn": {"nodes": [["A", [0, 0]]], "arcs": []}}, "seeds": ["A"]}"#;
    let mut rig = Rig::showing(Scenario::from_json(json).unwrap(), 1);
    for job in [JobKind::Select, JobKind::Robust, JobKind::Sample, JobKind::Spread] {
        rig.act(Action::View(job));
        assert_eq!(rig.report()["seeds"][0], "A");
    }
}

#[test]
fn two_models_are_compared_world_by_world_at_any_worker_count() {
    let mut rig = Rig::with_file("a c 0.3\nb c 0.5");
    rig.set(NodeList::Seeds, "a,b");
    rig.edit(|scenario| {
        (scenario.rival.shown, scenario.rival.kind, scenario.sampling.settling) =
            (true, Some(ModelKind::Lt), true)
    });
    let report = rig.report();
    let [difference, error] =
        ["difference", "difference_std_error"].map(|name| number(&report["rival"][name]));
    assert!((difference - 0.15).abs() < 4.0 * error);
    assert_eq!(report["settling"].as_array().unwrap().last().unwrap()[1], report["spread"]);
    let mut other = Rig::showing(rig.bench.scenario(), 7);
    other.open("net.txt", "a c 0.3\nb c 0.5");
    assert_eq!(other.report(), report);
}

#[test]
fn a_reverse_sample_holds_a_node_as_often_as_that_node_reaches_its_root() {
    for (model, exact) in [(Model::Ic, 0.4375), (Model::Lt, 0.5)] {
        let graph = Graph::from_arcs(4, [(0, 1), (0, 2), (1, 3), (2, 3)].into_iter());
        let (diamond, stream) = (
            Diffusion::new(graph.into(), model, vec![0.5; 4]).unwrap(),
            Stream::new(1, Purpose::Trace),
        );
        let holds_top = |&world: &u64| {
            Trace::backwards(&diamond, 3, stream.world(world)).activation(0).is_some()
        };
        assert!(
            ((0..20_000).filter(holds_top).count() as f64 / 20_000.0 - exact).abs() < 0.014,
            "{model:?}"
        );
    }
}
