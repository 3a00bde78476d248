use crate::command_line::{refusal, report};
use crate::edge_lists::arcs;
use crate::oracles::seeded;
use crate::rig::{Rig, assert_mentions, dropped};
use kindling::formats::network::{ArcValues, Network};
use kindling::formats::reading::Reading;
use kindling::formats::workbook::{self, Holding};
use kindling::formats::{ReadError, action_log, documents, edge_list};
use kindling::study::problem::Fix;
use kindling::study::request::NodeList;
use kindling::study::workbench::Action;
use proptest::prelude::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, XlsxError};
use serde_json::json;

fn read(text: &str) -> Result<Network, ReadError> {
    documents::read(text, &Reading::default()).map(|network| network.expect("it is no edge list"))
}

/// Each has a → b at 0.5, b and c joined both ways at 0.25, and d alone.
pub const SAMPLES: [&str; 9] = [
    r#"<graphml><key id="k" for="edge" attr.name="p"><default>0.25</default></key><graph edgedefault="directed">
       <node id="a"/><node id="b"/><node id="c"/><node id="d"/>
       <edge source="a" target="b"><data key="k">0.5</data></edge><edge source="b" target="c" directed="false"/></graph></graphml>"#,
    r#"<?xml version="1.0"?><gexf xmlns="http://gexf.net/1.3"><graph><nodes><node id="0" label="a"/><node id="1" label="b"/>
       <node id="2" label="c"/><node id="3" label="d"/></nodes><edges><edge source="0" target="1" type="directed" weight="0.5"/>
       <edge source="1" target="2" weight="0.25"/></edges></graph></gexf>"#,
    "# made by hand\ngraph [ node [ id 1 label \"&#97;\" ] node [ id 2 label \"b\" ] node [ id 3 label \"c\" ] node [ id 4 label \"d\" ]
     edge [ source 1 target 2 value 0.5 ] edge [ source 2 target 3 value 0.25 ] edge [ source 3 target 2 value 0.25 ] directed 1 ]",
    "% a comment\n*Vertices 4\n1 \"a\"\n2 b\n3 \"c\"\n4 \"d\"\n*Arcs\n1 2 0.5 c Red\n*EDGES\n2 3 0.25\n",
    "*Vertices 4\n1 a\n2 b\n3 c\n4 d\n*Matrix\n0 0.5 0 0\n0 0 0.25 0\n0 0.25 0 0\n0 0 0 0",
    r#"{"directed": true, "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "d"}], "edges": [{"source": "a", "target": "b", "p": 0.5},
       {"source": "b", "target": "c", "p": 0.25}, {"source": "c", "target": "b", "p": 0.25}]}"#,
    r#"{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "d"}], "links": [{"source": 0, "target": 1, "value": 0.5},
       {"source": 1, "target": 2, "value": 0.25}, {"source": 2, "target": 1, "value": 0.25}]}"#,
    r#"{"options": {"type": "mixed"}, "nodes": [{"key": "a"}, {"key": "b"}, {"key": "c"}, {"key": "d"}], "edges": [{"source": "a", "target": "b",
       "attributes": {"weight": 0.5}}, {"source": "b", "target": "c", "undirected": true, "attributes": {"weight": 0.25}}]}"#,
    ";a;b;c;d\na;0;0,5;;\nb;0;0;0,25;0\nc;0;0,25;0;0\nd;0;0;0;0",
];

#[test]
fn every_format_gives_the_same_network() {
    for text in SAMPLES {
        let network = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(
            (arcs(&network).as_str(), network.labels.len()),
            ("a>b:0.5 b>c:0.25 c>b:0.25", 4),
            "{text}"
        );
    }
    let market =
        read("%%MatrixMarket matrix coordinate real symmetric\n% 9 9 9\n3 3 1\n2 1 0.5").unwrap();
    assert_eq!((arcs(&market).as_str(), market.labels.len()), ("1>2:0.5 2>1:0.5", 3));
}

