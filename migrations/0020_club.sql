-- One server is one club. The service makes this row, so that a backup can be restored into an empty table.
create table club (
    only_row boolean primary key default true check (only_row),
    name text,
    -- Whom a visitor should ask, in the organisers' own words.
    contact text,
    -- When it changes, the operator's devices are signed out.
    operator_token_sha256 text,
    -- Whether the games that ended before there was a ladder have been put on it.
    has_old_results boolean not null default false
);

alter table accounts add column membership text not null default 'member'
    check (membership in ('guest', 'member', 'organiser', 'suspended'));
alter table accounts alter column membership set default 'guest';
update accounts set membership = 'organiser' where is_operator;

-- Someone else made it for the account's holder. Once he is in, all such links are cancelled.
alter table links add column is_given boolean not null default false;

create table join_requests (
    id uuid primary key,
    name text not null,
    email text,
    -- Set if a guest asked.
    account_id uuid unique references accounts,
    words text,
    asked_at timestamptz not null
);

-- The game's own files. A collection is one title's, since two titles may each have a file of one name.
create table shelf_files (
    collection text not null,
    -- Its name in small letters.
    key text not null,
    bytes bytea not null,
    primary key (collection, key)
);

create table shelf_flags (
    collection text not null,
    bit smallint not null,
    means text not null,
    primary key (collection, bit)
);

create table battles (
    id uuid primary key default gen_random_uuid(),
    collection text not null,
    key text not null,
    file text not null,
    -- The keys of the files that it names, whether or not they are on the shelf.
    uses text[] not null default '{}',
    -- It must be read again whenever these two differ.
    changes integer not null default 1,
    changes_read integer not null default 0,
    -- Once it has been read, it has either a summary and a picture, or a fault.
    summary json,
    picture bytea,
    fault text,
    unique (collection, key),
    foreign key (collection, key) references shelf_files on delete cascade
);

create table challenges (
    id uuid primary key,
    challenger_id uuid not null references accounts,
    -- Null if it is open to every member.
    opponent_id uuid references accounts,
    battle_id uuid not null references battles on delete cascade,
    terms json not null,
    posted_at timestamptz not null,
    is_open boolean not null default true,
    -- Both are set once it has been accepted.
    accepted_by uuid references accounts,
    game_id uuid references games
);
create index on challenges (posted_at) where is_open;

-- Each confirmed result, as it now stands. Ratings are worked out from these and never stored.
create table results (
    id uuid primary key default gen_random_uuid(),
    -- Null for a game that was played off the site.
    game_id uuid unique references games,
    battle text not null,
    first_side text not null,
    second_side text not null,
    first_players uuid[] not null,
    second_players uuid[] not null,
    -- Null if nobody won.
    first_won boolean,
    level text not null,
    turns integer,
    played_on date not null,
    -- One of the club's organisers started the game, so it is rated even if a guest played.
    is_official boolean not null default false,
    is_withdrawn boolean not null default false,
    entered_at timestamptz not null default now(),
    -- Every change takes a new one, which tells each instance to rate again.
    revision bigint generated always as identity
);
create index on results (played_on desc, entered_at desc);

-- What one player says, until the other confirms or declines it.
create table result_reports (
    id uuid primary key,
    reporter_id uuid not null references accounts,
    confirmer_id uuid not null references accounts,
    -- The result that it would correct or withdraw.
    result_id uuid unique references results,
    facts json not null,
    withdraws boolean not null,
    reported_at timestamptz not null
);
create index on result_reports (reporter_id);
create index on result_reports (confirmer_id);
