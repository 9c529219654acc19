//! Splits a matrix into translation, rotation and scale.

use glam::{DMat3, DQuat, DVec3, Mat4};

use crate::base::Transform;

/// Unit axes that are further than this from square are sheared.
const SQUARE: f64 = 1e-3;

/// Also says whether the matrix has shear, which a transform cannot hold.
pub fn decompose(matrix: &[f32; 16]) -> (Transform, bool) {
    let matrix = Mat4::from_cols_array(matrix);
    // In f64, the square of the smallest f32 scale is still far from zero.
    let columns = [0, 1, 2].map(|axis| matrix.col(axis).truncate().as_dvec3());
    let mut scale = columns.map(DVec3::length);
    let mut axes = [0, 1, 2].map(|axis| columns[axis] * scale[axis].recip());
    if scale.contains(&0.0) {
        axes = complete(columns.map(DVec3::try_normalize));
    }
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        for &axis in mirrored_axes(&axes) {
            (axes[axis], scale[axis]) = (-axes[axis], -scale[axis]);
        }
    }
    let sheared = (0..3).any(|axis| axes[axis].dot(axes[(axis + 1) % 3]).abs() > SQUARE);
    let rotation = DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize();
    let transform = Transform {
        translation: matrix.w_axis.truncate().to_array(),
        rotation: rotation.as_quat().to_array(),
        scale: scale.map(|length| (length as f32).clamp(f32::MIN, f32::MAX)),
    };
    (transform, sheared)
}

/// An axis with zero scale has no direction, so it gets one that is square to the others.
fn complete(known: [Option<DVec3>; 3]) -> [DVec3; 3] {
    let Some((first, axis)) = known.iter().enumerate().find_map(|(index, axis)| Some((index, (*axis)?))) else {
        return DVec3::AXES;
    };
    let (second, third) = ((first + 1) % 3, (first + 2) % 3);
    let square_to = |other: DVec3| other.cross(axis).try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector());
    let mut axes = [axis; 3];
    axes[second] = known[second].unwrap_or_else(|| square_to(known[third].unwrap_or(DVec3::AXES[third])));
    axes[third] = known[third].unwrap_or_else(|| -square_to(axes[second]));
    axes
}

/// Negating any one axis, or all three, undoes a mirror. The author's choice is the one that leaves least rotation.
fn mirrored_axes(axes: &[DVec3; 3]) -> &'static [usize] {
    let diagonal = |choice: &[usize]| choice.iter().map(|&axis| axes[axis][axis]).sum::<f64>();
    let choices: [&[usize]; 4] = [&[0], &[1], &[2], &[0, 1, 2]];
    choices.into_iter().min_by(|a, b| diagonal(a).total_cmp(&diagonal(b))).unwrap_or(&[0])
}
