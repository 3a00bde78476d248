//! Damaged copies of valid inputs are read or refused, and never panic. What is read is also run.
//!
//! `KINDLING_FUZZ=N` makes each test N times as long.

use crate::documents::SAMPLES;
use crate::rig::{Rig, arrival};
use crate::stored;
use kindling::engine::planted::Planting;
use kindling::engine::topics::ModelKind;
use kindling::formats::preview::preview;
use kindling::formats::project::{self, Part, Project};
use kindling::formats::reading::Reading;
use kindling::formats::workbook::{self, Holding};
use kindling::formats::{
    action_log, decoding, documents, edge_list, measurements, model_file, node_list,
};
use kindling::study::lesson::Lesson;
use kindling::study::route::Route;
use kindling::study::scenario::{JobKind, Scenario};
use kindling::study::workbench::{Action, Revision};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Rng};
use serde_json::{Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};

const TABLES: [&str; 16] = [
    "a b 0.5\nb c 0.25\nc a 1\n",
    "Title\nsource,target,p,type\n\"a\",b,30%,Directed\nb,c,\"0,5\",Undirected\nTotal,,2\n",
    "4 3\n1 2\n2 3\n3 0\n",
    "% bip\n# Nodes: 5\n1 2 3 1700000000\n2 2 1,234 1700000001\n",
    "a b {'weight': 0.5}\nb c {}\n",
    "from;to;p1;p2;lower;upper\na;b;0,1;0,2;0;1\nb;c;1;0;0,2;0,3\n",
    "follower\tfollowed\tsuccesses\ttrials\na\tb\t1\t2\nb\tc\t0\t0\n",
    "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0.5\n2 3 1\n",
    "0 1 0 0 1\n1 0 0 0 0\n0 0 0 1 0\n0 0 1 0 0\n1 1 1 1 0\n",
    "id,label,group,x,y\na,Ann,1,0,0\nb,Bo,2,1,1e3\nc,Cy,1,2,-1\nz,Zed,1,5,5\n",
    "user,item,date,time,tag\na,x,13/02/2025,10:30,p|q\nb,x,2025-02-14T01:02:03Z,,q\nc,y,3 Mar 2025,1:02 pm,\n",
    "user item year month day\na x 2025 2 3\nb x 2025 Feb 4\nc y 2025 12 31\n",
    "a,x,1\nb,x,2\nc,x,3\na,y,1\nc,y,2\n",
    "a b 1 c 2\nb 1 c 2 a 3\na 1 b 5\n",
    "item,tag,count\nx,p,2\ny,q;r,1\n",
    "rank,seed\n1,a\n2,'b\n",
];

#[rustfmt::skip]
const TOKENS: [&str; 44] = [
    "", " ", "\n", "\r", "\t", ",", ";", "|", ":", "\"", "'", "#", "%", "{", "}", "[", "]", "<", ">", "&", "*", "/",
    "é", "İ", "\u{feff}", "\u{a0}", "\u{2028}", "\0", "0", "1", "-1", "7.0", "1e308", "-1e308", "1e-320", "NaN", "inf",
    "4294967296", "9999999999999999999", "Total", "source", "p", "weight", "time",
];

fn mutated(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.random_range(1..5) {
        let mut span = |most: usize| {
            let start = rng.random_range(0..=bytes.len());
            start..bytes.len().min(start + rng.random_range(0..most))
        };
        let (mut cut, copied) = (span(4), span(40));
        let put = match rng.random_range(0..12) {
            0 => vec![rng.random()],
            1 | 2 => bytes[copied].to_vec(),
            3 => {
                cut = copied;
                Vec::new()
            }
            4 => {
                cut.end = bytes.len();
                Vec::new()
            }
            kind => {
                if kind < 9 {
                    // A whole word, so that the rest keeps its shape.
                    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'.';
                    cut.end = cut.start + bytes[cut.start..].iter().take_while(is_word).count();
                    cut.start -= bytes[..cut.start].iter().rev().take_while(is_word).count();
                }
                TOKENS.choose(rng).unwrap().as_bytes().to_vec()
            }
        };
        bytes.splice(cut, put);
    }
    bytes
}

