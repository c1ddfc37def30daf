//! `demo`: starts the service and plays the example games through its API, as two players would.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::player::{Home, Join, New, ReadReport, Submit, Which};
use super::print;
use super::serve::{Server, start_logging, stop_signal};
use crate::report::Report;
use crate::service::{Example, example};
use crate::settings::{Overrides, Settings};

const TURNS: [&str; 6] = [
    include_str!("../../examples/the-mill-at-dusk/turn-1-french.json"),
    include_str!("../../examples/the-mill-at-dusk/turn-1-prussian.json"),
    include_str!("../../examples/the-mill-at-dusk/turn-2-french.json"),
    include_str!("../../examples/the-mill-at-dusk/turn-2-prussian.json"),
    include_str!("../../examples/the-mill-at-dusk/turn-3-french.json"),
    include_str!("../../examples/the-mill-at-dusk/turn-3-prussian.json"),
];
const SIDES: [&str; 2] = ["french", "prussian"];
/// The tabletop examples, by name. Each stops short of its last move, so that it can be played on.
const TABLES: [(&str, &[&str]); 3] = [
    (
        "the-crossroads",
        &[
            include_str!("../../examples/the-crossroads/move-1.txt"),
            include_str!("../../examples/the-crossroads/move-2.txt"),
            include_str!("../../examples/the-crossroads/move-3.txt"),
            include_str!("../../examples/the-crossroads/move-4.txt"),
        ],
    ),
    (
        "the-long-column",
        &[
            include_str!("../../examples/the-long-column/move-1.txt"),
            include_str!("../../examples/the-long-column/move-2.txt"),
            include_str!("../../examples/the-long-column/move-3.txt"),
        ],
    ),
    (
        "the-windmill",
        &[
            include_str!("../../examples/the-windmill/move-1.txt"),
            include_str!("../../examples/the-windmill/move-2.txt"),
            include_str!("../../examples/the-windmill/move-3.txt"),
        ],
    ),
];

#[derive(clap::Args)]
pub struct Demo {
    #[command(flatten)]
    settings: Overrides,
    /// Stop once the example has been played, instead of serving on
    #[arg(long)]
    exit: bool,
}

impl Demo {
    pub fn run(self) -> Result<ExitCode> {
        let settings = Settings::load(self.settings)?;
        start_logging("warn", &settings);
        tokio::runtime::Runtime::new()?.block_on(async {
            let stop = stop_signal()?;
            let server = Server::start(&settings).await?;
            let organiser = server.service.open_account("Example organiser", None).await?;
            let folder = settings.data_folder()?.join(format!("demo-{:.8}", organiser.id.to_string()));
            let (url, serves_on, mut outcome) = (server.url.clone(), !self.exit, Ok(()));
            let playing = async {
                let played =
                    tokio::task::spawn_blocking(move || play(&url, organiser.token, &folder, serves_on))
                        .await;
                outcome = played.map_err(anyhow::Error::from).flatten();
                if outcome.is_ok() && serves_on {
                    let _ =
                        print("\nThe service is running, and the games can be played on. Ctrl-C stops it.\n");
                    stop.await;
                }
            };
            server.serve_until(playing).await?;
            outcome.map(|()| ExitCode::SUCCESS)
        })
    }
}

fn play(server: &str, token: String, folder: &Path, serves_on: bool) -> Result<()> {
    let home = |who: &str| Home { home: Some(folder.join(who)) };
    let which = |who: &str| Which { home: home(who), ..Which::default() };
    let write =
        |name: String, text: &str| std::fs::write(folder.join(&name), text).map(|()| folder.join(name));
    std::fs::create_dir_all(folder)?;

    let start = |scenario: &str, sides: [&str; 2]| -> Result<_> {
        let created = New {
            scenario: write("scenario.json".into(), scenario)?,
            players: [0, 1].map(|place| format!("{}=Example player {}", sides[place], place + 1)).into(),
            server: server.into(),
            token: Some(token.clone()),
            played_by: None,
            forward_saves: false,
            plain_replies: false,
            days: Some(7),
            home: home("umpire"),
        }
        .create()?;
        for (who, seat) in SIDES.into_iter().zip(&created.seats) {
            let invitation = seat.invitation.clone();
            Join { invitation, server: server.into(), key: None, both_sides: false, home: home(who) }
                .run()?;
        }
        Ok(created)
    };
    let created = start(example("the-mill-at-dusk")?.scenario, SIDES)?;
    print(format_args!("Playing \"The mill at dusk\" as game {} on {server}\n\n", created.id))?;

    for ((seq, turn), side) in (1..).zip(TURNS).zip(SIDES.into_iter().cycle()) {
        let files = vec![write(format!("move-{seq}.json"), turn)?];
        Submit { files, which: which(side), ..Submit::default() }.run()?;
        for reader in SIDES.into_iter().chain(["umpire"]) {
            write(
                format!("report-{seq}-{reader}.txt"),
                &ReadReport { seq: Some(seq), json: false, which: which(reader) }.run()?,
            )?;
        }
        let report: Report =
            serde_json::from_str(&ReadReport { seq: Some(seq), json: true, which: which("umpire") }.run()?)?;
        let mut findings: Vec<_> = report
            .findings
            .iter()
            .map(|finding| format!("     {}: {}\n", finding.level, finding.rule))
            .collect();
        findings.dedup();
        print(format_args!("  {seq}. {}\n{}", report.heading(), findings.concat()))?;
    }

    for (name, moves) in TABLES {
        let Example { title, scenario, .. } = example(name)?;
        let sides: [String; 2] =
            serde_json::from_value(scenario.parse::<serde_json::Value>()?["sides"].take())?;
        let game = start(scenario, sides.each_ref().map(String::as_str))?.id;
        let mut mover = 0;
        for orders in moves {
            let which = Which { game: Some(game.to_string()), ..which(SIDES[mover]) };
            Submit { files: vec![write("orders.txt".into(), orders)?], which, ..Submit::default() }.run()?;
            mover ^= usize::from(!orders.contains("\nmore"));
        }
        print(format_args!("\nPlayed \"{title}\", on a table with dice, as game {game}"))?;
    }

    let mut links = String::new();
    for who in SIDES.into_iter().chain(["umpire"]) {
        let name = if who == "umpire" { "organiser" } else { who };
        links += &format!(
            "  {name:9}  {}\n",
            super::player::link(&Which { game: Some(created.id.to_string()), ..which(who) })?
        );
    }
    let (folder, program) =
        (for_shell(&folder.to_string_lossy()), for_shell(&std::env::args().next().unwrap_or_default()));
    print(format_args!(
        "\n\nEach side has its own report of each move. Compare those of the night march:\n  \
         cat {folder}/report-3-french.txt\n  \
         cat {folder}/report-3-prussian.txt\n"
    ))?;
    if !serves_on {
        let address = server.trim_start_matches("http://");
        print(format_args!("\nThe rest needs `arbiter serve --listen {address}`, on the same data.\n"))?;
    }
    Ok(print(format_args!(
        "\nOpen the games in a browser, with each link in a profile or private window of its own:\n{links}\n\
         Or ask the service, as a player and as the umpire:\n  \
         {program} report 3 --game {0} --home {folder}/prussian\n  \
         curl -H 'Authorization: Bearer {token}' \\\n    '{server}/api/v1/games/{0}/reports/3?format=text'\n",
        created.id,
    ))?)
}

fn for_shell(word: &str) -> String {
    let plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
