pub mod attack_cover;
pub mod charge_without_melee;
pub mod disordered_standoff;
pub mod interleaved_melees;
pub mod squadron_attack;
pub mod squadron_standoff;
