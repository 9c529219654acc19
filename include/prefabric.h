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

// Room for the text of a UUID and its zero byte.
#define PF_UUID_TEXT_SIZE 37

// An imported model: nodes, scenes, meshes, skins, cameras, lights and animations. It never changes.
typedef struct pf_document pf_document;

// A list of entries that a call returns. It never changes. Wherever a call takes `pf_report **report`, pass NULL to
// ignore it; otherwise you own the result and free it with pf_report_free.
typedef struct pf_report pf_report;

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

typedef struct pf_document_options {
    uint32_t struct_size;
    // Lets the model name any file on this machine. Nothing is ever fetched from a network.
    uint32_t allow_outside_folder;
    // Where the other files of a model in memory are; with NULL they count as missing. pf_document_load ignores it.
    const char *folder;
    // NULL for the defaults.
    const struct pf_limits *limits;
} pf_document_options;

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PREFABRIC_H */
