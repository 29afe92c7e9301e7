//! A deadline as a calendar entry (RFC 5545).

use chrono::{DateTime, Utc};
use mail_builder::headers::content_type::ContentType;
use mail_builder::mime::MimePart;

use crate::letter::Envelope;

/// It is published, and names no organiser and nobody to attend, so no mail program takes it for an invitation and
/// answers it.
pub fn part(envelope: &Envelope, domain: &str) -> Option<MimePart<'static>> {
    let (game, deadline) = envelope.game.as_ref().zip(envelope.deadline)?;
    let stamp = |time: DateTime<Utc>| time.format("%Y%m%dT%H%M%SZ");
    let lines = [
        "BEGIN:VCALENDAR".into(),
        "VERSION:2.0".into(),
        "PRODID:-//Turnpost//EN".into(),
        "METHOD:PUBLISH".into(),
        "BEGIN:VEVENT".into(),
        // A game's name needs no escaping. These lines are folded where they could pass 75 bytes.
        format!("UID:{game}.{}\r\n @{domain}", deadline.timestamp()),
        format!("DTSTAMP:{}", stamp(envelope.date)),
        format!("DTSTART:{}", stamp(deadline)),
        format!("DTEND:{}", stamp(deadline + chrono::TimeDelta::minutes(1))),
        format!("SUMMARY:Orders due in {game}"),
        "TRANSP:TRANSPARENT".into(),
        "END:VEVENT".into(),
        "END:VCALENDAR".into(),
        String::new(),
    ];
    let kind = ContentType::new("text/calendar").attribute("method", "PUBLISH").attribute("charset", "utf-8");
    Some(MimePart::new(kind, lines.join("\r\n")).attachment("deadline.ics"))
}
