use crate::oracles::{assert_close, log, planted};
use crate::rig::{Rig, dropped};
use kindling::engine::evaluate::roc::Scores;
use kindling::engine::evaluate::{Judge, Predictor};
use kindling::engine::graph::Graph;
use kindling::engine::log::{Adoption, Log, Split};
use kindling::engine::matrix::Matrix;
use kindling::engine::planted::Planting;
use kindling::engine::random::{Purpose, Stream};
use kindling::engine::topics::TopicModel;
use kindling::formats::{action_log, edge_list};
use kindling::study::scenario::JobKind;
use std::sync::Arc;

fn auc(positives: &[(Option<f64>, f64)], negatives: &[f64], weight: f64) -> Option<f64> {
    let mut scores = Scores::default();
    positives.iter().for_each(|&(earlier, at_adoption)| scores.positive(earlier, at_adoption));
    negatives.iter().for_each(|&score| scores.negative(score));
    scores.roc(weight).map(|roc| roc.auc)
}

#[test]
fn worked_case_8_areas() {
    let plain = auc(&[(None, 0.9), (None, 0.5), (None, 0.0)], &[0.5, 0.0, 0.0, 0.0], 1.0);
    let timed = [(None, 0.8), (Some(0.6), 0.4)];
    assert_close(
        &[plain.unwrap(), auc(&timed, &[0.5, 0.2], 1.0).unwrap()],
        &[0.75, 11.0 / 12.0],
        1e-12,
    );
    assert_eq!(auc(&timed, &[0.5, 0.2], 2.0), auc(&timed, &[0.5, 0.5, 0.2, 0.2], 1.0));
    assert_eq!((auc(&timed, &[], 1.0), auc(&[], &[0.5], 1.0)), (None, None));
}

#[test]
fn ties_at_the_cut_go_to_training() {
    let times = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.0, 9.0];
    let actions: Vec<_> = (0..)
        .zip(times)
        .map(|(user, time)| (0, user, time))
        .chain([(1, 0, 20.0), (1, 1, 21.0)])
        .collect();
    let sizes =
        |split| log(&actions).training(split).cascades().map(<[_]>::len).collect::<Vec<_>>();
    assert_eq!((sizes(Split::Item), sizes(Split::Global)), (vec![9, 2], vec![10]));
}

/// Users 0 to 7 train the first item. 8 and 9 are held out, and 10 and 11 never adopt.
#[test]
fn each_test_scores_the_episodes_that_it_should() {
    let arcs = [(0, 9, 0.1), (0, 10, 0.2), (8, 9, 0.5), (8, 11, 0.3), (9, 11, 0.9)];
    let graph =
        Arc::new(Graph::from_arcs(12, arcs.iter().map(|&(source, target, _)| (source, target))));
    let first = (0..10).map(|user| (0, user, f64::from(user)));
    let log = log(&first.chain((0..12).map(|user| (1, user, 0.0))).collect::<Vec<_>>());
    let model = TopicModel::from_arcs(Matrix::new(1, arcs.map(|arc| arc.2).to_vec()))
        .with_items(&log, Matrix::filled(2, 1, 1.0));
    let predictor = Predictor::Arcs { model: model.into(), window: f64::INFINITY };
    let mut judge =
        Judge::new(graph, log.into(), Split::Item, predictor, Stream::new(1, Purpose::Evaluate));
    assert_eq!(judge.advance(usize::MAX), 1.0);
    // At the cut 8 has 0 and 9 has 0.1. By their adoption 9 has 0.55. The item ends before 9 can move 11.
    let expected = [
        auc(&[(None, 0.0), (None, 0.1)], &[0.2, 0.0], 1.0),
        auc(&[(None, 0.0), (None, 0.55)], &[0.2, 0.3], 1.0),
        auc(&[(None, 0.55)], &[0.2, 0.3], 1.0),
        auc(&[(Some(0.1), 0.55)], &[0.2, 0.3], 1.0),
    ];
    assert_eq!(judge.results().map(|roc| roc.map(|roc| roc.auc)), expected);
    assert_eq!(expected.map(Option::unwrap), [0.375, 0.5, 1.0, 1.0]);
}

/// Hands each held-out action to someone who did not adopt.
fn with_other_futures(log: &Log, split: Split, users: u32) -> Log {
    let mut actions = Vec::new();
    for (item, (cascade, (cut, _))) in (0..).zip(log.cascades().zip(log.cuts(split))) {
        let others = (0..users).map(|user| (user * 7 + item * 13) % users);
        let mut others = others.filter(|&user| cascade.iter().all(|by| by.user != user));
        for &Adoption { user, time } in cascade {
            actions.push((
                item,
                Adoption { user: if time <= cut { user } else { others.next().unwrap() }, time },
            ));
        }
    }
    Log::new(log.items().clone(), &actions)
}

#[test]
fn no_test_action_leaks_into_training() {
    let (graph, _, log) = planted(150, Planting { items: 150, starters: 8, ..Planting::default() });
    let (log, labels) = (log.with_tags(Default::default(), Vec::new()), graph.nodes().collect());
    for split in [Split::Item, Split::Global] {
        let scrambled = with_other_futures(&log, split, 150);
        assert_ne!(scrambled, log);
        assert_eq!(scrambled.training(split), log.training(split));
        // A model that had seen the scrambled future would predict it. One that has not cannot.
        let mut rig = Rig::new(2);
        let network = edge_list::write(&graph, &Matrix::default(), "");
        rig.bench.apply(dropped(&[
            ("net.txt", &network),
            ("log.csv", &action_log::write(&scrambled, &labels)),
        ]));
        rig.edit(move |scenario| (scenario.job, scenario.split) = (JobKind::Evaluate, split));
        let report = rig.report();
        for name in ["ic", "tic", "air", "plsa"] {
            assert!(
                report["auc"][name][0].as_f64().unwrap() < 0.56,
                "{split:?} {name}: {}",
                report["auc"]
            );
        }
    }
}
