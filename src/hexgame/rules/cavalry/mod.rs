//! Charges, squadrons and piquets.

pub mod attack_cover;
pub mod charge_phase_movement;
pub mod charge_without_melee;
pub mod disordered_standoff;
pub mod hopeless_charge;
pub mod interleaved_melees;
pub mod overrun_declined;
pub mod piquet_limit;
pub mod piquet_spacing;
pub mod squadron_attack;
pub mod squadron_stacking;
pub mod squadron_standoff;
pub mod squadron_tether;
pub mod through_friends;
pub mod unseen_target;
