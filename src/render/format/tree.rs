//! Markdown as a small tree, which every format is written from.

use std::iter::Peekable;
use std::vec::IntoIter;

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag};

use crate::engine::enclosure::{self, Enclosure, Piece};
use crate::render::escape;

/// Deeper nesting is flattened, so that no document can overflow the stack.
const DEEPEST: usize = 32;

/// Where a reader finds things. A picture with no URL is left out, and a file with none is only named.
#[derive(Clone, Copy)]
pub struct Urls<'a> {
    /// By its id.
    pub picture: &'a dyn Fn(&str) -> Option<String>,
    pub file: &'a dyn Fn(&Enclosure) -> Option<String>,
}

impl<'a> Urls<'a> {
    pub fn of_pictures(picture: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { picture, file: &|_| None }
    }
}

pub type Line = Vec<Span>;

pub enum Node {
    Heading(HeadingLevel, Line),
    Paragraph(Line),
    List {
        first: Option<u64>,
        items: Vec<Vec<Node>>,
    },
    Code(String),
    Quote(Vec<Node>),
    /// A quote that opens with `[!WARNING]` or the like.
    Alert(Vec<Node>),
    Table(Table),
    Rule,
}

pub struct Table {
    pub alignments: Vec<Alignment>,
    pub head: Vec<Line>,
    pub rows: Vec<Vec<Line>>,
}

pub enum Span {
    /// A line break in it is meant.
    Text(String),
    Code(String),
    Strong(Line),
    Emphasis(Line),
    Link {
        url: String,
        label: Line,
    },
    Picture {
        url: String,
        alt: String,
        /// As our own do. Someone's file keeps its size.
        fills_page: bool,
    },
}

pub fn parse(markdown: &str, urls: Urls) -> Vec<Node> {
    let mut depth = 0;
    let shallow = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_GFM).filter(|event| match event {
        Event::Start(_) => {
            depth += 1;
            depth <= DEEPEST
        }
        Event::End(_) => {
            depth -= 1;
            depth < DEEPEST
        }
        _ => true,
    });
    Reader { events: shallow.collect::<Vec<_>>().into_iter().peekable(), urls }.nodes()
}

/// The words alone.
pub fn plain(line: &[Span]) -> String {
    let words = |span: &Span| match span {
        Span::Text(text) | Span::Code(text) | Span::Picture { alt: text, .. } => text.clone(),
        Span::Strong(inner) | Span::Emphasis(inner) | Span::Link { label: inner, .. } => plain(inner),
    };
    line.iter().map(words).collect()
}

struct Reader<'a> {
    events: Peekable<IntoIter<Event<'a>>>,
    urls: Urls<'a>,
}

impl Reader<'_> {
    /// Reads to the end of the enclosing element.
    fn nodes(&mut self) -> Vec<Node> {
        let mut nodes = Vec::new();
        loop {
            // The items of a tight list hold their words with no paragraph around them.
            nodes.push(Node::Paragraph(self.spans()));
            match self.events.next() {
                Some(Event::Start(tag)) => nodes.push(self.node(tag)),
                Some(Event::Rule) => nodes.push(Node::Rule),
                _ => break,
            }
        }
        nodes.retain(|node| !node.is_empty());
        nodes
    }

    fn node(&mut self, tag: Tag) -> Node {
        match tag {
            Tag::Heading { level, .. } => Node::Heading(level, self.line()),
            Tag::List(first) => Node::List { first, items: self.children(Self::nodes) },
            Tag::CodeBlock(_) => Node::Code(escape::decode(plain(&self.line()).trim_matches('\n'))),
            Tag::BlockQuote(None) => Node::Quote(self.nodes()),
            Tag::BlockQuote(Some(_)) => Node::Alert(self.nodes()),
            Tag::Table(alignments) => {
                let mut rows = self.children(|reader| reader.children(Self::line)).into_iter();
                Node::Table(Table { alignments, head: rows.next().unwrap_or_default(), rows: rows.collect() })
            }
            Tag::HtmlBlock => {
                let is_comment = |line: &Line| plain(line).trim_start().starts_with("<!--");
                Node::Paragraph(Some(self.line()).filter(|line| !is_comment(line)).unwrap_or_default())
            }
            _ => Node::Paragraph(self.line()),
        }
    }

    fn children<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| matches!(self.events.next()?, Event::Start(_)).then(|| read(self))).collect()
    }

    /// Reads the words of an element, and its end.
    fn line(&mut self) -> Line {
        let line = self.spans();
        self.events.next();
        line
    }

    fn spans(&mut self) -> Line {
        let mut line = Vec::new();
        while let Some(event) = self.events.next_if(is_inline) {
            match (self.span(event), line.last_mut()) {
                (Some(Span::Text(more)), Some(Span::Text(text))) => text.push_str(&more),
                (span, _) => line.extend(span),
            }
        }
        line.into_iter().flat_map(|span| self.with_files(span)).collect()
    }

    fn with_files(&self, span: Span) -> Line {
        let file = |file: Enclosure| match (self.urls.file)(&file) {
            Some(url) if file.is_picture() => Span::Picture { url, alt: file.name, fills_page: false },
            Some(url) => Span::Link { url, label: vec![Span::Text(file.to_string())] },
            None => Span::Text(enclosure::spelt_out(&file.mark())),
        };
        match span {
            Span::Text(text) if text.contains(enclosure::EDGE) => enclosure::pieces(&text)
                .map(|piece| match piece {
                    Piece::Text(text) => Span::Text(text.into()),
                    Piece::File(enclosed) => file(enclosed),
                })
                .collect(),
            span => vec![span],
        }
    }

    fn span(&mut self, event: Event) -> Option<Span> {
        Some(match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Span::Text(text.into_string()),
            Event::Code(code) => Span::Code(escape::decode(&code)),
            Event::SoftBreak => Span::Text(" ".into()),
            Event::HardBreak => Span::Text("\n".into()),
            Event::Start(Tag::Strong) => Span::Strong(self.line()),
            Event::Start(Tag::Emphasis) => Span::Emphasis(self.line()),
            Event::Start(Tag::Image { dest_url, .. }) if dest_url.starts_with("picture:") => {
                let alt = plain(&self.line());
                Span::Picture {
                    url: (self.urls.picture)(dest_url.trim_start_matches("picture:"))?,
                    alt,
                    fills_page: true,
                }
            }
            // Any other image becomes a link, since a mail loads nothing from elsewhere.
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => link(&dest_url, self.line()),
            _ => return None,
        })
    }
}

impl Node {
    /// Such as a table whose loop had nothing to list.
    fn is_empty(&self) -> bool {
        match self {
            Self::Heading(_, line) | Self::Paragraph(line) => line.iter().all(is_blank),
            Self::Code(code) => code.is_empty(),
            Self::Quote(nodes) | Self::Alert(nodes) => nodes.is_empty(),
            Self::Table(table) => table.rows.is_empty(),
            Self::List { .. } | Self::Rule => false,
        }
    }
}

fn is_blank(span: &Span) -> bool {
    matches!(span, Span::Text(text) if text.trim().is_empty())
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => matches!(tag, Tag::Strong | Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. }),
        Event::End(_) | Event::Rule => false,
        _ => true,
    }
}

/// Only a link that works from a mailbox, and that no format could take for its own markup, stays one.
fn link(url: &str, label: Line) -> Span {
    let is_absolute = ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme));
    match is_absolute && !url.contains(|c: char| c.is_whitespace() || "<>[]\"".contains(c)) {
        true => Span::Link { url: url.into(), label },
        false => Span::Text(plain(&label)),
    }
}
