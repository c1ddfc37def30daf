//! Carries out a vetted file, and has each deed judged as it happens.
//!
//! Nothing here can refuse. An order that hidden facts defeat is cut short or skipped, with a note.

mod comparing;
mod fighting;
mod marching;
mod organising;
mod phase_end;
mod prisoners;
mod results;
mod set_up;

use std::rc::Rc;

use rustc_hash::FxHashSet;

pub use self::set_up::note_set_up;
use super::judge::{Judge, Occasion, Unsure};
use super::lookout::Lookout;
use super::{Judgement, Ruling, Told};
use crate::hexgame::model::{
    Action, Attack, Counter, FlagTable, GameState, Phase, Position, Scenario, Trust, TurnFile, UnitKey, Watch,
};
use crate::hexgame::rules::{Deed, HexBook, Journal, Known, Memo, RuleContext, Scene};
use crate::ruling::{Event, Finding, Level, Side};

/// The id of the note for an order that could not be carried out. It belongs to no book.
const CUT_SHORT: &str = "order-cut-short";

pub struct Playing<'a> {
    scenario: &'a Scenario,
    book: &'a HexBook,
    state: &'a mut GameState,
    turn: &'a TurnFile,
    side: Side,
    lookout: Lookout<'a>,
    at_dusk: Option<Watch<'a>>,
    phase: Phase,
    start: PhaseStart<'a>,
    journal: Journal,
    /// In the narrow view: the whole enemy army, any of which the sender's game may show him.
    every_enemy: Option<Known>,
    /// Who is cut off. It is dear to work out, and stands until a unit moves or changes its nature.
    regions: Memo,
    /// Units that are not where the file expects them.
    stranded: FxHashSet<UnitKey>,
    /// How many attacks of each kind have been made.
    attacks: [usize; 3],
    unsure: Unsure,
    flags: FlagTable,
    /// What is left of the limit on searches for paths.
    effort: usize,
    ways: comparing::Ways,
    /// The hidden enemy has been taken off the map, so nothing may be concluded of its army.
    is_dry_run: bool,
    judgement: Judgement,
}

struct PhaseStart<'a> {
    position: Position,
    known: Known,
    watch: Rc<Watch<'a>>,
    regions: Memo,
}

impl<'a> Playing<'a> {
    pub fn new(
        scenario: &'a Scenario,
        book: &'a HexBook,
        state: &'a mut GameState,
        turn: &'a TurnFile,
        evidence: crate::ruling::Evidence,
        is_dry_run: bool,
    ) -> Self {
        let played = state.in_hand;
        let time = state.time;
        let lookout = Lookout::new(scenario, state);
        if played.sender() == played.phasing {
            state.posts.extend(state.position.army(played.phasing).map(|unit| unit.at));
        }
        let at_dusk = state.night.as_ref().map(|night| {
            Watch::from_posts(
                scenario,
                night.visibility_before,
                night.lines[played.sender().enemy()].posts.clone(),
            )
        });
        let unsure = Unsure {
            is_save: evidence == crate::ruling::Evidence::Position,
            is_lost: state.trust.contains(&Trust::Lost),
            is_lost_by_opponent: state.trust[played.sender().enemy()] == Trust::Lost,
            is_other_file: state.trust[played.sender().enemy()] == Trust::NotPassedOn,
            ..Unsure::default()
        };
        let is_narrow = state.has_narrow_view(scenario);
        let every_enemy =
            is_narrow.then(|| state.position.keys_of(played.sender().enemy()).into_iter().collect());
        let judgement =
            Judgement { is_narrow, ..Judgement::new(played, time, scenario.clock.light_at(time), evidence) };
        let position = state.position.clone();
        let known = lookout.known_before_file.clone();
        Self {
            flags: state.flags(scenario),
            scenario,
            book,
            state,
            turn,
            side: played.sender(),
            start: PhaseStart { position, known, watch: lookout.watch.clone(), regions: Memo::default() },
            lookout,
            at_dusk,
            phase: played.phases(scenario.play)[0],
            journal: Journal::default(),
            every_enemy,
            regions: Memo::default(),
            stranded: FxHashSet::default(),
            attacks: [0; 3],
            unsure,
            effort: crate::input::limits::ROUTE_SEARCH,
            ways: Default::default(),
            is_dry_run,
            judgement,
        }
    }

    pub fn play(mut self) -> Judgement {
        self.end_set_up_of_attackers();
        for &phase in self.judgement.played.phases(self.scenario.play) {
            let orders = self
                .turn
                .phases
                .iter()
                .find(|(listed, _)| *listed == phase)
                .map_or(&[][..], |(_, orders)| orders);
            if phase != self.phase {
                self.begin(phase, !orders.is_empty());
            }
            for order in orders {
                self.carry_out(&order.action);
            }
            self.end_phase();
        }
        self.test_endings();
        self.judgement.is_irrevocable = self.lookout.known.len() > self.lookout.known_before_file.len();
        self.judgement
    }

    fn begin(&mut self, phase: Phase, has_orders: bool) {
        self.phase = phase;
        self.journal.journeys.clear();
        self.journal.hits.clear();
        self.start.known.clone_from(&self.lookout.known);
        // Copying the position is the dear part, and only deeds look back at it.
        if has_orders {
            self.start.regions = Memo::default();
            (self.start.position, self.start.watch) =
                (self.state.position.clone(), self.lookout.watch.clone());
        }
    }

