//! A clause that is no order, in a sentence that has one.

use super::brackets;
use super::signs::{SHORT, adds_to, corrects_a_figure, holds_back, qualifies, says_the_same, unsettles};
use crate::engine::grammar::spoken::clause::Heard;
use crate::engine::grammar::spoken::english::{self, Ending, Joint, Link, Role, is_in};
use crate::engine::grammar::spoken::mend::{Doubt, quoted};
use crate::engine::grammar::spoken::outline::Part;
use crate::engine::grammar::spoken::sentence::leads_in;
use crate::engine::grammar::spoken::word::Word;
use crate::engine::grammar::spoken::{Listener, echo, faint, values};
use crate::engine::words::nearest;

/// Why a clause that is no order cannot be passed over, after an order in its sentence.
pub fn harm(listener: &Listener, words: &[Word], joint: Option<Joint>, order: &Heard) -> Option<Doubt> {
    let clause = After { listener, words, joint, order };
    let is_idle = |word: &Word| {
        leads_in(word) && !matches!(word.role, Role::Hedge | Role::Again) && !is_in("place afew", &word.key)
    };
    match joint {
        // "Claim Riga, Port as backup".
        Some(Joint::Because)
            if words.len() <= SHORT && clause.has(|word| is_in("backup spare fallback", &word.key)) =>
        {
            Some(Doubt::new("This order has no second choice."))
        }
        _ if joint < Some(Joint::But) && clause.is_harmless() => None,
        _ if joint < Some(Joint::Or) && echo::is_echo(listener, words) => Some(Doubt::unclear(words)),
        Some(Joint::Or) => Some(Doubt::choice()),
        _ if joint >= Some(Joint::Because) || words.iter().all(is_idle) => None,
        _ => (clause.changes_it() || clause.is_a_further_attempt()).then(|| Doubt::unclear(words)),
    }
}

struct After<'c> {
    listener: &'c Listener<'c>,
    words: &'c [Word<'c>],
    joint: Option<Joint>,
    order: &'c Heard<'c>,
}

