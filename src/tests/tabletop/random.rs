//! Random orders, legal or not, on crowded tables.

use fastrand::Rng;
use serde_json::json;

use crate::engine::built_in_rulebook;
use crate::geometry::table::{Fixed, Point, Shape};
use crate::hexgame::open_file;
use crate::ruling::{Level, Stands};
use crate::tabletop::{self, Tabletop};

const UNITS: usize = 12;

/// `inch` is about the size of a stand.
fn crowded_table(rng: &mut Rng, book: &str, inch: usize) -> Box<dyn Tabletop> {
    let mut unit = |index: usize| {
        let side = index % 2;
        json!({"id": format!("u{index}"), "side": (["blue", "red"][side]), "facing": side * 180, "stand": [inch, inch],
            "at": [(10 + index / 2 * 4) * inch, (16 - side * 3) * inch], "stands": rng.u8(1..4), "strength": 8})
    };
    let units: Vec<_> = (0..UNITS).map(&mut unit).collect();
    let scenario = json!({"rulebook": book, "sides": ["blue", "red"], "turns": 20,
        "table": {"size": [40 * inch, 30 * inch]}, "units": units});
    let book = built_in_rulebook("", book).unwrap();
    tabletop::begin(book.table.unwrap(), "", scenario.to_string().as_bytes(), book.into()).unwrap()
}

/// One of the book's examples, with other units and numbers.
fn order(rng: &mut Rng, game: &dyn Tabletop, side: usize, inch: usize) -> String {
    let [own, friend, enemy] =
        [side, side, 1 - side].map(|side| format!("u{}", rng.usize(0..UNITS / 2) * 2 + side));
    let place = format!("{},{}", rng.usize(8..32) * inch, rng.usize(11..19) * inch);
    match rng.u8(0..8) {
        0 => format!("result {enemy} at {place} facing {}", rng.u16(0..360)),
        1 => format!("{own} move to {place}"),
        2 => format!("{own} move turn {} forward {}", rng.i16(-90..90), rng.usize(0..5) * inch),
        _ => {
            let [verb, _, example] = rng.choice(game.table().verbs).unwrap();
            format!("{own} {verb} {}", example.replace("ENEMY", &enemy).replace("FRIEND", &friend))
        }
    }
}

/// Those whose stands reach well into an enemy's.
fn overlapping(units: &[Stands]) -> Vec<(String, String)> {
    let point = |[x, y]: [f64; 2]| Point::from([x, y].map(|length| Fixed::try_from(length).unwrap()));
    let shape = |corners: &Vec<[f64; 2]>| Shape::area(corners.iter().copied().map(point).collect());
    let core = |stand: Shape| {
        let centre = stand.points[0].towards(stand.points[2], 1, 2);
        Shape::area(stand.points.iter().map(|corner| corner.towards(centre, 1, 10)).collect())
    };
    let overlap = |one: &Stands, two: &Stands| {
        one.stands
            .iter()
            .any(|first| two.stands.iter().any(|second| core(shape(first)).meets(&core(shape(second)))))
    };
    let pairs = units.iter().flat_map(|one| units.iter().map(move |two| (one, two)));
    pairs
        .filter(|(one, two)| one.side < two.side && overlap(one, two))
        .map(|(one, two)| (one.id.clone(), two.id.clone()))
        .collect()
}

#[test]
fn no_order_leaves_enemies_overlapping_or_takes_figures_that_are_not_there_without_a_finding() {
    let mut seen = [0; 2];
    for seed in 0..crate::tests::seeds() {
        let rng = &mut Rng::with_seed(seed);
        let (book, inch) = [("wtga", 1), ("lpe", 1), ("ddwg", 50)][seed as usize % 3];
        let mut game = crowded_table(rng, book, inch);
        while let Some(next) = game.to_play() {
            let side = usize::from(next.side == "red");
            let before = game.stands();
            let victim = rng.choice(&before).unwrap();
            let loss = rng.u32(0..10);
            let mut orders: Vec<_> = (0..3).map(|_| order(rng, &*game, side, inch)).collect();
            orders.push(format!("result {} loses {loss}", victim.id));
            let text = orders.join("\n");
            let file = open_file("orders.txt", text.as_bytes()).unwrap();
            let Ok(played) = game.play(&file, Default::default(), Some(&mut |sides| rng.u8(1..=sides)))
            else {
                continue;
            };
            let findings = played.report.findings;
            let says = |words: &str| {
                findings.iter().any(|own| own.level > Level::Note && own.message.contains(words))
            };
            let earlier = overlapping(&before);
            let is_newly_overlapping = overlapping(&game.stands()).iter().any(|pair| !earlier.contains(pair));
            let is_overdrawn = loss > victim.strength;
            assert!(!is_newly_overlapping || says("stands on top of"), "{book} {seed}: {orders:?}");
            assert!(!is_overdrawn || says("and has only"), "{book} {seed}: {orders:?}");
            seen = [seen[0] + usize::from(is_newly_overlapping), seen[1] + usize::from(is_overdrawn)];
        }
    }
    assert!(seen.iter().all(|count| *count > 10), "{seen:?}");
}

#[test]
fn the_quick_test_of_nearness_agrees_with_measuring() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..20_000 {
        let [one, two] = [(); 2].map(|()| {
            let corner = [rng.i64(0..60), rng.i64(0..60)];
            let points = (0..rng.usize(1..6))
                .map(|_| Point { x: corner[0] + rng.i64(0..30), y: corner[1] + rng.i64(0..30) })
                .collect();
            if rng.bool() { Shape::area(points) } else { Shape::line(points) }
        });
        let limit = rng.i64(0..8);
        assert_eq!(one.is_within(&two, limit), one.distance(&two) <= limit, "{one:?} {two:?} {limit}");
    }
}
