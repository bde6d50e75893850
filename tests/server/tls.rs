//! Protocol versions, client certificates, renewal, and files that cannot be used.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;
use testbed::{Authority, Client, eventually};

use crate::{Server, admission_review, example, logged, serve};

#[test]
fn tls_1_2_is_refused() -> Result<()> {
    let server = Server::start(&[])?;
    let fault = Client::with_tls_1_2(server.address, &server.authority)?.get("/healthz").unwrap_err();
    assert!(fault.to_string().contains("ProtocolVersion"), "{fault}");
    Ok(())
}

#[test]
fn with_a_client_ca_only_its_clients_get_reviews() -> Result<()> {
    let server = Server::start(&["--client-ca", "ca.crt"])?;
    let review = admission_review(&example("mended")?);
    let client_from = |authority: &Authority| {
        let identity = authority.issue(&server.folder.path().join("client"))?;
        Client::new(server.address, &server.authority, Some(&identity))
    };
    assert_eq!(client_from(&server.authority)?.post("/validate", &review)?.status, 200);
    assert!(client_from(&Authority::new()?)?.post("/validate", &review).is_err());
    for path in ["/validate", "/mutate", "/provider"] {
        assert_eq!(server.client.connect()?.begin_post(path, 0)?.receive()?.status, 403);
    }
    assert_eq!(server.client.get("/readyz")?.status, 200, "the kubelet has no certificate");
    Ok(())
}

#[test]
fn a_new_certificate_is_served_and_a_broken_one_is_not() -> Result<()> {
    let mut server = Server::start(&[])?;
    let review = admission_review(&example("mended")?);
    let mut earlier = server.client.connect()?;
    earlier.post("/validate", &review)?.json()?;

    fs::write(server.folder.path().join("tls.key"), "half written")?;
    logged(&mut server.daemon, "certificates not reloaded")?;
    assert!(!server.client.get("/metrics")?.body.contains("certificate_reload_failures_total 0"));

    let successor = Authority::new()?;
    successor.issue(server.folder.path())?;
    let client = Client::new(server.address, &successor, None)?;
    eventually("the new certificate", || client.get("/healthz"))?;
    assert!(server.client.get("/healthz").is_err(), "the old certificate is still served");
    assert_eq!(earlier.post("/validate", &review)?.status, 200);
    Ok(())
}

#[test]
fn unusable_files_stop_the_start_and_are_named() -> Result<()> {
    let (folder, other) = (TempDir::new()?, TempDir::new()?);
    let authority = Authority::new()?;
    let other_key = fs::read_to_string(authority.issue(other.path())?.key)?;
    for (file, contents, reason) in [
        ("tls.crt", None, "cannot read tls.crt"),
        ("tls.crt", Some(""), "tls.crt holds no certificate"),
        ("tls.key", Some("-----BEGIN hunter2"), "tls.key holds no unencrypted private key"),
        ("tls.key", Some(other_key.as_str()), "cannot use tls.crt with tls.key"),
        ("ca.crt", Some(""), "ca.crt holds no certificate"),
    ] {
        authority.issue(folder.path())?;
        let path = folder.path().join(file);
        contents.map_or_else(|| fs::remove_file(&path), |contents| fs::write(&path, contents))?;
        let output = serve(&folder).args(["--listen", "127.0.0.1:0", "--client-ca", "ca.crt"]).output()?;
        let said = String::from_utf8(output.stderr)?;
        assert_eq!(output.status.code(), Some(2), "{said}");
        assert!(said.contains(reason) && !said.contains("hunter2"), "{said}");
    }
    Ok(())
}
