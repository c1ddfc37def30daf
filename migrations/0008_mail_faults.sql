-- Why a mailbox cannot be read, for as long as it cannot.
alter table mailboxes add column failing_since timestamptz;
alter table mailboxes add column error text;

-- Messages that are in a mailbox and could not be dealt with. Each is tried again.
create table held_messages (
    mailbox text not null references mailboxes,
    uid bigint not null,
    since timestamptz not null,
    attempts integer not null,
    -- Null once it has been given up.
    due_at timestamptz,
    error text not null,
    primary key (mailbox, uid)
);

-- A webhook is not called before this: a call is under way, or its receiver has asked us to wait.
alter table webhooks add column busy_until timestamptz;
-- Its receiver has said that it is gone.
alter table webhooks add column is_stopped boolean not null default false;
