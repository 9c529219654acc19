// prefabric: nested prefabs, overrides, stable IDs and model import for any engine.
// Generated from src/ffi by `make header`. License: MIT OR Apache-2.0.
//
// These rules hold for every function. Its own comment says only what it adds to them.
//
// Errors    A fallible call returns a pf_status, and pf_last_error() has the cause. On failure, state and outputs are
//           unchanged. Any call can fail with PF_ERROR_INVALID_ARGUMENT, any call that takes a handle with
//           PF_ERROR_BAD_HANDLE, and any edit with PF_ERROR_BUSY while a view or query has the bytes that it reaches.
// Pointers  Each is NULL or valid for its type and stated length; inputs are borrowed for the call only. NULL is an
//           error unless the comment allows it. The output of a call that creates an object or component may be NULL.
// Ownership An opaque pointer that a call returns is yours: free it once with its _free function, which ignores NULL.
//           Each keeps alive what it depends on, so any order of freeing is safe. On such a pointer, `const` means
//           that the call only borrows it; the call may still edit what it points at.
// Handles   Objects, components and values are 64-bit handles, zero for null. One never names a different thing.
// Strings   Text and paths are UTF-8. A call with (text, capacity, length) writes the whole characters that fit and a
//           zero byte, and sets *length to the full length without it. The text was cut if *length >= capacity.
// Arrays    A call with (items, capacity, count) writes the items that fit and sets *count to the full number.
//           For both, pass NULL and 0 to ask for the size alone; `length` and `count` may be NULL. Where a call takes
//           `item_size`, pass sizeof one item, since later versions may add fields to it.
// Structs   Set struct_size to sizeof the struct, in inputs and in results: `pf_entry entry = PF_INIT(pf_entry);`
//           Leave `reserved` fields zero. Options that are NULL or all zeros mean the defaults.
// Booleans  A uint32_t that is 0 or 1. In `flags`, a bit that this version does not know is an invalid argument.
// Threads   Every pointer may be used from any thread, also from several at once.

// Contents
//
//     Statuses and errors
//     UUIDs, transforms and limits
//     Reports: lists of warnings, overrides, orphans and the like
//     Bytes that a call returns
//     Describing your types
//     The type registry: creating it, defining types, and the types file
//     Reading definitions back, for an inspector
//     Changing types in four steps, for a host that reloads code or keeps structs of its own
//     Strings, arrays, instanced structs and bags, apart from any collection
//     Prefab keys, as `Type:Name` text, and the rules that bring old ones up to date
//     The prefab cache
//     The host's allocator and file system
//     Conversions: what a rename cannot express
//     Links, and the ID remapper
//     Collections: scenes, and the insides of prefabs
//     Prefabs
//     What an asset browser needs
//     Objects
//     Restructuring: making things with chosen UUIDs, moving them further, and working on several at once
//     Parameters and public names
//     Patches, for mods
//     Components, as whole structs
//     The fields of components, by path
//     Following a prefab reference
//     Direct access to all the components of one type
//     A game's access to objects: by ID, and many at a time
//     Queries: the objects that have several types, as aligned runs
//     Commands: changes of structure that wait until no query or view is open
//     Overrides and orphans
//     What an editor's inspector asks
//     A prefab's flat template, for spawning into storage of your own
//     UID registries
//     Save games
//     Packs
//     Transactions, undo and redo
//     Change events
//     Reloading changed files into live scenes
//     Loading documents
//     Meshes and their geometry
//     The structs that describe a document's parts, both to the builder and to readers
//     Reading the parts of a document
//     Reading and sampling the clips of a document
//     Building a document from a format that the host reads itself
//     The C structs of the component types that models bring
//     Documents in collections: instantiating, importing and posing them
//     A model prefab and its source

#ifndef PREFABRIC_H
#define PREFABRIC_H

#include <stddef.h>
#include <stdint.h>

// Stands before each function. Define PF_SHARED when you link to the DLL, or define PF_API yourself.
#ifndef PF_API
#if defined(_WIN32) && defined(PF_SHARED)
#define PF_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PF_API __attribute__((visibility("default")))
#else
#define PF_API
#endif
#endif

// An initializer for a struct that begins with struct_size, with every other field zero.
#ifdef __cplusplus
#define PF_INIT(type) [] { type pf_init_{}; pf_init_.struct_size = sizeof(type); return pf_init_; }()
#else
#define PF_INIT(type) {.struct_size = sizeof(type)}
#endif

// The value at `index` in a pf_column of a query's run, as an lvalue of `type`.
#ifdef __cplusplus
#define PF_AT(type, column, index) (*reinterpret_cast<type *>(static_cast<char *>((column).data) + (index) * (column).stride))
#else
#define PF_AT(type, column, index) (*(type *)(void *)((char *)(column).data + (index) * (column).stride))
#endif

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// ==== Statuses and errors ============================================================================================

// The outcome of a call: PF_OK or one of the PF_ERROR_ values.
typedef uint32_t pf_status;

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
// The input is past a limit, or needs more memory than the system will give.
#define PF_ERROR_LIMIT 9
// The operating system refused a read or write.
#define PF_ERROR_IO 10
// A file is truncated, corrupted or malformed.
#define PF_ERROR_DAMAGED 11
// A file comes from a later version of the library or of the host.
#define PF_ERROR_TOO_NEW 12
// The input is valid but uses something that this library does not implement.
#define PF_ERROR_UNSUPPORTED 13
// A fault in the library itself. From then on the cache refuses edits and saves, other than with PF_SAVE_COPY.
#define PF_ERROR_INTERNAL 14

// The version of this header. pf_version() gives that of the library, which may be later.
#define PF_VERSION_MAJOR 0
#define PF_VERSION_MINOR 1
#define PF_VERSION_PATCH 0
#define PF_VERSION_STRING "0.1.0"

// The message of this thread's last failed call, or "". It is borrowed until this thread's next failure.
PF_API const char *pf_last_error(void);

// The name of a status, such as "PF_ERROR_BUSY", or "an unknown status". The text is static.
PF_API const char *pf_status_name(pf_status status);

// The library's version, such as "1.2.0". The text is static.
PF_API const char *pf_version(void);

// ==== UUIDs, transforms and limits ===================================================================================

// A UUID, with its bytes in the order of its text. All zeros means none.
typedef struct pf_uuid {
    uint8_t bytes[16];
} pf_uuid;

// Room for the text of a UUID and its zero byte.
#define PF_UUID_TEXT_SIZE 37

// A transform relative to the parent. The rotation is a quaternion: x, y, z, w.
typedef struct pf_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} pf_transform;

// A 4 by 4 matrix, column after column: the translation is m[12], m[13], m[14].
typedef struct pf_matrix {
    float m[16];
} pf_matrix;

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
    // The bytes of one collection: its structs and stored values, and 256 for each override, or twice that for each
    // instance and own thing. By default only the system limits them. It is read only if `struct_size` is set.
    uint64_t bytes;
} pf_limits;

// Initializes a pf_transform that changes nothing.
#define PF_TRANSFORM_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}

// Writes a UUID as lower-case text with hyphens.
PF_API pf_status pf_uuid_format(struct pf_uuid id, char *text, size_t capacity, size_t *length);

// Reads a UUID from text in either case. Fails with PF_ERROR_INVALID_ARGUMENT on anything else.
PF_API pf_status pf_uuid_parse(const char *text, struct pf_uuid *id);

// ==== Reports: lists of warnings, overrides, orphans and the like ====================================================

// A list of entries that a call returns. It never changes. Wherever a call takes `pf_report **report`, pass NULL to
// ignore it; otherwise you own the result and free it with pf_report_free.
typedef struct pf_report pf_report;

// What an entry of a report is about. Later versions may add kinds.
typedef uint32_t pf_entry_kind;

// Something that the user should know; the call went on.
#define PF_ENTRY_WARNING 1
// The thing with UUID `id` in the instance has UUID `other` in the prefab.
#define PF_ENTRY_ID_MAPPED 2
// Field `path` of component `id` refers to something outside the prefab, so it stays an override.
#define PF_ENTRY_REFERENCE_KEPT 3
// The collection overrides `attribute` of the thing with UUID `id`. For a removal, `other` is its parent in the
// prefab.
#define PF_ENTRY_OVERRIDE 4
// The file `path` was written.
#define PF_ENTRY_FILE_SAVED 5
// A prefab with UUID `other` and key `path`.
#define PF_ENTRY_PREFAB 6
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
// A type change left `count` set values of the field `path`, which is written `Type/field`, as they were.
#define PF_ENTRY_VALUE_KEPT 20
// As PF_ENTRY_VALUE_KEPT, but they followed a rename of the field or of something inside them.
#define PF_ENTRY_VALUE_RENAMED 21
// As PF_ENTRY_VALUE_KEPT, but they were converted to another kind, with nothing lost.
#define PF_ENTRY_VALUE_CONVERTED 22
// As PF_ENTRY_VALUE_KEPT, but they were rounded from f64 to f32.
#define PF_ENTRY_VALUE_ROUNDED 23
// As PF_ENTRY_VALUE_KEPT, but they no longer fit, whole or in part. Their layers keep them as orphans.
#define PF_ENTRY_VALUE_ORPHANED 24
// As PF_ENTRY_VALUE_ORPHANED, but no layer holds them: they were runtime writes, transient or in a host's buffer.
#define PF_ENTRY_VALUE_LOST 25
// A type change gave a type the name `path`.
#define PF_ENTRY_TYPE_RENAMED 26
// A reload brought the file `path` into the scene or prefab with UUID `other`, which is zero for a types file.
#define PF_ENTRY_FILE_RELOADED 50
// The folder has a new file `path`, of the prefab with UUID `other`.
#define PF_ENTRY_FILE_ADDED 51
// The file of the prefab with UUID `other` is now at `path`.
#define PF_ENTRY_FILE_MOVED 52
// The file `path` is gone. What was loaded from it stays.
#define PF_ENTRY_FILE_MISSING 53
// The file `path` is broken or cannot be brought in, as the message says. The last good state stays.
#define PF_ENTRY_FILE_FAILED 54
// The file `path` has changed, but the scene or prefab with UUID `other` has unsaved changes or holds a game.
#define PF_ENTRY_FILE_HELD_BACK 55
// A scene with UUID `other` and the file `path`, if it has one.
#define PF_ENTRY_SCENE 56
// The member with UUID `id` has no match in the prefab that replaced its own.
#define PF_ENTRY_MEMBER_LOST 40
// A re-import kept UUID `id` for the part at `path`, such as "nodes/3", "meshes/0", "skins/0" or "animations/2",
// because your mapping said so. The next five say the same, on weaker and weaker evidence.
#define PF_ENTRY_MATCHED_BY_MAPPING 60
#define PF_ENTRY_MATCHED_BY_UID 61
// The same name under a matched parent.
#define PF_ENTRY_MATCHED_BY_PATH 62
#define PF_ENTRY_MATCHED_BY_NAME 63
#define PF_ENTRY_MATCHED_BY_CONTENT 64
#define PF_ENTRY_MATCHED_BY_NEIGHBOURS 65
// The part at `path` is new in the model, and gets UUID `id`.
#define PF_ENTRY_PART_ADDED 66
// The model no longer has the part with UUID `id`. `path` is its list, such as "nodes".
#define PF_ENTRY_PART_GONE 67
// As one of the last two, but it may be the same as another entry with this `other`. A mapping settles it.
#define PF_ENTRY_PART_AMBIGUOUS 68
// A re-import could not keep both the model's change and an edit inside the prefab to `attribute` of `id`.
#define PF_ENTRY_EDIT_CONFLICT 69
// A re-import changed the geometry of the mesh at `path`, whose asset has item `id` and source `other`. Your handle is
// not passed on to the new mesh, and each component that names it gets PF_EVENT_VALUE.
#define PF_ENTRY_MESH_CHANGED 70
// The model of the prefab with UUID `other` is not where the prefab said, but at `path`. Saving the prefab keeps that.
#define PF_ENTRY_MODEL_MOVED 71
// Two patches set `attribute` of the thing with UUID `id`, or expose different things as the name `path`. The one with
// UUID `other` came later, and wins.
#define PF_ENTRY_PATCH_CONFLICT 80

// The part of an object or component that an override or orphan sets; zero for none.
typedef uint32_t pf_attribute;

#define PF_ATTRIBUTE_NAME 1
#define PF_ATTRIBUTE_VISIBLE 2
#define PF_ATTRIBUTE_TRANSLATION 3
#define PF_ATTRIBUTE_ROTATION 4
#define PF_ATTRIBUTE_SCALE 5
#define PF_ATTRIBUTE_PARENT 6
// The place among its siblings.
#define PF_ATTRIBUTE_ORDER 7
// The member is removed.
#define PF_ATTRIBUTE_REMOVED 8
// The thing is the collection's own, added under or onto a member.
#define PF_ATTRIBUTE_ADDED 9
// The component field that `path` names. On an object: one axis, a parameter, or with "prefab" a swap.
#define PF_ATTRIBUTE_FIELD 10

// One entry of a report. Fields that its kind does not use are zero or "".
typedef struct pf_entry {
    uint32_t struct_size;
    pf_entry_kind kind;
    pf_attribute attribute;
    // How many values or instances it stands for, where its kind or its call says so.
    uint32_t count;
    struct pf_uuid id;
    struct pf_uuid other;
    // The live object or component with UUID `id`, or zero.
    uint64_t handle;
    const char *path;
    // A line for people, in names.
    const char *message;
} pf_entry;

// The number of entries; zero for NULL.
PF_API size_t pf_report_count(const struct pf_report *report);

// Reads one entry, whose text is borrowed until the report is freed. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_report_entry(const struct pf_report *report, size_t index, struct pf_entry *entry);

PF_API void pf_report_free(struct pf_report *report);

// ==== Bytes that a call returns ======================================================================================

// Bytes that you own, such as a file saved to memory. They never change.
typedef struct pf_buffer pf_buffer;

// The bytes, borrowed until the buffer is freed; NULL for NULL. No zero byte follows them.
PF_API const void *pf_buffer_data(const struct pf_buffer *buffer);

// The number of bytes; zero for NULL.
PF_API size_t pf_buffer_size(const struct pf_buffer *buffer);

PF_API void pf_buffer_free(struct pf_buffer *buffer);

// ==== Describing your types ==========================================================================================

// The field is zero on spawn, never saved or compared, and kept through re-instancing.
#define PF_FIELD_TRANSIENT 1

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

// A change to what a struct's field holds, or to where it is, which each stored value undergoes once. PF_CONVERSION
// fills in a plain move. It can also have one of: a scale and offset, a map, or a callback.
typedef struct pf_conversion_def {
    uint32_t struct_size;
    // The version that made it, from 2. Zero means this one, unless the registry knows the conversion already.
    uint32_t version;
    // Paths, such as "fov", "lens.fov" or "sides[0]". They may be the same. For a callback, "" is the whole struct.
    const char *from;
    const char *to;
    // NULL, or the type of another component of the same object, which `to` is then a path in.
    const char *component;
    // Each number becomes `number * scale + offset`. A scale of zero stands for one.
    double scale;
    double offset;
    // NULL, or a JSON object that gives new values for old ones, such as {"Wood": "Plank", "2": "Stone"}.
    const char *map_json;
    // NULL, or the name of a converter that you supply with pf_types_set_converter.
    const char *callback;
} pf_conversion_def;

// What a field or a type tells an inspector. PF_ATTRIBUTES fills one in. Attributes limit no value.
typedef struct pf_attributes_def {
    uint32_t struct_size;
    uint32_t reserved;
    // NULL for the type itself.
    const char *field;
    // An object, such as {"range": [0, 100], "unit": "m", "tooltip": "How far it sees"}. "color" and "hidden" are true
    // or false. Any other name is yours.
    const char *json;
} pf_attributes_def;

// A struct or an enum. PF_STRUCT and PF_ENUM fill one in, but for its version, history and attributes.
typedef struct pf_type_def {
    uint32_t struct_size;
    // Zero lets the registry count: 1 at first, and one more for each definition with new renames or conversions.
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
    // Of a struct, in the order that they apply.
    const struct pf_conversion_def *conversions;
    size_t conversion_count;
    const struct pf_attributes_def *attributes;
    size_t attribute_count;
} pf_type_def;

