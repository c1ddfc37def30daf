//! All that came of one file, before it is cut down for each reader.

use crate::hexgame::model::{Light, Move, UnitKey};
use crate::ruling::{Event, Evidence, Finding, NotChecked, Side};
use chrono::NaiveDateTime;

/// A finding, and who may read it while the game runs.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub finding: Finding,
    pub for_sender: Told<Finding>,
    pub for_opponent: Told<Finding>,
}

impl Ruling {
    pub(super) fn for_umpire(finding: Finding) -> Self {
        Self { finding, for_sender: Told::Withheld, for_opponent: Told::Withheld }
    }
}

/// What a side reads of something that the umpire reads whole.
#[derive(Clone, Debug)]
pub enum Told<T> {
    Same,
    /// Worked out from only what the side knows. A finding may be milder than the umpire's.
    Instead(Box<T>),
    Withheld,
}

impl<T> Told<T> {
    pub fn of<'a>(&'a self, whole: &'a T) -> Option<&'a T> {
        match self {
            Self::Same => Some(whole),
            Self::Instead(part) => Some(part),
            Self::Withheld => None,
        }
    }
}

impl<T> From<Option<T>> for Told<T> {
    fn from(part: Option<T>) -> Self {
        part.map_or(Self::Withheld, |part| Self::Instead(part.into()))
    }
}

#[derive(Clone, Debug)]
pub struct Happening {
    pub event: Event,
    /// By side.
    pub told: [Told<Event>; 2],
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub evidence: Evidence,
    /// The rules that such evidence cannot settle. Unlike `not_checked`, this tells nothing of the position.
    pub beyond_evidence: Vec<NotChecked>,
    /// About the file as a whole, for both sides.
    pub remarks: Vec<String>,

    /// Whether the file said which turn it is for.
    pub names_turn: bool,
    /// Whether it showed its sender an enemy that he did not have in view, or rolled dice.
    pub is_irrevocable: bool,
    /// Whether the move was judged in the narrow view, which may keep a finding from its sender.
    pub is_narrow: bool,
    pub played: Move,
    pub time: NaiveDateTime,
    pub light: Light,
    pub rulings: Vec<Ruling>,
    pub not_checked: Vec<NotChecked>,
    pub happenings: Vec<Happening>,
    /// The units that still stand as the scenario's designer left them, each with the rule that this breaks.
    pub(super) set_up_breaches: Vec<(UnitKey, String)>,
    /// By their places in the book: the rules that have been reported as out of steps.
    pub(super) given_up: rustc_hash::FxHashSet<usize>,
    /// The rules that went unchecked for a reason that did not hold in this side's last move.
    pub newly_unchecked: Vec<String>,
}

impl Judgement {
    pub(super) fn new(played: Move, time: NaiveDateTime, light: Light, evidence: Evidence) -> Self {
        Self {
            evidence,
            beyond_evidence: Vec::new(),
            remarks: Vec::new(),

            names_turn: false,
            is_irrevocable: false,
            is_narrow: false,
            played,
            time,
            light,
            rulings: Vec::new(),
            not_checked: Vec::new(),
            happenings: Vec::new(),
            set_up_breaches: Vec::new(),
            given_up: Default::default(),
            newly_unchecked: Vec::new(),
        }
    }

    /// A unit pays for each rule once a file.
    pub fn penalty(&self) -> u64 {
        let findings = self.rulings.iter().map(|ruling| &ruling.finding);
        let owed: std::collections::BTreeMap<_, _> = findings
            .filter_map(|finding| Some(((&finding.rule, &finding.units), finding.penalty?)))
            .collect();
        owed.into_values().map(u64::from).sum()
    }

    /// `glimpse` is as much as the other side saw. The narrow view shows where the enemy stands, and no more.
    pub(super) fn tell(&mut self, owner: Side, event: Event, glimpse: Option<Event>) {
        let mut told = [Told::Same, Told::Same];
        told[owner.enemy()] = glimpse.filter(|_| !self.is_narrow).into();
        self.happenings.push(Happening { event, told });
    }
}
