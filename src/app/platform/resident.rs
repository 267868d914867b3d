//! What one job leaves for the next, and is too large to carry back and forth.

use std::{
    any::Any,
    cell::RefCell,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Clones share a value. Only its number travels to a worker, which keeps the last that it was
/// asked for. So the value must be one that can be done without, such as a cache.
pub struct WorkerCache<T> {
    number: u64,
    value: Arc<Mutex<T>>,
}

impl<T> WorkerCache<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Default> Default for WorkerCache<T> {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { number: NEXT.fetch_add(1, Ordering::Relaxed), value: Arc::default() }
    }
}

impl<T> Clone for WorkerCache<T> {
    fn clone(&self) -> Self {
        Self { number: self.number, value: self.value.clone() }
    }
}

impl<T> Serialize for WorkerCache<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.number.serialize(out)
    }
}

impl<'de, T: Default + 'static> Deserialize<'de> for WorkerCache<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        thread_local! {
            static LAST: RefCell<Option<Box<dyn Any>>> = RefCell::default();
        }
        let number = u64::deserialize(source)?;
        let last = LAST.take().and_then(|last| last.downcast::<Self>().ok());
        let own = last.filter(|last| last.number == number);
        let own = own.map_or_else(|| Self { number, value: Arc::default() }, |own| *own);
        LAST.set(Some(Box::new(own.clone())));
        Ok(own)
    }
}
