-- The games that an earlier release took in. Their files are read once, at the next start.
alter table games add column is_outdated boolean not null default true;
alter table games alter column is_outdated set default false;
