// Serves dist/ from a sub-path, with nothing cached.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const FOLDER = "/some/folder/";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

/**
 * @param {{ script: string, hear: (report: string) => void }} [probe] A script to add to the page, and
 *   a function that receives the query of each request that the script makes for `report`.
 */
export async function serveSite(probe) {
  const server = createServer(async (request, response) => {
    if (site.isDown) return void request.destroy();
    const [path, query = ""] = (request.url ?? "").split("?");
    const name = path.startsWith(FOLDER) ? path.slice(FOLDER.length) || "index.html" : "missing";
    if (name === "report") probe?.hear(decodeURIComponent(query));
    const bytes = await readFile(new URL(`../../dist/${name}`, import.meta.url)).catch(() => undefined);
    response.writeHead(bytes || name === "report" ? 200 : 404, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
      "cache-control": "no-store",
    });
    response.end(probe && name === "index.html" ? `${bytes}<script>${probe.script}</script>` : bytes);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => void server.close().closeAllConnections();
  const site = { address: `http://127.0.0.1:${port}${FOLDER}`, port, isDown: false, close };
  return site;
}
