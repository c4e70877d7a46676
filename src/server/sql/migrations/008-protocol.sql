-- Protocol 2 has the calls of protocol 1, and records that an app of protocol 1 would misread. Once an app has
-- written to a book, the book refuses apps of an older protocol. They keep their waiting changes, because the
-- status is not one that they count against an entry.

alter table kassa.books add column protocol integer not null default 1;

create or replace function kassa.admit(request jsonb) returns jsonb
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
  elsif request -> 'protocol' not in ('1', '2') then
    perform kassa.fail(400, 'unsupported_protocol', 'This server speaks protocols 1 and 2 and needs an upgrade.');
  end if;
  return request;
end $$;

-- Call it after the check of membership, so that it tells a stranger nothing.
create function kassa.check_protocol(book_id uuid, request jsonb) returns void
language plpgsql stable as $$
begin
  if exists (select from kassa.books b
             where b.id = book_id and b.protocol > kassa.to_version(request -> 'protocol')) then
    perform kassa.fail(426, 'app_too_old',
                       'This book needs a newer Kassa. Update Kassa, and your waiting changes will be sent');
  end if;
end $$;

alter function public.sync_push(jsonb) set schema kassa;
alter function public.sync_all(jsonb) set schema kassa;

create function public.sync_push(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  if kassa.lock_book(book_id) <> 'viewer' then
    update kassa.books b set protocol = kassa.to_version(asked -> 'protocol')
    where b.id = book_id and b.protocol < kassa.to_version(asked -> 'protocol');
  end if;
  perform kassa.check_protocol(book_id, asked);
  return kassa.sync_push(asked);
end $$;

create function public.sync_all(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  asked jsonb := kassa.admit(request);
  book_id uuid := kassa.required_id(asked, 'book');
begin
  perform kassa.role_in(book_id);
  perform kassa.check_protocol(book_id, asked);
  return kassa.sync_all(asked);
end $$;

revoke all on function kassa.check_protocol, kassa.sync_push, kassa.sync_all, public.sync_push, public.sync_all
from public, anon, authenticated, service_role;
grant execute on function public.sync_push, public.sync_all to authenticated;
