use crate::rig::{Rig, arrival, assert_mentions, dropped};
use kindling::formats::network::Direction;
use kindling::study::request::NodeList;
use kindling::study::scenario::{Role, Scenario};
use kindling::study::workbench::{Action, Revision};
use rust_xlsxwriter::Workbook;
use std::sync::atomic::Ordering;

/// The nodes and the actions.
fn read(rig: &Rig) -> [usize; 2] {
    let ready = &rig.bench.opened().unwrap().ready;
    [ready.overview.labels.len(), ready.log.as_ref().unwrap().actions]
}

fn at_work() -> Rig {
    let mut rig = Rig::with_file("x y 0.5");
    rig.set(NodeList::Seeds, "x");
    rig
}

#[test]
fn the_direction_is_in_doubt_until_the_file_or_the_user_states_it() {
    let mut rig = at_work();
    rig.review(dropped(&[("a.csv", "follower,followed\nbo,al")]));
    assert!(rig.bench.is_reviewing() && rig.bench.direction_in_doubt().is_none());
    rig.review(dropped(&[("b.csv", "source,target\nbo,al")]));
    assert_eq!(
        rig.bench.direction_in_doubt().unwrap().first_row,
        Some(["bo", "al"].map(String::from))
    );
    let answer = Revision::Read(
        Role::Network,
        Box::new(|reading| reading.direction = Some(Direction::Follows)),
    );
    rig.review(Action::Review(answer));
    assert!(rig.bench.direction_in_doubt().is_none());
}

#[test]
fn cancelling_goes_back_to_the_work_before_the_files() {
    let mut rig = at_work();
    let before = rig.report();
    for text in ["a b\nb c", "a b\nlonely\nc d"] {
        rig.review(dropped(&[("new.txt", text)]));
        rig.review(Action::Review(Revision::Cancel));
        assert_eq!((rig.report(), rig.bench.is_reviewing()), (before.clone(), false));
    }
}

#[test]
fn a_refused_log_is_previewed_and_mended_by_naming_its_columns() {
    let mut rig = at_work();
    rig.review(dropped(&[("log.csv", "user,item,time,turn\nx,7,soon,1\ny,7,later,2")]));
    assert_mentions(rig.problem(), &["line 2", "\"soon\" is not a time"]);
    assert_eq!(
        rig.bench.peeked(Role::Log).unwrap().preview.as_ref().unwrap().roles,
        ["user", "item", "time", ""]
    );
    let columns = ["user", "item", "", "time"].map(String::from).to_vec();
    rig.act(Action::Review(Revision::Read(
        Role::Log,
        Box::new(|reading| reading.columns = Some(columns)),
    )));
    assert_eq!(read(&rig), [2, 2]);
}

#[test]
fn two_files_that_were_taken_for_each_other_can_be_swapped() {
    let mut rig = at_work();
    rig.review(dropped(&[("log.txt", "a song 1\nb song 2"), ("net.txt", "a b\nb c")]));
    assert_mentions(rig.problem(), &["net.txt"]);
    rig.act(Action::Review(Revision::Reassign(Role::Network, Role::Log)));
    assert_eq!(read(&rig), [3, 2]);
}

#[test]
fn large_files_are_read_once_and_previewed_as_small_ones_are() {
    let files = [
        (Role::Network, "3 2\n1 2\n2 3"),
        (Role::Nodes, "id,label\n1,Ann\n2,Bo\n3,Cy"),
        (Role::Log, "user,item,time\n1,song,1\n2,song,2"),
        (Role::Tags, "item,tag\nsong,jazz"),
    ];
    let [small, large] = [100, 30_000_000].map(|bytes| {
        let mut arrivals = files.map(|(role, text)| arrival(role.name(), text.as_bytes()));
        arrivals.iter_mut().for_each(|arrival| arrival.file.bytes = bytes);
        let mut rig = Rig::showing(Scenario::first_screen(), 1);
        rig.review(Action::OpenFiles(arrivals.into()));
        (
            files.map(|(role, _)| rig.bench.peeked(role).unwrap().clone()),
            rig.fetches.load(Ordering::Relaxed),
        )
    });
    assert_eq!(large, (small.0, 4));
    assert_eq!(large.0[0].preview.as_ref().unwrap().rows, [["1", "2"], ["2", "3"]]);
}

#[test]
fn a_workbook_is_known_by_its_bytes_and_asked_for_once() {
    let mut book = Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, [["source", "target"], ["a", "b"]]).unwrap();
    let log = [["user", "item", "time"], ["a", "song", "1"], ["b", "song", "2"]];
    book.add_worksheet().write_row_matrix(0, 0, log).unwrap();
    let (book, mut rig) = (book.save_to_buffer().unwrap(), at_work());
    rig.act(Action::OpenFiles(vec![arrival("download", &book)]));
    let scenario = rig.bench.scenario();
    for (name, bytes, awaited) in
        [("download", &book[..], None), ("text.xls", b"a b", Some(Role::Log))]
    {
        let mut rig = Rig::showing(scenario.clone(), 1);
        rig.act(Action::OpenFiles(vec![arrival(name, bytes)]));
        assert_eq!(rig.bench.awaited_file().map(|(role, _)| role), awaited);
    }
}

#[test]
fn the_network_that_a_log_waits_for_is_reviewed_and_stays_out_of_the_address() {
    let mut rig = Rig::showing(Scenario::first_screen(), 1);
    rig.act(dropped(&[("log.csv", "user,item,time\n1,x,1\n2,x,2")]));
    assert!(rig.bench.awaited_file().is_some() && rig.bench.settled_scenario().is_none());
    let named_alike = rig.bench.scenario();
    rig.review(dropped(&[("net.txt", "1 2")]));
    assert!(rig.bench.is_reviewing() && rig.bench.settled_scenario().is_some());

    // A scenario's own files need no review, whatever they are called.
    let mut rig = Rig::showing(named_alike, 1);
    rig.review(dropped(&[("net.txt", "1 2"), ("log.csv", "user,item,time\n1,x,1\n2,x,2")]));
    assert!(!rig.bench.is_reviewing() && read(&rig) == [2, 2]);
}

#[test]
fn groups_and_tags_that_look_alike_get_a_note() {
    let notes = |end: &str, tags_file: bool| {
        let nodes = format!("id,label,group\na,Ann,Sales\nb,Bo,sales{end}");
        let log = format!(
            "user,item,time,tag\na,x,1,jazz\nb,x,2,Jazz{}",
            if tags_file { "." } else { end }
        );
        let tags = format!("item,tag\nx,folk\nx,folk{end}");
        let files = [("net", "a b"), ("nodes", &nodes), ("log", &log), ("tags", &tags)];
        let mut rig = at_work();
        rig.act(dropped(&files[..3 + usize::from(tags_file)]));
        rig.bench.opened().unwrap().subject().inspect()["notes"].to_string()
    };
    assert_mentions(&notes(".", false), &["sales.", "separate groups", "jazz.", "separate tags"]);
    assert_mentions(&notes(".", true), &["folk.", "separate tags"]);
    assert!(!(notes("", false) + &notes("", true)).contains("look alike"));
}
