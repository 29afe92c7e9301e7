//! The [`Proceedings`] of any [`Rules`].

use super::InPlay;
use crate::engine::grammar::Manner;
use crate::engine::{
    Event, Filed, Filing, Log, Numbered, Orders, Proceedings, Rules, Seat, Speech, Table, Tally, require,
};

impl<R: Rules> InPlay<R> {
    /// Orders are judged before they are filed, and again whenever the table changes, so these are only read.
    fn on_file(&self, filing: &Filing, is_wanted: impl Fn(Manner) -> bool) -> Orders<R::Order> {
        let read = |seat: &Seat, filed: &Filed| {
            let (line, manner) = self.manner(&filed.line).ok()?;
            Some(Numbered::new(seat, filed, self.parse(&line).ok()?.1)).filter(|_| is_wanted(manner))
        };
        let of_seat = |(seat, filed): (&Seat, &Vec<Filed>)| {
            (seat.clone(), filed.iter().filter_map(|filed| read(seat, filed)).collect())
        };
        filing.iter().map(of_seat).collect()
    }

    fn is_live(&self) -> bool {
        self.winners().is_none()
    }
}

impl<R: Rules> Proceedings for InPlay<R> {
    fn actors(&self) -> Option<Vec<Seat>> {
        self.host.rules.actors(&self.state).filter(|_| self.is_live())
    }

    fn heeds_arrival(&self) -> bool {
        self.host.rules.heeds_arrival()
    }

    fn manner(&self, line: &str) -> Result<(String, Manner), String> {
        let parsed = self.host.grammar.parse(line, &self.vocabulary)?;
        let manner = self.host.grammar.manner(&parsed);
        Ok((parsed.into_canonical(), manner))
    }

    fn supersedes(&self, later: &str, earlier: &str) -> bool {
        let grammar = &self.host.grammar;
        match [later, earlier].map(|line| grammar.parse(line, &self.vocabulary)) {
            [Ok(later), Ok(earlier)] => grammar.supersedes(&later, &earlier),
            _ => false,
        }
    }

    fn tally(&self, filing: &Filing) -> Option<Tally> {
        let has_any = self.is_live() && (self as &dyn Table).has_open_orders();
        has_any.then(|| self.host.rules.tally(&self.state, &self.on_file(filing, |manner| manner == Manner::Open)))?
    }

    fn closes(&self, filing: &Filing) -> bool {
        // Where who acts is secret, the moment of closing must not depend on it.
        let is_secret = self.actors().is_some();
        let orders = || self.on_file(filing, |manner| manner == Manner::Open || !is_secret);
        self.heeds_arrival() && self.is_live() && self.host.rules.closes(&self.state, &orders())
    }

    fn speech(&self, seat: &Seat) -> Option<Speech> {
        self.is_live().then(|| self.host.rules.speech(&self.state, seat))?
    }

    fn channels(&self) -> &[String] {
        self.host.rules.channels()
    }

    fn intervene(&mut self, line: &str) -> Result<Vec<Event>, String> {
        let (line, order) = self.parse(line)?;
        require!(self.manner(&line)?.1 == Manner::AtOnce, "'{line}' is not an order that the GM can run at once.");
        let mut log = Log::default();
        let state = self.host.rules.intervene(&self.state, &order, &mut log)?;
        self.replace_state(state);
        Ok(self.told(log))
    }

    fn team(&self) -> Option<String> {
        self.host.rules.team(&self.state).filter(|_| self.called_off.is_none())
    }
}
