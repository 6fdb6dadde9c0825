//! Writes pages, and opens them.

use super::Failure;
use same_file::Handle;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn stdin_is_piped() -> bool {
    // Scripts and schedulers connect it to the null device, which is no input.
    let is_null =
        || Handle::stdin().ok().zip(Handle::from_path("/dev/null").ok()).is_some_and(|(stdin, null)| stdin == null);
    !io::stdin().is_terminal() && !is_null()
}

/// Sees through links, other spellings of a path, and redirected standard input.
pub fn refuse_to_overwrite(output: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    // Opening a named pipe to identify it would block.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(target) = handle(output) else { return Ok(()) };
    let is_target = |input: &PathBuf| {
        if input == Path::new("-") { Handle::stdin().ok() } else { handle(input) }.is_some_and(|input| input == target)
    };
    if inputs.iter().any(is_target) {
        return Err(Failure::Other(format!(
            "{} is an input, and is not overwritten. Choose another output file.",
            output.display()
        )));
    }
    Ok(())
}

/// A reader of `path` sees the old file or the whole new one.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if path == Path::new("-") {
        return Ok(io::stdout().write_all(bytes)?);
    }
    let replace = || {
        if path.exists() && !path.is_file() {
            return std::fs::write(path, bytes);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            target.metadata().map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |old| old.permissions()),
        );
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        folder.metadata()?;
        let mut file = builder.prefix(".hotloop-").tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}

pub fn write_temporary(bytes: &[u8]) -> Result<PathBuf, Failure> {
    let write = || {
        let mut file = tempfile::Builder::new().prefix("hotloop-").suffix(".html").tempfile()?;
        file.write_all(bytes)?;
        file.into_temp_path().keep().map_err(|failed| failed.error)
    };
    write().map_err(|error| Failure::Other(format!("cannot write a temporary file: {error}. Name a file with -o.")))
}

/// With `$BROWSER` if it is set, or else with the system's default.
pub fn open_in_browser(path: &Path) -> io::Result<()> {
    if let Some(browser) = std::env::var_os("BROWSER").filter(|browser| !browser.is_empty()) {
        return Command::new(browser)
            .arg(path)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map(drop);
    }
    // Without a display, xdg-open would start a text browser, which cannot run the page.
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(|name| std::env::var_os(name).is_some());
    if has_display { open::that_detached(path) } else { Err(io::ErrorKind::NotFound.into()) }
}
