use std::fs;
use std::io::{self, PipeReader};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::NamedTempFile;

use crate::eventually;

/// A child process whose output is kept. It is killed when dropped.
pub struct Daemon {
    command: Command,
    child: Child,
    log: NamedTempFile,
}

impl Daemon {
    pub fn start(command: Command) -> Result<Self> {
        let log = NamedTempFile::new()?;
        let stderr = log.as_file().try_clone()?;
        Self::spawn(command, log, stderr)
    }

    /// Its standard error goes to a pipe, which the caller may leave unread.
    pub fn start_piped(command: Command) -> Result<(Self, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        Ok((Self::spawn(command, NamedTempFile::new()?, writer)?, reader))
    }

    fn spawn(mut command: Command, log: NamedTempFile, stderr: impl Into<Stdio>) -> Result<Self> {
        command.stdin(Stdio::null()).stdout(log.as_file().try_clone()?).stderr(stderr);
        let child = command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self { command, child, log })
    }

    /// Everything that it has printed, over all its runs.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap_or_default()).into_owned()
    }

    /// Like [`eventually`], but it gives up as soon as the process ends, and shows the end of its log.
    pub fn wait_for<T>(&mut self, what: &str, mut attempt: impl FnMut(&Self) -> Result<T>) -> Result<T> {
        let outcome = eventually(what, || match self.child.try_wait()? {
            Some(status) => Ok(Err(anyhow!("it ended ({status}) before {what}"))),
            None => attempt(self).map(Ok),
        });
        outcome.flatten().with_context(|| {
            let log = self.log();
            let lines: Vec<&str> = log.lines().collect();
            format!(
                "{:?} printed:\n{}\n",
                self.command.get_program(),
                lines[lines.len().saturating_sub(15)..].join("\n")
            )
        })
    }

    /// Sends SIGTERM, and does not wait.
    pub fn terminate(&self) -> Result<()> {
        let status = Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.child.id())).status()?;
        ensure!(status.success(), "cannot signal {:?}", self.command.get_program());
        Ok(())
    }

    pub fn wait_for_exit(&mut self) -> Result<ExitStatus> {
        eventually("the process to end", || self.child.try_wait()?.context("it is still running"))
    }

    pub fn kill(&mut self) {
        // Both fail only for a process that has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn restart(&mut self) -> Result<()> {
        self.kill();
        self.child = self.command.spawn()?;
        Ok(())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.kill();
    }
}
