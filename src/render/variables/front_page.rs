//! A digest's headline, and the stories that are told under headlines of their own.

use std::collections::BTreeSet;

use serde::Serialize;

use super::journal::SeenEvent;
use crate::engine::words;

const MOST_FEATURES: usize = 3;
/// A story must have this many words that its headline lacks, or it only says the headline again.
const FURTHER_WORDS: usize = 9;
const LONGEST_HEADLINE: usize = 70;

/// The news, each item of it once.
#[derive(Default, Serialize)]
pub struct FrontPage<'a> {
    /// The story under the digest's own headline.
    lead: Option<SeenEvent<'a>>,
    features: Vec<SeenEvent<'a>>,
    briefs: Vec<SeenEvent<'a>>,
}

impl<'a> FrontPage<'a> {
    pub fn new(headline: &str, news: &[SeenEvent<'a>], is_over: bool) -> Self {
        let mut page = Self::default();
        let mut headlines = BTreeSet::from([headline]);
        for (rank, event) in news.iter().enumerate() {
            let own = event.headline.as_deref().filter(|own| says_more(&event.text, own));
            if rank == 0 && (is_over || says_more(&event.text, headline)) {
                page.lead = Some(event.clone());
            } else if rank <= MOST_FEATURES && own.is_some_and(|own| headlines.insert(own)) {
                page.features.push(event.clone());
            } else if event.text.trim_end_matches('.') != headline {
                page.briefs.push(event.clone());
            }
        }
        page
    }
}

fn says_more(story: &str, headline: &str) -> bool {
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let said: BTreeSet<String> = headline.split_whitespace().map(bare).collect();
    story.split_whitespace().filter(|word| !said.contains(&bare(word))).count() >= FURTHER_WORDS
}

pub fn headline(winners: Option<&[String]>, news: &[SeenEvent]) -> String {
    match (winners, news.first()) {
        (Some([]), _) => "The game ends with no winner".into(),
        (Some(winners), _) => format!("Victory for {}", words::list(winners)),
        (None, Some(lead)) => lead.headline.clone().unwrap_or_else(|| opening_words(&lead.text)),
        (None, None) => "All quiet".into(),
    }
}

/// For a story that came with no headline: its first sentence, or as much of that as fits.
fn opening_words(story: &str) -> String {
    let line = story.trim().lines().next().unwrap_or_default();
    let sentence = line.split_once(". ").map_or(line, |(first, _)| first).trim_end_matches('.');
    let Some((end, _)) = sentence.char_indices().nth(LONGEST_HEADLINE) else { return sentence.into() };
    let fitting = &sentence[..end];
    let whole_words = fitting.rsplit_once(' ').map_or(fitting, |(words, _)| words);
    format!("{}\u{2026}", whole_words.trim_end_matches([',', ';', ':']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_story_with_no_headline_lends_its_opening_words() {
        assert_eq!(opening_words("The river rises. Nobody drowns."), "The river rises");
        assert_eq!(opening_words(&"água, ".repeat(20)), "água, ".repeat(10) + "água\u{2026}");
    }

    #[test]
    fn a_story_that_only_rewords_its_headline_says_no_more() {
        assert!(!says_more("silver attacked yellow and was thrown back, losing 5 people.", "yellow repels silver"));
        assert!(says_more("Red bombed Nadir, turf of Blue. It paid nothing this month.", "Bomb rocks Nadir"));
    }
}
