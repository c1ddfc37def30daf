alter table accounts add column email_confirmed boolean not null default false;
alter table accounts add column time_zone text;
-- The topics of which no notice is wanted.
alter table accounts add column muted text[] not null default '{}';
create index on accounts (lower(email));

-- It is in every mail to the seat, so it cannot be kept hashed. It proves that the mail was read.
alter table seats add column mail_token text not null default left(replace(gen_random_uuid()::text, '-', ''), 28);
alter table seats add column email_vouched boolean not null default false;
alter table seats add column muted text[] not null default '{}';
alter table seats add column time_zone text;
create unique index on seats (mail_token);
update seats set email_vouched = email_confirmed;

-- A link that was mailed confirms this address. One that does not sign in does only that.
alter table links add column email text;
alter table links add column signs_in boolean not null default true;
create index on links (account_id);

-- When the next reminder is due.
alter table games add column wake_at timestamptz;
create index on games (wake_at) where wake_at is not null;

create table webhooks (
    id uuid primary key,
    account_id uuid not null references accounts,
    url text not null,
    form text not null,
    secret text not null
);
create index on webhooks (account_id);

-- What is still to be delivered: a notice of an entry, written out when it is sent, or a ready letter.
create table outbox (
    id uuid primary key default gen_random_uuid(),
    place bigint generated always as identity,
    game_id uuid,
    entry integer,
    seat integer,
    account_id uuid,
    webhook_id uuid references webhooks on delete cascade,
    letter text,
    created_at timestamptz not null,
    -- Null once it has been given up.
    due_at timestamptz,
    attempts integer not null default 0,
    error text
);
create index on outbox (due_at, place) where due_at is not null;
create index on outbox (game_id) where attempts > 0;

-- Messages that have been dealt with, so that a repeat is not answered again.
create table mail_seen (sha256 text primary key);

-- How far each IMAP mailbox has been read. Flags would not do: a person may open the mailbox too.
create table mailboxes (
    name text primary key,
    uid_validity bigint not null default 0,
    last_uid bigint not null default 0
);
