//! Orders (6), and what is refused whatever the state.

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::city::{District, Note, Venue};
use super::jobs::Job;
use super::picks::FACES;
use super::pieces::{Barrels, Crew, Liquor};
use super::plays::{Action, Amount, FightOrder, Load, Play, Trip, Way};
use super::settings::Settings;
use super::standing::Stance;
use super::standoff::Stand;
use crate::engine::grammar::Parsed;
use crate::engine::{Seat, require, words};

const LONGEST_TERMS: usize = 200;

#[derive(Clone)]
pub enum Order {
    Queue(Action),
    Wish(Wish),
    Stand(Stand),
    /// The accused's answer to a claim on a deal.
    Plea {
        deal: u32,
        concedes: bool,
    },
    /// The GM's answer to a denied claim.
    Ruling {
        deal: u32,
        accused: Seat,
        upholds: bool,
    },
    Free(Free),
}

/// One of the morning's choices (5.2).
#[derive(Clone)]
pub enum Wish {
    Draft(Vec<u32>),
    Split(Vec<District>),
    Mash(u32),
    Take(Vec<Job>),
    Drop(Job),
}

/// An order that costs nothing, and may be sent in any step (6.4).
#[derive(Clone)]
pub enum Free {
    Defend(Stance, Option<District>),
    Attack { volleys: u32, min: u32 },
    Flee(Vec<District>),
    Unqueue,
    Pay(Seat, u64),
    Shake(Seat, String),
    Accuse(u32),
}

impl Order {
    pub fn read(settings: &Settings, parsed: &Parsed) -> Result<Self, String> {
        let words = Words(parsed);
        let deal = words.number("n");
        Ok(match parsed.form() {
            "draft" => Self::Wish(Wish::Draft(parsed.all("face").map(face).collect::<Result<_, _>>()?)),
            "split" => Self::Wish(Wish::Split(words.all("district")?)),
            "mash" => Self::Wish(Wish::Mash(face(parsed.need("face")?)?)),
            "take" => Self::Wish(Wish::Take(words.all("job")?)),
            "drop" => Self::Wish(Wish::Drop(words.one("job")?)),
            "ambush" => Self::Stand(Stand::Ambush),
            "hold" => Self::Stand(Stand::Hold),
            "fold" => Self::Stand(Stand::Fold(words.all("district")?.pop())),
            form @ ("concede" | "deny") => Self::Plea { deal, concedes: form == "concede" },
            form @ ("uphold" | "dismiss") => Self::Ruling { deal, accused: words.seat()?, upholds: form == "uphold" },
            "defend" => Self::Free(Free::Defend(words.one("stance")?, words.all("district")?.pop())),
            "attack" => {
                Self::Free(Free::Attack { volleys: words.number("volleys"), min: parsed.number("min").unwrap_or(1) })
            }
            "flee" => Self::Free(Free::Flee(words.all("district")?)),
            "unqueue" => Self::Free(Free::Unqueue),
            "pay" => Self::Free(Free::Pay(words.seat()?, words.some("Pay at least $1.")?.into())),
            "shake" => Self::Free(Free::Shake(words.seat()?, terms(parsed.need("terms")?)?)),
            "accuse" => Self::Free(Free::Accuse(deal)),
            _ => Self::Queue(words.action(settings)?),
        })
    }

    pub fn action(&self) -> Option<&Action> {
        match self {
            Self::Queue(action) => Some(action),
            _ => None,
        }
    }

