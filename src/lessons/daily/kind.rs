//! The kinds of daily puzzle.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Destroy,
    Protect,
    Deliver,
    OneCell,
    Stop,
    Transform,
    Grow,
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Destroy,
        Self::Protect,
        Self::Deliver,
        Self::OneCell,
        Self::Stop,
        Self::Transform,
        Self::Grow,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Destroy => "Destroy this",
            Self::Protect => "Protect it",
            Self::Deliver => "Deliver a glider",
            Self::OneCell => "Just one cell",
            Self::Stop => "Stop that ship",
            Self::Transform => "This into that",
            Self::Grow => "Make it grow",
        }
    }
}
