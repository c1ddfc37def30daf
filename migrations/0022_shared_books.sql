-- Whether every account may choose the book. All the versions of one book agree in this.
alter table rulebooks add column shared boolean not null default false;
create index on rulebooks (owner_id, name) where shared;
