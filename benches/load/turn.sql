-- The statements of `Service::submit`, for pgbench. Each client keeps to one game.
\if :step = 0
select id as game, organiser_id as account from games where seq = 6 order by id offset :client_id limit 1 \gset
\endif
\set step :step + 1
\set seq :step + 6
\set hash 1000000000000000000 + :step
select scenario_sha256, rulebook_sha256, (select account_id from seats join keys using (account_id)
    where game_id = :game and side = 'french' and fingerprint <> '' and retired_at is null and not is_replaced limit 1)
    from games where id = :game;
begin;
select id, organiser_id, organiser_umpires, title, first_side, second_side, fog, salt, rulebook, scenario_sha256,
    rulebook_sha256, created_at, head, seq, to_play, ending, moved_at, rulebook_source_sha256, proposal,
    terms::json, affairs::json, tournament_id, dice_seed from games where id = :game for no key update;
select seats.* from seats join keys using (account_id)
    where game_id = :game and side = 'french' and fingerprint <> '' and retired_at is null and not is_replaced
    order by number limit 1;
select seq from turns where game_id = :game and dispatch_sha256 = :hash;
select body from turns join entries on (entries.game_id, number) = (turns.game_id, entry)
    where turns.game_id = :game and seq between :seq::int - 1 and :seq::int - 1 order by seq;
select min(seq) from files_held where game_id = :game and side = 'french' and sha256 = :hash and seq <> all('{}');
select title from seats join files_held using (game_id, side) join games on id = game_id
    where account_id = :account and game_id <> :game and sha256 = :hash and not is_replaced limit 1;
select state, state_engine from games where id = :game;
insert into blobs (game_id, sha256, bytes) select :game, encode(sha256(bytes), 'hex'), bytes
    from unnest(array[:blob0, :blob1, :blob2, :blob3, :blob4, :blob5]) as text, convert_to(text || :step, 'UTF8') as bytes
    on conflict do nothing;
select number + 1 as number, sha256 from entries where game_id = :game order by entries.number desc limit 1 \gset
insert into entries (game_id, number, kind, body, sha256) values (:game, :number, 'turn', convert_to(:entry, 'UTF8'), :entry_sha256)
    returning pg_notify('arbiter_games', game_id::text);
insert into outbox (game_id, entry, created_at, due_at, seat, account_id, webhook_id)
    select :game::uuid, :number::int, now(), now(), number, account_id, null::uuid from seats left join accounts on id = account_id
    where game_id = :game and not is_replaced and (seats.email_confirmed or accounts.email_confirmed)
        and 'moves' <> all(seats.muted || coalesce(accounts.muted, '{}'))
    union all select :game, :number, now(), now(), null, id, null from accounts where email_confirmed and 'moves' <> all(muted)
        and id in (select null::uuid union select account_id from staff where tournament_id = null and is_active
            except select account_id from seats where game_id = :game)
    union all select :game, :number, now(), now(), null, account_id, id from webhooks
        where account_id in (select account_id from seats where game_id = :game and not is_replaced union select :account::uuid);
with turn as (insert into turns (game_id, seq, entry, dispatch_sha256) values (:game, :seq, :number, lpad(:hash, 64, '0')))
    insert into files_held (game_id, seq, side, sha256) values (:game, :seq, 'french', lpad(:hash, 64, '0')) on conflict do nothing;
update seats set seen_seq = :seq where game_id = :game and number = 1 and seen_seq < :seq;
delete from held_saves where game_id = :game and seat = 1;
update games set head = :sha256, to_play = to_play, moved_at = now(), state = convert_to(:state, 'UTF8'), affairs = affairs
    where id = :game;
select entry, seq, packed from positions where game_id = :game and engine = :engine and base is null order by entry desc limit 1;
insert into positions (game_id, entry, engine, seq, base, packed, figures)
    values (:game, :number, :engine, :seq, case when :seq::int % 32 > 0 then 1 end, decode(:packed, 'hex'), :figures)
    on conflict (game_id, entry) do update set packed = excluded.packed;
commit;
