//! The table of orders (6), and reading a line by it.

use super::orders::{Action, Deed, Order};
use super::rulings::Answer;
use super::settings::Settings;
use super::state::City;
use super::terms::{Commodity, Mischief, Place, Post, Prize, Skill};
use crate::engine::grammar::{Form, Parsed, Vocabulary, fold};
use crate::engine::words::Worded;
use crate::engine::{Seat, require};

const KEYWORDS: &str = "send release defend counterspy ambush resist move draw trade recruit consolidate hq flee attack \
    assault assist plot scheme bargain persuade incite coerce spy flush capture infiltrate base sow discord sabotage \
    spoil convert raid steal extract from to reserve power supplies henchmen by for in drama with at using loud day \
    via safe";
const RESERVE: &str = "reserve";

const POWER: &str = "[power <power:number>]";
const SUPPLIES: &str = "[supplies <supplies:number>]";
const WITH: &str = "[with <with:number>]";
const DAY: &str = "[day <day:number>]";
const JOURNEY: &str = "[day <day:number>] [via <stop:territory>...] [safe]";

pub fn is_keyword(name: &str) -> bool {
    let name = fold(name);
    KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

pub fn vocabulary(settings: &Settings, city: Option<&City>) -> Vocabulary {
    let places = || settings.map.places().map(Place::as_str);
    let mut vocabulary = Vocabulary::default();
    vocabulary.add("territory", settings.map.territories().map(Place::as_str));
    vocabulary.add("place", places());
    vocabulary.add("source", places().chain([RESERVE]));
    vocabulary.add("skill", Skill::ALL.iter().map(|skill| skill.word()));
    vocabulary.add("commodity", Commodity::ALL.iter().map(|commodity| commodity.word()));
    vocabulary.add("reward", Prize::ALL.iter().map(|prize| prize.word()));
    if let Some(city) = city {
        vocabulary.add("seat", city.seats.keys().map(Seat::as_str));
    }
    vocabulary
}

#[rustfmt::skip]
pub fn forms(settings: &Settings) -> Vec<Form> {
    let Settings { costs, draw_die, draw_divisor, recruits, fort_max, sidekick_bonus, base_cost, captive_turns, .. } = settings;
    let form = |id, cost: u64, pattern: &str, help: &str| Form { free: cost == 0, single: id == "move", ..Form::new(id, pattern, format!("{cost} AP. {help}")) };
    let bargain = |id, party: &str, help| {
        let rest = format!("{party} {POWER} {SUPPLIES} {}: <text:text>", if id == "sway" { JOURNEY } else { DAY });
        form(id, costs.bargain, &format!("bargain with {rest}"), help).also(&format!("persuade|incite|coerce {rest}"))
    };
    let mischief = |id, cost, verb, help| form(id, cost, &format!("{verb} {POWER} {DAY}"), &format!("While infiltrating: {help}"));
    vec![
        form("send", costs.send, "send <heads:number> from <source> to <place>",
            "Before day 1, move henchmen between linked places of yours, or from the reserve to any of them."),
        form("move", costs.r#move, &format!("move <territory> {JOURNEY}"), "Take your character there."),
        form("draw", costs.draw, &format!("draw <territory> [by henchmen] {JOURNEY}"),
            &format!("Take a d{draw_die} of your territory's commodity, or its garrison ÷ {draw_divisor}.")),
        form("trade", costs.trade, &format!("trade <amount:number> <goods:commodity> for <wanted:commodity> {DAY}"),
            &format!("Buy what a territory next to yours has in stock. The lots are {}.", settings.prices())),
        form("recruit", costs.recruit, &format!("recruit {DAY}"), &format!("Gain {recruits} henchmen.")),
        form("consolidate", costs.consolidate, &format!("consolidate <amount:number> in <territory> {JOURNEY}"),
            &format!("Build power into its fort for good, up to {fort_max}.")),
        form("attack", costs.attack, &format!("attack <place> from <origin:place> {WITH} {POWER} {JOURNEY}"),
            "Attack a territory or position from a place of yours that borders it."),
        form("sally", costs.attack, &format!("attack <place> from base {WITH} {POWER} {JOURNEY}"),
            "Attack your forward base's territory, or a neighbour of it."),
        form("assist", costs.assist, &format!("assist <seat> at <place> {JOURNEY}"),
            &format!("Add {sidekick_bonus} to that player's attack or assault there on the same day.")),
        form("assault", costs.assault, &format!("assault <seat> {WITH} {POWER} {JOURNEY}"),
            "Storm a rival's HQ that lies in your territory, and loot it."),
        form("defend", costs.defend, &format!("defend <place> {POWER}"), "All week, add your combat check to its defence."),
        form("defend hq", costs.defend, &format!("defend hq {POWER}"), "All week, add your combat check against an assault."),
        form("flee", costs.flee, &format!("flee to <territory> [drama] {DAY}"), &format!(
            "Abandon your HQ for a territory next to it ({} AP if that is not yours). A drama point gets you out before day 1.",
            costs.flee_abroad)),
        form("hq", costs.hq, &format!("hq <territory> {JOURNEY}"), "If you have no HQ, set one up where you own or infiltrate."),
        form("plot", costs.plot, &format!("plot <territory> {WITH} {POWER} {JOURNEY}"),
            "Try the plot of a territory that you own or infiltrate, for its reward and renown."),
        form("scheme", costs.scheme, &format!("scheme <territory> [using <skill>] {WITH} {POWER} {JOURNEY}: <text:text>"),
            "Propose a plot of your own, in your own words. The GM sets its difficulty and reward."),
        bargain("sway", "<territory>", "Ask a neutral territory's boss for a favour. The GM rules on it."),
        bargain("bargain", "<seat>", "Press another player for supplies or power. The GM rules on it."),
        form("resist", costs.resist, &format!("resist {POWER} {SUPPLIES}"), "All week, add that much against bargains."),
        form("spy", costs.spy, &format!("spy <territory> {JOURNEY}"),
            "Learn its garrison, plot and HQs, its owner's stores, and what happens there for the rest of the week."),
        form("counterspy", costs.counterspy, &format!("counterspy <territory> {POWER}"),
            "All week, foil spies in your territory. Then sweep it for infiltrators and bases."),
        form("flush", costs.flush, &format!("flush <seat> to <territory> {JOURNEY}"),
            "Drive an exposed intruder into a neighbouring territory."),
        form("ambush", costs.ambush, &format!("ambush <seat> {POWER}"),
            "Fall on an exposed intruder when they next act, and take back their haul."),
        form("capture", costs.capture, &format!("capture <seat> {WITH} {POWER} {JOURNEY}"),
            &format!("Seize an exposed intruder, who then misses {captive_turns} turns.")),
        form("release", costs.release, "release <seat>", "Free your captive before day 1."),
        form("infiltrate", costs.infiltrate, &format!("infiltrate <territory> {JOURNEY}"),
            "Go under cover in a territory that is not yours. You then cannot travel until you extract."),
        form("base", costs.base, &format!("base [<heads:number> from <source>] {DAY}"),
            &format!("While infiltrating: open a forward base, and bring henchmen at {base_cost} power each.")),
        mischief("sow", costs.sow, "sow discord", "make some of the garrison desert."),
        mischief("convert", costs.convert, "convert", "make some of the garrison join you."),
        mischief("sabotage", costs.sabotage, "sabotage", "wreck some of the fort or, if it has none, the owner's power."),
        mischief("raid", costs.raid, "raid", "as sabotage, but you keep it as power."),
        mischief("spoil", costs.spoil, "spoil", "destroy some of the owner's supplies."),
        mischief("steal", costs.steal, "steal", "as spoil, but you keep them."),
        form("extract", costs.extract, &format!("extract to <territory> [loud] {POWER} {DAY}"),
            "End an infiltration by slipping next door: by stealth, or by combat if loud."),
        Form::new("allow",
            "allow <label> [difficulty <difficulty:number>] [reward <amount:number> <kind:reward>] [attack <target:territory>] [spy <watched:territory>]",
            "GM only: allow a scheme or bargain. A reward is in supplies, power, henchmen, drama, renown or actions."),
        Form::new("deny", "deny <label> [refund]", "GM only: strike out a scheme or bargain. A refund gives its AP back next turn."),
    ]
}

pub fn read(settings: &Settings, parsed: &Parsed) -> Result<Order, String> {
    let numbers = ["heads", "amount", "with", "power", "supplies", "difficulty"];
    let has_zero = numbers.iter().any(|slot| parsed.number(slot) == Some(0));
    require!(!has_zero, "Numbers start at 1. If you want none of something, leave that part out.");
    if matches!(parsed.form(), "allow" | "deny") {
        return Answer::read(parsed).map(Order::Answer);
    }
    let number = |slot| parsed.number(slot).map(u64::from);
    let action = Action {
        deed: deed(settings, parsed)?,
        with: number("with"),
        power: number("power").unwrap_or(0),
        supplies: number("supplies").unwrap_or(0),
        day: number("day"),
        via: parsed.all("stop").map(Place::new).collect(),
        safe: parsed.has("safe"),
    };
    if let Some(day) = action.day {
        require!((1..=settings.days).contains(&day), "The days of the week run from 1 to {}.", settings.days);
        require!(action.deed.undated().is_none(), "With drama you flee before day 1. Leave out the day, or the drama.");
    }
    Ok(Order::Action(action))
}

fn deed(settings: &Settings, parsed: &Parsed) -> Result<Deed, String> {
    let named = |slot| parsed.need(slot).map(Place::new);
    let (territory, place) = (|| named("territory"), || named("place"));
    let seat = || parsed.need("seat").map(Seat::new);
    let text = || parsed.need("text").map(String::from);
    let number = |slot| u64::from(parsed.number(slot).unwrap_or(0));
    let source = || named("source").ok().filter(|it| it.as_str() != RESERVE).map_or(Post::Reserve, Post::Garrison);
    Ok(match parsed.form() {
        "send" => Deed::Send { heads: number("heads"), from: source(), to: place()? },
        "release" => Deed::Release(seat()?),
        "defend" => Deed::Defend(place()?),
        "defend hq" => Deed::DefendHq,
        "counterspy" => Deed::Counterspy(territory()?),
        "ambush" => Deed::Ambush(seat()?),
        "resist" => Deed::Resist,
        "move" => Deed::Move(territory()?),
        "draw" => Deed::Draw { from: territory()?, by_henchmen: parsed.has("by") },
        "trade" => trade(settings, parsed, number("amount"))?,
        "recruit" => Deed::Recruit,
        "consolidate" => Deed::Consolidate { power: number("amount"), within: territory()? },
        "hq" => Deed::Hq(territory()?),
        "flee" => Deed::Flee { to: territory()?, drama: parsed.has("drama") },
        "attack" => {
            settings.map.check_border(&place()?, &named("origin")?)?;
            Deed::Attack { target: place()?, from: Post::Garrison(named("origin")?) }
        }
        "sally" => Deed::Attack { target: place()?, from: Post::Base },
        "assault" => Deed::Assault(seat()?),
        "assist" => Deed::Assist { ally: seat()?, at: place()? },
        "plot" => Deed::Plot(territory()?),
        "scheme" => {
            let skill = parsed.get("skill").map_or(Ok(Skill::Subterfuge), Skill::read)?;
            Deed::Scheme { within: territory()?, skill, text: text()? }
        }
        "sway" => Deed::Sway { boss: territory()?, text: text()? },
        "bargain" => Deed::Bargain { rival: seat()?, text: text()? },
        "spy" => Deed::Spy(territory()?),
        "flush" => Deed::Flush { intruder: seat()?, to: territory()? },
        "capture" => Deed::Capture(seat()?),
        "infiltrate" => Deed::Infiltrate(territory()?),
        "base" => Deed::Base { heads: number("heads"), from: source() },
        "extract" => Deed::Extract { to: territory()?, loud: parsed.has("loud") },
        mischief => Deed::Mischief(Mischief::read(mischief)?),
    })
}

fn trade(settings: &Settings, parsed: &Parsed, amount: u64) -> Result<Deed, String> {
    let (sold, bought) = (Commodity::read(parsed.need("goods")?)?, Commodity::read(parsed.need("wanted")?)?);
    let [pay, get] = settings.lot(sold, bought)?;
    require!(amount >= pay, "The smallest lot is {pay} {sold} for {get} {bought}. Offer at least {pay}.");
    Ok(Deed::Trade { amount, sold, bought })
}
