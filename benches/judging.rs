//! Reading and judging a file and building every view. `docs/performance.md` has the figures.

use std::path::PathBuf;
use std::process::Command;

use divan::Bencher;
use pbem_arbiter::bench::{Workload, tenfold};
use serde_json::Value;

#[global_allocator]
static MEMORY: divan::AllocProfiler = divan::AllocProfiler::system();

fn vitoria() -> PathBuf {
    let folder = std::env::var_os("ARBITER_REAL_FILES").map_or("../shared/real".into(), PathBuf::from);
    folder.join("Scenarios/167.Vitoria1_21June13.scn")
}

fn main() {
    if !vitoria().exists() {
        println!("Vitoria is left out: set ARBITER_REAL_FILES to a folder that has it.");
    }
    divan::main();
}

/// Every unit of one side moves.
#[divan::bench(ignore = !vitoria().exists(), args = ["battleground allied", "battleground french", "nhwc allied", "nhwc french"])]
fn vitoria_advance(bencher: Bencher, case: &str) {
    let (book, side) = case.split_once(' ').unwrap();
    advance(bencher, ready(&imported(book), side));
}

#[divan::bench(ignore = !vitoria().exists(), args = ["allied", "french"], sample_count = 10)]
fn vitoria_tenfold(bencher: Bencher, side: &str) {
    let scenario = tenfold(serde_json::from_slice(&imported("nhwc")).unwrap());
    advance(bencher, ready(scenario.to_string().as_bytes(), side));
}

/// The yardstick: the turn and the position, with its ground or as it is stored.
#[divan::bench(ignore = !vitoria().exists(), args = ["scenario", "stored"], sample_count = 30)]
fn vitoria_parsed(bencher: Bencher, form: &str) {
    let scenario = imported("nhwc");
    let battle = ready(&scenario, "french");
    let texts =
        [if form == "stored" { battle.position().unwrap() } else { scenario }, battle.general_advance()];
    bencher.bench_local(|| texts.each_ref().map(|text| serde_json::from_slice::<Value>(text).unwrap()));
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
