//! The players' guide, whose text is `docs/guide.md`, with its pictures and the example's files to try it with.

use axum::http::header;
use axum::response::IntoResponse;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::layout::{Page, Visit};
use crate::http::extract::Path;
use crate::service::{EXAMPLE_BATTLE, EXAMPLE_SAVES, ExampleFile, example_file};

const TEXT: &str = include_str!("../../../docs/guide.md");

/// The pictures that the text shows.
const PICTURES: [(&str, &[u8]); 4] = [
    ("join.png", include_bytes!("../../../docs/pictures/join.png")),
    ("night.png", include_bytes!("../../../docs/pictures/night.png")),
    ("send.png", include_bytes!("../../../docs/pictures/send.png")),
    ("finding.png", include_bytes!("../../../docs/pictures/finding.png")),
];

pub async fn page(visit: Visit) -> Page {
    let body = html! {
        article.narrow.guide {
            (as_html(TEXT))
            section.card #files {
                h3 { "The saves, in the order of play" }
                (downloads(&EXAMPLE_SAVES))
                h3 { "The battle's own files" }
                (downloads(&EXAMPLE_BATTLE))
            }
        }
    };
    visit.page("Guide", &[], body)
}

/// One of the guide's pictures, or one of the example's files to download.
pub async fn file(Path(name): Path<String>) -> Page {
    if let Some((_, bytes)) = PICTURES.into_iter().find(|(picture, _)| *picture == name) {
        return Ok(([(header::CONTENT_TYPE, "image/png")], bytes).into_response());
    }
    let file = example_file(&name)?;
    let attachment = format!("attachment; filename=\"{}\"", file.name);
    Ok(([(header::CONTENT_DISPOSITION, attachment)], file.bytes).into_response())
}

/// For pages that a new player meets. It opens beside them, so that nothing he has chosen there is lost.
pub fn pointer() -> Markup {
    html! { p.quiet { "New to this? " a href="/guide" target="_blank" { "The guide" } " takes you through a turn." } }
}

fn downloads(files: &[ExampleFile]) -> Markup {
    html! { ul.files { @for file in files { li { a download href={ "/guide/files/" (file.name) } { (file.name) } } } } }
}

/// A path in code type, such as `/inspect`, becomes a link. The docs page cannot link to a site.
fn as_html(markdown: &str) -> Markup {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Code(path) if path.starts_with('/') => {
            Event::InlineHtml(html! { a href=(&*path) { (&*path) } }.into_string().into())
        }
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            let dest_url = dest_url.replace("pictures/", "/guide/files/").into();
            Event::Start(Tag::Image { link_type, dest_url, title, id })
        }
        other => other,
    });
    let mut text = String::new();
    pulldown_cmark::html::push_html(&mut text, events);
    PreEscaped(text)
}