// Initializers that describe your types to pf_types_define. `fields` and `members` are arrays, not pointers.
//     static const pf_field_def fields[] = {PF_FIELD(Stats, hp, "i32"), PF_FIELD(Stats, speed, "f32")};
//     pf_type_def def = PF_STRUCT(Stats, fields, &defaults);
#define PF_FIELD(type, member, kind) PF_FIELD_WITH(type, member, kind, 0, NULL)
#define PF_FIELD_WITH(type, member, kind, flags, default_json) \
    {sizeof(pf_field_def), flags, #member, kind, offsetof(type, member), sizeof(((type *)0)->member), default_json}
#define PF_STRUCT(type, fields, defaults) \
    {sizeof(pf_type_def), 0, #type, sizeof(type), PF_ALIGNOF(type), fields, sizeof(fields) / sizeof((fields)[0]), \
     defaults, NULL, NULL, 0, NULL, 0, NULL, 0, NULL, 0}
#define PF_MEMBER(name, value) {sizeof(pf_member_def), 0, name, (int64_t)(value)}
#define PF_ENUM(type, kind, members) \
    {sizeof(pf_type_def), 0, #type, 0, 0, NULL, 0, NULL, kind, members, sizeof(members) / sizeof((members)[0]), \
     NULL, 0, NULL, 0, NULL, 0}
#define PF_RENAME(from, to, version) {sizeof(pf_rename_def), version, from, to}
#define PF_CONVERSION(from, to, version) {sizeof(pf_conversion_def), version, from, to, NULL, 1.0, 0.0, NULL, NULL}
#define PF_ATTRIBUTES(field, json) {sizeof(pf_attributes_def), 0, field, json}
#ifdef __cplusplus
#define PF_ALIGNOF(type) alignof(type)
#else
#define PF_ALIGNOF(type) (sizeof(struct { char before; type aligned; }) - sizeof(type))
#endif

// ==== The type registry: creating it, defining types, and the types file =============================================

// A registry of your structs and enums. Other calls name them, and the kinds of fields, by text.
typedef struct pf_types pf_types;

// Creates a registry that holds only the library's own types, whose names start with "pf.". You own it.
PF_API pf_status pf_types_create(struct pf_types **types);

PF_API void pf_types_free(struct pf_types *types);

// Registers new types, all or none, and copies what it needs. They may use each other in any order, and repeating a
// registered definition does nothing. Fails with PF_ERROR_CONFLICT if one differs from the registered type;
// PF_ERROR_NOT_FOUND if a kind names an unknown type; PF_ERROR_WRONG_TYPE if a size or default does not fit its kind;
// PF_ERROR_CYCLE if a struct holds itself by value; and PF_ERROR_LIMIT.
PF_API pf_status pf_types_define(const struct pf_types *types, const struct pf_type_def *defs, size_t count);

// As pf_types_define, but a definition may also change or rename a registered type. Every value that uses it is
// re-instanced, and the report says how. Fails with PF_ERROR_CONFLICT if a version is lower than its history needs.
PF_API
pf_status pf_types_redefine(const struct pf_types *types,
                            const struct pf_type_def *defs,
                            size_t count,
                            struct pf_report **report);

// Writes your types, with their versions and renames, to a types file, atomically. Fails with PF_ERROR_NOT_FOUND if
// the folder is missing, or PF_ERROR_IO.
PF_API pf_status pf_types_save(const struct pf_types *types, const char *path);

// As pf_types_save, to a buffer that you own.
PF_API pf_status pf_types_save_memory(const struct pf_types *types, struct pf_buffer **buffer);

// Adds the types of a types file, all or none. A registered type of the same or a later version keeps its definition
// and gains the file's renames; an earlier one is redefined, which the report describes. `limits` may be NULL. Fails
// with PF_ERROR_NOT_FOUND, PF_ERROR_IO, PF_ERROR_DAMAGED, PF_ERROR_TOO_NEW, PF_ERROR_LIMIT, or as pf_types_redefine.
// pf_cache_reload follows the file from now on, and the types that came from it change with it at any version.
PF_API
pf_status pf_types_load(const struct pf_types *types,
                        const char *path,
                        const struct pf_limits *limits,
                        struct pf_report **report);

// As pf_types_load, from the bytes of the file.
PF_API
pf_status pf_types_load_memory(const struct pf_types *types,
                               const void *bytes,
                               size_t size,
                               const struct pf_limits *limits,
                               struct pf_report **report);

// ==== Reading definitions back, for an inspector =====================================================================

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
    // Unique in the process, and new whenever the type or one inside it changes. Cache what you learn of it by this.
    uint64_t layout;
    uint64_t conversion_count;
} pf_type_info;

// `least` and `most` are set.
#define PF_HINT_RANGE 1
// The numbers are a colour.
#define PF_HINT_COLOR 2
#define PF_HINT_HIDDEN 4

// The attributes of a field or a type.
typedef struct pf_attributes {
    uint32_t struct_size;
    // PF_HINT_ bits.
    uint32_t flags;
    double least;
    double most;
    // These two are "" if they are not set.
    const char *tooltip;
    const char *unit;
    // All of them as a JSON object, with your own.
    const char *json;
    // It fills what would be padding on 32-bit targets.
    void *reserved;
} pf_attributes;

// The number of types, with the library's own; zero for NULL. A type keeps its index, also when it is renamed.
PF_API size_t pf_types_count(const struct pf_types *types);

// Describes the type at an index. The text from this call and the four after it is borrowed until this pf_types is
// freed. Each fails with PF_ERROR_NOT_FOUND for an unknown type or an index past the end.
PF_API pf_status pf_types_at(const struct pf_types *types, size_t index, struct pf_type_info *info);

// Describes the type with this name.
PF_API pf_status pf_types_find(const struct pf_types *types, const char *type_name, struct pf_type_info *info);

// Describes a field, with its real offset and size. Only a transient field has a NULL `default_json`.
PF_API
pf_status pf_types_field_at(const struct pf_types *types,
                            const char *type_name,
                            size_t index,
                            struct pf_field_def *field);

// Describes a member of an enum.
PF_API
pf_status pf_types_member_at(const struct pf_types *types,
                             const char *type_name,
                             size_t index,
                             struct pf_member_def *member);

// Describes a rename: first the type's former names, then those of its fields or members, each oldest first.
PF_API
pf_status pf_types_rename_at(const struct pf_types *types,
                             const char *type_name,
                             size_t index,
                             struct pf_rename_def *rename);

// The attributes of a field or, if `field` is NULL, of the type. The text is borrowed until this pf_types is freed.
// Fails with PF_ERROR_NOT_FOUND for an unknown type or field.
PF_API
pf_status pf_types_attributes(const struct pf_types *types,
                              const char *type_name,
                              const char *field,
                              struct pf_attributes *attributes);

// Fills one of your structs with the type's defaults, and zeros its padding. The pf_value fields in it are borrowed
// until this pf_types is freed. Fails with PF_ERROR_NOT_FOUND, or PF_ERROR_WRONG_TYPE if `size` is not the type's.
PF_API pf_status pf_types_defaults(const struct pf_types *types, const char *type_name, void *bytes, size_t size);

// The size and alignment of any kind; either output may be NULL. Fails with PF_ERROR_NOT_FOUND if the kind names an
// unknown type, or PF_ERROR_LIMIT.
PF_API pf_status pf_types_measure(const struct pf_types *types, const char *kind, size_t *size, size_t *align);

// ==== Changing types in four steps, for a host that reloads code or keeps structs of its own =========================

// One change of any number of types: add them, collect, define, run. Nothing changes before pf_reinstancer_run, so
// freeing it earlier abandons the change. A call out of that order fails with PF_ERROR_REFUSED, and a failed call
// leaves it as it was. Use it from one thread at a time. pf_types_redefine does all four steps in one call.
typedef struct pf_reinstancer pf_reinstancer;

// How far a re-instancer has come.
typedef uint32_t pf_stage;

// It takes the types that will change.
#define PF_STAGE_ADDING 1
// It has collected, and old values are being saved: add your own now.
#define PF_STAGE_SAVING 2
// It has new definitions, and can take more or run.
#define PF_STAGE_DEFINING 3
// It has run, and your values can be read back.
#define PF_STAGE_DONE 4

// Makes pf_reinstancer_run report what it would do, and change nothing.
#define PF_REINSTANCER_DRY_RUN 1

// An array of structs that you keep yourself, in their old layout.
typedef struct pf_host_values {
    uint32_t struct_size;
    // The size of one struct.
    uint32_t size;
    const char *type_name;
    const void *values;
    size_t count;
    // The struct that they were made from, or NULL for the type's old defaults. A field counts as set if it differs
    // from this. The other fields follow the archetype, which is itself re-instanced over the new defaults.
    const void *archetype;
    // NULL, or a byte for each struct. Where it is not zero, all of that struct's fields count as set.
    const uint8_t *always_modified;
} pf_host_values;

// Starts a change of types. You own the re-instancer, which keeps the registry alive.
PF_API pf_status pf_reinstancer_create(const struct pf_types *types, struct pf_reinstancer **reinstancer);

PF_API void pf_reinstancer_free(struct pf_reinstancer *reinstancer);

// Step 1: names a struct or enum that may change. One that gets no new definition stays as it is. Fails with
// PF_ERROR_NOT_FOUND for an unknown type, and PF_ERROR_INVALID_ARGUMENT for one of the library's.
PF_API pf_status pf_reinstancer_add_type(struct pf_reinstancer *reinstancer, const char *type_name);

// Step 2: fixes the old definitions, and finds their users in every prefab and scene. `count`, which may be NULL,
// gets the number of components that use an added type, or have an instanced struct or bag that could. You may go on
// editing: the run takes prefabs and scenes as they are then.
PF_API pf_status pf_reinstancer_collect(struct pf_reinstancer *reinstancer, size_t *count);

// Adds structs of your own, after collecting and before defining. It copies them and retains their pf_values, so you
// may free them at once. `index`, which may be NULL, gets their number for pf_reinstancer_values; they count from
// zero. Fails with PF_ERROR_NOT_FOUND for an unknown type, PF_ERROR_WRONG_TYPE for an enum or a wrong size,
// PF_ERROR_BAD_HANDLE for a dead pf_value, and PF_ERROR_LIMIT past 2 GiB.
PF_API
pf_status pf_reinstancer_add_values(struct pf_reinstancer *reinstancer,
                                    const struct pf_host_values *values,
                                    size_t *index);

// Step 3: sets new definitions, of added types and of types that are not registered yet. It copies what it needs.
// Call it as often as you like, but give a struct that changes size together with those that hold it by value. Fails
// with PF_ERROR_REFUSED if one changes a type that was not added, or as pf_types_redefine does.
PF_API
pf_status pf_reinstancer_define(struct pf_reinstancer *reinstancer,
                                const struct pf_type_def *defs,
                                size_t count);

// Step 4: changes the registry and re-instances every value, all or none. `flags` are PF_REINSTANCER_ bits. The report
// has PF_ENTRY_VALUE_ and PF_ENTRY_TYPE_RENAMED entries. Fails with PF_ERROR_BUSY while a view is open on a collection
// that it reaches; PF_ERROR_CONFLICT if another call has changed, since collecting, a type that was added or that
// your definitions or values use; and PF_ERROR_LIMIT if your values would grow past 2 GiB.
PF_API pf_status pf_reinstancer_run(struct pf_reinstancer *reinstancer, uint32_t flags, struct pf_report **report);

// After the run, copies out up to `capacity` of the structs that you added as `index`, in their new layout of `size`
// bytes. `count`, which may be NULL, gets their full number. The pf_values in them are borrowed until the re-instancer
// is freed. Fails with PF_ERROR_NOT_FOUND for an unknown index, and PF_ERROR_WRONG_TYPE for a wrong size.
PF_API
pf_status pf_reinstancer_values(const struct pf_reinstancer *reinstancer,
                                size_t index,
                                void *values,
                                size_t size,
                                size_t capacity,
                                size_t *count);

// Its stage; zero for NULL.
PF_API pf_stage pf_reinstancer_stage(const struct pf_reinstancer *reinstancer);

// Whether the type with this old or new name is being re-instanced: 1 from its adding until the run, and otherwise 0.
PF_API
pf_status pf_reinstancer_is_changing(const struct pf_reinstancer *reinstancer,
                                     const char *type_name,
                                     uint32_t *changing);

// Copies of the registry before the change, and with the definitions set so far; either output may be NULL. You own
// them, and changing one affects nothing else. A type has the same index in both. The old one reads the pf_values
// that were made before the run, also after it.
PF_API
pf_status pf_reinstancer_definitions(const struct pf_reinstancer *reinstancer,
                                     struct pf_types **old_types,
                                     struct pf_types **new_types);

// ==== Strings, arrays, instanced structs and bags, apart from any collection =========================================

// What a struct holds for a field of kind string, array, list, any or bag; zero is the empty value. Values never
// change, and equal ones have equal handles. One lives as long as a field, another value or a retain holds it. After
// that, every call refuses it with PF_ERROR_BAD_HANDLE.
typedef uint64_t pf_value;

// What a struct holds for a field of kind asset; all zeros is none.
typedef struct pf_asset {
    // The model.
    struct pf_uuid source;
    // The mesh, skin or clip in it.
    struct pf_uuid item;
} pf_asset;

// Makes a string. You own one reference to it, as to the result of each pf_value_from_ call: release it once.
PF_API pf_status pf_value_from_text(const char *text, pf_value *value);

// Makes an array or list from a C array, which it copies without padding and transient fields. References in it stay
// the handles that they are. Fails with PF_ERROR_NOT_FOUND for an unknown type; PF_ERROR_WRONG_TYPE for a wrong size,
// a number that is not in its enum, or a pf_value of the wrong kind; and PF_ERROR_LIMIT.
PF_API
pf_status pf_value_from_array(const struct pf_types *types,
                              const char *element_kind,
                              const void *elements,
                              size_t element_size,
                              size_t count,
                              pf_value *value);

// Makes an instanced struct, for a field of kind any. It copies and fails as pf_value_from_array does.
PF_API
pf_status pf_value_from_struct(const struct pf_types *types,
                               const char *type_name,
                               const void *bytes,
                               size_t size,
                               pf_value *value);

// Makes a value of kind string, array, list, any or bag from JSON. Fails with PF_ERROR_NOT_FOUND or
// PF_ERROR_WRONG_TYPE if any part does not fit; PF_ERROR_REFUSED if it holds a reference; and PF_ERROR_LIMIT.
PF_API pf_status pf_value_from_json(const struct pf_types *types, const char *kind, const char *json, pf_value *value);

// Writes what a value holds: "string", "bag", "array<...>" for an array or list, the type of an instanced struct, or
// "" if it is empty.
PF_API pf_status pf_value_kind(pf_value value, char *text, size_t capacity, size_t *length);

// Copies a string. Fails with PF_ERROR_WRONG_TYPE on any other value.
PF_API pf_status pf_value_text(pf_value value, char *text, size_t capacity, size_t *length);

// Copies the elements of an array or list. A pf_value in them is borrowed for as long as `value` lives. Fails with
// PF_ERROR_NOT_FOUND for an unknown type, and PF_ERROR_WRONG_TYPE for another kind or size, or if the elements' type
// has changed since the value was made.
PF_API
pf_status pf_value_array(const struct pf_types *types,
                         pf_value value,
                         const char *element_kind,
                         void *elements,
                         size_t element_size,
                         size_t capacity,
                         size_t *count);

// Copies an instanced struct. It lends and fails as pf_value_array does; an empty value is PF_ERROR_WRONG_TYPE.
PF_API
pf_status pf_value_struct(const struct pf_types *types,
                          pf_value value,
                          const char *type_name,
                          void *bytes,
                          size_t size);

// Writes a value as the JSON that pf_value_from_json takes for this kind. Fails with PF_ERROR_WRONG_TYPE for another
// kind or a type that has changed since, and PF_ERROR_REFUSED if it holds a reference that is not null.
PF_API
pf_status pf_value_json(const struct pf_types *types,
                        pf_value value,
                        const char *kind,
                        char *text,
                        size_t capacity,
                        size_t *length);

// Keeps a value alive until a matching pf_value_release. Both ignore zero.
PF_API pf_status pf_value_retain(pf_value value);

// Gives up one reference that you own. Fails with PF_ERROR_BAD_HANDLE if nobody owns one.
PF_API pf_status pf_value_release(pf_value value);

// ==== Prefab keys, as `Type:Name` text, and the rules that bring old ones up to date =================================

// How the keys in your older saves become today's.
typedef struct pf_key_rules pf_key_rules;

// Writes the prefab key "Type:Name". Neither part may be empty, and the type holds no colon. Every call that takes a
// key refuses other text with PF_ERROR_INVALID_ARGUMENT.
PF_API pf_status pf_key_make(const char *type_name, const char *name, char *text, size_t capacity, size_t *length);

// Writes the part of a key before its first colon.
PF_API pf_status pf_key_type(const char *key, char *text, size_t capacity, size_t *length);

// Writes the part of a key after its first colon.
PF_API pf_status pf_key_name(const char *key, char *text, size_t capacity, size_t *length);

// Whether both parts are the same, byte for byte.
PF_API pf_status pf_key_equal(const char *a, const char *b, uint32_t *equal);

// The 64-bit FNV-1a hash of the name alone. It is the same in every run, and survives a change of type.
PF_API pf_status pf_key_hash(const char *key, uint64_t *hash);

// Writes a key for a save of your own: the type, then the name, each as a little-endian 32-bit length and UTF-8.
// The bytes follow the rule for arrays.
PF_API pf_status pf_key_to_bytes(const char *key, void *bytes, size_t capacity, size_t *size);

// Creates rules, which you own, for a game that is now at `version`. Saves below `split_version`, which cannot be
// later, hold each key as one "Type:Name" string; pass zero if yours never did.
PF_API pf_status pf_key_rules_create(uint32_t version, uint32_t split_version, struct pf_key_rules **rules);

PF_API void pf_key_rules_free(struct pf_key_rules *rules);

// Adds the rule that type `from`, in saves below a version, is now `to`. That version cannot be after the current
// one. Rules apply in version order, whatever order you add them in. Fails with PF_ERROR_CONFLICT if another
// rule of that version gives `from` another name.
PF_API
pf_status pf_key_rules_rename_type(const struct pf_key_rules *rules,
                                   uint32_t below,
                                   const char *from,
                                   const char *to);

// As pf_key_rules_rename_type, for one whole key. Within a version, it wins over a rule for the key's type.
PF_API
pf_status pf_key_rules_rename_key(const struct pf_key_rules *rules,
                                  uint32_t below,
                                  const char *from,
                                  const char *to);

