//! Finds open orders, such as votes, in what someone says in public.
//!
//! A post is mostly talk, and much of that is about votes. So an order counts only if it is marked as one or opens a
//! sentence. What may have been meant as one is an attempt with a fault, so that its writer is asked.

mod names;
mod setting;
mod tags;
#[cfg(test)]
mod tests;
mod words;

use names::{Naming, Roster};
use setting::{Lead, Setting};
use words::{Word, is_in};

use super::grammar::{Attempt, Manner, fold};
use super::{Seat, Table};

/// The most words after its verb that an order is looked for in.
const LONGEST_ORDER: usize = 8;
const MOST_ATTEMPTS: usize = 20;
/// Between a verb and its target.
const LINKS: &str = "for on against to out off is stays goes eliminate lynch";
/// These may follow an order without changing it.
const SEQUELS: &str = "because cause bc since as for now today again then instead too obviously obv tbh imo lol";
/// After a name, these make it one of several, or the subject of a sentence.
const CONTINUATIONS: &str = "or is isnt was wasnt has had would seems looks";
/// After the verb, these make it a noun.
const COMPOUNDS: &str = "count counts tally analysis history record records pattern patterns was has";
const ASKING: &str = "please pls plz can could may request requesting need get post give mod gm";

#[derive(Debug, Default)]
pub struct Heard {
    pub attempts: Vec<Attempt>,
    /// It asks how the count stands.
    pub asks_for_count: bool,
    /// It has words that are neither.
    pub has_talk: bool,
}

/// A word that starts an open order.
struct Verb {
    key: String,
    /// The pattern's own.
    canonical: String,
    /// It is only one of the form's synonyms, and people use those in talk.
    is_synonym: bool,
}

struct Reader<'t> {
    table: &'t dyn Table,
    verbs: Vec<Verb>,
    roster: Roster,
}

/// What follows a verb.
enum Target {
    /// The order, and how many words it took.
    Sure(String, usize),
    /// Why there is none, and the likeliest.
    Unsure(String, Option<String>),
}

/// `**` marks bold in the lines. `aliases` are further names that the seats go by.
pub fn read(table: &dyn Table, lines: &[String], aliases: &[(String, Seat)]) -> Heard {
    let reader = Reader { table, verbs: verbs(table), roster: Roster::new(table, aliases) };
    let mut heard = Heard::default();
    let lines = words::split(&tags::spelt_out(lines, &|name| reader.verbs.iter().any(|verb| verb.key == name)));
    let mut rest = &lines[..];
    while let [line, below @ ..] = rest {
        rest = below;
        // "VOTE:", with the name on the next line.
        let announces = matches!(&line[..], [only] if only.trail.contains(':') && reader.needs_target(only));
        if let Some((next, after)) =
            below.split_first().filter(|(next, _)| announces && reader.verb(&next[0]).is_none())
        {
            reader.line(&[&line[..], next].concat(), &mut heard);
            rest = after;
        } else {
            reader.line(line, &mut heard);
        }
    }
    // The last are the ones that stand.
    heard.attempts.drain(..heard.attempts.len().saturating_sub(MOST_ATTEMPTS));
    heard
}

fn verbs(table: &dyn Table) -> Vec<Verb> {
    let mut verbs = Vec::new();
    for form in table.rules().grammar().forms().filter(|form| form.manner == Manner::Open) {
        let first_words = [&form.pattern].into_iter().chain(&form.also).filter_map(|it| it.split([' ', ':']).next());
        let own: Vec<&str> = first_words.filter(|word| !word.starts_with('<')).flat_map(|it| it.split('|')).collect();
        verbs.extend(own.iter().map(|verb| Verb { key: fold(verb), canonical: (*verb).into(), is_synonym: false }));
        let Some(canonical) = own.first() else { continue };
        let synonyms = form.verbs.iter().filter(|verb| !verb.contains([' ', '?']));
        verbs.extend(synonyms.map(|verb| Verb { key: fold(verb), canonical: (*canonical).into(), is_synonym: true }));
    }
    verbs
}

