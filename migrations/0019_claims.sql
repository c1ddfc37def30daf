-- The operator's list of games has those with an open claim.
create index games_with_a_claim on games (id) where ending is null and affairs like '%"claim":{%';
