use crate::oracles::planted;
use crate::rig::assert_mentions;
use kindling::engine::generate::Generated;
use kindling::engine::log::Log;
use kindling::engine::planted::Planting;
use kindling::engine::topics::ModelKind;
use kindling::formats::network::Network;
use kindling::formats::reading::{Answer, Reading};
use kindling::formats::{ReadError, action_log, edge_list, model_file};

fn network() -> Network {
    edge_list::read("1 ann\nann bo", &Reading::default()).unwrap()
}

fn read(text: &str) -> Result<(Log, Vec<String>), ReadError> {
    action_log::read(text, &network(), &Reading::default())
}

fn times(fields: &[&str], day_first: Option<bool>) -> Result<Vec<f64>, ReadError> {
    let rows: String =
        fields.iter().enumerate().map(|(item, time)| format!("ann\t{item}\t{time}\n")).collect();
    let (log, _) = action_log::read(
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
fn day_and_month_never_swap_by_row() {
    for pair in [["02/03/2025", "13/03/2025"], ["03/02/2025", "03/13/2025"]] {
        let both = times(&pair, None).unwrap();
        assert_eq!(both[1] - both[0], 11.0 * 86_400.0);
    }
    let question = times(&["02/03/2025"], None).unwrap_err();
    assert_eq!(
        (question.line, question.answers),
        (Some(2), vec![Answer::DayFirst(true), Answer::DayFirst(false)])
    );
    assert_eq!(times(&["02/03/2025"], Some(false)), times(&["2025-02-03"], None));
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
fn ids_that_differ_in_case_are_matched_only_when_asked() {
    let text = "user,item,time\n@Ann,x,1\nBO,x,2";
    assert_eq!(read(text).unwrap_err().answers, [Answer::FoldIds]);
    let (log, _) =
        action_log::read(text, &network(), &Reading { fold_ids: true, ..Reading::default() })
            .unwrap();
    assert_eq!(log.actions().len(), 2);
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
        ("user,item,time\nann,x", &["line 2", "3 fields"]),
        ("user,thing,shop,time\nann,x,y,1", &["is the item", "user, item, time"]),
        ("ann,x,1,5", &["line 1", "header"]),
        ("user,item,time\n", &["no rows"]),
        ("user,item,time\nAnn,x,1\n@bo,x,2", &["all of its 2 users", "\"Ann\""]),
    ] {
        assert_mentions(&read(text).unwrap_err().to_string(), parts);
    }
    let (_, notes) = read("user,item,time\nann,x,1\ncy,x,2\ncy,y,2").unwrap();
    assert_mentions(&notes[0], &["2 of 3 actions", "1 user", "\"cy\""]);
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
