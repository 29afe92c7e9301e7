//! The table of orders (6).

use super::pieces::dollars;
use super::settings::Settings;
use crate::engine::grammar::Form;
use crate::engine::words;

const CREW: &str = "[runners|runner=<runners:amount>] [boss]";
const LOAD: &str = "[moonshine=<moonshine:amount>] [rum=<rum:amount>]";

pub fn all(settings: &Settings) -> Vec<Form> {
    [morning(), plays(settings), signatures(settings), fighting(), free(), claims()].concat()
}

/// The same options as people say them: "with 3 Runners and the Boss".
fn spoken(options: &str) -> String {
    let crew = "[<runners:amount> runners|runner] [the] [boss]";
    let load = "[<moonshine:amount> moonshine] [<rum:amount> rum]";
    format!("[with] [and] {}", options.replace(CREW, crew).replace(LOAD, load))
}

fn trip(verb: &str, options: &str, help: impl Into<String>) -> Form {
    let routes =
        ["<from:district> <to:district>", "<from:district> to <to:district>", "from <from:district> to <to:district>"];
    let mut patterns = [options.to_owned(), spoken(options)]
        .into_iter()
        .flat_map(|options| routes.map(|route| format!("{verb} {route} {options}")));
    let canonical = Form::new(verb, &patterns.next().unwrap_or_default(), help);
    patterns.fold(canonical, |form, pattern| form.also(&pattern))
}

fn morning() -> Vec<Form> {
    vec![
        Form::new("draft", "draft <face:number>...", "Morning: the dice that you want from the pool, best first."),
        Form::new("split", "split <district>...", "Morning: where to brew as well if your Boss brews, best first."),
        Form::new("mash", "mash <face:number>", "Morning: tomorrow's Mash, if you hold the most Docks."),
        Form::new("take", "take <job>...", "Morning, from Day 2: claim one Job from the Market, best first."),
        Form::new("drop", "drop <job>", "Morning, from Day 2: instead, give up a Job and get its stake back."),
    ]
}

fn plays(settings: &Settings) -> Vec<Form> {
    let [moonshine, rum, loan, repayment] =
        [settings.moonshine_price, settings.rum_price, settings.loan, settings.repayment].map(dollars);
    let [recruit, secure, extort, collect] =
        [settings.recruit_price, settings.secure_price, settings.extort_rate, settings.collect_rate].map(dollars);
    let Settings { greed_at, rat_penalty, crown_respect, .. } = settings;
    let bribes = words::list(settings.bribe_prices.iter().copied().map(dollars));
    vec![
        trip(
            "move",
            &format!("{CREW} {LOAD} [takeover] [quiet]"),
            "1 marker. Send pieces to a Connected District; N may be 'all'. Rival Mobsters there mean a fight. With \
             'takeover' your Safehouse replaces one that you Seize. With 'quiet' it fails if a rival is there.",
        ),
        Form::new(
            "unload",
            &format!("unload <district> {LOAD}"),
            format!(
                "2 markers. Sell at your Speakeasy: Moonshine {moonshine}, Rum {rum}. High Society buys only Rum, and \
                 gives back a marker a barrel. Heat from {greed_at} barrels."
            ),
        )
        .also(&format!("unload <district> {}", spoken(LOAD))),
        Form::new("trade", "trade <district> <n:amount>", "1 marker. At your Dock, swap N Moonshine for Rum."),
        Form::new("loan", "beg loan", format!("1 marker. Borrow {loan}, and take a Mark.")),
        Form::new("repay", "beg repay", format!("1 marker. Pay {repayment} to clear a Mark.")),
        Form::new(
            "rat",
            "rat",
            format!("2 markers. Call a Raid, and hold the Rat Card, which costs {rat_penalty} Respect while you do."),
        ),
        Form::new(
            "bribe",
            "bribe",
            format!("2 markers. Buy one more Influence, for {bribes} in turn. The last earns the Nod."),
        ),
        Form::new(
            "recruit",
            "recruit <n:number>",
            format!("1 marker. Hire Runners at your Safehouse, {recruit} each."),
        ),
        Form::new(
            "secure",
            "secure <district>",
            format!("1 marker. Put your Safehouse in a Safe District for {secure}."),
        ),
        Form::new("rise", "rise <district>", "2 markers. Bring a new Boss into a Safe Ward."),
        Form::new(
            "extort",
            "extort",
            format!("2 markers, once a Day. Take {extort} for each of your Districts. Heat."),
        ),
        Form::new("collect", "collect", format!("1 marker. Take {collect}.")),
        Form::new(
            "laylow",
            "laylow|lielow",
            format!("End your Day, and take {collect} for each marker left. The first to do so goes first tomorrow."),
        ),
        Form::new(
            "crown",
            "crown",
            format!("2 markers. Win, given the Nod, {crown_respect} Respect, no Mark and your Boss in High Society."),
        ),
    ]
}