// Writes today's key for one that version `saved` knew. Fails with PF_ERROR_TOO_NEW if that is after the current one.
PF_API
pf_status pf_key_rules_migrate(const struct pf_key_rules *rules,
                               uint32_t saved,
                               const char *key,
                               char *text,
                               size_t capacity,
                               size_t *length);

// As pf_key_rules_migrate, for the key at the start of `bytes`. `used`, which may be NULL, gets the number of bytes
// that it took. Fails with PF_ERROR_DAMAGED if they are cut short or are not a key.
PF_API
pf_status pf_key_rules_read(const struct pf_key_rules *rules,
                            uint32_t saved,
                            const void *bytes,
                            size_t size,
                            char *text,
                            size_t capacity,
                            size_t *length,
                            size_t *used);

// ==== The prefab cache ===============================================================================================

// The prefabs of a project. Scenes are made from a cache, and an edit to a prefab reaches them all.
typedef struct pf_cache pf_cache;

// Where a callback puts a file or a value. It is valid during that one callback.
typedef struct pf_sink pf_sink;

// Supplies the file of a prefab that the cache needs, by calling pf_sink_write. `id` is all zeros or `key` is NULL
// when only the other is known. Return PF_OK, PF_ERROR_NOT_FOUND if there is no such prefab, or any other status to
// fail the load. It runs on the loading thread with no lock held, so it may call the library.
typedef pf_status (*pf_reader)(void *user, const struct pf_uuid *id, const char *key, struct pf_sink *sink);

// Lets links in the project's folder lead out of it.
#define PF_CACHE_ALLOW_OUTSIDE_FOLDER 1
// Records less with each edit, which new projects want. One field of a list's element or of a struct in a bag is
// overridden alone. A list that is assigned whole is exactly that list, whatever its prefab gains. An insertion stays
// between its neighbours when the prefab loses or moves what it followed. Any cache reads the files that result.
#define PF_CACHE_FINE_OVERRIDES 2

typedef struct pf_cache_options {
    uint32_t struct_size;
    // PF_CACHE_ bits.
    uint32_t flags;
    // If not zero, new UUIDs follow from this and the calls made, so that output repeats. For tests and builds.
    uint64_t uuid_seed;
    // The project's folder, or NULL. Its `.prefab` files are listed now and loaded when something needs them.
    const char *folder;
    // Asked for prefabs that the folder lacks, or NULL. It must stay callable while the cache or its scenes live.
    pf_reader reader;
    void *reader_user;
    // NULL for the defaults.
    const struct pf_limits *limits;
    // The game's version, which files record, and how older files' keys change. It is copied; NULL for none.
    const struct pf_key_rules *key_rules;
    // It fills what would be padding on 32-bit targets, and is never read.
    void *reserved;
} pf_cache_options;

// Lets pf_cache_unload_unused drop changes that have not been saved.
#define PF_UNLOAD_DISCARD_CHANGES 1

// Appends to what a callback supplies. Fails with PF_ERROR_LIMIT past the file size limit.
PF_API pf_status pf_sink_write(struct pf_sink *sink, const void *bytes, size_t size);

// Makes a cache. The report warns of files in the folder that cannot be read, and of two that claim one UUID or key.
// Of those, the file that is named after the key has it, or else the one with the shorter name.
PF_API
pf_status pf_cache_create(const struct pf_types *types,
                          const struct pf_cache_options *options,
                          struct pf_cache **cache,
                          struct pf_report **report);

PF_API void pf_cache_free(struct pf_cache *cache);

// Lists the prefabs that are loaded or have a known file, by key, as PF_ENTRY_PREFAB entries. It loads none.
PF_API pf_status pf_cache_list(const struct pf_cache *cache, struct pf_report **report);

// Unloads every prefab that has no instance, no pf_prefab or view pointing at it, and no unsaved change.
// `flags` are PF_UNLOAD_ bits. `count`, which may be NULL, gets the number unloaded.
PF_API pf_status pf_cache_unload_unused(const struct pf_cache *cache, uint32_t flags, size_t *count);

// Saves every changed prefab and scene, innermost first, so an interruption can leave a duplicate but never a loss.
// A new prefab goes to `Type/Name.prefab` in the cache's folder; with no folder that is PF_ERROR_INVALID_ARGUMENT,
// and nothing is written. A scene that has no file yet is a warning. `flags` is zero or PF_SAVE_OVERWRITE, without
// which a file that has changed on disk is PF_ERROR_CONFLICT. After a failure, earlier files may stay saved.
PF_API pf_status pf_cache_save_all(const struct pf_cache *cache, uint32_t flags, struct pf_report **report);

// ==== The host's allocator and file system ===========================================================================

// Returns `size` bytes at a multiple of `alignment`, or NULL. `size` is not zero; `alignment` is a power of two.
typedef void *(*pf_allocate)(void *user, size_t size, size_t alignment);

// Takes back what pf_allocate returned for this size and alignment.
typedef void (*pf_deallocate)(void *user, void *memory, size_t size, size_t alignment);

// Its functions run on any thread that calls the library, also as that thread ends, and must not call the library.
typedef struct pf_allocator {
    uint32_t struct_size;
    uint32_t reserved;
    void *user;
    pf_allocate allocate;
    pf_deallocate deallocate;
} pf_allocator;

#define PF_FILE_FOLDER 1
// A save, move or delete of such a file is refused.
#define PF_FILE_READ_ONLY 2

// What the host tells of a file or folder. The library has set `struct_size`, and the rest to zero.
typedef struct pf_file_info {
    uint32_t struct_size;
    // PF_FILE_ bits.
    uint32_t flags;
    uint64_t size;
    // A number that changes whenever the content does, which saves reading it to find out. Zero if there is none.
    uint64_t version;
} pf_file_info;

typedef pf_status (*pf_file_describe)(void *user, const char *path, struct pf_file_info *info);

// Gives its answer by calling pf_sink_write, and stops if that fails, as it does once the library has enough.
typedef pf_status (*pf_file_read)(void *user, const char *path, struct pf_sink *sink);

typedef pf_status (*pf_file_write)(void *user, const char *path, const void *bytes, size_t size);

typedef pf_status (*pf_file_remove)(void *user, const char *path);

// Each function returns PF_OK, PF_ERROR_NOT_FOUND, or any other status to fail the call with PF_ERROR_IO. A `list`
// that fails is only an entry in the call's report. A function runs on the thread that called the library, perhaps on
// several at once, and may call nothing but pf_sink_write. A path has `/` between its parts, and `..` only at its
// start. It is relative if yours was, and "." is the current folder.
typedef struct pf_file_system {
    uint32_t struct_size;
    uint32_t reserved;
    void *user;
    // Tells of a file or a folder.
    pf_file_describe describe;
    // Supplies the bytes of a file.
    pf_file_read read;
    // Supplies the names of the files and folders in a folder, each followed by a zero byte. If it is NULL, a cache
    // finds no prefabs in its folder, and warns of that.
    pf_file_read list;
    // Makes or replaces a file, and the folders on the way. On failure it leaves the old content. NULL if it cannot.
    pf_file_write write;
    // Deletes a file. NULL if it cannot.
    pf_file_remove remove;
} pf_file_system;

// Makes the library take all its memory from the host, for good. Call it once, before any other call and while no
// other thread uses the library; later it fails with PF_ERROR_BUSY. Spawning, loading, saving and setting a value ask
// for their memory ahead, and fail with PF_ERROR_LIMIT if that gives NULL. A NULL at any other time ends the process.
PF_API pf_status pf_allocator_set(const struct pf_allocator *allocator);

// The bytes that the library has allocated and not freed, in the whole process. The allocator's overhead is not in it.
PF_API uint64_t pf_memory_in_use(void);

// Makes the library use the host's file system for every file that it reads or writes, or with NULL the system's
// again. The struct is copied. Call it while no other thread uses the library.
PF_API pf_status pf_file_system_set(const struct pf_file_system *file_system);

// ==== Conversions: what a rename cannot express ======================================================================

// Converts a stored value for the conversions that name it as their `callback`. `json` is the value at `from`; of a
// struct, it has only the fields that one layer sets. Write the JSON of the value for `to` with pf_sink_write, and
// return PF_OK. After any other status, or text that is not JSON, the old value is kept as an orphan. It may be asked
// about one value more than once, on any thread, with locks held, so it must call nothing else in the library.
typedef pf_status (*pf_converter)(void *user, const char *json, struct pf_sink *sink);

// Supplies the converter with this name, or with NULL withdraws it. It must stay callable until then, or while the
// registry or any of its caches lives. Values that are loaded without it wait, and are converted at their next load.
PF_API
pf_status pf_types_set_converter(const struct pf_types *types,
                                 const char *name,
                                 pf_converter converter,
                                 void *user);

// Describes one of a type's conversions, in the order that they apply. Its text is borrowed until this pf_types is
// freed. Fails with PF_ERROR_NOT_FOUND for an unknown type or an index past the end.
PF_API
pf_status pf_types_conversion_at(const struct pf_types *types,
                                 const char *type_name,
                                 size_t index,
                                 struct pf_conversion_def *conversion);

// ==== Links, and the ID remapper =====================================================================================

// Where a thing comes from, one level down. All zeros for a scene's own things; a prefab's own link to themselves.
typedef struct pf_link {
    // Its UUID in that prefab. All zeros for a placeholder.
    struct pf_uuid object_id;
    // The prefab's UUID.
    struct pf_uuid resource_id;
} pf_link;

// An object or component of a hierarchy. A component's parent is its object.
typedef struct pf_remap_row {
    uint32_t struct_size;
    struct pf_uuid id;
    // For a root: all zeros, or a UUID that no row has.
    struct pf_uuid parent;
    struct pf_link link;
} pf_remap_row;

// The ID remapper, for a host with a scene graph of its own. `remapped[i]` gets the UUID, parent and link that
// `rows[i]` would have inside the prefab `target`, which need not exist yet; so the two `id` columns are the map from
// instance to prefab. A row whose links lead to the target gets its original UUID back, and any other a new one.
// It loads the prefabs that the rows link to, and changes none. The two arrays have one struct_size, and may be one.
// Fails with PF_ERROR_CONFLICT if two rows have one UUID, and PF_ERROR_CYCLE if parents form a loop.
PF_API
pf_status pf_cache_remap(const struct pf_cache *cache,
                         struct pf_uuid target,
                         const struct pf_remap_row *rows,
                         size_t count,
                         struct pf_remap_row *remapped);

// ==== Collections: scenes, and the insides of prefabs ================================================================

// A forest of objects: a scene, or the inside of a prefab. Both are edited with the same calls.
typedef struct pf_collection pf_collection;

// An object of one collection.
typedef uint64_t pf_object;

// A component of one collection.
typedef uint64_t pf_component;

// An object or a component. This is also what a `ref` field holds.
typedef uint64_t pf_handle;

// Saves as text. With neither this nor PF_SAVE_BINARY, its own file keeps its form, and anything else is text.
#define PF_SAVE_TEXT 1
#define PF_SAVE_BINARY 2
// Saves a copy: the collection keeps its own path, and its changes still count as unsaved.
#define PF_SAVE_COPY 4
// With no path, saves even if its own file has changed on disk since it was loaded or saved. Without this, that is
// PF_ERROR_CONFLICT.
#define PF_SAVE_OVERWRITE 8

// An object as a renderer wants it.
typedef struct pf_placed {
    struct pf_matrix world;
    pf_object object;
    // Whether it and all its ancestors are visible.
    uint32_t shown;
    uint32_t reserved;
} pf_placed;

// Discards only what pf_document_animate wrote, or what was written with PF_WRITE_POSE.
#define PF_DISCARD_POSES 1

#define PF_HANDLE_DEAD 0
#define PF_HANDLE_OBJECT 1
#define PF_HANDLE_COMPONENT 2

// Makes an empty scene.
PF_API pf_status pf_collection_create(const struct pf_cache *cache, struct pf_collection **collection);

// Loads a scene, text or binary, into a new collection, with the prefabs that it needs. The report warns of missing
// prefabs and unknown types, whose data is kept. Fails with PF_ERROR_NOT_FOUND, _IO, _DAMAGED, _TOO_NEW, _LIMIT,
// _CYCLE, _CONFLICT (two files claim one prefab) or _WRONG_TYPE (not a scene), naming the file.
PF_API
pf_status pf_collection_load(const struct pf_cache *cache,
                             const char *path,
                             struct pf_collection **collection,
                             struct pf_report **report);

// As pf_collection_load, from memory.
PF_API
pf_status pf_collection_load_memory(const struct pf_cache *cache,
                                    const void *bytes,
                                    size_t size,
                                    struct pf_collection **collection,
                                    struct pf_report **report);

// Frees a scene, with any changes that are not saved. It ignores the collection of a prefab, which is borrowed.
PF_API void pf_collection_free(struct pf_collection *collection);

// Saves a scene or a prefab, atomically, and makes `path` its file. With a NULL path it saves to its own file, or a
// new prefab to the cache's folder. `flags` are PF_SAVE_ bits. Runtime writes are not saved unless captured. The
// report warns if it relies on unsaved prefabs. Fails with PF_ERROR_IO or _NOT_FOUND, leaving the old file whole, and
// with PF_ERROR_CONFLICT over another prefab's file or a file of another kind. A game is saved as a copy; over its
// level is PF_ERROR_REFUSED.
PF_API
pf_status pf_collection_save(const struct pf_collection *collection,
                             const char *path,
                             uint32_t flags,
                             struct pf_report **report);

// As pf_collection_save, into a buffer that you free. A collection that has a file still counts as unsaved.
PF_API
pf_status pf_collection_save_memory(const struct pf_collection *collection,
                                    uint32_t flags,
                                    struct pf_buffer **buffer,
                                    struct pf_report **report);

// The UUID of the scene, or the resource UUID of the prefab.
PF_API pf_status pf_collection_id(const struct pf_collection *collection, struct pf_uuid *id);

// The registry that it uses. You own this reference to it.
PF_API pf_status pf_collection_types(const struct pf_collection *collection, struct pf_types **types);

// Whether it has been edited since it was loaded or saved.
PF_API pf_status pf_collection_is_unsaved(const struct pf_collection *collection, uint32_t *unsaved);

// A number that grows whenever the collection may have changed: by an edit here or in a prefab, an undo, a reload or a
// change of types, but not by a runtime write. Keep what you have worked out from it while this stays the same.
PF_API pf_status pf_collection_revision(const struct pf_collection *collection, uint64_t *revision);

// The object or component with this UUID, or zero. The first call indexes the collection's members.
PF_API pf_status pf_collection_find_id(const struct pf_collection *collection, struct pf_uuid id, pf_handle *found);

// The first object with this name, depth first, below `under` or, if that is zero, anywhere; or zero.
PF_API
pf_status pf_collection_find_name(const struct pf_collection *collection,
                                  pf_object under,
                                  const char *name,
                                  pf_object *found);

// The first object at a path such as "Arm/Hand", from `under` or, if that is zero, from the roots; or zero.
// Names that hold slashes are found as they are written.
PF_API
pf_status pf_collection_find_path(const struct pf_collection *collection,
                                  pf_object under,
                                  const char *path,
                                  pf_object *found);

// Lists `top` and its descendants or, if it is zero, every object: depth first, in child order.
PF_API
pf_status pf_collection_objects(const struct pf_collection *collection,
                                pf_object top,
                                pf_object *objects,
                                size_t capacity,
                                size_t *count);

// Lists the same objects as pf_collection_objects, each with its world matrix and effective visibility.
PF_API
pf_status pf_collection_world(const struct pf_collection *collection,
                              pf_object top,
                              struct pf_placed *placed,
                              size_t item_size,
                              size_t capacity,
                              size_t *count);

// Turns the runtime writes to one object and its components or, if `object` is zero, to everything into edits.
// Fails with PF_ERROR_WRONG_TYPE or _BAD_HANDLE, naming the field, if one left an invalid enum or value handle.
PF_API pf_status pf_collection_capture(const struct pf_collection *collection, pf_object object);

// Takes back the runtime writes to an object and all that is under it or, if `object` is zero, to everything.
// Transient fields stay. It is no edit, and cannot be undone. `flags` are PF_DISCARD_ bits.
PF_API pf_status pf_collection_discard(const struct pf_collection *collection, pf_object object, uint32_t flags);

// What a handle names in this collection: a PF_HANDLE_ value. A null, stale or foreign one is dead, not an error.
// A member that was removed, or that its prefab lost, has its old handle when it returns.
PF_API pf_status pf_handle_kind(const struct pf_collection *collection, pf_handle handle, uint32_t *kind);

// The permanent UUID of an object or component.
PF_API pf_status pf_handle_id(const struct pf_collection *collection, pf_handle handle, struct pf_uuid *id);

// The link of an object or component.
PF_API pf_status pf_handle_link(const struct pf_collection *collection, pf_handle handle, struct pf_link *link);

// ==== Prefabs ========================================================================================================

// A reference to a prefab, which keeps it loaded. Two may point at the same prefab; compare their collections' UUIDs.
typedef struct pf_prefab pf_prefab;

// Moves `object` and its subtree into a new prefab, and leaves an instance in its place, with the same UUIDs and
// handles. If `object` is an instance root, the prefab is a variant. The report has the map from instance to prefab
// (PF_ENTRY_ID_MAPPED) and the references that leave the subtree, which stay as overrides (PF_ENTRY_REFERENCE_KEPT).
// Fails with PF_ERROR_CONFLICT if the key is taken, and PF_ERROR_REFUSED if the subtree holds only part of an instance.
PF_API
pf_status pf_prefab_create(const struct pf_collection *collection,
                           pf_object object,
                           const char *key,
                           struct pf_prefab **prefab,
                           struct pf_report **report);

