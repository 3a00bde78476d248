//! Public networks, from the folder that `KINDLING_DATA` names. Without it these are ignored.

use crate::command_line::{refusal, report};
use crate::oracles::assert_close;
use crate::rig::{assert_mentions, number};
use crate::robustness::gap_ratios;
use kindling::formats::decoding;
use kindling::formats::workbook::Holding;
use serde_json::json;
use std::path::PathBuf;

fn data() -> PathBuf {
    std::env::var_os("KINDLING_DATA")
        .expect("KINDLING_DATA names the folder of real networks")
        .into()
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn networks_give_their_published_counts() {
    for (file, nodes, arcs) in [
        ("graphs/nethept-raw.txt --undirected", 15_233, 62_752),
        ("graphs/nethept-wc.txt", 15_229, 62_752),
        ("graphs/nethept-robust.txt", 15_229, 62_752),
        ("graphs/digg-learned.txt", 26_707, 200_189),
        ("graphs/congress.edgelist", 475, 13_289),
        ("graphs/wiki-Vote.txt", 7_115, 103_689),
        ("graphs/email-Eu-core.txt.gz", 1_005, 24_929),
        ("formats/asoiaf-book1-edges.csv", 187, 1_368),
        ("formats/hartford_drug.edgelist", 212, 337),
        ("formats/network.txt", 62, 159),
        ("formats/many-probabilities.txt", 167, 634),
        ("formats/out.moreno_highschool_highschool", 70, 366),
        ("formats/out.opsahl-southernwomen", 32, 178),
        ("formats/asoiaf-book1-edges.csv --nodes formats/asoiaf-book1-nodes.csv", 187, 1_368),
        ("formats/ca-netscience.mtx", 379, 1_828),
        ("formats/lesmis_77.mtx", 77, 508),
        ("formats/lesmis.net", 77, 508),
        ("formats/lesmis.gml", 77, 508),
        ("formats/lesmis.graphml", 77, 508),
        ("formats/miserables.json --undirected", 77, 508),
        ("formats/les-miserables.json --undirected", 77, 508),
        ("formats/LesMiserables.gexf", 77, 254),
        ("formats/karate.gml", 34, 156),
        ("formats/karate_club.graphml", 34, 156),
        ("formats/karate.json", 34, 156),
        ("formats/polblogs.gml", 1_490, 19_022),
        ("formats/Hi-tech.net", 36, 147),
        ("formats/jazz.net", 198, 5_484),
        ("formats/openflights_usa.graphml.gz", 546, 5_562),
        ("formats/class555_matrix.csv", 24, 77),
        ("logs/digg-clean/graph.csv", 1_666, 71_649),
        ("logs/lastfm-clean/graph.csv", 934, 7_760),
        ("logs/digg-raw/digg_friends_sliced.csv --direction follows", 40_309, 100_000),
        ("logs/lastfm/user_friends.dat", 1_892, 25_434),
        ("logs/twitter/graph.txt", 3_140, 12_045),
        ("logs/android/edges.txt", 9_940, 48_573),
    ] {
        let report = report(&data(), &format!("inspect {file}"));
        assert_eq!(json!([report["nodes"], report["arcs"]]), json!([nodes, arcs]), "{file}");
    }
    assert_eq!(report(&data(), "inspect formats/celegans.gexf")["nodes"], 306);
    assert_mentions(&refusal(&data(), "inspect broken/truncated-download.txt.gz"), &["incomplete"]);
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn logs_give_their_published_counts() {
    for (files, actions, matched) in [
        ("digg-clean/graph.csv digg-clean/log.csv", Some(45_099), [238, 45_099]),
        ("lastfm-clean/graph.csv lastfm-clean/log.csv", Some(36_629), [1_590, 36_629]),
        ("lastfm/user_friends.dat lastfm/user_taggedartists.dat", Some(71_064), [12_523, 71_064]),
        ("android/edges.txt android/cascades.txt", Some(29_022), [679, 29_022 - 75]),
        ("twitter/graph.txt twitter/train.txt --direction follows", None, [448, 4_286]),
        (
            "digg-raw/digg_friends_sliced.csv digg-raw/digg_votes1_sliced.csv",
            Some(149_923),
            [192, 53_227],
        ),
    ] {
        let report = report(&data().join("logs"), &format!("inspect {files}"));
        assert!(actions.is_none_or(|actions| report["actions"] == actions), "{files}");
        assert_eq!(
            json!([report["matched"]["items"], report["matched"]["actions"]]),
            json!(matched),
            "{files}"
        );
    }
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn raw_files_say_what_they_hold() {
    for (file, holding) in [
        ("digg-raw/digg_friends_sliced.csv", None),
        ("digg-raw/digg_votes1_sliced.csv", Some(Holding::Log)),
        ("lastfm/user_friends.dat", None),
        ("lastfm/user_taggedartists.dat", Some(Holding::Log)),
        ("lastfm/tags.dat", Some(Holding::Tags)),
        ("twitter/graph.txt", None),
        ("twitter/train.txt", Some(Holding::Log)),
        ("twitter/test.txt", Some(Holding::Log)),
        ("android/edges.txt", None),
        ("android/cascades.txt", Some(Holding::Log)),
    ] {
        let bytes = std::fs::read(data().join("logs").join(file)).unwrap();
        assert_eq!(Holding::of_text(&decoding::preview(&bytes[..4_096])), holding, "{file}");
    }
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn last_fms_tags_get_their_names() {
    let (folder, files) = (data().join("logs/lastfm"), "user_friends.dat user_taggedartists.dat");
    let learn = format!("learn {files} --item-tags tags.dat --model ic");
    assert_mentions(&refusal(&folder, &learn), &["tags.dat", "--log-encoding windows-1252"]);
    let learned = report(&folder, &format!("{learn} --log-encoding windows-1252"));
    assert_eq!(learned["topics"][0]["tags"][0], "rock");
}

/// The references and their standard errors are CyNetDiff 0.1.18's.
#[test]
#[ignore = "needs KINDLING_DATA"]
fn spreads_match_the_references() {
    let nethept = "nethept-wc.txt --seeds-file nethept-top50.seeds";
    for (input, flags, reference, its_error) in [
        (nethept, "--model ic", 848.9, 0.4),
        (nethept, "--prob 0.01", 72.07, 0.03),
        (nethept, "--prob 0.1", 798.4, 0.3),
        (nethept, "--model lt", 1_184.7, 1.0),
        ("digg-learned.txt --seeds-file digg-learned.seeds", "--model ic", 2_517.2, 0.5),
        ("congress.edgelist --seeds 367,322,393,71,399", "--model ic", 9.449, 0.004),
    ] {
        let report =
            report(&data().join("graphs"), &format!("spread {input} {flags} --runs 200000"));
        let (spread, error) = (number(&report["spread"]), number(&report["std_error"]));
        assert!(
            (spread - reference).abs() < 3.0 * error.hypot(its_error),
            "{input} {flags}: {spread} ± {error}"
        );
    }
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn default_seeds_on_nethept_are_near_the_best_known() {
    for (flags, least) in [("--model ic", 960.0), ("--prob 0.1", 968.0), ("--model lt", 1_290.0)] {
        for rng_seed in 1..=3 {
            let arguments =
                format!("select nethept-wc.txt -k 50 {flags} --runs 50000 --rng-seed {rng_seed}");
            let spread = number(&report(&data().join("graphs"), &arguments)["spread"]);
            assert!(spread >= least, "{arguments}: {spread}");
        }
    }
}

/// The references come from an independent implementation of the same defaults.
#[test]
#[ignore = "needs KINDLING_DATA"]
fn held_out_aucs_reach_the_references() {
    let names = ["popularity", "popularity_activity", "plsa", "plsa_activity", "ic", "tic", "air"];
    let digg: [&[f64]; 7] = [
        &[0.612, 0.612, 0.580],
        &[0.734, 0.734, 0.704],
        &[0.631, 0.631, 0.606],
        &[0.735, 0.735, 0.709],
        &[0.598, 0.602, 0.695, 0.577],
        &[0.597, 0.602, 0.693, 0.583],
        &[0.753, 0.751, 0.716, 0.623],
    ];
    let lastfm: [&[f64]; 7] = [
        &[0.686, 0.686, 0.640],
        &[0.687, 0.687, 0.592],
        &[0.788, 0.788, 0.737],
        &[0.789, 0.789, 0.689],
        &[0.618, 0.628, 0.722, 0.698],
        &[0.618, 0.628, 0.717, 0.694],
        &[0.766, 0.768, 0.676, 0.658],
    ];
    for (folder, references) in [("logs/digg-clean", digg), ("logs/lastfm-clean", lastfm)] {
        let report = report(&data().join(folder), "evaluate graph.csv log.csv --topics 5");
        for (name, references) in names.into_iter().zip(references) {
            for (test, reference) in references.iter().enumerate() {
                // Far above would suggest a leak.
                let lead = number(&report["auc"][name][test]) - reference;
                assert!((-0.015..0.03).contains(&lead), "{folder} {name}: {}", report["auc"][name]);
            }
        }
    }
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn unnamed_columns_are_topics_under_a_model_that_has_them() {
    let chosen = report(&data(), "select formats/many-probabilities.txt -k 3 --model tic");
    assert_eq!(chosen["mix"].as_array().unwrap().len(), 25);
    assert_mentions(
        &refusal(&data(), "select formats/many-probabilities.txt -k 3"),
        &["27 columns"],
    );
}

#[test]
#[ignore = "needs KINDLING_DATA"]
fn gap_ratios_on_nethept_match_the_references() {
    let report = report(&data(), "robust graphs/nethept-robust.txt -k 50 --sweep");
    assert_close(&gap_ratios(&report), &[1.0, 0.79, 0.63, 0.34, 0.16, 0.08, 0.05], 0.03);
}
