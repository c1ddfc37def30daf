-- A cache of the entries, as JSON: what the players have agreed and asked for since the start.
alter table games add column affairs text not null default '{}';
alter table games add column is_public boolean not null default false;
create index on games (moved_at desc) where is_public;

-- An umpire's link opens a second seat for the same player, so that it never opens his account.
alter table seats add column twin_of integer;
alter table seats add column expires_at timestamptz;

-- A browser's token ends when its key is retired.
alter table tokens add column key_fingerprint text;

-- Each signs one new device in to an account.
create table links (
    sha256 text primary key,
    account_id uuid not null references accounts,
    expires_at timestamptz not null
);
