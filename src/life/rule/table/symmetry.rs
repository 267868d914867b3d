//! The symmetries of a `@TABLE`, which say in what other orders a transition's neighbours match.

use super::TableFault;
use crate::{life::rule::diagram::Inputs, text::excerpt};

pub enum TableSymmetry {
    /// The neighbours match in any of these orders. An order lists indices into the neighbours.
    Orders(Vec<Vec<usize>>),
    /// The neighbours match in any order at all.
    Permute,
}

/// A symmetry's name, its number of rotations, and whether it has reflections.
type Named = (&'static str, usize, bool);

const NONE: Named = ("none", 1, false);
const ROTATE_4: Named = ("rotate4", 4, false);
const ROTATE_4_REFLECT: Named = ("rotate4reflect", 4, true);
const REFLECT_HORIZONTAL: Named = ("reflect_horizontal", 1, true);

fn symmetries_of(inputs: Inputs) -> &'static [Named] {
    match inputs {
        Inputs::VonNeumann => &[NONE, ROTATE_4, ROTATE_4_REFLECT, REFLECT_HORIZONTAL],
        Inputs::Moore => &[
            NONE,
            ROTATE_4,
            ("rotate8", 8, false),
            ROTATE_4_REFLECT,
            ("rotate8reflect", 8, true),
            REFLECT_HORIZONTAL,
        ],
        Inputs::Hexagonal => &[
            NONE,
            ("rotate2", 2, false),
            ("rotate3", 3, false),
            ("rotate6", 6, false),
            ("rotate6reflect", 6, true),
        ],
        // Swapping two neighbours is the same as turning them.
        Inputs::OneDimensional => &[NONE, ("reflect", 2, false)],
    }
}

impl TableSymmetry {
    pub fn named(name: &str, inputs: Inputs) -> Result<Self, TableFault> {
        if name.eq_ignore_ascii_case("permute") {
            return Ok(Self::Permute);
        }
        let known = symmetries_of(inputs);
        let Some(&(_, turns, reflects)) = known.iter().find(|own| own.0.eq_ignore_ascii_case(name))
        else {
            let known = Vec::from_iter(known.iter().map(|own| own.0)).join(", ") + " and permute";
            return Err(TableFault::UnknownSymmetry { found: excerpt(name), known });
        };
        // The neighbours go round the cell from the north, so a reflection reverses their order.
        let size = inputs.count() - 1;
        let mut orders = Vec::new();
        for start in (0..size).step_by(size / turns) {
            orders.push(Vec::from_iter((0..size).map(|index| (start + index) % size)));
            orders.extend(
                reflects.then(|| (0..size).map(|index| (size + start - index) % size).collect()),
            );
        }
        Ok(Self::Orders(orders))
    }
}
