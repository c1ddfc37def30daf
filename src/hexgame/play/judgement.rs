//! All that came of one file. `views` decides what each reader is told of it.

use std::collections::BTreeSet;

use chrono::NaiveDateTime;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::grade::Grade;
use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Light, Lights, Move, Phase, UnitKind};
use crate::hexgame::rules::{Breach, HexBook, HexRule, Known, Mention, Message};
use crate::ruling::{Event, Evidence, Level, Side};

/// The rule that a ruling comes under. Rulings are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuleId {
    /// One of the arbiter's own, which belongs to no book.
    Own(&'static str),
    /// By its place in the book.
    Book(usize),
}

impl RuleId {
    pub fn entry(self, book: &HexBook) -> Option<&HexRule> {
        match self {
            Self::Own(_) => None,
            Self::Book(place) => Some(&book.rules[place]),
        }
    }

    pub fn name(self, book: &HexBook) -> &str {
        match self {
            Self::Own(id) => id,
            Self::Book(place) => &book.rules[place].id,
        }
    }
}

/// What a ruling is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// One of the sender's, or an enemy that his move changed.
    Unit(Mention),
    /// The sender's file, such as an order that was skipped.
    File,
    /// Both sides' game, such as why it ended.
    Game,
}

/// A breach with its grade.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub rule: RuleId,
    pub topic: Topic,
    pub breach: Breach,
    pub grade: Grade,
    pub phase: Option<Phase>,
    pub attack: Option<AttackMade>,
    /// Where the unit's enemy saw it as this happened, if he did.
    pub seen_at: Option<Hex>,
}

/// The attack that a ruling is about.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct AttackMade {
    pub attack: Attack,
    pub target: Hex,
    pub defender: Defender,
}

/// Who stood in a hex that was attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Defender {
    Nobody,
    /// An enemy that the sender knows of.
    Known,
    Unknown,
}

impl Ruling {
    /// A ruling that no rule's check made, and that needs no grading.
    pub(super) fn plain(rule: RuleId, topic: Topic, level: Level, message: Message) -> Self {
        Self {
            rule,
            topic,
            breach: Breach::worded(message),
            grade: Grade::certain(level),
            phase: None,
            attack: None,
            seen_at: None,
        }
    }

    pub fn unit(&self) -> Option<Mention> {
        match self.topic {
            Topic::Unit(unit) => Some(unit),
            Topic::File | Topic::Game => None,
        }
    }

    /// The unit, if it is the sender's.
    pub fn offender(&self, sender: Side) -> Option<Mention> {
        self.unit().filter(|unit| unit.side == sender)
    }

    pub fn is_violation(&self) -> bool {
        self.grade.level == Level::Violation
    }
}

/// A ruling that stands only in some of the lights that its turn may have. It is stored until a save settles which.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Held {
    /// By its id, since the book may change meanwhile.
    pub rule: String,
    pub unit: Mention,
    pub breach: Breach,
    pub grade: Grade,
    pub phase: Option<Phase>,
    pub attack: Option<AttackMade>,
    pub seen_at: Option<Hex>,
    pub holds_in: Lights,
    /// The level at which its own move's report gave it, if it did.
    pub reported: Option<Level>,
}

/// What a save has shown of an earlier file.
#[derive(Clone, Debug)]
pub struct Settled {
    /// Its place among the parts that stand, from 1.
    pub part: u32,
    /// With a ruling for each breach that is raised, and a note for each rule that is cleared.
    pub judgement: Judgement,
}

/// An event, and how much of it could be seen.
#[derive(Clone, Debug)]
pub struct Happening {
    pub event: Event,
    /// Whose unit it is.
    pub owner: Side,
    pub sight: Sight,
}

/// What the other side can tell of an event.
#[derive(Clone, Debug)]
pub enum Sight {
    Unseen,
    Seen,
    /// The other side saw only this much of it.
    Glimpsed(Box<Event>),
    /// The other side typed this result itself, for a unit of this kind.
    Claimed(UnitKind),
    /// The other side is told of it whether it sees it or not, as with a surrender.
    Announced,
}

impl Sight {
    pub(super) fn seen_if(is_seen: bool) -> Self {
        if is_seen { Self::Seen } else { Self::Unseen }
    }

