//! A tabletop game in progress, whichever book it is under.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::orders::{Line, Move, explain, from_json, sequence, written};
use super::play::Play;
use super::scenario::{Scenario, Unit, typed};
use super::{Book, Key, State, views};
use crate::input::envelope::Wording;
use crate::input::sorting::LineKind;
use crate::input::{Contents, Kind, Place, Refusal, listed, same_words};
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Finding, Level, NotChecked, Report, Side, Stands, Strength, Table, ToPlay};

/// What a file came to.
pub struct Played {
    /// The umpire's, which with no fog is each side's too.
    pub report: Report,
    pub has_rolled: bool,
    pub names_turn: bool,
}

/// What the book forbids in the armies as they are set up.
#[derive(Default)]
pub struct IllegalSetUp {
    /// A sentence for each breach. A legal set-up has none.
    pub breaches: Vec<String>,
    /// The scenario asks the players to accept them.
    pub is_put_to_players: bool,
}

pub trait Tabletop: Send + Sync {
    fn title_and_sides(&self) -> (&str, &[String; 2]);
    fn book(&self) -> &Arc<Rulebook>;
    fn to_play(&self) -> Option<ToPlay>;
    fn files_played(&self) -> u32;
    /// With no `dice`, nothing is rolled. A refused file changes nothing.
    fn play(
        &mut self,
        contents: &Contents,
        wording: Wording,
        dice: Option<&mut dyn FnMut(u8) -> u8>,
    ) -> Result<Played, Refusal>;
    /// With another book, and if there is one, a stored `position`.
    fn resumed(&self, book: Arc<Rulebook>, position: Option<&[u8]>) -> Option<Box<dyn Tabletop>>;
    fn position(&self) -> serde_json::Result<Vec<u8>>;
    fn penalties(&self) -> [u64; 2];
    fn stands(&self) -> Vec<Stands>;
    fn strengths(&self) -> Vec<Strength>;
    fn table(&self) -> Table;
    fn template(&self) -> String;
    /// What is wrong with each army before it has moved.
    fn judge_set_up(&self) -> [Report; 2];
    fn illegal_set_up(&self) -> IllegalSetUp;
    fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind>;
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Position<B: Book> {
    pub turn: u32,
    pub side: Side,
    /// Once a turn's first file has been played: the phase that it reached.
    phase: Option<usize>,
    files: u32,
    pub units: Vec<Unit<B>>,
    pub memory: B::Memory,
    /// This turn: a unit, its state, and the rule that settled it.
    pub settled: Vec<(Key, State, String)>,
    /// This turn.
    #[serde(default)]
    pub fired: Vec<Key>,
    /// This turn: how far routs, results and the like have taken each unit.
    #[serde(default)]
    pub carried: BTreeMap<Key, i64>,
    penalties: [u64; 2],
}

#[derive(Clone)]
pub struct Game<B: Book> {
    scenario: Arc<Scenario<B>>,
    book: Arc<Rulebook>,
    settings: Arc<B::Settings>,
    position: Position<B>,
}

impl<B: Book> Game<B> {
    pub fn begin(file: &str, bytes: &[u8], book: Arc<Rulebook>) -> Result<Self, Refusal> {
        let scenario = Scenario::<B>::read(file, bytes)?;

        let position = Position {
            turn: 1,
            side: Side::First,
            phase: None,
            files: 0,
            units: scenario.units.clone(),
            memory: B::Memory::default(),
            settled: Vec::new(),
            fired: Vec::new(),
            carried: BTreeMap::new(),
            penalties: [0; 2],
        };
        Ok(Self { scenario: scenario.into(), settings: settings_of::<B>(&book), book, position })
    }

    fn check_heading(&self, file: &str, read: &Move) -> Result<ToPlay, Refusal> {
        let next = self.to_play().ok_or_else(|| {
            Refusal::of(file, "", format!("the game ended with turn {}", self.scenario.turns))
        })?;
        let cause = match read {
            Move { battle: Some(title), .. } if !same_words(title, &self.scenario.title) => {
                format!("this is another game's file: it is for \"{title:.100}\"")
            }
            Move { turn: Some(turn), .. } if *turn != self.position.turn => {
                format!("this file is for turn {turn}, and the game is at turn {}", self.position.turn)
            }
            Move { side: Some(side), .. }
                if !same_words(&side.replace('_', "-"), &next.side.replace('_', "-")) =>
            {
                format!("the move is with \"{}\"", next.side)
            }
            _ => return Ok(next),
        };
        Err(Refusal::of(file, "", cause))
    }

