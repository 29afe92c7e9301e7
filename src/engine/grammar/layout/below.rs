//! Gives each line its effect on the order just above it.

use super::{Item, read};
use crate::engine::grammar::spoken::{Listener, Sequel};

/// An order goes on over at most this many lines.
const MOST_LINES: usize = 8;

/// What comes of two lines.
enum Outcome {
    /// They are read as this one.
    Joined(Item<'static>),
    /// The order is not filed, for this reason, and these are suggested.
    Withheld(String, Vec<String>),
    /// The order stands, and the line gets an error.
    Queried,
}

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let mut last = None;
    for at in 0..items.len() {
        let (before, [item, rest @ ..]) = items.split_at_mut(at) else { break };
        let last_and_earlier =
            last.filter(|last| at - last <= MOST_LINES).and_then(|last| before[..=last].split_last_mut());
        let (above, earlier) = last_and_earlier.map(|(above, earlier)| (above, earlier.last())).unzip();
        let outcome = above
            .as_ref()
            .and_then(|above| Pair { listener, earlier: earlier.flatten(), above, item }.outcome(rest.first()));
        let (Some(outcome), Some(above)) = (outcome, above) else {
            last = item.said.has_attempts().then_some(at);
            continue;
        };
        match outcome {
            Outcome::Joined(whole) => (above.text, above.said) = (whole.text, whole.said),
            Outcome::Queried => {
                item.doubt(
                    "It is unclear how this changes the order above it. Write that order as you want it.",
                    Vec::new(),
                );
                continue;
            }
            Outcome::Withheld(why, suggestions) => {
                // "or", alone between two orders.
                if let Some(other) = rest.first_mut().filter(|next| next.said.has_order())
                    && item.words().eq_ignore_ascii_case("or")
                {
                    other.doubt(&why, Vec::new());
                }
                above.text = format!("{} / {}", above.text, item.text).into();
                above.doubt(&why, suggestions);
            }
        }
        item.empty();
    }
}

struct Pair<'p> {
    listener: &'p Listener<'p>,
    /// The line over `above`.
    earlier: Option<&'p Item<'p>>,
    above: &'p Item<'p>,
    item: &'p Item<'p>,
}

