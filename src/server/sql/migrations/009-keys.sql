-- The wrapped keys of end-to-end encryption. The server stores them as opaque text and can open none of them.

create table kassa.account_keys (
  account uuid primary key,
  public_key text not null,
  wrapped_keys jsonb not null -- one copy for each password that may be current; two during a password change
);
alter table kassa.account_keys enable row level security;

alter table kassa.books
  add column key_id text, -- null for an unencrypted book
  add column key_version bigint not null default 0, -- the book's version when it got this key
  add column needs_purge boolean not null default false, -- PostgreSQL's files may still hold its plaintext
  add column lineage text; -- encrypted with the key; proves which keys it replaces

alter table kassa.members
  add column wrapped_key text, -- under the member's account key; may be a key that has been replaced
  add column offered_key text, -- the current key, sealed to public_key by the owner who replaced the key
  add column public_key text,
  add column key_proof text; -- authenticates public_key with the book's current key

alter table kassa.invitations add column wrapped_key text; -- under the secret in the link

create function kassa.optional_text(request jsonb, name text) returns text
language plpgsql stable as $$
begin
  if jsonb_typeof(request -> name) not in ('string', 'null') or length(request ->> name) > 65536 then
    perform kassa.fail(400, 'bad_request', format('"%s" must be text of at most 65,536 characters.', name));
  end if;
  return request ->> name;
end $$;

create function kassa.required_text(request jsonb, name text) returns text
language plpgsql stable as $$
begin
  if kassa.optional_text(request, name) is null then
    perform kassa.fail(400, 'bad_request', format('"%s" is missing.', name));
  end if;
  return request ->> name;
end $$;

-- Keeps out plaintext and ciphertext of any key but the book's.
create function kassa.check_key(book_id uuid, request jsonb) returns void
language plpgsql stable as $$
begin
  if exists (select from kassa.books b where b.id = book_id and b.key_id is distinct from request ->> 'key_id') then
    perform kassa.fail(409, 'key_changed', '"key_id" is not the ID of the book''s key.');
  end if;
end $$;

create or replace function kassa.check_protocol(book_id uuid, request jsonb) returns void
language plpgsql stable as $$
begin
  if exists (select from kassa.books b
             where b.id = book_id and b.protocol > kassa.to_version(request -> 'protocol')) then
    perform kassa.fail(426, 'app_too_old',
                       'This book needs a newer Kassa. Update Kassa, and your waiting changes will be sent');
  end if;
  perform kassa.check_key(book_id, request);
end $$;

-- Account keys

create function kassa.describe_account_key() returns jsonb
language sql stable as $$
  select coalesce((select to_jsonb(k) - 'account' from kassa.account_keys k where k.account = auth.uid()), '{}')
$$;

