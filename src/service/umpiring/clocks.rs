//! Deadlines, the things that stop a clock, reminders and claims.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::clock_actions::ClockAction;
use crate::input::capital;
use crate::mail::instant;
use crate::record::timing::{ClockAct, Reminder, Span, Timing, length};
use crate::record::{Ending, EntryKind};
use crate::service::access::Access;
use crate::service::games::game_over;
use crate::service::locked_game::LockedGame;
use crate::service::umpiring::requests::ClockRequest;
use crate::service::{Body, Caller, ClockView, GameView, Result, Service, now};
use crate::store;

#[derive(Serialize, ToSchema)]
pub struct TimeSheet {
    pub clock: Option<ClockView>,
    pub lines: Vec<Span>,
    /// By side: the lines that count, added up.
    pub seconds_used: BTreeMap<String, i64>,
    pub absence_hours_left: BTreeMap<String, i64>,
}

impl Access {
    /// From when the claimant may close the game. Where an umpire or a tournament's staff can rule, he never may.
    pub fn may_be_closed_from(&self) -> Option<DateTime<Utc>> {
        if self.has_umpire() || self.game.tournament_id.is_some() {
            return None;
        }
        self.game.status.timing.abandoned_at()
    }

    /// Such as "It is due by …". `None` with no limit, and while the clock is held.
    pub fn deadline_in_words(&self) -> Option<String> {
        let timing = &self.game.status.timing;
        let at = |time| instant(time, self.zone.as_deref());
        let due = timing.due()?;
        if now() < due {
            return Some(format!("It is due by {}.", at(due)));
        }
        Some(match timing.grace_ends() {
            Some(end) if now() < end => format!("Its time has run out, and its grace ends on {}.", at(end)),
            _ => format!("It was due by {}.", at(due)),
        })
    }

    /// The sentence for something that was done to the clock. `side` is absent if an official did it.
    pub fn tell_clock(&self, who: &str, side: Option<&str>, act: &ClockAct) -> String {
        let at = |time: &DateTime<Utc>| instant(*time, self.zone.as_deref());
        match act {
            ClockAct::Absence { from, until } => {
                format!("{who} is away from {} until {}.", at(from), at(until))
            }
            ClockAct::Back => format!("{who} is no longer away."),
            ClockAct::Pause { is_agreed: false } => format!("{who} asks for a pause."),
            ClockAct::Pause { .. } if side.is_none() => format!("{who} has paused the game."),
            ClockAct::Pause { .. } => format!("{who} agreed to the pause, so the clock is stopped."),
            ClockAct::Resume => format!("{who} set the clock running."),
            ClockAct::DeclinePause => format!("{who} declined the pause."),
            ClockAct::WithdrawPause => format!("{who} withdrew the request for a pause."),
            ClockAct::Close => format!("{who} closed the game as unfinished."),
            ClockAct::Extend { hours, .. } => {
                format!("{who} allows {} more for this move.", length(TimeDelta::hours((*hours).into())))
            }
            ClockAct::CannotOpen => format!("{who} cannot open the last file, so his clock is stopped."),
            ClockAct::Claim(claim) if self.game.terms.clock.is_none() => format!(
                "{who} claims that {} is late. That side has had the move since {}.",
                capital(&claim.against),
                at(&claim.began)
            ),
            ClockAct::Claim(claim) => format!(
                "{who} claims that {} is late. That side has had the move since {}; it was due by {}, and grace ended on {}. Reminders sent: {}.",
                capital(&claim.against),
                at(&claim.began),
                at(&claim.due),
                at(&claim.grace_ended),
                claim.reminded.len(),
            ),
        }
    }

    pub fn tell_reminder(&self, side: &str, stage: Reminder, due: DateTime<Utc>) -> String {
        let due = instant(due, self.zone.as_deref());
        let side = capital(side);
        match stage {
            Reminder::Soon => format!("A reminder: the {side} move is due by {due}."),
            Reminder::Due => format!("The {side} move was due by {due}, and is now in its time of grace."),
            Reminder::Late => format!(
                "The {side} move was due by {due}, and its grace is over. The other side may make a claim."
            ),
        }
    }
}

impl Service {
    pub async fn time_sheet(&self, caller: &Caller, id: Uuid) -> Result<TimeSheet> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.check_belongs()?;
        let (timing, lines) = Timing::sheet(&store::record::entries(&mut db, id).await?, now());
        let used = |side: &str| {
            let counted = lines.iter().filter(|line| line.side == side && line.stopped.is_none());
            counted.map(|line| line.until - line.from).sum::<TimeDelta>().num_seconds()
        };
        Ok(TimeSheet {
            clock: access.clock(),
            seconds_used: access.game.sides().map(|side| (side.clone(), used(&side))).into(),
            absence_hours_left: access
                .game
                .sides()
                .map(|side| (side.clone(), timing.absence_left(&side, None).num_hours()))
                .into(),
            lines,
        })
    }

    pub async fn work_clock(&self, caller: &Caller, id: Uuid, body: Body<ClockRequest>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = if change.access.directs { None } else { change.access.party("work the clock")? };
        let asked = body.parse()?.checked()?;
        if change.game.is_over() {
            return Err(game_over());
        }
        let log = &change.game.status.moves;
        let last_move =
            store::record::parts(&mut change.db, id, &log.parts_with(log.last_hand_over())).await?;
        let has_file_to_open =
            last_move.iter().flat_map(|part| &part.files).any(|file| file.role.is_forwarded());
        let action = ClockAction {
            access: &change.access,
            timing: &change.access.game.status.timing,
            side: side.as_deref(),
            has_file_to_open,
            now: change.game.now,
        };
        let mut act = action.decide(&asked)?;
        if let ClockAct::Claim(claim) = &mut act {
            claim.reminded =
                store::sent_letters::told_to_side(&mut change.db, id, &claim.against, &claim.reminded)
                    .await?;
        }
        let closes = matches!(act, ClockAct::Close);
        change
            .enter(EntryKind::Clock {
                account: caller.account,
                side,
                act,
                note: asked.note.map(String::from),
            })
            .await?;
        if closes && let Some(side) = change.game.status.timing.holder.clone() {
            change.game.end(&mut change.db, Ending::Abandonment { side }).await?;
        }
        GameView::of(change.commit().await?)
    }

    /// Enters one reminder that is due. False if there was none.
    pub async fn remind(&self) -> Result<bool> {
        let mut db = self.pool.begin().await?;
        let Some(mut game) = LockedGame::due_for_a_reminder(&mut db).await? else { return Ok(false) };
        let now = game.now;
        let timing = &game.status.timing;
        // After an outage only the latest is worth sending.
        let stage = timing.reminders().into_iter().rfind(|(_, time)| *time <= now);
        if let (Some((stage, _)), Some(side), Some(due)) = (stage, timing.holder.clone(), timing.due()) {
            game.enter(&mut db, EntryKind::Reminded { side, stage, due }).await?;
        }
        game.save(&mut db).await?;
        db.commit().await?;
        Ok(true)
    }
}
