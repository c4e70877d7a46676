-- Disabling or deleting an account ends its sessions and closes its channels, and a disabled one cannot sign in.

create function gateway.end_sessions(account_id uuid) returns void
language sql as $$
  delete from gateway.sessions s where s.account = account_id;
  select pg_notify('kassa_evict', 'book:' || m.book || ' ' || m.member) from kassa.members m where m.member = account_id;
$$;

create function gateway.end_disabled_sessions() returns trigger
language plpgsql as $$
begin
  perform gateway.end_sessions(new.account);
  return null;
end $$;

create trigger end_disabled_sessions after insert or update on kassa.account_rights
for each row when (new.disabled) execute function gateway.end_disabled_sessions();

create function gateway.end_deleted_sessions() returns trigger
language plpgsql as $$
begin
  perform gateway.end_sessions(old.id);
  return null;
end $$;

create trigger end_deleted_sessions after delete on auth.users
for each row execute function gateway.end_deleted_sessions();

create function gateway.refuse_disabled_account() returns trigger
language plpgsql as $$
begin
  if kassa.is_disabled(new.account) then
    perform kassa.fail(400, 'user_banned', 'This account has been disabled on the server.');
  end if;
  return new;
end $$;

create trigger refuse_disabled_account before insert on gateway.sessions
for each row execute function gateway.refuse_disabled_account();

-- A restore calls these two in its transaction, before and after it replaces the tables.
create function gateway.begin_restore() returns void
language plpgsql as $$
begin
  create temporary table previous_members on commit drop as
  select m.*, (select r.version from kassa.records r where (r.book, r.type, r.id) = (m.book, 'member', m.member))
  from kassa.members m
  where m.ended is not null or m.book not in (select b.id from kassa.books b where b.members_unconfirmed);
  -- A deleted account has lost its rows in kassa.members, but not its member records.
  insert into previous_members (book, member, role, ended, version)
  select r.book, r.id, 'viewer', 'removed', r.version from kassa.records r
  where r.type = 'member' and r.deleted_at is not null and (r.book, r.id) not in (select book, member from kassa.members);
  create temporary table previous_rights on commit drop as select * from kassa.account_rights;
end $$;

-- Rights that were taken away after the backup stay so. Where the database did not know them, and one member
-- could leak to another, the book waits for its owner's device.
create function gateway.finish_restore() returns void
language plpgsql as $$
begin
  delete from gateway.sessions s where s.account not in (select id from auth.users);
  delete from kassa.invitations i where not i.accepted;
  perform kassa.set_rights(p.account, p.may_create_books or p.account = kassa.get_first_account(), p.disabled)
  from previous_rights p where p.account in (select id from auth.users);

  -- Devices compare the versions of member records; see restore_members.
  update kassa.books b set version = greatest(b.version, (select max(p.version) from previous_members p where p.book = b.id));

  -- The ring makes connected devices ask, and so find out.
  perform kassa.raise_version(b.id) from kassa.books b;

  -- Roles are kept only if the backup has the present owner as a member.
  with changed as (
    update kassa.members m set role = p.role from previous_members p
    where (p.book, p.member) = (m.book, m.member) and m.ended is null and p.role <> m.role
      and exists (select from previous_members o where o.book = m.book and o.role = 'owner'
                  and o.ended is null and kassa.role_of(o.book, o.member) is not null)
    returning m.*)
  update kassa.records r
  set fields = r.fields || jsonb_build_object('role', c.role), version = (kassa.head(c.book) -> 'version')::bigint
  from changed c where r.book = c.book and r.type = 'member' and r.id = c.member;

  perform kassa.end_membership(m.book, m.member) from kassa.members m join previous_members p using (book, member)
  where p.ended = 'removed' and m.ended is null and m.role <> 'owner';
  update kassa.members m set ended = 'book_moved'
  where m.ended is null and m.book in (select book from previous_members where role = 'owner' and ended = 'book_moved');

  update kassa.books b set members_unconfirmed = true
  where b.protocol > 1 and b.id not in (select book from previous_members where role = 'owner')
    and (select count(*) from kassa.members m where m.book = b.id and m.ended is null) > 2;
end $$;

revoke all on all functions in schema gateway from public;
