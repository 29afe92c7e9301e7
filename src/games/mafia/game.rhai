// Mafia. It uses nothing that a GM's own script cannot.

// ---- Roles ----

fn roles() {
    #{
        town: #{ name: "townie", side: "town", can: [] },
        cop: #{ name: "cop", side: "town", can: ["check"] },
        doctor: #{ name: "doctor", side: "town", can: ["protect"] },
        roleblocker: #{ name: "roleblocker", side: "town", can: ["block"] },
        vigilante: #{ name: "vigilante", side: "town", can: ["kill"] },
        mason: #{ name: "mason", side: "town", can: [] },
        mafia: #{ name: "mafia goon", side: "mafia", can: ["kill"] },
        godfather: #{ name: "godfather", side: "mafia", can: ["kill"] },
        mafia_roleblocker: #{ name: "mafia roleblocker", side: "mafia", can: ["kill", "block"] },
        serial_killer: #{ name: "serial killer", side: "killer", can: ["kill"] },
    }
}

fn role_named(key) {
    let all = roles();
    if key !in all { throw `There is no role '${key}'. The roles are ${listed(all.keys())}.`; }
    all[key]
}

// A view has only the roles that its reader knows. For any other seat this gives "".
fn role_of(game, seat) { game.seats[seat].get("role") ?? "" }

fn side_of(game, seat) {
    let role = role_of(game, seat);
    if role == "" { "" } else { role_named(role).side }
}

// The seats with any of these roles, dead or alive.
fn holders(game, wanted) {
    let found = [];
    for seat in game.seats.keys() { if game.seats[seat].get("role") in wanted { found.push(seat); } }
    found
}

fn members(game, side) {
    let all = roles();
    let keys = all.keys();
    holders(game, keys.filter(|key| all[key].side == side))
}

fn alive(game, group) { group.filter(|seat| !game.seats[seat].out) }

// The seats whose roles this one knows from the start, itself among them.
fn circle(game, seat) {
    if side_of(game, seat) == "mafia" { return members(game, "mafia"); }
    if role_of(game, seat) == "mason" { holders(game, ["mason"]) } else { [seat] }
}

// The orders that a seat can send tonight.
fn powers(game, seat) {
    let me = game.seats[seat];
    if me.out || me.role == "vigilante" && me.shots <= 0 { [] } else { role_named(me.role).can }
}

// ---- The set-up ----

// Each role is dealt at every table of at least that many seats.
fn ladder() {
    [
        [5, "mafia"], [5, "cop"], [7, "mafia_roleblocker"], [7, "doctor"], [11, "godfather"], [11, "vigilante"],
        [12, "mason"], [12, "mason"], [15, "mafia"], [15, "roleblocker"], [17, "serial_killer"], [20, "mafia"],
        [21, "doctor"], [24, "mafia"], [24, "mason"],
    ]
}

fn chosen_roles() {
    let deck = [];
    for role in settings.roles.keys() { for copy in 0..settings.roles[role] { deck.push(role); } }
    deck
}

fn check_settings() {
    let choices = #{
        elimination: ["plurality", "majority"],
        ties: ["nobody", "random", "first"],
        death_reveals: ["role", "side", "nothing"],
    };
    for key in choices.keys() {
        if settings[key] !in choices[key] { refuse(`The choices for ${key} are ${listed(choices[key])}, not '${settings[key]}'.`); }
    }
    for key in ["day_hours", "night_hours", "vigilante_shots"] {
        if settings[key] < 0 || settings[key] > 8760 { refuse(`${key} must be from 0 to 8760.`); }
    }
    if settings.quiet_rounds < 1 { refuse("quiet_rounds must be at least 1."); }
    let known = roles();
    for role in settings.roles.keys() {
        let number = settings.roles[role];
        if role !in known { refuse(`There is no role '${role}'. The roles are ${listed(known.keys())}.`); }
        if type_of(number) != "i64" || number < 0 || number > 25 { refuse(`roles.${role} must be a whole number from 0 to 25.`); }
    }
    let deck = chosen_roles();
    if deck.len() > 25 { refuse(`That set-up has ${deck.len()} roles, and the largest table has 25 seats.`); }
    if !deck.is_empty() && deck.all(|role| role_named(role).side == "town") { refuse("A set-up needs mafia or a serial killer."); }
}

