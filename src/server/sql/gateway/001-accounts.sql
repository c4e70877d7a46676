-- Accounts and sessions: what Supabase Auth would do. Only kassa-server calls these.

-- Kept here so that all gateways of one database accept each other's tokens.
create table gateway.signing_key (key text not null);
insert into gateway.signing_key
values (encode(kassa.hash(concat(gen_random_uuid(), gen_random_uuid(), gen_random_uuid())), 'hex'));

create table gateway.sessions (
  id uuid primary key default gen_random_uuid(),
  account uuid not null, -- no foreign key, because sessions stay while a restore replaces the accounts
  generation bigint not null default 0
);
create index on gateway.sessions (account);

create table gateway.refresh_tokens (
  hash text primary key,
  session uuid not null references gateway.sessions on delete cascade,
  generation bigint not null
);
create index on gateway.refresh_tokens (session, generation);

create unlogged table gateway.failed_sign_ins (
  address text not null,
  email text not null,
  failed_at timestamptz not null default now()
);

create function gateway.normal_email(email text) returns text
language sql immutable as $$
  select lower(btrim(email) collate "C")
$$;

create function gateway.describe_user(u auth.users) returns json
language sql stable as $$
  select json_build_object(
    'id', u.id, 'aud', 'authenticated', 'role', 'authenticated', 'email', u.email, 'phone', '',
    'email_confirmed_at', u.created_at, 'app_metadata', '{}'::json, 'user_metadata', '{}'::json,
    'identities', '[]'::json, 'created_at', u.created_at, 'updated_at', u.updated_at, 'is_anonymous', false)
$$;

create type gateway.session_grant as (session uuid, account uuid, description json);

create function gateway.open_session(account_id uuid, token_hash text) returns setof gateway.session_grant
language sql as $$
  with account as (
    update auth.users u set last_sign_in_at = now() where u.id = account_id
    returning u.id, gateway.describe_user(u) as description
  ), opened as (
    insert into gateway.sessions (account) select id from account returning id
  ), token as (
    insert into gateway.refresh_tokens select token_hash, id, 0 from opened
  )
  select opened.id, account.id, account.description from opened, account
$$;

-- "admission" is 'open', 'setup' if the caller knows the setup code, or else 'invitation'.
create function gateway.check_sign_up(given_email text, admission text, code text) returns void
language plpgsql as $$
declare
  invitation kassa.invitations;
begin
  if length(given_email) > 254 or gateway.normal_email(given_email) !~ '^[^@[:space:][:cntrl:]]+@[^@[:space:][:cntrl:]]+$' then
    perform kassa.fail(400, 'validation_failed', 'This is not an e-mail address.');
  end if;

  if admission = 'open' then
    null;
  elsif not exists (select from auth.users) then
    if admission <> 'setup' then
      perform kassa.fail(422, 'signup_disabled', 'The first account needs the server''s setup code.');
    end if;
  elsif admission = 'setup' then
    perform kassa.fail(422, 'signup_disabled', 'The setup code has been used. New accounts need an invitation.');
  else
    select * into invitation from kassa.invitations i where i.code_hash = kassa.hash(code) for update;
    if not found then
      perform kassa.fail(422, 'signup_disabled', 'New accounts on this server need a valid invitation.');
    elsif invitation.claimed_by is not null then
      perform kassa.fail(422, 'signup_disabled', 'This invitation has been used.');
    elsif invitation.expires_at < now() then
      perform kassa.fail(422, 'signup_disabled', 'This invitation has expired.');
    end if;
  end if;

  if exists (select from auth.users u where u.email = gateway.normal_email(given_email)) then
    perform kassa.fail(422, 'user_already_exists', 'There is already an account with this e-mail address.');
  end if;
end $$;

create function gateway.sign_up(given_email text, admission text, code text, password_hash text, token_hash text)
returns setof gateway.session_grant language plpgsql as $$
declare
  account_id uuid;
