//! Markdown, as people type it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Marks, introduces_quote, is_quoted};

pub(super) fn plain(post: &str, marks: Marks) -> String {
    let source = unstruck(&unquoted(post));
    let mut text = String::new();
    let mut hidden = 0_usize;
    for event in Parser::new_ext(&source, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Start(Tag::Image { .. } | Tag::BlockQuote(_)) => hidden += 1,
            Event::End(TagEnd::Image | TagEnd::BlockQuote(_)) => hidden = hidden.saturating_sub(1),
            _ if hidden > 0 => {}
            Event::Start(Tag::Strong | Tag::Heading { .. }) | Event::End(TagEnd::Strong) if marks == Marks::Kept => {
                text.push_str("**");
            }
            Event::Code(code) if marks == Marks::Kept => text.extend(["\"", &code, "\""]),
            Event::Text(words) | Event::Code(words) | Event::Html(words) | Event::InlineHtml(words) => {
                text.push_str(&words);
            }
            Event::End(TagEnd::TableCell) => text.push(' '),
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::List(_))
            | Event::End(TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => text.push('\n'),
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_) | TagEnd::CodeBlock)
            | Event::End(TagEnd::HtmlBlock | TagEnd::Table) => text.push_str("\n\n"),
            _ => {}
        }
    }
    text
}

/// Only marked lines go. Markdown would also count a line typed straight under a quote as part of it, but a forum's
/// Quote button marks every line, so that one is the writer's own.
fn unquoted(post: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for line in post.lines().map(str::trim) {
        if is_quoted(line) {
            while kept.pop_if(|last| last.is_empty()).is_some() {}
            kept.pop_if(|last| introduces_quote(last));
            kept.push("");
        } else {
            kept.push(unspoiled(line));
        }
    }
    kept.join("\n")
}

fn unspoiled(line: &str) -> &str {
    let line = line.strip_prefix(">!").or(line.strip_prefix("||")).unwrap_or(line);
    line.strip_suffix("!<").or(line.strip_suffix("||")).unwrap_or(line).trim()
}

/// More lenient than Markdown, which would let `~~this ~~` stand, or a strike-out that spans list items.
fn unstruck(post: &str) -> String {
    let mut text = String::new();
    let mut rest = post;
    while let Some((before, struck)) = split_at_mark(rest) {
        let Some((inside, after)) = split_at_mark(struck) else { break };
        text.push_str(before);
        if inside.starts_with(char::is_whitespace) && inside.contains('\n') {
            text.push_str("~~");
            rest = struck;
        } else {
            text.extend(inside.matches('\n'));
            rest = after;
        }
    }
    text + rest
}

/// The text on each side of the first `~~`. Three tildes or more are a fence, or an ornament.
fn split_at_mark(text: &str) -> Option<(&str, &str)> {
    let mut marks = text.match_indices("~~").filter_map(|(at, _)| Some((text.get(..at)?, text.get(at + 2..)?)));
    marks.find(|(before, after)| !before.ends_with(['~', '\\']) && !after.starts_with('~'))
}
