//! Turns an HTML mail into the lines that its writer saw.

use ego_tree::iter::Edge;
use html5ever::tendril::TendrilSink;
use scraper::node::Element;
use scraper::{Html, HtmlTreeSink, Node};

/// The parser's time grows with the square of the number of tags. A quoted report of a great battle has a few thousand.
const MAX_TAGS: usize = 20_000;
/// The parser repeats each unclosed tag in every later paragraph, so a short text can make a vast tree.
const MAX_NODES: usize = 200_000;
const BLOCKS: [&str; 22] = [
    "address",
    "article",
    "blockquote",
    "caption",
    "center",
    "dd",
    "div",
    "dt",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "p",
    "pre",
    "section",
    "tr",
];
const UNSEEN: [&str; 8] = ["del", "head", "s", "script", "strike", "style", "template", "title"];

/// Struck-out text is left out, and a quotation's lines start with `>`. `None` if it is past the limits.
pub fn lines_of(html: &str) -> Option<String> {
    let document = parse(html)?;
    let mut page = Page::default();
    for edge in document.tree.root().traverse() {
        match edge {
            Edge::Open(node) => match node.value() {
                Node::Element(element) => page.open(element),
                Node::Text(text) => page.write(text),
                _ => {}
            },
            Edge::Close(node) => {
                if let Node::Element(element) = node.value() {
                    page.close(element);
                }
            }
        }
    }
    page.end_line();
    Some(page.lines.join("\n"))
}

fn parse(html: &str) -> Option<Html> {
    if html.matches('<').count() > MAX_TAGS {
        return None;
    }
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    for piece in html.split_inclusive('>') {
        parser.process(piece.into());
        if parser.tokenizer.sink.sink.0.borrow().tree.values().len() > MAX_NODES {
            return None;
        }
    }
    Some(parser.finish())
}

/// What an element passes down to the text inside it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    is_unseen: bool,
    is_quoted: bool,
    keeps_line_ends: bool,
}

/// The text that has been read so far.
#[derive(Default)]
struct Page {
    lines: Vec<String>,
    line: String,
    /// One for each open element.
    inherited: Vec<Inherited>,
}

impl Page {
    fn current(&self) -> Inherited {
        self.inherited.last().copied().unwrap_or_default()
    }

    fn open(&mut self, element: &Element) {
        let style = style_of(element);
        let name = element.name();
        let outer = self.current();
        // Gmail and others indent the writer's own text with a blockquote that has no border.
        let is_indent = style.contains("border:none") || style.contains("margin:00040px");
        let is_quotation = name == "blockquote" && (element.attr("type").is_some() || !is_indent);
        let is_unseen =
            UNSEEN.contains(&name) || style.contains("line-through") || style.contains("display:none");
        let keeps_line_ends =
            name == "pre" || style.contains("white-space:pre") || style.contains("white-space:break-spaces");
        self.inherited.push(Inherited {
            is_unseen: outer.is_unseen || is_unseen,
            is_quoted: outer.is_quoted || is_quotation,
            keeps_line_ends: outer.keeps_line_ends || keeps_line_ends,
        });
        match name {
            "br" => self.break_line(),
            "td" | "th" => self.line.push(' '),
            _ => self.end_block(element),
        }
    }

    fn close(&mut self, element: &Element) {
        self.end_block(element);
        self.inherited.pop();
    }

    /// At either edge of a block element, ends the line, and leaves a blank one where a browser would show a gap.
    fn end_block(&mut self, element: &Element) {
        if BLOCKS.contains(&element.name()) {
            self.end_line();
        }
        // Outlook makes a paragraph of every line, with no space between them.
        let is_tight =
            element.classes().any(|class| class == "MsoNormal") || style_of(element).contains("margin:0");
        let leaves_a_gap = element.name() == "hr" || (element.name() == "p" && !is_tight);
        if leaves_a_gap && self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(String::new());
        }
    }

    fn write(&mut self, text: &str) {
        let inherited = self.current();
        if inherited.is_unseen {
            return;
        }
        for (index, piece) in text.split('\n').enumerate() {
            match index {
                0 => {}
                _ if inherited.keeps_line_ends => self.break_line(),
                _ => self.line.push(' '),
            }
            if inherited.is_quoted && self.line.trim().is_empty() && !piece.trim().is_empty() {
                self.line.push_str("> ");
            }
            self.line.push_str(piece);
        }
    }

    fn break_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        self.lines.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    /// A line that holds only a non-breaking space is kept, as a blank line. One of plain spaces is dropped.
    fn end_line(&mut self) {
        if self.line.trim_ascii().is_empty() { self.line.clear() } else { self.break_line() }
    }
}

/// An element's style, in small letters and with no spaces.
fn style_of(element: &Element) -> String {
    element.attr("style").unwrap_or_default().to_lowercase().split_whitespace().collect()
}
