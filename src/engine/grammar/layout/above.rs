//! Gives each heading its effect on the lines that stand under it.

use super::{Item, read};
use crate::engine::grammar::spoken::{Heading, Listener};

/// A heading has an attempt within so many lines.
const NEAR: usize = 3;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let mut seen = Seen { orders: items.iter().filter(|item| item.said.has_order()).count(), ..Seen::default() };
    for at in 0..items.len() {
        let (before, [item, rest @ ..]) = items.split_at_mut(at) else { break };
        if !item.is_plain() || item.said.has_order() && !(item.said.is_spoken && item.has_colon()) {
            continue;
        }
        let is_field = |below: &Item| {
            below.said.has_order()
                && !below.is_listed()
                && below.text.split(' ').next().is_some_and(|it| it.ends_with(':'))
        };
        let is_alone = !rest.iter().take(NEAR).any(|below| below.said.has_attempts());
        let is_unfinished = (is_alone || rest.first().is_some_and(is_field)) && read_as_unfinished(listener, item);
        if is_alone || is_unfinished {
            continue;
        }
        let follows_order = !item.opens_paragraph && before.last().is_some_and(|last| last.said.has_attempts());
        match listener.heading(item.words()).and_then(|heading| seen.settle(item, heading, follows_order)) {
            Some(heading) => cover(listener, item, heading, rest, seen.orders),
            // "About the handshakes:" only says what the orders below it are.
            None if item.has_colon() && item.said.attempts.iter().all(|it| it.is_faint) && rest[0].said.has_order() => {
                item.leave_as_talk();
            }
            None => {}
        }
    }
}

/// What else the message has.
#[derive(Default)]
struct Seen {
    /// How many of its lines give orders.
    orders: usize,
    has_condition: bool,
    has_parts: bool,
}

impl Seen {
    /// What a line that is worded as a heading is, where it stands.
    fn settle(&mut self, item: &Item, heading: Heading, follows_order: bool) -> Option<Heading> {
        let heading = match heading {
            _ if item.said.has_order() && heading != Heading::Talk => return None,
            Heading::Otherwise => self.has_condition.then_some(Heading::Condition)?,
            // It may as well belong to the order above.
            Heading::Condition if follows_order && !item.text.ends_with([':', ',']) => return None,
            Heading::Part if follows_order && !self.has_parts && !item.has_colon() => return None,
            heading => heading,
        };
        self.has_condition |= heading == Heading::Condition;
        self.has_parts |= heading == Heading::Part;
        Some(heading)
    }
}

/// Gives "Result:", with nothing to it, its error.
fn read_as_unfinished(listener: &Listener, item: &mut Item) -> bool {
    let verb = item.words().trim_end_matches([':', '*', '_']);
    let is_verb =
        item.has_colon() && item.said.attempts.is_empty() && !verb.contains(' ') && listener.starts_with_verb(verb);
    let alone = is_verb.then(|| read(listener, verb.into()).said).filter(|it| it.has_attempts() && !it.has_order());
    alone.map(|said| item.said = said).is_some()
}

/// `orders` is how many of the message's lines give any.
fn cover(listener: &Listener, item: &mut Item, heading: Heading, rest: &mut [Item], orders: usize) {
    let reach = reach(listener, item, heading, rest);
    let under = &mut rest[..reach];
    let has_others = orders > under.iter().filter(|below| below.said.has_order()).count();
    let title = item.words().trim_end_matches([':', ',', '*', '_', ' ']);
    let cover = Cover { listener, title, heading, has_others };
    let changed = under.iter_mut().filter(|below| !below.said.attempts.is_empty()).map(|below| cover.apply(below));
    match (changed.fold(false, |any, changed| any | changed), heading) {
        (true, Heading::Part) => item.empty(),
        (true, _) => item.leave_as_talk(),
        (false, _) => {}
    }
}

