//! Each limit, on the command line with little memory and little time.

use crate::rig::{Rig, arrival, assert_mentions};
use crate::stored::zipped;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use kindling::engine::planted::Planting;
use kindling::engine::topics::ModelKind;
use kindling::formats::project::{self, Part};
use kindling::formats::{edge_list, model_file};
use kindling::limits;
use kindling::study::scenario::Scenario;
use kindling::study::workbench::Action;
use rust_xlsxwriter::{Format, Workbook, Worksheet};
use serde_json::{Value, json};
use std::io::Read;
use std::process::{Command, Output};

/// With 400 MB of address space and 5 s of processor time. The file is `in`.
fn capped(arguments: &str, file: &[u8]) -> Output {
    capped_at(400, arguments, file)
}

fn capped_at(megabytes: u32, arguments: &str, file: &[u8]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), file).unwrap();
    Command::new("sh")
        .arg("-c")
        .arg(format!(r#"ulimit -v {megabytes}000 && ulimit -t 5 && exec "$0" --threads 1 "$@""#))
        .arg(env!("CARGO_BIN_EXE_kindling"))
        .args(arguments.split(' '))
        .env("MALLOC_ARENA_MAX", "1")
        .current_dir(folder.path())
        .output()
        .unwrap()
}

#[track_caller]
fn assert_refused(arguments: &str, file: impl AsRef<[u8]>, parts: &[&str]) {
    let output = capped(arguments, file.as_ref());
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{arguments}, for {parts:?}: {message}");
    assert_mentions(&message, parts);
}

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    fill(book.add_worksheet());
    book.save_to_buffer().unwrap()
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES + 1).unwrap();
    assert_refused(&format!("inspect {}", file.path().display()), "", &["larger than 16,000 MB"]);
}

#[test]
fn a_header_cannot_declare_far_more_nodes_than_its_file_could_name() {
    let market = "%%MatrixMarket matrix coordinate pattern general\n? ? 1\n1 2";
    for file in ["? 2\n1 2\n2 3", "# Nodes: ?\n1 2", "*Vertices ?\n*Arcs\n1 2", market] {
        let with = |count| file.replace('?', count);
        assert_refused("inspect in", with("9000000"), &["9,000,000 nodes", "1,000,0"]);
        assert_refused("inspect in", with("100000000"), &["100", "nodes"]);
        assert_mentions(
            &String::from_utf8_lossy(&capped("inspect in", with("50000").as_bytes()).stdout),
            &["50,000 nodes"],
        );
    }
    let padding = "% remark\n".repeat(1_100_000);
    for file in ["*Vertices ?\n*Arcs\n1 2", market] {
        let file = format!("{}\n{padding}", file.replace('?', "10000001"));
        assert_refused("inspect in", file, &["ten million"]);
    }
}

#[test]
fn what_unpacks_without_end_is_refused() {
    let gigabytes = all(GzEncoder::new(&[b'1'; 1 << 20][..], Compression::best())).repeat(4_000);
    let refusal = capped_at(60, "inspect in", &gigabytes).stderr;
    assert_mentions(
        &String::from_utf8_lossy(&refusal),
        &["in: it unpacks to more than", "unpack it first"],
    );
    let repeats = all(GzEncoder::new("a b\n".repeat(800_000).as_bytes(), Compression::best()));
    assert_mentions(
        &String::from_utf8_lossy(&capped("inspect in", &repeats).stdout),
        &["799,999 repeated"],
    );

    let blanks = vec![b' '; 150_000_000];
    let mut sheet = zipped(&[("xl/workbook.xml", &blanks)]);
    assert_refused("inspect in", &sheet, &["unpacks to more than", "CSV"]);
    let directory = sheet.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    sheet[directory + 24..][..4].copy_from_slice(&1_000u32.to_le_bytes());
    assert_refused("inspect in", &sheet, &["not a whole workbook"]);

    let manifest = br#"{"kindling_project": 1, "parts": {"scenario": "s"}}"#;
    let project = zipped(&[("kindling-project.json", manifest), ("s", &blanks)]);
    assert_refused("run in", project, &["unpacks to more than", "Unzip"]);
}

