//! A battle's story as one file that needs no server, and as text for a forum.

use chrono::TimeDelta;
use maud::{DOCTYPE, PreEscaped, html};
use uuid::Uuid;

use super::chart::figure;
use super::layout::{Page, Visit};
use super::parts::{capital, colours, opponents, players};
use super::{picture, score, story_parts};
use crate::http::api::download;
use crate::http::extract::Path;
use crate::moves::Seq;
use crate::record::penalties_in_words;
use crate::record::timing::length;
use crate::service::{GameView, Story};

const STYLE: &str = concat!(
    include_str!("../../../web/style.css"),
    include_str!("../../../web/story.css"),
    include_str!("../../../web/score.css")
);

pub async fn file(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let service = &visit.service;
    let game = service.game(&visit.caller, id).await?;
    let story = service.story(&visit.caller, id, None).await?;
    let score = service.score(&visit.caller, id).await?;
    let mut pictures = Vec::new();
    if let Some(last) = story.moments.last() {
        let field = service.ground(&visit.caller, id).await?;
        let mut views = vec![
            ("The deployment".to_owned(), None, Seq::START),
            ("After the last move".to_owned(), None, last.seq),
        ];
        if story_parts::has_two_views(&game) {
            views.extend(game.sides.iter().map(|side| {
                (format!("What {} saw at the end", capital(side)), Some(side.as_str()), last.seq)
            }));
        }
        for (caption, view, seq) in views {
            let situation = service.position(&visit.caller, id, view, Some(seq)).await?;
            pictures.push((caption, picture::draw(&field, &situation, &colours(&game.sides)[0])));
        }
    }
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (game.title) }
                style { (PreEscaped(STYLE)) }
            }
            body { main {
                p.eyebrow { "After-action report" }
                h1 { (game.title) }
                (opponents(&game))
                p { (verdict(&game)) }
                @if let Some(limit) = story_parts::limit_of_view(&game) { p.notice { (limit) } }
                (score::card(&game, &score))
                div.views { @for (caption, picture) in &pictures { figure.chart { figcaption { strong { (caption) } } (picture) } } }
                (story_parts::account(&game, &story))
            } }
        }
    };
    Ok(download("after-action.html", "text/html; charset=utf-8", page.into_string().into()))
}

fn verdict(game: &GameView) -> String {
    let ending = game
        .ending
        .as_ref()
        .map_or("The game is still being played".into(), |ending| capital(&ending.to_string()));
    let result = game.result.as_ref().map(|result| format!(" The result is {result}."));
    format!("{ending}.{}", result.unwrap_or_default())
}

/// In BBCode, which wargamers' forums take.
pub fn for_a_forum(game: &GameView, story: &Story) -> String {
    // A bracket in a name would be read as a tag.
    let plain = |text: String| text.replace('[', "(").replace(']', ")");
    let list = |title: &str, items: Vec<String>| {
        let items: String = items.into_iter().map(|item| format!("[*]{}\n", plain(item))).collect();
        if items.is_empty() { items } else { format!("\n[b]{title}[/b]\n[list]\n{items}[/list]\n") }
    };
    let sides: Vec<_> =
        game.sides.iter().map(|side| format!("{} ({})", players(game, side), capital(side))).collect();
    let last = story.moments.last();
    let men = story_parts::men(story).to_lowercase();
    let armies = last.iter().flat_map(|moment| &moment.armies).map(|army| {
        let guns = (army.guns + army.guns_lost > 0)
            .then(|| format!("; {} guns left and {} lost", army.guns, army.guns_lost));
        let [left, lost] = [army.men, army.men_lost].map(|count| figure(count as f64));
        format!("{}: {left} {men} left and {lost} lost{}", capital(&army.side), guns.unwrap_or_default())
    });
    let scored = if story.objectives.is_empty() { None } else { last };
    let points = scored.iter().flat_map(|moment| &moment.objective_points);
    let findings = story.findings.iter().map(|count| {
        format!(
            "{}, {}: violations {}, queries {}",
            story_parts::rule_in_words(&count.rule),
            capital(&count.side),
            count.violations,
            count.queries
        )
    });
    let times = story
        .seconds_taken
        .iter()
        .map(|(side, seconds)| format!("{}: {}", capital(side), length(TimeDelta::seconds(*seconds))));
    [
        format!(
            "[b]{}[/b]\n{}\n{}\n",
            plain(game.title.clone()),
            plain(sides.join(" against ")),
            plain(verdict(game))
        ),
        list("The armies", armies.collect()),
        list(
            "Objectives held",
            points.map(|(side, points)| format!("{}: {points} points", capital(side))).collect(),
        ),
        list("Findings, before any ruling", findings.collect()),
        list("Penalties", penalties_in_words(game.penalties.clone())),
        list("Time taken", times.collect()),
    ]
    .concat()
}
