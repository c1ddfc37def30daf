pub mod disordered_contact;
pub mod disordered_melee;
pub mod weak_battalion_in_front;
