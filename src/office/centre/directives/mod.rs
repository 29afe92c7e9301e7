//! Obeys a GM.

pub mod amend;
mod at_once;
mod disposal;
mod looking;
mod people;
pub mod steering;

use anyhow::Result;

use super::Suggestion;
use super::letters::checked_text;
use crate::letter::{Kind, Topic, without_addresses};
use crate::office::mailing::{self, Ties};
use crate::office::outcome::{Done, Fate, Outcome, Part, Wait};
use crate::office::request::{Instruction, Request};
use crate::office::turn::{correction, frozen, review};
use crate::office::{Actor, Decided, Directive, Refusal, Sitting, Tense, demand, ending, periods};
use crate::render::Block;

const MOST_DIRECTIVES: usize = 100;

/// Obeys each of a message's directives until one is refused, since those below it may depend on it.
pub(super) fn obey_all(
    sitting: &mut Sitting,
    actor: &Actor,
    request: &Request,
    outcome: &mut Outcome,
    suggestion: &mut Suggestion,
) -> Result<()> {
    let mut has_failed = false;
    for (count, instruction) in request.instructions.iter().enumerate() {
        let fate = match () {
            _ if has_failed => Fate::Refused(Refusal::DependsOnRefused),
            _ if count >= MOST_DIRECTIVES => Fate::Refused(Refusal::TooManyCommands(MOST_DIRECTIVES)),
            _ => sitting
                .attempt(|sitting| follow(sitting, actor, instruction, request, suggestion))?
                .unwrap_or_else(Fate::Refused),
        };
        has_failed |=
            matches!(fate, Fate::Refused(_)) || matches!(&fate, Fate::Done(Done::FiledFor(it)) if it.is_amiss());
        let lines = [&instruction.line].into_iter().chain(&instruction.below).map(String::as_str);
        outcome.add(Part::Directive, &lines.collect::<Vec<_>>().join("\n"), fate);
    }
    Ok(())
}

/// The mail that is replied to names the step that was open, which serves where the line names none.
fn follow(
    sitting: &mut Sitting,
    actor: &Actor,
    instruction: &Instruction,
    request: &Request,
    suggestion: &mut Suggestion,
) -> Decided<Fate> {
    let Instruction { directive, step, .. } = instruction;
    let is_implied =
        request.origin.step == Some(sitting.game.turn.number) && !matches!(directive, Directive::Undo { .. });
    let is_aimed = !directive.needs_step() || step.is_some() || is_implied;
    demand!(is_aimed, Refusal::StepUnnamed(instruction.naming(aim(sitting, directive))));
    let step = step.as_ref().map(|step| periods::step_named(sitting, step, directive.tense())).transpose()?;
    let open = sitting.game.turn.number;
    if let Directive::Deadline(typed) = directive
        && !request.is_confirmed
        && step.is_none_or(|step| step == open)
        && let Some((moved, earlier_by)) = steering::shortening(sitting, typed)
    {
        let exact = moved.with_timezone(&sitting.game.policy.timezone).format("%Y-%m-%d %H:%M");
        suggestion.directives.push(format!("gm deadline {open} {exact}"));
        return Ok(Fate::Held(Wait::Shortens(earlier_by)));
    }
    obey(sitting, actor, directive, step).map(Fate::Done)
}

/// The step that a directive would act on.
fn aim(sitting: &Sitting, directive: &Directive) -> u32 {
    if directive.tense() == Tense::Past { sitting.game.last_step() } else { sitting.game.turn.number }
}

