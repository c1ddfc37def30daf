//! No turn and no letter is lost on its way, however the mail servers behave.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::by_reply::*;
use crate::harness::*;
use crate::moody::{self, Mood, Relay, Temper};
use crate::peers::*;

const ARBITER: &str = "arbiter@example.org";
const NO_SUCH_USER: &str = "550 5.1.1 No such user";
const BUSY: Mood = Mood::Refuses("[UNAVAILABLE] Try again later");

/// A server between moody mail servers, on a clock that can skip its waits.
struct Site {
    server: Server,
    database: String,
    relay: Relay,
    imap: Imap,
    mailbox: Temper,
    clock: Clock,
    _folder: tempfile::TempDir,
}

impl Site {
    fn start() -> Self {
        let (folder, imap, clock) = (tempfile::tempdir().unwrap(), Imap::start(None), Clock::at("+0"));
        let (relay, (url, mailbox)) = (Relay::start(folder.path().join("relay")), moody::before(&imap));
        let mut command = arbiter();
        clock.rule_timers_too(&mut command);
        command.env("ARBITER_SMTP_URL", &relay.url).env("ARBITER_MAIL_FROM", ARBITER);
        command.env("ARBITER_IMAP_URL", url).env("ARBITER_IMAP_SECONDS", "1");
        let (server, database) = Server::apart(folder.path(), &mut command);
        let site = Self { server, database, relay, imap, mailbox, clock, _folder: folder };
        eventually(|| site.sql("select name from mailboxes where uid_validity > 0").pop());
        site
    }

    fn sql(&self, statement: &str) -> Vec<String> {
        Server::sql_at(&self.database, statement).unwrap()
    }

    /// A game in custody, played by plain replies.
    fn game(&self, title: &str, addresses: [&str; 2]) -> Value {
        let players = [0, 1].map(|n| {
            let side = ["french", "prussian"][n];
            json!({"side": side, "name": format!("Example {side}"), "email": addresses[n], "confirmed": true})
        });
        let terms = json!({"plain_replies": true});
        let request =
            json!({"title": title, "sides": ["french", "prussian"], "players": players, "terms": terms});
        self.server.post("games", Some(OPERATOR), request).expect(201)
    }

    #[track_caller]
    fn letter(&self, to: &str, saying: &str) -> Received {
        letter(&self.relay.inbox, to, saying)
    }

    fn first_move(&self, from: &str, invited_at: &str) {
        self.imap.deliver(&turn(from, &self.letter(invited_at, "you are invited").reply_to, "one"));
    }

    fn return_bounces(&self) -> usize {
        let bounces = std::mem::take(&mut *self.relay.bounces.lock().unwrap());
        bounces.iter().for_each(|bounce| self.imap.deliver(bounce));
        bounces.len()
    }

    /// Lets bounces come back and `seconds` go by, again and again until `look` finds something.
    #[track_caller]
    fn in_time<T>(&self, seconds: u32, mut look: impl FnMut() -> Option<T>) -> T {
        eventually(|| {
            look().or_else(|| {
                self.return_bounces();
                self.clock.skip(seconds);
                std::thread::sleep(Duration::from_millis(700));
                None
            })
        })
    }

    fn alarms(&self) -> String {
        // A request may run out of time as the clock skips.
        eventually(|| Some(self.server.get("undelivered", Some(OPERATOR))).filter(|got| got.status == 200))
            .text
    }

    #[track_caller]
    fn await_alarm(&self, saying: &str) {
        self.in_time(0, || self.alarms().contains(saying).then_some(()));
    }
}

fn turn(from: &str, to: &str, content: &str) -> String {
    message(from, to, "", Some(("game.bte", content.as_bytes())))
}

