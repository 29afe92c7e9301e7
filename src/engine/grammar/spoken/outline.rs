//! What a pattern holds, apart from the order of its words.

use super::english::{self, Link, Role};
use super::{actions, numbers};
use crate::engine::grammar::pattern::{Kind, Pattern, Piece, Slot, Spelling, flag};
use crate::engine::grammar::{Form, fold};

pub struct Outline {
    /// Its row in the table of orders.
    pub entry: usize,
    pub parts: Vec<Part>,
    /// Words that add nothing to this order.
    pub fillers: Vec<String>,
    /// The words of its help, where the game has declared no fillers.
    pub hints: Vec<String>,
    /// Prepositions that may stand before a part which has none of its own.
    pub links: Vec<Link>,
    /// The slot for free text.
    pub text: Option<Slot>,
    pub reports: bool,
    pub is_counted: bool,
    /// It takes an action, and a seat can have only one.
    pub is_single: bool,
    /// How many actions its help says that it takes.
    pub cost: Option<u32>,
    pub has_verb: bool,
}

/// A slot, an option with no slot, or a word that the order needs beside its verb.
pub struct Part {
    pub name: String,
    pub kind: Option<Kind>,
    pub repeats: bool,
    /// The option that it belongs to, if it can be left out.
    pub option: Option<usize>,
    /// Its own prepositions.
    pub links: Vec<Link>,
    /// Those that the game allows it too.
    pub other_links: Vec<Link>,
    /// The words that name it, such as a number's unit.
    pub labels: Vec<String>,
    /// Whether the pattern itself puts a preposition or a word before it.
    pub marked: bool,
    /// Other words for its choices.
    pub aliases: Vec<(String, String)>,
}

impl Part {
    pub fn is_number(&self) -> bool {
        self.kind.as_ref().is_some_and(Kind::is_number)
    }

    pub fn is_required(&self) -> bool {
        self.option.is_none()
    }

    /// Whether the order needs it, and it may have several values.
    pub fn is_a_list(&self) -> bool {
        self.repeats && self.is_required()
    }

    pub fn may_be_money(&self) -> bool {
        self.labels.is_empty() || self.labels.iter().any(|label| english::is_in(english::MONEY, label))
    }

    pub fn takes(&self, link: Link) -> bool {
        self.links.contains(&link) || self.other_links.contains(&link)
    }

    pub fn name_kind(&self) -> Option<&str> {
        match &self.kind {
            Some(Kind::Name(kind)) => Some(kind),
            _ => None,
        }
    }

    /// Every word that fills or names it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().chain(self.aliases.iter().map(|(key, _)| key)).map(String::as_str)
    }

    fn new(name: &str, kind: Option<Kind>, option: Option<usize>, links: Vec<Link>) -> Self {
        let marked = !links.is_empty();
        Self {
            name: name.into(),
            kind,
            repeats: false,
            option,
            links,
            other_links: Vec::new(),
            labels: Vec::new(),
            marked,
            aliases: Vec::new(),
        }
    }

    fn of_slot(slot: &Slot, option: Option<usize>, links: Vec<Link>) -> Self {
        let mut part = Self { repeats: slot.repeats, ..Self::new(&slot.name, Some(slot.kind.clone()), option, links) };
        match english::link(&slot.name) {
            Some(link) => part.links.push(link),
            None if slot.kind.is_number() && slot.name.len() > 1 => part.labels.push(fold(&slot.name)),
            None => {}
        }
        if let Kind::Choice(choices) = &slot.kind {
            part.aliases = choices.iter().map(|choice| (choice.key.clone(), choice.text.clone())).collect();
        }
        part
    }

    /// Takes a game's other word for a slot, an option or a choice.
    fn learn(&mut self, word: &str, synonym: &str) {
        let key = fold(synonym);
        if self.aliases.iter().any(|(_, choice)| choice == word) {
            self.aliases.push((key, word.into()));
        } else if self.name == word {
            match english::link(&key) {
                Some(link) => self.other_links.push(link),
                None => self.labels.push(key),
            }
        }
    }
}

fn cost(help: &str) -> Option<u32> {
    let words: Vec<String> = help.split_whitespace().map(fold).collect();
    words.windows(2).filter(|pair| english::is_in(actions::UNITS, &pair[1])).find_map(|pair| match &*pair[0] {
        "all" => Some(u32::MAX),
        "a" => None,
        count => count.parse().ok().or_else(|| numbers::spelt_number(count)),
    })
}

fn keys(spellings: &[Spelling]) -> impl Iterator<Item = String> {
    spellings.iter().map(|spelling| spelling.key.clone())
}

fn links(spellings: &[Spelling]) -> impl Iterator<Item = Link> {
    spellings.iter().filter_map(|spelling| english::link(&spelling.key))
}

/// Whether a pattern's word only joins others.
fn is_joiner(spellings: &[Spelling]) -> bool {
    let joins = |key: &str| english::link(key).is_some() || english::is_in("a an the my and", key);
    spellings.iter().all(|spelling| joins(&spelling.key))
}

