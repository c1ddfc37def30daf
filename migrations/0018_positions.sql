-- The battle as each entry that changed it left it, so that no request plays a game again.
-- It is only a cache. The record rebuilds a row that is missing, or that another engine stored.
create table positions (
    game_id uuid not null references games,
    entry integer not null,
    engine text not null,
    -- How many parts the game had by then.
    seq integer not null,
    -- The entry whose position this one is packed against. Null for one that is packed alone.
    base integer,
    packed bytea not null,
    -- JSON, for the story. Only the deployment and the parts have any.
    figures text,
    primary key (game_id, entry)
);
alter table positions alter column packed set storage external;

-- Finds the book that was in force at an entry.
create index entries_with_a_book on entries (game_id, number) where kind in ('created', 'rulebook_changed');

-- The last audit of a game whose record was sound.
create table verdicts (
    game_id uuid primary key references games,
    engine text not null,
    -- A hash that changes with any write to the game's entries or files.
    record_version text not null,
    verdict text not null
);
