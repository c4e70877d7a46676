-- sync_all. Everything here is STABLE, so that one call reads from one snapshot. The answer is json
-- rather than jsonb, which would rebuild every record at each level of nesting.

-- Cuts all versions into spans that are in turn other devices' and the caller's own, and returns where each
-- begins and the last one ends. A pull can so step over a whole upload without reading it.
create function kassa.span_edges(own bigint[]) returns bigint[]
language plpgsql immutable as $$
begin
  return 0::bigint
         || array(select unnest(array[lower(span), upper(span)])
                  from unnest((select range_agg(int8range(v, v + 1)) from unnest(own) v)) span)
         || 9223372036854775807;
end $$;

-- One type's part of the answer. The page ends after 1,000 records, or once it has used up "room" bytes.
create function kassa.page(book_id uuid, wanted text, after_version bigint, after_id uuid, edges bigint[],
                           head bigint, inout room bigint, out more boolean, out page json)
language plpgsql stable as $$
declare
  highest_id constant uuid := 'ffffffff-ffff-ffff-ffff-ffffffffffff';
begin
  with spans as materialized (
    select n % 2 = 0 as own, greatest(edges[n] - 1, after_version) as from_version,
           case when edges[n] > after_version then highest_id else after_id end as from_id, edges[n + 1] as below
    from generate_series(1, cardinality(edges) - 1) n where edges[n + 1] > after_version
  ), candidates as (
    select walked.* from spans s, lateral (
      (select r.version, r.id, r.deleted_at is not null as deleted, r.size, kassa.to_wire(r) as wire
       from kassa.records r
       where not s.own and wanted <> 'history' and r.book = book_id and r.type = wanted and r.version > 0
         and (r.version, r.id) > (s.from_version, s.from_id) and r.version < s.below
       order by r.version, r.id limit 1001)
      union all
      (select r.version, r.id, true, r.size, kassa.to_wire(r)
       from kassa.records r
       where s.own and r.book = book_id and r.type = wanted and r.deleted_at is not null
         and (r.version, r.id) > (s.from_version, s.from_id) and r.version < s.below
       order by r.version, r.id limit 1001)
      union all
      (select l.version, l.key, false, l.size,
              row('history', l.key, l.version, l.change, false, l.created_by,
                  kassa.seconds(l.created_at))::kassa.wire_record
       from kassa.sync_log l
       where not s.own and wanted = 'history' and l.book = book_id and l.change is not null
         and (l.version, l.key) > (s.from_version, s.from_id) and l.version < s.below
       order by l.version, l.key limit 1001)
    ) walked limit 1001
  ), measured as (
    select *, row_number() over so_far <= 1000 and sum(size) over so_far - size < room as fits
    from candidates window so_far as (rows unbounded preceding)
  ), gathered as (
    select json_agg(wire) filter (where fits and not deleted) as upserts,
           json_agg(wire) filter (where fits and deleted) as deletes,
           max(version) filter (where fits) as last_version,
           (array_agg(id))[count(*) filter (where fits)] as last_id,
           coalesce(sum(size) filter (where fits), 0) as used,
           coalesce(bool_or(not fits), false) as cut
    from measured
  )
  select room - used, cut, json_build_object(
    'upserts', coalesce(upserts, '[]'), 'deletes', coalesce(deletes, '[]'),
    'cursor', case when cut then json_build_object('version', coalesce(last_version, after_version),
                                                   'id', coalesce(last_id, after_id))
                   else json_build_object('version', head, 'id', highest_id) end)
  into room, more, page
  from gathered;
end $$;

-- The planner settings pin the walk to its index, whatever the statistics say.
create function public.sync_all(request jsonb) returns json
language plpgsql stable security definer
set search_path = '' set jit = off set enable_seqscan = off set enable_sort = off
set plan_cache_mode = force_generic_plan as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  held text := kassa.role_in(book_id);
  head jsonb := kassa.head(book_id);
  listed jsonb := coalesce(nullif(asked -> 'own', 'null'), '[]');
  own bigint[];
  edges bigint[];
  wanted record;
  part record;
  room bigint := 8 * 1024 * 1024;
  more boolean := false;
  names text[];
  pages json[];
begin
  if jsonb_typeof(asked -> 'cursors') is distinct from 'object' or jsonb_typeof(listed) <> 'array' then
    perform kassa.fail(400, 'bad_request', '"cursors" must be an object and "own" an array.');
  elsif (select count(*) from jsonb_object_keys(asked -> 'cursors')) > 100 then
    perform kassa.fail(413, 'too_large', 'A pull takes at most 100 types.');
  end if;
  own := array(select kassa.to_version(value) from jsonb_array_elements(listed));
  if array_position(own, null) is not null then
    perform kassa.fail(400, 'bad_request', '"own" must list versions.');
  end if;
  perform kassa.check_head(book_id, asked -> 'head');
  edges := kassa.span_edges(own);

  for wanted in
    select key as type, kassa.to_version(place -> 'version') as version, kassa.to_id(place -> 'id') as id
    from jsonb_each(asked -> 'cursors'),
         coalesce(nullif(value, 'null'), '{"version": 0, "id": "00000000-0000-0000-0000-000000000000"}') place
  loop
    if not kassa.is_type(wanted.type) or wanted.version is null or wanted.id is null then
      perform kassa.fail(400, 'bad_request', '"cursors" must map types to null or a "version" and an "id".');
    end if;
    part := kassa.page(book_id, wanted.type, wanted.version, wanted.id, edges, (head -> 'version')::bigint, room);
    room := part.room;
    more := more or part.more;
    names := array_append(names, wanted.type);
    pages := array_append(pages, part.page);
  end loop;

  return json_build_object(
    'head', head, 'role', held, 'more', more,
    'uploaded', (select b.uploaded from kassa.books b where b.id = book_id),
    'types', (select coalesce(json_object_agg(name, page), '{}') from unnest(names, pages) t (name, page)));
end $$;
