//! Why something that was asked is not done.

use super::record::when::Span;
use crate::engine::{Seat, Unmodelled, words};
use crate::letter::Address;

/// Each variant's text is what the asker reads. A `String` holds a game's name or a step's title, unless it is named.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    /// The game's rules said no, in their own words.
    #[error("{0}")]
    Rules(String),
    /// A name, date or value could not be read. The text says how to write it.
    #[error("{0}")]
    Misread(String),

    // The game as a whole.
    #[error("No game '{0}'. There is none yet: make one with `turnpost game new`.")]
    NoGames(String),
    #[error("A game's name is one word of up to {0} letters (a to z), digits and hyphens, such as harbour-2.")]
    BadGameName(usize),
    #[error("There is already a game called {0}. Choose another name.")]
    GameNameTaken(String),
    #[error("{0} has not started yet.")]
    NotStarted(String),
    #[error("{0} has already started.")]
    AlreadyStarted(String),
    #[error("{0} is over.")]
    Over(String),
    #[error("{0} is played in that thread. Each game needs its own.")]
    ThreadTaken(String),
    #[error("It was exported by a newer Turnpost (format {0}). Upgrade Turnpost.")]
    NewerExport(u32),
    #[error("The file's state is damaged.")]
    DamagedExport,

    // Who may do and see what.
    #[error("Only the GM can do that.")]
    NotGm,
    #[error("Only a player can do that.")]
    NotPlayer,
    #[error("The game is blind, so {0} cannot be shown. To see it, turn the policy 'blind' off.")]
    Blind(&'static str),

    #[error("Nothing was filed for {0}: a line was not accepted. The game is blind, so the reason cannot be shown.")]
    FaultyForBlind(Seat),

    // The web page.
    #[error("This game has no web page. It is played by mail.")]
    NoWebPage,
    #[error("No page is served, because the configuration has no [web] table.")]
    NoWebTable,
    #[error("{0} is no GM, and is in no game.")]
    InNoGame(Address),
    #[error("That can be done only on the game's own machine.")]
    OnlyFromShell,
    #[error("'web' and 'report' work only by mail, so nothing was saved. Your reports are under History.")]
    OnlyByMail,
    #[error("That page was for an earlier step, so nothing was saved. The game is now at {0}.")]
    StalePage(String),
    #[error(
        "Your orders were changed after you opened that page, by mail or in another tab, so nothing was saved. Save \
         again to put yours in their place."
    )]
    ChangedMeanwhile,
    #[error("{0} is closed, so nothing was saved.")]
    ClosedToPage(String),

    // Steps.
    #[error("That was meant for step {meant}, but would now act on step {open}. The game is at {title}.")]
    WrongStep { meant: u32, open: u32, title: String },
    #[error("{named} is not a step that this can act on. The game is at {open}.")]
    NoSuchPeriod { named: String, open: String },
    #[error("{0} has no deadline to add to. Give it one with 'deadline'.")]
    NoDeadline(String),
    #[error("No fact has '{0}' in its name. 'facts' alone lists them all.")]
    NoFacts(String),
    #[error("Name the step, so that a delayed mail cannot hit another: '{0}'.")]
    StepUnnamed(String),
    #[error("{0} is being run by its engine now. Try again when it has finished.")]
    Running(String),
    #[error("The step closed or changed before its preview was ready.")]
    PreviewOvertaken,
    #[error("This game's engine keeps its own {0}. All that it shows is in your reports: reply 'report' for the last.")]
    EnginesOwn(&'static str),
    #[error("This game has an outside engine, which is a program. Give --rules DIR, with a copy that you trust.")]
    EngineNotGiven,
    #[error("{title} failed: {why}")]
    StepFailed { title: String, why: String },
    #[error(
        "{0} was undone, and players have seen its dice. Use 'resolve' to run it again with the same dice, or 'reopen' \
         to give it back to the players with new ones."
    )]
    BeingCorrected(String),
    #[error("{0} is closed. Use 'resolve' to run it, or 'reopen'.")]
    Closed(String),
    #[error("{0} is closed to players. Use `turnpost orders set`.")]
    ClosedToPaste(String),
    #[error("The orders on file would close {0} again at once. First change one with 'orders', or use 'resolve'.")]
    StillDecided(String),
    #[error("{0} has no count.")]
    NoCount(String),
    #[error("{0} is open already. To go back a step, undo it first.")]
    AlreadyOpen(String),
    #[error("{0} is not waiting for approval.")]
    NotInReview(String),
    #[error("{when} is past. To run {title} now, use 'resolve'.")]
    DeadlinePast { when: String, title: String },
    #[error("No step has run yet, so there is nothing to undo.")]
    NothingToUndo,
    #[error("Send 'undo' in a message of its own.")]
    UndoNotAlone,
    #[error("There is no such report yet. The last step run is {0}.")]
    NoReport(u32),
    #[error("{game} has no {document} yet.")]
    NoDocument { game: String, document: String },
    #[error("{game} plays {plays}, but these are the rules of {given}.")]
    OtherRules { game: String, plays: String, given: String },
    #[error("{0} has these very rules already.")]
    SameRules(String),
    #[error("The new rules do not fit the game as it stands. {0}")]
    UnfitRules(String),

    // Seats and people.
    #[error("{0} has started. A newcomer can only take over a seat.")]
    NoNewcomers(String),
    #[error("{game} is full: it has room for {}.", words::count(room, "player"))]
    Full { game: String, room: usize },
    #[error("{0} takes no sign-ups.")]
    NoSignUps(String),
    #[error("The waiting list for {0} is full.")]
    WaitingListFull(String),
    #[error("The game has as many spectators as it can take.")]
    TooManySpectators,
    #[error("That seat is taken. Choose another name.")]
    SeatTaken,
    #[error("{address} already plays {seat} in {game}.")]
    AlreadyPlays { address: Address, seat: Seat, game: String },
    #[error("The configuration has no address, so nobody can play by mail. Set one, or seat them as forum:NAME.")]
    NoMailbox,
    #[error("{0} is the game's own mailbox.")]
    OwnMailbox(Address),
    #[error("The seat {0} is no longer free. You are still on the waiting list.")]
    SeatGone(Seat),
    #[error("{0} was removed from the game.")]
    Removed(Seat),
    #[error("Nobody plays {0} just now.")]
    Unmanned(Seat),
    #[error("{0} has not asked to join.")]
    NoApplication(Address),
    #[error("{address} is a GM of {game} already.")]
    AlreadyGm { address: Address, game: String },
    #[error("{address} is no co-GM of {game}.")]
    NoCoGm { address: Address, game: String },
    #[error("You have not joined '{0}'. Check its name, and ask in a message of its own.")]
    OtherGame(String),
    #[error(
        "Players get every digest. Reply 'less mail' to get it with your sheet, 'no mail when out' for none once you \
         are out, or 'resign' to leave."
    )]
    PlayersGetDigests,
    #[error("There is nothing for you to resign from.")]
    NothingToResign,
    #[error("{0} is one of your addresses already.")]
    AddressKnown(Address),
    /// It does not say why, since whose address it is must not be told to another player.
    #[error("{0} cannot be added. Ask the GM.")]
    AddressUnusable(Address),
    #[error("A seat can have {0} addresses.")]
    TooManyAddresses(usize),
    #[error("{0} is not one of your addresses.")]
    AddressUnknown(Address),
    #[error("That is your only address. Add another first.")]
    LastAddress,
    #[error("Your sheets would go to {0}. Write 'status' from there, and send this in reply to the answer.")]
    AddressUntried(Address),
    #[error("This game allows no absences. To ask the GM, write 'gm' and your message below it.")]
    NoAbsences,
    #[error("Say how long, as in 'away 5 days', 'away until 10 January' or 'away from 3 January until 10 January'.")]
    AbsenceUnclear,
    #[error("That is too long. Each seat may be away for {allowed} in all, and yours has {left} left.")]
    AbsenceTooLong { allowed: Span, left: Span },

    #[error("You are not down as away.")]
    NotAway,
    #[error("{0} is closed, so nobody can join until it has run.")]
    JoinsTooLate(String),
    #[error("A seat can have {0} players.")]
    TooManyPartners(usize),
    #[error("{address} does not share {seat}.")]
    NoPartner { address: Address, seat: Seat },
    #[error("A side's name has at most {0} letters, digits, spaces and plain marks.")]
    BadSideName(usize),
    #[error("The name {0} is taken. Choose another.")]
    SideNameTaken(String),

    // Later orders, and draws.
    #[error("This game is played move by move, so it takes no orders for later turns.")]
    NoPlans,
    #[error("Everyone must see that order when it is filed, so it cannot be sent ahead or left standing.")]
    OpenPlan,
    #[error("There was no order in it. Write one after the colon, as in 'every turn: ORDER'.")]
    EmptyPlan,
    #[error("Orders for later turns are judged when they come due, so 'check' cannot try them.")]
    PlanInCheck,
    #[error("Orders can be sent at most {0} turns ahead.")]
    TooFarAhead(u32),
    #[error("At most {0} orders can wait for one turn.")]
    TooManyPlanned(usize),
    #[error("This game allows no draws.")]
    NoDraws,
    #[error("Only those who are still in the game vote on a draw.")]
    NoVote,
    #[error("No draw is being voted on.")]
    NoBallot,
    #[error("A draw has been proposed in {0} already. You can propose another once that has run.")]
    DrawTooSoon(String),

    // Letters.
    #[error("There was no text. Write it on the lines below the command.")]
    NoText,
    #[error("The text is over the limit of {0} characters.")]
    TextTooLong(usize),
    #[error("There is nobody else in the game to write to.")]
    NoReaders,
    #[error("You cannot write to the group '{0}'.")]
    NotInChannel(String),
    #[error("Nobody else is in the group '{0}' just now.")]
    AloneInChannel(String),
    #[error("A letter to the group '{0}' can have no other reader.")]
    BesideChannel(String),
    #[error("This game allows no anonymous press.")]
    NoAnonymity,
    #[error("Press is turned off in this game.")]
    NoPress,
    #[error("Writing in the digest is turned off in this game.")]
    NoSay,
    #[error("The next digest has {0} pieces like yours already.")]
    DigestFull(usize),
    #[error("You have written too much this hour.")]
    TooManyLetters,
    #[error("This game's GM has no address.")]
    GmUnreachable,

    // Files, and taking things away.
    /// The text names the file and the cause.
    #[error("{0}")]
    Files(String),
    #[error("{0} is not a freeform game, so it takes no such answer. To answer its questions, use `orders set`.")]
    NotFreeform(String),
    #[error("The game has no step {0}.")]
    NoSuchStep(u32),
    #[error("A co-GM cannot delete a game.")]
    CoGmCannotDelete,
    #[error("This message is about {0}. To delete another game, reply to one of that game's mails.")]
    DeletesOther(String),
    #[error("{address} still plays {seat} in {game}. First use `player replace` or `player remove`, or end the game.")]
    StillPlays { address: Address, seat: Seat, game: String },
    #[error("{0} is named in the configuration file. Take it out there first.")]
    InConfiguration(Address),

    // Parts of a message.
    #[error("A message that you wrote later got here first.")]
    Overtaken,
    #[error("The message has a faulty line, and this game takes all of a message or none.")]
    BesideFault,
    #[error("A message may hold {0} commands.")]
    TooManyCommands(usize),
    #[error("A command above it was refused, and this may depend on that.")]
    DependsOnRefused,
    #[error("Only orders were taken. Other commands work only by mail.")]
    OnlyOrders,
    #[error("In an edited post only the orders are read. Put anything else in a new one.")]
    Edited,
    #[error(
        "Nothing was confirmed. 'yes' and 'confirm' work only in a reply to the mail that asks for it, and only once. \
         Reply 'status' to see where you stand."
    )]
    NothingToConfirm,
    #[error("That is no longer open: it was confirmed already, or someone else was first.")]
    NoLongerOpen,
}

/// Why the centre did not go on.
#[derive(Debug)]
pub enum Stop {
    Refused(Refusal),
    /// The machine's, and not the asker's.
    Fault(anyhow::Error),
}

pub type Decided<T> = Result<T, Stop>;

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Unmodelled> for Stop {
    fn from(unmodelled: Unmodelled) -> Self {
        Refusal::Rules(unmodelled.into()).into()
    }
}

impl From<anyhow::Error> for Stop {
    fn from(fault: anyhow::Error) -> Self {
        Self::Fault(fault)
    }
}

/// For the shell, where both end the command.
impl From<Stop> for anyhow::Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Refused(refusal) => refusal.into(),
            Stop::Fault(fault) => fault,
        }
    }
}

/// Refuses unless the condition holds.
macro_rules! demand {
    ($condition:expr, $refusal:expr) => {
        let holds: bool = $condition;
        if !holds {
            return Err($refusal.into());
        }
    };
}
pub(super) use demand;
