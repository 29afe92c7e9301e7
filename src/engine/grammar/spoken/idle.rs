//! The words of a clause that add nothing to its order.

use super::english::{self, Joint, Link, Role, is_in};
use super::fit::Fitter;
use super::outline::Part;
use super::word::Word;
use super::{numbers, values};

impl Fitter<'_> {
    pub fn next_has(&self, at: usize, test: impl Fn(&Word) -> bool) -> bool {
        self.words.get(at + 1).is_some_and(test)
    }

    pub fn offers(&self, part: &Part, at: usize) -> bool {
        at < self.words.len() && values::of(self.listener, self.head, part, self.words, at).is_some()
    }

    /// The length of the last words of "defend Quarry, and spend 2 power on it" and "attack Quarry with 6 of them".
    pub fn on_it(&self, at: usize) -> Option<usize> {
        let follows_number = self.fit.args.last().is_some_and(|(part, _)| self.parts[*part].is_number());
        let [link, it, ..] = &self.words[at..] else { return None };
        let points_back = is_in("on into", &link.key) && it.key == "it" || link.key == "of" && it.key == "them";
        (points_back && follows_number && !self.head.outline.reports && self.fit.is_whole(self.parts)).then_some(2)
    }

    /// The length of the date in "we won on Friday". That in "we can't play on Friday" is still to come.
    pub fn on_a_day(&self, at: usize) -> Option<usize> {
        let verb = self.head.verb;
        let is_past = self.head.outline.reports && (verb.ends_with("ed") || is_in("won lost drew beat", verb));
        (is_past && self.words[at].key == "on" && self.words.get(at + 1).is_some_and(Word::is_weekday)).then_some(2)
    }

    /// Whether a comma, a dash or "and" stands before a word.
    pub fn is_set_off(&self, at: usize) -> bool {
        self.words[at].gap.is_some_and(|gap| gap != Joint::Colon)
            || at > 0 && self.words[at - 1].joint() == Some(Joint::And)
    }

    /// The length of a word that the game, or the order's help, uses for this order.
    pub fn filler(&mut self, at: usize) -> Option<usize> {
        let declared = values::spelt(self.head.outline.fillers.iter(), self.words, at, english::is_same_noun);
        let declared = declared.or_else(|| self.words.get(at).filter(|word| self.is_target_label(at, word)).map(|_| 1));
        let length = declared
            .filter(|length| *length > 1 || !self.starts_another_order(at))
            .or_else(|| self.is_hint(at).then_some(1))?;
        if self.is_booty(at) || self.is_uncounted(at) || self.is_before_verb(at) && !self.may_lead(at) {
            return None;
        }
        self.fit.fitting += usize::from(self.words[at].role == Role::Plain);
        // "from our base on Boreal".
        let is_placed = self.next_has(at + length - 1, |next| next.role == Role::Link(Link::At) && next.follows_on());
        if is_placed
            && matches!(self.link, Some((Link::From, _)))
            && self.parts.iter().any(|part| self.offers(part, at + length + 1))
        {
            return Some(length + 1);
        }
        // A preposition passes on to a name, as in "to the planet Fay", and is otherwise spent.
        let name = at + length + usize::from(self.names_filler(at + length));
        let has_name = self.parts.iter().any(|part| self.offers(part, at + length) || self.offers(part, name));
        if !has_name && self.link.is_some() && self.is_another_place(at) {
            return None;
        }
        if !has_name && !self.next_has(at + length - 1, |next| next.key == "of") {
            self.link = None;
        }
        Some(length)
    }

    /// "planet" in "on the new planet", where the order may name one.
    fn is_another_place(&self, at: usize) -> bool {
        let is_open =
            |part: &Part| part.name_kind().is_some() && self.link.is_some_and(|(link, _)| part.links.contains(&link));
        self.words[at - 1].key == "new" && self.fit.lacks(self.parts, is_open)
    }

    /// "Attack Quarry and take the 12 power" tells of the spoils.
    fn is_booty(&self, at: usize) -> bool {
        self.words[at].key == "take" && self.is_set_off(at) && self.next_has(at, |next| next.key == "the")
    }

    /// "barrels" in "two runners and some barrels", and "contact" in "2B4 plus my contact".
    fn is_uncounted(&self, at: usize) -> bool {
        let is_some = matches!(&self.words[..at], [.., and, some] if and.key == "and" && is_in("some afew", &some.key));
        let is_added = self.link.is_some_and(|(_, link)| self.words[link].key == "plus") && at + 1 == self.words.len();
        is_some && self.parts.iter().any(Part::is_number) || is_added
    }

    pub fn is_origin(&self, at: usize) -> bool {
        self.parts.iter().any(|part| part.takes(Link::From) && self.offers(part, at))
    }

    /// "Target: Riga".
    fn is_target_label(&self, at: usize, word: &Word) -> bool {
        let is_field = is_in(english::FIELDS, &word.key) && self.next_has(at, |next| next.gap == Some(Joint::Colon));
        is_field
            || is_in("target targets targeting", &word.key) && self.parts.iter().any(|part| self.offers(part, at + 1))
    }

    /// "war" in "fight a turf war", and "bribe" in "grease some palms and bribe the police".
    pub fn restates_verb(&self, at: usize) -> bool {
        let (word, outline) = (&self.words[at], self.head.outline);
        let is_another_time = word.gap.is_some_and(|gap| gap != Joint::Colon)
            || self.words[..at].iter().any(|word| word.joint() == Some(Joint::Then));
        // "Sneak three Runners into Astoria by stealth".
        let is_a_means = self.head.at() > 0 && self.words[self.head.at() - 1].role == Role::Link(Link::By);
        !self.head.places.contains(&at)
            && (!self.is_before_verb(at) || is_a_means)
            && !is_another_time
            && !self.is_booty(at)
            && !outline.reports
            && !self.head.verb.starts_with(&word.key)
            && self.listener.lexicon.is_verb_of(&word.key, outline.entry)
    }

    /// "fire" in "hold and fire".
    fn starts_another_order(&self, at: usize) -> bool {
        let (word, lexicon) = (&self.words[at], self.listener.lexicon);
        let follows_joint = at > 0 && self.words[at - 1].joint().is_some();
        // "Send 14 to take Quarry".
        let is_purpose = at > self.head.at() && self.words[at - 1].text == "to" && english::alike(&word.key).is_some();
        let opens_clause = word.gap.is_some_and(|gap| gap != Joint::Colon) || follows_joint || is_purpose;
        let is_label = self.next_has(at, |next| next.gap == Some(Joint::Colon)) && self.is_target_label(at, word);
        opens_clause
            && !is_label
            && lexicon.is_verb(&word.key)
            && !lexicon.is_verb_of(&word.key, self.head.outline.entry)
    }

    fn is_hint(&self, at: usize) -> bool {
        let (word, lexicon) = (&self.words[at], self.listener.lexicon);
        let is_owned = at > 0 && (self.words[at - 1].owner().is_some() || self.words[at - 1].role == Role::Number);
        let is_free = !is_owned && !lexicon.is_verb(&word.key) && !lexicon.is_label(&word.key);
        let alike = english::alike(&word.key).filter(|_| self.is_before_verb(at)).unwrap_or_default();
        is_free
            && self.head.outline.hints.iter().any(|hint| english::is_same_noun(hint, &word.key) || is_in(alike, hint))
    }

    /// Whether a filler may stand before the verb, where it could as well be somebody else's name for themselves.
    fn may_lead(&self, at: usize) -> bool {
        let is_mine = self.words[at.saturating_sub(2)..at].iter().any(|word| word.role == Role::Mine);
        let is_set_off = self.words[at + 1..=self.head.at()]
            .iter()
            .any(|word| !word.follows_on() || word.joint().is_some() || word.role == Role::Me);
        // "A caravan, then trade" are two steps.
        let is_set_off =
            is_set_off && self.words[at..self.head.at()].iter().all(|word| word.joint() != Some(Joint::Then));
        // "The task force" is the writer, in an order that only the task force can give.
        let is_own_side = self.words[at].role == Role::Followers && (at == 0 || self.words[at - 1].key == "the");
        is_mine
            || is_own_side
            || is_set_off
            || self.is_sent(at)
            || self.words[at].key.ends_with("ly")
            || self.head.outline.reports
            || self.words[at].role == Role::Later
    }

    /// Whether a word only strengthens the preposition after it: "back to", "straight into".
    pub fn is_direction(&self, at: usize) -> bool {
        let is_adverb = is_in(english::WAYS, &self.words[at].key) && self.words[at].role != Role::Past;
        is_adverb && self.next_has(at, |next| matches!(next.role, Role::Link(Link::To | Link::At)) && next.follows_on())
    }

    /// Whether a word after the verb adds nothing.
    pub fn is_idle(&self, at: usize) -> bool {
        let word = &self.words[at];
        let in_list = self.fit.args.last().is_some_and(|(part, _)| self.parts[*part].repeats);
        let follows_verb = self.head.places.contains(&(at - 1));
        let has_name = self.fit.args.iter().any(|(part, _)| self.parts[*part].name_kind().is_some());
        match word.role {
            // "as a warring one".
            Role::Number if word.key == "one" && word.follows_on() && self.follows_choice(at) => true,
            // "Put my three territories at".
            Role::Number => {
                let names =
                    (at + 1..self.words.len()).filter(|at| values::is_name(self.listener.vocabulary, self.words, *at));
                (self.words[at - 1].role == Role::Mine || word.number == Some(names.count().to_string()))
                    && self.names_filler(at + 1)
                    && self.parts.iter().all(|part| part.repeats)
            }
            // "some on Aster".
            Role::Article if word.key == "some" => {
                !self.next_has(at, |next| matches!(next.role, Role::Link(Link::At | Link::To)))
            }
            Role::Courtesy => !self.may_be_a_rank(at) && !self.is_of_several(at) && !self.is_one_of_two_days(at),
            Role::All if self.is_of_several(at) => false,
            Role::Article | Role::Mine | Role::Now | Role::Joint(Joint::And | Joint::Comma) => true,
            Role::All => {
                let is_of_a_whole = self.next_has(at, |next| matches!(next.role, Role::Mine | Role::Article));
                (is_of_a_whole || !self.head.outline.hints.is_empty()) && !self.parts.iter().any(Part::is_number)
            }
            Role::Again => self.words[at - 1].joint().is_none(),
            Role::Joint(Joint::Then) => in_list || at + 1 == self.words.len(),
            // "Place 1A2 or 1B4" may want only one of them. A game that takes only one in any case lists "or".
            Role::Joint(Joint::Or) => in_list && (word.key != "or" || self.ranks_its_list()),
            // "and we will play a gang fight".
            Role::Me | Role::Will if (at + 1..self.words.len()).take(2).any(|verb| self.restates_verb(verb)) => true,
            Role::Me | Role::Have => self.head.outline.reports,
            Role::Will | Role::Be if self.is_said_of_a_part(at) => true,
            // "My rating is 1150", "my bid is 5".
            Role::Be => {
                let is_mine = self.words[..at].iter().any(|word| word.role == Role::Mine);
                let is_before_values =
                    follows_verb || self.fit.args.is_empty() && self.parts.iter().any(|part| self.offers(part, at + 1));
                self.label.is_some() || self.head.outline.reports || is_before_values && is_mine
            }
            _ => match &*word.key {
                "me" | "us" => {
                    follows_verb
                        && self.next_has(at, |next| {
                            matches!(next.role, Role::Article | Role::Link(Link::At | Link::To))
                                || next.role == Role::Number
                                    && self.parts.iter().all(|part| part.name_kind() != Some("seat"))
                        })
                }
                "yes" => word.gap == Some(Joint::Colon) && self.labelled(at - 1, |part| part.kind.is_none()).is_some(),
                "its" => {
                    has_name
                        || self.words[0].role == Role::Mine
                        || self.names_filler(at + 1)
                        || self.head.places.contains(&(at + 1))
                }
                "his" | "her" | "their" if self.next_has(at, |next| !is_in("first too please again", &next.key)) => {
                    has_name || !self.head.outline.reports
                }
                "those" | "these" | "that"
                    if follows_verb && self.next_has(at, |next| next.gap != Some(Joint::Comma)) =>
                {
                    self.next_has(at, |next| next.role == Role::Number) && word.key != "that"
                        || self.names_filler(at + 1)
                        || self.parts.iter().any(|part| part.name_kind().is_some() && self.offers(part, at + 1))
                }
                "there" => {
                    (has_name || !self.parts.iter().any(|part| part.name_kind().is_some())) && self.link.is_none()
                }
                "following" | "these" if self.words[at + 1..].iter().take(2).any(|it| it.gap == Some(Joint::Colon)) => {
                    true
                }
                "each" => {
                    let is_one = |word: &Word| word.key == "one" || word.role == Role::Times(1);
                    self.words[at.saturating_sub(3)..at].iter().any(is_one) && !self.parts.iter().any(Part::is_number)
                }
                "that" => word.role == Role::Opener && self.head.outline.reports,
                "action" | "actions" | "attempt" | "attempts" | "roll" if follows_verb => true,
                "action" => word.follows_on() && self.link.is_none(),
                "number" => self.next_has(at, |next| next.role == Role::Number),
                "order" | "play" => follows_verb,
                _ => self.is_owner_of_next(at) || self.is_holder_of_next(at) || self.is_noun_of_name(at),
            },
        }
    }

    /// "second" in "on the second and third day".
    fn is_one_of_two_days(&self, at: usize) -> bool {
        let is_rank = |word: &Word| numbers::ordinal(&word.key).is_some();
        matches!(&self.words[at..], [one, and, other, day, ..]
            if is_rank(one) && and.key == "and" && is_rank(other) && day.key.starts_with("day"))
    }

    fn ranks_its_list(&self) -> bool {
        let ranks = |word: &Word| is_in("failingthat if spare backup preference", &word.key);
        !self.head.outline.hints.is_empty() || self.words.iter().any(ranks)
    }

    fn follows_choice(&self, at: usize) -> bool {
        at > 1 && self.words[at - 2].role == Role::Article && self.listener.lexicon.is_choice(&self.words[at - 1].key)
    }

    /// "on both planets", "from all my planets", "repay both loans", where the order is for one.
    fn is_of_several(&self, at: usize) -> bool {
        let rest = &self.words[at + 1..];
        let noun = rest.iter().find(|word| !matches!(word.role, Role::Mine | Role::Article | Role::Link(Link::Of)));
        let lacks_name = self.fit.lacks(self.parts, |part| part.name_kind().is_some());
        let is_for_one = lacks_name || self.parts.iter().all(|part| part.kind.is_none()) && !self.parts.is_empty();
        (self.words[at].key == "both" || self.words[at].role == Role::All && is_for_one)
            && noun.is_some_and(|noun| {
                let names = (0..rest.len()).filter(|at| values::is_name(self.listener.vocabulary, rest, *at));
                noun.key.ends_with('s')
                    && noun.owner().is_none()
                    && names.count()
                        <= usize::from(self.words[at].key == "both" && !self.listener.vocabulary.knows(&noun.key))
            })
    }

    /// "is" in "the scenario is a Shoot-Out", and both words of "will be".
    fn is_said_of_a_part(&self, at: usize) -> bool {
        let is_verb = |word: &&Word| matches!(word.role, Role::Will | Role::Be);
        let noun = self.words[..at].iter().rfind(|word| !is_verb(word));
        let skipped = self.words[at..].iter().take_while(|word| is_verb(word) || word.role == Role::Article).count();
        let is_named = |(index, part): (usize, &Part)| {
            noun.is_some_and(|noun| noun.key == part.name) && !self.fit.has(index) && self.offers(part, at + skipped)
        };
        self.parts.iter().enumerate().any(is_named)
    }

    fn names_filler(&self, at: usize) -> bool {
        values::spelt(self.head.outline.fillers.iter(), self.words, at, english::is_same_noun).is_some()
    }

    /// "Blue's" in "raid Blue's Goldman".
    fn is_owner_of_next(&self, at: usize) -> bool {
        let name = at + 1 + usize::from(self.names_filler(at + 1));
        let name = name + usize::from(self.words.get(name).is_some_and(|of| of.key == "of" && name > at + 1));
        let takes_name = self.parts.iter().any(|part| part.name_kind().is_some());
        // In "Blue's and Green's Hackers" it is a second owner.
        self.listener.is_seats_own(&self.words[at])
            && !self.fit.args.iter().any(|(part, _)| self.parts[*part].name_kind() == Some("seat"))
            && (!takes_name && !self.head.outline.reports && self.names_filler(at + 1)
                || self.parts.iter().any(|part| part.name_kind().is_some() && self.offers(part, name)))
    }

    /// "Blue" in "attack Blue in Riga".
    fn is_holder_of_next(&self, at: usize) -> bool {
        let is_target = |part: &Part| part.is_required() && !part.marked && self.offers(part, at + 2);
        self.listener.is_seat(&self.words[at])
            && (self.head.places.contains(&(at - 1))
                || at > 1 && self.words[at - 1].key == "on" && self.head.places.contains(&(at - 2)))
            && self.next_has(at, |next| is_in("in at for over", &next.key))
            && self.parts.iter().any(is_target)
    }

    /// "casinos" in "raid the Goldman casinos".
    fn is_noun_of_name(&self, at: usize) -> bool {
        let word = &self.words[at];
        let Some(name) = self.last_name.as_ref().filter(|name| name.end == at && name.start > 0) else { return false };
        let is_unknown = !self.listener.lexicon.has_word(&word.key) && !self.listener.vocabulary.knows(&word.key);
        let is_in_phrase =
            self.words[name.start - 1].key == "the" && self.words[at - 1].owner().is_none() && word.follows_on();
        word.role == Role::Plain && is_unknown && is_in_phrase && !word.is_capitalised()
    }
}
