//! The GM's answer, cut into its parts.

use super::heading::{self, Line, Readers};
use super::rolls::{self, Piece};
use super::story::Tale;
use crate::engine::{Seat, enclosure, require, words};

pub struct Answer {
    /// One for each set of readers.
    pub parts: Vec<Part>,
    /// `Some` if it ends the game.
    pub winners: Option<Vec<Seat>>,
}

pub struct Part {
    pub readers: Readers,
    pub pieces: Vec<Piece>,
}

impl Part {
    fn summary(&self) -> String {
        let texts =
            self.pieces.iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
        let files: Vec<String> = texts.flat_map(|text| enclosure::all_in(text)).map(|file| file.name).collect();
        match files[..] {
            [] => format!("to {}", self.readers),
            _ => format!("to {}, with {}", self.readers, words::list(files)),
        }
    }
}

impl Answer {
    pub fn read(text: &str, tale: &Tale) -> Result<Self, String> {
        let seats: Vec<Seat> = tale.seats.keys().cloned().collect();
        let (mut sections, mut winners) = (Vec::<(Readers, Vec<&str>)>::new(), None);
        let lines: Vec<&str> = text.lines().collect();
        for (line, read) in lines.iter().zip(heading::read_all(&lines, &seats)) {
            let line = line.trim_start_matches(heading::GUARD);
            match (read?, sections.last_mut()) {
                (Line::Heading(readers, text), _) => sections.push((readers, vec![text])),
                (Line::Ending(named), _) => winners = Some(named),
                (Line::Text, Some((_, lines))) => lines.push(line),
                (Line::Text, None) => require!(
                    line.trim().is_empty(),
                    "Nothing says whom '{}' is for. Start with a heading, such as 'To all:'.",
                    enclosure::spelt_out(line.trim())
                ),
            }
        }
        check_none_is_missed(&sections, tale)?;
        Ok(Self { parts: parts(sections)?, winners })
    }

    /// For the GM's receipt.
    pub fn summary(&self) -> String {
        let written = self.parts.iter().filter(|part| !part.pieces.is_empty());
        let parts: Vec<String> = written.map(Part::summary).collect();
        let ending = if self.winners.is_some() { " It ends the game." } else { "" };
        match parts.len() {
            0 => format!("It tells nobody anything.{ending}"),
            count => format!("It has {}: {}.{ending}", words::count(count, "part"), parts.join("; ")),
        }
    }
}

/// A heading that was mistyped beyond recognition, or a message that was cut short, shows as a missing one.
fn check_none_is_missed(sections: &[(Readers, Vec<&str>)], tale: &Tale) -> Result<(), String> {
    let asked = tale.seats.iter().filter(|(_, player)| !player.out && !player.is_new);
    let wanted = [Readers::All].into_iter().chain(asked.map(|(seat, _)| Readers::Seats(vec![seat.clone()])));
    let missing = wanted.filter(|wanted| sections.iter().all(|(readers, _)| readers != wanted));
    let missing: Vec<String> = missing.map(|readers| format!("'To {readers}:'")).collect();
    require!(
        missing.is_empty(),
        "It lacks {}. Keep every heading, even with nothing under it, so that no part can run into another.",
        words::list(missing)
    );
    Ok(())
}

fn parts(sections: Vec<(Readers, Vec<&str>)>) -> Result<Vec<Part>, String> {
    let mut texts: Vec<(Readers, String)> = Vec::new();
    for (readers, lines) in sections {
        match texts.iter_mut().find(|(earlier, _)| *earlier == readers) {
            Some((_, text)) => text.extend(["\n\n", lines.join("\n").trim()]),
            None => texts.push((readers, lines.join("\n").trim().into())),
        }
    }
    texts.into_iter().map(|(readers, text)| Ok(Part { readers, pieces: rolls::pieces(text.trim())? })).collect()
}
