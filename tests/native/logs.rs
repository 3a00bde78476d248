use crate::oracles::planted;
use crate::rig::assert_mentions;
use kindling::engine::generate::Generated;
use kindling::engine::log::Log;
use kindling::engine::planted::Planting;
use kindling::engine::topics::ModelKind;
use kindling::formats::network::Network;
use kindling::formats::reading::Reading;
use kindling::formats::workbook::Holding;
use kindling::formats::{ReadError, action_log, edge_list, model_file};

fn network() -> Network {
    edge_list::read("1 ann\nann bo", &Reading::default()).unwrap()
}

fn read(text: &str) -> Result<(Log, Vec<String>), ReadError> {
    action_log::read(text, &network(), &Reading::default()).map(|read| (read.log, read.notes))
}

fn times(fields: &[&str], day_first: Option<bool>) -> Result<Vec<f64>, ReadError> {
    let rows: String =
        fields.iter().enumerate().map(|(item, time)| format!("ann\t{item}\t{time}\n")).collect();
    let action_log::Read { log, .. } = action_log::read(
        &format!("user\titem\ttime\n{rows}"),
        &network(),
        &Reading { day_first, ..Reading::default() },
    )?;
    Ok(log.actions().iter().map(|action| action.time).collect())
}

#[test]
fn dates_in_the_usual_spellings() {
    const AFTERNOON: f64 = 1_741_876_200.0;
    for spelling in [
        "2025-03-13 14:30",
        "2025-03-13T14:30:00.000Z",
        "2025-03-13T15:30:00+01:00",
        "2025-03-13 14:30:00 UTC",
        "2025/3/13 14:30",
        "13/03/2025 14:30",
        "13.3.2025 14:30:00",
        "13-03-25 14:30",
        "3/13/2025 2:30 PM",
        "13 Mar 2025 14:30",
        "March 13, 2025 2:30:00 pm",
        "13-Mar-25 14:30",
        "Thu, 13 Mar 2025 14:30:00 +0000",
        "Thu Mar 13 14:30:00 +0000 2025",
        "1741876200",
    ] {
        assert_eq!(times(&[spelling], None), Ok(vec![AFTERNOON]), "{spelling}");
    }
    for text in [
        "user,item,day,month,year,hour,minute\nann,x,13,3,2025,14,30",
        "user,item,year,month,day,hour,minute\nann,x,2025,March,13,14,30",
        "user,item,date,time\nann,x,13/03/2025,14:30",
        "2025-03-13 14:30,x,ann",
    ] {
        assert_eq!(read(text).unwrap().0.actions()[0].time, AFTERNOON, "{text}");
    }
}

#[test]
fn times_of_different_kinds_are_refused() {
    for mixed in [
        ["13/03/2025", "03/14/2025"],
        ["2025-03-13", "45729"],
        ["1741876200", "1741876200000"],
        ["1", "31/02/2025"],
    ] {
        assert!(times(&mixed, None).unwrap_err().line.is_some(), "{mixed:?}");
    }
}

#[test]
fn one_cascade_a_line_and_tags_in_a_column() {
    let (log, _) = read("ann bo 5,1 7,\nbo ann 9,").unwrap();
    assert_eq!(
        action_log::write(&log, &network().labels),
        "user,item,time\nann,1,4\nbo,1,5\n1,1,7\nbo,2,8\nann,2,9\n"
    );
    let (log, _) =
        read("Customer,Product,Order date,Category\nann,x,1,Jazz|Live\nbo,x,2,jazz\nbo,y,2,")
            .unwrap();
    assert_eq!(action_log::write_tags(&log), "item,tag,count\nx,jazz,2\nx,live,1\n");
}

#[test]
fn the_same_log_however_it_is_saved() {
    for text in [
        "user,item,time\nann,x,1\nbo,x,2.5\n1,y,1",
        "user,item,time\nann,x,1\nuser,item,time\nbo,x,2.5\n1,y,1\nTotal,3,\n",
        "Orders\nStep;Was;Kunde\n1;x;ann\n2,5;x;bo\n1;y;1",
        "ann x 1\nbo x 2.5\n1.0 y 1\nbo x 9",
        "Orders\r\n\r\nTime; Item ID ;note;USER\r\n2,5;x;;bo\r\n1;y;late;1\r\n1;x;;ann\r\n1;z;;cy\r\n",
    ] {
        let (log, _) = read(text).unwrap();
        assert_eq!(
            action_log::write(&log, &network().labels),
            "user,item,time\nann,x,1\nbo,x,2.5\n1,y,1\n",
            "{text:?}"
        );
    }
}

#[test]
fn faults_in_a_log_are_explained() {
    for (text, parts) in [
        ("user,item,time\nann,x,1\nbo,x,soon", &["line 3", "\"soon\" is not a time"][..]),
        ("user,item,time\nann,x,1\nbo,x,NaN", &["line 3", "not a time"]),
        ("user,item,time\nann,x", &["line 2", "has no time"]),
        ("user,thing,shop,time\nann,x,y,1", &["is the item", "user, item, time"]),
        ("ann,x,1,5", &["line 1", "header"]),
        ("user,item,time\n", &["no rows"]),
        ("user,item,time\nAnn,x,1\n@bo,x,2", &["all of its 2 users", "\"Ann\""]),
    ] {
        assert_mentions(&read(text).unwrap_err().to_string(), parts);
    }
    let (_, notes) = read("user,item,time\nann,x,1\ncy,x,2\ncy,y,2").unwrap();
    assert_mentions(&notes[0], &["2 of 3 actions", "1 user", "\"cy\""]);
    assert_mentions(&notes[1], &["no action by 2 of the network's 3 nodes", "\"1\""]);
    let (_, notes) = read("user,item,time\nann,x,1\n,x,2").unwrap();
    assert_mentions(&notes[0], &["1 row with no user"]);
}

