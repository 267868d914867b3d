//! Encodes values as bytes for a browser's workers, which share no memory with the page.
//!
//! Both ends run the same build and nothing is stored in this form, so it has no version.

use std::{any::Any, cell::RefCell, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, de::DeserializeOwned};

thread_local! {
    /// The index of each [`Arc`] that the current [`encode`] has written, by its address.
    static SENT: RefCell<FxHashMap<usize, usize>> = RefCell::default();
    /// The [`Arc`]s that the current [`decode`] has read, by their index.
    static RECEIVED: RefCell<Vec<Arc<dyn Any + Send + Sync>>> = RefCell::default();
}

pub fn encode(value: &impl Serialize) -> postcard::Result<Vec<u8>> {
    let bytes = postcard::to_allocvec(value);
    SENT.take();
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> postcard::Result<T> {
    let value = postcard::from_bytes(bytes);
    RECEIVED.take();
    value
}

/// A module for `#[serde(with)]` that sends each [`Arc`] once, so that it is still shared when it
/// arrives.
pub mod shared {
    use super::*;

    pub fn serialize<S: Serializer>(holder: &impl ArcHolder, out: S) -> Result<S::Ok, S::Error> {
        holder.sent().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, H: ArcHolder>(source: D) -> Result<H, D::Error> {
        Deserialize::deserialize(source).map(H::received)
    }
}

/// An [`Arc`], or a container of them, that [`shared`] can send.
pub trait ArcHolder {
    /// The same container with each [`Arc`] wrapped in a [`SharedArc`].
    type Sent: Serialize + DeserializeOwned;

    fn sent(&self) -> Self::Sent;

    fn received(sent: Self::Sent) -> Self;
}

impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> ArcHolder for Arc<T> {
    type Sent = SharedArc<T>;

    fn sent(&self) -> SharedArc<T> {
        SharedArc(self.clone())
    }

    fn received(sent: SharedArc<T>) -> Self {
        sent.0
    }
}

impl<H: ArcHolder> ArcHolder for Option<H> {
    type Sent = Option<H::Sent>;

    fn sent(&self) -> Self::Sent {
        self.as_ref().map(H::sent)
    }

    fn received(sent: Self::Sent) -> Self {
        sent.map(H::received)
    }
}

impl<H: ArcHolder> ArcHolder for [H; 4] {
    type Sent = [H::Sent; 4];

    fn sent(&self) -> Self::Sent {
        self.each_ref().map(H::sent)
    }

    fn received(sent: Self::Sent) -> Self {
        sent.map(H::received)
    }
}

/// An [`Arc`] whose contents are serialised only the first time that it occurs.
pub struct SharedArc<T>(Arc<T>);

/// One occurrence of an [`Arc`]: its contents, or the index of an earlier occurrence. An index is
/// assigned when the contents end, which is also the order in which they are rebuilt.
#[derive(Serialize, Deserialize)]
enum Occurrence<T> {
    First(T),
    Again(usize),
}

impl<T: Serialize> Serialize for SharedArc<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let address = Arc::as_ptr(&self.0).addr();
        if let Some(index) = SENT.with_borrow(|sent| sent.get(&address).copied()) {
            return Occurrence::<&T>::Again(index).serialize(out);
        }
        let written = Occurrence::First(&*self.0).serialize(out);
        SENT.with_borrow_mut(|sent| sent.insert(address, sent.len()));
        written
    }
}

impl<'de, T: Deserialize<'de> + Send + Sync + 'static> Deserialize<'de> for SharedArc<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let occurrence = Occurrence::<T>::deserialize(source)?;
        let part = RECEIVED.with_borrow_mut(|received| match occurrence {
            Occurrence::First(part) => received.push_mut(Arc::new(part)).clone().downcast().ok(),
            Occurrence::Again(index) => received.get(index)?.clone().downcast().ok(),
        });
        part.map(Self).ok_or_else(|| de::Error::custom("a shared part is missing"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Area, Pos, Tree, tree::square::Square};

    #[test]
    fn a_tree_of_a_trillion_cells_travels_as_its_few_squares() {
        let mut rows = crate::life::TileRows::EMPTY;
        rows[3] = 0b101;
        let square = (7..26).fold(Square::from_rows(&rows), |part, level| {
            Square::from_quarters(level, std::array::from_fn(|_| part.clone()))
        });
        let tree =
            Tree::from_central_quarters(std::array::from_fn(|_| square.clone()), 26, 0).unwrap();

        let bytes = encode(&tree).unwrap();
        let arrived: Tree = decode(&bytes).unwrap();
        assert!(bytes.len() < 20_000, "{}", bytes.len());
        assert_eq!(arrived.population(), 2 << 40);
        let part = Area::spanning(Pos::new(-70, -70), Pos::new(200, 200));
        assert_eq!(arrived.planes_within(part), tree.planes_within(part));
        assert_eq!(encode(&arrived).unwrap(), bytes);
    }
}
