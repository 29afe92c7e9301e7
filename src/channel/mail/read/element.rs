//! What an HTML element means for the text in it.

use super::tag::Tag;

/// Parts of the names (class, id and the like) that clients give to a container which holds only earlier mail.
const HISTORY: [&str; 12] = [
    "blockquote",
    "-original",
    "history_container",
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
const THREAD: [&str; 4] = ["forward-container", "zmail_extra", "replysection", "includetail"];
/// The same for one that a client leaves standing around the sender's own words when they delete the quote.
const LOOSE_THREAD: [&str; 1] = ["quote"];
const SIGNATURE: [&str; 6] = ["signature", "__sig_", "moz-txt-sig", "_rc_sig", "mb_sig", "sigid"];
/// Names for what has a signature, or has none, and is not one.
const NO_SIGNATURE: [&str; 4] = ["nosignature", "no-signature", "has-signature", "with-signature"];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Content {
    #[default]
    Own,
    Quoted,
    /// The header of earlier mail, which follows it unmarked.
    Header,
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
    pub is_history_unless_quoting: bool,
    /// It has a line along its top, as the header of earlier mail often has.
    pub is_ruled: bool,
    /// Apple marks where a signature starts, and not the signature itself.
    pub precedes_signature: bool,
}

/// An inline style, in lower case.
struct Style<'t>(&'t str);

impl Style<'_> {
    fn get(&self, property: &str) -> Option<&str> {
        if !self.0.contains(property) {
            return None;
        }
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
            // Word draws bullets and smileys with letters.
            || self.says("mso-list", "ignore")
            || self.says("font-family", "wingdings")
    }

    /// A bar down one side and no other, with none of a warning banner's colour.
    fn has_quote_bar(&self) -> bool {
        let bar = |side| self.says(side, "solid") && !self.get(side).is_some_and(|value| value.starts_with('0'));
        bar("border-left") != bar("border-right") && !self.0.contains("background")
    }
}

impl Layout {
    pub fn of(name: &str) -> Self {
        match name {
            "p" => Self::Paragraph,
            "td" | "th" => Self::Cell,
            "div" | "ul" | "ol" | "li" | "dl" | "dt" | "dd" | "table" | "tr" | "caption" | "pre" | "blockquote" => {
                Self::Block
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "address" | "article" | "section" | "header" => Self::Block,
            "footer" | "center" | "figure" | "main" | "aside" => Self::Block,
            _ => Self::Inline,
        }
    }
}

impl Element {
    /// `struck` holds the classes that the message's style sheet strikes out.
    pub fn of(tag: &Tag, struck: &[String]) -> Self {
        let (name, style) = (&*tag.name, Style(&tag.style));
        let is_tight = || tag.is_called(&["mso"]) || style.is_zero("margin") || style.is_zero("margin-bottom");
        Self {
            layout: match Layout::of(name) {
                Layout::Paragraph if is_tight() => Layout::Block,
                Layout::Inline if style.get("display") == Some("block") => Layout::Block,
                layout => layout,
            },
            content: if is_unread(tag, &style, struck) {
                Content::Unread
            } else if tag.is_called(&["divrplyfwdmsg"]) {
                Content::Header
            } else if is_quote(tag, &style) {
                Content::Quoted
            } else {
                Content::Own
            },
            keeps_line_breaks: matches!(name, "pre" | "textarea" | "xmp") || style.says("white-space", "pre"),
            is_thread: name == "div" && (tag.is_called(&THREAD) || tag.is_called(&LOOSE_THREAD)),
            is_history_unless_quoting: name == "div" && tag.is_called(&THREAD),
            is_ruled: name == "hr"
                || name == "div" && (style.says("border-top", "solid") || style.says("border-top-style", "solid")),
            precedes_signature: name == "br" && tag.is_called(&["beginningofsignature"]),
        }
    }
}

fn is_unread(tag: &Tag, style: &Style, struck: &[String]) -> bool {
    // Fastmail numbers its signatures.
    let is_numbered = |word: &str| word.strip_prefix("sig").is_some_and(|number| number.parse::<u64>().is_ok());
    matches!(&*tag.name, "s" | "strike" | "del" | "style" | "script" | "title" | "xml" | "template" | "rt")
        || matches!(&*tag.name, "sign" | "signature")
        || tag.is_hidden
        || style.hides()
        || tag.name == "span" && style.is_zero("font-size")
        || tag.name != "body" && tag.is_called(&SIGNATURE) && !tag.is_called(&NO_SIGNATURE)
        || tag.labels.split(' ').any(|word| is_numbered(word) || struck.iter().any(|class| class == word))
}

fn is_quote(tag: &Tag, style: &Style) -> bool {
    if tag.name != "blockquote" {
        return tag.is_cited || tag.is_called(&HISTORY) || tag.name == "div" && style.has_quote_bar();
    }
    // The indent button makes a blockquote too: Gmail's has no bar, and Outlook's no name and no margins.
    let outlooks = tag.labels.is_empty() && style.is_zero("margin-top") && style.get("margin-left").is_none();
    let indents = !style.0.contains("solid") && (style.says("border", "none") || outlooks);
    tag.is_cited || !indents
}

/// The classes that a style sheet strikes out.
pub fn struck_classes(sheet: &str) -> impl Iterator<Item = String> {
    let rules = sheet.split('}').filter_map(|rule| rule.rsplit_once('{'));
    let selectors = rules.filter(|(_, style)| style.contains("line-through")).flat_map(|(names, _)| names.split(','));
    let classes = selectors.filter_map(|selector| Some(selector.rsplit_once('.')?.1.trim().to_ascii_lowercase()));
    classes.filter(|class| !class.is_empty())
}
