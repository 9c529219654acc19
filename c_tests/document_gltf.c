// A renderer loads glTF from a path and from memory, and reads its geometry, materials and images.
#include "documents.h"

static const unsigned char BUFFER[] = {0, 0, 0, 9, 0, 0, 0, 9, 0, 2, 1, 0};

static const char MODEL[] =
    "{\"asset\": {\"version\": \"2.0\"},"
    " \"buffers\": [{\"uri\": \"triangle.bin\", \"byteLength\": 12}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 12}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5121, \"type\": \"VEC3\", \"count\": 3},"
    "   {\"bufferView\": 0, \"byteOffset\": 9, \"componentType\": 5121, \"type\": \"SCALAR\", \"count\": 3},"
    "   {\"bufferView\": 0, \"byteOffset\": 3, \"componentType\": 5121, \"type\": \"VEC3\", \"count\": 3}],"
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"indices\": 1, \"material\": 0,"
    "   \"targets\": [{\"POSITION\": 2}]}]}],"
    " \"materials\": [{\"name\": \"Red\"}], \"textures\": [{\"source\": 0}], \"samplers\": [{}],"
    " \"images\": [{\"uri\": \"data:image/png;base64,UE5H\"}, {\"uri\": \"triangle.bin\"}, {\"bufferView\": 0}],"
    " \"nodes\": [{\"mesh\": 0, \"extras\": {\"hp\": 3},"
    "   \"extensions\": {\"EXT_mesh_gpu_instancing\": {\"attributes\": {\"TRANSLATION\": 2}}}}]}";

static void check_geometry(const pf_mesh *mesh) {
    CHECK(mesh_info(mesh).primitive_count == 1 && mesh_info(mesh).morph_target_count == 1);
    pf_primitive primitive = PF_INIT(pf_primitive);
    OK(pf_mesh_primitive(mesh, 0, &primitive));
    CHECK(primitive.topology == 4 && primitive.material == 0 && primitive.stream_count == 2);
    CHECK(primitive.vertex_count == 3 && primitive.index_count == 3);
    pf_stream stream = PF_INIT(pf_stream);
    OK(pf_mesh_stream(mesh, 0, 1, &stream));
    SAME_TEXT(stream.name, "POSITION");
    CHECK(stream.morph_target == 0 && stream.components == 3 && stream.element_count == 3);

    float floats[9];
    uint32_t indices[3];
    size_t count;
    OK(pf_mesh_read_stream(mesh, 0, "POSITION", PF_NO_INDEX, floats, COUNT(floats), &count));
    CHECK(count == 9 && floats[0] == 0 && floats[3] == 9 && floats[7] == 9);
    OK(pf_mesh_read_stream(mesh, 0, "POSITION", 0, floats, 1, &count));
    CHECK(count == 9 && floats[0] == 9 && floats[3] == 9);
    OK(pf_mesh_read_indices(mesh, 0, indices, COUNT(indices), &count));
    CHECK(count == 3 && indices[0] == 2 && indices[2] == 0);
    FAILS(pf_mesh_read_stream(mesh, 0, "NORMAL", PF_NO_INDEX, NULL, 0, NULL), PF_ERROR_NOT_FOUND, "\"NORMAL\"");
    FAILS(pf_mesh_read_indices(mesh, 1, NULL, 0, NULL), PF_ERROR_NOT_FOUND, "no primitive 1");
}