/// `step` guards against hitting another step than was meant.
pub fn obey(sitting: &mut Sitting, actor: &Actor, directive: &Directive, step: Option<u32>) -> Decided<Done> {
    let gm = &actor.as_gm(sitting)?;
    let open = aim(sitting, directive);
    if let Some(meant) = step.filter(|step| *step != open) {
        return Err(Refusal::WrongStep { meant, open, title: sitting.title() }.into());
    }
    demand!(!(frozen::is_with_engine(sitting) && must_wait_for_engine(directive)), Refusal::Running(sitting.title()));
    match directive {
        Directive::Status => Ok(Done::GmStatus),
        Directive::Help => Ok(Done::GmHelp),
        Directive::Start => steering::start(sitting, gm),
        Directive::Pause => steering::pause(sitting, gm),
        Directive::Resume => steering::resume(sitting, gm),
        Directive::Deadline(typed) => steering::move_deadline(sitting, gm, typed),
        Directive::Preview => review::preview(sitting, gm).map(Done::Shown),
        Directive::Extend(length) => steering::extend(sitting, gm, length),
        Directive::Log { seat } => looking::log(sitting, gm, seat.as_deref()),
        Directive::Sheet { seat, period } => looking::sheet(sitting, gm, seat, period.as_ref()),
        Directive::Facts { name } => looking::facts(sitting, gm, name.as_deref()),
        Directive::Nudge { seat } => looking::nudge(sitting, gm, seat.as_deref()),
        Directive::End { winners, reason } => ending::by_gm(sitting, gm, winners, reason).map(Done::Ended),
        Directive::Share { seat, address } => people::share(sitting, gm, seat, address),
        Directive::Unshare { seat, address } => people::unshare(sitting, seat, address),
        Directive::Resolve => steering::resolve(sitting, gm),
        Directive::Approve => steering::approve(sitting, gm),
        Directive::Undo { reason } => correction::undo(sitting, reason, gm).map(|()| Done::Undone(sitting.title())),
        Directive::Reopen => correction::reopen(sitting, gm).map(|()| Done::Reopened),
        Directive::Set { fact, value } => amend::set_fact(sitting, gm, fact, value),
        Directive::Orders { seat, lines } => amend::file_for(sitting, gm, seat, lines),
        Directive::AtOnce(line) => at_once::run(sitting, gm, std::slice::from_ref(line)),
        Directive::Announce(text) => announce(sitting, gm, text),
        Directive::Story(text) => add_story(sitting, gm, text),
        Directive::Policy(wishes) => amend::set_policy(sitting, gm, wishes),
        Directive::Rules(rulebook) => amend::update_rules(sitting, gm, rulebook),
        Directive::Add { seat, address, options } => people::add_player(sitting, gm, seat, address, options),
        Directive::Replace { seat, address } => people::replace_player(sitting, gm, seat, address),
        Directive::Remove { seat } => people::remove_player(sitting, gm, seat),
        Directive::Accept(address) => people::accept(sitting, gm, address),
        Directive::Decline(address) => people::decline(sitting, gm, address),
        Directive::Rename(name) => disposal::rename(sitting, gm, name),
        Directive::Delete(name) => disposal::delete(sitting, gm, name),
        Directive::AddGm(address) => people::add_gm(sitting, gm, address),
        Directive::RemoveGm(address) => people::remove_gm(sitting, gm, address),
    }
}

/// Whether it would change the step that is being run, or what comes of it.
fn must_wait_for_engine(directive: &Directive) -> bool {
    use Directive::{
        Accept, Add, Approve, Deadline, Extend, Orders, Preview, Remove, Rename, Reopen, Resolve, Rules, Undo,
    };
    matches!(
        directive,
        Resolve
            | Approve
            | Preview
            | Undo { .. }
            | Reopen
            | Deadline(_)
            | Extend(_)
            | Orders { .. }
            | Rules(_)
            | Add { .. }
            | Accept(_)
            | Remove { .. }
            | Rename(_)
    )
}

fn announce(sitting: &mut Sitting, gm: &Actor, text: &str) -> Decided<Done> {
    let text = checked_text(text)?;
    let paper = mailing::notice(sitting, "A word from the GM", vec![Block::Prose(text.clone())])?;
    let ties = Ties { topic: Some(Topic::Announcement), ..Ties::default() };
    for seat in sitting.game.seats() {
        mailing::send_to_seat(sitting, &seat, Kind::Notice, &paper, &ties);
        let readers = mailing::readers(sitting, &seat);
        crate::office::correspondence::keep_for(sitting, &crate::engine::Seat::gm(), &seat, readers, &text);
    }
    sitting.record(gm, format!("Announced: {text}"))?;
    Ok(Done::Announced)
}

fn add_story(sitting: &mut Sitting, gm: &Actor, text: &str) -> Decided<Done> {
    sitting.game.not_over()?;
    let text = without_addresses(&checked_text(text)?);
    sitting.record(gm, format!("Added to the story: {text}"))?;
    sitting.game.bulletin.story.push(text);
    Ok(Done::StoryAdded)
}
