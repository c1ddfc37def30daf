-- Whether `affairs` says which parts make each move. The service works that out for earlier games as it starts.
alter table games add column has_move_log boolean not null default false;
alter table games alter column has_move_log set default true;
create index games_without_move_log on games (id) where not has_move_log;
