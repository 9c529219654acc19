// prefabric: nested prefabs, overrides, stable IDs and model import for any engine.
// Generated from src/ffi by `make header`. License: MIT OR Apache-2.0.
//
// These rules hold for every function. Its own comment says only what it adds to them.
//
// Errors    A fallible call returns a pf_status, and pf_last_error() has the cause. On failure, state and outputs are
//           unchanged. Any call can fail with PF_ERROR_INVALID_ARGUMENT, any call that takes a handle with
//           PF_ERROR_BAD_HANDLE, and any edit with PF_ERROR_BUSY while a view is open on the bytes that it reaches.
// Pointers  Each is NULL or valid for its type and stated length; inputs are borrowed for the call only. NULL is an
//           error unless the comment allows it. The output of a call that creates an object or component may be NULL.
// Ownership An opaque pointer that a call returns is yours: free it once with its _free function, which ignores NULL.
//           Each keeps alive what it depends on, so any order of freeing is safe.
// Handles   Objects, components and values are 64-bit handles, zero for null. One never names a different thing.
// Strings   Text and paths are UTF-8. A call with (text, capacity, length) writes the whole characters that fit and a
//           zero byte, and sets *length to the full length without it. The text was cut if *length >= capacity.
// Arrays    A call with (items, capacity, count) writes the items that fit and sets *count to the full number.
//           For both, pass NULL and 0 to ask for the size alone; `length` and `count` may be NULL.
// Structs   Set struct_size to sizeof the struct, in inputs and in results: `pf_entry entry = PF_INIT(pf_entry);`
//           Leave `reserved` fields zero. Options that are NULL or all zeros mean the defaults.
// Booleans  A uint32_t that is 0 or 1.
// Threads   Every pointer may be used from any thread, also from several at once.

#ifndef PREFABRIC_H
#define PREFABRIC_H

#include <stddef.h>
#include <stdint.h>

// An initializer for a struct that begins with struct_size, with every other field zero.
#ifdef __cplusplus
#define PF_INIT(type) [] { type pf_init_{}; pf_init_.struct_size = sizeof(type); return pf_init_; }()
#else
#define PF_INIT(type) {.struct_size = sizeof(type)}
#endif

// Initializes a pf_transform that changes nothing.
#define PF_TRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}

