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
            match serde_json::from_slice(&without_lone_surrogates(body)) {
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

/// An editor's text may have half of a character in it. Passing that change over would leave edits pointing astray.
fn without_lone_surrogates(mut json: Vec<u8>) -> Vec<u8> {
    const ESCAPE: usize = r"\u0000".len();
    let unit = |json: &[u8], at: usize| {
        u16::from_str_radix(str::from_utf8(json.get(at..at + ESCAPE)?.strip_prefix(br"\u")?).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += distance;
        at += match (unit(&json, at), unit(&json, at + ESCAPE)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => {
                json[at..at + ESCAPE].copy_from_slice(br"\ufffd");
                ESCAPE
            }
            _ => 2,
        };
    }
    json
}
