//! A tabletop game in progress, whichever book it is under.

use std::sync::Arc;

use serde_json::Value;

use super::fault::OrderFault;
use super::old_games::Quirks;
use super::orders::sequence::{self, Scheduled};
use super::orders::{Line, Move, explain, from_json, written};
use super::play::Play;
use super::position::Position;
use super::scenario::{Scenario, typed};
use super::{Book, Key, views};
use crate::input::Wording;
use crate::input::sorting::LineKind;
use crate::input::{Contents, Kind, Place, Refusal, listed, same_words};
use crate::rulebook::Rulebook;
use crate::ruling::{Event, Finding, Level, NotChecked, Report, Side, Stands, Strength, Table, ToPlay};

/// A report quotes no more of the lines that were not read as orders.
const PASSED_OVER_SHOWN: usize = 20;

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

/// A game on a table, under any book.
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
    /// The game under `book`, at a stored `position` or else at its own. `None` if the position cannot be read.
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

#[derive(Clone)]
pub struct Game<B: Book> {
    scenario: Arc<Scenario<B>>,
    book: Arc<Rulebook>,
    settings: Arc<B::Settings>,
    position: Position<B>,
}

/// A file that has been read, and is for the move in hand.
struct ReadFile<'a> {
    read: &'a Move,
    orders: Vec<Scheduled<'a>>,
    now: ToPlay,
    quirks: Quirks,
}

impl<B: Book> Game<B> {
    pub fn begin(file: &str, bytes: &[u8], book: Arc<Rulebook>) -> Result<Self, Refusal> {
        let scenario = Scenario::<B>::read(file, bytes)?;
        let position = Position::at_start(scenario.units.clone());
        Ok(Self { scenario: scenario.into(), settings: settings_of::<B>(&book), book, position })
    }

    /// Refuses a file that is for another battle, turn or side. Otherwise returns the move in hand.
    fn check_heading(&self, file: &str, read: &Move) -> Result<ToPlay, Refusal> {
        let refuse = |cause: String| Err(Refusal::of(file, "", cause));
        let Some(next) = self.to_play() else {
            return refuse(format!("the game ended with turn {}", self.scenario.turns));
        };
        if let Some(title) = &read.battle
            && !same_words(title, &self.scenario.title)
        {
            return refuse(format!("this is another game's file: it is for \"{title:.100}\""));
        }
        if let Some(turn) = read.turn
            && turn != self.position.turn
        {
            return refuse(format!(
                "this file is for turn {turn}, and the game is at turn {}",
                self.position.turn
            ));
        }
        if let Some(side) = &read.side
            && !same_words(&side.replace('_', "-"), &next.side.replace('_', "-"))
        {
            return refuse(format!("the move is with \"{}\"", next.side));
        }
        Ok(next)
    }

    fn play_of<'a>(&'a mut self, now: &ToPlay, dice: Option<&'a mut dyn FnMut(u8) -> u8>) -> Play<'a, B> {
        Play {
            before_file: self.position.units.iter().map(|unit| unit.body).collect(),
            travels: Vec::new(),
            gravest: Level::Violation,
            quirks: Quirks::default(),
            scenario: &self.scenario,
            book: &self.book,
            settings: &self.settings,
            position: &mut self.position,
            dice,
            report: Report::of_table(now),
            has_rolled: false,
            moved_apart: Vec::new(),
        }
    }

    /// Plays a file. Each order that cannot be carried out is skipped, and returned with its place.
    fn run<'d>(
        &mut self,
        file: &ReadFile,
        dice: Option<&mut (dyn FnMut(u8) -> u8 + 'd)>,
    ) -> (Played, Vec<(Place, OrderFault)>) {
        let side = self.position.side;
        let mut play = self.play_of(&file.now, dice.map(|dice| dice as &mut dyn FnMut(u8) -> u8));
        let faults = play_orders(&mut play, file);
        let Play { mut report, has_rolled, .. } = play;

        self.position.files += 1;
        self.position.penalties[side] +=
            report.findings.iter().filter_map(|finding| finding.penalty).map(u64::from).sum::<u64>();
        if file.read.more {
            let last_phase = file.orders.last().map(|order| order.phase);
            self.position.phase = Some(last_phase.or(self.position.phase).unwrap_or(0));
        } else {
            self.position.hand_over();
        }
        self.finish_report(&mut report, file);
        (Played { report, has_rolled, names_turn: file.read.turn.is_some() }, faults)
    }

