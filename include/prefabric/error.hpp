// Failures, with exceptions and without.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "../prefabric.h"

// The two modes have different symbols, so that a linker never swaps the inline functions of one for the other's.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define PF_EXCEPTIONS 1
#define PF_NAMESPACE_BEGIN namespace prefabric { inline namespace with_exceptions {
#else
#define PF_EXCEPTIONS 0
#define PF_NAMESPACE_BEGIN namespace prefabric { inline namespace without_exceptions {
#endif
#define PF_NAMESPACE_END } }

PF_NAMESPACE_BEGIN

class Error : public std::runtime_error {
public:
    Error(pf_status status, const std::string &message) : std::runtime_error(message), status_(status) {}
    // One of the PF_ERROR_ values.
    pf_status status() const noexcept { return status_; }

private:
    pf_status status_;
};

namespace detail {

#if PF_EXCEPTIONS
constexpr bool has_failed() { return false; }
inline void fail(pf_status status, const std::string &message) { throw Error(status, message); }
#else
// Where this thread's innermost attempt keeps its failure.
inline thread_local std::optional<Error> *current_attempt = nullptr;

inline bool has_failed() { return current_attempt && current_attempt->has_value(); }

inline void fail(pf_status status, const std::string &message) {
    if (!current_attempt) {
        std::fprintf(stderr, "prefabric: %s\n", message.c_str());
        std::abort();
    }
    if (!has_failed()) current_attempt->emplace(status, message);
}
#endif

} // namespace detail

// Runs `body` and returns its first failure, if any. With exceptions, the failure ends the body. Without them the body
// runs on, but its later calls do nothing and give empty values; and a failure outside any attempt aborts the program.
template <class Body> [[nodiscard]] std::optional<Error> attempt(Body &&body) {
#if PF_EXCEPTIONS
    try {
        body();
    } catch (const Error &error) {
        return error;
    }
    return std::nullopt;
#else
    if (detail::has_failed()) return *detail::current_attempt;
    std::optional<Error> failure;
    std::optional<Error> *outer = std::exchange(detail::current_attempt, &failure);
    body();
    detail::current_attempt = outer;
    return failure;
#endif
}

namespace detail {

// For callbacks, since nothing may unwind into the library.
template <class T, class Body> T or_else(T on_failure, Body body) noexcept {
#if PF_EXCEPTIONS
    try {
        return body();
    } catch (...) {
        return on_failure;
    }
#else
    // Not `attempt`, which would do nothing after a failure: freeing an owner may still allocate then.
    std::optional<Error> failure;
    std::optional<Error> *outer = std::exchange(current_attempt, &failure);
    T answer = body();
    current_attempt = outer;
    return failure ? on_failure : answer;
#endif
}

} // namespace detail

// Such as "PF_ERROR_BUSY".
inline const char *status_name(pf_status status) { return pf_status_name(status); }

// Treats the status of a C call as the wrapper treats its own, and says whether it is PF_OK. Where `check` is a macro,
// as in Unreal, write `(prefabric::check)(status)`.
#define PF_NOT_A_MACRO
inline bool check PF_NOT_A_MACRO(pf_status status) {
#undef PF_NOT_A_MACRO
    if (status != PF_OK) detail::fail(status, pf_last_error());
    return status == PF_OK;
}

PF_NAMESPACE_END
