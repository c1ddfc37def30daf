//! `watch`: puts the opponent's file in the game's Saves folder, and offers to send the one that answers it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::profile::{KeptGame, Profile, Which, check_file_name, write_private};
use super::submit::{File, Submit};
use crate::cli::client::{Client, status_of};
use crate::cli::{print, read};
use crate::hexgame::open_file;
use crate::hexgame::wds::heading_of;
use crate::input::{Digest, Extension, printable, same_words, sha256};
use crate::moves::Seq;
use crate::ruling::Evidence;
use crate::service::{Checked, GameView, MoveView};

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
    #[serde(rename = "kept")]
    on_server: BTreeSet<Digest>,
    /// The name that each received file was given here. The key is like `3/turn.bte`: its part, and the name that it came with.
    placed: BTreeMap<String, String>,
}

impl Memory {
    fn file(profile: &Profile, kept: &KeptGame) -> PathBuf {
        profile.game_folder(kept).join("saves-folder.json")
    }

    fn read(file: &Path) -> Self {
        std::fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }
}

struct Watcher<'a> {
    kept: &'a KeptGame,
    which: &'a Which,
    saves: PathBuf,
    memory: Memory,
    memory_file: PathBuf,
    /// The memories of the player's other games, which may share the folder.
    other_memory_files: Vec<PathBuf>,
    /// The head that the files below belong to.
    head: Digest,
    received: Vec<PathBuf>,
    /// Each file is offered once, until it changes.
    tried: BTreeSet<(PathBuf, SystemTime)>,
}

