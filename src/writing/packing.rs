//! Packs a message into one short word, for links and stored boards. The word does not show the text.
//!
//! It is zlib in URL-safe base64, whose checksum tells if a link was cut. Inside is one letter for the
//! style, and then the text, or a drawing's rows with `/` between them.

use std::io::Read;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use flate2::{
    Compression,
    read::{ZlibDecoder, ZlibEncoder},
};

use super::{Message, Style, WritingError, error::MAX_DRAWING_SIDE};
use crate::life::Cells;

const MAX_UNPACKED_BYTES: u64 = 2 * MAX_DRAWING_SIDE * MAX_DRAWING_SIDE;

impl From<Message> for String {
    fn from(message: Message) -> Self {
        let text = match message {
            Message::Text(text, Style::Gliders) => format!("g{text}"),
            Message::Text(text, Style::Chaos) => format!("c{text}"),
            Message::Text(text, Style::Plain) => format!("p{text}"),
            Message::Drawing(cells) => {
                let rows = cells.bounds().map(|bounds| cells.to_rows(bounds));
                format!("d{}", rows.unwrap_or_default().join("/"))
            }
        };
        let mut packed = Vec::new();
        let mut encoder = ZlibEncoder::new(text.as_bytes(), Compression::best());
        encoder.read_to_end(&mut packed).expect("memory can be read and written");
        BASE64.encode(packed)
    }
}

impl TryFrom<String> for Message {
    type Error = WritingError;

    fn try_from(word: String) -> Result<Self, WritingError> {
        let packed = BASE64.decode(word).map_err(|_| WritingError::Damaged)?;
        let mut text = String::new();
        let read = ZlibDecoder::new(&*packed).take(MAX_UNPACKED_BYTES).read_to_string(&mut text);
        read.map_err(|_| WritingError::Damaged)?;
        match text.split_at_checked(1) {
            _ if text.len() as u64 == MAX_UNPACKED_BYTES => Err(WritingError::TooLarge),
            Some(("g", text)) => Ok(Self::Text(text.into(), Style::Gliders)),
            Some(("c", text)) => Ok(Self::Text(text.into(), Style::Chaos)),
            Some(("p", text)) => Ok(Self::Text(text.into(), Style::Plain)),
            Some(("d", rows)) => Self::drawing(&Cells::from_picture(rows).into()),
            _ => Err(WritingError::Damaged),
        }
    }
}