/// Keeps the JSON valid, to get past the parser.
fn mutate_value(mut value: &mut Value, rng: &mut Rng) {
    while value.as_array().is_some_and(|all| !all.is_empty()) && rng.random_bool(0.8)
        || value.as_object().is_some_and(|all| !all.is_empty())
    {
        let parts: Vec<&mut Value> = match value {
            Value::Array(all) => all.iter_mut().collect(),
            all => all.as_object_mut().unwrap().values_mut().collect(),
        };
        let chosen = rng.random_range(0..parts.len());
        value = parts.into_iter().nth(chosen).unwrap();
    }
    let others = match &*value {
        Value::Bool(was) => json!([!was]),
        Value::Array(all) => json!([
            [],
            all.iter().chain(all).collect::<Vec<_>>(),
            all.iter().skip(1).collect::<Vec<_>>(),
            ["0", "1"]
        ]),
        Value::String(_) => {
            json!(["", "0", "ic", "lt", "tic", "tlt", "air", "planted", "learned", "celf", "optimum", "counts", {"niche": 9}, {"tags": []}, {"within": 1e-300}])
        }
        _ => json!([
            null,
            0,
            1,
            2,
            3,
            64,
            4_294_967_295u32,
            u64::MAX,
            -1,
            0.5,
            0.999_999_999_999,
            1e-300,
            1e38
        ]),
    };
    *value = others.as_array().unwrap().choose(rng).unwrap().clone();
}

fn mutated_json(mut value: Value, rng: &mut Rng) -> Vec<u8> {
    (0..rng.random_range(1..4)).for_each(|_| mutate_value(&mut value, rng));
    let bytes = value.to_string().into_bytes();
    if rng.random_bool(0.1) { mutated(&bytes, rng) } else { bytes }
}

/// `read` says whether it accepted the input. Some must be, or the test reaches nothing.
fn fuzz(cases: u64, make: impl Fn(&mut Rng) -> Vec<u8>, read: impl Fn(&[u8], &mut Rng) -> bool) {
    let cases = cases * std::env::var("KINDLING_FUZZ").map_or(1, |times| times.parse().unwrap());
    let (mut accepted, mut panicked) = (0, 0);
    for case in 0..cases {
        let rng = &mut Rng::seed_from_u64(case);
        let bytes = make(rng);
        match catch_unwind(AssertUnwindSafe(|| read(&bytes, rng))) {
            Ok(was) => accepted += u64::from(was),
            Err(_) => {
                panicked += 1;
                eprintln!("Case {case} was {:?}", String::from_utf8_lossy(&bytes));
            }
        }
    }
    println!("{accepted} of {cases} were accepted");
    assert!(panicked == 0 && accepted > cases / 50 && accepted < cases, "{panicked} panicked");
}

fn any_file(rng: &mut Rng) -> Vec<u8> {
    let samples = if rng.random_bool(0.6) { &TABLES[..] } else { &SAMPLES };
    mutated(samples.choose(rng).unwrap().as_bytes(), rng)
}

/// A valid setting may ask for hours, so only the first slices are run.
fn run(rig: &mut Rig, action: Action) {
    rig.bench.apply(action);
    let _ = (0..60).all(|_| rig.step());
    rig.bench.report();
}

fn opens(files: &[(&str, &[u8])], rng: &mut Rng) -> bool {
    let mut rig = Rig::new(1);
    rig.bench.apply(Action::edit(|scenario| scenario.sampling.runs = 64));
    run(
        &mut rig,
        Action::OpenFiles(files.iter().map(|(name, bytes)| arrival(name, bytes)).collect()),
    );
    if rig.bench.problem().is_some() {
        return false;
    }
    run(&mut rig, Action::Review(Revision::Accept));
    run(
        &mut rig,
        Action::View(*[JobKind::Select, JobKind::Robust, JobKind::Evaluate].choose(rng).unwrap()),
    );
    true
}

