-- Who may listen to a doorbell, and all that is granted.

create function kassa.may_listen(topic text) returns boolean
language sql stable security definer set search_path = '' as $$
  select exists (select from kassa.members m
                 where m.member = auth.uid() and m.ended is null and 'book:' || m.book = topic)
$$;

-- There is no policy for inserts, so no client can ring.
create policy kassa_doorbell on realtime.messages for select to authenticated
using (extension = 'broadcast' and (select kassa.may_listen(realtime.topic())));

revoke all on schema kassa from public, anon, authenticated, service_role;
revoke all on all tables in schema kassa from public, anon, authenticated, service_role;
revoke all on all functions in schema kassa from public, anon, authenticated, service_role;
grant execute on function kassa.may_listen to authenticated;

-- PostgreSQL grants new functions to everyone, and older Supabase projects grant them to each role too.
do $$
declare
  name text;
begin
  foreach name in array array['create_book', 'list_books', 'delete_book', 'create_invitation',
                              'accept_invitation', 'set_member_role', 'remove_member', 'sync_push', 'sync_all',
                              'find_files', 'put_chunk', 'get_chunk']
  loop
    execute format('revoke all on function public.%I(jsonb) from public, anon, authenticated, service_role', name);
    execute format('grant execute on function public.%I(jsonb) to authenticated', name);
  end loop;
end $$;
