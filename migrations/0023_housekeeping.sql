-- So that what is old can be forgotten.
alter table mail_seen add column seen_at timestamptz not null default now();
create index on mail_seen (seen_at);
-- A phrase has a row for each month in which it was sent.
alter table sent_phrases add column month date not null default date_trunc('month', now());
alter table sent_phrases drop constraint sent_phrases_pkey, add primary key (hash, month);
create index on sent_phrases (month);