impl After<'_> {
    fn has(&self, test: impl Fn(&Word) -> bool) -> bool {
        self.words.iter().any(test)
    }

    fn goes_on(&self) -> bool {
        matches!(self.joint, Some(Joint::And | Joint::Then | Joint::Slash))
    }

    fn is_put_off(&self) -> bool {
        self.has(|word| word.role == Role::Later)
    }

    fn has_part(&self, test: impl Fn(&Part, &str) -> bool) -> bool {
        self.order.fit.args.iter().any(|(part, value)| test(&self.order.head.outline.parts[*part], value))
    }

    fn is_harmless(&self) -> bool {
        self.names_owner() || self.names_a_cause() || self.only_waits() || holds_back(self.words, self.order)
    }

    /// "Bomb Riga (Blue's)".
    fn names_owner(&self) -> bool {
        let is_owner = match self.words {
            [seat] => self.listener.is_rival(seat),
            [owner, noun] => self.listener.is_seats_own(owner) && !self.listener.vocabulary.knows(&noun.key),
            _ => false,
        };
        let is_seat = |name: &str| self.listener.vocabulary.find("seat", name).is_some();
        is_owner
            && self.words[0].bracket.is_some()
            && self.has_part(|part, _| part.name_kind().is_some())
            && !self.has_part(|_, value| is_seat(value))
    }

    /// "and save the rest".
    fn only_waits(&self) -> bool {
        let is_value = |word: &Word| word.role == Role::Number || self.listener.vocabulary.knows(&word.key);
        let waits = |first: &Word| is_in("save bank wait", &first.key) && !self.listener.lexicon.is_verb(&first.key);
        self.joint == Some(Joint::And) && self.words.first().is_some_and(waits) && !self.has(is_value)
    }

    /// "(against Blue)", "(for Tenderloin)", where the order has no place for the name.
    fn names_a_cause(&self) -> bool {
        let [link, name @ ..] = self.words else { return false };
        link.bracket.is_some()
            && is_in("for against", &link.key)
            && is_a_bare_name(self.listener, name)
            && !adds_to(self.listener, self.words, self.order)
    }

    fn changes_it(&self) -> bool {
        let Self { listener, words, order, .. } = *self;
        let wavers =
            matches!(words[0].role, Role::Hedge | Role::Vague) || matches!(words, [only] if only.key == "ithink");
        qualifies(words)
            || words[0].bracket.is_some() && (wavers || unsettles(words) || brackets::leaves_open(listener, words))
            || self.describes_a_part()
            || says_the_same(words)
            || order.head.outline.has_list() && self.has(|word| is_in("latter former way reverse", &word.key))
            || is_bound_up(listener, words)
            || corrects_a_figure(listener, words)
            || adds_to(listener, words, order)
    }

    /// "with a small party", "from my best world" and "a couple of times", where the order lacks such a part.
    fn describes_a_part(&self) -> bool {
        const AMOUNTS: &str = "lot couple several afew max maximum ashighas asmuchas asmanyas";
        let Self { listener, words, order, .. } = *self;
        let is_a_load =
            || self.has(|word| word.key == "some" || word.role == Role::Plain && listener.lexicon.has_word(&word.key));
        let counts = |part: &Part| part.is_number() && !is_in("day power", &part.name);
        let is_its_link = match words[0].role {
            Role::Link(Link::With) if order.lacks(counts) && is_a_load() => true,
            Role::Link(link) => order.lacks(|part| part.links.contains(&link)),
            _ => false,
        };
        let is_an_amount = words.len() <= 2 * SHORT && self.has(|word| is_in(AMOUNTS, &word.key));
        let is_a_sentence = self.has(|word| matches!(word.role, Role::Be | Role::Did | Role::Will | Role::Not));
        self.joint == Some(Joint::Comma)
            && words[0].bracket.is_none()
            && !is_a_sentence
            && (is_its_link || is_an_amount && order.lacks(|part| part.takes(Link::By) && part.is_number()))
    }

    fn is_a_further_attempt(&self) -> bool {
        let Self { listener, words, order, .. } = *self;
        let reports = order.head.outline.reports;
        // "Bob beat me and took 2 gangers out".
        let reports_more =
            reports && self.goes_on() && self.has_value() && self.has(|it| listener.lexicon.is_label(&it.key));
        let is_a_step = || {
            self.joint == Some(Joint::And) && may_hide_an_order(listener, words)
                || self.goes_on() && is_a_vague_step(words)
                || (self.goes_on() || reports && self.has(|word| word.role == Role::Did))
                    && is_a_fragment(listener, words)
        };
        // "Accept Bob, Cat no".
        let answers = matches!(words, [seat, answer] if listener.is_seat(seat) && is_in("no yes", &answer.key));
        reports_more
            || answers
            || !self.is_put_off() && is_a_step()
            || is_slip_of_name(listener, words, order)
            || words.iter().find(|word| !leads_in(word)).is_some_and(|first| listener.is_slip_of_verb(first))
            || self.is_unfinished()
    }

    /// Whether it starts with a verb of action.
    fn acts(&self) -> bool {
        let is_verb = |at: usize| {
            english::alike(&self.words[at].key).is_some()
                || self.listener.lexicon.heads(self.words, at).iter().any(|head| head.ending == Ending::None)
        };
        self.words.iter().position(|word| !leads_in(word)).is_some_and(is_verb)
    }

    /// A seat's name after a dash or thanks only signs the line.
    fn has_value(&self) -> bool {
        let Self { listener, words, .. } = *self;
        let is_signed = self.joint == Some(Joint::Dash) || words[0].role == Role::Courtesy;
        (0..words.len()).any(|at| {
            matches!(words[at].role, Role::Number | Role::Times(_))
                || values::is_name(listener.vocabulary, words, at) && !(is_signed && listener.is_seat(&words[at]))
        })
    }

    fn is_unfinished(&self) -> bool {
        let is_sentence =
            self.has(|word| word.role.is_of_a_sentence() && word.role != Role::Pronoun || word.role == Role::Greeting);
        let is_cost = self.has(|word| is_in(english::COSTS, &word.key));
        let has_verb = self.has(|word| self.listener.lexicon.is_verb(&word.key));
        match (is_sentence, self.joint) {
            (true, Some(Joint::But)) => !self.is_put_off() && !has_verb && self.has(|word| word.role == Role::Not),
            (true, _) => self.is_a_command(),
            (false, Some(Joint::Colon | Joint::But)) => true,
            (false, _) => self.goes_on() || self.acts() || self.has_value() && !is_cost,
        }
    }

    /// For one that has a sentence's words.
    fn is_a_command(&self) -> bool {
        let (goes_on, is_put_off) = (self.goes_on(), self.is_put_off());
        let has_subject = self.has(|word| matches!(word.role, Role::Me | Role::Other | Role::Pronoun));
        let is_for_now = self.order.words.iter().any(|word| word.role == Role::Now);
        // "and the one offered by Bob".
        let points = matches!(self.words, [the, one, ..] if the.key == "the" && one.key == "one");
        goes_on
            && (self.acts() && !is_put_off
                || points && self.has_value()
                || lengthens(self.listener, self.words, self.order))
            || self.acts() && self.has_value() && !has_subject && !self.has(|word| word.role.marks_talk())
            || self.joint == Some(Joint::Then) && !is_put_off && !has_subject
            || self.joint == Some(Joint::And) && is_put_off && !is_for_now && !self.has(|word| word.role == Role::Me)
    }
}

/// Whether they could go on with the order's list, as "my second choice is the 2" does.
fn lengthens(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let lists = order.head.outline.parts.iter().filter(|part| part.repeats);
    let is_value = |part, at: usize| {
        words[at].role != Role::Article && values::of(listener, &order.head, part, words, at).is_some()
    };
    !words.iter().any(|word| word.role.marks_talk())
        && lists.into_iter().any(|part| (0..words.len()).any(|at| is_value(part, at)))
}

