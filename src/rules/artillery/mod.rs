pub mod field_of_fire;
pub mod in_chateau;
