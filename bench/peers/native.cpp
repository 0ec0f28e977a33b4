// The floor under a call on the host: plain loops that check nothing, as a Node addon, so that they
// run over the very arrays that the product is given.
#include <node_api.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <barrier>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <thread>

namespace {

struct Arrays {
  const std::byte* a;
  const std::byte* b;
  std::byte* out;
};

// A loop's result is a checksum of what it read, or zero if it writes instead.
using Loop = std::uint32_t (*)(Arrays, std::size_t bytes);

// Unsigned loops serve signed types too, since wrapping arithmetic gives both the same bits.
template <class T, class Operation>
struct Map {
  [[gnu::always_inline]] static std::uint32_t run(Arrays arrays, std::size_t bytes) {
    using Promoted = decltype(T{} + 0U);
    const auto* __restrict a = reinterpret_cast<const T*>(arrays.a);
    const auto* __restrict b = reinterpret_cast<const T*>(arrays.b);
    auto* __restrict out = reinterpret_cast<T*>(arrays.out);
    for (std::size_t i = 0; i < bytes / sizeof(T); ++i) {
      out[i] = static_cast<T>(Operation{}(Promoted{a[i]}, Promoted{b[i]}));
    }
    return 0;
  }
};

template <bool Both>
struct Read {
  [[gnu::always_inline]] static std::uint32_t run(Arrays arrays, std::size_t bytes) {
    const auto* a = reinterpret_cast<const std::uint32_t*>(arrays.a);
    const auto* b = reinterpret_cast<const std::uint32_t*>(arrays.b);
    std::uint32_t checksum = 0;
    for (std::size_t i = 0; i < bytes / 4; ++i) checksum += Both ? a[i] + b[i] : a[i];
    return checksum;
  }
};

template <class Body>
std::uint32_t baseline(Arrays arrays, std::size_t bytes) {
  return Body::run(arrays, bytes);
}

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2,bmi2")]] std::uint32_t avx2(Arrays arrays, std::size_t bytes) {
  return Body::run(arrays, bytes);
}

template <class Body>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi2")]] std::uint32_t avx512(Arrays arrays,
                                                                                std::size_t bytes) {
  return Body::run(arrays, bytes);
}
#endif

using Loops = std::map<std::string, Loop>;

template <class Body>
void define(Loops& loops, const std::string& name) {
  loops[name + " baseline"] = baseline<Body>;
#ifdef __x86_64__
  loops[name + " avx2"] = avx2<Body>;
  loops[name + " avx512"] = avx512<Body>;
#endif
}

template <class T>
void define_arithmetic(Loops& loops, const std::string& type) {
  define<Map<T, std::plus<>>>(loops, "add " + type);
  define<Map<T, std::minus<>>>(loops, "sub " + type);
  define<Map<T, std::multiplies<>>>(loops, "mul " + type);
}

Loops all_loops() {
  Loops loops;
  define_arithmetic<std::uint8_t>(loops, "u8");
  define_arithmetic<std::uint16_t>(loops, "u16");
  define_arithmetic<std::uint32_t>(loops, "u32");
  define_arithmetic<std::uint64_t>(loops, "u64");
  define_arithmetic<__uint128_t>(loops, "u128");
  define_arithmetic<float>(loops, "f32");
  define_arithmetic<double>(loops, "f64");
  define<Map<float, std::divides<>>>(loops, "div f32");
  define<Map<double, std::divides<>>>(loops, "div f64");
  define<Read<false>>(loops, "read one");
  define<Read<true>>(loops, "read two");
  return loops;
}

// The caller is one of the threads. The others sleep between calls, so that they take nothing from
// the contender whose turn it is. Pieces go to whichever thread is free, so none waits for another.
class Team {
 public:
  explicit Team(unsigned threads) : meeting_(threads) {
    for (unsigned i = 1; i < threads; ++i) {
      std::thread([this] {
        for (;;) work();
      }).detach();
    }
  }

  std::uint32_t run(Loop loop, Arrays arrays, std::size_t bytes) {
    loop_ = loop;
    arrays_ = arrays;
    bytes_ = bytes;
    next_ = 0;
    checksum_ = 0;
    work();
    return checksum_;
  }

 private:
  static constexpr std::size_t piece = std::size_t{1} << 20;

  void work() {
    meeting_.arrive_and_wait();
    for (std::size_t at = next_.fetch_add(piece); at < bytes_; at = next_.fetch_add(piece)) {
      const Arrays part{arrays_.a + at, arrays_.b + at, arrays_.out + at};
      checksum_ += loop_(part, std::min(piece, bytes_ - at));
    }
    meeting_.arrive_and_wait();
  }

  std::barrier<> meeting_;
  Loop loop_ = nullptr;
  Arrays arrays_{};
  std::size_t bytes_ = 0;
  std::atomic<std::size_t> next_;
  std::atomic<std::uint32_t> checksum_;
};

// run(name, threads, a, b, out), with three Buffers of one length. The first call makes the team.
napi_value run(napi_env env, napi_callback_info info) {
  std::array<napi_value, 5> args{};
  std::size_t count = args.size();
  std::array<char, 32> name{};
  std::uint32_t threads = 0;
  bool good =
      napi_get_cb_info(env, info, &count, args.data(), nullptr, nullptr) == napi_ok &&
      napi_get_value_string_utf8(env, args[0], name.data(), name.size(), nullptr) == napi_ok &&
      napi_get_value_uint32(env, args[1], &threads) == napi_ok && threads > 0;
  std::array<void*, 3> data{};
  std::array<std::size_t, 3> bytes{};
  for (std::size_t i = 0; good && i < data.size(); ++i) {
    good = napi_get_buffer_info(env, args[2 + i], &data[i], &bytes[i]) == napi_ok &&
           bytes[i] == bytes[0];
  }
  static const Loops loops = all_loops();
  if (!good || !loops.contains(name.data())) {
    napi_throw_type_error(env, nullptr, "expected a loop's name, threads and three equal Buffers");
    return nullptr;
  }

  // Never destroyed, because its threads wait on it until the process ends.
  static auto* const team = new Team(threads);
  const Arrays arrays{static_cast<std::byte*>(data[0]), static_cast<std::byte*>(data[1]),
                      static_cast<std::byte*>(data[2])};
  napi_value checksum = nullptr;
  napi_create_uint32(env, team->run(loops.at(name.data()), arrays, bytes[0]), &checksum);
  return checksum;
}

}  // namespace

NAPI_MODULE_INIT() {
  napi_create_function(env, "run", NAPI_AUTO_LENGTH, run, nullptr, &exports);
  return exports;
}
