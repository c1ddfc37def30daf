//! A battle of either kind, as the record and the service handle it.

use std::sync::Arc;

use serde::Serialize;

use crate::hexgame::files::read_scenario;
use crate::hexgame::play::{Battle, Judgement, Rejection, Sending, Unread};
use crate::hexgame::views::{Ground, orders_template, unit_list};
use crate::input::{Contents, Document, Node, Refusal};
use crate::rulebook::Rulebook;
use crate::ruling::{Evidence, Reader, Report, Side, Situation, Table, ToPlay};
use crate::tabletop::{self, Dice, Tabletop};

/// Stored with each report, so that an audit can tell a corrected ruling from a forged one.
/// So any release that changes a ruling must change the version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub enum AnyBattle {
    Hex(Box<Battle>),
    Table(Box<dyn Tabletop>),
}

/// What came of a file.
pub enum Ruled {
    Hex(Judgement),
    Table(Box<tabletop::Played>),
}

#[derive(Serialize, utoipa::ToSchema)]
#[serde(untagged)]
pub enum Field {
    Hex(Ground),
    Table(Table),
}

/// The rulebook that a scenario names, which says how to read the rest of it.
pub fn named_book(file: &str, scenario: &[u8]) -> Result<String, Refusal> {
    let document = Document::scenario(file, scenario)?;
    let name = document.root().object(|fields| {
        let name = fields.optional("rulebook").and_then(Node::name);
        fields.skip_rest();
        name
    });
    // Without one, the whole reading lists every fault.
    name.map_or_else(|| read_scenario(file, scenario).map(|scenario| scenario.rulebook), Ok)
}

impl Clone for AnyBattle {
    fn clone(&self) -> Self {
        self.under(self.book().clone())
    }
}

impl AnyBattle {
    pub fn begin(file: &str, scenario: &[u8], book: Arc<Rulebook>) -> Result<Self, Refusal> {
        match book.table {
            Some(_) => tabletop::begin(file, scenario, book).map(Self::Table),
            None => Ok(Self::Hex(Battle::begin(read_scenario(file, scenario)?, book).into())),
        }
    }

    pub fn title_and_sides(&self) -> (&str, &[String; 2]) {
        match self {
            Self::Hex(battle) => (&battle.scenario.title, &battle.scenario.sides),
            Self::Table(game) => game.title_and_sides(),
        }
    }

    pub fn hex(&self) -> Option<&Battle> {
        if let Self::Hex(battle) = self { Some(battle) } else { None }
    }

    pub fn hex_mut(&mut self) -> Option<&mut Battle> {
        if let Self::Hex(battle) = self { Some(battle) } else { None }
    }

    pub fn has_fog(&self) -> bool {
        self.hex().is_some_and(|battle| battle.scenario.fog)
    }

    pub fn book(&self) -> &Arc<Rulebook> {
        match self {
            Self::Hex(battle) => &battle.book,
            Self::Table(game) => game.book(),
        }
    }

    /// The book must be for the same game.
    pub fn under(&self, book: Arc<Rulebook>) -> Self {
        match self {
            Self::Hex(battle) => Self::Hex(Battle { book, ..*battle.clone() }.into()),
            Self::Table(game) => {
                Self::Table(game.resumed(book, None).expect("its own position needs no reading"))
            }
        }
    }

    pub fn position(&self) -> serde_json::Result<Vec<u8>> {
        match self {
            Self::Hex(battle) => serde_json::to_vec(&battle.state),
            Self::Table(game) => game.position(),
        }
    }

    /// `None` if the stored position does not open.
    pub fn at(&self, position: &[u8]) -> Option<Self> {
        Some(match self {
            Self::Hex(battle) => Self::Hex(
                Battle {
                    scenario: battle.scenario.clone(),
                    book: battle.book.clone(),
                    state: serde_json::from_slice(position).ok()?,
                }
                .into(),
            ),
            Self::Table(game) => Self::Table(game.resumed(game.book().clone(), Some(position))?),
        })
    }

    pub fn rewind(&mut self, earlier: Self) {
        match (&mut *self, earlier) {
            (Self::Hex(battle), Self::Hex(earlier)) => battle.rewind(earlier.state),
            (_, earlier) => *self = earlier.under(self.book().clone()),
        }
    }

    pub fn play_on(&mut self) {
        if let Self::Hex(battle) = self {
            battle.play_on();
        }
    }

    pub fn to_play(&self) -> Option<ToPlay> {
        match self {
            Self::Hex(battle) => ToPlay::of(battle),
            Self::Table(game) => game.to_play(),
        }
    }

