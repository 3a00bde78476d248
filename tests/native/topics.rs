//! Topics through the workbench, as the page uses them.

use crate::rig::{Rig, assert_mentions, dropped, number};
use kindling::engine::topics::ModelKind;
use kindling::study::item::with_share;
use kindling::study::jobs::export::Export;
use kindling::study::problem::Fix;
use kindling::study::request::NodeList;
use kindling::study::scenario::{Item, JobKind, Method, Role, Scenario};
use kindling::study::workbench::{Action, Status};
use serde_json::{Value, json};

fn learning(model: ModelKind) -> Scenario {
    let mut scenario = Scenario::first_screen();
    (scenario.job, scenario.learning.model, scenario.planting.items) = (JobKind::Learn, model, 60);
    (scenario.sampling.runs, scenario.selection.k, scenario.selection.greedy_runs) =
        (200, 2, Some(8));
    scenario
}

#[test]
fn worked_case_3_a_blend_is_not_a_mixture_of_cascades() {
    let mut rig = Rig::with_file("source,target,p1,p2\na,b,1,0\nb,c,0,1");
    rig.set(NodeList::Seeds, "a");
    for kind in [ModelKind::Tic, ModelKind::Tlt] {
        rig.act(Action::Model(kind));
        let [blend, first, second] = [[0.5, 0.5], [1.0, 0.0], [0.0, 1.0]].map(|mix| {
            rig.edit(move |scenario| scenario.model.item = Item::Mix(mix.to_vec()));
            number(&rig.report()["exact"])
        });
        assert_eq!((blend, (first + second) / 2.0), (7.0 / 4.0, 3.0 / 2.0));
    }
}

#[test]
fn one_topic_is_the_plain_model() {
    for pair in [[ModelKind::Tic, ModelKind::Ic], [ModelKind::Tlt, ModelKind::Lt]] {
        let [topical, plain] = pair.map(|model| {
            let mut scenario = learning(model);
            scenario.learning.topics = Some(1);
            let mut rig = Rig::showing(scenario, 2);
            let history = rig.report()["history"].clone();
            rig.act(Action::UseLearned);
            (history, rig.report()["seeds"].clone(), rig.report()["curve"].clone())
        });
        assert_eq!(topical, plain);
    }
}

#[test]
fn the_seeds_follow_the_mix_and_beat_topic_blind_ones() {
    let mut rig = Rig::showing(Scenario::first_screen(), 2);
    for topic in 0..3 {
        rig.edit(move |scenario| {
            scenario.model.item = Item::Mix(with_share(&[0.8, 0.1, 0.1], topic, 1.0))
        });
        // The hub of another group can be worth a place.
        let fans = rig.bench.seeds_on_screen().iter().filter(|&&seed| seed as usize % 3 == topic);
        assert!(fans.count() > 3);
        let blind = &rig.report()["compared"][0];
        assert!(
            number(&blind["difference"]) < -10.0 * number(&blind["difference_std_error"]),
            "{blind}"
        );
        assert_eq!(rig.report(), Rig::showing(rig.bench.scenario(), 1).report());
    }
    assert_eq!(with_share(&[0.2, 0.6, 0.2], 0, 0.6), [0.6, 0.3, 0.1]);
}

#[test]
fn under_air_greedy_leads_and_a_popular_item_reaches_more() {
    let mut rig = Rig::showing(Scenario::first_screen(), 2);
    rig.bench.apply(Action::Model(ModelKind::Air));
    rig.edit(|scenario| {
        (scenario.selection.popular_and_niche, scenario.selection.greedy_runs) = (true, Some(200))
    });
    let report = rig.report();
    let lift = |method: Method| {
        let mut entries = std::iter::once(&report).chain(report["compared"].as_array().unwrap());
        number(&entries.find(|entry| entry["method"] == json!(method)).unwrap()["lift"])
    };
    assert!(
        lift(Method::Greedy) > lift(Method::Authorities)
            && lift(Method::Authorities) > lift(Method::Random)
    );
    assert!(lift(Method::Greedy) > lift(Method::TopicBlind));
    assert!(
        (number(&report["spread"]) - number(&report["baseline"]) - number(&report["lift"])).abs()
            < 1e-9
    );
    assert!(number(&report["popular"]["spread"]) > number(&report["niche"]["spread"]));
}

#[test]
fn learning_testing_and_choosing_are_the_same_at_1_2_and_7_workers() {
    for model in [ModelKind::Tic, ModelKind::Air] {
        let [one, two, seven] = [1, 2, 7].map(|workers| {
            let mut scenario = learning(model);
            scenario.learning.restarts = 3;
            let mut rig = Rig::showing(scenario, workers);
            let mut reports = vec![rig.report()];
            for action in [Action::UseLearned, Action::View(JobKind::Evaluate)] {
                rig.act(action);
                reports.push(rig.report());
            }
            assert!(rig.memories.iter().all(|memory| memory.sessions() == 0));
            reports
        });
        assert_eq!(one, two);
        assert_eq!(one, seven);
    }
}