    fn carry_out(&mut self, action: &Action) -> Option<()> {
        match action {
            Action::Arrive { group, at } => self.bring_on_group(group, *at),
            Action::Move { unit, path, route, facing } => {
                self.make_move(unit, (path, route.as_ref()), *facing)
            }
            Action::Charge { unit, path, route, target, overrun_failed } => {
                self.charge(unit, (path, route.as_ref()), *target, *overrun_failed)
            }
            Action::Exit { unit } => self.exit(unit),
            Action::Surrender { unit } => self.surrender(unit),
            Action::Escort { unit, to } => self.order_prisoners(unit, *to),
            Action::Face { unit, facing } => self.face(unit, *facing),
            Action::Form { unit, formation, declared } => self.form(unit, *formation, *declared),
            Action::Detach { unit, new_id, strength, formation } => {
                self.detach(unit, new_id, *strength, *formation)
            }
            Action::Rejoin { unit } => self.rejoin(unit),
            Action::Restack { unit } => self.restack(unit),
            Action::Fire { units, target } => self.attack(Attack::Fire, units, *target),
            Action::Melee { units, target } => self.attack(Attack::Melee, units, *target),
            Action::Result { subject, change } => self.apply_result(subject, change),
            Action::Unreadable { .. } => None,
        }
    }

    fn unit(&self, key: UnitKey) -> &Counter {
        &self.state.position[key]
    }

    /// The sender's unit, unless an order that went wrong has kept it off the map.
    fn own(&mut self, id: &str) -> Option<UnitKey> {
        let found = self.state.position.find(self.side, id).filter(|unit| unit.on_map()).map(|unit| unit.key);
        found.or_else(|| {
            self.note(None, format!("An order to {id} was skipped, because it is not on the map."))
        })
    }

    fn changed(&mut self, key: UnitKey) {
        self.regions = Memo::default();
        self.lookout.own_unit_changed(self.state, key);
    }

    fn with_judge<T>(&mut self, work: impl FnOnce(Judge, &mut Judgement) -> T) -> T {
        let context = RuleContext {
            scenario: self.scenario,
            terms: &self.book.terms,
            state: self.state,
            phase: self.phase,
            light: self.scenario.clock.light_at(self.state.time),
            is_save: self.unsure.is_save,
            journal: &self.journal,
            now: Scene::new(&self.state.position, &self.lookout.watch, &self.regions),
            phase_start: Scene::new(&self.start.position, &self.start.watch, &self.start.regions),
            known_before_file: &self.lookout.known_before_file,
            known_at_phase_start: &self.start.known,
            known: &self.lookout.known,
            every_enemy: self.every_enemy.as_ref(),
        };
        work(
            Judge {
                book: self.book,
                context: &context,
                at_dusk: self.at_dusk.as_ref(),
                unsure: &self.unsure,
                flags: &self.flags,
                is_dry_run: self.is_dry_run,
            },
            &mut self.judgement,
        )
    }

    fn judge(&mut self, units: &[UnitKey], occasion: Occasion) {
        self.with_judge(|judge, judgement| {
            for key in units {
                judge.consider(&judge.context.state.position[*key], occasion, judgement);
            }
        });
        if let Occasion::Deed(deed) = occasion
            && !matches!(deed, Deed::Result(_) | Deed::Shift(_))
        {
            self.journal.done.add(units, deed);
        }
    }

    fn judge_deed(&mut self, key: UnitKey, deed: &Deed) {
        self.judge(&[key], Occasion::Deed(deed));
    }

    /// As the sender knows it.
    fn enemy_name(&self, key: UnitKey) -> &str {
        let enemy = self.unit(key);
        if self.judgement.is_narrow { enemy.description() } else { enemy.label() }
    }

    /// Returns `None`, so that the order can end there.
    fn note<T>(&mut self, unit: Option<UnitKey>, message: String) -> Option<T> {
        let mut finding = Finding::new(CUT_SHORT, "game", Level::Note, message);
        finding.phase = Some(self.phase);
        if let Some(unit) = unit.map(|key| self.unit(key)) {
            finding.units = vec![unit.id.clone()];
            finding.hexes = vec![unit.at];
        }
        let for_opponent = if self.scenario.fog { Told::Withheld } else { Told::Same };
        self.judgement.rulings.push(Ruling { finding, for_sender: Told::Same, for_opponent });
        None
    }

    /// An event where the unit stands. `deed` follows its name.
    fn event(&self, kind: &str, key: UnitKey, deed: &str) -> Event {
        let unit = self.unit(key);
        let text = format!("{} {deed}.", unit.label());
        let event = Event::new(kind, &self.scenario.sides[unit.side], vec![unit.id.clone()], text);
        Event { phase: Some(self.phase), hexes: vec![unit.at], ..event }
    }

    /// The opponent learns of it if he sees where it happened.
    fn tell(&mut self, event: Event) {
        let seen = event.hexes.iter().all(|hex| self.lookout.opponent_sees(*hex));
        let glimpse = seen.then(|| event.clone());
        self.judgement.tell(self.side, event, glimpse);
    }
}
