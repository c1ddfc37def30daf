//! Reads one line as an order. The unit may come before its verb or after it.

mod fields;

use strum::VariantNames;

use super::roster::{Among, Named, Roster};
use super::vocabulary::{self, OUTCOMES};
use crate::geometry::Hex;
use crate::hexgame::files::turn::Verb;
use crate::hexgame::model::{Action, Change, Formation, Map, Route, State, Subject};
use crate::input::words::Token;
use crate::input::{limits, nearest, one_of};

const TO: [&str; 6] = ["to", "then", "and", "into", "hex", "the"];
const AT: [&str; 6] = ["at", "on", "against", "into", "hex", "the"];
const VIA: [&str; 3] = ["via", "through", "by"];
const MEN: [&str; 6] = ["men", "man", "guns", "gun", "wagons", "wagon"];

/// A fault, with its column.
pub type Slip = (usize, String);

pub struct OrderReader<'a> {
    rest: &'a [Token],
    /// Just past the last word.
    end: usize,
    roster: &'a mut Roster,
    map: &'a Map,
    in_movement: bool,
    /// Where each field of the action was typed.
    pub columns: Vec<(&'static str, usize)>,
    /// The units that the line names, whether or not the rest makes sense.
    pub named: Vec<String>,
}

impl<'a> OrderReader<'a> {
    pub fn new(tokens: &'a [Token], roster: &'a mut Roster, map: &'a Map, in_movement: bool) -> Self {
        let end = tokens.last().map_or(1, |last| last.column + last.text.chars().count());
        Self { rest: tokens, end, roster, map, in_movement, columns: Vec::new(), named: Vec::new() }
    }

    /// An order to several units may come to an action for each.
    pub fn read(&mut self) -> Result<(Verb, Vec<Action>), Slip> {
        self.drop_numbering();
        let line = self.rest;
        let opening = self.roster.opening(line, Among::Both).map_or(0, |(length, _)| length);
        let verb_leads = line.first().and_then(vocabulary::verb).is_some() && opening < 2;
        let place = if verb_leads { Some(0) } else { self.find_verb() };
        let verb = match place.and_then(|place| vocabulary::verb(&line[place])) {
            // Only the fighting moves a unit once its movement phase is over.
            Some(Verb::Move) if !self.in_movement && line.iter().any(is_forced_move) => Verb::Result,
            Some(verb) => verb,
            None if line.iter().any(|token| token.is(&OUTCOMES)) => Verb::Result,
            None => Verb::Move,
        };
        let without_verb: Vec<_> = (0..)
            .zip(line)
            .filter(|(index, _)| Some(*index) != place)
            .map(|(_, token)| token.clone())
            .collect();
        let mut reader = OrderReader::new(&without_verb, self.roster, self.map, self.in_movement);
        reader.end = self.end;
        let actions = match place {
            None if verb == Verb::Move => reader.check_verb_was_left_out(opening),
            _ => Ok(()),
        };
        let said = place.map_or("", |place| &line[place].word);
        let actions =
            actions.and_then(|()| reader.actions(verb, said)).and_then(|actions| reader.finish(actions));
        self.columns = reader.columns;
        self.named = reader.named;
        Ok((verb, actions?))
    }

    /// "3. f1 move ...", unless the number opens a name, as in "3. Husaren".
    fn drop_numbering(&mut self) {
        if let [first, rest @ ..] = self.rest
            && first.number().is_some()
            && self.roster.opening(self.rest, Among::Both).is_none_or(|(length, _)| length == 1)
            && rest.first().is_some_and(|next| match vocabulary::verb(next) {
                Some(_) => self.roster.opening(&rest[1..], Among::Both).is_some(),
                None => self.roster.opening(rest, Among::Both).is_some() && !self.roster.has_own(&first.text),
            })
        {
            self.rest = rest;
        }
    }

