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

/// A server that the GM has named.
#[derive(Clone)]
pub struct Server {
    pub host: String,
    pub port: u16,
    pub starts_plain: bool,
}

impl Server {
    pub fn at(host: &str, port: u16) -> Self {
        Self { host: host.into(), port, starts_plain: !matches!(port, 465 | 993) }
    }

    /// `login` has the keys that say how to log in.
    pub fn settings(&self, table: &'static str, login: &[(&'static str, &str)]) -> Vec<Setting> {
        let keys = [("host", &*self.host), ("security", if self.starts_plain { "starttls" } else { "tls" })];
        let keys = keys.iter().chain(login).map(|(key, value)| (table, *key, (*value).into()));
        keys.chain([(table, "port", i64::from(self.port).into())]).collect()
    }
}

impl Provider {
    pub fn of_domain(domain: &str) -> Option<Self> {
        match domain.split('.').next()? {
            "gmail" | "googlemail" => Some(Self::Gmail),
            "outlook" | "hotmail" | "live" => Some(Self::Outlook),
            "fastmail" => Some(Self::Fastmail),
            "yahoo" => Some(Self::Yahoo),
            _ => None,
        }
    }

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
        let mut login = vec![("username", username)];
        if self.takes_password() {
            login.push(("password_file", "password"));
        } else {
            login.extend([("auth", "xoauth2"), ("password_command", "./print-token")]);
        }
        let servers = [("imap", Server::at(imap, 993)), ("smtp", Server::at(smtp, smtp_port))];
        servers.iter().flat_map(|(table, server)| server.settings(table, &login)).chain(self.habits()).collect()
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
