//! Lays HTML out in lines, as a mail client would.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::element::{self, Content, Element, Layout};
use super::limits::{DEEPEST_HTML, MOST_TAGS, Unreadable};
use super::page::{Page, Picture, Voice};
use super::plain;
use super::tag::Tag;

const VOID: [&[u8]; 10] = [b"br", b"hr", b"img", b"meta", b"link", b"input", b"col", b"wbr", b"base", b"area"];
/// Elements that need no end tag before the next of their kind.
const SELF_ENDING: [&[u8]; 5] = [b"p", b"li", b"td", b"th", b"tr"];
const MOST_STRUCK_CLASSES: usize = 20;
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
    /// For a container that is all earlier mail unless it holds a quote, the line that it starts at.
    history_start: Option<usize>,
}

struct Typesetter<'p> {
    page: &'p mut Page,
    tag: Tag,
    struck: Vec<String>,
    open: Vec<Open>,
    line: String,
    /// The break that is due before any more text.
    due: Layout,
    /// The length of the page when this table row began. While it is the same, the row's cells share a line.
    row_start: Option<usize>,
    row_has_cells: bool,
    bullet_due: bool,
    signature_due: bool,
}

pub fn write(html: &str, page: &mut Page) -> Result<(), Unreadable> {
    if html.matches('<').nth(MOST_TAGS).is_some() {
        return Err(Unreadable::TooManyTags);
    }
    let mut setter = Typesetter {
        page,
        tag: Tag::default(),
        struck: Vec::new(),
        open: Vec::new(),
        line: String::new(),
        due: Layout::Inline,
        row_start: None,
        row_has_cells: false,
        bullet_due: false,
        signature_due: false,
    };
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| setter.take(event).err());
    emitter.naively_switch_states(true);
    let refusal = Tokenizer::new_with_emitter(html, emitter).flatten().next();
    setter.end_written_line();
    refusal.map_or(Ok(()), Err)
}

impl Typesetter<'_> {
    fn context(&self) -> Context {
        self.open.last().map(|open| open.inside).unwrap_or_default()
    }

    fn take(&mut self, event: CallbackEvent) -> Result<(), Unreadable> {
        match event {
            CallbackEvent::OpenStartTag { name } => self.tag.open(name),
            CallbackEvent::AttributeName { name } => self.tag.attribute(name),
            CallbackEvent::AttributeValue { value } => self.tag.value(value),
            CallbackEvent::CloseStartTag { .. } => self.start()?,
            CallbackEvent::EndTag { name } => self.end(name),
            CallbackEvent::String { value } => self.text(value),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self) -> Result<(), Unreadable> {
        let name = self.tag.name.as_bytes().to_vec();
        if SELF_ENDING.contains(&&*name) {
            let block = self.open.iter().rfind(|open| open.layout != Layout::Inline);
            if block.is_some_and(|block| block.name == name) {
                self.end(&name);
            }
        }
        let outside = self.context();
        // Most of a reply is its quote, where only the nesting matters.
        let mut element = match outside.content {
            Content::Own => Element::of(&self.tag, &self.struck),
            _ => {
                Element { layout: Layout::of(&self.tag.name), keeps_line_breaks: name == b"pre", ..Element::default() }
            }
        };
        if element.layout != Layout::Inline && std::mem::take(&mut self.signature_due) {
            element.content = Content::Unread;
        }
        if outside.content == Content::Own {
            self.begin(&name, element);
        } else if name == b"br" || element.layout > Layout::Cell {
            self.quote("\n");
        } else if element.layout == Layout::Cell {
            self.quote(" ");
        }
        if let Some(content_id) = self.tag.content_id.take() {
            if name == b"img" && outside.content.max(element.content) == Content::Own && !self.signature_due {
                let below = self.page.lines.len() + usize::from(!self.line.is_empty());
                self.page.pictures.push(Picture { content_id: content_id.clone(), below });
            }
            self.page.shown.insert(content_id);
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
        let history_start = element.is_history_unless_quoting.then_some(self.page.lines.len());
        self.open.push(Open { name, layout: element.layout, inside, history_start });
        Ok(())
    }

    fn quote(&mut self, text: &str) {
        if matches!(self.context().content, Content::Quoted | Content::Header) {
            self.page.quote(text);
        }
    }

    /// Makes way for an element that starts in the sender's own text.
    fn begin(&mut self, name: &[u8], element: Element) {
        let voice = match element.content {
            Content::Quoted => Voice::Quoted,
            Content::Header => Voice::Header,
            Content::Own | Content::Unread => Voice::Own,
        };
        if name == b"br" {
            self.settle();
            self.end_line();
            self.signature_due = element.precedes_signature;
        } else if element.is_ruled || element.is_thread || voice != Voice::Own {
            self.end_written_line();
            self.page.push(if element.is_ruled { RULE } else { "" }, voice, self.context().depth);
        } else if element.layout == Layout::Cell {
            self.due = if self.row_start == Some(self.page.lines.len()) { Layout::Cell } else { Layout::Block };
            if self.due == Layout::Cell && std::mem::replace(&mut self.row_has_cells, true) {
                self.line.push('\t');
            }
        } else if name == b"tr" {
            self.end_written_line();
            self.row_start = Some(self.page.lines.len());
            self.row_has_cells = false;
        } else if self.due != Layout::Cell {
            self.due = self.due.max(element.layout);
            self.bullet_due |= name == b"li";
        }
    }

    fn end(&mut self, name: &[u8]) {
        if name == b"br" && self.context().content == Content::Own {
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
        let history_start = self.open[position..].iter().find_map(|open| open.history_start);
        let layout = self.open.drain(position..).map(|open| open.layout).max().unwrap_or_default();
        if layout > Layout::Cell {
            self.quote("\n");
        }
        if self.context().depth < depth {
            self.end_written_line_at(depth);
            if let Some(start) = history_start {
                self.page.disown_unless_quoting(start);
            }
            self.page.push("", Voice::Own, self.context().depth);
        }
        if self.context().content == Content::Own && layout != Layout::Inline {
            self.due = self.due.max(layout).max(Layout::Block);
            self.bullet_due &= name != b"li";
        }
    }

    fn text(&mut self, text: &[u8]) {
        let context = self.context();
        if self.open.last().is_some_and(|open| open.name == b"style") {
            let room = MOST_STRUCK_CLASSES - self.struck.len();
            self.struck.extend(element::struck_classes(&String::from_utf8_lossy(text)).take(room));
        }
        let text = &*String::from_utf8_lossy(text);
        if context.content != Content::Own {
            let is_code = self.open.last().is_some_and(|open| matches!(&*open.name, b"style" | b"script" | b"title"));
            return match context.keeps_line_breaks {
                _ if is_code => {}
                true => self.quote(text),
                false => self.quote(&text.replace(['\r', '\n'], " ")),
            };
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
            if !c.is_ascii_whitespace() || matches!(c, '\t' | ' ') && self.context().keeps_line_breaks {
                self.line.push(c);
            } else if !self.line.is_empty() && !self.line.ends_with([' ', '\t']) {
                self.line.push(' ');
            }
        }
    }

    /// Makes the break that is due.
    fn settle(&mut self) {
        match std::mem::take(&mut self.due) {
            Layout::Inline | Layout::Cell => {}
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
        if self.line.trim_ascii().is_empty() {
            self.line.clear();
        } else {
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
