//! Decides what each reader is told of a judged move. Nothing else does. `docs/reference/reports.md` has the table.

use std::collections::{BTreeMap, BTreeSet};

use super::naming::{FindingWriter, Knows};
use super::notices;
use super::sentences::sentences;
use crate::geometry::Hex;
use crate::hexgame::model::UnitKey;
use crate::hexgame::play::{
    Battle, Defender, Doubt, Extent, Gap, Happening, Judgement, Ruling, Settled, Sight, Topic,
};
use crate::hexgame::rules::Mention;
use crate::ruling::{EarlierMove, Event, Finding, Level, Reader, Side};

/// More queries of one rule than this, if all wait on the light, are told as one.
const MOST_WAITING: usize = 5;

/// One move, as it is told to one reader.
#[derive(Clone, Copy)]
pub struct Disclosure<'a> {
    /// As the move left it.
    pub battle: &'a Battle,
    pub judgement: &'a Judgement,
    pub reader: Reader,
}

impl<'a> Disclosure<'a> {
    fn sender(self) -> Side {
        self.judgement.played.sender()
    }

    /// Whether the sender's hidden units must be kept from this reader: the public, or the opponent under fog.
    pub fn is_outsider(self) -> bool {
        match self.reader {
            Reader::Public => true,
            Reader::Side(side) => side != self.sender() && self.battle.scenario.fog,
            Reader::Umpire => false,
        }
    }

    /// The findings on the move, and then those on earlier moves that its save has settled.
    pub fn findings(self) -> Vec<Finding> {
        let mut findings = self.findings_on_move();
        for Settled { part, judgement } in &self.judgement.settled {
            let side = self.battle.scenario.sides[judgement.played.sender()].clone();
            let earlier = EarlierMove { turn: judgement.played.turn, side, part: *part };
            let shown =
                format!("The saves now show that {earlier} was made {}.", judgement.light.as_a_time());
            for mut finding in (Disclosure { judgement, ..self }).findings_on_move() {
                finding.message = sentences([&shown, &finding.message]);
                if let Some(listing) = &mut finding.listing {
                    listing.common = sentences([&shown, &listing.common]);
                }
                findings.push(Finding { earlier: Some(earlier.clone()), ..finding });
            }
        }
        findings
    }

    fn findings_on_move(self) -> Vec<Finding> {
        let knows = match self.reader {
            Reader::Public => return Vec::new(),
            Reader::Side(side) if self.battle.scenario.fog => Knows::As(side),
            Reader::Side(_) | Reader::Umpire => Knows::Everything,
        };
        let writer = FindingWriter { battle: self.battle, judgement: self.judgement, knows };
        let mut findings = Vec::new();
        for rulings in
            self.judgement.rulings.chunk_by(|a, b| (a.grade.level, a.rule) == (b.grade.level, b.rule))
        {
            let mut told = if self.is_outsider() {
                self.for_opponent(writer, rulings, &findings)
            } else {
                writer.in_full(rulings)
            };
            if told.len() > MOST_WAITING && rulings.iter().all(waits_on_the_light) {
                told = vec![in_one(told)];
            }
            // A finding that stands alone is given whole, and not as a line of a list.
            if let [only] = &mut told[..] {
                only.listing = None;
            }
            findings.append(&mut told);
        }
        findings
    }

    /// The opponent's view, under fog, of `rulings` that are all of one rule and level. `earlier` are the findings
    /// that he has been given so far.
    ///
    /// He never reads a rule's own words about the sender's units, since any word or measure may turn on a hidden one.
    /// He gets a notice for each offender that he sees, and one more for all the rest.
    fn for_opponent(self, writer: FindingWriter, rulings: &[Ruling], earlier: &[Finding]) -> Vec<Finding> {
        let Ruling { rule, grade, .. } = &rulings[0];
        let mut told = Vec::new();
        // One for each unit and each attack that it made.
        let mut seen = BTreeMap::new();
        let mut unseen = BTreeSet::new();
        for ruling in rulings {
            match ruling.topic {
                Topic::File => {}
                Topic::Game => told.extend(writer.in_full(std::slice::from_ref(ruling))),
                Topic::Unit(unit) if unit.side != self.sender() => told.push(writer.of_own_unit(ruling)),
                Topic::Unit(unit) => match self.place_told(ruling, unit) {
                    Some(place) => {
                        let attack = ruling.attack.map(|made| (made.attack, made.target));
                        seen.entry((unit.key, attack)).or_insert(SeenOffender { place, unit, ruling });
                    }
                    None => {
                        unseen.insert(unit.key);
                    }
                },
            }
        }
        for (key, _) in seen.keys() {
            unseen.remove(key);
        }
        told.extend(notices_of_seen(writer, seen.into_values().collect()));
        if unseen.is_empty() {
            return told;
        }

        let Some(entry) = rule.entry(&self.battle.book) else { return told };
        let has_heard_of_it = !told.is_empty() || earlier.iter().any(|finding| finding.rule == entry.id);
        match grade.level {
            Level::Violation => told.push(notices::of_unseen_units(writer, entry, unseen.len())),
            Level::Query if entry.is_night_rule() && !has_heard_of_it => {
                told.push(notices::of_night_query(writer, entry))
            }
            Level::Query | Level::Note => {}
        }
        told
    }

