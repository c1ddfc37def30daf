//! Battalions: squares, disorder, and their dealings with cavalry.

pub mod approaches_cavalry;
pub mod cuts_off_cavalry;
pub mod disordered_contact;
pub mod disordered_melee;
pub mod illegal_unit_fights;
pub mod melees_cavalry;
pub mod square_in_cover;
pub mod square_without_threat;
pub mod weak_battalion_in_front;
