//! `demo`: starts the service, has the example games played on it, and says where to look.

mod games;
mod people;
mod tournament;

use std::process::ExitCode;

use anyhow::Result;
use uuid::Uuid;

use self::people::{People, Person};
use super::print;
use super::serve::{Server, start_logging, stop_signal};
use crate::moves::Seq;
use crate::service::EXAMPLE_SAVES;
use crate::settings::{Overrides, Settings};
use crate::store::members::Membership;

/// The move of the first game that the printed commands lead to.
const NIGHT_ATTACK: Seq = Seq(7);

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
            let organiser = server.service.open_account("Example organiser", None, Membership::Organiser).await?;
            let folder = settings.data_folder()?.join(format!("demo-{:.8}", organiser.id.to_string()));
            let people = People { server: server.url.clone(), token: organiser.token, folder };
            let address = server.url.trim_start_matches("http://").to_owned();
            let mut outcome = Ok(());
            let playing = async {
                let played = tokio::task::spawn_blocking(move || play(&people)).await;
                outcome = played.map_err(anyhow::Error::from).flatten();
                if outcome.is_err() {
                    return;
                }
                if self.exit {
                    let _ = print(format_args!(
                        "\nThe service has stopped. The links and requests need `arbiter serve --listen {address}`, \
                         on the same data.\n"
                    ));
                } else {
                    let _ = print("\nThe service is running, and the games can be played on. Ctrl-C stops it.\n");
                    stop.await;
                }
            };
            server.serve_until(playing).await?;
            outcome.map(|()| ExitCode::SUCCESS)
        })
    }
}

fn play(people: &People) -> Result<()> {
    let game = games::play_by_saves(people)?;
    games::play_by_orders(people)?;
    games::play_on_tables(people)?;
    tournament::play(people)?;
    print_directions(people, game)
}

fn print_directions(people: &People, game: Uuid) -> Result<()> {
    let People { server, token, .. } = people;
    let mut links = String::new();
    for person in Person::ALL {
        links += &format!("  {person:6}  {}\n", people.sign_in_link(person, game)?);
    }
    let folder = for_shell(&people.folder.to_string_lossy());
    let program = for_shell(&std::env::args().next().unwrap_or_default());
    let [.., unplayed] = EXAMPLE_SAVES.map(|save| save.name);
    Ok(print(format_args!(
        "\nEach side has its own report of each move. Compare those of the night attack:\n  \
         cat {folder}/report-{NIGHT_ATTACK}-french.txt\n  \
         cat {folder}/report-{NIGHT_ATTACK}-allied.txt\n\n\
         Open the games in a browser, with each link in a profile or private window of its own:\n{links}\
         The night attack is then at {server}/games/{game}/moves/{NIGHT_ATTACK}\n\n\
         The French are to move at Nirgendorf. Drop their save on the game's page, or send it from here:\n  \
         {program} submit {folder}/{unplayed} --game {game} --home {folder}/french\n\n\
         Ask the service, as a player and as the umpire:\n  \
         {program} report {NIGHT_ATTACK} --game {game} --home {folder}/allied\n  \
         curl -H 'Authorization: Bearer {token}' \\\n    \
         '{server}/api/v1/games/{game}/reports/{NIGHT_ATTACK}?format=text'\n",
    ))?)
}

fn for_shell(word: &str) -> String {
    let plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
