# For a tag such as v0.2.0, builds the command for each system and drafts a release with it and the empty viewer.
# A manual run only builds them. See docs/hosting.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Every binary embeds this one page, so the wasm is built once.
  viewer:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --no-self-update --target wasm32-unknown-unknown
      - run: cargo +stable run --release --locked -- html -o hotloop.html </dev/null
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$(target/release/hotloop --version)" = "hotloop ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: viewer
          path: hotloop.html

  command:
    needs: viewer
    strategy:
      matrix:
        include:
          # musl makes them static, so they run on any distribution.
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      HOTLOOP_VIEWER: hotloop.html
      # Windows then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: viewer
      - name: Install the C compiler that the allocator needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - run: rustup toolchain install stable --no-self-update --target "$TARGET"
      - run: cargo +stable build --release --locked --target "$TARGET"
      - name: Try it
        run: |
          "target/$TARGET/release/hotloop" --demo --no-open -o demo.html
          "target/$TARGET/release/hotloop" summary demo.html
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - name: Record a mistake with it
        run: |
          for jar in org.openjdk.jmh:jmh-{core,generator-annprocess}:1.37 net.sf.jopt-simple:jopt-simple:5.0.4 org.apache.commons:commons-math3:3.6.1; do
            mvn -q dependency:copy -Dartifact="$jar" -DoutputDirectory=jmh
          done
          javac -proc:full -cp 'jmh/*' -d classes tests/corpus/src/till/Till.java
          jar cf jmh/till.jar -C classes .
          "target/$TARGET/release/hotloop" record --no-open --source tests/corpus/src -o run.html -- \
            java -cp 'jmh/*' org.openjdk.jmh.Main distinctByList -f 1 -wi 2 -w 1 -i 3 -r 1 | tee verdict.txt
          grep -q 'A list is searched' verdict.txt
      - name: Pack it
        run: |
          name="hotloop-$TARGET"
          mkdir "$name" dist
          cp README.md LICENSE-* "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/hotloop.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/hotloop" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: command
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum hotloop* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes hotloop* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
