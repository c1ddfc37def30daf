//! The hex game as an [`Engine`].

use std::sync::Arc;

use super::{AnyBattle, Engine, Field, Ruled};
use crate::hexgame::model::{Agreement, PlayedBy};
use crate::hexgame::play::{Battle, Judgement, Rejection, Sending, Unread};
use crate::hexgame::rules::HexBook;
use crate::hexgame::views::{Ground, orders_template, unit_list};
use crate::input::sorting::LineKind;
use crate::input::{Contents, Refusal};
use crate::rulebook::Rulebook;
use crate::ruling::{Briefing, Reader, Report, Side, Situation, ToPlay};

fn ruled(battle: &Battle, judgement: &Judgement, readers: &[Reader]) -> Ruled {
    Ruled {
        evidence: judgement.evidence,
        is_irrevocable: judgement.is_irrevocable,
        unnamed_turn: (!judgement.names_turn).then_some(judgement.played.turn),
        reports: readers.iter().map(|reader| Report::of(battle, judgement, *reader)).collect(),
    }
}

impl Engine for Battle {
    fn title_and_sides(&self) -> (&str, &[String; 2]) {
        (&self.scenario.title, &self.scenario.sides)
    }

    fn book(&self) -> &Arc<Rulebook> {
        &self.book.rulebook
    }

    fn to_play(&self) -> Option<ToPlay> {
        ToPlay::of(self)
    }

    fn copy(&self) -> AnyBattle {
        Box::new(self.clone())
    }

    fn under(&self, book: Arc<Rulebook>) -> AnyBattle {
        let mut battle = self.clone();
        battle.book = HexBook::load(book).into();
        Box::new(battle)
    }

    fn position(&self) -> serde_json::Result<Vec<u8>> {
        self.stored()
    }

    fn at(&self, position: &[u8]) -> Option<AnyBattle> {
        Some(Box::new(Battle::at(self, position).ok()?))
    }

    fn rewound(&self, earlier: &dyn Engine) -> AnyBattle {
        let mut battle = self.clone();
        if let Some(earlier) = earlier.hex() {
            battle.rewind(earlier);
        }
        Box::new(battle)
    }

    fn judge(
        &mut self,
        file: &Contents,
        sending: Sending,
        _: Option<&str>,
        readers: &[Reader],
    ) -> Result<Ruled, Rejection> {
        let judgement = Battle::judge(self, file, sending)?;
        Ok(ruled(self, &judgement, readers))
    }

    fn dry_run(&mut self, file: &Contents, sending: Sending, readers: &[Reader]) -> Result<Ruled, Rejection> {
        let (after, judgement) = Battle::dry_run(self, file, sending)?;
        *self = after;
        Ok(ruled(self, &judgement, readers))
    }

    fn pass_unread(
        &mut self,
        reason: &str,
        gap: Option<&Refusal>,
        unread: Unread,
        readers: &[Reader],
    ) -> Result<Ruled, Refusal> {
        self.check_running("this move")?;
        let judgement = Battle::pass_unread(self, reason, gap, unread);
        Ok(ruled(self, &judgement, readers))
    }

    fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind> {
        Battle::sort_lines(self, file, lines)
    }

    fn situation(&self, reader: Reader) -> Situation {
        Situation::of(self, reader)
    }

    fn field(&self) -> Field {
        Field::Hex(Ground::of(&self.scenario))
    }

    fn template(&self) -> String {
        orders_template(self)
    }

    fn unit_list(&self) -> String {
        unit_list(self)
    }

    fn skip_missing_moves(&mut self, file: &Contents) {
        Battle::skip_missing_moves(self, file);
    }

    fn briefing(&self) -> Option<Briefing> {
        Briefing::of(self)
    }

    fn hex(&self) -> Option<&Battle> {
        Some(self)
    }

    fn has_fog(&self) -> bool {
        self.scenario.fog
    }

    fn play_by(&mut self, played_by: Option<PlayedBy>) {
        Battle::play_by(self, played_by);
    }

    fn play_on(&mut self) {
        Battle::play_on(self);
    }

    fn agree(&mut self, agreement: Agreement) -> anyhow::Result<()> {
        Battle::agree(self, agreement);
        Ok(())
    }

    fn check_heading(&self, file: &Contents) -> Result<(), Refusal> {
        Battle::check_heading(self, file)
    }

    fn ended_by(&self) -> Option<(String, Vec<Side>)> {
        self.state.ended_by.clone()
    }
}