#[test]
fn a_turn_outlasts_a_mailbox_that_refuses_or_hangs_up() {
    let site = Site::start();
    site.game("Example", [FRENCH, PRUSSIAN]);
    site.mailbox.towards("SEARCH", BUSY);
    site.await_alarm("mailbox cannot be read");
    site.first_move(FRENCH, FRENCH);
    // It lists the message, and then will say nothing more of it.
    site.mailbox.set(|heard| match heard {
        _ if heard.contains("FETCH") => BUSY,
        _ if heard.contains("SEARCH") && !heard.contains('*') => BUSY,
        _ => Mood::Willing,
    });
    site.await_alarm("would not hand it over");
    site.mailbox.towards("FETCH", Mood::HangsUp);
    site.in_time(5, || site.alarms().contains("hung up").then_some(()));
    site.mailbox.calm();
    site.in_time(60, || (site.alarms() == "[]").then_some(()));
    site.letter(PRUSSIAN, "sent move 1");
}

#[test]
fn a_turn_to_the_arbiters_own_address_is_played_only_if_it_replies_to_its_senders_letter() {
    let site = Site::start();
    site.game("Example", [FRENCH, PRUSSIAN]);
    let replying = |to| format!("In-Reply-To: <{}>\n", site.letter(to, "you are invited").id);
    let headers = [String::new(), replying(PRUSSIAN), replying(FRENCH)];
    eventually(|| (site.sql("select recipient from sent_letters").len() >= 2).then_some(()));
    site.imap.deliver(&turn("stranger@example.org", ARBITER, "none"));
    for (header, content) in headers.iter().zip(["unaddressed", "forged", "his own"]) {
        site.imap.deliver(&format!("{header}{}", turn(FRENCH, ARBITER, content)));
    }
    assert_eq!(site.letter(PRUSSIAN, "sent move 1").files[0].1, b"his own");
    let letters = letters_in(&site.relay.inbox);
    let told = letters.iter().filter(|letter| letter.to == FRENCH && letter.text.contains("press Reply"));
    assert_eq!(told.count(), 2);
    assert!(letters.iter().all(|letter| letter.to != "stranger@example.org"));
}

#[test]
fn any_spelling_of_a_mailbox_may_reply_and_another_is_told_both_addresses() {
    let site = Site::start();
    for invited in ["ex.am.ple@gmail.com", "example+wds@gmail.com", "Example@googlemail.com"] {
        site.game("Example", [invited, PRUSSIAN]);
        site.first_move("example@gmail.com", invited);
        site.letter(invited, "accepted as move 1");
    }
    site.game("Example", ["ex.ample@example.org", PRUSSIAN]);
    site.first_move("example@example.org", "ex.ample@example.org");
    site.letter(
        "example@example.org",
        "which is ex.ample@example.org. This one came from example@example.org",
    );
}

#[test]
fn after_a_stall_a_refusal_still_counts_as_one() {
    let site = Site::start();
    let stalls = Arc::new(AtomicUsize::new(0));
    let counted = stalls.clone();
    site.relay.temper.set(move |heard| match heard {
        _ if heard.contains("Subject:") && counted.fetch_add(1, Ordering::SeqCst) == 0 => Mood::Stalls,
        _ if heard.contains(&format!("To: {PRUSSIAN}")) => Mood::Refuses(NO_SUCH_USER),
        _ => Mood::Willing,
    });
    site.game("Example", [FRENCH, PRUSSIAN]);
    eventually(|| (stalls.load(Ordering::SeqCst) > 0).then_some(()));
    site.clock.skip(120);
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(site.sql("select error from outbox where attempts > 0"), [""; 0], "two minutes are allowed");
    site.in_time(300, || site.sql("select recipient from sent_letters").pop());
    site.await_alarm("No such user");
    site.letter(FRENCH, "you are invited");
    assert_eq!(site.sql("select distinct recipient from sent_letters"), [FRENCH]);
}

