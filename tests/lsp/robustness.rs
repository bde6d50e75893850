//! Nothing that an editor sends ends the server.

use serde_json::{Value, json};

use crate::client::{CURSOR, Client};
use crate::with_config;

const INVALID_PARAMS: i32 = -32602;

#[test]
fn bad_messages_are_passed_over() {
    let mut client = Client::in_folder(&[]);
    let bad: [&[u8]; 5] = [
        b"Content-Length: 5\r\n\r\n{\"a\":",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 99999999999999\r\n\r\n{}",
        b"Content-Length: many\r\n\r\n",
        b"no header at all",
    ];
    for bytes in bad {
        client.send_bytes(bytes);
        assert_eq!(client.ask("textDocument/hover", json!({"position": 7})), Err(INVALID_PARAMS));
    }
    client.tell("textDocument/didOpen", json!([]));
    client.write("a.yaml", &with_config("mqtt.max_inflite = 1"));
    for (name, line) in [("a.yaml", 9), ("a.yaml", u32::MAX), ("closed.yaml", 0)] {
        let place = json!({"textDocument": {"uri": client.uri(name)}, "position": {"line": line, "character": u32::MAX}});
        assert_eq!(client.ask("textDocument/hover", place), Ok(Value::Null));
    }
    assert_eq!((client.ask("shutdown", Value::Null), client.exit_status()), (Ok(Value::Null), Some(0)));
}

/// `ask_at_cursor` fails on any error, and a panic is answered with one.
#[test]
fn a_document_is_answered_at_every_stage_of_typing_it() {
    let (mut client, whole) = (
        Client::in_folder(&[]),
        with_config("authentication = [{ backend = \"é😀\" }]\r\nmqtt.max_inflite = 1"),
    );
    let mut offers = 0;
    for (end, _) in whole.char_indices() {
        for text in
            [format!("{}{CURSOR}", &whole[..end]), format!("{}{CURSOR}\"{}", &whole[..end], &whole[end..])]
        {
            let answers = ["completion", "hover", "codeAction"]
                .map(|method| client.ask_at_cursor(method, "a.yaml", &text));
            offers += usize::from(answers[0].is_array());
        }
    }
    assert!(offers > 20, "{offers}");
}

#[test]
fn a_config_over_the_limit_gets_a_finding_that_says_so() {
    let mut client = Client::in_folder(&[]);
    let text = with_config(&("mqtt.max_inflight = 1\n".repeat(50_000) + "mqtt.‸"));
    assert_eq!(client.ask_at_cursor("completion", "a.yaml", &text), Value::Null);
    assert_eq!(client.diagnostics("a.yaml")[0]["code"], "config-too-large");
}

#[test]
fn half_of_a_character_loses_no_change() {
    let mut client = Client::in_folder(&[]);
    client.write("emqx.conf", "");
    let change = json!({"textDocument": {"uri": client.uri("emqx.conf"), "version": 9}, "contentChanges": [{"text": "# HALF \\ud83d\nmqtt"}]});
    let body = json!({"method": "textDocument/didChange", "params": change})
        .to_string()
        .replace("HALF", r"\ud83d\ude00\ud83d");
    client.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    let place =
        json!({"textDocument": {"uri": client.uri("emqx.conf")}, "position": {"line": 1, "character": 1}});
    assert!(client.ask("textDocument/hover", place).unwrap().is_object());
}
