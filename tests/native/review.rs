use crate::rig::{Rig, assert_mentions, dropped};
use kindling::formats::network::Direction;
use kindling::study::request::NodeList;
use kindling::study::scenario::Role;
use kindling::study::workbench::{Action, Revision};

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
