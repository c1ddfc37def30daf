//! Reading and judging a file and building every view. `docs/performance.md` has the figures.

use std::path::PathBuf;
use std::process::Command;

use divan::Bencher;
use pbem_arbiter::bench::Workload;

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
    let mut import = Command::new(env!("CARGO_BIN_EXE_arbiter"));
    let scenario = import.args(["import", "--rulebook", book]).arg(vitoria()).output().unwrap().stdout;
    let mut battle = Workload::new(&scenario).unwrap();
    if side == "french" {
        battle.judge(&battle.general_advance()).unwrap();
    }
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
