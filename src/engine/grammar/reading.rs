//! Finds the orders among the lines that someone wrote.

use super::matcher::{self, Failure};
use super::{Grammar, Vocabulary, token};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// Everything that was meant as an order, in the order written.
    pub attempts: Vec<Attempt>,
    /// Lines that were not read as orders.
    pub ignored: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// As written.
    pub text: String,
    /// The canonical order, or why it is faulty and how to mend it.
    pub order: Result<String, String>,
}

impl Reading {
    pub fn orders(&self) -> Vec<String> {
        self.attempts.iter().filter_map(|attempt| attempt.order.clone().ok()).collect()
    }
}

impl Grammar {
    pub fn read(&self, lines: &[String], vocabulary: &Vocabulary) -> Reading {
        let mut reading = Reading::default();
        for line in lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()) {
            let text = line.to_owned();
            match matcher::best(self, line, &token::split(line), vocabulary) {
                Ok(parsed) => reading.attempts.push(Attempt { text, order: Ok(parsed.into_canonical()) }),
                Err(Failure::Faulty(why)) => reading.attempts.push(Attempt { text, order: Err(why) }),
                Err(Failure::NoVerb) => reading.ignored.push(text),
            }
        }
        reading
    }
}
