// Reports: lists of warnings, overrides, orphans and the like.
#pragma once

#include "uuid.hpp"

PF_NAMESPACE_BEGIN

// A pf_entry that owns its text. Its `id`, `attribute` and `path` name an override or an orphan to a Collection.
struct Entry {
    Uuid id;
    pf_attribute attribute = 0;
    std::string path{};
    pf_entry_kind kind = 0;
    uint32_t count = 0;
    Uuid other{};
    pf_handle handle = 0;
    std::string message{};
};

using Report = std::vector<Entry>;

namespace detail {

// For a function whose last output is a report, which goes to `report` unless that is null.
template <class Function, class... Args> void call_reporting(Report *report, Function function, const Args &...args) {
    pf_report *raw = nullptr;
    if (!call(function, args..., report ? &raw : nullptr) || !report) return;
    Owner<pf_report, pf_report_free> owner(raw);
    report->clear();
    for (size_t index = 0; index < pf_report_count(raw); index++) {
        auto e = info<pf_entry>(pf_report_entry, raw, index);
        report->push_back({e.id, e.attribute, e.path, e.kind, e.count, e.other, e.handle, e.message});
    }
}

template <class Function, class... Args> Report report(Function function, const Args &...args) {
    Report entries;
    call_reporting(&entries, function, args...);
    return entries;
}

// For a function whose outputs are a pointer, which the class T owns, and a report.
template <class T, class Function, class... Args> T made(Report *report, Function function, const Args &...args) {
    decltype(std::declval<T &>().release()) raw = nullptr;
    call_reporting(report, function, args..., &raw);
    return T(raw);
}

} // namespace detail

PF_NAMESPACE_END