impl Outline {
    /// `canonical` is the form's first pattern, which says what of `pattern` counts.
    pub fn new(entry: usize, form: &Form, pattern: &Pattern, canonical: &Pattern) -> Self {
        let mut outline = Self {
            entry,
            parts: Vec::new(),
            fillers: form.fillers.iter().map(|word| fold(word)).collect(),
            hints: Vec::new(),
            links: Vec::new(),
            text: None,
            reports: form.reports,
            is_counted: form.is_counted,
            is_single: form.single && !form.free,
            cost: cost(&form.help),
            has_verb: !pattern.verbs().is_empty(),
        };
        let after_verb = pattern.pieces.get(usize::from(!pattern.verbs().is_empty())..).unwrap_or_default();
        outline.take(after_verb, None, canonical);
        for (word, synonyms) in &form.words {
            for part in &mut outline.parts {
                synonyms.iter().for_each(|synonym| part.learn(word, synonym));
            }
        }
        outline.links.extend(outline.fillers.iter().filter_map(|filler| english::link(filler)));
        outline.fillers.retain(|filler| english::link(filler).is_none());
        outline.add_nouns(form, pattern);
        outline
    }

    pub fn has_list(&self) -> bool {
        self.parts.iter().any(Part::is_a_list)
    }

    /// Whether the game takes a bare wish for it.
    pub fn is_liked(&self) -> bool {
        self.fillers.iter().any(|filler| filler == "like")
    }

    /// Whether it is a list of names, and nothing else.
    pub fn lists_names(&self) -> bool {
        matches!(&self.parts[..], [only] if only.is_a_list() && only.name_kind().is_some())
    }

    fn take(&mut self, pieces: &[Piece], option: Option<usize>, canonical: &Pattern) {
        let mut before: Vec<Link> = Vec::new();
        let mut labels: Vec<String> = Vec::new();
        for (at, piece) in pieces.iter().enumerate() {
            let is_followed = matches!(pieces.get(at + 1), Some(Piece::Word(_) | Piece::Slot(_)));
            match piece {
                Piece::Colon => {}
                // A sign, as in `<from:place> - <to:place>`.
                Piece::Word(word) if fold(word.canonical()).is_empty() => {}
                Piece::Word(word) if is_followed && is_joiner(&word.spellings) => before.extend(links(&word.spellings)),
                Piece::Word(word) if option.is_some() || word.assigns => labels.extend(keys(&word.spellings)),
                Piece::Word(word) => {
                    let part = Part::new(word.canonical(), None, None, std::mem::take(&mut before));
                    self.parts.push(Part { labels: keys(&word.spellings).collect(), ..part });
                }
                Piece::Slot(slot) if slot.kind.free_text().is_some() => self.text = Some(slot.clone()),
                Piece::Slot(slot) => {
                    let mut part = Part::of_slot(slot, option, std::mem::take(&mut before));
                    part.marked |= !labels.is_empty();
                    part.labels.append(&mut labels);
                    self.parts.push(part);
                }
                Piece::Options(options) => options.iter().for_each(|option| self.take_option(option, canonical)),
            }
        }
        match (flag(pieces), self.parts.last_mut()) {
            (Some(name), _) if option.is_some() => {
                self.parts.push(Part { labels, ..Part::new(name, None, option, before) })
            }
            (_, Some(last)) if !labels.is_empty() => {
                last.marked = true;
                last.labels.append(&mut labels);
            }
            _ => {}
        }
    }

    fn take_option(&mut self, option: &[Piece], canonical: &Pattern) {
        if flag(option).is_none_or(|name| canonical.has_flag(name)) {
            return self.take(option, Some(self.parts.len()), canonical);
        }
        for piece in option {
            if let Piece::Word(word) = piece {
                self.fillers.extend(keys(&word.spellings));
            }
        }
    }

    /// What any order may be said with: its kinds' own nouns, its verb's preposition, and the words of its help.
    fn add_nouns(&mut self, form: &Form, pattern: &Pattern) {
        for part in self.parts.iter().filter(|part| part.kind.is_some() && !part.is_number()) {
            let player = (part.name_kind() == Some("seat")).then_some("player");
            let nouns = [Some(&*part.name), part.name_kind(), player].into_iter().flatten();
            self.fillers.extend(nouns.filter(|noun| noun.len() > 1 && english::link(noun).is_none()).map(fold));
        }
        if self.parts.iter().any(|part| part.repeats && !part.marked) {
            self.fillers.extend(english::RANKS.split_whitespace().map(fold));
        }
        let has_verb = |list: &str| pattern.verbs().iter().any(|verb| english::is_in(list, &verb.key));
        self.links.extend(english::GOVERNED.iter().filter(|(_, verbs)| has_verb(verbs)).map(|(link, _)| *link));
        if !form.fillers.is_empty() || !form.verbs.is_empty() {
            return;
        }
        let help: Vec<&str> = form.help.split_whitespace().collect();
        let is_noun = |key: &String| key.len() > 2 && matches!(english::role(key), Role::Plain | Role::Followers);
        self.hints = help.iter().map(|word| fold(word)).filter(is_noun).collect();
        let mut numbers = self.parts.iter_mut().filter(|part| part.is_number());
        if let (Some(only), None) = (numbers.next(), numbers.next()) {
            only.labels.extend(help.windows(2).filter(|pair| pair[0] == "N").map(|pair| fold(pair[1])).filter(is_noun));
            if has_verb(english::PAYING) {
                only.labels.extend(english::MONEY.split(' ').map(String::from));
            }
        }
    }
}
