//! Tests how rules are parsed, written and refused.

use std::str::FromStr;

use proptest::prelude::*;

use super::*;
use crate::life::arbitrary;

#[test]
fn spellings_mean_what_their_authors_meant() {
    for (text, canonical) in [
        ("b3s23", "B3/S23"),
        ("S23B3", "B3/S23"),
        ("23/3", "B3/S23"),
        ("S23/B36", "B36/S23"),
        ("B3 / S32", "B3/S23"),
        ("B3/23", "B3/S23"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("B3_S23-a4ei6", "B3/S23-a4ei6"),
        ("B2cekin/S12", "B2-a/S12"),
        ("Conway's Life", "B3/S23"),
        ("day and night", "B3678/S34678"),
        ("Seeds", "B2/S"),
        ("honey life", "B38/S238"),
        ("Conway++", "B3/S234c"),
        ("LeapLife:T9", "B2n3/S23-q:T9,9"),
        ("LifeHistory:T30", "LifeHistory:T30,30"),
        ("b3/s23 history", "LifeHistory"),
        ("HighLifeHistory", "B36/S23History"),
        ("Brian's Brain", "/2/3"),
        ("B2/S/C3", "/2/3"),
        ("B2/S345/4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("b2s345g4", "345/2/4"),
        ("345_2_4", "345/2/4"),
        ("2-a3/2-ik3/256", "2-a3/2-ik3/256"),
        ("23/3/2", "B3/S23"),
        ("B2/S34H/C5", "34/2/5H"),
        ("34/2h", "B2/S34H"),
        ("b13s012v", "B13/S012V"),
        (
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==",
            "B3/S23",
        ),
        ("MAPARYXfhZofugWaH7oaIDogA/3", "MAPARYXfhZofugWaH7oaIDogA/3"),
        ("wire world", "WireWorld"),
        ("Langton's ant", "Langtons-Ant"),
        ("langtons ant llrr:t9", "LangtonsAnt_LLRR:T9,9"),
        ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C2,S33-57,B34-45", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r2, c3, s6,3-4,5,9, b7,nn", "R2,C3,S3-6,9,B7,NN"),
        ("R1,C2,S2-3,B3", "B3/S23"),
        ("R1,C0,M1,S1..1,B1..1,NN", "B1/S0V"),
        ("B2omp/S34H", "B2/S34H"),
        ("b3/s23:t0,0", "B3/S23"),
        ("B3/S23:p0,9", "B3/S23:P0,9"),
    ] {
        assert_eq!(text.parse::<Ruleset>().unwrap().to_string(), canonical, "{text}");
    }
    for (name, notation) in NAMED_RULES {
        assert_eq!(notation.parse::<Rule>().unwrap().name(), Some(name));
    }
}

#[test]
fn refusals_name_the_cause() {
    for (text, cause) in [
        ("R501,C0,M1,S34..58,B34..45,NM", "from 1 to 500"),
        ("R2,C0,M1,S3..26,B3..4,NM", "counts 26 cells"),
        ("R2,C0,M1,S5..3,B3..4,NM", "run backwards"),
        ("R2,C2,S3,B0-4", "B0"),
        ("R2,C2,S3,B4,NW0010001", "Weighted"),
        ("Bosco:K30*,30", "plain torus"),
        ("BoscoHistory", "nearest neighbours"),
        ("B27/S34H", "only 6"),
        ("B15/S012V", "only 4"),
        ("B2k/S34H", "2k"),
        ("B2/S34HV", "unknown"),
        ("/2/257", "not 257"),
        ("/2/1", "not 1"),
        ("3/02/4", "B0"),
        ("/2/3History", "two states"),
        ("History", "unknown"),
        ("MAPARYXfhZofugWaH7oaIDo", "86 characters"),
        ("Turmite_180121020081", "the name of a rule table"),
        ("JvN29", "von Neumann"),
        ("B2/S12L", "Triangular"),
        ("B2/S12LE", "Triangular"),
        ("B4X/S34YZLV", "Triangular"),
        ("34/46/5LE", "Triangular"),
        ("B4/S34LI/C3", "Triangular"),
        ("B2-ah3/S13/NC2", "Range-2"),
        ("B3/S23/NK", "Range-2"),
        ("B3/S23|B2/S", "Alternating"),
        ("3D5..7/6", "Three-dimensional"),
        ("Life+", "unknown"),
        ("HighLife*", "unknown"),
        ("Lifeé", "unknown"),
        ("W110", "Wolfram"),
        ("LifeSuper", "Super"),
        ("B3/S23:Tx", "edges"),
        ("B39/S23", "9"),
        ("B2z/S", "2z"),
        ("B3/B4", "unknown"),
        ("Beetles", "unknown"),
        ("", "unknown"),
        ("Bé/Sé", "unknown"),
    ] {
        let message = text.parse::<Ruleset>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

/// Each table here has one bit set: birth from the neighbour that is the index's highest bit.
#[test]
fn only_a_hexagonal_map_without_a_suffix_begins_with_the_bottom_row() {
    let (south, north_west) = (1 << 4, 1 << 7);
    for (suffix, parent) in
        [("", south), ("/2", north_west), ("/3", north_west), ("History", north_west)]
    {
        let rule = Rule::from_str(&format!("MAPAAAAAAAAAACAAAAAAAAAAA{suffix}")).unwrap();
        let expected =
            Rule::from_fn(Neighbourhood::Hexagonal, |alive, around| !alive && around == parent);
        assert_eq!(rule.two_state(), expected, "{suffix}");
    }
}

#[test]
fn parsing_keeps_history() {
    assert_eq!("LifeHistory".parse(), Rule::LIFE.with_family(RuleFamily::History));
}

#[test]
fn a_rule_has_the_symmetries_of_its_table() {
    let count = |rule: Rule| rule.symmetries().count();
    let named = ["B3/S2-i34q", "B2/S34H", "B1/S1V"].map(|text| count(text.parse().unwrap()));
    assert_eq!(named, [8, 12, 8]);
    // A cell is born from a neighbour to the north, which only one mirror leaves in place.
    assert_eq!(count(Rule::from_fn(Neighbourhood::Moore, |_, around| around == 1)), 2);
}

proptest! {
    #![proptest_config(arbitrary::config(300))]
    #[test]
    fn printing_then_parsing_is_the_identity(rule in arbitrary::rule_of_any_kind()) {
        prop_assert_eq!(Rule::from_str(&format!("{rule:#}")), Ok(rule));
        prop_assert!(rule.table().is_some() || Rule::from_str(&rule.notation()) == Ok(rule));
    }
}
