//! Dice in the GM's answer, such as `[[2d6+1]]`.

use sha2::{Digest, Sha256};

use super::heading::Readers;
use crate::engine::{Dice, require};

const MOST_DICE: usize = 500;
const LARGEST_NUMBER: u32 = 1_000_000;

pub enum Piece {
    Text(String),
    Sum { written: String, terms: Vec<Term> },
}

pub struct Term {
    sign: i64,
    count: u32,
    /// `None` for a plain number.
    faces: Option<u32>,
}

pub fn pieces(mut text: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut dice = 0;
    while let Some((before, rest)) = text.split_once("[[") {
        let (inside, after) = rest.split_once("]]").ok_or("A [[ is never closed. Write dice like [[2d6+1]].")?;
        let written: String = inside.split_whitespace().collect::<String>().to_lowercase().replace(['−', '–'], "-");
        let terms = terms(&written).ok_or_else(|| format!("[[{inside}]] is not dice. Write them like [[2d6+1]]."))?;
        dice += terms.iter().filter(|term| term.faces.is_some()).map(|term| term.count as usize).sum::<usize>();
        require!(dice <= MOST_DICE, "One part can roll at most {MOST_DICE} dice.");
        pieces.extend([Piece::Text(before.into()), Piece::Sum { written, terms }]);
        text = after;
    }
    pieces.extend((!text.is_empty()).then(|| Piece::Text(text.into())));
    Ok(pieces)
}

fn terms(written: &str) -> Option<Vec<Term>> {
    let number = |digits: &str| digits.parse().ok().filter(|number| *number <= LARGEST_NUMBER);
    let term = |text: &str| {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |text| (-1, text));
        let Some((count, faces)) = text.split_once('d') else {
            return Some(Term { sign, count: number(text)?, faces: None });
        };
        let count = if count.is_empty() { 1 } else { number(count)? };
        let faces = if faces == "%" { 100 } else { number(faces)? };
        (count > 0 && faces > 0).then_some(Term { sign, count, faces: Some(faces) })
    };
    let terms: Vec<Term> = written.replace('-', "+-").split('+').map(term).collect::<Option<_>>()?;
    terms.iter().any(|term| term.faces.is_some()).then_some(terms)
}

/// Rolls the dice of one part.
pub struct Roller {
    stem: String,
    public: bool,
    rolled: Vec<String>,
}

impl Roller {
    /// The step's seed is published, so a private die is labelled by a hash of the whole answer, which no player has.
    pub fn new(readers: &Readers, answer: &str) -> Self {
        let stem = match readers {
            Readers::All => "all".into(),
            Readers::Seats(_) => hex::encode(&Sha256::digest(format!("{readers}\n{answer}"))[..5]),
        };
        Self { stem, public: *readers == Readers::All, rolled: Vec::new() }
    }

    pub fn fill(&mut self, pieces: &[Piece], dice: &mut Dice) -> String {
        let fill = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Sum { written, terms } => self.sum(written, terms, dice),
        };
        pieces.iter().map(fill).collect()
    }

    /// Such as "8 (2d6+1: rolled 3, 4)".
    fn sum(&mut self, written: &str, terms: &[Term], dice: &mut Dice) -> String {
        let (mut total, mut shown) = (0, Vec::new());
        for term in terms {
            let Some(faces) = term.faces else {
                total += term.sign * i64::from(term.count);
                continue;
            };
            for _ in 0..term.count {
                let face = self.roll(faces, dice);
                total += term.sign * i64::from(face);
                shown.push(face.to_string());
            }
        }
        format!("{total} ({written}: rolled {})", shown.join(", "))
    }

    fn roll(&mut self, faces: u32, dice: &mut Dice) -> u32 {
        let label = format!("{}.{}", self.stem, self.rolled.len() + 1);
        let face = if self.public { dice.roll(&label, faces) } else { dice.roll_secretly(&label, faces) };
        self.rolled.push(format!("{label} = {face} (d{faces})"));
        face
    }

    /// Each die with its label, for its readers to check.
    pub fn proof(&self) -> String {
        self.rolled.join(", ")
    }
}