impl Reader<'_> {
    fn order(&self, line: &str) -> Result<String, String> {
        match self.table.manner(line)? {
            (order, Manner::Open) => Ok(order),
            _ => Err("That order is not public.".into()),
        }
    }

    fn verb(&self, word: &Word) -> Option<&Verb> {
        let participle = |verb: &&Verb| word.key.strip_suffix("ing") == Some(verb.key.trim_end_matches('e'));
        self.verbs.iter().find(|verb| verb.key == word.key).or_else(|| self.verbs.iter().find(participle))
    }

    fn needs_target(&self, word: &Word) -> bool {
        self.verb(word).is_some_and(|verb| self.order(&verb.canonical).is_err())
    }

    fn line(&self, line: &[Word], heard: &mut Heard) {
        if self.asks_for_count(line) {
            heard.asks_for_count = true;
            if line.len() <= 3 {
                return;
            }
        }
        // Where the last order ended, and how many words the orders took.
        let mut start = 0;
        let mut used = 0;
        for at in 0..line.len() {
            if at >= start
                && let Some((attempt, end)) = self.attempt(line, start, at).or_else(|| self.slip(line, at))
            {
                heard.attempts.push(attempt);
                used += end - at;
                start = end;
            }
        }
        if used == 0
            && let Some(attempt) = self.verbless(line)
        {
            return heard.attempts.push(attempt);
        }
        heard.has_talk |= used < line.len();
    }

    fn asks_for_count(&self, line: &[Word]) -> bool {
        let is_count = |word: &Word| is_in("count tally", &word.key);
        let is_joined = |word: &Word| self.verbs.iter().any(|verb| word.key.strip_prefix(&verb.key) == Some("count"));
        let names_it = line.iter().any(|word| word.key == "vc" || is_joined(word))
            || line.windows(2).any(|pair| self.verb(&pair[0]).is_some() && is_count(&pair[1]));
        let is_asking = |word: &Word| is_in(ASKING, &word.key);
        let others = line.iter().filter(|word| !is_asking(word)).count();
        match names_it {
            true => others <= 2 || line.iter().any(|word| is_asking(word) || word.trail.contains('?')),
            false => others == 1 && line.iter().any(is_count),
        }
    }

    /// The order whose verb is at `at`, and where it ends. The words before `start` belong to another.
    fn attempt(&self, line: &[Word], start: usize, at: usize) -> Option<(Attempt, usize)> {
        let verb = self.verb(&line[at])?;
        let setting = Setting::of(line, start, at, &|word| self.roster.knows(&word.key));
        let tail = self.tail(line, at);
        let links = tail.iter().take_while(|word| is_in(LINKS, &word.key)).count();
        let is_noun = tail.first().is_some_and(|word| is_in(COMPOUNDS, &word.key));
        if is_noun || !setting.is_marked && (verb.is_synonym || setting.lead == Lead::Talk) {
            return None;
        }
        let (target, links) = match self.target(verb, tail) {
            sure @ Target::Sure(_, 1..) => (sure, 0),
            _ => (self.target(verb, &tail[links..]), links),
        };
        let text = words::written(&line[at..=at + tail.len()]);
        let is_plain = setting.lead == Lead::Opens && line[at].key == verb.key;
        match target {
            Target::Sure(order, taken) => {
                let rest = &tail[links + taken..];
                let end = at + 1 + links + taken;
                let is_meant = setting.is_marked && !self.goes_on(rest)
                    || is_plain && rest.first().is_none_or(|word| is_in(SEQUELS, &word.key));
                if is_meant && !setting.is_doubtful {
                    return Some((Attempt::new(text, Ok(order)), end));
                }
                let is_talk = setting.is_reported || setting.is_doubtful && !setting.is_marked && !is_plain;
                (!is_talk).then(|| (unclear(text, order), end))
            }
            Target::Unsure(why, likeliest) => {
                let is_terse = likeliest.is_some() || (1..=2).contains(&(tail.len() - links)) || line.len() == 1;
                let is_meant = match setting.is_marked {
                    true => setting.lead != Lead::Talk || !tail.is_empty(),
                    false => is_plain && is_terse && !setting.is_doubtful,
                };
                let attempt = Attempt::faulty(text, why, Vec::from_iter(likeliest));
                (is_meant && !setting.is_reported).then_some((attempt, at + 1 + tail.len()))
            }
        }
    }

    /// The words after a verb, as far as its clause, its bold type or the next order.
    fn tail<'l>(&self, line: &'l [Word], at: usize) -> &'l [Word] {
        let after = &line[at + 1..];
        let is_cut_off = line[at].trail.contains(['.', '!', '?', ';', ',']) && !line[at].trail.contains("..");
        let is_bold = after.first().is_some_and(|word| word.is_bold);
        let mut length = 0;
        for word in after.iter().take(if is_cut_off { 0 } else { LONGEST_ORDER }) {
            let is_next_order = self.verb(word).is_some_and(|verb| !verb.is_synonym);
            if is_next_order || is_bold && !word.is_bold {
                break;
            }
            length += 1;
            if word.ends_clause() {
                break;
            }
        }
        let joins_next = length > 0 && is_in("and then", &after[length - 1].key);
        &after[..length - usize::from(joins_next)]
    }

    /// Whether the words after a target put it in doubt.
    fn goes_on(&self, rest: &[Word]) -> bool {
        match rest {
            [first, ..] if is_in(CONTINUATIONS, &first.key) => true,
            [first, second, ..] if first.key == "and" => self.roster.knows(&second.key),
            [only] => self.roster.knows(&only.key),
            [first, ..] => first.lead.contains(['/', '&']),
            [] => false,
        }
    }

    fn target(&self, verb: &Verb, tail: &[Word]) -> Target {
        let with = |words: &str| self.order(format!("{} {words}", verb.canonical).trim_end());
        let exact = (1..=tail.len()).rev().find_map(|taken| Some((with(&words::joined(&tail[..taken])).ok()?, taken)));
        if let Some((order, taken)) = exact {
            return Target::Sure(order, taken);
        }
        let named = tail.iter().position(|word| is_in(SEQUELS, &word.key)).unwrap_or(tail.len());
        let typed = words::joined(&tail[..named]);
        let naming = self.roster.find(tail, named);
        if let Naming::Sure(seat, taken) = &naming
            && let Ok(order) = with(seat.as_str())
        {
            return Target::Sure(order, *taken);
        }
        match (with(""), naming) {
            (Ok(order), _) => Target::Sure(order, 0),
            (_, Naming::Several(seats)) => {
                Target::Unsure(format!("'{typed}' could be {}. Please say which.", super::words::either(seats)), None)
            }
            (_, Naming::Near(seat)) => {
                Target::Unsure(format!("No player is called '{typed}'. Did you mean {seat}?"), with(seat.as_str()).ok())
            }
            _ => Target::Unsure(with(&typed).err().unwrap_or_default(), None),
        }
    }

    /// "vtoe: Quin" or "votequin", alone on its line or in bold.
    fn slip(&self, line: &[Word], at: usize) -> Option<(Attempt, usize)> {
        let word = &line[at];
        let mut verbs = self.verbs.iter().filter(|verb| !verb.is_synonym && verb.key.get(..1) == word.key.get(..1));
        verbs.find_map(|verb| {
            let is_past = word.key.strip_prefix(&verb.key).is_some_and(|ending| is_in("d s r ed", ending));
            let (name, end) = match word.key.strip_prefix(&verb.key).filter(|rest| self.roster.knows(rest)) {
                Some(name) => (name, at + 1),
                None if !is_past && strsim::osa_distance(&word.key, &verb.key) == 1 => {
                    (&*line.get(at + 1)?.key, at + 2)
                }
                None => return None,
            };
            let stands_out = end - at == line.len() || word.is_bold;
            let order = self.order(&format!("{} {name}", verb.canonical)).ok().filter(|_| stands_out)?;
            Some((unclear(words::written(&line[at..end]), order), end))
        })
    }

    /// An open order with no verb must be all of its line.
    fn verbless(&self, line: &[Word]) -> Option<Attempt> {
        let is_asked = line.last()?.trail.contains('?');
        let text = words::joined(Some(line).filter(|_| line.len() <= LONGEST_ORDER && !is_asked)?);
        let order = self.order(&text).ok().filter(|_| self.verb(&line[0]).is_none())?;
        Some(Attempt::new(text, Ok(order)))
    }
}

fn unclear(text: String, order: String) -> Attempt {
    let why =
        format!("It is not clear that you meant this to count. If you did, write '{order}' on a line of its own.");
    Attempt::faulty(text, why, vec![order])
}
