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
    printed(folder.path(), "generate communities --nodes 300 -o net.txt");
    let from_file = report(folder.path(), "select net.txt -k 6 --compare degree,pagerank,random");
    assert_eq!(timeless(from_file)["compared"], expected["compared"]);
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
fn following_is_not_taken_for_influencing() {
    let folder = folder_with(&[
        ("named.csv", "follower,followed\nbo,al\ncy,al"),
        ("bare.txt", "bo al\ncy al"),
    ]);
    for input in ["named.csv", "bare.txt --direction follows"] {
        let report = report(folder.path(), &format!("select {input} -k 1 --prob 1"));
        assert_eq!((&report["seeds"], &report["spread"]), (&json!(["al"]), &json!(3.0)));
    }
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
