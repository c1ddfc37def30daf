-- What the players agreed to besides the rules, as JSON. Whatever it leaves out has its default.
alter table games add column terms text not null default '{}';