fn signatures(settings: &Settings) -> Vec<Form> {
    let Settings { signature_limit: most, greed_at, .. } = settings;
    let price = dollars(settings.peddle_price);
    vec![
        Form::new(
            "consigliere",
            "consigliere <seat> [<n:number>]",
            "Sicilians, 1 marker. Return that player's newest (or Nth newest) Heat marker to their Reserves.",
        ),
        trip(
            "stealth",
            &format!("{CREW} [takeover]"),
            format!("Vipers, 1 marker. Invade with up to {most} Mobsters. The Occupier can neither Ambush nor Fold."),
        ),
        trip(
            "tunnel",
            LOAD,
            format!("Vipers, 1 marker. Send up to {most} barrels between your Safehouse and any District of yours."),
        ),
        trip(
            "skiff",
            &format!("{CREW} [takeover] [quiet]"),
            format!("Knights, 1 marker. Move up to {most} Mobsters between any two Coastal Districts."),
        ),
        Form::new(
            "peddle",
            "peddle <district> <n:amount>",
            format!("Irish, 1 marker. Sell N Moonshine in your Ward at {price}. Heat from {greed_at} barrels."),
        ),
    ]
}

fn fighting() -> Vec<Form> {
    vec![
        Form::new("ambush", "ambush", "Invaded, 1 marker. Shoot first, with no return fire. Heat."),
        Form::new("hold", "hold", "Invaded. Hold Fire, and see what the Invader does.").also("hold fire"),
        Form::new("fold", "fold [<district>]", "Invaded. Run to a refuge, leaving your barrels and Safehouse.")
            .also("fold to <district>"),
        Form::new("fire", "fire", "Pinned, 1 marker. Both sides shoot. Heat if it is the fight's first shot.")
            .also("open fire"),
        Form::new("hit", "hit", "Sicilians, Pinned, 2 markers. As 'fire', but your first hit kills their Boss."),
        Form::new(
            "plunder",
            "plunder [moonshine]",
            "Irish, Pinned, 1 marker. Each hit steals a barrel, Rum first unless you say. They shoot back. No Heat.",
        ),
        Form::new("torch", "torch", "Knights, Pinned, 1 marker. Lose a Runner to destroy their Safehouse. Heat."),
        Form::new(
            "advance",
            &format!("advance <district> {LOAD}"),
            "Pinned, 1 marker. Go on to a Safe, Connected District, with all your barrels unless you say.",
        )
        .also(&format!("advance to <district> {LOAD}")),
        Form::new("fallback", "fallback", "Pinned. Go back where you came from, leaving your barrels."),
    ]
}

fn free() -> Vec<Form> {
    vec![
        Form::new(
            "defend",
            "defend <stance:ambush|hold|fold|ask> [<district>]",
            "Standing order: your answer when invaded, there or anywhere.",
        ),
        Form::new(
            "attack",
            "attack <volleys:number> [min=<min:number>]",
            "Standing order: when Pinned, fire up to N volleys while you have at least 'min' Mobsters, then fall \
             back. 'attack 0' means ask me.",
        ),
        Form::new("flee", "flee [<district>...]", "Standing order: where your Mobsters run to, best first."),
        Form::new("unqueue", "unqueue", "Empty your queue."),
        Form::new("pay", "pay <seat> <n:number>", "Give another player N dollars."),
        Form::new(
            "shake",
            "shake <seat> <terms:line>",
            "Offer a deal for today. It is made, in public, when they send you the same terms.",
        ),
    ]
}

fn claims() -> Vec<Form> {
    vec![
        Form::new("accuse", "accuse <n:number>", "Claim that the other party broke deal N."),
        Form::new("concede", "concede <n:number>", "Accused: admit it, and take a Welsher card."),
        Form::new("deny", "deny <n:number>", "Accused: leave it to the GM."),
        Form::new("uphold", "uphold <n:number> <seat>", "GM only: that player broke deal N."),
        Form::new("dismiss", "dismiss <n:number> <seat>", "GM only: that player did not break deal N."),
    ]
}
