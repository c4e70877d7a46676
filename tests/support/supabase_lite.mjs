// Serves Supabase Lite until standard input closes. See supabase_lite.py.
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { App } from "@supabase/lite";
import { createPostgresConnection } from "@supabase/lite/postgres";

const { PGDATABASE, LITE_KEY, LITE_SECRET, LITE_STEP } = process.env;
const app = new App({
  connection: createPostgresConnection({ url: `postgres:///${PGDATABASE}` }),
  auth: {
    enabled: true,
    jwt_secret: LITE_SECRET,
    publishable_key: LITE_KEY,
    email: { enable_confirmations: false },
  },
  options: { drivers: { email: { send: async (mail) => console.log(`mail ${JSON.stringify(mail)}`) } } },
});
await app.ensureSystemSchema();

if (LITE_STEP === "serve") {
  const fetch = (request) => app.fetch(request, { peerAddress: null });
  serve({ port: 0, hostname: "127.0.0.1", fetch }, ({ port }) => {
    console.log(`listening on http://127.0.0.1:${port}`);
  });
  await once(process.stdin.resume(), "end");
}
process.exit(0);