#[test]
fn a_bounce_is_a_refusal_and_word_of_a_delay_is_not() {
    let site = Site::start();
    site.game("Example", [FRENCH, PRUSSIAN]);
    let invitation = site.letter(PRUSSIAN, "you are invited");
    site.imap.deliver(&moody::report(
        "delayed",
        "451 4.4.1 No answer",
        &invitation.headers.replace('\r', ""),
    ));
    site.relay.temper.towards("Content-Disposition: attachment", Mood::Bounces("552 5.3.4 Message too big"));
    site.first_move(FRENCH, FRENCH);
    eventually(|| (site.return_bounces() > 0).then_some(()));
    let handed = site.letter(PRUSSIAN, "here are links to them");
    site.letter(FRENCH, "sent a link to the file");
    assert_eq!(site.alarms(), "[]");

    site.relay.temper.towards("To: player0", Mood::Bounces(NO_SUCH_USER));
    site.imap.deliver(&turn(PRUSSIAN, &handed.reply_to, "two"));
    site.await_alarm("it bounced: 5.1.1");
    site.letter(PRUSSIAN, "could not be delivered");
    site.relay.temper.calm();
    site.server.post("undelivered", Some(OPERATOR), json!({})).expect(200);
    assert_eq!(site.letter(FRENCH, "sent move 2").files[0].1, b"two");

    site.imap.deliver(&format!(
        "From: Mailer-Daemon@example.org\nX-Failed-Recipients: {PRUSSIAN}\n\n  {NO_SUCH_USER}\n\nMessage-ID: <{}>\n",
        invitation.id
    ));
    site.await_alarm("make a new one");
    assert_eq!(site.sql("select letter from sent_letters where letter like '%/join/%'"), [""; 0]);
}

#[test]
fn a_refused_password_is_tried_fewer_than_five_times_in_ten_minutes() {
    let site = Site::start();
    let tries = Arc::new(AtomicUsize::new(0));
    for (temper, command) in [(&site.relay.temper, "AUTH"), (&site.mailbox, "LOGIN")] {
        let tries = tries.clone();
        temper.set(move |heard| match heard.contains(command) {
            true => {
                tries.fetch_add(1, Ordering::SeqCst);
                Mood::Refuses("535 5.7.8 Bad credentials")
            }
            false => Mood::Willing,
        });
    }
    (0..5).for_each(|_| drop(site.game("Example", [FRENCH, PRUSSIAN])));
    site.await_alarm("smtp_url cannot be used");
    site.await_alarm("mailbox cannot be read");
    assert!(site.server.get("/metrics", Some(OPERATOR)).text.contains("arbiter_smtp_failing 1"));
    let mut minutes = 0..10;
    site.in_time(60, || minutes.next().is_none().then_some(()));
    assert!((2..5).contains(&tries.load(Ordering::SeqCst)), "{tries:?}");

    site.relay.temper.calm();
    site.mailbox.calm();
    site.server.post("undelivered", Some(OPERATOR), json!({})).expect(200);
    eventually(|| {
        (site.alarms() == "[]" && site.sql("select error from outbox where attempts > 0").is_empty())
            .then_some(())
    });
    site.letter(PRUSSIAN, "you are invited");
}

#[test]
fn an_alarm_ends_when_its_address_is_mended_and_old_ones_hide_no_new_one() {
    let site = Site::start();
    let request = json!({"title": "Example", "sides": ["french", "prussian"], "confirmed": true});
    let [french, prussian] = site.server.seat(request, ["french", "prussian"]);
    site.letter(PRUSSIAN, "you are invited");
    site.sql(
        "insert into outbox (created_at, failed_at, attempts, error)
         select now() - interval '13 days', now() - interval '13 days', 1, 'old' from generate_series(1, 100)",
    );
    site.relay.temper.towards("TO:<player1", Mood::Refuses(NO_SUCH_USER));
    crate::ford::send(&site.server, &french, &[("game.bte", b"one")]).expect(201);
    site.await_alarm("No such user");

    let new = "new@example.org";
    site.server.post("me", Some(&prussian.token), json!({"email": new})).expect(200);
    let text = site.letter(new, "/confirm/").text;
    let link = text.split("/confirm/").nth(1).unwrap().split(' ').next().unwrap();
    site.server.post("me/address", Some(&prussian.token), json!({"link": link})).expect(200);
    site.in_time(60, || (!site.alarms().contains("No such user")).then_some(()));
    site.letter(new, "sent move 1");
    site.in_time(24 * 3600, || (site.alarms() == "[]").then_some(()));
}

