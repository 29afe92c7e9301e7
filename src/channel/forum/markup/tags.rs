//! BBCode, and the HTML that Markdown forums allow in its place.

use std::collections::BTreeSet;

use super::{Marks, is_quoted};

/// A tag's attributes can hold a long link, but the search for its end must stop somewhere.
const LONGEST_TAG: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Quote,
    /// Struck-out text, or the address of a picture: not the writer's words.
    Unsaid,
    /// No tag inside it reaches out of it.
    Literal,
    /// Starts a new line.
    Block,
    Cell,
    Inline,
}

fn role(name: &str) -> Option<Role> {
    Some(match name {
        "quote" | "blockquote" => Role::Quote,
        "s" | "strike" | "del" | "strikethrough" | "img" | "attach" | "attachment" | "media" => Role::Unsaid,
        "code" | "pre" | "nobbc" | "noparse" | "plain" => Role::Literal,
        "*" | "li" | "list" | "ul" | "ol" | "br" | "hr" | "p" | "div" | "table" | "tr" | "spoiler" | "details"
        | "hide" | "center" | "left" | "right" | "indent" | "heading" => Role::Block,
        "td" | "th" => Role::Cell,
        "b" | "i" | "u" | "color" | "size" | "font" | "url" => Role::Inline,
        _ => return None,
    })
}

struct Tag<'a> {
    name: String,
    closes: bool,
    is_html: bool,
    after: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that `text` starts with.
    fn leading(text: &'a str) -> Option<Self> {
        let (rest, end) = text.strip_prefix('[').zip(Some(']')).or(text.strip_prefix('<').zip(Some('>')))?;
        let (closes, rest) = rest.strip_prefix('/').map_or((false, rest), |rest| (true, rest));
        let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '*')?);
        if name.is_empty() || !rest.starts_with([end, '=', ' ', '/', ':']) {
            return None;
        }
        let attributes = rest.get(..rest.floor_char_boundary(LONGEST_TAG))?;
        // A title in quotation marks may hold brackets of its own.
        let titled = attributes.starts_with("=\"").then(|| attributes.find("\"]")).flatten();
        let length = titled.map(|quotation_mark| quotation_mark + 1).or_else(|| attributes.find(end))?;
        let is_aside = end == ']' && rest.starts_with(' ') && rest.get(..length)?.contains(char::is_alphabetic);
        if is_aside && !rest.get(..length)?.contains('=') {
            return None;
        }
        Some(Self { name: name.to_ascii_lowercase(), closes, is_html: end == '>', after: rest.get(length + 1..)? })
    }
}

/// How many tags that hide their text are open.
#[derive(Clone, Copy, Default)]
struct Depth {
    quotes: usize,
    unsaid: usize,
}

#[derive(Default)]
struct Stripper {
    /// Sites add tags of their own, which are told from words in brackets by being closed.
    closed: BTreeSet<String>,
    depth: Depth,
    /// The open literal tag, and the depth at which it opened.
    literal: Option<(String, Depth)>,
    marks: Marks,
    text: String,
}

/// `post` without its tags, and without what they quote or strike out. A tag left open runs to the end, as on a forum.
pub(super) fn strip(post: &str, marks: Marks) -> String {
    let tags = post.lines().flat_map(|line| line.match_indices(['[', '<']).filter_map(|(at, _)| line.get(at..)));
    let closed = tags.filter_map(Tag::leading).filter(|tag| tag.closes).map(|tag| tag.name).collect();
    let mut stripper = Stripper { closed, marks, ..Stripper::default() };
    for line in post.lines() {
        if is_quoted(line) && stripper.depth.quotes == 0 {
            // Tags in a Markdown quote must neither break it into live lines nor hide what follows.
            stripper.text.push_str("\n>");
        } else {
            stripper.line(line);
        }
        stripper.write("\n");
    }
    stripper.text
}

impl Stripper {
    fn line(&mut self, mut rest: &str) {
        while let Some(at) = rest.find(['[', '<']) {
            let (before, candidate) = rest.split_at(at);
            self.write(before);
            rest = match Tag::leading(candidate).and_then(|tag| Some((self.role_of(&tag)?, tag))) {
                Some((role, tag)) => {
                    self.obey(role, &tag);
                    self.keep_mark(&tag, candidate.strip_suffix(tag.after).unwrap_or_default());
                    tag.after
                }
                None => {
                    let (bracket, after) = candidate.split_at(1);
                    self.write(bracket);
                    after
                }
            };
        }
        self.write(rest);
    }

    fn role_of(&self, tag: &Tag) -> Option<Role> {
        let is_link = !tag.is_html && tag.after.starts_with("(http");
        match tag.name.as_str() {
            _ if is_link && !self.closed.contains(&tag.name) => None,
            // These have no closing tag in HTML, and on some forums.
            "img" | "attach" | "attachment" | "media" if tag.is_html || !self.closed.contains(&tag.name) => {
                Some(Role::Inline)
            }
            "summary" if tag.is_html => Some(Role::Unsaid),
            name => role(name).or_else(|| self.closed.contains(name).then_some(Role::Inline)),
        }
    }

    fn obey(&mut self, role: Role, tag: &Tag) {
        let floor = self.literal.as_ref().map_or(Depth::default(), |(_, depth)| *depth);
        let step = |depth: usize, floor| if tag.closes { depth.saturating_sub(1).max(floor) } else { depth + 1 };
        match role {
            Role::Quote => {
                self.write("\n\n");
                self.depth.quotes = step(self.depth.quotes, floor.quotes);
            }
            Role::Unsaid if self.depth.quotes == 0 => self.depth.unsaid = step(self.depth.unsaid, floor.unsaid),
            Role::Literal => {
                if tag.closes && self.literal.take_if(|(name, _)| *name == tag.name).is_some() {
                    self.depth = floor;
                } else if !tag.closes && self.literal.is_none() && self.closed.contains(&tag.name) {
                    self.literal = Some((tag.name.clone(), self.depth));
                }
                if matches!(tag.name.as_str(), "code" | "pre") && !tag.is_html {
                    self.break_line();
                }
            }
            Role::Block => self.break_line(),
            Role::Cell => self.write(" "),
            Role::Unsaid | Role::Inline => {}
        }
    }

    fn keep_mark(&mut self, tag: &Tag, typed: &str) {
        match tag.name.as_str() {
            _ if self.marks == Marks::Dropped => {}
            // Escaped, so that Markdown leaves it alone.
            "b" | "strong" => self.write(r"\*\*"),
            name if role(name).is_none() && !tag.is_html => self.write(&typed.replace('[', r"\[")),
            _ => {}
        }
    }

    fn break_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.write("\n");
        }
    }

    fn write(&mut self, text: &str) {
        // Lines on either side of a strike-out stay apart.
        if self.depth.quotes == 0 && (self.depth.unsaid == 0 || text == "\n") {
            self.text.push_str(text);
        }
    }
}
