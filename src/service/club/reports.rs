//! Reporting, correcting and withdrawing the result of a game that was played off the site.
//!
//! What one of its players says waits for the other. What an organiser says of other people's game stands at once.

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta, Utc};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::requests::{ClubAnswer, ResultReport, ResultWithdrawal, YesOrNo};
use super::results::{no_such_result, summarise};
use super::{Named, People, as_member, tell};
use crate::input::{Refusal, is_same_name, limits};
use crate::mail::LetterPart;
use crate::record::Victory;
use crate::ruling::Side;
use crate::service::{Body, Caller, Error, Result, Service, now};
use crate::store::members::{Member, Membership};
use crate::store::results::{ClubResult, Facts, Listing, Report, Score};
use crate::store::{self, Db};

/// The most unanswered reports that one member may have.
const MOST_WAITING: i64 = 100;
/// An earlier date is that of the battle, and not of the game.
const FIRST_YEAR: i32 = 1990;

#[derive(Serialize, ToSchema)]
pub struct ReportView {
    pub id: Uuid,
    pub reporter: Named,
    pub confirmer: Named,
    /// The result that it would correct or withdraw.
    pub result: Option<Uuid>,
    /// Who says what.
    pub summary: String,
    pub reported_at: DateTime<Utc>,
}

#[derive(Serialize, ToSchema)]
pub struct Reported {
    /// The id of the report, if it now waits for the other player.
    pub report: Option<Uuid>,
    /// The id of the result, if it now stands.
    pub result: Option<Uuid>,
    pub message: String,
}

/// What someone wants the list of results to say.
struct Change {
    /// `None` for a new result.
    old: Option<ClubResult>,
    facts: Facts,
    withdraws: bool,
}

/// `usual_day` serves if the report gives none.
fn read_facts(report: ResultReport, usual_day: NaiveDate) -> Result<Facts, Refusal> {
    let ResultReport { battle, first, second, winner, level, turns, played_on } = report;
    let played_on = played_on.unwrap_or(usual_day);
    let (first_side, second_side) = (String::from(first.side), String::from(second.side));
    // It is already tomorrow in some zones.
    let latest_day = (now() + TimeDelta::days(1)).date_naive();
    let needs_winner = matches!(level, Victory::Minor | Victory::Major);
    let has_no_winner = matches!(level, Victory::Draw | Victory::Unfinished);
    let has_bad_turns = turns.is_some_and(|turns| !(1..=limits::TURNS).contains(&turns.into()));
    let mut refusal = Refusal::default();
    let mut refuse = |field, cause| refusal.add("request", field, cause);
    if first.member == second.member {
        refuse("second.member", "choose two different members");
    }
    if is_same_name(&first_side, &second_side) {
        refuse("second.side", "the two sides must differ");
    }
    if needs_winner && winner.is_none() {
        refuse("winner", "a victory needs its winner");
    }
    if has_no_winner && winner.is_some() {
        refuse("winner", "a draw or an unfinished game has no winner");
    }
    if has_bad_turns {
        refuse("turns", "expected a number from 1 to 10000");
    }
    if played_on > latest_day {
        refuse("played_on", "that day has not come yet");
    }
    if played_on.year() < FIRST_YEAR {
        refuse("played_on", "give the day on which your game ended, and not the battle's");
    }
    let players = [vec![first.member], vec![second.member]];
    let score = Score { players, winner, level, turns: turns.map(i32::from), played_on };
    refusal.or(Facts { battle: battle.into(), first_side, second_side, score })
}

/// Whether two reports tell of one game in the same way, whichever player each names first.
fn say_the_same(one: &Facts, other: &Facts) -> bool {
    let has_same_part = |side: Side| {
        other.score.side_of(one.score.players[side][0]).is_some_and(|there| {
            is_same_name(one.sides()[side], other.sides()[there])
                && (one.score.winner == Some(side)) == (other.score.winner == Some(there))
        })
    };
    let details = |facts: &Facts| (facts.score.level, facts.score.played_on, facts.score.turns);
    Side::BOTH.into_iter().all(has_same_part)
        && is_same_name(&one.battle, &other.battle)
        && details(one) == details(other)
}

/// What a report or a change does to the list of results.
#[derive(Clone, Copy)]
enum Effect {
    Adds,
    Corrects,
    Withdraws,
}

impl Effect {
    fn of_report(report: &Report) -> Self {
        if report.withdraws {
            Self::Withdraws
        } else if report.result_id.is_some() {
            Self::Corrects
        } else {
            Self::Adds
        }
    }

    fn of_change(change: &Change) -> Self {
        if change.withdraws {
            Self::Withdraws
        } else if change.old.is_some() {
            Self::Corrects
        } else {
            Self::Adds
        }
    }
}

