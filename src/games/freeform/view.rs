//! What one reader knows, what is asked of them, and what a bot writes.

use rand::seq::IndexedRandom;
use serde::Serialize;

use super::story::{Stage, Tale};
use crate::engine::{BotRng, Briefing, Question, Seat, Viewer};

const DEEDS: [&str; 4] = [
    "I search the cellar, and keep what I find to myself.",
    "I bar the door.\nThen I listen at the shutters.",
    "I buy the ferryman a drink, and ask who crossed last night.",
    "I follow the stranger, at a distance.",
];
const SCENES: [&str; 3] = [
    "Fog comes off the river. The bell strikes [[d12]].",
    "The ferry is late, and [[2d6+1]] travellers wait at the inn.",
    "Someone has cut the ferry's rope.",
];
/// The turn with which a bot in the GM's chair ends the game.
const BOTS_LAST_TURN: u32 = 4;

#[derive(Serialize)]
pub struct View {
    turn: u32,
    stage: Stage,
    gm: bool,
    /// Whether the reader has a seat, and has not left it.
    playing: bool,
    /// For the GM: each seat, with what it wrote.
    bundle: Vec<Post>,
    /// For the GM: the headings that an answer must have.
    headings: Vec<String>,
}

#[derive(Serialize)]
struct Post {
    seat: Seat,
    texts: Vec<String>,
}

impl View {
    pub fn new(tale: &Tale, viewer: &Viewer) -> Self {
        let gm = *viewer == Viewer::Gm;
        let seats = tale.seats.iter().filter(|(_, player)| gm && !player.out);
        let bundle: Vec<Post> =
            seats.map(|(seat, player)| Post { seat: seat.clone(), texts: player.texts.clone() }).collect();
        let readers = gm.then_some("all").into_iter().chain(bundle.iter().map(|post| post.seat.as_str()));
        let headings = readers.map(|readers| format!("To {readers}:")).collect();
        let playing = viewer.seat().is_some_and(|seat| tale.playing().contains(seat));
        Self { turn: tale.turn, stage: tale.stage, gm, playing, bundle, headings }
    }

    pub fn briefing(&self) -> Briefing {
        match self.stage {
            Stage::Writing if self.playing => Briefing {
                wanted: "Write what you do, in your own words. Only the GM reads it.".into(),
                silence: "If you send nothing, the GM is told so.".into(),
                examples: vec![DEEDS[0].into()],
                ..Briefing::default()
            },
            Stage::Answering if self.gm => self.ask_gm(),
            Stage::Answering => Briefing { wanted: "The GM is writing the answer.".into(), ..Briefing::default() },
            Stage::Writing | Stage::Over => Briefing::default(),
        }
    }

    fn ask_gm(&self) -> Briefing {
        let said = |post: &Post| match post.texts.as_slice() {
            [] => format!("{} sent nothing.", post.seat),
            texts => format!("{} wrote:\n{}", post.seat, texts.join("\n\n")),
        };
        let examples = vec![self.headings.join("\n\n")];
        let question = Question {
            label: format!("What comes of turn {}?", self.turn),
            text: self.bundle.iter().map(said).collect(),
            answers: examples.clone(),
            silence: "Nothing goes out until you answer. At the deadline you are only asked again.".into(),
        };
        let wanted = "Reply with a heading for all and one for each seat, and write each part under its own.".into();
        Briefing { wanted, examples, questions: vec![question], ..Briefing::default() }
    }

    pub fn improvise(&self, rng: &mut BotRng) -> String {
        if !self.gm {
            return DEEDS.choose(rng).copied().unwrap_or_default().into();
        }
        let mut parts = vec![format!("To all:\n{}", SCENES.choose(rng).copied().unwrap_or_default())];
        let reward = |post: &Post| format!("To {}:\nIt takes all night, and earns you [[2d6]] silver.", post.seat);
        parts.extend(self.bundle.iter().map(reward));
        if self.turn >= BOTS_LAST_TURN {
            let winner = self.bundle.choose(rng).map_or("nobody", |post| post.seat.as_str());
            parts.push(format!("The game is won by {winner}."));
        }
        parts.join("\n\n")
    }
}
