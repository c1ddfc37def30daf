-- A replaced seat opens nothing and signs nothing new. `replaces` is on the substitute's seat.
alter table seats add column is_replaced boolean not null default false;
alter table seats add column replaces integer;
-- The last move that its player has been shown, for the record of an undo.
alter table seats add column seen_seq integer not null default 0;

-- Unfinished files that teammates pass among themselves. They are no part of the record.
create table drafts (
    id bigint generated always as identity primary key,
    game_id uuid not null references games,
    side text not null,
    seat integer not null,
    name text not null,
    bytes bytea not null,
    saved_at timestamptz not null
);
create index on drafts (game_id, side);

create table tournaments (
    id uuid primary key,
    organiser_id uuid not null references accounts,
    title text not null,
    -- JSON: the format and the scoring.
    rules text not null,
    -- JSON: a request for a game, without its players.
    template text not null,
    rounds integer not null default 0,
    created_at timestamptz not null default now()
);

-- The organiser and his deputies. One who has stood down is kept, because he has seen both armies.
create table staff (
    tournament_id uuid not null references tournaments,
    account_id uuid not null references accounts,
    is_active boolean not null,
    primary key (account_id, tournament_id)
);
create index on staff (tournament_id);

create table entrants (
    tournament_id uuid not null references tournaments,
    number integer not null,
    name text not null,
    email text,
    account_id uuid references accounts,
    withdrawn boolean not null,
    primary key (tournament_id, number)
);
create index on entrants (account_id);

-- One game between two entrants, or with no second and no game, a bye.
create table pairings (
    tournament_id uuid not null references tournaments,
    round integer not null,
    board integer not null,
    leg integer not null,
    first integer not null,
    second integer,
    game_id uuid references games,
    primary key (tournament_id, round, board, leg)
);

create table adjustments (
    id bigint generated always as identity primary key,
    tournament_id uuid not null references tournaments,
    entrant integer not null,
    points integer not null,
    reason text not null,
    account_id uuid not null references accounts
);
create index on adjustments (tournament_id);

alter table games add column tournament_id uuid references tournaments;
create index on games (tournament_id) where tournament_id is not null;
alter table seats add column entrant integer;