    /// Whether this order, in a later message, takes the place of one on file.
    pub fn displaces(&self, earlier: &Self) -> bool {
        use Wish::{Drop, Take};
        match (self, earlier) {
            (Self::Queue(_) | Self::Free(Free::Unqueue), Self::Queue(_)) | (Self::Stand(_), Self::Stand(_)) => true,
            (Self::Wish(Take(_) | Drop(_)), Self::Wish(Take(_) | Drop(_))) => true,
            (Self::Wish(later), Self::Wish(earlier)) => same_kind(later, earlier),
            (Self::Plea { deal, .. }, Self::Plea { deal: same, .. }) => deal == same,
            (Self::Ruling { deal, accused, .. }, Self::Ruling { deal: same, accused: also, .. }) => {
                deal == same && accused == also
            }
            (Self::Free(later), Self::Free(earlier)) => match (later, earlier) {
                (Free::Defend(_, Some(district)), Free::Defend(_, same)) => Some(*district) == *same,
                (Free::Pay(seat, _), Free::Pay(same, _)) | (Free::Shake(seat, _), Free::Shake(same, _)) => seat == same,
                (Free::Accuse(deal), Free::Accuse(same)) => deal == same,
                _ => same_kind(later, earlier),
            },
            _ => false,
        }
    }
}

fn same_kind<T>(one: &T, other: &T) -> bool {
    std::mem::discriminant(one) == std::mem::discriminant(other)
}

fn face(written: &str) -> Result<u32, String> {
    let face = written.parse().ok().filter(|face| (1..=FACES).contains(face));
    face.ok_or_else(|| format!("A die has no face {written}. Write a number from 1 to {FACES}."))
}

fn terms(written: &str) -> Result<String, String> {
    let length = written.chars().count();
    require!(length <= LONGEST_TERMS, "Terms can have at most {LONGEST_TERMS} characters, and these have {length}.");
    Ok(written.into())
}

/// A matched line, read as the game's own types.
struct Words<'a>(&'a Parsed<'a>);

