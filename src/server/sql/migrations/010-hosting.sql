-- Private books, the right to create books, quotas, account administration, moved books and restored memberships.

-- A private book has one member, who is or was a member of its parent.
alter table kassa.books
  add column parent uuid,
  add column sole_member uuid,
  add column members_unconfirmed boolean not null default false, -- set by a restore into an empty database
  add unique (parent, sole_member);

alter table kassa.members
  drop constraint members_ended_check,
  add check (ended in ('removed', 'book_deleted', 'book_moved'));

-- An account without a row has the defaults.
create table kassa.account_rights (
  account uuid primary key,
  may_create_books boolean not null default false,
  disabled boolean not null default false
);

-- In bytes. The names are 'account' and 'server'; a quota without a row is the default of kassa.get_quota.
create table kassa.quotas (name text primary key, bytes bigint not null check (bytes > 0));

-- The bytes of each book's records and history. Triggers maintain it, also during a restore.
create table kassa.record_usage (book uuid primary key, bytes bigint not null);

alter table kassa.account_rights enable row level security;
alter table kassa.quotas enable row level security;
alter table kassa.record_usage enable row level security;

-- Accounts

create function kassa.get_first_account() returns uuid
language sql stable as $$
  select u.id from auth.users u order by u.created_at, u.id limit 1
$$;

create function kassa.is_disabled(account_id uuid) returns boolean
language sql stable as $$
  select exists (select from kassa.account_rights r where r.account = account_id and r.disabled)
$$;

create function kassa.may_create_books(account_id uuid) returns boolean
language sql stable as $$
  select account_id = kassa.get_first_account()
         or exists (select from kassa.account_rights r where r.account = account_id and r.may_create_books)
$$;

create function kassa.check_enabled() returns void
language plpgsql stable as $$
begin
  if kassa.is_disabled(auth.uid()) then
    perform kassa.fail(403, 'account_disabled', 'This account has been disabled on the server.');
  end if;
end $$;

create function kassa.check_membership_current(ended text) returns void
language plpgsql stable as $$
begin
  if ended is not null then
    perform kassa.fail(403, ended, case ended
      when 'removed' then 'You are no longer a member of this book.'
      when 'book_deleted' then 'The owner deleted this book from the server.'
      else 'This book has moved to another server. Ask its owner for a new invitation.' end);
  end if;
end $$;

create or replace function kassa.role_in(book_id uuid) returns text
language plpgsql stable as $$
declare
  membership kassa.members;
begin
  perform kassa.check_enabled();
  select * into membership from kassa.members m where m.book = book_id and m.member = auth.uid();
  if not found then
    perform kassa.fail(403, 'not_member', 'You are not a member of this book.');
  end if;
  perform kassa.check_membership_current(membership.ended);
  return membership.role;
end $$;

create or replace function kassa.may_listen(topic text) returns boolean
language sql stable security definer set search_path = '' as $$
  select exists (select from kassa.members m
                 where m.member = auth.uid() and m.ended is null and 'book:' || m.book = topic)
         and not kassa.is_disabled(auth.uid())
$$;

-- Deletes the book's row, and its rows in every table with a column "book" except kassa.members.
create function kassa.erase_book(book_id uuid) returns void
language plpgsql as $$
declare
  relation regclass;
begin
  for relation in
    select c.oid from pg_catalog.pg_class c join pg_catalog.pg_attribute a on a.attrelid = c.oid
    where c.relnamespace = 'kassa'::regnamespace and c.relkind = 'r' and c.relname <> 'members' and a.attname = 'book'
    order by c.relname = 'record_usage'
  loop
    execute format('delete from %s where book = $1', relation) using book_id;
  end loop;
  delete from kassa.books b where b.id = book_id;
end $$;

