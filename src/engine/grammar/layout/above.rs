//! Gives each heading its effect on the lines that stand under it.

use super::{Item, read};
use crate::engine::grammar::spoken::{Heading, Listener};

const NEAR: usize = 3;

pub fn settle(listener: &Listener, items: &mut [Item]) {
    let (mut has_condition, mut has_parts) = (false, false);
    for at in 0..items.len() {
        let (before, [item, rest @ ..]) = items.split_at_mut(at) else { break };
        if item.has_colon()
            && item.said.attempts.is_empty()
            && rest.iter().take(NEAR).all(|it| it.said.attempts.is_empty())
        {
            read_as_unfinished(listener, item);
        }
        let follows_order = !item.opens_paragraph && before.last().is_some_and(|last| last.said.has_attempts());
        // "About the handshakes:" only says what the orders below it are.
        let is_title =
            item.has_colon() && !item.said.has_attempts() && rest.first().is_some_and(|it| it.said.has_order());
        if is_title && !item.said.attempts.is_empty() && listener.heading(item.words()).is_none() {
            item.leave_as_talk();
        }
        let Some(heading) = may_head(item, rest).then(|| listener.heading(item.words())).flatten() else { continue };
        let heading = match heading {
            _ if item.said.has_order() && heading != Heading::Talk => continue,
            Heading::Otherwise if has_condition => Heading::Condition,
            Heading::Otherwise => continue,
            // It may as well belong to the order above.
            Heading::Condition if follows_order && !item.text.ends_with([':', ',']) => continue,
            Heading::Part if follows_order && !has_parts && !item.has_colon() => continue,
            heading => heading,
        };
        has_condition |= heading == Heading::Condition;
        has_parts |= heading == Heading::Part;
        let reach = reach(listener, item, heading, rest);
        let mut is_used = false;
        for below in rest[..reach].iter_mut().filter(|below| !below.said.attempts.is_empty()) {
            is_used |= apply(listener, item, heading, below);
        }
        match heading {
            Heading::Part if is_used => item.empty(),
            _ if is_used => item.leave_as_talk(),
            _ => {}
        }
    }
}

impl Item<'_> {
    fn has_colon(&self) -> bool {
        self.text.trim_end_matches(['*', '_']).ends_with(':')
    }
}

/// "Result:" with nothing below it.
fn read_as_unfinished(listener: &Listener, item: &mut Item) {
    let verb = item.words().trim_end_matches([':', '*', '_']);
    if !verb.contains(' ') && listener.starts_with_verb(verb) {
        let alone = read(listener, verb.into());
        if !alone.said.has_order() && alone.said.has_attempts() {
            item.said = alone.said;
        }
    }
}

fn may_head(item: &Item, rest: &[Item]) -> bool {
    let is_open = !item.said.has_order() || item.said.is_spoken && item.has_colon();
    item.is_plain() && is_open && rest.iter().take(NEAR).any(|below| below.said.has_attempts())
}

/// How many lines stand under a heading: a list as far as its bullets go, and otherwise the rest of the paragraph.
fn reach(listener: &Listener, item: &Item, heading: Heading, rest: &[Item]) -> usize {
    let is_list = rest.first().is_some_and(Item::is_listed);
    let is_heading = |below: &Item| {
        let is_part = || heading == Heading::Part && listener.heading(below.words()) == Some(Heading::Part);
        !below.said.has_order() && (below.has_colon() || is_part())
    };
    let is_under = |(index, below): &(usize, &Item)| {
        (!below.opens_paragraph || *index == 0 && is_list)
            && (!is_list || below.is_listed())
            && !below.text.starts_with('>')
            && !is_heading(below)
            && !(heading == Heading::Talk && listener.is_for_now(below.words()))
    };
    let most = match heading {
        Heading::Question => rest.iter().take(NEAR).position(ends_question).map_or(0, |last| last + 1),
        _ if is_list || item.has_colon() => usize::MAX,
        Heading::Part => usize::MAX,
        Heading::Condition => 1,
        _ => 0,
    };
    rest.iter().enumerate().take(most).take_while(is_under).count()
}

fn ends_question(item: &Item) -> bool {
    item.text.ends_with('?') && item.text.starts_with(char::is_lowercase)
}

/// Whether the heading changed anything.
fn apply(listener: &Listener, item: &Item, heading: Heading, below: &mut Item) -> bool {
    let title = item.words().trim_end_matches([':', ',', '*', '_', ' ']);
    let orders = below.orders();
    let together = || read(listener, format!("{title}: {}", below.words()));
    let why = match heading {
        Heading::Talk | Heading::Question => {
            below.leave_as_talk();
            return true;
        }
        Heading::Part => {
            let whole = together();
            let suggested = whole.said.attempts.iter().flat_map(|attempt| &attempt.suggestions);
            let gains = orders.len() == 1 && suggested.clone().count() == 1 && suggested.ne(&orders);
            let is_taken = below.is_plain() && (whole.said.is_faultless() || gains);
            if is_taken {
                below.said = whole.said;
            }
            return is_taken;
        }
        _ if orders.is_empty() => return false,
        // A standing order has its condition in it.
        Heading::Condition if together().said.is_faultless() => return false,
        Heading::Condition | Heading::Otherwise => "and an order cannot have a condition",
        Heading::Choice => "which leaves it open whether you want it",
        Heading::Subject if listener.is_a_noun(&below.text) => "so it may be talk",
        Heading::Subject => return false,
    };
    below.doubt(&format!("It stands under '{title}', {why}."), orders);
    true
}