#[test]
fn a_claim_counts_only_the_reminders_that_went() {
    let site = Site::start();
    let terms = json!({"clock": {"days": 2, "grace_hours": 12}});
    let request = json!({"scenario": scenario(), "terms": terms, "confirmed": true});
    let [_, prussian] = site.server.seat(request, ["french", "prussian"]);
    site.letter(PRUSSIAN, "you are invited");
    eventually(|| site.sql("select id::text from outbox").is_empty().then_some(()));
    site.clock.skip(25 * 3600);
    site.letter(FRENCH, "A reminder");
    // A jump of the clock would time out the worker before it has noted that the reminder went.
    eventually(|| site.sql("select id::text from outbox").is_empty().then_some(()));
    site.relay.temper.towards("TO:<player0", Mood::Refuses(NO_SUCH_USER));
    site.clock.skip(48 * 3600);
    site.letter(PRUSSIAN, "may make a claim");
    let game = site.server.act(&prussian, "/clock", json!({"do": "claim"})).expect(200);
    assert_eq!(game["clock"]["claim"]["reminded"].as_array().unwrap().len(), 1);
}

#[test]
fn a_move_is_withdrawn_alone_only_until_a_mail_server_can_be_handed_it() {
    let site = Site::start();
    let request = json!({"title": "Example", "sides": ["french", "prussian"], "confirmed": true});
    let [french, _] = site.server.seat(request, ["french", "prussian"]);
    site.relay.temper.set(|_| Mood::HangsUp);
    crate::ford::send(&site.server, &french, &[("game.bte", b"one")]).expect(201);
    site.await_alarm("smtp_url cannot be used");
    site.server.act(&french, "/undo", json!({"seq": 1})).expect(200);

    site.relay.temper.calm();
    crate::ford::send(&site.server, &french, &[("game.bte", b"two")]).expect(201);
    site.server.post("undelivered", Some(OPERATOR), json!({})).expect(200);
    site.letter(PRUSSIAN, "withdrew move 1");
    site.letter(PRUSSIAN, "sent move 2");
    site.server.act(&french, "/undo", json!({"seq": 2})).expect(200);
    site.server.act(&french, "/undo", json!({"seq": 2})).refused(409, "waits for an answer");
}

#[test]
fn with_a_mail_server_a_joiner_is_told_where_his_mail_goes() {
    let site = Site::start();
    let joined = site.server.accept(
        &site.server.create(
            OPERATOR,
            json!({"scenario": scenario(), "confirmed": true}),
            &["french", "prussian"],
        )["seats"][0],
        &Key::new(),
        None,
    );
    assert_eq!(joined.expect(200)["mail_to"], FRENCH);
}

#[test]
fn with_no_mail_server_nothing_is_said_to_be_mailed() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    let request = json!({"title": "Example", "sides": ["french", "prussian"], "confirmed": true});
    let [french, _] = server.seat(request, ["french", "prussian"]);
    assert!(server.log.lock().unwrap().iter().any(|line| line.contains("smtp_url is not set")));
    assert!(server.post("links/mail", None, json!({"email": FRENCH})).text.contains("no link was sent"));
    assert!(server.get("/sign-in", None).text.contains("sends no mail"));

    crate::ford::send(&server, &french, &[("game.bte", b"one")]).expect(201);
    letter(&folder.path().join("mail"), PRUSSIAN, "sent move 1");
    server.act(&french, "/undo", json!({"seq": 1})).expect(200);
    letter(&folder.path().join("mail"), PRUSSIAN, "Nobody else had been shown it");
}