    /// The first that is not part of a name.
    fn find_verb(&self) -> Option<usize> {
        let mut place = 0;
        while place < self.rest.len() {
            match self.roster.opening(&self.rest[place..], Among::Both) {
                Some((length, _)) => place += length,
                None if self.rest[place].is(&OUTCOMES) => return None,
                // "f1 to 8,5 then face east" is a move.
                None if self.rest[place].hex.is_some()
                    && self.rest[place..].iter().any(|token| token.is(&["face", "faces"])) =>
                {
                    return None;
                }
                None if vocabulary::verb(&self.rest[place]).is_some() => return Some(place),
                None => place += 1,
            }
        }
        None
    }

    /// "f1 to 12,4" is a move. Other lines with no verb have a slip in it, or are no orders.
    fn check_verb_was_left_out(&self, name_length: usize) -> Result<(), Slip> {
        let Some(next) = self.rest.get(name_length) else {
            return self.expected_at_end("an order, such as move or fire");
        };
        let hint = nearest(&next.word, vocabulary::usual_verbs());
        let has_hex = self.rest.iter().any(|token| token.hex.is_some());
        let goes_on = next.hex.is_some() || next.is(&TO) || next.is(&VIA) || next.is(&["from"]);
        match (name_length, hint.is_empty()) {
            (1.., _) if goes_on => Ok(()),
            (0, true) if has_hex => Ok(()),
            (0, true) => Err((
                next.column,
                "this is not an order; to keep it as a comment, start the line with #".into(),
            )),
            (_, true) => {
                self.roster.opening(&self.rest[name_length..], Among::Own).map(drop).ok_or_else(|| {
                    (
                        next.column,
                        format!(
                            "expected {}, found \"{:.60}\"",
                            one_of(vocabulary::usual_verbs()),
                            next.text
                        ),
                    )
                })
            }
            (_, false) => Err((next.column, format!("\"{:.60}\" is no order{hint}", next.text))),
        }
    }

    fn actions(&mut self, verb: Verb, said: &str) -> Result<Vec<Action>, Slip> {
        match verb {
            Verb::Arrive => return Ok(vec![self.arrival()?]),
            Verb::Result => return Ok(vec![self.result()?]),
            Verb::Detach => return Ok(vec![self.detachment()?]),
            Verb::Escort => {
                let unit = self.unit(Among::Enemy)?.id;
                self.skip(&TO);
                return Ok(vec![Action::Escort { unit, to: self.hex("to")? }]);
            }
            _ => {}
        }
        let units = self.units()?;
        self.skip(&["then"]);
        let each = |action: &dyn Fn(String) -> Action| units.iter().cloned().map(action).collect();
        Ok(match verb {
            Verb::Move => {
                let route = self.route()?;
                let facing = self.skip(&["facing", "face", "faces"]).then(|| self.facing()).transpose()?;
                if route.waypoints.is_empty() {
                    return self.expected("a hex such as 12,4");
                }
                each(&|unit| Action::Move { unit, path: Vec::new(), route: Some(route.clone()), facing })
            }
            Verb::Face => {
                self.skip(&["to", "face", "the"]);
                let facing = self.facing()?;
                each(&|unit| Action::Face { unit, facing })
            }
            Verb::Form => {
                self.skip(&["into", "in", "up", "a", "the"]);
                let formation = match said.trim_end_matches('s') {
                    "limber" => Formation::Limbered,
                    "unlimber" => Formation::Unlimbered,
                    _ => self.word("formation")?,
                };
                let declared = self.skip(&["declared"]);
                each(&|unit| Action::Form { unit, formation, declared })
            }
            Verb::Charge => {
                let (route, target) = self.charge()?;
                let overrun_failed = self.skip(&["overrun", "failed"]);
                each(&|unit| Action::Charge {
                    unit,
                    path: Vec::new(),
                    route: Some(route.clone()),
                    target,
                    overrun_failed,
                })
            }
            Verb::Fire => vec![Action::Fire { target: self.target()?, units }],
            Verb::Melee => vec![Action::Melee { target: self.target()?, units }],
            Verb::Rejoin => {
                self.skip(&["its", "their", "parent", "battalion", "regiment"]);
                each(&|unit| Action::Rejoin { unit })
            }
            Verb::Exit => {
                self.skip(&["the", "map"]);
                each(&|unit| Action::Exit { unit })
            }
            Verb::Restack => each(&|unit| Action::Restack { unit }),
            _ => each(&|unit| Action::Surrender { unit }),
        })
    }

