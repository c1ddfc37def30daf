//! The real binary, a real Postgres and stock `ssh-keygen`, in one test program.

mod accounts;
mod audits;
mod clocks;
mod commands;
mod durability;
mod faults;
mod files;
mod floods;
mod games;
mod harness;
mod hosting;
mod mail;
mod peers;
mod real_files;
mod roles;
mod rulebooks;
mod tabletop;
mod tournaments;
mod turns;
mod umpiring;
mod viewers;
mod webhooks;
