-- Where each army has stood, so that the site does not draw a running game's position for whoever uploads it.
create table fingerprints (
    game_id uuid not null references games,
    -- The part whose save showed it, or 0 for the game's start.
    seq integer not null,
    moved integer[] not null,
    unmoved integer[] not null,
    primary key (game_id, moved, unmoved)
);
