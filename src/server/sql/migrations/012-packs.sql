-- A pack is a record that holds many new bookings, compressed and encrypted together. Before one of them can be
-- changed, a device replaces the pack by ordinary records.

-- The bookings of each pack. A row outlives its pack, because it has the idempotency key of the create.
create table kassa.packed_bookings (
  book uuid not null,
  id uuid not null,
  pack uuid not null,
  key uuid not null,
  created_at timestamptz not null default now(),
  size smallint not null default 0, -- for the triggers
  primary key (book, id, pack)
);
alter table kassa.packed_bookings enable row level security;

-- Ciphertext does not compress.
alter table kassa.records alter column fields set storage external;

create trigger count_inserted after insert on kassa.packed_bookings referencing new table as added
for each statement execute function kassa.count_added_rows();
create trigger count_deleted after delete on kassa.packed_bookings referencing old table as removed
for each statement execute function kassa.count_removed_rows();

create function kassa.has_record(book_id uuid, record_type text, record_id uuid) returns boolean
language sql stable as $$
  select exists (select from kassa.records r where r.book = book_id and r.type = record_type and r.id = record_id)
$$;

-- "members" has 32 bytes for each booking: its ID and the key of its create.
create function kassa.read_pack_members(packs jsonb) returns table (pack uuid, id uuid, key uuid)
language sql stable as $$
  select p.pack, encode(substring(p.members from start for 16), 'hex')::uuid,
         encode(substring(p.members from start + 16 for 16), 'hex')::uuid
  from (select (e ->> 'id')::uuid as pack, decode(e ->> 'members', 'base64') as members
        from jsonb_array_elements(packs) e offset 0) p,
       generate_series(1, length(p.members), 32) start
$$;

-- Takes all packs or none. It takes none if the book knows one of the bookings or keys, and the device then sends
-- ordinary entries.
create function kassa.push_packs(book_id uuid, packs jsonb) returns bigint
language plpgsql set jit = off set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
declare
  stamp bigint := (kassa.head(book_id) -> 'version')::bigint + 1;
  -- A first upload has neither, which spares two look-ups for each booking.
  has_bookings boolean := exists (select from kassa.records r where r.book = book_id and r.type = 'booking');
  has_logged_bookings boolean := has_bookings
                                 or exists (select from kassa.sync_log l where l.book = book_id and l.type = 'booking');
begin
  if jsonb_typeof(packs) is distinct from 'array' or packs = '[]'
     or exists (select from jsonb_array_elements(packs) p
                where kassa.to_id(p -> 'id') is null or jsonb_typeof(p -> 'data') is distinct from 'string'
                   or jsonb_typeof(p -> 'members') is distinct from 'string') then
    perform kassa.fail(400, 'bad_request', '"packs" must list objects with "id", "members" and "data".');
  elsif jsonb_array_length(packs) > 10
        or exists (select from jsonb_array_elements(packs) p
                   where octet_length(p ->> 'members') > 21336 -- the Base64 of 500 members
                      or octet_length(p ->> 'data') > 1000000) then
    perform kassa.fail(413, 'too_large', 'A push takes at most 10 packs of 500 bookings and 1 MB each.');
  elsif kassa.role_in(book_id) = 'viewer' or exists (select from kassa.books b where b.id = book_id and b.key_id is null) then
    return null;
  end if;

  -- "offset 0" keeps each look-up an index probe, whatever the statistics say.
  with members as materialized (
    select * from kassa.read_pack_members(packs)
  )
  insert into kassa.packed_bookings (book, id, pack, key)
  select book_id, id, pack, key from members
  where not exists (
    select from members m
    where (has_bookings
           and exists (select from kassa.records r where r.book = book_id and r.type = 'booking' and r.id = m.id offset 0))
       or (has_logged_bookings and exists (select from kassa.sync_log l where l.book = book_id and l.key = m.key offset 0))
       or exists (select from kassa.packed_bookings b
                  where b.book = book_id and b.id = m.id and (b.key = m.key or kassa.has_record(book_id, 'pack', b.pack))
                  offset 0))
  order by id;
  if not found then
    return null;
  end if;

  insert into kassa.records (book, type, id, version, fields, size, created_by, edited_by)
  select book_id, 'pack', kassa.to_id(p -> 'id'), stamp,
         jsonb_build_object('data', p -> 'data', 'count', length(decode(p ->> 'members', 'base64')) / 32),
         octet_length(p ->> 'data'), auth.uid(), auth.uid()
  from jsonb_array_elements(packs) p;
  return kassa.raise_version(book_id);
end $$;

-- Returns up to 10 of the packs that hold the entries' bookings, or null. It also logs the keys of creates that
-- were applied in a pack, which makes a repeat of one a replay.
create function kassa.find_packs(book_id uuid, entries jsonb) returns json
language plpgsql set jit = off set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
declare
  packs json;