    pub(super) fn of(glimpse: Option<Event>) -> Self {
        glimpse.map_or(Self::Unseen, |event| Self::Glimpsed(event.into()))
    }
}

/// A rule that was not checked, or not in full.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub rule: RuleId,
    pub reason: String,
    pub extent: Extent,
}

/// How much of a rule went unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The rule was not asked at all.
    Whole,
    /// Something that it forbids could not be seen, whatever the position.
    Part,
    /// The rule could not be asked of some unit. That tells of the unit, so the opponent does not read it under fog.
    Unit,
}

/// All that came of one file, with nothing hidden. No player may be shown it as it is.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub evidence: Evidence,
    /// About the file as a whole, for both sides.
    pub remarks: Vec<String>,
    /// Whether it is only a check before signing.
    pub is_check: bool,
    /// Whether the file said which turn it is for.
    pub names_turn: bool,
    /// Whether it showed its sender an enemy that he did not have in view, or rolled dice.
    pub is_irrevocable: bool,
    /// Whether the move was judged in the narrow view.
    pub is_narrow: bool,
    pub played: Move,
    pub time: NaiveDateTime,
    pub light: Light,
    pub rulings: Vec<Ruling>,
    pub gaps: Vec<Gap>,
    pub happenings: Vec<Happening>,
    /// The enemies that the sender saw at any time in the move.
    pub known: Known,
    /// The rules that went unchecked for a reason that did not hold in this side's last move.
    pub newly_unchecked: Vec<RuleId>,
    /// The breaches that turn on a light that no save has settled yet.
    pub(super) held: Vec<Held>,
    /// What this file's save has settled of earlier files.
    pub settled: Vec<Settled>,
}

impl Judgement {
    pub(super) fn new(played: Move, time: NaiveDateTime, light: Light, evidence: Evidence) -> Self {
        Self {
            evidence,
            remarks: Vec::new(),
            is_check: false,
            names_turn: false,
            is_irrevocable: false,
            is_narrow: false,
            played,
            time,
            light,
            rulings: Vec::new(),
            gaps: Vec::new(),
            happenings: Vec::new(),
            known: Known::default(),
            newly_unchecked: Vec::new(),
            held: Vec::new(),
            settled: Vec::new(),
        }
    }

    /// Puts the gravest first, then follows the book's order. It drops repeats, and a query on a unit
    /// that has a violation of the same rule.
    pub(super) fn tidy(&mut self) {
        self.rulings.sort_by_key(|ruling| (std::cmp::Reverse(ruling.grade.level), ruling.rule));
        let mut violated = FxHashSet::default();
        let mut said = FxHashSet::default();
        let mut kept = Vec::new();
        for ruling in &self.rulings {
            let offence = (ruling.rule, ruling.unit().map(|unit| unit.key));
            if ruling.is_violation() {
                violated.insert(offence);
            }
            let is_outranked = ruling.grade.level == Level::Query && violated.contains(&offence);
            let is_kept = !is_outranked && said.insert((offence, &ruling.breach.deed));
            kept.push(is_kept);
        }
        let mut kept = kept.into_iter();
        self.rulings.retain(|_| kept.next() == Some(true));
    }

    /// The victory points that the sender forfeits. A unit pays for each rule only once in a file.
    pub fn penalty(&self, book: &HexBook) -> u64 {
        let sender = self.played.sender();
        let violations = self.rulings.iter().filter(|ruling| ruling.is_violation());
        let offences: BTreeSet<_> =
            violations.map(|ruling| (ruling.rule, ruling.offender(sender).map(|unit| unit.key))).collect();
        offences.iter().filter_map(|(rule, _)| rule.entry(book)).map(|entry| u64::from(entry.penalty)).sum()
    }

    /// Puts this gap in place of any that the rule has already.
    pub(super) fn replace_gap(&mut self, rule: RuleId, extent: Extent, reason: &str) {
        self.gaps.retain(|gap| gap.rule != rule);
        self.add_gap(rule, extent, reason);
    }

    pub(super) fn record(&mut self, owner: Side, event: Event, sight: Sight) {
        self.happenings.push(Happening { event, owner, sight });
    }

    pub(super) fn add_gap(&mut self, rule: RuleId, extent: Extent, reason: impl Into<String>) {
        let gap = Gap { rule, reason: reason.into(), extent };
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }
}
