//! Files and links as earlier releases wrote them. Add fixtures for a new version, and never edit one.

use crate::command_line::{refusal, report};
use crate::rig::{Rig, arrival, assert_mentions, timeless};
use kindling::engine::generate::Generator;
use kindling::engine::topics::ModelKind;
use kindling::formats::{edge_list, model_file};
use kindling::study::link;
use kindling::study::route::Route;
use kindling::study::scenario::{Item, JobKind, Method, Probabilities, Scenario, Source};
use kindling::study::workbench::Action;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"))
}

pub fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name)).unwrap()
}

pub fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn linked(name: &str) -> Scenario {
    let address = text(name);
    Route::read(address[address.find('#').unwrap()..].trim()).unwrap().scenario.unwrap()
}

#[track_caller]
fn assert_selects_as_recorded(Scenario { job, selection, sampling, .. }: &Scenario) {
    assert_eq!((*job, selection.k, sampling.runs, sampling.rng_seed), (JobKind::Select, 2, 500, 7));
    assert_eq!(selection.methods, [Method::Rr, Method::Degree]);
    assert_eq!(selection.exclude, ["3"]);
}

#[test]
fn links_of_version_1_open() {
    let scenario = linked("link-1.txt");
    assert_selects_as_recorded(&scenario);
    let generator = Generator::WattsStrogatz { nodes: 20, neighbours: 4, rewire: 0.25 };
    assert_eq!(scenario.network, Source::Generated { generator, rng_seed: 5 });
    assert_eq!(
        (scenario.model.kind, scenario.model.probabilities),
        (ModelKind::Lt, Probabilities::Wc)
    );
    assert_eq!(timeless(report(folder(), "run link-1.txt")), Rig::showing(scenario, 1).report());

    let drawn = linked("link-1-drawing.txt");
    let Source::Drawn(drawing) = &drawn.network else { panic!("it has no drawing") };
    assert_eq!(
        (drawing.place("C"), drawing.probability("Zoë", "C")),
        (Some([6.0, 3.5]), Some(0.25))
    );
    assert_eq!(Rig::showing(drawn, 1).report()["exact"], 1.625);
}

#[test]
fn a_scenario_and_a_model_of_version_1_open() {
    let scenario = Scenario::from_file("", &text("scenario-1.json")).unwrap();
    assert_selects_as_recorded(&scenario);
    assert_eq!(scenario.model.item, Item::Mix(vec![0.75, 0.25]));
    let result = report(folder(), "run scenario-1.json");
    assert_mentions(result["probabilities"].as_str().unwrap(), &["model-1.json", "2 topics"]);

    let network = edge_list::read(&text("network.txt"), &Default::default()).unwrap();
    let (kind, _, model) = model_file::read(&text("model-1.json"), &network).unwrap();
    let recorded: Value = serde_json::from_str(&text("model-1.json")).unwrap();
    assert_eq!((kind, model.topics(), model.items.len()), (ModelKind::Tic, 2, 12));
    assert_eq!(json!(model.by_topic.rows().collect::<Vec<_>>()), recorded["by_topic"]);
}

#[test]
fn a_project_of_version_1_opens() {
    let mut rig = Rig::new(1);
    rig.act(Action::OpenFiles(vec![arrival("p.kindling", &bytes("project-1.kindling"))]));
    assert_selects_as_recorded(&rig.bench.scenario());
    assert_eq!(rig.bench.scenario().model.probabilities, Probabilities::Learned);
    // The project holds the parameters of the model file.
    let same = report(folder(), "run scenario-1.json");
    for result in [rig.report(), report(folder(), "run project-1.kindling")] {
        assert_eq!([&result["seeds"], &result["spread"]], [&same["seeds"], &same["spread"]]);
    }
}

#[test]
fn a_newer_version_of_each_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("link.txt", link::encode(&Scenario { version: 99, ..linked("link-1.txt") }).as_bytes());
    write("scenario.json", br#"{"version": 99, "network": "of a new kind"}"#);
    write("model.json", br#"{"kindling_model": 99, "kind": "new"}"#);
    let manifest = br#"{"kindling_project": 99, "parts": ["of a new kind"]}"#;
    write("p.kindling", &zipped(&[("kindling-project.json", manifest)]));
    for (command, name) in [
        ("run", "link.txt"),
        ("run", "scenario.json"),
        ("run", "p.kindling"),
        ("select karate -k 1 --params", "model.json"),
    ] {
        let message = refusal(folder.path(), &format!("{command} {name}"));
        assert_mentions(&message, &[name, "version 99", "version 1", "newer"]);
    }
}
