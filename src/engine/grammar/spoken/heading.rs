//! What a line that gives no order makes of those below it: "If Blue attacks:", "Last turn I sent:", "Day 3".

use super::english::{Joint, Role, is_in};
use super::faint::touches_the_game;
use super::sentence::{Sentence, leads_in};
use super::word::Word;
use super::{LONGEST_SENTENCE, Listener, values};
use crate::engine::grammar::tidy;

const PLANS: &str = "plan plans idea ideas thought thoughts thinking intention intentions preview wish wishlist goal goals \
    aims notes";
/// What a player sends in one turn.
const ORDERS: &str = "orders moves actions picks plays plan plans options day turn week";
const CHOICES: &str = "either options alternatives alternatively ideas possibilities backup backups fallback planb";
/// They head figures and results, which are given with no verb.
const NEWS: &str =
    "news update updates result results report numbers stats damage score outcome aftermath changes list";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    /// They are of another time, somebody else's, denied or asked about.
    Talk,
    /// It starts a question, which runs on to its mark.
    Question,
    Condition,
    /// It is the other branch of a condition, if there was one.
    Otherwise,
    Choice,
    /// It names a subject that is not the game's, so a bare noun below it may be anything.
    Subject,
    /// It is a part of each order.
    Part,
}

impl Listener<'_> {
    pub fn heading(&self, line: &str) -> Option<Heading> {
        let words = self.split(line);
        let words = words.split_inclusive(|word| word.stop.is_some()).next_back()?;
        let has_colon = line.trim_end_matches(['*', '_']).ends_with(':');
        if words.len() > LONGEST_SENTENCE {
            return None;
        }
        let sentence = Sentence::new(self, words);
        // "So", "I will" and "please" go on with the clause before them.
        let last = (0..sentence.clauses.len()).rfind(|at| !only_leads(sentence.body(*at))).unwrap_or_default();
        let (whole, body) = (sentence.whole(last), sentence.body(last));
        let is_open = words.last()?.stop.is_none();
        // In "no luck last turn, so:" and "Blue hit me, here goes:" the talk is over.
        let presents = |word: &Word| is_in("so anyway here", &word.key) && !word.follows_on() || word.key == "but";
        let own =
            words.rsplit(presents).next().filter(|_| words[0].key != "here" || words.len() > 3).unwrap_or_default();
        match () {
            _ if is_open && sets_a_condition(self, whole) => Some(Heading::Condition),
            _ if is_open && is_a_part(self, words) => Some(Heading::Part),
            _ if asks_which(words, has_colon) => Some(Heading::Talk),
            _ if is_open && offers_a_choice(words) => Some(Heading::Choice),
            _ if !has_colon => (is_open && words[0].role == Role::Asks).then_some(Heading::Question),
            _ if is_in("otherwise else", &whole[0].key) && body.is_empty() => Some(Heading::Otherwise),
            _ if is_denied(own) || is_of_another_time(own) || is_anothers(self, own) => Some(Heading::Talk),
            _ => is_a_subject(self, words).then_some(Heading::Subject),
        }
    }

    /// Whether a line says that it is for this turn, whatever it stands under.
    pub fn is_for_now(&self, line: &str) -> bool {
        self.split(line).iter().any(is_of_now)
    }

    /// "- a win", "2. 3 gangers".
    pub fn is_a_noun(&self, line: &str) -> bool {
        let (marks, rest) = line.split_at(line.len() - tidy::unmarked(line).len());
        marks.trim_end().ends_with(|c: char| c.is_ascii_digit())
            || self.split(rest).first().is_some_and(|first| first.role == Role::Article)
    }
}

fn is_of_now(word: &Word) -> bool {
    word.role == Role::Now || is_in("anyway meanwhile inthemeantime", &word.key)
}

fn only_leads(words: &[Word]) -> bool {
    words.iter().all(|word| leads_in(word) && word.role != Role::Hedge)
}

/// "If Blue attacks" and "if that fails" do, but not "if it's not too late".
pub fn sets_a_condition(listener: &Listener, words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| is_in("but and", &word.key)).count();
    let [first, rest @ ..] = &words[start..] else { return false };
    let opens =
        is_in("if onlyif butonly unless provided providing assuming incase aslongas solongas should", &first.key);
    let is_outcome =
        |word: &Word| is_in("fails fail works work succeeds free afford allowed legal taken gone", &word.key);
    let is_bare = matches!(rest, [only] if is_in("not so", &only.key));
    let is_to_gm = rest.iter().any(|word| is_in("you your", &word.key));
    let is_strict = is_in("onlyif butonly unless aslongas solongas", &first.key);
    opens
        && (first.joint() == Some(Joint::If) || rest.first().is_some_and(|next| next.key == "that"))
        && !is_to_gm
        && (is_bare || is_strict || rest.iter().any(is_outcome) || touches_the_game(listener, rest))
}