#[test]
fn tags_add_up_in_any_letter_case() {
    let (log, _) = read("ann,x,1\nann,y,1").unwrap();
    let (log, notes) = action_log::read_tags(
        "tag,item\nJazz,x\njazz,x\n\"rock, hard\",y\npop,z",
        log,
        &Reading::default(),
    )
    .unwrap();
    assert_eq!(action_log::write_tags(&log), "item,tag,count\nx,jazz,2\ny,\"rock, hard\",1\n");
    assert_mentions(&notes[0], &["1 tag"]);
}

#[test]
fn a_table_of_tag_names_renames_a_logs_tags() {
    let names = |log, text| action_log::read_tags(text, log, &Reading::default());
    let (log, _) =
        read("userID,artistID,tagID,year\nann,x,1,2009\nbo,x,2,2009\nbo,y,3,2010").unwrap();
    let (renamed, notes) =
        names(log.clone(), "tagID\ttagValue\n1\tMetal\n2\tmetal\n9\tpop").unwrap();
    assert_eq!(action_log::write_tags(&renamed), "item,tag,count\nx,metal,2\ny,3,1\n");
    assert_mentions(&notes[0], &["2 of the log's 3 tags"]);
    assert_mentions(
        &names(log.clone(), "tag,name\n9,pop").unwrap_err().to_string(),
        &["none of them"],
    );
    let (counted, _) = names(log, "item,tag,count\nx,pop,\"1,200\"\ny,pop,7").unwrap();
    assert_eq!(action_log::write_tags(&counted), "item,tag,count\nx,pop,1200\ny,pop,7\n");
}

#[test]
fn the_top_of_a_file_tells_what_it_holds_only_where_that_is_plain() {
    for (top, holding) in [
        ("Client,Article,Purchased\nann,x,2025-03-13", Some(Holding::Log)),
        (
            "\"1246603391\",\"399\",\"1\"\n\"1246573479\",\"1749\",\"1\"\n\"1246573479\",\"17\",\"1\"",
            Some(Holding::Log),
        ),
        ("9 4 100 7 120 2 130\n3 8 500\n5 1 6", Some(Holding::Log)),
        ("tagID\ttagValue\n1\tmetal", Some(Holding::Tags)),
        ("Product,Category,Launched\nx,tea,2025-03-13", Some(Holding::Tags)),
        ("Id,Name,Category\n1,Ann,red", Some(Holding::Nodes)),
        // Edge lists with times, and lists of neighbours.
        ("1 2 1246603391\n2 3 1246603392", None),
        ("from,to,url,date\nann,bo,x,2025-03-13", None),
        ("1 2 3 4 5 6 7\n2 3 4\n3 4", None),
        ("{\n\"id\": 1,\n\"name\": 2}", None),
    ] {
        assert_eq!(Holding::of_text(top), holding, "{top}");
    }
}

#[test]
fn a_model_file_gives_the_model_back_or_says_why_not() {
    let (graph, truth, _) = planted(30, Planting { items: 4, ..Planting::default() });
    let network =
        Network::from(Generated { graph: (*graph).clone(), groups: None, positions: None });
    let text = model_file::write(ModelKind::Air, "a test", &truth, &network);
    assert_eq!(model_file::kind_of(&text[..60]), Some(ModelKind::Air));
    assert_eq!(
        model_file::read(&text, &network).unwrap(),
        (ModelKind::Air, "a test".to_owned(), truth)
    );
    for (from, to, parts) in [
        ("\"kindling_model\":1", "\"kindling_model\":2,\"new\":0", &["version 2", "version 1"][..]),
        ("\"blind\":[0.", "\"blind\":[7.", &["\"blind\"", "out of range"]),
        ("\"mixes\":[[", "\"mixes\":[[0,", &["\"mixes\""]),
        ("\"nodes\":[\"0\"", "\"nodes\":[\"zero\"", &["other labels"]),
        ("\"arcs\":[[0,", "\"arcs\":[[1,", &["other arcs", "direction"]),
        ("}}", "}", &["not a whole model file"]),
    ] {
        assert_mentions(
            &model_file::read(&text.replacen(from, to, 1), &network).unwrap_err().to_string(),
            parts,
        );
    }
}

#[test]
fn a_spreadsheets_day_numbers_are_the_same_moments_as_its_dates() {
    let moments = |header: &str, [first, second]: [&str; 2]| {
        let (log, notes) =
            read(&format!("user;item;{header}\nann;x;{first}\nbo;x;{second}")).unwrap();
        (log.actions().iter().map(|action| action.time).collect::<Vec<_>>(), notes.join(" "))
    };
    let (seconds, notes) = moments("date", ["2025-03-13 06:00", "2025-03-13 18:00"]);
    assert!(!notes.contains("in days"));
    let days = Vec::from_iter(seconds.iter().map(|seconds| 25_569.0 + seconds / 86_400.0));
    for (header, rows) in [
        ("date", ["45729.25", "45729.75"]),
        ("date;time", ["45729;0.25", "45729;0.75"]),
        ("date;time", ["45729;0,25", "45729;0,75"]),
        ("date;time", ["45.729;06:00", "45.729;6:00 PM"]),
    ] {
        let (times, notes) = moments(header, rows);
        assert_eq!(times, days, "{rows:?}");
        assert_mentions(&notes, &["a window is in days"]);
    }
    assert_mentions(
        &read("user,item,date,time\nann,x,45729,25:00").unwrap_err().what,
        &["not a time"],
    );
}
