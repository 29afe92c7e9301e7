//! What receipts, sheets and digests say, and to whom.

use super::*;
use crate::engine::Verdict;

/// Each line's note and warning, or its refusal, and then the summary.
fn receipt(table: &dyn Table, orders: &str) -> String {
    let checked = table.check(&Seat::new("red"), &lines(orders));
    let said = checked.lines.into_iter().map(|(line, verdict)| match verdict {
        Verdict::Accepted { note, warning: None } => format!("{line}: {note}"),
        Verdict::Accepted { note, warning: Some(warning) } => format!("{line}: {note} Warning: {warning}"),
        Verdict::Refused(why) => format!("{line}: Refused. {why}"),
    });
    said.chain(checked.summary).collect::<Vec<_>>().join("\n")
}

#[test]
fn receipts_give_costs_odds_and_remedies() {
    let poor = table(&[]);
    let rich = table(&[
        ("seats.red.funds", "60"),
        ("seats.red.thugs", "30"),
        ("seats.red.notoriety", "21"),
        ("seats.red.actions", "5"),
        ("seats.red.specialists", "Hacker, Captain, Hitman, Lawyer"),
        ("seats.red.deal", "green"),
        ("seats.blue.specialists", "Right-Hand-Man"),
        ("districts.Ashby.owner", "red"),
    ]);
    let receipts = [
        receipt(&*poor, "claim Rigga; claim Port; claim Riga; claim Verneer; war Riga 9; war Verneer 1; war Riga 0"),
        receipt(&*poor, "hire Banker; hire 3 thugs; expand; assassinate blue Judge; tip-off bleu; raid Administration"),
        receipt(&*poor, "Influence District Ashby; claim Ashby District; Launder Money; bribe; deal with Velvet Hand"),
        receipt(&*rich, "raid Riga; war Riga 12; assassinate blue's Right Hand Man; bomb Terrace; break deal"),
        receipt(&*rich, "hire Banker; hire Recruiter; hire Judge; hire Judge; tip-off blue; expand; bribe"),
    ];
    insta::with_settings!({ snapshot_path => ".", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("receipts", receipts.join("\n\n"));
    });
}

#[test]
fn every_action_is_public_but_modifiers_and_ledgers_are_for_their_seat() {
    let mut table = table(&[("seats.red.specialists", "Captain"), ("seats.blue.specialists", "Hacker")]);
    let events = turn(&mut *table, &[("red", "raid Riga; launder")], 4);
    let public = heard(&events, &Viewer::Public);
    assert!(public.contains("red raided Riga") && public.contains("red laundered 1 Fund"), "{public}");
    assert!(!public.contains("You") && !public.contains("you"), "{public}");
    let why = "You rolled 4 (Captain +2, the owner's Hacker -1) for a total of 5, and needed 5.";
    assert!(heard(&events, &seat("red")).contains(why));
    assert!(!heard(&events, &seat("blue")).contains(why));
    let done_to_blue = events.iter().filter(|event| event.story.against == [Seat::new("blue")]);
    assert_eq!(done_to_blue.count(), 1);
}

#[test]
fn an_unmatched_offer_makes_the_news() {
    let events = turn(&mut *table(&[]), &[("red", "deal blue")], 1);
    let offer = events.iter().find(|event| event.story.text.contains("red offered a deal to Velvet Hand")).unwrap();
    assert!(offer.audience.includes(&Viewer::Public) && offer.story.weight > 0);
}

#[test]
fn the_fall_of_a_home_leads_the_news_and_reaches_its_seat() {
    let mut table = table(&[("seats.red.funds", "20"), ("seats.red.thugs", "20")]);
    let events = turn(&mut *table, &[("red", "war Riga 20; claim Ashby")], 3);
    let lead = events.iter().max_by_key(|event| event.story.weight).unwrap();
    assert_eq!(lead.story.headline.as_deref(), Some("The end of Velvet Hand"));
    assert_eq!(lead.story.against, [Seat::new("blue")]);
    assert_eq!(table.standings().last().map(|last| &*last.note), Some("out"));
    assert_eq!(table.outlook(&seat("blue")).briefing.position, ["You are out of the game."]);
}

#[test]
fn a_sheet_warns_of_penalties_in_force_and_near() {
    let warnings = |notoriety| table(&[("seats.red.notoriety", notoriety)]).outlook(&seat("red")).briefing.warnings;
    assert_eq!(warnings("7"), [""; 0]);
    let warning = warnings("13").concat();
    assert!(
        warning.contains("You have 13 Notoriety, so your rolls to hire a specialist are at -1")
            && warning.contains("reaches 16"),
        "{warning}"
    );
    assert!(warnings("26").concat().contains("At 30 Notoriety you are out"));
}
