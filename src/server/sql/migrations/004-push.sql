-- sync_push. A batch is judged, merged and written as a set, in one statement.

create function kassa.read_entries(entries jsonb)
returns table (n bigint, given_key jsonb, key uuid, type text, id uuid, creates boolean, base bigint,
               sets jsonb, seen jsonb, deletes boolean, purges boolean, valid boolean)
language sql stable as $$
  with parsed as materialized (
    select n, e -> 'key' as given_key, kassa.to_id(e -> 'key') as key, e ->> 'type' as type,
           kassa.to_id(e -> 'id') as id, e ->> 'op' as op,
           kassa.to_version(coalesce(nullif(e -> 'base', 'null'), '0')) as base,
           coalesce(nullif(e -> 'set', 'null'), '{}') as sets,
           coalesce(nullif(e -> 'seen', 'null'), '{}') as seen,
           nullif(e -> 'deleted', 'null') as deleted,
           coalesce(nullif(e -> 'purge', 'null'), 'false') as purge,
           jsonb_typeof(e -> 'type') = 'string' as named
    from jsonb_array_elements(entries) with ordinality as given (e, n)
  ), repeated as (
    select n
    from (select n, row_number() over (partition by id, type collate "C" order by n) as of_record,
                 row_number() over (partition by key order by n) as of_key
          from parsed) counted
    where of_record > 1 or of_key > 1
  )
  select n, given_key, key, type, id, op = 'create', base, sets,
         case when op = 'create' then '{}' else seen end, deleted = 'true', purge = 'true',
         (key is not null and id is not null and base is not null and op in ('create', 'edit')
          and named and kassa.is_type(type) and type not in ('member', 'history')
          and jsonb_typeof(sets) = 'object' and jsonb_typeof(seen) = 'object'
          and (deleted is null or jsonb_typeof(deleted) = 'boolean')
          and (purge = 'false' or (purge = 'true' and deleted = 'true'))
          and n not in (select n from repeated)) is true
  from parsed
$$;

-- Stamps what it writes with "stamp". "stale" names the records that the answer must carry.
create function kassa.apply_entries(book_id uuid, entries jsonb, may_write boolean, stamp bigint,
                                    out results json, out wrote boolean,
                                    out stale_types text[], out stale_ids uuid[])
language plpgsql as $$
declare
  caller uuid := auth.uid();
