//! Builds the page that the command embeds: this crate again, as wasm32, inlined into index.html.
//!
//! A release build optimises the wasm for size, which takes minutes. Any other build makes a larger page in seconds.
//! `HOTLOOP_VIEWER=FILE` builds no wasm, and embeds the empty page that `hotloop html -o FILE` wrote before.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cli")]
    if let Err(error) = viewer::write() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

#[cfg(feature = "cli")]
mod viewer {
    use base64::{Engine, engine::general_purpose::STANDARD};
    use libdeflater::{CompressionLvl, Compressor};
    use sha2::{Digest, Sha256};
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const TARGET: &str = "wasm32-unknown-unknown";
    /// These open the cascade, in this order. The other sheets follow by name.
    const FIRST_STYLES: [&str; 4] = ["base.css", "frame.css", "code.css", "panels.css"];
    /// It overrides the others on small screens.
    const LAST_STYLE: &str = "small.css";

    pub fn write() -> Result<()> {
        let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
        Ok(fs::write(out.join("viewer.html"), page(&out)?)?)
    }

    fn page(out: &Path) -> Result<String> {
        println!("cargo::rerun-if-env-changed=HOTLOOP_VIEWER");
        match env::var("HOTLOOP_VIEWER") {
            Ok(path) if !path.is_empty() => built_before(&path),
            _ => build(out),
        }
    }

    fn built_before(path: &str) -> Result<String> {
        println!("cargo::rerun-if-changed={path}");
        let page = read(path).map_err(|error| format!("HOTLOOP_VIEWER: {error}"))?;
        let generator = format!("hotloop {}", env::var("CARGO_PKG_VERSION")?);
        let is_same_version = page.contains(&format!("<meta name=\"generator\" content=\"{generator}\">"));
        let is_empty = !page.contains("<script type=\"application/json\" id=\"hotloop-data\">");
        if !is_same_version || !is_empty {
            return Err(format!("HOTLOOP_VIEWER: {path} is not the empty page of {generator}").into());
        }
        Ok(page)
    }

    fn build(out: &Path) -> Result<String> {
        for input in ["src", "www", "index.html", "Cargo.toml"] {
            println!("cargo::rerun-if-changed={input}");
        }
        require_target()?;
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen
            .input_path(compile(out)?)
            .no_modules(true)?
            .typescript(false)
            .remove_name_section(true)
            .remove_producers_section(true);
        let mut output = bindgen.generate_output()?;

        let style = style()?;
        let guard = read("www/guard.js")?;
        let glue: Vec<&str> = output.js().lines().map(str::trim_start).collect();
        let script = format!("{}\n{}", glue.join("\n"), read("www/loader.js")?);
        let parts = [
            ("version", env::var("CARGO_PKG_VERSION")?),
            ("script-hashes", format!("{} {}", policy_hash(&guard), policy_hash(&script))),
            ("style-hash", policy_hash(&style)),
            ("style", style),
            ("guard", guard),
            ("script", script),
            ("wasm", base85(&gzip(&output.wasm_mut().emit_wasm())?)),
        ];
        let mut page = read("index.html")?;
        for (name, text) in parts {
            page = page.replace(&format!("{{{{{name}}}}}"), &text);
        }
        Ok(page)
    }

    /// Browsers hash what they parse, and they parse CRLF as LF.
    fn read(path: &str) -> Result<String> {
        let text = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        Ok(text.replace("\r\n", "\n"))
    }

    /// How the page's content security policy names an inline script or style sheet.
    fn policy_hash(text: &str) -> String {
        format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)))
    }

    /// Every style sheet in www, in the order of the cascade.
    fn style() -> Result<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir("www")? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name.ends_with(".css") {
                names.push(name);
            }
        }
        names.sort_by_cached_key(|name| {
            let rank = FIRST_STYLES.iter().position(|first| first == name).unwrap_or(FIRST_STYLES.len());
            (name == LAST_STYLE, rank, name.clone())
        });
        names.iter().map(|name| read(&format!("www/{name}"))).collect()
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

    /// Returns the path of the wasm.
    fn compile(out: &Path) -> Result<PathBuf> {
        let folder = build_folder(out);
        let profile = if is_release() { "viewer" } else { "viewer-quick" };
        let mut cargo = Command::new(env::var("CARGO")?);
        cargo.args(["rustc", "--lib", "--crate-type=cdylib", "--no-default-features", "--features=ui"]);
        cargo.args(["--target", TARGET, "--profile", profile]).arg("--target-dir").arg(&folder);
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_FEATURE_")) {
            cargo.env_remove(name);
        }
        for name in ["RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS"] {
            cargo.env_remove(name);
        }
        cargo.env("CARGO_BUILD_BUILD_DIR", &folder);
        let done = cargo.env("CARGO_ENCODED_RUSTFLAGS", compiler_flags().join("\x1f")).output()?;
        if !done.status.success() {
            return Err(format!("the wasm32 build failed:\n{}", String::from_utf8_lossy(&done.stderr)).into());
        }
        Ok(folder.join(TARGET).join(profile).join("hotloop.wasm"))
    }

    /// The outer cargo holds the lock on its own directory. One directory beside it serves clippy, tests and releases
    /// alike: OUT_DIR is target/PROFILE/build/PACKAGE/out.
    fn build_folder(out: &Path) -> PathBuf {
        match out.ancestors().collect::<Vec<_>>()[..] {
            [_, _, build, _, target, ..] if build.ends_with("build") => target.join("viewer-build"),
            _ => out.join("viewer-build"),
        }
    }

    fn compiler_flags() -> Vec<String> {
        // Panic messages name source files, and the builder's home is nobody else's business.
        let home = env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(env::home_dir()?.join(".cargo")))
            .unwrap_or_default();
        let registries = fs::read_dir(home.join("registry/src")).into_iter().flatten().flatten();
        let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
        for folder in std::iter::once(home.clone()).chain(registries.map(|registry| registry.path())) {
            flags.push(format!("--remap-path-prefix={}=crates", folder.display()));
        }
        flags
    }

    /// Five characters for four bytes, which makes the page 110 KB smaller than base 64 does. The digits are the characters
    /// from `(` on, without `<`. A last group of fewer bytes has as many fewer digits. www/loader.js reads it.
    fn base85(bytes: &[u8]) -> String {
        let digits: Vec<char> = ('('..).filter(|&digit| digit != '<').take(85).collect();
        let mut text = String::new();
        for group in bytes.chunks(4) {
            let value = group.iter().chain(&[0; 3]).take(4).fold(0, |value, &byte| value << 8 | u32::from(byte));
            let places = (0..5).rev().take(group.len() + 1);
            text.extend(places.map(|place| digits[(value / 85u32.pow(place) % 85) as usize]));
        }
        text
    }

    fn is_release() -> bool {
        env::var("PROFILE").is_ok_and(|profile| profile == "release")
    }

    fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
        let level = if is_release() { CompressionLvl::best() } else { CompressionLvl::default() };
        let mut compressor = Compressor::new(level);
        let mut packed = vec![0; compressor.gzip_compress_bound(bytes.len())];
        let length = compressor.gzip_compress(bytes, &mut packed)?;
        packed.truncate(length);
        Ok(packed)
    }
}
