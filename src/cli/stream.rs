//! Reads a run's output as it comes, until it ends or the user interrupts it.

use super::interrupts::Interrupts;
use crate::model::Diagnostic;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

const PIECE: usize = 1 << 16;
/// How many pieces may be read ahead.
const QUEUE: usize = 8;
/// How often a silent stream looks for an interrupt.
const POLL: Duration = Duration::from_millis(50);
/// Ctrl-C reaches the run too, which gets this long to write its last lines.
const GRACE: Duration = Duration::from_secs(1);

/// `on_piece` gets all that has been read, and the piece that it ends with.
pub fn read(
    source: impl Read + Send + 'static,
    limit: usize,
    interrupts: &Interrupts,
    mut on_piece: impl FnMut(&[u8], &[u8]),
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    follow(source, interrupts, |piece| {
        if bytes.len() + piece.len() > limit {
            return Err(Diagnostic::TooLarge { limit });
        }
        bytes.try_reserve(piece.len()).map_err(|_| Diagnostic::OutOfMemory)?;
        bytes.extend_from_slice(piece);
        on_piece(&bytes, piece);
        Ok(())
    })?;
    Ok(bytes)
}

pub fn follow(
    source: impl Read + Send + 'static,
    interrupts: &Interrupts,
    mut on_piece: impl FnMut(&[u8]) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let pieces = pieces_of(source);
    let mut deadline: Option<Instant> = None;
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        if deadline.is_none() && interrupts.has_come() {
            deadline = Some(Instant::now() + GRACE);
        }
        let piece = match pieces.recv_timeout(POLL) {
            Ok(Ok(piece)) => piece,
            // A terminal that hangs up fails the read.
            Ok(Err(_)) if interrupts.has_come() => break,
            Ok(Err(error)) => return Err(Diagnostic::Unreadable(error.to_string())),
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        on_piece(&piece)?;
    }
    Ok(())
}

/// A read cannot be cancelled, so another thread waits in it.
fn pieces_of(mut source: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    std::thread::spawn(move || {
        let mut buffer = vec![0; PIECE];
        loop {
            let piece = match source.read(&mut buffer) {
                Ok(0) => return,
                Ok(length) => Ok(buffer[..length].to_vec()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => Err(error),
            };
            if sender.send(piece).is_err() {
                return;
            }
        }
    });
    receiver
}
