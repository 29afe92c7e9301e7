//! Discourse refuses a post of under 20 characters, so members pad `confirm` or `pass` until it is taken.

/// A longer post needs no padding, so whatever is in it was meant.
const LONGEST_PADDED: usize = 100;
const SHORTEST_RUN: usize = 4;

pub fn strip(lines: &mut [String]) {
    if lines.iter().map(|line| line.chars().count()).sum::<usize>() > LONGEST_PADDED {
        return;
    }
    let stripped: Vec<_> = lines.iter().map(|line| without_padding(line).to_owned()).collect();
    if stripped.iter().any(|line| !line.is_empty()) {
        lines.clone_from_slice(&stripped);
    }
}

fn without_padding(mut line: &str) -> &str {
    while let Some(rest) = without_remark(line).or_else(|| without_run(line)) {
        line = rest.trim_end();
    }
    line
}

/// Such as `(20 characters)` at the end of the line, or `padding` as all of it.
fn without_remark(line: &str) -> Option<&str> {
    let opening = match line.chars().next_back()? {
        ')' => line.rfind('('),
        ']' => line.rfind('['),
        '>' => line.rfind('<'),
        _ => None,
    };
    let (rest, remark) = line.split_at(opening.unwrap_or(0));
    let remark = remark.to_lowercase();
    let words: Vec<_> = remark.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_about_length = |word: &&str| ["padding", "filler", "char", "chars", "characters"].contains(word);
    let is_padding = match opening {
        // The forum shows nothing of a tag that it does not know.
        Some(_) => remark.starts_with('<') || words.iter().any(is_about_length),
        None => !words.is_empty() && words.iter().all(is_about_length),
    };
    is_padding.then_some(rest)
}

/// Dots or dashes at the end, or a last word of one letter over and over.
fn without_run(line: &str) -> Option<&str> {
    let last = line.chars().next_back()?;
    let rest = match last {
        _ if last.is_alphabetic() => {
            Some(line.trim_end_matches(last)).filter(|it| it.is_empty() || it.ends_with(' '))?
        }
        _ => line.trim_end_matches(|c: char| c.is_whitespace() || ".…-–—_~*=!".contains(c)),
    };
    (line[rest.len()..].chars().count() >= SHORTEST_RUN).then_some(rest)
}
