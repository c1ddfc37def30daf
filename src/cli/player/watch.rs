//! `watch`: puts the opponent's file in the game's Saves folder, and offers to send the one that answers it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Submit;
use super::profile::{Part, Profile, Which, write_private};
use crate::cli::{print, read};
use crate::hexgame::open_file;
use crate::hexgame::wds::heading_of;
use crate::http::Problem;
use crate::input::{Extension, printable, same_words, sha256};
use crate::ruling::Evidence;
use crate::service::{GameView, MoveView};

/// The player's clock may be this far behind the server's.
const CLOCK_SLACK: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(clap::Args)]
pub struct Watch {
    /// The game's Saves folder, or the folder that holds it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How often to look
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    #[command(flatten)]
    which: Which,
}

/// What is remembered between runs.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    /// The hashes of files that the arbiter has. Only these may be replaced.
    kept: BTreeSet<String>,
    /// By the part and name that it came with, the name that each file was given here.
    placed: BTreeMap<String, String>,
}

impl Memory {
    fn file(profile: &Profile, part: &Part) -> PathBuf {
        profile.game_folder(part).join("saves-folder.json")
    }

    fn read(file: &Path) -> Self {
        std::fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }
}

struct Watcher<'a> {
    part: &'a Part,
    which: &'a Which,
    saves: PathBuf,
    memory: Memory,
    memory_file: PathBuf,
    /// Those of his other games, which may share the folder.
    other_memory_files: Vec<PathBuf>,
    /// The head that the files below belong to.
    head: String,
    received: Vec<PathBuf>,
    /// Each file is offered once, until it changes.
    tried: BTreeSet<(PathBuf, SystemTime)>,
}

impl Watch {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let part = profile.choose(&self.which, |_| true)?;
        ensure!(part.key.is_some(), "you organise this game, and hold no seat in it");
        let which = Which { game: Some(part.game.to_string()), side: Some(part.side.clone()), ..self.which };
        let memory_file = Memory::file(&profile, part);
        let others = profile.parts.iter().filter(|other| other.game != part.game);
        let mut watcher = Watcher {
            part,
            which: &which,
            saves: saves_in(&self.folder)?,
            memory: Memory::read(&memory_file),
            memory_file,
            other_memory_files: others.map(|other| Memory::file(&profile, other)).collect(),
            head: String::new(),
            received: Vec::new(),
            tried: BTreeSet::new(),
        };
        print(format_args!(
            "Watching {}. Nothing is sent until you say so. Ctrl+C stops.\n",
            watcher.saves.display()
        ))?;
        let mut last_trouble = String::new();
        loop {
            match watcher.look() {
                Ok(Some(ending)) => return Ok(ending),
                Ok(None) => last_trouble.clear(),
                Err(error)
                    if error.downcast_ref::<Problem>().is_some_and(|problem| problem.status == 401) =>
                {
                    return Err(error);
                }
                Err(error) if error.to_string() == last_trouble => {}
                Err(error) => {
                    last_trouble = error.to_string();
                    eprintln!("arbiter: {error:#}. Still trying.");
                }
            }
            std::thread::sleep(Duration::from_secs(self.every));
        }
    }
}

fn saves_in(folder: &Path) -> Result<PathBuf> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let saves = entries
        .flatten()
        .find(|entry| entry.file_name().eq_ignore_ascii_case("saves") && entry.path().is_dir());
    Ok(saves.map_or_else(|| folder.into(), |entry| entry.path()))
}

fn title_of(path: &Path, bytes: &[u8]) -> Option<String> {
    Some(heading_of(&open_file(&path.to_string_lossy(), bytes).ok()?)?.title)
}

