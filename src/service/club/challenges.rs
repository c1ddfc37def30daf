//! Posting a challenge, and accepting one, which starts its game.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use uuid::Uuid;

use super::requests::{ClubAnswer, NewChallenge, YesOrNo};
use super::shelf::no_such_battle;
use super::{Named, People, as_member, tell};
use crate::input::{Refusal, capital, one_of};
use crate::mail::LetterPart;
use crate::record::Judging;
use crate::ruling::Side;
use crate::service::games::new_game::Purpose;
use crate::service::games::plan::Plan;
use crate::service::{Body, Caller, Error, Result, Service, now};
use crate::store::challenges::{Challenge, ChallengeTerms};
use crate::store::members::Member;
use crate::store::shelf::ShelvedBattle;
use crate::store::{self, Db};

/// The most open challenges that one member may have, so that nobody fills the front page.
const MOST_OPEN: i64 = 10;
const MOST_DAYS: u16 = 365;

#[derive(Serialize, ToSchema)]
pub struct ChallengeView {
    pub id: Uuid,
    pub challenger: Named,
    /// Absent if it is open to every member.
    pub opponent: Option<Named>,
    pub battle: ShelvedBattle,
    #[serde(flatten)]
    pub terms: ChallengeTerms,
    pub posted_at: DateTime<Utc>,
}

#[derive(Serialize, ToSchema)]
pub struct ChallengeAnswered {
    /// The game that accepting it has started.
    pub game: Option<Uuid>,
    /// That game's page.
    pub next: Option<String>,
    pub message: String,
}

impl ChallengeView {
    fn of(challenge: Challenge, battle: ShelvedBattle, people: &People) -> Self {
        Self {
            id: challenge.id,
            challenger: people.named(challenge.challenger_id),
            opponent: challenge.opponent_id.map(|id| people.named(id)),
            battle,
            terms: challenge.terms,
            posted_at: challenge.posted_at,
        }
    }

    /// The side of whoever accepts.
    pub fn free_side(&self) -> &str {
        other_side(&self.battle, &self.terms.side)
    }

    /// Such as "3 days a move".
    pub fn pace(&self) -> String {
        match self.terms.days {
            None => "no time limit".into(),
            Some(1) => "1 day a move".into(),
            Some(days) => format!("{days} days a move"),
        }
    }

    /// All that whoever accepts agrees to.
    pub fn terms_in_words(&self) -> String {
        let by_reply =
            if self.terms.plain_replies { " Turns may be sent unsigned, as replies to mail." } else { "" };
        format!(
            "You would play {}, under {}, {}, with {}.{by_reply}",
            capital(self.free_side()),
            self.terms.rulebook_title,
            Judging::name_of(self.terms.played_by),
            self.pace()
        )
    }
}

fn other_side<'b>(battle: &'b ShelvedBattle, side: &str) -> &'b str {
    let [first, second] = &battle.summary.sides;
    if first == side { second } else { first }
}

/// Several scenarios may have one title, and whoever moves first must know which to open.
fn game_title(battle: &ShelvedBattle) -> String {
    let title = &battle.summary.title;
    let stem = battle.file.rsplit_once('.').map_or(&*battle.file, |(stem, _)| stem);
    if title.contains(stem) { title.clone() } else { format!("{title:.120} ({stem:.70})") }
}

fn no_such_challenge() -> Error {
    Error::NotFound("There is no such challenge. Its battle may have been taken off the shelf.".into())
}

fn started(game: Uuid) -> ChallengeAnswered {
    let message = "You have accepted the challenge, and the game has begun.".into();
    ChallengeAnswered { game: Some(game), next: Some(format!("/games/{game}")), message }
}

/// The answer for one who comes to a challenge that is no longer open. He may be sending his own acceptance again.
async fn too_late(db: &mut Db, challenge: &Challenge, member: &Member) -> Result<ChallengeAnswered> {
    let reason = match (challenge.accepted_by, challenge.game_id) {
        (Some(taker), Some(game)) if taker == member.id => return Ok(started(game)),
        (Some(taker), Some(_)) => {
            let name = People::among(db, [taker]).await?.named(taker).name;
            format!("{name} accepted this challenge first, so no game was started for you.")
        }
        _ => "This challenge has been withdrawn.".into(),
    };
    Err(Error::Conflict("challenge", reason))
}

async fn tell_challenged(db: &mut Db, opponent: Uuid, challenge: &ChallengeView) -> Result<()> {
    let challenger = &challenge.challenger.name;
    let mut parts = vec![
        LetterPart::Lead(format!("{challenger} challenges you to \"{}\".", challenge.battle.summary.title)),
        LetterPart::Text(challenge.terms_in_words()),
    ];
    if let Some(text) = challenge.terms.words.clone() {
        parts.push(LetterPart::Words { by: challenger.clone(), text });
    }
    parts.push(LetterPart::Link("Accept or decline it".into(), "/challenges".into()));
    tell(db, opponent, &format!("A challenge from {challenger}"), parts).await
}