    /// With no `seed`, no die is rolled.
    pub fn judge(
        &mut self,
        contents: &Contents,
        sending: Sending,
        seed: Option<&str>,
    ) -> Result<Ruled, Rejection> {
        match self {
            Self::Hex(battle) => battle.judge(contents, sending).map(Ruled::Hex),
            Self::Table(game) => {
                let mut dice = seed.map(|seed| Dice::new(seed, game.files_played() + 1, &contents.bytes));
                let mut roll = dice.as_mut().map(|dice| |sides| dice.roll(sides));
                Ok(Ruled::Table(game.play(contents, roll.as_mut().map(|roll| roll as _))?.into()))
            }
        }
    }

    /// A check before signing. What is left is good for its sender's report and nothing else.
    pub fn dry_run(&mut self, contents: &Contents, sending: Sending) -> Result<Ruled, Rejection> {
        let Self::Hex(battle) = self else { return self.judge(contents, sending, None) };
        let judgement;
        (**battle, judgement) = battle.dry_run(contents, sending)?;
        Ok(Ruled::Hex(judgement))
    }

    pub fn pass_unread(
        &mut self,
        reason: &str,
        gap: Option<&Refusal>,
        unread: Unread,
    ) -> Result<Ruled, Refusal> {
        match self {
            Self::Hex(battle) => Ok(Ruled::Hex(battle.pass_unread(reason, gap, unread))),
            Self::Table(_) => {
                Err(Refusal::of("dispatch", "files", "a tabletop move needs a turn file or written orders"))
            }
        }
    }

    /// As the file left it.
    pub fn report(&self, ruled: &Ruled, reader: Reader) -> Report {
        match (self, ruled) {
            (_, Ruled::Table(played)) => played.report.table_view(reader, self.title_and_sides().1),
            (Self::Hex(battle), Ruled::Hex(judgement)) => Report::of(battle, judgement, reader),
            (Self::Table(_), Ruled::Hex(_)) => unreachable!("a table gives no hex judgement"),
        }
    }

    pub fn situation(&self, reader: Reader) -> Situation {
        let (game, sides) = match self {
            Self::Hex(battle) => return Situation::of(battle, reader),
            Self::Table(game) => (game, game.title_and_sides().1),
        };
        let public =
            Situation { view: reader.name(sides).into(), to_play: game.to_play(), ..Situation::default() };
        let penalties = sides.iter().cloned().zip(game.penalties()).collect();
        if reader == Reader::Public {
            public
        } else {
            Situation { stands: game.stands(), penalties, ..public }
        }
    }

    /// Both armies, without what is still to come or what findings have cost.
    pub fn for_viewers(&self) -> Situation {
        let (due, penalties) = Default::default();
        Situation { view: "public".into(), due, penalties, ..self.situation(Reader::Umpire) }
    }

    pub fn field(&self) -> Field {
        match self {
            Self::Hex(battle) => Field::Hex(Ground::of(&battle.scenario)),
            Self::Table(game) => Field::Table(game.table()),
        }
    }

    pub fn template(&self) -> String {
        match self {
            Self::Hex(battle) => orders_template(battle),
            Self::Table(game) => game.template(),
        }
    }

    /// What the side to move has and sees, as comments.
    pub fn unit_list(&self) -> String {
        self.hex().map_or_else(
            || self.template().lines().filter(|line| line.starts_with('#')).collect::<Vec<_>>().join("\n"),
            unit_list,
        )
    }

    /// The club's rule that has ended the game, and the sides that met it.
    pub fn ended_by(&self) -> Option<(String, Vec<Side>)> {
        self.hex()?.state.ended_by.clone()
    }
}

impl Ruled {
    pub fn evidence(&self) -> Evidence {
        if let Self::Hex(judgement) = self { judgement.evidence } else { Evidence::Actions }
    }

    pub fn is_irrevocable(&self) -> bool {
        match self {
            Self::Hex(judgement) => judgement.is_irrevocable,
            Self::Table(played) => played.has_rolled,
        }
    }

    /// The turn that it was played in, if the file did not say.
    pub fn unnamed_turn(&self) -> Option<u32> {
        match self {
            Self::Hex(judgement) => (!judgement.names_turn).then_some(judgement.played.turn),
            Self::Table(played) => played.report.turn.filter(|_| !played.names_turn),
        }
    }

    pub fn remarks(&mut self) -> &mut Vec<String> {
        match self {
            Self::Hex(judgement) => &mut judgement.remarks,
            Self::Table(played) => &mut played.report.remarks,
        }
    }
}