    fn finish(&self, actions: Vec<Action>) -> Result<Vec<Action>, Slip> {
        match self.rest.first() {
            None => Ok(actions),
            Some(extra) => Err((
                extra.column,
                format!(
                    "\"{:.60}\" is more than this order takes; write one order a line, and start a comment with #",
                    extra.text
                ),
            )),
        }
    }

    fn arrival(&mut self) -> Result<Action, Slip> {
        self.skip(&["group"]);
        let group = self.name("group", "a group of reinforcements, such as r1")?;
        self.skip(&AT);
        Ok(Action::Arrive { group, at: (!self.rest.is_empty()).then(|| self.hex("at")).transpose()? })
    }

    /// "f1 detach 90 as f1s", or "detach 90 from f1 as f1s".
    fn detachment(&mut self) -> Result<Action, Slip> {
        let count_leads =
            self.rest.iter().take(4).any(|token| token.is(&["from"])) && self.rest[0].number().is_some();
        let parent = (!count_leads).then(|| self.unit(Among::Own)).transpose()?;
        let strength = self.number("strength", 1..=limits::STRENGTH)?;
        self.skip(&MEN);
        let mut formation = self.detachment_kind();
        self.skip(&["from"]);
        let parent = parent.map_or_else(|| self.unit(Among::Own), Ok)?;
        self.skip(&["as"]);
        formation = formation.or_else(|| self.detachment_kind());
        self.skip(&["as"]);
        let id = match self.rest {
            [] => (1..)
                .map(|number| format!("{}-s{number}", parent.id))
                .find(|id| !self.roster.has_own(id))
                .unwrap_or_default(),
            _ => self.name("as", "an id")?,
        };
        formation = formation.or_else(|| self.detachment_kind());
        self.named.push(id.clone());
        let kinds = formation.map_or(vec!["skirmishers", "squadron"], |formation| match formation {
            Formation::Skirmish => vec!["skirmishers"],
            other => vec![Formation::VARIANTS[other as usize]],
        });
        let names =
            parent.name.iter().flat_map(|name| kinds.iter().map(move |kind| format!("{name} {kind}")));
        self.roster.add_detachment(Named { id: id.clone(), name: None, ..parent.clone() }, names);
        Ok(Action::Detach { unit: parent.id, new_id: id, strength, formation })
    }

    fn detachment_kind(&mut self) -> Option<Formation> {
        let kinds = [
            (&["skirmishers", "skirmish"][..], Formation::Skirmish),
            (&["squadron"], Formation::Squadron),
            (&["piquet", "picket"], Formation::Piquet),
        ];
        kinds.into_iter().find(|(words, _)| self.skip(words)).map(|(_, formation)| formation)
    }

    fn route(&mut self) -> Result<Route, Slip> {
        let from = self.skip(&["from"]).then(|| self.hex("from")).transpose()?;
        self.note_column("route");
        let mut waypoints = self.hexes()?;
        self.detour(&mut waypoints)?;
        Ok(Route { from, waypoints })
    }

    /// "to C via B" and "via B to C" both go through B.
    fn detour(&mut self, waypoints: &mut Vec<Hex>) -> Result<(), Slip> {
        if self.skip(&VIA) {
            let end = waypoints.pop();
            let first = self.hex("route")?;
            waypoints.extend([first].into_iter().chain(self.hexes()?).chain(end));
        }
        Ok(())
    }

