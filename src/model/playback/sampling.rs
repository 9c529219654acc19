//! The values of a clip at a given time.

use glam::{Quat, Vec4};

use crate::model::{Animation, Channel, Interpolation, Property, Target};

impl Animation {
    /// Passes each channel's target and value to `apply`, in order. Time is in seconds and does not loop.
    pub fn sample(&self, time: f32, mut apply: impl FnMut(&Target, &[f32])) {
        let mut value = Vec::new();
        for channel in &self.channels {
            channel.sample(time, &mut value);
            apply(channel.target(), &value);
        }
    }
}

impl Channel {
    /// Replaces `value` with `width()` numbers. Rotations come out with unit length, and visibility as 0 or 1.
    pub fn sample(&self, time: f32, value: &mut Vec<f32>) {
        let (times, property) = (self.times(), self.target().property);
        let next = times.partition_point(|&key_time| key_time <= time);
        let previous = next.saturating_sub(1);
        let steps = self.interpolation() == Interpolation::Step || property == Property::Visible;
        value.clear();
        if steps || next == 0 || next == times.len() {
            value.extend_from_slice(self.key_value(previous));
        } else {
            let seconds = f64::from(times[next]) - f64::from(times[previous]);
            self.blend(previous, (f64::from(time) - f64::from(times[previous])) / seconds, seconds, value);
        }
        match property {
            Property::Rotation => unit_rotation(value).write_to_slice(value),
            Property::Visible => value[0] = f32::from(value[0] != 0.0),
            _ => {}
        }
    }

    /// Appends the value that lies `fraction` of the way from `key` to the next one, `seconds` later.
    fn blend(&self, key: usize, fraction: f64, seconds: f64, value: &mut Vec<f32>) {
        let (from, to) = (self.key_value(key), self.key_value(key + 1));
        let pairs = from.iter().zip(to).map(|(&from, &to)| (f64::from(from), f64::from(to)));
        if self.interpolation() == Interpolation::Cubic {
            let tangents = self.slot(3 * key + 2).iter().zip(self.slot(3 * key + 3));
            value.extend(pairs.zip(tangents).map(|((from, to), (&leaving, &arriving))| {
                hermite(from, f64::from(leaving) * seconds, to, f64::from(arriving) * seconds, fraction)
            }));
        } else if self.target().property == Property::Rotation {
            value.extend(unit_rotation(from).slerp(unit_rotation(to), fraction as f32).to_array());
        } else {
            value.extend(pairs.map(|(from, to)| (from + (to - from) * fraction) as f32));
        }
    }

    fn key_value(&self, key: usize) -> &[f32] {
        self.slot(if self.interpolation() == Interpolation::Cubic { 3 * key + 1 } else { key })
    }

    fn slot(&self, index: usize) -> &[f32] {
        &self.values()[index * self.width()..][..self.width()]
    }
}

fn hermite(from: f64, leaving: f64, to: f64, arriving: f64, t: f64) -> f32 {
    let rest = 1.0 - t;
    let value = from + (to - from) * t * t * (3.0 - 2.0 * t) + t * rest * (leaving * rest - arriving * t);
    // Steep tangents can overshoot what an f32 holds.
    (value as f32).clamp(f32::MIN, f32::MAX)
}

fn unit_rotation(numbers: &[f32]) -> Quat {
    Vec4::from_slice(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}
