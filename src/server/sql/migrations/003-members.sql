-- Books, members and invitations.

create function kassa.describe_book(book_id uuid) returns jsonb
language sql stable as $$
  select jsonb_build_object(
    'book', b.id,
    'role', kassa.role_in(b.id),
    'name', coalesce((select r.fields ->> 'name' from kassa.records r
                      where r.book = b.id and r.type = 'book' order by r.version desc limit 1), b.name))
  from kassa.books b where b.id = book_id
$$;

-- Writes a membership, and the record by which devices see it.
create function kassa.put_member(book_id uuid, user_id uuid, new_role text, reason text, stamp bigint)
returns void language sql as $$
  insert into kassa.members values (book_id, user_id, new_role, reason)
  on conflict (book, member) do update set role = new_role, ended = reason;

  insert into kassa.records (book, type, id, version, fields, size, created_by, edited_by, deleted_at)
  select book_id, 'member', user_id, stamp, fields, octet_length(fields::text), auth.uid(), auth.uid(),
         case when reason is not null then now() end
  from jsonb_strip_nulls(jsonb_build_object(
    'role', new_role, 'email', (select u.email from auth.users u where u.id = user_id))) fields
  on conflict (book, type, id) do update
  set version = stamp, fields = records.fields || excluded.fields, size = excluded.size,
      edited_by = excluded.edited_by, updated_at = now(), deleted_at = excluded.deleted_at;
$$;

create function kassa.role_of(book_id uuid, user_id uuid) returns text
language sql stable as $$
  select m.role from kassa.members m where m.book = book_id and m.member = user_id and m.ended is null
$$;

create function kassa.required_role_of(book_id uuid, user_id uuid) returns text
language plpgsql stable as $$
declare
  held text := kassa.role_of(book_id, user_id);
begin
  if held is null then
    perform kassa.fail(404, 'member_unknown', 'This person is not a member of the book.');
  end if;
  return held;
end $$;

create function public.create_book(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  if jsonb_typeof(asked -> 'name') is distinct from 'string' or length(asked ->> 'name') > 1000 then
    perform kassa.fail(400, 'bad_request', '"name" must be text of at most 1,000 characters.');
  end if;
  insert into kassa.books (id, name) values (book_id, asked ->> 'name') on conflict do nothing;
  if found then
    perform kassa.put_member(book_id, auth.uid(), 'owner', null, kassa.raise_version(book_id));
  elsif kassa.role_of(book_id, auth.uid()) is null then
    perform kassa.fail(409, 'book_exists', 'Someone else has a book with this ID.');
  end if;
  return kassa.describe_book(book_id);
end $$;

create function public.list_books(request jsonb) returns jsonb
language plpgsql stable security definer set search_path = '' as $$
begin
  perform kassa.admit(request);
  return (select jsonb_build_object(
                   'books', coalesce(jsonb_agg(kassa.describe_book(m.book) order by m.book), '[]'))
          from kassa.members m where m.member = auth.uid() and m.ended is null);
end $$;

create function public.delete_book(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  book_id uuid := kassa.required_id(kassa.admit(request), 'book');
begin
  perform kassa.lock_files(book_id);
  perform kassa.lock_own_book(book_id);
  perform kassa.raise_version(book_id); -- The ring makes the other devices ask, and so find out.
  update kassa.members m set ended = 'book_deleted' where m.book = book_id and m.ended is null;
  delete from kassa.invitations where book = book_id;
  delete from kassa.records where book = book_id;
  delete from kassa.files where book = book_id;
  delete from kassa.sync_log where book = book_id;
  delete from kassa.versions where book = book_id;
  delete from kassa.books where id = book_id;
  return '{}';
end $$;

create function public.create_invitation(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  code text := replace(gen_random_uuid()::text, '-', '');
  expiry timestamptz := now() + interval '168 hours';
begin
  perform kassa.lock_own_book(book_id);
  if (asked ->> 'role' in ('editor', 'viewer')) is not true then
    perform kassa.fail(400, 'bad_request', '"role" must be "editor" or "viewer".');
  end if;
  insert into kassa.invitations values (kassa.hash(code), book_id, asked ->> 'role', auth.uid(), expiry);
  return jsonb_build_object('code', code, 'expires_at', kassa.seconds(expiry));
end $$;

create function public.accept_invitation(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  code jsonb := kassa.admit(request) -> 'code';
  wanted bytea := kassa.hash(code #>> '{}');
  invitation kassa.invitations;
begin
  if jsonb_typeof(code) is distinct from 'string' then
    perform kassa.fail(400, 'bad_request', '"code" must be text.');
  end if;
  -- The book is locked before the invitation, as everywhere else.
  perform from kassa.books b
  where b.id = (select i.book from kassa.invitations i where i.code_hash = wanted) for update;
  select * into invitation from kassa.invitations i where i.code_hash = wanted for update;

  if not found then
    perform kassa.fail(404, 'invitation_unknown', 'This server knows no such invitation.');
  elsif invitation.claimed_by <> auth.uid() then
    perform kassa.fail(410, 'invitation_used', 'Someone else has used this invitation.');
  elsif kassa.role_of(invitation.book, auth.uid()) is not null then
    return kassa.describe_book(invitation.book);
  elsif invitation.accepted then
    perform kassa.fail(410, 'invitation_used', 'This invitation has been used.');
  elsif invitation.expires_at < now() then
    perform kassa.fail(410, 'invitation_expired', 'This invitation has expired.');
  end if;

  update kassa.invitations i set claimed_by = auth.uid(), accepted = true where i.code_hash = wanted;
  perform kassa.put_member(invitation.book, auth.uid(), invitation.role, null,
                           kassa.raise_version(invitation.book));
  return kassa.describe_book(invitation.book);
end $$;

create function public.set_member_role(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  user_id uuid := kassa.required_id(asked, 'user');
  new_role text := asked ->> 'role';
  stamp bigint;
begin
  perform kassa.lock_own_book(book_id);
  if (new_role in ('owner', 'editor', 'viewer')) is not true then
    perform kassa.fail(400, 'bad_request', '"role" must be "owner", "editor" or "viewer".');
  elsif kassa.required_role_of(book_id, user_id) = new_role then
    return '{}';
  elsif user_id = auth.uid() then
    perform kassa.fail(409, 'owner_must_stay', 'Hand the book over to another member first.');
  end if;

  stamp := kassa.raise_version(book_id);
  perform kassa.put_member(book_id, user_id, new_role, null, stamp);
  if new_role = 'owner' then
    perform kassa.put_member(book_id, auth.uid(), 'editor', null, stamp);
  end if;
  return '{}';
end $$;

create function public.remove_member(request jsonb) returns jsonb
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
  user_id uuid := kassa.required_id(asked, 'user');
  held text;
begin
  if user_id = auth.uid() then
    perform kassa.lock_book(book_id);
  else
    perform kassa.lock_own_book(book_id);
  end if;
  held := kassa.required_role_of(book_id, user_id);
  if held = 'owner' then
    perform kassa.fail(409, 'owner_must_stay', 'Hand the book over to another member first, or delete it.');
  end if;

  perform kassa.put_member(book_id, user_id, held, 'removed', kassa.raise_version(book_id));
  -- A former owner must not come back by an invitation of their own.
  delete from kassa.invitations i
  where i.book = book_id and user_id in (i.created_by, i.claimed_by) and not i.accepted;
  return '{}';
end $$;
