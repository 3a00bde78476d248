#!/usr/bin/env bash
# Trunk runs this on the built site. It adds the whole page as one file, and the service worker.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cd "$TRUNK_STAGING_DIR"

# pack PATH FILE: the file, gzipped, as a block of data in the page.
pack() {
  printf '<script type="application/gzip" data-path="%s">' "$1"
  gzip -9n <"$2" | base64 | tr -d '\n'
  echo '</script>'
}

{
  sed -n '1,/<title>/p' "$here/../index.html"
  echo "<link rel=\"icon\" href=\"data:image/svg+xml;base64,$(base64 <"$here/../static/icon.svg" | tr -d '\n')\" />"
  echo '<style>'
  grep -o '[a-z0-9-]*\.css' index.html | xargs cat
  echo '</style><script>'
  cat "$here/last-resort.js"
  echo '</script></head>'
  sed -n '/<body>/,/<\/p>/p' "$here/../index.html"
  pack page.js page-*.js
  pack page_bg.wasm page-*_bg.wasm
  for file in worker.js worker_bg.wasm lessons/*.json; do pack "$file" "$file"; done
  echo '<script type="module">'
  cat "$here/single-file.js"
  echo '</script></body></html>'
} >kindling.html

# Each worker's script starts its own code, which saves a loader's round trip.
for name in starter worker; do
  echo "wasm_bindgen({ module_or_path: \"${name}_bg.wasm\" + location.search });" >>"$name.js"
done

files=$(find . -type f ! -name kindling.html | cut -c3- | LC_ALL=C sort)
release=$(xargs cat <<<"$files" | cksum | cut -d' ' -f1)
list=$(xargs printf '"%s",' <<<"$files")
sed -e "s|^const RELEASE = .*|const RELEASE = \"$release\";|" -e "s|^const FILES = .*|const FILES = [\"./\",$list];|" \
  "$here/offline.js" >offline.js
