-- The tables. Their schema is not exposed, and only the functions in "public" reach them.

create table kassa.books (
  id uuid primary key,
  name text not null,
  version bigint not null default 0,
  uploaded boolean not null default false
);

-- A restored server hands out old version numbers again; the token tells the two apart.
create table kassa.versions (
  book uuid not null,
  version bigint not null,
  token uuid not null default gen_random_uuid(),
  primary key (book, version)
);

-- A row outlives the membership and the book, so that a former member learns why sync stopped.
create table kassa.members (
  book uuid not null,
  member uuid not null,
  role text not null check (role in ('owner', 'editor', 'viewer')),
  ended text check (ended in ('removed', 'book_deleted')),
  primary key (book, member)
);
create index on kassa.members (member);

create table kassa.invitations (
  code_hash bytea primary key,
  book uuid not null,
  role text not null check (role in ('editor', 'viewer')),
  created_by uuid not null,
  expires_at timestamptz not null,
  claimed_by uuid,
  accepted boolean not null default false
);
create index on kassa.invitations (book);

create table kassa.records (
  book uuid not null,
  type text collate "C" not null,
  id uuid not null,
  version bigint not null,
  fields jsonb, -- null once purged
  size integer not null,
  writers jsonb not null default '{}', -- by field; a field that is missing here is the creator's
  created_by uuid not null,
  created_at timestamptz not null default now(),
  edited_by uuid not null,
  updated_at timestamptz not null default now(),
  deleted_by uuid,
  deleted_at timestamptz,
  primary key (book, type, id)
);
-- The predicate is always true. It keeps look-ups by ID off this index, which the planner would
-- otherwise take for as good as the primary key while a first upload outruns the statistics.
create index records_by_version on kassa.records (book, type, version, id) where version > 0;
create index deletes_by_version on kassa.records (book, type, version, id) where deleted_at is not null;

create table kassa.sync_log (
  book uuid not null,
  key uuid not null,
  version bigint not null,
  type text collate "C" not null,
  record uuid not null,
  change jsonb, -- the fields of the history record; null for an insert or an entry that changed nothing
  size integer not null,
  created_by uuid not null,
  created_at timestamptz not null default now(),
  primary key (book, key)
);
create index history_by_version on kassa.sync_log (book, version, key) where change is not null;

alter table kassa.migrations enable row level security;
alter table kassa.books enable row level security;
alter table kassa.versions enable row level security;
alter table kassa.members enable row level security;
alter table kassa.invitations enable row level security;
alter table kassa.records enable row level security;
alter table kassa.sync_log enable row level security;
