//! Carries out a GM's message, and answers it.

use anyhow::Result;

use super::instruction::{self, Instruction};
use super::{Call, REFUSED, Request};
use crate::letter::Kind;
use crate::office::tray::Cap;
use crate::office::{Directive, Paper, Refusal, Sitting, refusal};
use crate::render::Block;

const MOST_DIRECTIVES: usize = 100;

impl Sitting<'_> {
    /// Whether someone who both plays and is a GM wrote this as the GM.
    pub fn is_marked_as_gms(&self, lines: &[String]) -> bool {
        lines.iter().any(|line| instruction::is_marked_as_gms(line, self.rules.grammar()))
    }

    /// Whether a GM's message has a directive in it, and what else it says.
    pub fn read_as_gms(&self, lines: &[String]) -> (bool, Request) {
        let (instructions, rest) = self.sort_instructions(lines);
        (!instructions.is_empty(), Request::parse(&rest, self.table().ok()))
    }

    /// In a game of free text, a message that does not open with a directive has none.
    fn sort_instructions(&self, lines: &[String]) -> (Vec<Instruction>, Vec<String>) {
        let grammar = self.rules.grammar();
        let first = lines.iter().find(|line| !line.trim().is_empty()).map(std::slice::from_ref).unwrap_or_default();
        if self.rules.is_verbatim() && instruction::sort(first, grammar).0.is_empty() && !self.is_marked_as_gms(first) {
            return (Vec::new(), lines.to_vec());
        }
        instruction::sort(lines, grammar)
    }

    pub fn offer_help(&mut self, call: &Call, request: &Request) -> Result<Option<Paper>> {
        let remarks = call.remarks.iter().cloned().map(Block::Text);
        let blocks = remarks.chain(self.unread(request)).chain(self.help(&call.seat).blocks).collect();
        let paper = self.notice("No commands found in your message", blocks)?;
        self.reply(call, Kind::Notice, paper, Cap::Questions(&call.from))
    }

    /// Obeys each directive until one is refused, since those below it may depend on it.
    pub fn serve_gm(&mut self, call: &Call, lines: &[String]) -> Result<Option<Paper>> {
        let (instructions, rest) = self.sort_instructions(lines);
        let (mut answer, mut subject) =
            (self.notice("", call.remarks.iter().cloned().map(Block::Text).collect())?, "Done");
        for (done, instruction) in instructions.iter().enumerate() {
            answer = answer.above(self.notice("", vec![Block::Heading(instruction.line.clone())])?);
            let obeyed = if done < MOST_DIRECTIVES {
                self.instruct(call, instruction)
            } else {
                Err(refusal("That is too many commands."))
            };
            match obeyed {
                Ok(paper) => answer = answer.above(paper),
                Err(error) => {
                    let Refusal(why) = error.downcast()?;
                    let more = if done + 1 < instructions.len() { " Nor was anything below it." } else { "" };
                    answer = answer.above(self.notice("", vec![Block::Text(format!("{why} It was not done.{more}"))])?);
                    subject = REFUSED;
                    break;
                }
            }
        }
        let unread = self.unread(&Request::parse(&rest, self.table().ok()));
        let (answer, name) = (answer.above(self.notice("", unread)?), self.game.name.clone());
        let paper = Paper { subject: self.subject(subject), ..answer };
        self.reply(call, Kind::Receipt, paper, Cap::Acts(&name, &call.seat))
    }

    /// A reply's key names the step that was open, which serves where the line names none.
    fn instruct(&mut self, call: &Call, instruction: &Instruction) -> Result<Paper> {
        let Instruction { directive, step, .. } = instruction;
        let implied =
            call.step.filter(|step| *step == self.game.turn.number && !matches!(directive, Directive::Undo { .. }));
        if instruction.needs_step() && step.or(implied).is_none() {
            let line = instruction.naming(self.aim(directive));
            return Err(refusal(format!("Name the step, so that a delayed mail cannot hit another: '{line}'.")));
        }
        self.obey(directive, *step, Some(&call.from))
    }
}
