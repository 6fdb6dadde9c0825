//! Ctrl-C, SIGTERM and SIGHUP. While they are held they only set a flag, so that a run's page can still be written.

use super::Failure;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

#[cfg(unix)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

/// Shells report a process that a signal ended as this plus the signal's number.
const SIGNAL_STATUS: u8 = 128;

#[derive(Default)]
pub struct Interrupts {
    /// 0 until a signal comes.
    signal: Arc<AtomicUsize>,
    is_fatal: Arc<AtomicBool>,
}

impl Interrupts {
    /// Signals end the process as usual until they are held.
    pub fn listen(&self) -> Result<(), Failure> {
        self.release();
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            flag::register_conditional_default(signal, self.is_fatal.clone())
                .and_then(|_| flag::register_usize(signal, self.signal.clone(), signal as usize))
                .map_err(|error| Failure::new(format!("cannot catch signal {signal}: {error}")))?;
        }
        Ok(())
    }

    pub fn hold(&self) {
        self.is_fatal.store(false, Ordering::SeqCst);
    }

    pub fn release(&self) {
        self.is_fatal.store(true, Ordering::SeqCst);
    }

    fn signal(&self) -> i32 {
        self.signal.load(Ordering::SeqCst) as i32
    }

    pub fn has_come(&self) -> bool {
        self.signal() != 0
    }

    /// After SIGTERM or SIGHUP, nobody is waiting for a browser.
    pub fn is_user_gone(&self) -> bool {
        self.has_come() && self.signal() != SIGINT
    }

    /// The exit status that tells of the signal, if one has come.
    pub fn status(&self) -> Option<u8> {
        if self.has_come() { Some(SIGNAL_STATUS + self.signal() as u8) } else { None }
    }
}

/// Under `nohup`, the run that feeds this process outlives a hangup, and so must this. Only Linux tells.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}
