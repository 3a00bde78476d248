// Starts the page from the files that site/finish.sh has packed into it. From file://, a browser
// loads no module, worker or data beside the page, so each is made into a blob.

/** @param {string} packed gzipped, in base64 */
async function unpack(packed) {
  const response = await fetch(`data:;base64,${packed}`);
  return new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** A worker may not read the page's blobs by their addresses here, so it makes its own for each. */
function receiveFiles() {
  /** @type {Record<string, string>} */
  const kindlingAssets = {};
  Object.assign(self, { kindlingAssets });
  addEventListener("message", (event) => {
    if (!Array.isArray(event.data)) return;
    event.stopImmediatePropagation();
    kindlingAssets[event.data[0]] = URL.createObjectURL(event.data[1]);
  });
}

/** @param {string} path */
const packed = (path) => String(document.querySelector(`script[data-path="${path}"]`)?.textContent);
/** @param {BlobPart[]} parts */
const script = (...parts) => URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));

/** @type {Record<string, string>} */
const kindlingAssets = {};
for (const element of document.querySelectorAll('script[data-path^="lessons/"]')) {
  const path = String(element.getAttribute("data-path"));
  kindlingAssets[path] = URL.createObjectURL(await unpack(packed(path)));
}
kindlingAssets["worker.js"] = script(
  await unpack(packed("worker.js")),
  `\n(${receiveFiles})();`,
  `wasm_bindgen({ module_or_path: (${unpack})("${packed("worker_bg.wasm")}").then((code) => code.arrayBuffer()) });`,
);

/** @type {[string, Blob][]} */
const files = [];
/** @type {Worker[]} */
const workers = [];
Object.assign(window, {
  kindlingAssets,
  kindlingShare(/** @type {string} */ address, /** @type {Blob} */ blob) {
    files.push([address, blob]);
    for (const worker of workers) worker.postMessage([address, blob]);
  },
  Worker: class extends Worker {
    /** @param {string} address */
    constructor(address) {
      super(address);
      workers.push(this);
      for (const file of files) this.postMessage(file);
    }
  },
});

const page = await import(script(await unpack(packed("page.js"))));
await page.default({ module_or_path: await (await unpack(packed("page_bg.wasm"))).arrayBuffer() });
