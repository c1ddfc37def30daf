//! Writes rulings out as an umpire would say them, naming only what the reader knows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::naming::{Acquaintance, FindingWriter, Knows, Subject};
use crate::geometry::Hex;
use crate::hexgame::play::{Defender, Doubt, RuleId, Ruling};
use crate::hexgame::rules::{Group, HexRule, Message, Part};
use crate::ruling::{Finding, Level, Listing, Related};

/// Room for most messages, in bytes.
const USUAL_LENGTH: usize = 256;

impl FindingWriter<'_> {
    /// For the offender and the umpire. `rulings` are of one rule and level.
    pub fn in_full(self, rulings: &[Ruling]) -> Vec<Finding> {
        let sender = self.judgement.played.sender();
        let mut paid = FxHashSet::default();
        let mut findings: Vec<Finding> = Vec::new();
        for alike in self.gather(rulings) {
            let mut finding = self.finding(&alike);
            // A unit pays for each rule once a file.
            if !paid.insert(alike[0].offender(sender).map(|unit| unit.key)) {
                finding.penalty = None;
            }
            // Enemies that he is not shown read alike, and he is not told how many they are.
            let is_repeat =
                finding.hexes.is_empty() && findings.iter().any(|other| other.message == finding.message);
            if !is_repeat {
                findings.push(finding);
            }
        }
        findings
    }

    /// The units of a stack, a brigade or a column that did the same make one finding.
    fn gather(self, rulings: &[Ruling]) -> Vec<Vec<&Ruling>> {
        let mut places = FxHashMap::default();
        let mut groups: Vec<Vec<&Ruling>> = Vec::new();
        for ruling in rulings {
            let mut place = groups.len();
            if let Some(group) = ruling.breach.shared_by
                && let Some(unit) = ruling.unit()
            {
                let stack = (group == Group::Stack).then_some(unit.at);
                let brigade =
                    if group == Group::Brigade { self.counter(unit).command.as_deref() } else { None };
                place = *places.entry((stack, brigade, &ruling.breach.deed, &ruling.grade)).or_insert(place);
            }
            match groups.get_mut(place) {
                Some(group) => group.push(ruling),
                None => groups.push(vec![ruling]),
            }
        }
        groups
    }

    /// One finding for rulings that say the same of different units.
    fn finding(self, alike: &[&Ruling]) -> Finding {
        let ruling = alike[0];
        let Ruling { breach, grade, .. } = ruling;
        let units: Vec<_> = alike.iter().filter_map(|ruling| ruling.unit()).collect();
        let subject = self.subject(ruling, &units);
        // The sender attacked an enemy whom he is not shown, so the finding must not say where that enemy is.
        let hides_target = self.knows != Knows::Everything
            && ruling.attack.is_some_and(|made| made.defender == Defender::Unknown);
        let deed = match ruling.attack {
            Some(made) if hides_target => &Message(vec![Part::Subject])
                .then(format!(" {}.", made.attack.on_someone("an enemy beyond sure sight"))),
            _ => &breach.deed,
        };
        let entry = ruling.rule.entry(&self.battle.book);
        let evidence = sentences([
            &self.write(&breach.grounds, &subject, ""),
            grade.shown_by.as_deref().unwrap_or_default(),
        ]);
        let advice = breach.advice.as_deref().unwrap_or_default();
        let requirement = match (&breach.requirement, entry) {
            (Some(requirement), _) => requirement,
            (None, Some(entry)) if entry.from.is_some() && grade.level == Level::Violation => &entry.in_brief,
            (None, _) => "",
        };
        let doubts = grade.doubts.iter().map(Doubt::to_string).collect::<Vec<_>>().join(" ");
        let levels = entry.map(|entry| levels_lost(entry, grade.level)).unwrap_or_default();
        let whole_deed = self.write(deed, &subject, &subject.with_brigade);
        let listing = Listing {
            line: sentences([&self.write(deed, &subject, &subject.without_brigade), &evidence, advice]),
            common: sentences([requirement, &doubts, &levels]),
            brigade: subject.brigade.clone(),
        };
        let sender = self.judgement.played.sender();
        let offenders = units.iter().filter(|unit| unit.side == sender);
        let may_give_measure = subject.acquaintance == Acquaintance::Whole && !hides_target;
        let measure = if may_give_measure { breach.measure } else { None };
        let guessed = grade.doubts.iter().find_map(|doubt| match doubt {
            Doubt::Guessed(values) => Some(values.clone()),
            _ => None,
        });
        Finding {
            message: sentences([&whole_deed, &evidence, requirement, advice, &doubts, &levels]),
            listing: Some(listing),
            units: offenders.map(|unit| self.counter(*unit).id.clone()).collect(),
            hexes: if subject.acquaintance == Acquaintance::Unknown { Vec::new() } else { hexes_of(alike) },
            phase: ruling.phase,
            target: if hides_target { None } else { ruling.attack.map(|made| made.target) },
            related: self.related(ruling, &subject),
            measured: measure.map(|(figure, _)| figure),
            limit: measure.map(|(_, limit)| limit),
            legal_place: breach.legal_place,
            assumed: guessed.unwrap_or_default(),
            ..self.blank_finding(ruling.rule, grade.level)
        }
    }

    /// For the opponent under fog: what the move did to his own unit, without the grounds, which are the sender's.
    pub fn of_own_unit(self, ruling: &Ruling) -> Finding {
        let unit = ruling.unit();
        let subject = self.subject(ruling, unit.as_slice());
        let level = ruling.grade.level;
        let entry = ruling.rule.entry(&self.battle.book);
        let verdict = match level {
            Level::Violation => "",
            Level::Query => "This may break the rule, and the other side has been asked about it.",
            Level::Note => "Nobody is blamed.",
        };
        let rule = entry
            .map(|entry| sentences([&entry.in_brief, verdict, &levels_lost(entry, level)]))
            .unwrap_or_default();
        let deed = |name| self.write(&ruling.breach.deed, &subject, name);
        Finding {
            message: sentences([&deed(&subject.with_brigade), &rule]),
            listing: Some(Listing {
                brigade: subject.brigade.clone(),
                line: deed(&subject.without_brigade),
                common: rule,
            }),
            hexes: hexes_of(&[ruling]),
            phase: ruling.phase,
            related: unit.and_then(|unit| self.cite(unit)).into_iter().collect(),
            ..self.blank_finding(ruling.rule, level)
        }
    }

    /// A finding with only its rule, level and penalty filled in.
    pub fn blank_finding(self, rule: RuleId, level: Level) -> Finding {
        let book = &self.battle.book;
        let entry = rule.entry(book);
        let penalty = match entry {
            Some(entry) if level == Level::Violation && entry.penalty > 0 => Some(entry.penalty),
            _ => None,
        };
        let clause = entry.map_or("game", |entry| &entry.clause);
        Finding { penalty, ..Finding::new(rule.name(book), clause, level, String::new()) }
    }

    /// Puts a message's parts into words. `name` is what its subject is called.
    fn write(self, message: &Message, subject: &Subject, name: &str) -> String {
        let mut text = String::with_capacity(if message.0.is_empty() { 0 } else { USUAL_LENGTH });
        for part in &message.0 {
            match part {
                Part::Words(words) => text += words,
                Part::Subject => text += name,
                Part::Whereabouts if subject.whereabouts.is_empty() => {}
                Part::Whereabouts => {
                    if !text.ends_with(['.', '?', '!']) {
                        text.push('.');
                    }
                    text += &subject.whereabouts;
                }
                Part::Unit(unit) if text.is_empty() => text += &self.opening_name(*unit),
                Part::Unit(unit) => text += &self.name(*unit),
                Part::Place(_) if subject.acquaintance == Acquaintance::Unknown => text += "another hex",
                Part::Place(hex) => text += &hex.to_string(),
                Part::Figure { exact, .. } if subject.acquaintance == Acquaintance::Whole => text += exact,
                Part::Figure { rough, .. } => text += rough,
            }
        }
        text
    }

    fn related(self, ruling: &Ruling, subject: &Subject) -> Vec<Related> {
        let unit = ruling.unit();
        let mut others: Vec<_> = ruling.breach.related().filter(|other| Some(*other) != unit).collect();
        if subject.acquaintance != Acquaintance::Unknown {
            others.extend(unit.filter(|unit| unit.side != self.judgement.played.sender()));
        }
        others.into_iter().filter_map(|other| self.cite(other)).collect()
    }
}

