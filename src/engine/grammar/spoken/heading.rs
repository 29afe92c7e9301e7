//! What a line that gives no order makes of those below it: "If Blue attacks:", "Last turn I sent:", "Day 3".
//!
//! Most headings only bring in the orders, in any words at all ("Better late than never:"), so each shape is narrow.

use super::english::{Joint, Role, is_in};
use super::faint::touches_the_game;
use super::lexicon::Head;
use super::outline::Outline;
use super::sentence::{Sentence, leads_in};
use super::word::{Word, has, has_pair, last_sentence, phrase};
use super::{LONGEST_SENTENCE, Listener, roles, values};
use crate::engine::grammar::{Form, tidy};

const IDEAS: &str = "ideas thoughts preview wish wishlist goals aims";
/// What a player sends in one turn.
const ORDERS: &str = "orders moves actions picks plays plan plans options day turn week";
const CHOICES: &str = "either options alternatives alternatively ideas possibilities backup backups planb maybe \
    perhaps possibly optiona optionb optionc option1 option2 option3";
/// They head figures and results, which are given with no verb.
const NEWS: &str =
    "news update updates result results report numbers stats damage score outcome aftermath changes list";
/// A condition with one of these is about the message, and not the game.
pub const MANNERS: &str = "you your late right wrong mistaken miscounted syntax matters reading run only deadline \
    minds objects wants duplicate error received";

/// One with one of these is about the game.
const TERMS: &str = "fails fail works succeeds well free afford taken gone action actions nobody price enough";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    /// They are somebody else's, denied, only ideas or asked about.
    Talk,
    /// They were given before.
    Earlier,
    /// They are for a later turn, which may be what the writer calls the coming one.
    Later,
    /// It starts a question, which runs on to its mark.
    Question,
    /// They are only shown, to ask about them.
    Example,
    Condition,
    /// It is the other branch of a condition, if there was one.
    Otherwise,
    Choice,
    /// It names a subject that is not the game's, so a bare noun below it may be anything.
    Subject,
    /// It gives each order its day.
    Day,
    /// It may give each order its place, or only say what they are about.
    Place,
}

impl Heading {
    pub fn is_a_part(self) -> bool {
        matches!(self, Self::Day | Self::Place)
    }
}

