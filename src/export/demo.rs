//! The demo: the payload of a page that `hotloop record --prove` wrote. It opens on `Checkout.before`, whose verdict is a
//! mistake and whose sibling has the fix. `Frames.slow` has a proved cause, and `Dot.slow` a tight loop.

pub const DEMO: &str = include_str!("../../www/demo.json");
