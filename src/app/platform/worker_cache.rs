//! A cache that one job leaves for the next, and that is too large to send to and from a worker.

use std::{
    any::Any,
    cell::RefCell,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value that all clones share, but that is serialised as only an id.
///
/// A worker keeps the value for the last id that it received, and starts from the default for any
/// other id. So jobs must be able to do without the value.
pub struct WorkerCache<T> {
    id: u64,
    value: Arc<Mutex<T>>,
}

impl<T> WorkerCache<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Default> Default for WorkerCache<T> {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), value: Arc::default() }
    }
}

impl<T> Clone for WorkerCache<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, value: self.value.clone() }
    }
}

impl<T> Serialize for WorkerCache<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(out)
    }
}

impl<'de, T: Default + 'static> Deserialize<'de> for WorkerCache<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        thread_local! {
            static LAST_USED: RefCell<Option<Box<dyn Any>>> = RefCell::default();
        }
        let id = u64::deserialize(source)?;
        let last = LAST_USED.take().and_then(|last| last.downcast::<Self>().ok());
        let cache = match last {
            Some(last) if last.id == id => *last,
            _ => Self { id, value: Arc::default() },
        };
        LAST_USED.set(Some(Box::new(cache.clone())));
        Ok(cache)
    }
}