// Makes an independent prefab with the same content, a new UUID, this key and no former keys. The copy of a variant is
// a variant of the same base. The copy of an imported prefab names the original's meshes, and cannot be re-imported.
// Fails with PF_ERROR_CONFLICT if the key is taken.
PF_API pf_status pf_prefab_duplicate(const struct pf_prefab *prefab, const char *key, struct pf_prefab **copy);

// Loads a prefab and those that it needs. The same file again gives the cached prefab. The report and the errors are
// those of pf_collection_load. Placeholders that were waiting for it fill in.
PF_API
pf_status pf_prefab_load(const struct pf_cache *cache,
                         const char *path,
                         struct pf_prefab **prefab,
                         struct pf_report **report);

// As pf_prefab_load, from memory.
PF_API
pf_status pf_prefab_load_memory(const struct pf_cache *cache,
                                const void *bytes,
                                size_t size,
                                struct pf_prefab **prefab,
                                struct pf_report **report);

// Finds a prefab by UUID, then key, then former key; either of `id` and `key` may be NULL. It is loaded from the
// folder or through the reader if need be. Fails with PF_ERROR_NOT_FOUND if there is none, or as pf_prefab_load does.
PF_API
pf_status pf_prefab_find(const struct pf_cache *cache,
                         const struct pf_uuid *id,
                         const char *key,
                         struct pf_prefab **prefab,
                         struct pf_report **report);

// Gives up this reference. The prefab stays in the cache until pf_cache_unload_unused.
PF_API void pf_prefab_free(struct pf_prefab *prefab);

// The inside of the prefab, to read, edit and save; NULL for NULL. It is borrowed until `prefab` is freed.
// An edit shows in every dependent prefab and scene when its call returns.
PF_API const struct pf_collection *pf_prefab_collection(const struct pf_prefab *prefab);

// The root object of pf_prefab_collection.
PF_API pf_status pf_prefab_root(const struct pf_prefab *prefab, pf_object *root);

// The key, as `Type:Name`.
PF_API pf_status pf_prefab_key(const struct pf_prefab *prefab, char *text, size_t capacity, size_t *length);

// Changes the key. The old one becomes a former key, which still finds it. Fails with PF_ERROR_CONFLICT if taken.
PF_API pf_status pf_prefab_set_key(const struct pf_prefab *prefab, const char *key);

// Places `count` instances as the last children of `parent`, or as roots if that is zero. `transforms` is NULL to
// follow the prefab's own, or holds one for each; `roots` is NULL, or gets the root of each. Fails with
// PF_ERROR_CYCLE if a prefab would be inside itself, PF_ERROR_LIMIT, and PF_ERROR_REFUSED for a second root in a prefab.
PF_API
pf_status pf_prefab_instantiate(const struct pf_prefab *prefab,
                                const struct pf_collection *collection,
                                pf_object parent,
                                const struct pf_transform *transforms,
                                size_t count,
                                pf_object *roots);

// ==== What an asset browser needs ====================================================================================

// The prefab is in memory.
#define PF_PREFAB_LOADED 1
// pf_cache_save_all would write it.
#define PF_PREFAB_UNSAVED 2
// Its file has been deleted or moved behind the cache's back.
#define PF_PREFAB_FILE_MISSING 4
// Another file has its key, so only its UUID finds it.
#define PF_PREFAB_KEY_TAKEN 8
// It is a patch, which takes effect while it is loaded, and cannot be placed.
#define PF_PREFAB_PATCH 16

// A prefab of the project. Its text is borrowed until the pf_cache is freed.
typedef struct pf_prefab_info {
    struct pf_uuid id;
    // PF_PREFAB_ bits.
    uint32_t flags;
    uint32_t reserved;
    const char *key;
    // NULL if it has never been saved, or comes from a pack or your reader.
    const char *path;
} pf_prefab_info;

// Lists the prefabs that are loaded or have a known file, by key. It loads none.
PF_API
pf_status pf_cache_prefabs(const struct pf_cache *cache,
                           struct pf_prefab_info *prefabs,
                           size_t item_size,
                           size_t capacity,
                           size_t *count);

// Deletes a prefab and, at once, its file; undo brings back both. Its instances become placeholders, which keep their
// overrides, and placing it is PF_ERROR_NOT_FOUND. The report warns of each prefab and scene that used it, loaded or
// not. Fails with PF_ERROR_CONFLICT if the file has changed on disk, and PF_ERROR_REFUSED for a prefab of a pack.
PF_API pf_status pf_prefab_delete(const struct pf_prefab *prefab, struct pf_report **report);

// Moves a prefab's file at once, making its folder if need be; undo moves it back. It saves no changes, and a prefab
// with no file will be saved there. Fails with PF_ERROR_CONFLICT if the path exists, and PF_ERROR_INVALID_ARGUMENT if
// the cache has a folder and would not find the file there.
PF_API pf_status pf_prefab_move_file(const struct pf_prefab *prefab, const char *path);

// Makes a new scene, which you own, with no file and the content of this one under new UUIDs. Instances, overrides and
// orphans come along, and references follow. Fails with PF_ERROR_WRONG_TYPE for a prefab.
PF_API pf_status pf_collection_clone(const struct pf_collection *collection, struct pf_collection **clone);

// ==== Objects ========================================================================================================

// Also unpacks nested instances, and the base of a variant.
#define PF_UNPACK_COMPLETELY 1

// Its own visibility flag is set.
#define PF_OBJECT_VISIBLE 1
// It and its subtree stay out of files and prefabs.
#define PF_OBJECT_DO_NOT_SAVE 2
// It is the root of an instance that this collection placed.
#define PF_OBJECT_INSTANCE_ROOT 4
// It is part of an instance, as its root or below; otherwise it is the collection's own.
#define PF_OBJECT_MEMBER 8
// It is the root of an instance whose prefab is missing.
#define PF_OBJECT_PLACEHOLDER 16
// It is a member, and the root of an instance that a prefab placed.
#define PF_OBJECT_NESTED_ROOT 32
// It is a member that this collection has moved out of its instance.
#define PF_OBJECT_LEFT_INSTANCE 64

// Makes an object, as the last child of `parent`, or a root if that is zero. Names need not be unique.
// Fails with PF_ERROR_REFUSED for a second root in a prefab, and PF_ERROR_LIMIT.
PF_API
pf_status pf_object_create(const struct pf_collection *collection,
                           pf_object parent,
                           const char *name,
                           pf_object *object);

// Destroys an object and its subtree. For a member this records a removal, which can be reverted; own things below
// it are gone for good. Fails with PF_ERROR_REFUSED for the root of a prefab.
PF_API pf_status pf_object_destroy(const struct pf_collection *collection, pf_object object);

// Moves or reorders: puts the object under `parent` (zero for a root), just before its child `before` (zero for
// last). The local transform stays. Fails with PF_ERROR_CYCLE under its own descendant, and PF_ERROR_REFUSED if a
// member would leave its innermost instance, which pf_object_reparent can allow, or a prefab would have another root.
PF_API
pf_status pf_object_move(const struct pf_collection *collection,
                         pf_object object,
                         pf_object parent,
                         pf_object before);

// Copies a subtree with new UUIDs, as the last child of `parent` in `target`, which may be the same collection.
// References inside it follow the copy. Instances stay instances, with their overrides; other members become own
// things. Runtime writes are not copied. Fails as pf_prefab_instantiate does.
PF_API
pf_status pf_object_duplicate(const struct pf_collection *collection,
                              pf_object object,
                              const struct pf_collection *target,
                              pf_object parent,
                              pf_object *copy);

// Writes a subtree as text for pf_object_paste: what pf_object_duplicate would copy, without anything below `object`
// that is marked "do not save". The text is a scene file with one root. You own the buffer.
PF_API pf_status pf_object_copy(const struct pf_collection *collection, pf_object object, struct pf_buffer **buffer);

// Adds the subtree that pf_object_copy wrote, in any cache or process, with new UUIDs, as the last child of `parent`
// or as a root. `size` counts no zero byte. A reference that leaves the subtree binds to whatever has that UUID here.
// Prefabs are loaded, and the report and errors are, as for pf_collection_load_memory. It also fails as
// pf_prefab_instantiate does, and with PF_ERROR_REFUSED if the text is not one subtree.
PF_API
pf_status pf_object_paste(const struct pf_collection *collection,
                          pf_object parent,
                          const void *bytes,
                          size_t size,
                          pf_object *object,
                          struct pf_report **report);

// Makes the instance with this root, which may be a placeholder, an instance of `prefab`. On the root of a variant,
// this rebases it. On the root of a nested instance it is a swap: an override with the path "prefab", which can be
// reverted and applied. Members are matched by a common origin, then by name path. Those that match keep their UUIDs,
// handles and overrides, here and in every dependent file, and are reported as PF_ENTRY_ID_MAPPED. The others are
// reported as PF_ENTRY_MEMBER_LOST, and their overrides become orphans. Fails with PF_ERROR_REFUSED for any other
// object, PF_ERROR_CYCLE if a prefab would be inside itself, and PF_ERROR_LIMIT.
PF_API
pf_status pf_object_replace_prefab(const struct pf_collection *collection,
                                   pf_object object,
                                   const struct pf_prefab *prefab,
                                   struct pf_report **report);

// Makes the members of the instance with this root the collection's own. Nothing visible changes, nor any UUID or
// handle. `flags` are PF_UNPACK_ bits. Fails with PF_ERROR_REFUSED for anything but an instance root, for a
// placeholder, and while a member has an orphaned parent override, which an own object could not keep.
PF_API pf_status pf_object_unpack(const struct pf_collection *collection, pf_object object, uint32_t flags);

// The parent, or zero for a root.
PF_API pf_status pf_object_parent(const struct pf_collection *collection, pf_object object, pf_object *parent);

// Lists the children in order or, if `object` is zero, the collection's roots.
PF_API
pf_status pf_object_children(const struct pf_collection *collection,
                             pf_object object,
                             pf_object *children,
                             size_t capacity,
                             size_t *count);

// Lists the components of one type or, if `type_name` is NULL, all of them: the inherited first, then as added.
PF_API
pf_status pf_object_components(const struct pf_collection *collection,
                               pf_object object,
                               const char *type_name,
                               pf_component *components,
                               size_t capacity,
                               size_t *count);

PF_API
pf_status pf_object_name(const struct pf_collection *collection,
                         pf_object object,
                         char *text,
                         size_t capacity,
                         size_t *length);

PF_API pf_status pf_object_set_name(const struct pf_collection *collection, pf_object object, const char *name);

// PF_OBJECT_ bits. Later versions may set more.
PF_API pf_status pf_object_flags(const struct pf_collection *collection, pf_object object, uint32_t *flags);

PF_API pf_status pf_object_set_visible(const struct pf_collection *collection, pf_object object, uint32_t visible);

// Effective visibility: whether it and all its ancestors are visible.
PF_API pf_status pf_object_is_shown(const struct pf_collection *collection, pf_object object, uint32_t *shown);

// Fails with PF_ERROR_REFUSED for a prefab's root, or a subtree that holds only part of an instance.
PF_API
pf_status pf_object_set_do_not_save(const struct pf_collection *collection,
                                    pf_object object,
                                    uint32_t do_not_save);

// The local transform, runtime writes included.
PF_API
pf_status pf_object_transform(const struct pf_collection *collection,
                              pf_object object,
                              struct pf_transform *transform);

// Writes the local transform, and records those of its three parts that differ from the live ones. So to keep
// the result of runtime writes, as after a drag, use pf_collection_capture or the three setters below.
PF_API
pf_status pf_object_set_transform(const struct pf_collection *collection,
                                  pf_object object,
                                  const struct pf_transform *transform);

// As pf_object_set_transform, but a runtime write: it records nothing, and in a prefab it reaches no instance.
PF_API
pf_status pf_object_set_transform_runtime(const struct pf_collection *collection,
                                          pf_object object,
                                          const struct pf_transform *transform);

// Sets the translation from three floats. Like every field setter, it records the value even if it is the same.
PF_API pf_status pf_object_set_translation(const struct pf_collection *collection, pf_object object, const float *xyz);

// Sets the rotation from four floats.
PF_API pf_status pf_object_set_rotation(const struct pf_collection *collection, pf_object object, const float *xyzw);

// Sets the scale from three floats.
PF_API pf_status pf_object_set_scale(const struct pf_collection *collection, pf_object object, const float *xyz);

// The world matrix, computed from its ancestors now. For many objects, use pf_collection_world.
PF_API pf_status pf_object_world(const struct pf_collection *collection, pf_object object, struct pf_matrix *world);

// Sets the local transform that gives the object this world matrix, as pf_object_set_transform does. Shear is lost.
// Fails with PF_ERROR_REFUSED if the matrix is not finite, or an ancestor has a scale of zero.
PF_API
pf_status pf_object_set_world(const struct pf_collection *collection,
                              pf_object object,
                              const struct pf_matrix *world);

// ==== Restructuring: making things with chosen UUIDs, moving them further, and working on several at once ============

// What pf_collection_make makes: an instance if `prefab` is set, a component if `type_name` is, or else an object.
typedef struct pf_make_options {
    uint32_t struct_size;
    uint32_t reserved;
    // It becomes the last child or component of this, or with zero a root.
    pf_object parent;
    // All zeros for a new one. The UUIDs of an instance's members follow from it, so they are the same on every peer.
    struct pf_uuid id;
    const struct pf_prefab *prefab;
    const char *type_name;
    // NULL for the prefab's name, or for "".
    const char *name;
    // NULL for the prefab's transform, or for the identity.
    const struct pf_transform *transform;
    // NULL, or a JSON object with values for the prefab's parameters, such as {"health": 50}.
    const char *parameters_json;
    // It fills what would be padding on 32-bit targets, and is never read.
    void *reserved_pointer;
} pf_make_options;

// The local transform changes so that the world transform stays. Shear is lost.
#define PF_MOVE_KEEP_WORLD 1
// A member may leave its instance. It keeps its UUID and follows its prefab, and the move is an override. If the
// instance is destroyed, the member stays as the collection's own.
#define PF_MOVE_LEAVE_INSTANCE 2

// Makes an object, an instance or a component in one step, with a UUID that you may choose. Fails with
// PF_ERROR_CONFLICT if the collection has that UUID, PF_ERROR_NOT_FOUND for an unknown parameter, and as
// pf_prefab_instantiate does.
PF_API
pf_status pf_collection_make(const struct pf_collection *collection,
                             const struct pf_make_options *options,
                             pf_handle *made);

// As pf_object_move, with PF_MOVE_ bits in `flags`.
PF_API
pf_status pf_object_reparent(const struct pf_collection *collection,
                             pf_object object,
                             pf_object parent,
                             pf_object before,
                             uint32_t flags);

// Moves a subtree to another scene, as the last child of `parent` or as a root, with its UUIDs, overrides and runtime
// writes. References between the two scenes keep their UUIDs and read as null. `moved` gets the new handle. Fails with
// PF_ERROR_WRONG_TYPE for a prefab, PF_ERROR_CONFLICT if `target` has one of the UUIDs, and PF_ERROR_REFUSED for a
// member that has not left its instance.
PF_API
pf_status pf_object_transfer(const struct pf_collection *collection,
                             pf_object object,
                             const struct pf_collection *target,
                             pf_object parent,
                             pf_object *moved);

// Finds an object or component in the open scenes. `scene` gets a new reference to its scene, which you free, or NULL
// with a `found` of zero. If several scenes have the UUID, it is any of them.
PF_API
pf_status pf_cache_find_id(const struct pf_cache *cache,
                           struct pf_uuid id,
                           struct pf_collection **scene,
                           pf_handle *found);

// As pf_object_duplicate, for several objects together, so that references among them follow. With a NULL `target`,
// each copy goes under the parent of its original. `copies` is NULL, or gets the copy of each object in order.
PF_API
pf_status pf_objects_duplicate(const struct pf_collection *collection,
                               const pf_object *objects,
                               size_t count,
                               const struct pf_collection *target,
                               pf_object parent,
                               pf_object *copies);

// As pf_object_copy, for several objects together. The text has a root for each that lies under no other.
PF_API
pf_status pf_objects_copy(const struct pf_collection *collection,
                          const pf_object *objects,
                          size_t count,
                          struct pf_buffer **buffer);

// As pf_object_paste, for a text with any number of roots. They become the last `count` children of `parent`.
PF_API
pf_status pf_objects_paste(const struct pf_collection *collection,
                           pf_object parent,
                           const void *bytes,
                           size_t size,
                           size_t *count,
                           struct pf_report **report);

// Makes a variant of `base` that overrides nothing yet. Fails with PF_ERROR_CONFLICT if the key is taken.
PF_API pf_status pf_prefab_create_variant(const struct pf_prefab *base, const char *key, struct pf_prefab **variant);

// Makes a prefab a variant of `base`. What has the same path of names as a member of the base becomes that member, is
// reported as PF_ENTRY_ID_MAPPED, and keeps its UUID and values; the rest become additions. The prefab gains what only
// the base has. A variant is rebased, as by pf_object_replace_prefab. Fails with PF_ERROR_CYCLE, and
// with PF_ERROR_REFUSED if the two have different parameters of one name.
PF_API
pf_status pf_prefab_set_base(const struct pf_prefab *prefab,
                             const struct pf_prefab *base,
                             struct pf_report **report);

