//! What a connection is waiting for, and since when.
//!
//! Hyper has one timer for idleness and the header together, and none for an answer that is not read. So its
//! stream is watched to tell these apart.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The handshake, and the time until the first request.
    New,
    Header,
    Body,
    /// The only stage in which the client waits for the server.
    Review,
    /// An answer is held up, because the client does not read it.
    Answer,
    /// Kept open after an answer.
    Idle,
    /// The server has said its last, and the client has yet to hang up.
    Closing,
}

pub(super) struct Progress(Mutex<(Stage, Instant)>);

impl Progress {
    pub(super) fn new() -> Self {
        Self(Mutex::new((Stage::New, Instant::now())))
    }

    pub(super) fn stage_and_start(&self) -> (Stage, Instant) {
        *self.lock()
    }

    pub(super) fn enter(&self, stage: Stage) {
        *self.lock() = (stage, Instant::now());
    }

    fn advance(&self, from: &[Stage], to: Stage) {
        let mut current = self.lock();
        if from.contains(&current.0) {
            *current = (to, Instant::now());
        }
    }

    fn lock(&self) -> MutexGuard<'_, (Stage, Instant)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A stream that notes when a header begins, and when an answer is held up.
pub(super) struct Watched<'a, S> {
    pub stream: &'a mut S,
    pub progress: &'a Progress,
}

impl<S: Unpin> Watched<'_, S> {
    fn send<T>(&mut self, attempt: impl FnOnce(Pin<&mut S>) -> Poll<T>) -> Poll<T> {
        let outcome = attempt(Pin::new(self.stream));
        if outcome.is_pending() {
            self.progress.advance(&[Stage::Idle], Stage::Answer);
        }
        outcome
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Watched<'_, S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let outcome = Pin::new(&mut *self.stream).poll_read(task, buffer);
        if outcome.is_ready() {
            self.progress.advance(&[Stage::New, Stage::Idle], Stage::Header);
        }
        outcome
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Watched<'_, S> {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.send(|stream| stream.poll_write(task, bytes))
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.send(|stream| stream.poll_write_vectored(task, slices))
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        let outcome = self.send(|stream| stream.poll_flush(task));
        if outcome.is_ready() {
            self.progress.advance(&[Stage::Answer], Stage::Idle);
        }
        outcome
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.send(|stream| stream.poll_shutdown(task))
    }
}