/// "Day 3", "on Aster".
fn is_a_part(listener: &Listener, words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| matches!(word.role, Role::Link(_))).count();
    match &words[start..] {
        [label, number] if number.role == Role::Number => listener.lexicon.is_label(&label.key),
        [first, ..] if listener.is_rival(first) => false,
        name => values::name_length(listener.vocabulary, words, start) == Some(name.len()),
    }
}

/// "Should I:", "Which is better?"
fn asks_which(words: &[Word], has_colon: bool) -> bool {
    let compares = words.iter().any(|word| is_in("better best these wiser prefer", &word.key));
    match words {
        [asks, me, rest @ ..] if is_in("should shall", &asks.key) && me.role == Role::Me => {
            has_colon && only_leads(rest)
        }
        [which, ..] => which.key == "which" && compares && (has_colon || words.iter().any(|it| it.stop == Some('?'))),
        [] => false,
    }
}

/// "Either", "my options", "one of these", "maybe".
fn offers_a_choice(words: &[Word]) -> bool {
    let rest: String = words.iter().filter(|word| !only_leads(std::slice::from_ref(word))).map(|it| &*it.key).collect();
    let picks_one = ["onethese", "onefollowing", "eitherthese"].iter().any(|opening| rest.starts_with(opening));
    is_in(CHOICES, &rest) || is_in("maybe perhaps possibly", &rest) || picks_one
}

/// "Not today", "things I will not do", "orders I don't understand", but not "not much this turn".
fn is_denied(words: &[Word]) -> bool {
    let Some(not) = words.iter().position(|word| is_in("not never ruledout decidedagainst", &word.key)) else {
        return false;
    };
    let denied = words[not + 1..].chunk_by(|_, next| next.follows_on()).next().unwrap_or_default();
    let is_bare = denied.iter().all(|word| leads_in(word) || is_in("yet these", &word.key));
    let is_described =
        matches!(words, [noun, me, ..] if noun.key.ends_with('s') && me.role == Role::Me && me.follows_on());
    is_bare && words[not].follows_on() | !denied.is_empty() && words[0].key != "why" || is_described
}

/// "Last turn I sent", "ideas for later", but not "no luck last turn" or "saving up for next turn".
fn is_of_another_time(words: &[Word]) -> bool {
    let names = |keys: &str| words.iter().any(|word| is_in(keys, &word.key));
    let is_time = |word: &Word| matches!(word.role, Role::Past | Role::Later) && !is_in("earlier already", &word.key);
    let is_frame = |word: &Word| {
        leads_in(word) || is_time(word) || is_in("what did sent ordered tried was were here this", &word.key)
    };
    let first = words.chunk_by(|_, next| next.follows_on()).next().unwrap_or_default();
    let is_put_off =
        words.windows(2).any(|pair| pair[0].key == "for" && (pair[1].role == Role::Later || pair[1].key == "when"));
    // "Orders for tomorrow" may be those that are due then.
    let is_due = names("orders order moves") && !words.iter().any(|word| word.role == Role::Past);
    let is_again = words.iter().any(|word| word.role == Role::Again || is_of_now(word)) || names("instead sameas");
    let is_elsewhen = first.iter().all(is_frame) && first.iter().any(is_time)
        || names(PLANS) && (is_put_off || words.iter().any(|word| word.role == Role::Later));
    let is_kept = matches!(words, [.., link, another, unit] if link.key == "for" && another.key == "another" && is_in("day week turn round month time", &unit.key));
    (is_elsewhen || is_kept) && !is_due && !is_again
}

/// "Blue's likely moves", "what I expect from Green", "Blue will probably", but not "Blue will regret this".
fn is_anothers(listener: &Listener, words: &[Word]) -> bool {
    let is_other = |word: &Word| {
        let seat = listener.vocabulary.find("seat", word.owner().unwrap_or(word.text));
        listener.writer.is_some() && seat.is_some() && seat != listener.writer || is_in("he she they", &word.key)
    };
    let Some(at) = words.iter().position(is_other) else { return false };
    let is_target = at > 0 && is_in("to against about with on at for", &words[at - 1].key);
    let rest = words[at + 1..].chunk_by(|_, next| next.follows_on()).next().filter(|rest| rest[0].follows_on());
    let rest = rest.unwrap_or_default();
    let is_guess = words.iter().any(|word| word.role == Role::Reports);
    let is_modal = |word: &Word| matches!(word.role, Role::Will | Role::Would | Role::Might);
    match words[at].owner() {
        Some(_) => (!is_target || is_guess) && rest.len() <= 2 && rest.last().is_some_and(|it| is_in(ORDERS, &it.key)),
        None if is_target => false,
        None if words[0].key == "what" => !words.iter().any(|word| is_in("deserves gets getting", &word.key)),
        None => rest.iter().any(is_modal) && rest.iter().all(|word| leads_in(word) || is_modal(word)),
    }
}

fn is_a_subject(listener: &Listener, words: &[Word]) -> bool {
    words.iter().any(|word| matches!(word.role, Role::Plain | Role::Did))
        && !words.iter().any(|word| is_in(NEWS, &word.key) || is_in("orders actions please", &word.key))
        && !touches_the_game(listener, words)
}
