// The service worker. Online it changes nothing, so a new release shows at once. Offline it serves
// one whole release, which it stored in a single step. site/finish.sh fills in the next two lines.
const RELEASE = "unfinished";
const FILES = ["./"];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** Other copies of Kindling on this host have caches of their own. */
const PREFIX = `kindling ${scope} `;
const CACHE = PREFIX + RELEASE;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function serve(request) {
  try {
    // Not every file has its release in its name, so the browser must check its own copy.
    const response = await fetch(request, { cache: "no-cache" });
    // A teacher may have added or changed lessons since the site was built.
    if (response.ok && request.url.startsWith(`${scope}lessons/`)) {
      const copy = response.clone();
      caches.open(CACHE).then((cache) => cache.put(request, copy));
    }
    return response;
  } catch {
    const stored = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
    return stored ?? Response.error();
  }
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  const isOwn = address.startsWith(`${scope}lessons/`) || FILES.some((file) => new URL(file, scope).href === address);
  if (isOwn) event.respondWith(serve(event.request));
});
