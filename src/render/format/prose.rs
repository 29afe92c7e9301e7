//! The GM's prose as Markdown: tables, emphasis and headings count, and all else stays as it was typed.
//!
//! Whole Markdown would join lines, renumber lists, swallow some lines and let an open fence run on into the sheet.

use crate::engine::enclosure::{self, LITERAL, Piece};
use crate::engine::rows::{is_row, is_ruling};
use crate::render::escape;

/// Cells past these would be padding for rows that lack them, which grows with the square of the text.
const MOST_COLUMNS: usize = 100;
const LINE_BREAK: &str = "&#10;";

pub fn markdown(prose: &str) -> String {
    let lines: Vec<&str> = prose.lines().collect();
    let mut blocks = Vec::new();
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        let mut text = Vec::new();
        for run in paragraph.chunk_by(|above, below| is_row(above) && is_row(below)) {
            match table(run).or_else(|| heading(run)) {
                Some(block) => blocks.extend([std::mem::take(&mut text).join(LINE_BREAK), block]),
                None => text.extend(run.iter().map(|line| inline(line))),
            }
        }
        blocks.push(text.join(LINE_BREAK));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn heading(lines: &[&str]) -> Option<String> {
    let [line] = lines else { return None };
    let words = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    Some(format!("### {}", inline(words.trim())))
}

/// Rows with bars and a ruling under the first, or cells with tabs between them as a spreadsheet pastes them.
fn table(lines: &[&str]) -> Option<String> {
    let [head, second, rest @ ..] = lines else { return None };
    let (mut rows, ruling): (Vec<Vec<&str>>, _) = if is_ruling(second) && !rest.is_empty() {
        ([head].into_iter().chain(rest).map(|line| between_bars(line)).collect(), between_bars(second))
    } else if lines.iter().all(|line| line.contains('\t')) {
        (lines.iter().map(|line| line.split('\t').map(str::trim).collect()).collect(), Vec::new())
    } else {
        return None;
    };
    let width = rows.iter().map(Vec::len).max().filter(|width| *width <= MOST_COLUMNS)?;
    // An empty corner cell is lost wherever a text is trimmed.
    if ruling.is_empty() && rows[0].len() + 1 == width && rows[0].first() != Some(&"") {
        rows[0].insert(0, "");
    }
    let alignment = |column: usize| match ruling.get(column).map(|rule| (rule.starts_with(':'), rule.ends_with(':'))) {
        Some((true, true)) => ":-:",
        Some((true, false)) => ":--",
        Some((false, true)) => "--:",
        _ if rows.iter().skip(1).filter_map(|row| row.get(column)).all(|cell| is_figure(cell)) => "--:",
        _ => "---",
    };
    let line = |cell: &dyn Fn(usize) -> String| format!("| {} |", (0..width).map(cell).collect::<Vec<_>>().join(" | "));
    let mut lines: Vec<String> =
        rows.iter().map(|row| line(&|column| row.get(column).map(|cell| inline(cell)).unwrap_or_default())).collect();
    lines.insert(1, line(&|column| alignment(column).into()));
    Some(lines.join("\n"))
}

fn between_bars(line: &str) -> Vec<&str> {
    let line = line.trim();
    let line = line.strip_prefix('|').unwrap_or(line);
    let mut previous = ' ';
    let is_bar = |c: char| !matches!(std::mem::replace(&mut previous, c), '\\' | LITERAL) && c == '|';
    let mut cells: Vec<&str> = line.split(is_bar).map(str::trim).collect();
    cells.pop_if(|last| last.is_empty());
    cells
}

fn is_figure(cell: &str) -> bool {
    !cell.contains(char::is_alphabetic)
}

fn inline(line: &str) -> String {
    let piece = |piece| match piece {
        Piece::Text(text) => emphasised(text),
        Piece::File(file) => escape::encoded(&file.mark()),
    };
    enclosure::pieces(line).map(piece).collect()
}

/// All is escaped but the stars and underscores that can open or close emphasis. Those in `2*3` and `a_b` cannot.
fn emphasised(text: &str) -> String {
    let mut markdown = String::new();
    let mut plain = String::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let before = text[..text.len() - rest.len()].chars().next_back();
        rest = &rest[c.len_utf8()..];
        let next = rest.chars().next();
        if let Some(next) = next.filter(|next| c == LITERAL || c == '\\' && "*_|#".contains(*next)) {
            plain.push(next);
            rest = &rest[next.len_utf8()..];
        } else if c == '*' || c == '_' {
            let after = rest.trim_start_matches(['*', '_']);
            let run = &text[text.len() - rest.len() - 1..text.len() - after.len()];
            rest = after;
            let sides = [before, after.chars().next()];
            let is_inside_word = sides.iter().all(|side| side.is_some_and(char::is_alphanumeric));
            let stands_alone = sides.iter().all(|side| side.is_none_or(char::is_whitespace));
            if is_inside_word || stands_alone {
                plain.push_str(run);
            } else {
                markdown.push_str(&escaped_between_words(&std::mem::take(&mut plain), !markdown.is_empty()));
                markdown.push_str(run);
            }
        } else {
            plain.push(c);
        }
    }
    let last = escaped_between_words(&plain, !markdown.is_empty());
    markdown + last.as_str()
}

/// A space beside a star must stay a space, since Markdown goes by it.
fn escaped_between_words(text: &str, follows_star: bool) -> String {
    let words = if follows_star { text.trim_matches(' ') } else { text.trim_end_matches(' ') };
    let before = if follows_star && text.starts_with(' ') { " " } else { "" };
    let after = if text.ends_with(' ') && !words.is_empty() { " " } else { "" };
    format!("{before}{}{after}", escape::encoded(words))
}

#[cfg(test)]
mod tests {
    use super::super::{Format, convert, fragment};
    use super::*;

    fn as_text(prose: &str) -> String {
        convert(&markdown(prose), Format::Text, &|_| None)
    }

    #[test]
    fn what_is_no_markup_stays_as_typed() {
        let typed =
            "3. Rain\n7. Sun, 2*3*4 = 24, snake_case_name\n[red]: hello\n<!-- <b>x</b>\n```\n* * *\n- a | b\n#1 &amp;";
        assert_eq!(as_text(typed), typed);
        assert_eq!(as_text("\\*a\\* \u{2060}*b\u{2060}*"), "*a* *b*");
    }

    #[test]
    fn emphasis_and_headings_count() {
        let html = fragment(&markdown("# War\nA **big (very) win!** and _a loss_, *so*."), &|_| None);
        assert!(html.contains(">War</h3>"), "{html}");
        assert!(html.contains("A <strong>big (very) win!</strong> and <em>a loss</em>, <em>so</em>."), "{html}");
    }

    #[test]
    fn bars_and_pasted_cells_make_the_same_table() {
        let table = "Stocks:\n\n      Gold  Note\n----  ----  ----\nred      5  a|b\nblue    12\n\nEnd.";
        assert_eq!(as_text("Stocks:\n| | Gold | Note |\n|-|-|-|\n| red | 5 | a\\|b |\n| blue | 12 |\nEnd."), table);
        assert_eq!(as_text("Stocks:\n\tGold\tNote\nred\t5\ta|b\nblue\t12\nEnd."), table);
        assert_eq!(as_text("Stocks:\nGold\tNote\nred\t5\ta|b\nblue\t12\nEnd."), table);
    }
}