// ==== Parameters and public names ====================================================================================

// One field that a parameter drives, or one public name. Its text is borrowed while the cache or its scenes live.
typedef struct pf_exposed {
    // The component that has the field, or what has the public name. Zero if this collection has removed it.
    pf_handle thing;
    const char *name;
    // The field; NULL for a public name.
    const char *path;
} pf_exposed;

// Makes the parameter `name`, new or not, drive the field `path` of a component in the prefab, or the parameter `path`
// of a nested instance's root. With a NULL `path`, it gives the object or component the public name `name`. Fails
// with PF_ERROR_WRONG_TYPE if the parameter has another kind or the path is not a whole field, and PF_ERROR_CONFLICT
// if another parameter drives that.
PF_API pf_status pf_prefab_expose(const struct pf_prefab *prefab, const char *name, pf_handle thing, const char *path);

// Takes back a pf_prefab_expose with the same arguments or, with a `thing` of zero, the whole parameter `name`. Fails
// with PF_ERROR_NOT_FOUND if the prefab exposes no such thing.
PF_API
pf_status pf_prefab_unexpose(const struct pf_prefab *prefab,
                             const char *name,
                             pf_handle thing,
                             const char *path);

// Renames a parameter. Instances keep their values, also in closed files. Fails with PF_ERROR_NOT_FOUND, and with
// PF_ERROR_CONFLICT if the new name is taken.
PF_API pf_status pf_prefab_rename_parameter(const struct pf_prefab *prefab, const char *from, const char *to);

// Lists what the root of an instance, a nested instance or a prefab exposes: each parameter by name, once for each
// field that it drives at any depth, and then the public names. Any other object has none.
// A parameter's value is at the path "parameters.NAME" of that root, for the pf_field_ calls.
PF_API
pf_status pf_object_exposed(const struct pf_collection *collection,
                            pf_object object,
                            struct pf_exposed *exposed,
                            size_t item_size,
                            size_t capacity,
                            size_t *count);

// The object or component with a public name, in the instance or prefab with this root; or zero.
PF_API
pf_status pf_object_find_public(const struct pf_collection *collection,
                                pf_object object,
                                const char *name,
                                pf_handle *found);

// ==== Patches, for mods ==============================================================================================

// Makes a patch: a layer over `prefab` that reaches all its instances, and leaves its file alone. Edit, save and load
// it as any prefab; it cannot be placed. Patches take effect in the order that they are made or loaded, and stay until
// pf_prefab_remove_patch. Fails with PF_ERROR_CONFLICT if the key is taken.
PF_API pf_status pf_prefab_create_patch(const struct pf_prefab *prefab, const char *key, struct pf_prefab **patch);

// Lists a prefab's patches in order as PF_ENTRY_PREFAB, then a PF_ENTRY_PATCH_CONFLICT for each value that two set.
PF_API pf_status pf_prefab_patches(const struct pf_prefab *prefab, struct pf_report **report);

// Takes a patch off its prefab, and leaves its file alone. What scenes and games say about its additions becomes
// orphans, until it is loaded again. Fails with PF_ERROR_WRONG_TYPE for any other prefab.
PF_API pf_status pf_prefab_remove_patch(const struct pf_prefab *patch);

// ==== Components, as whole structs ===================================================================================

// Adds a component; an object may hold several of one type. `value` is NULL for the defaults, or the struct, of which
// only the fields that differ from the defaults are recorded. Fails with PF_ERROR_NOT_FOUND for an unknown type, or
// as pf_component_set does.
PF_API
pf_status pf_component_add(const struct pf_collection *collection,
                           pf_object object,
                           const char *type_name,
                           const void *value,
                           size_t size,
                           pf_component *component);

// Removes a component. For a member this records a removal, which can be reverted.
PF_API pf_status pf_component_destroy(const struct pf_collection *collection, pf_component component);

// The object that holds it.
PF_API pf_status pf_component_object(const struct pf_collection *collection, pf_component component, pf_object *object);

// The name of its type, which may be one that is not registered.
PF_API
pf_status pf_component_type(const struct pf_collection *collection,
                            pf_component component,
                            char *text,
                            size_t capacity,
                            size_t *length);

// Copies the struct out. A reference to something absent reads as zero. A pf_value in it is borrowed until that field
// next changes. Fails with PF_ERROR_WRONG_TYPE if `type_name` or `size` is not the component's, and
// PF_ERROR_NOT_FOUND if its type is not registered.
PF_API
pf_status pf_component_get(const struct pf_collection *collection,
                           pf_component component,
                           const char *type_name,
                           void *value,
                           size_t size);

// Writes the struct, and records the fields that differ from what pf_component_get would give; to keep
// runtime writes, use pf_collection_capture. Fails as pf_component_get does;
// also with PF_ERROR_BAD_HANDLE for a stale reference or pf_value, and PF_ERROR_WRONG_TYPE for an invalid enum.
PF_API
pf_status pf_component_set(const struct pf_collection *collection,
                           pf_component component,
                           const char *type_name,
                           const void *value,
                           size_t size);

// As pf_component_set, but a runtime write: it records nothing, and in a prefab it reaches no instance. Each field
// lasts until an edit reaches it. Unlike a view, it keeps the pf_values that it writes alive.
PF_API
pf_status pf_component_set_runtime(const struct pf_collection *collection,
                                   pf_component component,
                                   const char *type_name,
                                   const void *value,
                                   size_t size);

// ==== The fields of components, by path ==============================================================================

// Copies one field out as its C type. A path is a field's name, then `.name` into a nested or instanced struct or a
// bag, `["any name"]` into a bag, and `[2]` into an array or list; "" is the whole component. `kind` says what you
// expect, such as "i32"; for an instanced struct it may be the type that it holds.
// On an object, the paths are "translation", "rotation" and "scale", one axis such as "scale.y", and the bag
// "parameters". Setting one axis of a vector overrides that alone.
// Every pf_field_ call fails with PF_ERROR_NOT_FOUND if the path leads nowhere, and PF_ERROR_WRONG_TYPE if the kind,
// size or value is not the field's.
PF_API
pf_status pf_field_get(const struct pf_collection *collection,
                       pf_component component,
                       const char *path,
                       const char *kind,
                       void *value,
                       size_t size);

// Sets one field from its C type. Every pf_field_ edit is recorded even if the value equals the inherited one.
// Setting a bag entry creates it, with this kind; setting an instanced struct with a struct's kind makes it hold that.
PF_API
pf_status pf_field_set(const struct pf_collection *collection,
                       pf_component component,
                       const char *path,
                       const char *kind,
                       const void *value,
                       size_t size);

// The text of a string, or the name of an enum's member.
PF_API
pf_status pf_field_get_text(const struct pf_collection *collection,
                            pf_component component,
                            const char *path,
                            char *text,
                            size_t capacity,
                            size_t *length);

// Sets a string, or an enum by the name of a member. A new bag entry becomes a string.
PF_API
pf_status pf_field_set_text(const struct pf_collection *collection,
                            pf_component component,
                            const char *path,
                            const char *text);

// Any field as JSON, on one line. A reference is {"$ref": "<uuid>"}, or null.
PF_API
pf_status pf_field_get_json(const struct pf_collection *collection,
                            pf_component component,
                            const char *path,
                            char *text,
                            size_t capacity,
                            size_t *length);

// Sets any field from JSON. For a component or a nested struct, it sets just the fields that the JSON names.
// A new bag entry, and an instanced struct, are {"$kind": "f32", "value": 2}.
PF_API
pf_status pf_field_set_json(const struct pf_collection *collection,
                            pf_component component,
                            const char *path,
                            const char *json);

// The UUID that a reference names, also if that is in another scene or gone, so that the field reads as zero. It is
// all zeros for a reference to nothing. To name something in another scene, use pf_field_set_json.
PF_API
pf_status pf_field_reference(const struct pf_collection *collection,
                             pf_component component,
                             const char *path,
                             struct pf_uuid *id);

// The kind of what a path names. For an instanced struct it is the type that it holds, or "any" if none.
PF_API
pf_status pf_field_kind(const struct pf_collection *collection,
                        pf_component component,
                        const char *path,
                        char *text,
                        size_t capacity,
                        size_t *length);

// The number of elements in an array or list, or of entries in a bag.
PF_API
pf_status pf_field_count(const struct pf_collection *collection,
                         pf_component component,
                         const char *path,
                         size_t *count);

// The name of a bag's entry at an index. Entries are sorted by name.
PF_API
pf_status pf_field_entry_name(const struct pf_collection *collection,
                              pf_component component,
                              const char *path,
                              size_t index,
                              char *text,
                              size_t capacity,
                              size_t *length);

// Lists the elements of an array or list as C values of the kind that you expect. References to absent things are
// zero.
PF_API
pf_status pf_field_get_array(const struct pf_collection *collection,
                             pf_component component,
                             const char *path,
                             const char *element_kind,
                             void *elements,
                             size_t element_size,
                             size_t capacity,
                             size_t *count);

// Inserts a default element into an array or list, before the one at `index`; the count appends.
PF_API
pf_status pf_field_insert(const struct pf_collection *collection,
                          pf_component component,
                          const char *path,
                          size_t index);

// Removes the element or bag entry that the path ends at, such as "items[2]". A parameter is reverted.
PF_API pf_status pf_field_remove(const struct pf_collection *collection, pf_component component, const char *path);

// Moves an element of an array or list, so that it ends up at index `to`.
PF_API
pf_status pf_field_move(const struct pf_collection *collection,
                        pf_component component,
                        const char *path,
                        size_t from,
                        size_t to);

// ==== Following a prefab reference ===================================================================================

// Finds the prefab that a field of kind prefab names, at any depth: by its UUID, then by the key that was stored with
// it, then by that as a former key. You own the result. It loads and fails as pf_prefab_find does; a null reference is
// PF_ERROR_NOT_FOUND too, and a field of another kind PF_ERROR_WRONG_TYPE.
PF_API
pf_status pf_field_find_prefab(const struct pf_collection *collection,
                               pf_component component,
                               const char *path,
                               struct pf_prefab **prefab,
                               struct pf_report **report);

// ==== Direct access to all the components of one type ================================================================

// The live bytes of every component of one type in a collection. While it is open, a call from any thread that would
// move or rewrite them fails with PF_ERROR_BUSY: an edit of that type's values, or any edit of the structure, in this
// collection or in a prefab that it uses. Reading is allowed; keeping it apart from your own writes is up to you.
typedef struct pf_view pf_view;

// Structs that lie side by side.
typedef struct pf_run {
    void *data;
    size_t count;
} pf_run;

// Lets you write through the view. These are runtime writes: they record nothing, and last until an edit reaches the
// same field. A pf_value that you write is not kept alive for you.
#define PF_VIEW_WRITE 1

// Opens a view. `size` is that of your struct, and `flags` are PF_VIEW_ bits. Every object has a "pf.Transform", which
// is a pf_transform, and a "pf.Visible", which is one byte. Fails with PF_ERROR_NOT_FOUND or PF_ERROR_WRONG_TYPE.
PF_API
pf_status pf_view_open(const struct pf_collection *collection,
                       const char *type_name,
                       size_t size,
                       uint32_t flags,
                       struct pf_view **view);

// Lists the runs that together hold the structs, in no particular order. They are valid until the view is freed.
PF_API pf_status pf_view_runs(const struct pf_view *view, struct pf_run *runs, size_t capacity, size_t *count);

// Lists the component that each struct is, run after run. For "pf.Transform" and "pf.Visible" it lists the objects.
PF_API
pf_status pf_view_components(const struct pf_view *view,
                             pf_component *components,
                             size_t capacity,
                             size_t *count);

// Lists the object that each struct belongs to, run after run.
PF_API pf_status pf_view_objects(const struct pf_view *view, pf_object *objects, size_t capacity, size_t *count);

// Closes the view.
PF_API void pf_view_free(struct pf_view *view);

// ==== A game's access to objects: by ID, and many at a time ==========================================================

// Stands for a type, or for a field of one, in the collections that use one pf_types. It is never zero, and means
// nothing in another run. A type keeps its ID when it changes. The IDs of its fields are then refused, with
// PF_ERROR_WRONG_TYPE, and must be looked up again.
typedef uint64_t pf_data_id;

// For pf_objects_write: skips the objects that are gone or lack the type.
#define PF_WRITE_SKIP_MISSING 1
// For pf_objects_write: the values are a pose, as pf_document_animate writes, so a save game can leave them out.
#define PF_WRITE_POSE 2

// A value for the root of each instance that a call makes.
typedef struct pf_initial {
    uint32_t struct_size;
    uint32_t reserved;
    // "pf.Transform", "pf.Visible", a component that the root has, or a field of one of these.
    pf_data_id data;
    const void *values;
    // The size of one value.
    size_t size;
    // The bytes from one instance's value to the next. With zero, they all get the same.
    uint64_t stride;
} pf_initial;

// Looks up the ID of a struct or, unless `field` is NULL, of a field in it: a path such as "hp" or "wheels[2].radius",
// which does not end at a struct or go into an array, list or bag. Every object has a "pf.Transform", a "pf.Visible"
// and a "pf.World", which is its world matrix as a pf_matrix, and cannot be written. "pf.Disabled" has size 0. An
// argument named `type_id` takes only the ID of a whole component. Fails with PF_ERROR_NOT_FOUND, or
// PF_ERROR_WRONG_TYPE for an enum.
PF_API
pf_status pf_types_data_id(const struct pf_types *types,
                           const char *type_name,
                           const char *field,
                           pf_data_id *id);

// Gives an object's first component of a type, or zero if it has none.
PF_API
pf_status pf_object_component(const struct pf_collection *collection,
                              pf_object object,
                              pf_data_id type_id,
                              pf_component *component);

// As pf_object_component, for many objects. One that is gone gets zero too. The two arrays must not overlap.
PF_API
pf_status pf_objects_component(const struct pf_collection *collection,
                               const pf_object *objects,
                               size_t count,
                               pf_data_id type_id,
                               pf_component *components);

// Copies out an object's struct of a type, or one field of it. Of several components of that type it reads the first;
// pass a component as `object` to read that one. Fails with PF_ERROR_NOT_FOUND if the object has none, and
// PF_ERROR_WRONG_TYPE if `size` is wrong.
PF_API
pf_status pf_object_read(const struct pf_collection *collection,
                         pf_handle object,
                         pf_data_id data,
                         void *value,
                         size_t size);

// As pf_object_read, for many objects: `values` has room for `count` values of `size` bytes. If `found` is NULL, an
// object that is gone or lacks the type is an error. Otherwise it gets zeros, and `found` gets 0 or 1 for each object.
PF_API
pf_status pf_objects_read(const struct pf_collection *collection,
                          const pf_handle *objects,
                          size_t count,
                          pf_data_id data,
                          void *values,
                          size_t size,
                          uint8_t *found);

// Makes a runtime write to what pf_object_read reads. It is allowed while a query or a view is open, and checks the
// bytes no more than they do, except that a pf_value must be alive, and is kept so. Fails as
// pf_object_read does, and with PF_ERROR_REFUSED for "pf.World".
PF_API
pf_status pf_object_write(const struct pf_collection *collection,
                          pf_handle object,
                          pf_data_id data,
                          const void *value,
                          size_t size);

// As pf_object_write, for many objects: `values` holds `count` values of `size` bytes. `flags` are PF_WRITE_ bits.
// On failure none is written.
PF_API
pf_status pf_objects_write(const struct pf_collection *collection,
                           const pf_handle *objects,
                           size_t count,
                           pf_data_id data,
                           const void *values,
                           size_t size,
                           uint32_t flags);

// As pf_prefab_instantiate, and gives the root of each instance its first values, as runtime writes. Fails with
// PF_ERROR_NOT_FOUND if the prefab's root lacks one of the types, and then makes nothing.
PF_API
pf_status pf_prefab_spawn(const struct pf_prefab *prefab,
                          const struct pf_collection *collection,
                          pf_object parent,
                          const struct pf_initial *values,
                          size_t value_count,
                          size_t count,
                          pf_object *roots);

// As pf_object_destroy, for many objects in one edit. One may be named twice, or lie under another. If one is gone
// already, it fails with PF_ERROR_BAD_HANDLE and destroys none.
PF_API pf_status pf_objects_destroy(const struct pf_collection *collection, const pf_object *objects, size_t count);

// Switches an object and all that is under it off for queries, or on again. It is an edit that adds or removes the
// empty component "pf.Disabled", so it is saved, undone and overridden as any component is. Nothing else changes:
// getters and views still see the object, and "pf.Visible" stays as it is.
PF_API pf_status pf_object_set_enabled(const struct pf_collection *collection, pf_object object, uint32_t enabled);

// Gives 0 if the object or one of its ancestors is switched off, and otherwise 1.
PF_API pf_status pf_object_is_enabled(const struct pf_collection *collection, pf_object object, uint32_t *enabled);

// From now on, or no longer, the collection keeps the transient fields of each component of this type that goes, for
// pf_collection_take_destroyed. It may go by any means: with an ancestor, by an undo, or by an edit of its prefab.
// One whose transient fields are all zero is not kept. Stopping drops what has not been taken. Fails with
// PF_ERROR_WRONG_TYPE if the type has no transient field.
PF_API
pf_status pf_collection_track_destroyed(const struct pf_collection *collection,
                                        pf_data_id type_id,
                                        uint32_t tracked);

