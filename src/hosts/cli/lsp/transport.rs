//! Reading messages. The protocol crate's own reader gives up at the first bad one, and trusts any length.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::Message;

use crate::hosts::cli::output;

const LONGEST_MESSAGE: u64 = 64 << 20;
const LENGTH_HEADER: &str = "content-length:";

/// The messages on standard input, until that ends.
pub(super) fn listen() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = next_body(&mut input) {
            match serde_json::from_slice(&body) {
                Ok(message) => drop(sender.send(message)),
                // Its error could quote a document.
                Err(_) => output::note("a message was passed over, since it is no JSON-RPC"),
            }
        }
    });
    receiver
}

/// Whatever stands before the next length that makes sense is passed over.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.by_ref().take(LONGEST_MESSAGE).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once(LENGTH_HEADER) {
            length = number.trim().parse().ok().filter(|&it| it <= LONGEST_MESSAGE);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            return input.take(length).read_to_end(&mut body).ok().map(|_| body);
        }
    }
}
