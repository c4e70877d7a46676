-- What the calls share. These run inside the calls, with their rights and their empty search path.

create function kassa.fail(status integer, word text, sentence text) returns void
language plpgsql stable as $$
begin
  raise exception using errcode = 'PT' || status, message = word, detail = sentence;
end $$;

-- This runs twice for each entry of a push, and takes a fifth of the time of one regular expression.
create function kassa.to_id(value jsonb) returns uuid
language sql immutable as $$
  select case when value #>> '{}' like '________-____-____-____-____________'
                   and value #>> '{}' not like '%-%-%-%-%-%' and (value #>> '{}') collate "C" !~ '[^-0-9a-f]'
              then (value #>> '{}')::uuid end
$$;

create function kassa.to_version(value jsonb) returns bigint
language sql immutable as $$
  select case when jsonb_typeof(value) = 'number' and value::text collate "C" !~ '[^0-9]' and value < '1e18'
              then value::bigint end
$$;

create function kassa.is_type(name text) returns boolean
language sql immutable as $$
  select name collate "C" ~ '^[a-z][a-z_]*$' and length(name) <= 40
$$;

create function kassa.seconds(moment timestamptz) returns bigint
language sql stable as $$
  select floor(date_part('epoch', moment))::bigint
$$;

create function kassa.hash(secret text) returns bytea
language sql stable as $$
  select sha256(convert_to(secret, 'UTF8'))
$$;

-- Unlike jsonb_strip_nulls, this leaves the inside of each value alone.
create function kassa.without_nulls(fields jsonb) returns jsonb
language plpgsql immutable as $$
begin
  if not fields @? 'strict $.* ? (@ == null)' then
    return fields;
  end if;
  return fields - array(select key from jsonb_each(fields) where value = 'null');
end $$;

create function kassa.required_id(request jsonb, name text) returns uuid
language plpgsql stable as $$
declare
  id uuid := kassa.to_id(request -> name);
begin
  if id is null then
    perform kassa.fail(400, 'bad_request', format('"%s" must be a lower-case UUID.', name));
  end if;
  return id;
end $$;

-- Every call starts here.
create function kassa.admit(request jsonb) returns jsonb
language plpgsql stable as $$
begin
  if not exists (select from auth.users u where u.id = auth.uid()) then
    perform kassa.fail(401, 'not_signed_in', 'Sign in first.');
  end if;
  -- Supabase Lite passes a JSON argument as a JSON string.
  if jsonb_typeof(request) = 'string' then
    request := (request #>> '{}')::jsonb;
  end if;
  if kassa.to_version(request -> 'protocol') is null then
    perform kassa.fail(400, 'bad_request', 'The request must be an object with a "protocol" number.');
  elsif request -> 'protocol' <> '1' then
    perform kassa.fail(400, 'unsupported_protocol', 'This server speaks protocol 1 and needs an upgrade.');
  end if;
  return request;
end $$;

create function kassa.role_in(book_id uuid) returns text
language plpgsql stable as $$
declare
  membership kassa.members;
begin
  select * into membership from kassa.members m where m.book = book_id and m.member = auth.uid();
  if not found then
    perform kassa.fail(403, 'not_member', 'You are not a member of this book.');
  elsif membership.ended = 'removed' then
    perform kassa.fail(403, 'removed', 'You are no longer a member of this book.');
  elsif membership.ended = 'book_deleted' then
    perform kassa.fail(403, 'book_deleted', 'The owner deleted this book from the server.');
  end if;
  return membership.role;
end $$;

-- Returns the caller's role. A stranger never gets the lock, and the role may change while we wait for it.
create function kassa.lock_book(book_id uuid) returns text
language plpgsql as $$
begin
  perform kassa.role_in(book_id);
  perform from kassa.books b where b.id = book_id for update;
  return kassa.role_in(book_id);
end $$;

create function kassa.lock_own_book(book_id uuid) returns void
language plpgsql as $$
begin
  if kassa.lock_book(book_id) <> 'owner' then
    perform kassa.fail(403, 'not_owner', 'Only the owner of the book may do this.');
  end if;
end $$;

-- Needs the book's lock, which makes commit order the same as version order.
create function kassa.raise_version(book_id uuid) returns bigint
language plpgsql as $$
declare
  raised bigint;
begin
  update kassa.books b set version = b.version + 1 where b.id = book_id returning b.version into raised;
  insert into kassa.versions (book, version) values (book_id, raised);
  perform realtime.send(jsonb_build_object('v', raised), 'changed', 'book:' || book_id, true);
  return raised;
end $$;

create function kassa.head(book_id uuid) returns jsonb
language plpgsql stable as $$
begin
  return (select jsonb_build_object('version', v.version, 'token', v.token)
          from kassa.versions v where v.book = book_id order by v.version desc limit 1);
end $$;

create function kassa.check_head(book_id uuid, head jsonb) returns void
language plpgsql stable as $$
declare
  heard bigint := kassa.to_version(head -> 'version');
begin
  if head is null or head = 'null' then
    return;
  elsif heard is null or jsonb_typeof(head -> 'token') is distinct from 'string' then
    perform kassa.fail(400, 'bad_request', '"head" must be null or have a "version" and a "token".');
  elsif not exists (select from kassa.versions v
                    where v.book = book_id and v.version = heard and v.token::text = head ->> 'token') then
    perform kassa.fail(409, 'timeline_changed', 'The server has lost changes that this device has seen.');
  end if;
end $$;

create type kassa.wire_record as (
  type text, id uuid, version bigint, fields jsonb, deleted boolean, created_by uuid, created_at bigint
);

create function kassa.to_wire(r kassa.records) returns kassa.wire_record
language sql stable as $$
  select row(r.type, r.id, r.version, r.fields, r.deleted_at is not null, r.created_by,
             kassa.seconds(r.created_at))::kassa.wire_record
$$;