// Takes up to `capacity` of the tracked components that have gone, oldest first; `count` gets how many it took. Each
// is a struct of `size` bytes in `values`, with its transient fields and zeros in the rest. `objects` is NULL, or
// gets the handle that the object of each had. A component that comes back, as by an undo, has zeros there again.
// Fails with PF_ERROR_NOT_FOUND if the type is not tracked.
PF_API
pf_status pf_collection_take_destroyed(const struct pf_collection *collection,
                                       pf_data_id type_id,
                                       void *values,
                                       size_t size,
                                       pf_object *objects,
                                       size_t capacity,
                                       size_t *count);

// ==== Queries: the objects that have several types, as aligned runs ==================================================

// The objects of one collection that match some terms: own objects and members of instances alike. Make it once, and
// open and close it each frame. It keeps its collection alive.
typedef struct pf_query pf_query;

// You write to the term. These are runtime writes, as through a view.
#define PF_TERM_WRITE 1
// Objects without it match too.
#define PF_TERM_OPTIONAL 2
// Only objects without this component match. It takes no other flag.
#define PF_TERM_WITHOUT 4

// A type, or a field of one, that a query asks of each object. Of several components of the type it gives the first,
// so an object comes once; a view gives them all.
typedef struct pf_term {
    uint32_t struct_size;
    // PF_TERM_ bits.
    uint32_t flags;
    pf_data_id data;
    // The size of your struct or field. It is ignored with PF_TERM_WITHOUT.
    uint64_t size;
} pf_term;

// Values that lie `stride` bytes apart. PF_AT reads one. `data` is NULL if the run's objects lack the term.
typedef struct pf_column {
    void *data;
    size_t stride;
} pf_column;

// From 1 to 4,096 objects. No two runs share a value, so threads can each work on their own.
typedef struct pf_query_run {
    size_t count;
    // The pf_object of each.
    struct pf_column objects;
    // One for each term, in their order.
    const struct pf_column *columns;
} pf_query_run;

// Objects that are switched off match too.
#define PF_QUERY_DISABLED 1

// Makes a query. `flags` are PF_QUERY_ bits. With no term, every object matches. Fails with PF_ERROR_WRONG_TYPE if a
// size is wrong, and PF_ERROR_REFUSED for a term that writes "pf.World".
PF_API
pf_status pf_query_create(const struct pf_collection *collection,
                          const struct pf_term *terms,
                          size_t count,
                          uint32_t flags,
                          struct pf_query **query);

// Opens a query, and lends its runs until it is closed. They are in no particular order. Meanwhile, as with a view,
// any edit of the structure or of a term's values fails with PF_ERROR_BUSY; use a pf_commands, and pf_object_write.
// Other queries and views may be open too.
//
// "pf.World" is brought up to date now, wherever something may have moved, unless another open query has that term.
// A reference to something that is gone keeps a handle that finds nothing. Fails with PF_ERROR_BUSY if the query is
// open, and PF_ERROR_WRONG_TYPE if the type of a term has changed since it was made.
PF_API pf_status pf_query_open(const struct pf_query *query, const struct pf_query_run **runs, size_t *count);

// Closes a query. It does nothing if that is not open.
PF_API pf_status pf_query_close(const struct pf_query *query);

// Closes a query if it is open, and frees it.
PF_API void pf_query_free(struct pf_query *query);

// ==== Commands: changes of structure that wait until no query or view is open ========================================

// A list of changes to one scene, which pf_commands_apply makes together. Commands can be given from any thread at
// any time. What one will make has its handle at once: later commands can name it and runtime writes can put it
// in `ref` fields, though it finds nothing until then. A command on an object or component that is gone is skipped.
typedef struct pf_commands pf_commands;

// Makes an empty list, which keeps the scene alive. Fails with PF_ERROR_WRONG_TYPE for a prefab.
PF_API pf_status pf_commands_create(const struct pf_collection *scene, struct pf_commands **commands);

// As pf_prefab_spawn, for one instance. The values are checked and copied now. `root` may be NULL.
PF_API
pf_status pf_commands_spawn(const struct pf_commands *commands,
                            const struct pf_prefab *prefab,
                            pf_object parent,
                            const struct pf_initial *values,
                            size_t value_count,
                            pf_object *root);

// Destroys an object with all that is under it, or a component. This happens after all the other commands.
PF_API pf_status pf_commands_destroy(const struct pf_commands *commands, pf_handle thing);

// Adds a component, also if the object has one of the type already. `value` is NULL for the defaults, and otherwise
// is copied, to become a runtime write. `component` may be NULL.
PF_API
pf_status pf_commands_add(const struct pf_commands *commands,
                          pf_object object,
                          pf_data_id type_id,
                          const void *value,
                          size_t size,
                          pf_component *component);

// Removes the first component of a type that the earlier commands leave an object, if there is one.
PF_API pf_status pf_commands_remove(const struct pf_commands *commands, pf_object object, pf_data_id type_id);

// As pf_object_set_enabled.
PF_API pf_status pf_commands_set_enabled(const struct pf_commands *commands, pf_object object, uint32_t enabled);

// Makes all the changes as one edit, and empties the list. On failure it makes none and keeps them, to be applied
// again or cleared: with PF_ERROR_BUSY while a query or a view is open, PF_ERROR_LIMIT if what is made would not fit
// beside what is yet to be destroyed, and PF_ERROR_WRONG_TYPE or _NOT_FOUND if a value's type or prefab has changed
// since, so that it no longer fits, or the prefab has been deleted.
PF_API pf_status pf_commands_apply(const struct pf_commands *commands);

// Empties the list. The handles that it has given out will never find anything.
PF_API pf_status pf_commands_clear(const struct pf_commands *commands);

// Frees the list without applying it.
PF_API void pf_commands_free(struct pf_commands *commands);

// ==== Overrides and orphans ==========================================================================================

// Also prunes what waits for a missing prefab or an unknown type: placeholders, their overrides, and components.
#define PF_PRUNE_MISSING 1

// Lists, as PF_ENTRY_OVERRIDE entries, what this collection changes in its instances: on `top` and below or, if that
// is zero, everywhere. An addition is one entry, whatever it holds. The name, transform and place of an instance root
// are its placement, and are not listed.
PF_API pf_status pf_override_list(const struct pf_collection *collection, pf_object top, struct pf_report **report);

// Moves one override, named as its entry names it, into the prefab of its instance, or level by level down to
// `target` if that is not NULL. `path` is for PF_ATTRIBUTE_FIELD, where NULL or a struct's path takes all the fields in
// it, and a path as for pf_field_get takes the element or entry that it leads into.
// A parent and a position go together. The name and transform of an instance root can be applied this way too.
// No UUID changes, nor how the subtree looks. The report is that of pf_prefab_create. Fails with PF_ERROR_NOT_FOUND if
// there is no such override, PF_ERROR_CYCLE, and PF_ERROR_REFUSED if the prefab cannot take it.
PF_API
pf_status pf_override_apply(const struct pf_collection *collection,
                            struct pf_uuid id,
                            pf_attribute attribute,
                            const char *path,
                            const struct pf_prefab *target,
                            struct pf_report **report);

// As pf_override_apply, for all of one instance's overrides on `top` and below, except where `top` itself stands.
// If `top` is an addition, and not an instance of the target, it is that addition which is applied. If `target` is
// nested below `top`, the overrides of its one changed instance are applied.
PF_API
pf_status pf_override_apply_all(const struct pf_collection *collection,
                                pf_object top,
                                const struct pf_prefab *target,
                                struct pf_report **report);

// Deletes one override, named as for pf_override_apply. An own thing's field returns to its default. A removed member
// comes back with its UUID. Fails with PF_ERROR_NOT_FOUND if there is no such override.
PF_API
pf_status pf_override_revert(const struct pf_collection *collection,
                             struct pf_uuid id,
                             pf_attribute attribute,
                             const char *path);

// Deletes the overrides on `top` and below, additions included, except where `top` itself stands. Orphans stay.
PF_API pf_status pf_override_revert_all(const struct pf_collection *collection, pf_object top);

// Lists, as PF_ENTRY_ORPHAN_ entries, what the collection holds that cannot take effect. Each is kept, saved, and
// comes back by itself when its cause goes.
PF_API pf_status pf_orphan_list(const struct pf_collection *collection, struct pf_report **report);

// Deletes one orphan, named by the `id`, `attribute` and `path` of its entry. An `attribute` of zero takes every orphan
// with that `id`; `path` is as for pf_override_apply. A dormant addition or a placeholder goes with everything under it,
// and a value that takes effect in part loses only the rest. Fails with PF_ERROR_NOT_FOUND if there is no such orphan,
// and PF_ERROR_REFUSED for a placeholder that is the root of a prefab.
PF_API
pf_status pf_orphan_prune(const struct pf_collection *collection,
                          struct pf_uuid id,
                          pf_attribute attribute,
                          const char *path);

// Deletes the collection's orphans, and reports their entries. `flags` are PF_PRUNE_ bits. Without them, whatever may
// only be waiting for a prefab or a type to be loaded stays. A placeholder that is the root of a prefab always stays.
PF_API pf_status pf_orphan_prune_all(const struct pf_collection *collection, uint32_t flags, struct pf_report **report);

// Makes an orphan, named as for pf_orphan_prune, take effect on `target`. A dormant addition, or a member with a bad
// parent, becomes the last child or component of `target`. Any other override is set on `target`, over what this
// collection sets there; a component of an unknown type gives it all its values. `target_path` is NULL, or the field
// that is to get the value. Fails with PF_ERROR_NOT_FOUND if there is no such orphan or field, PF_ERROR_WRONG_TYPE if
// it does not fit `target`, PF_ERROR_REFUSED for a placeholder, and as moving or destroying `target` would.
PF_API
pf_status pf_orphan_reattach(const struct pf_collection *collection,
                             struct pf_uuid id,
                             pf_attribute attribute,
                             const char *path,
                             pf_handle target,
                             const char *target_path);

// ==== What an editor's inspector asks ================================================================================

// No layer sets it.
#define PF_LAYER_DEFAULT 0
#define PF_LAYER_PREFAB 1
#define PF_LAYER_COLLECTION 2

// It is an override: pf_override_list has it. An own thing's value and an instance root's placement are not.
#define PF_PROVENANCE_OVERRIDE 1

// Where a value comes from.
typedef struct pf_provenance {
    uint32_t struct_size;
    // PF_PROVENANCE_ bits.
    uint32_t flags;
    // The strongest layer that sets it: a PF_LAYER_ value.
    uint32_t layer;
    uint32_t reserved;
    // The outermost prefab that sets it, and the thing's UUID there; all zeros if none does. With
    // PF_LAYER_COLLECTION, this is what a revert would uncover.
    struct pf_link prefab;
} pf_provenance;

// Makes pf_prefab_dependents also read the folder's `.prefab` and `.scene` files that are not loaded. It loads none.
#define PF_DEPENDENTS_READ_FILES 1

// Says which layer supplies an attribute of an object or component. `path` is for PF_ATTRIBUTE_FIELD, and is written
// as for pf_field_get; a struct, list or bag is set by a layer that sets any part of it. For PF_ATTRIBUTE_ADDED, it is
// the layer that makes the thing exist. Orphans and runtime writes do not count. Fails with PF_ERROR_WRONG_TYPE if the
// thing has no such attribute, and PF_ERROR_NOT_FOUND if the path leads nowhere.
PF_API
pf_status pf_handle_provenance(const struct pf_collection *collection,
                               pf_handle handle,
                               pf_attribute attribute,
                               const char *path,
                               struct pf_provenance *provenance);

// The value that an attribute would revert to, as JSON like that of pf_field_get_json; a parent is a reference. Fails
// as pf_handle_provenance does, with PF_ERROR_NOT_FOUND for an element or entry that a revert would remove, and with
// PF_ERROR_INVALID_ARGUMENT for a position, a removal or an addition, which have no value.
PF_API
pf_status pf_handle_inherited_json(const struct pf_collection *collection,
                                   pf_handle handle,
                                   pf_attribute attribute,
                                   const char *path,
                                   char *text,
                                   size_t capacity,
                                   size_t *length);

// Lists the prefabs that a thing comes through, from its instance's to the one that owns it, as PF_ENTRY_PREFAB
// entries whose `id` is its UUID in that prefab. These are where its overrides can be applied; for an addition, ask
// about its parent. The first is what an instance root or a placeholder stands for and, for the root of a prefab, the
// base of that variant. An own thing has none. A missing prefab ends the list, with an `id` of all zeros.
PF_API pf_status pf_handle_prefabs(const struct pf_collection *collection, pf_handle handle, struct pf_report **report);

// Lists the loaded prefabs (PF_ENTRY_PREFAB) and open scenes (PF_ENTRY_SCENE) that depend on a prefab. `count` is the
// number of instances that each places itself: zero if it only has a field that names it, or uses a prefab that does.
// `flags` are PF_DEPENDENTS_ bits. A file that cannot be read is a warning.
PF_API pf_status pf_prefab_dependents(const struct pf_prefab *prefab, uint32_t flags, struct pf_report **report);

// Lists the keys that it had before, oldest first, as PF_ENTRY_PREFAB entries.
PF_API pf_status pf_prefab_former_keys(const struct pf_prefab *prefab, struct pf_report **report);

// Lists the prefabs (PF_ENTRY_PREFAB) and scenes (PF_ENTRY_SCENE) that have unsaved changes. Games are left out.
PF_API pf_status pf_cache_list_unsaved(const struct pf_cache *cache, struct pf_report **report);

// The absolute path of the file of a scene or prefab, or "" if it has none.
PF_API
pf_status pf_collection_path(const struct pf_collection *collection,
                             char *text,
                             size_t capacity,
                             size_t *length);

// ==== A prefab's flat template, for spawning into storage of your own ================================================

// A prefab with all its nesting and overrides resolved. It never changes, whatever becomes of the prefab or its types.
// A reference in its bytes, also inside a pf_value, is the index of a member plus one, or zero for null.
typedef struct pf_template pf_template;

// An object or component of a template.
typedef struct pf_template_member {
    // Its UUID in the prefab.
    struct pf_uuid id;
    // For a component, the name of its type.
    const char *name;
    // The index of its parent or, for a component, of its object. It is lower than its own; PF_NO_INDEX for the root.
    uint32_t parent;
    // Where its bytes are. Zero for an object, which also has the same row in column one. PF_NO_INDEX for a component
    // whose type is not registered.
    uint32_t column;
    uint32_t row;
    uint32_t reserved;
} pf_template_member;

// The structs of one type in a template. Column zero is "pf.Transform" and column one is "pf.Visible".
typedef struct pf_template_column {
    const char *type_name;
    // `count` structs of `size` bytes, aligned for their type. The template keeps each pf_value in them alive.
    const void *data;
    size_t size;
    size_t count;
    // For each row, the index of the member that is its object.
    const uint32_t *owners;
    // The offsets in `data` of the references that are not null, in order.
    const size_t *references;
    size_t reference_count;
    // The offsets in `data` of the pf_values that may hold such references, which you must copy to rewrite.
    const size_t *indirect_references;
    size_t indirect_reference_count;
} pf_template_column;

// Flattens a prefab as it is now; you own the result. The report warns of what the template lacks: the members of a
// missing prefab, and the bytes of a type that is not registered.
PF_API
pf_status pf_template_create(const struct pf_prefab *prefab,
                             struct pf_template **flat,
                             struct pf_report **report);

PF_API void pf_template_free(struct pf_template *flat);

// Lists the objects and components, depth first from the root, with each object's components before its children.
// Their names are borrowed until the template is freed.
PF_API
pf_status pf_template_members(const struct pf_template *flat,
                              struct pf_template_member *members,
                              size_t item_size,
                              size_t capacity,
                              size_t *count);

// Lists the columns. All that they point at is borrowed until the template is freed.
PF_API
pf_status pf_template_columns(const struct pf_template *flat,
                              struct pf_template_column *columns,
                              size_t item_size,
                              size_t capacity,
                              size_t *count);

// As pf_field_get_json, for the member at an index. References are UUIDs in the prefab. This is the way to read a bag
// that holds references. Fails with PF_ERROR_NOT_FOUND if there is no such member or the path leads nowhere.
PF_API
pf_status pf_template_get_json(const struct pf_template *flat,
                               uint32_t member,
                               const char *path,
                               char *text,
                               size_t capacity,
                               size_t *length);

// The UUID that a member has in a new instance, from the instance's UUID and its own in the prefab. The root member
// is the exception: it takes the instance's UUID.
PF_API pf_status pf_uuid_derive(struct pf_uuid instance, struct pf_uuid in_prefab, struct pf_uuid *id);

// ==== UID registries =================================================================================================

// Pairs of a non-zero 32-bit UID and a non-zero 64-bit entity, and the highest UID that the game has issued.
typedef struct pf_uids pf_uids;

// Makes an empty registry whose entities are numbers of your own.
PF_API pf_status pf_uids_create(struct pf_uids **uids);

// Opens the registry of a scene, whose entities are the handles of its objects and components. A scene has one, which
// lasts as long as it does and goes into its save games. Fails with PF_ERROR_WRONG_TYPE for the inside of a prefab.
PF_API pf_status pf_uids_attach(const struct pf_collection *collection, struct pf_uids **uids);

PF_API void pf_uids_free(struct pf_uids *uids);

