//! Seeded sequences of all that players can do to a move. No player alone may gain by any of them.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::*;
use crate::timed_game::*;

const DELAY: usize = 2;
const STEPS: usize = 30;
/// For each side, a name that it never has in view.
const HIDDEN: [&str; 2] = ["Reserve hussars", "7e Chasseurs"];

#[derive(Clone, Copy, Debug)]
enum Step {
    Send,
    Keep,
    HandOverUnread,
    Withdraw,
    AgreeToUndo,
    Reply,
    Look,
    Substitute,
    Wait,
}

/// A part that stands, as the test itself has counted it.
struct Part {
    seq: i64,
    side: usize,
    hands_over: bool,
    is_read: bool,
    /// Its sender's clock just before it.
    clock: Value,
}

struct Play<'a> {
    game: TimedGame<'a>,
    rng: Rng,
    standing: Vec<Part>,
    /// Each undone part, and its sender.
    undone: Vec<(i64, usize)>,
    /// The last part that each side has been shown.
    seen: [i64; 2],
}

impl Play<'_> {
    fn to_move(&self) -> usize {
        self.standing.last().map_or(FRENCH, |part| part.side ^ usize::from(part.hands_over))
    }

    fn deadline(&self) -> Value {
        let clock = &self.game.status()["clock"];
        json!([clock["side"], clock["due"], clock["claim"]])
    }

    fn take(&mut self, step: Step, hours: &mut i64) {
        let side = self.to_move();
        let clock = self.deadline();
        let part = |seq, hands_over, is_read| Part { seq, side, hands_over, is_read, clock: clock.clone() };
        match step {
            Step::Send => self.add(part(self.game.pass(side), true, true)),
            Step::HandOverUnread => self.add(part(self.game.send_junk(side, 1 - side), true, false)),
            Step::Keep => {
                self.add(part(self.game.send_junk(side, side), false, false));
                assert_eq!(self.deadline(), clock);
            }
            Step::Reply => {
                let last = self.game.status()["seq"].as_i64().unwrap();
                let answered = self.rng.i64((last - 2).max(0)..=last);
                let said = self.game.reply(side, Some(&format!("x.after-move-{answered}@example.org")));
                if said.contains("Your turn is safe") {
                    assert!(!self.undone.contains(&(answered, 1 - side)), "it answered an undone move");
                    self.add(part(last + 1, true, true));
                }
            }
            Step::Withdraw => self.withdraw(),
            Step::AgreeToUndo => self.agree_to_undo(),
            Step::Look => self.look(),
            Step::Substitute => self.substitute(),
            Step::Wait => {
                *hours += self.rng.i64(1..60);
                let start: chrono::NaiveDateTime = "2027-05-01T12:00:00".parse().unwrap();
                self.game.site.clock.set(&(start + chrono::TimeDelta::hours(*hours)).to_string());
                assert_eq!(self.deadline(), clock);
                self.game.act(1 - side, "/clock", json!({"do": "claim"}));
            }
        }
        let ends = self.standing.iter().filter(|part| part.hands_over).map(|part| part.seq);
        assert_eq!(self.game.public("")["shown_seq"], json!(ends.rev().chain([0]).nth(DELAY)));
    }

    fn add(&mut self, part: Part) {
        let is_in_doubt =
            self.standing.iter().any(|old| old.side != part.side && old.hands_over && !old.is_read);
        if part.is_read && !is_in_doubt {
            assert_eq!(self.game.level(part.seq), "violation");
        }
        self.seen[part.side] = part.seq;
        self.standing.push(part);
    }

    fn withdraw(&mut self) {
        let Some(place) = self.standing.len().checked_sub(self.rng.usize(1..=2)) else { return };
        let Part { seq, side, .. } = self.standing[place];
        let shown = self.game.public("")["shown_seq"].clone();
        let holds_move = self.to_move() == side;
        let clock = self.deadline();
        if !self.game.undo(side, seq) {
            self.game.act(1 - side, "/undo", json!({"seq": seq, "decline": true})).expect(200);
            return;
        }
        assert!(self.seen[1 - side] < seq, "his opponent had seen it");
        assert_eq!(self.game.public("")["shown_seq"], shown, "it had shown viewers more");
        let last_clock = self.standing.last().unwrap().clock.clone();
        assert_eq!(self.deadline(), if holds_move { clock } else { last_clock });
        self.undo_from(place);
    }

    fn agree_to_undo(&mut self) {
        let Some(place) = self.standing.len().checked_sub(self.rng.usize(1..=3)) else { return };
        let Part { seq, side, .. } = self.standing[place];
        assert!(!self.game.undo(1 - side, seq) && self.game.undo(side, seq));
        self.undo_from(place);
    }

    fn undo_from(&mut self, place: usize) {
        self.undone.extend(self.standing.drain(place..).map(|part| (part.seq, part.side)));
    }

    fn look(&mut self) {
        let side = self.rng.usize(..2);
        let last = self.game.status()["seq"].as_i64().unwrap();
        let routes = (1..=last)
            .rev()
            .take(3)
            .flat_map(|seq| [format!("/moves/{seq}"), format!("/position?seq={seq}")]);
        for route in routes.chain(["", "/position", "/history", "/findings", "/orders"].map(String::from)) {
            assert!(!self.game.read(side, &route).text.contains(HIDDEN[side]), "{route}");
        }
        self.seen[side] = last;
    }

    fn substitute(&mut self) {
        let side = self.rng.usize(..2);
        let status = self.game.status();
        let seat =
            status["seats"].as_array().unwrap().iter().find(|seat| seat["side"] == SIDES[side]).unwrap();
        let route = format!("games/{}/seats/{}/replacement", self.game.players[0].game, seat["number"]);
        let request =
            json!({"name": "Example substitute", "email": format!("{}@example.org", uuid::Uuid::new_v4())});
        let server = &self.game.site.server;
        self.game.players[side] =
            server.join(&server.post(&route, Some(OPERATOR), request).expect(200), None);
    }
}

#[test]
fn no_player_alone_gains_by_any_sequence_of_moves_and_every_record_verifies() {
    use Step::*;
    let steps = [
        Send,
        Send,
        Keep,
        Keep,
        HandOverUnread,
        Withdraw,
        Withdraw,
        Withdraw,
        AgreeToUndo,
        Reply,
        Reply,
        Look,
        Substitute,
        Wait,
        Wait,
    ];
    let seeds = std::env::var("ARBITER_TEST_SEEDS").map_or(60, |count| count.parse().unwrap());
    let site = Site::start();
    let mut hours = 0;
    let mut undone = 0;
    for seed in 0..seeds / 10 {
        let game = site.game(json!({"terms": {"publicity": {"public": true, "delay_moves": DELAY}}}));
        let mut play =
            Play { game, rng: Rng::with_seed(seed), standing: Vec::new(), undone: Vec::new(), seen: [0; 2] };
        for _ in 0..STEPS {
            let step = play.rng.choice(steps).unwrap();
            println!("seed {seed}: {step:?}");
            play.take(step, &mut hours);
        }
        undone += play.undone.len();
        assert_sound(&site.server, &play.game.players[0].game);
    }
    assert!(undone > 10, "too little was undone to tell");
}
