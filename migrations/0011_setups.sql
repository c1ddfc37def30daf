-- A table that several people are setting up. Part 0 is the ground, and parts 1 and 2 are the armies.
create table setups (
    id uuid not null,
    part smallint not null check (part between 0 and 2),
    owner uuid not null references accounts,
    key_sha256 text not null unique,
    json text not null,
    made_at timestamptz not null,
    primary key (id, part)
);
create index on setups (owner, made_at);