// Gives the entity's UID. If it has none, the max goes up by one and that becomes its UID. With an `entity` of zero a
// number is issued and nothing is registered. Fails with PF_ERROR_LIMIT when the UIDs have run out.
PF_API pf_status pf_uids_assign(const struct pf_uids *uids, uint64_t entity, uint32_t *uid);

// Pairs an entity with a UID, releases the entity's earlier UID, and raises the max if need be. Fails with
// PF_ERROR_CONFLICT if the UID belongs to another entity, even an absent one.
PF_API pf_status pf_uids_register(const struct pf_uids *uids, uint64_t entity, uint32_t uid);

// The entity that has a UID, or zero. A scene's pair outlives its object, and gives zero until that returns.
PF_API pf_status pf_uids_find_entity(const struct pf_uids *uids, uint32_t uid, uint64_t *entity);

// The UID of an entity, or zero. It assigns none.
PF_API pf_status pf_uids_find_uid(const struct pf_uids *uids, uint64_t entity, uint32_t *uid);

// Lists the registered UIDs in rising order, with those of absent objects.
PF_API pf_status pf_uids_list(const struct pf_uids *uids, uint32_t *items, size_t capacity, size_t *count);

// Removes the pair that has this UID, if there is one. The number is not issued again.
PF_API pf_status pf_uids_release(const struct pf_uids *uids, uint32_t uid);

// Removes every pair, and keeps the max.
PF_API pf_status pf_uids_reset(const struct pf_uids *uids);

// The highest UID that has been issued or registered; zero at first.
PF_API pf_status pf_uids_max(const struct pf_uids *uids, uint32_t *max);

// Restores the max. Fails with PF_ERROR_CONFLICT if a higher UID is registered.
PF_API pf_status pf_uids_set_max(const struct pf_uids *uids, uint32_t max);

// ==== Save games =====================================================================================================

// Leaves out of a save game the values that are still as pf_document_animate wrote them, or as they were written with
// PF_WRITE_POSE. The save is smaller, and a later change to a rig reaches it.
#define PF_SAVE_NO_POSES 16

// A game as it was at one moment, to be saved later or on another thread. It keeps its cache alive.
typedef struct pf_snapshot pf_snapshot;

// Makes a scene hold a game. What it says now is the level, so call this straight after loading it; save games hold
// what changes from here on. pf_cache_save_all passes over a game, and pf_collection_save refuses the level's file.
// So the report warns of unsaved changes, which would reach neither. Fails with PF_ERROR_REFUSED if it holds a game
// already, and PF_ERROR_WRONG_TYPE for the inside of a prefab.
PF_API pf_status pf_game_start(const struct pf_collection *collection, struct pf_report **report);

// Saves, atomically, how the game differs from its level: edits, runtime writes, spawns, removals and UIDs. The
// collection does not change, and is held only while it is copied. `flags` is PF_SAVE_BINARY, or PF_SAVE_TEXT or
// zero, and may add PF_SAVE_NO_POSES. The report warns if it relies on unsaved prefabs. Fails with PF_ERROR_REFUSED
// before pf_game_start, PF_ERROR_CONFLICT over the file of a prefab or an open scene, or PF_ERROR_IO, _NOT_FOUND or
// _LIMIT, leaving the old file whole.
PF_API
pf_status pf_game_save(const struct pf_collection *collection,
                       const char *path,
                       uint32_t flags,
                       struct pf_report **report);

// As pf_game_save, into a buffer that you free.
PF_API
pf_status pf_game_save_memory(const struct pf_collection *collection,
                              uint32_t flags,
                              struct pf_buffer **buffer,
                              struct pf_report **report);

// The quick part of pf_game_save: it copies the game, which may then go on. `flags` is PF_SAVE_NO_POSES or zero. No
// other thread may be writing through a query or a view. Fails with PF_ERROR_REFUSED before pf_game_start.
PF_API
pf_status pf_game_snapshot(const struct pf_collection *collection,
                           uint32_t flags,
                           struct pf_snapshot **snapshot);

// The rest of pf_game_save, which does not touch the scene. `flags` is PF_SAVE_BINARY, or PF_SAVE_TEXT or zero.
PF_API
pf_status pf_snapshot_save(const struct pf_snapshot *snapshot,
                           const char *path,
                           uint32_t flags,
                           struct pf_report **report);

// As pf_snapshot_save, into a buffer that you free.
PF_API
pf_status pf_snapshot_save_memory(const struct pf_snapshot *snapshot,
                                  uint32_t flags,
                                  struct pf_buffer **buffer,
                                  struct pf_report **report);

PF_API void pf_snapshot_free(struct pf_snapshot *snapshot);

// Makes the game its level with a save laid over it, and loads the prefabs that this needs. Whatever was played before
// is gone, UIDs included; what is there both before and after keeps its handle and its transient fields. The report
// warns of missing prefabs and unknown types. Fails with PF_ERROR_REFUSED before pf_game_start, PF_ERROR_CONFLICT for
// a save of another scene, PF_ERROR_TOO_NEW for one from a later game version, or as pf_collection_load does.
PF_API pf_status pf_game_load(const struct pf_collection *collection, const char *path, struct pf_report **report);

// As pf_game_load, from memory.
PF_API
pf_status pf_game_load_memory(const struct pf_collection *collection,
                              const void *bytes,
                              size_t size,
                              struct pf_report **report);

// ==== Packs ==========================================================================================================

// Writes, atomically, one binary file with the types and every prefab that pf_cache_list gives; a loaded one as it is
// now. It loads none. The report warns of files that are not listed because they are unreadable, and of nested prefabs
// that are not among them. Fails with PF_ERROR_CONFLICT over the file of a prefab or an open scene, or if a listed
// file cannot be read or the pack written, leaving the old pack whole.
PF_API pf_status pf_pack_save(const struct pf_cache *cache, const char *path, struct pf_report **report);

// As pf_pack_save, into a buffer that you free.
PF_API
pf_status pf_pack_save_memory(const struct pf_cache *cache,
                              struct pf_buffer **buffer,
                              struct pf_report **report);

// Adds a pack's types as pf_types_load does, and its prefabs to the cache, all or none. Like those of a folder, they
// are loaded when needed and can be unloaded; placeholders that wait for one fill in now. Fails as pf_types_load does,
// or with PF_ERROR_CONFLICT if another prefab has the UUID or key of one. The same prefab in two packs is no conflict.
PF_API pf_status pf_pack_load(const struct pf_cache *cache, const char *path, struct pf_report **report);

// As pf_pack_load, from memory. The cache keeps a copy of what it needs.
PF_API
pf_status pf_pack_load_memory(const struct pf_cache *cache,
                              const void *bytes,
                              size_t size,
                              struct pf_report **report);

// ==== Transactions, undo and redo ====================================================================================

#define PF_HISTORY_UNDO 0
#define PF_HISTORY_REDO 1

// Opens a transaction, which takes in every edit to the cache's prefabs and scenes, from any thread, until it is
// committed or rolled back. Transactions nest, and the outermost is one undo step with this name. An edit to a prefab
// shows in that prefab at once, and in its dependents when the outermost commits, at pf_transaction_propagate, or
// earlier if an edit needs them.
PF_API pf_status pf_transaction_begin(const struct pf_cache *cache, const char *name);

// Shows the open transactions' edits of prefabs in their instances now, as on each frame of a drag. They can still be
// rolled back. With no transaction there is nothing to do. After PF_ERROR_BUSY or PF_ERROR_LIMIT the edits still wait.
PF_API pf_status pf_transaction_propagate(const struct pf_cache *cache);

// Closes the innermost transaction. Fails with PF_ERROR_NOT_FOUND if none is open. If propagation fails, with
// PF_ERROR_BUSY or PF_ERROR_LIMIT, the transaction stays open.
PF_API pf_status pf_transaction_commit(const struct pf_cache *cache);

// Takes back the innermost transaction's edits and closes it. Fails with PF_ERROR_NOT_FOUND if none is open. After
// PF_ERROR_BUSY it stays open. So it does after PF_ERROR_REFUSED, which means that it can only be committed: it moved
// things from a scene into a prefab, and that scene has since been saved and freed.
PF_API pf_status pf_transaction_roll_back(const struct pf_cache *cache);

// Switches undo on, keeping as many steps as fit in about `bytes`. The oldest go first, and the newest always stays.
// Zero, which is the default, switches it off and forgets the steps. Each edit outside a transaction is a step with
// the name "".
PF_API pf_status pf_history_set_limit(const struct pf_cache *cache, size_t bytes);

// With zero, leaves a scene out of the history, as while a game plays in it: its edits make no steps, and its earlier
// steps are dropped. A transaction still rolls them back. Fails with PF_ERROR_WRONG_TYPE for a prefab.
PF_API pf_status pf_collection_set_undoable(const struct pf_collection *collection, uint32_t undoable);

// 1, unless pf_collection_set_undoable has left it out.
PF_API pf_status pf_collection_is_undoable(const struct pf_collection *collection, uint32_t *undoable);

// Undoes or redoes one step; `direction` is a PF_HISTORY_ value. Things come back with their UUIDs and handles.
// Fails with PF_ERROR_NOT_FOUND if there is no such step, PF_ERROR_BUSY inside a transaction, PF_ERROR_CONFLICT if a
// prefab loaded since has a key or UUID that the step needs, and PF_ERROR_LIMIT if a scene has no room for it now.
PF_API pf_status pf_history_step(const struct pf_cache *cache, uint32_t direction);

// The number of steps in one direction.
PF_API pf_status pf_history_count(const struct pf_cache *cache, uint32_t direction, size_t *count);

// The name of a step; index zero is the next in that direction. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API
pf_status pf_history_name(const struct pf_cache *cache,
                          uint32_t direction,
                          size_t index,
                          char *text,
                          size_t capacity,
                          size_t *length);

// ==== Change events ==================================================================================================

// It is new: read all of it, the order of its children too. No other bit is set.
#define PF_EVENT_CREATED 1
// It is gone, and its handle is stale. Each of its descendants has an event too. No other bit is set.
#define PF_EVENT_DESTROYED 2
#define PF_EVENT_PARENT 4
// Its children or components, or their order, may differ. With a zero handle, the collection's roots.
#define PF_EVENT_CHILDREN 8
// Its name or, for a component, the name of its type.
#define PF_EVENT_NAME 16
#define PF_EVENT_TRANSFORM 32
// Its own visibility flag.
#define PF_EVENT_VISIBLE 64
// A component's value, or the layout of its type.
#define PF_EVENT_VALUE 128
#define PF_EVENT_LINK 256

// How one object or component differs from what the last poll left you with. Read the new state with the getters.
typedef struct pf_event {
    pf_handle handle;
    // PF_EVENT_ bits. Later versions may set more.
    uint32_t what;
    uint32_t reserved;
} pf_event;

// Switches a collection's events on or off. The first poll after switching on reports everything as created.
PF_API pf_status pf_events_enable(const struct pf_collection *collection, uint32_t enabled);

// Takes the events that fit, and sets `count` to the number that were waiting; the rest wait for the next poll. There
// is at most one for each thing: creations first, parents before children, then changes, then destructions. Edits,
// propagation, undo, type changes and reloads all send them; runtime writes do not. Fails with PF_ERROR_REFUSED if
// events are off.
PF_API
pf_status pf_events_poll(const struct pf_collection *collection,
                         struct pf_event *events,
                         size_t item_size,
                         size_t capacity,
                         size_t *count);

// ==== Reloading changed files into live scenes =======================================================================

// Lets a reload replace changes that have not been saved.
#define PF_RELOAD_DISCARD_CHANGES 1

// Brings in what has changed on disk: types files, the folder's prefab files, the files of loaded prefabs and open
// scenes, and the models of imported prefabs. Only what differs changes, so handles and runtime writes stay. `flags`
// are PF_RELOAD_ bits. The report has a PF_ENTRY_FILE_ entry for each file with news, and is empty if there is none.
// A file that cannot be brought in keeps its last good state, does not stop the others, and is tried and reported by
// each call until it can. Fails with PF_ERROR_BUSY inside a transaction.
PF_API pf_status pf_cache_reload(const struct pf_cache *cache, uint32_t flags, struct pf_report **report);

// Reloads one scene or prefab from its file, changed or not, or else a prefab from the cache's reader. It is one undo
// step, and counts as saved afterwards. `flags` are PF_RELOAD_ bits. Fails with PF_ERROR_REFUSED if it has unsaved
// changes or holds a game, PF_ERROR_BUSY inside a transaction, PF_ERROR_CONFLICT if the file is of another scene or
// prefab, or as pf_collection_load does.
PF_API
pf_status pf_collection_reload(const struct pf_collection *collection,
                               uint32_t flags,
                               struct pf_report **report);

// As pf_collection_reload, from memory. If this changes a collection that has a file, it counts as unsaved.
PF_API
pf_status pf_collection_reload_memory(const struct pf_collection *collection,
                                      const void *bytes,
                                      size_t size,
                                      uint32_t flags,
                                      struct pf_report **report);

// ==== Loading documents ==============================================================================================

// An imported model: nodes, scenes, meshes, skins, cameras, lights and animations. It never changes.
typedef struct pf_document pf_document;

// Lets the model name any file on this machine. Nothing is ever fetched from a network.
#define PF_DOCUMENT_ALLOW_OUTSIDE_FOLDER 1

typedef struct pf_document_options {
    uint32_t struct_size;
    // PF_DOCUMENT_ bits.
    uint32_t flags;
    // Where the other files of a model in memory are; with NULL they count as missing. pf_document_load ignores it.
    const char *folder;
    // NULL for the defaults.
    const struct pf_limits *limits;
} pf_document_options;

// Stands where the index of a part could be, for none.
#define PF_NO_INDEX 4294967295

// One of the lists in a document. Parts are known by their index in their list.
typedef uint32_t pf_part;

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

// One of the texts of a part. A text that the source left out is "".
typedef uint32_t pf_text_kind;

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

// Loads a glTF 2.0 file, .gltf or .glb, with the buffers that it names. You own the document; the report lists
// warnings. Fails with PF_ERROR_NOT_FOUND or PF_ERROR_IO if the file, or a buffer that a skin or animation needs,
// cannot be read; PF_ERROR_REFUSED if a buffer is outside the model's folder; PF_ERROR_UNSUPPORTED or PF_ERROR_TOO_NEW
// for another version of glTF or a required extension; and PF_ERROR_DAMAGED, PF_ERROR_CYCLE or PF_ERROR_LIMIT.
PF_API
pf_status pf_document_load(const char *path,
                           const struct pf_document_options *options,
                           struct pf_document **document,
                           struct pf_report **report);

// As pf_document_load, from the bytes of the file. The document copies what it needs of them.
PF_API
pf_status pf_document_load_memory(const void *bytes,
                                  size_t size,
                                  const struct pf_document_options *options,
                                  struct pf_document **document,
                                  struct pf_report **report);

PF_API void pf_document_free(struct pf_document *document);

// ==== Meshes and their geometry ======================================================================================

// A counted reference to a mesh. The mesh lives until its last reference, document and user are gone.
typedef struct pf_mesh pf_mesh;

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

// A box along the axes, by two opposite corners.
typedef struct pf_bounds {
    float least[3];
    float most[3];
} pf_bounds;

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

// Makes a mesh for pf_document_builder_add_mesh, which you own. It has no geometry: keep that yourself, and name it
// with pf_mesh_set_handle. `weights` has the default of each morph target. `name` and `extras` (JSON) may be NULL.
PF_API
pf_status pf_mesh_create(const char *name,
                         const char *extras,
                         const float *weights,
                         size_t morph_target_count,
                         struct pf_mesh **mesh);

// Attaches a value of yours, such as the ID of the uploaded geometry. Every user of the mesh sees it. It is not saved.
// A re-import or reload passes it on to the new mesh, unless it reports PF_ENTRY_MESH_CHANGED.
PF_API pf_status pf_mesh_set_handle(const struct pf_mesh *mesh, uint64_t handle);

// Describes a mesh. The weights are borrowed until `mesh` is freed.
PF_API pf_status pf_mesh_describe(const struct pf_mesh *mesh, struct pf_mesh_info *info);

// The box around a mesh's vertices, before morphing and skinning. It takes the source's word where that gives one, and
// so also works for compressed geometry. Fails with PF_ERROR_NOT_FOUND if the mesh has no positions.
PF_API pf_status pf_mesh_bounds(const struct pf_mesh *mesh, struct pf_bounds *bounds);

// Copies the mesh's PF_TEXT_NAME or PF_TEXT_EXTRAS.
PF_API
pf_status pf_mesh_text(const struct pf_mesh *mesh,
                       pf_text_kind kind,
                       char *text,
                       size_t capacity,
                       size_t *length);

// Describes a primitive, also when its geometry cannot be read. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_mesh_primitive(const struct pf_mesh *mesh, uint32_t index, struct pf_primitive *primitive);

// Describes a stream of a primitive. Its name is borrowed until `mesh` is freed. Fails with PF_ERROR_NOT_FOUND past
// the end.
PF_API
pf_status pf_mesh_stream(const struct pf_mesh *mesh,
                         uint32_t primitive,
                         uint32_t index,
                         struct pf_stream *stream);

