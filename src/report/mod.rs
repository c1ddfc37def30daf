//! What each reader is told. Whatever leaves this module is safe to show that reader.

mod enemy;
mod findings;
mod ground;
pub mod reference;
mod situation;
mod table;
mod template;
mod text;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::enemy::EnemyView;
pub use self::findings::WITHHELD;
pub use self::ground::Ground;
pub use self::situation::{Due, Situation, ToPlay};
pub use self::table::{Modifier, Roll, Stands, Table, TableFeature};
pub use self::template::{orders_template, unit_list};
pub use self::text::entry as finding_text;
use crate::engine::{Battle, Event, Evidence, Finding, Judgement, Level, NotChecked};
use crate::game::{Clock, Light, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Side(Side),
    Umpire,
    Public,
}

impl Reader {
    pub const ALL: [Self; 4] =
        [Self::Side(Side::First), Self::Side(Side::Second), Self::Umpire, Self::Public];

    pub fn name(self, sides: &[String; 2]) -> &str {
        match self {
            Self::Side(side) => &sides[side],
            Self::Umpire => "umpire",
            Self::Public => "public",
        }
    }

    pub fn named(name: &str, sides: &[String; 2]) -> Option<Self> {
        Self::ALL.into_iter().find(|reader| reader.name(sides) == name)
    }
}

/// One reader's view of one file.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub format: u32,
    /// A side's name, `umpire` or `public`.
    pub view: String,
    /// Whether this reader may have been told less than there is. Then silence is not a pass.
    pub partial: bool,
    #[serde(default)]
    pub evidence: Evidence,
    /// True for a check before signing, of which nothing was stored.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unsent: bool,
    /// About the move's files as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Absent, like `time` and `light`, in a game that is custody only.
    pub turn: Option<u32>,
    /// The sender.
    pub side: String,
    pub phases: Vec<String>,
    pub time: Option<String>,
    pub light: Option<Light>,
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    pub events: Vec<Event>,
    /// The arbiter's dice, in a tabletop game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Roll>,
    /// For a side: the enemy in view after this file, and last known positions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub enemy: Vec<EnemyView>,
    /// In a side's narrow view: it is shown only enemies within this many hexes, on a clear line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sure_sight: Option<u32>,
    /// For a side: its reinforcements that may now come on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub due: Vec<Due>,
    /// Absent after the last file of the game.
    pub next: Option<ToPlay>,
}

impl Report {
    /// `battle` is as the file left it.
    pub fn of(battle: &Battle, judgement: &Judgement, reader: Reader) -> Self {
        let (scenario, sender) = (&*battle.scenario, judgement.played.sender());
        let events = judgement.happenings.iter().filter_map(|happening| match reader {
            Reader::Side(side) => happening.told[side].of(&happening.event).cloned(),
            Reader::Umpire => Some(happening.event.clone()),
            Reader::Public => None,
        });
        // Why a rule went unchecked can tell of hidden units, or of what the sender has not seen.
        let is_outsider =
            reader == Reader::Public || (scenario.fog && reader == Reader::Side(sender.enemy()));
        let by_hand = battle
            .book
            .rules
            .iter()
            .filter(|entry| entry.check.is_none() && judgement.evidence != Evidence::Custody)
            .map(|entry| NotChecked {
                rule: entry.id.clone(),
                reason: format!("The umpire rules on this by hand: {}", entry.explanation),
            });
        let (enemy, due) = match reader {
            Reader::Side(side) => (EnemyView::all(battle, side), situation::due(battle, side)),
            Reader::Umpire | Reader::Public => Default::default(),
        };
        Self {
            format: 1,
            view: reader.name(&scenario.sides).into(),
            partial: is_outsider || judgement.is_narrow && reader != Reader::Umpire,
            evidence: judgement.evidence,
            unsent: false,
            remarks: remarks_for(reader, sender, &judgement.remarks, &judgement.warnings),
            turn: Some(judgement.played.turn),
            side: scenario.sides[sender].clone(),
            phases: judgement.played.phases(scenario.play).iter().map(ToString::to_string).collect(),
            time: Some(judgement.time.format(Clock::FORMAT).to_string()),
            light: Some(judgement.light),
            findings: findings::for_reader(judgement, &battle.book, reader),
            not_checked: judgement
                .not_checked
                .iter()
                .filter(|_| !is_outsider)
                .chain(&judgement.beyond_evidence)
                .cloned()
                .chain(by_hand)
                .collect(),
            events: events.collect(),
            rolls: Vec::new(),
            enemy,
            sure_sight: situation::sure_sight(battle, reader),
            due,
            next: ToPlay::of(battle),
        }
    }

    /// For a file that was kept and passed on unread.
    pub fn of_custody(
        reader: Reader,
        sides: &[String; 2],
        sender: Side,
        next: ToPlay,
        remarks: &[String],
        warnings: &[String],
    ) -> Self {
        let reason = "This game is custody only: its files are kept and passed on unread.";
        Self {
            format: 1,
            view: reader.name(sides).into(),
            partial: false,
            evidence: Evidence::Custody,
            unsent: false,
            remarks: remarks_for(reader, sender, remarks, warnings),
            turn: None,
            side: sides[sender].clone(),
            phases: Vec::new(),
            time: None,
            light: None,
            findings: Vec::new(),
            not_checked: vec![NotChecked { rule: "all".into(), reason: reason.into() }],
            events: Vec::new(),
            rolls: Vec::new(),
            enemy: Vec::new(),
            sure_sight: None,
            due: Vec::new(),
            next: Some(next),
        }
    }

    /// The reports of a move's parts as one, which ends where the last does.
    pub fn joined(parts: Vec<Self>) -> Option<Self> {
        parts.into_iter().reduce(|earlier, mut later| {
            // What is judged later covers the whole move, whatever was kept unread before it.
            if earlier.evidence == later.evidence {
                later.not_checked = in_order(earlier.not_checked, later.not_checked);
            }
            later.partial |= earlier.partial;
            later.phases = in_order(earlier.phases, later.phases);
            later.remarks = in_order(earlier.remarks, later.remarks);
            later.events.splice(..0, earlier.events);
            later.rolls.splice(..0, earlier.rolls);
            later.findings.splice(..0, earlier.findings);
            findings::regroup(&mut later.findings);
            later
        })
    }

    /// What the move will bring into view is learnt only by sending it.
    pub fn before_signing(self) -> Self {
        Self { unsent: true, next: None, enemy: Vec::new(), due: Vec::new(), ..self }
    }

    /// Turns the umpire's view into a viewer's, once both armies may be shown.
    pub fn for_viewers(mut self, with_findings: bool) -> Self {
        if !with_findings {
            (self.findings, self.not_checked) = Default::default();
        }
        Self { view: "public".into(), partial: !with_findings, remarks: Vec::new(), ..self }
    }

    /// The findings of one level and rule together, gravest first.
    pub fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings.chunk_by(|a, b| (a.level, &a.rule) == (b.level, &b.rule))
    }

    pub fn has_violation(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Violation)
    }
}

/// Both lists, with nothing twice.
fn in_order<T: PartialEq>(mut first: Vec<T>, mut second: Vec<T>) -> Vec<T> {
    second.retain(|item| !first.contains(item));
    first.append(&mut second);
    first
}

/// `warnings` are the sender's own business.
fn remarks_for(reader: Reader, sender: Side, remarks: &[String], warnings: &[String]) -> Vec<String> {
    match reader {
        Reader::Public => Vec::new(),
        Reader::Side(side) if side != sender => remarks.into(),
        Reader::Side(_) | Reader::Umpire => [warnings, remarks].concat(),
    }
}
