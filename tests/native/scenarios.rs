use crate::rig::assert_mentions;
use kindling::engine::statistics::Estimate;
use kindling::study::scenario::Scenario;
use kindling::study::{link, wording};

#[test]
fn a_link_and_a_file_give_the_scenario_back() {
    let mut scenario = Scenario::first_screen();
    (scenario.seeds, scenario.sampling.rng_seed) = (vec!["<b>é#s=</b>".into()], u64::MAX);
    scenario.selection.epsilon = Some(0.1 + 0.2);
    let address = format!("https://example.org/demo/?workers=2{}\n", link::encode(&scenario));
    assert_eq!(Scenario::from_file("link.txt", &address).unwrap(), scenario);
    assert_eq!(Scenario::from_file("saved.json", &scenario.to_json()).unwrap(), scenario);
    assert_mentions(
        &link::decode(&address[..address.len() - 9]).unwrap_err().message,
        &["cut short"],
    );
}

#[test]
fn unknown_keys_and_versions_are_refused_by_name() {
    for (rest, parts) in [
        (r#""version": 1, "seedz": []"#, &["`seedz`", "`seeds`"][..]),
        (r#""version": 1, "selection": {"kk": 1}"#, &["selection.kk"]),
        (r#""version": 1, "model": {"probabilities": {"constant": 30}}"#, &["Probability: 30"]),
        (r#""version": 7, "new": 1"#, &["version 7", "version 1"]),
    ] {
        let json = format!(r#"{{"network": {{"built_in": "karate"}}, {rest}}}"#);
        assert_mentions(&Scenario::from_json(&json).unwrap_err().message, parts);
    }
}

#[test]
fn numbers_show_the_precision_that_they_have() {
    assert_eq!(wording::estimate(Estimate::normal(1184.7123, 1.0)), "1,184.7 ± 2.0");
    assert_eq!(wording::estimate(Estimate::normal(-0.00001, 0.01)), "0.000 ± 0.020");
    assert_eq!(
        [0.0, 0.00123, 0.5, 0.99994, 1.0].map(wording::percent),
        ["0%", "0.12%", "50%", "99.994%", "100%"]
    );
}