impl Service {
    /// The open ones that the caller has posted or may accept, the latest first.
    pub async fn challenges(&self, caller: &Caller) -> Result<Vec<ChallengeView>> {
        let mut db = self.pool.acquire().await?;
        let member = as_member(&mut db, caller).await?;
        let open = store::challenges::open_to(&mut db, member.id).await?;
        if open.is_empty() {
            return Ok(Vec::new());
        }
        let ids: Vec<_> =
            open.iter().flat_map(|each| each.opponent_id.into_iter().chain([each.challenger_id])).collect();
        let people = People::among(&mut db, ids).await?;
        let battles = store::shelf::battles(&mut db).await?;
        let battles: BTreeMap<_, _> = battles.into_iter().map(|battle| (battle.id, battle)).collect();
        let view = |challenge: Challenge| {
            let battle = battles.get(&challenge.battle_id)?.clone();
            Some(ChallengeView::of(challenge, battle, &people))
        };
        Ok(open.into_iter().filter_map(view).collect())
    }

    pub async fn post_challenge(&self, caller: &Caller, body: Body<NewChallenge>) -> Result<ChallengeView> {
        let challenger = as_member(&mut *self.pool.acquire().await?, caller).await?;
        let request: NewChallenge = body.parse()?;
        let battle = self.shelved_battle(caller, request.battle).await?;
        let opponent_id = request.opponent;
        let terms = self.read_terms(request, &battle).await?;
        // Its game is planned now, so that any fault goes to the challenger and not to whoever accepts.
        self.plan_challenge(&battle, &terms, [&challenger, &challenger]).await?;

        let mut db = self.pool.begin().await?;
        store::accounts::lock(&mut db, challenger.id).await?;
        as_member(&mut db, caller).await?;
        let people = People::among(&mut db, opponent_id.into_iter().chain([challenger.id])).await?;
        if opponent_id.is_some_and(|id| id == challenger.id || !people.membership(id).is_active()) {
            return Err(Refusal::of("request", "opponent", "choose another member of the club").into());
        }
        if store::challenges::count_open(&mut db, challenger.id).await? >= MOST_OPEN {
            let reason = format!("You have {MOST_OPEN} challenges open. Withdraw one first.");
            return Err(Error::Conflict("challenge", reason));
        }
        let challenge = Challenge {
            id: Uuid::new_v4(),
            challenger_id: challenger.id,
            opponent_id,
            battle_id: battle.id,
            terms,
            posted_at: now(),
            is_open: true,
            accepted_by: None,
            game_id: None,
        };
        store::challenges::add(&mut db, &challenge).await?;
        let view = ChallengeView::of(challenge, battle, &people);
        if let Some(opponent) = opponent_id {
            tell_challenged(&mut db, opponent, &view).await?;
        }
        db.commit().await?;
        Ok(view)
    }

    async fn read_terms(&self, request: NewChallenge, battle: &ShelvedBattle) -> Result<ChallengeTerms> {
        let NewChallenge { side, rulebook, played_by, days, plain_replies, words, .. } = request;
        let (side, rulebook) = (String::from(side), String::from(rulebook));
        let book = self.book_given(None, Some(rulebook.clone())).await?;
        let mut refusal = Refusal::default();
        if Side::named(&side, &battle.summary.sides).is_none() {
            refusal.add("request", "side", format!("expected {}", one_of(&battle.summary.sides)));
        }
        if days.is_some_and(|days| !(1..=MOST_DAYS).contains(&days)) {
            refusal.add("request", "days", format!("expected a number from 1 to {MOST_DAYS}"));
        }
        if book.as_ref().is_some_and(|book| book.table.is_some()) {
            refusal.add("request", "rulebook", "this book is for miniatures, and the battle is on a map");
        }
        Ok(refusal.or(ChallengeTerms {
            side,
            rulebook,
            rulebook_title: book.map(|book| book.title).unwrap_or_default(),
            played_by,
            days,
            plain_replies,
            words: words.map(String::from),
        })?)
    }

