-- It signs the links in the seat's letters, and never leaves the server.
alter table seats add column link_key text not null default gen_random_uuid()::text;
-- When a fresh link was last mailed, and after which move.
alter table seats add column link_renewed_at timestamptz;
alter table seats add column link_renewed_seq integer not null default 0;

-- A save that drew a violation, and waits for its sender. It is no part of the record until it goes.
create table held_saves (
    game_id uuid not null,
    seat integer not null,
    held_at timestamptz not null,
    -- The game as it then stood: its count of parts, and the last that was not undone.
    after_seq integer not null,
    last_standing integer not null,
    dispatch bytea not null,
    files bytea[] not null,
    -- JSON: what its sender was told.
    report text not null,
    primary key (game_id, seat),
    foreign key (game_id, seat) references seats
);
