-- As much of Supabase's "realtime" schema as Kassa uses, for plain PostgreSQL.

create schema realtime;

-- Whoever the policies let see this one row may listen to the topic.
create table realtime.messages (extension text not null);
insert into realtime.messages values ('broadcast');
alter table realtime.messages enable row level security;

create function realtime.topic() returns text
language sql stable as $$
  select nullif(current_setting('realtime.topic', true), '')
$$;

create function realtime.send(payload jsonb, event text, topic text, private boolean default true)
returns void language sql as $$
  select pg_notify('kassa_broadcast',
                   topic || ' ' || jsonb_build_object('type', 'broadcast', 'event', event, 'payload', payload))
$$;

revoke all on all functions in schema realtime from public;
grant usage on schema realtime to authenticated;
grant select on realtime.messages to authenticated;
grant execute on function realtime.topic to authenticated;