    /// Where the opponent is told that an offender is, if he is told of it at all.
    fn place_told(self, ruling: &Ruling, unit: Mention) -> Option<Hex> {
        let attacks_him = ruling.attack.is_some_and(|made| made.defender != Defender::Nobody);
        let is_told = match ruling.grade.level {
            Level::Violation => true,
            Level::Query => attacks_him,
            Level::Note => false,
        };
        if !is_told {
            return None;
        }
        let now = self.battle.state.knowledge[self.sender().enemy()].in_view(unit.key).map(|seen| seen.at);
        // The narrow view shows where the enemy stands, and not how he came there.
        if self.judgement.is_narrow { now.or(ruling.seen_at) } else { ruling.seen_at.or(now) }
    }

    pub fn events(self) -> impl Iterator<Item = Event> + 'a {
        self.judgement.happenings.iter().filter_map(move |happening| self.event(happening))
    }

    /// One event as the reader is told it, if he is.
    fn event(self, Happening { event, owner, sight }: &Happening) -> Option<Event> {
        match self.reader {
            Reader::Public => return None,
            Reader::Side(side) if side != *owner => {}
            Reader::Side(_) | Reader::Umpire => return Some(self.with_command(event)),
        }
        // The narrow view shows where the enemy stands, and no more.
        let seen = match (sight, self.judgement.is_narrow) {
            (Sight::Announced, _) | (Sight::Seen | Sight::Claimed(_), false) => event.clone(),
            (Sight::Glimpsed(glimpse), false) => Event::clone(glimpse),
            (Sight::Claimed(kind), true) => {
                let text = format!("A result was recorded for an enemy {kind} at {}.", event.hexes[0]);
                Event { text, units: Vec::new(), ..event.clone() }
            }
            (Sight::Unseen, _) | (Sight::Seen | Sight::Glimpsed(_), true) => return None,
        };
        // A unit's loss takes in those of its detachments, which may be hidden.
        Some(if self.battle.scenario.fog { Event { harm: None, ..seen } } else { seen })
    }

    /// The event with its unit's brigade added. A side is not told its enemy's order of battle.
    fn with_command(self, event: &Event) -> Event {
        Event { command: self.command_of(event), ..event.clone() }
    }

    fn command_of(self, event: &Event) -> Option<String> {
        let side = Side::named(&event.side, &self.battle.scenario.sides)?;
        if self.reader == Reader::Side(side.enemy()) {
            return None;
        }
        self.battle.state.position.find(side, event.units.first()?)?.command.clone()
    }

    /// The rules that the reader is told went unchecked. An outsider is not told that a rule could not be asked of some
    /// unit, since that would tell him of the unit.
    pub fn gaps(self) -> impl Iterator<Item = &'a Gap> {
        self.judgement.gaps.iter().filter(move |gap| gap.extent != Extent::Unit || !self.is_outsider())
    }
}

/// An offender that the opponent is told of.
struct SeenOffender<'a> {
    /// Where he is told that it is.
    place: Hex,
    unit: Mention,
    ruling: &'a Ruling,
}

fn notices_of_seen(writer: FindingWriter, mut offenders: Vec<SeenOffender>) -> Vec<Finding> {
    // The order of battle must not show in the order of the findings.
    offenders.sort_by_key(|offender| (offender.place, offender.unit.kind));
    let mut paid = BTreeSet::<UnitKey>::new();
    let mut told = Vec::new();
    for SeenOffender { place, unit, ruling } in offenders {
        let mut notice = notices::of_seen_unit(writer, ruling, unit, place);
        // A unit pays for each rule only once in a file.
        if !paid.insert(unit.key) {
            notice.penalty = None;
        }
        told.push(notice);
    }
    told
}

fn waits_on_the_light(ruling: &Ruling) -> bool {
    ruling.grade.doubts.iter().any(|doubt| matches!(doubt, Doubt::LightUnknown(_)))
}

/// Merges queries into the first. A battle that opens at first light would otherwise draw one for every unit that
/// fired.
fn in_one(mut queries: Vec<Finding>) -> Finding {
    let others = queries.split_off(1);
    let mut first = queries.remove(0);
    first.message += &format!(" There are {} more like it.", others.len());
    for other in others {
        first.units.extend(other.units);
        first.hexes.extend(other.hexes);
    }
    first
}
