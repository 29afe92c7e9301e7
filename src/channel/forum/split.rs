//! Cuts a document, as Markdown or BBCode, into posts that a forum will take and that each read well alone.

/// Forums count UTF-16 units, or characters, which are never more.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Parts of at most `limit`, cut between paragraphs where possible, else between lines, else between words.
pub fn split(text: &str, limit: usize) -> Vec<String> {
    let mut parts = Parts { limit, ..Parts::default() };
    for passage in passages(text) {
        let size: usize = passage.iter().map(|line| length(line) + 1).sum();
        if size <= limit && parts.used + size > limit || parts.used > limit / 2 && size > limit {
            parts.cut();
        }
        passage.into_iter().for_each(|line| parts.add_line(line));
    }
    parts.cut();
    parts.done
}

/// Runs of lines that belong together: a paragraph, list, table or code block, with whatever introduces it.
fn passages(text: &str) -> Vec<Vec<&str>> {
    let mut passages = Vec::new();
    let mut passage: Vec<&str> = Vec::new();
    let mut open = Open::default();
    for line in text.lines() {
        let introduces = |last: &&str| last.starts_with('#') || last.ends_with("[/b]") || last.ends_with(':');
        let ends = line.is_empty() && open.closing().is_empty() && !passage.last().is_some_and(introduces);
        open.pass(line);
        passage.push(line);
        if ends {
            passages.push(std::mem::take(&mut passage));
        }
    }
    passages.push(passage);
    passages
}

/// What a cut would leave open.
#[derive(Clone, Default)]
struct Open {
    /// The line that opened a Markdown code block.
    fence: Option<String>,
    quotes: usize,
    code: bool,
    /// A Markdown table's first two lines.
    table_head: Vec<String>,
}

fn bare(fence: &str) -> &str {
    fence.trim_end_matches(|c| c != '`')
}

impl Open {
    fn pass(&mut self, line: &str) {
        if let Some(fence) = &self.fence {
            if line == bare(fence) {
                self.fence = None;
            }
        } else if self.code {
            self.code = !line.contains("[/code]");
            self.quotes = self.quotes.saturating_sub(line.matches("[/quote]").count());
        } else if line.trim_start_matches([' ', '>']).starts_with("```") && line.ends_with("text") {
            self.fence = Some(line.into());
        } else {
            self.code = line.ends_with("[code]");
            self.quotes =
                (self.quotes + line.matches("[quote]").count()).saturating_sub(line.matches("[/quote]").count());
            match (line.starts_with("| "), self.table_head.len()) {
                (true, 0 | 1) => self.table_head.push(line.into()),
                (true, _) => {}
                (false, _) => self.table_head.clear(),
            }
        }
    }

    fn closing(&self) -> String {
        let fence = self.fence.as_deref().map(|fence| format!("\n{}", bare(fence))).unwrap_or_default();
        format!("{fence}{}{}", if self.code { "\n[/code]" } else { "" }, "[/quote]".repeat(self.quotes))
    }

    fn reopening(&self) -> String {
        let lines = self.fence.iter().chain(&self.table_head).map(String::as_str).chain(self.code.then_some("[code]"));
        "[quote]".repeat(self.quotes) + lines.flat_map(|line| [line, "\n"]).collect::<String>().as_str()
    }
}

#[derive(Default)]
struct Parts {
    limit: usize,
    done: Vec<String>,
    part: String,
    used: usize,
    /// Whether the part holds more than what was reopened.
    begun: bool,
    open: Open,
}

impl Parts {
    fn add_line(&mut self, mut line: &str) {
        let mut after = self.open.clone();
        after.pass(line);
        let reserved = length(&after.closing()).max(length(&self.open.closing()));
        if line.is_empty() && (!self.begun || self.used + reserved >= self.limit) {
            self.open = after;
            return;
        }
        if self.used + length(line) + reserved > self.limit {
            self.cut();
        }
        loop {
            if !self.begun {
                // A table's head can be too wide to repeat.
                self.part =
                    Some(self.open.reopening()).filter(|text| length(text) <= self.limit / 2).unwrap_or_default();
                self.used = length(&self.part);
            }
            let (head, rest) = fitting(line, self.limit.saturating_sub(self.used + reserved));
            self.part.extend([head, "\n"]);
            self.used += length(head) + 1;
            self.begun = true;
            if rest.is_empty() {
                break;
            }
            self.open.quotes += head.matches("[quote]").count();
            self.cut();
            line = rest;
        }
        self.open = after;
    }

    fn cut(&mut self) {
        if std::mem::take(&mut self.begun) {
            let part = self.part.trim_end();
            // An odd backslash at the end is Markdown's line break, which would show with no line after it.
            let backslashes = part.len() - part.trim_end_matches('\\').len();
            let part = part
                .strip_suffix('\\')
                .filter(|_| backslashes % 2 == 1 && self.open.closing().is_empty())
                .unwrap_or(part);
            self.done.push(format!("{part}{}", self.open.closing()));
        }
        self.used = 0;
    }
}

/// As much of `line` as fits, but at least one character; and the rest.
fn fitting(line: &str, room: usize) -> (&str, &str) {
    let mut used = 0;
    let overflow = line.char_indices().find(|(at, c)| {
        used += c.len_utf16();
        used > room && *at > 0
    });
    let Some((end, _)) = overflow else { return (line, "") };
    let (head, _) = line.split_at(end);
    // A backslash or a zero-width space disarms its neighbour, so neither is parted from it.
    let whole = head.trim_end_matches(['\\', '@']).len();
    line.split_at(head.rfind(' ').map_or(if whole > 0 { whole } else { end }, |space| space + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(count: usize, row: &str) -> String {
        (1..=count).map(|number| row.replace('N', &number.to_string())).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn a_heading_stays_with_its_paragraph() {
        let text = "First words here.\n\n## Map\n\nSecond words.";
        assert_eq!(split(text, 100), [text]);
        assert_eq!(split(text, 30), ["First words here.", "## Map\n\nSecond words."]);
    }

    #[test]
    fn what_a_cut_leaves_open_is_closed_and_opened_again() {
        for (start, row, end) in [
            ("[code]\n", "claim N", "\n[/code]"),
            ("[quote]", "line N", "[/quote]"),
            ("```text\n", "claim N", "\n```"),
            ("| seat | funds |\n| --- | ---: |\n", "| red | N |", ""),
        ] {
            let parts = split(&format!("{start}{}{end}", rows(60, row)), 200);
            assert!(parts.len() > 2 && parts.iter().all(|part| length(part) <= 200), "{parts:?}");
            let inside = parts.iter().map(|part| part.strip_prefix(start).unwrap().strip_suffix(end).unwrap());
            assert_eq!(inside.collect::<Vec<_>>().join("\n"), rows(60, row));
        }
    }

    #[test]
    fn a_long_line_is_cut_between_words_and_counted_in_utf16() {
        let line = format!("{}{}", "\u{1f3b2}\u{1f3b2} ".repeat(100), "\u{1f3b2}".repeat(300));
        let parts = split(&line, 200);
        assert!(parts.iter().all(|part| length(part) <= 200));
        assert_eq!(parts[0], "\u{1f3b2}\u{1f3b2} ".repeat(40).trim_end());
        assert_eq!(parts.concat().replace(' ', ""), line.replace(' ', ""));
    }
}
