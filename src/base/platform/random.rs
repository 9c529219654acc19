//! The system's randomness.

pub fn seed() -> [u8; 32] {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).expect("the system should provide randomness");
    seed
}