create function public.get_account_key(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
begin
  perform kassa.admit(request);
  return kassa.describe_account_key();
end $$;

-- A stored key with another public key stays unless "replace" is true, so that two first sign-ins agree on one.
create function public.put_account_key(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
begin
  if jsonb_typeof(asked -> 'wrapped_keys') is distinct from 'array' or length(asked ->> 'wrapped_keys') > 65536 then
    perform kassa.fail(400, 'bad_request', '"wrapped_keys" must be an array of at most 65,536 characters.');
  end if;
  insert into kassa.account_keys as k
  values (auth.uid(), kassa.required_text(asked, 'public_key'), asked -> 'wrapped_keys')
  on conflict (account) do update set public_key = excluded.public_key, wrapped_keys = excluded.wrapped_keys
  where k.public_key = excluded.public_key or asked -> 'replace' = 'true';
  return kassa.describe_account_key();
end $$;

-- Book keys

create or replace function kassa.describe_book(book_id uuid) returns jsonb
language sql stable as $$
  select jsonb_build_object(
    'book', b.id,
    'role', kassa.role_in(b.id),
    'name', coalesce((select r.fields ->> 'name' from kassa.records r
                      where r.book = b.id and r.type = 'book' order by r.version desc limit 1), b.name))
    || jsonb_strip_nulls(jsonb_build_object(
      'key_id', b.key_id, 'key_version', nullif(b.key_version, 0), 'lineage', b.lineage,
      'wrapped_key', m.wrapped_key, 'offered_key', m.offered_key))
  from kassa.books b left join kassa.members m on m.book = b.id and m.member = auth.uid()
  where b.id = book_id
$$;

create function kassa.store_member_key(book_id uuid, request jsonb) returns void
language plpgsql as $$
begin
  if exists (select from kassa.account_keys k where k.account = auth.uid() and k.public_key <> request ->> 'public_key') then
    perform kassa.fail(409, 'account_key_changed', '"public_key" is not that of the account''s key.');
  elsif request ->> 'wrapped_key' is not null then
    update kassa.members m
    set wrapped_key = kassa.required_text(request, 'wrapped_key'), offered_key = null,
        public_key = kassa.required_text(request, 'public_key'), key_proof = kassa.required_text(request, 'key_proof')
    where m.book = book_id and m.member = auth.uid();
  end if;
end $$;

create or replace function public.create_book(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  new_key_id text := kassa.optional_text(asked, 'key_id');
begin
  if jsonb_typeof(asked -> 'name') is distinct from 'string'
     or length(asked ->> 'name') > (case when new_key_id is null then 1000 else 2000 end) then
    perform kassa.fail(400, 'bad_request', '"name" must be text of at most 1,000 characters, or 2,000 if encrypted.');
  end if;
  insert into kassa.books (id, name, key_id, protocol)
  values (book_id, asked ->> 'name', new_key_id, case when new_key_id is null then 1 else 2 end)
  on conflict do nothing;
  if found then
    update kassa.members m set wrapped_key = null, offered_key = null, public_key = null, key_proof = null
    where m.book = book_id;
    perform kassa.put_member(book_id, auth.uid(), 'owner', null, kassa.raise_version(book_id));
    perform kassa.store_member_key(book_id, asked);
  elsif kassa.role_of(book_id, auth.uid()) is null then
    perform kassa.fail(409, 'book_exists', 'Someone else has a book with this ID.');
  end if;
  return kassa.describe_book(book_id);
end $$;

create function public.get_book(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  book_id uuid := kassa.required_id(kassa.admit(request), 'book');
begin
  perform kassa.role_in(book_id);
  return kassa.describe_book(book_id) || jsonb_build_object(
    'time', (extract(epoch from now()) * 1e6)::bigint, 'members', (
    select jsonb_agg(jsonb_build_object('user', m.member, 'public_key', m.public_key, 'key_proof', m.key_proof))
    from kassa.members m where m.book = book_id and m.ended is null), 'retractions', array(
    select r.id from kassa.records r
    where r.book = book_id and r.type = 'retraction' and kassa.admit(request) -> 'with_retractions' = 'true'
      and substr(r.id::text, 15, 1) in ('5', '8')));
end $$;

-- "code" names the invitation that the key came from, which is used up by this.
create function public.put_book_key(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  perform kassa.lock_book(book_id);
  perform kassa.check_key(book_id, asked);
  perform kassa.store_member_key(book_id, asked);
  update kassa.invitations i set wrapped_key = null, claimed_by = auth.uid(), accepted = true
  where i.book = book_id and i.code_hash = kassa.hash(kassa.optional_text(asked, 'code'));
  return kassa.describe_book(book_id);
end $$;

-- Erases all that the former key encrypted, or the plaintext. Without their tokens in kassa.versions, all devices
-- recover as from a restore, and the owner's uploads the book. Idempotency keys stay, so that what a device resends
-- is a replay. "exposed" says that a former member has the new key, which therefore keeps the older "key_version".
create function public.replace_book_key(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  no_record constant uuid := '00000000-0000-0000-0000-000000000000';
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  perform kassa.lock_files(book_id);
  perform kassa.lock_own_book(book_id);
  perform kassa.check_key(book_id, asked);
  if jsonb_typeof(asked -> 'offers') is distinct from 'object' then
    perform kassa.fail(400, 'bad_request', '"offers" must be an object.');
  elsif kassa.to_version(asked -> 'version') <> (kassa.head(book_id) -> 'version')::bigint then
    perform kassa.fail(409, 'book_changed', 'The book has changes after "version". Pull them first.');
  end if;

  -- Retractions have no content, and keep a device from giving back what has become private. "retractions" maps
  -- their keyed IDs to those under the new key.
  delete from kassa.records r
  where r.book = book_id and r.type <> 'member'
    and (r.type <> 'retraction'
         or (substr(r.id::text, 15, 1) in ('5', '8') and kassa.to_id(asked -> 'retractions' -> r.id::text) is null));
  update kassa.records r set id = kassa.to_id(asked -> 'retractions' -> r.id::text)
  where r.book = book_id and r.type = 'retraction' and asked -> 'retractions' ? r.id::text;
  delete from kassa.files f where f.book = book_id;
  delete from kassa.invitations i where i.book = book_id;
  delete from kassa.versions v where v.book = book_id;
  -- After a restore, "replaced_at" is the "time" of get_book before the new key was first set. A later entry was sent
  -- to the restored server under the former key, so the owner's upload lacks it and its resend is no replay.
  delete from kassa.sync_log l
  where l.book = book_id and extract(epoch from l.created_at) * 1e6 > nullif(kassa.to_version(asked -> 'replaced_at'), 0);
  delete from kassa.packed_bookings p
  where p.book = book_id and extract(epoch from p.created_at) * 1e6 > nullif(kassa.to_version(asked -> 'replaced_at'), 0);
  -- A derived ID in an unencrypted book is a hash of the record's content.
  with erased as (
    delete from kassa.sync_log l
    where l.book = book_id and (l.change is not null or substr(l.record::text, 15, 1) = '5') returning l.*
  )
  insert into kassa.sync_log (book, key, version, type, record, size, created_by, created_at)
  select book, key, version, type, no_record, 0, created_by, created_at from erased;

  update kassa.books b
  set key_id = kassa.required_text(asked, 'new_key_id'),
      key_version = case when asked -> 'exposed' = 'true' then b.key_version else b.version + 1 end,
      lineage = kassa.required_text(asked, 'lineage'), name = kassa.required_text(asked, 'name'),
      protocol = greatest(b.protocol, 2), uploaded = false, needs_purge = b.needs_purge or b.key_id is null
  where b.id = book_id;
  update kassa.members m
  set offered_key = kassa.optional_text(asked -> 'offers' -> m.member::text, 'offered_key'),
      key_proof = kassa.optional_text(asked -> 'offers' -> m.member::text, 'key_proof')
  where m.book = book_id;
  perform kassa.store_member_key(book_id, asked);
  perform kassa.raise_version(book_id);
  return kassa.describe_book(book_id);
end $$;

-- Invitations

create or replace function public.create_invitation(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  code text := replace(gen_random_uuid()::text, '-', '');
  expiry timestamptz := now() + interval '168 hours';
begin
  perform kassa.lock_own_book(book_id);
  perform kassa.check_key(book_id, asked);
  if (asked ->> 'role' in ('editor', 'viewer')) is not true then
    perform kassa.fail(400, 'bad_request', '"role" must be "editor" or "viewer".');
  end if;
  insert into kassa.invitations (code_hash, book, role, created_by, expires_at, wrapped_key)
  values (kassa.hash(code), book_id, asked ->> 'role', auth.uid(), expiry, kassa.optional_text(asked, 'wrapped_key'));
  return jsonb_build_object('code', code, 'expires_at', kassa.seconds(expiry));
end $$;

alter function public.accept_invitation(jsonb) set schema kassa;

create function public.accept_invitation(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  answer jsonb := kassa.accept_invitation(asked);
begin
  return answer || jsonb_strip_nulls(jsonb_build_object('invitation_key', (
    select i.wrapped_key from kassa.invitations i
    where i.code_hash = kassa.hash(asked ->> 'code') and i.expires_at >= now())));
end $$;

-- The database has no timer, so an expired invitation loses its key with the book's next version.
create function kassa.erase_expired_keys() returns trigger
language plpgsql as $$
begin
  update kassa.invitations i set wrapped_key = null
  where i.book = new.book and i.wrapped_key is not null and i.expires_at < now();
  return null;
end $$;

create trigger erase_expired_keys after insert on kassa.versions
for each row execute function kassa.erase_expired_keys();

-- Files. The hash of an encrypted file is keyed, so only a member's device can verify the contents.

create or replace function public.put_chunk(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  chunk_size constant integer := 256 * 1024;
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  file_size bigint := kassa.to_version(asked -> 'size');
  number bigint := kassa.to_version(asked -> 'part');
  file_hash text;
  data bytea;
begin
  if kassa.lock_files(book_id) = 'viewer' then
    perform kassa.fail(403, 'read_only', 'A viewer cannot add files.');
  end if;
  perform kassa.check_key(book_id, asked);
  file_hash := kassa.required_hash(asked -> 'hash');
  if file_size > 25 * 1024 * 1024 then
    perform kassa.fail(413, 'too_large', 'A file may have 25 MiB.');
  end if;
  begin
    data := decode(asked ->> 'data', 'base64');
  exception when data_exception then
    perform kassa.fail(400, 'bad_request', '"data" must be Base64.');
  end;
  if (length(data) > 0 and length(data) = least(chunk_size, file_size - least(number, file_size) * chunk_size)
      and number is not null and file_size is not null) is not true then
    perform kassa.fail(400, 'bad_request', '"data" must be the chunk numbered "part" of a file of this "size".');
  end if;

  if exists (select from kassa.files f where f.book = book_id and f.hash = file_hash and f.whole) then
    return '{"status": "whole"}';
  end if;
  delete from kassa.files f where f.book = book_id and f.hash = file_hash and f.size <> file_size;
  insert into kassa.files (book, hash, size) values (book_id, file_hash, file_size) on conflict do nothing;
  insert into kassa.chunks values (book_id, file_hash, number, data)
  on conflict (book, hash, part) do update set bytes = excluded.bytes;

  if (select count(*) * chunk_size < file_size from kassa.chunks c where c.book = book_id and c.hash = file_hash) then
    return '{"status": "partial"}';
  elsif asked ->> 'key_id' is null
        and (select encode(sha256(string_agg(c.bytes, ''::bytea order by c.part)), 'hex') <> file_hash
             from kassa.chunks c where c.book = book_id and c.hash = file_hash) then
    delete from kassa.files f where f.book = book_id and f.hash = file_hash;
    return '{"status": "damaged"}';
  end if;
  update kassa.files f set whole = true where f.book = book_id and f.hash = file_hash;
  perform kassa.lock_book(book_id);
  perform kassa.raise_version(book_id); -- The ring tells the devices that wait for this file.
  return '{"status": "whole"}';
end $$;

revoke all on all tables in schema kassa from public, anon, authenticated, service_role;
revoke all on all functions in schema kassa from public, anon, authenticated, service_role;
grant execute on function kassa.may_listen to authenticated;

do $$
declare
  name text;
begin
  foreach name in array array['get_account_key', 'put_account_key', 'get_book', 'put_book_key', 'replace_book_key',
                              'accept_invitation']
  loop
    execute format('revoke all on function public.%I(jsonb) from public, anon, authenticated, service_role', name);
    execute format('grant execute on function public.%I(jsonb) to authenticated', name);
  end loop;
end $$;
