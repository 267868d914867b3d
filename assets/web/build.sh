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
"$bindgen" --target web --remove-name-section --no-typescript --out-dir dist/new "$built/$target/web/lifescope.wasm"
pack=(gzip -9 -n)
# It writes the same format, about 4% smaller.
command -v libdeflate-gzip >/dev/null && pack=(libdeflate-gzip -12)
"${pack[@]}" < dist/new/lifescope_bg.wasm > dist/new/lifescope.bin
rm dist/new/lifescope_bg.wasm
# A sixth of the generated script is indentation.
sed -i.indented 's/^ *//' dist/new/lifescope.js
rm dist/new/lifescope.js.indented
cp assets/web/*.js dist/new/
rm dist/new/service-worker.js
cp assets/web/{icon.*,manifest.json} dist/

# Each release has a folder of its own, so that no cache can mix its files with those of another.
release="$(cat assets/web/* dist/new/* | shasum -a 256 | cut -c1-12)"
mv dist/new "dist/$release"
files="$(cd dist && echo icon.* manifest.json "$release"/*)"
for name in index.html service-worker.js; do
    sed -e "s|%RELEASE%|$release|" -e "s|%FILES%|$files|" "assets/web/$name" > "dist/$name"
done
echo "dist/ is ready. Serve it with: python3 -m http.server -d dist"