#[test]
fn every_reader_takes_any_bytes() {
    let plain = Reading::default();
    let network = edge_list::read(TABLES[0], &plain).unwrap();
    let log = || {
        action_log::read(TABLES[10].rsplit_once("\nb").unwrap().0, &network, &plain).unwrap().log
    };
    fuzz(5_000, any_file, |bytes, rng| {
        Holding::of_text(&decoding::preview(bytes));
        let Ok(text) = &decoding::decode(bytes.to_vec(), None) else { return false };
        let names =
            ["source", "target", "p", "p1", "user", "item", "time", "id", "tag", "name", "", "-"];
        let count = rng.random_range(0..5);
        let columns = rng
            .random_bool(0.2)
            .then(|| names.sample(rng, count).map(|&name| name.into()).collect());
        let reading = &Reading {
            header: rng.random_bool(0.3).then(|| rng.random()),
            columns,
            ..plain.clone()
        };
        for holding in [Holding::Network, Holding::Nodes, Holding::Log, Holding::Tags] {
            preview(text, holding, reading, Some(&network));
        }
        let faults = [
            documents::read(text, reading).err(),
            edge_list::read(text, reading).err(),
            documents::describe_nodes(text, network.clone(), reading).err(),
            action_log::read(text, &network, reading).err(),
            action_log::read_tags(text, log(), reading).err(),
            node_list::read(text, &network.labels).err(),
            measurements::read(text).err(),
        ];
        assert!(faults.iter().flatten().all(|fault| fault.remedy.ends_with(['.', '?'])));
        faults[1].is_none()
    });
}

#[test]
fn whatever_opens_runs() {
    fuzz(150, any_file, |bytes, rng| opens(&[("a", bytes)], rng));
    let beside = |rng: &mut Rng| mutated(TABLES[9..14].choose(rng).unwrap().as_bytes(), rng);
    fuzz(60, beside, |bytes, rng| opens(&[("a", TABLES[0].as_bytes()), ("b", bytes)], rng));
}

#[test]
fn damaged_model_files_run_or_are_refused() {
    let (list, json) = (stored::text("network.txt"), stored::bytes("model-1.json"));
    let network = edge_list::read(&list, &Reading::default()).unwrap();
    let truth = Planting { items: 3, ..Default::default() }.plant(&network.graph, None);
    let air = model_file::write(ModelKind::Air, "a test", &truth, &network);
    let samples: [Value; 2] =
        [&json, air.as_bytes()].map(|json| serde_json::from_slice(json).unwrap());
    fuzz(
        300,
        |rng| mutated_json(samples.choose(rng).unwrap().clone(), rng),
        |bytes, rng| {
            model_file::read(&String::from_utf8_lossy(bytes), &network).is_ok()
                && opens(&[("a", list.as_bytes()), ("b", bytes)], rng)
        },
    );
}

#[test]
fn damaged_scenarios_run_or_are_refused() {
    let make = |rng: &mut Rng| {
        let name = ["link-1.txt", "link-1-drawing.txt"].choose(rng).unwrap();
        let mut value = json!(Scenario::from_file("", &stored::text(name)).unwrap());
        value["job"] =
            json!(["spread", "select", "learn", "evaluate", "robust", "sample"].choose(rng));
        value["model"]["kind"] = json!(["ic", "ic", "lt", "tic", "air"].choose(rng));
        (value["model"]["probabilities"], value["log"]) =
            (json!(["planted", "learned"].choose(rng)), json!("planted"));
        value["planting"]["items"] = json!(8);
        mutated_json(value, rng)
    };
    fuzz(200, make, |bytes, _| {
        let Ok(scenario) = Scenario::from_json(&String::from_utf8_lossy(bytes)) else {
            return false;
        };
        assert_eq!(Scenario::from_json(&scenario.to_json()).as_ref(), Ok(&scenario));
        let route = Route { scenario: Some(scenario.clone()), ..Route::default() };
        assert_eq!(Route::read(&route.write()), Ok(route));

        run(&mut Rig::new(1), Action::Restore(scenario.into()));
        true
    });
}