    fn play_of<'a>(&'a mut self, now: &ToPlay, dice: Option<&'a mut dyn FnMut(u8) -> u8>) -> Play<'a, B> {
        Play {
            before_file: self.position.units.iter().map(|unit| unit.body).collect(),
            travels: Vec::new(),
            gravest: Level::Violation,
            is_old_turn: false,
            scenario: &self.scenario,
            book: &self.book,
            settings: &self.settings,
            position: &mut self.position,
            dice,
            report: Report::of_table(now),
            fault: None,
            has_rolled: false,
            moved_apart: Vec::new(),
        }
    }

    /// Returns the faults too, each with its place.
    fn run<'d>(
        &mut self,
        read: &Move,
        orders: &[(usize, &Line)],
        now: &ToPlay,
        wording: Wording,
        dice: Option<&mut (dyn FnMut(u8) -> u8 + 'd)>,
    ) -> (Played, Vec<(Place, String)>) {
        let is_opening = self.position.phase.is_none();
        let side = self.position.side;
        let mut faults = Vec::new();
        let mut play = self.play_of(now, dice.map(|dice| dice as &mut dyn FnMut(u8) -> u8));
        let everyone = 0..play.before_file.len();
        play.is_old_turn = wording != Wording::Present;
        let has_own_move = |key: &Key| orders.iter().any(|(_, line)| line.moves(&play[*key].id));
        play.moved_apart = match wording {
            // No general went along with his unit in that version.
            Wording::Version0_1 => everyone.clone().collect(),
            Wording::Present | Wording::Version0_2 => {
                everyone.clone().filter(|key| play.is_leader(*key)).filter(has_own_move).collect()
            }
        };
        if is_opening && play.position.turn == 1 {
            let gravest = if play.scenario.accept_illegal_set_up { Level::Note } else { Level::Violation };
            play.at_most(gravest, B::check_army);
        }
        if is_opening {
            B::begin_turn(&mut play);
        }
        for (_, line) in orders {
            carry_out(&mut play, line);
            faults.extend(play.fault.take().map(|cause| (line.place.clone(), cause)));
        }
        let moved: Vec<_> = everyone.filter(|key| play[*key].body != play.before_file[*key]).collect();
        play.check_overlaps(moved);
        if !read.more {
            B::end_turn(&mut play);
        }
        let Play { mut report, has_rolled, .. } = play;
        let position = &mut self.position;
        position.files += 1;
        position.phase =
            read.more.then(|| orders.last().map(|(phase, _)| *phase).or(position.phase).unwrap_or(0));
        if !read.more {
            position.turn += side as u32;
            position.side = side.enemy();
            (position.settled, position.fired, position.carried) = Default::default();
        }
        report.findings.sort_by_key(|finding| {
            (
                std::cmp::Reverse(finding.level),
                self.book.rules.iter().position(|entry| entry.id == finding.rule),
            )
        });
        position.penalties[side] +=
            report.findings.iter().filter_map(|finding| finding.penalty).map(u64::from).sum::<u64>();
        let by_hand = self.book.rules.iter().filter(|entry| entry.is_by_hand());
        report.not_checked.extend(by_hand.map(|entry| NotChecked {
            rule: entry.id.clone(),
            reason: format!("This is ruled on by hand: {}", entry.explanation),
        }));
        if !read.passed_over.is_empty() {
            report.events.push(Event::new(
                "passed_over",
                &now.side,
                Vec::new(),
                format!("Not read as orders: {}.", listed(read.passed_over.iter().take(20))),
            ));
        }
        // An audit holds this against the reports that were issued, which do not have the last turn.
        report.next = self.to_play().map(|next| ToPlay { last_turn: None, ..next });
        (Played { report, has_rolled, names_turn: read.turn.is_some() }, faults)
    }
}

fn settings_of<B: Book>(book: &Rulebook) -> Arc<B::Settings> {
    let rules = book.rules.iter().filter(|entry| !entry.settings.is_empty());
    let settings: Value = rules.map(|entry| (entry.id.clone(), entry.settings.clone())).collect();
    serde_json::from_value::<B::Settings>(settings)
        .expect("a club's settings keep the shape of the built-in book's")
        .into()
}

fn carry_out<B: Book>(play: &mut Play<B>, line: &Line) -> Option<()> {
    let mut fields = line.fields.clone();
    let is_result = line.verb() == Some("result");
    let unit = match fields.shift_remove("unit") {
        Some(Value::String(id)) => Some(play.named(&id, (!is_result).then_some(play.side()))?),
        Some(_) => return play.refuse("\"unit\" is a unit's id"),
        None => None,
    };
    let before = unit.map(|key| (key, play[key].body));
    let done = if is_result {
        fields.shift_remove("do");
        let outcome =
            typed(fields.into()).map_err(|cause| play.refuse::<()>(explain::<B>(&cause, line))).ok()?;
        unit.and_then(|unit| play.apply(unit, &outcome))
    } else {
        let order =
            typed(fields.into()).map_err(|cause| play.refuse::<()>(explain::<B>(&cause, line))).ok()?;
        B::carry_out(play, unit, order)
    };
    if let Some((key, body)) = before.filter(|(key, body)| play[*key].body.pose != body.pose) {
        B::take_along(play, key, body);
    }
    play.judge_travels();
    if done.is_none() && unit.is_none() && play.fault.is_none() {
        play.refuse("this order needs a unit")
    } else {
        done
    }
}

impl<B: Book> Tabletop for Game<B> {
    fn title_and_sides(&self) -> (&str, &[String; 2]) {
        (&self.scenario.title, &self.scenario.sides)
    }