#[test]
fn a_table_that_is_nearly_square_is_never_taken_for_something_else() {
    let rows = |count: usize, row: &str| format!("{row}\n").repeat(count);
    let stray_column = rows(8, "0,1,0,0,1,0,0,0,note");
    assert_mentions(&read(&stray_column).unwrap_err().to_string(), &["8 rows and 9 columns"]);
    let by_topic = format!("source,target,p1,p2,p3\n{}", rows(5, "1,2,0.1,0.2,0.3"));
    for edges in [&by_topic, "a b\na c\nb c", "1 2\n1 3\n2 3", "0 1 2\n1 2 5\n2 0 3"] {
        assert_eq!(documents::read(edges, &Reading::default()), Ok(None), "{edges}");
    }
}

#[test]
fn a_matrix_as_people_keep_it() {
    for text in [
        "Who asks whom\nMarch 2025\n\n,a,b,c\na,,1,\nb,,,1\nc,1,,",
        "Count,Column labels\nRow labels,a,b,c,Grand Total\na,,1,,1\nb,,,1,1\nc,1,,,1\nGrand Total,1,1,1,3",
        "NAME;C;A;B;Notes\na;0;0;1;new\nb;1;0;0;\nc;0;1;0;left",
        "a,b,c,name\n0,1,0,a\n0,0,1,b\n1,0,0,c",
        "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 0 0 1\n\"c\" 1 0 0",
        "\ta\tb\tc\na\t-\tx\t\nb\t\t-\tX\nc\tx\t\t-",
    ] {
        let network = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((arcs(&network).as_str(), network.labels.len()), ("a>b b>c c>a", 3), "{text}");
    }
    let titled = read(&format!("Contacts\n{}", "0,1,0,0,0\n".repeat(5))).unwrap();
    assert_eq!(arcs(&titled), "1>2 3>2 4>2 5>2");
}

#[test]
fn a_table_of_nodes_as_people_keep_it() {
    let describe = |text| {
        let network = edge_list::read("1 2", &Reading::default()).unwrap();
        documents::describe_nodes(text, network, &Reading::default()).unwrap()
    };
    let network = describe("Staff\nID;Name;Group;x;y\n1;Ann;Red;−1;0\n2;Bo;red;1;0\nTotal;2;;0;0");
    assert_eq!((arcs(&network).as_str(), network.labels.len()), ("Ann>Bo", 2));
    assert_eq!(
        (network.groups, network.positions),
        (Some(vec![0, 0]), Some(vec![[0.0, 0.0], [100.0, 0.0]]))
    );
    let partial = describe("id,name,x,y\n1,Ann,0,0\n2,Bo,n/a,1");
    assert_mentions(&partial.notes.join(" "), &["positions are not used"]);
    let escaped = read(
        r#"{"links": [{"source": "Zoe\u0308", "target": "a"}, {"source": "a", "target": "Zo\u00eb"}]}"#,
    );
    assert_eq!(arcs(&escaped.unwrap()), "Zoë>a a>Zoë");
}

#[test]
fn a_workbook_with_titles_merged_cells_totals_and_numbers_for_ids() -> Result<(), XlsxError> {
    let (mut book, plain) = (Workbook::new(), &Format::new());
    let fans = book.add_worksheet().set_name("Fans")?;
    fans.merge_range(0, 0, 1, 3, "Who follows whom", plain)?.write(2, 0, "Exported in March")?;
    fans.merge_range(4, 1, 4, 2, "Accounts", plain)?.merge_range(4, 3, 5, 3, "Weight", plain)?;
    fans.write_row(5, 1, ["Followed", "Follower"])?.merge_range(6, 1, 7, 1, "", plain)?;
    fans.write_row(6, 1, [101.0, 102.0, 1.234])?.write_row(7, 2, [103, 2_000])?;
    fans.write(9, 1, "Total")?.write_formula(
        9,
        3,
        Formula::new("=SUM(D7:D8)").set_result("2001.234"),
    )?;
    book.add_worksheet().set_name("Empty")?;
    let orders = book.add_worksheet().set_name("Orders")?;
    orders.write(0, 0, "Orders")?.write_row(
        2,
        0,
        ["Order ID", "Client", "Article", "Purchased", "Amount"],
    )?;
    for (row, client) in [(3, 101), (4, 102)] {
        let date = ExcelDateTime::from_ymd(2025, 3, row as u8)?;
        orders.write_row(row, 0, [row, client])?.write(row, 2, "Tea")?.write(row, 4, 9.5)?;
        orders.write_with_format(row, 3, &date, &Format::new().set_num_format("m/d/yy"))?;
    }
    orders.write(5, 3, "Total:")?.write(5, 4, 19)?;
    let bytes = book.save_to_buffer()?;

    let sheet = workbook::read(&bytes, Holding::Network, None).unwrap();
    assert_eq!(json!([sheet.name, sheet.names]), json!(["Fans", ["Fans", "Orders"]]));
    let network = edge_list::read(&sheet.text, &Reading::default()).unwrap();
    assert_eq!(
        (arcs(&network).as_str(), &network.weights),
        ("101>102 101>103", &Some(vec![1.234, 2_000.0]))
    );
    let orders = workbook::read(&bytes, Holding::Log, None).unwrap().text;
    let log = action_log::read(&orders, &network, &Reading::default()).unwrap().log;
    assert_eq!(
        action_log::write(&log, &network.labels),
        "user,item,time\n101,Tea,1740960000\n102,Tea,1741046400\n"
    );
    Ok(())
}