begin
  lock table auth.users in share row exclusive mode; -- There is only one first account.
  perform gateway.check_sign_up(given_email, admission, code);
  insert into auth.users (email, encrypted_password) values (gateway.normal_email(given_email), password_hash)
  returning id into account_id;
  update kassa.invitations i set claimed_by = account_id
  where admission = 'invitation' and i.code_hash = kassa.hash(code);
  return query select * from gateway.open_session(account_id, token_hash);
end $$;

-- The account to check a password against, unless there were too many wrong ones lately.
create function gateway.begin_sign_in(given_email text, peer text) returns table (id uuid, password_hash text)
language plpgsql as $$
declare
  wanted text := gateway.normal_email(given_email);
begin
  if (select count(*) filter (where f.address = peer and f.email = wanted) >= 10
             or count(*) filter (where f.address = peer) >= 100
             or count(*) filter (where f.email = wanted) >= 100
      from gateway.failed_sign_ins f where f.failed_at > now() - interval '15 minutes') then
    perform kassa.fail(429, 'over_request_rate_limit', 'Too many failed sign-ins. Try again in 15 minutes.');
  end if;
  return query select u.id, u.encrypted_password from auth.users u where u.email = wanted;
end $$;

create function gateway.fail_sign_in(given_email text, peer text) returns void
language sql as $$
  delete from gateway.failed_sign_ins where failed_at < now() - interval '15 minutes';
  insert into gateway.failed_sign_ins values (peer, left(gateway.normal_email(given_email), 254));
$$;

-- Each token is derived from the one before, so presenting the predecessor yields the current one again.
-- An older one ends the session. That must be committed, so it returns no row instead of raising.
create function gateway.refresh(token_hash text, next_hash text) returns setof gateway.session_grant
language plpgsql as $$
declare
  token gateway.refresh_tokens;
  held gateway.sessions;
begin
  select * into token from gateway.refresh_tokens t where t.hash = token_hash;
  select * into held from gateway.sessions s where s.id = token.session for update;
  if not found then
    perform kassa.fail(400, 'refresh_token_not_found', 'This session has ended. Sign in again.');
  elsif token.generation = held.generation then
    update gateway.sessions s set generation = held.generation + 1 where s.id = held.id;
    insert into gateway.refresh_tokens values (next_hash, held.id, held.generation + 1);
    delete from gateway.refresh_tokens t where t.session = held.id and t.generation < held.generation - 100;
  elsif not exists (select from gateway.refresh_tokens t
                    where t.hash = next_hash and t.generation = held.generation) then
    delete from gateway.sessions s where s.id = held.id;
    return;
  end if;
  return query select held.id, u.id, gateway.describe_user(u) from auth.users u where u.id = held.account;
end $$;

create function gateway.user_of(claims jsonb) returns auth.users
language plpgsql stable as $$
declare
  account auth.users;
begin
  select u.* into account from gateway.sessions s join auth.users u on u.id = s.account
  where s.id = (claims ->> 'session_id')::uuid;
  if not found then
    perform kassa.fail(403, 'session_not_found', 'This session has ended. Sign in again.');
  end if;
  return account;
end $$;

create function gateway.sign_out(claims jsonb, scope text) returns void
language plpgsql as $$
declare
  account_id uuid := (gateway.user_of(claims)).id;
begin
  if scope not in ('global', 'local', 'others') then
    perform kassa.fail(400, 'validation_failed', 'The scope must be global, local or others.');
  end if;
  delete from gateway.sessions s
  where s.account = account_id
    and (scope = 'global' or (scope = 'local') = (s.id = (claims ->> 'session_id')::uuid));
end $$;

-- Whoever knew the old password is signed out, except in the session to keep.
create function gateway.set_password(account_id uuid, password_hash text, keep uuid) returns json
language sql as $$
  delete from gateway.sessions s where s.account = account_id and s.id is distinct from keep;
  delete from gateway.failed_sign_ins f using auth.users u where u.id = account_id and f.email = u.email;
  update auth.users u set encrypted_password = password_hash, updated_at = now() where u.id = account_id
  returning gateway.describe_user(u);
$$;
