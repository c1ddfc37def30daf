-- The invitation of an entrant who has no game to be invited to, as after a bye in the first round.
alter table entrants add column invitation_sha256 text unique;
-- It is only in the mailed link, and so shows that whoever joins reads that address.
alter table entrants add column mail_token text;

-- Who had a bye, if he has since been replaced. A game's seats say who played it.
alter table pairings add column former_name text;

-- A game's status now holds the book's penalties, which are read from its reports at the next start.
update games set is_outdated = true where rulebook is not null;