#[test]
fn damaged_addresses_and_lessons_are_read_or_refused() {
    let link = stored::text("link-1.txt");
    let rest = "&lesson=greedy&step=2&embed=views.charts&method=rr&size=presenter";
    let addresses =
        [format!("#{rest}"), format!("{}{rest}", link[link.find('#').unwrap()..].trim())];
    fuzz(
        2_000,
        |rng| mutated(addresses.choose(rng).unwrap().as_bytes(), rng),
        |bytes, _| {
            let route = Route::read(&String::from_utf8_lossy(bytes));
            route
                .inspect(|route| assert_eq!(Route::read(&route.write()).as_ref(), Ok(route)))
                .is_ok()
        },
    );
    let lessons = [
        include_str!("../../static/lessons/greedy.json"),
        include_str!("../../static/lessons/cascade.json"),
    ];
    fuzz(
        300,
        |rng| mutated_json(serde_json::from_str(lessons.choose(rng).unwrap()).unwrap(), rng),
        |bytes, rng| {
            let Ok(lesson) = Lesson::read("a", &String::from_utf8_lossy(bytes)) else {
                return false;
            };
            let questions = lesson.steps.iter().filter_map(|step| step.question.as_ref());
            questions
                .for_each(|question| _ = question.judge(TOKENS.choose(rng).unwrap(), &json!({})));
            true
        },
    );
}

#[test]
fn damaged_projects_and_workbooks_open_or_are_refused() {
    let whole = stored::bytes("project-1.kindling");
    let make = |rng: &mut Rng| {
        let (mut project, damaged) = (Project::open(&whole).unwrap(), rng.random_range(0..6));
        let parts = ["scenario", "layout", "learned", "network", "log"]
            .into_iter()
            .enumerate()
            .map(|(index, purpose)| {
                let bytes = project.part(purpose).unwrap();
                let bytes = match serde_json::from_slice(&bytes) {
                    _ if index != damaged => bytes,
                    Ok(value) => mutated_json(value, rng),
                    Err(_) => mutated(&bytes, rng),
                };
                Part { purpose: purpose.into(), name: "part".into(), bytes }
            });
        let bytes = project::write(&parts.collect::<Vec<_>>());
        if damaged == 5 { mutated(&bytes, rng) } else { bytes }
    };
    fuzz(50, make, |bytes, rng| opens(&[("a", bytes)], rng));

    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().write_column(0, 1, [1, 2, 3]).unwrap();
    sheet.merge_range(0, 0, 2, 0, "a", &Default::default()).unwrap();
    let archive =
        zip::ZipArchive::new(std::io::Cursor::new(book.save_to_buffer().unwrap())).unwrap();
    let make = |rng: &mut Rng| {
        let mut archive = archive.clone();
        let members: Vec<_> = (0..archive.len())
            .map(|index| {
                let member = archive.by_index(index).unwrap();
                let name = String::from_utf8_lossy(member.name_raw()).into_owned();
                let bytes = std::io::read_to_string(member).unwrap().into_bytes();
                let is_damaged = rng.random_bool(if name.contains("sheet1") { 0.8 } else { 0.1 });
                (name, if is_damaged { mutated(&bytes, rng) } else { bytes })
            })
            .collect();
        stored::zipped(
            &members.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect::<Vec<_>>(),
        )
    };
    fuzz(200, make, |bytes, _| workbook::read(bytes, Holding::Network, None).is_ok());
}
