// Queries: the objects that have several types.
#pragma once

#include <array>
#include <tuple>
#include <utility>

#include "collection.hpp"

PF_NAMESPACE_BEGIN

// Terms of a query. `each` gives a pointer for an Optional, which may be null, and nothing for a Without.
template <class T> struct Optional {};
template <class T> struct Without {};

namespace detail {

template <class T> T *value_at(const pf_column &column, size_t index) { return &PF_AT(T, column, index); }

template <class T> struct Term {
    using Struct = std::remove_const_t<T>;
    static constexpr uint32_t flags = std::is_const_v<T> ? 0 : PF_TERM_WRITE;
    static std::tuple<T &> arguments(const pf_column &column, size_t index) { return {*value_at<T>(column, index)}; }
};

template <class T> struct Term<Optional<T>> {
    using Struct = std::remove_const_t<T>;
    static constexpr uint32_t flags = Term<T>::flags | PF_TERM_OPTIONAL;
    static std::tuple<T *> arguments(const pf_column &column, size_t index) {
        return {column.data ? value_at<T>(column, index) : nullptr};
    }
};

template <class T> struct Term<Without<T>> {
    using Struct = std::remove_const_t<T>;
    static constexpr uint32_t flags = PF_TERM_WITHOUT;
    static std::tuple<> arguments(const pf_column &, size_t) { return {}; }
};

template <class T> pf_term term_of(const Types &types) {
    using Struct = typename Term<T>::Struct;
    return {sizeof(pf_term), Term<T>::flags, Data<Struct>(types).raw(), sizeof(Struct)};
}

} // namespace detail

// The objects of a collection that match the terms. A const term is read, and writes to any other are runtime writes.
template <class... Terms> class Query : public detail::Owner<pf_query, pf_query_free> {
public:
    // The query while it is open. It must not outlive the query. Edits of the structure fail with PF_ERROR_BUSY.
    class Runs {
    public:
        Runs(const Runs &) = delete;
        Runs &operator=(const Runs &) = delete;
        ~Runs() {
            if (query_) pf_query_close(query_);
        }

        size_t size() const { return count_; }

        // Calls `visit(Object, terms...)` for each object of one run. Threads can each take other runs.
        template <class Visit> void each(size_t run, Visit &&visit) const {
            if (run >= count_) return detail::fail(PF_ERROR_INVALID_ARGUMENT, "the query has no such run");
            visit_run(runs_[run], visit, std::index_sequence_for<Terms...>{});
        }

    private:
        friend class Query;
        Runs(const pf_collection *in, pf_query *query) : in_(in) {
            if (detail::call(pf_query_open, query, &runs_, &count_)) query_ = query;
        }

        // The columns are copied, so that the compiler knows that no write changes them.
        template <class Visit, size_t... Nth>
        void visit_run(const pf_query_run run, Visit &visit, std::index_sequence<Nth...>) const {
            [[maybe_unused]] const std::array<pf_column, sizeof...(Terms)> columns = {run.columns[Nth]...};
            for (size_t index = 0; index < run.count; index++) {
                std::tuple<Object> object(Object(in_, PF_AT(const pf_object, run.objects, index)));
                std::apply(visit, std::tuple_cat(object, detail::Term<Terms>::arguments(columns[Nth], index)...));
            }
        }

        const pf_collection *in_;
        pf_query *query_ = nullptr;
        const pf_query_run *runs_ = nullptr;
        size_t count_ = 0;
    };

    // `flags` are PF_QUERY_ bits.
    explicit Query(const Collection &in, uint32_t flags = 0) : Owner(create(in, flags)), in_(in.raw()) {}

    Runs open() const & { return Runs(in_, raw()); }
    void open() const && = delete;

    // Opens it, calls `visit(Object, terms...)` for each object, and closes it.
    template <class Visit> void each(Visit &&visit) const {
        const Runs runs = open();
        for (size_t run = 0; run < runs.size(); run++) runs.each(run, visit);
    }

private:
    static pf_query *create(const Collection &in, uint32_t flags) {
        [[maybe_unused]] const Types types = in.types();
        const std::array<pf_term, sizeof...(Terms)> terms = {detail::term_of<Terms>(types)...};
        return detail::result<pf_query *>(pf_query_create, in.raw(), terms.data(), terms.size(), flags);
    }

    const pf_collection *in_;
};

PF_NAMESPACE_END
