//! The example games, move by move.

use anyhow::Result;
use uuid::Uuid;

use super::people::{People, Person};
use crate::cli::print;
use crate::hexgame::model::PlayedBy;
use crate::moves::Seq;
use crate::ruling::Report;
use crate::service::{EXAMPLE_SAVES, example};

/// The move whose briefing and reports are printed.
const NIGHT_MARCH: Seq = Seq(5);

const MILL_TURNS: [&str; 6] = [
    include_str!("../../../examples/the-mill-at-dusk/turn-1-french.json"),
    include_str!("../../../examples/the-mill-at-dusk/turn-1-prussian.json"),
    include_str!("../../../examples/the-mill-at-dusk/turn-2-french.json"),
    include_str!("../../../examples/the-mill-at-dusk/turn-2-prussian.json"),
    include_str!("../../../examples/the-mill-at-dusk/turn-3-french.json"),
    include_str!("../../../examples/the-mill-at-dusk/turn-3-prussian.json"),
];
/// The tabletop examples, by name. Each stops short of its last move, so that it can be played on.
const TABLES: [(&str, &[&str]); 3] = [
    (
        "the-crossroads",
        &[
            include_str!("../../../examples/the-crossroads/move-1.txt"),
            include_str!("../../../examples/the-crossroads/move-2.txt"),
            include_str!("../../../examples/the-crossroads/move-3.txt"),
            include_str!("../../../examples/the-crossroads/move-4.txt"),
        ],
    ),
    (
        "the-long-column",
        &[
            include_str!("../../../examples/the-long-column/move-1.txt"),
            include_str!("../../../examples/the-long-column/move-2.txt"),
            include_str!("../../../examples/the-long-column/move-3.txt"),
        ],
    ),
    (
        "the-windmill",
        &[
            include_str!("../../../examples/the-windmill/move-1.txt"),
            include_str!("../../../examples/the-windmill/move-2.txt"),
            include_str!("../../../examples/the-windmill/move-3.txt"),
        ],
    ),
];

/// Plays all but the last save, which is left in the folder for a visitor to send.
pub fn play_by_saves(people: &People) -> Result<Uuid> {
    let battle = example("nirgendorf")?;
    let game = people.start(&battle.scenario()?, Some(PlayedBy::Saves))?;
    print(format_args!(
        "Playing \"{}\" by its .bte files, as game {game} on {}\n\n",
        battle.title, people.server
    ))?;
    let [played @ .., unplayed] = EXAMPLE_SAVES;
    for ((seq, save), sender) in Seq::in_order().zip(played).zip(Person::PLAYERS.into_iter().cycle()) {
        if seq == NIGHT_MARCH {
            let briefing = people.report(sender, game, seq.previous())?.briefing;
            briefing
                .map(|briefing| show(&format!("Before the next move, {sender} is briefed"), briefing))
                .transpose()?;
        }
        people.send(sender, game, save.name, save.bytes)?;
        // Reading a report also fetches the opponent's file.
        for reader in Person::ALL {
            people
                .write(&format!("report-{seq}-{reader}.txt"), people.read(reader, game, seq)?.as_bytes())?;
        }
        print(format_args!("  {seq:2}. {}", outline(&people.report(Person::Umpire, game, seq)?)))?;
        if seq == NIGHT_MARCH {
            for reader in Person::PLAYERS {
                show(
                    &format!("Of that, {reader} reads"),
                    people.report(reader, game, seq)?.findings_text().trim_start(),
                )?;
            }
        }
    }
    people.write(unplayed.name, unplayed.bytes)?;
    Ok(game)
}

pub fn play_by_orders(people: &People) -> Result<()> {
    let mill = example("the-mill-at-dusk")?;
    let game = people.start(&mill.scenario()?, Some(PlayedBy::Orders))?;
    for ((seq, turn), sender) in Seq::in_order().zip(MILL_TURNS).zip(Person::PLAYERS.into_iter().cycle()) {
        people.send(sender, game, &format!("move-{seq}.json"), turn.as_bytes())?;
    }
    Ok(print(format_args!("\nPlayed \"{}\", by orders, as game {game}\n", mill.title))?)
}

pub fn play_on_tables(people: &People) -> Result<()> {
    for (name, moves) in TABLES {
        let table = example(name)?;
        let game = people.start(&table.scenario()?, None)?;
        let mut mover = 0;
        for orders in moves {
            people.send(Person::PLAYERS[mover], game, "orders.txt", orders.as_bytes())?;
            mover ^= usize::from(!orders.contains("\nmore"));
        }
        print(format_args!("Played \"{}\", on a table with dice, as game {game}\n", table.title))?;
    }
    Ok(())
}

fn show(heading: &str, text: impl std::fmt::Display) -> Result<()> {
    Ok(print(format_args!("\n  {heading}:\n{}\n", textwrap::indent(&text.to_string(), "  | ")))?)
}

/// The heading, and a line for each rule that was flagged.
fn outline(report: &Report) -> String {
    let mut findings: Vec<_> = report
        .findings
        .iter()
        .map(|finding| format!("        {}: {}\n", finding.level, finding.rule))
        .collect();
    findings.dedup();
    format!("{}\n{}", report.heading(), findings.concat())
}
