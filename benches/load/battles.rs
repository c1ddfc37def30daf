//! Battles with their moves made beforehand, so that making them is not timed.

use std::path::{Path, PathBuf};
use std::process::Command;

use pbem_arbiter::bench::Workload;
use serde_json::{Value, json};

use crate::server::{Game, Server, output};

pub const VITORIA: &str = "167.Vitoria1_21June13";
pub const LONG_GAME: usize = 200;
/// What the game puts before a save that is to be mailed.
const MAIL_HEADING: &str = "----- PEM Header -----\n1 0 -1 -1\n";

pub struct Battle {
    pub scenario: Value,
    pub terms: Value,
    pub file_name: &'static str,
    pub files: Vec<Vec<u8>>,
}

/// A published file, if it is here.
pub fn real_file(path: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("ARBITER_REAL_FILES").map_or("../shared/real".into(), PathBuf::from);
    let file = folder.join(path).canonicalize().ok();
    if file.is_none() {
        println!("{path} is left out: set ARBITER_REAL_FILES to a folder that has it.");
    }
    file
}

pub fn import(scenario: &str, flags: &[&str]) -> Option<Value> {
    let file = real_file(&format!("Scenarios/{scenario}.scn"))?;
    Some(
        output(Command::new(env!("CARGO_BIN_EXE_arbiter")).arg("import").args(flags).arg(file))
            .parse()
            .unwrap(),
    )
}

/// Its last file is one more than [`LONG_GAME`], to be sent or checked.
pub fn vitoria() -> Option<Battle> {
    Some(Battle::by_orders(import(VITORIA, &["--rulebook", "nhwc"])?, LONG_GAME + 1))
}

impl Battle {
    /// In each move, every unit marches on the nearest enemy.
    pub fn by_orders(scenario: Value, moves: usize) -> Self {
        let (scenario, files) = advance(scenario, moves, |_, turn| turn.to_vec());
        Self { scenario, terms: json!({"played_by": "orders"}), file_name: "turn.json", files }
    }

    /// The same moves, as the players' own game would save them.
    pub fn by_saves(scenario: Value, moves: usize) -> Self {
        let save =
            |before: &Workload, turn: &[u8]| [MAIL_HEADING.into(), before.save_after(turn).unwrap()].concat();
        let (scenario, files) = advance(scenario, moves, save);
        Self { scenario, terms: json!({"played_by": "saves"}), file_name: "turn.bte", files }
    }

    /// One of the examples.
    pub fn on_a_table(name: &str, moves: usize) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
        let read = |file: &str| std::fs::read(folder.join(file)).unwrap();
        let files = (1..=moves).map(|number| read(&format!("move-{number}.txt"))).collect();
        let scenario = serde_json::from_slice(&read("scenario.json")).unwrap();
        Self { scenario, terms: json!({}), file_name: "orders.txt", files }
    }

    /// A game's request without its players. Viewers see it two moves late.
    pub fn template(&self) -> Value {
        let mut terms = self.terms.clone();
        terms["publicity"] = json!({"public": true, "delay_moves": 2, "findings": true});
        json!({"scenario": self.scenario, "terms": terms})
    }

    pub fn played(&self, server: &Server, moves: usize) -> Game {
        let mut game = server.start_game(self.template(), &self.scenario["sides"]);
        self.play_on(server, &mut game, moves);
        game
    }

    /// Until the game has had so many moves.
    pub fn play_on(&self, server: &Server, game: &mut Game, moves: usize) {
        for file in &self.files[game.played..moves] {
            server.submit_named(game, self.file_name, file);
        }
    }
}

/// The scenario, made long enough, and a `file` for each turn file.
fn advance(
    mut scenario: Value,
    moves: usize,
    file: impl Fn(&Workload, &[u8]) -> Vec<u8>,
) -> (Value, Vec<Vec<u8>>) {
    scenario["clock"]["turns"] = json!(moves / 2 + 10);
    let mut battle = Workload::new(scenario.to_string().as_bytes()).unwrap();
    let mut files = Vec::new();
    for _ in 0..moves {
        let turn = battle.general_advance();
        files.push(file(&battle, &turn));
        battle.judge(&turn).unwrap();
    }
    (scenario, files)
}
