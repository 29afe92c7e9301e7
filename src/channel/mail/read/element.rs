//! What an HTML element means for the text in it.

use html5gum::StartTag;

/// Parts of the names (class, id and the like) that clients give to a container which holds only earlier mail.
const HISTORY: [&str; 9] = [
    "quoted",
    "olk_src_body_section",
    "reference-message-container",
    "originalcontent",
    "original-content",
    "original_message",
    "isforwardcontent",
    "isreplycontent",
    "previous_message",
];
/// The same for one that holds an attribution and earlier mail, but perhaps also answers between the quotes.
const THREAD: [&str; 5] = ["quote", "forward-container", "zmail_extra", "replysection", "includetail"];
const BLOCKS: [&str; 25] = [
    "div",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "dd",
    "table",
    "tr",
    "caption",
    "pre",
    "blockquote",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "address",
    "article",
    "section",
    "header",
    "footer",
    "center",
    "figure",
];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    #[default]
    Own,
    Quoted,
    /// Hidden, struck out or a signature.
    Unread,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    #[default]
    Inline,
    Cell,
    Block,
    /// A block with space around it.
    Paragraph,
}

#[derive(Clone, Copy, Default)]
pub struct Element {
    pub layout: Layout,
    pub content: Content,
    pub keeps_line_breaks: bool,
    pub is_thread: bool,
    /// It has a line along its top, as the header of earlier mail often has.
    pub is_ruled: bool,
    /// Apple marks where a signature starts, and not the signature itself.
    pub precedes_signature: bool,
}

/// An inline style, in lower case.
struct Style(String);

impl Style {
    fn get(&self, property: &str) -> Option<&str> {
        let declarations = self.0.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
        declarations.filter(|(name, _)| name.trim() == property).map(|(_, value)| value.trim()).next()
    }

    fn says(&self, property: &str, word: &str) -> bool {
        self.get(property).is_some_and(|value| value.contains(word))
    }

    fn is_zero(&self, property: &str) -> bool {
        self.get(property).is_some_and(|value| value.starts_with('0') && !value.contains(|c| matches!(c, '1'..='9')))
    }

    fn hides(&self) -> bool {
        self.says("display", "none")
            || self.says("visibility", "hidden")
            || self.says("mso-hide", "all")
            || self.is_zero("opacity")
            || self.is_zero("max-height") && self.says("overflow", "hidden")
            || self.0.contains("line-through")
    }

    /// A bar down one side and no other, with none of a warning banner's colour.
    fn has_quote_bar(&self) -> bool {
        let bar = |side| self.says(side, "solid") && !self.get(side).is_some_and(|value| value.starts_with('0'));
        bar("border-left") != bar("border-right") && !self.0.contains("background")
    }
}

impl Element {
    pub fn of(tag: &StartTag<()>) -> Self {
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value));
        let name = &*String::from_utf8_lossy(&tag.name);
        let style = Style(attribute("style").unwrap_or_default().to_ascii_lowercase());
        let names = ["class", "id", "name", "data-marker", "data-smartmail"].into_iter().filter_map(attribute);
        let names = names.collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let is_called = |words: &[&str]| !names.is_empty() && words.iter().any(|word| names.contains(word));
        let unread = matches!(name, "s" | "strike" | "del" | "style" | "script" | "title" | "xml" | "template" | "rt")
            || attribute("hidden").is_some()
            || style.hides()
            || name != "body" && is_called(&["signature", "__sig_", "moz-txt-sig"]) && !names.contains("nosignature");
        let quoted = match name {
            // The indent button makes a blockquote too, but one with no bar.
            "blockquote" => attribute("type").is_some() || !style.says("border", "none") || style.0.contains("solid"),
            _ => {
                attribute("type").is_some_and(|kind| kind == "cite")
                    || is_called(&HISTORY)
                    || name == "div" && style.has_quote_bar()
            }
        };
        Self {
            layout: match name {
                "p" if is_called(&["mso"]) || style.is_zero("margin") || style.is_zero("margin-bottom") => {
                    Layout::Block
                }
                "p" => Layout::Paragraph,
                "td" | "th" => Layout::Cell,
                _ if BLOCKS.contains(&name) || style.get("display") == Some("block") => Layout::Block,
                _ => Layout::Inline,
            },
            content: match (unread, quoted) {
                (true, _) => Content::Unread,
                (_, true) => Content::Quoted,
                _ => Content::Own,
            },
            keeps_line_breaks: matches!(name, "pre" | "textarea" | "xmp") || style.says("white-space", "pre"),
            is_thread: name == "div" && is_called(&THREAD),
            is_ruled: name == "hr" || name == "div" && style.says("border-top", "solid"),
            precedes_signature: name == "br" && is_called(&["beginningofsignature"]),
        }
    }
}