/// Such as "reports this result. …". It follows the name of whoever does so.
fn in_words(effect: Effect, facts: &Facts, people: &People) -> String {
    let deed = match effect {
        Effect::Withdraws => "withdraws this result",
        Effect::Adds => "reports this result",
        Effect::Corrects => "corrects a result to this",
    };
    let turns = facts.score.turns.map(|turns| format!(", after {turns} turns")).unwrap_or_default();
    let day = facts.score.played_on.format("%-d %B %Y");
    format!("{deed}. \"{}\", ended on {day}{turns}. {}.", facts.battle, summarise(facts, people))
}

fn view(report: &Report, people: &People) -> ReportView {
    let reporter = people.named(report.reporter_id);
    let words = in_words(Effect::of_report(report), &report.facts, people);
    ReportView {
        id: report.id,
        summary: format!("{} {words}", reporter.name),
        reporter,
        confirmer: people.named(report.confirmer_id),
        result: report.result_id,
        reported_at: report.reported_at,
    }
}

async fn enter(db: &mut Db, Change { old, facts, withdraws }: Change) -> Result<Reported> {
    let (id, game_id, listing) = match old {
        Some(old) => (old.id, old.game_id, old.listing),
        None => (Uuid::new_v4(), None, Listing::default()),
    };
    let listing = Listing { is_withdrawn: withdraws, ..listing };
    store::results::save(db, &ClubResult { id, game_id, facts, listing }).await?;
    store::results::drop_report_on(db, id).await?;
    let message = if withdraws {
        "The result is withdrawn, and the ladder has been worked out again."
    } else {
        "The result stands, and the ladder has been worked out again."
    };
    Ok(Reported { report: None, result: Some(id), message: message.into() })
}

/// Makes the change at once for an organiser who did not play, and otherwise puts it to the other player.
/// The caller holds the club's lock.
async fn enter_or_propose(db: &mut Db, member: &Member, change: Change) -> Result<Reported> {
    let score = &change.facts.score;
    let old_players = change.old.iter().flat_map(|old| old.facts.score.everyone());
    let mut concerned: Vec<_> = score.everyone().chain(old_players).collect();
    concerned.sort_unstable();
    concerned.dedup();
    let people = People::among(db, concerned.clone()).await?;
    let is_on_site = change.old.as_ref().is_some_and(|old| old.game_id.is_some());
    if !is_on_site && score.everyone().any(|id| people.membership(id) == Membership::Guest) {
        return Err(Refusal::of("request", "", "both players must be members of the club").into());
    }
    if !concerned.contains(&member.id) {
        if member.membership != Membership::Organiser {
            return Err(Error::Forbidden("Only one of its players, or an organiser, can do that.".into()));
        }
        let words = in_words(Effect::of_change(&change), &change.facts, &people);
        for player in concerned {
            let news = LetterPart::Lead(format!("{}, an organiser, {words}", member.name));
            let link = LetterPart::Link("The results".into(), "/results".into());
            tell(db, player, "A result of yours", vec![news, link]).await?;
        }
        return enter(db, change).await;
    }
    if is_on_site {
        return Err(Error::Forbidden("Only an organiser who did not play in it can do that.".into()));
    }
    let [one, other] = concerned[..] else {
        let reason = "Only an organiser can change who played. Or withdraw it, and report it again.";
        return Err(Error::Forbidden(reason.into()));
    };
    let opponent = if one == member.id { other } else { one };
    propose(db, member, opponent, change, &people).await
}

async fn propose(
    db: &mut Db,
    member: &Member,
    opponent: Uuid,
    change: Change,
    people: &People,
) -> Result<Reported> {
    let name = people.named(opponent).name;
    if !people.membership(opponent).is_active() {
        let reason = format!("{name} is suspended and cannot confirm it. Ask an organiser to enter it.");
        return Err(Error::Conflict("suspended", reason));
    }
    let result_id = change.old.as_ref().map(|old| old.id);
    let waits = |report| Reported {
        report: Some(report),
        result: None,
        message: format!("It now waits for {name} to confirm it."),
    };
    let is_same = |report: &Report| {
        (report.result_id, report.withdraws) == (result_id, change.withdraws)
            && say_the_same(&report.facts, &change.facts)
    };
    match store::results::reports_of(db, member.id).await?.into_iter().find(is_same) {
        Some(own) if own.reporter_id == member.id => return Ok(waits(own.id)),
        // Both have said it, which is all that confirming would show.
        Some(his) => {
            store::results::take_report(db, his.id, member.id).await?;
            return enter(db, change).await;
        }
        None => {}
    }
    if store::results::count_reports_by(db, member.id).await? >= MOST_WAITING {
        let reason =
            format!("{MOST_WAITING} of your reports are waiting for an answer. Take one back first.");
        return Err(Error::Conflict("reports", reason));
    }
    if let Some(result) = result_id {
        store::results::drop_report_on(db, result).await?;
    }
    let report = Report {
        id: Uuid::new_v4(),
        reporter_id: member.id,
        confirmer_id: opponent,
        result_id,
        facts: change.facts,
        withdraws: change.withdraws,
        reported_at: now(),
    };
    store::results::add_report(db, &report).await?;
    let parts = vec![
        LetterPart::Lead(view(&report, people).summary),
        LetterPart::Link("Confirm or decline it".into(), "/results".into()),
    ];
    tell(db, opponent, "A result to confirm", parts).await?;
    Ok(waits(report.id))
}

