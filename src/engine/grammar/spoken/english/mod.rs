//! The English that surrounds orders in any game. Lists are folded, and a hyphen joins the words of a set phrase.

mod endings;
mod roles;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use crate::engine::words::is_in;
pub use endings::{Ending, is_same_noun, is_singular_of, presents, stems};
use roles::ROLES;

/// What a word does in a sentence, unless the order at hand has a use for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Not in these lists: a verb, a name or a stranger.
    Plain,
    Number,
    All,
    /// "twice", "x3".
    Times(u32),
    Link(Link),
    Joint(Joint),
    /// The writer.
    Me,
    /// Those whom the writer commands, after "my".
    Followers,
    Mine,
    Article,
    Will,
    Would,
    Like,
    Be,
    Have,
    /// A verb that leaves the meaning to a noun: "make a raid".
    Light,
    /// Adds nothing, wherever it stands.
    Courtesy,
    /// Adds nothing before a verb.
    Opener,
    Now,
    Again,
    /// "turn 5", "every turn".
    Dated,
    Hedge,
    Not,
    /// Names a time gone by.
    Past,
    /// A verb in the past tense.
    Did,
    Later,
    Might,
    Asks,
    /// What follows is somebody's words or thoughts.
    Reports,
    Other,
    /// Stands where a name should: "whoever".
    Vague,
    /// Stands for a name.
    Pronoun,
    Retracts,
    Greeting,
    /// Found in talk, and in no order.
    Chat,
}

/// A preposition, with those that mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    To,
    At,
    From,
    With,
    For,
    Against,
    By,
    As,
    Via,
    Of,
    Between,
    About,
}

/// What stands between two clauses. Where several do, the last in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    /// Nothing but a new "I" or "we".
    Subject,
    Slash,
    Comma,
    Dash,
    Colon,
    And,
    Then,
    So,
    But,
    Or,
    Because,
    If,
}

/// After "to", these start the reason for an order: "bribe to lower my Notoriety".
pub const PURPOSES: &str = "get keep make makeit lower reduce stop see find be help save gain earn boost cut teach \
    show prepare cover fund avoid bring slow soften weaken learn know stay free afford try give shore top replace \
    strengthen improve increase raise protect hurt punish scare deter remind ensure";
/// What is said of the names in a list of preferences.
pub const RANKS: &str = "first-choice second-choice third-choice fourth-choice 1st-choice 2nd-choice 3rd-choice \
    4th-choice as-a-spare as-spare as-spares spare spares as-a-backup as-my-backup as-backup as-backups backup \
    backups option by-priority best-first in-that-order in-order-of-preference in-order preference preferences \
    prefs priority list if-it-is-gone if-that-is-gone if-it-is-taken if-that-is-taken if-gone if-taken";
/// What an order costs, as in "for 20 Exp".
pub const COSTS: &str = "ap aps exp xp pt pts point points marker markers fund funds credits gold coins dollars \
    bucks cost costs f respect";
pub const MONEY: &str = "gold coins credits dollars bucks pounds euros money cash points";
pub const PAYING: &str = "bid pay offer bet wager invest lend borrow stake spend tip";

/// Verbs whose object may come after a preposition that would change the meaning of others.
pub const GOVERNED: [(Link, &str); 4] = [
    (Link::With, "ally trade deal meet talk speak negotiate fight duel swap partner parley battle dance side war"),
    (Link::From, "steal draw take buy collect borrow rob harvest gather loot recruit"),
    (Link::For, "vote bid search ask beg apply hunt look dig war"),
    (Link::Against, "attack raid war declare fight bomb strike assault challenge battle duel"),
];

/// Verbs of much the same meaning. One that a game has not declared is only ever a suggestion.
const ALIKE: [&str; 20] = [
    "attack invade assault storm strike fight hit charge besiege ambush",
    "claim take seize grab capture conquer occupy annex settle colonise colonize",
    "move go travel walk march sail head fly ride visit advance",
    "buy purchase acquire get",
    "sell unload flog trade swap exchange",
    "build construct erect",
    "hire recruit enlist employ train",
    "give send hand donate pay transfer lend",
    "defend guard protect fortify reinforce shield",
    "kill murder assassinate shoot eliminate execute",
    "vote lynch nominate",
    "raid rob steal plunder loot pillage",
    "spy scout investigate inspect watch explore search",
    "bomb destroy burn nuke sabotage wreck",
    "upgrade improve raise increase boost",
    "retreat flee withdraw escape",
    "bid offer wager",
    "gather collect harvest mine dig fish dive draw",
    "pass skip rest",
    "heal cure save",
];

/// What is typed on a phone, and the word that it stands for.
pub const SHORTHAND: [(&str, &str); 9] = [
    ("u", "you"),
    ("frm", "from"),
    ("lvl", "level"),
    ("2day", "today"),
    ("tmrw", "tomorrow"),
    ("2moro", "tomorrow"),
    ("ppl", "people"),
    ("em", "them"),
    ("smth", "something"),
];

/// They leave it to the GM to make an order of what was said.
pub const HANDING_OVER: &str = "seetoit makeithappen makeitso arrangeit sortitout dothenecessary dotheneedful bookitin \
    bookthatin putitinmotion setitinmotion getitdone youpick youchoose youdecide surpriseme dowhichever dooneofthose";
/// They say which way, and name no place.
pub const WAYS: &str = "over back across straight directly right up down out on off away round through";

/// They pick one out by its degree.
pub const MOST: &str =
    "lowest highest best worst least most top strongest weakest richest poorest biggest smallest closest";

/// Words that name a part of any order on a form, before a colon.
pub const FIELDS: &str = "type kind owner method district location qty quantity amount number payee recipient victim";

/// Words that open sentences, and are no slip for any verb.
pub const NO_SLIPS: &str = "hers way paid real fine take good best";

static KNOWN: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
    ROLES.iter().flat_map(|(role, words)| words.split_whitespace().map(|word| (word, *role))).collect()
});

/// For each word that starts a set phrase, the phrases, longest first.
static PHRASES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut phrases: HashMap<&str, Vec<&str>> = HashMap::new();
    for phrase in KNOWN.keys() {
        if let Some((first, _)) = phrase.split_once('-') {
            phrases.entry(first).or_default().push(phrase);
        }
    }
    for list in phrases.values_mut() {
        list.sort_unstable_by_key(|phrase| std::cmp::Reverse(phrase.len()));
    }
    phrases
});

pub fn role(key: &str) -> Role {
    KNOWN.get(key).copied().unwrap_or(Role::Plain)
}

pub fn phrases(first: &str) -> &'static [&'static str] {
    PHRASES.get(first).map_or(&[], Vec::as_slice)
}

pub fn link(key: &str) -> Option<Link> {
    match role(key) {
        Role::Link(link) => Some(link),
        _ => (key == "as").then_some(Link::As),
    }
}

/// The verbs that mean much the same as this one, if it is a verb of action.
pub fn alike(key: &str) -> Option<&'static str> {
    static GROUPS: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| ALIKE.into_iter().flat_map(|verbs| verbs.split(' ').map(move |verb| (verb, verbs))).collect());
    GROUPS.get(key).copied()
}

impl Role {
    /// Whether it keeps the verbs after it from being orders.
    pub fn marks_talk(self) -> bool {
        use Role::*;
        matches!(self, Not | Past | Did | Later | Might | Asks | Reports | Other | Vague | Retracts)
    }

    /// Whether it makes a sentence of the words around it.
    pub fn is_of_a_sentence(self) -> bool {
        use Role::*;
        self.marks_talk() || matches!(self, Me | Pronoun | Be | Have | Would | Chat)
    }
}
