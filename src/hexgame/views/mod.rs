//! What each reader is told of a hex battle. Whatever leaves this module is safe to show that reader.
//!
//! [`Report::of`] makes one reader's report from a `play::Judgement`, whose levels are already decided.
//!
//! - `disclose.rs` decides which findings and events he gets. **The opponent's view** of a finding is made by its
//!   `for_opponent`, and worded in `notices.rs`.
//! - `sentences.rs` words a finding in full, for the offender and the umpire, and `naming.rs` names its units.
//! - `situation.rs` and `enemy.rs` give the position as he knows it, and `briefing.rs` what he should do next.

mod briefing;
mod disclose;
mod enemy;
mod ground;
mod naming;
mod notices;
mod places;
mod sentences;
mod situation;
mod template;

use self::disclose::Disclosure;
pub use self::ground::Ground;
pub use self::template::{orders_template, unit_list};
use super::model::Clock;
use super::play::{Battle, Extent, Gap, Judgement, RuleId};
use crate::ruling::{Briefing, Coverage, EnemyView, Evidence, NotChecked, Reader, Report, ToPlay};

impl Report {
    /// `battle` is as the file left it.
    pub fn of(battle: &Battle, judgement: &Judgement, reader: Reader) -> Self {
        // A check before signing leaves the battle at the move that it checked.
        let moves_next =
            battle.to_play().is_some_and(|next| reader == Reader::Side(next.sender()) && !judgement.is_check);
        let briefing = if moves_next { Briefing::of(battle) } else { None };
        Self { briefing, ..Self::without_briefing(battle, judgement, reader) }
    }

    pub(crate) fn without_briefing(battle: &Battle, judgement: &Judgement, reader: Reader) -> Self {
        let scenario = &*battle.scenario;
        let sender = judgement.played.sender();
        let disclosure = Disclosure { battle, judgement, reader };
        let gaps: Vec<_> = disclosure.gaps().collect();
        let name = |rule: RuleId| rule.name(&battle.book).to_owned();
        let is_unusual_gap =
            |rule: &RuleId| gaps.iter().any(|gap| gap.rule == *rule && !battle.is_usual(gap));
        let newly_unchecked =
            judgement.newly_unchecked.iter().copied().filter(is_unusual_gap).map(name).collect();
        let (enemy, due) = match reader {
            Reader::Side(side) => (EnemyView::all(battle, side), situation::due(battle, side)),
            Reader::Umpire | Reader::Public => Default::default(),
        };
        Self {
            format: 1,
            view: reader.name(&scenario.sides).into(),
            partial: disclosure.is_outsider(),
            evidence: judgement.evidence,
            unsent: false,
            remarks: if reader == Reader::Public { Vec::new() } else { judgement.remarks.clone() },
            turn: Some(judgement.played.turn),
            side: scenario.sides[sender].clone(),
            phases: judgement.played.phases().iter().map(ToString::to_string).collect(),
            time: Some(judgement.time.format(Clock::FORMAT).to_string()),
            light: Some(judgement.light),
            findings: disclosure.findings(),
            checked: (judgement.evidence != Evidence::Custody).then(|| coverage(battle, &gaps)),
            not_checked: gaps
                .iter()
                .map(|gap| NotChecked { rule: name(gap.rule), reason: gap.reason.clone() })
                .collect(),
            newly_unchecked: Some(newly_unchecked),
            events: disclosure.events().collect(),
            rolls: Vec::new(),
            enemy,
            sure_sight: situation::sure_sight(battle, reader),
            due,
            next: ToPlay::of(battle),
            briefing: None,
        }
    }
}

fn coverage(battle: &Battle, gaps: &[&Gap]) -> Coverage {
    let mut coverage = Coverage { in_full: 0, in_part: 0, not_at_all: 0 };
    for rule in (0..battle.book.rules.len()).map(RuleId::Book) {
        match gaps.iter().find(|gap| gap.rule == rule).map(|gap| gap.extent) {
            None => coverage.in_full += 1,
            Some(Extent::Part | Extent::Unit) => coverage.in_part += 1,
            Some(Extent::Whole) => coverage.not_at_all += 1,
        }
    }
    coverage
}
