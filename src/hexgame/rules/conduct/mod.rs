pub mod embedded_melee;
pub mod leaves_the_map;
