//! The checks on a message whose game is known. Each goes from facts to a ruling, and changes nothing.

use super::screen::ROBOT;
use crate::letter::Nature;
use crate::office::request::Reply;

/// Once the same words have come straight back this often, they are taken for a machine's.
const MOST_REPEATS: u32 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    pub nature: Nature,
    pub role: Role,
    pub is_proven: bool,
    pub has_live_key: bool,
    /// It was posted in the game's thread.
    pub is_public: bool,
    /// It is an edit or a deletion of a player's post.
    pub is_revision: bool,
    pub is_too_long: bool,
    pub is_game_in_doubt: bool,
    /// How often its very words have just come back.
    pub repeats: u32,
    pub content: Content,
    /// The question that it answers, if that still waits.
    pub question: Option<Question>,
    pub step: Step,
    /// An outside engine is running the step, and would have to start again for a newcomer.
    pub is_engine_running: bool,
    /// Its orders were written for a step that has run.
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Stranger,
    /// A spectator, or someone who waits for a seat.
    Onlooker,
    Player,
    Gm,
    /// It has a member's key, but is from an address that is nobody's.
    Elsewhere {
        is_key_revoked: bool,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Content {
    /// It has orders, commands or directives.
    pub has_business: bool,
    /// It would change what is on file, or confirms a message that would.
    pub files: bool,
    pub directs: bool,
    /// It would change something, or put a question to the GM.
    pub needs_proof: bool,
    pub signs_up: bool,
    pub unsubscribes: bool,
    pub reply: Option<Reply>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    pub may_confirm: bool,
    /// It was all that its mail was about, and has been put only once.
    pub may_nudge: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Step {
    #[default]
    Open,
    /// The message came after the deadline, and the step has yet to run.
    Due,
    WithGm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Drop(&'static str),
    Unsubscribe,
    RefuseLength,
    Revise,
    /// Tell the sender that such words get no more answers.
    EndEcho,
    /// Take it again once the step has run or its deadline has moved.
    Wait,
    WaitAndTell,
    Confirm,
    Decline,
    /// Put the question once more.
    Nudge,
    /// Put the question again, to the seat's own address.
    AskOwner,
    AskNewcomer,
    AnswerStranger,
    HoldForProof,
    HoldForGame,
    HoldAsLate,
    Serve,
}

type Check = fn(&Facts) -> Option<Ruling>;

const CHECKS: [(&str, Check); 13] = [
    ("table talk", table_talk),
    ("unsubscribe", unsubscribe),
    ("robot", robot),
    ("too long", too_long),
    ("revision", revision),
    ("echo", echo),
    ("other address", other_address),
    ("step closed", step_closed),
    ("confirmation", confirmation),
    ("newcomer", newcomer),
    ("game in doubt", game_in_doubt),
    ("no proof", no_proof),
    ("too late", too_late),
];

/// Gives the ruling, and the name of the check that made it.
pub fn rule(facts: &Facts) -> (&'static str, Ruling) {
    CHECKS.iter().find_map(|(name, check)| Some((*name, check(facts)?))).unwrap_or(("sender", Ruling::Serve))
}

/// People chat in the thread, and only what is plainly for the game gets an answer.
fn table_talk(facts: &Facts) -> Option<Ruling> {
    let is_for_game = facts.content.has_business || facts.content.reply.is_some() || facts.is_revision;
    (facts.is_public && !is_for_game).then_some(Ruling::Drop("it has no orders and no command"))
}

/// It needs no proof, since it can only stop mail.
fn unsubscribe(facts: &Facts) -> Option<Ruling> {
    match facts.role {
        _ if !facts.content.unsubscribes => None,
        Role::Onlooker => Some(Ruling::Unsubscribe),
        _ => (facts.nature != Nature::Message).then_some(Ruling::Drop("its sender is not subscribed")),
    }
}

/// A relay can give a person's mail the weak signs of a robot's. They do not outweigh a key and something to act on.
fn robot(facts: &Facts) -> Option<Ruling> {
    let content = &facts.content;
    let has_point = content.has_business || content.needs_proof || content.reply.is_some();
    let is_a_persons = facts.has_live_key && has_point || content.signs_up;
    (facts.nature != Nature::Message && !is_a_persons).then_some(Ruling::Drop(ROBOT))
}

fn too_long(facts: &Facts) -> Option<Ruling> {
    facts.is_too_long.then_some(Ruling::RefuseLength)
}

fn revision(facts: &Facts) -> Option<Ruling> {
    facts.is_revision.then_some(Ruling::Revise)
}

fn echo(facts: &Facts) -> Option<Ruling> {
    match facts.repeats {
        ..MOST_REPEATS => None,
        MOST_REPEATS => Some(Ruling::EndEcho),
        _ => Some(Ruling::Drop("the same words keep coming straight back, as from an automatic responder")),
    }
}

/// Such as a phone's second account. Only the seat's own address is answered.
fn other_address(facts: &Facts) -> Option<Ruling> {
    let Role::Elsewhere { is_key_revoked } = facts.role else { return None };
    Some(match facts.content {
        _ if is_key_revoked => Ruling::Drop("it is from a stranger, with a key that was revoked"),
        Content { reply: Some(Reply::Yes), .. } if facts.question.is_some() => Ruling::AskOwner,
        Content { needs_proof: true, .. } => Ruling::HoldForProof,
        _ => Ruling::Serve,
    })
}

fn step_closed(facts: &Facts) -> Option<Ruling> {
    let may_join = facts.content.reply == Some(Reply::Yes) || facts.is_proven && facts.content.signs_up;
    match facts.step {
        _ if facts.is_engine_running && may_join && matches!(facts.role, Role::Stranger | Role::Onlooker) => {
            Some(Ruling::Wait)
        }
        _ if !facts.content.files => None,
        Step::Due if !facts.content.directs => Some(Ruling::Wait),
        Step::WithGm if facts.role == Role::Player && !facts.content.directs => Some(Ruling::WaitAndTell),
        _ => None,
    }
}

fn confirmation(facts: &Facts) -> Option<Ruling> {
    let question = facts.question.filter(|question| question.may_confirm)?;
    match facts.content.reply {
        Some(Reply::Yes) => Some(Ruling::Confirm),
        Some(Reply::No) => Some(Ruling::Decline),
        None => (question.may_nudge && !facts.content.has_business).then_some(Ruling::Nudge),
    }
}

fn newcomer(facts: &Facts) -> Option<Ruling> {
    let content = &facts.content;
    match facts.role {
        Role::Player | Role::Gm | Role::Elsewhere { .. } => None,
        _ if facts.is_proven && (content.signs_up || content.reply == Some(Reply::Yes)) => Some(Ruling::Serve),
        _ if content.signs_up => Some(Ruling::AskNewcomer),
        _ => Some(Ruling::AnswerStranger),
    }
}

fn game_in_doubt(facts: &Facts) -> Option<Ruling> {
    (facts.is_game_in_doubt && facts.content.needs_proof).then_some(Ruling::HoldForGame)
}

fn no_proof(facts: &Facts) -> Option<Ruling> {
    (!facts.is_proven && facts.content.needs_proof).then_some(Ruling::HoldForProof)
}

fn too_late(facts: &Facts) -> Option<Ruling> {
    (facts.is_late && !facts.content.directs).then_some(Ruling::HoldAsLate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_rules_on_its_own_facts() {
        let talk = Content::default();
        let orders = Content { has_business: true, files: true, needs_proof: true, ..talk };
        let status = Content { has_business: true, ..talk };
        let join = Content { has_business: true, needs_proof: true, signs_up: true, ..talk };
        let leave = Content { unsubscribes: true, ..status };
        let says = |reply| Content { reply: Some(reply), ..talk };
        let player =
            Facts { role: Role::Player, is_proven: true, has_live_key: true, content: orders, ..Facts::default() };
        let unproven = Facts { is_proven: false, has_live_key: false, ..player };
        let stranger = Facts { role: Role::Stranger, ..unproven };
        let asked = Facts { question: Some(Question { may_confirm: true, may_nudge: true }), ..player };
        let phone = Facts { role: Role::Elsewhere { is_key_revoked: false }, ..unproven };
        let cases = [
            (player, "sender", Ruling::Serve),
            (Facts { is_public: true, content: talk, ..player }, "table talk", Ruling::Drop("")),
            (Facts { role: Role::Onlooker, content: leave, ..stranger }, "unsubscribe", Ruling::Unsubscribe),
            (Facts { nature: Nature::Automatic, content: leave, ..player }, "unsubscribe", Ruling::Drop("")),
            (Facts { nature: Nature::Bulk, ..player }, "sender", Ruling::Serve),
            (Facts { nature: Nature::Bulk, content: talk, ..player }, "robot", Ruling::Drop("")),
            (Facts { nature: Nature::Bulk, ..unproven }, "robot", Ruling::Drop("")),
            (Facts { is_too_long: true, ..player }, "too long", Ruling::RefuseLength),
            (Facts { is_revision: true, ..player }, "revision", Ruling::Revise),
            (Facts { repeats: 1, ..player }, "sender", Ruling::Serve),
            (Facts { repeats: 2, ..player }, "echo", Ruling::EndEcho),
            (Facts { repeats: 3, ..player }, "echo", Ruling::Drop("")),
            (phone, "other address", Ruling::HoldForProof),
            (Facts { content: status, ..phone }, "other address", Ruling::Serve),
            (Facts { content: says(Reply::Yes), question: asked.question, ..phone }, "other address", Ruling::AskOwner),
            (Facts { role: Role::Elsewhere { is_key_revoked: true }, ..phone }, "other address", Ruling::Drop("")),
            (Facts { step: Step::Due, ..player }, "step closed", Ruling::Wait),
            (Facts { step: Step::Due, content: status, ..player }, "sender", Ruling::Serve),
            (Facts { step: Step::WithGm, ..player }, "step closed", Ruling::WaitAndTell),
            (Facts { step: Step::WithGm, role: Role::Gm, ..player }, "sender", Ruling::Serve),
            (Facts { content: says(Reply::Yes), is_proven: false, ..asked }, "confirmation", Ruling::Confirm),
            (Facts { content: says(Reply::No), ..asked }, "confirmation", Ruling::Decline),
            (Facts { content: talk, ..asked }, "confirmation", Ruling::Nudge),
            (asked, "sender", Ruling::Serve),
            (stranger, "newcomer", Ruling::AnswerStranger),
            (Facts { content: join, ..stranger }, "newcomer", Ruling::AskNewcomer),
            (Facts { content: join, is_proven: true, ..stranger }, "newcomer", Ruling::Serve),
            (Facts { is_game_in_doubt: true, ..player }, "game in doubt", Ruling::HoldForGame),
            (unproven, "no proof", Ruling::HoldForProof),
            (Facts { content: status, ..unproven }, "sender", Ruling::Serve),
            (Facts { is_late: true, ..player }, "too late", Ruling::HoldAsLate),
        ];
        for (facts, check, ruling) in cases {
            let (ruled_by, ruled) = rule(&facts);
            let ruled = if let Ruling::Drop(_) = ruled { Ruling::Drop("") } else { ruled };
            assert_eq!((ruled_by, ruled), (check, ruling), "{facts:?}");
        }
    }
}