/// After "and", what is said of a rival is seldom a mere remark: "and Green can walk free", "and let Fay have it".
fn may_hide_an_order(listener: &Listener, words: &[Word]) -> bool {
    let is_remark = |word: &Word| {
        matches!(word.role, Role::Not | Role::Chat | Role::Reports | Role::Greeting) && word.key != "tell"
    };
    words.iter().take(2).any(|word| listener.is_rival(word)) && !words.iter().any(is_remark)
}

/// It has the game's words and no subject of its own: "and his Captain", "territory seized".
fn is_a_fragment(listener: &Listener, words: &[Word]) -> bool {
    let is_of_a_clause = |word: &Word| {
        use Role::*;
        matches!(word.role, Me | Be | Have | Will | Would | Might | Not | Reports | Chat | Greeting | Asks)
            || is_in("he she they you it that was were had", &word.key)
    };
    let is_rivals = words.first().is_some_and(|first| listener.is_rival(first));
    !words.iter().any(is_of_a_clause) && !is_rivals && faint::touches_the_game(listener, words)
}

/// "Goldmna" in "influence Glitch, Goldmna".
fn is_slip_of_name(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let kinds = order.head.outline.parts.iter().filter_map(|part| part.name_kind());
    let names = kinds.flat_map(|kind| listener.vocabulary.names(kind));
    let typed = quoted(&words[words.iter().take_while(|word| word.role == Role::Article).count()..]);
    words.len() <= SHORT
        && typed.len() > 4
        && !values::has_name(listener.vocabulary, words)
        && listener.may_search()
        && nearest(&typed, names).is_some()
}

/// Whether a clause is only a further name, as "and Port" is after a word that was not understood.
pub fn is_a_bare_name(listener: &Listener, words: &[Word]) -> bool {
    let start = words.iter().take_while(|word| word.role == Role::Article).count();
    values::is_one_name(listener.vocabulary, &words[start..])
}

/// "and on whoever she allies with", "and one somewhere safe", "and do whatever makes sense", "and its neighbours".
fn is_a_vague_step(words: &[Word]) -> bool {
    let opens = |first: &Word| {
        matches!(first.role, Role::Link(_) | Role::Number | Role::Light | Role::Article) || first.role == Role::Vague
    };
    words.first().is_some_and(opens) && words.iter().any(|word| word.role == Role::Vague)
        || matches!(words, [its, noun] if its.key == "its" && noun.key.ends_with('s'))
}

/// "having first declared war" and "keep Quarry defended" are further orders, and "that's all Green does" and "says Bob"
/// make talk of one.
fn is_bound_up(listener: &Listener, words: &[Word]) -> bool {
    let is_verb = |word: &Word| english::presents(&word.key).iter().any(|verb| listener.grammar.has_verb(verb));
    match words {
        [having, rest @ ..] if having.key == "having" => rest.iter().take(2).any(is_verb),
        [verb, is, ..] if is.key == "is" && !verb.is_capitalised() && listener.grammar.has_verb(&verb.key) => {
            verb.gap == Some(Joint::Slash)
        }
        [keep, _, .., done] if is_in("keep leave", &keep.key) => is_verb(done),
        [says, ..] if is_in("says said accordingto", &says.key) => true,
        [seat, says] => listener.is_seat(seat) && says.role == Role::Reports,
        [you, will, ..] if you.key == "you" && will.role == Role::Will => you.follows_on(),
        [that, was, owner, ..] if that.key == "that" && was.key == "was" => listener.is_seats_own(owner),
        [that, _, all, seat, ..] => that.key == "that" && is_in("all what", &all.key) && listener.is_seat(seat),
        _ => false,
    }
}

/// Whether a clause that is no order may be a part of the next one, as "From our camp on Boreal," may, or an order that
/// is given by its noun: "A bribe, and then ...".
pub fn is_loose_part(listener: &Listener, words: &[Word], order: &Heard) -> bool {
    let has_value = values::has_value(listener.vocabulary, words);
    let is_placed = words.first().is_some_and(|first| matches!(first.role, Role::Link(_))) && has_value;
    let is_noun = match words {
        [article, noun] if article.role == Role::Article => {
            listener.grammar.has_verb(&noun.key) || listener.lexicon.is_part(&noun.key)
        }
        [one, .., noun] => one.key == "one" && listener.grammar.has_verb(&noun.key),
        _ => false,
    };
    let is_a_rise = words.iter().any(|word| word.role == Role::Number && word.text.starts_with('+'));
    // "On day four I slip away, extracting".
    let is_of_now = !words.iter().any(|word| word.role.is_of_a_sentence() && word.role != Role::Me);
    (is_placed || is_noun || is_a_rise) && !words.iter().any(|word| word.role.is_of_a_sentence())
        || is_of_now && adds_to(listener, words, order)
}
