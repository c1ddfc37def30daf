-- Instances hold no state, so the key that signs receipts lives here.
create table server_key (
    only_row boolean primary key default true check (only_row),
    private_key text not null
);

create table accounts (
    id uuid primary key,
    name text not null,
    email text,
    is_operator boolean not null default false,
    created_at timestamptz not null default now()
);
create unique index one_operator on accounts (is_operator) where is_operator;

-- A retired key signs nothing new, and stays so that its old turns verify.
create table keys (
    account_id uuid not null references accounts,
    fingerprint text not null,
    public_key text not null,
    added_at timestamptz not null default now(),
    retired_at timestamptz,
    primary key (account_id, fingerprint)
);

-- A game copies its book into its own blobs, so nothing here can change one.
create table rulebooks (
    id uuid primary key,
    owner_id uuid not null references accounts,
    source bytea not null,
    created_at timestamptz not null default now()
);

create table games (
    id uuid primary key,
    organiser_id uuid not null references accounts,
    organiser_umpires boolean not null,
    title text not null,
    first_side text not null,
    second_side text not null,
    fog boolean not null,
    salt text not null,
    -- All four are null in a game that is custody only.
    rulebook text,
    scenario_sha256 text,
    rulebook_source_sha256 text,
    rulebook_sha256 text,
    created_at timestamptz not null,
    -- The rest is a cache of the entries.
    head text not null,
    seq integer not null default 0,
    to_play text,
    ending text,
    -- A book that not both sides have agreed to yet.
    proposal text,
    state bytea,
    moved_at timestamptz not null
);
create index on games (organiser_id);

create table tokens (
    sha256 text primary key,
    account_id uuid not null references accounts,
    -- If set, the token only reads this game.
    only_game uuid references games,
    -- The operator's own, made at first start when none is configured.
    operates boolean not null default false,
    used boolean not null default false,
    created_at timestamptz not null default now()
);
create index on tokens (account_id);
create unique index one_operator_token on tokens (operates) where operates;

create table seats (
    game_id uuid not null references games,
    number integer not null,
    -- Null for the umpire's seat.
    side text,
    name text not null,
    email text,
    email_confirmed boolean not null,
    invitation_sha256 text not null unique,
    account_id uuid references accounts,
    accepted_at timestamptz,
    accepted_key text,
    accepted_signed_in boolean not null default false,
    -- How often the invitation was used again with the same key.
    retries integer not null default 0,
    primary key (game_id, number)
);
create index on seats (account_id);

-- The record. Each body names the hash of the one before.
create table entries (
    game_id uuid not null references games,
    number integer not null,
    kind text not null,
    body bytea not null,
    sha256 text not null check (sha256 = encode(sha256(body), 'hex')),
    primary key (game_id, number)
);

-- Whatever an entry names by its hash, byte for byte.
create table blobs (
    game_id uuid not null references games,
    sha256 text not null,
    bytes bytea not null,
    primary key (game_id, sha256)
);

-- Finds a turn's entry by its number or its dispatch.
create table turns (
    game_id uuid not null,
    seq integer not null,
    entry integer not null,
    dispatch_sha256 text not null,
    primary key (game_id, seq),
    unique (game_id, dispatch_sha256),
    foreign key (game_id, entry) references entries
);

-- Finds the turn in which a side sent or received a file.
create table files_held (
    game_id uuid not null,
    side text not null,
    sha256 text not null,
    seq integer not null,
    primary key (game_id, side, sha256, seq),
    foreign key (game_id, seq) references turns
);

create function refuse_change() returns trigger language plpgsql as $$
begin
    raise exception 'the record is append-only: % on % is refused', tg_op, tg_table_name;
end
$$;

create trigger append_only before update or delete or truncate on entries
    for each statement execute function refuse_change();
create trigger append_only before update or delete or truncate on blobs
    for each statement execute function refuse_change();
create trigger append_only before update or delete or truncate on turns
    for each statement execute function refuse_change();
create trigger append_only before update or delete or truncate on files_held
    for each statement execute function refuse_change();
