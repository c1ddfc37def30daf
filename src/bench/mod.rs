//! Work for `benches/`. This is no interface: it may change in any release.

pub(crate) mod drill;
pub(crate) mod saves;
mod table;

use serde_json::json;

pub use self::table::TableWorkload;
pub use crate::cli::command_list;
use crate::engine::built_in_rulebook;
use crate::geometry::{Hex, Hexside};
use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{Among, Counter, Formation, Mover};
use crate::hexgame::open_file;
use crate::hexgame::play::{Battle, Judgement, PassedOn, Sending};
pub use crate::http::route_list;
use crate::input::Refusal;
pub use crate::record::SecretKey;
use crate::ruling::{Briefing, Reader, Report};

impl Battle {
    /// A shortcut for tests and benchmarks. The product's files go through `moves::decide`.
    pub fn play(&mut self, file: &str, bytes: &[u8]) -> Result<Judgement, Refusal> {
        let contents = open_file(file, bytes)?;
        let passed_on = if contents.kind.is_save() { PassedOn::Judged } else { PassedOn::Nothing };
        Ok(self.judge(&contents, Sending { passed_on, ..Sending::default() })?)
    }
}

#[derive(Clone)]
pub struct Workload(Battle);

impl Workload {
    pub fn new(scenario: &[u8]) -> anyhow::Result<Self> {
        let scenario = read_scenario("scenario", scenario)?;
        let book = built_in_rulebook("scenario", &scenario.rulebook)?;
        let mut battle = Battle::begin(scenario, book);
        battle.note_set_up();
        Ok(Self(battle))
    }

    /// A generated game of seven units to a brigade, with its files.
    pub fn drilled(book: &str, brigades: i32) -> anyhow::Result<(Self, Vec<Vec<u8>>)> {
        let rng = &mut fastrand::Rng::with_seed(1);
        let start = Self::new(drill::scenario(rng, book, brigades).to_string().as_bytes())?;
        let mut game = start.clone();
        let mut turns = Vec::new();
        while game.0.to_play().is_some() {
            let turn = drill::careful_turn(rng, &game.0).to_string().into_bytes();
            game.judge(&turn)?;
            turns.push(turn);
        }
        Ok((start, turns))
    }

    /// A file in which every unit of the side to move spends its allowance marching on the nearest enemy.
    pub fn general_advance(&self) -> Vec<u8> {
        let scenario = &self.0.scenario;
        let state = &self.0.state;
        let side = state.in_hand.sender();
        let orders = |unit: &Counter| {
            let limber = unit
                .is_in(Formation::Unlimbered)
                .then(|| json!({"do": "form", "unit": unit.id, "formation": "limbered"}));
            limber.into_iter().chain([json!({"do": "move", "unit": unit.id, "path": self.advance(unit)})])
        };
        let movement: Vec<_> = state.position.army(side).flat_map(orders).collect();
        json!({"turn": state.in_hand.turn, "side": scenario.sides[side], "phases": {"movement": movement}})
            .to_string()
            .into()
    }

    /// What the players' game would save after that file.
    pub fn save_after(&self, turn: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut after = self.0.clone();
        after.play("turn", turn)?;
        Ok(saves::save_of(&after).into())
    }

    fn advance(&self, unit: &Counter) -> Vec<Hex> {
        let scenario = &self.0.scenario;
        let goal = self
            .0
            .state
            .position
            .nearest(unit.side.enemy(), unit.at, Among::Everyone, |_| true)
            .map_or(unit.at, |enemy| enemy.at);
        let mut path = Vec::new();
        let mut at = unit.at;
        let mut left = scenario.parameters.allowance(unit.arm);
        loop {
            let steps = Hexside::ALL
                .into_iter()
                .filter_map(|side| Some((at.step(side), scenario.step(Mover::of(unit), at, side).cost()?)));
            let affordable =
                steps.filter(|(hex, cost)| (*cost <= left || path.is_empty()) && !path.contains(hex));
            let Some((next, cost)) = affordable.min_by_key(|(hex, cost)| (hex.distance(goal), *cost)) else {
                return path;
            };
            at = next;
            left = left.saturating_sub(cost);
            path.push(next);
        }
    }

    /// Reads a stored position straight into its types, which is the quickest that serde_json can.
    pub fn reopen(&mut self, position: &[u8]) -> serde_json::Result<()> {
        self.0.at(position).map(|battle| self.0 = battle)
    }

    /// As it is stored.
    pub fn position(&self) -> serde_json::Result<Vec<u8>> {
        self.0.stored()
    }

    /// Returns how many duties the briefing holds.
    pub fn brief(&self) -> usize {
        std::hint::black_box(Briefing::of(&self.0)).map_or(0, |briefing| briefing.duties.len())
    }

    /// Reads and judges a file and builds every view, less the briefing. Returns how many findings the views hold.
    pub fn judge(&mut self, turn: &[u8]) -> anyhow::Result<usize> {
        let judgement = self.0.play("turn", turn)?;
        let reports = std::hint::black_box(
            Reader::ALL.map(|reader| Report::without_briefing(&self.0, &judgement, reader)),
        );
        Ok(reports.iter().map(|report| report.findings.len()).sum())
    }
}
