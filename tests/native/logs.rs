use crate::oracles::planted;
use crate::rig::assert_mentions;
use kindling::engine::generate::Generated;
use kindling::engine::labels::Labels;
use kindling::engine::planted::Planting;
use kindling::engine::topics::ModelKind;
use kindling::formats::network::Network;
use kindling::formats::{action_log, model_file};

fn nodes() -> Labels {
    ["1", "ann", "bo"].into_iter().collect()
}

#[test]
fn the_same_log_however_it_is_saved() {
    for text in [
        "user,item,time\nann,x,1\nbo,x,2.5\n1,y,1",
        "ann x 1\nbo x 2.5\n1.0 y 1\nbo x 9",
        "Orders\r\n\r\nTime; Item ID ;note;USER\r\n2,5;x;;bo\r\n1;y;late;1\r\n1;x;;ann\r\n1;z;;cy\r\n",
    ] {
        let (log, _) = action_log::read(text, &nodes()).unwrap();
        assert_eq!(
            action_log::write(&log, &nodes()),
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
        ("user,thing,time\nann,x,1", &["line 1", "user, item, time"]),
        ("ann,x,1,5", &["line 1", "header"]),
        ("user,item,time\n", &["no rows"]),
        ("user,item,time\nAnn,x,1\n@bo,x,2", &["none of its 2 users", "\"Ann\""]),
    ] {
        assert_mentions(&action_log::read(text, &nodes()).unwrap_err().to_string(), parts);
    }
    let (_, notes) = action_log::read("user,item,time\nann,x,1\ncy,x,2\ncy,y,2", &nodes()).unwrap();
    assert_mentions(&notes[0], &["2 of 3 actions", "1 user", "\"cy\""]);
}

#[test]
fn tags_add_up_in_any_letter_case() {
    let (log, _) = action_log::read("ann,x,1\nann,y,1", &nodes()).unwrap();
    let (log, notes) =
        action_log::read_tags("tag,item\nJazz,x\njazz,x\n\"rock, hard\",y\npop,z", log).unwrap();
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
