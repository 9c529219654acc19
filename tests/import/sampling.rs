//! Interpolation, on keys whose results can be worked out on paper.

use std::f32::consts::FRAC_PI_2;

use glam::Quat;
use prefabric::base::{ErrorKind, Result};
use prefabric::model::Interpolation::{self, Cubic, Linear, Step};
use prefabric::model::{Channel, Property, Target};
use serde_json::json;

use crate::support::{assert_fails, close, floats, read, with_accessor};

fn channel(property: Property, interpolation: Interpolation, times: &[f32], values: &[f32]) -> Result<Channel> {
    Channel::new(Target::new(property, 0), interpolation, times.to_vec().into(), values.to_vec().into())
}

fn at(channel: &Channel, times: &[f32]) -> Vec<f32> {
    let sample = |&time: &f32| {
        let mut value = Vec::new();
        channel.sample(time, &mut value);
        value
    };
    times.iter().flat_map(sample).collect()
}

#[test]
fn the_ends_hold_and_a_repeated_time_is_a_jump() {
    let keys = |interpolation| channel(Property::Weights, interpolation, &[1.0, 2.0, 2.0, 3.0], &[0.0, 4.0, 8.0, 6.0]);
    let times = [f32::NEG_INFINITY, 1.0, 1.5, 2.0, 2.5, 3.0, f32::INFINITY];
    assert_eq!(at(&keys(Linear).unwrap(), &times), [0.0, 0.0, 2.0, 8.0, 7.0, 6.0, 6.0]);
    assert_eq!(at(&keys(Step).unwrap(), &times), [0.0, 0.0, 0.0, 8.0, 8.0, 6.0, 6.0]);
}

#[test]
fn a_spline_reproduces_a_cubic() {
    // t cubed, whose slope is 3 at t = 1 and 27 at t = 3.
    let spline = channel(Property::LightRange, Cubic, &[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]).unwrap();
    assert_eq!(at(&spline, &[0.0, 1.5, 2.0, 4.0]), [1.0, 3.375, 8.0, 27.0]);
}

#[test]
fn rotations_take_the_shorter_arc_at_constant_speed() {
    let values = [[0.0, 0.0, 0.0, 2.0], (-Quat::from_rotation_y(FRAC_PI_2)).to_array()].concat();
    let turning = channel(Property::Rotation, Linear, &[0.0, 1.0], &values).unwrap();
    assert!(close(&at(&turning, &[0.25]), &Quat::from_rotation_y(FRAC_PI_2 / 4.0).to_array(), 1e-6));
    let degenerate = channel(Property::Rotation, Cubic, &[0.0, 1.0], &[0.0; 24]).unwrap();
    assert_eq!(at(&degenerate, &[0.5]), Quat::IDENTITY.to_array());
}

#[test]
fn visibility_is_never_blended() {
    let blinking = channel(Property::Visible, Linear, &[0.0, 1.0], &[0.0, 255.0]).unwrap();
    assert_eq!(at(&blinking, &[0.9, 1.0]), [0.0, 1.0]);
}

#[test]
fn unplayable_keys_are_refused() {
    let refused = |times: &[f32], values: &[f32], text| {
        assert_fails(channel(Property::Weights, Linear, times, values), ErrorKind::InvalidArgument, text);
    };
    refused(&[], &[], "no keys");
    refused(&[1.0, 0.0], &[0.0, 0.0], "go backwards");
    refused(&[0.0], &[f32::NAN], "not finite");
    refused(&[0.0, 1.0], &[0.0; 3], "3 numbers do not fit 2 keys");
}

#[test]
fn a_file_loses_only_its_unplayable_channels_and_can_point_at_one_weight() {
    let accessor = json!({"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2});
    let mut file = with_accessor(&floats(&[0.0, 1.0]), accessor);
    let pointer =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/weights/2"}}});
    let channels = [json!({"node": 0, "path": "scale"}), json!({"path": "scale"}), pointer]
        .map(|target| json!({"sampler": 0, "target": target}));
    file["nodes"] = json!([{}]);
    file["animations"] = json!([{"name": "Wave", "channels": channels, "samplers": [{"input": 0, "output": 0}]}]);
    let document = read(file);
    assert!(document.warnings[0].message.starts_with("animation 0 \"Wave\": channel 0 is left out"));
    let mut sampled = Vec::new();
    document.animations[0].sample(0.5, |target, value| sampled.push((target.clone(), value.to_vec())));
    assert_eq!(sampled, [(Target { first_weight: 2, ..Target::new(Property::Weights, 0) }, vec![0.5])]);
}
