//! What each reader is told of a hex battle. Whatever leaves this module is safe to show that reader.

mod enemy;
mod findings;
mod ground;
mod situation;
mod template;

pub use self::ground::Ground;
pub use self::template::{orders_template, unit_list};
use super::model::Clock;
use super::play::{Battle, Judgement};
use crate::ruling::{EnemyView, Event, Evidence, NotChecked, Reader, Report, Side, ToPlay};

impl Report {
    /// `battle` is as the file left it.
    pub fn of(battle: &Battle, judgement: &Judgement, reader: Reader) -> Self {
        let scenario = &*battle.scenario;
        let sender = judgement.played.sender();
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
        let not_checked: Vec<_> = judgement
            .not_checked
            .iter()
            .filter(|_| !is_outsider)
            .chain(&judgement.beyond_evidence)
            .cloned()
            .chain(by_hand)
            .collect();
        let is_told = |rule: &&String| {
            !is_outsider
                || judgement.evidence == Evidence::Custody
                || judgement
                    .beyond_evidence
                    .iter()
                    .any(|gap| gap.rule == **rule && !battle.book.is_usual_gap(gap))
        };
        let newly_unchecked = judgement.newly_unchecked.iter().filter(is_told).cloned().collect();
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
            remarks: if reader == Reader::Public { Vec::new() } else { judgement.remarks.clone() },
            turn: Some(judgement.played.turn),
            side: scenario.sides[sender].clone(),
            phases: judgement.played.phases(scenario.play).iter().map(ToString::to_string).collect(),
            time: Some(judgement.time.format(Clock::FORMAT).to_string()),
            light: Some(judgement.light),
            findings: findings::for_reader(judgement, &battle.book, reader),
            not_checked,
            newly_unchecked: Some(newly_unchecked),
            events: events.map(|event| with_command(battle, reader, event)).collect(),
            rolls: Vec::new(),
            enemy,
            sure_sight: situation::sure_sight(battle, reader),
            due,
            next: ToPlay::of(battle),
        }
    }
}

/// A side is not told its enemy's order of battle.
fn with_command(battle: &Battle, reader: Reader, event: Event) -> Event {
    let side = Side::BOTH.into_iter().find(|side| battle.scenario.sides[*side] == event.side);
    let side = side.filter(|side| [Reader::Umpire, Reader::Side(*side)].contains(&reader));
    let unit = side.zip(event.units.first()).and_then(|(side, id)| battle.state.position.find(side, id));
    Event { command: unit.and_then(|unit| unit.command.clone()), ..event }
}
