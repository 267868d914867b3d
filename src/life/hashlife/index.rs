//! A hash table from a square's hash to its id, designed for few cache misses.
//!
//! A bucket is one cache line, and a full bucket spills into the next. Each slot holds 32 bits of
//! the hash beside the id. So a look-up rarely reads a wrong square, and growing reads no squares.

use super::hints;

const SLOTS_PER_BUCKET: usize = 8;
/// The table grows when its buckets have more than this many used slots on average.
const MAX_AVERAGE_LOAD: usize = 6;

/// Slots are filled from the front. A free slot has the hash 0, which no square has.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    hashes: [u32; SLOTS_PER_BUCKET],
    ids: [u32; SLOTS_PER_BUCKET],
}

impl Bucket {
    /// Returns a bit for each slot that has this hash.
    #[inline(always)]
    fn matches(&self, hash: u32) -> u32 {
        (0..SLOTS_PER_BUCKET)
            .fold(0, |bits, slot| bits | u32::from(self.hashes[slot] == hash) << slot)
    }
}

#[derive(Clone)]
pub struct IdIndex {
    /// The number of buckets is a power of two.
    buckets: Vec<Bucket>,
    used: usize,
}

impl IdIndex {
    pub fn with_room_for(entries: usize) -> Self {
        let count = (entries / MAX_AVERAGE_LOAD + 1).next_power_of_two();
        let mut buckets = Vec::new();
        hints::reserve_in_huge_pages(&mut buckets, count);
        buckets.resize(count, Bucket::default());
        Self { buckets, used: 0 }
    }

    /// Returns the peak bytes while `more` entries are added. If the table must grow, that includes
    /// both the old and the new buckets.
    pub fn memory_with(&self, more: usize) -> usize {
        let now = self.buckets.len();
        let needed = (self.used + more).div_ceil(MAX_AVERAGE_LOAD);
        let most = if needed > now { needed.next_power_of_two() * 3 / 2 } else { now };
        most * size_of::<Bucket>()
    }

    /// Chooses a bucket by the hash's top bits, so that entries keep their order when the table
    /// grows.
    #[inline(always)]
    fn home_bucket(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        hints::prefetch(&self.buckets, self.home_bucket(hash));
    }

    /// Returns the id that most likely has this hash, or else 0, without branching.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        let bucket = &self.buckets[self.home_bucket(hash)];
        (0..SLOTS_PER_BUCKET)
            .fold(0, |id, slot| id ^ if bucket.hashes[slot] == hash { bucket.ids[slot] } else { 0 })
    }

    /// Returns the id that has this hash and passes `is_match`. If there is none, inserts and
    /// returns `new`.
    #[inline(always)]
    pub fn find_or_insert(&mut self, hash: u32, is_match: impl Fn(u32) -> bool, new: u32) -> u32 {
        let mut at = self.home_bucket(hash);
        loop {
            let bucket = &mut self.buckets[at];
            let mut matches = bucket.matches(hash);
            while matches != 0 {
                let id = bucket.ids[matches.trailing_zeros() as usize % SLOTS_PER_BUCKET];
                if is_match(id) {
                    return id;
                }
                matches &= matches - 1;
            }
            let free = bucket.matches(0).trailing_zeros() as usize;
            if free < SLOTS_PER_BUCKET {
                (bucket.hashes[free], bucket.ids[free]) = (hash, new);
                self.used += 1;
                if self.used > self.buckets.len() * MAX_AVERAGE_LOAD {
                    self.grow();
                }
                return new;
            }
            at = (at + 1) & (self.buckets.len() - 1);
        }
    }

    /// Inserts an id that is not in the table yet.
    #[inline]
    pub fn insert(&mut self, hash: u32, id: u32) {
        self.find_or_insert(hash, |_| false, id);
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_room_for(self.used));
        for bucket in &old.buckets {
            let entries = bucket.hashes.into_iter().zip(bucket.ids);
            entries.take_while(|entry| entry.0 != 0).for_each(|(hash, id)| self.insert(hash, id));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_found_again_however_their_hashes_collide() {
        let spread = |id: u32| id.wrapping_mul(0x9E37_79B9) | 1;
        // The last bucket spills into the first.
        for hash_of in [spread, |id| u32::MAX - 2 * (id % 5), |_| 1] {
            let mut index = IdIndex::with_room_for(0);
            for id in 1..500 {
                let promised = index.memory_with(1);
                assert_eq!(index.find_or_insert(hash_of(id), |other| other == id, id), id);
                assert!(size_of_val(&index.buckets[..]) <= promised);
            }
            for id in 1..500 {
                assert_eq!(index.find_or_insert(hash_of(id), |other| other == id, 0), id);
            }
        }
    }
}
