use crate::rig::{Rig, assert_mentions};
use kindling::engine::generate::Generator;
use kindling::engine::topics::ModelKind;
use kindling::study::problem::Problem;
use kindling::study::scenario::{JobKind, Method, Probabilities, Scenario, Source};
use kindling::study::workbench::{Action, Status};

fn scenario(job: JobKind) -> Scenario {
    let generator = Generator::BarabasiAlbert { nodes: 2_000, links: 3 };
    let mut scenario = Scenario::new(job, Source::Generated { generator, rng_seed: 1 });
    scenario.seeds = vec!["3".into(), "1500".into()];
    (scenario.selection.greedy_runs, scenario.sampling.runs) = (Some(40), 3_001);
    scenario
}

#[test]
fn results_are_the_same_at_1_2_and_7_workers() {
    let settings = [
        (ModelKind::Ic, Probabilities::Wc),
        (ModelKind::Lt, Probabilities::Wc),
        (ModelKind::Ic, Probabilities::Constant(0.3)),
    ];
    for (model, probabilities) in settings {
        for (job, epsilon) in
            [(JobKind::Spread, None), (JobKind::Select, None), (JobKind::Select, Some(0.05))]
        {
            let mut scenario = scenario(job);
            (scenario.model.kind, scenario.model.probabilities, scenario.selection.epsilon) =
                (model, probabilities, epsilon);
            scenario.selection.methods =
                vec![Method::Rr, Method::Pagerank, Method::Random, Method::Celf];
            let [one, two, seven] =
                [1, 2, 7].map(|workers| Rig::showing(scenario.clone(), workers).report());
            assert_eq!(one, two);
            assert_eq!(one, seven);
        }
    }
}

#[test]
fn another_random_seed_gives_other_samples() {
    let mut rig = Rig::showing(scenario(JobKind::Spread), 2);
    let before = rig.report();
    rig.edit(|scenario| scenario.sampling.rng_seed = 2);
    assert_ne!(before["spread"], rig.report()["spread"]);
}

fn in_mid_job(job: JobKind) -> Rig {
    let mut rig = Rig::showing(scenario(job), 2);
    rig.bench.apply(Action::edit(|scenario| {
        (scenario.sampling.runs, scenario.selection.k) = (1_000_000_000, 9)
    }));
    while rig
        .bench
        .results
        .progress()
        .is_none_or(|progress| !progress.doing.starts_with("S") || progress.share == 0.0)
    {
        assert!(rig.step());
    }
    rig
}

#[test]
fn a_long_job_streams_results_and_stops_within_the_slices_under_way() {
    let mut rig = in_mid_job(JobKind::Spread);
    let runs_after_more = |rig: &mut Rig| {
        (0..8).for_each(|_| assert!(rig.step()));
        rig.bench.results.spread.current().unwrap().tally.runs()
    };
    assert!(runs_after_more(&mut rig) < runs_after_more(&mut rig));
    rig.bench.apply(Action::Stop);
    assert!((0..5).any(|_| !rig.step()));
    assert_eq!(rig.bench.results.spread.status(), Status::Stopped);
    assert!(rig.bench.results.spread.current().is_some() && rig.bench.report().is_none());
}

#[test]
fn a_cancelled_job_leaves_nothing_in_the_workers() {
    let mut rig = in_mid_job(JobKind::Select);
    assert_eq!(rig.memories[0].sessions(), 1);
    rig.act(Action::Stop);
    assert!(rig.memories.iter().all(|memory| memory.sessions() == 0));
}

#[test]
fn a_dead_worker_fails_the_job_and_it_can_be_run_again() {
    let mut rig = in_mid_job(JobKind::Spread);
    (0..3).for_each(|_| assert!(rig.step()));
    for worker in 0..2 {
        rig.drop_orders(worker);
        rig.bench.scheduler.lose_worker(worker, &Problem::new("It crashed."));
    }
    while rig.step() {}
    let Status::Failed(problem) = rig.bench.results.spread.status() else { panic!("it went on") };
    assert_mentions(&problem.message, &["crashed"]);
    rig.bench.apply(Action::Resume);
    assert!(rig.step() && matches!(rig.bench.results.spread.status(), Status::Running(_)));
}
