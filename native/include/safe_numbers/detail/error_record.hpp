// The layout of the device's error record and how a host reads it. Built kernel packs depend on
// it, so it is part of the pack format. It needs no SYCL: the NVIDIA back end reads it too.
//
// Each word holds one byte of the report under a tag that is larger for lower work-items, and is
// only ever raised with an atomic maximum. The lowest failing work-item therefore ends up owning
// every word that it wrote, whatever the order of events, and nobody takes a lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <safe_numbers/detail/failure.hpp>
#include <string>

namespace safe_numbers::detail {

inline constexpr std::uint64_t unknown_item = (std::uint64_t{1} << 56) - 2;

constexpr std::uint64_t tag_of(std::uint64_t item) { return ~item << 8; }

// All zero when nothing has failed, but for what the host sets.
struct error_record {
  static constexpr unsigned report_size = 640;
  static constexpr unsigned longest_message = 240;
  static constexpr unsigned gate_count = 32;
  static constexpr unsigned gate_stride = 16;  // a cache line each

  std::uint64_t key;                  // the tag of the lowest failing work-item
  std::uint64_t trap;                 // set by the host: end a work-item when it fails
  volatile std::uint32_t* alarm;      // if the host sets it: host memory to raise on a failure
  std::uint64_t report[report_size];  // a report_header, operands, message and file name
  std::uint32_t gates[gate_count * gate_stride];
  std::uint64_t sink[2];  // stands in for an element whose index was bad
};

// What `alarm` points to on a SYCL device, if the host sets it. While a kernel keeps every core of
// a CPU device busy, the device copies nothing, so the host has to read the record where it lies.
struct located_alarm {
  std::uint32_t raised;
  std::uint64_t record;  // its address; not every pack tells it
};

struct report_header {
  std::uint64_t thread;
  std::uint32_t line;
  std::uint16_t kind;
  std::uint16_t operand_bytes;
};

struct device_error {
  error_kind kind;
  std::int64_t index;   // row-major linear id, or -1
  std::int64_t thread;  // id in the fastest-varying dimension, or -1
  unsigned line;
  std::string operands;  // raw bytes; only built-in kernels record any
  std::string message;
  std::string file;
};

// For a record whose key is not zero.
inline device_error decode(const error_record& record) {
  std::string bytes;
  for (const std::uint64_t word : record.report) {
    if ((word & ~std::uint64_t{0xff}) != record.key) break;
    bytes.push_back(static_cast<char>(word & 0xff));
  }
  bytes.resize(error_record::report_size + 1);
  report_header header{};
  std::memcpy(&header, bytes.data(), sizeof header);
  const std::size_t operand_bytes = header.operand_bytes & 0xffU;
  const std::string message = bytes.c_str() + sizeof header + operand_bytes;
  const std::size_t message_end = sizeof header + operand_bytes + message.size();
  const std::uint64_t item = ~record.key >> 8;
  const bool known = item != unknown_item;
  return {static_cast<error_kind>(header.kind),
          known ? static_cast<std::int64_t>(item) : -1,
          known ? static_cast<std::int64_t>(header.thread) : -1,
          header.line,
          bytes.substr(sizeof header, operand_bytes),
          message,
          bytes.c_str() + message_end + 1};
}

}  // namespace safe_numbers::detail
