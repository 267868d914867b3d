// Keeps one release of the site, so that it works without a connection. `build.sh` fills in the
// release's name and its files.
//
// A release's scripts and program lie in a folder named after their hash, so they never change. A
// new worker takes over only once every tab of the old release has closed.

const RELEASE = "%RELEASE%";
const FILES = "%FILES%".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** Several copies of the site may share an origin, and with it the caches. */
const PREFIX = `lifescope ${scope} `;
const CACHE = PREFIX + RELEASE;

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([new Request(scope, { cache: "no-cache" }), ...FILES]);
}

async function removeOtherReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  // The first visit may lose its connection too.
  await worker.clients.claim();
}

/** The page comes from the server if it can, because it names the newest release. @param {Request} request */
async function page(request) {
  const fresh = await fetch(request).catch(() => Response.error());
  return fresh.ok ? fresh : ((await caches.match(scope, { cacheName: CACHE })) ?? fresh);
}

/** @param {Request} request */
const file = async (request) => (await caches.match(request, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(removeOtherReleases()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0];
  if (address === scope || address === `${scope}index.html`) event.respondWith(page(event.request));
  else if (FILES.some((name) => address === scope + name)) event.respondWith(file(event.request));
});