#[test]
fn faults_name_their_place() {
    for (text, parts) in [
        ("<graphml><graph>\n<edge source=\"a\"/></graph></graphml>", &["line 2", "no target"][..]),
        ("<graphml><graph><node id=\"a\"/>", &["XML"]),
        ("<!DOCTYPE html><html></html>", &["\"html\""]),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 ]\n]", &["line 3", "source or a target"]),
        ("graph [\nnode [ id 1", &["line 2", "never closed"]),
        ("*Vertices 2\n*Arcs\n1 3", &["line 3", "\"3\"", "2 vertices"]),
        ("*Vertices 99999999999", &["line 1", "ten million"]),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2", &["promises 2 entries"]),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 2", &["line 2", "not square"]),
        (r#"{"links": [{"source": "a"}]}"#, &["edge 1 has no target"]),
        (
            r#"{"links": [{"source": "a", "target": "b", "p": 0.1}, {"source": "b", "target": "c", "p": 30}]}"#,
            &["edge 2", "\"30\""],
        ),
        (",a,b,c\na,0,1,0\nbo,0,0,1\nc,1,0,0", &["line 3", "row \"bo\" has no column"]),
        (",a,b,c\na,0,1,0\nb,0,0,1", &["line 1", "column \"c\" has no row"]),
        (",a,b,c\na,0,1,0\nb,0,0,n/a\nc,1,0,0", &["line 3", "\"n/a\" under \"c\""]),
        ("Id,Label\n1,Ann\n2,Bo", &["table of nodes"]),
    ] {
        let (Err(error) | Ok(Network { values: ArcValues::Unusable(error), .. })) = read(text)
        else {
            panic!("{text} was read")
        };
        assert_mentions(&error.to_string(), parts);
    }
}

#[test]
fn a_table_of_nodes_brings_labels_places_and_groups_and_a_log_may_use_its_ids() {
    let mut rig = Rig::new(2);
    let nodes = "Id,Label,x,y,modularity_class\n1,Ann,0,0,a\n2,Bo,2,1,b\n3,Bo,1,1,a";
    rig.act(dropped(&[
        ("nodes.csv", nodes),
        ("edges.csv", "Source,Target,Type,Id,Label\n1,2,Directed,0,x"),
    ]));
    let picture = rig.bench.results.picture.finished().unwrap();
    assert_eq!(picture.positions, [[0.0, 50.0], [100.0, 0.0], [50.0, 0.0]]);
    assert_eq!(picture.shape.dots.iter().map(|dot| dot.group).collect::<Vec<_>>(), [1, 2, 1]);
    assert_eq!(rig.report()["seeds"], json!(["Ann", "Bo (3)", "Bo (2)"]));
    rig.open("log.csv", "user,item,time\n1,x,1\n2,x,2\n1,y,1\n1,z,1");
    assert_eq!(rig.report()["actions"], 4);
}

