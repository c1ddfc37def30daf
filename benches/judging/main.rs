//! Reading and judging a file and building every view. `docs/performance.md` has the figures.

mod growth;
mod tiling;

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use divan::Bencher;
use pbem_arbiter::bench::{TableWorkload, Workload};
use serde_json::Value;

use self::tiling::tenfold;

#[global_allocator]
static MEMORY: divan::AllocProfiler = divan::AllocProfiler::system();

fn vitoria() -> PathBuf {
    let folder = std::env::var_os("ARBITER_REAL_FILES").map_or("../shared/real".into(), PathBuf::from);
    folder.join("Scenarios/167.Vitoria1_21June13.scn")
}

fn main() {
    match vitoria().exists() {
        true => ["allied", "french"].into_iter().for_each(|side| {
            print_ratios(side);
            print_briefing_ratios(side);
        }),
        false => println!("Vitoria is left out: set ARBITER_REAL_FILES to a folder that has it."),
    }
    ["wtga", "lpe", "ddwg"].into_iter().for_each(print_table_ratio);
    growth::print_ratios();
    divan::main();
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn print_table_ratio(book: &str) {
    let tables = [1, 10].map(|rows| TableWorkload::new(book, rows).unwrap());
    let time = |mut table: TableWorkload| {
        let began = Instant::now();
        black_box(table.judge().unwrap());
        began.elapsed().as_secs_f64() * 1000.0
    };
    let (small, large) = (0..15).map(|_| tables.clone().map(time).into()).unzip();
    let [small, large] = [small, large].map(median);
    println!("{book}: a table at the limits in {large:.1} ms, {:.1} times a tenth of it", large / small);
}

/// The works take turns, because a shared machine's speed drifts from one second to the next.
fn print_ratios(side: &str) {
    let scenario = imported("nhwc");
    let [one, ten] = [ready(&scenario, side), ready(&tenfold(&scenario), side)];
    let (turn, long_turn, position) = (one.general_advance(), ten.general_advance(), one.position().unwrap());
    let save = one.save_after(&turn).unwrap();
    let parse = |battle: &mut Workload| {
        battle.reopen(&position).unwrap();
        black_box(serde_json::from_slice::<Value>(&turn).unwrap());
    };
    let round = |_| {
        let large = time(&ten, &|battle| _ = battle.judge(&long_turn).unwrap());
        // The small works are timed warm, which makes the large one's ratio no better than it is.
        let small = |_| [time(&one, &parse), time(&one, &|battle| _ = battle.judge(&turn).unwrap())];
        let [.., [parsed, judged]] = [(); 3].map(small);
        let [.., saved] = [(); 3].map(|()| time(&one, &|battle| _ = battle.judge(&save).unwrap()));
        let [.., reopened] = [(); 3].map(|()| time(&one, &|battle| battle.reopen(&position).unwrap()));
        [parsed, judged, large, saved, reopened]
    };
    let rounds = [(); 31].map(round);
    let [parsed, judged, large, saved, reopened] =
        [0, 1, 2, 3, 4].map(|work| median(rounds.map(|round| round[work]).into()));
    println!("{side}: judged in {judged:.1} ms, {:.1} times the {parsed:.1} ms of parsing", judged / parsed);
    println!(
        "{side}: a save in {saved:.1} ms, {:.1} times the {reopened:.1} ms of parsing its position",
        saved / reopened
    );
    println!("{side}: tenfold in {large:.1} ms, {:.1} times as long", large / judged);
}

/// Under the book that has night rules. The side is briefed after both armies have made a general advance.
fn print_briefing_ratios(side: &str) {
    let by_day = imported("battleground");
    let mut at_night: Value = serde_json::from_slice(&by_day).unwrap();
    at_night["clock"]["start"] = "1813-06-21T23:00".into();
    for (light, scenario) in [("by day", by_day), ("at night", at_night.to_string().into())] {
        let mut battle = ready(&scenario, side);
        for _ in 0..2 {
            battle.judge(&battle.general_advance()).unwrap();
        }
        let save = battle.save_after(&battle.general_advance()).unwrap();
        let round = |_| {
            [
                time(&battle, &|battle| _ = battle.brief()),
                time(&battle, &|battle| _ = battle.judge(&save).unwrap()),
            ]
        };
        let (briefed, judged) = (0..31).map(round).map(<(f64, f64)>::from).unzip();
        let [briefed, judged] = [briefed, judged].map(median);
        println!(
            "{side}: a briefing {light} in {briefed:.1} ms, {:.1} times the {judged:.1} ms of judging a save",
            briefed / judged
        );
    }
}

/// In milliseconds, on a copy of the battle.
fn time(battle: &Workload, work: &dyn Fn(&mut Workload)) -> f64 {
    let (mut battle, began) = (battle.clone(), Instant::now());
    work(&mut battle);
    began.elapsed().as_secs_f64() * 1000.0
}

/// Every unit of one side moves.
#[divan::bench(ignore = !vitoria().exists(), args = ["battleground allied", "battleground french", "nhwc allied", "nhwc french"])]
fn vitoria_advance(bencher: Bencher, case: &str) {
    let (book, side) = case.split_once(' ').unwrap();
    advance(bencher, ready(&imported(book), side));
}

#[divan::bench(ignore = !vitoria().exists(), args = ["allied", "french"], sample_count = 10)]
fn vitoria_tenfold(bencher: Bencher, side: &str) {
    advance(bencher, ready(&tenfold(&imported("nhwc")), side));
}

fn imported(book: &str) -> Vec<u8> {
    let mut import = Command::new(env!("CARGO_BIN_EXE_arbiter"));
    import.args(["import", "--rulebook", book]).arg(vitoria()).output().unwrap().stdout
}

fn ready(scenario: &[u8], side: &str) -> Workload {
    let mut battle = Workload::new(scenario).unwrap();
    if side == "french" {
        battle.judge(&battle.general_advance()).unwrap();
    }
    battle
}

fn advance(bencher: Bencher, battle: Workload) {
    let turn = battle.general_advance();
    bencher.with_inputs(|| battle.clone()).bench_local_refs(|battle| battle.judge(&turn).unwrap());
}

/// All 14 turns of a generated game with 210 units a side.
#[divan::bench(args = ["battleground", "nhwc"], sample_count = 10)]
fn whole_game(bencher: Bencher, book: &str) {
    let (start, turns) = Workload::drilled(book, 30).unwrap();
    let play = |battle: &mut Workload| turns.iter().map(|turn| battle.judge(turn).unwrap()).sum::<usize>();
    bencher.with_inputs(|| start.clone()).bench_local_refs(play);
}
