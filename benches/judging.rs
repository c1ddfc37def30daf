//! Judges a turn of Vitoria in which every unit of a side moves. `docs/performance.md` has the figures.

use std::path::PathBuf;
use std::process::Command;

use divan::Bencher;
use pbem_arbiter::bench::Workload;

fn vitoria() -> PathBuf {
    let folder = std::env::var_os("ARBITER_REAL_FILES").map_or("../shared/real".into(), PathBuf::from);
    folder.join("Scenarios/167.Vitoria1_21June13.scn")
}

fn main() {
    if vitoria().exists() {
        divan::main();
    } else {
        println!("Nothing measured: set ARBITER_REAL_FILES to a folder with the Vitoria scenario.");
    }
}

#[divan::bench(args = ["allied", "french"])]
fn every_unit_moves(bencher: Bencher, side: &str) {
    let import = Command::new(env!("CARGO_BIN_EXE_arbiter")).arg("import").arg(vitoria()).output().unwrap();
    let mut battle = Workload::new(&import.stdout).unwrap();
    if side == "french" {
        battle.judge(&battle.general_advance()).unwrap();
    }
    let turn = battle.general_advance();
    bencher.with_inputs(|| battle.clone()).bench_local_refs(|battle| battle.judge(&turn).unwrap());
}
