use super::*;

#[test]
fn a_game_runs_to_its_end_unaided_at_the_same_hour_across_the_clock_change() {
    let mut club = Club::new("");
    club.direct(Directive::Deadline("2027-02-05 18:00".into()));
    club.wait_until("12-31 00:00");
    let hours: Vec<String> =
        club.mail("red", Kind::Digest).iter().map(|(mail, _)| mail.date.format("%a %R").to_string()).collect();
    assert_eq!(hours, [vec!["Fri 18:00"; 8], vec!["Fri 17:00"; 4]].concat());
    assert_eq!(club.office.store().next_wake().unwrap(), None);
}

#[test]
fn only_those_who_need_it_are_reminded_and_once_for_each_lead() {
    let mut club = Club::new("");
    club.reply("red", "launder\nlaunder Riga twice");
    club.reply("blue", "pass");
    club.wait_until("01-08 17:59");
    assert_eq!(club.subjects("red", Kind::Reminder), ["Reminder: your orders need mending for Turn 1"; 2]);
    club.wait_until("01-14 18:00");
    assert_eq!(club.subjects("blue", Kind::Reminder), ["Reminder: no orders yet for Turn 2"]);
}

#[test]
fn held_orders_are_recalled_once_and_the_reminder_confirms_them() {
    let mut club = Club::new("");
    club.wait_until("01-08 17:00");
    club.write("red", "launder", None);
    club.wait_until("01-08 17:59");
    assert_eq!(club.subjects("red", Kind::Reminder)[2..], ["Reminder: your orders are not filed yet. Reply confirm"]);
    assert!(club.reply("red", "confirm").contains("OK: 1 order"));
}

#[test]
fn a_step_waits_for_the_mailbox_and_mail_after_the_deadline_is_not_in_time() {
    let mut club = Club::new("");
    club.now = time("01-08 18:01");
    club.attend(Watch { drained: Some(time("01-08 17:59")), ..Watch::default() });
    assert_eq!((club.reply("red", "launder"), club.step()), (String::new(), 1));
    club.wait_until("01-08 18:02");
    assert!(club.mail("red", Kind::Sheet)[0].1.contains("No orders came from you"));
}

#[test]
fn all_ready_runs_early_after_cooling_off_and_leaves_a_gap() {
    let mut club = Club::new("");
    club.wait_until("01-08 12:00");
    club.reply("red", "launder\nready");
    club.reply("blue", "claim Nowhere\nready");
    club.wait_until("01-08 13:00");
    club.reply("blue", "ready");
    club.wait_until("01-08 13:09");
    assert_eq!(club.step(), 1);
    club.wait_until("01-08 13:11");
    assert_eq!((club.step(), club.deadline()), (2, time("01-15 18:00")));
}

#[test]
fn a_ready_that_crosses_with_an_early_run_does_not_pass_the_next_turn() {
    let mut club = Club::new("");
    club.wait_until("01-08 12:00");
    club.reply("red", "launder\nready");
    club.reply("blue", "launder\nready");
    let receipt = club.mail("blue", Kind::Receipt)[0].0.clone();
    club.wait_until("01-08 12:11");
    club.reply("red", "launder\nready");
    assert!(club.write("blue", "ready", Some(receipt)).contains("too late"));
    club.wait_until("01-08 13:00");
    assert_eq!(club.step(), 2);
}

#[test]
fn grace_is_given_once_and_only_for_missing_orders() {
    let mut club = Club::new("grace=6h reminders=none");
    club.reply("red", "launder");
    club.wait_until("01-08 23:59");
    assert_eq!(
        (club.step(), club.mail("red", Kind::Reminder).len(), club.mail("blue", Kind::Reminder).len()),
        (1, 0, 1)
    );
    club.wait_until("01-09 00:00");
    club.reply("red", "launder");
    club.reply("blue", "pass");
    club.wait_until("01-15 18:00");
    assert_eq!(club.step(), 3);
}

#[test]
fn a_long_outage_extends_the_deadline_once_and_a_short_one_does_not() {
    let mut club = Club::new("");
    club.now = time("01-08 18:10");
    club.attend(Watch { drained: Some(club.now), outage: Some((time("01-08 15:10"), club.now)), ..Watch::default() });
    assert_eq!((club.step(), club.deadline()), (1, time("01-08 21:10")));
    assert_eq!(club.subjects("blue", Kind::Notice), ["New deadline for Turn 1"]);
    club.now = time("01-08 21:30");
    club.attend(Watch {
        drained: Some(club.now),
        outage: Some((time("01-08 15:10"), time("01-08 18:10"))),
        ..Watch::default()
    });
    assert_eq!(club.step(), 2);
}

#[test]
fn a_jump_of_the_clock_runs_nothing() {
    let mut club = Club::new("");
    club.now = time("06-01 12:00");
    club.wait_until("06-02 11:00");
    assert_eq!((club.step(), club.deadline()), (1, time("06-02 12:00")));
}

#[test]
fn an_absence_moves_the_deadline_up_to_the_cap() {
    let mut club = Club::new("");
    club.reply("red", "away until 2027-01-10");
    assert_eq!(club.deadline(), time("01-15 18:00"));
    assert!(club.reply("red", "Away for 3 weeks").contains("not done"));
    assert_eq!((club.deadline(), club.subjects("blue", Kind::Notice).len()), (time("01-15 18:00"), 1));
}