#[test]
fn a_sheet_cannot_grow_far_past_its_file() {
    let stray = workbook(|sheet| _ = sheet.write(0, 0, "a").unwrap().write(5_000, 16_383, "b"));
    assert_refused("inspect in", stray, &["\"Sheet1\" spans 5,001 rows and 16,384 columns"]);
    let corner =
        workbook(|sheet| _ = sheet.write(0, 0, "a").unwrap().write(1_048_575, 16_383, "b"));
    assert_refused("inspect in", corner, &["1,048,576 rows", "stray"]);
    let alone = workbook(|sheet| _ = sheet.write(1_048_575, 16_383, "b"));
    assert_refused("inspect in", alone, &["line 1048576"]);
    let merged = workbook(|sheet| {
        sheet.merge_range(0, 0, 20_000, 0, &"a".repeat(30_000), &Format::new()).unwrap();
        sheet.write(20_000, 1, "b").unwrap();
    });
    assert_refused("inspect in", merged, &["unpacks to more than"]);
}

#[test]
fn nesting_entities_and_endless_rows_are_refused() {
    let nested = |start: &str, open: &str, close: &str, end: &str| {
        [start, &open.repeat(100_000), &close.repeat(100_000), end].concat()
    };
    for file in [
        nested("{\"links\": ", "[", "]", "}"),
        nested("<graphml>", "<node id='a'>", "</node>", "</graphml>"),
        nested("graph [ ", "a [ ", "] ", "]"),
    ] {
        assert_refused("inspect in", file, &["line 1", "more than 128 levels"]);
    }
    let entity = format!("<!DOCTYPE g [<!ENTITY a '{}'>]>", "a".repeat(100_000));
    assert_refused(
        "inspect in",
        nested(&(entity + "<graphml>"), "&a;", "", "</graphml>"),
        &["XML entity"],
    );
    let key = format!(
        "<graphml><key id='k' attr.name='n'><default>{}</default></key>",
        "a".repeat(100_000)
    );
    assert_refused(
        "inspect in",
        nested(&key, "<node id='a'/>", "", "</graphml>"),
        &["default values"],
    );
    for field in ["a,", "\"a\" ", "{ "] {
        assert_refused(
            "inspect in",
            format!("x {}", field.repeat(300_000)),
            &["line 1", "most is 20,000"],
        );
    }
    assert_refused("run in", nested("{\"version\": 1, \"x\": ", "[", "]", "}"), &["not valid"]);
}