impl Listener<'_> {
    pub fn heading(&self, line: &str) -> Option<Heading> {
        let words = self.split(line);
        let words = last_sentence(&words).filter(|words| words.len() <= LONGEST_SENTENCE)?;
        let has_colon = tidy::ends_in_colon(line);
        if words.last()?.stop.is_some() {
            return asks_which(words).then_some(Heading::Talk).or(supposes(words).then_some(Heading::Example));
        }
        let sentence = Sentence::new(self, words);
        // "I will" and "please" go on with the clause before them.
        let last = (0..sentence.clauses.len()).rfind(|at| !only_leads(sentence.body(*at))).unwrap_or_default();
        match () {
            _ if sets_a_condition(self, sentence.whole(last)) => Some(Heading::Condition),
            _ if is_a_part(self, words) => {
                Some(if words.last()?.role == Role::Number { Heading::Day } else { Heading::Place })
            }
            _ if offers_a_choice(words) => Some(Heading::Choice),
            _ if has_colon && supposes(words) => Some(Heading::Example),
            _ if !has_colon => starts_a_question(words).then_some(Heading::Question),
            _ if matches!(words, [only] if is_in("otherwise else", &only.key)) => Some(Heading::Otherwise),
            _ => self.title(words),
        }
    }

    /// For words before a colon.
    fn title(&self, words: &[Word]) -> Option<Heading> {
        // In "no luck last turn, so:" and "Blue hit me, here goes:" the talk is over.
        let presents = |word: &Word| is_in("so anyway here", &word.key) && !word.follows_on() || word.key == "but";
        let own = words.rsplit(presents).next().filter(|own| !own.is_empty() && own[0].joint() != Some(Joint::If))?;
        let is_talk = asks_which(own) || is_denied(own) || is_anothers(self, own);
        let subject = || is_a_subject(self, words).then_some(Heading::Subject);
        is_talk
            .then_some(Heading::Talk)
            .or_else(|| time(words).filter(|_| own.len() + 4 > words.len()))
            .or_else(subject)
    }

    /// Whether a line says that it is for this turn, whatever it stands under.
    pub fn is_for_now(&self, line: &str) -> bool {
        self.split(line).iter().any(|word| word.role == Role::Now || is_in("anyway meanwhile inthemeantime", &word.key))
    }

    /// "- a win", "2. 3 gangers".
    pub fn is_a_noun(&self, line: &str) -> bool {
        let (marks, rest) = line.split_at(line.len() - tidy::unmarked(line).len());
        marks.trim_end().ends_with(|c: char| c.is_ascii_digit())
            || self.split(rest).first().is_some_and(|first| first.role == Role::Article)
    }

    /// Whether an order waits for something to happen in any case, as the game's own words for it show: "if invaded".
    pub fn is_standing(&self, order: &str) -> bool {
        let is_condition = |filler: &String| filler.starts_with("if ") || filler.starts_with("when ");
        self.form(order).is_some_and(|form| form.fillers.iter().any(is_condition))
    }

    /// Whether a line is only the name of an order's kind: "Income", "Standing orders".
    pub fn is_title_of(&self, line: &str, order: &str) -> bool {
        let words = self.split(line);
        let is_its_own = |head: &Head| self.form(order).is_some_and(|form| form.id == self.id(head.outline));
        let mut heads = (0..words.len().min(3))
            .flat_map(|at| [self.lexicon.heads(&words, at), self.lexicon.headings(&words, at)])
            .flatten();
        words.len() <= if line.ends_with(':') { 6 } else { 3 }
            && !values::has_value(self.vocabulary, &words)
            && heads.any(|head| is_its_own(&head))
    }

    pub fn is_report(&self, order: &str) -> bool {
        self.form(order).is_some_and(|form| form.reports)
    }

    /// Whether any order is a list of names.
    pub fn lists_names(&self) -> bool {
        self.lexicon.outlines.iter().any(Outline::lists_names)
    }

    pub fn is_a_list(&self, order: &str) -> bool {
        let mut lists = self.lexicon.outlines.iter().filter(|outline| outline.lists_names());
        self.form(order).is_some_and(|form| lists.any(|outline| form.id == self.id(outline)))
    }

    /// "Hi GM,", "My orders:", "Thanks, Ann".
    pub fn is_formality(&self, line: &str) -> bool {
        let words = self.split(line);
        let is_a_greeting = |word: &Word| {
            word.role == Role::Greeting && word.key != "sorry"
                || roles::thanks(&word.key)
                || is_in("regards please", &word.key)
        };
        let is_addressed = |at: usize| at > 0 && is_a_greeting(&words[at - 1]) && !words[at - 1].pleads();
        let is_formal = |(at, word): (usize, &Word)| match word.role {
            Role::Plain => {
                !self.is_anothers_seat(word) && (self.is_seat(word) || word.is_capitalised() && is_addressed(at))
            }
            Role::Mine | Role::Article | Role::Be | Role::Now | Role::Link(_) | Role::All | Role::Number => true,
            _ => is_a_greeting(word) || is_in("orders actions moves plays turn here", &word.key),
        };
        words.iter().enumerate().all(is_formal)
    }

    fn form(&self, order: &str) -> Option<&Form> {
        self.grammar.form(&self.grammar.matching(order, self.vocabulary)?)
    }
}

fn only_leads(words: &[Word]) -> bool {
    words.iter().all(|word| leads_in(word) && word.role != Role::Hedge)
}

