use crate::rig::{Rig, assert_mentions, timeless};
use kindling::study::link;
use kindling::study::scenario::Scenario;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;

fn run(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_kindling"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[track_caller]
fn printed(folder: &Path, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn report(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&printed(folder, &format!("{arguments} --json"))).unwrap()
}

#[track_caller]
pub fn refusal(folder: &Path, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(!output.status.success() && output.stdout.is_empty(), "{arguments} was accepted");
    String::from_utf8(output.stderr).unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

const DIAMOND: (&str, &str) = ("diamond.txt", "a b 0.5\na c 0.5\nb d 0.5\nc d 0.5\n");

#[test]
fn reports_have_the_fields_that_scripts_rely_on() {
    let folder = &folder_with(&[DIAMOND, ("seeds.txt", "\u{feff}a\r\n")]);
    for (arguments, fields) in [
        ("inspect diamond.txt", &["nodes", "arcs"][..]),
        ("spread diamond.txt --seeds a,b --runs 50", &["spread", "std_error", "runs", "seconds"]),
        (
            "select diamond.txt -k 2",
            &["seeds", "spread", "std_error", "curve", "guarantee", "seconds"],
        ),
        ("cascade diamond.txt --seeds a", &["size", "steps"]),
        ("robust diamond.txt -k 1 --width 0.2", &["seeds", "gap_ratio", "upper_bound", "seconds"]),
        (
            "sample diamond.txt -k 1 --sampler ics --target 0.9",
            &["seeds", "gap_ratio", "samples_per_arc", "rounds"],
        ),
    ] {
        let report = report(folder.path(), arguments);
        assert!(fields.iter().all(|&field| !report[field].is_null()), "{report}");
        assert_mentions(
            &printed(folder.path(), arguments),
            &["4 nodes, 4 arcs", "\"a\" influences \"b\"", "the file (column 3)"],
        );
    }
    let exact =
        report(folder.path(), "spread diamond.txt --seeds-file seeds.txt --exact --chances");
    assert_eq!(
        json!([exact["spread"], exact["std_error"], exact["chances"]["d"]]),
        json!([2.4375, 0.0, 0.4375])
    );
}

#[test]
fn threads_never_change_a_result_and_the_workbench_agrees() {
    let scenario = Scenario::first_screen();
    let folder = folder_with(&[("saved.json", &scenario.to_json())]);
    let expected = Rig::showing(scenario.clone(), 2).report();
    for (source, threads) in
        [("saved.json".to_owned(), 1), ("saved.json".to_owned(), 2), (link::encode(&scenario), 7)]
    {
        assert_eq!(
            timeless(report(folder.path(), &format!("run {source} --threads {threads}"))),
            expected
        );
    }
    printed(folder.path(), "generate communities --nodes 300 --topics 3 -o net.txt");
    let flags = "--mix 0.8,0.1,0.1 --compare topic-blind,degree,random --runs 2000";
    let from_file = report(folder.path(), &format!("select net.txt -k 6 {flags}"));
    assert_eq!(timeless(from_file)["compared"], expected["compared"]);
}

#[test]
fn a_model_is_learned_saved_and_used_for_a_new_item() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    printed(
        folder,
        "generate communities -n 150 --topics 3 --items 90 --log log.csv --item-tags tags.csv -o net.txt",
    );
    let read = report(folder, "inspect net.txt log.csv");
    assert_eq!(json!([read["nodes"], read["users"], read["items"]]), json!([150, 150, 90]));
    for model in ["tic", "tlt", "air"] {
        let flags = format!(
            "--item-tags tags.csv --model {model} --topics 3 -o m.json --save s.json --plot p.svg"
        );
        let learned = report(folder, &format!("learn net.txt log.csv {flags}"));
        assert!(
            ["iterations", "objective", "seconds"].iter().all(|&field| learned[field].is_number())
        );
        assert_eq!(learned["item_topics"]["item-90"].as_array().unwrap().len(), 3);
        assert_eq!(timeless(report(folder, "run s.json --threads 3")), timeless(learned));
        let chosen = report(
            folder,
            "select net.txt --params m.json --tags Jazz,choir -k 2 --runs 200 --greedy-runs 20",
        );
        assert_eq!((&chosen["model"], chosen["lift"].is_number()), (&json!(model), model == "air"));
        let spread =
            report(folder, "spread net.txt --params m.json --item item-7 --seeds 1,2 --runs 200");
        assert_eq!(spread["baseline"].is_number(), model == "air");
    }
    let tested = report(folder, "evaluate net.txt log.csv --topics 3 --split global");
    for name in ["ic", "tic", "air", "plsa", "popularity"] {
        let defined: Vec<bool> =
            tested["auc"][name].as_array().unwrap().iter().map(Value::is_number).collect();
        assert_eq!(defined, [true, true, true, name.len() < 4], "{name}");
    }
    for (arguments, parts) in [
        ("spread karate --params m.json --seeds 1", &["m.json", "150 nodes", "34 nodes"][..]),
        (
            "spread net.txt --params m.json --model tic --seeds 1",
            &["cannot run on", "AIR with 3 topics"],
        ),
        ("select net.txt --params m.json -k 1 --method celf", &["Lazy greedy", "AIR"]),
        (
            "spread net.txt --params m.json --seeds 1 --item item",
            &["none named \"item\"", "item-1"],
        ),
        ("spread net.txt --seeds 1 --mix 1,1", &["2 shares", "3 topics"]),
        ("spread net.txt --seeds 1 --mix 1,-1,1", &["negative"]),
        ("spread net.txt --seeds 1 --model ic --mix 1,1,1", &["--mix", "no effect"]),
        ("spread karate --seeds 1 --model tic", &["p1, p2", "--prob planted"]),
    ] {
        assert_mentions(&refusal(folder, arguments), parts);
    }
}

#[test]
fn a_saved_scenario_runs_again_from_another_folder() {
    let folder = folder_with(&[DIAMOND, ("mine.txt", "d\nc\n")]);
    std::fs::create_dir(folder.path().join("out")).unwrap();
    let first = report(
        folder.path(),
        "select diamond.txt -k 2 --model lt --exclude b --ranking mine.txt --rng-seed 9 --save out/s.json --plot out/p.svg",
    );
    assert_eq!(first["compared"][0]["seeds"], json!(["d", "c"]));
    assert_eq!(timeless(report(&folder.path().join("out"), "run s.json")), timeless(first));
    let svg = std::fs::read_to_string(folder.path().join("out/p.svg")).unwrap();
    assert_mentions(&svg, &["<svg", "Your ranking", "<polyline", "</svg>"]);
}

#[test]
fn exports_and_a_project_are_written_and_the_project_runs_anywhere() {
    let folder = &folder_with(&[DIAMOND]);
    let exports =
        "--export a.csv --export a.graphml --export a.GEXF --export a.edgelist --export a.kindling";
    let chosen = timeless(report(
        folder.path(),
        &format!("select ./diamond.txt -k 1 --plot b.csv {exports}"),
    ));
    for file in ["a.graphml", "a.GEXF", "a.edgelist"] {
        assert_eq!(
            report(folder.path(), &format!("spread {file} --seeds-file a.csv --exact"))["spread"],
            2.4375
        );
    }
    let numbers = std::fs::read_to_string(folder.path().join("b.csv")).unwrap();
    assert_mentions(
        &numbers,
        &["series,Seeds,Nodes reached,lower,upper", &chosen["spread"].to_string()],
    );
    std::fs::remove_file(folder.path().join("diamond.txt")).unwrap();
    assert_eq!(timeless(report(folder.path(), "run a.kindling --export again.kindling")), chosen);
    assert_eq!(timeless(report(folder.path(), "run again.kindling")), chosen);
    assert_mentions(&refusal(folder.path(), "run a.kindling --export a.png"), &[".graphml"]);
}

#[test]
fn refusals_name_the_cause_and_the_flag() {
    let folder =
        folder_with(&[DIAMOND, ("heavy.txt", "a c 0.7\nb c 0.7"), ("counts.txt", "a b 3")]);
    for (arguments, parts) in [
        ("spread diamond.txt --seeds a,zed", &["\"zed\""][..]),
        ("spread diamond.txt --seeds a --prob 30", &["30 is not a probability"]),
        ("spread diamond.txt --seeds a --prob -0.1", &["-0.1 is not a probability"]),
        ("spread diamond.txt --seeds a --prob NaN", &["--prob", "number from 0 to 1"]),
        ("spread heavy.txt --seeds a --model lt", &["\"c\"", "1.4", "--normalize"]),
        ("spread counts.txt --seeds a", &["line 1", "--prob wc"]),
        ("spread karate --seeds 0 --exact", &["Exact spread", "Simulate instead"]),
        ("select missing.txt -k 1", &["Cannot read missing.txt"]),
        ("select diamond.txt -k 1 --method best", &["`celf`"]),
        ("select diamond.txt -k 1 --method ranking", &["Your ranking"]),
        ("generate ws --nodes 10 --rewire 2", &["rewire is 2"]),
    ] {
        assert_mentions(&refusal(folder.path(), arguments), parts);
    }
}

#[test]
fn notices_go_to_standard_error() {
    let output = run(folder_with(&[DIAMOND]).path(), "select diamond.txt -k 9 --json");
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["k is 9", "only 4 nodes"]);
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["spread"], 4.0);
}

#[test]
fn labels_that_look_alike_get_a_notice() {
    let notices = |other: &str| {
        let folder = folder_with(&[("net.txt", &format!("Zoë Bo\nBo {other}"))]);
        String::from_utf8(run(folder.path(), "spread net.txt --seeds Bo").stderr).unwrap()
    };
    for other in ["zoë", "Zoë.", "Ｚoë"] {
        assert_mentions(&notices(other), &["1 pair", "\"Zoë\"", other]);
    }
    assert_eq!([notices("Zoe"), notices("Zoe\u{308}")], ["", ""]);
}