fn admit(game) {
    for seat in game.seats.keys() {
        if seat.to_lower() in ["nobody", "none", "noone", "no", "sleep", "skip", "count"] {
            refuse(`A vote for '${seat}' would mean something else. Choose another name.`);
        }
    }
}

fn setup(game) {
    let players = seats(game);
    let deck = chosen_roles();
    if deck.is_empty() { deck = ladder().filter(|rung| rung[0] <= players.len()).map(|rung| rung[1]); }
    if deck.len() > players.len() { refuse(`The set-up has ${deck.len()} roles, but only ${players.len()} players have seats.`); }
    deck.pad(players.len(), "town");
    for (role, place) in shuffle("deal", deck) {
        game.seats[players[place]] += #{ role: role, fate: "", modkilled: false, findings: [] };
        game.seats[players[place]].shots = if role == "vigilante" { settings.vigilante_shots } else { 0 };
    }
    if victors(game) != () { refuse(`With ${players.len()} players, that set-up is won before it starts. Seat more, or deal fewer mafia.`); }
    game += #{ day: 1, night: false, quiet: 0, votes: #{}, dealt: if settings.open_setup { described(deck) } else { "" } };
    if settings.open_setup { announce(`The roles dealt are ${game.dealt}.`); }
    announce(house_rules());
    game
}

fn house_rules() {
    let ties = switch settings.ties { "random" => "A die breaks a tie", "first" => "In a tie, whoever got there first is out", _ => "A tie eliminates nobody" };
    let spare = if settings.no_elimination { "You may vote for nobody" } else { "A vote must name a player" };
    let shown = switch settings.death_reveals { "role" => "that player's role", "side" => "that player's side", _ => "nothing" };
    `${if settings.elimination == "plurality" { `${ties}. ` } else { "" }}${spare}. A death reveals ${shown}.`
}

// "1 cop, 2 masons and 5 townies", in an order that says nothing of who has which.
fn described(deck) {
    let parts = [];
    for role in ["godfather", "mafia_roleblocker", "mafia", "serial_killer", "cop", "doctor", "roleblocker", "vigilante", "mason", "town"] {
        let copies = deck.filter(|dealt| dealt == role).len();
        if copies > 0 { parts.push(counted(copies, role_named(role).name)); }
    }
    listed(parts)
}

// ---- Who knows what, who acts, and who may talk ----

fn reveal(game, seat) {
    let paths = ["day", "night", "quiet", "votes", "dealt", "seats.*.fate", "seats.*.modkilled"];
    if seat != "" { return circle(game, seat).map(|friend| `seats.${friend}.role`); }
    if victors(game) != () { paths.push("seats.*.role"); }
    paths
}

fn next_step(game) {
    let hours = if game.night { settings.night_hours } else { settings.day_hours };
    let step = #{ title: `Day ${game.day}` };
    if game.night {
        let actors = seats(game).filter(|seat| !powers(game, seat).is_empty());
        step = #{ title: `Night ${game.day}`, awaiting: actors, secret: true };
    }
    if hours > 0 { step.hours = hours; }
    step
}

fn who_may_talk(view) {
    let mafia = alive(view, members(view, "mafia"));
    let masons = alive(view, holders(view, ["mason"]));
    let dead = view.seats.keys();
    dead.retain(|seat| view.seats[seat].out);
    if view.me in dead {
        return #{ say: false, press: false, channels: #{ dead: dead }, why: "The dead may talk only to each other." };
    }
    let channels = #{};
    if view.me in mafia { channels.mafia = mafia; }
    if view.me in masons { channels.masons = masons; }
    let why = if view.night { "At night the town is silent." } else { "Mafia has no private letters. Speak to everyone with 'say'." };
    #{ say: !view.night, press: false, channels: channels, why: why }
}

