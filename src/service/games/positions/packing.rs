//! Packs a position for the store. Most are kept as their difference from an earlier one, which is small.

use std::io::{Read, Result, Write};

use crate::moves::Seq;
use crate::store::positions::{Base, NewPosition, PackedPosition};

/// One position in so many parts is packed alone, and is the base of those that follow.
const PARTS_TO_A_BASE: i32 = 32;
const LEVEL: i32 = 1;
/// The least and the most that zstd reads by default, as powers of two.
const WINDOWS: (u32, u32) = (10, 27);

/// A position as the engine wrote it, and where it belongs in its game.
pub struct Unpacked<'p> {
    pub entry: i32,
    pub seq: Seq,
    pub bytes: &'p [u8],
    pub figures: Option<String>,
}

impl Unpacked<'_> {
    /// Against the game's `latest` base, unless that is too old or does not open.
    pub fn pack(self, latest: Option<&Base>) -> Result<NewPosition> {
        let recent = latest.filter(|base| base.seq > self.seq.back(PARTS_TO_A_BASE));
        let opened = recent.and_then(|base| Some((base.entry, decompress(&base.packed, &[]).ok()?)));
        let (base, base_bytes) = opened.unzip();
        let packed = compress(self.bytes, &base_bytes.unwrap_or_default())?;
        Ok(NewPosition { entry: self.entry, seq: self.seq, base, packed, figures: self.figures })
    }
}

/// It fails if the base is not the one that the position was packed against.
pub fn unpack(position: &PackedPosition) -> Result<Vec<u8>> {
    let base = position.packed_base.as_ref().map(|base| decompress(base, &[])).transpose()?;
    decompress(&position.packed, &base.unwrap_or_default())
}

fn compress(bytes: &[u8], base: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::with_ref_prefix(Vec::new(), LEVEL, base)?;
    // Each unit must be found again in the base, which is a whole position away.
    let window = (base.len() + bytes.len()).next_power_of_two().ilog2();
    encoder.window_log(window.clamp(WINDOWS.0, WINDOWS.1))?;
    encoder.long_distance_matching(!base.is_empty())?;
    encoder.include_checksum(true)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn decompress(packed: &[u8], base: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(base.len());
    zstd::Decoder::with_ref_prefix(packed, base)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn army(seed: u64) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(seed);
        let unit =
            |id| format!(r#"{{"id":"unit-{id}","arm":"infantry","strength":{}}}"#, random.u32(..100_000));
        (0..10_000).map(unit).collect::<String>().into()
    }

    fn pack(seq: i32, bytes: &[u8], base: Option<&Base>) -> NewPosition {
        Unpacked { entry: seq + 1, seq: Seq(seq), bytes, figures: None }.pack(base).unwrap()
    }

    fn base_of(bytes: &[u8]) -> Base {
        Base { entry: 1, seq: Seq::START, packed: pack(0, bytes, None).packed }
    }

    #[test]
    fn a_small_change_takes_little_room_and_opens_only_against_its_own_base() {
        let base = base_of(&army(1));
        let mut changed = army(1);
        changed.splice(200_000..200_010, *b"moved");
        let packed = pack(1, &changed, Some(&base)).packed;
        assert!(packed.len() * 50 < base.packed.len(), "{} bytes", packed.len());
        let against =
            |base: Base| unpack(&PackedPosition { packed: packed.clone(), packed_base: Some(base.packed) });
        assert_eq!(against(base).unwrap(), changed);
        assert!(against(base_of(&army(2))).is_err());
    }

    #[test]
    fn a_base_that_is_old_or_damaged_gives_way_to_a_new_one() {
        let base = base_of(b"first");
        assert_eq!(pack(PARTS_TO_A_BASE - 1, b"later", Some(&base)).base, Some(1));
        assert_eq!(pack(PARTS_TO_A_BASE, b"later", Some(&base)).base, None);
        assert_eq!(pack(1, b"later", Some(&Base { packed: vec![1, 2, 3], ..base })).base, None);
    }
}