/// About one time in `odds`, one of `moods`.
fn at_random(seed: u64, odds: u8, moods: &'static [Mood]) -> impl FnMut(&str) -> Mood + Send + 'static {
    let mut rng = Rng::with_seed(seed);
    move |_| if rng.u8(..odds) == 0 { moods[rng.usize(..moods.len())] } else { Mood::Willing }
}

#[test]
fn games_are_played_to_the_end_through_mail_servers_that_fail_at_random() {
    const GAMES: usize = 3;
    const MOVES: usize = 4;
    const SENDING: [Mood; 7] = [
        Mood::Stalls,
        Mood::HangsUp,
        Mood::Refuses("451 4.3.0 Try again later"),
        Mood::Refuses("550 5.4.5 Daily user sending limit exceeded"),
        Mood::Refuses(NO_SUCH_USER),
        Mood::Bounces(NO_SUCH_USER),
        Mood::Bounces("554 5.7.1 Taken for spam"),
    ];
    let seeds =
        std::env::var("ARBITER_TEST_SEEDS").map_or(1, |seeds| seeds.parse::<u64>().unwrap().div_ceil(200));
    for seed in 0..seeds {
        let site = Site::start();
        let address = |game: usize, seq: usize| format!("game{game}-side{}@example.org", seq % 2);
        let games: Vec<_> =
            (0..GAMES).map(|n| site.game("Example", [&address(n, 0), &address(n, 1)])).collect();
        (0..GAMES * 2).for_each(|n| drop(site.letter(&address(n / 2, n), "you are invited")));
        let mut for_commands = at_random(seed, 20, &SENDING);
        let mut for_letters = at_random(seed + 1, 3, &SENDING);
        site.relay.temper.set(move |heard| {
            if heard.contains("Subject:") { for_letters(heard) } else { for_commands(heard) }
        });
        site.mailbox.set(at_random(seed + 2, 12, &[Mood::Stalls, Mood::HangsUp, BUSY]));

        // A player acts only on what reaches him, and the operator only on what he is shown.
        let mut sent = [0; GAMES];
        let mut step = || {
            let letters = letters_in(&site.relay.inbox);
            let arrived = |to: String, saying: String| {
                letters.iter().find(|letter| letter.to == to && letter.text.contains(&saying))
            };
            for (game, seq) in sent.iter_mut().enumerate().filter(|(_, seq)| **seq < MOVES) {
                let cue = if *seq == 0 { "you are invited".into() } else { format!("sent move {seq}") };
                let Some(handed) = arrived(address(game, *seq), cue) else { continue };
                let mail = turn(&handed.to, &handed.reply_to, &format!("game {game} move {}", *seq + 1));
                (0..=*seq % 2).for_each(|_| site.imap.deliver(&mail));
                *seq += 1;
            }
            if site.alarms() != "[]" {
                site.server.post("undelivered", Some(OPERATOR), json!({}));
            }
            let is_told = |game, seq| {
                let handed = arrived(address(game, seq), format!("sent move {seq}"));
                handed.is_some_and(|letter| letter.files[0].1 == format!("game {game} move {seq}").as_bytes())
                    && arrived(address(game, seq + 1), format!("accepted as move {seq}")).is_some()
            };
            (0..GAMES).all(|game| (1..=MOVES).all(|seq| is_told(game, seq)))
        };
        let mut rounds = 0..50;
        site.in_time(110, || (step() || rounds.next().is_none()).then_some(()));
        site.relay.temper.calm();
        site.mailbox.calm();
        let is_quiet = || site.relay.bounces.lock().unwrap().is_empty() && site.alarms() == "[]";
        site.in_time(110, || {
            (step() && is_quiet() && site.sql("select id::text from outbox").is_empty()).then_some(())
        });

        for game in &games {
            let turns = site.sql(&format!(
                "select seq::text from turns where game_id = '{}'",
                game["id"].as_str().unwrap()
            ));
            assert_eq!(turns.len(), MOVES, "seed {seed}");
        }
    }
}
