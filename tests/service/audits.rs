//! Records, and what `arbiter verify` makes of tampering with them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

type Files = BTreeMap<String, Vec<u8>>;

fn unzip(bytes: &[u8]) -> Files {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(read).collect()
}

fn zip(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(
            path,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn played(server: &Server) -> ([Player; 2], Files) {
    let players = server.example_game();
    server.play_example(&players, 3);
    server
        .act(&players[1], "/findings", json!({"seq": 3, "rule": "night-combat", "do": "call_umpire"}))
        .expect(200);
    let record = unzip(&server.download(&format!("games/{}/record", players[0].game), OPERATOR));
    (players, record)
}

#[test]
fn changing_dropping_swapping_or_adding_any_file_fails_and_names_it() {
    let (_, record) = played(Server::shared());
    let paths: Vec<_> = record.keys().filter(|path| *path != "README.txt").collect();
    let fails = |path: &str, edit: &dyn Fn(&mut Files)| {
        let mut files = record.clone();
        edit(&mut files);
        let (status, verdict) = verify(&zip(&files), &[]);
        assert!(status == 1 && verdict.contains(path), "{path}: {verdict}");
    };
    for (path, next) in paths.iter().zip(paths.iter().cycle().skip(1)) {
        fails(path, &|files| files.get_mut(*path).unwrap().push(b' '));
        fails(path, &|files| drop(files.remove(*path)));
        if path.starts_with("entries/") {
            fails(path, &|files| {
                files.extend([
                    (path.to_string(), record[*next].clone()),
                    (next.to_string(), record[*path].clone()),
                ])
            });
        }
    }
    fails("notes.txt", &|files| drop(files.insert("notes.txt".into(), b"x".into())));
    assert_eq!(verify(b"not a zip", &[]).0, 1);
    assert_eq!(verify(&zip(&record), &["--key", &Key::new().public()]).0, 1);
    let (status, verdict) = verify(
        &zip(&record),
        &[
            "--rulebook",
            "nhwc",
            "--key",
            Server::shared().get("server-key", None).expect(200)["key"].as_str().unwrap(),
        ],
    );
    assert!(
        status == 0
            && verdict.contains("french, night-combat: move 3")
            && verdict.contains("Violations under NHWC"),
        "{verdict}"
    );
}

/// What an operator could do: edit the entries, mend the chain, and seal it again with the server's key.
fn forge(server: &Server, mut files: Files, keep: usize, edit: impl Fn(&mut Value, &mut Files)) -> Vec<u8> {
    let key = Key::new();
    std::fs::write(key.path(), &server.sql("select private_key from server_key").unwrap()[0]).unwrap();
    std::fs::remove_file(key.path().with_extension("pub")).unwrap();
    let (mut previous, mut named) = (Value::Null, String::new());
    let entries: Vec<_> = files.extract_if(.., |path, _| path.starts_with("entries/")).collect();
    for (path, body) in entries.into_iter().take(keep) {
        let mut entry: Value = serde_json::from_slice(&body).unwrap();
        entry["previous"] = previous;
        edit(&mut entry, &mut files);
        previous = sha256(entry.to_string()).into();
        named += &format!("{entry} moves/{:04}", entry["receipt"]["seq"].as_i64().unwrap_or(0));
        files.insert(path, entry.to_string().into());
    }
    files.retain(|path, _| {
        path.strip_prefix("files/")
            .or(path.starts_with("moves/").then(|| &path[..10]))
            .is_none_or(|name| named.contains(name))
    });
    let mut count: Value = serde_json::from_slice(&files["record.json"]).unwrap();
    (count["entries"], count["last_sha256"]) = (keep.into(), previous);
    files.insert("record.json".into(), count.to_string().into());
    let signed = files.iter().filter(|(path, _)| !path.starts_with("SHA256SUMS") && *path != "README.txt");
    let sums: String = signed.map(|(path, bytes)| format!("{}  {path}\n", sha256(bytes))).collect();
    files.insert("SHA256SUMS.sig".into(), key.sign("pbem-arbiter-record", &sums).into());
    files.insert("SHA256SUMS".into(), sums.into());
    zip(&files)
}

#[test]
fn an_operator_who_rewrites_history_is_caught_and_an_older_engine_is_not_blamed() {
    let server = Server::shared();
    let (players, record) = played(server);
    let third = |edit: fn(&mut Value), engine: Option<&str>| {
        verify(
            &forge(server, record.clone(), 7, |entry, files| {
                if entry["receipt"]["seq"] == 3 {
                    let mut report: Value = serde_json::from_slice(
                        &files[&format!("files/{}", entry["reports"]["umpire"].as_str().unwrap())],
                    )
                    .unwrap();
                    edit(&mut report);
                    entry["reports"]["umpire"] = sha256(report.to_string()).into();
                    entry["engine"] = engine.map_or(entry["engine"].clone(), Value::from);
                    files.insert(format!("files/{}", sha256(report.to_string())), report.to_string().into());
                }
            }),
            &[],
        )
    };
    assert_eq!(third(|_| (), None).0, 0);
    let (status, verdict) = third(|report| report["findings"] = json!([]), None);
    assert!(status == 1 && verdict.contains("entries/000006.json: the umpire report differs"), "{verdict}");
    let (status, verdict) = third(|report| report["findings"] = json!([]), Some("0.0.1"));
    assert!(status == 0 && verdict.contains("not tampering"), "{verdict}");

    let (status, verdict) =
        third(|report| report["findings"][0]["message"] = "Other words".into(), Some("0.0.1"));
    assert!(status == 0 && !verdict.contains("not tampering"), "{verdict}");

    let reworded = forge(server, record.clone(), 7, |entry, _| {
        entry.get_mut("note").into_iter().for_each(|note| *note = "I give up".into())
    });
    assert!(verify(&reworded, &[]).1.contains("move 1: it is not what its dispatch says"));

    let kept = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&kept, server.read(&players[0], "/turns").expect(200)[2]["receipt"].to_string()).unwrap();
    let (flags, shortened) =
        (["--receipt", kept.path().to_str().unwrap()], forge(server, record.clone(), 5, |_, _| ()));
    assert_eq!([verify(&zip(&record), &flags).0, verify(&shortened, &[]).0], [0, 0]);
    assert!(verify(&shortened, &flags).1.contains("history was rewritten"));
}

#[test]
fn an_older_engine_excuses_neither_a_later_difference_nor_a_turn_that_does_not_replay() {
    let server = Server::shared();
    let (_, record) = played(server);
    let whitewashed = forge(server, record.clone(), 7, |entry, files| {
        if entry["receipt"]["seq"] == 2 {
            entry["engine"] = "0.0.1".into();
        }
        if entry["receipt"]["seq"] == 2 || entry["receipt"]["seq"] == 3 {
            let path = format!("files/{}", entry["reports"]["umpire"].as_str().unwrap());
            let mut report: Value = serde_json::from_slice(&files[&path]).unwrap();
            report["findings"] = json!([]);
            entry["reports"]["umpire"] = sha256(report.to_string()).into();
            files.insert(format!("files/{}", sha256(report.to_string())), report.to_string().into());
        }
    });
    let (status, verdict) = verify(&whitewashed, &[]);
    assert!(status == 1 && verdict.contains("000006.json") && !verdict.contains("000005.json"), "{verdict}");

    // With the first move passed over unread and kept, the second is out of turn.
    let unplayable = forge(server, record, 7, |entry, _| {
        if entry["kind"] == "turn" {
            entry["engine"] = "0.0.1".into();
        }
        if entry["receipt"]["seq"] == 1 {
            entry["evidence"] = "custody".into();
            entry["keeps_move"] = true.into();
        }
    });
    let (status, verdict) = verify(&unplayable, &[]);
    assert!(status == 1 && verdict.contains("000005.json: it cannot be played again"), "{verdict}");
}

#[test]
fn the_documented_commands_check_a_record_with_stock_tools() {
    let (folder, (_, record)) = (tempfile::tempdir().unwrap(), played(Server::shared()));
    for (path, bytes) in record {
        std::fs::create_dir_all(folder.path().join(&path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), bytes).unwrap();
    }
    let script = include_str!("../../docs/reference/record.md")
        .split("```sh")
        .find(|block| block.contains("ssh-keygen -Y"))
        .unwrap();
    let printed =
        succeed(Command::new("sh").args(["-ec", script.split("```").next().unwrap()]).current_dir(&folder));
    assert_eq!(printed.matches("Good \"").count(), 7);
}

#[test]
fn a_record_is_loaded_into_another_server_and_played_on() {
    let (folder, (players, record)) = (tempfile::tempdir().unwrap(), played(Server::shared()));
    let (other, _) = Server::apart(folder.path(), &mut arbiter());
    let load = |server: &Server, files: &Files| {
        Answer::to(server.request(reqwest::Method::POST, "records", Some(OPERATOR)).body(zip(files)))
    };
    load(Server::shared(), &record).refused(409, "already has");
    load(&other, &record.clone().into_iter().filter(|(path, _)| path != "entries/000002.json").collect())
        .refused(422, "000002.json is missing");
    let prussian = other.join(&load(&other, &record).expect(201)["seats"][1], None);
    assert_eq!(other.read(&prussian, "/position").text, Server::shared().read(&players[1], "/position").text);
    other.play(&prussian, &example_move(4)).expect(201);
    assert_sound(&other, &prussian.game);
}

#[test]
fn an_empty_zip_is_not_sound() {
    let empty = zip::ZipWriter::new(std::io::Cursor::new(Vec::new())).finish().unwrap().into_inner();
    let (status, verdict) = verify(&empty, &[]);
    assert!(status == 1 && verdict.starts_with("NOT SOUND"), "{verdict}");
}

#[test]
fn an_agreement_that_one_side_made_alone_is_caught() {
    let server = Server::shared();
    let [allied, french] = crate::ford::game(server, json!({"played_by": "saves"}));
    for player in [&allied, &french] {
        server.act(player, "/agreements", json!({"about": "full_view"})).expect(200);
    }
    let record = unzip(&server.download(&format!("games/{}/record", allied.game), OPERATOR));
    let proposer = server.get("me", Some(&allied.token)).expect(200)["id"].take();
    let agreed_by = |account: &Value, side: Value| {
        let edit = |entry: &mut Value, _: &mut Files| {
            if entry["kind"] == "agreement_reached" {
                entry["account"] = account.clone();
                entry["side"] = side.clone();
            }
        };
        verify(&forge(server, record.clone(), 5, edit), &[]).1
    };
    assert!(agreed_by(&proposer, json!("allied")).contains("no other party had proposed"));
    assert!(agreed_by(&proposer, json!("french")).contains("did not then speak for that party"));
    assert!(agreed_by(&json!(uuid::Uuid::nil()), Value::Null).contains("only the two sides"));
}