impl Pair<'_> {
    fn outcome(&self, next: Option<&Item>) -> Option<Outcome> {
        let Self { above, item, .. } = self;
        let heads_next = item.text.ends_with([':', ',']) && next.is_some_and(|next| next.said.has_attempts());
        let is_apart = item.opens_paragraph || !above.is_plain() || !item.is_plain() || above.said.free_text.is_some();
        if item.said.has_order() || item.is_empty() || heads_next || is_apart {
            return None;
        }
        let outcome = self.listener.sequel(item.words()).and_then(|sequel| match sequel {
            Sequel::Qualifies(why) => self.qualified(why),
            Sequel::Choice(why) => Some(self.with_part(" ").unwrap_or(Outcome::Withheld(why, Vec::new()))),
            Sequel::MayAdd if self.follows_comma() => self.gone_on(),
            Sequel::GoesOn => self.gone_on(),
            Sequel::MayAdd if above.said.has_order() && item.words().starts_with(char::is_uppercase) => self.amended(),
            // It is a faulty order of its own.
            Sequel::MayAdd if !above.said.has_order() && self.listener.starts_with_verb(item.words()) => None,
            Sequel::MayAdd if item.text.starts_with(char::is_numeric) => {
                self.with_part(", ").or_else(|| self.amended())
            }
            Sequel::MayAdd => self.with_part(", "),
            Sequel::Refers => self.with_order(". "),
            Sequel::Echoes if !self.above.said.has_order() => self.gone_on(),
            Sequel::Echoes => self.echoed(),
        });
        outcome.or_else(|| self.odd_entry()).or_else(|| self.wavering())
    }

    fn follows_comma(&self) -> bool {
        self.above.text.ends_with(',') && !self.item.is_listed() && self.item.text.starts_with(char::is_lowercase)
    }

    fn joined(&self, joint: &str) -> Item<'static> {
        read(self.listener, format!("{}{joint}{}", self.above.text.trim_end_matches(['.', ',']), self.item.words()))
    }

    fn qualified(&self, why: String) -> Option<Outcome> {
        let is_standing = self.above.gives_only(|order| self.listener.is_standing(order));
        (!is_standing).then(|| Outcome::Withheld(why, self.above.orders()))
    }

    /// For a line that goes on with the order's sentence.
    fn gone_on(&self) -> Option<Outcome> {
        let whole = self.joined(if self.follows_comma() { ", " } else { " " });
        let is_one_sentence = self.above.said.is_spoken || self.follows_comma();
        if self.has_more(&whole) {
            return Some(if is_one_sentence { Outcome::Joined(whole) } else { self.guessed(whole) });
        }
        // What is unclear alone is unclear as a part.
        let has_link = ["with ", "from ", "via ", "using ", "by "].iter().any(|link| self.item.text.starts_with(link));
        let is_a_part =
            self.follows_comma() || has_link && !self.item.said.attempts.is_empty() || !self.above.said.has_order();
        (is_a_part && whole.said.has_attempts() && whole.said.prose.is_empty()).then_some(Outcome::Joined(whole))
    }

    fn with_part(&self, joint: &str) -> Option<Outcome> {
        Some(self.joined(joint)).filter(|whole| self.has_more(whole)).map(|whole| self.guessed(whole))
    }

    /// If the order was whole without the line, that it belongs is only a guess.
    fn guessed(&self, whole: Item<'static>) -> Outcome {
        match self.above.said.is_faultless() {
            true => Outcome::Withheld("An order's parts go on one line.".into(), whole.orders()),
            false => Outcome::Joined(whole),
        }
    }

    /// Whether the two lines give what the first was meant to, with more to it or more often.
    fn has_more(&self, whole: &Item) -> bool {
        let (mut before, mut after) = (self.above.orders(), whole.orders());
        let is_changed = before != after;
        before.dedup();
        after.dedup();
        whole.said.is_faultless() && is_changed && (after == before || after.len() == self.above.said.attempts.len())
    }

    /// For "then attack him".
    fn with_order(&self, joint: &str) -> Option<Outcome> {
        let (before, whole) = (self.above.orders(), self.joined(joint));
        let after = whole.orders();
        (whole.said.is_faultless() && after.len() > before.len() && after.starts_with(&before))
            .then_some(Outcome::Joined(whole))
    }

    /// For "Cat too" and "again".
    fn echoed(&self) -> Option<Outcome> {
        // In a list, "2. Same" can only be the next order.
        let joint = if self.item.is_listed() { ". Then " } else { ". " };
        let sure = self.with_order(joint).filter(|_| !self.is_second_step()).or_else(|| self.with_part(", "));
        sure.or(self.item.said.attempts.is_empty().then_some(Outcome::Queried))
    }

    /// Whether the order above shares its target with a different one above it, so that "the same" may mean both.
    fn is_second_step(&self) -> bool {
        let one = self.earlier.and_then(|earlier| earlier.orders().pop());
        one.zip(self.above.orders().pop())
            .is_some_and(|(one, other)| one != other && one.rsplit(' ').next() == other.rsplit(' ').next())
    }

    /// For "Escorted, please", which would change the order if it stood on its line.
    fn amended(&self) -> Option<Outcome> {
        // "Safe travels" and "The Boss" sign off.
        let is_terse = self.item.words().split(' ').nth(2).is_none() && !self.item.words().ends_with("please");
        if is_terse || !self.item.said.attempts.is_empty() || !self.above.said.is_faultless() {
            return None;
        }
        let whole = self.joined(". ");
        (whole.orders() != self.above.orders()).then_some(Outcome::Queried)
    }

    fn wavering(&self) -> Option<Outcome> {
        let is_unheeded = self.above.said.has_order() && self.item.said.attempts.is_empty();
        (is_unheeded && self.listener.wavers(&self.item.text)).then_some(Outcome::Queried)
    }

    /// A further bullet in an order's list, which names nothing. "-Sam" signs the message.
    fn odd_entry(&self) -> Option<Outcome> {
        let words = self.item.words();
        let is_signature = !words.contains(' ') && self.item.said.attempts.is_empty();
        (self.above.said.is_list && self.item.is_listed() && !is_signature)
            .then(|| Outcome::Withheld(format!("'{words}' is unclear here."), Vec::new()))
    }
}
