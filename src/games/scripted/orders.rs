//! Orders as a script sees them, and its judgement of them.

use serde_json::{Value, json};

use super::Scripted;
use super::manifest::LIVING;
use super::script::{Halt, Powers, Stage};
use super::state::{self, State};
use super::view::View;
use crate::engine::grammar::{Argument, Holds, Parsed};
use crate::engine::{Numbered, Orders, Seat, Verdict, Viewer, facts};

const MOST_ORDERS: usize = 100;
const NOT_AWAITED: &str = "It is not your move. You will be told when it is.";

/// A map of `id`, `line` and the slots.
#[derive(Clone)]
pub struct Order(Value);

impl Order {
    pub fn sent_by(&self, seat: &Value) -> Value {
        let mut order = self.0.clone();
        facts::put(&mut order, "by", seat);
        order
    }
}

impl Scripted {
    pub fn typed(&self, parsed: &Parsed) -> Order {
        let arguments = self.grammar.arguments(parsed.form());
        let slots = arguments.iter().map(|argument| (argument.name, slot(argument, parsed)));
        Order(slots.chain([("id", json!(parsed.form())), ("line", json!(parsed.canonical()))]).collect())
    }

    pub fn is_for(&self, id: &str, viewer: &Viewer) -> bool {
        self.manifest.orders.iter().any(|row| row.id() == id && row.gm == (*viewer == Viewer::Gm))
    }

    /// Judges an order after the accepted ones in `earlier`, and adds it to them unless it is refused.
    pub fn judge(&self, view: &View, order: &Order, earlier: &mut Vec<Value>) -> Result<Verdict, String> {
        let order = order.sent_by(&view.seen["me"]);
        let idle = || Verdict::Refused(NOT_AWAITED.into());
        let verdict = match self.bar(view, &order, earlier.len()) {
            Some(why) => Ok(Verdict::Refused(why)),
            None if view.awaited || self.runs_at_once(&order) => self.ask_check(view, &order, earlier),
            // The script may have a better reason to give.
            None => Ok(self.ask_check(view, &order, earlier).ok().filter(|it| !it.is_accepted()).unwrap_or_else(idle)),
        };
        if !matches!(verdict, Ok(Verdict::Refused(_))) {
            earlier.push(order);
        }
        verdict
    }

    fn runs_at_once(&self, order: &Value) -> bool {
        self.manifest.orders.iter().any(|row| row.at_once && order["id"] == row.id())
    }

    /// What every game refuses.
    fn bar(&self, view: &View, order: &Value, earlier: usize) -> Option<String> {
        let is_out = view.seen["me"].as_str().is_some_and(|me| state::is_out(&view.seen, &Seat::new(me)));
        let is_theirs = self.is_for(order["id"].as_str().unwrap_or_default(), &view.viewer);
        Some(match view.viewer {
            _ if is_out => "You are out of the game.".into(),
            Viewer::Gm if !is_theirs => "That is an order for a player.".into(),
            _ if !is_theirs => "Only the GM can send that.".into(),
            _ if !view.awaited && !view.is_secret && !self.runs_at_once(order) => NOT_AWAITED.into(),
            _ if earlier >= MOST_ORDERS => format!("You can send at most {MOST_ORDERS} orders."),
            _ => format!("{} is out of the game.", self.fallen_target(view, order)?),
        })
    }

    /// A seat that is out, in a slot for living ones.
    fn fallen_target<'o>(&self, view: &View, order: &'o Value) -> Option<&'o str> {
        let arguments = self.grammar.arguments(order["id"].as_str()?);
        let is_living =
            |argument: &&Argument| argument.holds == Holds::Name(LIVING) && !self.manifest.names.contains_key(LIVING);
        let values = arguments.iter().filter(is_living).flat_map(|argument| match &order[argument.name] {
            Value::Array(seats) => &seats[..],
            seat => std::slice::from_ref(seat),
        });
        values.filter_map(Value::as_str).find(|seat| state::is_out(&view.seen, &Seat::new(seat)))
    }

    fn ask_check(&self, view: &View, order: &Value, earlier: &[Value]) -> Result<Verdict, String> {
        if !self.script.has("check") {
            return Ok(Verdict::accepted(""));
        }
        let stage = Stage::new(Powers::Judge);
        let wanted = "a note for the receipt, or nothing (to refuse an order, call `refuse`)";
        match self.script.call::<Option<String>>("check", &[&view.seen, order, &earlier.into()], wanted, stage) {
            Ok((note, stage)) => {
                let warning = (!stage.warnings.is_empty()).then(|| stage.warnings.join(" "));
                Ok(Verdict::Accepted { note: note.unwrap_or_default(), warning })
            }
            Err(Halt::Refused(why)) => Ok(Verdict::Refused(why)),
            Err(Halt::Fault(fault)) => Err(fault),
        }
    }

    /// A fault in the script is not the player's: the order is kept, and [`Self::judge_all`] stops the step.
    pub fn verdicts(&self, view: &View, orders: &[Order]) -> Vec<Verdict> {
        let unchecked = |fault: String| Verdict::Accepted {
            note: String::new(),
            warning: Some(format!("A fault in the game kept this from being checked. Please tell the GM: {fault}")),
        };
        let mut earlier = Vec::new();
        orders.iter().map(|order| self.judge(view, order, &mut earlier).unwrap_or_else(unchecked)).collect()
    }

    /// Fails if the script cannot judge one of them.
    pub fn judge_all(&self, state: &State, orders: &Orders<Order>) -> Result<(), String> {
        for (seat, orders) in orders {
            let (view, mut earlier) = (state.view(&Viewer::of(seat)), Vec::new());
            for numbered in orders {
                let judged = self.judge(&view, &numbered.order, &mut earlier);
                judged.map_err(|fault| format!("{fault} (It was checking {seat}'s '{}'.)", numbered.line))?;
            }
        }
        Ok(())
    }
}

/// Orders as the script is given them: as they arrived, if that is kept, or else by seat and then as written.
pub fn listed(state: &State, orders: &Orders<Order>) -> Value {
    let mut all: Vec<_> = orders.iter().flat_map(|(seat, orders)| orders.iter().map(move |it| (seat, it))).collect();
    all.sort_by_key(|(_, numbered)| numbered.arrival);
    let shown = |(seat, numbered): (&Seat, &Numbered<Order>)| {
        let mut order = numbered.order.sent_by(&state.seat(seat).unwrap_or(seat).as_str().into());
        facts::put(&mut order, "label", &numbered.label);
        order
    };
    all.into_iter().map(shown).collect()
}

fn slot(argument: &Argument, parsed: &Parsed) -> Value {
    let mut values = parsed.all(argument.name).map(|text| {
        let digits = text.trim_end_matches('%');
        match (argument.holds, digits.parse::<i64>(), digits.parse::<f64>()) {
            (Holds::Number, Ok(whole), _) => json!(whole),
            (Holds::Decimal, _, Ok(decimal)) => json!(decimal),
            _ => json!(text),
        }
    });
    match argument.holds {
        Holds::Flag => parsed.has(argument.name).into(),
        _ if argument.repeats => values.collect(),
        _ => values.next().unwrap_or_default(),
    }
}