#[test]
fn weights_share_influence_only_when_asked() {
    let mut rig = Rig::new(1);
    rig.open("net.txt", "a c 1.5\nb c 2\na c 4.5");
    assert_mentions(rig.problem(), &["line 1", "not a probability"]);
    rig.act(Action::Fix(Fix::ScaleByWeights));
    rig.act(Action::View(kindling::study::scenario::JobKind::Spread));
    rig.set(NodeList::Seeds, "a");
    assert_eq!(rig.report()["exact"], 1.75);
    rig.open("named.csv", "source,target,weight\na,c,1.5\nb,c,0.5");
    rig.set(NodeList::Seeds, "a");
    assert_eq!(rig.report()["exact"], 1.5);
    assert_mentions(
        rig.bench.opened().unwrap().all_notices().next().unwrap(),
        &["not taken as probabilities"],
    );
}

#[test]
fn one_workbook_holds_a_network_and_a_log_and_other_encodings_are_asked_about() {
    let (folder, mut book) = (tempfile::TempDir::new().unwrap(), Workbook::new());
    let orders = book.add_worksheet().set_name("Orders").unwrap();
    orders.write_row(2, 0, ["Customer", "Product", "Order date"]).unwrap();
    for (row, (customer, day)) in (3..).zip([("Zoë", 2), ("Bo Li", 13)]) {
        orders.write_row(row, 0, [customer, "Tea"]).unwrap();
        let date = ExcelDateTime::from_ymd(2025, 3, day).unwrap();
        orders
            .write_with_format(row, 2, &date, &Format::new().set_num_format("dd/mm/yyyy"))
            .unwrap();
    }
    book.add_worksheet()
        .set_name("Fans")
        .unwrap()
        .write_row_matrix(0, 0, [["Follower", "Followed"], ["Bo Li", "Zoë"]])
        .unwrap();
    book.save(folder.path().join("shop.xlsx")).unwrap();
    let learned = report(folder.path(), "learn shop.xlsx shop.xlsx --window 950400");
    assert_eq!(
        json!([learned["actions"], learned["topics"][0]["influencers"][0]]),
        json!([2, "Zoë"])
    );
    assert_mentions(
        &refusal(folder.path(), "learn shop.xlsx shop.xlsx --window 950399"),
        &["no influence"],
    );
    book.add_worksheet().set_name("Notes").unwrap().write(0, 0, "Ask about March").unwrap();
    book.save(folder.path().join("shop.xlsx")).unwrap();
    assert_mentions(&refusal(folder.path(), "inspect shop.xlsx"), &["--sheet \"Fans\""]);
    assert_eq!(report(folder.path(), "inspect shop.xlsx --sheet Fans")["arcs"], 1);

    std::fs::write(folder.path().join("old.csv"), b"a,b\nZo\xeb,a\nZo\xeb,b").unwrap();
    assert_mentions(
        &refusal(folder.path(), "inspect old.csv"),
        &["line 2", "--encoding windows-1252"],
    );
    assert_eq!(
        report(folder.path(), "inspect old.csv --encoding windows-1252")["most_out_arcs"]["node"],
        "Zoë"
    );
}

proptest! {
    #![proptest_config(seeded(4_000))]

    #[test]
    fn a_damaged_document_is_read_or_refused_with_a_remedy(sample in 0..SAMPLES.len(), at in 0..400usize, cut in 0..30usize, put in "[ \n\"\\[\\]{}<>&#%*,;0-9é-]{0,3}") {
        let (text, at) = (SAMPLES[sample], at % SAMPLES[sample].len());
        let damaged = format!("{}{put}{}", &text[..at], &text[text.len().min(at + cut)..]);
        match documents::read(&damaged, &Reading::default()) {
            Ok(network) => prop_assert!(network.is_none_or(|network| network.labels.len() == network.graph.node_count())),
            Err(error) => prop_assert!(!error.remedy.is_empty()),
        }
    }
}

#[test]
fn json_with_ids_and_names_is_not_a_table_of_nodes() {
    let nodes = json!([{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bo"}]);
    let network = json!({"directed": true, "nodes": nodes, "links": [{"source": 1, "target": 2}]});
    let mut rig = Rig::new(1);
    rig.open("net.json", &format!("{network:#}"));
    assert_eq!(json!([rig.report()["nodes"], rig.report()["arcs"]]), json!([2, 1]));
}
