// The rules at the top of the header, shown on the smallest calls.
#include "check.h"

int main(void) {
    pf_uuid id;
    OK(pf_uuid_parse("0123ABCD-0000-4000-8000-00000000FFFF", &id));
    CHECK(id.bytes[0] == 0x01 && id.bytes[3] == 0xCD && id.bytes[15] == 0xFF);

    char text[PF_UUID_TEXT_SIZE];
    size_t length = 0;
    OK(pf_uuid_format(id, NULL, 0, &length));
    CHECK(length == 36);
    OK(pf_uuid_format(id, text, sizeof text, NULL));
    SAME_TEXT(text, "0123abcd-0000-4000-8000-00000000ffff");
    OK(pf_uuid_format(id, text, 5, &length));
    SAME_TEXT(text, "0123");
    CHECK(length == 36);

    pf_uuid untouched = id;
    FAILS(pf_uuid_parse("nonsense", &id), PF_ERROR_INVALID_ARGUMENT, "\"nonsense\" is not a UUID");
    FAILS(pf_uuid_parse("a\xFF", &id), PF_ERROR_INVALID_ARGUMENT, "`text` is not valid UTF-8 at byte 1");
    FAILS(pf_uuid_parse(NULL, &id), PF_ERROR_INVALID_ARGUMENT, "`text` is NULL");
    FAILS(pf_uuid_format(id, NULL, 5, NULL), PF_ERROR_INVALID_ARGUMENT, "NULL");
    CHECK(same_id(id, untouched));

    SAME_TEXT(pf_status_name(PF_OK), "PF_OK");
    SAME_TEXT(pf_status_name(PF_ERROR_TOO_NEW), "PF_ERROR_TOO_NEW");
    SAME_TEXT(pf_status_name(PF_ERROR_INTERNAL + 1), "an unknown status");
    for (pf_status status = 1; status <= PF_ERROR_INTERNAL; status++)
        CHECK(strncmp(pf_status_name(status), "PF_ERROR_", strlen("PF_ERROR_")) == 0);
    snprintf(text, sizeof text, "%d.%d.%d", PF_VERSION_MAJOR, PF_VERSION_MINOR, PF_VERSION_PATCH);
    SAME_TEXT(pf_version(), text);
    SAME_TEXT(PF_VERSION_STRING, text);

    CHECK(pf_report_count(NULL) == 0);
    pf_report_free(NULL);
    return 0;
}