impl Watcher<'_> {
    /// Returns its last words once there is nothing more to watch for.
    fn look(&mut self) -> Result<Option<String>> {
        let game = self.part.look()?;
        if let Some(ending) = &game.ending {
            return Ok(Some(format!("The game is over: {ending}.\n")));
        }
        let is_my_move = game.to_play.as_ref().is_some_and(|next| next.side == self.part.side);
        if game.head != self.head {
            self.tried.clear();
            self.received = if is_my_move { self.receive(&game)? } else { Vec::new() };
            self.head.clone_from(&game.head);
            print(if is_my_move {
                "\nIt is your move. Play it, and end your turn.\n"
            } else {
                "\nWaiting for the other side.\n"
            })?;
        }
        let candidates = if is_my_move { self.candidates(&game)? } else { Vec::new() };
        for (path, modified) in candidates {
            let answer = self.offer(&path)?;
            self.tried.insert((path, modified));
            match answer {
                Answer::NobodyThere => {
                    return Ok(Some("\nNothing was sent, because there is nobody to ask.\n".into()));
                }
                Answer::Sent => break,
                Answer::NotSent => {}
            }
        }
        Ok(None)
    }

    fn remember(&self) -> Result<()> {
        write_private(&self.memory_file, &serde_json::to_vec(&self.memory)?)
    }

    /// Shows the opponent's move, and puts its files in the folder.
    fn receive(&mut self, game: &GameView) -> Result<Vec<PathBuf>> {
        let seq = game.moves().last_hand_over();
        if seq == 0 {
            return Ok(Vec::new());
        }
        let client = self.part.client()?;
        let MoveView { parts, report, .. } = client.get(&format!("games/{}/moves/{seq}", game.id))?;
        print(format_args!("\n{}", report.text(&self.part.rules_page())))?;
        let mut received = Vec::new();
        for turn in &parts {
            for line in turn.note.iter().flat_map(|note| note.lines()) {
                print(format_args!("{}: {}\n", turn.player, printable(line)))?;
            }
            for file in turn.files.iter().filter(|file| file.role.is_forwarded()) {
                if !Extension::of(&file.save_as).belongs_in_saves_folder() {
                    let name = printable(&file.save_as);
                    print(format_args!(
                        "{name} is not one of the game's files, so it was left out. `arbiter report` fetches it.\n"
                    ))?;
                    continue;
                }
                ensure!(
                    !file.save_as.contains(['/', '\\', ':']),
                    "the file \"{}\" has a name that cannot be saved",
                    file.save_as
                );
                let key = format!("{}/{}", turn.seq, file.save_as);
                // Once it has been put there, he may have played on it.
                let earlier = self
                    .memory
                    .placed
                    .get(&key)
                    .map(|name| self.saves.join(name))
                    .filter(|path| path.exists());
                let path = match earlier {
                    Some(path) => path,
                    None => {
                        let bytes = client
                            .download(&format!("games/{}/turns/{}/files", game.id, turn.seq), &file.name)?;
                        let name = self.place(&file.save_as, &bytes)?;
                        self.memory.placed.insert(key, name.clone());
                        self.remember()?;
                        self.saves.join(name)
                    }
                };
                print(format_args!("Open {} in your game.\n", path.display()))?;
                received.push(path);
            }
        }
        Ok(received)
    }

    /// Under its own name, unless a file there holds work that the arbiter does not have.
    fn place(&mut self, name: &str, bytes: &[u8]) -> Result<String> {
        self.memory.kept.insert(sha256(bytes));
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let is_free = |name: &String| match std::fs::read(self.saves.join(name)) {
            Ok(there) => self.memory.kept.contains(&sha256(there)),
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        };
        let names = (1..100)
            .map(|number| if number == 1 { name.into() } else { format!("{stem} ({number}){ending}") });
        let name = { names }
            .find(is_free)
            .with_context(|| format!("cannot put {name} in {}", self.saves.display()))?;
        write_private(&self.saves.join(&name), bytes)?;
        Ok(name)
    }

    /// The files that may be his move: those that he was sent first, and then the newest.
    fn candidates(&self, game: &GameView) -> Result<Vec<(PathBuf, SystemTime)>> {
        let since = SystemTime::from(game.moved_at) - CLOCK_SLACK;
        let mut found = Vec::new();
        for entry in self.saves.read_dir()?.flatten() {
            let file = (entry.path(), entry.metadata()?.modified()?);
            let kind = Extension::of(&entry.file_name().to_string_lossy());
            let may_be_move = if self.received.contains(&file.0) {
                kind != Extension::Campaign
            } else {
                kind == Extension::MailedSave
            };
            if may_be_move && file.1 > since && !self.tried.contains(&file) {
                found.push(file);
            }
        }
        found.sort_by_key(|(path, modified)| std::cmp::Reverse((self.received.contains(path), *modified)));
        Ok(found)
    }

    /// Whether another game put a file of this name in the folder, or has these bytes.
    fn is_another_games(&self, path: &Path, hash: &str) -> bool {
        self.other_memory_files.iter().map(|file| Memory::read(file)).any(|other| {
            other.kept.contains(hash) || other.placed.values().any(|name| self.saves.join(name) == path)
        })
    }

    fn offer(&mut self, path: &Path) -> Result<Answer> {
        let bytes = read(path)?;
        let title = title_of(path, &bytes);
        let wanted = self.received.iter().find_map(|path| title_of(path, &read(path).ok()?));
        // Only a file of this battle is shown to the server. Before the first move, only the server can tell.
        let is_of_battle = title.is_some_and(|title| wanted.is_none_or(|wanted| same_words(&title, &wanted)));
        let is_answer = self.received.iter().any(|own| own == path);
        let hash = sha256(&bytes);
        if self.memory.kept.contains(&hash)
            || !is_answer && (!is_of_battle || self.is_another_games(path, &hash))
        {
            return Ok(Answer::NotSent);
        }
        let is_campaign = |own: &&PathBuf| Extension::of(&own.to_string_lossy()) == Extension::Campaign;
        let files = [path.to_owned()].into_iter().chain(self.received.iter().filter(is_campaign).cloned());
        let mut submit = Submit { files: files.collect(), which: self.which.clone(), ..Submit::default() };
        let files = submit.read_files()?;
        let checked = match submit.dry_run(self.part, &files) {
            Err(error) if error.downcast_ref::<Problem>().is_some_and(|problem| problem.status == 422) => {
                print(format_args!("\n{} is passed over. {error}\n", path.display()))?;
                return Ok(Answer::NotSent);
            }
            checked => checked?,
        };
        if let Some(reason) = checked.reason_to_pass_over(is_answer) {
            print(format_args!("\n{} is passed over: {reason}.\n", path.display()))?;
            return Ok(Answer::NotSent);
        }
        let question = if checked.report.evidence == Evidence::Custody {
            "Sign and send it unjudged?"
        } else {
            "Sign and send it?"
        };
        print(format_args!("\nFound {}.\n\n{}\n{question} [y/N] ", path.display(), checked.report))?;
        let mut line = String::new();
        if std::io::stdin().read_line(&mut line)? == 0 {
            return Ok(Answer::NobodyThere);
        }
        if !["y", "yes"].contains(&&*line.trim().to_lowercase()) {
            print("It was not sent. Save again, and you will be asked again.\n")?;
            return Ok(Answer::NotSent);
        }
        if submit.read_files()? != files {
            print("It was not sent, because it has changed since it was checked.\n")?;
            return Ok(Answer::NotSent);
        }
        print("A note to your opponent, or just Enter: ")?;
        line.clear();
        std::io::stdin().read_line(&mut line)?;
        submit.note = Some(line.trim().to_owned()).filter(|note| !note.is_empty());
        print(submit.send(&files)?)?;
        self.memory.kept.extend(files.iter().map(|(_, bytes)| sha256(bytes)));
        self.remember()?;
        Ok(Answer::Sent)
    }
}

enum Answer {
    Sent,
    NotSent,
    NobodyThere,
}
