// The version of this header. pf_version() gives that of the library, which may be later.
#define PF_VERSION_MAJOR @MAJOR@
#define PF_VERSION_MINOR @MINOR@
#define PF_VERSION_PATCH @PATCH@
#define PF_VERSION_STRING "@MAJOR@.@MINOR@.@PATCH@"
