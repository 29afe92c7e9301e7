//! Gives each heading its effect on the lines that stand under it.

use super::{Item, read};
use crate::engine::grammar::spoken::{Heading, Listener};

/// A heading has an attempt within so many lines.
const NEAR: usize = 3;
/// It is read and quoted again for each line under it.
const LONGEST: usize = 200;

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
        let heading = (title(item).len() <= LONGEST).then(|| listener.heading(item.words())).flatten();
        match heading.and_then(|heading| seen.settle(item, heading, follows_order)) {
            Some(heading) => cover(listener, item, heading, rest, seen.orders),
            None if is_a_title(listener, item, rest) => item.leave_as_talk(),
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
            Heading::Day | Heading::Place if follows_order && !self.has_parts && !item.has_colon() => return None,
            heading => heading,
        };
        self.has_condition |= heading == Heading::Condition;
        self.has_parts |= heading.is_a_part();
        Some(heading)
    }
}

/// "About the handshakes:" and "Income" only say what the orders below them are.
fn is_a_title(listener: &Listener, item: &Item, rest: &[Item]) -> bool {
    let Some(order) =
        rest.iter().take(2).find(|it| it.text.contains(char::is_alphanumeric)).and_then(|it| it.orders().pop())
    else {
        return false;
    };
    let is_marked = item.has_colon() || !rest[0].text.contains(char::is_alphanumeric);
    let is_capitalised = item.text.starts_with(char::is_uppercase) && !item.text.ends_with(['.', '!']);
    !item.said.attempts.is_empty()
        && !item.said.has_order()
        && (is_marked && !item.said.has_attempts() || is_capitalised && listener.is_title_of(&item.text, &order))
}

/// Gives "Result:", with nothing to it, its error.
fn read_as_unfinished(listener: &Listener, item: &mut Item) -> bool {
    let verb = item.words().trim_end_matches([':', '*', '_']);
    let is_verb =
        item.has_colon() && item.said.attempts.is_empty() && !verb.contains(' ') && listener.starts_with_verb(verb);
    let alone = is_verb.then(|| read(listener, verb.into()).said).filter(|it| it.has_attempts() && !it.has_order());
    let Some(said) = alone else { return false };
    item.said = said;
    true
}

/// `orders` is how many of the message's lines give any.
fn cover(listener: &Listener, item: &mut Item, heading: Heading, rest: &mut [Item], orders: usize) {
    let reach = reach(listener, item, heading, rest);
    let under = &mut rest[..reach];
    let cover = Cover {
        listener,
        title: title(item),
        heading,
        has_others: orders > under.iter().filter(|below| below.said.has_order()).count(),
        has_syntax: under.iter().any(Item::is_in_syntax),
    };
    let changed = under.iter_mut().filter(|below| !below.said.attempts.is_empty()).map(|below| cover.apply(below));
    match (changed.fold(false, |any, changed| any | changed), heading) {
        (true, Heading::Day | Heading::Place) => item.empty(),
        (true, _) => item.leave_as_talk(),
        (false, _) => {}
    }
}

/// A line's last sentence, without its colon.
fn title<'i>(item: &'i Item) -> &'i str {
    let words = item.words().trim_end_matches([':', ',', '*', '_', ' ']);
    let start = [". ", "! ", "? "].into_iter().filter_map(|stop| words.rfind(stop)).max();
    start.map_or(words, |stop| &words[stop + 2..])
}

/// How many lines stand under a heading: a list as far as its bullets go, and otherwise the attempts in a row.
fn reach(listener: &Listener, item: &Item, heading: Heading, rest: &[Item]) -> usize {
    let is_list = rest.first().is_some_and(Item::is_listed);
    let ends_question = |item: &Item| item.text.ends_with('?') && item.text.starts_with(char::is_lowercase);
    let most = match heading {
        Heading::Question => return rest.iter().take(NEAR).position(ends_question).map_or(0, |last| last + 1),
        _ if is_list || item.has_colon() || heading.is_a_part() || heading == Heading::Example => usize::MAX,
        Heading::Condition => 1,
        _ => 0,
    };
    let is_heading = |below: &Item| {
        let is_part = || heading.is_a_part() && listener.heading(below.words()).is_some_and(Heading::is_a_part);
        !below.said.has_order() && (below.has_colon() || is_part())
    };
    let may_skip_line = is_list || item.has_colon() && heading != Heading::Talk || heading == Heading::Example;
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
    /// Whether any line under it is in the game's syntax. No such line is dropped without an error.
    has_syntax: bool,
}

impl Cover<'_> {
    /// Whether it changed anything.
    fn apply(&self, below: &mut Item) -> bool {
        let orders = below.orders();
        let why = match self.heading {
            Heading::Day | Heading::Place => return self.add_part(below),
            _ if self.spares(below) => return false,
            Heading::Talk | Heading::Question | Heading::Earlier | Heading::Later if !self.has_syntax => {
                below.leave_as_talk();
                return true;
            }
            _ if orders.is_empty() => return false,
            Heading::Talk | Heading::Question | Heading::Example => {
                let why = format!(
                    "It stands under '{}', so it seems to be talk. If you want it, send it by itself.",
                    self.title
                );
                below.doubt(&why, Vec::new());
                return true;
            }
            Heading::Condition | Heading::Otherwise => "and an order cannot have a condition",
            Heading::Choice => "which leaves it open whether you want it",
            Heading::Earlier | Heading::Later => "so it may not be for now",
            Heading::Subject => "so it may be talk",
        };
        below.doubt(&format!("It stands under '{}', {why}.", self.title), orders);
        true
    }

    /// Whether a line is an order in spite of its heading.
    fn spares(&self, below: &Item) -> bool {
        let is_standing = || below.gives_only(|order| self.listener.is_standing(order));
        let is_report = || below.gives_only(|order| self.listener.is_report(order));
        match self.heading {
            Heading::Earlier => is_report(),
            Heading::Talk => self.has_syntax && is_report(),
            // "For tomorrow: mash 4", "Later: spy Quarry day 4".
            Heading::Later => {
                !self.has_others && self.has_syntax
                    || is_standing()
                    || below.gives_only(|order| order.contains(" day "))
                    || self.with_title(below).said.is_faultless()
            }
            Heading::Condition => is_standing(),
            Heading::Subject => below.is_in_syntax() || !self.listener.is_a_noun(&below.text),
            _ => false,
        }
    }

    fn with_title(&self, below: &Item) -> Item<'static> {
        read(self.listener, format!("{}: {}", self.title, below.words()))
    }

    fn add_part(&self, below: &mut Item) -> bool {
        // "Then at home, upgrade" has a setting of its own.
        let has_own = below.words().contains(", ") && !self.listener.starts_with_verb(below.words());
        if has_own || !below.is_plain() {
            return false;
        }
        let (orders, whole) = (below.orders(), self.with_title(below));
        let suggested: Vec<String> = whole.said.attempts.iter().flat_map(|it| it.suggestions.clone()).collect();
        let is_sure = self.heading == Heading::Day || self.title.starts_with("On ") || orders.is_empty();
        match whole.said.is_faultless() {
            true if whole.orders() == orders => return false,
            true if !is_sure => below.doubt(&format!("It stands under '{}'.", self.title), whole.orders()),
            false if orders.len() != 1 || suggested.len() != 1 || suggested == orders => return false,
            _ => below.said = whole.said,
        }
        true
    }
}
