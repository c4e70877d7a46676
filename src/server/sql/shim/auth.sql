-- As much of Supabase's "auth" schema as Kassa uses, for plain PostgreSQL.

create schema auth;

create table auth.users (
  id uuid primary key default gen_random_uuid(),
  email text not null unique,
  encrypted_password text not null,
  created_at timestamptz not null default now(),
  updated_at timestamptz not null default now(),
  last_sign_in_at timestamptz
);
alter table auth.users enable row level security;

create function auth.uid() returns uuid
language sql stable as $$
  select (nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub')::uuid
$$;
revoke all on function auth.uid from public;

-- This schema also marks the accounts as kassa-server's own.
create schema gateway;

grant anon, authenticated to current_user;