// Initializers that describe your types to pf_types_define. `fields` and `members` are arrays, not pointers.
//     static const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD(Stats, speed, "f32")};
//     pf_type_def def = PF_STRUCT(Stats, fields, &defaults);
#define PF_FIELD(type, member, kind) PF_FIELD_WITH(type, member, kind, 0, NULL)
#define PF_FIELD_WITH(type, member, kind, flags, default_json) \
    {sizeof(pf_field_def), flags, #member, kind, offsetof(type, member), sizeof(((type *)0)->member), default_json}
#define PF_STRUCT(type, fields, defaults) \
    {sizeof(pf_type_def), 0, #type, sizeof(type), PF_ALIGNOF(type), fields, sizeof(fields) / sizeof((fields)[0]), \
     defaults, NULL, NULL, 0, NULL, 0}
#define PF_MEMBER(name, value) {sizeof(pf_member_def), 0, name, (int64_t)(value)}
#define PF_ENUM(type, kind, members) \
    {sizeof(pf_type_def), 0, #type, 0, 0, NULL, 0, NULL, kind, members, sizeof(members) / sizeof((members)[0]), NULL, 0}
#define PF_RENAME(from, to, version) {sizeof(pf_rename_def), version, from, to}
#ifdef __cplusplus
#define PF_ALIGNOF(type) alignof(type)
#else
#define PF_ALIGNOF(type) (sizeof(struct { char before; type aligned; }) - sizeof(type))
#endif

// Room for the text of a UUID and its zero byte.
#define PF_UUID_TEXT_SIZE 37

// The field is zero on spawn, never saved or compared, and kept through re-instancing.
#define PF_FIELD_TRANSIENT 1

// Stands where the index of a part could be, for none.
#define PF_NO_INDEX 4294967295

// Bytes that you own, such as a file saved to memory. They never change.
typedef struct pf_buffer pf_buffer;

// An imported model: nodes, scenes, meshes, skins, cameras, lights and animations. It never changes.
typedef struct pf_document pf_document;

// Collects the parts of a document, in any order: a part may refer to one that is added later. Each
// pf_document_builder_add_ call copies its input and returns the new part's index. `name` and `index` may be NULL.
typedef struct pf_document_builder pf_document_builder;

// How the keys in your older saves become today's.
typedef struct pf_key_rules pf_key_rules;

// A counted reference to a mesh. The mesh lives until its last reference, document and user are gone.
typedef struct pf_mesh pf_mesh;

// A list of entries that a call returns. It never changes. Wherever a call takes `pf_report **report`, pass NULL to
// ignore it; otherwise you own the result and free it with pf_report_free.
typedef struct pf_report pf_report;

// A registry of your structs and enums. Other calls name them, and the kinds of fields, by text.
typedef struct pf_types pf_types;

// The outcome of a call: PF_OK or one of the PF_ERROR_ values.
typedef uint32_t pf_status;

// A UUID, with its bytes in the order of its text. All zeros means none.
typedef struct pf_uuid {
    uint8_t bytes[16];
} pf_uuid;

// What an entry of a report is about. Later versions may add kinds.
typedef uint32_t pf_entry_kind;

// The part of an object or component that an override or orphan sets; zero for none.
typedef uint32_t pf_attribute;

// One entry of a report. Fields that its kind does not use are zero or "".
typedef struct pf_entry {
    uint32_t struct_size;
    pf_entry_kind kind;
    pf_attribute attribute;
    uint32_t reserved;
    struct pf_uuid id;
    struct pf_uuid other;
    // The live object or component with UUID `id`, or zero.
    uint64_t handle;
    const char *path;
    // A line for people, in names.
    const char *message;
} pf_entry;

// A field of a struct. PF_FIELD and PF_FIELD_WITH fill one in.
typedef struct pf_field_def {
    uint32_t struct_size;
    // Zero or PF_FIELD_TRANSIENT.
    uint32_t flags;
    const char *name;
    // Such as "i32", "Stats", "f32[4]" or "array<ref>".
    const char *kind;
    // Ignored if the type's size is zero.
    uint32_t offset;
    // The size of your member, to check the kind against; zero skips the check.
    uint32_t size;
    // NULL, or the default as JSON. It wins over the type's `defaults`.
    const char *default_json;
} pf_field_def;

// A member of an enum. PF_MEMBER fills one in.
typedef struct pf_member_def {
    uint32_t struct_size;
    uint32_t reserved;
    const char *name;
    // For an enum of kind "u64", the same bits.
    int64_t value;
} pf_member_def;

// A rename of a field, an enum member or the type itself. PF_RENAME fills one in.
typedef struct pf_rename_def {
    uint32_t struct_size;
    // The version that made it, from 2. Zero means this one, unless the registry knows the rename already.
    uint32_t version;
    const char *from;
    // NULL if `from` is a former name of the type itself.
    const char *to;
} pf_rename_def;

// A struct or an enum. PF_STRUCT and PF_ENUM fill one in, but for its version and renames.
typedef struct pf_type_def {
    uint32_t struct_size;
    // Zero lets the registry count: 1 at first, and one more for each definition with new renames.
    uint32_t version;
    const char *name;
    // Of a struct. Zero lays the fields out as C would.
    uint32_t size;
    // Of a struct, up to 16. Zero takes that of its fields.
    uint32_t align;
    const struct pf_field_def *fields;
    size_t field_count;
    // NULL, or one of your structs that holds the defaults. Its pf_value and reference fields must be zero.
    const void *defaults;
    // The integer kind of an enum, such as "u8"; NULL for a struct.
    const char *enum_kind;
    const struct pf_member_def *members;
    size_t member_count;
    const struct pf_rename_def *renames;
    size_t rename_count;
} pf_type_def;

// Caps on what input may make the library do. A field left zero takes its default.
typedef struct pf_limits {
    uint32_t struct_size;
    // How deep JSON may nest: 100 by default, 120 at most.
    uint32_t json_depth;
    // The size of one file: 1 GiB by default.
    uint64_t file_bytes;
    // Objects in one collection, once instances and shared nodes are expanded: 4,000,000 by default.
    uint64_t objects;
    // How many prefabs may be inside one another: 64 by default.
    uint32_t prefab_nesting;
    uint32_t reserved;
} pf_limits;

// A registered type.
typedef struct pf_type_info {
    uint32_t struct_size;
    uint32_t version;
    const char *name;
    uint32_t size;
    uint32_t align;
    // The integer kind of an enum; NULL for a struct.
    const char *enum_kind;
    size_t field_count;
    size_t member_count;
    size_t rename_count;
} pf_type_info;

// What a struct holds for a field of kind string, array, list, any or bag; zero is the empty value. Values never
// change, and equal ones have equal handles. One lives as long as a field, another value or a retain holds it. After
// that, every call refuses it with PF_ERROR_BAD_HANDLE.
typedef uint64_t pf_value;

typedef struct pf_document_options {
    uint32_t struct_size;
    // Lets the model name any file on this machine. Nothing is ever fetched from a network.
    uint32_t allow_outside_folder;
    // Where the other files of a model in memory are; with NULL they count as missing. pf_document_load ignores it.
    const char *folder;
    // NULL for the defaults.
    const struct pf_limits *limits;
} pf_document_options;

typedef struct pf_mesh_info {
    uint32_t struct_size;
    // Zero in a mesh from pf_mesh_create.
    uint32_t primitive_count;
    // The value last given to pf_mesh_set_handle, or zero.
    uint64_t handle;
    // The default weight of each morph target.
    const float *weights;
    size_t morph_target_count;
} pf_mesh_info;

// One of the texts of a part. A text that the source left out is "".
typedef uint32_t pf_text_kind;

// A part of a mesh with one material.
typedef struct pf_primitive {
    uint32_t struct_size;
    // As in glTF and OpenGL: 0 points, 1 lines, 2 line loop, 3 line strip, 4 triangles, 5 strip, 6 fan.
    uint32_t topology;
    // An index among the materials of the mesh's document, or PF_NO_INDEX.
    uint32_t material;
    // Counts the vertex attributes, and those of every morph target.
    uint32_t stream_count;
    // Every stream has at least this many elements.
    size_t vertex_count;
    // Zero if the vertices are drawn in order.
    size_t index_count;
} pf_primitive;

// One attribute of a primitive's vertices, or of a node's GPU instances.
typedef struct pf_stream {
    uint32_t struct_size;
    // The morph target whose displacements these are, or PF_NO_INDEX.
    uint32_t morph_target;
    // The floats in each element, such as 3 for a position.
    uint32_t components;
    uint32_t reserved;
    // Such as "POSITION", "TEXCOORD_0" or "JOINTS_0".
    const char *name;
    size_t element_count;
} pf_stream;

// A transform relative to the parent. The rotation is a quaternion: x, y, z, w.
typedef struct pf_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} pf_transform;

// A node of a document. Zero is an index like any other, so start one for the builder with pf_node_defaults.
typedef struct pf_node {
    uint32_t struct_size;
    // Its own flag. An object shows only if its ancestors are visible too.
    uint32_t visible;
    struct pf_transform transform;
    // This and the next three are indices of parts, or PF_NO_INDEX.
    uint32_t mesh;
    uint32_t skin;
    uint32_t camera;
    uint32_t light;
    // What animation channels call its light, or PF_NO_INDEX. Nodes may share one. Ignored without a light.
    uint32_t light_id;
    // The attributes of its GPU instances; see pf_document_instance_stream. The builder ignores it.
    uint32_t instance_stream_count;
    // In order. A node may be the child of several, but never its own ancestor.
    const uint32_t *children;
    size_t child_count;
    // These replace the mesh's default morph weights as far as both go.
    const float *weights;
    size_t weight_count;
} pf_node;

// One of the lists in a document. Parts are known by their index in their list.
typedef uint32_t pf_part;

typedef struct pf_scene {
    uint32_t struct_size;
    // Whether the document names it as its default scene. If it names none, the first serves.
    uint32_t is_default;
    const uint32_t *roots;
    size_t root_count;
} pf_scene;

// A 4 by 4 matrix, column after column: the translation is m[12], m[13], m[14].
typedef struct pf_matrix {
    float m[16];
} pf_matrix;

typedef struct pf_skin {
    uint32_t struct_size;
    // The node at the root of the joints, or PF_NO_INDEX.
    uint32_t skeleton;
    // Nodes, in the order that the mesh's joint indices count them.
    const uint32_t *joints;
    // One for each joint. The builder takes NULL for identity matrices.
    const struct pf_matrix *inverse_bind_matrices;
    size_t joint_count;
} pf_skin;

typedef uint32_t pf_projection;

// A camera, which looks along its node's -Z.
typedef struct pf_camera {
    uint32_t struct_size;
    pf_projection projection;
    // Perspective: the vertical field of view, in radians.
    float y_fov;
    // Perspective: width over height, or zero for that of the viewport.
    float aspect_ratio;
    // Orthographic: half the width and half the height.
    float x_mag;
    float y_mag;
    float z_near;
    // Zero for no far plane.
    float z_far;
} pf_camera;

typedef uint32_t pf_light_kind;

// A light, which shines along its node's -Z.
typedef struct pf_light {
    uint32_t struct_size;
    pf_light_kind kind;
    // Linear red, green and blue.
    float color[3];
    // In candela, or lux for a directional light.
    float intensity;
    // Zero for no cut-off.
    float range;
    // Spot: radians from the axis.
    float inner_cone_angle;
    float outer_cone_angle;
} pf_light;

typedef struct pf_animation {
    uint32_t struct_size;
    uint32_t channel_count;
    // The time of its last key, in seconds. It may be zero.
    float duration;
} pf_animation;

// What a channel changes. That also says what its `target` is, and how many floats make a value: one unless stated.
typedef uint32_t pf_property;

typedef uint32_t pf_interpolation;

// The keys of one property of one target.
typedef struct pf_channel {
    uint32_t struct_size;
    pf_property property;
    uint32_t target;
    // For morph weights: the morph target that the first float of a value goes to.
    uint32_t first_weight;
    pf_interpolation interpolation;
    uint32_t reserved;
    // In seconds, never decreasing. There is at least one.
    const float *times;
    size_t key_count;
    // The floats of all keys, one key after another.
    const float *values;
    size_t float_count;
    // For PF_PROPERTY_OTHER: a JSON pointer, such as "/materials/0/emissiveFactor". Otherwise "", or NULL in an input.
    const char *pointer;
} pf_channel;

// What a struct holds for a field of kind asset; all zeros is none.
typedef struct pf_asset {
    // The model.
    struct pf_uuid source;
    // The mesh, skin or clip in it.
    struct pf_uuid item;
} pf_asset;

#define PF_OK 0

// A NULL pointer, bad UTF-8, an unknown tag, a wrong struct_size or another malformed argument.
#define PF_ERROR_INVALID_ARGUMENT 1

// A handle is null, stale, or from another collection or cache.
#define PF_ERROR_BAD_HANDLE 2

// A type, kind or size is not the one that the data has.
#define PF_ERROR_WRONG_TYPE 3

// No such file, type, field, element or override.
#define PF_ERROR_NOT_FOUND 4

// A name, key, UUID or UID is already taken.
#define PF_ERROR_CONFLICT 5

// The edit would break a rule of prefabs, or lose data.
#define PF_ERROR_REFUSED 6

// An object, node, type or prefab would be inside itself.
#define PF_ERROR_CYCLE 7

// Something that the call needs is in use, as by an open view.
#define PF_ERROR_BUSY 8

// The input is past a limit.
#define PF_ERROR_LIMIT 9

// The operating system refused a read or write.
#define PF_ERROR_IO 10

// A file is truncated, corrupted or malformed.
#define PF_ERROR_DAMAGED 11

// A file comes from a later version of the library or of the host.
#define PF_ERROR_TOO_NEW 12

// The input is valid but uses something that this library does not implement.
#define PF_ERROR_UNSUPPORTED 13

// A fault in the library itself.
#define PF_ERROR_INTERNAL 14

// Something that the user should know; the call went on.
#define PF_ENTRY_WARNING 1

// The thing with UUID `id` in the instance has UUID `other` in the prefab.
#define PF_ENTRY_ID_MAPPED 2

// Field `path` of component `id` refers to something outside the prefab, so it stays an override.
#define PF_ENTRY_REFERENCE_KEPT 3

// The collection overrides `attribute` of the thing with UUID `id`.
#define PF_ENTRY_OVERRIDE 4

// The file `path` was written.
#define PF_ENTRY_FILE_SAVED 5

// An orphan: the member that it overrides, or was added under, is gone.
#define PF_ENTRY_ORPHAN_LOST_TARGET 10

// An orphan: a parent override points at nothing, or forms a loop.
#define PF_ENTRY_ORPHAN_BAD_PARENT 11

// An orphan: the prefab with UUID `other` and key `path` is missing, so instance `id` is a placeholder.
#define PF_ENTRY_ORPHAN_MISSING_PREFAB 12

// An orphan: the component's type is not registered.
#define PF_ENTRY_ORPHAN_UNKNOWN_TYPE 13

// An orphan: the type has no field `path`.
#define PF_ENTRY_ORPHAN_UNKNOWN_FIELD 14

// An orphan: the value does not fit field `path`, or names an enum member that is gone.
#define PF_ENTRY_ORPHAN_BAD_VALUE 15

#define PF_ATTRIBUTE_NAME 1

#define PF_ATTRIBUTE_VISIBLE 2

#define PF_ATTRIBUTE_TRANSLATION 3

#define PF_ATTRIBUTE_ROTATION 4

#define PF_ATTRIBUTE_SCALE 5

#define PF_ATTRIBUTE_PARENT 6

// The place among its siblings.
#define PF_ATTRIBUTE_POSITION 7

// The member is removed.
#define PF_ATTRIBUTE_REMOVED 8

// The thing is the collection's own, added under or onto a member.
#define PF_ATTRIBUTE_ADDED 9

// The component field that `path` names.
#define PF_ATTRIBUTE_FIELD 10

// The document itself: a list of one.
#define PF_PART_DOCUMENT 1

#define PF_PART_NODE 2

#define PF_PART_SCENE 3

#define PF_PART_MESH 4

#define PF_PART_SKIN 5

#define PF_PART_CAMERA 6

#define PF_PART_LIGHT 7

#define PF_PART_ANIMATION 8

#define PF_PART_MATERIAL 9

#define PF_PART_TEXTURE 10

#define PF_PART_SAMPLER 11

#define PF_PART_IMAGE 12

// Of every part but the document.
#define PF_TEXT_NAME 1

// Of every part: the JSON that the source attached to it.
#define PF_TEXT_EXTRAS 2

// Of a node: an identifier that the source keeps from one export to the next.
#define PF_TEXT_UID 3

// Of a material, texture or sampler: the whole glTF object.
#define PF_TEXT_JSON 4

// Of an image in a file of its own: its URI as written, which has not been checked.
#define PF_TEXT_URI 5

// Of an image.
#define PF_TEXT_MIME_TYPE 6

#define PF_PROJECTION_PERSPECTIVE 1

#define PF_PROJECTION_ORTHOGRAPHIC 2

#define PF_LIGHT_POINT 1

#define PF_LIGHT_SPOT 2

#define PF_LIGHT_DIRECTIONAL 3

// Of node `target`: 3 floats.
#define PF_PROPERTY_TRANSLATION 1

// Of node `target`: a quaternion.
#define PF_PROPERTY_ROTATION 2

// Of node `target`: 3 floats.
#define PF_PROPERTY_SCALE 3

// Of node `target`: any number of morph weights.
#define PF_PROPERTY_WEIGHTS 4

// Of node `target`: 0 or 1, never blended.
#define PF_PROPERTY_VISIBLE 5

// Of mesh `target`: any number of its default morph weights.
#define PF_PROPERTY_MESH_WEIGHTS 6

// This and the next four: of every light whose node has `target` as its light_id. A colour is 3 floats.
#define PF_PROPERTY_LIGHT_COLOR 7

#define PF_PROPERTY_LIGHT_INTENSITY 8

#define PF_PROPERTY_LIGHT_RANGE 9

#define PF_PROPERTY_LIGHT_INNER_CONE_ANGLE 10

#define PF_PROPERTY_LIGHT_OUTER_CONE_ANGLE 11

// This and the next five: of camera `target`.
#define PF_PROPERTY_CAMERA_Y_FOV 12

#define PF_PROPERTY_CAMERA_ASPECT_RATIO 13

#define PF_PROPERTY_CAMERA_X_MAG 14

#define PF_PROPERTY_CAMERA_Y_MAG 15

#define PF_PROPERTY_CAMERA_Z_NEAR 16

#define PF_PROPERTY_CAMERA_Z_FAR 17

// Whatever `pointer` names, such as a material's colour: any number of floats, for you to apply.
#define PF_PROPERTY_OTHER 18

// Rotations take the shorter arc at constant speed.
#define PF_INTERPOLATION_LINEAR 0

#define PF_INTERPOLATION_STEP 1

// A Hermite spline. Each key has three values: in-tangent, value, out-tangent.
#define PF_INTERPOLATION_CUBIC 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The message of this thread's last failed call, or "". It is borrowed until this thread's next failure.
const char *pf_last_error(void);

// The library's version, such as "1.2.0". The text is static.
const char *pf_version(void);

// Writes a UUID as lower-case text with hyphens.
pf_status pf_uuid_format(struct pf_uuid id, char *text, size_t capacity, size_t *length);

// Reads a UUID from text in either case. Fails with PF_ERROR_INVALID_ARGUMENT on anything else.
pf_status pf_uuid_parse(const char *text, struct pf_uuid *id);

// The number of entries; zero for NULL.
size_t pf_report_count(const struct pf_report *report);

// Reads one entry, whose text is borrowed until the report is freed. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_report_entry(const struct pf_report *report, size_t index, struct pf_entry *entry);

void pf_report_free(struct pf_report *report);

// The bytes, borrowed until the buffer is freed; NULL for NULL. No zero byte follows them.
const void *pf_buffer_data(const struct pf_buffer *buffer);

// The number of bytes; zero for NULL.
size_t pf_buffer_size(const struct pf_buffer *buffer);

void pf_buffer_free(struct pf_buffer *buffer);

// Creates a registry that holds only the library's own types, whose names start with "pf.". You own it.
pf_status pf_types_create(struct pf_types **types);

void pf_types_free(struct pf_types *types);

// Registers new types, all or none, and copies what it needs. They may use each other in any order, and repeating a
// registered definition does nothing. Fails with PF_ERROR_CONFLICT if one differs from the registered type;
// PF_ERROR_NOT_FOUND if a kind names an unknown type; PF_ERROR_WRONG_TYPE if a size or default does not fit its kind;
// PF_ERROR_CYCLE if a struct holds itself by value; and PF_ERROR_LIMIT.
pf_status pf_types_define(const struct pf_types *types, const struct pf_type_def *defs, size_t count);

// As pf_types_define, but a definition may also change or rename a registered type. Every value that uses it is
// re-instanced, and the report says how. Fails with PF_ERROR_CONFLICT if a version is lower than its history needs.
pf_status pf_types_redefine(const struct pf_types *types,
                            const struct pf_type_def *defs,
                            size_t count,
                            struct pf_report **report);

// Writes your types, with their versions and renames, to a types file, atomically. Fails with PF_ERROR_NOT_FOUND if
// the folder is missing, or PF_ERROR_IO.
pf_status pf_types_save(const struct pf_types *types, const char *path);

// As pf_types_save, to a buffer that you own.
pf_status pf_types_save_memory(const struct pf_types *types, struct pf_buffer **buffer);

// Adds the types of a types file, all or none. A registered type of the same or a later version keeps its definition
// and gains the file's renames; an earlier one is redefined, which the report describes. `limits` may be NULL. Fails
// with PF_ERROR_NOT_FOUND, PF_ERROR_IO, PF_ERROR_DAMAGED, PF_ERROR_TOO_NEW, PF_ERROR_LIMIT, or as pf_types_redefine.
pf_status pf_types_load(const struct pf_types *types,
                        const char *path,
                        const struct pf_limits *limits,
                        struct pf_report **report);

// As pf_types_load, from the bytes of the file.
pf_status pf_types_load_memory(const struct pf_types *types,
                               const void *bytes,
                               size_t size,
                               const struct pf_limits *limits,
                               struct pf_report **report);

// The number of types, with the library's own; zero for NULL. A type keeps its index, also when it is renamed.
size_t pf_types_count(const struct pf_types *types);

// Describes the type at an index. The text from this call and the four after it is borrowed until this pf_types is
// freed. Each fails with PF_ERROR_NOT_FOUND for an unknown type or an index past the end.
pf_status pf_types_at(const struct pf_types *types, size_t index, struct pf_type_info *info);

// Describes the type with this name.
pf_status pf_types_find(const struct pf_types *types, const char *type_name, struct pf_type_info *info);

// Describes a field, with its real offset and size. Only a transient field has a NULL `default_json`.
pf_status pf_types_field(const struct pf_types *types, const char *type_name, size_t index, struct pf_field_def *field);

// Describes a member of an enum.
pf_status pf_types_member(const struct pf_types *types,
                          const char *type_name,
                          size_t index,
                          struct pf_member_def *member);

// Describes a rename: first the type's former names, then those of its fields or members, each oldest first.
pf_status pf_types_rename(const struct pf_types *types,
                          const char *type_name,
                          size_t index,
                          struct pf_rename_def *rename);

// Fills one of your structs with the type's defaults, and zeros its padding. The pf_value fields in it are borrowed
// until this pf_types is freed. Fails with PF_ERROR_NOT_FOUND, or PF_ERROR_WRONG_TYPE if `size` is not the type's.
pf_status pf_types_defaults(const struct pf_types *types, const char *type_name, void *bytes, size_t size);

// The size and alignment of any kind; either output may be NULL. Fails with PF_ERROR_NOT_FOUND if the kind names an
// unknown type, or PF_ERROR_LIMIT.
pf_status pf_types_measure(const struct pf_types *types, const char *kind, size_t *size, size_t *align);

// Makes a string. You own one reference to it, as to the result of each pf_value_from_ call: release it once.
pf_status pf_value_from_text(const char *text, pf_value *value);

// Makes an array or list from a C array, which it copies without padding and transient fields. References in it stay
// the handles that they are. Fails with PF_ERROR_NOT_FOUND for an unknown type; PF_ERROR_WRONG_TYPE for a wrong size,
// a number that is not in its enum, or a pf_value of the wrong kind; and PF_ERROR_LIMIT.
pf_status pf_value_from_array(const struct pf_types *types,
                              const char *element_kind,
                              const void *elements,
                              size_t element_size,
                              size_t count,
                              pf_value *value);

// Makes an instanced struct, for a field of kind any. It copies and fails as pf_value_from_array does.
pf_status pf_value_from_struct(const struct pf_types *types,
                               const char *type_name,
                               const void *bytes,
                               size_t size,
                               pf_value *value);

// Makes a value of kind string, array, list, any or bag from JSON. Fails with PF_ERROR_NOT_FOUND or
// PF_ERROR_WRONG_TYPE if any part does not fit; PF_ERROR_REFUSED if it holds a reference; and PF_ERROR_LIMIT.
pf_status pf_value_from_json(const struct pf_types *types, const char *kind, const char *json, pf_value *value);

// Writes what a value holds: "string", "bag", "array<...>" for an array or list, the type of an instanced struct, or
// "" if it is empty.
pf_status pf_value_kind(pf_value value, char *text, size_t capacity, size_t *length);

// Copies a string. Fails with PF_ERROR_WRONG_TYPE on any other value.
pf_status pf_value_text(pf_value value, char *text, size_t capacity, size_t *length);

// Copies the elements of an array or list. A pf_value in them is borrowed for as long as `value` lives. Fails with
// PF_ERROR_NOT_FOUND for an unknown type, and PF_ERROR_WRONG_TYPE for another kind or size, or if the elements' type
// has changed since the value was made.
pf_status pf_value_array(const struct pf_types *types,
                         pf_value value,
                         const char *element_kind,
                         void *elements,
                         size_t element_size,
                         size_t capacity,
                         size_t *count);

// Copies an instanced struct. It lends and fails as pf_value_array does; an empty value is PF_ERROR_WRONG_TYPE.
pf_status pf_value_struct(const struct pf_types *types,
                          pf_value value,
                          const char *type_name,
                          void *bytes,
                          size_t size);

// Writes a value as the JSON that pf_value_from_json takes for this kind. Fails with PF_ERROR_WRONG_TYPE for another
// kind or a type that has changed since, and PF_ERROR_REFUSED if it holds a reference that is not null.
pf_status pf_value_json(const struct pf_types *types,
                        pf_value value,
                        const char *kind,
                        char *text,
                        size_t capacity,
                        size_t *length);

// Keeps a value alive until a matching pf_value_release. Both ignore zero.
pf_status pf_value_retain(pf_value value);

// Gives up one reference that you own. Fails with PF_ERROR_BAD_HANDLE if nobody owns one.
pf_status pf_value_release(pf_value value);

// Writes the prefab key "Type:Name". Neither part may be empty, and the type holds no colon. Every call that takes a
// key refuses other text with PF_ERROR_INVALID_ARGUMENT.
pf_status pf_key_make(const char *type_name, const char *name, char *text, size_t capacity, size_t *length);

// Writes the part of a key before its first colon.
pf_status pf_key_type(const char *key, char *text, size_t capacity, size_t *length);

// Writes the part of a key after its first colon.
pf_status pf_key_name(const char *key, char *text, size_t capacity, size_t *length);

// Whether both parts are the same, byte for byte.
pf_status pf_key_equal(const char *a, const char *b, uint32_t *equal);

// The 64-bit FNV-1a hash of the name alone. It is the same in every run, and survives a change of type.
pf_status pf_key_hash(const char *key, uint64_t *hash);

// Writes a key for a save of your own: the type, then the name, each as a little-endian 32-bit length and UTF-8.
// The bytes follow the rule for arrays.
pf_status pf_key_to_bytes(const char *key, void *bytes, size_t capacity, size_t *size);

// Creates rules, which you own, for a game that is now at `version`. Saves below `split_version`, which cannot be
// later, hold each key as one "Type:Name" string; pass zero if yours never did.
pf_status pf_key_rules_create(uint32_t version, uint32_t split_version, struct pf_key_rules **rules);

void pf_key_rules_free(struct pf_key_rules *rules);

// Adds the rule that type `from`, in saves below a version, is now `to`. That version cannot be after the current
// one. Rules apply in version order, whatever order you add them in.
pf_status pf_key_rules_rename_type(const struct pf_key_rules *rules, uint32_t below, const char *from, const char *to);

// As pf_key_rules_rename_type, for one whole key. Within a version, it wins over a rule for the key's type.
pf_status pf_key_rules_rename_key(const struct pf_key_rules *rules, uint32_t below, const char *from, const char *to);

// Writes today's key for one that version `saved` knew. Fails with PF_ERROR_TOO_NEW if that is after the current one.
pf_status pf_key_rules_migrate(const struct pf_key_rules *rules,
                               uint32_t saved,
                               const char *key,
                               char *text,
                               size_t capacity,
                               size_t *length);

// As pf_key_rules_migrate, for the key at the start of `bytes`. `used`, which may be NULL, gets the number of bytes
// that it took. Fails with PF_ERROR_DAMAGED if they are cut short or are not a key.
pf_status pf_key_rules_read(const struct pf_key_rules *rules,
                            uint32_t saved,
                            const void *bytes,
                            size_t size,
                            char *text,
                            size_t capacity,
                            size_t *length,
                            size_t *used);

// Loads a glTF 2.0 file, .gltf or .glb, with the buffers that it names. You own the document; the report lists
// warnings. Fails with PF_ERROR_NOT_FOUND or PF_ERROR_IO if the file, or a buffer that a skin or animation needs,
// cannot be read; PF_ERROR_REFUSED if a buffer is outside the model's folder; PF_ERROR_UNSUPPORTED or PF_ERROR_TOO_NEW
// for another version of glTF or a required extension; and PF_ERROR_DAMAGED, PF_ERROR_CYCLE or PF_ERROR_LIMIT.
pf_status pf_document_load(const char *path,
                           const struct pf_document_options *options,
                           struct pf_document **document,
                           struct pf_report **report);

// As pf_document_load, from the bytes of the file. The document copies what it needs of them.
pf_status pf_document_load_memory(const void *bytes,
                                  size_t size,
                                  const struct pf_document_options *options,
                                  struct pf_document **document,
                                  struct pf_report **report);

void pf_document_free(struct pf_document *document);

// Makes a mesh for pf_document_builder_add_mesh, which you own. It has no geometry: keep that yourself, and name it
// with pf_mesh_set_handle. `weights` has the default of each morph target. `name` and `extras` (JSON) may be NULL.
pf_status pf_mesh_create(const char *name,
                         const char *extras,
                         const float *weights,
                         size_t morph_target_count,
                         struct pf_mesh **mesh);

// Attaches a value of yours, such as the ID of the uploaded geometry. Every user of the mesh sees it. It is not saved.
pf_status pf_mesh_set_handle(const struct pf_mesh *mesh, uint64_t handle);

// Describes a mesh. The weights are borrowed until `mesh` is freed.
pf_status pf_mesh_describe(const struct pf_mesh *mesh, struct pf_mesh_info *info);

// Copies the mesh's PF_TEXT_NAME or PF_TEXT_EXTRAS.
pf_status pf_mesh_text(const struct pf_mesh *mesh, pf_text_kind kind, char *text, size_t capacity, size_t *length);

// Describes a primitive, also when its geometry cannot be read. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_mesh_primitive(const struct pf_mesh *mesh, uint32_t index, struct pf_primitive *primitive);

// Describes a stream of a primitive. Its name is borrowed until `mesh` is freed. Fails with PF_ERROR_NOT_FOUND past
// the end.
pf_status pf_mesh_stream(const struct pf_mesh *mesh, uint32_t primitive, uint32_t index, struct pf_stream *stream);

// Decodes a stream into packed floats, with normalized integers scaled to their range. `morph_target` is PF_NO_INDEX
// for the vertices themselves. Each call decodes afresh, so take the size from pf_mesh_stream. Fails with
// PF_ERROR_NOT_FOUND if there is no such stream or its buffer is missing, PF_ERROR_UNSUPPORTED if it needs a codec
// such as Draco, and PF_ERROR_DAMAGED.
pf_status pf_mesh_read_stream(const struct pf_mesh *mesh,
                              uint32_t primitive,
                              const char *name,
                              uint32_t morph_target,
                              float *floats,
                              size_t capacity,
                              size_t *count);

// Decodes the indices of a primitive, each of which is less than its vertex_count. Fails as pf_mesh_read_stream does.
pf_status pf_mesh_read_indices(const struct pf_mesh *mesh,
                               uint32_t primitive,
                               uint32_t *indices,
                               size_t capacity,
                               size_t *count);

// Gives up this reference.
void pf_mesh_free(struct pf_mesh *mesh);

// Fills a node whose struct_size is set: visible, with the identity transform and nothing attached.
pf_status pf_node_defaults(struct pf_node *node);

// The number of parts in one list; zero for NULL or an unknown list.
uint32_t pf_document_count(const struct pf_document *document, pf_part part);

// Copies one text of a part. Fails with PF_ERROR_NOT_FOUND past the end of the list.
pf_status pf_document_text(const struct pf_document *document,
                           pf_part part,
                           uint32_t index,
                           pf_text_kind kind,
                           char *text,
                           size_t capacity,
                           size_t *length);

// Describes a node. Its arrays are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_node(const struct pf_document *document, uint32_t index, struct pf_node *node);

// Describes a scene. Its roots are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_scene(const struct pf_document *document, uint32_t index, struct pf_scene *scene);

// Returns a new reference to a mesh, which you own. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_mesh(const struct pf_document *document, uint32_t index, struct pf_mesh **mesh);

// Describes a skin. Its arrays are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_skin(const struct pf_document *document, uint32_t index, struct pf_skin *skin);

// Describes a camera. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_camera(const struct pf_document *document, uint32_t index, struct pf_camera *camera);

// Describes a light. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_light(const struct pf_document *document, uint32_t index, struct pf_light *light);

// Describes an attribute of a node's GPU instances, such as "TRANSLATION". Its name is borrowed until the document is
// freed. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_instance_stream(const struct pf_document *document,
                                      uint32_t node,
                                      uint32_t index,
                                      struct pf_stream *stream);

