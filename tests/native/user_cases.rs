//! Kinds of fault that users have met in other tools, each tried as a user would meet it.

use crate::command_line::{refusal, report};
use crate::rig::{Rig, assert_mentions, dropped, number, timeless};
use kindling::engine::learn::arcs::Window;
use kindling::engine::topics::ModelKind::{self, Ic, Lt};
use kindling::formats::reading::Answer;
use kindling::study::link;
use kindling::study::problem::Fix;
use kindling::study::request::NodeList;
use kindling::study::scenario::{JobKind, Method, Probabilities, Role, Scenario};
use kindling::study::workbench::Action;
use serde_json::{Value, json};
use tempfile::TempDir;

const DIAMOND: &str = "a b 0.5\na c 0.5\nb d 0.5\nc d 0.5";
const GREEDY: [Method; 3] = [Method::Rr, Method::Celf, Method::Greedy];

/// Rows of `source target p`, in each format that can hold them.
fn formats(rows: &str) -> Vec<String> {
    let each = |pattern: &str, joint: &str| {
        let fill = |row: &str| {
            let marks = ["$a", "$b", "$p"].into_iter().zip(row.split(' '));
            marks.fold(pattern.to_owned(), |text, (mark, field)| text.replace(mark, field))
        };
        rows.lines().map(fill).collect::<Vec<_>>().join(joint)
    };
    let key = r#"<key id="p" for="edge" attr.name="p"/>"#;
    vec![
        rows.to_owned(),
        format!("P,To,From\r\n{}", each("$p,\"$b\",\"$a\"", "\r\n")),
        format!("follower\tfollowed\tprobability\n{}", each("$b\t$a\t$p", "\n")),
        each("$a $b {'p': $p}", "\n").replace("{'p': 1}", "1"),
        format!("graph [ directed 1 {} ]", each(r#"edge [ source "$a" target "$b" p $p ]"#, " ")),
        format!(
            r#"{{"links": [{}]}}"#,
            each(r#"{"source": "$a", "target": "$b", "p": "$p"}"#, ",")
        ),
        format!(
            "<graphml>{key}<graph>{}</graph></graphml>",
            each(r#"<edge source="$a" target="$b"><data key="p">$p</data></edge>"#, "")
        ),
    ]
}

#[track_caller]
fn spread(text: &str, kind: ModelKind, seeds: &str) -> f64 {
    let mut rig = Rig::with_file(text);
    assert_eq!(rig.bench.problem(), None, "{text}");
    rig.edit(move |scenario| scenario.model.kind = kind);
    rig.set(NodeList::Seeds, seeds);
    let report = rig.report();
    let gap = (number(&report["spread"]) - number(&report["exact"])).abs();
    assert!(gap <= 4.0 * number(&report["std_error"]), "{text}: {report}");
    (number(&report["exact"]) * 1e9).round() / 1e9
}

/// Every source reaches each of its targets.
fn certain(lists: &[(&str, &str)]) -> Vec<String> {
    let rows = lists.iter().flat_map(|(source, targets)| {
        targets.split(' ').map(move |target| format!("{source} {target} 1"))
    });
    formats(&rows.collect::<Vec<_>>().join("\n"))
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn inspect(text: &str) -> Value {
    report(folder(&[("net", text)]).path(), "inspect net")
}

/// Learns IC with no smoothing.
fn learning(network: &str, log: &str, window: f64) -> Rig {
    let mut rig = Rig::with_file(network);
    rig.edit(move |Scenario { learning, .. }| {
        (learning.model, learning.shrinkage, learning.window) = (Ic, 0.0, Window::Within(window))
    });
    rig.open("log.csv", log);
    rig
}

fn learned_spread(rig: &mut Rig, seeds: &str) -> f64 {
    assert_eq!(rig.bench.problem(), None);
    rig.act(Action::UseLearned);
    rig.act(Action::View(JobKind::Spread));
    rig.set(NodeList::Seeds, seeds);
    (number(&rig.report()["exact"]) * 1e6).round() / 1e6
}

fn answer(rig: &mut Rig, answer: Answer) {
    let fix = Fix::Answer(Role::Log, answer);
    assert!(rig.bench.problem().unwrap().fixes.contains(&fix), "{}", rig.problem());
    rig.act(Action::Fix(fix));
}

#[test]
fn each_direction_keeps_its_probability() {
    let others = ["# Undirected\nb a 0.7\na b 0.2", ",a,b\na,0,0.2\nb,0.7,0"].map(String::from);
    for text in formats("a b 0.2\nb a 0.7").into_iter().chain(others) {
        for kind in [Ic, Lt] {
            assert_eq!(["a", "b"].map(|seed| spread(&text, kind, seed)), [1.2, 1.7], "{text}");
        }
    }
}

#[test]
fn neighbours_combine_as_the_model_says() {
    for text in [formats("a c 0.3\nb c 0.5"), formats("b c 0.5\na c 0.3\nb c 0.5")].concat() {
        assert_eq!([Ic, Lt].map(|kind| spread(&text, kind, "a, b")), [2.65, 2.8], "{text}");
    }
}

#[test]
fn a_run_repeats_on_any_number_of_workers_and_in_any_order_of_rows() {
    let reversed = DIAMOND.lines().rev().collect::<Vec<_>>().join("\n");
    let folder = folder(&[("one", DIAMOND), ("other", &reversed)]);
    for command in [
        "spread $ --seeds a",
        "spread $ --seeds a --model lt",
        "select $ -k 2",
        "cascade $ --seeds a",
    ] {
        let [one, other] = ["one --threads 1", "other --threads 4"]
            .map(|input| timeless(report(folder.path(), &command.replace('$', input))).to_string());
        assert_eq!(one, other);
    }
    assert_eq!(spread(DIAMOND, Ic, "a"), 2.4375);
}

#[test]
fn a_trace_names_the_parent_who_succeeded() {
    let folder = folder(&[("a", "a c 1\nb c 0"), ("b", "a c 0\nb c 1")]);
    for (parent, flags) in
        [("a", "a,b"), ("a", "b,a --model lt"), ("b", "a,b"), ("b", "a,b --model lt")]
    {
        for rng_seed in 1..=5 {
            let trace = report(
                folder.path(),
                &format!("cascade {parent} --rng-seed {rng_seed} --seeds {flags}"),
            );
            assert_eq!(trace["steps"][0]["successes"], json!([[parent, "c"]]), "{flags}");
        }
    }
}

#[test]
fn an_unknown_setting_is_refused_at_every_depth() {
    fn objects(value: &Value, path: String, paths: &mut Vec<String>) {
        if let Some(object) = value.as_object() {
            object.iter().for_each(|(key, inner)| objects(inner, format!("{path}/{key}"), paths));
            paths.push(path);
        }
    }
    let (scenario, mut paths) = (json!(Rig::with_file(DIAMOND).bench.scenario()), Vec::new());
    objects(&scenario, String::new(), &mut paths);
    // This one holds a choice of one key, not settings.
    paths.retain(|path| path != "/network");
    assert!(paths.len() > 8, "{paths:?}");
    for path in paths {
        let mut changed = scenario.clone();
        changed.pointer_mut(&path).unwrap()["seedz"] = json!(1);
        let folder = folder(&[("s.json", &changed.to_string()), ("net.txt", DIAMOND)]);
        assert_mentions(&refusal(folder.path(), "run s.json"), &["seedz"]);
    }
    assert_mentions(&refusal(folder(&[]).path(), "spread karate --seedz 1"), &["--seedz"]);
}

#[test]
fn greedy_methods_go_by_marginal_gain() {
    for (text, method) in
        certain(&[("a", "x y z"), ("b", "x y"), ("c", "w")]).iter().zip(GREEDY.iter().cycle())
    {
        let report = Rig::with_file(text).select(2, &[*method]);
        assert_eq!(
            json!([report["seeds"], report["spread"]]),
            json!([["a", "c"], 6.0]),
            "{method:?}"
        );
    }
}

#[test]
fn greedy_is_not_called_the_optimum() {
    let text = &certain(&[("g", "1 2 4 5"), ("a", "1 2 3"), ("b", "4 5 6")])[0];
    let spread = |method| number(&Rig::with_file(text).select(2, &[method])["spread"]);
    assert_eq!([Method::Celf, Method::Greedy, Method::Optimum].map(spread), [7.0, 7.0, 8.0]);
    let default = Rig::with_file(text).select(2, &[Method::Rr]);
    assert!(number(&default["guarantee"]) <= number(&default["spread"]) / 8.0, "{default}");
}

#[test]
fn no_gain_is_negative() {
    assert_eq!(spread(DIAMOND, Ic, "a d") - spread(DIAMOND, Ic, "a"), 0.5625);
    // The last seeds add so little that, scored in separate runs, some would seem to lose.
    let folder = folder(&[]);
    for flags in [
        "--prob 0.6 --method random",
        "--prob 0.6 --method degree",
        "--model lt --method celf",
        "--model lt",
    ] {
        let report = report(folder.path(), &format!("select karate -k 34 --runs 20 {flags}"));
        let curve: Vec<f64> = report["curve"].as_array().unwrap().iter().map(number).collect();
        assert!(curve.len() == 34 && curve.is_sorted(), "{flags}: {curve:?}");
    }
}

#[test]
fn a_budget_beyond_the_graph_is_cut_with_a_notice_by_every_method() {
    let others =
        [Method::Optimum, Method::Degree, Method::DegreeDiscount, Method::Pagerank, Method::Random];
    for method in GREEDY.into_iter().chain(others) {
        let mut rig = Rig::with_file("a b");
        let report = rig.select(5, &[method]);
        assert!([json!(["a", "b"]), json!(["b", "a"])].contains(&report["seeds"]), "{report}");
        assert_eq!(report["spread"], 2.0);
        assert!(
            rig.bench.opened().unwrap().all_notices().any(|notice| notice.contains("only 2 nodes"))
        );
    }
}

#[test]
fn own_seeds_are_scored_however_they_are_pasted() {
    for (text, seeds) in formats("a b 0.5\nb c 0.5").iter().zip([
        "a",
        " a ",
        "a,",
        "\"a\"",
        "a\r\na\r\n",
        "[a]",
        "# mine\na",
    ]) {
        assert_eq!(spread(text, Ic, seeds), 1.75, "{seeds:?}");
    }
}

#[test]
fn following_is_not_influencing() {
    for text in [
        "follower,followed\nbo,al\ncy,al",
        "Followee ID;Follower ID\nal;bo\nal;cy",
        "Fan,Account\nbo,al\ncy,al",
        "user\tfollows\nbo\tal\ncy\tal",
        "user_id,follower_id\nal,bo\nal,cy",
        "# follower following\nbo al\ncy al",
        "influenced,influencer\nbo,al\ncy,al",
    ] {
        let mut rig = Rig::with_file(text);
        rig.edit(|scenario| scenario.model.probabilities = Probabilities::Constant(1.0));
        let report = rig.select(1, &[Method::Rr]);
        assert_eq!(json!([report["seeds"], report["spread"]]), json!([["al"], 3.0]), "{text}");
    }
}

#[test]
fn given_values_are_used_and_a_gap_is_an_error() {
    for (text, column, p) in [
        ("a b 0.5", "column 3", 0.5),
        ("source,target,weight\na,b,0.9", "\"weight\"", 0.9),
        ("a b {'weight': 0.9}", "weight attribute", 0.9),
        ("*Vertices 2\n*Arcs\n1 2 0.9", "\"weight\"", 0.9),
        (
            r#"<gexf><graph><edge source="a" target="b" weight="0.9"/></graph></gexf>"#,
            "\"weight\"",
            0.9,
        ),
    ] {
        let given = &inspect(text)["probabilities"];
        assert_mentions(given["from"].as_str().unwrap(), &["the file", column]);
        assert_eq!(given["mean"], p);
    }
    for (text, place) in [
        ("a b 0.5\nb c\nc d 0.5", "line 2"),
        ("a b\nb c 0.5\nc d 0.5", "line 1"),
        ("source,target,weight\na,b,0.9\nb,c,", "line 3"),
        ("a b {'weight': 0.9}\nb c {}", "line 2"),
        (
            r#"{"links": [{"source": 1, "target": 2, "p": 0.5}, {"source": 2, "target": 3}]}"#,
            "edge 2",
        ),
    ] {
        assert_mentions(Rig::with_file(text).problem(), &[place, "no probability"]);
    }
}

#[test]
fn impossible_values_are_refused_with_their_place_and_a_remedy() {
    let folder = folder(&[("net", "a c 0.7\nb c 0.7")]);
    for p in ["30", "NaN", "-0.1", "inf", "101%"] {
        let flag = refusal(folder.path(), &format!("spread net --seeds a --prob {p}"));
        assert_mentions(&flag, &[p.trim_end_matches("01%"), "0 to 1"]);
        // networkx's attribute is a weight, which may pass 1.
        for text in formats(&format!("a b 0.5\nb c {p}")).iter().filter(|text| !text.contains('\''))
        {
            let rig = Rig::with_file(text);
            assert_mentions(rig.problem(), &["net.txt", p, "from 0 to 1"]);
            assert!(
                ["line 2", "line 3", "edge 2"].iter().any(|place| rig.problem().contains(place))
            );
        }
    }
    for flags in [
        "spread net --seeds a,zed",
        "select net -k 1 --include zed",
        "select net -k 1 --exclude zed",
    ] {
        assert_mentions(&refusal(folder.path(), flags), &["\"zed\"", "such as \"a\""]);
    }
    assert_mentions(
        &refusal(folder.path(), "spread net --seeds a --model lt"),
        &["\"c\"", "1.4", "--normalize"],
    );
}

#[test]
fn a_name_is_not_taken_for_a_comment() {
    let others = [
        "ann%1 bob\nann%2 bob # old",
        "bob #ann\nbob %cy",
        "tag,user\n#ann,bob\n%cy,bob",
        "C#;bob\nF#;bob",
    ];
    for text in formats("ann#1 bob 0.5\nann#2 bob 0.5").into_iter().chain(others.map(String::from))
    {
        let report = inspect(&text);
        assert_eq!(json!([report["nodes"], report["arcs"]]), json!([3, 2]), "{text}");
    }
}

#[test]
fn a_spreadsheets_csv_is_read() {
    for text in [
        "\u{feff}source;target;p\na;b;0,5",
        "\u{feff}sep=;\r\nSource;Target;P;;\r\na;b;50,00\u{a0}%;;\r\n;;;;\r\n",
        "\u{feff}\"source\",\"target\",\"p\"\r\"a\",\"b\",\"0,5\"\r",
        "Sheet 1\t\t\nsource\ttarget\tp\na\tb\t5,00E-01\nTotal\t\t0,5",
    ] {
        assert_eq!(spread(text, Ic, "a"), 1.5, "{text:?}");
    }
}

#[test]
fn an_undeclared_node_is_added_and_reported() {
    for text in [
        r#"<gexf><graph defaultedgetype="directed"><node id="a"/><edge source="a" target="b"/></graph></gexf>"#,
        r#"<graphml><graph edgedefault="directed"><node id="a"/><edge source="a" target="b"/></graph></graphml>"#,
        r#"graph [ directed 1 node [ id "a" ] edge [ source "a" target "b" ] ]"#,
        r#"{"directed": true, "nodes": [{"id": "a"}], "links": [{"source": "a", "target": "b"}]}"#,
    ] {
        let report = inspect(text);
        assert_eq!(json!([report["nodes"], report["arcs"]]), json!([2, 1]), "{text}");
        assert_mentions(&report["notes"].to_string(), &["Added 1 node", "\\\"b\\\""]);
    }
}

#[test]
fn long_ids_are_never_rounded() {
    for [a, b] in [
        ["9007199254740992", "9007199254740993"],
        ["123456789012345678901234", "123456789012345678901235"],
    ] {
        for text in formats(&format!("{a} {b} 0.5")) {
            assert_eq!([a, b].map(|seed| spread(&text, Ic, seed)), [1.5, 1.0], "{text}");
        }
        let log = format!("user,item,time\n{a},x,1\n{b},x,2\n{a},y,1");
        assert_eq!(learned_spread(&mut learning(&format!("{a},{b}"), &log, 1.0), a), 1.5);
    }
    let json = |a: &str| {
        format!(r#"{{"links": [{{"source": {a}, "target": 9007199254740992, "p": 0.5}}]}}"#)
    };
    assert_eq!(spread(&json("9007199254740993"), Ic, "9007199254740993"), 1.5);
    assert_mentions(
        Rig::with_file(&json("123456789012345678901234")).problem(),
        &["edge 1", "in quotes"],
    );
    assert_mentions(Rig::with_file("a,9.00719925474099E+15").problem(), &["line 1", "rounded"]);
}

#[test]
fn day_and_month_never_swap_by_row() {
    const DAY: f64 = 86_400.0;
    let log = |[first, second]: [&str; 2]| format!("user,item,time\na,x,{first}\nb,x,{second}");
    let assert_days_apart = |days: f64, open: &dyn Fn(f64) -> Rig| {
        assert_eq!(learned_spread(&mut open(days * DAY), "a"), 2.0);
        assert_mentions(
            &format!("{:?}", open(days * DAY - 1.0).bench.results.statuses()),
            &["no influence"],
        );
    };
    for dates in [
        ["02/03/2025", "13/03/2025"],
        ["03/02/2025", "03/13/2025"],
        ["2.3.25", "13.3.25"],
        ["3-2-2025 9:00", "3-13-2025 9:00"],
    ] {
        assert_days_apart(11.0, &|window| learning("a b", &log(dates), window));
    }
    for (day_first, days) in [(true, 1.0), (false, 28.0)] {
        assert_days_apart(days, &|window| {
            let mut rig = learning("a b", &log(["02/03/2025", "03/03/2025"]), window);
            assert_mentions(rig.problem(), &["line 2", "\"02/03/2025\""]);
            answer(&mut rig, Answer::DayFirst(day_first));
            rig
        });
    }
}

#[test]
fn ids_that_differ_between_files_are_reported_and_folded_on_request() {
    for (network, user, lacking) in [
        ("@User7 @Bo", "user7", "all of its 2"),
        ("user7 bo", "@USER7", "1 of its 2"),
        ("@User7 bo\nbo Bo", "user7", "1 of its 2"),
    ] {
        let mut rig = learning(network, &format!("user,item,time\n{user},x,1\nbo,x,2"), 1.0);
        assert_mentions(rig.problem(), &[lacking, user, network.split(' ').next().unwrap()]);
        answer(&mut rig, Answer::FoldIds(true));
        assert_eq!(rig.report()["actions"], 2);
    }
    let mut rig = learning("ann bo", "user,item,time\nann,x,1\nbo,x,2\nBo,x,3", 1.0);
    answer(&mut rig, Answer::FoldIds(false));
    assert_eq!(rig.report()["actions"], 2);
    let rig = learning("Zoë 7", "user,item,time\nZoe\u{308}\u{200b},x,1\n７.0,x,2", 1.0);
    assert_eq!(rig.report()["actions"], 2);
}

#[test]
fn equal_times_do_not_explain_each_other() {
    for (early, same, late) in [
        ("1", "1.0", "2"),
        ("2025-03-13 14:30", "2025-03-13T15:30:00+01:00", "2025-03-13 14:30:01"),
    ] {
        for network in ["a b", "a b\nb a"] {
            for tie in [format!("a,x,{early}\nb,x,{same}"), format!("b,x,{same}\na,x,{early}")] {
                let log = format!("user,item,time\n{tie}\na,y,{early}\nb,y,{late}\na,z,{early}");
                assert_eq!(learned_spread(&mut learning(network, &log, 1.0), "a"), 1.5, "{log}");
            }
        }
    }
}

#[test]
fn the_address_keeps_the_experiment() {
    let changes: [fn(&mut Scenario); 4] = [
        |scenario| scenario.selection.k = 3,
        |scenario| (scenario.model.kind, scenario.sampling.rng_seed) = (Lt, 7),
        |scenario| scenario.selection.exclude = vec!["a".into()],
        |scenario| {
            scenario.edit_file(Role::Network, |file| {
                file.reading.columns = Some(["target", "source", "p"].map(String::from).into())
            })
        },
    ];
    let mut rig = Rig::with_file(&DIAMOND.replace("a c", "e c"));
    let mut before = rig.select(1, &[Method::Rr, Method::Degree]);
    for change in changes {
        rig.edit(change);
        let address =
            format!("https://example.org/kindling/{}", link::encode(&rig.bench.scenario()));
        let mut fresh = Rig::showing(link::decode(&address).unwrap(), 3);
        fresh.act(dropped(&[("net.txt", &DIAMOND.replace("a c", "e c"))]));
        assert_eq!((fresh.bench.scenario(), fresh.report()), (rig.bench.scenario(), rig.report()));
        assert_ne!(std::mem::replace(&mut before, rig.report()), before);
    }
}
