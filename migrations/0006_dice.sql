-- Secret until the game ends. The first entry holds its hash.
alter table games add column dice_seed text;