    /// "charge f1 at C via B"; with "to B" and no "at", it makes no contact.
    fn charge(&mut self) -> Result<(Route, Option<Hex>), Slip> {
        let halts = self.rest.iter().any(|token| token.is(&["to"]));
        let mut route = self.route()?;
        let target = match self.rest.first() {
            Some(next) if !next.is(&["overrun"]) => Some(self.target()?),
            _ if route.waypoints.is_empty() => return self.expected("a hex such as 12,4"),
            _ if halts => None,
            _ => route.waypoints.pop(),
        };
        if self.skip(&VIA) {
            route.waypoints.splice(0..0, self.hexes()?);
        }
        Ok((route, target))
    }

    fn target(&mut self) -> Result<Hex, Slip> {
        self.skip(&AT);
        self.note_column("target");
        if self.rest.first().is_none_or(|next| next.hex.is_some()) {
            return self.hex("target");
        }
        let column = self.column();
        let enemy = self.unit(Among::Enemy)?;
        if !enemy.is_enemy {
            return Err((column, format!("\"{}\" is one of this side's own units", enemy.id)));
        }
        // "at the Landwehr at 14,9": the hex is the later word.
        if self.skip(&["at", "in"]) { self.hex("target") } else { Ok(enemy.at) }
    }

    fn result(&mut self) -> Result<Action, Slip> {
        self.skip(&["for", "enemy", "at", "hex"]);
        let subject = match self.rest.first().and_then(|next| next.hex) {
            Some(_) => {
                let hex = self.hex("hex")?;
                let nth =
                    self.skip(&["nth"]).then(|| self.number("nth", 1..=limits::UNITS as u32)).transpose()?;
                Subject::EnemyAt { hex, nth }
            }
            None => {
                let unit = self.unit(Among::Both)?;
                Subject::Unit(self.roster.reference(&unit))
            }
        };
        let mut change = Change::default();
        self.outcome(&mut change)?;
        while !self.rest.is_empty() {
            self.outcome(&mut change)?;
        }
        Ok(Action::Result { subject, change })
    }

    fn outcome(&mut self, change: &mut Change) -> Result<(), Slip> {
        self.skip(&["is", "now", "and", "in"]);
        let before = self.rest;
        let word = self.next().map(|token| token.word.clone()).unwrap_or_default();
        match word.as_str() {
            "strength" => change.strength = Some(self.number("strength", 0..=limits::STRENGTH)?),
            "loses" | "lose" | "lost" => change.loses = Some(self.number("loses", 1..=limits::STRENGTH)?),
            "eliminated" => change.strength = Some(0),
            "disordered" => change.state = Some(State::Disordered),
            "routed" | "routs" => change.state = Some(State::Routed),
            "good" | "rallies" | "rallied" => change.state = Some(State::Good),
            "fatigue" => change.fatigue = Some(self.number("fatigue", 0..=9)? as u8),
            "ammo" | "ammunition" => change.ammo = Some(self.word("ammo")?),
            "isolated" => change.isolated = Some(true),
            "not" if self.skip(&["isolated"]) => change.isolated = Some(false),
            "captured" => change.captured = true,
            _ if before.first().is_some_and(|token| token.is(&["to", "at"]) || is_forced_move(token)) => {
                self.skip(&TO);
                change.at = Some(self.hex("at")?);
            }
            _ => {
                self.rest = before;
                let usual = [
                    "strength",
                    "loses",
                    "eliminated",
                    "disordered",
                    "routed",
                    "good",
                    "fatigue",
                    "ammo",
                    "isolated",
                    "captured",
                    "to",
                ];
                return self.expected_one_of(&usual);
            }
        }
        self.skip(&MEN);
        self.skip(&["order"]);
        if change.strength.and(change.loses).is_some() {
            return Err((before[0].column, "give what it has left or what it loses, not both".into()));
        }
        Ok(())
    }
}

fn is_forced_move(token: &Token) -> bool {
    token.is(&["advance", "advances", "retreat", "retreats"])
}
