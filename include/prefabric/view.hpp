// Direct access to all the components of one type.
#pragma once

#include "object.hpp"

PF_NAMESPACE_BEGIN

// A range of every T in a collection. View<const T> reads, and writes through View<T> are runtime writes. Until it is
// destroyed, edits that would move or rewrite the structs fail with PF_ERROR_BUSY.
template <class T> class View {
public:
    class iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = std::remove_const_t<T>;
        using difference_type = std::ptrdiff_t;
        using pointer = T *;
        using reference = T &;

        iterator() = default;
        T &operator*() const { return (*run_)[index_]; }
        T *operator->() const { return run_->data() + index_; }
        iterator &operator++() {
            if (++index_ == run_->size()) *this = iterator(run_ + 1);
            return *this;
        }
        iterator operator++(int) {
            iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator &other) const { return run_ == other.run_ && index_ == other.index_; }
        bool operator!=(const iterator &other) const { return !(*this == other); }

    private:
        friend class View;
        explicit iterator(const Span<T> *run) : run_(run) {}
        const Span<T> *run_ = nullptr;
        size_t index_ = 0;
    };

    iterator begin() const { return iterator(runs_.data()); }
    iterator end() const { return iterator(runs_.data() + runs_.size()); }
    size_t size() const {
        size_t count = 0;
        for (Span<T> run : runs_) count += run.size();
        return count;
    }
    // The stretches in which the structs lie side by side, for loops that the compiler can vectorize.
    const std::vector<Span<T>> &runs() const & { return runs_; }
    void runs() const && = delete;

    // These two are in the order of the structs. Transform and Visible belong to objects, and have no components.
    std::vector<Object> objects() const { return detail::handles<Object>(in_, pf_view_objects, raw()); }
    std::vector<Component> components() const { return detail::handles<Component>(in_, pf_view_components, raw()); }

    // Calls `visit(Object, T &)` for each struct.
    template <class Visit> void each(Visit &&visit) const {
        iterator item = begin();
        for (pf_object object : detail::list<pf_object>(pf_view_objects, raw())) visit(Object(in_, object), *item++);
    }

    pf_view *raw() const { return view_.raw(); }

private:
    friend class Collection;
    explicit View(const pf_collection *in)
        : in_(in), view_(detail::result<pf_view *>(pf_view_open, in, detail::name_of<std::remove_const_t<T>>(),
                                                   sizeof(T), uint32_t{std::is_const_v<T> ? 0 : PF_VIEW_WRITE})) {
        detail::check_layout<T>(in);
        for (pf_run run : detail::list<pf_run>(pf_view_runs, raw())) {
            if (run.count > 0) runs_.emplace_back(static_cast<T *>(run.data), run.count);
        }
    }

    const pf_collection *in_;
    detail::Owner<pf_view, pf_view_free> view_;
    std::vector<Span<T>> runs_;
};

PF_NAMESPACE_END
