//! Running a seeded history, and shrinking one that fails to the steps that matter.

use std::cell::Cell;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::dice::Dice;

/// What the steps did, in words.
pub type Log = Vec<String>;

/// The seeds of `PREFABRIC_SEEDS`, or else these.
pub fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(given) = std::env::var("PREFABRIC_SEEDS") else { return default };
    let (from, to) = given.split_once("..").expect("PREFABRIC_SEEDS is a range");
    from.parse().unwrap()..to.parse().unwrap()
}

/// Calls `run` with dice for each step, or for those of `PREFABRIC_STEPS`. Each step has dice of its own, so leaving
/// one out does not change what the others draw.
pub fn check(seed: u64, length: u64, mut run: impl FnMut(Vec<Dice>, &mut Log)) {
    let given = std::env::var("PREFABRIC_STEPS").map(|it| it.split(',').map(|step| step.parse().unwrap()).collect());
    let steps: Vec<u64> = given.unwrap_or_else(|_| (0..length).collect());
    let mut failure_of = |steps: &[u64]| {
        let (dice, mut log) = (steps.iter().map(|step| Dice::new(seed << 16 | step)).collect(), Log::new());
        let failure = quietly(|| run(dice, &mut log)).err()?;
        Some((failure, log))
    };
    let Some(mut found) = failure_of(&steps) else { return };
    let steps = shrink(steps, |fewer| {
        let same = failure_of(fewer).filter(|(failure, _)| failure.place == found.0.place);
        same.map(|same| found = same).is_some()
    });
    let (Failure { place, message }, log) = found;
    let steps: Vec<String> = steps.iter().map(u64::to_string).collect();
    let replay = format!("PREFABRIC_SEEDS={seed}..{} PREFABRIC_STEPS={}", seed + 1, steps.join(","));
    panic!("{replay}\n  {}\n{place}: {message}", log.join("\n  "));
}

/// Takes out ever shorter runs of steps, for as long as what is left still fails.
fn shrink(mut steps: Vec<u64>, mut fails: impl FnMut(&[u64]) -> bool) -> Vec<u64> {
    let mut run = steps.len().div_ceil(2);
    while run > 0 {
        let (before, mut end) = (steps.len(), steps.len());
        while end > 0 {
            let start = end.saturating_sub(run);
            let fewer = [&steps[..start], &steps[end..]].concat();
            if fails(&fewer) {
                steps = fewer;
            }
            end = start;
        }
        if run > 1 || steps.len() == before {
            run /= 2;
        }
    }
    steps
}

#[derive(Default)]
struct Failure {
    place: String,
    message: String,
}

thread_local! {
    /// Set while this thread's panics are collected, and not printed.
    static CAUGHT: Cell<Option<Failure>> = const { Cell::new(None) };
}

fn quietly(run: impl FnOnce()) -> Result<(), Failure> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| match (CAUGHT.take(), info.location()) {
            (Some(_), Some(place)) => {
                let message = info.payload_as_str().unwrap_or_default().into();
                CAUGHT.set(Some(Failure { place: place.to_string(), message }));
            }
            _ => print(info),
        }));
    });
    CAUGHT.set(Some(Failure::default()));
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    let failure = CAUGHT.take().unwrap_or_default();
    outcome.map_err(|_| failure)
}

#[test]
fn shrinking_leaves_only_the_steps_that_matter() {
    let fails = |steps: &[u64]| [3, 40, 41].iter().all(|step| steps.contains(step));
    assert_eq!(shrink((0..70).collect(), fails), [3, 40, 41]);
}
