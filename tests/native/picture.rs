use crate::rig::Rig;
use kindling::engine::generate::Generator;
use kindling::engine::layout::Point;
use kindling::study::jobs::picture::Picture;
use kindling::study::scenario::{JobKind, Scenario, Source};
use kindling::study::workbench::camera::Camera;
use kindling::study::workbench::timeline::Timeline;

fn distance(one: Point, other: Point) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

fn picture(rig: &Rig) -> &Picture {
    rig.bench.results.picture.finished().unwrap()
}

#[test]
fn communities_are_drawn_apart() {
    let rig = Rig::showing(Scenario::first_screen(), 1);
    let Picture { shape, positions } = picture(&rig);
    let nearest = |dot: usize| {
        let others = (0..300).filter(|&other| other != dot);
        others.min_by(|&a, &b| {
            distance(positions[dot], positions[a])
                .total_cmp(&distance(positions[dot], positions[b]))
        })
    };
    let among_their_own =
        (0..300).filter(|&dot| shape.dots[nearest(dot).unwrap()].group == shape.dots[dot].group);
    assert!(among_their_own.count() >= 285);
}

#[test]
fn separate_parts_do_not_overlap() {
    let triangles: String = (0..40)
        .map(|part| {
            format!("a{part} b{part}\nb{part} c{part}\nc{part} a{part}\nlone{part} lone{part}\n")
        })
        .collect();
    let rig = Rig::with_file(&triangles);
    let positions = &picture(&rig).positions;
    for (index, &one) in positions.iter().enumerate() {
        assert!(positions[..index].iter().all(|&other| distance(one, other) > 0.5));
    }
}

#[test]
fn paths_stars_and_cliques_of_any_small_size_have_room_for_every_node() {
    let shapes: [fn(u32, u32) -> bool; 3] = [|a, b| b == a + 1, |a, _| a == 0, |_, _| true];
    for (nodes, linked) in (2..12).flat_map(|nodes| shapes.map(|linked| (nodes, linked))) {
        let pairs = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, b)));
        let rows: String =
            pairs.filter(|&(a, b)| linked(a, b)).map(|(a, b)| format!("n{a} n{b}\n")).collect();
        let rig = Rig::with_file(&rows);
        let positions = &picture(&rig).positions;
        for (index, &one) in positions.iter().enumerate() {
            let apart = positions[..index].iter().all(|&other| distance(one, other) > 0.2);
            assert!(apart, "{rows}{positions:?}");
        }
    }
}

#[test]
fn a_large_network_shows_its_hubs_and_counts_everyone() {
    let generator = Generator::Grid { rows: 200, columns: 200 };
    let mut scenario = Scenario::new(JobKind::Spread, Source::Generated { generator, rng_seed: 1 });
    (scenario.seeds, scenario.sampling.runs) = (vec!["0".into(), "201".into()], 2);
    let rig = Rig::showing(scenario, 1);
    let (shape, cascade) = (&picture(&rig).shape, rig.bench.results.cascade.finished().unwrap());
    assert_eq!((shape.dots.len(), shape.dot_of(0)), (30_000, None));
    assert_eq!(
        (cascade.totals[0], &cascade.trace.seeds[..]),
        ((2, 0), &[shape.dot_of(201).unwrap()][..])
    );
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let positions = [[0.0, 0.0], [10.0, 4.0], [7.0, 1.0]];
    let mut camera = Camera::fitting(&positions, [400.0, 300.0]);
    let pixel = camera.projection()(positions[2]);
    camera.zoom_at(pixel, 5.0);
    assert!(distance(camera.projection()(positions[2]), pixel) < 0.01);
    camera.pan([30.0, 0.0]);
    assert_eq!(
        [0.0, 30.0].map(|right| camera.pick(&positions, [pixel[0] + right, pixel[1]], 10.0)),
        [None, Some(2)]
    );
}

#[test]
fn the_timeline_plays_steps_and_replays() {
    let mut timeline = Timeline::new(3, true);
    timeline.pass(1.0);
    timeline.play_or_pause();
    timeline.pass(9.0);
    assert_eq!((timeline.step(), timeline.is_playing()), (1, false));
    timeline.forward();
    timeline.pass(9.0);
    assert_eq!(timeline.step(), 2);
    timeline.back();
    assert_eq!(timeline.step(), 1);
    timeline.seek(99);
    timeline.play_or_pause();
    assert_eq!((timeline.step(), timeline.is_playing()), (0, true));
    assert_eq!(Timeline::new(3, false).step(), 3);
}