static void check_what_is_passed_on(const pf_document *document) {
    SAME_TEXT(part_text(document, PF_PART_NODE, 0, PF_TEXT_EXTRAS), "{\"hp\": 3}");
    SAME_TEXT(part_text(document, PF_PART_MATERIAL, 0, PF_TEXT_NAME), "Red");
    SAME_TEXT(part_text(document, PF_PART_TEXTURE, 0, PF_TEXT_JSON), "{\"source\": 0}");
    SAME_TEXT(part_text(document, PF_PART_SAMPLER, 0, PF_TEXT_JSON), "{}");
    SAME_TEXT(part_text(document, PF_PART_IMAGE, 0, PF_TEXT_MIME_TYPE), "image/png");
    SAME_TEXT(part_text(document, PF_PART_IMAGE, 0, PF_TEXT_URI), "");
    SAME_TEXT(part_text(document, PF_PART_IMAGE, 1, PF_TEXT_URI), "triangle.bin");
    char bytes[16] = {0};
    size_t size;
    OK(pf_document_read_image(document, 0, bytes, 2, &size));
    CHECK(size == 3);
    SAME_TEXT(bytes, "PN");
    for (uint32_t image = 1; image < 3; image++) {
        memset(bytes, 0, sizeof bytes);
        OK(pf_document_read_image(document, image, bytes, sizeof bytes, &size));
        CHECK(size == sizeof BUFFER && memcmp(bytes, BUFFER, size) == 0);
    }

    CHECK(node_at(document, 0).instance_stream_count == 1);
    pf_stream stream = PF_INIT(pf_stream);
    OK(pf_document_instance_stream(document, 0, 0, &stream));
    SAME_TEXT(stream.name, "TRANSLATION");
    float floats[9];
    OK(pf_document_read_instance_stream(document, 0, stream.name, floats, COUNT(floats), &size));
    CHECK(size == stream.element_count * stream.components && floats[6] == 2);
}

static void check_and_free(pf_document *document) {
    pf_mesh *mesh;
    check_what_is_passed_on(document);
    OK(pf_document_mesh(document, node_at(document, 0).mesh, &mesh));
    pf_document_free(document);
    check_geometry(mesh);
    pf_mesh_free(mesh);
}

static void without_its_buffer_only_the_geometry_is_lost(void) {
    pf_document *document;
    pf_report *report;
    pf_mesh *mesh;
    OK(pf_document_load_memory(MODEL, strlen(MODEL), NULL, &document, &report));
    CHECK(count_entries(report, PF_ENTRY_WARNING) == 1 && strstr(entry_at(report, 0).message, "triangle.bin"));
    OK(pf_document_mesh(document, 0, &mesh));
    FAILS(pf_mesh_read_indices(mesh, 0, NULL, 0, NULL), PF_ERROR_NOT_FOUND, "accessor 1: buffer 0: \"triangle.bin\"");
    pf_mesh_free(mesh);
    pf_report_free(report);
    pf_document_free(document);
}

static void failures_leave_the_outputs_alone(void) {
    pf_document *document = NULL;
    pf_report *report = NULL;
    FAILS(pf_document_load("absent.glb", NULL, &document, &report), PF_ERROR_NOT_FOUND, "absent.glb");
    FAILS(pf_document_load(NULL, NULL, &document, &report), PF_ERROR_INVALID_ARGUMENT, "`path` is NULL");
    FAILS(pf_document_load("triangle.gltf", NULL, NULL, &report), PF_ERROR_INVALID_ARGUMENT, "`document` is NULL");
    FAILS(pf_document_load("triangle.bin", NULL, &document, &report), PF_ERROR_DAMAGED,
          "\"triangle.bin\": it is not glTF");
    FAILS(pf_document_load_memory(MODEL, 50, NULL, &document, &report), PF_ERROR_DAMAGED, "line 1");
    pf_limits limits = PF_INIT(pf_limits);
    limits.file_bytes = 100;
    pf_document_options options = PF_INIT(pf_document_options);
    options.limits = &limits;
    FAILS(pf_document_load("triangle.gltf", &options, &document, &report), PF_ERROR_LIMIT, "limit is 100");
    CHECK(document == NULL && report == NULL);
}

int main(void) {
    write_file("triangle.bin", BUFFER, sizeof BUFFER);
    write_text("triangle.gltf", MODEL);
    pf_document *document;
    OK(pf_document_load("triangle.gltf", NULL, &document, NULL));
    check_and_free(document);

    pf_document_options options = PF_INIT(pf_document_options);
    options.folder = ".";
    OK(pf_document_load_memory(MODEL, strlen(MODEL), &options, &document, NULL));
    check_and_free(document);

    without_its_buffer_only_the_geometry_is_lost();
    failures_leave_the_outputs_alone();
    return 0;
}