begin
  with hits as materialized (
    select b.*, b.key::text = e ->> 'key' as is_repeat
    from jsonb_array_elements(entries) e,
         lateral (select * from kassa.packed_bookings s
                  where s.book = book_id and s.id = kassa.to_id(e -> 'id') offset 0) b
    where e ->> 'type' = 'booking'
  ), logged as (
    insert into kassa.sync_log (book, key, version, type, record, size, created_by, created_at)
    select book_id, key, 0, 'booking', id, 0, auth.uid(), created_at from hits where is_repeat
    on conflict do nothing
  )
  select json_agg(wire) into packs
  from (select stored.wire
        from (select distinct pack from hits) h,
             lateral (select kassa.to_wire(r) as wire from kassa.records r
                      where r.book = book_id and r.type = 'pack' and r.id = h.pack offset 0) stored
        limit 10) found_packs;
  return packs;
end $$;

alter function kassa.sync_push(jsonb) rename to push_entries;

create function kassa.sync_push(request jsonb) returns json
language plpgsql as $$
declare
  book_id uuid := kassa.required_id(request, 'book');
  entries jsonb := request -> 'entries';
  stamp bigint;
  packs json;
begin
  if request ? 'packs' then
    perform kassa.check_head(book_id, request -> 'head');
    stamp := kassa.push_packs(book_id, request -> 'packs');
    return json_build_object('head', kassa.head(book_id), 'version', stamp);
  elsif entries @> '[{"type": "pack"}]' then
    perform kassa.fail(400, 'bad_request', 'An entry cannot have the type "pack".');
  elsif jsonb_typeof(entries) = 'array' and kassa.role_in(book_id) <> 'viewer'
        and exists (select from kassa.packed_bookings b where b.book = book_id) then
    perform kassa.check_head(book_id, request -> 'head');
    packs := kassa.find_packs(book_id, entries);
  end if;
  return case when packs is null then kassa.push_entries(request) else json_build_object('packs', packs) end;
end $$;

-- The bookings get a new version, because a device may have passed the pack's among the bookings and not yet among
-- the packs.
create function public.unpack_bookings(request jsonb) returns jsonb
language plpgsql security definer
set search_path = '' set jit = off set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  pack_id uuid;
  removed kassa.records;
  stamp bigint;
  booking_count bigint;
begin
  if kassa.lock_book(book_id) = 'viewer' then
    perform kassa.fail(403, 'read_only', 'A viewer cannot change the book.');
  end if;
  perform kassa.check_protocol(book_id, asked);
  pack_id := kassa.required_id(asked, 'pack');
  delete from kassa.records r where r.book = book_id and r.type = 'pack' and r.id = pack_id returning r.* into removed;
  if not found then
    return '{}';
  end if;

  stamp := kassa.raise_version(book_id);
  insert into kassa.records (book, type, id, version, fields, size, created_by, created_at, edited_by)
  select distinct on (b.id) book_id, 'booking', b.id, stamp, kassa.without_nulls(e -> 'set'),
         octet_length((e -> 'set')::text), removed.created_by, removed.created_at, removed.created_by
  from jsonb_array_elements(asked -> 'entries') e,
       lateral (select s.id from kassa.packed_bookings s
                where s.book = book_id and s.id = kassa.to_id(e -> 'id') and s.pack = pack_id offset 0) b
  where jsonb_typeof(e -> 'set') = 'object';
  get diagnostics booking_count = row_count;
  if booking_count <> (removed.fields -> 'count')::bigint then
    perform kassa.fail(400, 'bad_request', '"entries" must have every booking of the pack.');
  end if;
  return '{}';
end $$;

alter function kassa.page rename to read_record_page;

-- A page of packs has at most 10. An odd span of "edges" is not the caller's own.
create function kassa.page(book_id uuid, wanted text, after_version bigint, after_id uuid, edges bigint[],
                           head bigint, inout room bigint, out more boolean, out page json)
language plpgsql stable as $$
declare
  pack kassa.records;
  packs kassa.wire_record[] := '{}';
begin
  -- Most types have nothing new, which one index probe shows.
  if wanted = 'history'
     or (wanted <> 'pack' and exists (select from kassa.records r
                                      where r.book = book_id and r.type = wanted and r.version > 0
                                        and (r.version, r.id) > (after_version, after_id))) then
    select * into room, more, page
    from kassa.read_record_page(book_id, wanted, after_version, after_id, edges, head, room);
    return;
  end if;

  more := false;
  for pack in
    select * from kassa.records r
    where wanted = 'pack' and r.book = book_id and r.type = 'pack' and r.version > 0 and (r.version, r.id) > (after_version, after_id)
      and width_bucket(r.version, edges) % 2 = 1
    order by r.version, r.id limit 11
  loop
    more := cardinality(packs) = 10 or room <= 0;
    exit when more;
    packs := packs || kassa.to_wire(pack);
    room := room - pack.size;
    after_version := pack.version;
    after_id := pack.id;
  end loop;
  page := json_build_object('upserts', packs, 'deletes', '[]'::json, 'cursor', case
    when more then json_build_object('version', after_version, 'id', after_id)
    else json_build_object('version', head, 'id', 'ffffffff-ffff-ffff-ffff-ffffffffffff') end);
end $$;

revoke all on kassa.packed_bookings from public, anon, authenticated, service_role;
revoke all on function kassa.has_record, kassa.read_pack_members, kassa.push_packs, kassa.find_packs, kassa.sync_push,
  kassa.page, public.unpack_bookings
from public, anon, authenticated, service_role;
grant execute on function public.unpack_bookings to authenticated;