create or replace function public.delete_book(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  book_id uuid := kassa.required_id(kassa.admit(request), 'book');
begin
  perform kassa.lock_files(book_id);
  perform kassa.lock_own_book(book_id);
  perform kassa.raise_version(book_id); -- The ring makes the other devices ask, and so find out.
  update kassa.members m set ended = 'book_deleted' where m.book = book_id and m.ended is null;
  perform kassa.erase_book(book_id);
  return '{}';
end $$;

-- Ends a membership on behalf of the server's administrator, who has no auth.uid().
create function kassa.end_membership(book_id uuid, user_id uuid) returns void
language plpgsql as $$
declare
  stamp bigint := kassa.raise_version(book_id);
begin
  update kassa.members m set ended = 'removed' where m.book = book_id and m.member = user_id;
  update kassa.records r set version = stamp, updated_at = now(), deleted_at = now()
  where r.book = book_id and r.type = 'member' and r.id = user_id;
  delete from kassa.invitations i where i.book = book_id and user_id in (i.created_by, i.claimed_by) and not i.accepted;
end $$;

-- A null argument leaves that right as it is.
create function kassa.set_rights(account_id uuid, may_create boolean, is_disabled boolean) returns void
language plpgsql as $$
begin
  if not exists (select from auth.users u where u.id = account_id) then
    perform kassa.fail(404, 'account_unknown', 'This server has no such account.');
  elsif account_id = kassa.get_first_account() and not may_create then
    perform kassa.fail(409, 'first_account', 'The first account may always create books.');
  end if;
  insert into kassa.account_rights as r values (account_id, may_create is true, is_disabled is true)
  on conflict (account) do update
  set may_create_books = coalesce(may_create, r.may_create_books), disabled = coalesce(is_disabled, r.disabled);
  delete from kassa.invitations i where is_disabled and i.created_by = account_id and not i.accepted;
end $$;

-- Deletes the account and the books that it owns, and ends its other memberships.
create function kassa.erase_account(account_id uuid) returns void
language plpgsql as $$
declare
  membership kassa.members;
  target record;
begin
  if not exists (select from auth.users u where u.id = account_id) then
    perform kassa.fail(404, 'account_unknown', 'This server has no such account.');
  elsif account_id = kassa.get_first_account() then
    perform kassa.fail(409, 'first_account', 'The first account administers this server and cannot be deleted.');
  end if;
  for membership in
    select m.* from kassa.members m join kassa.books b on b.id = m.book
    where m.member = account_id and (m.ended is null or m.ended = 'book_moved') order by m.book for update of b
  loop
    if membership.role = 'owner' then
      perform kassa.raise_version(membership.book);
      update kassa.members m set ended = 'book_deleted' where m.book = membership.book and m.ended is null;
      perform kassa.erase_book(membership.book);
    else
      perform kassa.end_membership(membership.book, account_id);
    end if;
  end loop;
  for target in
    select c.oid::regclass as relation, a.attname
    from pg_catalog.pg_class c join pg_catalog.pg_attribute a on a.attrelid = c.oid
    where c.relnamespace = 'kassa'::regnamespace and c.relkind = 'r' and a.attname in ('member', 'account')
  loop
    execute format('delete from %s where %I = $1', target.relation, target.attname) using account_id;
  end loop;
  delete from auth.users u where u.id = account_id;
end $$;

-- Quotas

-- A database without the schema "gateway" is a Supabase project. A free one turns read-only at 500 MB, which
-- includes its system tables.
create function kassa.get_quota(quota_name text) returns bigint
language sql stable as $$
  select coalesce((select q.bytes from kassa.quotas q where q.name = quota_name),
                  case when quota_name = 'account' then 10000000000
                       when to_regnamespace('gateway') is null then 400000000 end)
$$;

create view kassa.book_usage as
select b.id as book, m.member as owner,
       coalesce((select u.bytes from kassa.record_usage u where u.book = b.id), 0) as record_bytes,
       coalesce((select sum(f.size) from kassa.files f where f.book = b.id), 0) as file_bytes
from kassa.books b
left join kassa.members m on m.book = b.id and m.role = 'owner' and (m.ended is null or m.ended = 'book_moved');

-- Of the owner's quota and the server's, the one with the fewest bytes left.
create function kassa.measure_storage(book_id uuid, out quota_name text, out used bigint, out quota bigint)
language plpgsql stable as $$
begin
  select measured.* into quota_name, used, quota
  from (select 'account', sum(u.record_bytes + u.file_bytes) as bytes, kassa.get_quota('account') as maximum
        from kassa.book_usage u where u.owner = (select o.owner from kassa.book_usage o where o.book = book_id)
        union all
        select 'server', (select sum(u.record_bytes + u.file_bytes) from kassa.book_usage u), maximum
        from kassa.get_quota('server') maximum where maximum is not null) measured
  order by measured.maximum - measured.bytes limit 1;
end $$;

-- Fails unless the caller may bring the book's storage to its present size. Records may exceed the quota by a
-- tenth, so that bookings and the removal of receipts still sync once files are refused.
create function kassa.check_write(book_id uuid, quota_factor numeric) returns void
language plpgsql stable as $$
declare
  target kassa.books;
  storage record := kassa.measure_storage(book_id);
begin
  select * into target from kassa.books b where b.id = book_id;
  if target.parent is not null then
    perform kassa.role_in(target.parent);
  end if;
  if target.members_unconfirmed and kassa.role_in(book_id) <> 'owner' then
    perform kassa.fail(409, 'members_unconfirmed',
                       'The server was restored from a backup. It takes changes once the book''s owner has synced.');
  end if;
  if storage.used > storage.quota * quota_factor then
    perform kassa.fail(403, 'quota_exceeded', format(
      'The storage quota of %s MB is used up. Remove receipts, or raise it with "kassa-server %s-quota".',
      trim_scale(round(storage.quota / 1e6, 2)), storage.quota_name));
  end if;
end $$;

-- 300 bytes stand for a row's other columns and its index entries.
create function kassa.count_added_rows() returns trigger
language plpgsql as $$
begin
  insert into kassa.record_usage as u select a.book, sum(a.size + 300) from added a group by a.book
  on conflict (book) do update set bytes = u.bytes + excluded.bytes;
  return null;
end $$;

create function kassa.count_removed_rows() returns trigger
language plpgsql as $$
begin
  update kassa.record_usage u set bytes = u.bytes - r.bytes
  from (select book, sum(size + 300) as bytes from removed group by book) r where u.book = r.book;
  return null;
end $$;

create trigger count_inserted after insert on kassa.records referencing new table as added
for each statement execute function kassa.count_added_rows();
create trigger count_new after update on kassa.records referencing new table as added
for each statement execute function kassa.count_added_rows();
create trigger count_old after update on kassa.records referencing old table as removed
for each statement execute function kassa.count_removed_rows();
create trigger count_deleted after delete on kassa.records referencing old table as removed
for each statement execute function kassa.count_removed_rows();
create trigger count_inserted after insert on kassa.sync_log referencing new table as added
for each statement execute function kassa.count_added_rows();
create trigger count_new after update on kassa.sync_log referencing new table as added
for each statement execute function kassa.count_added_rows();
create trigger count_old after update on kassa.sync_log referencing old table as removed
for each statement execute function kassa.count_removed_rows();
create trigger count_deleted after delete on kassa.sync_log referencing old table as removed
for each statement execute function kassa.count_removed_rows();

insert into kassa.record_usage
select book, sum(size + 300)
from (select book, size from kassa.records union all select book, size from kassa.sync_log) counted group by book;

-- A restore has no auth.uid(), and is not limited. Nor is a change of membership.
create function kassa.check_added_rows() returns trigger
language plpgsql as $$
begin
  if auth.uid() is null then
    return null;
  elsif tg_table_name = 'files' then
    perform kassa.check_write(a.book, 1) from added a;
  else
    perform kassa.check_write(a.book, 1.1) from (select book from added where type <> 'member' limit 1) a;
  end if;
  return null;
end $$;

-- Triggers of one event run in the order of their names.
create trigger verify_write after insert on kassa.records referencing new table as added
for each statement execute function kassa.check_added_rows();
create trigger verify_write after insert on kassa.sync_log referencing new table as added
for each statement execute function kassa.check_added_rows();
create trigger verify_write after insert on kassa.files referencing new table as added
for each statement execute function kassa.check_added_rows();

create function public.get_storage(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  book_id uuid := kassa.required_id(kassa.admit(request), 'book');
begin
  perform kassa.role_in(book_id);
  return to_jsonb(kassa.measure_storage(book_id)) - 'quota_name';
end $$;

create function public.delete_files(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  hashes text[];
begin
  if kassa.lock_files(book_id) = 'viewer' then
    perform kassa.fail(403, 'read_only', 'A viewer cannot delete files.');
  elsif jsonb_typeof(asked -> 'hashes') is distinct from 'array' then
    perform kassa.fail(400, 'bad_request', '"hashes" must be an array.');
  elsif jsonb_array_length(asked -> 'hashes') > 500 then
    perform kassa.fail(413, 'too_large', 'A call may delete 500 files.');
  end if;
  hashes := array(select kassa.required_hash(value) from jsonb_array_elements(asked -> 'hashes'));
  delete from kassa.files f where f.book = book_id and f.hash = any (hashes);
  return '{}';
end $$;

-- Books

alter function public.create_book(jsonb) rename to create_unchecked_book;
alter function public.create_unchecked_book(jsonb) set schema kassa;

create function kassa.find_private_book(parent_id uuid) returns uuid
language sql stable as $$
  select b.id from kassa.books b where b.parent = parent_id and b.sole_member = auth.uid()
$$;

create function kassa.create_private_book(request jsonb) returns jsonb
language plpgsql as $$
declare
  book_id uuid := kassa.required_id(request, 'book');
  parent_id uuid := kassa.required_id(request, 'parent');
  answer jsonb;
begin
  perform kassa.lock_book(parent_id);
  if exists (select from kassa.books b where b.id = parent_id and b.parent is not null) then
    perform kassa.fail(403, 'private_book', 'A private book cannot be a parent.');
  elsif kassa.find_private_book(parent_id) is not null then
    return kassa.describe_book(kassa.find_private_book(parent_id));
  elsif exists (select from kassa.books b where b.id = book_id) then
    perform kassa.fail(409, 'book_exists', 'There is another book with this ID.');
  end if;
  answer := kassa.create_unchecked_book(request);
  update kassa.books b set parent = parent_id, sole_member = auth.uid() where b.id = book_id;
  return answer;
end $$;

-- kassa-server sets "kassa.open_signup" for each call.
create function public.create_book(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  former kassa.members;
begin
  perform kassa.check_enabled();
  if asked ->> 'parent' is not null then
    return kassa.create_private_book(asked);
  end if;

  select * into former from kassa.members m where m.book = book_id and m.member = auth.uid() and m.role = 'owner';
  if former.ended = 'book_moved' then
    perform kassa.erase_book(book_id);
  elsif former is null and not kassa.may_create_books(auth.uid())
        and current_setting('kassa.open_signup', true) is distinct from 'on'
        and not exists (select from kassa.books b where b.id = book_id) then
    perform kassa.fail(403, 'book_creation_denied',
                       'This account may not create books on this server. Ask its first account to allow that.');
  end if;
  return kassa.create_unchecked_book(asked);
end $$;

-- A former owner may create a book again. That must not turn the ID of a private book into an ordinary one.
create function kassa.forget_private_owner() returns trigger
language plpgsql as $$
begin
  update kassa.members m set role = 'editor' where m.book = old.id;
  return null;
end $$;

create trigger forget_private_owner after delete on kassa.books
for each row when (old.parent is not null) execute function kassa.forget_private_owner();

create function public.find_private_book(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  parent_id uuid := kassa.required_id(kassa.admit(request), 'parent');
begin
  perform kassa.check_enabled();
  return jsonb_build_object('book', kassa.find_private_book(parent_id));
end $$;

create or replace function public.list_books(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
begin
  perform kassa.admit(request);
  perform kassa.check_enabled();
  return (select jsonb_build_object(
                   'books', coalesce(jsonb_agg(kassa.describe_book(m.book) order by m.book), '[]'))
          from kassa.members m join kassa.books b on b.id = m.book
          where m.member = auth.uid() and m.ended is null and b.parent is null);
end $$;

create function kassa.refuse_private_invitation() returns trigger
language plpgsql as $$
begin
  if exists (select from kassa.books b where b.id = new.book and b.parent is not null) then
    perform kassa.fail(403, 'private_book', 'A private book has one member.');
  end if;
  return new;
end $$;

create trigger refuse_private_invitation before insert on kassa.invitations
for each row execute function kassa.refuse_private_invitation();

-- The records stay. "head" is required so that a late call cannot end a book that was uploaded here anew.
create function public.move_book(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  perform kassa.lock_own_book(book_id);
  perform kassa.check_token(book_id, coalesce(nullif(asked -> 'head', 'null'), '{}'));
  perform kassa.raise_version(book_id);
  update kassa.members m set ended = 'book_moved' where m.book = book_id and m.ended is null;
  delete from kassa.invitations i where i.book = book_id;
  return '{}';
end $$;

-- Restored memberships

alter function kassa.check_head(uuid, jsonb) rename to check_token;

-- The error makes the owner's device call restore_members, even if the backup has all that the device has seen.
create function kassa.check_head(book_id uuid, head jsonb) returns void
language plpgsql stable as $$
begin
  perform kassa.check_token(book_id, head);
  if head <> 'null' and exists (select from kassa.books b where b.id = book_id and b.members_unconfirmed)
     and kassa.role_in(book_id) = 'owner' then
    perform kassa.fail(409, 'timeline_changed', 'The server was restored from a backup.');
  end if;
end $$;

-- "members" has the member records that the device knows as removed or as viewers. Those that are newer than the
-- server's are applied again if the caller is the owner, and else listed as "pending". "created_at" tells a restored
-- membership from one in a book that was uploaded anew.
create function public.restore_members(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  is_owner boolean := kassa.lock_book(book_id) = 'owner';
  lost record;
  pending jsonb := '[]';
begin
  if jsonb_typeof(asked -> 'members') is distinct from 'array' then
    perform kassa.fail(400, 'bad_request', '"members" must be an array.');
  end if;
  for lost in
    select kassa.to_version(known -> 'version') as version, m.member, m.role, known -> 'removed' = 'true' as removed, r.fields ->> 'email' as email
    from jsonb_array_elements(asked -> 'members') known
    join kassa.members m on m.book = book_id and m.member = kassa.to_id(known -> 'user')
    join kassa.records r on r.book = book_id and r.type = 'member' and r.id = m.member
    where m.ended is null and m.member <> auth.uid() and r.version < kassa.to_version(known -> 'version')
      and kassa.seconds(r.created_at) = kassa.to_version(known -> 'created_at')
  loop
    -- No device may take a later invitation of this member for the older fact.
    if is_owner then
      update kassa.books b set version = greatest(b.version, lost.version) where b.id = book_id;
      perform kassa.raise_version(book_id);
    end if;
    if is_owner and lost.removed then
      perform kassa.end_membership(book_id, lost.member);
    elsif is_owner and lost.role = 'editor' then
      perform kassa.put_member(book_id, lost.member, 'viewer', null, kassa.raise_version(book_id));
    elsif lost.removed and not kassa.is_disabled(lost.member) then
      pending := pending || jsonb_build_object('email', lost.email);
    end if;
  end loop;
  update kassa.books b set members_unconfirmed = false where b.id = book_id and is_owner and b.members_unconfirmed;
  return jsonb_build_object('pending', pending);
end $$;

-- The only write that is open to a viewer: it creates records of type "proposal", which have no effect until an
-- editor's device applies them. "records" has those of "entries" that an editor has deleted.
create function public.propose_changes(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  perform kassa.lock_book(book_id);
  perform kassa.check_protocol(book_id, asked);
  if jsonb_typeof(asked -> 'entries') is distinct from 'array' then
    perform kassa.fail(400, 'bad_request', '"entries" must be an array.');
  elsif jsonb_array_length(asked -> 'entries') > 500 then
    perform kassa.fail(413, 'too_large', 'A push takes at most 500 entries.');
  elsif exists (select from kassa.read_entries(asked -> 'entries') e
                where not e.valid or not e.creates or e.type <> 'proposal') then
    perform kassa.fail(400, 'bad_request', 'Each entry must create a record of type "proposal".');
  end if;

  insert into kassa.records (book, type, id, version, fields, size, created_by, edited_by)
  select book_id, 'proposal', e.id, (kassa.head(book_id) -> 'version')::bigint + 1, kassa.without_nulls(e.sets),
         octet_length(e.sets::text), auth.uid(), auth.uid()
  from kassa.read_entries(asked -> 'entries') e where octet_length(e.sets::text) <= 262144
  on conflict do nothing;
  if found then
    perform kassa.raise_version(book_id);
    -- A viewer must not be able to use up the owner's quota.
    if (select sum(r.size + 300) > 32e6 from kassa.records r
        where r.book = book_id and r.type = 'proposal' and r.created_by = auth.uid() and r.deleted_at is null) then
      perform kassa.fail(403, 'quota_exceeded', 'The lost changes that wait for an editor take more than 32 MB.');
    end if;
  end if;
  return jsonb_build_object('records', array(
    select kassa.to_wire(r) from kassa.read_entries(asked -> 'entries') e
    join kassa.records r on r.book = book_id and r.type = 'proposal' and r.id = e.id
    where r.deleted_at is not null));
end $$;

-- Administration by the first account

create function kassa.describe_accounts() returns jsonb
language sql stable as $$
  select coalesce(jsonb_agg(jsonb_build_object(
           'user', u.id, 'email', u.email, 'first', u.id = kassa.get_first_account(),
           'may_create_books', kassa.may_create_books(u.id), 'disabled', kassa.is_disabled(u.id),
           'used', (select coalesce(sum(b.record_bytes + b.file_bytes), 0) from kassa.book_usage b where b.owner = u.id))
         order by u.email), '[]')
  from auth.users u
$$;

create function kassa.admit_first_account(request jsonb) returns jsonb
language plpgsql stable as $$
declare
  asked jsonb := kassa.admit(request);
begin
  perform kassa.check_enabled();
  if auth.uid() <> kassa.get_first_account() then
    perform kassa.fail(403, 'not_first_account', 'Only the first account of this server may do this.');
  end if;
  return asked;
end $$;

create function public.list_accounts(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
begin
  perform kassa.admit_first_account(request);
  return jsonb_build_object('accounts', kassa.describe_accounts());
end $$;

create function public.set_account(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit_first_account(request);
  account_id uuid := kassa.required_id(asked, 'user');
begin
  if jsonb_typeof(asked -> 'may_create_books') <> 'boolean' or jsonb_typeof(asked -> 'disabled') <> 'boolean' then
    perform kassa.fail(400, 'bad_request', '"may_create_books" and "disabled" must be booleans.');
  elsif account_id = auth.uid() then
    perform kassa.fail(409, 'first_account', 'The first account cannot change its own rights.');
  end if;
  perform kassa.set_rights(account_id, (asked -> 'may_create_books')::boolean, (asked -> 'disabled')::boolean);
  return '{}';
end $$;

create function public.delete_account(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
begin
  perform kassa.erase_account(kassa.required_id(kassa.admit_first_account(request), 'user'));
  return '{}';
end $$;

revoke all on all tables in schema kassa from public, anon, authenticated, service_role;
revoke all on all functions in schema kassa from public, anon, authenticated, service_role;
grant execute on function kassa.may_listen to authenticated;

do $$
declare
  name text;
begin
  foreach name in array array['create_book', 'find_private_book', 'move_book', 'restore_members', 'propose_changes',
                              'get_storage', 'delete_files', 'list_accounts', 'set_account', 'delete_account']
  loop
    execute format('revoke all on function public.%I(jsonb) from public, anon, authenticated, service_role', name);
    execute format('grant execute on function public.%I(jsonb) to authenticated', name);
  end loop;
end $$;
