//! The real binary, a real Postgres and stock `ssh-keygen`, in one test program.

mod accounts;
mod agreements;
mod audits;
mod clocks;
mod commands;
mod durability;
mod example_battle;
mod faults;
mod files;
mod floods;
mod ford;
mod games;
mod harness;
mod hosting;
mod mail;
mod mailed_saves;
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
