//! Straight lines between hexes, for sight and fire.

use super::hex::{Hex, Hexside, in_steps};

/// The hexes strictly between two others on the straight line, nearest `from` first.
///
/// Each step is a pair: the same hex twice, or the two hexes whose shared side the line follows.
pub fn between(from: Hex, to: Hex) -> impl Iterator<Item = [Hex; 2]> {
    // The line is so many steps `straight` through one side, and so many `aside` through the next side clockwise.
    let offset = from.axial_offset_to(to);
    let (side, (straight, aside)) = Hexside::ALL
        .into_iter()
        .map(|side| (side, in_steps(offset, side)))
        .find(|(_, (straight, aside))| *straight >= 0 && *aside >= 0)
        .unwrap_or((Hexside::N, (0, 0)));
    let length = straight + aside;
    let (straight_q, straight_r) = side.axial();
    let (shift_q, shift_r) = side.turned(2).axial();
    let (mut q, mut r) = from.axial();
    // How far the true line lies from the centre of the hex in hand, as in Bresenham's algorithm.
    // At `length` it runs exactly along a hexside.
    let mut drift = 0;
    (1..length).map(move |_| {
        q += straight_q;
        r += straight_r;
        drift += 2 * aside;
        if drift > length {
            q += shift_q;
            r += shift_r;
            drift -= 2 * length;
        }
        let hex = Hex::from_axial(q, r);
        if drift == length { [hex, Hex::from_axial(q + shift_q, r + shift_r)] } else { [hex, hex] }
    })
}

/// The hexside by which the line to `to` leaves `from`, or the two whose corner it leaves by.
pub fn exits(from: Hex, to: Hex) -> Vec<Hexside> {
    let first = between(from, to).next().unwrap_or([to, to]);
    let mut sides: Vec<_> = first.into_iter().filter_map(|hex| from.side_towards(hex)).collect();
    sides.dedup();
    sides
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_along_a_hexside_gives_both_hexes() {
        let steps: Vec<_> = between(Hex::new(4, 4), Hex::new(6, 4)).collect();
        assert_eq!(steps, [[Hex::new(5, 4), Hex::new(5, 5)]]);
    }

    #[test]
    fn a_line_is_the_same_from_both_ends() {
        let from = Hex::new(11, 12);
        let sorted = |[a, b]: [Hex; 2]| [a.min(b), a.max(b)];
        for to in from.disc(9) {
            let out: Vec<_> = between(from, to).map(sorted).collect();
            let mut back: Vec<_> = between(to, from).map(sorted).collect();
            back.reverse();
            assert_eq!(out, back, "to {to}");
            for (step, pair) in (1..).zip(out) {
                for hex in pair {
                    assert_eq!(from.distance(hex), step);
                    assert_eq!(hex.distance(to), from.distance(to) - step);
                }
            }
        }
    }
}