    fn book(&self) -> &Arc<Rulebook> {
        &self.book
    }

    fn to_play(&self) -> Option<ToPlay> {
        let Position { turn, side, phase, .. } = self.position;
        let phases = B::phases(&self.scenario.data).split_off(phase.unwrap_or(0));
        (turn <= self.scenario.turns).then(|| ToPlay {
            turn: Some(turn),
            last_turn: Some(self.scenario.turns),
            phases,
            ..ToPlay::in_custody(&self.scenario.sides[side])
        })
    }

    fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind> {
        written::sort_lines(file, lines, &self.scenario)
    }

    fn files_played(&self) -> u32 {
        self.position.files
    }

    fn play(
        &mut self,
        contents: &Contents,
        wording: Wording,
        dice: Option<&mut dyn FnMut(u8) -> u8>,
    ) -> Result<Played, Refusal> {
        let file = &*contents.name;
        let read = match contents.kind {
            Kind::TurnFile => from_json(file, &contents.bytes)?,
            Kind::Orders | Kind::Other => written::read(file, &contents.bytes, &self.scenario, wording)?,
            _ => {
                return Err(Refusal::of(file, "", "a tabletop move is a turn file, or orders in plain text"));
            }
        };
        let now = self.check_heading(file, &read)?;
        let phases = B::phases(&self.scenario.data);
        let orders = sequence::in_order::<B>(file, &read, &phases, self.position.phase.unwrap_or(0))?;
        // Faults are looked for with no dice, so that a refusal can never tell of a roll.
        let mut refusal = Refusal::default();
        self.clone()
            .run(&read, &orders, &now, wording, None)
            .1
            .into_iter()
            .for_each(|(place, cause)| refusal.add_at(file, &place, cause));
        refusal.or(())?;
        let (mut played, skipped) = self.run(&read, &orders, &now, wording, dice);
        let note = |(place, cause)| {
            Finding::new(
                "order-cut-short",
                "game",
                Level::Note,
                format!("After the dice, the order at {place} was skipped: {cause}."),
            )
        };
        played.report.findings.extend(skipped.into_iter().map(note));
        Ok(played)
    }

    fn resumed(&self, book: Arc<Rulebook>, position: Option<&[u8]>) -> Option<Box<dyn Tabletop>> {
        let position = position
            .map_or_else(|| Some(self.position.clone()), |bytes| serde_json::from_slice(bytes).ok())?;
        Some(Box::new(Self {
            scenario: self.scenario.clone(),
            settings: settings_of::<B>(&book),
            book,
            position,
        }))
    }

    fn position(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&self.position)
    }

    fn penalties(&self) -> [u64; 2] {
        self.position.penalties
    }

    fn stands(&self) -> Vec<Stands> {
        views::stands(&self.scenario, &self.position)
    }

    fn strengths(&self) -> Vec<Strength> {
        views::strengths(&self.scenario, &self.position)
    }

    fn table(&self) -> Table {
        views::table(&self.scenario)
    }

    fn template(&self) -> String {
        self.to_play().map(|next| views::template(&self.scenario, &self.position, &next)).unwrap_or_default()
    }

    fn judge_set_up(&self) -> [Report; 2] {
        Side::BOTH.map(|side| {
            let mut game = self.clone();
            game.position.side = side;
            let mut play = game.play_of(&ToPlay::in_custody(&self.scenario.sides[side]), None);
            B::check_army(&mut play);
            B::check_deployment(&mut play);
            play.check_overlaps(play.army(side));
            play.check_crowding(side);
            play.report
        })
    }

    fn illegal_set_up(&self) -> IllegalSetUp {
        let mut breaches = Vec::new();
        for Report { side, findings, .. } in self.judge_set_up() {
            let violations = findings.into_iter().filter(|finding| finding.level == Level::Violation);
            breaches.extend(violations.map(|finding| format!("On the {side} side: {}", finding.message)));
        }
        IllegalSetUp { breaches, is_put_to_players: self.scenario.accept_illegal_set_up }
    }
}