#[test]
fn a_few_names_cannot_be_multiplied() {
    let joined = |count, each: &dyn Fn(u32) -> String| (0..count).map(each).collect::<String>();
    let prefixes = joined(30_000, &|number| format!("<a xmlns:n{number}='u'>"));
    assert_refused("inspect in", format!("<graphml>{prefixes}"), &["64 XML namespaces"]);
    let (id, links) =
        ("a".repeat(200_000), [r#"{"source": 0, "target": 0}"#].repeat(9_000).join(","));
    assert_refused(
        "inspect in",
        format!(r#"{{"nodes": ["{id}"], "links": [{links}]}}"#),
        &["shorter ids"],
    );
    let matrix = |size, stem: &str, cells: &str| {
        joined(size, &|number| format!(",{stem}{number}"))
            + &joined(size, &|number| format!("\n{stem}{number}{cells}"))
    };
    assert_refused("inspect in", matrix(19_000, "n", ",1"), &["as an edge list"]);
    assert_refused(
        "inspect in",
        matrix(500, &"n".repeat(2_000), &",1".repeat(500)),
        &["shorter labels"],
    );
    assert_refused(
        "inspect karate in",
        joined(200_000, &|number| format!("c{number},")),
        &["most is 20,000"],
    );
}

#[test]
fn a_link_or_a_project_cannot_ask_for_absurd_sizes() {
    let link = |json: &[u8]| {
        format!("#s={}", URL_SAFE_NO_PAD.encode(all(ZlibEncoder::new(json, Compression::fast()))))
    };
    let generated = |generator| {
        format!(r#""network": {{"generated": {{"generator": {generator}, "rng_seed": 1}}}}"#)
    };
    let million = generated(r#"{"erdos_renyi": {"nodes": 1000000, "degree": 50}}"#);
    let karate = |rest| format!(r#""network": {{"built_in": "karate"}}, {rest}"#);
    for (settings, part) in [
        (generated(r#"{"grid": {"rows": 4000000000, "columns": 4000000000}}"#), "number of nodes"),
        (
            generated(r#"{"barabasi_albert": {"nodes": 1000000, "links": 900000}}"#),
            "number of arcs",
        ),
        (
            format!(
                r#"{million}, "model": {{"probabilities": "planted"}}, "planting": {{"topics": 64}}"#
            ),
            "topics times nodes",
        ),
        (
            format!(
                r#"{million}, "job": "learn", "log": "planted", "planting": {{"items": 90000}}"#
            ),
            "items times nodes",
        ),
        (karate(r#""planting": {"items": 100000, "starters": 10000}"#), "items times starters"),
        (karate(r#""planting": {"items": 4000000000}"#), "items is"),
        (karate(r#""planting": {"starters": 4000000000}"#), "starters is"),
        (karate(r#""planting": {"topics": 65}"#), "topics is 65"),
        (karate(r#""learning": {"topics": 65}"#), "Topics: 65"),
        (karate(r#""model": {"air": {"steps": 4000000000}}"#), "Steps"),
        (karate(r#""sampling": {"runs": 4000000000}"#), "Runs"),
        (karate(r#""sampling": {"runs": 900000000, "settling": true}"#), "keeps every run"),
        (karate(r#""race": {"samplers": ["us", "us", "us", "us", "us"]}"#), "Samplers"),
    ] {
        let json = format!(r#"{{"version": 1, {settings}}}"#).into_bytes();
        assert_refused("run in", link(&json), &[part]);
        let parts = [("scenario", json), ("layout", b"[]".to_vec())];
        let parts =
            parts.map(|(purpose, bytes)| Part { purpose: purpose.into(), name: "a".into(), bytes });
        assert_refused("run in", project::write(&parts), &[part]);
    }
    assert_refused("run in", link(&vec![b' '; limits::LINK_JSON_BYTES + 1]), &["holds too much"]);
    assert_refused("run in", format!("#s={}", "A".repeat(limits::LINK_BYTES)), &["holds too much"]);
    assert_refused("generate er -n 9000000 --degree 20 --topics 64", "", &["topics times nodes"]);
    let lone_nodes = r#"{"version": 1, "job": "learn", "log": "planted", "planting": {"items": 90000}, "network": {"file": {"name": "in"}}}"#;
    assert_refused(
        &format!("run {}", link(lone_nodes.as_bytes())),
        "# Nodes: 50000\n1 2",
        &["items times nodes"],
    );

    let every_node = capped("select karate -k 4000000000", b"");
    assert!(every_node.status.success());
    assert_mentions(&String::from_utf8_lossy(&every_node.stderr), &["only 34 nodes"]);
}

#[test]
fn an_open_workbook_cannot_repeat_its_cells_without_end() {
    let cell = r#"<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>"#;
    let content = format!(
        r#"<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row></table:table>"#
    );
    let book = |content: &str| {
        zipped(&[
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", b"<manifest:manifest/>"),
            ("content.xml", content.as_bytes()),
        ])
    };
    let small = book(&content.replace("1000000", "1").replace("16000", "2"));
    assert!(capped("inspect in", &small).status.success());
    assert_refused("inspect in", book(&content), &["not a whole workbook"]);
}

#[test]
fn limits_that_grow_with_a_file_stop_growing() {
    assert_eq!(
        [0, 1_000_000, 1 << 30].map(limits::unpacked_bytes),
        [100e6, 200e6, 16e9].map(|bytes| bytes as u64)
    );
    assert_eq!(
        [0, 1_000_000, 1 << 30].map(limits::spanned_cells),
        [10e6, 20e6, 200e6].map(|cells| cells as u64)
    );
    assert_eq!([0, 500, 1 << 30].map(limits::declared_nodes), [1_000_000, 1_000_500, 67_108_864]);
}

#[test]
fn each_setting_is_taken_at_its_limit_and_refused_past_it() {
    fn drawn(nodes: u64, arcs: u64) -> Value {
        let nodes = Vec::from_iter((0..nodes).map(|node| json!([node.to_string(), [0, 0]])));
        let arc = |arc: u64| json!([(arc / 100).to_string(), (100 + arc % 100).to_string(), 0.5]);
        json!({"network": {"drawn": {"nodes": nodes, "arcs": Vec::from_iter((0..arcs).map(arc))}}})
    }
    fn random(nodes: u64, degree: u64) -> Value {
        json!({"generated": {"generator": {"erdos_renyi": {"nodes": nodes, "degree": degree}}, "rng_seed": 1}})
    }
    type Settings = fn(u64) -> Value;
    let cases: [(&str, u64, Settings); 16] = [
        ("number of nodes", 67_108_864, |count| json!({"network": random(count, 1)})),
        ("number of arcs", 268_435_456 / 8, |count| json!({"network": random(count, 8)})),
        ("Drawing", 1_000, |count| drawn(count, 1)),
        ("Drawing", 5_000, |count| drawn(200, count)),
        ("Topics", 64, |count| json!({"learning": {"topics": count}})),
        ("Restarts", 32, |count| json!({"learning": {"restarts": count}})),
        ("Iterations", 100_000, |count| json!({"learning": {"iterations": count}})),
        ("Runs", 1_000_000_000, |count| json!({"sampling": {"runs": count}})),
        (
            "keeps every run",
            2_000_000,
            |count| json!({"job": "spread", "rival": {"shown": true}, "sampling": {"runs": count}}),
        ),
        ("Steps", 10_000, |count| json!({"model": {"air": {"steps": count}}})),
        ("topics is", 64, |count| json!({"planting": {"topics": count}})),
        ("items is", 100_000, |count| json!({"planting": {"items": count}})),
        ("starters is", 10_000, |count| json!({"planting": {"starters": count}})),
        (
            "items times starters",
            2_000,
            |count| json!({"planting": {"items": count, "starters": 10_000}}),
        ),
        (
            "topics times nodes",
            10_000_000,
            |count| json!({"network": random(count, 9), "model": {"probabilities": "planted"}, "planting": {"topics": 10}}),
        ),
        (
            "items times nodes",
            2_000_000,
            |count| json!({"network": random(count, 1), "job": "learn", "log": "planted", "planting": {"items": 1_000}}),
        ),
    ];
    for (name, most, settings) in cases {
        let check = |count| {
            let mut json = settings(count);
            json["version"] = json!(1);
            json.as_object_mut().unwrap().entry("network").or_insert(json!({"built_in": "karate"}));
            Scenario::from_json(&json.to_string()).and_then(|scenario| scenario.check())
        };
        assert_eq!(check(most), Ok(()), "{name}");
        assert_mentions(&check(most + 1).expect_err(name).message, &[name]);
    }
}

#[test]
fn a_model_file_is_held_to_the_limits_on_topics_and_steps() {
    let network = edge_list::read("a b", &Default::default()).unwrap();
    let planted = Planting::default().plant(&network.graph, None);
    let model: Value =
        serde_json::from_str(&model_file::write(ModelKind::Air, "", &planted, &network)).unwrap();
    for (place, value, part) in
        [("/topics", json!(vec!["a"; 65]), "65 topics"), ("/air/steps", json!(10_001), "\"steps\"")]
    {
        let mut model = model.clone();
        *model.pointer_mut(place).unwrap() = value;
        assert_mentions(&model_file::read(&model.to_string(), &network).unwrap_err().what, &[part]);
    }
}

#[test]
fn a_tab_refuses_a_network_that_its_memory_would_not_hold() {
    for (bytes, is_refused) in [(470_000_000, false), (490_000_000, true)] {
        let (mut rig, mut file) = (Rig::with_file("a b"), arrival("large.txt", b"c d"));
        file.file.bytes = bytes;
        rig.act(Action::OpenFiles(vec![file]));
        let says_so =
            rig.bench.problem().map(|problem| problem.message.contains("40 million arcs"));
        assert_eq!(says_so, is_refused.then_some(true));
    }
}