// Decodes an attribute of a node's GPU instances. It works and fails as pf_mesh_read_stream does.
pf_status pf_document_read_instance_stream(const struct pf_document *document,
                                           uint32_t node,
                                           const char *name,
                                           float *floats,
                                           size_t capacity,
                                           size_t *count);

// Copies the bytes of an image, still encoded, as an array. An image in a file of its own is read at each call. Fails
// with PF_ERROR_NOT_FOUND past the end, and otherwise as pf_document_load does for a buffer.
pf_status pf_document_read_image(const struct pf_document *document,
                                 uint32_t index,
                                 void *bytes,
                                 size_t capacity,
                                 size_t *size);

// Describes a clip. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_animation(const struct pf_document *document, uint32_t index, struct pf_animation *animation);

// Describes a channel of a clip. Its arrays and text are borrowed until the document is freed. Fails with
// PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_channel(const struct pf_document *document,
                              uint32_t animation,
                              uint32_t index,
                              struct pf_channel *channel);

// Copies the value of a channel at a time in seconds. Before the first key and after the last, that key's value
// holds. Fails with PF_ERROR_NOT_FOUND past the end.
pf_status pf_document_sample_channel(const struct pf_document *document,
                                     uint32_t animation,
                                     uint32_t channel,
                                     float time,
                                     float *floats,
                                     size_t capacity,
                                     size_t *count);

