//! Builds the page that the command embeds: this crate again, as wasm32, inlined into index.html.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    if let Err(error) = build() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    println!("cargo::rerun-if-changed=www/demo.log");
    fs::write(out.join("demo.log.gz"), gzip(&fs::read("www/demo.log")?)?)?;
    #[cfg(feature = "cli")]
    fs::write(out.join("viewer.html"), viewer::page(&out)?)?;
    Ok(())
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

#[cfg(feature = "cli")]
mod viewer {
    use super::Result;
    use base64::{Engine, engine::general_purpose::STANDARD};
    use sha2::{Digest, Sha256};
    use std::io::Write;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    const TARGET: &str = "wasm32-unknown-unknown";
    /// In the order of the cascade.
    const STYLES: [&str; 5] = ["base", "frame", "code", "panels", "small"];

    pub fn page(out: &Path) -> Result<String> {
        for input in ["src", "www", "index.html", "Cargo.toml"] {
            println!("cargo::rerun-if-changed={input}");
        }
        println!("cargo::rerun-if-env-changed=HOTLOOP_QUICK");
        require_target()?;
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen
            .input_path(compile(out)?)
            .no_modules(true)?
            .typescript(false)
            .remove_name_section(true)
            .remove_producers_section(true);
        let mut output = bindgen.generate_output()?;

        // Browsers hash what they parse, and they parse CRLF as LF.
        let read = |path: &str| fs::read_to_string(path).map(|text| text.replace("\r\n", "\n"));
        let style = STYLES.iter().map(|name| read(&format!("www/{name}.css"))).collect::<std::io::Result<String>>()?;
        let guard = read("www/guard.js")?;
        let script = [output.js(), &read("www/unpack.js")?, &read("www/loader.js")?]
            .iter()
            .flat_map(|text| text.lines())
            .map(|line| format!("{}\n", line.trim()))
            .collect::<String>();
        let hash = |text: &str| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)));
        let parts = [
            ("version", env::var("CARGO_PKG_VERSION")?),
            ("script-hashes", format!("{} {}", hash(&guard), hash(&script))),
            ("style-hash", hash(&style)),
            ("style", style),
            ("guard", guard),
            ("script", script),
            ("wasm", pack(&output.wasm_mut().emit_wasm())?),
        ];
        Ok(parts.iter().fold(read("index.html")?, |page, (name, text)| page.replace(&format!("{{{{{name}}}}}"), text)))
    }

    /// LZMA in base 85, as www/unpack.js reads it.
    fn pack(wasm: &[u8]) -> Result<String> {
        let mut options = lzma_rust2::LzmaOptions::with_preset(if is_quick() { 0 } else { 6 });
        (options.lc, options.lp, options.pb) = (3, 0, 0);
        let mut writer = lzma_rust2::LzmaWriter::new_use_header(Vec::new(), &options, Some(wasm.len() as u64))?;
        writer.write_all(wasm)?;
        let mut packed = writer.finish()?;
        packed.resize(packed.len().next_multiple_of(4), 0);
        let alphabet: Vec<char> = ('('..='}').filter(|&digit| digit != '<').collect();
        let groups = packed.as_chunks::<4>().0.iter().map(|&group| u32::from_be_bytes(group));
        Ok(groups
            .flat_map(|value| [4, 3, 2, 1, 0].map(|place| alphabet[(value / 85u32.pow(place) % 85) as usize]))
            .collect())
    }

    fn is_quick() -> bool {
        env::var_os("HOTLOOP_QUICK").is_some()
    }

    fn require_target() -> Result<()> {
        let folder =
            Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
        if Path::new(String::from_utf8_lossy(&folder).trim()).is_dir() {
            return Ok(());
        }
        Err(format!(
            "hotloop's page is WebAssembly, and this Rust cannot build it. Run:\n    rustup target add {TARGET}"
        )
        .into())
    }

    fn compile(out: &Path) -> Result<PathBuf> {
        // The outer cargo holds the lock on its own directory. One directory beside it serves clippy, tests
        // and releases alike: OUT_DIR is target/PROFILE/build/PACKAGE/out.
        let folder = out
            .ancestors()
            .nth(4)
            .filter(|_| out.ancestors().nth(2).is_some_and(|dir| dir.ends_with("build")))
            .unwrap_or(out)
            .join("viewer-build");
        let profile = if is_quick() { "viewer-quick" } else { "viewer" };
        let mut cargo = Command::new(env::var("CARGO")?);
        cargo.args([
            "rustc",
            "--lib",
            "--crate-type=cdylib",
            "--no-default-features",
            "--features=ui",
            "--target",
            TARGET,
            "--profile",
            profile,
        ]);
        cargo.arg("--target-dir").arg(&folder);
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_FEATURE_")) {
            cargo.env_remove(name);
        }
        for name in ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS"] {
            cargo.env_remove(name);
        }
        cargo.env("CARGO_BUILD_BUILD_DIR", &folder);
        // Panic messages name source files, and the builder's home is nobody else's business.
        let home = env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cargo")))
            .unwrap_or_default();
        let sources =
            fs::read_dir(home.join("registry/src")).into_iter().flatten().flatten().map(|registry| registry.path());
        let remaps = std::iter::once(home.clone())
            .chain(sources)
            .map(|path| format!("--remap-path-prefix={}=crates", path.display()));
        let flags: Vec<String> = std::iter::once("-Ctarget-feature=+simd128".to_owned()).chain(remaps).collect();
        let done = cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).output()?;
        if !done.status.success() {
            return Err(format!("the wasm32 build failed:\n{}", String::from_utf8_lossy(&done.stderr)).into());
        }
        Ok(folder.join(TARGET).join(profile).join("hotloop.wasm"))
    }
}
