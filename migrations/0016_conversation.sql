-- What a player wrote to the other side with no turn. What he wrote with one is that turn's note.
create table messages (
    id bigint generated always as identity primary key,
    game_id uuid not null references games,
    seat integer not null,
    words text not null,
    written_at timestamptz not null,
    -- The mail that it came in, so that a repeat is not passed on twice.
    mail_sha256 text unique
);
create index on messages (game_id, id);

-- Hashes of what each address has been sent, by which a reply that repeats any of it is known.
create table sent_phrases (hash bigint primary key);

-- A team player's last mail that did not go to the other side. One word from him sends it on.
create table undecided_mail (
    game_id uuid not null references games,
    seat integer not null,
    head text not null,
    drafts bigint[] not null,
    note text,
    team_words text,
    primary key (game_id, seat)
);
