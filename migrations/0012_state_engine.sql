-- The version of the engine that worked out `state`. Any other version rebuilds it from the record.
alter table games add column state_engine text;
