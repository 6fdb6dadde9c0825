//! Opens a page.

use super::failure::tell;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn open(page: &Path) {
    if start(page).is_err() {
        tell("no browser could be started; open that file in one");
    }
}

/// With `$BROWSER` if it is set, or else with the system's default.
fn start(page: &Path) -> io::Result<()> {
    if let Some(browser) = std::env::var_os("BROWSER").filter(|browser| !browser.is_empty()) {
        Command::new(browser).arg(page).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        return Ok(());
    }
    // Without a display, xdg-open would start a text browser, which cannot run the page.
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(|name| std::env::var_os(name).is_some());
    if has_display { open::that_detached(page) } else { Err(io::ErrorKind::NotFound.into()) }
}