begin
  -- "offset 0" keeps each look-up an index probe, whatever the statistics say.
  with judged as materialized (
    select e.*, r.version as stored_version, r.fields as stored, r.writers, r.created_by, r.edited_by,
           r.deleted_by, r.deleted_at, r.deleted_at is not null as trashed,
           case when not e.valid then 'invalid'
                when l.key is not null then 'replayed'
                when not may_write then 'read_only'
                when r.version is null and not e.creates then 'missing'
                when r.version is not null and r.fields is null then 'ignored'
                when r.version is not null and e.creates and substr(e.id::text, 15, 1) = '5' then 'ignored'
           end as verdict,
           case when e.valid and not e.purges
                then kassa.without_nulls(coalesce(r.fields || e.sets, e.sets)) end as merged
    from kassa.read_entries(entries) e
    left join lateral (select * from kassa.records s
                       where s.book = book_id and s.type = e.type and s.id = e.id offset 0) r on true
    left join lateral (select s.key from kassa.sync_log s
                       where s.book = book_id and s.key = e.key offset 0) l on true
  ), decided as materialized (
    select j.*, measured.size, coalesce(j.deletes, j.trashed) as ends_trashed,
           coalesce(j.verdict, case when measured.size > 262144 and j.sets <> '{}'
                                    then 'too_large' else 'applied' end) as outcome
    from judged j, lateral (select coalesce(octet_length(j.merged::text), 0) as size offset 0) measured
  ), applied as not materialized (
    select * from decided where outcome = 'applied'
  ), changed_fields as materialized (
    select a.n, a.type, a.id, f.key as field, f.value as new, was.old,
           was.old <> coalesce(a.seen -> f.key, 'null') as unseen,
           coalesce((a.writers ->> f.key)::uuid, a.created_by) as writer
    from (select * from applied where stored is not null and not purges offset 0) a,
         jsonb_each(a.sets) f, lateral (select coalesce(a.stored -> f.key, 'null') as old) was
    where was.old <> f.value
  ), changes as materialized (
    -- One object keyed by position, as a join of two CTEs could become a nested loop.
    select jsonb_object_agg(n, change) as by_entry
    from (select n, jsonb_build_object('old', jsonb_object_agg(field, old),
                                       'new', jsonb_object_agg(field, new),
                                       'writers', jsonb_object_agg(field, caller)) as change
          from changed_fields group by n) grouped
  ), writes as materialized (
    select a.*, (select by_entry from changes) -> a.n::text as change from applied a
  ), conflicts as materialized (
    select gen_random_uuid() as id,
           kassa.without_nulls(jsonb_build_object(
             'type', type, 'record', id, 'field', field, 'kept', kept, 'displaced', displaced,
             'kept_by', kept_by, 'displaced_by', displaced_by)) as fields
    from (select type, id, field, new, old, caller, writer from changed_fields where unseen
          union all
          select type, id, 'deleted', 'true', 'false', deleted_by, caller from applied
          where trashed and deletes is null and sets <> '{}'
          union all
          select type, id, 'deleted', 'true', 'false', caller, edited_by from applied
          where deletes and not purges and type <> 'conflict' and stored <> kassa.without_nulls(seen)
         ) crossed (type, id, field, kept, displaced, kept_by, displaced_by)
  ), written as (
    insert into kassa.records (book, type, id, version, fields, size, writers, created_by, edited_by,
                               deleted_by, deleted_at)
    select book_id, type, id, stamp, merged, size,
           case when purges then '{}' else coalesce(writers || (change -> 'writers'), writers, '{}') end,
           caller, case when change is null then coalesce(edited_by, caller) else caller end,
           case when ends_trashed then coalesce(deleted_by, caller) end,
           case when ends_trashed then coalesce(deleted_at, now()) end
    from writes
    union all
    select book_id, 'conflict', id, stamp, fields, octet_length(fields::text), '{}', caller, caller, null, null
    from conflicts
    on conflict (book, type, id) do update
    set version = stamp, fields = excluded.fields, size = excluded.size, writers = excluded.writers,
        edited_by = excluded.edited_by, updated_at = now(),
        deleted_by = excluded.deleted_by, deleted_at = excluded.deleted_at
  ), logged as (
    insert into kassa.sync_log (book, key, version, type, record, change, size, created_by)
    select book_id, key, stamp, type, id, history, coalesce(octet_length(history::text), 0), caller
    from (select key, type, id,
                 case when stored is not null and (change is not null or ends_trashed <> trashed)
                      then kassa.without_nulls(jsonb_build_object(
                        'type', type, 'record', id,
                        'old', coalesce(change -> 'old', '{}'), 'new', coalesce(change -> 'new', '{}'),
                        'deleted', nullif(ends_trashed, trashed))) end as history
          from writes offset 0) described
  ), stale as (
    select type, id from decided
    where outcome in ('replayed', 'ignored') or (outcome = 'applied' and coalesce(stored_version, 0) <> base)
    union all
    select 'conflict', id from conflicts
  )
  select (select coalesce(json_agg(
                   case when outcome in ('applied', 'replayed', 'ignored')
                        then json_build_object('key', given_key, 'status', outcome)
                        else json_build_object('key', given_key, 'status', 'refused', 'reason', outcome) end
                   order by n), '[]')
          from decided),
         exists (select from writes), array_agg(type), array_agg(id)
  into results, wrote, stale_types, stale_ids
  from stale;
end $$;

create function public.sync_push(request jsonb) returns json
language plpgsql security definer
set search_path = '' set jit = off set enable_seqscan = off set plan_cache_mode = force_generic_plan as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  entries jsonb := asked -> 'entries';
  may_write boolean := kassa.lock_book(book_id) <> 'viewer';
  batch record;
  stamp bigint;
begin
  if jsonb_typeof(entries) is distinct from 'array' then
    perform kassa.fail(400, 'bad_request', '"entries" must be an array.');
  elsif jsonb_array_length(entries) > 500 then
    perform kassa.fail(413, 'too_large', 'A push takes at most 500 entries.');
  end if;
  perform kassa.check_head(book_id, asked -> 'head');

  select * into batch
  from kassa.apply_entries(book_id, entries, may_write, (kassa.head(book_id) -> 'version')::bigint + 1);

  update kassa.books b set uploaded = true
  where b.id = book_id and not b.uploaded and may_write and asked -> 'uploaded' = 'true';
  if found or batch.wrote then
    stamp := kassa.raise_version(book_id);
  end if;

  return json_build_object(
    'head', kassa.head(book_id), 'version', stamp, 'results', batch.results,
    'records', (select coalesce(json_agg(stored.wire), '[]')
                from unnest(batch.stale_types, batch.stale_ids) as stale (type, id),
                     lateral (select kassa.to_wire(r) as wire from kassa.records r
                              where r.book = book_id and r.type = stale.type and r.id = stale.id
                              offset 0) stored));
end $$;
