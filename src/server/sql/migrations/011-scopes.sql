-- A record that changes its scope is created in one book and retracted from the other.

-- Removes the records with their history, and leaves a record of type "retraction" with the same ID for each.
-- A record with another version than "base" stays, so that the device can carry the change over first.
create function kassa.retract_entries(book_id uuid, entries jsonb) returns json
language plpgsql set enable_seqscan = off as $$
declare
  stamp bigint := (kassa.head(book_id) -> 'version')::bigint + 1;
  may_write boolean := kassa.role_in(book_id) <> 'viewer';
  results json;
  stale json;
  removed uuid[];
begin
  with judged as materialized (
    select e.n, e.given_key, e.type, e.id, r.version, kassa.to_wire(r) as wire,
           case when not may_write or not e.valid then 'refused' when r.version is null then 'ignored'
                when r.version <> e.base then 'stale' else 'applied' end as status
    from kassa.read_entries((select jsonb_agg(entry || '{"op": "edit"}') from jsonb_array_elements(entries) entry)) e
    left join kassa.records r on r.book = book_id and r.type = e.type and r.id = e.id
  ), deleted as (
    delete from kassa.records r using judged j
    where j.status = 'applied' and r.book = book_id and r.type = j.type and r.id = j.id
  )
  select json_agg(json_build_object('key', given_key, 'status', status, 'version', version) order by n),
         coalesce(json_agg(wire) filter (where status = 'stale'), '[]'),
         array_agg(distinct id) filter (where status = 'applied')
  into results, stale, removed from judged;

  if removed is not null then
    update kassa.sync_log l set change = null, size = 0
    where l.book = book_id and l.change is not null and l.record = any (removed);
    insert into kassa.records (book, type, id, version, fields, size, created_by, edited_by)
    select book_id, 'retraction', id, stamp, '{}', 2, auth.uid(), auth.uid() from unnest(removed) id
    on conflict (book, type, id) do update set version = stamp, created_by = auth.uid();
    perform kassa.raise_version(book_id);
  end if;
  return json_build_object('head', kassa.head(book_id), 'version', case when removed is not null then stamp end,
                           'results', results, 'records', stale);
end $$;

alter function kassa.sync_push(jsonb) rename to push_changes;

-- An entry with "yield" is ignored if the book has its record, like the create of a derived ID.
create function kassa.push_yielding_changes(book_id uuid, request jsonb) returns json
language plpgsql set enable_seqscan = off as $$
declare
  ignored bigint[];
  existing jsonb;
  answer jsonb;
begin
  select array_agg(e.n), jsonb_agg(kassa.to_wire(r)) into ignored, existing
  from kassa.read_entries(request -> 'entries') e
  join kassa.records r on r.book = book_id and r.type = e.type and r.id = e.id
  where e.valid and request -> 'entries' -> (e.n::integer - 1) -> 'yield' = 'true'
    and not exists (select from kassa.sync_log l where l.book = book_id and l.key = e.key);
  if ignored is null then
    return kassa.push_changes(request);
  end if;

  -- Without "op" an entry is refused, which keeps its position in the results.
  answer := kassa.push_changes(jsonb_set(request, '{entries}', (
    select jsonb_agg(case when n = any (ignored) then entry - 'op' else entry end order by n)
    from jsonb_array_elements(request -> 'entries') with ordinality as given (entry, n))));
  return answer || jsonb_build_object('records', (answer -> 'records') || existing, 'results', (
    select jsonb_agg(case when n = any (ignored) then result - 'reason' || '{"status": "ignored"}' else result end
                     order by n)
    from jsonb_array_elements(answer -> 'results') with ordinality as given (result, n)));
end $$;

create function kassa.sync_push(request jsonb) returns json
language plpgsql as $$
declare
  book_id uuid := kassa.required_id(request, 'book');
  entries jsonb := request -> 'entries';
begin
  if jsonb_typeof(entries) is distinct from 'array' or jsonb_array_length(entries) > 500 then
    return kassa.push_changes(request);
  elsif entries -> 0 ->> 'op' = 'retract' and not jsonb_path_exists(entries, '$[*] ? (!(@.op == "retract"))') then
    perform kassa.check_head(book_id, request -> 'head');
    return kassa.retract_entries(book_id, entries);
  elsif entries @> '[{"yield": true}]' then
    return kassa.push_yielding_changes(book_id, request);
  end if;
  return kassa.push_changes(request);
end $$;

alter function kassa.sync_all(jsonb) rename to pull_changes;

-- The answer names the caller's private book and its version, so that a device pulls that only when it must.
create function kassa.sync_all(request jsonb) returns json
language plpgsql stable as $$
declare
  answer json := kassa.pull_changes(request);
  private_book json := (select json_build_object('book', b.id, 'version', b.version) from kassa.books b
                        where b.id = kassa.find_private_book(kassa.required_id(request, 'book')));
begin
  if private_book is null then
    return answer;
  end if;
  return left(answer::text, -1) || ', "private": ' || private_book || '}';
end $$;

-- The member's other devices learn of a new private book by the pull that this rings for.
create function kassa.ring_parent() returns trigger
language plpgsql as $$
begin
  perform kassa.raise_version(new.parent);
  return null;
end $$;

create trigger ring_parent after update of parent on kassa.books
for each row when (new.parent is not null and old.parent is null) execute function kassa.ring_parent();

revoke all on function kassa.retract_entries, kassa.push_yielding_changes, kassa.sync_push, kassa.sync_all,
  kassa.ring_parent
from public, anon, authenticated, service_role;
