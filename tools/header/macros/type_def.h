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
