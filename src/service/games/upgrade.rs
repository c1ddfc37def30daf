//! Works out, once, what an earlier release did not keep of a game.

use serde_json::{Value, json};
use sqlx::Connection;

use super::way_played::way_played;
use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{PlayedBy, Scenario};
use crate::hexgame::wds::Fingerprint;
use crate::moves::Seq;
use crate::record::{GameStatus, Ledger, old_games};
use crate::service::locked_game::LockedGame;
use crate::service::scenarios::secrecy::fingerprints_of;
use crate::store::games::Game;
use crate::store::{self, Db};

pub async fn bring_up_to_date(db: &mut Db) -> anyhow::Result<()> {
    add_move_logs(db).await?;
    for id in store::upgrade::with_withheld_disputes(db).await? {
        let mut db = db.begin().await?;
        let mut game = LockedGame::lock(&mut db, id).await?;
        mend_withheld_disputes(&mut db, &mut game).await?;
        game.save(&mut db).await?;
        db.commit().await?;
    }
    loop {
        let mut db = db.begin().await?;
        let Some(id) = store::upgrade::claim_outdated(&mut db).await? else { break };
        let mut game = LockedGame::lock(&mut db, id).await?;
        read_stored_files(&mut db, &mut game).await?;
        game.save(&mut db).await?;
        db.commit().await?;
    }
    mend_templates(db).await
}

/// A tournament's next round is read from its template as a new request, so that must have today's terms.
async fn mend_templates(db: &mut Db) -> anyhow::Result<()> {
    for id in store::upgrade::tournaments_with_old_terms(db).await? {
        let mut template: Value = store::tournaments::template(db, id).await?.parse()?;
        let mut terms = template["terms"].as_object().cloned().unwrap_or_default();
        terms.remove("forward_saves");
        if template["scenario"]["source"].is_object() && terms.get("played_by").is_none_or(Value::is_null) {
            let games = store::games::of_tournament(db, id).await?;
            let most_played = games.iter().max_by_key(|game| game.seq).and_then(|game| game.terms.played_by);
            terms.insert("played_by".into(), json!(most_played.unwrap_or(PlayedBy::Saves)));
        }
        template["terms"] = terms.into();
        store::tournaments::save_template(db, id, &template.to_string()).await?;
    }
    Ok(())
}

/// Works out what follows from the files of a game that an earlier release, or another server, took in.
pub async fn read_stored_files(db: &mut Db, game: &mut LockedGame) -> anyhow::Result<()> {
    let entries = store::record::entries(db, game.id).await?;
    let files = store::record::blobs(db, game.id, &Ledger::files_needed(&entries)).await?;
    match Ledger::of_entries(&entries, &files) {
        Ok(ledger) => game.status.ledger = ledger,
        // One damaged game must not keep the service from starting. Its audit reports the fault.
        Err(error) => tracing::error!(game = %game.id, ?error, "the book's penalties cannot be read"),
    }
    let scenario = match &game.scenario_sha256 {
        Some(hash) => {
            // A table's scenario does not read as a hex one. It has no saves, so there is no more to do.
            let Ok(scenario) = read_scenario("scenario", &store::record::blob(db, game.id, hash).await?)
            else {
                return Ok(());
            };
            Some(scenario)
        }
        None => None,
    };
    if game.terms.played_by.is_none() && scenario.as_ref().is_some_and(|scenario| scenario.source.is_some()) {
        game.terms.played_by = Some(way_played(db, game).await?);
        store::games::save_terms(db, game).await?;
    }
    if !game.is_over() {
        add_fingerprints(db, game, scenario.as_ref()).await?;
    }
    Ok(())
}

async fn add_fingerprints(db: &mut Db, game: &Game, scenario: Option<&Scenario>) -> anyhow::Result<()> {
    store::fingerprints::add(db, game.id, Seq::START, &scenario.map_or(Vec::new(), Fingerprint::of_start))
        .await?;
    for part in store::record::turns(db, game.id, Seq::FIRST..=game.seq).await? {
        for file in &part.files {
            let bytes = store::record::blob(db, game.id, &file.sha256).await?;
            store::fingerprints::add(db, game.id, part.seq(), &fingerprints_of(&file.name, &bytes, scenario))
                .await?;
        }
    }
    Ok(())
}

/// For a game that an earlier release kept, here or on another server.
pub async fn mend_withheld_disputes(db: &mut Db, game: &mut LockedGame) -> anyhow::Result<()> {
    for turn in store::record::parts(db, game.id, &old_games::parts_to_mend(&game.status)).await? {
        old_games::mend(&mut game.status, &turn);
    }
    Ok(())
}

/// Version 0.1 kept no log of moves, so each of its games has its status folded afresh from its entries.
async fn add_move_logs(db: &mut Db) -> anyhow::Result<()> {
    loop {
        let mut db = db.begin().await?;
        let Some(mut game) = LockedGame::without_move_log(&mut db).await? else { return Ok(()) };
        let mut status = GameStatus::default();
        for entry in store::record::entries(&mut db, game.id).await? {
            status.apply(&entry);
        }
        // The players have been told their deadline, so it stands.
        status.timing = game.status.timing.clone();
        game.status = status;
        game.save(&mut db).await?;
        db.commit().await?;
    }
}
