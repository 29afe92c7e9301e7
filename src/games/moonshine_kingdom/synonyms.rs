//! Players' own words for each order.

use crate::engine::grammar::Form;

const RUNNERS: &str = "men, guys, boys";
const TRAVELLING: [&str; 6] = ["move", "stealth", "skiff", "tunnel", "advance", "secure"];
const PICKING_ONE: [&str; 4] = ["draft", "split", "take", "flee"];
const DIE: &str = "die, dice, face, pool, showing";
const DEAL: &str = "deal, handshake";
const BREACH: &str = "claim, accusation, other party, breaking, welshing, welching, reneging, them, it, i broke, \
    that i broke, i welshed on, that i welshed on, i welched on, i reneged on";
const RIVAL: &str = "them, him, her, invader, intruder, bastards, their mobsters";

pub fn add(form: Form) -> Form {
    let form = form
        .word("runners", RUNNERS)
        .word("moonshine", "shine, hooch")
        .word("rum", "havana rum")
        .word("quiet", "quietly, no fighting, avoid a fight");
    let form = form.word(
        "takeover",
        "take over the safehouse, taking over the safehouse, take the safehouse, keep their safehouse",
    );
    let form = if TRAVELLING.contains(&form.id.as_str()) { form.fillers("dock, ward, speakeasy") } else { form };
    let form = if PICKING_ONE.contains(&form.id.as_str()) { form.fillers("or") } else { form };
    match form.id.as_str() {
        "draft" => form
            .verbs(
                "pick, take, choose, grab, give me, go with, go for, gimme the, gimme?, will have the, would like the, \
                 dice:, die:",
            )
            .fillers(DIE)
            .fillers("order, like, pick, morning, morning's, brew"),
        "split" => form.verbs("brew").fillers("batch, brew, Boss's, with, if my boss brews, if i brew"),
        "mash" => form.fillers(DIE).fillers("tomorrow, for"),
        "take" => form
            .verbs("claim, pick, accept, grab, gimme, will have the, would like the, job:")
            .fillers("market, card, wanted, picks, i want"),
        "drop" => form.verbs("abandon, give up, discard, ditch, dump").fillers("card"),
        "move" => form
            .verbs(
                "send, bring, carry, haul, ship, march, transport, take, run, drive, shift, pull, transfer, smuggle, \
                 relocate, deliver, walk, go, head, invade, attack?",
            )
            .word("moonshine", "moonshine barrels")
            .word("rum", "rum barrels")
            .fillers("barrels of, barrel of, over, back"),
        "stealth" => form.verbs("sneak").fillers("move, sneak"),
        "skiff" => form.verbs("sail, take skiff, take by skiff, move by skiff, go by skiff").fillers("move, sail"),
        "tunnel" => {
            form.verbs("use tunnel, take tunnel").fillers("barrels, safehouse, move, to get, to move, to bring, to run")
        }
        "unload" => form.verbs("sell, sell off, offload, flog, dump").fillers("barrels, speakeasy, through"),
        "trade" => form
            .verbs("swap, exchange, change moonshine, convert")
            .word("n", "moonshine, shine, hooch")
            .fillers("barrels, dock, for rum, for havana rum, to rum, into rum"),
        "peddle" => form
            .verbs("hawk")
            .word("n", "moonshine, shine, hooch")
            .fillers("barrels, liquor, ward, street, street rate"),
        "loan" => form
            .verbs("take, take out, get, ask, request, visit, see, go to")
            .verbs_for("loan", "loan, borrow, off to Shylock to borrow")
            .counted()
            .fillers("Shylock, off Shylock, money, cash, 1500, trip"),
        "repay" => form
            .verbs_for(
                "repay",
                "repay, square up, squaring up, pay back, pay off, pay shylock, clear mark, clear debt, \
                 get rid of mark, settle debt, settle up",
            )
            .fillers("Shylock, loan, mark, debt, one, clear the mark, clear my mark"),
        "rat" => form
            .verbs("snitch, call cops, call police, call raid, trigger raid, tip off, squeal")
            .fillers("cops, police, trigger a police raid, trigger a raid, to the cops, to the coppers, to the police"),
        "bribe" => form
            .verbs(
                "buy influence, buy bribe, pay bribe, buy more influence, buy permanent influence, buy marker, \
                 grease palms",
            )
            .fillers(
                "one, point, influence, permanent, reserves, marker, cops, police, officials, mayor, judge, \
                 with a bribe",
            ),
        "recruit" => form
            .verbs("hire, enlist, buy, get, take on")
            .word("n", "runners")
            .word("n", RUNNERS)
            .fillers("safehouse, district"),
        "secure" => form.verbs("safehouse, build safehouse, move safehouse, relocate safehouse").fillers("safehouse"),
        "rise" => form
            .verbs(
                "raise boss, bring boss, install boss, a new boss rises, a new boss rise, new boss rises, \
                 appoint boss, place boss",
            )
            .fillers("boss, ward, shall, will"),
        "extort" => form.verbs("shake down, extortion, collect protection money, collect extortion money").fillers(
            "neighbourhood, neighborhood, districts, turf, money, all, protection, racket, every, i control, \
             everybody, everyone",
        ),
        "collect" => form.verbs("pocket").fillers("money, cash, $100, hundred, one hundred, dollars, bucks"),
        "laylow" => form
            .verbs(
                "lie low, go to ground, end day, call it a day, keep head down, done for the day, done for today, \
                 am done for the day, am done for today, am finished for today, am finished for the day, \
                 no more plays, end turn, pass?",
            )
            .fillers("rest, day, till tomorrow, until tomorrow")
            .single(),
        "crown" => form.verbs("take crown, claim crown, seize crown, claim throne, take throne").fillers("king"),
        "consigliere" => form.fillers("heat, heat track, marker, remove, clear, take, pull, off, from, newest, latest"),
        "ambush" => form.verbs("shoot first, bushwhack").fillers(RIVAL),
        "hold" => form.verbs("let them pass, let them pass through, let them through, cease fire?").fillers(
            "fire, your fire, their fire, lads, boys, let them pass, let them pass through, let them through, \
             unharmed",
        ),
        "fold" => form.verbs("surrender").fillers(
            "run, flee, fleeing, running, retreating, and flee, and run, and retreat, run away, withdrawing, back, \
             and withdraw, run to, run for, escape, escape to, district, dock, take refuge, leg it, for",
        ),
        "fire" => {
            form.verbs("open fire, shoot, shoot back, fire back, fire away, return fire, gun down").fillers(RIVAL)
        }
        "hit" => form.verbs("whack boss").fillers("boss, their, his, rival, enemy"),
        "plunder" => form.verbs("loot, steal barrels").fillers("barrels, liquor, their, his").fillers(RIVAL),
        "torch" => form
            .verbs("burn, burn down, destroy safehouse")
            .fillers("safehouse, their, his, it, place, sacrifice, sacrifice a runner, sacrificing a runner"),
        "advance" => form
            .verbs("push on, push on to, move on, press on, press on to")
            .fillers("barrels, pinned, mobsters, men, only"),
        "fallback" => form
            .verbs("retreat, withdraw, pull back, pull out, back off")
            .fillers("men, to where we came from, to where i came from, the way we came, units, all units"),
        "defend" => form
            .verbs(
                "standing:, standing order, standing defence, standing defense, from now on, by default, set defence, \
                 set defense",
            )
            .verbs_for("ambush", "always ambush")
            .verbs_for("hold", "always hold")
            .verbs_for("fold", "always fold")
            .word("stance", "with, by")
            .word("ambush", "ambushing")
            .word("hold", "holding")
            .word("fold", "folding")
            .fillers(
                "fire, always, invaders, intruders, anyone, anyone who invades, anyone invading, if invaded, \
                 when invaded, if invaded anywhere, whenever invaded, if i am invaded, when i am invaded, \
                 whenever i am invaded",
            ),
        "attack" => form
            .verbs(
                "standing order, standing attack, whenever pinned, when pinned, when i am pinned, \
                 whenever i am pinned, fire when pinned, fire when i am pinned, fire volleys?",
            )
            .word("min", "minimum, at least, mobsters")
            .word("n", "volleys, for")
            .fillers("up to, for up to, fire, shoot, fire up to, whenever pinned")
            .fillers("when pinned, when i am pinned, for when i am pinned, whenever i am pinned")
            .fillers("while i have, while we have, as long as i have, so long as i have"),
        "flee" => form.verbs("refuges, preferred refuge").fillers("mobsters, places, if driven out, when driven out"),
        "unqueue" => form
            .verbs(
                "clear queue, clear out queue, empty queue, clear queued, cancel queued, cancel queue, scrap queue, \
                 wipe queue, scrap queued",
            )
            .fillers("queue, that, of mine, everything, all, plays"),
        "pay" => form
            .verbs("give, send, pay back, transfer, slip, hand, wire")
            .word("n", "dollars, bucks")
            .fillers("cash, sum, mob, gang, crew"),
        "shake" => form.verbs("handshake, shake hands").fillers("deal, with, on these terms"),
        "accuse" => form
            .spoken("accuse <seat> <n:number>")
            .verbs("call foul, broke deal?, welshed on deal?")
            .word("n", DEAL)
            .fillers(BREACH),
        "concede" => form.verbs("admit, confess").word("n", DEAL).fillers(BREACH),
        "deny" => form.verbs("dispute").word("n", DEAL).fillers(BREACH),
        _ => form,
    }
}