    /// `players` are the challenger and his opponent. Their seats have no address, so neither learns the other's.
    async fn plan_challenge(
        &self,
        battle: &ShelvedBattle,
        terms: &ChallengeTerms,
        players: [&Member; 2],
    ) -> Result<Plan> {
        #[derive(Serialize)]
        struct WithScenario {
            scenario: Box<RawValue>,
            #[serde(flatten)]
            rest: serde_json::Value,
        }
        let [challenger, opponent] = players;
        let player_of = |side: &str| if side == terms.side { challenger } else { opponent };
        let seats =
            battle.summary.sides.each_ref().map(|side| json!({"side": side, "name": player_of(side).name}));
        let mut game_terms = json!({"played_by": terms.played_by, "plain_replies": terms.plain_replies});
        if let Some(days) = terms.days {
            game_terms["clock"] = json!({"days": days});
        }
        let request = WithScenario {
            scenario: RawValue::from_string(self.scenario_under(battle, &terms.rulebook).await?)?,
            rest: json!({"title": game_title(battle), "players": seats, "terms": game_terms, "umpire": "none"}),
        };
        let mut plan = self.plan(serde_json::to_vec(&request)?, Purpose::Game, None).await?;
        for seat in &mut plan.seats {
            seat.account_id = seat.side.as_deref().map(|side| player_of(side).id);
        }
        Ok(plan)
    }

    pub async fn answer_challenge(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<ClubAnswer>,
    ) -> Result<ChallengeAnswered> {
        let mut db = self.pool.acquire().await?;
        let member = as_member(&mut db, caller).await?;
        let is_his_to_see = |challenge: &Challenge| {
            challenge.challenger_id == member.id || challenge.opponent_id.is_none_or(|only| only == member.id)
        };
        let challenge = store::challenges::get(&mut db, id).await?.filter(is_his_to_see);
        let challenge = challenge.ok_or_else(no_such_challenge)?;
        drop(db);
        match body.parse()?.r#do {
            YesOrNo::Accept => self.accept_challenge(caller, &member, challenge).await,
            YesOrNo::Decline => self.decline_challenge(&member, id).await,
        }
    }

    async fn accept_challenge(
        &self,
        caller: &Caller,
        member: &Member,
        challenge: Challenge,
    ) -> Result<ChallengeAnswered> {
        if challenge.challenger_id == member.id {
            return Err(Error::Conflict("challenge", "That challenge is your own.".into()));
        }
        let mut db = self.pool.acquire().await?;
        if !challenge.is_open {
            return too_late(&mut db, &challenge, member).await;
        }
        let battle = store::shelf::battle(&mut db, challenge.battle_id).await?.ok_or_else(no_such_battle)?;
        let challenger =
            store::members::get(&mut db, challenge.challenger_id).await?.ok_or_else(no_such_challenge)?;
        drop(db);
        let plan = self.plan_challenge(&battle, &challenge.terms, [&challenger, member]).await?;

        let mut db = self.pool.begin().await?;
        // In the order of their ids, so that two members who accept each other's challenges cannot deadlock.
        for account in [challenger.id.min(member.id), challenger.id.max(member.id)] {
            store::accounts::lock(&mut db, account).await?;
        }
        as_member(&mut db, caller).await?;
        let challenge =
            store::challenges::lock(&mut db, challenge.id).await?.ok_or_else(no_such_challenge)?;
        if !challenge.is_open {
            return too_late(&mut db, &challenge, member).await;
        }
        let game = self.insert_game(&mut db, plan, challenger.id, None).await?.id;
        store::challenges::note_accepted(&mut db, challenge.id, member.id, game).await?;
        let parts = vec![
            LetterPart::Lead(format!(
                "{} has accepted your challenge to \"{}\".",
                member.name, battle.summary.title
            )),
            LetterPart::Text(format!("You play {}. The scenario is {}.", challenge.terms.side, battle.file)),
            LetterPart::Link("Open the game".into(), format!("/games/{game}")),
        ];
        tell(&mut db, challenger.id, &format!("{} has accepted your challenge", member.name), parts).await?;
        db.commit().await?;
        Ok(started(game))
    }

    /// Its challenger withdraws it, or the one member whom it is for declines it.
    async fn decline_challenge(&self, member: &Member, id: Uuid) -> Result<ChallengeAnswered> {
        let mut db = self.pool.begin().await?;
        let challenge = store::challenges::lock(&mut db, id).await?.ok_or_else(no_such_challenge)?;
        let is_own = challenge.challenger_id == member.id;
        if !is_own && challenge.opponent_id.is_none() {
            return Err(Error::Forbidden(
                "This challenge is open to everyone, so you need not answer it.".into(),
            ));
        }
        if challenge.game_id.is_some() {
            return Err(Error::Conflict(
                "challenge",
                "This challenge has been accepted, and its game has begun.".into(),
            ));
        }
        store::challenges::close(&mut db, id).await?;
        if challenge.is_open && !is_own {
            let news = format!("{} has declined your challenge", member.name);
            tell(&mut db, challenge.challenger_id, &news, vec![LetterPart::Lead(format!("{news}."))]).await?;
        }
        db.commit().await?;
        let message =
            if is_own { "Your challenge is withdrawn." } else { "You have declined the challenge." };
        Ok(ChallengeAnswered { game: None, next: None, message: message.into() })
    }
}
