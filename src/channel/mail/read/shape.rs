//! Things that look the same in every language: addresses, dates, times, fields and rules.

const DASHES: [char; 8] = ['-', '_', '=', '—', '–', '‐', '─', '~'];

pub fn has_address(text: &str) -> bool {
    let mut sides = text.split('@').zip(text.split('@').skip(1));
    sides.any(|(before, after)| {
        let domain = after.split(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-')).next().unwrap_or_default();
        before.ends_with(char::is_alphanumeric) && domain.trim_end_matches('.').contains('.')
    })
}

/// An address in brackets, as a client writes it and a person seldom does.
pub fn has_mailbox(text: &str) -> bool {
    text.split(['<', '[', '('])
        .skip(1)
        .filter_map(|rest| rest.split_once(['>', ']', ')']))
        .any(|(inside, _)| has_address(inside))
}

/// Each run of digits, as its length, with the character that joins it to the next run if only one does.
fn numbers(text: &str) -> Vec<(usize, Option<char>)> {
    let mut numbers = Vec::new();
    let mut rest = text.trim_start_matches(|c: char| !c.is_numeric());
    while !rest.is_empty() {
        let after = rest.trim_start_matches(char::is_numeric);
        let next = after.trim_start_matches(|c: char| !c.is_numeric());
        let digits = rest.chars().take_while(|c| c.is_numeric()).count();
        numbers.push((digits, after.chars().next().filter(|joint| after.len() - next.len() == joint.len_utf8())));
        rest = next;
    }
    numbers
}

/// A year and another number, or three numbers joined as in 3/3/26.
pub fn has_date(text: &str) -> bool {
    let numbers = numbers(text);
    numbers.len() > 1 && numbers.iter().any(|(digits, _)| *digits == 4)
        || numbers
            .windows(3)
            .any(|run| matches!(run, [(1..=2, Some('/' | '.' | '-')), (1..=2, Some('/' | '.' | '-')), (2, _)]))
}

pub fn has_time(text: &str) -> bool {
    numbers(text).windows(2).any(|run| matches!(run, [(1..=2, Some(':' | '：' | '.' | 'h' | '時' | '时')), (2, _)]))
}

/// A telephone number, an address or a link.
pub fn has_contact(text: &str) -> bool {
    const SHORTEST_NUMBER: usize = 9;
    let digits = |run: &str| run.chars().filter(char::is_ascii_digit).count();
    let mut runs = text.split(|c: char| !c.is_ascii_digit() && !" -.()/\u{a0}".contains(c));
    has_address(text) || text.contains("://") || text.contains("www.") || runs.any(|run| digits(run) >= SHORTEST_NUMBER)
}

/// The label and the value of a line such as "Sent: Tuesday".
pub fn field(line: &str) -> Option<(&str, &str)> {
    const LONGEST_LABEL: usize = 24;
    let (label, value) = line.split_once([':', '：'])?;
    let label = label.trim_matches(|c: char| c.is_whitespace() || c == '*');
    let plain = !label.contains(|c: char| c.is_numeric() || c.is_ascii_punctuation() && c != '-');
    (plain && label.starts_with(char::is_alphabetic) && label.chars().count() <= LONGEST_LABEL)
        .then_some((label, value))
}

/// A line of nothing but dashes.
pub fn is_rule(line: &str) -> bool {
    line.trim().chars().count() > 2 && line.trim().trim_matches(|c| DASHES.contains(&c) || c == '*').is_empty()
}

/// The words of a line such as "----- Original Message -----".
pub fn banner(line: &str) -> Option<&str> {
    let line = line.trim().trim_matches('*');
    let inside = line.strip_prefix(DASHES)?.strip_prefix(DASHES)?.strip_suffix(DASHES)?.strip_suffix(DASHES)?;
    Some(inside.trim_matches(DASHES).trim()).filter(|words| !words.is_empty())
}

/// ">>> NAME DATE TIME >>>", which is no quoted line.
pub fn is_between_arrows(line: &str) -> bool {
    let inside = line.trim().strip_prefix(">>> ").and_then(|rest| rest.strip_suffix(" >>>"));
    inside.is_some_and(|inside| !inside.starts_with('>') && has_date(inside))
}
