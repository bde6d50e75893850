//! The bytes in flight. A request is counted from its header until the last byte of its answer is sent.

use std::sync::{Arc, Mutex, PoisonError};

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};

use super::limits::{self, Limits};
use super::refusal::Refusal;

pub(super) struct Buffers {
    free_bytes: Arc<Mutex<usize>>,
    body_limit: usize,
}

/// A body, and later its answer. Dropping it gives its room back.
pub(super) struct Buffer {
    bytes: Vec<u8>,
    counted: usize,
    free_bytes: Arc<Mutex<usize>>,
}

impl Buffers {
    pub(super) fn new(limits: Limits) -> Self {
        Self { free_bytes: Arc::new(Mutex::new(limits.buffered_bytes())), body_limit: limits.body_bytes }
    }

    /// A body that announces its length is refused before any of it is read.
    pub(super) async fn read(&self, mut body: Incoming) -> Result<Buffer, Refusal> {
        let mut buffer = Buffer { bytes: Vec::new(), counted: 0, free_bytes: Arc::clone(&self.free_bytes) };
        buffer.reserve(self.checked(body.size_hint().lower().try_into().unwrap_or(usize::MAX))?)?;
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Refusal::Malformed("the body broke off"))?;
            let Some(data) = frame.data_ref() else { continue };
            let length = self.checked(buffer.bytes.len() + data.len())?;
            if length > buffer.bytes.capacity() {
                buffer.reserve(length.next_power_of_two().min(self.body_limit))?;
            }
            buffer.bytes.extend_from_slice(data);
        }
        Ok(buffer)
    }

    fn checked(&self, length: usize) -> Result<usize, Refusal> {
        if length > self.body_limit {
            Err(Refusal::BodyTooLarge { limit: self.body_limit })
        } else {
            Ok(length)
        }
    }
}

impl Buffer {
    /// Puts the answer in the place of the body.
    pub(super) fn replaced_by(mut self, answer: String) -> Result<Self, Refusal> {
        self.count_as(answer.len(), 0)?;
        self.bytes = answer.into_bytes();
        self.bytes.shrink_to_fit();
        Ok(self)
    }

    fn reserve(&mut self, capacity: usize) -> Result<(), Refusal> {
        // A body leaves as much room as it takes, so that large ones cannot shut out smaller ones.
        self.count_as(capacity, capacity)?;
        self.bytes.reserve_exact(capacity - self.bytes.len());
        Ok(())
    }

    fn count_as(&mut self, size: usize, to_leave_free: usize) -> Result<(), Refusal> {
        let mut free = self.free_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        // A light request always has room: the number of connections bounds what those take together.
        let (counted, to_leave_free) =
            if size > limits::LIGHT_BYTES { (size, to_leave_free) } else { (0, 0) };
        let left = (*free + self.counted).checked_sub(counted).filter(|&left| left >= to_leave_free);
        *free = left.ok_or(Refusal::BuffersFull)?;
        self.counted = counted;
        Ok(())
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        *self.free_bytes.lock().unwrap_or_else(PoisonError::into_inner) += self.counted;
    }
}
