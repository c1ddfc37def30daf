//! Dice that neither player can foresee, and that anyone can recompute once the seed is known.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

pub struct Dice {
    /// Keyed with the game's seed.
    keyed: Hmac<Sha256>,
    /// The file's place in the game and its hash.
    asked_by: String,
    /// How many blocks of random bytes have been made.
    blocks: u32,
    /// What is left of the last block, with the next byte last.
    bytes: Vec<u8>,
}

impl Dice {
    /// `number` counts the game's files that stand, from 1.
    pub fn new(seed: &str, number: u32, file: &[u8]) -> Self {
        let keyed = Hmac::new_from_slice(seed.as_bytes()).expect("HMAC takes a key of any length");
        Self {
            keyed,
            asked_by: format!("{number} {}", hex::encode(Sha256::digest(file))),
            blocks: 0,
            bytes: Vec::new(),
        }
    }

    pub fn roll(&mut self, sides: u8) -> u8 {
        // Bytes past the last whole multiple would favour the low faces.
        let fair_bytes = 256 - 256 % u32::from(sides);
        loop {
            match self.bytes.pop() {
                Some(byte) if u32::from(byte) < fair_bytes => return byte % sides + 1,
                Some(_) => {}
                None => self.make_block(),
            }
        }
    }

    fn make_block(&mut self) {
        let block = self.keyed.clone().chain_update(format!("{} {}", self.asked_by, self.blocks)).finalize();
        self.bytes = block.into_bytes().into_iter().rev().collect();
        self.blocks += 1;
    }
}
