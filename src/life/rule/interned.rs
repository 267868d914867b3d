//! Keeps each rule table and each Larger than Life rule once, for as long as the process runs. So a
//! [`Rule`](super::Rule) can be copied, and two rules are compared by an address.

use std::{
    any::Any,
    collections::BTreeMap,
    fmt::Display,
    hash::{Hash, Hasher},
    ops::Deref,
    ptr,
    str::FromStr,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::life::{Bytes, RuleError};

/// The memory that all kept definitions may take together.
const MAX_MEMORY: Bytes = Bytes::mebibytes(256);

/// A rule's definition. It is displayed as a text from which it can be parsed again.
pub trait Definition: FromStr<Err = RuleError> + Display + Any + Sync {
    /// Returns the bytes that it takes beyond its own size.
    fn memory(&self) -> usize;
}

pub struct Interned<T: 'static>(&'static T);

struct Kept {
    by_text: BTreeMap<String, &'static (dyn Any + Sync)>,
    memory: u64,
}

impl Kept {
    fn lock() -> MutexGuard<'static, Self> {
        static KEPT: Mutex<Kept> = Mutex::new(Kept { by_text: BTreeMap::new(), memory: 0 });
        KEPT.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get<T: Definition>(&self, text: &str) -> Option<Interned<T>> {
        let kept: &'static dyn Any = *self.by_text.get(text)?;
        kept.downcast_ref().map(Interned)
    }
}

impl<T: Definition> Interned<T> {
    pub fn new(definition: T) -> Result<Self, RuleError> {
        let text = definition.to_string();
        let mut kept = Kept::lock();
        if let Some(known) = kept.get(&text) {
            return Ok(known);
        }
        let memory = kept.memory + (size_of::<T>() + definition.memory() + text.len()) as u64;
        if memory > MAX_MEMORY.0 {
            return Err(RuleError::TooManyTables { limit: MAX_MEMORY.0 });
        }
        let definition = Box::leak(Box::new(definition));
        kept.by_text.insert(text, definition);
        kept.memory = memory;
        Ok(Self(definition))
    }

    pub fn parse(text: &str) -> Result<Self, RuleError> {
        let known = Kept::lock().get(text);
        known.map_or_else(|| Self::new(text.parse()?), Ok)
    }

    pub fn get(self) -> &'static T {
        self.0
    }
}

impl<T> Clone for Interned<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Interned<T> {}

impl<T> Deref for Interned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> PartialEq for Interned<T> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl<T> Eq for Interned<T> {}

impl<T> Hash for Interned<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        ptr::hash(self.0, hasher);
    }
}

impl<T: Definition> Serialize for Interned<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.0.to_string())
    }
}

impl<'de, T: Definition> Deserialize<'de> for Interned<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}