impl Watch {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose(&self.which)?;
        ensure!(kept.key.is_some(), "you organise this game, and hold no seat in it");
        let which = Which { game: Some(kept.id.to_string()), side: Some(kept.side.clone()), ..self.which };
        let memory_file = Memory::file(&profile, kept);
        let others = profile.games.iter().filter(|other| other.id != kept.id);
        let mut watcher = Watcher {
            kept,
            which: &which,
            saves: saves_in(&self.folder)?,
            memory: Memory::read(&memory_file),
            memory_file,
            other_memory_files: others.map(|other| Memory::file(&profile, other)).collect(),
            head: Digest::default(),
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
                Err(error) if status_of(&error) == Some(401) => return Err(error),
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

/// The Saves folder inside this one, or else this folder itself.
fn saves_in(folder: &Path) -> Result<PathBuf> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let saves = entries
        .flatten()
        .find(|entry| entry.file_name().eq_ignore_ascii_case("saves") && entry.path().is_dir());
    Ok(saves.map_or_else(|| folder.into(), |entry| entry.path()))
}

/// The battle's title in a save.
fn title_of(path: &Path, bytes: &[u8]) -> Option<String> {
    Some(heading_of(&open_file(&path.to_string_lossy(), bytes).ok()?)?.title)
}

impl Watcher<'_> {
    /// Looks once at the server and the folder. Returns a closing message once there is nothing more to watch for.
    fn look(&mut self) -> Result<Option<String>> {
        let game = self.kept.fetch()?;
        if let Some(ending) = &game.ending {
            return Ok(Some(format!("The game is over: {ending}.\n")));
        }
        let is_my_move = self.kept.is_to_move_in(&game);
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
                Offer::NobodyThere => {
                    return Ok(Some("\nNothing was sent, because there is nobody to ask.\n".into()));
                }
                Offer::Sent => break,
                Offer::NotSent => {}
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
        if seq == Seq::START {
            return Ok(Vec::new());
        }
        let client = self.kept.client()?;
        let MoveView { parts, report, .. } = client.get(&format!("games/{}/moves/{seq}", game.id))?;
        print(format_args!("\n{}", report.text(&self.kept.rules_page())))?;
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
                let path = self.fetch_once(&client, turn.seq, &file.name, &file.save_as)?;
                print(format_args!("Open {} in your game.\n", path.display()))?;
                received.push(path);
            }
        }
        Ok(received)
    }

    /// Puts one file of part `seq` in the folder, unless it is there already: the player may have played on it since.
    fn fetch_once(&mut self, client: &Client, seq: Seq, name: &str, save_as: &str) -> Result<PathBuf> {
        check_file_name(save_as)?;
        let key = format!("{seq}/{save_as}");
        if let Some(placed) = self.memory.placed.get(&key)
            && self.saves.join(placed).exists()
        {
            return Ok(self.saves.join(placed));
        }
        let bytes = client.download(&format!("games/{}/turns/{seq}/files", self.kept.id), name)?;
        let placed = self.place(save_as, &bytes)?;
        self.memory.placed.insert(key, placed.clone());
        self.remember()?;
        Ok(self.saves.join(placed))
    }

    /// Saves a file, and returns the name that it was given. That is its own, unless a file of that name holds work
    /// that the arbiter does not have. Then it is numbered, as in `turn (2).bte`.
    fn place(&mut self, name: &str, bytes: &[u8]) -> Result<String> {
        self.memory.on_server.insert(sha256(bytes));
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let is_free = |name: &String| match std::fs::read(self.saves.join(name)) {
            Ok(there) => self.memory.on_server.contains(&sha256(there)),
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        };
        let numbered = (2..100).map(|number| format!("{stem} ({number}){ending}"));
        let free_name = std::iter::once(name.to_owned()).chain(numbered).find(is_free);
        let name = free_name.with_context(|| format!("cannot put {name} in {}", self.saves.display()))?;
        write_private(&self.saves.join(&name), bytes)?;
        Ok(name)
    }

    /// The files that may be his move: those that he was sent first, and then the newest.
    fn candidates(&self, game: &GameView) -> Result<Vec<(PathBuf, SystemTime)>> {
        let since = SystemTime::from(game.moved_at) - CLOCK_SLACK;
        let mut found = Vec::new();
        for entry in self.saves.read_dir()?.flatten() {
            let (path, modified) = (entry.path(), entry.metadata()?.modified()?);
            let kind = Extension::of(&entry.file_name().to_string_lossy());
            let may_be_move = if self.received.contains(&path) {
                kind != Extension::Campaign
            } else {
                kind == Extension::MailedSave
            };
            let file = (path, modified);
            if may_be_move && modified > since && !self.tried.contains(&file) {
                found.push(file);
            }
        }
        found.sort_by_key(|(path, modified)| std::cmp::Reverse((self.received.contains(path), *modified)));
        Ok(found)
    }

    /// Whether another game put a file of this name in the folder, or has these bytes.
    fn is_another_games(&self, path: &Path, hash: &Digest) -> bool {
        self.other_memory_files.iter().map(|file| Memory::read(file)).any(|other| {
            other.on_server.contains(hash) || other.placed.values().any(|name| self.saves.join(name) == path)
        })
    }

    /// Whether a file that the arbiter does not have yet may be a move in this game. No other is shown to the server.
    fn may_be_new_move(&self, path: &Path, bytes: &[u8]) -> bool {
        let hash = sha256(bytes);
        if self.memory.on_server.contains(&hash) {
            return false;
        }
        if self.was_received(path) {
            return true;
        }
        let Some(title) = title_of(path, bytes) else { return false };
        let wanted = self.received.iter().find_map(|path| title_of(path, &read(path).ok()?));
        // Before the first move no title is known, and only the server can tell.
        let is_of_battle = wanted.is_none_or(|wanted| same_words(&title, &wanted));
        is_of_battle && !self.is_another_games(path, &hash)
    }

    fn was_received(&self, path: &Path) -> bool {
        self.received.iter().any(|received| received == path)
    }

    /// Has the server check a file, and sends it if the player agrees.
    fn offer(&mut self, path: &Path) -> Result<Offer> {
        if !self.may_be_new_move(path, &read(path)?) {
            return Ok(Offer::NotSent);
        }
        let is_campaign = |own: &&PathBuf| Extension::of(&own.to_string_lossy()) == Extension::Campaign;
        let mut paths = vec![path.to_owned()];
        paths.extend(self.received.iter().filter(is_campaign).cloned());
        let submit = Submit { files: paths, which: self.which.clone(), ..Submit::default() };
        let files = submit.read_files()?;
        let checked = match submit.dry_run(self.kept, &files) {
            Err(error) if status_of(&error) == Some(422) => {
                print(format_args!("\n{} is passed over. {error}\n", path.display()))?;
                return Ok(Offer::NotSent);
            }
            checked => checked?,
        };
        if let Some(reason) = checked.reason_to_pass_over(self.was_received(path)) {
            print(format_args!("\n{} is passed over: {reason}.\n", path.display()))?;
            return Ok(Offer::NotSent);
        }
        print(format_args!("\nFound {}.\n\n{}\n", path.display(), checked.report))?;
        self.ask_and_send(submit, &files, &checked)
    }

    fn ask_and_send(&mut self, mut submit: Submit, files: &[File], checked: &Checked) -> Result<Offer> {
        let unjudged = if checked.report.evidence == Evidence::Custody { " unjudged" } else { "" };
        let Some(answer) = ask(&format!("Sign and send it{unjudged}? [y/N] "))? else {
            return Ok(Offer::NobodyThere);
        };
        if !matches!(answer.to_lowercase().as_str(), "y" | "yes") {
            print("It was not sent. Save again, and you will be asked again.\n")?;
            return Ok(Offer::NotSent);
        }
        if submit.read_files()? != files {
            print("It was not sent, because it has changed since it was checked.\n")?;
            return Ok(Offer::NotSent);
        }
        submit.note = ask("A note to your opponent, or just Enter: ")?.filter(|note| !note.is_empty());
        print(submit.send(files)?)?;
        self.memory.on_server.extend(files.iter().map(|(_, bytes)| sha256(bytes)));
        self.remember()?;
        Ok(Offer::Sent)
    }
}

/// What came of offering to send a file.
enum Offer {
    Sent,
    NotSent,
    NobodyThere,
}

/// The line that the player types, trimmed. `None` if standard input has ended.
fn ask(question: &str) -> Result<Option<String>> {
    print(question)?;
    let mut line = String::new();
    if std::io::stdin().read_line(&mut line)? == 0 {
        return Ok(None);
    }
    Ok(Some(line.trim().into()))
}