    fn finish_report(&self, report: &mut Report, file: &ReadFile) {
        // The gravest come first, and then they go in the book's order.
        report.findings.sort_by_key(|finding| {
            (
                std::cmp::Reverse(finding.level),
                self.book.rules.iter().position(|entry| entry.id == finding.rule),
            )
        });
        for entry in self.book.rules.iter().filter(|entry| entry.is_by_hand()) {
            let reason = format!("This is ruled on by hand: {}", entry.explanation);
            report.not_checked.push(NotChecked { rule: entry.id.clone(), reason });
        }
        if !file.read.passed_over.is_empty() {
            let words = format!(
                "Not read as orders: {}.",
                listed(file.read.passed_over.iter().take(PASSED_OVER_SHOWN))
            );
            report.events.push(Event::new("passed_over", &file.now.side, Vec::new(), words));
        }
        // An audit holds this against the reports that were issued, which do not have the last turn.
        report.next = self.to_play().map(|next| ToPlay { last_turn: None, ..next });
    }
}

fn settings_of<B: Book>(book: &Rulebook) -> Arc<B::Settings> {
    let rules = book.rules.iter().filter(|entry| !entry.settings.is_empty());
    let settings: Value = rules.map(|entry| (entry.id.clone(), entry.settings.clone())).collect();
    serde_json::from_value::<B::Settings>(settings)
        .expect("a club's settings keep the shape of the built-in book's")
        .into()
}

/// Plays each order, with whatever the book does at the start and the end of a turn.
fn play_orders<B: Book>(play: &mut Play<B>, file: &ReadFile) -> Vec<(Place, OrderFault)> {
    let everyone = 0..play.before_file.len();
    let has_own_move = |key: &Key| file.orders.iter().any(|order| order.line.moves(&play[*key].id));
    play.moved_apart = everyone.clone().filter(|key| play.is_leader(*key)).filter(has_own_move).collect();
    play.quirks = file.quirks;

    let is_first_file = play.position.phase.is_none();
    if is_first_file {
        if play.position.turn == 1 {
            let gravest = if play.scenario.accept_illegal_set_up { Level::Note } else { Level::Violation };
            play.at_most(gravest, B::check_army);
        }
        B::begin_turn(play);
    }
    let mut faults = Vec::new();
    for Scheduled { line, .. } in &file.orders {
        if let Err(fault) = carry_out(play, line) {
            faults.push((line.place.clone(), fault));
        }
    }
    let moved: Vec<_> = everyone.filter(|key| play[*key].body != play.before_file[*key]).collect();
    play.check_overlaps(moved);
    if !file.read.more {
        B::end_turn(play);
    }
    faults
}

fn carry_out<B: Book>(play: &mut Play<B>, line: &Line) -> Result<(), OrderFault> {
    let mut fields = line.fields.clone();
    // A result may be for a unit of either side.
    let side = if line.is_result() { None } else { Some(play.side()) };
    let unit = match fields.shift_remove("unit") {
        Some(Value::String(id)) => Some(play.named(&id, side)?),
        Some(_) => return Err(OrderFault::new("\"unit\" is a unit's id")),
        None => None,
    };
    let before = unit.map(|key| (key, play[key].body));
    let explained = |cause: String| OrderFault(explain::<B>(&cause, line));
    let mut outcome = if line.is_result() {
        fields.shift_remove("do");
        let result = typed(fields.into()).map_err(explained)?;
        play.apply(unit.ok_or_else(OrderFault::no_unit)?, &result);
        Ok(())
    } else {
        B::carry_out(play, unit, typed(fields.into()).map_err(explained)?)
    };
    // An order that fails half way may have moved units already, and those moves are judged too.
    if let Some((key, body)) = before
        && play[key].body.pose != body.pose
        && let Err(fault) = B::take_along(play, key, body)
    {
        outcome = Err(fault);
    }
    play.judge_travels();
    outcome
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
        if turn > self.scenario.turns {
            return None;
        }
        Some(ToPlay {
            turn: Some(turn),
            last_turn: Some(self.scenario.turns),
            phases: B::phases(&self.scenario.data).split_off(phase.unwrap_or(0)),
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
        let to_play = ReadFile { read: &read, orders, now, quirks: Quirks::of(wording) };

        // Faults are looked for with no dice, so that a refusal can never tell of a roll.
        let (_, faults) = self.clone().run(&to_play, None);
        let mut refusal = Refusal::default();
        for (place, OrderFault(cause)) in faults {
            refusal.add_at(file, &place, cause);
        }
        refusal.or(())?;

        let (mut played, skipped) = self.run(&to_play, dice);
        for (place, OrderFault(cause)) in skipped {
            let message = format!("After the dice, the order at {place} was skipped: {cause}.");
            played.report.findings.push(Finding::new("order-cut-short", "game", Level::Note, message));
        }
        Ok(played)
    }

    fn resumed(&self, book: Arc<Rulebook>, position: Option<&[u8]>) -> Option<Box<dyn Tabletop>> {
        let position = match position {
            Some(bytes) => serde_json::from_slice(bytes).ok()?,
            None => self.position.clone(),
        };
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
