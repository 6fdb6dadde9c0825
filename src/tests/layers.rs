//! A module imports only from those that `lib.rs` declares above it.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_module_imports_from_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layers: Vec<&str> =
        include_str!("../lib.rs").lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(layers.len() > 10, "{layers:?}");
    for (index, layer) in layers.iter().enumerate() {
        for path in sources(&root.join(layer))
            .iter()
            .filter(|path| !path.strip_prefix(&root).unwrap().to_string_lossy().contains("test"))
        {
            let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for later in &layers[index + 1..] {
                assert!(!code.contains(&format!("crate::{later}::")), "{} imports {later}", path.display());
            }
        }
    }
}
