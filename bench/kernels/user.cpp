// Kernels as a user writes them, each beside its twin on built-in types and bare pointers.
#include <cstdint>
#include <safe_numbers/kernel.hpp>

using namespace safe_numbers;

template <class T>
struct stream {
  void operator()(sycl::id<1> i, in<T> a, in<T> b, out<T> result) const { result[i] = a[i] + b[i]; }
};

template <class T>
struct bare_stream {
  static constexpr bool checks_no_index = true;  // and so keeps to one work-item a thread

  void operator()(sycl::id<1> i, in<T> a, in<T> b, out<T> result) const {
    result.data()[i] = static_cast<T>(a.data()[i] + b.data()[i]);
  }
};

// 256 dependent operations on each element.
inline constexpr auto iterate = [](auto x, auto k) {
  for (int step = 0; step < 128; ++step) x = x * k + k;
  return x;
};

template <class T>
struct chain {
  void operator()(sycl::id<1> i, in<T> a, in<T> b, out<T> result) const {
    result[i] = iterate(a[i], b[i]);
  }
};

template <class T>
struct gathered_chain {
  void operator()(sycl::id<1> i, in<T> a, in<T> b, out<T> result) const {
    result[i] = gather_failures(iterate, a[i], b[i]);
  }
};

template <class T>
struct bare_chain {
  void operator()(sycl::id<1> i, in<T> a, in<T> b, out<T> result) const {
    result.data()[i] = iterate(a.data()[i], b.data()[i]);
  }
};

#define EXPORT(name, ...)   \
  using name = __VA_ARGS__; \
  SAFE_NUMBERS_KERNEL(name, a, b, result)
#define STREAM(T)                \
  EXPORT(stream_##T, stream<T>); \
  EXPORT(bare_stream_##T, bare_stream<T::basis_type>)
#define CHAIN(T)                                 \
  EXPORT(chain_##T, chain<T>);                   \
  EXPORT(gathered_chain_##T, gathered_chain<T>); \
  EXPORT(bare_chain_##T, bare_chain<T::basis_type>)

STREAM(u8);
STREAM(u16);
STREAM(u32);
STREAM(u64);
STREAM(i8);
STREAM(i16);
STREAM(i32);
STREAM(i64);
CHAIN(f32);
CHAIN(f64);