#[test]
fn a_fit_that_is_stopped_and_kept_is_the_one_that_its_link_gives() {
    let mut scenario = learning(ModelKind::Air);
    scenario.learning.restarts = 2;
    let mut rig = Rig::new(2);
    rig.bench.apply(Action::Restore(scenario.into()));
    while rig.bench.results.learn.current().is_none_or(|learned| learned.outcome().0.len() < 5) {
        assert!(rig.step());
    }
    rig.act(Action::KeepFit);
    let (kept, limit) = (rig.report(), rig.bench.scenario().learning.iterations.unwrap());
    assert!(limit < 10 && kept["iterations"] == limit && kept["ending"] == "limit");
    assert_eq!(Rig::showing(rig.bench.scenario(), 1).report(), kept);
    rig.act(Action::UseLearned);
    assert_eq!(Rig::showing(rig.bench.scenario(), 1).report(), rig.report());
    rig.edit(|scenario| scenario.learning.topics = Some(2));
    assert_eq!(rig.bench.scenario().learning.iterations, None);
}

#[test]
fn a_saved_model_gives_the_same_seeds() {
    for model in [ModelKind::Tlt, ModelKind::Air] {
        let mut rig = Rig::showing(learning(model), 2);
        let file = String::from_utf8(rig.export(Export::Model)).unwrap();
        rig.act(Action::UseLearned);
        let mut other = Rig::showing(learning(ModelKind::Ic), 1);
        other.open("kindling-model.json", &file);
        let [learned, loaded] = [&mut rig, &mut other].map(|rig| {
            rig.edit(|scenario| {
                scenario.model.item = Item::Tags(vec!["Jazz".into(), "polka".into()])
            });
            assert_mentions(
                rig.bench.opened().unwrap().all_notices().next().unwrap(),
                &["ignored \"polka\""],
            );
            Value::from_iter(
                ["model", "mix", "seeds", "curve"].map(|field| rig.report()[field].clone()),
            )
        });
        assert_eq!(learned, loaded);
    }
}

#[test]
fn the_number_of_topics_is_found_in_a_planted_log() {
    let mut scenario = learning(ModelKind::Air);
    (scenario.learning.topics, scenario.planting.items, scenario.planting.model) =
        (None, 300, ModelKind::Air);
    let report = Rig::showing(scenario, 2).report();
    assert_eq!(report["topics"].as_array().unwrap().len(), 3, "{}", report["topics_tried"]);
}

#[test]
fn a_log_that_teaches_nothing_is_explained() {
    for (log, topics, parts) in [
        ("b,x,1\na,x,2", 1, &["no influence to learn from", "direction"][..]),
        ("a,x,1\nb,x,1", 1, &["no influence", "equal times"]),
        ("a,x,1\nb,x,2\na,y,1", 3, &["Topics: 3", "2 items"]),
    ] {
        for model in [ModelKind::Tic, ModelKind::Air] {
            let mut rig = Rig::with_file("a b");
            rig.open("log.csv", &format!("user,item,time\n{log}"));
            rig.edit(move |scenario| {
                (scenario.learning.topics, scenario.learning.model) = (Some(topics), model)
            });
            let Status::Failed(problem) = rig.bench.results.learn.status() else {
                panic!("{log:?} was learned from")
            };
            assert_mentions(&problem.message, parts);
        }
    }
}

#[test]
fn the_smallest_logs_give_numbers() {
    for model in ModelKind::ALL {
        let mut rig = Rig::with_file("a b\nb c");
        rig.open("log.csv", "user,item,time\na,x,5\nb,x,7\nc,x,9\nc,y,1");
        rig.edit(move |scenario| {
            (scenario.learning.topics, scenario.learning.model) = (Some(2), model)
        });
        let learned = rig.report();
        rig.act(Action::UseLearned);
        let chosen = rig.report();
        // JSON has no NaN, so one would have become null.
        let parts = [
            &learned["history"],
            &learned["item_topics"],
            &learned["observed_and_simulated_sizes"],
            &chosen["curve"],
        ];
        assert!(!json!(parts).to_string().contains("null"), "{parts:?}");
    }
}

#[test]
fn a_log_waits_for_its_own_network_and_topics_are_not_invented_unasked() {
    let mut rig = Rig::showing(Scenario::first_screen(), 1);
    rig.act(dropped(&[("log.csv", "user,item,time\n1,x,1\n2,x,2\n1,y,1\n1,z,1")]));
    assert_eq!(rig.bench.awaited_file().unwrap().0, Role::Network);
    rig.open("net.txt", "1 2");
    assert_eq!(json!([rig.report()["nodes"], rig.report()["actions"]]), json!([2, 4]));
    rig.act(Action::View(JobKind::Select));
    rig.act(Action::Model(ModelKind::Tic));
    assert_mentions(rig.problem(), &["net.txt", "by topic"]);
    rig.act(Action::Fix(Fix::PlantTopics));
    assert_mentions(rig.report()["probabilities"].as_str().unwrap(), &["generated"]);
}

#[test]
fn learned_topics_keep_their_planted_places() {
    for (model, topics) in
        [(ModelKind::Tic, 3), (ModelKind::Tic, 4), (ModelKind::Tic, 2), (ModelKind::Air, 3)]
    {
        for rng_seed in 1..=3 {
            let mut scenario = learning(model);
            (scenario.learning.topics, scenario.learning.rng_seed) = (Some(topics), rng_seed);
            let rig = Rig::showing(scenario, 1);
            let kept = rig.bench.results.learn.finished().unwrap().kept.as_ref().unwrap();
            let matches = &kept.findings.as_ref().unwrap().recovery.as_ref().unwrap().matches;
            for (place, name) in
                ["Music", "Sport", "Cooking"].into_iter().enumerate().take(matches.len())
            {
                let found = matches.iter().position(|planted| planted.as_deref() == Some(name));
                assert_eq!(found.unwrap_or(place), place, "{model:?}: {matches:?}");
            }
        }
    }
}
