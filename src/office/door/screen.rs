//! The checks that need no game.

use super::message::Message;
use crate::letter::{Address, Nature};
use crate::office::Office;
use crate::office::request::Command;

#[derive(Clone, Copy, Debug, Default)]
pub struct Facts<'a> {
    nature: Nature,
    from: Option<&'a Address>,
    is_from_mailbox: bool,
    has_key: bool,
    signs_up: bool,
    /// It names the game to leave, as a mail program's Unsubscribe button does.
    unsubscribes: bool,
}

#[derive(Debug, PartialEq)]
pub enum Screened<'a> {
    From(&'a Address),
    Bounce,
    /// The check's name, and its reason.
    Dropped(&'static str, &'static str),
}

impl<'a> Facts<'a> {
    pub fn of(office: &Office, message: &'a Message) -> Self {
        let from = message.letter.from.as_ref();
        Self {
            nature: message.letter.nature,
            from,
            is_from_mailbox: from.zip(office.config.address.as_ref()).is_some_and(|(from, own)| from.reaches(own)),
            has_key: !message.keys.is_empty(),
            signs_up: message.call.as_ref().is_some_and(|call| call.signs_up() && call.game().is_some()),
            unsubscribes: matches!(message.call, Some(Command::Unsubscribe(Some(_)))),
        }
    }
}

type Check = fn(&Facts) -> Option<&'static str>;

pub const ROBOT: &str = "it is an automatic reply or list mail";

const CHECKS: [(&str, Check); 2] = [("own mail", own_mail), ("robot", robot)];

pub fn screen<'a>(facts: &Facts<'a>) -> Screened<'a> {
    if facts.nature == Nature::Bounce {
        return Screened::Bounce;
    }
    let Some(from) = facts.from else { return Screened::Dropped("no sender", "it has no single From address") };
    let ruling = CHECKS.iter().find_map(|(name, check)| Some(Screened::Dropped(name, check(facts)?)));
    ruling.unwrap_or(Screened::From(from))
}

fn own_mail(facts: &Facts) -> Option<&'static str> {
    facts.is_from_mailbox.then_some("it is from the game's own address")
}

/// Mail with only weak signs of a robot is judged again once its game is known.
fn robot(facts: &Facts) -> Option<&'static str> {
    let may_be_a_person = facts.nature == Nature::Bulk && (facts.has_key || facts.signs_up);
    (facts.nature != Nature::Message && !may_be_a_person && !facts.unsubscribes).then_some(ROBOT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_rules_on_its_own_facts() {
        let red: Address = "red@example.org".parse().unwrap();
        let person = Facts { from: Some(&red), ..Facts::default() };
        let cases = [
            (person, None),
            (Facts { from: None, ..person }, Some("no sender")),
            (Facts { is_from_mailbox: true, has_key: true, ..person }, Some("own mail")),
            (Facts { nature: Nature::Automatic, has_key: true, ..person }, Some("robot")),
            (Facts { nature: Nature::Automatic, unsubscribes: true, ..person }, None),
            (Facts { nature: Nature::Bulk, ..person }, Some("robot")),
            (Facts { nature: Nature::Bulk, has_key: true, ..person }, None),
            (Facts { nature: Nature::Bulk, signs_up: true, ..person }, None),
        ];
        for (facts, expected) in cases {
            let dropped_by = if let Screened::Dropped(check, _) = screen(&facts) { Some(check) } else { None };
            assert_eq!(dropped_by, expected, "{facts:?}");
        }
        assert_eq!(screen(&Facts { nature: Nature::Bounce, from: None, ..person }), Screened::Bounce);
    }
}
