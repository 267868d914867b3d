//! The names that the Life community gives to rules.

use super::table::{ant_name, ant_turns};

/// The name and the notation of each rule in the menu.
pub const NAMED_RULES: [(&str, &str); 35] = [
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Hexagonal Life", "B2/S34H"),
    ("WireWorld", "WireWorld"),
    ("Langton's Ant", "Langtons-Ant"),
    ("Langton's Loops", "Langtons-Loops"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("Anneal", "B4678/S35678"),
    ("Replicator", "B1357/S1357"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Morley", "B368/S245"),
    ("DryLife", "B37/S23"),
    ("Pedestrian Life", "B38/S23"),
    ("Amoeba", "B357/S1358"),
    ("tlife", "B3/S2-i34q"),
    ("Just Friends", "B2-a/S12"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Bloomerang", "234/34678/24"),
    ("Swirl", "23/34/8"),
    ("Prairie on Fire", "345/34/6"),
    ("Spirals", "2/234/5"),
    ("Transers", "345/26/5"),
    ("Worms", "3467/25/6"),
];

/// Other names in use, as [`name_key`] spells them. A name that several rules go by is left out.
const ALIASES: &[(&str, &str)] = &[
    ("conway conwayslife conwaylife gameoflife conwaysgameoflife", "B3/S23"),
    ("hexlife", "B2/S34H"),
    ("daynight", "B3678/S34678"),
    ("move", "B368/S245"),
    ("flakes inkspot lwod", "B3/S012345678"),
    ("twistedmajority vote45", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("invertamaze", "B028/S0124"),
    ("gnarl", "B1/S1"),
    ("htrees", "B1/S012345678"),
    ("snakeskin", "B1/S134567"),
    ("fredkin replicator2", "B1357/S02468"),
    ("feux", "B1358/S0247"),
    ("livefreeordie", "B2/S0"),
    ("serviettes persianrug", "B234/S"),
    ("iceballs", "B25678/S5678"),
    ("dotlife", "B3/S023"),
    ("startrek", "B3/S0248"),
    ("flock", "B3/S12"),
    ("snowlife", "B3/S1237"),
    ("corrosionofconformity", "B3/S124"),
    ("lowlife", "B3/S13"),
    ("eightlife pulsarlife", "B3/S238"),
    ("dance", "B34/S35"),
    ("bacteria", "B34/S456"),
    ("blinkers", "B345/S2"),
    ("assimilation", "B345/S4567"),
    ("longlife", "B345/S5"),
    ("gems", "B3457/S4568"),
    ("gemsminor", "B34578/S456"),
    ("groundedlife", "B35/S23"),
    ("holstein", "B35678/S4678"),
    ("pseudolife", "B357/S238"),
    ("geology", "B3578/S24678"),
    ("highflock", "B36/S12"),
    ("virus", "B36/S235"),
    ("ironlife", "B36/S238"),
    ("drighlife", "B367/S23"),
    ("slowblob", "B367/S125678"),
    ("castles", "B3678/S135678"),
    ("stains", "B3678/S235678"),
    ("lowdeath", "B368/S238"),
    ("dryflock", "B37/S12"),
    ("mazectricwithmice", "B37/S1234"),
    ("mazewithmice", "B37/S12345"),
    ("plowworld", "B378/S012345678"),
    ("coagulations", "B378/S235678"),
    ("honeylife", "B38/S238"),
    ("electrifiedmaze", "B45/S12345"),
    ("walledcities", "B45678/S2345"),
    ("vote", "B5678/S45678"),
    ("leaplife", "B2n3/S23-q"),
    ("snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("salad", "B2i34c/S2-i3"),
    ("goatflock", "B2in3/S123a"),
    ("glidelife", "B34ek5ak/S2-c34z"),
    ("thighlife", "B36/S2-i34q"),
    ("tdrylife", "B37/S2-i34q"),
    ("tpedestrianlife", "B38/S2-i34q"),
    ("conway++", "B3/S234c"),
    ("banners", "2367/3457/5"),
    ("belzhab", "23/23/8"),
    ("bombers", "345/24/25"),
    ("brain6", "6/246/3"),
    ("burst", "0235678/3468/9"),
    ("caterpillars", "124567/378/4"),
    ("chenille", "05678/24567/6"),
    ("cooties", "23/2/8"),
    ("faders", "2/2/25"),
    ("frozenspirals", "356/23/6"),
    ("lines", "012345/458/3"),
    ("livingontheedge", "345/3/6"),
    ("meteorguns", "01245678/3/8"),
    ("nova", "45678/2478/25"),
    ("rainzha", "2/23/8"),
    ("sedimental", "45678/25678/4"),
    ("softfreeze", "13458/38/6"),
    ("sticks", "3456/2/6"),
    ("thrillgrill", "1234/34/48"),
    ("wanderers", "345/34678/5"),
    ("xtasy", "1456/2356/16"),
    ("bosco bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("majorly", "R7,C0,M1,S113..225,B113..225,NM"),
    ("modernart", "R10,C255,M1,S2..3,B3..3,NM"),
    ("waffle", "R7,C0,M1,S100..200,B75..170,NM"),
];

/// Normalises a name for look-up, by dropping capitals, spaces and separators. Other symbols are
/// kept, because `Conway++` is not Conway's rule.
pub fn name_key(name: &str) -> String {
    let mut key = name.to_ascii_lowercase().replace('&', "and");
    key.retain(|letter| !letter.is_whitespace() && !"-_.'’\"".contains(letter));
    key
}

pub fn notation_of(key: &str) -> Option<String> {
    let in_menu = NAMED_RULES.iter().find(|named| name_key(named.0) == key);
    let alias = || ALIASES.iter().find(|named| named.0.split(' ').any(|name| name == key));
    let ant = || Some(ant_name(&key.strip_prefix("langtonsant")?.to_ascii_uppercase()));
    let ant = || ant().filter(|name| ant_turns(name).is_some());
    in_menu.or_else(alias).map(|named| named.1.into()).or_else(ant)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    #[test]
    fn every_name_leads_to_its_own_rule() {
        for &(names, notation) in ALIASES {
            for name in names.split(' ') {
                assert_eq!(name.parse::<Rule>().unwrap().to_string(), notation, "{name}");
            }
        }
    }
}