/// The hexes that the rulings name, each once. One that names none stands for its unit's hex.
fn hexes_of(rulings: &[&Ruling]) -> Vec<Hex> {
    let mut hexes = Vec::new();
    let mut met = FxHashSet::default();
    for ruling in rulings {
        let units_hex = ruling.unit().map(|unit| unit.at);
        let named = if ruling.breach.hexes.is_empty() { units_hex.as_slice() } else { &ruling.breach.hexes };
        hexes.extend(named.iter().filter(|hex| met.insert(**hex)));
    }
    hexes
}

/// The sentence that says how many levels of victory a violation costs. It is empty if none.
pub fn levels_lost(entry: &HexRule, level: Level) -> String {
    if level != Level::Violation {
        return String::new();
    }
    match entry.penalty_levels {
        0 => String::new(),
        1 => "It costs a level of victory.".into(),
        levels => format!("It costs {levels} levels of victory."),
    }
}

/// Joins sentences with spaces, and skips any that is empty.
pub fn sentences<const N: usize>(all: [&str; N]) -> String {
    let mut text = String::with_capacity(all.iter().map(|sentence| sentence.len() + 1).sum());
    for sentence in all.into_iter().filter(|sentence| !sentence.is_empty()) {
        if !text.is_empty() {
            text.push(' ');
        }
        text += sentence;
    }
    text
}
