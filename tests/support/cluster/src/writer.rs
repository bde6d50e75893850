//! Writes over one kept connection, where starting kubectl would take longer than the write.

use anyhow::{Result, ensure};
use serde_json::Value;
use testbed::Connection;

use crate::TOKEN;

pub struct Writer(pub(crate) Connection);

impl Writer {
    /// Creates an object in the collection at `path`.
    pub fn create(&mut self, path: &str, object: &Value) -> Result<()> {
        let body = object.to_string();
        let head = format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        let response = self.0.send(&(head + &body))?.receive()?;
        ensure!(response.status == 201, "HTTP {}: {}", response.status, response.body);
        Ok(())
    }
}
