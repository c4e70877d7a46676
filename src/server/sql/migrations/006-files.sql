-- The contents of attachments, in chunks of 256 KiB under their SHA-256.

create table kassa.files (
  book uuid not null,
  hash text collate "C" not null,
  size integer not null,
  whole boolean not null default false,
  primary key (book, hash)
);

create table kassa.chunks (
  book uuid not null,
  hash text collate "C" not null,
  part integer not null,
  bytes bytea not null,
  primary key (book, hash, part),
  foreign key (book, hash) references kassa.files on delete cascade
);
-- Photos and PDFs are compressed already.
alter table kassa.chunks alter column bytes set storage external;

alter table kassa.files enable row level security;
alter table kassa.chunks enable row level security;

-- Like lock_book, but a push never waits for this one. Whoever needs both takes this one first.
create function kassa.lock_files(book_id uuid) returns text
language plpgsql as $$
begin
  perform kassa.role_in(book_id);
  perform pg_advisory_xact_lock(hashtextextended('kassa.files ' || book_id, 0));
  return kassa.role_in(book_id);
end $$;

create function kassa.required_hash(value jsonb) returns text
language plpgsql stable as $$
begin
  if (jsonb_typeof(value) = 'string' and (value #>> '{}') collate "C" ~ '^[0-9a-f]{64}$') is not true then
    perform kassa.fail(400, 'bad_request', 'A hash must be a SHA-256 in lower-case hexadecimal.');
  end if;
  return value #>> '{}';
end $$;

create function public.find_files(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  hashes text[];
begin
  perform kassa.role_in(book_id);
  if jsonb_typeof(asked -> 'hashes') is distinct from 'array' then
    perform kassa.fail(400, 'bad_request', '"hashes" must be an array.');
  elsif jsonb_array_length(asked -> 'hashes') > 500 then
    perform kassa.fail(413, 'too_large', 'A call may ask for 500 files.');
  end if;
  hashes := array(select kassa.required_hash(value) from jsonb_array_elements(asked -> 'hashes'));
  return jsonb_build_object('files', coalesce((
    select jsonb_object_agg(f.hash, jsonb_build_object('size', f.size) || case
             when f.whole then '{"whole": true}'
             else jsonb_build_object('whole', false, 'parts', array(
               select c.part from kassa.chunks c where c.book = f.book and c.hash = f.hash order by c.part)) end)
    from kassa.files f where f.book = book_id and f.hash = any (hashes)), '{}'));
end $$;

create function public.put_chunk(request jsonb) returns jsonb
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
  elsif (select encode(sha256(string_agg(c.bytes, ''::bytea order by c.part)), 'hex') <> file_hash
         from kassa.chunks c where c.book = book_id and c.hash = file_hash) then
    delete from kassa.files f where f.book = book_id and f.hash = file_hash;
    return '{"status": "damaged"}';
  end if;
  update kassa.files f set whole = true where f.book = book_id and f.hash = file_hash;
  perform kassa.lock_book(book_id);
  perform kassa.raise_version(book_id); -- The ring tells the devices that wait for this file.
  return '{"status": "whole"}';
end $$;

create function public.get_chunk(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  file_hash text;
  data bytea;
begin
  perform kassa.role_in(book_id);
  file_hash := kassa.required_hash(asked -> 'hash');
  select c.bytes into data from kassa.files f join kassa.chunks c using (book, hash)
  where f.book = book_id and f.hash = file_hash and f.whole and c.part = kassa.to_version(asked -> 'part');
  if not found then
    perform kassa.fail(404, 'chunk_unknown', 'The server has no whole file with such a chunk.');
  end if;
  return jsonb_build_object('data', replace(encode(data, 'base64'), E'\n', ''));
end $$;
