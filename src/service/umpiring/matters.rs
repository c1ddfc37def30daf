//! The matters that a reader knows of, how each stands, and what he may do about it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::moves::Seq;
use crate::record::disputes::{Dispute, Status, Verb};
use crate::record::old_games::real_rules;
use crate::record::{Entry, EntryKind, Part, Penalty, Proceedings, Undoer};
use crate::rulebook::Rulebook;
use crate::ruling::{Level, Reader, Report};
use crate::service::access::Access;
use crate::service::games::history::Happened;
use crate::service::{Caller, Result, Service};
use crate::store::{self, Db};

/// All of one rule's findings in one move, or one that was raised by hand.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Matter {
    #[schema(value_type = i32)]
    pub seq: Seq,
    /// Send this back as `rule`.
    pub rule: String,
    /// Absent for one raised by hand.
    pub level: Option<Level>,
    pub about: Option<String>,
    pub against: String,
    pub player: String,
    pub status: Status,
    /// The later move whose save raised or cleared it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<i32>)]
    pub settled_by: Option<Seq>,
    /// What a ruling took, in place of the book's victory points.
    pub points: u32,
    /// What the book took, before anyone answered. Absent if it sets none.
    pub book_penalty: Option<Penalty>,
    /// What it costs as it now stands, as far as the caller has been told.
    #[serde(default)]
    pub forfeit: Penalty,
    /// The opponent let it stand in a game with no umpire, which set the book's penalty aside.
    pub waived: bool,
    pub steps: Vec<Happened>,
    /// What the caller may do about it.
    pub may: Vec<Verb>,
    /// Whether the caller is offered to `drop` its rule, at `POST /games/{id}/rulebook`.
    pub may_drop_rule: bool,
    /// Whether it waits for the caller's answer or ruling.
    #[serde(default)]
    pub awaits_caller: bool,
}

impl Matter {
    /// For whoever may still ask for a replay.
    pub const LAST_CHANCE: &str = "Once you send your own turn, you can no longer ask for theirs again.";
}

impl Service {
    pub async fn matters(&self, caller: &Caller, id: Uuid) -> Result<Vec<Matter>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.party("read the disputes")?;
        let entries = store::record::entries(&mut db, id).await?;
        self.matters_in(&mut db, &access, &entries).await
    }

    pub(in crate::service) async fn matters_in(
        &self,
        db: &mut Db,
        access: &Access,
        entries: &[Entry],
    ) -> Result<Vec<Matter>> {
        let book = self.present_book(db, &access.game).await?;
        Ok(access.matters(entries, book.as_deref(), &access.defensive_fire(db, entries).await?))
    }
}

impl Access {
    /// The parts that were only defensive fire, since each side last played a turn of its own.
    pub async fn defensive_fire(&self, db: &mut Db, entries: &[Entry]) -> Result<Vec<Seq>> {
        let mut parts = Vec::new();
        let mut have_played = BTreeSet::new();
        for entry in entries.iter().rev() {
            let EntryKind::Turn(part) = &entry.kind else { continue };
            if have_played.contains(&part.side) || self.game.status.moves.is_undone(part.seq()) {
                continue;
            }
            let report: Report = serde_json::from_slice(&self.issued_report(db, part, self.reader).await?)?;
            if report.phases == ["defensive_fire"] {
                parts.push(part.seq());
            } else {
                have_played.insert(&part.side);
            }
        }
        Ok(parts)
    }

    /// The matters as this reader knows them, in the order of the moves. `book` is the one now in force.
    ///
    /// A side has no choice but to send its `defensive_fire`, so those parts do not count as playing on.
    pub fn matters(&self, entries: &[Entry], book: Option<&Rulebook>, defensive_fire: &[Seq]) -> Vec<Matter> {
        if self.reader == Reader::Public {
            return Vec::new();
        }
        let sides = self.game.sides();
        let side = if self.sees_all() { None } else { Some(self.reader.name(&sides)) };
        let parts: Vec<_> = entries
            .iter()
            .filter_map(|entry| if let EntryKind::Turn(part) = &entry.kind { Some(&**part) } else { None })
            .collect();
        let chosen_parts: Vec<_> =
            parts.iter().copied().filter(|part| !defensive_fire.contains(&part.seq())).collect();
        let open = |part: &Part, rule: &str| {
            self.matter(part, rule, self.proceedings().untouched(part, rule, &chosen_parts), book)
        };
        let mut matters = Vec::new();
        for part in &parts {
            let settled = self.game.status.settlements.applied_to(part);
            let mut rules = part.matters_of(side);
            rules.extend(settled.matters_of(side));
            matters.extend(rules.into_iter().map(|rule| open(part, rule)));
        }
        for entry in entries {
            let EntryKind::Step(step) = &entry.kind else { continue };
            let Some(part) = parts.iter().find(|part| part.seq() == step.seq) else { continue };
            if !self.may_read(step) {
                continue;
            }
            for rule in real_rules(part, &step.matter) {
                let known = matters.iter().position(|matter| matter.seq == step.seq && matter.rule == rule);
                // A step that he may read opens a matter that his report lacks.
                let place = known.unwrap_or_else(|| {
                    matters.push(Matter { about: step.about.clone(), ..open(part, rule) });
                    matters.len() - 1
                });
                matters[place].steps.extend(self.tell(entry));
            }
        }
        matters.sort_by_key(|matter| matter.seq);
        matters
    }

