-- A mail server that cannot be used, for as long as it cannot. Every instance waits until `due_at`.
create table server_faults (
    protocol text primary key,
    since timestamptz not null,
    attempts integer not null,
    due_at timestamptz not null,
    error text not null
);
alter table mailboxes drop column failing_since, drop column error;

-- How much of the letter is sent, after servers have refused more.
alter table outbox add column load text not null default 'whole';
-- Where it was last sent, and when that failed.
alter table outbox add column recipient text;
alter table outbox add column failed_at timestamptz;
update outbox set failed_at = now() where attempts > 0;

-- What a mail server has taken, so that a bounce or a reply can be traced to its letter.
create table sent_letters (
    id uuid primary key,
    game_id uuid,
    entry integer,
    seat integer,
    account_id uuid,
    -- Null for a notice, and for a letter that holds a private link.
    letter text,
    created_at timestamptz not null,
    sent_at timestamptz not null,
    recipient text not null,
    -- What to send if it bounces for its size or its files.
    lighter_load text
);
create index on sent_letters (game_id);
create index on sent_letters (lower(recipient));
create index on sent_letters (sent_at);
