-- Calls and channels: what PostgREST and Realtime would do. Only kassa-server calls these.

create function gateway.call(name text, claims text, body text) returns text
language plpgsql as $$
declare
  arguments jsonb := body::jsonb;
  answer text;
begin
  if (case when jsonb_typeof(arguments) = 'object'
           then not arguments ? 'request' or arguments - 'request' <> '{}' else true end) then
    raise exception using errcode = 'undefined_function', message = 'The one argument is named "request".';
  end if;
  -- Supabase honours a token until it expires. Here a new password locks out a stolen laptop at once.
  if claims <> '' and not exists (select from gateway.sessions s
                                  where s.id = (nullif(claims, '')::jsonb ->> 'session_id')::uuid) then
    perform kassa.fail(401, 'not_signed_in', 'This session has ended. Sign in again.');
  end if;
  perform set_config('request.jwt.claims', claims, true),
          set_config('role', case when claims = '' then 'anon' else 'authenticated' end, true);
  execute format('select public.%I($1)::text', name) into answer using arguments -> 'request';
  return answer;
end $$;

create function gateway.may_join(topic text, claims text) returns boolean
language plpgsql as $$
begin
  perform set_config('request.jwt.claims', claims, true), set_config('realtime.topic', topic, true),
          set_config('role', 'authenticated', true);
  return exists (select from realtime.messages);
end $$;

-- Supabase lets a former member listen until their token expires. We close the channel at once.
create function gateway.evict() returns trigger
language plpgsql as $$
begin
  perform pg_notify('kassa_evict', 'book:' || new.book || ' ' || new.member);
  return null;
end $$;

create trigger evict after update on kassa.members
for each row when (new.ended is not null) execute function gateway.evict();

alter table gateway.signing_key enable row level security;
alter table gateway.sessions enable row level security;
alter table gateway.refresh_tokens enable row level security;
alter table gateway.failed_sign_ins enable row level security;
revoke all on all functions in schema gateway from public;