impl Words<'_> {
    fn all<T: DeserializeOwned>(&self, slot: &str) -> Result<Vec<T>, String> {
        let named = |name| T::deserialize(StrDeserializer::<Error>::new(name)).map_err(|error| error.to_string());
        self.0.all(slot).map(named).collect()
    }

    fn one<T: DeserializeOwned>(&self, slot: &str) -> Result<T, String> {
        self.all(slot)?.pop().ok_or_else(|| format!("The {slot} is missing."))
    }

    fn seat(&self) -> Result<Seat, String> {
        self.0.need("seat").map(Seat::new)
    }

    fn number(&self, slot: &str) -> u32 {
        self.0.number(slot).unwrap_or(0)
    }

    /// The order's N, which may not be 0.
    fn some(&self, refusal: &str) -> Result<u32, String> {
        let number = self.0.number("n").unwrap_or(1);
        require!(number > 0, "{refusal}");
        Ok(number)
    }

    fn amount(&self, slot: &str, omitted: Amount) -> Amount {
        if self.0.has(slot) { self.0.number(slot).map_or(Amount::All, Amount::Exactly) } else { omitted }
    }

    fn load(&self, omitted: Amount) -> Load {
        Load { moonshine: self.amount("moonshine", omitted), rum: self.amount("rum", omitted) }
    }

    fn moonshine(&self) -> Result<Amount, String> {
        self.some("Name at least 1 barrel, or write 'all'.")?;
        Ok(self.amount("n", Amount::NONE))
    }

    /// The order's District, which must be of one of these types.
    fn venue(&self, venues: &[Venue]) -> Result<District, String> {
        let district: District = self.one("district")?;
        let fits = |district: &District| venues.contains(&district.venue());
        require!(
            fits(&district),
            "That needs a {} District, and {district} is not one. Those are {}.",
            words::either(venues),
            words::list(District::all().filter(fits))
        );
        Ok(district)
    }

    fn action(&self, settings: &Settings) -> Result<Action, String> {
        let first = if self.0.has("moonshine") { Liquor::Moonshine } else { Liquor::Rum };
        Ok(Action::Fight(match self.0.form() {
            "fire" => FightOrder::Fire,
            "hit" => FightOrder::Hit,
            "plunder" => FightOrder::Plunder(first),
            "torch" => FightOrder::Torch,
            "advance" => FightOrder::Advance(self.one("district")?, self.load(Amount::All)),
            "fallback" => FightOrder::FallBack,
            _ => return self.play(settings).map(Action::Play),
        }))
    }

    fn play(&self, settings: &Settings) -> Result<Play, String> {
        Ok(match self.0.form() {
            "move" => self.trip(settings, Way::Move)?,
            "stealth" => self.trip(settings, Way::Stealth)?,
            "skiff" => self.trip(settings, Way::Skiff)?,
            "tunnel" => self.trip(settings, Way::Tunnel)?,
            "unload" => self.unload()?,
            "trade" => Play::Trade(self.venue(&[Venue::Dock])?, self.moonshine()?),
            "peddle" => Play::Peddle(self.venue(&[Venue::Ward])?, self.moonshine()?),
            "loan" => Play::Loan,
            "repay" => Play::Repay,
            "rat" => Play::Rat,
            "bribe" => Play::Bribe,
            "recruit" => Play::Recruit(self.some("Hire at least 1 Runner.")?),
            "secure" => Play::Secure(self.one("district")?),
            "rise" => Play::Rise(self.venue(&[Venue::Ward])?),
            "extort" => Play::Extort,
            "collect" => Play::Collect,
            "laylow" => Play::LayLow,
            "crown" => Play::Crown,
            "consigliere" => Play::Consigliere(self.seat()?, self.some("Markers count from 1, the newest.")?),
            form => return Err(format!("No order '{form}'.")),
        })
    }

    fn unload(&self) -> Result<Play, String> {
        let (district, load) = (self.venue(&[Venue::Speakeasy, Venue::Society])?, self.load(Amount::NONE));
        require!(load != Load::NONE, "Say what to sell, as in: unload {district} rum=all");
        require!(
            district.venue() == Venue::Speakeasy || load.moonshine == Amount::NONE,
            "{district} is High Society, which buys only Rum. Leave out the Moonshine."
        );
        Ok(Play::Unload(district, load))
    }

    fn trip(&self, settings: &Settings, way: Way) -> Result<Play, String> {
        let trip = Trip {
            way,
            from: self.one("from")?,
            to: self.one("to")?,
            runners: self.amount("runners", Amount::NONE),
            boss: self.0.has("boss"),
            load: self.load(Amount::NONE),
            takeover: self.0.has("takeover"),
            quiet: self.0.has("quiet"),
        };
        trip.is_possible(settings).map(|()| Play::Go(trip))
    }
}

impl Trip {
    pub fn is_possible(&self, settings: &Settings) -> Result<(), String> {
        let Self { way, from, to, .. } = *self;
        require!(from != to, "It starts and ends in {from}. Name two different Districts.");
        require!(
            self.runners != Amount::NONE || self.boss || self.load != Load::NONE,
            "Say what goes, as in: {self} {}",
            if way == Way::Tunnel { "moonshine=2" } else { "runners=2" }
        );
        match way {
            Way::Move | Way::Stealth => require!(
                from.connects(to),
                "{from} is not Connected to {to}. From {from} you can reach {}.",
                words::list(from.connected())
            ),
            Way::Skiff => {
                let inland = [from, to].into_iter().find(|end| end.is(Note::Inland));
                inland
                    .map_or(Ok(()), |end| Err(format!("{end} is inland, and a skiff needs a coast at both ends.")))?;
            }
            Way::Tunnel => {}
        }
        self.is_within_limit(settings, self.crew(Crew::default()), self.load.of(Barrels::default()))
    }

    pub fn is_within_limit(&self, settings: &Settings, crew: Crew, barrels: Barrels) -> Result<(), String> {
        let (most, going) = (settings.signature_limit, crew.size() + barrels.total());
        let what = if self.way == Way::Tunnel { "barrels" } else { "Mobsters" };
        require!(self.way == Way::Move || going <= most, "At most {most} {what} can go that way, not {going}.");
        Ok(())
    }
}
