//! The forms that numbers take in a buffer.

use meshoptimizer_rs::{Workspace, codec};
use prefabric::base::ErrorKind;
use serde_json::json;

use crate::support::{assert_fails, buffer, floats, positions, read, with_accessor};

#[test]
fn integers_are_scaled_only_when_normalized() {
    let cases: [(u32, &[u8], _, _); 4] = [
        (5120, &[0x80, 0x7F], [-128.0, 127.0], [-1.0, 1.0]),
        (5121, &[0, 0xFF], [0.0, 255.0], [0.0, 1.0]),
        (5122, &[0, 0x80, 0xFF, 0x7F], [-32768.0, 32767.0], [-1.0, 1.0]),
        (5123, &[0, 0, 0xFF, 0xFF], [0.0, 65535.0], [0.0, 1.0]),
    ];
    for (component, bytes, plain, scaled) in cases {
        for (normalized, want) in [(false, plain), (true, scaled)] {
            let mut accessor = json!({"bufferView": 0, "componentType": component, "type": "VEC2", "count": 1});
            accessor["normalized"] = json!(normalized);
            assert_eq!(positions(&read(with_accessor(bytes, accessor))).unwrap(), want);
        }
    }
}

#[test]
fn a_stride_skips_other_attributes_and_need_not_fit_after_the_last_element() {
    let accessor = json!({"bufferView": 0, "byteOffset": 1, "componentType": 5121, "type": "VEC2", "count": 2});
    let mut file = with_accessor(&[9, 1, 2, 9, 9, 3, 4], accessor);
    file["bufferViews"][0]["byteStride"] = json!(4);
    assert_eq!(positions(&read(file)).unwrap(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn matrix_columns_are_padded() {
    let accessor = json!({"bufferView": 0, "componentType": 5121, "type": "MAT2", "count": 1});
    assert_eq!(positions(&read(with_accessor(&[1, 2, 9, 9, 3, 4, 9, 9], accessor))).unwrap(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn without_a_view_there_are_zeros_and_sparse_values_replace_them() {
    let mut accessor = json!({"componentType": 5126, "type": "SCALAR", "count": 4});
    let bytes = [&[1, 3, 0, 0][..], &floats(&[5.0, 6.0])].concat();
    assert_eq!(positions(&read(with_accessor(&bytes, accessor.clone()))).unwrap(), [0.0; 4]);

    accessor["sparse"] = json!({
        "count": 2, "indices": {"bufferView": 0, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 4},
    });
    assert_eq!(positions(&read(with_accessor(&bytes, accessor.clone()))).unwrap(), [0.0, 5.0, 0.0, 6.0]);

    accessor["count"] = json!(3);
    assert_fails(positions(&read(with_accessor(&bytes, accessor))), ErrorKind::Damaged, "accessor 0: sparse index 3");
}

#[test]
fn an_index_past_the_vertices_never_reaches_a_renderer() {
    let accessor = json!({"bufferView": 0, "componentType": 5121, "type": "SCALAR", "count": 3});
    let mut file = with_accessor(&[0, 1, 3], accessor);
    file["meshes"][0]["primitives"][0]["indices"] = json!(0);
    assert_fails(read(file).meshes[0].primitives[0].read_indices(), ErrorKind::Damaged, "index 3, but there are 3");
}

#[test]
fn both_meshopt_extensions_decode_and_damage_is_an_error() {
    let numbers: Vec<f32> = (0..100u8).map(f32::from).collect();
    let encoding = codec::VertexEncoding::default();
    let packed = codec::encode_vertex_buffer(&floats(&numbers), 100, 4, encoding, &mut Workspace::default()).unwrap();
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let file = |bytes: &[u8]| {
            let mut file =
                with_accessor(&[], json!({"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 100}));
            let compressed =
                json!({"buffer": 0, "byteLength": bytes.len(), "byteStride": 4, "count": 100, "mode": "ATTRIBUTES"});
            file["extensionsRequired"] = json!([extension]);
            file["buffers"] = json!([buffer(bytes), {"byteLength": 400}]);
            file["bufferViews"] = json!([{"buffer": 1, "byteLength": 400, "extensions": {extension: compressed}}]);
            read(file)
        };
        assert_eq!(positions(&file(&packed)).unwrap(), numbers);
        assert_eq!(file(&packed).warnings, []);
        assert_fails(positions(&file(&packed[..40])), ErrorKind::Damaged, "accessor 0: its meshopt data");
    }
}