/// "If Blue attacks" and "if that fails" do, but not "if it's not too late" or "if this works I'm a genius".
pub fn sets_a_condition(listener: &Listener, words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| is_in("but and or not", &word.key)).count();
    let [first, rest @ ..] = &words[start..] else { return false };
    let only_dates = is_in("when whenever until till after before once otherwise else except", &first.key);
    let opens = first.joint() == Some(Joint::If) && !only_dates
        || first.key == "should" && rest.first().is_some_and(|next| next.key == "that");
    // These may as well be about life outside the game.
    let is_strict =
        has(&words[..start], "not") || !is_in("if provided providing assuming should incase had were", &first.key);
    let is_bare = rest.len() <= 3 && rest.last().is_some_and(|last| is_in("not so", &last.key));
    let is_subject = |word: &Word| word.role == Role::Me || is_in("he she they", &word.key);
    let has_main_clause = rest.windows(2).any(|pair| is_subject(&pair[1]) && pair[0].joint().is_none());
    let is_of_manners = has(rest, MANNERS) && !has(rest, "them");
    let is_of_the_game =
        || has(rest, TERMS) || rest.iter().any(|word| word.role == Role::Followers) || touches_the_game(listener, rest);
    first.key == "failingthat"
        || opens && !is_of_manners && !has_main_clause && (is_bare || is_strict || is_of_the_game())
}

/// "Day 3", "on Aster".
fn is_a_part(listener: &Listener, words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| matches!(word.role, Role::Link(_))).count();
    match &words[start..] {
        // "Power 6" only says what the writer has.
        [day, number] if number.role == Role::Number => day.key == "day" && listener.lexicon.is_label(&day.key),
        [first, ..] if listener.is_rival(first) => false,
        name => values::is_one_name(listener.vocabulary, name),
    }
}

/// "Should I", "which is better", but not "which is better, Riga or Port".
fn asks_which(words: &[Word]) -> bool {
    match words {
        [asks, me, rest @ ..] if is_in("should shall", &asks.key) && me.role == Role::Me => only_leads(rest),
        [which, next, ..] if which.key == "which" && is_in("is of one would", &next.key) => {
            has(words, "better best these wiser") && !has(words, "or")
        }
        _ => false,
    }
}

/// "Suppose I sent this", "would this be legal?"
fn supposes(words: &[Word]) -> bool {
    let is_unreal = is_in("suppose supposing hypothetically", &words[0].key) || has(words, "example");
    is_unreal
        || has(words, "this") && has(words, "format syntax") && has(words, "when if")
        || matches!(words, [would, this, ..] if would.key == "would" && this.key == "this")
            && has(words, "legal allowed valid")
}

/// "What does it cost to", "what happens if I send".
fn starts_a_question(words: &[Word]) -> bool {
    matches!(words, [asks, next, .., last]
        if asks.role == Role::Asks && next.role != Role::Me
            && (matches!(last.role, Role::Light | Role::Me) || last.key == "to"))
}

/// "Either", "my options", "one of these", "maybe".
fn offers_a_choice(words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| only_leads(std::slice::from_ref(word))).count();
    let rest: String = phrase(&words[start..]).iter().map(|word| &*word.key).collect();
    is_in(CHOICES, &rest) || is_in("oneofthese oneofthefollowing eitherofthese", &rest)
}

/// "Not today", "things I will not do", "please cancel", but not "not much this turn".
fn is_denied(words: &[Word]) -> bool {
    let Some(not) = words.iter().position(|word| is_in("not never", &word.key)) else {
        let rest: Vec<&Word> = words.iter().filter(|word| word.role != Role::Courtesy).collect();
        return match rest[..] {
            [only] => is_in("ruledout decidedagainst cancel insteadof was", &only.key),
            [cancel, these] => cancel.key == "cancel" && is_in("these this", &these.key),
            [_, me, .., last] if me.role == Role::Me => is_in("ruledout decidedagainst considering", &last.key),
            [me, was, going, ..] => me.role == Role::Me && was.key == "was" && going.key == "going" && rest.len() <= 5,
            _ => false,
        };
    };
    let denied = phrase(&words[not + 1..]);
    let is_bare =
        |word: &Word| word.role == Role::Now || is_in("orders yet to for be do doing going these thisone", &word.key);
    let is_meant = match denied {
        [] => words[0].role == Role::Me && not <= 2,
        _ => {
            denied.iter().all(is_bare)
                && (not == 0 || !words[not].follows_on() || words[not].bracket.is_some() || has(denied, "do doing"))
        }
    };
    let is_described = matches!(words, [noun, me, ..]
        if is_in("things orders moves scenarios jobs", &noun.key) && me.role == Role::Me)
        && words[1].follows_on()
        && (words[not].key == "never" || has(denied, "understand"));
    is_meant || is_described
}

