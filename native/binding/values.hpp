// Reads JavaScript values strictly. lib/ has already given the friendly errors; these checks are
// the ones that memory safety rests on.
#pragma once

#include <napi.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "../backends/fault.hpp"

namespace safe_sycl::binding {

[[noreturn]] inline void refuse(const std::string& message) {
  throw Fault(Fault::Code::argument, message);
}

inline std::uint64_t to_count(Napi::Value value, std::uint64_t most = std::uint64_t{1} << 53) {
  const double number = value.As<Napi::Number>().DoubleValue();
  if (!(number >= 0 && number <= static_cast<double>(most)) || number != std::floor(number)) {
    refuse("expected a whole number from 0 to " + std::to_string(most));
  }
  return static_cast<std::uint64_t>(number);
}

inline std::string to_text(Napi::Value value) { return value.As<Napi::String>().Utf8Value(); }

inline bool to_flag(Napi::Value value) { return value.ToBoolean().Value(); }

template <class Enum>
Enum to_enum(Napi::Value value, Enum last) {
  return static_cast<Enum>(to_count(value, static_cast<std::uint64_t>(last)));
}

template <class Read>
auto to_list(Napi::Value value, Read read) {
  const auto array = value.As<Napi::Array>();
  std::vector<decltype(read(value))> list;
  const std::uint32_t length = array.Length();
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): a sparse array can claim any length.
  for (std::uint32_t i = 0; i < length; ++i) list.push_back(read(array.Get(i)));
  return list;
}

// Looks up the object that a number stands for. A stale or forged number finds nothing.
template <class Map>
auto find(Map& map, std::uint64_t id, const char* what) {
  const auto found = map.find(id);
  if (found == map.end()) refuse(std::string("no such ") + what + "; it may have been disposed");
  return found;
}

}  // namespace safe_sycl::binding
