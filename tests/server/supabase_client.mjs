// Supabase's own client library, used against kassa-server. See test_supabase.py.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { createClient } from "@supabase/supabase-js";
import ws from "ws";

const connect = () =>
  createClient(process.env.KASSA_URL, "sb_publishable_sample", {
    auth: { persistSession: false, autoRefreshToken: false },
    realtime: { transport: ws, vsn: "1.0.0" },
  });
const call = (client, name, request) => client.rpc(name, { request: { protocol: 1, ...request } });
const ok = async (pending) => {
  const { data, error } = await pending;
  assert.equal(error, null);
  return data;
};
const listen = (client, book, onRing) =>
  new Promise((resolve) =>
    client
      .channel(`book:${book}`, { config: { private: true } })
      .on("broadcast", { event: "changed" }, onRing)
      .subscribe(resolve),
  );

const [ann, ben] = [connect(), connect()];
const password = "sample password";
const signUp = (client, email, code) => client.auth.signUp({ email, password, options: { data: { code } } });

assert.equal((await call(ann, "list_books", {})).status, 401);
assert.equal((await signUp(ann, "ann@example.test", "wrong")).error.code, "signup_disabled");
const { user } = await ok(signUp(ann, "ann@example.test", process.env.KASSA_CODE));
await ok(ann.auth.updateUser({ password: "another password" }));
await ok(ann.auth.signOut());
assert.equal((await ann.auth.signInWithPassword({ email: user.email, password })).error.code, "invalid_credentials");
const first = await ok(ann.auth.signInWithPassword({ email: user.email, password: "another password" }));
const second = await ok(ann.auth.refreshSession());
assert.notEqual(second.session.refresh_token, first.session.refresh_token);
assert.equal((await ok(ann.auth.getUser())).user.id, user.id);

const { book } = await ok(call(ann, "create_book", { book: randomUUID(), name: "Sample" }));
const { code } = await ok(call(ann, "create_invitation", { book, role: "editor" }));
await ok(signUp(ben, "ben@example.test", code));
const refused = await call(ben, "sync_all", { book, cursors: {} });
assert.deepEqual([refused.status, refused.error.message], [403, "not_member"]);
assert.equal(await listen(ben, book, assert.fail), "CHANNEL_ERROR");
await ben.removeAllChannels();
await ok(call(ben, "accept_invitation", { code }));

let onRing;
const ring = new Promise((resolve) => (onRing = resolve));
assert.equal(await listen(ann, book, onRing), "SUBSCRIBED");
const entry = { key: randomUUID(), type: "booking", id: randomUUID(), op: "create", set: { note: "Lunch" } };
const { version } = await ok(call(ben, "sync_push", { book, entries: [entry] }));
assert.equal((await ring).payload.v, version);
const pulled = await ok(call(ann, "sync_all", { book, cursors: { booking: null } }));
assert.deepEqual(pulled.types.booking.upserts[0].fields, entry.set);

console.log("done");
process.exit(0);