#[test]
fn two_misses_offer_the_seat_on_and_a_pause_counts_none() {
    let mut club = Club::new("");
    club.write("ann", "join club", None);
    club.reply("ann", "confirm");
    club.direct(Directive::Pause);
    (0..2).for_each(|_| club.direct(Directive::Resolve));
    club.direct(Directive::Resume);
    for deadline in ["01-08 18:00", "01-15 18:00"] {
        assert_eq!(club.mail("ann", Kind::Confirm).len(), 1);
        club.reply("blue", "pass");
        club.wait_until(deadline);
    }
    assert_eq!(club.subjects("gm", Kind::Notice)[1..], ["Someone waits for a seat", "red has missed 2 turns in a row"]);
    club.reply("red", "launder");
    assert!(club.reply("ann", "confirm").contains("not done"));
}

#[test]
fn an_old_thread_is_filed_well_into_the_turn_until_its_key_expires() {
    let mut club = Club::new("");
    let welcome = club.mail("red", Kind::Welcome)[0].0.clone();
    club.wait_until("01-08 19:00");
    assert!(club.write("red", "launder", Some(welcome.clone())).contains("too late for Turn 1"));
    club.wait_until("01-09 12:00");
    assert!(club.write("red", "launder", Some(welcome.clone())).contains("OK: 1 order on file for Turn 2"));
    club.wait_until("01-24 12:00");
    assert!(club.write("red", "launder", Some(welcome)).contains("Not filed yet: reply confirm"));
}

#[test]
fn digests_on_their_own_schedule_cover_the_steps_since_the_last() {
    let mut club = Club::new("");
    club.direct(Directive::Policy(vec![("digest".into(), "0 9 1 * *".into())]));
    club.wait_until("02-01 09:00");
    let digests = club.subjects("red", Kind::Digest);
    assert!(matches!(digests[..], [only] if only.starts_with("Turn 1 to Turn 4")), "{digests:?}");
    assert_eq!(club.mail("red", Kind::Sheet).len(), 4);
}

#[test]
fn a_clock_that_was_a_year_ahead_leaves_no_mark_once_it_is_put_right() {
    let mut club = Club::new("");
    club.now = time("01-05 12:00") + TimeDelta::days(365);
    club.attend(Watch { drained: Some(club.now), ..Watch::default() });
    club.reply("red", "launder");
    assert!(club.deadline() > club.now);
    club.now = time("01-05 13:00");
    for _ in 0..2 {
        club.office.mend_future_times(club.now).unwrap();
        club.collect();
    }
    assert_eq!((club.step(), club.deadline()), (1, time("01-08 18:00")));
    assert_eq!(club.sent.iter().filter(|(_, text)| text.contains("clock of the machine")).count(), 2);
    let subject = club.reply("red", "hire thugs");
    let on_file = club.office.read(club.game).unwrap().game.turn.slip(&crate::engine::Seat::new("red")).lines();
    assert!(on_file[0].starts_with("hire"), "{subject}: {on_file:?}");
    club.wait_until("01-08 18:01");
    assert_eq!((club.step(), club.mail("blue", Kind::Reminder).len()), (2, 2));
}

#[test]
fn a_day_of_grace_ends_at_the_same_hour_when_the_clocks_change() {
    let mut club = Club::new("grace=1d");
    club.direct(Directive::Deadline("2027-03-27 18:00".into()));
    club.wait_until("03-27 18:01");
    assert_eq!(club.deadline(), time("03-28 17:00"));
}

#[test]
fn the_allowance_of_absence_stays_spent_when_a_seat_changes_hands() {
    let mut club = Club::new("");
    club.reply("red", "away 14 days");
    club.direct(Directive::Replace { seat: "red".into(), address: "red+again@example.org".parse().unwrap() });
    club.reply("red+again", "away 14 days");
    assert!(club.sent.last().unwrap().1.contains("That is too long"));
}

#[test]
fn an_absence_can_start_later_and_be_ended_and_the_gm_hears_when_it_moves_a_deadline() {
    let mut club = Club::new("");
    club.reply("red", "away from 2027-01-14 until 2027-01-17");
    assert_eq!((club.deadline(), club.subjects("gm", Kind::Notice).len()), (time("01-08 18:00"), 1));
    club.wait_until("01-09 12:00");
    assert_eq!(club.deadline(), time("01-22 18:00"));
    club.reply("blue", "away from 2027-01-28 for 13 days");
    club.reply("blue", "back");
    club.reply("blue", "away until 2027-01-22");
    assert_eq!(club.deadline(), time("01-29 18:00"));
    assert_eq!(club.subjects("gm", Kind::Notice).last().unwrap(), &"blue is away, so the deadline has moved");
}

#[test]
fn a_vote_on_a_draw_that_some_never_answer_fails_after_a_week() {
    let mut club = Club::new("");
    club.reply("red", "draw");
    club.wait_until("01-11 12:01");
    assert_eq!(club.subjects("red", Kind::Notice), ["No draw"]);
    assert_eq!(club.step(), 2);
}
