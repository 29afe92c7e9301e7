//! Which step each order is for.

use super::{MOST_LOOKED_BACK, Open, Parser};
use crate::engine::grammar::Reading;
use crate::office::request::plan::{self, Heading, Plan, When};
use crate::office::request::text::words_of;
use crate::office::request::{Command, Written};

impl Parser<'_> {
    /// Takes a line that may be an order, for the open step or for the one that is named above it.
    pub(super) fn order_line(&mut self, line: &str) {
        match self.later {
            Some(when) => self.add_to_plan(when, line, line),
            None => {
                self.request.filing.push(line.into());
                self.request.orders.draft.lines.push(line.into());
            }
        }
    }

    /// Takes a line that says when its orders, or those below it, are for.
    pub(super) fn plan(&mut self, line: &str) -> bool {
        let Some(calendar) = self.calendar.as_ref().filter(|_| self.open == Open::Nothing) else { return false };
        let standing = || plan::standing_in(line).filter(|order| self.is_order(order) && !self.has_free_text(line));
        match plan::heading(line, calendar).or_else(|| Some(Heading::Plan(When::Always, standing()?))) {
            Some(Heading::Cancel(when)) => {
                self.add_to_plan(when, line, "");
                if let Some((plan, _)) = self.plan_for(when) {
                    plan.cancels = true;
                }
            }
            // "Next turn: revenge!" is talk.
            Some(Heading::Plan(_, rest)) if !rest.is_empty() && !self.context.is_story() && !self.is_order(rest) => {
                return false;
            }
            Some(Heading::Plan(when, rest)) => {
                self.add_to_plan(when, line, rest);
                self.later = Some(when).filter(|_| rest.is_empty() || self.context.is_story());
            }
            Some(Heading::Now(rest)) => {
                self.later = None;
                // The line as it stands may be an order, as where "Day 3" is one of its parts.
                if !self.is_order(rest) || !self.context.read(&[line.into()]).orders().is_empty() {
                    return false;
                }
                self.pieces(rest);
            }
            None => return false,
        }
        true
    }

    fn plan_for(&mut self, when: When) -> Option<(&mut Plan, &mut String)> {
        self.request.commands.iter_mut().rev().take(MOST_LOOKED_BACK).find_map(|written| match &mut written.meaning {
            Command::Plan(plan) if plan.when == when => Some((plan, &mut written.text)),
            _ => None,
        })
    }

    /// `orders` is the part of the line that may hold some.
    fn add_to_plan(&mut self, when: When, line: &str, orders: &str) {
        if let Some((plan, text)) = self.plan_for(when) {
            plan.lines.push(orders.into());
            return text.extend(["\n", line]);
        }
        let plan = Plan { when, lines: vec![orders.into()], reading: Reading::default(), cancels: false };
        self.request.commands.push(Written { text: line.into(), meaning: Command::Plan(plan) });
    }

    /// Whether a line is an order that keeps its last words as they were written.
    fn has_free_text(&self, line: &str) -> bool {
        let last = words_of(line).pop();
        self.context
            .read(&[line.into()])
            .orders()
            .iter()
            .any(|order| words_of(order).pop() == last && order.contains(':'))
    }
}