// ---- Orders ----

fn check(view, order, earlier) {
    if order.id == "modkill" { return; }
    let is_vote = order.id in ["vote", "spare", "unvote"];
    if is_vote && view.night { refuse("It is night. Voting opens again at dawn."); }
    if order.id == "spare" && !settings.no_elimination { refuse("In this game a vote must name a player."); }
    if is_vote { return; }

    let role = role_named(role_of(view, view.me));
    if order.id !in role.can { refuse(`A ${role.name} cannot ${order.id} anyone.`); }
    if !view.night { refuse("That is a night action. Send it once night has fallen."); }
    if order.id !in powers(view, view.me) { refuse("You have no shots left."); }
    if earlier.some(|other| other.id == order.id) { refuse(`You can ${order.id} only one player a night.`); }
    if order.target == view.me { refuse(`You cannot ${order.id} yourself.`); }
    if role.side == "mafia" && side_of(view, order.target) == "mafia" { refuse(`${order.target} is one of your own.`); }
    if order.id == "kill" && role.side == "mafia" && alive(view, members(view, "mafia")).len() > 1 {
        "The mafia have one kill a night. If a partner sends one after this, theirs is used."
    }
}

fn resolve(game, orders) {
    let living = seats(game).len();
    if game.night { game.run_night(orders); } else { game.run_day(orders); }
    game.quiet = if seats(game).len() < living { 0 } else { game.quiet + 1 };
    if game.night { game.day += 1; }
    game.night = !game.night;
    sum_up(game);
    game
}

// ---- Day ----

fn majority(game) { seats(game).len() / 2 + 1 }

