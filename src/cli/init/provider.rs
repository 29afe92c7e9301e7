//! What the best-known providers need. It comes from what they and their users have published, not from trials.

/// A table (`""` for the top of the file), a key and a value.
pub type Setting = (&'static str, &'static str, toml::Value);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Provider {
    #[value(alias = "google")]
    Gmail,
    /// Microsoft 365
    #[value(aliases = ["microsoft365", "office365"])]
    Microsoft,
    /// Outlook.com and Hotmail
    #[value(alias = "hotmail")]
    Outlook,
    Fastmail,
    Yahoo,
}

impl Provider {
    pub fn takes_password(self) -> bool {
        !matches!(self, Self::Microsoft | Self::Outlook)
    }

    pub fn settings(self, username: &str) -> Vec<Setting> {
        let (imap, smtp, smtp_port) = match self {
            Self::Gmail => ("imap.gmail.com", "smtp.gmail.com", 465),
            Self::Microsoft => ("outlook.office365.com", "smtp.office365.com", 587),
            Self::Outlook => ("outlook.office365.com", "smtp-mail.outlook.com", 587),
            Self::Fastmail => ("imap.fastmail.com", "smtp.fastmail.com", 465),
            Self::Yahoo => ("imap.mail.yahoo.com", "smtp.mail.yahoo.com", 465),
        };
        [self.server("imap", imap, 993, username), self.server("smtp", smtp, smtp_port, username), self.habits()]
            .concat()
    }

    fn server(self, table: &'static str, host: &str, port: i64, username: &str) -> Vec<Setting> {
        let security = if port == 587 { "starttls" } else { "tls" };
        let mut keys = vec![("host", host), ("security", security), ("username", username)];
        if self.takes_password() {
            keys.push(("password_file", "password"));
        } else {
            keys.extend([("auth", "xoauth2"), ("password_command", "./print-token")]);
        }
        keys.into_iter().map(|(key, value)| (table, key, value.into())).chain([(table, "port", port.into())]).collect()
    }

    /// The daily limits are a little under the providers' own.
    fn habits(self) -> Vec<Setting> {
        let trusted = |server: &str| ("", "trusted_server", server.into());
        let per_day = |sends: i64| ("limits", "sends_per_day", sends.into());
        let per_minute = ("limits", "sends_per_minute", 30.into());
        match self {
            Self::Gmail => vec![trusted("mx.google.com"), per_day(450)],
            Self::Microsoft => vec![trusted("microsoft"), per_day(9000), per_minute],
            Self::Outlook => vec![trusted("microsoft"), per_day(270), per_minute],
            Self::Fastmail => vec![trusted("messagingengine.com")],
            Self::Yahoo => vec![("", "plus_addressing", false.into()), per_day(450)],
        }
    }
}
