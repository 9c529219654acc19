use std::cell::RefCell;

use chacha20::ChaCha12Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use parking_lot::Mutex;
use uuid::{Builder, Uuid};

use crate::base::platform::random;

thread_local! {
    /// A generator, and the count of forks when it was seeded.
    static GENERATOR: RefCell<Option<(u64, ChaCha12Rng)>> = const { RefCell::new(None) };
}

/// Where new UUIDs come from: the system's randomness, or a host's seed for output that repeats.
#[derive(Default)]
pub struct UuidSource {
    seeded: Option<Mutex<ChaCha12Rng>>,
}

impl UuidSource {
    pub fn seeded(seed: u64) -> Self {
        Self { seeded: Some(Mutex::new(ChaCha12Rng::seed_from_u64(seed))) }
    }

    pub fn next(&self) -> Uuid {
        let mut bytes = [0; 16];
        match &self.seeded {
            Some(generator) => generator.lock().fill_bytes(&mut bytes),
            None => GENERATOR.with_borrow_mut(|generator| {
                let forks = random::forks();
                generator.take_if(|(seeded_at, _)| *seeded_at != forks);
                generator
                    .get_or_insert_with(|| (forks, ChaCha12Rng::from_seed(random::seed())))
                    .1
                    .fill_bytes(&mut bytes);
            }),
        }
        Builder::from_random_bytes(bytes).into_uuid()
    }

    /// Mixes a loaded file into a seeded source, which would otherwise repeat the UUIDs of the run that saved it.
    pub fn mix_in(&self, file: &[u8]) {
        if let Some(generator) = &self.seeded {
            let mut generator = generator.lock();
            let digest = Uuid::new_v5(&Uuid::nil(), file).as_u64_pair().1;
            *generator = ChaCha12Rng::seed_from_u64(generator.next_u64() ^ digest);
        }
    }
}

#[cfg(test)]
mod tests {
    use uuid::uuid;

    use super::*;

    #[test]
    fn a_seed_gives_the_uuids_that_the_first_release_gave() {
        let source = UuidSource::seeded(7);
        let given = Vec::from_iter((0..20).map(|_| source.next()));
        assert_eq!(given[0], uuid!("befba86a-e9e0-4207-865f-7e24e8349d4e"));
        assert_eq!(given[19], uuid!("d5a7b848-5086-4f72-b429-6b8e8ee50b48"));
    }
}