// Decodes a stream into packed floats, with normalized integers scaled to their range. `morph_target` is PF_NO_INDEX
// for the vertices themselves. Each call decodes afresh, so take the size from pf_mesh_stream. Fails with
// PF_ERROR_NOT_FOUND if there is no such stream or its buffer is missing, PF_ERROR_UNSUPPORTED if it needs a codec
// such as Draco, and PF_ERROR_DAMAGED.
PF_API
pf_status pf_mesh_read_stream(const struct pf_mesh *mesh,
                              uint32_t primitive,
                              const char *name,
                              uint32_t morph_target,
                              float *floats,
                              size_t capacity,
                              size_t *count);

// Decodes the indices of a primitive, each of which is less than its vertex_count. Fails as pf_mesh_read_stream does.
PF_API
pf_status pf_mesh_read_indices(const struct pf_mesh *mesh,
                               uint32_t primitive,
                               uint32_t *indices,
                               size_t capacity,
                               size_t *count);

// Gives up this reference.
PF_API void pf_mesh_free(struct pf_mesh *mesh);

// ==== The structs that describe a document's parts, both to the builder and to readers ===============================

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

typedef struct pf_scene {
    uint32_t struct_size;
    // Whether the document names it as its default scene. If it names none, the first serves.
    uint32_t is_default;
    const uint32_t *roots;
    size_t root_count;
} pf_scene;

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

#define PF_PROJECTION_PERSPECTIVE 1
#define PF_PROJECTION_ORTHOGRAPHIC 2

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

#define PF_LIGHT_POINT 1
#define PF_LIGHT_SPOT 2
#define PF_LIGHT_DIRECTIONAL 3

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

// Fills a node whose struct_size is set: visible, with the identity transform and nothing attached.
PF_API pf_status pf_node_defaults(struct pf_node *node);

// ==== Reading the parts of a document ================================================================================

#define PF_MATERIAL_DOUBLE_SIDED 1
// Its alpha blends it with what lies behind.
#define PF_MATERIAL_BLENDED 2

// What a simple renderer needs of a material. PF_TEXT_JSON has all of it.
typedef struct pf_material {
    uint32_t struct_size;
    // PF_MATERIAL_ bits.
    uint32_t flags;
    // Linear red, green, blue and alpha, which multiply the image.
    float base_color[4];
    // For pf_document_read_image, or PF_NO_INDEX.
    uint32_t base_color_image;
    float metallic;
    float roughness;
    float emissive[3];
    // Where its alpha is below this, nothing is drawn. Zero unless it is masked.
    float alpha_cutoff;
} pf_material;

// The number of parts in one list; zero for NULL or an unknown list.
PF_API uint32_t pf_document_count(const struct pf_document *document, pf_part part);

// Copies one text of a part. Fails with PF_ERROR_NOT_FOUND past the end of the list.
PF_API
pf_status pf_document_text(const struct pf_document *document,
                           pf_part part,
                           uint32_t index,
                           pf_text_kind kind,
                           char *text,
                           size_t capacity,
                           size_t *length);

// Describes a node. Its arrays are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_node(const struct pf_document *document, uint32_t index, struct pf_node *node);

// Describes a scene. Its roots are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_scene(const struct pf_document *document, uint32_t index, struct pf_scene *scene);

// Returns a new reference to a mesh, which you own. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_mesh(const struct pf_document *document, uint32_t index, struct pf_mesh **mesh);

// Describes a skin. Its arrays are borrowed until the document is freed. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_skin(const struct pf_document *document, uint32_t index, struct pf_skin *skin);

// Describes a camera. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_camera(const struct pf_document *document, uint32_t index, struct pf_camera *camera);

// Describes a light. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_light(const struct pf_document *document, uint32_t index, struct pf_light *light);

// Describes a material. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API pf_status pf_document_material(const struct pf_document *document, uint32_t index, struct pf_material *material);

// Describes an attribute of a node's GPU instances, such as "TRANSLATION". Its name is borrowed until the document is
// freed. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API
pf_status pf_document_instance_stream(const struct pf_document *document,
                                      uint32_t node,
                                      uint32_t index,
                                      struct pf_stream *stream);

// Decodes an attribute of a node's GPU instances. It works and fails as pf_mesh_read_stream does.
PF_API
pf_status pf_document_read_instance_stream(const struct pf_document *document,
                                           uint32_t node,
                                           const char *name,
                                           float *floats,
                                           size_t capacity,
                                           size_t *count);

// Copies the bytes of an image, still encoded, as an array. An image in a file of its own is read at each call. Fails
// with PF_ERROR_NOT_FOUND past the end, and otherwise as pf_document_load does for a buffer.
PF_API
pf_status pf_document_read_image(const struct pf_document *document,
                                 uint32_t index,
                                 void *bytes,
                                 size_t capacity,
                                 size_t *size);

// ==== Reading and sampling the clips of a document ===================================================================

// What a channel changes. That also says what its `target` is, and how many floats make a value: one unless stated.
typedef uint32_t pf_property;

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

typedef uint32_t pf_interpolation;

// Rotations take the shorter arc at constant speed.
#define PF_INTERPOLATION_LINEAR 0
#define PF_INTERPOLATION_STEP 1
// A Hermite spline. Each key has three values: in-tangent, value, out-tangent.
#define PF_INTERPOLATION_CUBIC 2

typedef struct pf_animation {
    uint32_t struct_size;
    uint32_t channel_count;
    // The time of its last key, in seconds. It may be zero.
    float duration;
} pf_animation;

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

// Describes a clip. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API
pf_status pf_document_animation(const struct pf_document *document,
                                uint32_t index,
                                struct pf_animation *animation);

// Describes a channel of a clip. Its arrays and text are borrowed until the document is freed. Fails with
// PF_ERROR_NOT_FOUND past the end.
PF_API
pf_status pf_document_channel(const struct pf_document *document,
                              uint32_t animation,
                              uint32_t index,
                              struct pf_channel *channel);

// Copies the value of a channel at a time in seconds. Before the first key and after the last, that key's value
// holds. Fails with PF_ERROR_NOT_FOUND past the end.
PF_API
pf_status pf_document_sample_channel(const struct pf_document *document,
                                     uint32_t animation,
                                     uint32_t channel,
                                     float time,
                                     float *floats,
                                     size_t capacity,
                                     size_t *count);

// ==== Building a document from a format that the host reads itself ===================================================

// Collects the parts of a document, in any order: a part may refer to one that is added later. Each
// pf_document_builder_add_ call copies its input and returns the new part's index. `name` and `index` may be NULL.
typedef struct pf_document_builder pf_document_builder;

// Makes an empty builder, which you own.
PF_API pf_status pf_document_builder_create(struct pf_document_builder **builder);

// Adds a node. Names need not be unique, and objects of a node without one get a generated name.
PF_API
pf_status pf_document_builder_add_node(const struct pf_document_builder *builder,
                                       const char *name,
                                       const struct pf_node *node,
                                       uint32_t *index);

// Adds a scene. Of several with is_default set, the last is the default.
PF_API
pf_status pf_document_builder_add_scene(const struct pf_document_builder *builder,
                                        const char *name,
                                        const struct pf_scene *scene,
                                        uint32_t *index);

// Adds a mesh from pf_mesh_create or from another document. The mesh is shared, and your reference stays yours.
PF_API
pf_status pf_document_builder_add_mesh(const struct pf_document_builder *builder,
                                       const struct pf_mesh *mesh,
                                       uint32_t *index);

// Adds a skin.
PF_API
pf_status pf_document_builder_add_skin(const struct pf_document_builder *builder,
                                       const char *name,
                                       const struct pf_skin *skin,
                                       uint32_t *index);

// Adds a camera, which any number of nodes may use.
PF_API
pf_status pf_document_builder_add_camera(const struct pf_document_builder *builder,
                                         const char *name,
                                         const struct pf_camera *camera,
                                         uint32_t *index);

// Adds a light, which any number of nodes may use.
PF_API
pf_status pf_document_builder_add_light(const struct pf_document_builder *builder,
                                        const char *name,
                                        const struct pf_light *light,
                                        uint32_t *index);

// Adds a clip. A channel whose keys are out of order, not finite or of the wrong size is an invalid argument.
PF_API
pf_status pf_document_builder_add_animation(const struct pf_document_builder *builder,
                                            const char *name,
                                            const struct pf_channel *channels,
                                            size_t channel_count,
                                            uint32_t *index);

// Sets a node's PF_TEXT_UID, or the PF_TEXT_EXTRAS of the document or of an added part other than a mesh. Extras are
// JSON, or "" for none. Fails with PF_ERROR_NOT_FOUND past the end of the list.
PF_API
pf_status pf_document_builder_set_text(const struct pf_document_builder *builder,
                                       pf_part part,
                                       uint32_t index,
                                       pf_text_kind kind,
                                       const char *text);

// Checks the parts and makes a document of them, which you own. The builder keeps them and can go on. `limits` may be
// NULL. A bad index or a number that is not finite is an invalid argument; it also fails with PF_ERROR_CYCLE, and with
// PF_ERROR_LIMIT if a scene expands to too many objects. The message names the part.
PF_API
pf_status pf_document_builder_build(const struct pf_document_builder *builder,
                                    const struct pf_limits *limits,
                                    struct pf_document **document);

PF_API void pf_document_builder_free(struct pf_document_builder *builder);

// ==== The C structs of the component types that models bring =========================================================

// Type "pf.Model", on the root of an instantiation. This and the other pf_*_component structs never grow. Read, edit
// and override them as you do your own types.
typedef struct pf_model_component {
    // The `source` of its assets. For an imported prefab, that is the prefab's UUID.
    struct pf_uuid source;
    // A digest of how the document numbers its nodes, by which pf_document_animate knows it.
    struct pf_uuid numbering;
} pf_model_component;

// Type "pf.Node", on every object that was made from a node.
typedef struct pf_node_component {
    // The root of its instantiation.
    pf_object root;
    // The node's index in the document. A re-import may change it.
    uint32_t index;
} pf_node_component;

// Type "pf.Mesh".
typedef struct pf_mesh_component {
    // What to draw; see pf_mesh_find.
    struct pf_asset asset;
    // The index in the document of the mesh that it was imported with.
    uint32_t index;
} pf_mesh_component;

// Type "pf.Material". No import makes one: add it beside a "pf.Mesh", as in a variant, to draw that differently.
typedef struct pf_material_component {
    // What to draw with: a material of any imported prefab, from pf_prefab_assets.
    struct pf_asset asset;
    // The material of the mesh's own model that it stands in for, or all zeros for each of them.
    struct pf_asset replaces;
} pf_material_component;

// Type "pf.Morph", beside a mesh that has morph targets.
typedef struct pf_morph_component {
    // An array<f32>, with one weight for each target.
    pf_value weights;
} pf_morph_component;

// Type "pf.Skin", beside a skinned mesh.
typedef struct pf_skin_component {
    // The "pf.Pose" that it shares with the other users of its skin in this instantiation.
    pf_component pose;
} pf_skin_component;

// Type "pf.Pose", on the root of an instantiation, once for each skin that it uses.
typedef struct pf_pose_component {
    // The skin.
    struct pf_asset asset;
    // An array<ref> of objects, in the order that the mesh's joint indices count them.
    pf_value joints;
    // An array<f32[16]>, with one pf_matrix for each joint.
    pf_value inverse_bind_matrices;
    // The skin's index in the document.
    uint32_t index;
} pf_pose_component;

// Type "pf.Camera", with the fields of pf_camera.
typedef struct pf_camera_component {
    pf_projection projection;
    float y_fov;
    float aspect_ratio;
    float x_mag;
    float y_mag;
    float z_near;
    float z_far;
} pf_camera_component;

// Type "pf.Light", with the fields of pf_light.
typedef struct pf_light_component {
    pf_light_kind kind;
    float color[3];
    float intensity;
    float range;
    float inner_cone_angle;
    float outer_cone_angle;
    // What animation channels call it, or PF_NO_INDEX.
    uint32_t light_id;
} pf_light_component;

// ==== Documents in collections: instantiating, importing and posing them =============================================

// Makes a root as the last child of `parent`, or as a root if that is zero, and below it one own object for each
// occurrence of a node in the scene. `scene` is PF_NO_INDEX for the default one. The document may be freed afterwards.
// Fails with PF_ERROR_NOT_FOUND if there is no such scene, PF_ERROR_LIMIT, and PF_ERROR_REFUSED for a second root in a
// prefab.
PF_API
pf_status pf_document_instantiate(const struct pf_document *document,
                                  uint32_t scene,
                                  const struct pf_collection *collection,
                                  pf_object parent,
                                  pf_object *root);

// Makes a prefab of a scene, or of the default one for PF_NO_INDEX. Its root takes the key's name. The document may be
// freed afterwards; the report repeats its warnings. Fails with PF_ERROR_NOT_FOUND if there is no such scene,
// PF_ERROR_CONFLICT if the key is taken, and PF_ERROR_LIMIT.
PF_API
pf_status pf_prefab_import(const struct pf_cache *cache,
                           const struct pf_document *document,
                           uint32_t scene,
                           const char *key,
                           struct pf_prefab **prefab,
                           struct pf_report **report);

// Finds the mesh that an asset reference names; you own the result. A cache keeps each mesh that was instantiated or
// imported for as long as a component in it names it. It reads one that it lacks as pf_prefab_document does, and
// fails with PF_ERROR_NOT_FOUND if it cannot.
PF_API pf_status pf_mesh_find(const struct pf_cache *cache, const struct pf_asset *asset, struct pf_mesh **mesh);

// Plays a clip at `time` seconds onto the first instantiation of the document at or below `object`, whether it was
// made directly or through prefabs. These are runtime writes, so no override is recorded. Fails with
// PF_ERROR_NOT_FOUND if there is no such clip or instantiation, as after a change to the model that was not
// re-imported, and PF_ERROR_BUSY while a view is open on a type that the clip drives.
PF_API
pf_status pf_document_animate(const struct pf_document *document,
                              uint32_t animation,
                              float time,
                              const struct pf_collection *collection,
                              pf_object object);

// For a "pf.Pose" or "pf.Skin" component, each joint's world matrix times its inverse bind matrix. These take vertices
// straight to the world, so do not apply the skinned object's own matrix. A joint that is absent gets the world matrix
// of the instantiation's root. Fails with PF_ERROR_WRONG_TYPE for another component, and PF_ERROR_NOT_FOUND if a
// skin's pose is absent.
PF_API
pf_status pf_component_joint_matrices(const struct pf_collection *collection,
                                      pf_component component,
                                      struct pf_matrix *matrices,
                                      size_t capacity,
                                      size_t *count);

// ==== A model prefab and its source ==================================================================================

// Says that the node, mesh, skin or clip with UUID `id` in the prefab is the one at `index` in the new document.
// Several that name one node take its occurrences in order.
typedef struct pf_known_part {
    uint32_t struct_size;
    struct pf_uuid id;
    uint32_t index;
} pf_known_part;

// Makes the report and changes nothing. The UUIDs that it gives for new parts are not kept.
#define PF_REIMPORT_DRY_RUN 1

typedef struct pf_reimport_options {
    uint32_t struct_size;
    // PF_REIMPORT_ bits.
    uint32_t flags;
    // Matches that you know, which come before any other evidence.
    const struct pf_known_part *mapping;
    size_t mapping_count;
} pf_reimport_options;

// Updates an imported prefab, and all that uses it, from a new version of its model. What is matched keeps its UUID,
// and edits inside the prefab stay unless the model changed the same value. From now on pf_mesh_find gives this
// document's meshes, and those that are unchanged have the handles of the old ones. `scene` is PF_NO_INDEX for the one
// imported before. The report has the document's warnings, an entry for each old and new part (PF_ENTRY_MATCHED_*,
// PF_ENTRY_PART_*), PF_ENTRY_MESH_CHANGED and PF_ENTRY_EDIT_CONFLICT. Fails with PF_ERROR_WRONG_TYPE if the prefab was
// not imported, PF_ERROR_NOT_FOUND if there is no such scene, PF_ERROR_DAMAGED if what its file says of the model is,
// and PF_ERROR_LIMIT.
PF_API
pf_status pf_prefab_reimport(const struct pf_prefab *prefab,
                             const struct pf_document *document,
                             uint32_t scene,
                             const struct pf_reimport_options *options,
                             struct pf_report **report);

// The path of the model that the prefab was last imported from, or "" if there is none. If no file is there because
// the model or the prefab has moved, it searches the cache's folder as pf_cache_reload does, but changes nothing. The
// path comes from the prefab's file, so check where it leads if you do not trust that.
PF_API pf_status pf_prefab_source(const struct pf_prefab *prefab, char *text, size_t capacity, size_t *length);

// Reads the model of an imported prefab, for its materials, images and clips, and changes nothing. You own the
// document; while you hold it, the same file is not read again. Fails with PF_ERROR_WRONG_TYPE if the prefab was not
// imported, PF_ERROR_CONFLICT if the model has gained, lost or reordered parts since, which pf_cache_reload settles,
// PF_ERROR_REFUSED if it is outside the cache's folder, or as pf_document_load does.
PF_API pf_status pf_prefab_document(const struct pf_prefab *prefab, struct pf_document **document);

// The asset reference of each mesh, skin, animation or material of an imported prefab, in the order of the document
// that it was last imported from. Store these rather than indices, since they survive a re-import. Fails with
// PF_ERROR_WRONG_TYPE if the prefab was not imported, or PF_ERROR_DAMAGED; for materials, also as pf_prefab_document.
PF_API
pf_status pf_prefab_assets(const struct pf_prefab *prefab,
                           pf_part part,
                           struct pf_asset *assets,
                           size_t capacity,
                           size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PREFABRIC_H */
