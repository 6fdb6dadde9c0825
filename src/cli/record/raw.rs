//! The temporary folder of a run. It holds the log and the trimmed side files as they come, so that they outlive a page
//! that cannot be written. Only its owner can read it.

use crate::cli::{Failure, tell};
use crate::input::compress;
use crate::session::Document;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct RawFiles {
    folder: TempDir,
}

impl RawFiles {
    pub fn new() -> Result<Self, Failure> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let made = builder.prefix("hotloop-").tempdir().map(|folder| Self { folder });
        made.and_then(|raw| fs::create_dir(raw.scratch()).map(|()| raw))
            .map_err(|error| Failure::new(format!("cannot make a temporary folder: {error}")))
    }

    /// For what JMH and perf write. It is hidden, so it is not read along with the rest.
    pub fn scratch(&self) -> PathBuf {
        self.folder.path().join(".fork")
    }

    /// Writes what the profiler needs, and returns the variables that lead JMH to it.
    pub fn prepare(
        &self,
        sampler: &super::sampler::Sampler,
    ) -> Result<Vec<(&'static str, std::ffi::OsString)>, Failure> {
        let settings = self.scratch().join(super::command::JFR_SETTINGS);
        fs::write(&settings, include_str!("settings.jfc"))
            .map_err(|error| crate::cli::output::cannot_write(&settings, &error))?;
        // Without the stacks, the run is still worth having.
        Ok(sampler.unwinds.then(|| super::unwinding::environment(&self.scratch()).ok()).flatten().unwrap_or_default())
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder.path())
    }

    pub fn create_log(&self) -> Result<File, Failure> {
        let path = self.folder.path().join("run.log");
        File::create(&path).map_err(|error| crate::cli::output::cannot_write(&path, &error))
    }

    /// On a full disk the page can still get it from memory.
    pub fn add(&self, side_file: &Document) {
        let path = self.folder.path().join(format!("{}.gz", side_file.name.replace(['/', '\\'], "_")));
        if let Err(error) = fs::write(&path, compress(side_file.text().as_str().as_bytes())) {
            tell(format!("cannot write {}: {error}", path.display()));
        }
    }

    pub fn keep(self) {
        let path = self.folder.keep();
        tell(format!("the run's raw files are kept in {0}. To read them: hotloop summary {0}", path.display()));
    }
}