// Makes an empty builder, which you own.
pf_status pf_document_builder_create(struct pf_document_builder **builder);

// Adds a node. Names need not be unique, and objects of a node without one get a generated name.
pf_status pf_document_builder_add_node(const struct pf_document_builder *builder,
                                       const char *name,
                                       const struct pf_node *node,
                                       uint32_t *index);

// Adds a scene. Of several with is_default set, the last is the default.
pf_status pf_document_builder_add_scene(const struct pf_document_builder *builder,
                                        const char *name,
                                        const struct pf_scene *scene,
                                        uint32_t *index);

// Adds a mesh from pf_mesh_create or from another document. The mesh is shared, and your reference stays yours.
pf_status pf_document_builder_add_mesh(const struct pf_document_builder *builder,
                                       const struct pf_mesh *mesh,
                                       uint32_t *index);

// Adds a skin.
pf_status pf_document_builder_add_skin(const struct pf_document_builder *builder,
                                       const char *name,
                                       const struct pf_skin *skin,
                                       uint32_t *index);

// Adds a camera, which any number of nodes may use.
pf_status pf_document_builder_add_camera(const struct pf_document_builder *builder,
                                         const char *name,
                                         const struct pf_camera *camera,
                                         uint32_t *index);

// Adds a light, which any number of nodes may use.
pf_status pf_document_builder_add_light(const struct pf_document_builder *builder,
                                        const char *name,
                                        const struct pf_light *light,
                                        uint32_t *index);

// Adds a clip. A channel whose keys are out of order, not finite or of the wrong size is an invalid argument.
pf_status pf_document_builder_add_animation(const struct pf_document_builder *builder,
                                            const char *name,
                                            const struct pf_channel *channels,
                                            size_t channel_count,
                                            uint32_t *index);

// Sets a node's PF_TEXT_UID, or the PF_TEXT_EXTRAS of the document or of an added part other than a mesh. Extras are
// JSON, or "" for none. Fails with PF_ERROR_NOT_FOUND past the end of the list.
pf_status pf_document_builder_set_text(const struct pf_document_builder *builder,
                                       pf_part part,
                                       uint32_t index,
                                       pf_text_kind kind,
                                       const char *text);

// Checks the parts and makes a document of them, which you own. The builder keeps them and can go on. `limits` may be
// NULL. A bad index or a number that is not finite is an invalid argument; it also fails with PF_ERROR_CYCLE, and with
// PF_ERROR_LIMIT if a scene expands to too many objects. The message names the part.
pf_status pf_document_builder_build(const struct pf_document_builder *builder,
                                    const struct pf_limits *limits,
                                    struct pf_document **document);

void pf_document_builder_free(struct pf_document_builder *builder);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PREFABRIC_H */
