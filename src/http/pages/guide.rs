//! The players' guide, whose text is `docs/guide.md`, and the example's files to try it with.

use axum::http::header;
use axum::response::IntoResponse;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser};

use super::layout::{Page, Visit};
use crate::http::extract::Path;
use crate::service::{EXAMPLE_BATTLE, EXAMPLE_SAVES, ExampleFile, example_file};

const TEXT: &str = include_str!("../../../docs/guide.md");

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

pub async fn file(Path(name): Path<String>) -> Page {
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
        other => other,
    });
    let mut text = String::new();
    pulldown_cmark::html::push_html(&mut text, events);
    PreEscaped(text)
}
