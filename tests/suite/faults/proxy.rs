//! Stands between the daemon and one of the lab's servers, and misbehaves to order.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::spawn;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Manner {
    #[default]
    Honest,
    /// A connection that speaks now never hears another word, and is never closed.
    Hanging,
    /// IMAP's NO and SMTP's 4xx.
    Refusing,
    /// The server takes each mail, but the connection breaks before it can say so.
    LosingReplies,
    /// A 5xx to every mail, in words that do not say whose fault it is.
    RefusingAccount,
    /// The same, to one person's mail alone.
    RefusingRed,
    /// Exim takes each mail, and then bounces it over our quota.
    OverQuota,
    /// A fetch gets OK, and no message.
    GivingNothing,
    RefusingLogins,
}

#[derive(Default)]
struct State {
    manner: Manner,
    /// How often the daemon has been let down.
    failures: usize,
    /// The connections on which it is being left to wait.
    hung: usize,
}

#[derive(Clone)]
pub struct Proxy {
    pub port: u16,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    pub fn to(server: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let shared = proxy.clone();
        spawn(move || {
            for client in listener.incoming().flatten() {
                let proxy = shared.clone();
                spawn(move || proxy.serve(&client, server));
            }
        });
        proxy
    }

    pub fn behave(&self, manner: Manner) {
        self.state.lock().unwrap().manner = manner;
    }

    pub fn failures(&self) -> usize {
        self.state.lock().unwrap().failures
    }

    pub fn is_hanging(&self) -> bool {
        self.state.lock().unwrap().hung > 0
    }

    /// Whether to let the daemon down in this way, which is then counted.
    fn fails_by(&self, manner: Manner) -> bool {
        let mut state = self.state.lock().unwrap();
        state.failures += usize::from(state.manner == manner);
        state.manner == manner
    }

    fn serve(&self, client: &TcpStream, port: u16) -> io::Result<()> {
        let server =
            TcpStream::connect(("127.0.0.1", port)).inspect_err(|_| self.state.lock().unwrap().failures += 1)?;
        client.set_nodelay(true)?;
        server.set_nodelay(true)?;
        let lose_reply = AtomicBool::new(false);
        // A broken connection is an everyday end here.
        let hang_up = |_: io::Result<()>| [client, &server].iter().for_each(|end| drop(end.shutdown(Shutdown::Both)));
        std::thread::scope(|scope| {
            scope.spawn(|| hang_up(self.pass_commands(client, &server, &lose_reply)));
            hang_up(self.pass_replies(&server, client, &lose_reply));
        });
        Ok(())
    }

    fn pass_commands(&self, mut client: &TcpStream, server: &TcpStream, lose_reply: &AtomicBool) -> io::Result<()> {
        let (mut commands, mut server, mut line) = (BufReader::new(client), BufWriter::new(server), String::new());
        while commands.read_line(&mut line)? > 0 {
            if line == ".\r\n" && self.fails_by(Manner::LosingReplies) {
                lose_reply.store(true, Ordering::SeqCst);
            }
            if line.starts_with("RCPT") && self.fails_by(Manner::OverQuota) {
                line = "RCPT TO:<overquota@example.org>\r\n".into();
            }
            let manner = self.state.lock().unwrap().manner;
            match refusal(manner, &line).filter(|_| self.fails_by(manner)) {
                Some(refusal) => client.write_all(refusal.as_bytes())?,
                None => server.write_all(line.as_bytes())?,
            }
            if commands.buffer().is_empty() {
                server.flush()?;
            }
            line.clear();
        }
        Ok(())
    }

    fn pass_replies(&self, mut server: &TcpStream, mut client: &TcpStream, lose_reply: &AtomicBool) -> io::Result<()> {
        let mut reply = [0; 8192];
        loop {
            let length = server.read(&mut reply)?;
            if length == 0 || lose_reply.load(Ordering::SeqCst) {
                return Ok(());
            }
            if self.fails_by(Manner::Hanging) {
                self.state.lock().unwrap().hung += 1;
                let swallowed = io::copy(&mut server, &mut io::sink());
                self.state.lock().unwrap().hung -= 1;
                return swallowed.map(drop);
            }
            client.write_all(&reply[..length])?;
        }
    }
}

fn refusal(manner: Manner, command: &str) -> Option<String> {
    let (tag, _) = command.split_once(' ')?;
    // The list of messages is given, and their text is not.
    let fetches = command.contains(" UID FETCH ") && command.contains("BODY");
    let answer = match manner {
        Manner::Refusing if tag == "RCPT" => "451 4.3.0 Try again later".into(),
        Manner::RefusingAccount if tag == "RCPT" => "550 Request failed".into(),
        Manner::RefusingRed if command.starts_with("RCPT TO:<red@") => "554 5.7.1 Denied".into(),
        Manner::Refusing if fetches => format!("{tag} NO [UNAVAILABLE] Try later"),
        Manner::GivingNothing if fetches => format!("{tag} OK Done"),
        Manner::RefusingLogins if command.contains(" AUTHENTICATE ") => format!("{tag} NO [AUTHENTICATIONFAILED] No"),
        _ => return None,
    };
    Some(answer + "\r\n")
}
