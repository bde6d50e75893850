//! A request that is too large or too slow is refused, and holds up no other.

use std::io::Read;
use std::net::TcpStream;

use anyhow::Result;
use serde_json::{Value, json};

use crate::{Server, admission_review, creation, emqx, example, provider_request};

#[test]
fn a_large_body_is_refused_whether_or_not_its_length_is_announced() -> Result<()> {
    let server = Server::start(&["--max-body", "1000"])?;
    let announced = server.client.connect()?.begin_post("/validate", 1001)?.receive()?;
    let chunked = format!(
        "POST /validate HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n3e9\r\n{}\r\n",
        " ".repeat(1001)
    );
    for response in [announced, server.client.connect()?.send(&chunked)?.receive()?] {
        assert_eq!(
            (response.status, response.body.as_str()),
            (413, "the body is over 1000 bytes (--max-body)\n")
        );
    }
    assert_eq!(
        server.client.post("/validate", &" ".repeat(1000))?.status,
        400,
        "a body at the limit is read"
    );
    Ok(())
}

#[test]
fn a_client_that_sends_all_of_a_refused_body_still_hears_why() -> Result<()> {
    let server = Server::start(&["--max-body", "1000", "--timeout", "600"])?;
    assert_eq!(server.client.post("/validate", &" ".repeat(32 << 20))?.status, 413);
    Ok(())
}

#[test]
fn json_that_is_too_large_to_judge_is_refused_at_every_path() -> Result<()> {
    let server = Server::start(&["--timeout", "600"])?;
    let nested = (0..100).fold(json!(0), |inner, _| json!({"": inner}));
    for (filling, unit) in [
        (json!(vec![nested; 1_600]), "bytes of memory"),
        (json!("a".repeat(4 << 20)), "bytes of text"),
        (json!(vec![json!({}); 120_001]), "entries"),
        ((0..130_000).map(|key| (key.to_string(), 0)).collect(), "entries"),
    ] {
        let mut object = emqx("broker", "");
        object["spec"]["coreTemplate"]["spec"]["extraVolumes"] = filling;
        let key = json!({"request": creation(&object)}).to_string();
        for (path, body) in [
            ("/validate", admission_review(&object)),
            ("/mutate", admission_review(&object)),
            ("/provider", provider_request(json!([key]))),
            // A shape that has to be read whole.
            ("/validate", json!([object])),
        ] {
            let response = server.client.post(path, &body)?;
            assert!(
                response.status == 413 && response.body.contains(unit),
                "{path}, {unit}: {}",
                response.status
            );
        }
    }
    Ok(())
}

#[test]
fn the_keys_of_a_provider_request_are_limited_together() -> Result<()> {
    let server = Server::start(&["--timeout", "600"])?;
    let ask = |key: &str, count| server.client.post("/provider", &provider_request(json!(vec![key; count])));
    assert_eq!(ask("{}", 256)?.status, 200);
    assert_eq!(ask("{}", 257)?.body, "`request.keys` has over 256 keys\n");
    let large = json!({"settings": "a".repeat(2 << 20)}).to_string();
    assert_eq!((ask(&large, 1)?.status, ask(&large, 2)?.status), (200, 413));
    Ok(())
}

#[test]
fn an_update_between_the_largest_objects_that_etcd_stores_is_judged() -> Result<()> {
    const ETCD_BYTES: usize = 3 << 19;
    let variables = |count| (0..count).map(|n| json!({"name": format!("V{n}"), "value": "1"})).collect();
    let mut dense = emqx("broker", "");
    dense["spec"]["coreTemplate"]["spec"]["env"] = variables(52_500);
    let mut long = emqx("broker", &"#".repeat(1_000_000));
    long["spec"]["coreTemplate"]["spec"]["env"] = json!([{"name": "TEXT", "value": "a".repeat(570_000)}]);
    let mut managed = emqx("broker", &"#".repeat(250_000));
    let fields: Value = (0..56_000).map(|n| (format!("f:k{n}"), json!({"": {}}))).collect();
    managed["metadata"]["annotations"] =
        json!({"kubectl.kubernetes.io/last-applied-configuration": managed.to_string()});
    managed["metadata"]["managedFields"] = json!([{"fieldsV1": fields}]);

    let server = Server::start(&["--timeout", "600"])?;
    for old in [dense, long, managed] {
        let size = old.to_string().len();
        assert!((ETCD_BYTES / 100 * 98..=ETCD_BYTES).contains(&size), "{size}");
        let mut review = admission_review(&old);
        review["request"]["object"]["spec"]["replicantTemplate"] = json!({});
        review["request"]["operation"] = "UPDATE".into();
        review["request"]["oldObject"] = old;
        let answer = server.client.post("/validate", &review)?.json()?;
        assert!(
            answer["response"]["status"]["message"].to_string().contains("[template-without-spec]"),
            "{answer}"
        );
    }
    Ok(())
}

#[test]
fn stalled_clients_are_dropped_while_others_are_served() -> Result<()> {
    let server = Server::start(&["--timeout", "3"])?;
    let mut without_handshake = TcpStream::connect(server.address)?;
    let mut without_body = server.client.connect()?;
    without_body.begin_post("/validate", 10)?;

    assert_eq!(server.admit("/validate", &example("mended")?)?["allowed"], true);
    assert_eq!(without_body.receive()?.status, 408);
    assert_eq!(without_handshake.read(&mut [0])?, 0);
    Ok(())
}
