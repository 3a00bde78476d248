use crate::edge_lists::arcs;
use crate::oracles::seeded;
use crate::rig::assert_mentions;
use kindling::formats::network::{Direction, Network};
use kindling::formats::preview::{preview, roles};
use kindling::formats::reading::{Answer, Reading};
use kindling::formats::workbook::Holding::{self, Log, Nodes, Tags};
use kindling::formats::{ReadError, action_log, documents, edge_list};
use proptest::prelude::*;
use proptest::{collection::vec, sample::select};

const NETWORK: Holding = Holding::Network;

fn network() -> Network {
    edge_list::read("ann bo\nbo cy", &Reading::default()).unwrap()
}

fn told(columns: &str) -> Reading {
    Reading { columns: Some(columns.split(',').map(String::from).collect()), ..Reading::default() }
}

/// All that was read, less the notes.
fn read(text: &str, holding: Holding, reading: &Reading) -> Result<String, ReadError> {
    let shown =
        |network| format!("{} {:?}", arcs(&network), Network { notes: Vec::new(), ..network });
    let log = |text, reading: &Reading| Ok(action_log::read(text, &network(), reading)?.log);
    let written = |log| action_log::write(&log, &network().labels) + &action_log::write_tags(&log);
    match holding {
        Holding::Network => edge_list::read(text, reading).map(shown),
        Nodes => documents::describe_nodes(text, network(), reading).map(shown),
        Log => log(text, reading).map(written),
        Tags => {
            let log = log("user,item,time,tag\nann,x,1,7\nbo,y,2,8", &Reading::default())?;
            action_log::read_tags(text, log, reading).map(|(log, _)| written(log))
        }
    }
}

#[test]
fn confirming_a_preview_changes_nothing() {
    for (holding, text, has_header, expected) in [
        (NETWORK, "a b\nb c", false, "source,target"),
        (NETWORK, "3 2\n1 2 0.5\n2 3 0.1", true, "source,target,p"),
        (NETWORK, "a b {'weight': 0.5}", false, "source,target,weight"),
        (NETWORK, "% bip\n1 1 4 99\n2 1 2 99", false, "source,target,weight,"),
        (NETWORK, "# Undirected\na b", false, "source,target"),
        (NETWORK, "# follower followed\na b", false, "source,target"),
        (NETWORK, "Fans\n\nNote;Follower;Followed;Prob\nx;a;b;0,5", true, ",source,target,p"),
        (NETWORK, "followed,follower\na,b", true, "source,target"),
        (NETWORK, "To,From,Type,p2,p1\na,b,Undirected,0.1,0.2", true, "target,source,type,p2,p1"),
        (NETWORK, "from,to,low,high,trials\na,b,0.1,0.2,9", true, "source,target,lower,upper,"),
        (NETWORK, "Fan,Account\nann,bo", true, "source,target"),
        (NETWORK, "No.,Person A,Person B\n1,ann,bo\n2,bo,cy", true, ",source,target"),
        (NETWORK, "1,1214799565,7,8\n0,1230047012,7,9", false, ",,source,target"),
        (Log, "1246603391,x,ann\n1246603392,x,bo", false, "time,item,user"),
        (Log, "Shop\nClient,Article,Purchased\nann,x,2025-03-13", true, "user,item,time"),
        (Log, "Was,Wer,Wann\nx,ann,3\nx,bo,4", true, "item,user,time"),
        (
            Log,
            "user,item,date,time,genre\nann,x,13/3/2025,14:30,a",
            true,
            "user,item,time,clock,tag",
        ),
        (Log, "user,item,day,month,year\nann,x,1,4,2009", true, "user,item,day,month,year"),
        (Tags, "x,jazz,2\ny,pop,1", false, "item,tag,count"),
        (Tags, "Genre,Name,Movie\njazz,Up,x", true, "tag,,item"),
        (Tags, "tagID\ttagValue\n7\tmetal", true, "tag,name"),
        (Nodes, ",Id,Name,Age,Club\n0,ann,Ann,3,a\n1,bo,Bo,4,b", true, ",id,label,,group"),
        (Nodes, "Anzeige,Kennung\nAnn,ann\nBo,bo", true, "label,id"),
        (Nodes, "ann,Ann\nbo,Bo", false, "id,label"),
    ] {
        let shown = preview(text, holding, &Reading::default(), Some(&network())).unwrap();
        assert_eq!(
            (shown.header.is_some(), shown.roles.join(",")),
            (has_header, expected.into()),
            "{text:?}"
        );
        let offered = roles(holding, shown.roles.len());
        assert!(
            shown
                .roles
                .iter()
                .all(|role| role.is_empty() || offered.iter().any(|(name, _)| name == role))
        );
        assert!(shown.rows.iter().chain(&shown.header).all(|row| row.len() == shown.roles.len()));
        let confirmed = Reading { header: Some(has_header), ..told(expected) };
        let before = read(text, holding, &Reading::default()).unwrap();
        assert_eq!(read(text, holding, &confirmed).unwrap(), before, "{text:?}");
        assert_eq!(preview(text, holding, &confirmed, Some(&network())), Some(shown));
    }
}

