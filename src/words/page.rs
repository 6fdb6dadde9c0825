//! What the page says about logs, notes and sharing.