// The votes for each target, most first. Of two with as many, the one that got there first leads.
fn wagons(orders) {
    let standing = [];
    for order in orders {
        standing.retain(|earlier| earlier.by != order.by);
        if order.id == "vote" { standing.push(#{ by: order.by, target: order.target }); }
        if order.id == "spare" { standing.push(#{ by: order.by, target: "nobody" }); }
    }
    let found = #{};
    for (vote, place) in standing {
        if vote.target !in found { found[vote.target] = #{ target: vote.target, voters: [] }; }
        found[vote.target].voters.push(vote.by);
        found[vote.target].reached = place;
    }
    let ranked = found.values();
    ranked.sort(|a, b| if a.voters.len() == b.voters.len() { a.reached - b.reached } else { b.voters.len() - a.voters.len() });
    ranked
}

fn has_majority(game, ranked) { !ranked.is_empty() && ranked[0].voters.len() >= majority(game) }

fn closes_now(game, orders) {
    !game.night && settings.majority_ends_day && has_majority(game, wagons(orders))
}

fn running_count(view, orders) {
    if view.night { return; }
    let ranked = wagons(orders);
    let idle = seats(view);
    let lines = [];
    for wagon in ranked {
        let name = if wagon.target == "nobody" { "No elimination" } else { wagon.target };
        lines.push(#{ text: `${name} (${wagon.voters.len()})`, seats: wagon.voters });
        idle.retain(|seat| seat !in wagon.voters);
    }
    if !idle.is_empty() { lines.push(`Not voting (${idle.len()}): ${listed(idle)}.`); }
    if settings.majority_ends_day && has_majority(view, ranked) {
        lines.push(`That is a majority of the ${seats(view).len()} alive, so the day is over.`);
    } else {
        lines.push(stakes(view));
    }
    #{ title: "Vote count", lines: lines }
}

fn stakes(game) {
    let needed = `With ${seats(game).len()} alive, a majority is ${majority(game)} votes`;
    let early = if settings.majority_ends_day { ", which ends the day at once" } else { "" };
    let late = if settings.elimination == "plurality" { "At the deadline, the most votes decide" } else { "Without one, nobody is eliminated" };
    `${needed}${early}. ${late}.`
}

fn run_day(orders) {
    let ranked = wagons(orders);
    let verdict = verdict(this, ranked);
    if verdict.target == "nobody" {
        headline("Nobody is voted out", `${verdict.why} Night falls on the town with all ${seats(this).len()} still alive.`);
    } else {
        let was = this.bury(verdict.target, "voted out");
        headline(`${verdict.target} is voted out`, `${verdict.why} The town has spoken, and ${verdict.target} is dead.${was}`);
        tell(verdict.target, "You were voted out.");
    }
    this.votes = #{};
    for wagon in ranked {
        this.votes[wagon.target] = wagon.voters;
        announce(`${counted(wagon.voters.len(), "vote")} for ${wagon.target}: ${listed(wagon.voters)}.`);
    }
}

fn verdict(game, ranked) {
    if ranked.is_empty() { return #{ target: "nobody", why: "Not one vote was cast." }; }
    let most = ranked[0].voters.len();
    let votes = counted(most, "vote");
    let tied = ranked.filter(|wagon| wagon.voters.len() == most).map(|wagon| wagon.target);
    let target = tied[0];
    let name = if target == "nobody" { "No elimination" } else { target };
    if has_majority(game, ranked) { return #{ target: target, why: `${name} had a majority, with ${votes} of ${seats(game).len()}.` }; }
    if settings.elimination == "majority" { return #{ target: "nobody", why: `Nobody had the ${majority(game)} votes needed.` }; }
    if tied.len() == 1 { return #{ target: target, why: `${name} led at the deadline, with ${votes}.` }; }
    let tie = `The vote was tied between ${listed(tied)}, with ${votes} each`;
    switch settings.ties {
        "first" => #{ target: target, why: `${tie}, and ${target} got there first.` },
        "random" => #{ target: tied[roll_openly("tie", tied.len()) - 1], why: `${tie}, so a die decided.` },
        _ => #{ target: "nobody", why: `${tie}.` },
    }
}

// ---- Night: blocks, then protection, then kills, then checks ----

fn run_night(orders) {
    let game = this;
    let actions = one_kill_for_the_mafia(game, orders);
    let blocked = blocks(game, actions);
    for action in actions {
        if action.by in blocked { tell(action.by, `You were blocked, so you could not ${action.id} ${action.target}.`); }
    }
    actions.retain(|action| action.by !in blocked);
    let saved = [];
    for action in actions {
        if action.id == "block" { tell(action.by, `You blocked ${action.target}.`); }
        if action.id == "protect" {
            saved.push(action.target);
            tell(action.by, `You watched over ${action.target}.`);
        }
    }
    let victims = [];
    for action in actions {
        if action.id == "kill" { victims += this.attack(action, saved); }
        if action.id == "check" { this.investigate(action); }
    }
    // By name, since the order of the deaths would tell who caused each.
    this.report_deaths(seats(game).filter(|seat| seat in victims));
}

// Of the mafia's kills only the last to arrive is made, by the one who sent it.
fn one_kill_for_the_mafia(game, orders) {
    let kills = orders.filter(|order| order.id == "kill" && side_of(game, order.by) == "mafia");
    if kills.is_empty() { return orders; }
    let made = kills.pop();
    let partners = alive(game, members(game, "mafia")).filter(|seat| seat != made.by);
    tell(partners, `${made.by} went to kill ${made.target} for the mafia.`);
    let dropped = kills.map(|order| order.label);
    orders.filter(|order| order.label !in dropped)
}

// The mafia's blockers act first, and a blocker whom they stop blocks nobody.
fn blocks(game, actions) {
    let blocked = [];
    for side in ["mafia", "town"] {
        let now = actions.filter(|action| action.id == "block" && side_of(game, action.by) == side && action.by !in blocked);
        blocked += now.map(|action| action.target);
    }
    blocked
}

// Gives the victim in a list, or an empty one.
fn attack(action, saved) {
    if this.seats[action.by].role == "vigilante" { this.seats[action.by].shots -= 1; }
    if action.target in saved {
        tell(action.by, `You attacked ${action.target}, who survived.`);
        return [];
    }
    tell(action.by, `You killed ${action.target}.`);
    [action.target]
}

fn investigate(action) {
    let looks_guilty = side_of(this, action.target) == "mafia" && role_of(this, action.target) != "godfather";
    let finding = `${action.target} is ${if looks_guilty { "mafia" } else { "not mafia" }}`;
    this.seats[action.by].findings.push(finding);
    tell(action.by, `Your check says that ${finding}.`);
}

fn report_deaths(victims) {
    if victims.is_empty() {
        return headline("A quiet night", `Day breaks, and all ${seats(this).len()} who went to bed wake up again. Nobody died.`);
    }
    let text = `Day breaks, and the town counts heads. ${listed(victims)} did not live to see it.`;
    for victim in victims {
        text += this.bury(victim, "killed");
        tell(victim, "You were killed in the night.");
    }
    headline(`${listed(victims)} ${if victims.len() == 1 { "is" } else { "are" }} found dead`, text);
}

// ---- Deaths and the end ----

// Puts a seat out. Gives the sentence that says what it was, if the settings allow one.
fn bury(seat, how) {
    let role = role_named(this.seats[seat].role);
    let side = if role.side == "killer" { "a serial killer" } else { role.side };
    let was = switch settings.death_reveals { "role" => `a ${role.name}`, "side" => side, _ => "" };
    let when = `${how} on ${if this.night { "Night" } else { "Day" }} ${this.day}`;
    this.seats[seat].out = true;
    this.seats[seat].fate = if was == "" { when } else { `${was}, ${when}` };
    if was == "" { "" } else { ` ${seat} was ${was}.` }
}

fn run_gm_order(game, order) {
    let was = game.bury(order.target, "modkilled");
    game.seats[order.target].modkilled = true;
    game.quiet = 0;
    announce(`The GM has modkilled ${order.target}.${was}`);
    sum_up(game);
    game
}

fn seat_left(game, seat) {
    if game.seats[seat].fate != "" { return game; }
    let was = game.bury(seat, "removed");
    if was != "" { announce(was.sub_string(1)); }
    sum_up(game);
    game
}

// The side that has won, "" for a draw, or nothing while the game goes on.
fn victors(game) {
    let living = seats(game).len();
    let mafia = alive(game, members(game, "mafia")).len();
    let killers = alive(game, members(game, "killer")).len();
    if living == 0 { return ""; }
    if mafia + killers == 0 { return "town"; }
    if killers == 1 && living <= 2 { return "killer"; }
    if killers == 0 && 2 * mafia >= living { return "mafia"; }
    if (game.get("quiet") ?? 0) >= 2 * settings.quiet_rounds { return ""; }
}

fn winners(game) {
    let side = victors(game);
    if side == () { return; }
    if side == "" { return []; }
    let team = members(game, side).filter(|seat| !game.seats[seat].modkilled);
    if side == "killer" { #{ team: "the serial killer", seats: alive(game, team) } } else { #{ team: `the ${side}`, seats: team } }
}

fn sum_up(game) {
    let side = victors(game);
    if side == () { return; }
    announce(switch side {
        "town" => "No killer is left, and the town can sleep at last.",
        "mafia" => "The mafia can no longer be outvoted. The town is theirs.",
        "killer" => "Nobody is left who could stop the serial killer.",
        _ => if seats(game).is_empty() { "Nobody is left alive." } else { `Nobody has died for ${counted(settings.quiet_rounds, "day")}, so the game is drawn.` },
    });
}

// ---- What each player is told ----

fn brief(view) {
    let told = #{ position: position(view) };
    let me = view.seats[view.me];
    if me.out { return told; }
    if !view.night {
        told.wanted = `Talk, and vote for the player whom you want out. ${stakes(view)}`;
        told.silence = "You need not vote, but a day without a word from you counts as a missed turn.";
        told.examples = [`vote ${next_to(view, seats(view))}`];
        return told;
    }
    let can = powers(view, view.me);
    told.wanted = if can.is_empty() { "You have nothing to do tonight. Sleep well." } else { `Send your night action in private: ${listed(can.map(|verb| `whom to ${verb}`))}.` };
    told.silence = "If you send nothing, you do nothing tonight.";
    told.examples = can.map(|verb| `${verb} ${next_to(view, strangers(view))}`);
    told
}

// The first of these seats after the reader, so that examples do not all pick on one player.
fn next_to(view, group) {
    group.find(|seat| seat > view.me) ?? group[0]
}

// The living whom the reader does not know to be friends.
fn strangers(view) {
    let friends = circle(view, view.me);
    let others = seats(view).filter(|seat| seat !in friends);
    if others.is_empty() { seats(view) } else { others }
}

fn position(view) {
    let me = view.seats[view.me];
    let role = role_named(me.role);
    if me.out { return [`You were a ${role.name}. You are dead, and must not tell the living anything.`, "To talk with the other dead, write 'press dead' and your words below it."]; }
    let lines = [`You are a ${role.name}. ${gift(me)}`, goal(role.side)];
    let friends = circle(view, view.me).filter(|seat| seat != view.me && !view.seats[seat].out);
    if !friends.is_empty() {
        let channel = if role.side == "mafia" { "mafia" } else { "masons" };
        let named = friends.map(|seat| `${seat} (${role_named(role_of(view, seat)).name})`);
        lines.push(`With you: ${listed(named)}. To talk in secret at any time, write 'press ${channel}' and your words below it.`);
    }
    if !me.findings.is_empty() { lines.push(`Your checks so far: ${listed(me.findings)}.`); }
    lines
}

fn gift(me) {
    switch me.role {
        "cop" => "Each night you can check a player, and learn whether they are mafia.",
        "doctor" => "Each night you can protect another player from being killed.",
        "roleblocker" => "Each night you can block a player, whose action then fails.",
        "vigilante" => `At night you can kill a player. You have ${counted(me.shots, "shot")} left.`,
        "mason" => "You know that the other masons are town.",
        "mafia" => "Each night one of the mafia can kill a player.",
        "godfather" => "Each night one of the mafia can kill a player. The cop is told that you are not mafia.",
        "mafia_roleblocker" => "Each night one of the mafia can kill a player, and you can also block one, whose action then fails.",
        "serial_killer" => "Each night you can kill a player.",
        _ => "You have no night action: your voice and your vote are your weapons.",
    }
}

fn goal(side) {
    switch side {
        "town" => "You win with the town, even if you die, once all its enemies are dead.",
        "mafia" => "You win with the mafia, even if you die, once they are half of the living and no serial killer is left.",
        _ => "You are on nobody's side. You win by being one of the last two alive.",
    }
}

// ---- Bots ----

// They cannot talk. They follow the lead of a die, spare their friends, and trust their own checks.
fn bot(view) {
    let me = view.seats[view.me];
    let suspects = strangers(view).filter(|seat| `${seat} is not mafia` !in me.findings);
    if suspects.is_empty() { suspects = strangers(view); }
    if view.night {
        let can = powers(view, view.me);
        if me.role == "vigilante" && roll("holds fire", 3) > 1 { return []; }
        return can.map(|verb| `${verb} ${pick(verb, suspects)}`);
    }
    let caught = suspects.find(|seat| `${seat} is mafia` in me.findings);
    if caught != () { return [`vote ${caught}`]; }
    let living = seats(view);
    let rumour = living[(view.day * 7 + living.len() * 3) % living.len()];
    switch roll("mood", 20) {
        1 => [`vote ${pick("first thought", suspects)}`, "unvote"],
        2 if settings.no_elimination => ["vote nobody"],
        3..=14 if rumour in suspects => [`vote ${rumour}`],
        _ => [`vote ${pick("hunch", suspects)}`],
    }
}
