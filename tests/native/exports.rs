use crate::rig::{Rig, arrival, assert_mentions, dropped};
use kindling::formats::export::sheet::{guarded, unguarded};
use kindling::formats::project::{self, Part};
use kindling::study::jobs::export::Export;
use kindling::study::request::NodeList;
use kindling::study::scenario::{JobKind, Method, Scenario};
use kindling::study::workbench::Action;
use proptest::prelude::*;

const ODD: &str =
    "source,target,p\n=1+1,<b>x</b>,0.5\n<b>x</b>,\"Zoë, \"\"Z\"\" & co\",0.25\n=1+1,-7,1\n";

fn reopened(name: &str, bytes: &[u8]) -> Rig {
    let mut rig = Rig::showing(Scenario::first_screen(), 1);
    rig.act(Action::OpenFiles(vec![arrival(name, bytes)]));
    rig
}

#[test]
fn a_network_comes_back_from_each_export_with_the_same_numbers() {
    let mut rig = Rig::with_file(ODD);
    rig.set(NodeList::Seeds, "=1+1");
    for what in [Export::GraphMl, Export::Gexf, Export::Probabilities] {
        let mut other = reopened(what.file_name(), &rig.export(what));
        other.edit(|scenario| {
            (scenario.job, scenario.seeds) = (JobKind::Spread, vec!["=1+1".into()])
        });
        assert_eq!(other.report()["chances"], rig.report()["chances"], "{what:?}");
    }
}

#[test]
fn a_seed_list_is_safe_in_a_spreadsheet_and_can_be_pasted_back() {
    let mut rig = Rig::with_file(ODD);
    let report = rig.select(4, &[Method::Greedy]);
    let list = rig.bench.conclusion().unwrap().list().unwrap();
    assert!(list.starts_with("\u{feff}rank,seed,gain,spread,lower,upper\n1,'=1+1,"), "{list}");
    assert_mentions(&list, &[",'-7,0,4,4,4\n"]);
    rig.set(NodeList::Seeds, list.trim_start_matches('\u{feff}'));
    assert_eq!(serde_json::json!(rig.bench.scenario().seeds), report["seeds"]);
    rig.set(NodeList::Seeds, "My seeds;;\n;Seed;Rank\n;'-7;1\n;<b>x</b>;2");
    assert_eq!(rig.bench.scenario().seeds, ["-7", "<b>x</b>"]);
}

#[test]
fn a_project_restores_data_model_settings_and_layout_without_learning_again() {
    let log: String = (0..40)
        .map(|item| format!("a,{item},1\nb,{item},2\n{},{item},3\n", ["c", "d"][item % 2]))
        .collect();
    let mut rig = Rig::new(2);
    rig.act(dropped(&[
        ("net.txt", "a b\nb c\nb d\nd e"),
        ("log.csv", &format!("user,item,time\n{log}")),
    ]));
    rig.act(Action::UseLearned);
    rig.edit(|scenario| scenario.selection.k = 2);
    let bytes = rig.export(Export::Project);
    let mut other = reopened("p.kindling", &bytes);
    let layout = |rig: &Rig| rig.bench.results.picture.finished().unwrap().positions.clone();
    assert_eq!(
        (other.report(), other.bench.scenario(), layout(&other)),
        (rig.report(), rig.bench.scenario(), layout(&rig))
    );
    assert_eq!(other.export(Export::Project), bytes);

    // What the project holds is what counts, even where working it out again would give something else.
    let mut opened = project::Project::open(&bytes).unwrap();
    let parts = ["scenario", "layout", "learned", "network", "log"].map(|purpose| {
        let text = String::from_utf8(opened.part(purpose).unwrap()).unwrap();
        let text = if purpose == "layout" {
            "[[0,0],[1,0],[2,0],[3,0],[4,5]]".into()
        } else {
            text.replace("learned from", "kept from")
        };
        Part { purpose: purpose.into(), name: "part".into(), bytes: text.into_bytes() }
    });
    let edited = reopened("p.kindling", &project::write(&parts));
    assert_eq!(layout(&edited)[4], [4.0, 5.0]);
    assert_mentions(edited.report()["probabilities"].as_str().unwrap(), &["kept from log.csv"]);
}

#[test]
fn a_project_that_is_cut_short_is_refused_and_costs_nothing() {
    let mut rig = Rig::with_file(ODD);
    rig.set(NodeList::Seeds, "=1+1");
    let (before, bytes) = (rig.report(), rig.export(Export::Project));
    rig.act(Action::OpenFiles(vec![arrival("p.kindling", &bytes[..bytes.len() - 40])]));
    assert_mentions(rig.problem(), &["p.kindling", "not a whole project"]);
    rig.act(Action::Dismiss);
    assert_eq!(rig.report(), before);
}

proptest! {
    #[test]
    fn no_text_starts_a_formula(text in "[=+@a \\t-]{0,4}") {
        let cell = guarded(&text);
        prop_assert!(!cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t']));
        prop_assert!(text.starts_with(' ') || unguarded(&cell) == text);
    }
}
