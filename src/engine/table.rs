//! The game on a table as an [`Engine`].

use std::sync::Arc;

use super::{AnyBattle, Engine, Field, Ruled};
use crate::hexgame::play::{Rejection, Sending, Unread};
use crate::input::sorting::LineKind;
use crate::input::{Contents, Refusal};
use crate::rulebook::Rulebook;
use crate::ruling::{Evidence, Reader, Situation, ToPlay};
use crate::tabletop::{Dice, IllegalSetUp, Tabletop};

impl Engine for Box<dyn Tabletop> {
    fn title_and_sides(&self) -> (&str, &[String; 2]) {
        Tabletop::title_and_sides(&**self)
    }

    fn book(&self) -> &Arc<Rulebook> {
        Tabletop::book(&**self)
    }

    fn to_play(&self) -> Option<ToPlay> {
        Tabletop::to_play(&**self)
    }

    fn copy(&self) -> AnyBattle {
        self.under(self.book().clone())
    }

    fn under(&self, book: Arc<Rulebook>) -> AnyBattle {
        Box::new(self.resumed(book, None).expect("its own position needs no reading"))
    }

    fn position(&self) -> serde_json::Result<Vec<u8>> {
        Tabletop::position(&**self)
    }

    fn at(&self, position: &[u8]) -> Option<AnyBattle> {
        Some(Box::new(self.resumed(self.book().clone(), Some(position))?))
    }

    fn rewound(&self, earlier: &dyn Engine) -> AnyBattle {
        earlier.under(self.book().clone())
    }

    fn judge(
        &mut self,
        file: &Contents,
        sending: Sending,
        seed: Option<&str>,
        readers: &[Reader],
    ) -> Result<Ruled, Rejection> {
        let mut dice = seed.map(|seed| Dice::new(seed, self.files_played() + 1, &file.bytes));
        let mut roll = dice.as_mut().map(|dice| |sides| dice.roll(sides));
        let played = self.play(file, sending.wording, roll.as_mut().map(|roll| roll as _))?;
        let (_, sides) = self.title_and_sides();
        Ok(Ruled {
            evidence: Evidence::Actions,
            is_irrevocable: played.has_rolled,
            unnamed_turn: if played.names_turn { None } else { played.report.turn },
            reports: readers.iter().map(|reader| played.report.table_view(*reader, sides)).collect(),
        })
    }

    fn dry_run(&mut self, file: &Contents, sending: Sending, readers: &[Reader]) -> Result<Ruled, Rejection> {
        self.judge(file, sending, None, readers)
    }

    fn pass_unread(
        &mut self,
        _: &str,
        _: Option<&Refusal>,
        _: Unread,
        _: &[Reader],
    ) -> Result<Ruled, Refusal> {
        Err(Refusal::of("dispatch", "files", "a tabletop move needs a turn file or written orders"))
    }

    fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind> {
        Tabletop::sort_lines(&**self, file, lines)
    }

    fn situation(&self, reader: Reader) -> Situation {
        let (_, sides) = self.title_and_sides();
        let public =
            Situation { view: reader.name(sides).into(), to_play: self.to_play(), ..Situation::default() };
        if reader == Reader::Public {
            return public;
        }
        Situation {
            stands: self.stands(),
            strengths: self.strengths(),
            penalties: sides.iter().cloned().zip(self.penalties()).collect(),
            ..public
        }
    }

    fn illegal_set_up(&self) -> IllegalSetUp {
        Tabletop::illegal_set_up(&**self)
    }

    fn field(&self) -> Field {
        Field::Table(self.table())
    }

    fn template(&self) -> String {
        Tabletop::template(&**self)
    }

    fn unit_list(&self) -> String {
        self.template().lines().filter(|line| line.starts_with('#')).collect::<Vec<_>>().join("\n")
    }
}