/// "Last turn I sent", "ideas for later", but not "no luck last turn" or "saving up for next turn".
fn time(words: &[Word]) -> Option<Heading> {
    let has_role = |role: Role| words.iter().any(|word| word.role == role);
    let is_frame = |word: &Word| {
        let is_time = matches!(word.role, Role::Past | Role::Later);
        leads_in(word)
            || is_time
            || is_in(
                "what did sent ordered tried was were here plan plans old turns rounds weeks months campaign",
                &word.key,
            )
    };
    let is_put_off = has_pair(words, "for", "when another");
    // "The last turn" may be the game's.
    let is_final = words.windows(2).any(|pair| is_in("the my", &pair[0].key) && pair[1].key.starts_with("last"));
    let is_past = has_role(Role::Past) && !is_final || has(words, "old");
    match () {
        _ if has(&words[..words.len().min(3)], IDEAS)
            && !has(words, "orders")
            && (is_put_off || has_role(Role::Later) || has(words, "term")) =>
        {
            Some(Heading::Talk)
        }
        _ if has_role(Role::Again) || has_role(Role::Now) || has(words, "as like instead sameas") => None,
        _ if is_past && words.iter().all(is_frame) && phrase(words).len() == words.len() => Some(Heading::Earlier),
        _ if has(words, "orders order moves") => None,
        _ if phrase(words).iter().all(is_frame) && phrase(words).iter().any(|word| word.role == Role::Later) => {
            Some(Heading::Later)
        }
        _ => (is_put_off && words.last().is_some_and(|unit| is_in("day week turn round", &unit.key)))
            .then_some(Heading::Later),
    }
}

/// "Blue's likely moves", "what I expect from Green", "Blue will probably", but not "Blue will regret this".
fn is_anothers(listener: &Listener, words: &[Word]) -> bool {
    let is_other = |word: &Word| listener.writer.is_some() && listener.is_anothers_seat(word);
    let Some(at) = words.iter().position(is_other) else { return false };
    let rest = &phrase(&words[at..])[1..];
    let is_guess = has(&words[..at], "guess think expect reckon suspect");
    let is_modal = |word: &Word| matches!(word.role, Role::Will | Role::Would | Role::Might);
    match words[at].owner() {
        Some(_) => (at == 0 || is_guess) && rest.len() <= 2 && rest.last().is_some_and(|it| is_in(ORDERS, &it.key)),
        None if at > 0 && is_in("to against about with on at for", &words[at - 1].key) => false,
        None if words[0].key == "what" => {
            is_guess
                || !has(rest, "and") && rest.last().is_some_and(|it| is_in("said did sent sending doing do", &it.key))
        }
        None if at == 0 && has(rest, "told toldme suggested suggests") => rest.len() == 1 || has(rest, "his her their"),
        None => {
            rest.iter().any(is_modal)
                && rest
                    .iter()
                    .all(|word| word.role == Role::Hedge || is_in("do this is to", &word.key) || is_modal(word))
        }
    }
}

fn is_a_subject(listener: &Listener, words: &[Word]) -> bool {
    words.iter().any(|word| matches!(word.role, Role::Plain | Role::Did))
        && !has(words, NEWS)
        && !has(words, "orders actions please")
        && !touches_the_game(listener, words)
}
