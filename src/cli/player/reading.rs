//! `status`, `report`, and the template for `orders`.

use anyhow::{Context, Result, ensure};

use super::profile::{Part, Profile, Which, write_private};
use crate::input::printable;
use crate::record::disputes::{Status, Verb, title_of};
use crate::record::penalties_in_words;
use crate::service::{GameView, Matter, MoveView, Need, Standing, Subject, TurnView};

pub fn status(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let parts = profile.matching(which)?;
    if let [part] = parts[..] {
        return describe_in_full(part);
    }
    let entry = |part: &Part| {
        describe_in_full(part).unwrap_or_else(|error| format!("Game {}\n  {error}\n", part.game))
    };
    Ok(parts.into_iter().map(entry).collect::<Vec<_>>().join("\n"))
}

fn describe_in_full(part: &Part) -> Result<String> {
    let game = part.look()?;
    let matters: Vec<Matter> = match game.role {
        Standing::Player | Standing::Umpire => part.client()?.get(&format!("games/{}/findings", game.id))?,
        Standing::Organiser | Standing::Viewer => Vec::new(),
    };
    let needs: Vec<Need> = match game.role {
        Standing::Viewer => Vec::new(),
        _ => part.client()?.get(&format!("games/{}/needs", game.id))?,
    };
    let is_request = |need: &Need| {
        !matches!(need.about, Subject::Move | Subject::Finding { .. } | Subject::Dispute { .. })
    };
    let mut lines = open_business(&game, &matters);
    lines.extend(needs.into_iter().filter(is_request).map(|need| need.text));
    if !lines.is_empty() {
        lines.push(format!("See {}/games/{}, where arbiter link signs you in.", part.server, game.id));
    }
    lines.extend(penalties_in_words(game.penalties.clone()));
    let business: String = lines.iter().map(|line| format!("  {}\n", printable(line))).collect();
    Ok(describe(part, &game) + &business + &super::briefing::describe(part, &game))
}

/// A line for each matter that is not settled.
fn open_business(game: &GameView, matters: &[Matter]) -> Vec<String> {
    let is_open = |matter: &&Matter| {
        matter.status.is_disputed() || matter.status == Status::Open && game.ending.is_none()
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
    let part = profile.choose(which, Part::has_the_move)?;
    part.client()?.text(&format!("games/{}/orders", part.game))
}

pub fn describe(part: &Part, game: &GameView) -> String {
    let now = match (&game.to_play, &game.ending) {
        (Some(next), _) if next.side == part.side => format!("Your move: {next}."),
        (Some(next), _) => format!("Waiting: {next}."),
        (None, ending) => ending.iter().map(|ending| format!("Over: {ending}.")).collect(),
    };
    let due = game.clock.as_ref().and_then(|clock| {
        Some(format!(" Due by {}.", crate::mail::instant(clock.due?, clock.time_zone.as_deref())))
    });
    let now = now + &due.unwrap_or_default();
    let proposal =
        if game.rulebook_proposed { "\n  Another rulebook is proposed; arbiter amend shows it." } else { "" };
    let seats = game.seats.iter().map(|seat| {
        let absent = if seat.accepted.is_some() { "" } else { ", not joined yet" };
        format!("{} ({}{absent})", seat.name, seat.side.as_deref().unwrap_or("umpire"))
    });
    format!(
        "{}, as {}\n  Game {} at {}\n  {}\n  Moves so far: {}. Last change: {}.\n  {now}{proposal}\n",
        game.title,
        part.side,
        game.id,
        part.server,
        seats.collect::<Vec<_>>().join(", "),
        game.moves().whole_moves(),
        game.moved_at.format("%-d %B %Y, %H:%M UTC"),
    )
}

#[derive(clap::Args)]
pub struct ReadReport {
    /// Which move, counting accepted files from 1 [default: the latest]
    pub seq: Option<i32>,
    /// Print that file's own report as JSON, and not the whole move's as text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub which: Which,
}

impl ReadReport {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let part = profile.choose(&self.which, |_| true)?;
        let client = part.client()?;
        let game = format!("games/{}", part.game);
        let turns: Vec<TurnView> = client.get(&format!("{game}/turns"))?;
        let seq = self.seq.or(turns.last().map(|turn| turn.seq)).context("no move has been played yet")?;

        if self.json {
            return Ok(crate::cli::json::pretty(
                &client.get::<serde_json::Value>(&format!("{game}/reports/{seq}"))?,
            )?);
        }
        let MoveView { parts, report, .. } = client.get(&format!("{game}/moves/{seq}"))?;
        let mut text = report.text(&part.rules_page());
        for turn in &parts {
            text += &save_part(&profile, part, turn)?;
        }
        Ok(text)
    }
}

/// Saves the files that one of the opponent's parts passed on. Returns its note, and where they are.
fn save_part(profile: &Profile, part: &Part, turn: &TurnView) -> Result<String> {
    let mut text = String::new();
    if let Some(note) = &turn.note {
        text += &format!("\n{} wrote:\n", turn.player);
        text.extend(note.lines().map(|line| format!("  > {}\n", printable(line))));
    }
    let route = format!("games/{}/turns/{}/files", part.game, turn.seq);
    for file in turn.files.iter().filter(|file| file.role.is_forwarded() && turn.side != part.side) {
        ensure!(
            !file.save_as.contains(['/', '\\', ':']),
            "the file \"{}\" has a name that cannot be saved",
            file.save_as
        );
        let path = profile.game_folder(part).join(format!("move-{}", turn.seq)).join(&file.save_as);
        write_private(&path, &part.client()?.download(&route, &file.name)?)?;
        text += &format!("\n{} sent a file. It is saved as {}.\n", turn.player, path.display());
    }
    Ok(text)
}

/// A one-use link that signs a browser in to the same account.
pub fn link(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let made: serde_json::Value = profile.choose(which, |_| true)?.client()?.post("me/links", &())?;
    Ok(printable(made["link"].as_str().context("the server gave no link")?))
}

pub fn save_record(which: &Which) -> Result<String> {
    let profile = Profile::open(&which.home)?;
    let part = profile.choose(which, |_| true)?;
    let path = format!("record-{}.zip", part.game);
    super::profile::copy_private(
        path.as_ref(),
        part.client()?.stream(&format!("games/{}/record", part.game))?,
    )?;
    Ok(format!("Saved {path}. It shows both armies.\n"))
}
