//! Lays HTML out in lines, as a mail client would.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::element::{Content, Element, Layout};
use super::limits::{DEEPEST_HTML, Unreadable};
use super::page::{Page, Voice};
use super::plain;

const VOID: [&[u8]; 10] = [b"br", b"hr", b"img", b"meta", b"link", b"input", b"col", b"wbr", b"base", b"area"];
/// Elements that need no end tag before the next of their kind.
const SELF_ENDING: [&[u8]; 5] = [b"p", b"li", b"td", b"th", b"tr"];
const RULE: &str = "-----";

/// What holds inside an element, given all those around it.
#[derive(Clone, Copy, Default)]
struct Context {
    content: Content,
    keeps_line_breaks: bool,
    depth: usize,
}

struct Open {
    name: Vec<u8>,
    layout: Layout,
    inside: Context,
}

struct Typesetter<'p> {
    page: &'p mut Page,
    open: Vec<Open>,
    line: String,
    /// The break that is due before any more text.
    due: Layout,
    /// The length of the page when this table row began. While it is the same, the row's cells share a line.
    row_start: Option<usize>,
    bullet_due: bool,
    signature_due: bool,
}

pub fn write(html: &str, page: &mut Page) -> Result<(), Unreadable> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (open, line) = (Vec::new(), String::new());
    let mut setter =
        Typesetter { page, open, line, due: Layout::Inline, row_start: None, bullet_due: false, signature_due: false };
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => setter.start(tag)?,
            Token::EndTag(tag) => setter.end(&tag.name),
            Token::String(text) => setter.text(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    setter.end_written_line();
    Ok(())
}

impl Typesetter<'_> {
    fn context(&self) -> Context {
        self.open.last().map(|open| open.inside).unwrap_or_default()
    }

    fn start(&mut self, tag: StartTag<()>) -> Result<(), Unreadable> {
        let mut element = Element::of(&tag);
        let name = tag.name.0;
        if SELF_ENDING.contains(&&*name) {
            let block = self.open.iter().rfind(|open| open.layout != Layout::Inline);
            if block.is_some_and(|block| block.name == name) {
                self.end(&name);
            }
        }
        if element.layout != Layout::Inline && std::mem::take(&mut self.signature_due) {
            element.content = Content::Unread;
        }
        let outside = self.context();
        if outside.content == Content::Own {
            self.begin(&name, element);
        }
        if VOID.contains(&&*name) {
            return Ok(());
        }
        if self.open.len() == DEEPEST_HTML {
            return Err(Unreadable::HtmlTooDeep);
        }
        let inside = Context {
            content: outside.content.max(element.content),
            keeps_line_breaks: outside.keeps_line_breaks || element.keeps_line_breaks,
            depth: outside.depth + usize::from(element.is_thread),
        };
        self.open.push(Open { name, layout: element.layout, inside });
        Ok(())
    }

    /// Makes way for an element that starts in the sender's own text.
    fn begin(&mut self, name: &[u8], element: Element) {
        if name == b"br" {
            self.settle();
            self.end_line();
            self.signature_due = element.precedes_signature;
        } else if element.is_ruled || element.is_thread || element.content == Content::Quoted {
            self.end_written_line();
            let voice = if element.content == Content::Quoted { Voice::Quoted } else { Voice::Own };
            self.page.push(if element.is_ruled { RULE } else { "" }, voice, self.context().depth);
        } else if element.layout == Layout::Cell {
            self.due = if self.row_start == Some(self.page.lines.len()) { Layout::Cell } else { Layout::Block };
        } else if name == b"tr" {
            self.end_written_line();
            self.row_start = Some(self.page.lines.len());
        } else if self.due != Layout::Cell {
            self.due = self.due.max(element.layout);
            self.bullet_due |= name == b"li";
        }
    }

    fn end(&mut self, name: &[u8]) {
        if name == b"br" {
            return self.begin(name, Element::default());
        }
        let Some(position) = self.open.iter().rposition(|open| open.name == name) else { return };
        // As in a browser, the stray end of a span or a font does not end the quote that was opened within it.
        let mut closing = self.open.iter().skip(position).map(|open| open.layout);
        if closing.next() == Some(Layout::Inline) && closing.any(|layout| layout != Layout::Inline) {
            self.open.remove(position);
            return;
        }
        let depth = self.context().depth;
        let layout = self.open.drain(position..).map(|open| open.layout).max().unwrap_or_default();
        if self.context().depth < depth {
            self.end_written_line_at(depth);
            self.page.push("", Voice::Own, self.context().depth);
        }
        if self.context().content == Content::Own && layout != Layout::Inline {
            self.due = self.due.max(layout).max(Layout::Block);
            self.bullet_due &= name != b"li";
        }
    }

    fn text(&mut self, text: &str) {
        let context = self.context();
        if context.content != Content::Own {
            return;
        }
        if !context.keeps_line_breaks {
            return self.words(text);
        }
        for piece in text.split_inclusive('\n') {
            self.words(piece);
            if piece.ends_with('\n') {
                self.settle();
                self.end_line();
            }
        }
    }

    fn words(&mut self, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.settle();
            self.signature_due = false;
            if std::mem::take(&mut self.bullet_due) {
                self.line.push_str("• ");
            }
        }
        for c in text.chars() {
            if !c.is_ascii_whitespace() {
                self.line.push(c);
            } else if !self.line.is_empty() && !self.line.ends_with(' ') {
                self.line.push(' ');
            }
        }
    }

    /// Makes the break that is due.
    fn settle(&mut self) {
        match std::mem::take(&mut self.due) {
            Layout::Inline => {}
            Layout::Cell => self.words(" "),
            Layout::Block => self.end_written_line(),
            Layout::Paragraph => {
                self.end_written_line();
                self.end_line();
            }
        }
    }

    fn end_written_line(&mut self) {
        self.end_written_line_at(self.context().depth);
    }

    fn end_written_line_at(&mut self, depth: usize) {
        if !self.line.is_empty() {
            self.end_line_at(depth);
        }
    }

    fn end_line(&mut self) {
        self.end_line_at(self.context().depth);
    }

    fn end_line_at(&mut self, depth: usize) {
        let voice = if plain::is_quoted(&self.line) { Voice::Quoted } else { Voice::Own };
        self.page.push(&self.line, voice, depth);
        self.line.clear();
    }
}
