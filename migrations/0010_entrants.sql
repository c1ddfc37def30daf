-- Names and addresses that an entrant has had. A roster that still lists one must not bring it back.
create table former_entries (
    tournament_id uuid not null references tournaments,
    entrant integer not null,
    name text not null,
    email text
);
create index on former_entries (tournament_id);

-- What a player wrote for the umpire alone. It is kept out of the record, which his opponent gets in the end.
create table private_words (
    game_id uuid not null,
    entry integer not null,
    words text not null,
    primary key (game_id, entry),
    foreign key (game_id, entry) references entries
);

-- What its owner keeps the book under. Of his books with one name, the latest is listed.
alter table rulebooks add column name text;
create index on rulebooks (owner_id) where name is not null;
