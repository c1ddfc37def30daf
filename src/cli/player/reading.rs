//! `status`, `report`, `link`, `record`, and the template for `orders`.

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;

use super::profile::{KeptGame, Profile, Which, check_file_name, copy_private, write_private};
use crate::input::printable;
use crate::moves::Seq;
use crate::record::disputes::{Status, Verb, title_of};
use crate::record::penalties_in_words;
use crate::service::{GameView, Matter, MoveView, Need, Standing, Subject, TurnView};

pub fn status(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let games = profile.matching(which)?;
    if let [kept] = games[..] {
        return describe_in_full(kept);
    }
    let entry = |kept: &KeptGame| {
        describe_in_full(kept).unwrap_or_else(|error| format!("Game {}\n  {error}\n", kept.id))
    };
    Ok(games.into_iter().map(entry).collect::<Vec<_>>().join("\n"))
}

fn describe_in_full(kept: &KeptGame) -> Result<String> {
    let game = kept.fetch()?;
    let matters: Vec<Matter> = match game.role {
        Standing::Player | Standing::Umpire => kept.client()?.get(&format!("games/{}/findings", game.id))?,
        Standing::Organiser | Standing::Viewer => Vec::new(),
    };
    let needs: Vec<Need> = match game.role {
        Standing::Viewer => Vec::new(),
        _ => kept.client()?.get(&format!("games/{}/needs", game.id))?,
    };
    let is_request = |need: &Need| {
        !matches!(need.about, Subject::Move | Subject::Finding { .. } | Subject::Dispute { .. })
    };
    let mut lines = open_matters(&game, &matters);
    lines.extend(needs.into_iter().filter(is_request).map(|need| need.text));
    if !lines.is_empty() {
        lines.push(format!("See {}/games/{}, where arbiter link signs you in.", kept.server, game.id));
    }
    lines.extend(penalties_in_words(game.penalties.clone()));
    let details: String = lines.iter().map(|line| format!("  {}\n", printable(line))).collect();
    Ok(describe(kept, &game) + &details + &super::briefing::describe(kept, &game))
}

/// A line for each matter that is not settled.
fn open_matters(game: &GameView, matters: &[Matter]) -> Vec<String> {
    let is_open = |matter: &&Matter| {
        matter.status.is_disputed() || (matter.status == Status::Open && game.ending.is_none())
    };
    let line = |matter: &Matter| {
        let whose = if matter.awaits_caller { " It waits for you." } else { "" };
        format!(
            "{}: \"{}\" in move {}, against {}.{whose}",
            matter.status,
            title_of(&matter.rule),
            matter.seq,
            matter.against
        )
    };
    let mut lines: Vec<_> = matters.iter().filter(is_open).map(line).collect();
    if matters.iter().any(|matter| matter.awaits_caller && matter.may.contains(&Verb::AskReplay)) {
        lines.push(Matter::LAST_CHANCE.into());
    }
    lines
}

pub fn fetch_template(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let kept = profile.choose_preferring(which, KeptGame::has_the_move)?;
    kept.client()?.text(&format!("games/{}/orders", kept.id))
}

pub fn describe(kept: &KeptGame, game: &GameView) -> String {
    let mut now = match (&game.to_play, &game.ending) {
        (Some(next), _) if next.side == kept.side => format!("Your move: {next}."),
        (Some(next), _) => format!("Waiting: {next}."),
        (None, Some(ending)) => format!("Over: {ending}."),
        (None, None) => String::new(),
    };
    if let Some(clock) = &game.clock
        && let Some(due) = clock.due
    {
        now += &format!(" Due by {}.", crate::mail::instant(due, clock.time_zone.as_deref()));
    }
    let proposal =
        if game.rulebook_proposed { "\n  Another rulebook is proposed; arbiter amend shows it." } else { "" };
    let seats = game.seats.iter().map(|seat| {
        let absent = if seat.accepted.is_some() { "" } else { ", not joined yet" };
        format!("{} ({}{absent})", seat.name, seat.side.as_deref().unwrap_or("umpire"))
    });
    format!(
        "{}, as {}\n  Game {} at {}\n  {}\n  Moves so far: {}. Last change: {}.\n  {now}{proposal}\n",
        game.title,
        kept.side,
        game.id,
        kept.server,
        seats.collect::<Vec<_>>().join(", "),
        game.moves().whole_moves(),
        game.moved_at.format("%-d %B %Y, %H:%M UTC"),
    )
}

#[derive(clap::Args)]
pub struct ReadReport {
    /// Which move, counting accepted files from 1 [default: the latest]
    #[arg(value_parser = clap::value_parser!(i32).map(Seq))]
    pub seq: Option<Seq>,
    /// Print that file's own report as JSON, and not the whole move's as text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub which: Which,
}

impl ReadReport {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose(&self.which)?;
        let client = kept.client()?;
        let game = format!("games/{}", kept.id);
        let turns: Vec<TurnView> = client.get(&format!("{game}/turns"))?;
        let seq = self.seq.or(turns.last().map(|turn| turn.seq)).context("no move has been played yet")?;

        if self.json {
            let report: serde_json::Value = client.get(&format!("{game}/reports/{seq}"))?;
            return Ok(crate::cli::json::pretty(&report)?);
        }
        let MoveView { parts, report, .. } = client.get(&format!("{game}/moves/{seq}"))?;
        let mut text = report.text(&kept.rules_page());
        for turn in &parts {
            text += &save_part(&profile, kept, turn)?;
        }
        Ok(text)
    }
}

/// Saves the files that one of the opponent's parts passed on. Returns its note, and where they are.
fn save_part(profile: &Profile, kept: &KeptGame, turn: &TurnView) -> Result<String> {
    let mut text = String::new();
    if let Some(note) = &turn.note {
        text += &format!("\n{} wrote:\n", turn.player);
        text.extend(note.lines().map(|line| format!("  > {}\n", printable(line))));
    }
    let route = format!("games/{}/turns/{}/files", kept.id, turn.seq);
    for file in turn.files.iter().filter(|file| file.role.is_forwarded() && turn.side != kept.side) {
        check_file_name(&file.save_as)?;
        let path = profile.game_folder(kept).join(format!("move-{}", turn.seq)).join(&file.save_as);
        write_private(&path, &kept.client()?.download(&route, &file.name)?)?;
        text += &format!("\n{} sent a file. It is saved as {}.\n", turn.player, path.display());
    }
    Ok(text)
}

/// A one-use link that signs a browser in to the same account.
pub fn link(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let made: serde_json::Value = profile.choose(which)?.client()?.post("me/links", &())?;
    Ok(printable(made["link"].as_str().context("the server gave no link")?))
}

pub fn save_record(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let kept = profile.choose(which)?;
    let path = format!("record-{}.zip", kept.id);
    let record = kept.client()?.stream(&format!("games/{}/record", kept.id))?;
    copy_private(path.as_ref(), record)?;
    Ok(format!("Saved {path}. It shows both armies.\n"))
}
