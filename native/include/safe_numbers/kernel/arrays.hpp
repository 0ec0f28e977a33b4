// The array parameters of a kernel. A bad index is an invalid-argument error at the author's line
// and touches nothing outside the array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <safe_numbers/detail/check.hpp>
#include <safe_numbers/detail/safe_type.hpp>

namespace safe_numbers {
namespace detail {

template <class T>
concept element = any_number<T>;

// What a bad index reads: zero, or the lower bound of a bounded type.
template <element T>
SAFE_NUMBERS_INLINE constexpr T placeholder() {
  if constexpr (bounded_number<T>) {
    return from_raw<T>(T::lower_bound);
  } else {
    return from_raw<T>(0);
  }
}

struct array_index {
  std::size_t value;
  location where;

  // A negative index becomes a huge one, which no array has.
  template <class T>
    requires((raw_integer<T> || safe_integer<T>) && sizeof(T) <= 8)
  array_index(T index, location caller = {})
      : value(static_cast<std::size_t>(raw_of(index))), where(caller) {}
  array_index(sycl::id<1> index, location caller = {}) : value(index[0]), where(caller) {}
};

template <class T>
class array_view {
 public:
  array_view(T* data, std::size_t size) : data_(data), size_(size) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  // For group algorithms and hand-tuned code. Nothing checks what is done with it.
  [[nodiscard]] T* data() const { return data_; }

 protected:
  SAFE_NUMBERS_INLINE bool holds(array_index index) const {
    const bool inside = index.value < size_;
    check(!inside, index.where,
          [] { return failure{error_kind::invalid_argument, "Array index out of range"}; });
    return inside;
  }

 private:
  T* data_;
  std::size_t size_;
};

template <class T>
class writable_view : public array_view<T> {
 public:
  using array_view<T>::array_view;

  SAFE_NUMBERS_INLINE T& operator[](array_index index) const {
    if (this->holds(index)) return this->data()[index.value];
    T* const sink = reinterpret_cast<T*>(own_record().sink);
    *sink = placeholder<T>();
    return *sink;
  }
};

}  // namespace detail

template <detail::element T>
struct in : detail::array_view<const T> {
  using detail::array_view<const T>::array_view;

  SAFE_NUMBERS_INLINE T operator[](detail::array_index index) const {
    return this->holds(index) ? this->data()[index.value] : detail::placeholder<T>();
  }
};

// Elements that the kernel does not write keep their values.
template <detail::element T>
struct out : detail::writable_view<T> {
  using detail::writable_view<T>::writable_view;
};

template <detail::element T>
struct inout : detail::writable_view<T> {
  using detail::writable_view<T>::writable_view;
};

// Memory that a work-group shares. Its length is given at launch, and it starts with any contents.
template <detail::element T>
struct local : detail::array_view<T> {
  local(T* data, std::size_t size) : local(data, size, data) {}
  // A bad index gives `spare`, since a local atomic could not reach the sink. Were that an element
  // in use, a lower work-item might fail on what it then read, and be the one reported.
  local(T* data, std::size_t size, T* spare) : detail::array_view<T>(data, size), spare_(spare) {}

  SAFE_NUMBERS_INLINE T& operator[](detail::array_index index) const {
    return *(this->holds(index) ? this->data() + index.value : spare_);
  }

 private:
  T* spare_;
};

}  // namespace safe_numbers