    fn proceedings(&self) -> Proceedings<'_> {
        Proceedings { status: &self.game.status, has_umpire: self.has_umpire(), is_over: self.game.is_over() }
    }

    /// The parts with a matter in dispute, in order.
    pub fn disputed_parts(&self) -> Vec<Seq> {
        let is_disputed =
            |dispute: &&Dispute| self.proceedings().after_steps(dispute).is_some_and(Status::is_disputed);
        let disputes = self.game.status.disputes.iter().filter(is_disputed);
        disputes.map(|dispute| dispute.seq).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A matter without its steps. `untouched` is how it would stand if nobody had taken any.
    fn matter(&self, part: &Part, rule: &str, untouched: Status, book: Option<&Rulebook>) -> Matter {
        let dispute = self.game.status.dispute(part.seq(), rule);
        let settlements = &self.game.status.settlements;
        let settled = settlements.applied_to(part);
        let is_undone = untouched == Status::Replayed;
        let is_opponent = self.reader != Reader::Umpire && !self.is_side(&part.side);
        let mut matter = Matter {
            seq: part.seq(),
            rule: rule.into(),
            level: settled.level_of(rule).or(part.level_of(rule)),
            about: None,
            against: part.side.clone(),
            player: self.name_of_seat(part.seat).into(),
            status: self.proceedings().status_of(part.seq(), rule, untouched),
            settled_by: settlements.of_matter(part.seq(), rule).map(|settled| settled.by),
            points: dispute.map_or(0, |dispute| dispute.points),
            book_penalty: self.game.status.book_penalty(part.seq(), rule),
            forfeit: Penalty::default(),
            waived: dispute.is_some_and(|dispute| dispute.is_waived),
            steps: Vec::new(),
            may: Vec::new(),
            may_drop_rule: is_opponent
                && !self.has_umpire()
                && !self.game.is_over()
                && book.is_some_and(|book| book.rule(rule).is_some()),
            awaits_caller: false,
        };
        if untouched == Status::Cleared {
            return Matter { may_drop_rule: false, ..matter };
        }
        if let Some(told) = self.told(self.fullest_view()) {
            matter.forfeit = self.game.status.penalty_for(part.seq(), rule, told);
        }
        let may_replay = untouched == Status::Open && !self.game.is_over() && self.undoer() != Undoer::Never;
        if self.reader == Reader::Umpire {
            matter.may = self.rulings(may_replay);
            matter.awaits_caller = matter.status == Status::WithUmpire;
        } else if !is_opponent {
            matter.may = vec![Verb::Explain];
        } else if !is_undone && !dispute.is_some_and(Dispute::is_closed) {
            matter.may = self.answers(&matter, may_replay);
            matter.awaits_caller =
                matches!(matter.status, Status::Open | Status::InDispute) && !self.game.is_over();
        }
        matter
    }

    /// What the umpire may do.
    fn rulings(&self, may_replay: bool) -> Vec<Verb> {
        let mut verbs = vec![Verb::Dismiss, Verb::Warn, Verb::Penalise];
        if may_replay && self.undoer() != Undoer::BothSides {
            verbs.push(Verb::OrderReplay);
        }
        verbs
    }

    /// What the offender's opponent may do.
    fn answers(&self, matter: &Matter, may_replay: bool) -> Vec<Verb> {
        let mut verbs = vec![Verb::LetStand];
        if may_replay {
            verbs.push(Verb::AskReplay);
        }
        if self.has_umpire() {
            verbs.push(Verb::CallUmpire);
        } else if matter.book_penalty.is_some() {
            verbs.push(Verb::AcceptPenalty);
        }
        verbs.retain(|verb| verb.leads_to() != Some(matter.status));
        verbs
    }
}
