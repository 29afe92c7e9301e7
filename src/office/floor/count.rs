//! Words the running count, and the talk around it.

use anyhow::Result;

use super::speech;
use crate::engine::{Seat, Tally, words};
use crate::office::clock::deadline;
use crate::office::record::{Remark, Said};
use crate::office::{Paper, Sitting, mailing};
use crate::render::{Block, CountLine, CountedSeat, Notice};

/// The open step's count and latest public talk, and why this reader may not speak, if that is so.
pub fn overview(sitting: &Sitting, reader: Option<&Seat>) -> Vec<Block> {
    let mut blocks = section(sitting);
    let talk = remarks(&sitting.game.turn.floor.remarks);
    if !talk.is_empty() {
        blocks.push(Block::Heading("Lately".into()));
        blocks.extend(talk);
    }
    let silenced = reader.and_then(|seat| speech::of(sitting, seat)).filter(|speech| !speech.say);
    blocks.extend(silenced.map(|speech| Block::Text(speech.why)));
    blocks
}

pub fn tally(sitting: &Sitting) -> Option<Tally> {
    super::table(sitting)?.tally(&sitting.game.turn.filing())
}

/// The count under its own heading, or nothing in a step that has none.
pub fn section(sitting: &Sitting) -> Vec<Block> {
    tally(sitting).map_or_else(Vec::new, |tally| vec![Block::Heading(tally.title.clone()), lines(sitting, tally)])
}

/// For a player by mail: what has been said, and how the count then stands.
pub fn batch(sitting: &Sitting, said: &[Remark], reader: &Seat) -> Vec<Block> {
    [remarks(said), section(sitting), vec![deadline::block_for(sitting, Some(reader))]].concat()
}

/// The count by itself, below any remarks.
pub fn notice(sitting: &Sitting, said: &[Remark], reader: Option<&Seat>) -> Option<Notice> {
    let tally = tally(sitting)?;
    let subject = format!("{} for {}", tally.title, sitting.title());
    let mut blocks = remarks(said);
    blocks.extend((!said.is_empty()).then(|| Block::Heading(tally.title.clone())));
    blocks.extend([lines(sitting, tally), deadline::block_for(sitting, reader)]);
    Some(Notice { subject, blocks })
}

/// The count for the forum, with what has been said off it since the last.
pub fn for_the_forum(sitting: &mut Sitting) -> Result<Option<Paper>> {
    let remarks = &mut sitting.game.turn.floor.remarks;
    let unposted: Vec<Remark> = remarks.iter().filter(|remark| !remark.is_posted).cloned().collect();
    remarks.iter_mut().for_each(|remark| remark.is_posted = true);
    let Some(Notice { subject, blocks }) = notice(sitting, &unposted, None) else { return Ok(None) };
    mailing::notice(sitting, &subject, blocks).map(Some)
}

fn lines(sitting: &Sitting, tally: Tally) -> Block {
    let floor = &sitting.game.turn.floor;
    let counted = |seat: &Seat| CountedSeat { name: seat.to_string(), link: floor.links.get(seat).cloned() };
    let lines = tally.lines.into_iter();
    let lines = lines.map(|line| CountLine { text: line.text, seats: line.seats.iter().map(counted).collect() });
    let unclear = floor.unclear.iter().map(|(seat, link)| CountedSeat { name: seat.to_string(), link: link.clone() });
    let unclear = CountLine { text: "Unclear, so not counted".into(), seats: unclear.collect() };
    Block::Count(lines.chain((!unclear.seats.is_empty()).then_some(unclear)).collect())
}

fn remarks(remarks: &[Remark]) -> Vec<Block> {
    let blocks = |remark: &Remark| {
        let name = speech::called(remark.from.as_ref());
        match &remark.said {
            Said::Talk(text) => vec![Block::Text(format!("{name} says:")), Block::Quote(text.clone())],
            Said::Orders(lines) if lines.is_empty() => vec![Block::Text(format!("{name}'s order no longer stands."))],
            Said::Orders(lines) => vec![Block::Text(format!("{name}: {}.", words::list(lines)))],
        }
    };
    remarks.iter().flat_map(blocks).collect()
}
