#!/usr/bin/env bash
# Builds the site into dist/. Needs Rust with the target wasm32-unknown-unknown.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=wasm32-unknown-unknown
built="${CARGO_TARGET_DIR:-target}"
if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
    echo "Rust's browser target is missing. Run: rustup target add $target" >&2
    exit 1
fi

# The tool must have the very version of the library.
version="$(cargo pkgid wasm-bindgen | cut -d@ -f2)"
bindgen="$built/tools/bin/wasm-bindgen"
if [ "$("$bindgen" --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install wasm-bindgen-cli --version "$version" \
        --bin wasm-bindgen --root "$built/tools" --force
fi

cargo build --locked --profile web --target "$target" --bin lifescope
rm -rf dist
"$bindgen" --target web --remove-name-section --no-typescript --out-dir dist "$built/$target/web/lifescope.wasm"
gzip -9 -n < dist/lifescope_bg.wasm > dist/lifescope.bin
rm dist/lifescope_bg.wasm
cp assets/web/*.{html,js,svg} dist/
echo "dist/ is ready. Serve it with: python3 -m http.server -d dist"