/// How many lines stand under a heading: a list as far as its bullets go, and otherwise the attempts in a row.
fn reach(listener: &Listener, item: &Item, heading: Heading, rest: &[Item]) -> usize {
    let is_list = rest.first().is_some_and(Item::is_listed);
    let ends_question = |item: &Item| item.text.ends_with('?') && item.text.starts_with(char::is_lowercase);
    let most = match heading {
        Heading::Question => return rest.iter().take(NEAR).position(ends_question).map_or(0, |last| last + 1),
        _ if is_list || item.has_colon() || heading == Heading::Part => usize::MAX,
        Heading::Condition => 1,
        _ => 0,
    };
    let is_heading = |below: &Item| {
        let is_part = || heading == Heading::Part && listener.heading(below.words()) == Some(Heading::Part);
        !below.said.has_order() && (below.has_colon() || is_part())
    };
    let may_skip_line = is_list || item.has_colon() && heading != Heading::Talk;
    let is_of_talk = matches!(heading, Heading::Talk | Heading::Earlier | Heading::Later);
    let is_under = |(index, below): &(usize, &Item)| {
        (!below.opens_paragraph || *index == 0 && may_skip_line)
            && below.is_listed() == is_list
            && (is_list || !below.said.attempts.is_empty())
            && !is_heading(below)
            && !(is_of_talk && listener.is_for_now(below.words()))
    };
    rest.iter().enumerate().take(most).take_while(is_under).count()
}

struct Cover<'c> {
    listener: &'c Listener<'c>,
    title: &'c str,
    heading: Heading,
    /// Whether the message has orders that do not stand under it.
    has_others: bool,
}

impl Cover<'_> {
    /// Whether it changed anything.
    fn apply(&self, below: &mut Item) -> bool {
        let orders = below.orders();
        let is_standing = || !orders.is_empty() && orders.iter().all(|order| self.listener.is_standing(order));
        // If the message would be left with nothing, an order in the game's syntax is not dropped unasked.
        let is_plainly_talk = self.heading == Heading::Question || self.heading == Heading::Talk && below.is_listed();
        let is_talk = is_plainly_talk || self.has_others || below.said.is_spoken || orders.is_empty();
        let why = match self.heading {
            Heading::Part => return self.add_part(below),
            Heading::Earlier if orders.iter().any(|order| self.listener.is_report(order)) => return false,
            // "For tomorrow: mash 4".
            Heading::Later if self.with_title(below).said.is_faultless() => return false,
            Heading::Later if !self.has_others && !below.said.is_spoken => return false,
            Heading::Later if is_standing() || orders.iter().any(|order| order.contains(" day ")) => return false,
            Heading::Talk | Heading::Question | Heading::Earlier | Heading::Later if is_talk => {
                below.leave_as_talk();
                return true;
            }
            _ if orders.is_empty() => return false,
            Heading::Condition | Heading::Otherwise if is_standing() => return false,
            Heading::Condition | Heading::Otherwise => "and an order cannot have a condition",
            Heading::Choice => "which leaves it open whether you want it",
            Heading::Subject if !self.listener.is_a_noun(&below.text) => return false,
            _ => "so it may be talk",
        };
        below.doubt(&format!("It stands under '{}', {why}.", self.title), orders);
        true
    }

    fn with_title(&self, below: &Item) -> Item<'static> {
        read(self.listener, format!("{}: {}", self.title, below.words()))
    }

    fn add_part(&self, below: &mut Item) -> bool {
        let (orders, whole) = (below.orders(), self.with_title(below));
        let suggested: Vec<String> = whole.said.attempts.iter().flat_map(|it| it.suggestions.clone()).collect();
        let may_gain = orders.len() == 1 && suggested.len() == 1 && suggested != orders;
        // "Then at home, upgrade" has a setting of its own.
        let has_own = below.words().contains(", ") && !self.listener.starts_with_verb(below.words());
        let is_taken = below.is_plain() && !has_own && (whole.said.is_faultless() || may_gain);
        if is_taken {
            below.said = whole.said;
        }
        is_taken
    }
}