#[test]
fn changed_roles_are_obeyed() {
    for (holding, text, columns, expected) in [
        (NETWORK, "source,target,p,q\na,b,0.5,0.1", "target,source,,p", "b>a:0.1 "),
        (NETWORK, "follower,followed,boss\na,b,c", "source,,target", "c>a "),
        (NETWORK, "a b 0.25 0.75", "source,target,,p", "a>b:0.75 "),
        (Log, "user,item,time,seen\nann,bo,1,5", "item,user,,time", "bo,ann,5"),
        (Tags, "item,tag,mood\nx,jazz,calm", "item,,tag", "x,calm,1"),
        (Nodes, "id,label,nick\nann,Ann,A\nbo,Bo,B", "id,,label", "A>B B>cy "),
    ] {
        assert_mentions(&read(text, holding, &told(columns)).unwrap(), &[expected]);
    }
}

#[test]
fn roles_that_cannot_work_are_refused() {
    for (holding, text, columns, parts) in [
        (NETWORK, "a,b,c", "source,,", &["is the target"][..]),
        (NETWORK, "a,b,c", "source,target,source", &["columns 1 and 3", "\"source\""]),
        (NETWORK, "a,b,0.1", "source,target,lower", &["\"lower\" of column 3"]),
        (NETWORK, "a,b,0.1", "source,target,p2", &["\"p2\" of column 3"]),
        (NETWORK, "a,b,0.1", "source,target", &["3 fields"]),
        (Log, "ann,x,1", "user,item,", &["is the time"]),
        (Log, "ann,x,1,2", "user,item,time,time", &["columns 3 and 4"]),
        (Tags, "x,jazz", "item,", &["is the tag"]),
        (Nodes, "ann,Ann", ",label", &["is the id"]),
    ] {
        assert_mentions(&read(text, holding, &told(columns)).unwrap_err().to_string(), parts);
    }
}

#[test]
fn a_refused_table_has_a_preview_and_other_files_have_none() {
    let text = format!("Nr,Wer,Was,Wann\n{}", "7,ann,x,2025-03-13\n".repeat(9));
    assert_mentions(
        &read(&text, Log, &Reading::default()).unwrap_err().to_string(),
        &["is the item"],
    );
    let shown = preview(&text, Log, &Reading::default(), Some(&network())).unwrap();
    assert_eq!((shown.roles.join(","), shown.rows.len()), (",user,,time".into(), 5));
    for (holding, text) in [
        (NETWORK, "<graphml/>"),
        (NETWORK, "{\"links\": []}"),
        (NETWORK, ",a,b\na,0,1\nb,1,0"),
        (NETWORK, ""),
        (Log, "ann bo 5,cy 7,\nbo ann 9,"),
    ] {
        assert_eq!(preview(text, holding, &Reading::default(), None), None, "{text}");
    }
}

#[test]
fn direction_is_stated_only_where_the_file_says_who_influences_whom() {
    for (text, direction, stated) in [
        ("a a\na b", Direction::Influences, false),
        ("target,source,type\nb,a,Directed", Direction::Influences, false),
        ("source,target,type\na,b,Undirected", Direction::Both, true),
        ("follower,followed\na,b", Direction::Follows, true),
        ("user_id,follower_id\na,b", Direction::Influences, true),
        ("influenced,influencer\nb,a", Direction::Influences, true),
    ] {
        let network = edge_list::read(text, &Reading::default()).unwrap();
        assert_eq!((network.direction, network.direction_stated), (direction, stated), "{text}");
        let named = documents::describe_nodes("id,name\na,Ann\nb,Bo", network, &Reading::default());
        assert_eq!(named.unwrap().first_row.unwrap(), ["Ann", "Bo"], "{text}");
    }
}

#[test]
fn a_first_row_that_may_be_a_header_is_never_an_arc_in_silence() {
    let read = |text| edge_list::read(text, &Reading::default());
    let question = read("Wer,Wen\nann,bo\nbo,cy\ncy,di\ndi,ann").unwrap_err();
    assert_eq!(question.answers, [true, false].map(Answer::Header));
    assert_mentions(&read("Wer,Wen\nann,bo").unwrap().notes.join(" "), &["may be a header"]);
    assert_eq!(arcs(&read("user_1,user_2\nuser_3,user_4").unwrap()), "user_1>user_2 user_3>user_4");
}

fn any_table() -> impl Strategy<Value = String> {
    let words = "ann|bo|cy|x|1|2|3|0.5|1,200|1246603391|2025-03-13|||source|target|follower|user|item|\
                 time|year|month|tag|id|name|p|p1|weight|Total|# follower|followed|é|\"";
    let cell = select(words.split('|').collect::<Vec<_>>());
    let rows =
        (1..5usize).prop_flat_map(move |width| vec(vec(cell.clone(), width..width + 2), 0..5));
    (rows, select(vec![" ", ",", ";", "\t"]))
        .prop_map(|(rows, separator)| rows.iter().map(|row| row.join(separator) + "\n").collect())
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_table_reads_the_same_once_its_preview_is_confirmed(text in any_table(), holding in select(vec![NETWORK, Nodes, Log, Tags])) {
        let (_, before) = (Holding::of_text(&text), read(&text, holding, &Reading::default()));
        let shown = preview(&text, holding, &Reading::default(), Some(&network()));
        // Roles settle which of several unnamed columns holds the probability.
        let before = before.ok().filter(|before| !before.contains("no header says"));
        if let (Some(before), Some(shown)) = (before, shown) {
            let confirmed = Reading { header: Some(shown.header.is_some()), columns: Some(shown.roles), ..Reading::default() };
            prop_assert_eq!(read(&text, holding, &confirmed), Ok(before));
        }
    }
}
