-- What its owner calls the device that holds the key.
alter table keys add column name text;

-- A trial must not show a save of a game that is being played.
create index on files_held (sha256);
