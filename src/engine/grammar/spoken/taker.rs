//! Chooses the part of an order that gets a value, by the unit, the label or the preposition beside it.

use super::english::{self, Link, Role};
use super::fit::Fitter;
use super::outline::Part;
use super::word;

impl Fitter<'_> {
    /// Which of the parts that could hold a value gets it.
    pub fn taker(&self, takers: &[usize], unit: Option<usize>, at: usize) -> Option<usize> {
        // "+2" and "2 military" are both "by 2".
        let is_of_a_choice = self.words.get(at + 1).is_some_and(|next| {
            next.follows_on()
                && self
                    .parts
                    .iter()
                    .any(|part| part.is_required() && part.aliases.iter().any(|(key, _)| *key == next.key))
        }) && self.words[at].role == Role::Number
            && takers.iter().any(|part| self.parts[*part].takes(Link::By));
        let plus = (self.words[at].text.starts_with('+') || is_of_a_choice).then_some(Link::By);
        let link = self.link.map(|(link, _)| link);
        // In "move in on Belmont from Fordham", the first name is not where it starts.
        let is_kept = |part: &Part| {
            let is_later = || self.words[at + 1..].iter().any(|word| word.role == Role::Link(Link::From));
            part.links.contains(&Link::From) && link != Some(Link::From) && takers.len() > 1 && is_later()
        };
        let mut open = takers.iter().copied().filter(|part| self.is_open(*part) && !is_kept(&self.parts[*part]));
        if let Some(named) = unit.or(self.label) {
            return open.find(|part| *part == named && self.suits_label(&self.parts[named], link, unit.is_some()));
        }
        if let Some(link) = link.or(plus) {
            let own = open.clone().find(|part| self.parts[*part].takes(link));
            return own.or_else(|| open.find(|part| self.suits_link(&self.parts[*part], link)));
        }
        let in_list = self.fit.args.last().map(|(part, _)| *part).filter(|part| self.parts[*part].repeats);
        let is_plain = |index: &usize| {
            let part = &self.parts[*index];
            let rivals = || takers.iter().filter(|other| *other != index).map(|other| &self.parts[*other]);
            match (part.marked, part.is_required()) {
                (false, _) => true,
                (true, true) => !rivals().any(Part::is_required),
                (true, false) => !part.is_number() && rivals().next().is_none(),
            }
        };
        in_list.filter(|part| takers.contains(part)).or_else(|| open.find(is_plain))
    }

    /// "upgrade trading to level 6" is not "by 6 levels".
    fn suits_label(&self, part: &Part, link: Option<Link>, is_unit: bool) -> bool {
        let is_step = part.links.contains(&Link::By);
        match link {
            _ if is_step && !is_unit => link == Some(Link::By),
            Some(link) if part.takes(link) => true,
            Some(Link::To) if self.head.outline.reports => true,
            Some(Link::By) if self.head.outline.reports => false,
            Some(Link::To) => !is_unit && self.link.is_some_and(|(_, at)| self.follows_label(at)),
            Some(link) => matches!(link, Link::At | Link::With | Link::Of | Link::For | Link::By),
            None => true,
        }
    }

    fn follows_label(&self, at: usize) -> bool {
        (at.saturating_sub(4)..at).any(|before| self.labelled(before, Part::is_number).is_some())
    }

    /// Whether a preposition that is not a part's own may stand before it.
    fn suits_link(&self, part: &Part, link: Link) -> bool {
        let is_declared = self.head.outline.links.contains(&link);
        if part.is_number() {
            let sets = self.words.iter().any(|word| english::is_in("set change", &word.key));
            let is_idle = matches!(link, Link::With | Link::Of | Link::At)
                || link == Link::To && sets
                || link == Link::For && is_declared;
            return part.is_required() && !part.marked && is_idle;
        }
        // "2B1 to 2B3" and "1B4 next to 2B4" are no lists.
        let parts_names = self.link.is_some_and(|(_, at)| {
            self.words[at].text == "to" && self.words[at].follows_on() && at > 0 && self.words[at - 1].joint().is_none()
        });
        match link {
            Link::To if part.is_a_list() && !self.fit.args.is_empty() && parts_names => false,
            _ if part.links.contains(&Link::At) && link == Link::To => true,
            _ if !part.is_required() && part.marked => false,
            Link::Between if word::has(self.words, "ourselves myself us me") => true,
            // A load goes one way, and "between" does not say which.
            Link::Between if self.parts.iter().any(Part::is_number) => false,
            Link::Between => {
                self.parts.iter().filter(|part| part.is_required() && part.name_kind().is_some()).count() > 1
            }
            Link::At | Link::To | Link::Of if part.links.is_empty() => true,
            // "2B3, with 1B4 as a spare".
            Link::With if part.repeats && !self.fit.args.is_empty() => true,
            _ => is_declared && (part.links.is_empty() || link == Link::Against),
        }
    }
}