impl Service {
    /// Those that the caller has made or must answer, the oldest first.
    pub async fn result_reports(&self, caller: &Caller) -> Result<Vec<ReportView>> {
        let mut db = self.pool.acquire().await?;
        let member = as_member(&mut db, caller).await?;
        let reports = store::results::reports_of(&mut db, member.id).await?;
        let ids: Vec<_> =
            reports.iter().flat_map(|report| [report.reporter_id, report.confirmer_id]).collect();
        let people = People::among(&mut db, ids).await?;
        Ok(reports.iter().map(|report| view(report, &people)).collect())
    }

    /// With `corrects`, it takes the place of that result.
    pub async fn report_result(
        &self,
        caller: &Caller,
        corrects: Option<Uuid>,
        body: Body<ResultReport>,
    ) -> Result<Reported> {
        let mut db = self.pool.begin().await?;
        let member = as_member(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let old = match corrects {
            Some(id) => Some(store::results::lock(&mut db, id).await?.ok_or_else(no_such_result)?),
            None => None,
        };
        if old.as_ref().is_some_and(|old| old.game_id.is_some()) {
            let reason = "This game was played here, so its result is corrected on its own page.";
            return Err(Error::Conflict("played-here", reason.into()));
        }
        let usual_day = old.as_ref().map_or(now().date_naive(), |old| old.facts.score.played_on);
        let facts = read_facts(body.parse()?, usual_day)?;
        let reported = enter_or_propose(&mut db, &member, Change { old, facts, withdraws: false }).await?;
        db.commit().await?;
        Ok(reported)
    }

    /// Takes a result off the ladder, or puts it back. An organiser can do that to a game played here too.
    pub async fn withdraw_result(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<ResultWithdrawal>,
    ) -> Result<Reported> {
        let mut db = self.pool.begin().await?;
        let member = as_member(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let old = store::results::lock(&mut db, id).await?.ok_or_else(no_such_result)?;
        let change = Change { facts: old.facts.clone(), old: Some(old), withdraws: body.parse()?.withdrawn };
        let reported = enter_or_propose(&mut db, &member, change).await?;
        db.commit().await?;
        Ok(reported)
    }

    pub async fn answer_report(&self, caller: &Caller, id: Uuid, body: Body<ClubAnswer>) -> Result<Reported> {
        let mut db = self.pool.begin().await?;
        let member = as_member(&mut db, caller).await?;
        store::club::lock(&mut db).await?;
        let gone = || Error::NotFound("That report has been answered, changed or taken back.".into());
        let report = store::results::take_report(&mut db, id, member.id).await?.ok_or_else(gone)?;
        let closed = |message: &str| Reported { report: None, result: None, message: message.into() };
        let is_own = report.reporter_id == member.id;
        let reported = match body.parse()?.r#do {
            YesOrNo::Accept if is_own => {
                return Err(Error::Forbidden(
                    "That report is your own, so your opponent must confirm it.".into(),
                ));
            }
            YesOrNo::Accept => {
                let old = store::results::lock(&mut db, report.result_id.unwrap_or_default()).await?;
                enter(&mut db, Change { old, facts: report.facts, withdraws: report.withdraws }).await?
            }
            YesOrNo::Decline if is_own => closed("You have taken your report back."),
            YesOrNo::Decline => {
                let parts = vec![
                    LetterPart::Lead(format!(
                        "{} has declined your report of \"{}\".",
                        member.name, report.facts.battle
                    )),
                    LetterPart::Text(
                        "If you cannot agree, ask one of the club's organisers to enter the result.".into(),
                    ),
                ];
                tell(&mut db, report.reporter_id, "Your report was declined", parts).await?;
                closed("You have declined it. You can report the result as you have it.")
            }
        };
        db.commit().await?;
        Ok(reported)
    }
}
